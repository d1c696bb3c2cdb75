//! An exercise sheet, and its key.
//!
//! Invariant: the sheet tells no verdict and no output. Of the answers it shows only which rules they
//! use, all together, and about how long each is.

use std::io::Write;

use rustc_hash::FxHashSet;

use super::proof::sheet::Sheet;
use super::proof::{Options, Proof};
use super::solved::Solved;
use super::typeset::{Document, Layout, Markup};
use super::{Error, fits_document};
use crate::core::grammar::Variable;
use crate::core::rules::Entry;
use crate::core::term::Term;
use crate::engine::Silent;
use crate::text::{Diagnostic, Refusal, symbols};
use crate::{Arena, Keep, Language, Report, RunOptions, Session, Source, Verdict};

/// Numbered questions in one language.
pub struct Exercises<'l> {
    /// Their language.
    pub language: &'l Language,
    /// What the sheet is headed.
    pub title: String,
    /// Each is a program, or else a judgment with `?` for what is to be found.
    pub questions: Vec<Source>,
    /// Whether a program's evaluation is asked for, and not its typing.
    pub evaluation: bool,
}

/// The steps that an answer is given room for, where the key has none.
const STEPS: usize = 8;

/// Nobody derives a longer run by hand.
const FUEL: u64 = 10_000;

const NAME: &str = "Name: ________________________________";

impl<'l> Exercises<'l> {
    /// Writes the sheet: each whole question with room to answer it, and then the rules needed.
    pub fn write_sheet(
        &self,
        markup: Markup,
        layout: Layout,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let (mut document, mut used) = (Document::new(markup, layout), FxHashSet::default());
        document.add_heading(&self.title, &[NAME, &self.task()]);
        self.solve_each(|solved| {
            let Solved { session, report, source, .. } = solved;
            used.extend(report.steps().filter_map(|step| step.rule()));
            // Whoever is to show that no rule will do must see them all.
            if let Some(judgment) = solved.unproved() {
                let rules = self.language.rules();
                let all = rules.reachable(judgment).into_iter();
                used.extend(all.flat_map(|index| &rules.judgments[index].rules));
            }
            document.add_exercise(solved, count_steps(session, report, source).unwrap_or(STEPS));
            Ok(())
        })?;
        document.add_handout(&Sheet::needed(self.language, &used));
        Ok(document.write(out)?)
    }

    /// Writes the key: each question with its derivation, or with where that fails.
    pub fn write_key(
        &self,
        markup: Markup,
        layout: Layout,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut document = Document::new(markup, layout);
        if markup != Markup::Html {
            document.add_heading(&format!("{}: key", self.title), &[]);
        }
        self.solve_each(|solved| {
            document.add_solution(solved).map_err(|own| own.to_string().into())
        })?;
        Ok(document.write(out)?)
    }

    fn task(&self) -> String {
        let has_outputs = self.entry().is_ok_and(|entry| !entry.claim.outputs.is_empty());
        let asks = has_outputs || self.questions.iter().any(|own| own.text().contains('?'));
        let unknowns = if asks { ", and find what each `?` stands for" } else { "" };
        format!(
            "Derive each judgment by the rules at the end{unknowns}. \
             If there is no derivation, go as far as the step that fails, and mark it `FAILS`."
        )
    }

    fn entry(&self) -> Result<&'l Entry, Diagnostic> {
        if self.evaluation { self.language.run_entry() } else { self.language.check_entry() }
    }

    fn solve_each(
        &self,
        mut handle: impl FnMut(&Solved<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.questions.iter().zip(1..).try_for_each(|(question, number)| {
            let (arena, source) =
                (Arena::new(), Source::new(format!("Exercise {number}"), question.text()));
            let solved = self.solve(Session::new(self.language, &arena), question, source)?;
            fits_document(&solved.report, question)?;
            if solved.report.verdict == Verdict::Unknown {
                let reason = Some(format!("exercise {number} has no key"));
                return Err(Refusal { diagnostics: solved.report.diagnostics, reason });
            }
            handle(&solved)
        })
    }

    fn solve<'a>(
        &self,
        mut session: Session<'a>,
        question: &Source,
        source: Source,
    ) -> Result<Solved<'a>, Refusal> {
        let language = session.language();
        if let Err(diagnostics) = session.parse(question) {
            let goal = session.question(question).map_err(|own| {
                let is_goal = language.parser().is_err() || symbols::has_notation(question.text());
                Refusal { diagnostics: if is_goal { vec![own] } else { diagnostics }, reason: None }
            })?;
            let (text, report) =
                (session.printer().styled(&goal), session.derive(&source, Keep::Derivation));
            return Ok(Solved {
                session,
                report,
                source,
                goal: text,
                program: None,
                form: goal.head(),
            });
        }
        let entry = self.entry()?;
        let report = match self.evaluation {
            false => session.check(&source, Keep::Derivation),
            true => evaluate(&mut session, &source)?,
        };
        let name = entry.metavariables[entry.program.index()].term();
        let slot =
            |variable: Variable| if variable == entry.program { name.clone() } else { Term::ERROR };
        let printer = session.printer();
        let (goal, program) =
            (printer.styled(&entry.claim.pattern().quote(&slot)), Some(printer.styled(&name)));
        Ok(Solved { session, report, source, goal, program, form: entry.claim.form })
    }
}

/// The evaluation of a program that is well typed and ends without input.
pub(crate) fn evaluate<'a>(
    session: &mut Session<'a>,
    source: &Source,
) -> Result<Report<'a>, Refusal> {
    let options = RunOptions { fuel: Some(FUEL), derivation: true, unchecked: false };
    let report = session.check_and_run(source, options, &mut Silent, |_| {})?.report;
    match report.verdict {
        Verdict::Accepted => Ok(report),
        _ => {
            let reason =
                Some("only a program that runs to its end can be set for evaluation".to_owned());
            Err(Refusal { diagnostics: report.diagnostics, reason })
        }
    }
}

/// How many steps a proof shows, if there is one.
pub(crate) fn count_steps<'a>(
    session: &Session<'a>,
    report: &Report<'a>,
    source: &Source,
) -> Option<usize> {
    let proof =
        Proof::new(session, report.derivation.as_ref()?, source, &Options::default()).ok()?;
    Some(proof.lines().filter(|&line| proof.rule_name(line).is_some()).count())
}
