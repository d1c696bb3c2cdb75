//! Puts the goals of a random file to the machine, the solver and the kernel, and holds what they say
//! against a reference.

use std::collections::{BTreeMap, BTreeSet};

use twhile::engine::{Budget, Specialising};
use twhile::proof::{Options, Proof};
use twhile::verify::{Demands, Grade, Written};
use twhile::{Arena, Keep, Language, Report, Session, Source, Verdict};

use crate::assert_no_faults;
use crate::file::File;
use crate::term::{Term, constant};
use crate::top_down::Solution;

const MOST_ANSWERS: usize = 40;

pub trait Reference {
    /// The ground instances of a goal that have a derivation. A frozen variable stands for most terms.
    fn answers(&self, goal: &Term) -> Vec<Term>;

    /// Ground judgments that all hold if an answer with variables does.
    fn instances(&self, answer: &Term) -> Vec<Term>;
}

/// What the files covered, by the keyword that they were loaded with, and where they disagreed.
#[derive(Default)]
pub struct Tally {
    counts: BTreeMap<(&'static str, &'static str), usize>,
    faults: Vec<String>,
}

pub fn budget() -> Budget {
    Budget { search: 200_000, ..Budget::for_checking(0) }
}

/// Prints a report's derivation as an outline, which `verify --strict` must pass.
pub fn verify<'a>(
    session: &Session<'a>,
    report: &Report<'a>,
    source: &Source,
) -> Result<(), String> {
    let derivation = report.derivation.as_ref().ok_or("no derivation was kept")?;
    let outline = Proof::new(session, derivation, source, &Options::default()).unwrap().outline();
    let (arena, written) = (Arena::new(), Source::new("outline", outline.as_str()));
    let marks = Written::read(&written).map_err(|refusal| refusal.to_string())?.verify(
        &mut Session::new(session.language(), &arena),
        &Demands { strict: true, target: None },
    );
    let messages: String = marks.diagnostics.iter().map(|fault| fault.short() + "\n").collect();
    (marks.grade == Grade::Correct).then_some(()).ok_or(format!("{outline}{messages}"))
}

impl Tally {
    pub fn compare(&mut self, seed: u64, file: &File, reference: &impl Reference, goals: &[Term]) {
        let answers: Vec<Vec<Term>> = goals.iter().map(|goal| reference.answers(goal)).collect();
        for keyword in ["judgment", "relation"] {
            let text = file.text(keyword);
            self.count(keyword, "files written");
            let language = match Language::load(Source::new("random.rules", text.as_str())) {
                Ok(language) => language,
                // Only a comparison of terms with no sort in common can spoil a relation.
                Err(error) => {
                    let is_fair = keyword == "judgment" || error.to_string().contains("[phrase]");
                    self.faults.extend((!is_fair).then(|| format!("seed {seed}: {error}\n{text}")));
                    continue;
                }
            };
            self.count(keyword, "files");
            let mut trial = Trial {
                language: &language,
                reference,
                keyword,
                tally: self,
                used: BTreeSet::new(),
            };
            let mut faults = goals.iter().zip(&answers).filter_map(|(goal, answers)| {
                // Only a relation can be asked for an input.
                let is_asked =
                    keyword == "relation" || goal.giving(&constant("")).variables().is_empty();
                let fault = is_asked.then(|| trial.goal(goal, answers))?.err()?;
                Some(format!("seed {seed}, {keyword}, {goal}: {fault}\n\n{text}"))
            });
            let fault = faults.next();
            let features: BTreeSet<_> =
                trial.used.iter().flat_map(|&rule| file.features(rule)).collect();
            features.into_iter().for_each(|feature| self.count(keyword, feature));
            self.faults.extend(fault);
        }
    }

    fn count(&mut self, keyword: &'static str, event: &'static str) {
        *self.counts.entry((keyword, event)).or_default() += 1;
    }

    /// Nothing may disagree, and each feature must be in a derivation in a twelfth of the files.
    pub fn finish(self, judgments: &[&'static str], only_relations: &[&'static str]) {
        println!("{:?}", self.counts);
        assert_no_faults(self.faults);
        assert!(self.counts.contains_key(&("judgment", "specialised")), "no goal is specialised");
        for (keyword, more) in [("judgment", &[][..]), ("relation", only_relations)] {
            let count = |event| self.counts.get(&(keyword, event)).copied().unwrap_or(0);
            assert!(
                count("files") * 4 >= count("files written"),
                "few files load with `{keyword}`"
            );
            for &feature in judgments.iter().chain(more) {
                assert!(count(feature) * 12 >= count("files"), "{keyword}: `{feature}` is rare");
            }
            for verdict in ["derivable", "not derivable"] {
                assert!(count(verdict) * 5 >= count("goals"), "{keyword}: few goals are {verdict}");
            }
            for limit in ["no verdict", "unfinished lists"] {
                assert!(count(limit) * 50 <= count("goals"), "{keyword}: {limit} for many goals");
            }
        }
    }
}

