//! `--all`: the whole reduction graph.

use expect_test::expect;

use crate::*;

#[test]
fn every_end_of_a_race_is_listed() {
    let start = "⟨x := 1 par (x := 2; x := x + 2), ∅[x ↦ 0]⟩";
    expect![[r#"
        {x ↦ 4}
        {x ↦ 3}
        {x ↦ 1}

        9 terms and 8 steps, with 3 final terms.
        exit 0
    "#]]
    .assert_eq(&seen(&textbook("while"), "trace --all", start));
}

#[test]
fn terms_that_differ_in_bound_names_are_one_and_others_are_not() {
    let rules = file(LAMBDA, &["Left: t₁ + t₂ ⟶ t₁", "Right: t₁ + t₂ ⟶ t₂"]);
    let term = "(λx. λy. x) + (λy. λx. y) + (λx. λy. y) + (λx. λx. x) + (λx. λz. y)";
    expect![[r#"
        λx. λz. y
        λx. λx. x
        λx. λy. x

        7 terms and 8 steps, with 3 values.
        exit 0
    "#]]
    .assert_eq(&seen(&rules, "trace --all", term));
}

#[test]
fn independent_steps_meet_again() {
    let chain = ["(λx. x)"; 6].join(" ");
    let (line, status) =
        summary(&full_beta(), "trace --all", &format!("f ({chain}) ({chain}) ({chain})"));
    assert_eq!((line.as_str(), status), ("216 terms and 540 steps, with 1 normal form.", 0));
}

#[test]
fn a_graph_fails_if_a_path_is_stuck_or_none_ends() {
    let choice = file(&by_value().0, &["Left: {t₁, t₂} ⟶ t₁"]);
    let omega = "((λx. x x) (λx. x x))";
    let printed = [
        seen(&file(&choice.0, &["Right: {t₁, t₂} ⟶ t₂"]), "trace --all", "{1, 2 3}"),
        seen(&choice, "trace --all", &format!("{{1, {omega}}}")),
        seen(&choice, "trace --all", omega),
        seen(&choice, "trace --all --fuel 3", "(λx. x x x) (λx. x x x)"),
    ];
    expect![[r#"
        1
        2 3   (stuck)

        3 terms and 2 steps, with 1 value and 1 stuck term.
        <text>:1:5: error[no-rule]: stuck: no rule applies to `2 3`
        exit 1
        1

        2 terms and 2 steps, with 1 value and a cycle.
        exit 0

        1 term and 1 step, with a cycle.
        <text>:1:1: error[cycle]: evaluation never ends
        exit 1

        4 terms and 3 steps so far, with no end.
        <text>:1:1: error[limit]: out of fuel after 3 terms
        exit 2
    "#]]
    .assert_eq(&printed.concat());
}

#[test]
fn a_rule_that_leaves_a_choice_open_takes_each() {
    let head = "syntax\n  side c ::= heads | tails\n  term t ::= c | toss | {t, t}\nrelation t ⟶ t′   gives t′";
    let rules = file(head, &["Toss: toss ⟶ c"]);
    assert_eq!(
        rules.output("trace --all", "toss"),
        "heads\ntails\n\n3 terms and 2 steps, with 2 values.\n"
    );
}
