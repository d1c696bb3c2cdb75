//! What a student does to a derivation.

use serde::{Deserialize, Serialize};

/// A judgment's place in a derivation. The root's is empty, and places sort as an outline's rows do.
pub type Path = Vec<u32>;

/// One change to a partial derivation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    /// The judgment that it is about.
    pub at: Path,
    /// What it does there.
    pub action: Action,
}

/// The kinds of [`Move`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Derives the judgment by a rule, in place of any that it had.
    Apply {
        /// The rule's name.
        rule: String,
    },
    /// Gives a value to a metavariable of the judgment's rule.
    Fill {
        /// Its name in the rule.
        metavariable: String,
        /// A term, in which `?` leaves a part open. An empty one takes the value back.
        value: String,
    },
    /// Says that this is where the goal fails.
    Fail,
    /// Takes back the judgment's rule and mark, and all above it.
    Clear,
}

impl Move {
    fn overrules(&self, earlier: &Move) -> bool {
        let is_here = earlier.at == self.at;
        match (&self.action, &earlier.action) {
            (Action::Apply { .. }, Action::Fail) if is_here => false,
            (Action::Apply { .. } | Action::Clear, _) => earlier.at.starts_with(&self.at),
            (Action::Fill { metavariable, .. }, Action::Fill { metavariable: other, .. }) => {
                is_here && metavariable == other
            }
            (Action::Fail, Action::Fail) => is_here,
            (Action::Fill { .. } | Action::Fail, _) => false,
        }
    }

    fn only_takes_back(&self) -> bool {
        match &self.action {
            Action::Fill { value, .. } => value.trim().is_empty(),
            action => *action == Action::Clear,
        }
    }

    /// The move that takes this one back.
    pub(super) fn retraction(&self) -> Move {
        let action = match &self.action {
            Action::Fill { metavariable, .. } => {
                Action::Fill { metavariable: metavariable.clone(), value: String::new() }
            }
            _ => Action::Clear,
        };
        Move { at: self.at.clone(), action }
    }
}

/// The moves that are in force after some more.
pub(super) fn after(standing: &[Move], more: &[Move]) -> Vec<Move> {
    let mut standing = standing.to_vec();
    for next in more {
        standing.retain(|earlier| !next.overrules(earlier));
        standing.extend((!next.only_takes_back()).then(|| next.clone()));
    }
    standing
}
