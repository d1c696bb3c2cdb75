//! ML's proofs: what they show, and that the kernel holds them to the textbook.

use crate::common::{Seen, files, twhile, twhile_with};
use crate::ml;

fn verify(outline: &str) -> Seen {
    twhile_with(&[("proof.txt", outline)], &["verify", "proof.txt"])
}

fn outline(program: &str) -> String {
    ml(&["check", "--format", "outline"], program).out
}

#[test]
fn a_proof_shows_solved_types() {
    let proof = outline("fun f x -> [f x]");
    assert!(proof.lines().any(|line| line.contains("⇒ ('a -> 'b) -> 'a -> 'b list")), "{proof}");
    assert!(proof.contains("⊢ f : 'a -> 'b "), "{proof}");
}

#[test]
fn a_phrase_prints_with_the_brackets_that_it_needs() {
    for program in [
        "[(fun x -> x); fun y -> y]",
        "match [] with [] -> (match 1 with x -> x) | x :: y -> 2",
        "((fun x -> x), 1)",
        "- -1",
    ] {
        let proof = ml(&["check", "--depth", "1", "--width", "300"], program).out;
        assert!(proof.contains(&format!("⊢ {program};;")), "{proof}");
    }
}

#[test]
fn the_examples_proofs_verify() {
    let examples = files("examples/ml", "ml");
    let well_typed = examples.iter().filter(|path| path.parent().unwrap().ends_with("ml"));
    let mut count = 0;
    for path in well_typed.map(|path| path.to_str().unwrap()) {
        for command in [&["check"][..], &["run", "--derivation"]] {
            let proof = twhile(&[command, &["--format", "json", path]].concat()).out;
            let seen = twhile_with(&[("proof.json", proof)], &["verify", "proof.json"]);
            assert_eq!(seen.status, 0, "{command:?} {path}\n{}", seen.err);
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn the_kernel_refuses_to_generalise_what_is_free_in_the_context() {
    let proof = outline("fun x -> let y = x in 1");
    assert_eq!(verify(&proof).status, 0);
    assert!(proof.contains("[y ↦ 'a]"), "{proof}");
    assert_eq!(verify(&proof.replace("[y ↦ 'a]", "[y ↦ ∀'a. 'a]")).status, 1);
}

#[test]
fn the_kernel_refuses_what_is_no_instance() {
    let proof = outline("let id x = x in id");
    assert_eq!(verify(&proof).status, 0);
    assert!(proof.contains("'a -> 'a"), "{proof}");
    assert_eq!(verify(&proof.replace("'a -> 'a", "int -> bool")).status, 1);
    assert_eq!(verify(&proof.replace("'a -> 'a", "int -> int")).status, 0);
}
