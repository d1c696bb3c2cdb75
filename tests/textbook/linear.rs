//! The linear lambda calculus.

use crate::{Rules, example, system};

#[test]
fn each_variable_is_used_exactly_once() {
    let rules = system("linear");
    rules.proves(
        "derive",
        &["⊢ λx:I. λy:I. ⟨y, x⟩ : I ⊸ I ⊸ I ⊗ I", r"|- \x:I -o I. x : (I -o I) -o I -o I"],
    );
    rules.proves("check", &[&example("swap.lin"), "λx:I. ⟨x, λx:I. x⟩"]);
    rules.refutes("derive", &["⊢ λx:I. ⟨x, x⟩ : ?", "⊢ λx:I. λy:I. x : ?", "⊢ λx:I. λx:I. x : ?"]);
}

#[test]
fn no_split_is_guessed() {
    let names: Vec<String> = (0..40).map(|number| format!("x{number}")).collect();
    let binders: String = names.iter().map(|name| format!("λ{name}:I. ")).collect();
    let pairs = names.iter().fold("λy:I. y".to_owned(), |rest, name| format!("⟨{rest}, {name}⟩"));
    system("linear").output("check -q", &format!("{binders}{pairs}"));
    system("linear").refutes("check -q", &[&format!("{binders}⟨{pairs}, x7⟩")]);
}

#[test]
fn a_written_proof_may_order_a_context_and_its_premises_as_it_likes() {
    let proof = "x:I, f:I ⊸ I ⊢ λy:I. ⟨f y, x⟩ : I ⊸ I ⊗ I   by ⊸I
  z:I, x:I, f:I ⊸ I ⊢ ⟨f z, x⟩ : I ⊗ I   by ⊗I
    x:I ⊢ x : I   by Var
    z:I, f:I ⊸ I ⊢ f z : I   by ⊸E
      f:I ⊸ I ⊢ f : I ⊸ I   by Var
      z:I ⊢ z : I   by Var";
    system("linear").output("verify", proof);
}

#[test]
fn a_written_proof_may_neither_share_nor_hide_a_variable() {
    let shares = "x:I ⊢ ⟨x, x⟩ : I ⊗ I   by ⊗I\n  x:I ⊢ x : I   by Var\n  x:I ⊢ x : I   by Var";
    let hides = "x:I ⊢ λx:I. x : I ⊸ I   by ⊸I\n  x:I ⊢ x : I   by Var";
    assert_eq!([shares, hides].map(|proof| system("linear").wrong_line(proof)), [1, 1]);
}

#[test]
fn it_has_progress_preservation_and_no_unused_variable() {
    let report = system("linear").passes(30);
    assert!(report.contains("Every rule was reached."), "{report}");
}

#[test]
fn weakening_leaves_a_variable_unused() {
    let rules = Rules::new(&system("linear").0.replace("\nx:A ⊢ x", "\nΓ, x:A ⊢ x"));
    let report = rules.errors("soundness --seed 1 --tests 30", "", 1);
    assert!(report.contains("Relevance does not hold"), "{report}");
}
