//! Algorithmic subtyping, with joins and meets.

use crate::{broken_by, example, is_sound, system};

#[test]
fn joins_and_meets_are_the_book_s() {
    let cases = [
        ("{a:Bool, b:Bool} ∨ {b:{}, c:Bool}", "{b:Top}"),
        ("({a:Bool} → Bool) ∨ ({b:Top} → Bool)", "{b:Top, a:Bool} → Bool"),
        ("(Bool → Bool) ∨ ({} → Bool)", "Top"),
        ("{a:Top, b:Bool} ∧ {a:Bool}", "{a:Bool, b:Bool}"),
    ];
    for (call, value) in cases {
        let answer = system("algorithmic").output("derive --all", &format!("{call} = ?"));
        assert_eq!(answer, format!("{call} = {value}\n"));
    }
    system("algorithmic").refutes("derive", &["Bool ∧ {} = ?", "{a:Bool} ∧ {a:{}} = ?"]);
}

#[test]
fn it_agrees_with_the_declarative_rules() {
    let types = ["Top", "{}", "{a:Top}", "{b:Bool, a:Bool}", "{a:Top} → {}", "{} → {a:Top}"];
    for goal in types.iter().flat_map(|one| types.map(|other| format!("{one} <: {other}"))) {
        let holds = |name| system(name).ask("derive --fuel 3000", &goal).status == 0;
        assert_eq!(holds("algorithmic"), holds("record-subtyping"), "{goal}");
    }
}

#[test]
fn its_proofs_verify_and_so_does_one_in_another_order() {
    system("algorithmic").proves("check", &[&example("join.alg")]);
    system("algorithmic").output(
        "verify",
        "{a:Bool, b:Bool} <: {b:Top, a:Bool}   by SA-Rcd\n  Bool <: Bool   by SA-Bool\n  Bool <: Top   by SA-Top",
    );
}

#[test]
fn it_has_progress_and_preservation() {
    is_sound("algorithmic");
}

#[test]
fn covariant_arrows_are_unsound() {
    let report = broken_by("algorithmic", "S₁ <: T₁    S₂ <: T₂\n─── SA-Arrow\nS₁ → S₂ <: T₁ → T₂");
    assert!(report.lines().take(4).all(|line| line.chars().count() < 160), "{report}");
}