/// One file, as judgments or as relations.
struct Trial<'t, R> {
    language: &'t Language,
    reference: &'t R,
    keyword: &'static str,
    tally: &'t mut Tally,
    /// The rules that derivations have used.
    used: BTreeSet<usize>,
}

impl<R: Reference> Trial<'_, R> {
    fn count(&mut self, event: &'static str) {
        self.tally.count(self.keyword, event);
    }

    fn goal(&mut self, goal: &Term, expected: &[Term]) -> Result<(), String> {
        let source = Source::new("goal", goal.fill(&|_| constant("?")).to_string());
        self.count("goals");
        self.count(if expected.is_empty() { "not derivable" } else { "derivable" });
        let ways = [
            (Keep::Verdict, Specialising::Never),
            (Keep::Verdict, Specialising::Always),
            (Keep::Derivation, Specialising::Never),
        ];
        for (keep, specialising) in ways {
            if specialising == Specialising::Always && self.keyword == "relation" {
                continue;
            }
            let arena = Arena::new();
            let mut session = Session::new(self.language, &arena);
            session.specialising = specialising;
            let report = session.derive_within(&source, keep, budget());
            if report.specialised_steps > 0 {
                self.count("specialised");
            }
            agree(&report, expected)
                .map_err(|fault| format!("{keep:?}, {specialising:?}: {fault}"))?;
            match (report.verdict, &report.derivation) {
                (Verdict::Unknown, _) if keep == Keep::Derivation => self.count("no verdict"),
                (Verdict::Accepted, None)
                    if goal.inputs().iter().all(|input| input.variables().is_empty()) =>
                {
                    self.is_right(
                        &goal.giving(&Term::read(&session.printer().text(&report.outputs[0]))),
                    )?;
                }
                (Verdict::Accepted, Some(derivation)) => {
                    self.is_right(&read(&session, goal, &derivation.root().term()))?;
                    verify(&session, &report, &source)
                        .map_err(|fault| format!("the kernel refuses\n{fault}"))?;
                    self.count("derivations");
                    let rules = derivation.root().descendants().filter_map(|step| step.rule());
                    let names = rules.map(|rule| &self.language.rules().rule(rule).name);
                    self.used.extend(names.map(|name| name[1..].parse::<usize>().unwrap()));
                }
                _ => {}
            }
        }
        self.all_answers(goal, &source, expected).map_err(|fault| format!("all answers: {fault}"))
    }

    fn all_answers(
        &mut self,
        goal: &Term,
        source: &Source,
        expected: &[Term],
    ) -> Result<(), String> {
        let arena = Arena::new();
        let mut session = Session::new(self.language, &arena);
        let (answers, report) = session.derive_all(source, MOST_ANSWERS, budget());
        agree(&report, expected)?;
        let mut found = Vec::new();
        for answer in &answers {
            if !answer.assumptions.is_empty() {
                return Err(format!("{} assumes something", answer.line(&session.printer())));
            }
            found.push(read(&session, goal, &answer.judgment));
            self.count("answers");
        }
        found.iter().try_for_each(|answer| self.is_right(answer))?;
        if report.verdict == Verdict::Unknown {
            self.count("unfinished lists");
            return Ok(());
        }
        let is_found = |expected: &&Term| {
            found.iter().any(|answer| Solution::default().unify(answer, expected).is_some())
        };
        expected
            .iter()
            .find(|expected| !is_found(expected))
            .map_or(Ok(()), |lost| Err(format!("{lost} is missing")))
    }

    fn is_right(&self, answer: &Term) -> Result<(), String> {
        let instances = self.reference.instances(answer);
        let wrong = instances.iter().find(|instance| self.reference.answers(instance).is_empty());
        wrong.map_or(Ok(()), |wrong| Err(format!("{answer} is given, but {wrong} is false")))
    }
}

/// The verdict is the reference's, or a limit was passed. The goal itself must have been read.
fn agree(report: &Report<'_>, expected: &[Term]) -> Result<(), String> {
    let is_read = report.diagnostics.iter().all(|diagnostic| diagnostic.code != "syntax");
    let wrong = if expected.is_empty() { Verdict::Accepted } else { Verdict::Rejected };
    let messages: String = report.diagnostics.iter().map(ToString::to_string).collect();
    let expected = expected.first().map_or("no answer".to_owned(), Term::to_string);
    (is_read && report.verdict != wrong)
        .then_some(())
        .ok_or(format!("{:?}, but the reference has {expected}\n{messages}", report.verdict))
}

/// The engine's instance of a goal, as the references' term.
fn read<'a>(session: &Session<'a>, goal: &Term, judgment: &twhile::term::Term<'a>) -> Term {
    let printer = session.printer();
    let slots = judgment.children().map(|slot| Term::read(&printer.text(&slot)));
    Term::Node(goal.head().into(), slots.collect())
}
