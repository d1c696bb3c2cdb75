//! What a program does through the library alone, with no binary.

mod analysis;
mod arbitrary;

use std::rc::Rc;
use std::time::Duration;

use expect_test::expect;
use twhile::engine::Silent;
use twhile::proof::Options;
use twhile::soundness::{Fate, Report, Settings, Tester, mutants, testable};
use twhile::verify::{Answer, Assignment};
use twhile::{Arena, Diagnostic, Format, Keep, Language, RunOptions, Session, Source, Verdict};

/// A language with a `check` line and no other, whose only judgment is a table.
const SUMS: &str = "\
language Sums

syntax
  expression  e ::= zero | next e
  type        τ ::= nat

judgment ⊢ e : τ   gives τ

check ⊢ e : τ

────────────── T-Zero
⊢ zero : nat

⊢ e : nat
────────────── T-Next
⊢ next e : nat
";

fn shipped(name: &str) -> Language {
    Language::shipped(name).unwrap()
}

fn sums() -> Language {
    Language::load(Source::new("sums.rules", SUMS)).unwrap()
}

fn short(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| diagnostic.short() + "\n").collect()
}

#[test]
fn linting_checks_first() {
    let (language, arena) = (shipped("twhile"), Arena::new());
    let mut session = Session::new(&language, &arena);
    let mut seen = String::new();
    for (text, verdict) in [
        ("int x; x := 1; x := x", Verdict::Accepted),
        ("int x; int y; x := y", Verdict::Rejected),
        ("int x; int y; x := y; x := true", Verdict::Rejected),
    ] {
        let lints = session.lint(&Source::new("a", text), Keep::Verdict).unwrap();
        assert_eq!(lints.verdict(), verdict, "{text}");
        seen += &short(&lints.into_diagnostics());
    }
    expect![[r#"
        a:1:20: warning[L-Var]: `y` may be read before it is assigned
        a:1:28: error[T-Assign]: `x` has type `int`, but this has type `bool`
    "#]]
    .assert_eq(&seen);
}

#[test]
fn only_an_accepted_program_runs() {
    let (language, arena) = (shipped("twhile"), Arena::new());
    let mut session = Session::new(&language, &arena);
    let mut run = |text: &str, unchecked| {
        let options = RunOptions { fuel: Some(100), derivation: false, unchecked };
        let source = Source::new("a", text);
        let run = session.check_and_run(&source, options, &mut Silent, |_| {}).unwrap();
        (session.results(&run.report.outputs), run)
    };
    assert_eq!(run("int x; x := 6 * 7", false).0, ["x = 42"]);
    assert_eq!(run("while 1 do skip", false).1.ending, None);
    assert!(run("while 1 do skip", true).1.report.diagnostics[0].message.starts_with("stuck"));
    let endless = run("while true do skip", false).1.report;
    assert_eq!(endless.verdict, Verdict::Unknown);
    assert_eq!(
        endless.diagnostics[0].helps,
        ["the program may not end; if it does, raise `--fuel`"]
    );
}

#[test]
fn a_missing_line_is_a_diagnostic_in_the_rule_file() {
    let (language, arena) = (sums(), Arena::new());
    let (mut session, source) = (Session::new(&language, &arena), Source::new("a", "zero"));
    let refusals = [
        session.lint(&source, Keep::Verdict).unwrap_err(),
        session.check_and_run(&source, RunOptions::default(), &mut Silent, |_| {}).unwrap_err(),
        testable(&language).unwrap_err(),
    ];
    expect![[r#"
        sums.rules:1:1: error[entry]: Sums has no `lint` line, so its programs cannot be linted
        sums.rules:1:1: error[entry]: Sums has no `run` line, so its programs cannot be run
        sums.rules:1:1: error[entry]: Sums has no `run` line and no `property`, so there is nothing to test
    "#]].assert_eq(&short(&refusals));
}

#[test]
fn a_hint_names_a_rule_file_that_the_caller_has() {
    let (language, arena) = (shipped("twhile"), Arena::new());
    let source = Source::new("a.sum", "next zero");
    let mut report = Session::new(&language, &arena).check(&source, Keep::Verdict);
    report.add_hints(&language, &source, [Source::new("sums.rules", "language Sums .sum")]);
    let hint = "this was read as TWhile; for a `.sum` file, add `--rules sums.rules`";
    assert_eq!(report.diagnostics[0].helps.last().unwrap(), hint);
}

#[test]
fn one_call_writes_any_format() {
    use Format::*;
    let (language, arena, options) = (sums(), Arena::new(), Options::default());
    let (mut session, source) = (Session::new(&language, &arena), Source::new("a", "next zero"));
    let report = session.check(&source, Keep::Derivation);
    for format in [Tree, Outline, Latex, Bussproofs, Typst, Html, Json] {
        let (mut proof, mut sheet) = (Vec::new(), Vec::new());
        format.write_report(&session, &report, &source, &options, &mut proof).unwrap();
        assert!(String::from_utf8(proof).unwrap().contains("Next"), "{format:?}");
        assert_eq!(format.write_sheet(&language, &options, &mut sheet).is_ok(), format != Json);
        assert_eq!(String::from_utf8(sheet).unwrap().contains("Next"), format != Json);
    }
}

#[test]
fn the_target_chooses_the_language_of_an_answer() {
    let source = Source::new("kim.txt", "∅ ⊢ skip by T-Skip");
    let against =
        |name| Assignment { against: Some(Source::new(name, "skip")), ..Assignment::default() };
    assert_eq!(against("a.ml").language_for(&Answer::read(&source)).unwrap(), "ml");
    let language = shipped(against("a.tw").language_for(&Answer::read(&source)).unwrap());
    let row = against("a.tw").mark(&language, Answer::read(&source)).unwrap();
    assert_eq!(row.to_string(), "kim.txt: correct, 1 of 1 step right");
    assert_eq!(row.cells()[..7], ["correct", "1", "1", "0", "0", "", "100"]);
}

#[test]
fn soundness_is_reported_and_a_mutant_is_exposed() {
    let (language, settings) = (Rc::new(shipped("twhile")), Settings::default());
    let careless =
        mutants(language.rules()).into_iter().find(|mutant| mutant.rule == "T-While").unwrap();
    let fate = careless.test(&language, settings, |tester| while tester.step() {});
    assert!(matches!(fate, Fate::Exposed(program) if program.starts_with("while")));

    let idle = Tester::new(language.clone(), settings);
    let report = Report::new(&language, settings, &idle, Duration::ZERO);
    assert_eq!(report.verdict(), Verdict::Unknown);
    assert_eq!(report.diagnostics().unwrap_err().to_string(), "no program was tested");
}
