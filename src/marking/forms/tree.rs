//! Reads trees that are drawn in text: premises above a bar, and the conclusion below it.
//!
//! Each cell rests on one in the next row, so the rows are taken from the top, and each cell hands
//! down what it has gathered.

use super::bars::{Bar, Fragment};
use super::clues::{is_dots, is_reference};
use super::reasons::{after_by, split_mark, unpunctuated, without_comment};
use super::{Reader, rows};
use crate::core::builtin::Condition;
use crate::core::rules::{Claim, RuleId, RuleSet, Shown};
use crate::core::term::Constructor;
use crate::marking::written::Text;
use crate::text::symbols::{first_word, is_blank, trim, unbracketed};
use crate::text::{Diagnostic, columns};

const STROKES: [char; 9] = ['─', '-', '—', '–', '_', '=', '━', '―', '‾'];

const TAB: usize = 8;

/// A long root goes on over no more rows than this.
const MOST_ROWS: usize = 24;

/// A bar, or text that has no wide gap.
struct Cell<'s> {
    text: Text<'s>,
    left: usize,
    right: usize,
    /// Those of a bar.
    labels: Option<Vec<Text<'s>>>,
    /// Whether it is a side condition that a comma joins to a judgment.
    is_aside: bool,
    /// Whether it has come down from a higher row, where nothing was under it.
    is_lowered: bool,
    /// How many cells rest on it.
    resting: usize,
    /// What they have gathered.
    above: Vec<Fragment<'s>>,
    /// The bar that rests on it.
    bar: Option<Bar<'s>>,
}

/// Whether a text has what may be a bar.
pub(super) fn has_bar(text: &str) -> bool {
    STROKES.iter().any(|stroke| text.contains(&stroke.to_string().repeat(3)))
}

/// The length of the bar that a text starts with. `-->` is an arrow.
fn bar_length(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(STROKES);
    let length = text.len() - rest.len();
    (text[..length].chars().nth(2).is_some() && !rest.starts_with('>')).then_some(length)
}

fn is_mark(text: Text<'_>) -> bool {
    let (before, remark) = split_mark(text);
    before.words.is_empty() && remark.is_some_and(|remark| remark.words.is_empty())
}

/// The length of the text before the next wide gap or bar.
fn text_length(text: &str) -> usize {
    let ends = |&(offset, blank): &(usize, char)| {
        let rest = &text[offset + blank.len_utf8()..];
        is_blank(blank)
            && (blank == '\t' || rest.starts_with(is_blank) || bar_length(rest).is_some())
    };
    super::clues::outside_strings(text).find(ends).map_or(text.len(), |(offset, _)| offset)
}

impl Cell<'_> {
    /// How many columns two cells share, or less than none by how far apart they are.
    fn overlap(&self, other: &Self) -> isize {
        self.right.min(other.right) as isize - self.left.max(other.left) as isize
    }
}

