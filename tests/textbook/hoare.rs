//! Hoare logic.

use crate::{broken_by, example, system};

#[test]
fn an_assignment_is_right_with_its_entailments_tested() {
    let proof = "{x = 1} x := x + 1 {x = 2}   by cons\n  x = 1 ⇒ x + 1 = 2\n  \
                 {x + 1 = 2} x := x + 1 {x = 2}   by ass\n  x = 2 => x = 2   by entails";
    let marks = system("hoare").output("verify", proof);
    assert_eq!(marks, "proof: tested, 4 of 4 steps right; assumed at lines 2 and 4\n");
}

#[test]
fn a_false_triple_is_wrong_at_its_entailment() {
    let proof = "{true} skip {0 = 1}   by cons\n  true ⇒ true\n  {true} skip {true}   by skip\n  true ⇒ 0 = 1";
    assert_eq!(system("hoare").wrong_line(proof), 4);
}

#[test]
fn a_loop_needs_its_invariant() {
    let (rules, proof) = (system("hoare"), example("sum.txt"));
    assert!(rules.output("verify", &proof).contains("tested, 9 of 9 steps right"));
    assert_eq!(rules.wrong_line(&proof.replace("r = 0", "r = 1")), 3);
    assert_eq!(rules.wrong_line(&proof.replace("n * (n + 1)", "n * n")), 10);
}

#[test]
fn the_search_finds_proofs_from_the_assertions_at_hand() {
    system("hoare").proves(
        "derive",
        &[
            "{x = a ∧ y = b} z := x; x := y; y := z {x = b ∧ y = a}",
            "{true} if x ≤ y then m := y else m := x {x ≤ m ∧ y ≤ m}",
            "{x ≤ 10} while x ≤ 9 do x := x + 1 {x = 10}",
        ],
    );
}

#[test]
fn what_it_derives_is_valid() {
    let report = system("hoare").passes(40);
    // So few cases seldom take a loop round, which the semantics of `while` needs.
    let unreached = report.lines().find(|line| line.starts_with("Never")).unwrap_or_default();
    assert!(
        unreached
            .split([' ', ',', '.'])
            .skip(2)
            .all(|rule| ["", "and", "if-ff", "while-tt", "while-ff"].contains(&rule)),
        "{report}"
    );
}

#[test]
fn substituting_forwards_is_unsound() {
    let report = broken_by("hoare", "─── ass\n{P} x := a {P[x ↦ a]}");
    assert!(
        report.contains("Soundness does not hold") && report.contains(" for `s = {"),
        "{report}"
    );
}
