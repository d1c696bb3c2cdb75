//! Chooses the steps that a proof shows.

use std::fmt;

use super::{Above, Line, Options};
use crate::core::rules::{RuleId, RuleSet, Shown};
use crate::engine::Step;
use crate::stack::deep;
use crate::text::{Position, Source, Span};

/// A place in the source, written `LINE` or `LINE:COLUMN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Focus {
    /// Counted from 1. Alone, it picks the first statement that starts on the line.
    pub line: usize,
    /// Counted from 1. It picks the smallest phrase around it.
    pub column: Option<usize>,
}

/// No judgment speaks of a phrase at this place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NothingThere(pub Focus);

/// A step takes on no more premises of flat lists than this, so that it fits a page.
const MOST_SIBLINGS: usize = 30;

/// A line whose premises are being chosen.
struct Open {
    line: usize,
    /// The line of its last premise so far, and how many it has.
    last: usize,
    count: usize,
    /// How many steps are pending that are not above it.
    outside: usize,
}

impl Focus {
    pub(super) fn find<'d, 'a>(
        self,
        rules: &RuleSet,
        root: Step<'d, 'a>,
        source: &Source,
    ) -> Result<Step<'d, 'a>, NothingThere> {
        let line = source.line(self.line).ok_or(NothingThere(self))?;
        let steps = || {
            root.descendants().filter(|step| {
                rules.judgment(step.form()).is_some_and(|judgment| !judgment.is_table)
            })
        };
        let phrases = || {
            steps().filter_map(|step| {
                Some((step, step.subject(rules)?.head(), step.subject(rules)?.span()?))
            })
        };
        let around = |offset: u32| {
            let containing = phrases()
                .filter(|(_, _, span)| span.contains(Span { start: offset, end: offset + 1 }));
            containing.min_by_key(|(_, _, span)| span.range().len())
        };
        let found = match self.column {
            Some(column) => source.offset(Position { line: self.line, column }).and_then(around),
            None => {
                let starting = phrases().filter(|(_, _, span)| {
                    span.start < span.end && line.range().contains(&span.range().start)
                });
                let first = starting.min_by_key(|(_, head, span)| {
                    (span.start, rules.grammar.production(*head).is_chain())
                });
                let indent = source.slice(line).find(|character: char| !character.is_whitespace());
                first.or_else(|| around(line.start + indent? as u32))
            }
        };
        found.map(|(step, _, _)| step).ok_or(NothingThere(self))
    }
}

fn continues(rules: &RuleSet, step: Step<'_, '_>) -> bool {
    // Testing the rule first settles most steps without loading their premises.
    let recurs = |rule: RuleId| {
        rules.rule(rule).premises.last().is_some_and(|last| last.form == step.form())
    };
    let last = step.rule().filter(|&rule| recurs(rule)).and_then(|_| step.premises().next_back());
    let last = last.filter(|last| last.form() == step.form());
    last.and_then(|last| step.subject(rules).zip(last.subject(rules))).is_some_and(|(own, next)| {
        rules.grammar.production(own.head()).is_chain()
            || own.address().is_some_and(|address| Some(address) == next.address())
    })
}

/// How a premise is shown, where the step that it would join has so many `siblings` already.
fn shown(rules: &RuleSet, step: Step<'_, '_>, siblings: usize, options: &Options) -> Shown {
    match step.bookkeeping() {
        _ if options.all_steps => Shown::Whole,
        Shown::Whole => {
            let is_idle = |side| rules.grammar.is_idle_instance(side);
            let says_nothing = step.rule().is_none() && step.slots().iter().any(is_idle);
            if says_nothing && !step.failed() { Shown::Nothing } else { Shown::Whole }
        }
        Shown::Premises if siblings >= MOST_SIBLINGS && step.premises().len() > 0 => Shown::Whole,
        Shown::Line | Shown::Nothing if step.has_failure() && !options.holes => Shown::Whole,
        shown => shown,
    }
}

pub(super) fn lines<'a>(
    rules: &RuleSet,
    root: Step<'_, 'a>,
    options: &Options,
    expected: usize,
) -> Vec<Line<'a>> {
    let mut lines = Vec::<Line>::with_capacity(expected);
    let (mut open, mut pending) = (Vec::<Open>::new(), vec![root]);
    loop {
        while let Some(done) = open.pop_if(|last| last.outside == pending.len()) {
            // A flat list ends with an item, and not with its rest.
            let goes_on = done.count > 0 && lines[done.last].form == lines[done.line].form;
            lines[done.line].continues &= goes_on;
            lines[done.line].end = lines.len() as u32;
        }
        let Some(step) = pending.pop() else { return lines };
        let shown =
            open.last().map_or(Shown::Whole, |below| shown(rules, step, below.count, options));
        match shown {
            Shown::Nothing => continue,
            Shown::Premises => {
                pending.extend(step.premises().rev());
                continue;
            }
            Shown::Whole | Shown::Line => {}
        }
        let line = lines.len();
        if let Some(below) = open.last_mut() {
            (below.last, below.count) = (line, below.count + 1);
        }
        let is_bare = shown == Shown::Line;
        let too_deep = options.depth.is_some_and(|depth| open.len() + 1 >= depth);
        let has_proof = || match options.holes {
            true => rules.judgment(step.form()).is_some(),
            false => has_shown_premise(rules, step, options),
        };
        let elided =
            (too_deep || options.failures && !step.has_failure()) && !is_bare && has_proof();
        let is_open = !elided && !is_bare && step.premises().len() > 0;
        lines.push(Line {
            node: step.node(),
            end: line as u32 + 1,
            form: step.form(),
            proof: if is_bare {
                Above::Nothing
            } else if elided {
                Above::Elided
            } else {
                Above::Premises
            },
            continues: is_open && continues(rules, step),
        });
        if is_open {
            open.push(Open { line, last: line, count: 0, outside: pending.len() });
            pending.extend(step.premises().rev());
        }
    }
}

fn has_shown_premise(rules: &RuleSet, step: Step<'_, '_>, options: &Options) -> bool {
    step.premises().any(|premise| match shown(rules, premise, 0, options) {
        Shown::Premises => deep(|| has_shown_premise(rules, premise, options)),
        shown => shown != Shown::Nothing,
    })
}

impl std::str::FromStr for Focus {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| {
            text.parse()
                .ok()
                .filter(|&number| number > 0)
                .ok_or("expected LINE or LINE:COLUMN, counted from 1")
        };
        let (line, column) =
            text.split_once(':').map_or((text, None), |(line, column)| (line, Some(column)));
        Ok(Self { line: number(line)?, column: column.map(number).transpose()? })
    }
}

impl fmt::Display for NothingThere {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "no phrase of the derivation is at line {}", self.0.line)?;
        self.0.column.map_or(Ok(()), |column| write!(formatter, ", column {column}"))
    }
}

impl std::error::Error for NothingThere {}
