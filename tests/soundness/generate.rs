//! `twhile generate`, and the engine against the reference on what it prints.

use std::collections::HashSet;

use expect_test::expect;
use twhile::engine::{Budget, Ending, Silent};
use twhile::{Arena, Keep, Language, Session, Source, Verdict};

use crate::reference::{Program, Stop};
use crate::{common, generated};

#[test]
fn programs_are_accepted_and_run_as_in_the_reference() {
    let language = Language::shipped("twhile").unwrap();
    let (mut finished, mut faults, mut endless) = (0, 0, 0);
    for text in generated(&["--count", "3000", "--size", "40", "--seed", "1"]) {
        let (arena, source, reference) =
            (Arena::new(), Source::new("", text.as_str()), Program::parse(&text));
        let mut session = Session::new(&language, &arena);
        let checked = session.check(&source, Keep::Verdict);
        assert!(checked.verdict == Verdict::Accepted && reference.is_well_typed(), "{text}");
        let program = checked.program.unwrap();
        assert_eq!(session.printer().text(&twhile::term::Term::Phrase(program)), text);

        let (entry, budget) =
            (language.rules().run.as_ref().unwrap(), Budget::for_running(Some(20_000)));
        let (ending, report) =
            session.run(entry, (program, &source), budget, Keep::Verdict, &mut Silent);
        let (count, result, turns) = match ending {
            Ending::Derived => (&mut finished, Ok(session.results(&report.outputs)), 20_000),
            Ending::Fault => (&mut faults, Err(Stop::Overflow), 20_000),
            // No turn of these programs takes a thousand steps.
            Ending::Stopped { .. } => (&mut endless, Err(Stop::OutOfTurns), 20),
            Ending::Underivable => panic!("stuck: {text}"),
        };
        assert_eq!(result, reference.run(turns), "{text}");
        *count += 1;
    }
    assert_eq!(finished + faults + endless, 3000);
    assert!(finished > 2400 && faults > 0, "{finished} finished, {faults} faults");
}

#[test]
fn ill_typed_programs_have_exactly_one_fault() {
    let language = Language::shipped("twhile").unwrap();
    let programs = generated(&["--ill-typed", "--count", "1000", "--seed", "2"]);
    let mut rules = HashSet::new();
    for text in &programs {
        let arena = Arena::new();
        let report =
            Session::new(&language, &arena).check(&Source::new("", text.as_str()), Keep::Verdict);
        assert_eq!((report.verdict, report.diagnostics.len()), (Verdict::Rejected, 1), "{text}");
        assert!(!Program::parse(text).is_well_typed(), "{text}");
        rules.insert(report.diagnostics[0].code.clone());
    }
    assert_eq!(programs.len(), 1000);
    assert_eq!(rules.len(), 13, "every rule with a premise that can fail by itself: {rules:?}");
}

#[test]
fn programs_are_varied_and_mostly_finish() {
    let texts = generated(&["--count", "1000", "--seed", "3"]);
    let programs: Vec<Program> = texts.iter().map(|text| Program::parse(text)).collect();
    let censuses: Vec<_> = programs.iter().map(Program::census).collect();
    let statements: usize = censuses.iter().map(|census| census.statements).sum();
    let assignments: usize = censuses.iter().map(|census| census.assignments).sum();
    assert_eq!(programs.len(), 1000);
    assert!(texts.iter().collect::<HashSet<_>>().len() >= 950);
    assert!((15_000..25_000).contains(&statements), "{statements}");
    assert!(3 * assignments >= statements, "{assignments} of {statements}");
    assert!(programs.iter().filter(|program| program.run(100).is_ok()).count() >= 800);
    assert!(censuses.iter().filter(|census| census.hiding > 0).count() >= 250);
    assert!(censuses.iter().filter(|census| census.depth >= 3).count() >= 500);
}

#[test]
fn a_seed_gives_the_same_programs() {
    assert_eq!(generated(&["--seed", "7"]), generated(&["--seed", "7"]));
    assert_ne!(generated(&["--seed", "7"]), generated(&["--seed", "8"]));
    assert_eq!(generated(&["--count", "0"]), [""; 0]);
}

