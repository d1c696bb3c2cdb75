//! Words a derivation that a limit stopped.

use crate::core::rules::{RuleId, RuleSet};
use crate::engine::Limit;
use crate::limits;
use crate::text::wording::{self, number};
use crate::text::{Diagnostic, Source, Span};

/// A closed output gets no diagnostic.
pub(super) fn explain(
    rules: &RuleSet,
    source: &Source,
    limit: Limit,
    span: Span,
    in_use: &[RuleId],
) -> Option<Diagnostic> {
    let message = match limit {
        Limit::Steps(steps) => format!("out of fuel after {}", wording::counted(steps, "step")),
        Limit::Terms(terms) => format!("out of fuel after {}", wording::counted(terms, "term")),
        Limit::Cycle => "this loop never ends".to_owned(),
        Limit::Depth(depth) => {
            format!("the derivation is more than {} judgments deep", number(depth as u64))
        }
        Limit::Nodes(nodes) => format!(
            "the derivation is too large to record: the limit is {} steps",
            number(nodes as u64)
        ),
        Limit::Values => format!(
            "values and contexts take more than {} MiB",
            number(limits::VALUE_BYTES as u64 >> 20)
        ),
        Limit::Phrases => format!(
            "the derivation is too large to record: the program has more than {} phrases",
            number(limits::RECORDED_PHRASES as u64)
        ),
        Limit::ProofSize => format!(
            "the derivation is too large to record: its proof would take more than {} MiB",
            number(limits::PROOF_BYTES as u64 >> 20)
        ),
        Limit::Failures => format!("more than {} premises fail", number(limits::FAILURES as u64)),
        Limit::TypeSize => {
            format!("a type has more than {} constructors", number(limits::TYPE_SIZE as u64))
        }
        Limit::Instructions => format!(
            "the rules compile to more than {} instructions",
            number(limits::INSTRUCTIONS as u64)
        ),
        Limit::Search { guesses, goals } => {
            let tried = match guesses {
                0 => String::new(),
                1 => ", having tried every derivation without a guess".to_owned(),
                _ => format!(
                    ", having tried every derivation with fewer than {} guesses",
                    number(guesses.into())
                ),
            };
            format!("the search stopped after {}{tried}", wording::counted(goals as u64, "goal"))
        }
        Limit::Answers(most) => format!("there are more than {} answers", number(most as u64)),
        Limit::Unknowns => {
            "a side condition depends on a term that no rule gives, and not every term can be tried"
                .to_owned()
        }
        Limit::Negation => {
            "whether a goal fails, as `not` or `after` asks, depends on itself".to_owned()
        }
        Limit::Untested => "an obligation could not be tested on any case".to_owned(),
        Limit::Input => "the answer depends on what is read".to_owned(),
        Limit::OutputClosed => return None,
    };
    let label = match limit {
        Limit::Cycle => "the run comes back here with nothing changed",
        _ => "stopped here, with no verdict",
    };
    let diagnostic = Diagnostic::limit(source, span, message).with_label(label);
    let names = in_use.iter().map(|&rule| &rules.rule(rule).name);
    Some(if in_use.is_empty() {
        diagnostic
    } else {
        diagnostic.with_note(format!("it was applying {}", wording::list(names, "and")))
    })
}
