//! Natural deduction.

use crate::{is_sound, system};

#[test]
fn the_theorems_are_derivable() {
    for theorem in crate::common::THEOREMS {
        system("deduction").proves("derive", &[&format!("⊢ {theorem}")]);
    }
}

#[test]
fn the_excluded_middle_is_not_derived() {
    assert_ne!(system("deduction").ask("derive --fuel 20000", "⊢ p ∨ (p → ⊥)").status, 0);
}

#[test]
fn order_and_repetition_of_hypotheses_do_not_count() {
    let proof = "q, p ⊢ p → p ∧ q   by →I
  p, q ⊢ p ∧ q   by ∧I
    q, p, p ⊢ q   by Hyp
      q ∈ p, q
    p, q ⊢ p   by Hyp
      p ∈ q, p";
    let rules = system("deduction");
    rules.output("verify --strict", proof);
    assert_eq!(rules.wrong_line(&proof.replace("q, p, p ⊢", "q, p, r ⊢")), 2);
}

#[test]
fn it_has_weakening() {
    is_sound("deduction");
}
