//! Sorts the rows of a text into steps, definitions, headings and prose.
//!
//! Invariant: a row that is indented under a step is a step, whatever it says. So is one that has
//! a judgment's symbol and names a rule.

use super::clues::{is_name, is_reference};
use super::reasons::{Cited, after_by, split_mark, unpunctuated, without_comment};
use super::{Reader, labels, latex, sentences};
use crate::marking::written::{Line, Reason, Text, Transcript};
use crate::syntax::parse::notation::UNKNOWNS;
use crate::text::symbols::{first_word, is_blank, trim};
use crate::text::{Diagnostic, Source};

/// The version of the outline format.
const VERSION: u32 = 1;

/// A sentence has no more words than this before the step that it gives.
const LEAD: usize = 24;

/// A step on a row of its own.
pub(super) struct Listed<'s> {
    pub line: usize,
    pub indent: &'s str,
    pub number: Option<Text<'s>>,
    pub cited: Vec<Text<'s>>,
}

/// What the rows so far say of the next.
#[derive(Default)]
pub(super) struct State {
    /// The least indentation of the listed steps, in bytes.
    pub margin: Option<usize>,
    pub follows_blank: bool,
    /// The indentation of the row that began the definitions, if the last row was one.
    pub defining: Option<usize>,
    /// Whether the steps are drawn or typeset, so that other rows are seldom steps.
    pub has_bars: bool,
    /// Whether a marked line has been found, so that the lines are not searched for each sentence.
    has_mark: bool,
}

/// The language that a text names before its first step.
pub(super) fn language(source: &Source) -> Result<Option<String>, Diagnostic> {
    let rows = super::opening(source.text()).lines().map(without_comment);
    let mut language = None;
    for row in rows.take_while(|row| {
        after_by(row).is_none()
            || !row.contains(|own: char| !own.is_alphanumeric() && !is_blank(own))
    }) {
        match first_word(row) {
            ("format", version) if version.parse().is_ok_and(|own: u32| own != VERSION) => {
                return Err(Transcript::new(source).too_new(
                    source.span_of(version),
                    version,
                    VERSION,
                ));
            }
            ("language", name) if !name.is_empty() => language = Some(name.to_owned()),
            _ => {}
        }
    }
    Ok(language)
}

