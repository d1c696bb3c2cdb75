//! TWhile+'s typing rules are sound, and its evaluation is strict enough to show when they are not.

use crate::common::{Seen, twhile_with};

/// Tests TWhile+ with `rules` in place of its own rules of the same names.
fn hunt(rules: &str, tests: &str) -> Seen {
    let file = [("changed.rules", format!("extends twhile-plus\n\n{rules}"))];
    twhile_with(&file, &["soundness", "--rules", "changed.rules", "--seed", "1", "--tests", tests])
}

fn check_exposed(rules: &str) {
    let seen = hunt(rules, "20000");
    assert_eq!(seen.status, 1, "{seen:?}");
    assert!((seen.out + &seen.err).contains("stuck"));
}

#[test]
fn every_rule_is_reached_and_no_program_gets_stuck() {
    let seen = hunt("", "2000");
    assert_eq!(seen.status, 0, "{seen:?}");
    assert!(seen.out.contains("2,000 programs") && seen.out.contains("Every rule was reached"));
}

#[test]
fn narrowing_without_a_cast_is_exposed() {
    check_exposed("Γ ⊢ e : ι₁    ι₁ ≠ ι\n--- T-Widen   unless T-Fits, T-FitsNeg\nΓ ⊢ e ⇐ ι\n");
}

#[test]
fn a_wrong_field_type_is_exposed() {
    check_exposed("Γ ⊢ l : struct s Φ    Φ(f) = τ\n--- T-Field\nΓ ⊢ l.f : int\n");
}

#[test]
fn a_break_outside_a_loop_is_exposed() {
    check_exposed("--- T-Break\nΓ; ℓ ⊢ break\n");
}
