//! Claims of a rule file's own.

use expect_test::expect;

use crate::common::{self, Seen};
use crate::soundness;

fn test_property(text: &str) -> Seen {
    let rules = format!("extends twhile\n\nproperty\n\n{text}\n");
    let arguments = ["soundness", "--rules", "my.rules", "--tests", "300", "--seed", "1"];
    common::twhile_with(&[("my.rules", rules)], &arguments)
}

#[test]
fn progress_and_preservation_are_tested() {
    let (status, report) = soundness("examples/languages/stlc.rules", 1, &["--tests", "100"]);
    assert_eq!(status, 0);
    assert!(report["properties"]["Progress"].as_u64().unwrap() > 490);
    assert!(report["properties"]["Preservation"].as_u64().unwrap() > 200);
}

#[test]
fn a_false_property_gets_a_shrunk_case() {
    let seen = test_property("∅ ⊢ e : bool    ⟨e, ∅⟩ ⇓ β\n--- Optimism\nβ = true");
    assert_eq!(seen.status, 1);
    expect![[r#"
        Optimism does not hold in my. Here is a case:

            holds:  ∅ ⊢ false : bool
            holds:  ⟨false, ∅⟩ ⇓ false
            fails:  false = true

        ──────────────── T-False
        ∅ ⊢ false : bool

        ────────────────── E-Value
        ⟨false, ∅⟩ ⇓ false

        Found after 300 programs and shrunk. To replay it, give `--seed 1 --tests 300`.

        error[property]: Optimism does not hold
         --> my.rules:6:5
          |
        6 | --- Optimism
          |     ^^^^^^^^

    "#]]
    .assert_eq(&(seen.out + &seen.err));
}

#[test]
fn one_alternative_is_enough() {
    let either = test_property("∅ ⊢ e : bool\n--- Decided\n⟨e, ∅⟩ ⇓ true or ⟨e, ∅⟩ ⇓ false");
    assert!(either.status == 0 && either.out.contains("Decided held in 3"), "{either:?}");
    let one = test_property("∅ ⊢ e : bool\n--- True\n⟨e, ∅⟩ ⇓ true");
    assert!(one.status == 1 && one.out.contains("fails:  ⟨false, ∅⟩ ⇓ true"), "{one:?}");
}

#[test]
fn a_context_that_nothing_gives_is_random() {
    let weakening = test_property("Γ ⊢ e : τ    x ∉ dom(Γ)\n--- Weakening\nΓ[x ↦ int] ⊢ e : τ");
    assert_eq!(weakening.status, 0, "{weakening:?}");
    let hiding = test_property("Γ ⊢ e : τ\n--- Hiding\nΓ[x ↦ int] ⊢ e : τ");
    assert!(hiding.status == 1 && hiding.out.contains("↦ bool"), "{hiding:?}");
}

#[test]
fn a_property_without_premises_ranges_over_the_grammar() {
    let seen = test_property("--- AllTyped\n∅ ⊢ e : τ");
    assert!(seen.status == 1 && seen.out.contains("AllTyped does not hold"), "{seen:?}");
}

#[test]
fn a_property_whose_premises_never_hold_is_no_pass() {
    let seen = test_property("∅ ⊢ n : bool\n--- Vacuous\nn < 0");
    assert!(seen.status == 2 && seen.err.contains("Vacuous was never tested"), "{seen:?}");
}
