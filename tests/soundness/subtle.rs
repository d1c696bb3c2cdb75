//! Faults that show only where one rule's value reaches another rule, found by default and shrunk.

use crate::common::rules::Rules;

/// A shipped language with one rule replaced has a counterexample of so many characters at most.
#[track_caller]
fn check_found(language: &str, rule: &str, most: usize) {
    let rules = Rules::new(&format!("extends {language}")).and(rule);
    let seen = rules.ask("soundness --seed 1 --format json", "");
    let report: serde_json::Value = serde_json::from_str(&seen.out).expect(&seen.err);
    let found = report["counterexample"].as_str().expect("there is a counterexample");
    assert!(seen.status == 1 && found.chars().count() <= most, "{found}");
}

#[test]
fn a_list_whose_tail_has_another_type() {
    let rule = "Γ ⊢ e₁ : τ    Γ ⊢ e₂ : τ′ list\n--- T-Cons\nΓ ⊢ e₁ :: e₂ : τ list";
    check_found("ml", rule, 110);
}

#[test]
fn a_case_that_generalises_too_much() {
    let rule =
        "Γ ⊢ cs : τ₁ ⇒ τ₂    Γ[x ↦ gen(∅, τ₁)] ⊢ e : τ₂\n--- C-Any\nΓ ⊢ x -> e | cs : τ₁ ⇒ τ₂";
    check_found("ml", rule, 100);
}

#[test]
fn a_recursive_function_that_is_generalised_too_much() {
    let rule = "fresh τ₁    Γ[f ↦ τ₁] ⊢ fun ps -> e₁ : τ₁    Γ[f ↦ gen(∅, τ₁)] ⊢ e₂ : τ₂\n\
                --- T-LetRec\nΓ ⊢ let rec f = fun ps -> e₁ in e₂ : τ₂";
    check_found("ml", rule, 100);
}

#[test]
fn structs_that_are_told_apart_by_their_names_alone() {
    let rule = "Γ ⊢ e : struct s Φ′\n--- T-Copy\nΓ ⊢ e ⇐ struct s Φ";
    check_found("twhile-plus", rule, 100);
}

#[test]
fn an_overflow_that_is_no_fault() {
    let rule = "⟨e₁, σ⟩ ⇓ n₁    ⟨e₂, σ⟩ ⇓ n₂    n = ⟦n₁ - n₂⟧\n--- E-Sub\n⟨e₁ - e₂, σ⟩ ⇓ n";
    check_found("twhile", rule, 65);
}

#[test]
fn a_definition_that_differs_from_its_prototype() {
    let rule = "Γ(f) = proto φ′\n--- T-DefineDeclared\nΓ ⊢ define f : φ ⊣ Γ[f ↦ fun φ]";
    check_found("minic", rule, 85);
}

#[test]
fn a_loop_that_a_bare_return_cannot_leave() {
    let rule = "γ; ρ ⊢ ⟨e, σ⟩ ⇓ ⟨true, σ₁⟩    γ; ρ ⊢ ⟨S, σ₁⟩ ⇓ ⟨return v, σ₂⟩\n--- E-LoopReturn\n\
                γ; ρ ⊢ ⟨while e do S then h, σ⟩ ⇓ ⟨return v, σ₂⟩";
    check_found("minic", rule, 60);
}
