//! Types for secure information flow.

use crate::{broken_by, is_sound, runs_to, system};

#[test]
fn secrets_do_not_flow_to_public_variables() {
    let rules = system("security");
    runs_to("security", "count.sec", "l = 1\nh = 0");
    rules.proves("check", &["h := l + h", "if l then l := 1 else h := 1"]);
    rules.refutes("check", &["l := h", "if h then l := 1 else l := 0", "while h do l := 0"]);
}

#[test]
fn a_written_proof_may_raise_a_level_elsewhere() {
    system("security").output(
        "verify",
        "γ ⊢ h := 1 : L cmd   by Subtype\n  γ ⊢ h := 1 : H cmd   by Assign\n    γ ⊢ h : H var   by Var\n    \
         γ ⊢ 1 : H   by Subtype\n      γ ⊢ 1 : M   by Int\n      M ⊆ H   by High\n  \
         H cmd ⊆ L cmd   by Cmd\n    L ⊆ H   by Trans\n      L ⊆ M   by Low\n      M ⊆ H   by High\n\
         where γ = h:H var",
    );
}

#[test]
fn it_has_noninterference_and_confinement() {
    is_sound("security");
}

#[test]
fn an_implicit_flow_interferes() {
    let rule =
        "γ ⊢ e : τ′    γ ⊢ c : τ cmd    γ ⊢ c′ : τ cmd\n─── If\nγ ⊢ if e then c else c′ : τ cmd";
    let report = broken_by("security", rule);
    let typing = report.lines().nth(2).unwrap();
    assert!(report.starts_with("Noninterference does not hold"), "{report}");
    assert!(typing.contains("⊢ if h") && typing.len() < 90, "{report}");
}
