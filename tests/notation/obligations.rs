//! Claims about all values of an infinite sort, which are tested and then assumed.

use crate::common::rules::Rules;

fn hoare() -> Rules {
    Rules::at("examples/textbook/hoare.rules")
}

/// Hoare's file with more rules before its properties.
fn hoare_with(rules: &str) -> Rules {
    Rules(hoare().0.replace("\nproperty\n", &format!("\n{rules}\n\nproperty\n")))
}

const PROOF: &str = "{x = 1} skip {0 ≤ x}   by cons\n  x = 1 ⇒ 0 ≤ x\n  {0 ≤ x} skip {0 ≤ x}   by skip\n  0 ≤ x ⇒ 0 ≤ x";

#[test]
fn a_false_obligation_has_a_counterexample() {
    for (goal, state) in [
        ("true ⇒ 0 = 1", "∅"),
        ("x ≤ 1000 ⇒ x ≤ 999", "{x ↦ 1000}"),
        ("x + 5 = 20 ⇒ x = 14", "{x ↦ 15}"),
        ("3 * x = 999 ⇒ x = 0", "{x ↦ 333}"),
        ("x * x = 49 ∧ x ≤ 0 ⇒ x = 7", "{x ↦ -7}"),
        ("true ⇒ ¬(3 * x + y = 12345 ∧ y = 3)", "{x ↦ 4114, y ↦ 3}"),
        (
            "a = 3 ∧ b = 5 ∧ c = 7 ∧ d = 11 ∧ e = 13 ⇒ e ≤ d",
            "{a ↦ 3, b ↦ 5, c ↦ 7, d ↦ 11, e ↦ 13}",
        ),
        ("y = x + 100 ∧ z = y + 1000 ∧ x = 50 ⇒ z ≤ 1000", "{y ↦ 150, x ↦ 50, z ↦ 1150}"),
    ] {
        let errors = hoare().errors("derive", goal, 1);
        assert!(errors.contains(&format!("does not hold for `s = {state}`")), "{errors}");
    }
}

#[test]
fn an_overflow_is_no_counterexample() {
    hoare().output("derive", "true ⇒ x + 9223372036854775807 = 9223372036854775807 + x");
    hoare().output("derive", "true ⇒ 0 ≤ x * x * x * x * x * x");
}

#[test]
fn derive_and_check_list_what_they_assume() {
    let warning = "warning[assumed]: `∀s. s ⊨ x = 1 implies s ⊨ x + 1 = 2` is tested, not proved\n";
    let checked =
        Rules(hoare().0.replace("\nrelation {P}", "\ncheck {`x` = 1} S {`x` = 2}\n\nrelation {P}"));
    for (rules, command, subject) in [
        (hoare(), "derive", "x = 1 ⇒ x + 1 = 2"),
        (hoare(), "derive -q", "{x = 1} x := x + 1 {x = 2}"),
        (checked, "check -q", "x := x + 1"),
    ] {
        let seen = rules.ask(&format!("{command} --message-format short"), subject);
        assert!(seen.status == 0 && seen.err.contains(warning), "{seen:?}");
    }
    assert!(hoare().output("derive --format json", "true ⇒ true").contains(r#""code":"assumed""#));
    assert!(hoare().ask("derive --all", "true ⇒ true").err.contains("warning[assumed]"));
    assert_eq!(hoare().ask("derive", "{true} skip {true}").err, "");
}

#[test]
fn a_proof_that_assumes_one_has_a_grade_of_its_own() {
    let marks = |options: &str| hoare().output(format!("verify {options}").trim_end(), PROOF);
    assert_eq!(marks(""), "proof: tested, 4 of 4 steps right; assumed at lines 2 and 4\n");
    assert!(marks("--format csv").contains("\nproof,tested,4,4,"));
    let json = marks("--format json");
    assert!(json.contains(r#""grade":"tested""#) && json.contains(r#""assumed":[2,4]"#), "{json}");
    assert!(hoare().output("verify", "{true} skip {true}   by skip").contains("correct"));
}

#[test]
fn an_entailment_may_be_left_out_unless_marking_is_strict() {
    let short = "{x = 1} skip {0 ≤ x}   by cons\n  {0 ≤ x} skip {0 ≤ x}   by skip";
    assert!(hoare().output("verify", short).contains("tested, 2 of 2 steps right"));
    hoare().errors("verify --strict", short, 1);
    let errors = hoare().errors("verify", &short.replace("x = 1", "x = -1"), 1);
    assert!(errors.contains("but that is false for `s = {x ↦ -1}`"), "{errors}");
}

#[test]
fn other_sorts_are_tested_too() {
    let rules = hoare_with(
        "judgment n least\n\n∀n′. ⟦n′ * n′⟧ ≥ n\n─── Least\nn least\n\n\
         judgment a neutral\n\n∀s, a′. 𝒜⟦a′ + a⟧s = 𝒜⟦a′⟧s\n─── Neutral\na neutral",
    );
    rules.proves("derive", &["0 least", "x - x neutral"]);
    rules.refutes("derive", &["1 least", "x neutral"]);
}

#[test]
fn one_that_a_negation_rests_on_is_assumed_too() {
    let rules = hoare_with("judgment P odd\n\nnot not true ⇒ P\n─── Odd\nP odd");
    assert!(rules.ask("derive", "x = x odd").err.contains("warning[assumed]"));
    assert!(rules.output("verify", "x = x odd   by Odd").contains("tested"));
}

#[test]
fn one_that_needs_itself_has_no_verdict() {
    hoare_with("judgment P loops\n\n∀n. P loops\n─── Loops\nP loops").errors(
        "derive",
        "true loops",
        2,
    );
}

#[test]
fn one_sees_the_implicit_metavariable() {
    let rules = Rules::new(
        "syntax\n  numeral n ::= INTEGER\n  bound B ::= up to n\n\nimplicit B\n\n\
         judgment n small\n\nB = up to n′    n ≤ n′\n─── Small\nn small\n\n\
         judgment n safe\n\n∀n′ ≤ n. n′ small\n─── Safe\nn safe\n\n\
         judgment B ⊢ n\n\nn safe\n─── Top\nB ⊢ n",
    );
    rules.output("derive", "up to 5 ⊢ 5");
    rules.refutes("derive", &["up to 5 ⊢ 6"]);
}
