//! Reads the layout of an outline: its indentation, reasons, subderivations and definitions.
//!
//! It needs no language, since the outline may be what names one.

use rustc_hash::FxHashMap;

use super::written::{Definition, Line, Reason, Text, Written};
use crate::text::symbols::{self, first_word, is_blank, trim};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Span};

/// The version of the outline format.
const VERSION: u32 = 1;

struct Reader<'r, 's> {
    written: &'r mut Written<'s>,
    /// The lines that later ones can stand under, each with its indentation.
    open: Vec<(usize, &'s str)>,
    /// Where each subderivation's heading stands, and its first line.
    subderivations: FxHashMap<String, (Span, usize)>,
    /// The heading that waits for its first line.
    heading: Option<Span>,
    is_defining: bool,
}

pub(super) fn read(written: &mut Written<'_>) -> Result<(), Diagnostic> {
    let (text, subderivations) = (written.source.text(), FxHashMap::default());
    let mut reader =
        Reader { written, open: Vec::new(), subderivations, heading: None, is_defining: false };
    if let Some(bar) = text.lines().map(trim).find(|row| is_bar(row)) {
        let message = "this is the bar of a tree, but `verify` reads `--format outline`";
        let error = reader.written.malformed(reader.written.source.span_of(bar), message);
        return Err(error.with_help(
            "write each step as `JUDGMENT by RULE`, with its premises indented under it",
        ));
    }
    let (is_binary, has_control) =
        (wording::is_binary(text), text.contains(wording::is_stray_control));
    for row in text.lines() {
        let content = row.trim_start_matches(is_blank);
        let indent = &row[..row.len() - content.len()];
        match without_remarks(content) {
            "" => {}
            content if is_binary && wording::is_binary(content) => {
                let source = reader.written.source;
                return Err(Diagnostic::not_text("layout", source, source.span_of(content)));
            }
            // An outline may be pasted with its Markdown fence.
            fence if fence.starts_with("```") => {}
            content => {
                let source = reader.written.source;
                let stray =
                    has_control.then(|| Diagnostic::stray_control("layout", source, content));
                stray.flatten().map_or_else(|| reader.row(indent, content), Err)?;
            }
        }
        let Written { lines, definitions, source, .. } = &*reader.written;
        reader.written.within_limit(lines.len() + definitions.len(), source.span_of(content))?;
    }
    reader.refuse_bare_heading()?;
    if reader.written.lines.is_empty() {
        let error = reader.written.malformed(Span::default(), "this file holds no derivation");
        return Err(error.with_help("write one judgment a line, each with `by RULE` at its end"));
    }
    reader.link()
}

impl<'s> Reader<'_, 's> {
    fn row(&mut self, indent: &'s str, content: &'s str) -> Result<(), Diagnostic> {
        let source = self.written.source;
        let (claim, reason) = split_reason(content);
        // A phrase may end in `by x` too, where a program has a name `by`.
        let is_where = first_word(content).0 == "where" || self.is_defining && width(indent) > 0;
        if reason.is_none() && self.directive(content)?
            || (reason.is_none() || is_where) && self.definition(indent, content)
        {
            return Ok(());
        }
        self.is_defining = false;
        if let Some(name) = content.strip_suffix(':').map(trim).filter(|name| is_name(name)) {
            return self.begin_subderivation(name);
        }
        let reason = match reason {
            None => Reason::None,
            Some((rule, is_elided)) if is_elided || rule == "?" => {
                Reason::Hole(source.span_of(rule))
            }
            Some((rule, _)) => Reason::Rule(Text::of(source, rule)),
        };
        self.place(indent, Line { claim: Text::of(source, claim), reason, premises: Vec::new() })
    }