impl<'s> Reader<'_, 's> {
    /// Takes a row of the source.
    pub fn row(&mut self, row: &'s str) -> Result<(), Diagnostic> {
        let (mut indent, mut content) = labels::split_indent(row);
        // Where a long definition goes on, `*` is an operator and no bullet.
        if let Some(began) = self.rows.defining
            && let Some(blanks) =
                indent.strip_suffix(' ').and_then(|own| own.strip_suffix(['*', '+', '-']))
            && blanks.len() > began + "where".len()
            && !self.clues.has_sign(content)
            && !first_word(content).1.starts_with("= ")
        {
            (indent, content) = row.split_at(blanks.len());
        }
        let mut content = Text::of(self.transcript.source, without_comment(content));
        if latex::has_formula(content.words) {
            content = self.plain(content)?;
        }
        if content.words.starts_with("**") && content.words.matches("**").count().is_multiple_of(2)
        {
            content =
                Text::made(self.arena.alloc_str(&content.words.replace("**", "")), content.span);
        }
        content = self.without_emphasis(content).unwrap_or(content);
        self.text_row(indent, self.table_row(content).unwrap_or(content))
    }

    /// A row without the stars of Markdown around a rule's name or a mark.
    fn without_emphasis(&self, row: Text<'s>) -> Option<Text<'s>> {
        let is_initial = |first: char| first.is_uppercase() || first == '✗';
        let mut stars = memchr::memchr_iter(b'*', row.words.as_bytes());
        stars.any(|at| row.words[at + 1..].starts_with(is_initial)).then_some(())?;
        let plain = row.words.split(' ').map(|word| {
            let starred = word.trim_matches(['(', ')', '[', ']', ',', '.', ':']);
            let name = starred.trim_matches('*');
            let is_label = starred.starts_with('*')
                && starred.ends_with('*')
                && name.starts_with(is_initial)
                && (self.clues.names_rule(name) || split_mark(row.part(name)).1.is_some());
            if is_label { word.replace('*', "") } else { word.to_owned() }
        });
        let plain = Vec::from_iter(plain).join(" ");
        (plain != row.words).then(|| Text::made(self.arena.alloc_str(&plain), row.span))
    }

    /// A row of a Markdown table, as if gaps stood between its cells.
    fn table_row(&self, row: Text<'s>) -> Option<Text<'s>> {
        let cells = row.words.strip_prefix('|')?.strip_suffix('|')?;
        let is_empty = |cell: &str| cell.chars().all(|own| " |:-–—".contains(own));
        (cells.starts_with(' ') || is_empty(cells)).then_some(())?;
        let cells = cells.split(" | ").filter(|cell| !is_empty(cell));
        let cells = cells.map(|cell| {
            let bold = trim(cell).strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
            bold.unwrap_or(trim(cell)).trim_matches('`').replace(r"\|", "|")
        });
        let words = cells.collect::<Vec<_>>().join("  ");
        Some(Text::made(self.arena.alloc_str(trim(&words)), row.span))
    }

    /// Takes a row that has no comment and no markup.
    pub fn text_row(&mut self, indent: &'s str, content: Text<'s>) -> Result<(), Diagnostic> {
        let is_empty = content.words.is_empty() || content.words.starts_with("```");
        let follows_blank = std::mem::replace(&mut self.rows.follows_blank, is_empty);
        if is_empty {
            return Ok(());
        }
        let is_inside = self.rows.margin.is_some_and(|margin| {
            indent.len() > margin || (1..margin).contains(&indent.len()) && !follows_blank
        });
        if !is_inside
            && (follows_blank || self.rows.defining.is_none_or(|began| indent.len() <= began))
            && let Some(clauses) = self.clues.first_clause(content)
        {
            self.rows.follows_blank = follows_blank;
            return clauses.into_iter().try_for_each(|clause| self.text_row(indent, clause));
        }
        if self.definitions(indent.len(), content, (is_inside, follows_blank))?
            || self.take_heading(content)?
        {
            return Ok(());
        }
        let (number, content) = labels::split_label(content);
        let is_numbered = number.is_some() || self.is_in_numbered_list();
        let (mut line, mut cited) = self.clues.split(content, is_numbered);
        let mut remark = None;
        if !is_inside && let Some(failing) = self.failing_step(indent, content) {
            (line, cited) = (failing, Vec::new());
        } else if line.is_bare() || is_numbered {
            if let Some(worded) = self.clues.with_remark(content, is_numbered) {
                ((line, cited), remark) = (worded.0, Some(worded.1));
            } else if line.is_bare()
                && !is_inside
                && number.is_some() == is_numbered
                && let Some(worded) = self.reasoned_step(indent, content)
            {
                ((line, cited), remark) = worded;
                self.list_assertion(indent);
            } else if line.is_bare()
                && let Some(worded) = self.clues.before_prose(content, is_numbered)
            {
                (line, cited) = worded;
            }
        }
        if line.claim.words.is_empty() {
            // A reason or a mark may have a row of its own.
            if let Some(last) = self.listed.last_mut() {
                let own = &mut self.transcript.lines[last.line];
                own.fails |= line.fails;
                if own.is_bare() {
                    own.reason = line.reason;
                    last.cited.extend(cited);
                    return Ok(());
                } else if line.is_bare() {
                    return Ok(());
                }
            }
            line.claim = content;
        }
        let is_condition = |start: &Text| self.clues.is_condition(start.words);
        let is_item = number.is_some()
            && (!self.listed.is_empty() && (!cited.is_empty() || !follows_blank)
                || self.clues.without_remark(content).iter().any(is_condition));
        if !(is_inside && !follows_blank
            || self.is_step(&mut line)
            || is_item && !self.clues.is_sentence(content.words))
        {
            self.transcript.results.extend(sentences::result(content));
            return self.clues.asserted(content).map_or(Ok(()), |claim| self.assert(claim));
        }
        self.rows.margin =
            Some(self.rows.margin.map_or(indent.len(), |margin| margin.min(indent.len())));
        // A remark that states a side condition must be right, like any line.
        if let Some(condition) = remark.filter(|remark| self.is_stated(remark.words)) {
            line.premises.push(self.transcript.add(Line::bare(condition))?);
        } else if let Some(judgment) = remark.filter(|remark| self.clues.is_assertion(remark.words))
        {
            self.assert(judgment)?;
        }
        let line = self.transcript.add(line)?;
        self.listed.push(Listed { line, indent, number, cited });
        Ok(())
    }

    fn assert(&mut self, judgment: Text<'s>) -> Result<(), Diagnostic> {
        let line = self.transcript.add(Line::bare(judgment))?;
        self.transcript.assertions.push(line);
        Ok(())
    }

    /// A judgment that is asserted between two worded steps is a step too.
    fn list_assertion(&mut self, indent: &'s str) {
        let Some(last) = self.listed.last().map(|last| last.line) else { return };
        let first = self.transcript.assertions.partition_point(|&line| line < last);
        let step = |line| Listed { line, indent, number: None, cited: Vec::new() };
        self.listed.extend(self.transcript.assertions.drain(first..).map(step));
    }

    /// Whether a remark states a side condition. `'a = int` only says which instance is taken.
    fn is_stated(&self, remark: &str) -> bool {
        !remark.starts_with('\'')
            && !remark.starts_with(UNKNOWNS)
            && self.clues.is_condition(remark)
    }

    pub fn is_in_numbered_list(&self) -> bool {
        self.listed.last().is_some_and(|last| last.number.is_some())
    }

    /// Only in a plain list is a sentence a step. After any other form it sums that up.
    fn is_in_plain_list(&self, indent: &str) -> bool {
        let columns = |indent| self.indentation.columns(indent);
        !self.rows.has_bars
            && self.listed.last().is_none_or(|last| columns(last.indent) == columns(indent))
    }

    /// `RULE fails for JUDGMENT`, unless that repeats a mark.
    fn failing_step(&mut self, indent: &str, row: Text<'s>) -> Option<Line<'s>> {
        let line = self.clues.failing_step(row).filter(|_| self.is_in_plain_list(indent))?;
        self.rows.has_mark =
            self.rows.has_mark || self.transcript.lines.iter().any(|own| own.fails);
        (!self.rows.has_mark).then_some(line)
    }

    /// `By RULE, JUDGMENT`, and the remark after it.
    fn reasoned_step(&self, indent: &str, row: Text<'s>) -> Option<(Cited<'s>, Option<Text<'s>>)> {
        let last = self.is_in_plain_list(indent).then(|| self.listed.last())?;
        let remarked = || {
            let mut cuts = [" since ", " because ", ", as "].into_iter();
            let (step, remark) = cuts.find_map(|opener| row.words.rsplit_once(opener))?;
            Some((self.clues.after_reason(row.part(step))?, Some(row.part(unpunctuated(remark)))))
        };
        let ((line, cited), remark) =
            self.clues.after_reason(row).map(|step| (step, None)).or_else(remarked)?;
        let repeats =
            |last: &Listed| self.transcript.lines[last.line].claim.words == line.claim.words;
        (!last.is_some_and(repeats) || line.fails).then_some(((line, cited), remark))
    }

    /// Whether a row that stands under no step is one. If a sentence leads up to it, that is cut off.
    fn is_step(&self, line: &mut Line<'s>) -> bool {
        let claim = line.claim.words;
        let names_rule = match line.reason {
            Reason::Rule(name) => self.clues.has_sign(claim) || self.clues.names_rule(name.words),
            reason => !matches!(reason, Reason::None),
        };
        if !names_rule {
            return self.clues.is_step(claim)
                && !(self.rows.has_bars && self.clues.is_condition(claim));
        }
        if !self.clues.is_sentence(claim) {
            return true;
        }
        let mut ends =
            std::iter::successors(Some(claim), |rest| Some(first_word(rest).1)).take(LEAD);
        let step = ends.find(|rest| self.clues.is_claim(rest));
        line.claim = line.claim.part(step.unwrap_or(claim));
        step.is_some() || self.clues.has_sign(claim)
    }

    /// Takes `𝒟₁:`, `𝒟₁ (the guard):` or `D1 =`, which names the next piece.
    fn take_heading(&mut self, content: Text<'s>) -> Result<bool, Diagnostic> {
        let Some(name) = heading(content.words) else { return Ok(false) };
        // Numbers run on past a heading.
        if !self.is_in_numbered_list() {
            self.arrange()?;
            self.heading = Some(content.part(name));
        }
        Ok(true)
    }
}

/// The name that a row gives to the piece under it.
pub(super) fn heading(row: &str) -> Option<&str> {
    let name = trim(row.strip_suffix([':', '='])?);
    // As in `First the loop (call this D1):`.
    let called = ["call this ", "call it ", "called "].iter().find_map(|cue| name.rsplit_once(cue));
    if let Some((_, own)) = called.filter(|_| !row.contains(['⊢', '|'])) {
        return Some(own.trim_end_matches(')')).filter(|own| is_reference(own));
    }
    let is_remark =
        |text: &str| text.chars().all(|own| own.is_alphanumeric() || " -".contains(own));
    let remarked = name.strip_suffix(')').and_then(|name| name.split_once(" ("));
    let name =
        remarked.filter(|(_, remark)| is_remark(remark)).map_or(name, |(name, _)| trim(name));
    // As in `Part A:`.
    let last = name.split_once(' ').filter(|(first, last)| is_name(first) && is_reference(last));
    let name = last.filter(|_| row.ends_with(':')).map_or(name, |(_, last)| last);
    (is_reference(name) || row.ends_with(':') && is_name(name)).then_some(name)
}
