//! Records and variants, with and without subtyping.

use crate::{broken_by, example, is_sound, system};

#[test]
fn the_example_has_a_type_and_its_proofs_verify() {
    for name in ["records", "record-subtyping"] {
        let rules = system(name);
        rules.proves("check", &[&example("address.rcd"), "{a=true, b={c=λx:{}. x}}.b.c"]);
        rules.proves("derive", &["{a=true, b=if true then {} else {}, c={}.c} ⟶ ?"]);
    }
    system("records").refutes("check", &["{a=true}.b", "{a=true, a=true}", "<c=true> as <a:Bool>"]);
}

#[test]
fn a_written_proof_may_have_other_bound_names() {
    system("records").output(
        "verify",
        "∅ ⊢ case <a=true> as <a:Bool> of <a=x> ⇒ x end : Bool   by T-Case
  y:Bool ⊢ y : Bool   by T-Var
  ∅ ⊢ <a=true> as <a:Bool> : <a:Bool>   by T-Variant
    ∅ ⊢ true : Bool   by T-True",
    );
}

#[test]
fn subtyping_is_by_width_depth_and_permutation_in_any_order() {
    let rules = system("record-subtyping");
    rules.proves(
        "derive",
        &["{a:Bool, b:{c:Bool}, c:Top} <: {b:{}, a:Top}", "<a:Bool> <: <b:Top, a:Top>"],
    );
    rules.output(
        "verify",
        "{a:Bool, b:Bool} <: {b:Top}   by S-Trans
  {a:Bool, b:Bool} <: {a:Bool, b:Top}   by S-RcdDepth
    Bool <: Top   by S-Top
    Bool <: Bool   by S-Refl
  {a:Bool, b:Top} <: {b:Top}   by S-Trans
    {a:Bool, b:Top} <: {b:Top, a:Bool}   by S-RcdPerm
    {b:Top, a:Bool} <: {b:Top}   by S-RcdWidth",
    );
    for wrong in [
        "{a:Bool, b:Top} <: {b:Top}   by S-RcdWidth",
        "{a:Bool, b:Top} <: {b:Bool, a:Top}   by S-RcdPerm",
    ] {
        assert_eq!(rules.wrong_line(wrong), 1);
    }
}

#[test]
fn they_have_progress_and_preservation() {
    is_sound("records");
    is_sound("record-subtyping");
}

#[test]
fn a_projection_of_any_field_s_type_is_unsound() {
    let rule = "Γ ⊢ t : {l₁:T₁, …, lₙ:Tₙ}    l:T ∈ l̄:T̄\n─── T-Proj\nΓ ⊢ t.l : T₁";
    let report = broken_by("records", rule);
    assert!(report.lines().take(4).all(|line| line.chars().count() < 100), "{report}");
}
