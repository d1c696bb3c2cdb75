//! System F.

use crate::{broken_by, example, is_sound, system};

#[test]
fn types_are_equal_up_to_bound_names() {
    system("system-f").proves("derive", &["⊢ (λf:∀X. X → X. f) (λY. λy:Y. y) : ∀X. X → X"]);
}

#[test]
fn no_type_variable_is_captured() {
    let (rules, term) = (system("system-f"), "λY. (λX. λY. λx:X. λy:Y. x) [Y]");
    rules.proves(
        "derive",
        &[&format!("⊢ {term} : ∀Y. ∀Z. Y → Z → Y"), "⊢ λX. λx:X. λX. x : ∀A. A → ∀B. A"],
    );
    rules.refutes(
        "derive",
        &[&format!("⊢ {term} : ∀Y. ∀Y. Y → Y → Y"), "⊢ λX. λx:X. λX. x : ∀A. A → ∀B. B"],
    );
}

#[test]
fn a_variable_and_a_type_variable_may_be_spelt_alike() {
    system("system-f")
        .proves("derive", &["⊢ λa:B. λa. a : B → ∀C. B", "⊢ λa. λa:a. a : ∀C. C → C"]);
}

#[test]
fn the_example_runs_and_its_proofs_verify() {
    let (rules, program) = (system("system-f"), example("twice.f"));
    rules.prints("run", &[(&program, "λY. λy:Y. y")]);
    rules.proves("check", &[&program, r"\X. \f:forall Y. Y -> Y. f [X]"]);
    rules.proves("run --derivation", &[&program]);
}

#[test]
fn a_written_proof_may_have_any_name_that_captures_nothing() {
    let proof = "X, x:X ⊢ λX. x : ∀Z. X   by T-TAbs\n  X, x:X, Z ⊢ x : X   by T-Var";
    let rules = system("system-f");
    rules.output("verify", proof);
    assert_eq!(rules.wrong_line(&proof.replace('Z', "X")), 1);
}

#[test]
fn it_has_progress_and_preservation() {
    is_sound("system-f");
}

#[test]
fn a_quantifier_that_captures_a_type_variable_is_unsound() {
    let rule = "Γ, X ⊢ t₂ : T₂\n─── T-TAbs\nΓ ⊢ λX. t₂ : ∀`a`. [X ↦ `a`]T₂";
    let report = broken_by("system-f", rule);
    assert!(report.contains("(λz. λx:a. x) [d] ⟶ λx:a. x"), "{report}");
}
