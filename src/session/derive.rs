//! Derives one judgment as a person writes it, or lists all its answers.

use super::goal::WrittenGoal;
use super::{Keep, Report, Session};
use crate::core::equality::Equality;
use crate::core::term::{Atom, Constructor, Phrase, Term};
use crate::core::variables::{Rewriter, exported_variable};
use crate::engine::solver::Solver;
use crate::engine::{Budget, Ending, Limit, Mode, Outcome, Silent};
use crate::stack::deep;
use crate::syntax::print::Printer;
use crate::text::{Diagnostic, Severity, Source, symbols};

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
                return Ok(self.report_search(outcome, &written, source));
            }
        }
        let goal = written.term(self, &assumptions)?;
        let mode = Mode {
            recover: true,
            record: keep == Keep::Derivation,
            is_minimal: keep == Keep::Derivation,
            is_run: false,
            specialising: self.specialising,
        };
        let mut outcome = self.engine().derive(&goal, mode, budget, &mut Silent);
        if let Some(derivation) = &mut outcome.derivation {
            (derivation.assumptions, derivation.question) = (assumptions, Some(written.question()));
        }
        Ok(self.report_search(outcome, &written, source))
    }

    /// A judgment as it is written, with `?` for what is to be found.
    pub(crate) fn question(&mut self, source: &Source) -> Result<Term<'a>, Diagnostic> {
        Ok(WrittenGoal::read(self, source)?.question())
    }

    /// Every distinct answer to a judgment, the fewest guesses first, up to `most` of them, but
    /// for instances of a more general one. The verdict is unknown if there may be more.
    pub fn derive_all(
        &mut self,
        source: &Source,
        most: usize,
        budget: Budget,
    ) -> (Vec<Answer<'a>>, Report<'a>) {
        let read = WrittenGoal::read(self, source);
        let (goal, written) = match read.and_then(|written| Ok((written.term(self, &[])?, written)))
        {
            Ok(read) => read,
            Err(diagnostic) => return (Vec::new(), Report::refused(vec![diagnostic])),
        };
        let (mut listing, mut has_more) = (Listing::default(), false);
        let mut outcome = self.engine().each_answer(&goal, budget, &mut |solver, goal| {
            listing.add(solver, goal);
            has_more = listing.answers.len() > most;
            !has_more
        });
        if has_more {
            outcome.ending = Ending::at(Limit::Answers(most));
        }
        let is_tested = !listing.answers.is_empty()
            && self.language.rules().judgment(goal.head()).is_some_and(|own| own.is_tested);
        let answers = listing.answers.into_iter().take(most).map(|(_, answer)| answer).collect();
        let mut report = self.report_search(outcome, &written, source);
        if is_tested {
            let message = "these answers may rest on obligations that are tested, not proved";
            let warning =
                Diagnostic::error("assumed", source, source.span_of(source.text()), message);
            let warning = warning.with_help("derive one answer to list them");
            report.diagnostics.push(warning.with_severity(Severity::Warning));
        }
        (answers, report)
    }

    /// [`Session::report`], with the way past the limit that stopped a search.
    pub(super) fn report_with_advice(
        &mut self,
        outcome: Outcome<'a>,
        program: Option<&'a Phrase<'a>>,
        source: &Source,
    ) -> Report<'a> {
        let advice = match outcome.ending {
            Ending::Stopped { limit: Limit::Search { .. }, .. } => {
                Some("rules that guess may be tried without end; to search further, raise `--fuel`")
            }
            Ending::Stopped { limit: Limit::Answers(_), .. } => {
                Some("to list more, raise `--most`")
            }
            _ => None,
        };
        let mut report = self.report(outcome, program, source);
        if let Some(stop) = report.diagnostics.last_mut() {
            stop.helps.extend(advice.map(str::to_owned));
        }
        report
    }

    /// The report on a written goal.
    fn report_search(
        &mut self,
        outcome: Outcome<'a>,
        goal: &WrittenGoal<'_>,
        source: &Source,
    ) -> Report<'a> {
        let mut report = self.report_with_advice(outcome, None, source);
        if let Some((error, word)) =
            report.diagnostics.first_mut().zip(goal.name_like_a_metavariable(self.language))
        {
            error.helps.push(format!(
                "`{word}` is read as a name here; write `?` for what is to be found"
            ));
        }
        report
    }
}

/// The answers so far, without those that are instances of others.
#[derive(Default)]
struct Listing<'a> {
    /// Each with its exported judgment.
    answers: Vec<(Term<'a>, Answer<'a>)>,
    /// The first exported judgments that have variables and assume nothing.
    general: Vec<Term<'a>>,
}

/// How many general answers each other answer is compared with.
const GENERAL: usize = 32;

impl<'a> Listing<'a> {
    fn add(&mut self, solver: &mut Solver<'_, 'a>, goal: &Term<'a>) {
        let mut rewriter = Rewriter::default();
        let exported = rewriter.export(solver.variables(), goal);
        let mut equality = Equality::new(solver.grammar());
        let mut subsumes = |general: &Term<'a>, special: &Term<'a>| {
            let same = &mut |one: &Term<'a>, other: &Term<'a>| equality.equal(one, other);
            solver.primitives.variables.subsumes((general, special), &mut Vec::new(), same)
        };
        if self.general.iter().any(|general| subsumes(general, &exported)) {
            return;
        }
        if !exported.is_ground() && solver.suspended.is_empty() && self.general.len() < GENERAL {
            self.answers.retain(|(known, _)| !subsumes(&exported, known));
            self.general.push(exported.clone());
        }
        let assumptions =
            assumed(solver, &mut |solver, term| rewriter.export(solver.variables(), term));
        let is_indexed = rewriter.variable_count() > 1;
        let mut name = |term: &Term<'a>| with_metavariables(solver, term, is_indexed);
        let answer = Answer {
            judgment: name(&exported),
            assumptions: assumptions.iter().map(name).collect(),
        };
        self.answers.push((exported, answer));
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
fn with_metavariables<'a>(
    solver: &mut Solver<'_, 'a>,
    term: &Term<'a>,
    is_indexed: bool,
) -> Term<'a> {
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
            if is_indexed {
                symbols::push_index(&mut name, number as u32 + 1, false);
            }
            Atom::interned(
                Constructor::METAVARIABLE,
                solver.primitives.evaluator.names.get_or_intern(name),
            )
            .into()
        }
        (None, Some(context)) => {
            Term::Context(context.map(&mut |value| with_metavariables(solver, value, is_indexed)))
        }
        (None, None) => Term::build(
            term.head(),
            term.children().map(|child| deep(|| with_metavariables(solver, &child, is_indexed))),
        ),
    }
}