    /// Takes a `format` or a `language` line, which stand before the first step.
    fn directive(&mut self, content: &'s str) -> Result<bool, Diagnostic> {
        match first_word(content) {
            _ if !self.written.lines.is_empty() => return Ok(false),
            ("format", version) if version.parse() == Ok(VERSION) => {}
            ("format", version) if version.parse::<u32>().is_ok() => {
                let span = self.written.source.span_of(version);
                return Err(self.written.too_new(span, version, VERSION));
            }
            ("language", name) if !name.is_empty() => self.written.language = Some(name.into()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Takes `NAME = phrase` wherever it cannot be a side condition, and a `where` by itself.
    fn definition(&mut self, indent: &str, content: &'s str) -> bool {
        let is_premise = self.open.first().is_some_and(|(_, root)| width(indent) > width(root));
        let rest = match first_word(content) {
            ("where", rest) if !rest.starts_with('=') => rest,
            _ if self.is_defining || !is_premise => content,
            _ => return false,
        };
        let sides = rest.split_once('=').map(|(name, meaning)| (trim(name), trim(meaning)));
        // After `where`, `Γ(x) = int` is what a general context is assumed to bind.
        let is_assumption = |name: &str| {
            let context = name.strip_suffix(')').and_then(|name| name.split_once('('));
            (self.is_defining || rest.len() < content.len())
                && context.is_some_and(|(context, _)| is_name(context))
        };
        match sides.filter(|(name, _)| is_name(name) || is_assumption(name)) {
            Some((name, meaning)) => {
                let [name, meaning] =
                    [name, meaning].map(|side| Text::of(self.written.source, side));
                self.written.definitions.push(Definition { name, meaning });
            }
            None if rest.is_empty() => {}
            None => return false,
        }
        self.is_defining = true;
        true
    }

    fn begin_subderivation(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.refuse_bare_heading()?;
        let (span, first) = (self.written.source.span_of(name), self.written.lines.len());
        if let Some((other, _)) = self.subderivations.insert(key(name), (span, first)) {
            let message = format!("there are two subderivations called {}", quoted(name));
            return Err(self.written.malformed(span, message).with_related(other, "the first"));
        }
        self.open.clear();
        self.heading = Some(span);
        Ok(())
    }

    fn refuse_bare_heading(&self) -> Result<(), Diagnostic> {
        let refuse = |span| self.written.malformed(span, "this heading has no derivation under it");
        self.heading.map_or(Ok(()), |span| Err(refuse(span)))
    }

    /// Makes a line a premise of the nearest one above it that is indented less.
    fn place(&mut self, indent: &'s str, line: Line<'s>) -> Result<(), Diagnostic> {
        let (index, span) = (self.written.lines.len(), line.claim.span);
        let mut sibling = None;
        while let Some((_, other)) = self.open.pop_if(|(_, other)| width(other) >= width(indent)) {
            sibling = Some(other);
        }
        let parent = self.open.last().copied();
        if parent.is_none() && self.heading.take().is_none() && index > 0 {
            return Err(self.second_root(&line));
        }
        self.heading = None;
        let neighbour = sibling.or(parent.map(|(_, indent)| indent)).unwrap_or_default();
        if neighbour.chars().zip(indent.chars()).any(|(a, b)| (a == '\t') != (b == '\t')) {
            let error = self.written.malformed(span, "the indentation mixes tabs and spaces");
            return Err(error.with_help("indent this line in the same way as those above it"));
        }
        if sibling.is_some_and(|other| width(other) != width(indent)) {
            let error = self.written.malformed(span, "this lines up with no premise above it");
            return Err(error.with_help("indent the premises of one step equally"));
        }
        if let Some((parent, _)) = parent {
            self.written.lines[parent].premises.push(index);
        }
        self.open.push((index, indent));
        self.written.lines.push(line);
        Ok(())
    }

    /// The error for a line that stands under no other. Either root may be prose, such as a name.
    fn second_root(&self, line: &Line<'_>) -> Diagnostic {
        let (written, first) = (&self.written, &self.written.lines[0]);
        match [first, line].into_iter().find(|root| matches!(root.reason, Reason::None)) {
            Some(prose) => written
                .malformed(prose.claim.span, "this line is no step, as it has no `by RULE`")
                .with_help(
                    "a comment starts with `#`, and a side condition is indented under its step",
                ),
            None => written
                .malformed(line.claim.span, "this starts a second derivation")
                .with_related(first.claim.span, "the first")
                .with_help("a file holds one derivation: indent each premise under its conclusion"),
        }
    }

    /// Makes each subderivation the premise of the line that cites it.
    fn link(mut self) -> Result<(), Diagnostic> {
        // A heading over the root is only a title.
        self.subderivations.retain(|_, (_, first)| *first > 0);
        let mut cited: FxHashMap<usize, Span> = FxHashMap::default();
        for index in 0..self.written.lines.len() {
            let line = &mut self.written.lines[index];
            let Reason::Rule(name) = &line.reason else { continue };
            let found =
                line.premises.is_empty().then(|| self.subderivations.get(&key(&name.words)));
            let Some(&(_, first)) = found.flatten() else { continue };
            let span = name.span;
            (line.reason, line.premises) = (Reason::Subderivation(span), vec![first]);
            if let Some(other) = cited.insert(first, span) {
                let error = self.written.malformed(span, "this subderivation is cited twice");
                return Err(error
                    .with_related(other, "first here")
                    .with_help("write it out again"));
            }
        }
        for &(heading, first) in self.subderivations.values() {
            if !cited.contains_key(&first) {
                self.written.warn_unused(heading);
            }
        }
        Ok(())
    }
}

/// Whether a row is the bar of a two-dimensional tree, with its rule's name.
fn is_bar(row: &str) -> bool {
    (row.starts_with("───") || row.starts_with("---"))
        && row.trim_start_matches(['─', '-']).starts_with(is_blank)
        && !row.ends_with(['─', '-'])
        && split_reason(without_remarks(row)).1.is_none()
}

fn width(indent: &str) -> usize {
    indent.chars().filter(|blank| blank.is_whitespace()).count()
}

fn last_word(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(is_blank).map(|(rest, word)| (trim(rest), word))
}

/// Whether `text` is one word, with any subscripts and primes.
fn is_name(text: &str) -> bool {
    let is_letter =
        |first: char| !first.is_ascii() && !is_blank(first) || first.is_ascii_alphabetic();
    let continues = |next| symbols::continues_word(next) || symbols::is_suffix(next);
    text.starts_with(is_letter) && text.chars().skip(1).all(continues)
}

/// The normal form of a subderivation's name: `𝒟₁` is `D1`.
fn key(name: &str) -> String {
    symbols::ascii_metavariable(name).replace('𝒟', "D")
}

/// A row without its comment, and without the mark that `check` puts after a failed premise.
fn without_remarks(row: &str) -> &str {
    if !row.bytes().any(|byte| matches!(byte, b'#' | b'/' | b'F')) && !row.contains("✗") {
        return trim(row);
    }
    let mut is_quoted = false;
    for (offset, character) in row.char_indices() {
        is_quoted ^= character == '"';
        if is_quoted || !matches!(character, '#' | '/' | '✗' | 'F') {
            continue;
        }
        let (before, rest) = row.split_at(offset);
        // After a single space, `#` may be a token of the language.
        let blanks = &before[before.trim_end_matches(is_blank).len()..];
        let is_apart = before.is_empty() || width(blanks) > 1 || blanks == "\t";
        let is_comment = (rest.starts_with('#') || rest.starts_with("//"))
            && (is_apart || !blanks.is_empty() && split_reason(trim(before)).1.is_some());
        if is_comment || character == '✗' || offset > 0 && is_apart && rest.starts_with("FAILS") {
            return trim(before);
        }
    }
    trim(row)
}

/// The claim, then the word after a last `by`, and whether `…` says that its premises are left out.
fn split_reason(content: &str) -> (&str, Option<(&str, bool)>) {
    let unelided = last_word(content).filter(|(_, word)| ["…", "..."].contains(word));
    let found = last_word(unelided.map_or(content, |(rest, _)| rest)).and_then(|(rest, rule)| {
        let (claim, by) = last_word(rest)?;
        let is_quoted = rule.contains('"') || claim.matches('"').count() % 2 == 1;
        (by.eq_ignore_ascii_case("by") && !is_quoted).then_some((claim, rule))
    });
    let Some((claim, rule)) = found else { return (content, None) };
    (claim, Some((symbols::unbracketed(rule), unelided.is_some())))
}
