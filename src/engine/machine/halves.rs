//! Splits a large check between two machines, by the two halves of the program.
//!
//! A premise that gives nothing tells its rule only whether it holds. So both machines derive the
//! same goal, and each assumes such premises if their subject is in the other's half.
//!
//! Invariant: if neither machine meets a failure, the goal has a derivation. Outside those premises
//! the two take the same steps, so each premise that one passes over, the other derives whole.

use crate::core::rules::{Judgment, RuleSet};
use crate::text::Span;

/// One machine's half.
pub(crate) struct Half {
    own: Span,
    other: Span,
    /// Whether the machine is within a premise that the other passes over.
    pub(super) is_alone: bool,
    /// Whether it has passed over any premise.
    pub relies_on_other: bool,
}

/// Who derives a premise.
pub(super) enum Owner {
    This,
    Other,
    Both,
}

impl Half {
    /// The halves of the program at `whole`, if deriving the judgment `root` can be split.
    pub fn both(rules: &RuleSet, root: usize, whole: Span) -> Option<[Self; 2]> {
        // A premise that solves unification variables gives something after all.
        let is_plain = !rules.infers() && !rules.judgments[root].needs_search;
        let reachable =
            rules.reachable(root).into_iter().flat_map(|judgment| rules.rules_of(judgment));
        let mut premises = reachable.flat_map(|rule| &rule.premises);
        let can_split =
            premises.any(|premise| rules.judgment(premise.form).is_some_and(is_separable));
        let middle = whole.start.midpoint(whole.end);
        let (first, second) = (Span { end: middle, ..whole }, Span { start: middle, ..whole });
        let half = |(own, other)| Self { own, other, is_alone: false, relies_on_other: false };
        (can_split && is_plain).then(|| [(first, second), (second, first)].map(half))
    }

    /// Decides who derives a premise about the phrase at `span`.
    #[inline]
    pub(super) fn assign(&mut self, span: Option<Span>) -> Owner {
        // An empty phrase in the middle would lie in both halves.
        match span.filter(|span| span.start < span.end) {
            Some(span) if self.own.contains(span) => {
                self.is_alone = true;
                Owner::This
            }
            Some(span) if self.other.contains(span) => {
                self.relies_on_other = true;
                Owner::Other
            }
            _ => Owner::Both,
        }
    }
}

/// Whether a judgment has a subject and no outputs.
pub(super) fn is_separable(judgment: &Judgment) -> bool {
    judgment.outputs.is_empty()
        && judgment.subject.is_some()
        && !judgment.is_table
        && !judgment.is_relation
}
