//! Languages whose rules overlap and guess, and rule files that have only properties.

use expect_test::expect;

use crate::common::{self, Seen};
use crate::{generated, soundness};

const CHOICE: &str = "tests/soundness/relations/choice.rules";
const SUBTYPING: &str = "examples/relations/subtyping.rules";
const LESS: &str = "examples/relations/less.rules";
const RACE: &str = "examples/relations/race.rules";

/// Runs `twhile soundness` on a rule file of the project with more rules after it.
fn test_extended(base: &str, rules: &str, more: &[&str]) -> Seen {
    let base = std::fs::read_to_string(common::root().join(base)).unwrap();
    let files = [("base.rules", base), ("my.rules", format!("extends base.rules\n\n{rules}\n"))];
    let arguments = ["soundness", "--rules", "my.rules", "--seed", "2"];
    common::twhile_with(&files, &[&arguments, more].concat())
}

/// The lines of a report that give its counterexample.
fn counterexample(base: &str, rules: &str) -> String {
    let seen = test_extended(base, rules, &["--tests", "300"]);
    assert_eq!(seen.status, 1, "{seen:?}");
    let lines = seen.out.lines().skip(2).take_while(|line| !line.is_empty());
    lines.map(|line| line.trim().to_owned() + "\n").collect()
}

#[test]
fn generated_programs_get_the_verdict_that_was_asked_for() {
    for rules in [CHOICE, SUBTYPING] {
        for (kind, status) in [(&[][..], 0), (&["--ill-typed"][..], 1)] {
            let arguments = ["--rules", rules, "--count", "4", "--size", "5", "--seed", "1"];
            let programs = generated(&[&arguments, kind].concat());
            assert_eq!(programs.len(), 4);
            for program in programs {
                let seen = common::twhile(&["check", "-q", "--rules", rules, "-e", &program]);
                assert_eq!(seen.status, status, "{program}");
            }
        }
    }
}

#[test]
fn sound_relations_pass_and_every_rule_is_reached() {
    for rules in [CHOICE, SUBTYPING] {
        let (status, report) = soundness(rules, 1, &["--tests", "100", "--size", "6"]);
        assert_eq!((status, report["unreached"].to_string().as_str()), (0, "[]"), "{report}");
        assert!(report["properties"]["Preservation"].as_u64().unwrap() > 200, "{report}");
    }
}

#[test]
fn covariant_arguments_break_preservation() {
    let covariant = "S₁ <: T₁    S₂ <: T₂\n--- S-Arrow\nS₁ → S₂ <: T₁ → T₂";
    expect![[r#"
        (λx:Bool → Bool. x) true true
    "#]]
    .assert_eq(&counterexample(SUBTYPING, covariant));
}

#[test]
fn a_bad_step_is_found_though_another_step_is_good() {
    let careless = "⊢ t₁ : T\n--- T-Either\n⊢ t₁ either t₂ : T";
    expect![[r#"
        holds:  ⊢ false either one : Bool
        holds:  false either one ⟶ one
        fails:  ⊢ one : Bool
    "#]]
    .assert_eq(&counterexample(CHOICE, careless));
}

#[test]
fn the_last_of_many_steps_is_tried() {
    let rule = |step: u32| format!("--- E-{step}\nstart ⟶ {step}\n\n");
    let rules = format!(
        "language Many\n\nsyntax\n  numeral n ::= INTEGER\n  state s ::= start\n\n\
         relation s ⟶ n   gives n\n\n{}property\n\ns ⟶ n\n--- Small\nn < 30\n",
        String::from_iter((1..=30).map(rule))
    );
    let seen = common::twhile_with(&[("my.rules", rules)], &["soundness", "--rules", "my.rules"]);
    assert!(seen.status == 1 && seen.out.contains("holds:  start ⟶ 30\n"), "{seen:?}");
}

#[test]
fn a_step_to_any_value_is_tried_with_many() {
    expect![[r#"
        holds:  ⊢ true either false : Bool
        holds:  true either false ⟶ one
        fails:  ⊢ one : Bool
    "#]]
    .assert_eq(&counterexample(CHOICE, "--- E-Any\ntrue either false ⟶ v"));
}

#[test]
fn two_steps_of_one_state_are_compared() {
    let premises = "⟨S, a, b⟩ → ⟨S₁, a₁, b₁⟩    ⟨S, a, b⟩ → ⟨S₂, a₂, b₂⟩";
    let property = format!("property\n\n{premises}\n--- Deterministic\nS₁ = S₂");
    expect![[r#"
        holds:  ⟨y := x + 0 par x := y + y, 0, 0⟩ → ⟨x := y + y, 0, 0⟩
        holds:  ⟨y := x + 0 par x := y + y, 0, 0⟩ → ⟨y := x + 0, 0, 0⟩
        fails:  x := y + y = y := x + 0
    "#]]
    .assert_eq(&counterexample(RACE, &property));
}

#[test]
fn properties_need_no_check_line() {
    let monotone = "property\n\nn₁ < n₂\n--- Monotone\nS(n₁) < S(n₂)";
    let seen = test_extended(LESS, monotone, &["--tests", "30"]);
    assert_eq!(seen.status, 0);
    expect![[r#"
        No counterexample to my in 30 cases (seed 2).

        property  Monotone held in 30 cases

        Uses of the rules:
          L-Succ  232    L-Trans 212

        Every rule was reached.
    "#]]
    .assert_eq(&seen.out);
    expect![[r#"
        holds:  Z < S(S(Z))
        fails:  S(S(Z)) = S(Z)
    "#]]
    .assert_eq(&counterexample(LESS, "property\n\nn₁ < n₂\n--- Next\nn₂ = S(n₁)"));
}

#[test]
fn without_a_check_line_what_cannot_be_tested_is_no_pass() {
    for (rules, option, message) in [
        ("property\n\nn = S(n)\n--- Vacuous\nn = Z", "--tests=20", "Vacuous was never tested"),
        ("property\n\n--- Less\nn < S(n)", "--mutants", "has no `check` line"),
        ("run Z < n", "--tests=20", "has no `check` line and no `property`"),
    ] {
        let seen = test_extended(LESS, rules, &[option]);
        assert!(seen.status == 2 && seen.err.contains(message), "{seen:?}");
    }
}
