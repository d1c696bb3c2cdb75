//! The small steps of While.

use crate::{example, system};

#[test]
fn a_race_has_three_ends() {
    let ends =
        system("while").output("derive --all", "⟨x := 1 par (x := 2; x := x + 2), ∅[x ↦ 0]⟩ ⇒* s");
    let mut values: Vec<_> = ends.lines().filter_map(|line| line.rsplit("x ↦ ").next()).collect();
    values.sort_unstable();
    assert_eq!(values, ["1}", "3}", "4}"]);
}

#[test]
fn the_example_runs_and_its_proof_verifies() {
    assert!(system("while").output("run", &example("factorial.wh")).contains("y = 120"));
    system("while").proves("run --derivation", &[&example("factorial.wh")]);
}

#[test]
fn a_written_proof_may_take_the_other_process_first() {
    system("while").output(
        "verify",
        "⟨x := 1 par x := x + 2, x ↦ 0⟩ ⇒ ⟨x := 1, x ↦ 2⟩   by par4
  ⟨x := x + 2, x ↦ 0⟩ ⇒ {x ↦ 0}[x ↦ 𝒜⟦x + 2⟧{x ↦ 0}]   by ass",
    );
}
