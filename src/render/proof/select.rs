//! Chooses the steps that a proof shows.

use std::fmt;

use super::{Line, Options};
use crate::core::rules::{RuleId, RuleSet};
use crate::engine::Step;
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
                let starting =
                    phrases().filter(|(_, _, span)| line.range().contains(&span.range().start));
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

pub(super) fn lines<'a>(
    rules: &RuleSet,
    root: Step<'_, 'a>,
    options: &Options,
    expected: usize,
) -> Vec<Line<'a>> {
    let (mut lines, mut open) = (Vec::<Line>::with_capacity(expected), Vec::new());
    let mut next = Some(root);
    loop {
        if let Some(step) = next {
            let too_deep = options.depth.is_some_and(|depth| open.len() + 1 >= depth);
            let has_proof = step.premises().len() > 0 || options.holes && step.rule().is_some();
            let elided = has_proof && (too_deep || options.failures && !step.has_failure());
            open.push((lines.len(), step.premises().take(if elided { 0 } else { usize::MAX })));
            lines.push(Line {
                node: step.node(),
                end: 0,
                elided,
                continues: continues(rules, step),
            });
        }
        let Some((line, premises)) = open.last_mut() else { return lines };
        next = premises.next();
        if next.is_none() {
            lines[*line].end = lines.len() as u32;
            open.pop();
        }
    }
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
