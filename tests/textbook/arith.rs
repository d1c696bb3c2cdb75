//! Booleans and numbers.

use crate::{broken_by, is_sound, runs_to, system};

#[test]
fn only_a_numeric_value_loses_its_successor() {
    let step = "pred (succ (pred 0)) → pred (succ 0)";
    system("arith").prints("derive --all", &[("pred (succ (pred 0)) → ?", step)]);
}

#[test]
fn a_term_reaches_itself_and_all_that_follow() {
    let answers = system("arith").output("derive --all", "if iszero 0 then succ 0 else 0 →* ?");
    let terms: Vec<_> = answers.lines().filter_map(|line| line.split(" →* ").nth(1)).collect();
    assert_eq!(terms, ["if iszero 0 then succ 0 else 0", "if true then succ 0 else 0", "succ 0"]);
}

#[test]
fn the_example_runs_and_its_proofs_verify() {
    runs_to("arith", "choice.arith", "succ 0");
    system("arith").refutes("check", &["succ true", "if 0 then 0 else 0"]);
}

#[test]
fn a_written_step_may_not_reach_under_a_successor_early() {
    let rules = system("arith");
    rules.output(
        "verify --strict",
        "iszero (succ (pred 0)) -> iszero (succ 0)   by E-IsZero\n  \
         succ (pred 0) -> succ 0   by E-Succ\n    pred 0 -> 0   by E-PredZero",
    );
    assert_eq!(rules.wrong_line("iszero (succ (pred 0)) → false   by E-IszeroSucc"), 1);
}

#[test]
fn it_has_determinacy_progress_and_preservation() {
    is_sound("arith");
}

#[test]
fn a_successor_of_any_term_breaks_determinacy() {
    let report = broken_by("arith", "─── E-PredSucc\npred (succ t₁) → t₁");
    assert!(
        report.contains("Determinacy") && report.contains("holds:  pred (succ (iszero 0)) →"),
        "{report}"
    );
}

#[test]
fn branches_of_two_types_are_unsound() {
    let rule = "t₁ : Bool    t₂ : T    t₃ : T′\n─── T-If\nif t₁ then t₂ else t₃ : T";
    let report = broken_by("arith", rule);
    assert!(report.contains("if false then"), "{report}");
}
