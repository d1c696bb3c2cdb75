//! The simply typed lambda calculus.

use crate::{broken_by, is_sound, runs_to, system};

#[test]
fn an_application_takes_two_steps_to_unit() {
    let trace = system("stlc").output("trace", "(λf:Unit → Unit. f unit) (λx:Unit. x)");
    assert!(trace.contains("E-AppAbs ⟶ unit\n\nA value after 2 steps."), "{trace}");
}

#[test]
fn the_example_runs_and_its_proofs_verify() {
    runs_to("stlc", "twice.stlc", "unit");
    system("stlc").prints("run", &[("(\\f:Unit -> Unit. f) (\\x:Unit. x)", "λx:Unit. x")]);
    system("stlc").refutes("check", &["unit unit", "λx:Unit. y"]);
}

#[test]
fn a_written_proof_may_have_other_bound_names() {
    let rules = system("stlc");
    rules.output(
        "verify --strict",
        "∅ ⊢ λx:Unit. x : Unit → Unit   by T-Abs\n  y:Unit ⊢ y : Unit   by T-Var\n    \
         y:Unit ∈ y:Unit",
    );
    rules.output("verify --strict", "(λx:Unit. λy:Unit. x) unit ⟶ λz:Unit. unit   by E-AppAbs");
}

#[test]
fn it_has_progress_and_preservation() {
    is_sound("stlc");
}

#[test]
fn an_argument_of_any_type_is_unsound() {
    let rule = "Γ ⊢ t₁ : T₁₁ → T₁₂    Γ ⊢ t₂ : T₂\n─── T-App\nΓ ⊢ t₁ t₂ : T₁₂";
    let report = broken_by("stlc", rule);
    assert!(report.contains("    (λx:Unit → Unit. x) unit unit\n"), "{report}");
}
