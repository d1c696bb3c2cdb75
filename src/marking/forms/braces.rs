//! Reads CoPL's form, in which a step's premises follow it in braces: `J by R { J by R {}; … }`.

use super::clues::{self, Clues};
use super::reasons::{after_by, without_comment};
use super::{LONGEST_JOINED, Reader, labels};
use crate::marking::written::Text;
use crate::text::Diagnostic;
use crate::text::symbols::trim;

/// How far into braces a judgment's symbol is looked for.
const LOOKAHEAD: usize = 200;

/// A step's brace is looked for among this many of its own.
const MOST_BRACES: usize = 10_000;

impl Clues<'_> {
    /// Whether the `{` between two texts opens the premises of the first, and is no part of it.
    fn opens_premises(&self, claim: Text<'_>, rest: &str) -> bool {
        let inside = &rest[..rest.floor_char_boundary(LOOKAHEAD)];
        let mut depth = 0;
        let end = clues::outside_strings(inside).find_map(|(offset, character)| {
            depth += clues::nesting(character);
            (depth < 0).then_some(offset)
        });
        let (inside, after) = inside.split_at(end.unwrap_or(inside.len()));
        let ends_step = matches!(trim(after).get(1..).map(trim), None | Some(""))
            || trim(&after[1..]).starts_with([';', '}']);
        after_by(claim.words).is_some_and(|(_, rule)| !self.is_token(rule))
            || (self.has_sign(claim.words) || ends_step && self.is_claim(claim.words))
                && !clues::is_unfinished(claim.words)
                && (!self.split(claim, false).0.is_bare()
                    || ends_step
                        && (trim(inside).is_empty()
                            || inside.contains(") =") && !inside.contains(';'))
                    || self.has_sign(inside))
    }
}

impl<'s> Reader<'_, 's> {
    /// Whether some row opens premises that it does not close, or that hold a step.
    pub fn has_braces(&self, text: &'s str) -> bool {
        // In a tree, a long phrase may break after a brace of its own.
        let has_bar = super::tree::has_bar(text);
        let rows = text.lines().filter(|row| row.contains('{')).map(without_comment);
        rows.map(|row| Text::of(self.transcript.source, row)).any(|row| {
            let mut braces =
                clues::outside_strings(row.words).filter(|&(_, own)| own == '{').take(8);
            braces.any(|(offset, _)| {
                let (claim, rest) = (row.part(&row.words[..offset]), &row.words[offset + 1..]);
                let has_step = rest.is_empty() && !has_bar || self.clues.has_sign(rest);
                (has_step || after_by(claim.words).is_some())
                    && self.clues.opens_premises(claim, rest)
            })
        })
    }

    pub fn braces(&mut self) -> Result<(), Diagnostic> {
        let source = self.transcript.source;
        let mut rows: Vec<Text<'s>> = Vec::new();
        for row in source.text().lines().map(|row| Text::of(source, without_comment(row))) {
            // A step may break before its rule or its brace.
            let goes_on = row.words.starts_with("by ") || row.words == "{";
            match rows.pop_if(|last| goes_on && last.words.len() < LONGEST_JOINED) {
                Some(last) => rows.push(self.join([last, row])),
                None => rows.push(row),
            }
        }
        // The steps whose braces are open, and the start of a claim that goes on in the next row.
        let (mut open, mut begun) = (Vec::new(), None);
        for row in rows {
            let is_step = self.clues.has_sign(row.words) && !self.clues.is_sentence(row.words)
                || after_by(row.words.trim_end_matches(['{', '}', ' ', ';'])).is_some()
                    && row.words.contains('{')
                || row.words.strip_suffix('{').is_some_and(|claim| self.clues.is_claim(claim));
            let is_step = is_step && !row.words.starts_with("where ");
            if open.is_empty() && begun.is_none() && !is_step && !row.words.starts_with('}') {
                let (indent, content) = labels::split_indent(row.words);
                self.text_row(indent, row.part(content))?;
            } else if !row.words.starts_with("```") {
                let row = self.join(begun.take().into_iter().chain([row]));
                begun = self.braced_row(row, &mut open)?;
            }
        }
        if let Some(claim) = begun {
            self.braced_step(claim, &open)?;
        }
        let Some(&line) = open.last() else { return Ok(()) };
        let span = self.transcript.lines[line].claim.span;
        Err(self
            .transcript
            .malformed(span, "the `{` of this step is never closed")
            .with_help("write a step as `JUDGMENT by RULE { PREMISE; PREMISE }`"))
    }

    /// Takes the steps of a row, and gives the last if that is unfinished.
    fn braced_row(
        &mut self,
        row: Text<'s>,
        open: &mut Vec<usize>,
    ) -> Result<Option<Text<'s>>, Diagnostic> {
        let (mut start, mut depth, mut tries) = (0, 0, 0);
        for (offset, character) in clues::outside_strings(row.words) {
            if depth > 0 || !matches!(character, '{' | '}' | ';') || tries > MOST_BRACES {
                depth += clues::nesting(character);
                continue;
            }
            let (claim, rest) = (row.part(&row.words[start..offset]), &row.words[offset + 1..]);
            tries += 1;
            match character {
                '{' if self.clues.opens_premises(claim, rest) => {
                    open.extend(self.braced_step(claim, open)?)
                }
                '{' => {
                    depth += 1;
                    continue;
                }
                '}' => {
                    self.braced_step(claim, open)?;
                    let span = row.part(&row.words[offset..=offset]).span;
                    open.pop().ok_or_else(|| {
                        self.transcript.malformed(span, "this `}` closes no step's premises")
                    })?;
                }
                _ if self.ends_premise(claim, rest) => drop(self.braced_step(claim, open)?),
                _ => continue,
            }
            (start, tries) = (offset + 1, 0);
        }
        let claim = row.part(&row.words[start..]);
        let line = self.clues.split(claim, false).0;
        if !claim.words.is_empty()
            && line.is_bare()
            && !line.fails
            && clues::is_unfinished(line.claim.words)
            && claim.words.len() < LONGEST_JOINED
        {
            return Ok(Some(claim));
        }
        self.braced_step(claim, open).map(|_| None)
    }

    /// Whether the `;` between two texts ends the first, and is no part of it.
    fn ends_premise(&self, claim: Text<'s>, rest: &str) -> bool {
        let line = self.clues.split(claim, false).0;
        let next = trim(&rest[..rest.floor_char_boundary(LOOKAHEAD)]);
        let next = [";", " {", " by "]
            .iter()
            .fold(next, |next, end| next.split(end).next().unwrap_or(next));
        let is_last = || trim(rest).is_empty() || next.starts_with('}');
        claim.words.is_empty()
            || !line.is_bare()
            || line.fails
            || (!self.clues.has_sign(claim.words) || self.clues.has_sign(next) || is_last())
                && self.clues.is_claim(claim.words)
    }

    fn braced_step(&mut self, text: Text<'s>, open: &[usize]) -> Result<Option<usize>, Diagnostic> {
        let line = self.clues.split(text, false).0;
        if line.claim.words.is_empty() {
            // A mark may follow the braces of the step that it is about.
            let last =
                open.last().and_then(|&parent| self.transcript.lines[parent].premises.last());
            let last = last.or(self.pieces.last()).copied();
            last.into_iter().for_each(|last| self.transcript.lines[last].fails |= line.fails);
            return Ok(None);
        }
        let line = self.transcript.add(line)?;
        match open.last() {
            Some(&parent) => self.transcript.lines[parent].premises.push(line),
            None => self.add_piece(line),
        }
        Ok(Some(line))
    }
}
