//! Soundness testing of the systems with sequences: Featherweight Java, records and subtyping.

use crate::common::rules::Rules;
use crate::system;

/// The counterexample to a system in whose text `old` has become `new`.
#[track_caller]
fn counterexample(name: &str, (old, new): (&str, &str), seed: u32) -> String {
    let text = system(name).0;
    assert!(text.contains(old), "{old}");
    let seen = Rules(text.replacen(old, new, 1))
        .ask(&format!("soundness --seed {seed} --format json"), "");
    assert_eq!(seen.status, 1, "{}{}", seen.out, seen.err);
    let report: serde_json::Value = serde_json::from_str(&seen.out).unwrap();
    report["counterexample"].as_str().unwrap().to_owned()
}

#[test]
fn fj_is_sound_and_every_rule_is_reached() {
    let report = system("fj").output("soundness --seed 1 --tests 1000", "");
    assert!(report.contains("Every rule was reached."), "{report}");
}

#[test]
fn a_method_that_overrides_with_another_type_is_found() {
    let found = counterexample("fj", ("    override(m, D, C̄ → C₀)\n", "\n"), 1);
    assert!(found.matches("class ").count() == 2 && found.len() < 400, "{found}");
}

#[test]
fn covariant_arrows_are_found() {
    for name in ["record-subtyping", "algorithmic"] {
        let found = counterexample(name, ("T₁ <: S₁    S₂", "S₁ <: T₁    S₂"), 1);
        assert!(found.chars().count() < 250, "{found}");
    }
}

#[test]
fn a_depth_rule_the_wrong_way_round_is_found() {
    for (name, change) in [
        ("record-subtyping", ("for each i   Sᵢ <: Tᵢ", "for each i   Tᵢ <: Sᵢ")),
        ("algorithmic", ("Sⱼ <: Tᵢ", "Tᵢ <: Sⱼ")),
    ] {
        let found = counterexample(name, change, 1);
        assert!(found.chars().count() < 250, "{found}");
    }
}
