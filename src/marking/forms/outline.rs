//! Arranges listed steps by their indentation: a step's premises are further in, below or above it.

use super::Reader;
use super::clues::is_dots;
use super::labels::is_numeric;
use super::rows::Listed;
use crate::text::Diagnostic;

/// One way to read indentation.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Indentation {
    /// The columns between tab stops.
    tab: usize,
    /// The columns of one level, and how many are added before rounding down.
    grid: (usize, usize),
    /// A row that is no more levels further in than another stands beside it.
    slack: usize,
}

impl Indentation {
    pub const EXACT: Self = Self { tab: 8, grid: (1, 0), slack: 0 };

    /// The other ways to read an uneven text.
    pub fn others(uneven: Option<&str>) -> impl Iterator<Item = Self> + use<> {
        let count = uneven.map_or(0, |text| if text.contains('\t') { 3 } else { 1 });
        let levels = [((1, 0), 0), ((1, 0), 1), ((4, 2), 0), ((2, 0), 0), ((2, 1), 0), ((3, 1), 0)];
        let tabs = [8, 4, 2].into_iter().take(count);
        let all = tabs.flat_map(move |tab| levels.map(|(grid, slack)| Self { tab, grid, slack }));
        all.filter(|&indentation| indentation != Self::EXACT)
    }

    pub fn is_slack(self) -> bool {
        self.slack > 0
    }

    pub fn columns(self, indent: &str) -> usize {
        if indent.bytes().fold(true, |all, byte| all & (byte == b' ')) {
            return indent.len();
        }
        indent.chars().fold(0, |columns, blank| match blank {
            '\t' => (columns / self.tab + 1) * self.tab,
            '\u{FEFF}' | '\u{200B}' => columns,
            _ => columns + 1,
        })
    }
}

impl Reader<'_, '_> {
    /// Makes pieces of the steps that are listed.
    pub fn arrange(&mut self) -> Result<(), Diagnostic> {
        let listed = std::mem::take(&mut self.listed);
        self.rows.margin = None;
        if listed.iter().any(|step| step.number.is_some())
            && listed.iter().any(|step| !step.cited.is_empty())
        {
            return self.arrange_by_numbers(&listed);
        }
        let levels = self.levels(&listed);
        if listed.len() > 1 && levels.iter().all(|&level| level == 0) && !self.rows.has_bars {
            return self.arrange_by_rules(&listed);
        }
        let mut rows: Vec<(usize, usize)> =
            listed.iter().map(|step| step.line).zip(levels).collect();
        // The question may be copied above the first premise.
        let is_bare = |line: usize| self.transcript.lines[line].is_bare();
        let is_upward = match rows[..] {
            [(_, first), (_, 0)] => first > 0,
            [(copy, 0), (_, first), .., (_, before), (last, 0)] => {
                is_bare(copy) && !is_bare(last) && (1..=first).contains(&before)
            }
            [(_, first), .., (_, before), (_, 0)] => first > 0 && before <= first + 1,
            _ => false,
        };
        if is_upward {
            rows.reverse();
        }
        let (mut open, mut stride, mut dotted) = (Vec::<(usize, usize)>::new(), None, Vec::new());
        for &(line, level) in &rows {
            while open.pop_if(|(_, other)| *other + self.indentation.slack >= level).is_some() {}
            match open.last() {
                Some(&(parent, outer)) => {
                    self.transcript.is_uneven |=
                        *stride.get_or_insert(level - outer) != level - outer;
                    self.transcript.lines[parent].premises.push(line);
                    dotted
                        .extend(is_dots(self.transcript.lines[line].claim.words).then_some(parent));
                }
                None => self.add_piece(line),
            }
            open.push((line, level));
        }
        for &(line, _) in rows.iter().filter(|_| is_upward) {
            self.transcript.lines[line].premises.reverse();
        }
        dotted.into_iter().for_each(|line| self.take_dots(line));
        Ok(())
    }

    /// How far in each step stands, from 0. A number such as `1.2.1` says so itself.
    fn levels(&mut self, listed: &[Listed<'_>]) -> Vec<usize> {
        let Indentation { grid: (unit, offset), .. } = self.indentation;
        let dots =
            |step: &Listed| step.number.map_or(0, |number| number.words.matches('.').count());
        let is_dotted = listed.iter().any(|step| dots(step) > 0);
        let source = self.transcript.source;
        // Letters that start again at each level, or one label on the root, go with indentation.
        let labels = Vec::from_iter(listed.iter().filter_map(|step| step.number));
        let is_nested = (labels.len() == 1 || labels.iter().any(|label| !is_numeric(label.words)))
            && listed.iter().any(|step| step.indent != listed[0].indent);
        let column = |step: &Listed| match step.number {
            _ if is_dotted => dots(step) + usize::from(step.number.is_some()),
            // Numbers are often aligned on the right, so it is the claims that count.
            Some(number) if number.is_verbatim && !is_nested => {
                source.offset_in_line(self.transcript.lines[step.line].claim.span.start)
            }
            _ => self.indentation.columns(step.indent),
        };
        let mut levels: Vec<usize> = listed.iter().map(column).collect();
        let margin = levels.iter().copied().min().unwrap_or(0);
        levels.iter_mut().for_each(|level| *level = (*level - margin + offset) / unit);
        if listed.iter().all(|step| step.number.is_some())
            && !is_dotted
            && levels.iter().all(|&level| level <= 1)
        {
            levels.fill(0);
        }
        levels
    }
}
