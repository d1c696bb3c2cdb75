//! Checks the two halves of a large program side by side, where there are threads.
//!
//! Two machines derive the same goal, and each takes on trust the premises that give nothing and
//! speak of the other's half. If the second half has a failure, one machine does it all again, so
//! the messages never depend on the split.

use std::thread;

use super::{Arena, Session};
use crate::core::rules::Entry;
use crate::core::term::{Phrase, Term};
use crate::engine::machine::Half;
use crate::engine::{Budget, Ending, Outcome};
use crate::limits;

/// Both threads build every outer context. With more names than this, that costs what it saves.
const MOST_NAMES: usize = 50_000;

impl<'a> Session<'a> {
    /// What one machine would find, unless splitting cannot help or the second half has a failure.
    /// It also says whether the second thread did any of the work.
    pub(super) fn in_halves(
        &mut self,
        entry: &'a Entry,
        program: &'a Phrase<'a>,
        budget: Budget,
    ) -> Option<(Outcome<'a>, bool)> {
        let is_large = program.span().range().len() > limits::BYTES_FOR_ONE_THREAD;
        if !is_large || self.names.len() > MOST_NAMES || !self.uses.is_empty() {
            return None;
        }
        let (language, names) = (self.language, self.names.clone());
        let [mut first, mut second] = Half::both(language.rules(), entry.judgment, program.span())?;
        let second_holds = move || {
            let arena = Arena::new();
            let mut session = Session { names, ..Session::new(language, &arena) };
            let outcome = session.half(entry, program, &mut second, false, budget);
            outcome.ending == Ending::Derived && outcome.failures.is_empty()
        };
        thread::scope(|scope| {
            let second_holds = thread::Builder::new().spawn_scoped(scope, second_holds).ok()?;
            let outcome = self.half(entry, program, &mut first, true, budget);
            (!first.relies_on_other || second_holds.join().ok()?)
                .then_some((outcome, first.relies_on_other))
        })
    }

    fn half(
        &mut self,
        entry: &'a Entry,
        program: &'a Phrase<'a>,
        half: &mut Half,
        recover: bool,
        budget: Budget,
    ) -> Outcome<'a> {
        let goal = self.goal(entry, Term::Phrase(program), false);
        self.engine().derive_half(&goal, half, recover, budget)
    }
}
