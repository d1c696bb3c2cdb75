//! References and store typings.

use crate::{broken_by, example, is_sound, system};

/// Algorithmic subtyping, in which references are invariant. `ref t` goes, since a step could give it
/// a type that is no subtype of the one it had.
const SUBTYPING: &str = "remove ref t

syntax
  type T ::= … | Top

Γ | Σ ⊢ t₁ : T₁₁ → T₁₂    Γ | Σ ⊢ t₂ : T₂    T₂ <: T₁₁
─── T-App
Γ | Σ ⊢ t₁ t₂ : T₁₂

Γ | Σ ⊢ t₁ : Ref T₁₁    Γ | Σ ⊢ t₂ : T₂    T₂ <: T₁₁
─── T-Assign
Γ | Σ ⊢ t₁ := t₂ : Unit

dom(μ) = dom(Σ)    ∀l ∈ dom(μ). Γ | Σ ⊢ μ(l) <: Σ(l)
─── T-Store
Γ | Σ ⊢ μ

judgment Γ | Σ ⊢ t <: T

Γ | Σ ⊢ t : T′    T′ <: T
─── T-Sub
Γ | Σ ⊢ t <: T

judgment T₁ <: T₂

─── S-Top
T <: Top

─── S-Unit
Unit <: Unit

T₁′ <: T₁    T₂ <: T₂′
─── S-Arrow
T₁ → T₂ <: T₁′ → T₂′

T₁ <: T₂    T₂ <: T₁
─── S-Ref
Ref T₁ <: Ref T₂

property

Γ | Σ ⊢ t : T    Γ | Σ ⊢ μ    t | μ ⟶ t′ | μ′
─── Preservation
∃Σ′ ⊇ Σ. Γ | Σ′ ⊢ t′ <: T and Γ | Σ′ ⊢ μ′";

#[test]
fn a_cell_is_made_and_read_in_three_steps() {
    let trace = system("references").output("trace", "(λr:Ref Unit. !r) (ref unit) | ∅");
    assert!(trace.contains("⟶ unit | 0 ↦ unit\n\nA value after 3 steps."), "{trace}");
}

#[test]
fn the_example_runs_and_its_proofs_verify() {
    let (rules, program) = (system("references"), example("update.ref"));
    rules.prints("run", &[(&program, "unit")]);
    rules.proves("check", &[&program]);
    rules.proves("run --derivation", &[&program]);
    rules.proves("derive", &["∅ | 0:Unit, 4:Ref Unit ⊢ 4 ↦ 0, 0 ↦ unit"]);
    rules.refutes("derive", &["∅ | 0:Unit ⊢ 0 ↦ unit, 1 ↦ unit", "∅ | 0:Ref Unit ⊢ 0 ↦ unit"]);
}

#[test]
fn a_written_proof_may_have_any_new_location() {
    let proof = "!(ref unit) | 0 ↦ unit ⟶ !7 | 0 ↦ unit, 7 ↦ unit   by E-Deref
  ref unit | 0 ↦ unit ⟶ 7 | (0 ↦ unit, 7 ↦ unit)   by E-RefV
    7 ∉ dom(0 ↦ unit)";
    let rules = system("references");
    rules.output("verify --strict", proof);
    assert_eq!(rules.wrong_line(&proof.replace('7', "0")), 2);
}

#[test]
fn it_has_progress_and_preservation_with_store_typings() {
    is_sound("references");
}

#[test]
fn invariant_references_are_sound() {
    let rules = crate::Rules::new(&format!(
        "extends {}\n\n{SUBTYPING}",
        crate::root().join("examples/textbook/references.rules").display()
    ));
    rules.passes(100);
}

#[test]
fn covariant_references_are_unsound() {
    let report = broken_by("references", &SUBTYPING.replace("    T₂ <: T₁\n", "\n"));
    assert!(report.starts_with("Preservation") && report.contains("| 2 ↦ 2 ⟶"), "{report}");
}
