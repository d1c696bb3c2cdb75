//! A goal without a proof has no derivation, for reasons that are given, or stops at a limit.

use expect_test::expect;

use crate::common::rules::Rules;
use crate::{example, systems};

#[test]
fn each_rule_that_came_close_has_a_note() {
    expect![[r#"
        error[no-rule]: `Top <: Bool` has no derivation
         --> <judgment>:1:1
          |
        1 | Top <: Bool
          | ^^^
          |
          = note: S-Refl does not apply: it concludes `S <: S`, and `Bool` does not match `Top`
          = note: S-Trans does not apply: premise 2 asks for the same judgment again

    "#]]
    .assert_eq(&example("subtyping").errors("derive", "Top <: Bool", 1));
    expect![[r#"
        error[T-Abs]: `Γ ⊢ y : ?` has no derivation
         --> <text>:1:10
          |
        1 | λx:Bool. y
          |          ^
          |
          = note: premise 1 of T-Abs needs `Γ, x:T₁ ⊢ t₂ : T₂` (my.rules:53)
          = note: T-Var does not apply: premise 1 needs `Γ(y) = T`, which does not hold
          = note: T-Sub does not apply: premise 1 asks for the same judgment again

    "#]]
    .assert_eq(&example("subtyping").errors("check", "λx:Bool. y", 1));
    expect![[r#"
        error[no-rule]: `1 or 2 ⇓ 3` has no derivation
         --> <judgment>:1:1
          |
        1 | 1 or 2 ⇓ 3
          | ^^^^^^
          |
          = note: Left does not apply: premise 1 needs `1 ⇓ 3`, which has no derivation
          = note: Right does not apply: premise 1 needs `2 ⇓ 3`, which has no derivation

    "#]]
    .assert_eq(&systems::choice().errors("derive", "1 or 2 ⇓ 3", 1));
    expect![[r#"
        error[P-Succ]: `Z plus S(Z) is Z` has no derivation
         --> <judgment>:1:3
          |
        1 | S(Z) plus S(Z) is S(Z)
          |   ^
          |
          = note: premise 1 of P-Succ needs `n₁ plus n₂ is n` (my.rules:13)
          = note: P-Zero does not apply: it concludes `Z plus n is n`, and `Z` does not match `S(Z)`

    "#]]
    .assert_eq(&systems::naturals().errors("derive", "S(Z) plus S(Z) is S(Z)", 1));
}

#[test]
fn of_many_rules_only_the_closest_have_notes() {
    expect![[r#"
        error[no-rule]: `p ∨ q ⇒ ¬p` has no derivation
         --> <judgment>:1:1
          |
        1 | p ∨ q ⇒ ¬p
          | ^^^^^
          |
          = note: NotR does not apply: premise 1 needs `p, p ∨ q ⇒ ε`, which has no derivation
          = note: OrL does not apply: premise 1 needs `p ⇒ ¬p`, which has no derivation
          = note: WeakenL does not apply: premise 1 needs `ε ⇒ ¬p`, which has no derivation
          = note: 8 more rules do not apply

    "#]]
    .assert_eq(&systems::sequents().errors("derive", "p ∨ q ⇒ ¬p", 1));
    let error = systems::sequents().errors("derive", "p ⇒ p ∧ q", 1);
    assert_eq!(error.matches("note:").count(), 9, "{error}");
}

#[test]
fn a_check_has_fuel_as_a_goal_has() {
    let (rules, program) = (example("subtyping"), "(λx:Top. x) true");
    for command in ["check --fuel 1", "check -q --fuel 1"] {
        let error = rules.errors(command, program, 2);
        assert!(
            error.contains("the search stopped") && error.contains("raise `--fuel`"),
            "{error}"
        );
    }
    assert_eq!(rules.output("check --fuel 1000", program), rules.output("check", program));
}

#[test]
fn the_rules_of_a_judgment_have_notes_too() {
    let rules = Rules::new(
        "language Sign\nsyntax\n  numeral n ::= INTEGER\njudgment n signed
\nn < 0\n--- Negative\nn signed\n\nn > 0\n--- Positive\nn signed",
    );
    expect![[r#"
        error[Positive]: `0 > 0` does not hold
         --> <judgment>:1:1
          |
        1 | 0 signed
          | ^
          |
          = note: premise 1 of Positive needs `n > 0` (my.rules:10)
          = note: Negative does not apply: premise 1 needs `0 < 0`, which does not hold

    "#]]
    .assert_eq(&rules.errors("derive", "0 signed", 1));
}

#[test]
fn a_general_goal_says_each_thing_once() {
    expect![[r#"
        error[T-Add]: `Γ ⊢ true : int` has no derivation
         --> <judgment>:1:9
          |
        1 | Γ ⊢ x + true : int
          |         ^^^^
          |
          = note: premise 2 of T-Add needs `Γ ⊢ e₂ : int` (twhile.rules:74)
          = note: T-True does not apply: it concludes `Γ ⊢ true : bool`, and `int` does not match `bool`

    "#]].assert_eq(&Rules::new("extends twhile").errors("derive", "Γ ⊢ x + true : int", 1));
}

#[test]
fn a_premise_that_fails_for_an_assumption_names_it() {
    let goal = "Γ ⊢ if x then x := 1 else skip";
    expect![[r#"
        error[no-rule]: `Γ ⊢ if x then x := 1 else skip` has no derivation
         --> <judgment>:1:5
          |
        1 | Γ ⊢ if x then x := 1 else skip
          |     ^^^^^^^^^^^^^^^^^^^^^^^^^^
          |
          = note: T-If does not apply: premise 2 needs `open(Γ) ⊢ x := 1`, which has no derivation where `Γ(x) = bool`

    "#]].assert_eq(&Rules::new("extends twhile").errors("derive", goal, 1));
}

#[test]
fn a_search_that_cannot_end_says_how_far_it_went() {
    for (rules, goal) in [(example("deduction"), "⊢ p"), (example("deduction"), "⊢ p ∨ (p → ⊥)")]
    {
        for command in ["derive --fuel 2000", "derive --all --fuel 2000", "derive -q --fuel 1"] {
            let error = rules.errors(command, goal, 2);
            for part in ["error[limit]: the search stopped after", "no verdict", "raise `--fuel`"] {
                assert!(error.contains(part), "{command}\n{error}");
            }
        }
    }
}

#[test]
fn a_misread_goal_gets_no_advice_on_contexts_that_its_language_lacks() {
    let error = example("less").errors("derive", "Z <", 1);
    assert!(error.contains("a number is missing") && !error.contains("context"), "{error}");
}

#[test]
fn a_run_that_gives_no_value_is_stuck() {
    expect![[r#"
        error[no-rule]: stuck: `true true ⟶* ?` has no derivation
         --> <text>:1:1
          |
        1 | true true
          | ^^^^^^^^^
          |
          = note: M-Refl does not apply: it concludes `t ⟶* t`, and `true true` is not of the sort that is asked for
          = note: M-Step does not apply: premise 1 needs `true true ⟶ t′`, which has no derivation

    "#]].assert_eq(&example("subtyping").errors("run --unchecked", "true true", 1));
}

#[test]
fn a_metavariable_that_is_read_as_a_name_is_pointed_out() {
    for command in ["derive", "derive --all"] {
        let error = example("subtyping").errors(command, "(λx:Top. x) true ⟶* v", 1);
        assert!(error.contains("help: `v` is read as a name here; write `?`"), "{error}");
    }
}
