//! The lambda calculus with subtyping.

use crate::{broken_by, is_sound, runs_to, system};

#[test]
fn proofs_guess_no_more_than_they_must() {
    let (rules, outline) = (system("subtyping"), "derive --format outline");
    assert!(!rules.output(outline, "Top → Bool <: Bool → Top").contains("S-Trans"));
    assert_eq!(rules.output(outline, "⊢ (λx:Top. x) true : Top").matches("T-Sub").count(), 1);
    rules.refutes("derive", &["Top <: Bool"]);
    runs_to("subtyping", "apply.sub", "false");
}

#[test]
fn a_written_proof_may_subsume_elsewhere() {
    system("subtyping").output(
        "verify",
        "⊢ (λx:Top. x) true : Top   by T-App\n  ⊢ λx:Top. x : Bool → Top   by T-Sub\n    \
         ⊢ λy:Top. y : Top → Top   by T-Abs\n      y:Top ⊢ y : Top   by T-Var\n    \
         Top → Top <: Bool → Top   by S-Arrow\n      Bool <: Top   by S-Top\n      Top <: Top   by S-Refl\n  \
         ⊢ true : Bool   by T-True",
    );
}

#[test]
fn it_has_inversion_progress_and_preservation() {
    is_sound("subtyping");
}

#[test]
fn covariant_arrows_are_unsound() {
    let report = broken_by("subtyping", "S₁ <: T₁    S₂ <: T₂\n─── S-Arrow\nS₁ → S₂ <: T₁ → T₂");
    assert!(report.lines().nth(2).unwrap().len() < 80, "{report}");
}
