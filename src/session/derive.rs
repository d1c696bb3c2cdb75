//! Derives one judgment as a person writes it, or lists all its answers.

use super::goal::WrittenGoal;
use super::{Keep, Report, Session};
use crate::core::term::{Atom, Constructor, Term};
use crate::core::variables::{Rewriter, exported_variable};
use crate::engine::solver::Solver;
use crate::engine::{Budget, Ending, Limit, Mode, Silent};
use crate::stack::deep;
use crate::syntax::print::Printer;
use crate::text::{Diagnostic, Source, symbols};

/// One instance of a goal that has a derivation.
#[derive(Debug)]
pub struct Answer<'a> {
    /// The judgment. A metavariable in it stands for any term.
    pub judgment: Term<'a>,
    /// What it assumes of a general context, such as `Γ(x) = int`.
    pub assumptions: Vec<Term<'a>>,
}

impl<'a> Answer<'a> {
    /// The judgment and what it assumes, on one line.
    pub fn line(&self, printer: &Printer<'_, 'a>) -> String {
        let assumptions: Vec<String> =
            self.assumptions.iter().map(|assumption| printer.text(assumption)).collect();
        let judgment = printer.text(&self.judgment);
        if assumptions.is_empty() {
            judgment
        } else {
            format!("{judgment}   where {}", assumptions.join(", "))
        }
    }

    /// The goal whose derivation proves it.
    pub fn goal(&self, session: &Session<'a>) -> Source {
        let text = session.printer().text(&self.judgment);
        Source::new(text.clone(), text)
    }
}

impl<'a> Session<'a> {
    /// Derives one judgment, such as `x:int ⊢ x + 1 : ?`, with the fewest guesses.
    pub fn derive(&mut self, source: &Source, keep: Keep) -> Report<'a> {
        self.derive_within(source, keep, Budget::for_checking(source.text().len()))
    }

    /// [`Session::derive`] with other bounds.
    pub fn derive_within(&mut self, source: &Source, keep: Keep, budget: Budget) -> Report<'a> {
        self.try_derive(source, keep, budget)
            .unwrap_or_else(|diagnostic| Report::refused(vec![diagnostic]))
    }

    fn try_derive(
        &mut self,
        source: &Source,
        keep: Keep,
        budget: Budget,
    ) -> Result<Report<'a>, Diagnostic> {
        let (written, mut assumptions) = (WrittenGoal::read(self, source)?, Vec::new());
        // A search finds what must be assumed of a general context. The proof is then an ordinary
        // one.
        if written.is_general(self.language) {
            let goal = written.term(self, &[])?;
            let outcome = self.engine().each_answer(&goal, budget, &mut |solver, goal| {
                !solver.label(Some(goal), &mut |solver| {
                    assumptions = assumed(solver, &mut |solver, term| solver.solved(term));
                    true
                })
            });
            if outcome.ending != Ending::Derived {
                return Ok(self.report(outcome, None, source));
            }
        }
        let goal = written.term(self, &assumptions)?;
        let mode = Mode {
            recover: true,
            record: keep == Keep::Derivation,
            is_minimal: keep == Keep::Derivation,
        };
        let mut outcome = self.engine().derive(&goal, mode, budget, &mut Silent);
        outcome
            .derivation
            .iter_mut()
            .for_each(|derivation| derivation.assumptions = std::mem::take(&mut assumptions));
        Ok(self.report(outcome, None, source))
    }

    /// Every distinct answer to a judgment, the fewest guesses first, up to `most` of them. The
    /// verdict is unknown if there may be more.
    pub fn derive_all(
        &mut self,
        source: &Source,
        most: usize,
        budget: Budget,
    ) -> (Vec<Answer<'a>>, Report<'a>) {
        let goal = match WrittenGoal::read(self, source).and_then(|written| written.term(self, &[]))
        {
            Ok(goal) => goal,
            Err(diagnostic) => return (Vec::new(), Report::refused(vec![diagnostic])),
        };
        let (mut answers, mut has_more) = (Vec::new(), false);
        let mut outcome = self.engine().each_answer(&goal, budget, &mut |solver, goal| {
            has_more = answers.len() == most;
            let mut rewriter = Rewriter::default();
            let mut general = |solver: &mut Solver<'_, 'a>, term: &Term<'a>| {
                let exported = rewriter.export(solver.variables(), term);
                with_metavariables(solver, &exported)
            };
            let judgment = general(solver, goal);
            answers.extend(
                (!has_more)
                    .then(|| Answer { judgment, assumptions: assumed(solver, &mut general) }),
            );
            !has_more
        });
        if has_more {
            outcome.ending = Ending::at(Limit::Answers(most));
        }
        (answers, self.report(outcome, None, source))
    }
}

/// What the solver has assumed of general contexts, each as `resolve` gives it.
fn assumed<'s, 'a>(
    solver: &mut Solver<'s, 'a>,
    resolve: &mut dyn FnMut(&mut Solver<'s, 'a>, &Term<'a>) -> Term<'a>,
) -> Vec<Term<'a>> {
    solver.suspended.clone().iter().map(|assumption| resolve(solver, assumption)).collect()
}

/// An exported term with a metavariable for each variable, but for the type variables of inference.
fn with_metavariables<'a>(solver: &mut Solver<'_, 'a>, term: &Term<'a>) -> Term<'a> {
    let grammar = solver.grammar();
    match (exported_variable(term), term.context()) {
        _ if term.is_ground() => term.clone(),
        (Some((number, sort)), _) => {
            let sort = sort.filter(|&sort| !grammar.has(sort, Constructor::VARIABLE));
            let Some(mut name) = sort.map(|sort| grammar.sort(sort).roots[0].clone()) else {
                // No store has such a variable, so it prints as a letter.
                return Atom {
                    head: Constructor::VARIABLE,
                    bits: u64::from(u32::MAX) - number as u64,
                }
                .into();
            };
            symbols::push_index(&mut name, number as u32 + 1, false);
            Atom::interned(
                Constructor::METAVARIABLE,
                solver.primitives.evaluator.names.get_or_intern(name),
            )
            .into()
        }
        (None, Some(context)) => {
            Term::Context(context.map(&mut |value| with_metavariables(solver, value)))
        }
        (None, None) => Term::build(
            term.head(),
            term.children().map(|child| deep(|| with_metavariables(solver, &child))),
        ),
    }
}
