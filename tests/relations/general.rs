//! A context that is only named stays general, and the proof says what it assumes.

use expect_test::expect;

use crate::common::rules::Rules;
use crate::example;

fn shipped(name: &str) -> Rules {
    Rules(format!("extends {name}"))
}

#[test]
fn a_proof_lists_what_it_assumes() {
    expect![[r#"
        Γ(x) = int
        ─────────── T-Var   ─────────── T-Int
        Γ ⊢ x : int         Γ ⊢ 1 : int
        ─────────────────────────────── T-Add
                Γ ⊢ x + 1 : int

        where Γ(x) = int
    "#]]
    .assert_eq(&shipped("twhile").output("derive", "Γ ⊢ x + 1 : int"));
}

#[test]
fn a_general_proof_verifies() {
    shipped("twhile").proves(
        "derive",
        &[
            "Γ ⊢ x + 1 : int",
            "Γ ⊢ x ≤ x * y : ?",
            "Γ ⊢ int y; y := x",
            "Γ ⊢ while b do { int b; x := b }",
            "Γ, x:bool ⊢ x := y",
            "open(Γ, x:int), y:int ⊢ x := y",
            "⟨x := x + 1, σ⟩ ⇓ ?",
        ],
    );
    example("subtyping").proves("derive", &["Γ ⊢ f (f x) : Bool", "Γ ⊢ λx:Top. y : Bool → Top"]);
}

#[test]
fn a_general_context_gives_a_name_the_scheme_that_its_uses_need() {
    for (goal, assumed) in [
        ("Γ ⊢ x + 1 : ?", "Γ(x) = int"),
        ("Γ ⊢ f 1 : bool", "Γ(f) = int -> bool"),
        ("Γ ⊢ f (f 1) : ?", "Γ(f) = int -> int"),
        ("Γ ⊢ fun y -> f y : ?", "Γ(f) = 'a -> 'b"),
        ("Γ ⊢ (f 1, f true) : ?", "Γ(f) = ∀"),
        ("Γ ⊢ let y = f 1 in y + 1 : ?", "Γ(f) = "),
    ] {
        let proof = shipped("ml").output("derive --format outline", goal);
        assert!(proof.contains(&format!("where {assumed}")), "{proof}");
        shipped("ml").output("verify --strict", &proof);
    }
    shipped("ml").proves(
        "derive",
        &[
            "Γ ⊢ match [] with [] -> 0 | h :: t -> 1 : ?",
            "Γ ⊢ match l with [] -> 0 | h :: t -> h : ?",
        ],
    );
    shipped("ml").refutes("derive", &["Γ ⊢ x + 1 : bool", "Γ ⊢ x + true : ?"]);
}

#[test]
fn a_list_of_answers_says_what_each_assumes() {
    shipped("twhile").prints(
        "derive --all",
        &[
            ("Γ ⊢ x + y : ?", "Γ ⊢ x + y : int   where Γ(x) = int, Γ(y) = int"),
            ("Γ ⊢ x : ?", "Γ ⊢ x : τ   where Γ(x) = τ"),
        ],
    );
}

#[test]
fn a_written_proof_is_held_to_what_it_assumes() {
    let proof = shipped("twhile").output("derive --format outline", "Γ ⊢ x + 1 : int");
    shipped("twhile").wrong_line(&proof.replace("where Γ(x) = int", "where Γ(x) = bool"));
}

#[test]
fn a_general_target_is_met_by_the_general_context_of_its_name_alone() {
    let outline = |goal| shipped("twhile").output("derive --format outline", goal);
    let defined = outline("Γ ⊢ 1 + 1 : int") + "\nwhere Γ = ∅\n";
    for (proof, target, verdict) in [
        (outline("Γ ⊢ x + 1 : int"), "Γ ⊢ x + 1 : int", "correct"),
        (outline("Γ, y:int ⊢ x + y : int"), "Gamma, y:int |- x + y : ?", "correct"),
        (outline("Γ ⊢ x + y : int"), "Γ, y:bool ⊢ x + y : int", "wrong"),
        (outline("∅ ⊢ 1 + 1 : int"), "Γ ⊢ 1 + 1 : int", "wrong"),
        (outline("Γ₁ ⊢ 1 + 1 : int"), "Γ ⊢ 1 + 1 : int", "wrong"),
        (defined, "Γ ⊢ 1 + 1 : int", "wrong"),
    ] {
        let arguments = ["verify", "proof.txt", "--against", target];
        let seen = crate::common::twhile_with(&[("proof.txt", &proof)], &arguments);
        assert!(seen.out.contains(&format!("proof.txt: {verdict}")), "{proof}{}", seen.err);
    }
}

#[test]
fn a_binding_that_is_not_assumed_asks_for_its_line() {
    let errors = shipped("twhile").errors("verify", "Γ ⊢ x : int by T-Var\n  Γ(x) = int", 1);
    assert!(errors.contains("add a line `where Γ(…) = …`"), "{errors}");
}