impl<'s> Reader<'_, 's> {
    /// Reads each paragraph that has a bar as a tree, and all else as rows.
    pub fn trees(&mut self) -> Result<(), Diagnostic> {
        let mut all: Vec<&str> =
            self.transcript.source.text().trim_start_matches('\u{FEFF}').lines().collect();
        // A word processor may put an empty row between each two.
        let is_named = |row| {
            self.cells(row)
                .iter()
                .flat_map(|cell| &cell.labels)
                .flatten()
                .any(|&label| self.is_label(label))
        };
        if all.windows(2).any(|rows| trim(rows[1]).is_empty() && is_named(rows[0])) {
            let mut is_spare = false;
            all.retain(|row| {
                is_spare = !is_spare && trim(row).is_empty();
                !is_spare
            });
        }
        let is_break = |row: &&str| without_comment(row).is_empty() || trim(row).starts_with("```");
        for paragraph in all.split_inclusive(is_break) {
            let mut cells: Vec<Vec<Cell>> = paragraph.iter().map(|row| self.cells(row)).collect();
            let (first, end) = self.extent(paragraph, &mut cells).unwrap_or_default();
            self.rows.has_bars |= end > 0;
            paragraph[..first].iter().try_for_each(|row| self.row(row))?;
            if end > 0 {
                self.arrange()?;
                self.tree(cells.drain(first..end))?;
            }
            paragraph[end..].iter().try_for_each(|row| self.row(row))?;
        }
        Ok(())
    }

    /// The first row of the tree in a paragraph, and the row after it. Its root becomes one cell.
    fn extent(&self, rows: &[&'s str], cells: &mut [Vec<Cell<'s>>]) -> Option<(usize, usize)> {
        let last = (1..rows.len()).rev().find(|&row| self.is_under_bar(rows, cells, row))?;
        let is_prose = |row: usize| {
            let is_part = |cell: &Cell| match &cell.labels {
                // An underline has no label, and stands under prose.
                Some(labels) => {
                    !labels.is_empty()
                        || row == 0
                        || row + 1 == last
                        || cells[row + 1].iter().all(|below| below.labels.is_none())
                            && self.clues.has_sign(rows[row + 1])
                }
                None => {
                    let words = unpunctuated(cell.text.words);
                    is_reference(words)
                        || is_dots(words)
                        || split_mark(cell.text).1.is_some()
                        || self.clues.has_claim(words) && !self.clues.is_sentence(words)
                        || self.clues.is_step(words)
                }
            };
            rows::heading(trim(rows[row])).is_some()
                || first_word(trim(rows[row])).0 == "where"
                || !cells[row].iter().any(is_part)
        };
        let first = (0..last).find(|&row| !is_prose(row))?;
        let source = self.transcript.source;
        let more = rows[last..].iter().map(|row| Text::of(source, without_comment(row)));
        let more: Vec<Text> = more
            .take_while(|row| !row.words.is_empty() && !row.words.starts_with("```"))
            .take(MOST_ROWS)
            .collect();
        let whole = (2..=more.len()).rev().find_map(|count| {
            let joined = self.join(more[..count].iter().copied());
            let is_remark = split_mark(self.join(more[..count - 1].iter().copied())).1.is_some();
            let claim = self.clues.split(joined, false).0.claim.words;
            (!is_remark && self.clues.is_claim(claim)).then_some((joined, count))
        });
        if let Some((joined, _)) = whole {
            // Its first row may have been cut at a comma.
            let right = cells[last].last()?.right;
            cells[last].truncate(1);
            (cells[last][0].text, cells[last][0].right) = (joined, right);
        } else if cells[last].len() > 1 {
            return Some((first, last + 1));
        }
        cells[last + 1..].iter_mut().for_each(Vec::clear);
        Some((first, last + whole.map_or(1, |(_, count)| count)))
    }

    /// Whether a row is a conclusion. A plain line over prose or over an outline is no bar.
    fn is_under_bar(&self, rows: &[&'s str], cells: &[Vec<Cell<'s>>], row: usize) -> bool {
        let mut labels = cells[row - 1].iter().filter_map(|cell| cell.labels.as_ref()).peekable();
        let words = without_comment(rows[row]);
        labels.peek().is_some()
            && !cells[row].is_empty()
            && (labels.flatten().any(|&label| self.is_label(label))
                || after_by(words).is_none()
                    && cells[row].iter().any(|cell| {
                        self.clues.is_step(cell.text.words)
                            || self.clues.has_sign(words) && !self.clues.is_sentence(words)
                    })
                    && !(row == 2
                        && !self.clues.has_claim(rows[0])
                        && rows.get(3).is_some_and(|next| self.clues.has_sign(next))))
    }

    fn cells(&self, row: &'s str) -> Vec<Cell<'s>> {
        let content = without_comment(row);
        let end = content.as_ptr() as usize - row.as_ptr() as usize + content.len();
        let (mut rest, mut column, mut cells) =
            (if content.starts_with("```") { "" } else { &row[..end] }, 0, Vec::<Cell>::new());
        while let Some(first) = rest.chars().next() {
            if is_blank(first) {
                column = if first == '\t' {
                    (column / TAB + 1) * TAB
                } else {
                    column + columns(&rest[..first.len_utf8()])
                };
                rest = &rest[first.len_utf8()..];
                continue;
            }
            let bar = bar_length(rest);
            let (mut words, left) = (&rest[..bar.unwrap_or_else(|| text_length(rest))], column);
            // A premise may stand close after the label of its neighbour's bar.
            let (label, after) = first_word(words);
            if cells.last().is_some_and(|last| last.labels.as_ref().is_some_and(Vec::is_empty))
                && self.clues.has_sign(after)
                && self.clues.names_rule(unbracketed(label))
                && !self.clues.is_claim(words)
            {
                words = label;
            }
            let text = Text::of(self.transcript.source, words);
            (rest, column) = (&rest[words.len()..], column + columns(words));
            let cell = |text, left, right, labels| Cell {
                text,
                left,
                right,
                labels,
                is_aside: false,
                is_lowered: false,
                resting: 0,
                above: Vec::new(),
                bar: None,
            };
            if bar.is_some() {
                let label = cells.pop_if(|last| last.labels.is_none() && self.is_label(last.text));
                cells.push(cell(
                    text,
                    left,
                    column,
                    Some(Vec::from_iter(label.map(|label| label.text))),
                ));
            } else if let Some(Cell { labels: Some(labels), right, .. }) = cells.last_mut()
                && let is_near = left <= *right + 1
                && let is_unnamed = (labels.is_empty() || split_mark(text).0.words.is_empty())
                && (is_near && (is_unnamed || bar_length(trim(rest)).is_none())
                    || is_unnamed && self.is_label(text))
            {
                labels.push(text);
            } else {
                let mut start = (0, left);
                for part in self.split_at_commas(text) {
                    let offset = (part.span.start - text.span.start) as usize;
                    start = (offset, start.1 + columns(&words[start.0..offset]));
                    let is_aside = part.words.len() < words.len()
                        && !self.clues.has_sign(part.words)
                        && self.clues.has_sign(words);
                    cells.push(Cell {
                        is_aside,
                        ..cell(part, start.1, start.1 + columns(part.words), None)
                    });
                }
            }
        }
        cells
    }

    fn tree(&mut self, rows: impl Iterator<Item = Vec<Cell<'s>>>) -> Result<(), Diagnostic> {
        let mut rows: Vec<Vec<Cell>> = rows.collect();
        for index in 0..rows.len() {
            let (mut row, mut previous) = (std::mem::take(&mut rows[index]), None);
            take_side_conditions(&mut row, rows.get(index + 1).map_or(&[], |next| next));
            let lowered = self.take_floating(&mut row, &rows[index + 1..]);
            let (next, has_lower_bar) = match &mut rows[index + 1..] {
                [next, lower @ ..] => (
                    &mut next[..],
                    lower.iter().take(MOST_ROWS).flatten().any(|cell| cell.labels.is_some()),
                ),
                [] => (&mut [][..], false),
            };
            let mut loose = Vec::new();
            // Premises that are stacked need not overlap.
            let stacked = (row.len() == 1 && next.len() == 1 && has_lower_bar).then_some(0);
            for mut cell in row {
                let (below, mut gathered) = (
                    support(&cell, next).or(stacked.filter(|_| cell.labels.is_none())),
                    std::mem::take(&mut cell.above),
                );
                below.into_iter().for_each(|below| next[below].resting += 1);
                if let Some(labels) = cell.labels.take() {
                    let Some(below) = below else { return Err(self.unconcluded(cell.text)) };
                    let are_names = gathered.last().is_some_and(|own| is_reference(own.text.words));
                    let is_stack = (cell.resting == 1 || are_names)
                        && gathered
                            .iter()
                            .flat_map(|own| &own.bar)
                            .all(|bar| bar.premises.is_empty());
                    if has_lower_bar
                        && is_stack
                        && self.takes_none((cell.text, &labels), &gathered, next[below].text.words)
                    {
                        // Premises that do not fit side by side are stacked, an axiom among them.
                        next[below].above.append(&mut gathered);
                    }
                    let bar = next[below].bar.get_or_insert_default();
                    bar.labels.extend(labels);
                    bar.premises.extend(self.premises(gathered)?);
                    continue;
                }
                // A mark may stand right above its judgment.
                if let Some(mark) = gathered.pop_if(|last| last.bar.is_none() && is_mark(last.text))
                {
                    cell.text = Text { span: cell.text.span, ..self.join([cell.text, mark.text]) };
                }
                let is_beside = previous
                    .replace(cell.text.words)
                    .is_some_and(|before| self.may_continue(before, cell.text.words));
                let may_continue = if gathered.is_empty() { is_beside } else { cell.bar.is_none() };
                gathered.push(Fragment { text: cell.text, bar: cell.bar, may_continue });
                match below.map_or(&mut loose, |below| &mut next[below].above) {
                    taken if taken.is_empty() => *taken = gathered,
                    taken => taken.append(&mut gathered),
                }
            }
            for claim in self.claims(loose) {
                if claim.bar.is_some() {
                    let root = self.line_under(claim)?;
                    self.add_piece(root);
                } else {
                    self.text_row("", claim.text)?;
                }
            }
            if !lowered.is_empty() {
                rows[index + 1].extend(lowered);
                rows[index + 1].sort_by_key(|cell| cell.left);
            }
        }
        Ok(())
    }

    /// Takes out of a row the premises that stand some rows above their bar, beside a taller one.
    fn take_floating(&mut self, row: &mut Vec<Cell<'s>>, lower: &[Vec<Cell<'s>>]) -> Vec<Cell<'s>> {
        let has_bar_under = |cell: &Cell| {
            let mut rows = lower.iter().take(MOST_ROWS).enumerate();
            let under = rows.find_map(|(depth, row)| {
                let first = row.partition_point(|below| below.right <= cell.left);
                Some((depth, row.get(first).filter(|below| cell.overlap(below) > 0)?))
            });
            under.is_some_and(|(depth, below)| depth > 0 && below.labels.is_some())
        };
        let is_floating = |cell: &mut Cell| {
            if cell.labels.is_some() || cell.is_aside || !has_bar_under(cell) {
                return false;
            }
            // It may also belong to a bar in the next row that is drawn too short.
            let is_doubtful = !cell.is_lowered && support(cell, &lower[0]).is_some();
            self.transcript.is_uneven |= is_doubtful;
            cell.is_lowered = !is_doubtful || self.indentation.is_slack();
            cell.is_lowered
        };
        row.extract_if(.., is_floating).collect()
    }

    /// Whether a bar's rule has no premise that a proof shows, and no hidden one stands above it.
    fn takes_none(
        &self,
        (bar, labels): (Text<'s>, &[Text<'s>]),
        above: &[Fragment<'s>],
        below: &str,
    ) -> bool {
        let rules = self.clues.language.rules();
        let rule = labels.first().and_then(|label| self.clues.rule_names.whole(label.words));
        let fits = |&rule: &RuleId| {
            self.clues.reads_as(below, rules.rule(rule).conclusion.form)
                || !self.clues.is_claim(below)
        };
        rule.filter(|rule| !above.is_empty() && fits(rule)).is_some_and(|rule| {
            let words = above.iter().map(|own| split_mark(own.text).0.words);
            rules.rule(rule).premises.iter().all(|claim| {
                let is_hidden = claim.shown() == Shown::Nothing
                    || claim.bookkeeping != Shown::Whole
                        && words.clone().any(|own| self.clues.is_claim(own));
                let is_above = |form| words.clone().any(|own| self.clues.reads_as(own, form));
                // A list may be empty, and then its bar need not span what is stacked on it.
                let is_empty = claim.shown() == Shown::Premises
                    && words.clone().any(|own| columns(own) > columns(bar.words));
                is_empty
                    || is_hidden && !shown_for(rules, claim).into_iter().any(is_above)
                    || rules.grammar.condition(claim.form) == Some(Condition::Fresh)
            })
        })
    }

    fn unconcluded(&self, bar: Text<'_>) -> Diagnostic {
        let error = self.transcript.malformed(bar.span, "this bar has no conclusion under it");
        error.with_help("write the conclusion on the next row, in the same columns as its bar")
    }
}

