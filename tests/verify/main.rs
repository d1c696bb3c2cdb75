//! `twhile verify`, and the JSON that it reads and writes.

mod bookkeeping;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod corpus;
mod failures;
mod faults;
mod forms;
mod fuzz;
mod inference;
mod json;
mod names;
mod properties;
mod reading;
mod scores;
mod seeded;
mod shorthand;
mod sizes;
mod writers;

use expect_test::Expect;
use twhile::proof::{Options, Proof};
use twhile::verify::{Demands, Grade, Marks, Target, Written};
use twhile::{Arena, Keep, Language, Session, Source};

fn shipped(name: &str) -> Language {
    Language::shipped(name).unwrap()
}

/// Checks a derivation, whose root must be the typing of `program`, or that judgment, if it is given.
fn marks(language: &Language, derivation: &str, program: Option<&str>, strict: bool) -> Marks {
    let (arena, source) = (Arena::new(), Source::new("d", derivation));
    let mut session = Session::new(language, &arena);
    let target = program.map(|text| match language.check_entry() {
        Ok(entry) => Target::read(&mut session, entry, &Source::new("p", text)).unwrap(),
        Err(_) => Target::judgment(&mut session, &Source::new("p", text)).unwrap(),
    });
    Written::read(&source).map_or_else(Marks::refused, |written| {
        written.verify(&mut session, &Demands { strict, target })
    })
}

/// The grade, the score and the reason of each answer, a line each.
fn marked(
    language: &str,
    question: &str,
    answers: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    let language = shipped(language);
    let all =
        answers.into_iter().map(|answer| marks(&language, answer.as_ref(), Some(question), false));
    all.map(|marks| format!("{} {}: {}\n", marks.grade.word(), marks.score, marks.reason)).collect()
}

/// The outline of a program's derivation, whole or partial.
fn outline(language: &Language, program: &str, options: &Options) -> String {
    let (arena, source) = (Arena::new(), Source::new("p", program));
    let mut session = Session::new(language, &arena);
    let report = session.check(&source, Keep::Derivation);
    let derivation = report.derivation.unwrap_or_else(|| panic!("no derivation for {program}"));
    Proof::new(&session, &derivation, &source, options).unwrap().outline()
}

/// The same as a JSON document.
fn document(language: &Language, program: &str) -> String {
    let (arena, source, mut json) = (Arena::new(), Source::new("p", program), Vec::new());
    let mut session = Session::new(language, &arena);
    let report = session.check(&source, Keep::Derivation);
    twhile::json::write_report(&session, &report, &source, &Options::default(), &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

/// Whether a forgery was read in full and then found wrong. One that cannot be read tests no rule.
fn is_caught(marks: &Marks) -> bool {
    let is_read =
        marks.diagnostics.iter().all(|fault| !["syntax", "layout"].contains(&&*fault.code));
    is_read && marks.grade == Grade::Wrong && !marks.wrong.is_empty()
}

fn messages(marks: &Marks) -> String {
    marks.diagnostics.iter().map(|diagnostic| diagnostic.short() + "\n").collect()
}

#[track_caller]
fn passes(language: &Language, derivation: &str) {
    let marks = marks(language, derivation, None, false);
    assert_eq!(marks.grade, Grade::Correct, "{}{derivation}", messages(&marks));
}

#[track_caller]
fn graded(language: &Language, grade: Grade, derivation: &str, expected: Expect) {
    let marks = marks(language, derivation, None, false);
    assert_eq!(marks.grade, grade, "{}", messages(&marks));
    expected.assert_eq(&messages(&marks));
}
