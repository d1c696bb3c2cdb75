//! What `twhile soundness` prints, and its exit status.

use expect_test::expect;
use serde_json::json;

use crate::{common, soundness};

#[test]
fn a_clean_run_counts_its_programs_and_reaches_every_rule() {
    let (status, report) = soundness("twhile", 1, &["--tests", "1000"]);
    assert_eq!((status, &report["tests"], &report["unreached"]), (0, &json!(1000), &json!([])));
    assert_eq!((&report["counterexample"], &report["passed"]), (&json!(null), &json!(true)));
    let count = |outcome: &str| report["outcomes"][outcome].as_u64().unwrap();
    assert_eq!(count("finished") + count("fault") + count("out_of_fuel"), 1000);
    assert!(count("finished") >= 800 && report["statements"].as_u64().unwrap() > 10_000);
    assert!(report["properties"]["Preservation"].as_u64().unwrap() > 100);
}

#[test]
fn a_clean_run_names_the_rules_that_it_never_reached() {
    let rules = "extends twhile\n\nsyntax\n  statement S ::= … | never\n\n\
                 int = bool\n--- T-Never\nΓ ⊢ never\n\n--- E-Never\n⟨never, σ⟩ ⇓ σ\n";
    let arguments = ["soundness", "--rules", "my.rules", "--tests", "500", "--seed", "1"];
    let seen = common::twhile_with(&[("my.rules", rules)], &arguments);
    assert_eq!(seen.status, 0);
    assert!(
        seen.out.starts_with("No counterexample to my in 500 programs (seed 1).\n"),
        "{seen:?}"
    );
    assert!(seen.out.ends_with("\nNever reached: T-Never and E-Never.\n"), "{seen:?}");
}

#[test]
fn a_counterexample_comes_with_its_proof_its_place_and_its_seed() {
    let seen = common::twhile(&[
        "soundness",
        "--rules",
        "tests/soundness/bugs/while-cond.rules",
        "--seed",
        "1",
        "--message-format",
        "short",
    ]);
    assert_eq!(seen.status, 1);
    let (proof, replay) = seen.out.split_once("Found after").unwrap();
    expect![[r#"
        while-cond is unsound. This program is well typed, and gets stuck:

            while 0 do skip

             ──────── T-Skip
             ∅ ⊢ skip
        ─────────────────── T-While
        ∅ ⊢ while 0 do skip

        <counterexample>:1:7: error[E-WhileFalse]: stuck: expected `true` or `false`, found `0`
    "#]]
    .assert_eq(&(proof.to_owned() + &seen.err));
    assert!(replay.contains("To replay it, give `--seed 1`."), "{replay}");
}

#[test]
fn the_seed_from_the_clock_replays() {
    let arguments = ["soundness", "--rules", "tests/soundness/bugs/add-right.rules", "--size", "9"];
    let first = common::twhile(&[&arguments[..], &["--seconds", "60"]].concat());
    let options: Vec<&str> = first.out.rsplit('`').nth(1).unwrap().split(' ').collect();
    assert_eq!(first, common::twhile(&[&arguments[..3], &options].concat()));
}

#[test]
fn a_run_that_tested_nothing_is_no_pass() {
    for (arguments, reason) in [
        (["--tests", "0"], "no program was tested"),
        (["--seconds", "0"], "no program was tested"),
        (["--seconds", "nan"], "expected a number of seconds"),
        (["--size", "0"], "0 is not in 1..=100000"),
    ] {
        let seen = common::twhile(&[&["soundness"], &arguments[..]].concat());
        assert!(seen.status == 2 && seen.out.is_empty() && seen.err.contains(reason), "{seen:?}");
    }
    let seen = common::twhile(&["soundness", "--rules", "minic", "--tests", "20", "--fuel", "1"]);
    assert!(seen.status == 2 && seen.err.contains("every program ran out of fuel"), "{seen:?}");
}

#[test]
fn a_language_that_cannot_be_run_has_nothing_to_test() {
    let rules = "syntax\n  expression e ::= a\n\ncheck ⊢ e\n\njudgment ⊢ e\n\n--- T-A\n⊢ a\n";
    let seen = common::twhile_with(&[("a.rules", rules)], &["soundness", "--rules", "a.rules"]);
    assert!(seen.status == 2 && seen.err.contains("no `run` line and no `property`"), "{seen:?}");
}
