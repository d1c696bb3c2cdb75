//! Exceptions, by evaluation contexts.

use crate::{broken_by, is_sound, runs_to, system};

#[test]
fn an_exception_goes_to_the_nearest_handler() {
    system("exceptions").prints(
        "run",
        &[
            ("try (try raise 0 with λn:Nat. n) with λn:Nat. succ n", "0"),
            ("try succ 0 with λn:Nat. n", "succ 0"),
            ("succ (raise (raise 0))", "raise 0"),
            ("(raise 0) (raise (succ 0))", "raise 0"),
        ],
    );
}

#[test]
fn the_example_runs_and_its_proofs_verify() {
    runs_to("exceptions", "nested.exn", "succ (succ 0)");
    system("exceptions").refutes("check", &["raise (λx:Nat. x)", "try 0 with 0"]);
}

#[test]
fn a_written_proof_may_give_an_exception_any_type_but_not_pass_a_handler() {
    let rules = system("exceptions");
    rules.output(
        "verify --strict",
        "⊢ raise 0 : (Nat → Nat) → Nat   by T-Raise\n  ⊢ 0 : Nat   by T-Zero",
    );
    let caught = "succ (try succ (raise 0) with λn:Nat. n) ⟶ succ ((λm:Nat. m) 0)   by E-TryRaise";
    rules.output("verify --strict", caught);
    assert_eq!(rules.wrong_line("try raise 0 with λn:Nat. n ⟶ raise 0   by E-Uncaught"), 1);
}

#[test]
fn it_has_progress_and_preservation() {
    is_sound("exceptions");
}

#[test]
fn a_handler_of_another_type_is_unsound() {
    let rule = "Γ ⊢ t₁ : T    Γ ⊢ t₂ : Nat → T′\n─── T-Try\nΓ ⊢ try t₁ with t₂ : T";
    let report = broken_by("exceptions", rule);
    assert!(report.contains("    (try raise 0 with λx:Nat. 0) 0\n"), "{report}");
}