/// The forms of the lines that may stand for a premise: its own, and those inside its bookkeeping.
fn shown_for(rules: &RuleSet, claim: &Claim) -> Vec<Constructor> {
    let (mut forms, mut opened, mut pending) = (Vec::new(), Vec::new(), vec![claim]);
    while let Some(claim) = pending.pop() {
        forms.push(claim.written().0);
        if claim.bookkeeping != Shown::Whole && !opened.contains(&claim.form) {
            opened.push(claim.form);
            let own = rules.judgment(claim.form).into_iter().flat_map(|judgment| &judgment.rules);
            pending.extend(own.flat_map(|&rule| &rules.rule(rule).premises));
        }
    }
    forms
}

/// Gives each bar the text to its right that rests on nothing.
fn take_side_conditions<'s>(row: &mut Vec<Cell<'s>>, next: &[Cell<'s>]) {
    row.dedup_by(|cell, before| match &mut before.labels {
        Some(labels)
            if cell.labels.is_none()
                && !cell.is_lowered
                && cell.bar.is_none()
                && cell.above.is_empty()
                && support(cell, next).is_none() =>
        {
            labels.push(cell.text);
            true
        }
        _ => false,
    });
}

/// The cell of the next row that a cell rests on. A bar rests on the nearest text. Text rests on
/// what is under it, or else on the nearest bar, since people draw bars too short.
fn support(cell: &Cell<'_>, next: &[Cell<'_>]) -> Option<usize> {
    // The cells of a row are in order, so only those around this one can be nearest.
    let first = next.partition_point(|below| below.right <= cell.left).saturating_sub(2);
    let end = (next.partition_point(|below| below.left < cell.right) + 2).min(next.len());
    let of_kind = |is_bar: bool| {
        (first..end)
            .filter(move |&below| next[below].labels.is_some() == is_bar && !next[below].is_aside)
    };
    let nearest = |is_bar| of_kind(is_bar).rev().max_by_key(|&below| cell.overlap(&next[below]));
    let is_under = |below: &usize| cell.overlap(&next[*below]) > 0;
    if cell.labels.is_some() {
        let middle = (cell.left + cell.right) / 2;
        let centred =
            of_kind(false).find(|&below| (next[below].left..next[below].right).contains(&middle));
        return centred.or(nearest(false));
    }
    nearest(true).filter(is_under).or(nearest(false).filter(is_under)).or(nearest(true))
}
