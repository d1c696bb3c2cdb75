//! `derive --all`, and `?` in any slot.

use expect_test::expect;

use crate::common::rules::Rules;
use crate::{answers, example, peano, systems};

#[test]
fn any_slot_may_be_asked_for() {
    let (rules, [two, three, six]) = (systems::naturals(), [2, 3, 6].map(peano));
    let sum = "S(Z) plus S(S(Z)) is S(S(S(Z)))";
    for goal in [format!("? plus {two} is {three}"), format!("S(Z) plus ? is {three}")] {
        assert_eq!(answers(&rules, &goal), [sum]);
    }
    assert_eq!(
        answers(&rules, "? plus ? is S(S(Z))"),
        ["S(S(Z)) plus Z is S(S(Z))", "S(Z) plus S(Z) is S(S(Z))", "Z plus S(S(Z)) is S(S(Z))"]
    );
    assert_eq!(answers(&rules, "n plus n is S(S(Z))"), ["S(Z) plus S(Z) is S(S(Z))"]);
    for goal in [
        format!("? times {three} is {six}"),
        format!("{two} times ? is {six}"),
        format!("{two} times {three} is ?"),
    ] {
        let outline = rules.output("derive --format outline", &goal);
        assert!(outline.contains(&format!("\n{two} times {three} is {six}   by")), "{outline}");
        rules.proves("derive", &[&goal]);
    }
}

#[test]
fn an_answer_with_several_derivations_is_listed_once() {
    let sums = answers(&systems::choice(), "(1 or 2) + (1 or 2 or 1) ⇓ ?");
    assert_eq!(sums, [2, 3, 4].map(|sum| format!("(1 or 2) + (1 or 2 or 1) ⇓ {sum}")));
    // The two redexes give terms that differ only in a bound name.
    assert_eq!(answers(&systems::lambda(), "λw. (λx. x) ((λy. y) w) ⟶ ?").len(), 1);
    assert_eq!(answers(&systems::lambda(), "(λx. x x) ((λy. y) z) ⟶* ?").len(), 6);
}

#[test]
fn an_instance_of_a_general_answer_is_left_out() {
    example("subtyping").prints(
        "derive --all",
        &[("? <: Top", "S <: Top"), ("Bool <: ?", "Bool <: Bool\nBool <: Top")],
    );
    systems::naturals().prints("derive --all", &[("S(Z) plus ? is ?", "S(Z) plus n is S(n)")]);
    let seen = example("subtyping").ask("derive --all --most 3", "? <: ?");
    assert_eq!(seen.out, "S <: S\nS <: Top\nS₁ → S₂ <: S₁ → Top\n");
}

#[test]
fn instances_are_found_in_stores_in_subsorts_and_under_binders() {
    let rules = Rules::new(
        "language Instances
syntax
  name x ::= NAME
  value v ::= yes | no
  term t ::= v | x | λx. t  binds x in t | (t) @group
  store σ ::= x ↦ t
precedence
  prefix λ
relation σ holds   gives σ
relation t is fine   gives t
relation t and t′ are paired   gives t t′

--- Any
∅[`a` ↦ t] holds

--- Yes
∅[`a` ↦ yes] holds

--- Other
∅[`b` ↦ yes] holds

--- Value
v is fine

--- Term
t is fine

--- First
(λ`a`. `a`) and t are paired

--- Second
(λ`b`. `b`) and no are paired",
    );
    assert_eq!(answers(&rules, "? holds"), ["{a ↦ t} holds", "{b ↦ yes} holds"]);
    assert_eq!(answers(&rules, "? is fine"), ["t is fine"]);
    assert_eq!(answers(&rules, "? and ? are paired").len(), 1);
}

#[test]
fn a_list_that_is_cut_short_has_no_verdict() {
    let (rules, goal) = (systems::choice(), "1 or 2 or 3 ⇓ ?");
    for (most, status, lines) in [(0, 2, 0), (2, 2, 2), (3, 0, 3), (4, 0, 3)] {
        let seen = rules.ask(&format!("derive --all --most {most}"), goal);
        assert_eq!((seen.status, seen.out.lines().count()), (status, lines), "{}", seen.err);
        assert_eq!(seen.err.contains("raise `--most`"), status == 2);
    }
    let seen = example("less").ask("derive --all --most 3", "Z < ?");
    assert_eq!(seen.out, "Z < S(Z)\nZ < S(S(Z))\nZ < S(S(S(Z)))\n");
    rules.refutes("derive --all", &["even(1 or 3) ⇓ ?"]);
}

#[test]
fn each_answer_can_come_with_its_proof() {
    let (rules, goal) = (systems::choice(), "1 or 2 ⇓ ?");
    let trees = rules.output("derive --all --derivation", goal);
    expect![[r#"
        # 1 or 2 ⇓ 1

          ───── Numeral
          1 ⇓ 1
        ────────── Left
        1 or 2 ⇓ 1

        # 1 or 2 ⇓ 2

          ───── Numeral
          2 ⇓ 2
        ────────── Right
        1 or 2 ⇓ 2

    "#]]
    .assert_eq(&trees);
    for (rules, goal, count) in [
        (rules, goal, 2),
        (example("subtyping"), "? <: Top", 1),
        (systems::lambda(), "(λx. λy. x) ((λz. z) y) ⟶ ?", 2),
    ] {
        let documents = rules.output("derive --all --format json", goal);
        assert_eq!(documents.lines().count(), count);
        for document in documents.lines() {
            rules.output("verify --strict", document);
        }
    }
}