#[test]
fn a_large_size_is_kept_to() {
    for rules in ["twhile", "minic", "twhile-plus"] {
        let programs =
            generated(&["--rules", rules, "--count", "2", "--size", "5000", "--seed", "1"]);
        let counts: Vec<usize> =
            programs.iter().map(|program| program.matches(';').count()).collect();
        assert!(
            counts.len() == 2 && counts.iter().all(|count| (1000..10_000).contains(count)),
            "{rules}: {counts:?}"
        );
    }
}

#[test]
fn the_key_has_the_verdict_and_place_that_check_gives_each_file() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| common::twhile_in(folder.path(), arguments, b"");
    let seen = run(&[
        "generate", "--mixed", "--count", "16", "--size", "40", "--seed", "4", "--out", "set",
    ]);
    assert_eq!((seen.status, seen.out.as_str(), seen.err.as_str()), (0, "", ""));
    let mut key = csv::Reader::from_path(folder.path().join("set/key.csv")).unwrap();
    assert_eq!(
        key.headers().unwrap(),
        &vec!["file", "verdict", "line", "column", "rule", "message"]
    );
    let mut statuses = Vec::new();
    for row in key.deserialize::<[String; 6]>() {
        let [file, verdict, line, column, rule, message] = row.unwrap();
        let seen = run(&["check", "-q", "--message-format", "short", &format!("set/{file}")]);
        let error = format!("set/{file}:{line}:{column}: error[{rule}]: {message}\n");
        let expected = if verdict == "accepted" { (0, "") } else { (1, error.as_str()) };
        assert_eq!((seen.status, seen.err.as_str()), expected);
        statuses.push(seen.status);
    }
    assert!(statuses.len() == 16 && statuses.contains(&0) && statuses.contains(&1));
}

#[test]
fn a_folder_that_cannot_be_made_is_reported() {
    let seen = common::twhile_with(&[("taken", "")], &["generate", "--out", "taken"]);
    assert!(seen.status == 2 && seen.err.starts_with("error: cannot write to `taken`"), "{seen:?}");
}

const NO_LEAVES: &str = "\
syntax
  name       x ::= NAME
  type       τ ::= int
  expression e ::= x | f(e, e)
  context    Γ ::= x ↦ τ

check ∅ ⊢ e : τ
run   ∅ ⊢ e : τ

judgment Γ ⊢ e : τ   gives τ

Γ ⊢ e₁ : τ    Γ ⊢ e₂ : τ
--- T-Call
Γ ⊢ f(e₁, e₂) : τ
";

#[test]
fn the_judgment_that_cannot_be_satisfied_is_named() {
    let rules = format!("{NO_LEAVES}\nΓ(x) = τ\n--- T-Var\nΓ ⊢ x : τ\n");
    let run = |command| {
        common::twhile_with(&[("open.rules", &rules)], &[command, "--rules", "open.rules"])
    };
    let seen = run("generate");
    assert_eq!((seen.status, seen.out.as_str()), (2, ""));
    expect![[r#"
        error[generate]: cannot generate a program: nothing satisfies `Γ(x) = τ`
          --> open.rules:16:1
           |
        16 | Γ(x) = τ
           | ^^^^^^^^ T-Var needs this
           |
           = note: 500 attempts gave no program that parses and is accepted
           = help: see that some rule concludes it from premises that can hold, with no endless chain

    "#]].assert_eq(&seen.err);
    assert_eq!(run("soundness"), seen);
}

#[test]
fn rules_with_no_finite_derivation_end_the_search() {
    let seen = common::twhile_with(
        &[("endless.rules", NO_LEAVES)],
        &["generate", "--rules", "endless.rules"],
    );
    assert!(seen.status == 2 && seen.err.contains("nothing satisfies `∅ ⊢ e : τ`"), "{seen:?}");
}

#[test]
fn a_language_that_rejects_nothing_has_no_ill_typed_programs() {
    let seen = common::twhile(&[
        "generate",
        "--ill-typed",
        "--size",
        "3",
        "--rules",
        "examples/languages/brackets.rules",
    ]);
    assert!(
        seen.status == 2 && seen.err.contains("cannot generate an ill-typed program"),
        "{seen:?}"
    );
}
