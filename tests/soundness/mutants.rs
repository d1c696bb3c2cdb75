//! `twhile soundness --mutants`

use expect_test::expect;

use crate::common::rules::Rules;
use crate::reference::Program;
use crate::{common, soundness};

#[test]
fn every_mutant_of_twhile_is_exposed_but_for_those_that_are_sound() {
    let (status, report) = soundness("twhile", 1, &["--mutants", "--tests", "2000"]);
    let mutants = report["mutants"].as_array().unwrap();
    assert_eq!((status, mutants.len()), (0, 53));
    let mut others = String::new();
    for mutant in mutants {
        let field = |name: &str| mutant[name].as_str().unwrap_or_default();
        if field("outcome") == "exposed" {
            let program = Program::parse(field("counterexample"));
            assert!(!program.is_well_typed() && program.census().statements <= 3, "{mutant}");
        } else {
            others += &format!("{} {}: {}\n", field("rule"), field("change"), field("outcome"));
        }
    }
    // Both survivors let a name hide one of its own scope, which it does in Γ and in σ alike.
    expect![[r#"
        T-Var without `Γ(x) = τ`: refused
        T-Decl without `x ∉ scope(Γ)`: survived
        T-DeclLast without `x ∉ scope(Γ)`: survived
    "#]]
    .assert_eq(&others);
}

const TINY: &str = "\
syntax
  type       τ ::= nat | bool
  expression e ::= zero | yes | pred e

check ⊢ e : τ
run   e ⇓

judgment ⊢ e : τ   gives τ

--- T-Zero
⊢ zero : nat

--- T-Yes
⊢ yes : bool

⊢ e : τ    τ = nat
--- T-Pred
⊢ pred e : τ

judgment e ⇓

--- E-Zero
zero ⇓

--- E-Yes
yes ⇓

e ≠ yes    e ⇓
--- E-Pred
pred e ⇓
";

#[test]
fn each_mutant_is_printed_with_its_fate() {
    let arguments =
        ["soundness", "--rules", "tiny.rules", "--mutants", "--tests", "200", "--seed", "1"];
    let seen = common::twhile_with(&[("tiny.rules", TINY)], &arguments);
    assert_eq!((seen.status, seen.err.as_str()), (0, ""));
    expect![[r#"
        T-Zero with `⊢ zero : bool` for `⊢ zero : nat`
            survived 200 programs
        T-Yes with `⊢ yes : nat` for `⊢ yes : bool`
            exposed by: pred yes
        T-Pred without `⊢ e : τ`
            exposed by: pred yes
        T-Pred without `τ = nat`
            exposed by: pred yes
        T-Pred with `τ = bool` for `τ = nat`
            exposed by: pred yes

        5 mutants: 4 exposed, 1 survived, 0 untested, 0 refused (seed 1).
    "#]]
    .assert_eq(&seen.out);
}

#[test]
fn a_type_that_has_no_phrase_costs_no_attempt() {
    let endless = Rules::new(&TINY.replace("zero : nat", "zero : bool"));
    let branching = Rules::new(&endless.0.replace("| pred e", "| pred e | succ e | plus e e")).and(
        "⊢ e : nat\n--- T-Succ\n⊢ succ e : nat\n\n\
         ⊢ e₁ : nat    ⊢ e₂ : nat\n--- T-Plus\n⊢ plus e₁ e₂ : nat",
    );
    for rules in [endless, branching] {
        let report = rules.ask("soundness --seed 1 --tests 100 --format json", "").out;
        assert!(report.contains("\"discarded\":0,"), "{report}");
    }
}

#[test]
fn unsound_rules_get_their_counterexample_and_no_mutants() {
    let (status, report) = soundness("tests/soundness/bugs/while-cond.rules", 1, &["--mutants"]);
    assert_eq!((status, report["counterexample"].as_str()), (1, Some("while 0 do skip")));
}
