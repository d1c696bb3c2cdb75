//! The judgment that a derivation's root must be.

use super::phrases::{General, Phrases};
use super::written::Text;
use crate::core::equality::Equality;
use crate::core::rules::Entry;
use crate::core::term::Term;
use crate::engine::solver::Solver;
use crate::engine::{Budget, Mode, Silent};
use crate::language::Letters;
use crate::limits;
use crate::session::Session;
use crate::text::{Diagnostic, Source, symbols};

/// A judgment in which `?` stands for anything.
#[derive(Clone, Debug)]
pub struct Target<'a> {
    pub(super) judgment: Term<'a>,
    /// Its type variables, which the derivation must call by the same names.
    pub(super) letters: Letters<'a>,
    pub(super) general: Option<General<'a>>,
}

impl<'a> Target<'a> {
    /// Reads a program, for which `entry` must be derived, or else a judgment.
    pub fn read(
        session: &mut Session<'a>,
        entry: &'a Entry,
        source: &Source,
    ) -> Result<Self, Vec<Diagnostic>> {
        let program = match session.parse(source) {
            Ok(program) => program,
            Err(faults) => {
                if symbols::has_notation(source.text()) {
                    return Self::judgment(session, source);
                }
                // A judgment need not have a symbol, but it is short.
                let is_short = source.text().trim().lines().count() == 1;
                let judgment = is_short.then(|| Self::judgment(session, source).ok());
                return judgment.flatten().ok_or(faults);
            }
        };
        Ok(Self {
            judgment: session.goal(entry, Term::Phrase(program), true),
            letters: Letters::default(),
            general: None,
        })
    }

    /// Where a program is just one phrase, as an expression is in many languages, the judgment of
    /// that phrase answers the question too. The program's rule must ask nothing more of it.
    pub(super) fn of_sole_phrase(&self, session: &mut Session<'a>) -> Option<Self> {
        let rules = session.language().rules();
        let program = self.judgment.children().find(|slot| matches!(slot, Term::Phrase(_)))?;
        let phrase = (program.arity() == 1).then(|| program.child(0))?;
        let source = Source::new("", session.printer().text(&phrase));
        let reparsed = Term::Phrase(session.parse(&source).ok()?);
        Equality::new(&rules.grammar).equal(&reparsed, &program).then_some(())?;

        let mode = Mode { recover: true, record: true, ..Mode::default() };
        let budget = Budget::for_checking(source.text().len());
        let outcome = session.engine().derive(&self.judgment, mode, budget, &mut Silent);
        let root = outcome.derivation.as_ref()?.root();
        let (last, earlier) = rules.rule(root.rule()?).premises.split_last()?;
        let step = root.premises().next_back().filter(|step| step.form() == last.form)?;
        let is_sole = last.output_patterns().all(|output| output.variable().is_some())
            && !earlier.iter().any(|claim| claim.needs_line(rules))
            && !root.premises().rev().skip(1).any(|step| step.has_failure());
        let slots = step.slots().iter().enumerate();
        let slots = slots.map(|(slot, term)| match last.outputs.contains(&slot) {
            true => Term::ERROR,
            false => term.clone(),
        });
        is_sole.then(|| Self { judgment: Term::build(last.form, slots), ..self.clone() })
    }

    /// Reads a judgment.
    pub fn judgment(session: &mut Session<'a>, source: &Source) -> Result<Self, Vec<Diagnostic>> {
        let (text, language, mut engine) =
            (Text::of(source, source.text().trim()), session.language(), session.engine());
        let solver =
            &mut Solver::new(language.rules(), engine.primitives(true), None, limits::VERIFY_WORK);
        let mut phrases = Phrases::new(language, solver, (source, &[]), Letters::default());
        let slots = phrases.allow_general_contexts(solver, &text);
        let Some(readings) = phrases.line(solver, &text) else { return Err(phrases.faults) };
        let Some(reading) = readings.iter().find(|reading| {
            reading.head().and_then(|form| language.rules().judgment(form)).is_some()
        }) else {
            let message = "expected a program or a judgment, but this is a side condition";
            return Err(vec![Diagnostic::error("syntax", source, text.span, message)]);
        };
        let Some(judgment) = phrases.defined_term(solver, &text, reading) else {
            return Err(phrases.faults);
        };
        let judgment = Term::build(
            judgment.head(),
            judgment.children().chain(phrases.implicit(judgment.head())),
        );
        let contexts = phrases.general_contexts();
        let general =
            (!contexts.is_empty()).then(|| General { reading: reading.clone(), contexts, slots });
        Ok(Self { judgment, letters: phrases.letters, general })
    }
}
