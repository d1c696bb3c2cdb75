//! How a trace ends, and `run` and `soundness` by following a relation.

use expect_test::expect;

use crate::*;

#[test]
fn a_stuck_term_says_which_part_has_no_rule() {
    let error = by_value().errors("trace -q", "{1 + 1, (λx. x) (fst 3)}", 1);
    expect![[r#"
        error[no-rule]: stuck: no rule applies to `fst 3`
         --> <text>:1:18
          |
        1 | {1 + 1, (λx. x) (fst 3)}
          |                  ^^^^^
          |
          = note: Fst does not apply: it concludes `fst {v₁, v₂} ⟶ v₁`, and `fst 3` does not match `fst {v₁, v₂}`

    "#]].assert_eq(&error);
    let error = textbook("records").errors("trace -q", "{a=true, b={c=true}.d}.b", 1);
    assert!(error.contains("stuck: no rule applies to `{c=true}.d`"), "{error}");
    expect![[r#"
        error[no-rule]: stuck: no rule applies to `!3`
         --> <text>:1:6
          |
        1 | ref (!3) | ∅
          |      ^^
          |
          = note: Get does not apply: premise 1 needs `μ(3) = v`, which does not hold

    "#]]
    .assert_eq(&stores().errors("trace -q", "ref (!3) | ∅", 1));
}

#[test]
fn a_cycle_is_cut_where_it_first_closes() {
    expect![[r#"
        0         «(λx. x x) (λy. (λz. z z) y)»
        1  Beta ⟶ «(λy. (λz. z z) y) (λy. (λz. z z) y)»
        2  Beta ⟶ (λz. z z) (λy. (λz. z z) y)

        A cycle: this is line 0 again.
        <text>:1:1: error[cycle]: evaluation never ends
        exit 1
    "#]]
    .assert_eq(&seen(&by_value(), "trace", "(λx. x x) (λy. (λz. z z) y)"));
    let late = format!("(λu. (λx. x x) (λx. x x)) ({})", ["1"; 20].join(" + "));
    for command in ["trace", "trace --fuel 22"] {
        assert_eq!(
            summary(&by_value(), command, &late),
            ("A cycle: this is line 20 again.".into(), 1)
        );
    }
}

#[test]
fn a_loop_that_changes_its_store_is_no_cycle() {
    let rules = textbook("while");
    let (counts, waits) = ("x := 0; while true do x := x + 1", "x := 0; while true do skip");
    assert_eq!(summary(&rules, "trace --fuel 50", counts), ("Stopped after 50 steps.".into(), 2));
    assert_eq!(summary(&rules, "trace", waits), ("A cycle: this is line 1 again.".into(), 1));
}

#[test]
fn a_store_that_is_extended_again_and_again_shows_each_key_once_and_in_its_place() {
    let program = "x := 0; y := 7; while x ≤ 99 do x := x + 1";
    let printed = textbook("while").output("trace", program);
    assert!(printed.ends_with("⇒ {x ↦ 100, y ↦ 7}\n\nFinal after 305 steps.\n"), "{printed}");
    textbook("while").prints("run", &[(program, "y = 7\nx = 100")]);
}

#[test]
fn the_fuel_allows_exactly_so_many_steps() {
    assert_eq!(
        summary(&by_value(), "trace --fuel 2", "1 + 1 + 1"),
        ("A value after 2 steps.".into(), 0)
    );
    expect![[r#"
        0        «1 + 1» + 1
        1  Add ⟶ 2 + 1

        Stopped after 1 step.
        <text>:1:1: error[limit]: out of fuel after 1 step
        exit 2
    "#]]
    .assert_eq(&seen(&by_value(), "trace --fuel 1", "1 + 1 + 1"));
}

#[test]
fn a_term_that_doubles_at_each_step_stops_at_a_limit() {
    let term = "(λf. f f 0) (λf. λx. f f {x, x})";
    assert_eq!(by_value().ask("trace --fuel 200", term).status, 2);
}

#[test]
fn a_result_is_what_the_file_says_it_is() {
    let stlc = Rules::at("examples/languages/stlc.rules");
    let race = Rules::at("examples/relations/race.rules");
    let raises = file(
        &LAMBDA.replace("| fst t |", "| fst t | raise n |"),
        &[
            "Raise: fst (raise n) ⟶ raise n",
            "property\n\nt = fst t₁\n─── Progress\nt = raise n or t ⟶ t′",
        ],
    );
    for (rules, term, line, status) in [
        (&stlc, "(λx:int. x :: nil[int]) 1", "A value after 1 step.", 0),
        (&stlc, "nil[int] + 1", "Stuck after 0 steps.", 1),
        (&stlc, "1 + (9223372036854775807 + 1)", "A fault after 0 steps.", 1),
        (&race, "⟨y := x + 1, 1, 1⟩", "Final after 1 step.", 0),
        (&raises, "fst (raise 1)", "Final after 1 step.", 0),
        (&textbook("exceptions"), "succ (raise 0)", "Final after 1 step.", 0),
        (&textbook("while"), "x := y", "Stuck after 0 steps.", 1),
        (&full_beta(), "(λx. x y) z", "A normal form after 1 step.", 0),
        (&by_value(), "y", "Stuck after 0 steps.", 1),
    ] {
        assert_eq!(summary(rules, "trace", term), (line.to_owned(), status), "{term}");
    }
}

#[test]
fn run_follows_the_relation_of_a_file_that_has_no_run_line() {
    by_value().prints("run", &[("(λx. {x + 1, x}) 2", "{3, 2}")]);
    stores().prints("run", &[("!(ref unit)", "unit")]);
    let cases = [("run", "1 2"), ("run", "(λx. x x) (λx. x x)"), ("run --fuel 1", "1 + 1 + 1")];
    expect![[r#"
        <text>:1:1: error[no-rule]: stuck: no rule applies to `1 2`
        exit 1
        <text>:1:1: error[cycle]: evaluation never ends
        exit 1
        <text>:1:1: error[limit]: out of fuel after 1 step
        exit 2
    "#]]
    .assert_eq(&cases.map(|(command, term)| seen(&by_value(), command, term)).concat());
    assert!(by_value().errors("run --derivation", "1", 2).contains("twhile trace --derivation"));
}

#[test]
fn run_reads_and_writes_once_for_each_step() {
    let rules = file(
        &LAMBDA.replace("| fst t |", "| fst t | get | put n |"),
        &[
            &CONTRACTIONS[..],
            &CONGRUENCES,
            &["Get: read(n) / get ⟶ n", "Put: write(n) / put n ⟶ n"],
        ]
        .concat(),
    );
    let seen = rules.ask_reading("run", "{put 1 + put 1, get + get}", "4 5");
    assert_eq!((seen.out.as_str(), seen.status), ("11{2, 9}\n", 0), "{}", seen.err);
}

#[test]
fn soundness_follows_it_too() {
    let typed = |sum: &str| {
        let head = LAMBDA.replace("syntax", "check t has T\nsyntax\n  type T ::= Nat | Pair");
        let typing = [
            "judgment t has T   gives T",
            "N: n has Nat",
            "P: t₁ has Nat    t₂ has Nat / {t₁, t₂} has Pair",
            sum,
        ];
        file(&head, &[&["Add: n₁ + n₂ ⟶ n₁"][..], &CONGRUENCES[2..6], &typing].concat())
    };
    let report = typed("S: t₁ has Nat    t₂ has Nat / t₁ + t₂ has Nat")
        .output("soundness --seed 1 --tests 200", "");
    assert!(
        report.contains("200 finished") && report.contains("Every rule was reached."),
        "{report}"
    );
    let seen = typed("S: t₁ has Nat    t₂ has T / t₁ + t₂ has Nat").ask("soundness --seed 1", "");
    assert!(seen.out.contains("    0 + {0, 0}\n") && seen.err.contains("stuck: "), "{seen:?}");
}
