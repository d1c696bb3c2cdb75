//! What `twhile soundness` prints, and its exit status.

use expect_test::expect;
use serde_json::json;

use crate::common::rules::Rules;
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

/// TWhile with a statement whose rules are these.
fn with_never(rules: &str) -> common::Seen {
    let rules = Rules::new("extends twhile\n\nsyntax\n  statement S ::= … | never").and(rules);
    rules.ask("soundness --tests 500 --seed 1 --message-format short", "")
}

#[test]
fn a_run_that_misses_a_rule_is_incomplete_and_names_the_premise() {
    let seen = with_never("int = bool\n--- T-Never\nΓ ⊢ never\n\n--- E-Never\n⟨never, σ⟩ ⇓ σ");
    assert_eq!(seen.status, 2);
    expect![[r#"
        Incomplete: 2 rules were never reached. There was no counterexample to my in 500 programs (seed 1).
        my.rules:6:1: error[unreached]: T-Never was never reached: `int = bool` never held
        my.rules:11:1: error[unreached]: E-Never was never reached: no test led to its conclusion
    "#]].assert_eq(&format!("{}\n{}", seen.out.lines().next().unwrap(), seen.err));
}

#[test]
fn the_premise_that_blocks_an_evaluation_rule_is_named() {
    let seen = with_never(
        "--- T-Never\nΓ ⊢ never\n\n⟨0, σ⟩ ⇓ n    n > 0\n--- E-Odd\n⟨never, σ⟩ ⇓ σ\n\n\
         --- E-Never   after E-Odd\n⟨never, σ⟩ ⇓ σ",
    );
    assert_eq!(seen.status, 2);
    assert!(seen.err.contains("E-Odd was never reached: `n > 0` never held"), "{seen:?}");
}

#[test]
fn a_rule_that_is_marked_unreachable_need_not_be_reached() {
    let seen = with_never("int = bool\n--- T-Never   unreachable\nΓ ⊢ never");
    assert!(seen.status == 0 && seen.out.starts_with("No counterexample"), "{seen:?}");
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
