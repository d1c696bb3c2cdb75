//! Bidirectional typing.

use crate::{broken_by, example, is_sound, system};

#[test]
fn an_annotation_lets_a_function_synthesise_its_type() {
    let rules = system("bidirectional");
    rules.proves("derive", &["⊢ (λx. x : unit → unit) () ⇒ unit", "⊢ λx. x ⇐ unit → unit"]);
    rules.proves("check", &[&example("apply.bi")]);
    rules.refutes("derive", &["⊢ (λx. x) () ⇒ ?", "⊢ λx. x ⇐ unit"]);
}

#[test]
fn a_written_proof_may_have_other_bound_names() {
    let proof = "⊢ λx. x ⇐ unit → unit   by →I
  y:unit ⊢ y ⇐ unit   by Sub
    y:unit ⊢ y ⇒ unit   by Var";
    system("bidirectional").output("verify", proof);
}

#[test]
fn it_is_sound_for_type_assignment() {
    is_sound("bidirectional");
}

#[test]
fn a_change_of_direction_must_compare_the_types() {
    let report = broken_by("bidirectional", "Γ ⊢ e ⇒ A\n─── Sub\nΓ ⊢ e ⇐ B");
    assert!(report.contains("fails:  x:unit → unit ⊢ (x : unit) : unit"), "{report}");
}
