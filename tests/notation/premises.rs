//! Premises that are made of premises, and `fault`.

use crate::common::rules::Rules;

const BASE: &str = r#"language Logic .logic
syntax
  name x, y ::= NAME
  numeral n ::= INTEGER
  type T ::= int | bool
  term t ::= x | n | true | t + t | t / t | (t) @group
  context Γ, Δ ::= x ↦ T
precedence
  left + /

judgment Γ ⊢ t : T   gives T

Γ(x) = T
─── T-Var
Γ ⊢ x : T

─── T-Num
Γ ⊢ n : int

─── T-True
Γ ⊢ true : bool

Γ ⊢ t₁ : int and Γ ⊢ t₂ : int
─── T-Add
Γ ⊢ t₁ + t₂ : int

relation t ⟶ t′   gives t′

─── Sum
n₁ + n₂ ⟶ ⟦n₁ + n₂⟧

─── Left
t₁ + t₂ ⟶ t₁

judgment t normal

not t ⟶ t′
─── Normal
t normal
"#;

/// The base with a judgment `Γ ⊢ t ok`, whose one rule has these premises.
fn ok_if(premises: &str) -> Rules {
    Rules::new(BASE).and(&format!("judgment Γ ⊢ t ok\n\n{premises}\n─── Ok\nΓ ⊢ t ok"))
}

/// The premises hold for each of the first goals and none of the second, by machine and by search.
#[track_caller]
fn decides(premises: &str, holding: &[&str], failing: &[&str]) {
    for rules in ok_if(premises).both_ways() {
        rules.proves("derive", holding);
        rules.proves("derive --ascii", holding);
        rules.refutes("derive", failing);
    }
}

/// The lines of a proof's outline, up to its definitions.
fn outline(rules: &Rules, goal: &str) -> String {
    rules
        .output("derive --format outline", goal)
        .split("\n\n")
        .nth(1)
        .unwrap()
        .trim_end()
        .to_owned()
}

#[track_caller]
fn is_refused(premises: &str, expected: &str) {
    let errors = ok_if(premises).errors("rules --message-format short", "", 2);
    assert!(errors.contains(expected), "{errors}");
}

#[test]
fn not_holds_where_nothing_derives_its_premise() {
    decides("not Γ ⊢ t : int", &["⊢ true ok", "⊢ a ok"], &["⊢ 1 ok", "a:int ⊢ a + 1 ok"]);
    decides("not Γ ⊢ t : T", &["⊢ true + 1 ok"], &["⊢ true ok"]);
    decides("not not t = true", &["⊢ true ok"], &["⊢ 1 ok"]);
    decides("not (t ⟶ t′ and t′ ⟶ t″)", &["⊢ 1 + 2 ok"], &["⊢ 1 + 2 + 3 ok"]);
    assert_eq!(outline(&Rules::new(BASE), "1 normal"), "1 normal   by Normal\n  not 1 ⟶ t′");
}

#[test]
fn a_false_negation_is_quoted_as_it_is_written() {
    let errors = Rules::new(BASE).errors("derive -q --message-format short", "1 + 2 normal", 1);
    assert_eq!(errors, "<judgment>:1:1: error[Normal]: `not 1 + 2 ⟶ t′` does not hold\n");
    assert_eq!(Rules::new(BASE).wrong_line("1 + 2 normal   by Normal"), 1);
    assert_eq!(Rules::new(BASE).wrong_line("1 normal   by Normal\n  not 2 ⟶ t′"), 1);
}

#[test]
fn an_unknown_type_fails_no_negation() {
    let errors =
        ok_if("Γ ⊢ t : T    not T = int").errors("derive -q --message-format short", "⊢ a ok", 1);
    assert_eq!(errors, "<judgment>:1:3: error[T-Var]: `a` is not bound\n");
}

#[test]
fn a_relation_waits_for_what_a_negation_needs() {
    let rules = Rules::new(BASE).and("relation T other\n\nnot T = int\n─── Other\nT other");
    rules.prints("derive --all", &[("? other", "bool other")]);
}

#[test]
fn a_premise_and_its_negation_tell_two_rules_apart() {
    let rules = Rules::new(BASE).and(
        "judgment t counts n   gives n\n\nt normal\n─── Done\nt counts 0\n\n\
         not t normal\n─── Busy\nt counts 1\n\n\
         function size t = n\n  size true = 0\n  size t = 1\n\n\
         judgment t is T   gives T\n\nsize t ≠ 0\n─── Some\nt is int\n\nsize t = 0\n─── None\nt is bool",
    );
    rules.proves("derive", &["1 counts 0", "1 + 2 counts 1", "1 is int", "true is bool"]);
    rules.refutes("derive", &["1 counts 1", "1 + 2 counts 0", "1 is bool", "true is int"]);
}

#[test]
fn a_circle_through_a_negation_is_refused_unless_the_phrase_shrinks() {
    is_refused("not Γ ⊢ t ok", "`Γ ⊢ t ok` depends on its own negation");
    is_refused("Γ ⊢ t + t ok implies t = true", "depends on its own negation");
    let forms = Rules::new(BASE).and("judgment t odd\njudgment t even\n\nt odd\n─── Even\nt even");
    let errors = forms.and("not t even\n─── Odd\nt odd").errors("rules", "", 2);
    assert!(errors.contains("Odd negates `t even` and Even needs `t odd`"), "{errors}");
    let shrinking = forms.and("not t₁ even\n─── Odd\nt₁ + t₂ odd");
    shrinking.proves("derive", &["1 + 1 odd", "1 + 1 + 1 + 1 odd"]);
    shrinking.refutes("derive", &["1 + 1 + 1 odd"]);
}

#[test]
fn and_binds_tighter_than_or() {
    decides("t = 1 or t = 2 and t = 3", &["⊢ 1 ok"], &["⊢ 2 ok"]);
    decides("(t = 1 or t = 2) and not t = 1", &["⊢ 2 ok"], &["⊢ 1 ok"]);
    decides("t = 1   or   t = 2    t ≠ 1", &["⊢ 2 ok"], &["⊢ 1 ok", "⊢ 3 ok"]);
    let sheet = ok_if("(t = 1 or t = 2) and not (t = 1 and t = 3)").output("rules", "");
    assert!(sheet.contains("(t = 1 or t = 2) and not (t = 1 and t = 3)"), "{sheet}");
}

#[test]
fn a_disjunction_shows_the_proof_of_one_part_and_either_may_be_written() {
    let rules = ok_if("t normal or Γ ⊢ t : int");
    assert_eq!(
        outline(&rules, "⊢ 1 ok"),
        "∅ ⊢ 1 ok   by Ok\n  1 normal   by Normal\n    not 1 ⟶ t′"
    );
    rules.output("verify", "⊢ 1 ok   by Ok\n  ⊢ 1 : int   by T-Num");
    assert_eq!(rules.wrong_line("⊢ 1 ok   by Ok"), 1);
    let errors = rules.errors("derive -q --message-format short", "⊢ true + 1 ok", 1);
    assert!(errors.contains("`true + 1 normal or Γ ⊢ true + 1 : int` does not hold"), "{errors}");
    ok_if("t = 1 or Γ ⊢ t : int").output("verify", "⊢ 1 ok   by Ok\n  ⊢ 1 : int   by T-Num");
    assert_eq!(outline(&ok_if("t = 1 or t = 2"), "⊢ 2 ok"), "∅ ⊢ 2 ok   by Ok\n  2 = 1 or 2 = 2");
}

#[test]
fn only_a_relation_may_use_what_a_disjunction_gives() {
    let rule = "Γ ⊢ x is T   gives T\n\nΓ(x) = T or T = int\n─── Is\nΓ ⊢ x is T";
    let answers = Rules::new(BASE).and(&format!("relation {rule}"));
    assert_eq!(answers.output("derive --all", "a:bool ⊢ a is ?").lines().count(), 2);
    let errors = Rules::new(BASE).and(&format!("judgment {rule}")).errors("rules", "", 2);
    assert!(errors.contains("may give several values for `T`"), "{errors}");
}

#[test]
fn an_implication_is_for_all_that_its_first_part_gives() {
    decides("t = x implies Γ ⊢ x : int", &["⊢ 1 ok", "a:int ⊢ a ok"], &["a:bool ⊢ a ok"]);
    decides("t ⟶ t′ implies t′ normal", &["⊢ 1 + 2 ok"], &["⊢ 1 + 2 + 3 ok"]);
    decides("∀t′. t ⟶ t′ implies t′ normal", &["⊢ 1 + 2 ok"], &["⊢ 1 + 2 + 3 ok"]);
    decides("t normal implies Γ ⊢ t : int", &["⊢ 1 ok", "⊢ true + 1 ok"], &["⊢ true ok"]);
}

#[test]
fn a_bounded_quantifier_shows_a_proof_for_each_member() {
    let each = "∀x ∈ dom(Γ). Γ ⊢ x : int";
    decides(each, &["⊢ 1 ok", "a:int, b:int ⊢ 1 ok"], &["a:int, b:bool ⊢ 1 ok"]);
    decides(
        "forall x in dom(Gamma) ∖ {`b`}. Gamma |- x : int",
        &["a:int, b:bool ⊢ 1 ok"],
        &["a:bool ⊢ 1 ok"],
    );
    decides("∀x:T ∈ Γ. T = int", &["a:int ⊢ 1 ok"], &["a:int, b:bool ⊢ 1 ok"]);
    decides("∀x ∈ FV(t). x ∈ dom(Γ)", &["a:int ⊢ a + 1 ok"], &["a:int ⊢ a + b ok"]);
    let proof = outline(&ok_if(each), "a:int, b:int ⊢ 1 ok");
    assert_eq!(proof.lines().filter(|line| line.starts_with("  Γ₂ ⊢")).count(), 2, "{proof}");
    let step = |name: &str| format!("\n  a:int, b:int ⊢ {name} : int   by T-Var");
    let root = "a:int, b:int ⊢ 1 ok   by Ok";
    ok_if(each).output("verify", &format!("{root}{}{}", step("b"), step("a")));
    assert_eq!(ok_if(each).wrong_line(&format!("{root}{}", step("a"))), 1);
}

#[test]
fn a_quantifier_over_a_finite_sort_is_decided() {
    decides("∀T. ∃x. Γ(x) = T", &["a:int, b:bool ⊢ 1 ok"], &["a:int ⊢ 1 ok"]);
    decides("∀T. Γ ⊢ t : T", &[], &["⊢ 1 ok"]);
    decides("exists T. Γ ⊢ t : T", &["⊢ true ok"], &["⊢ a ok"]);
    assert_eq!(ok_if("∀T. T = int or T = bool").ask("derive", "⊢ 1 ok").err, "");
}

#[test]
fn an_else_speaks_for_the_whole_premise() {
    for premise in
        ["not t = 1", "t = 2 or Γ ⊢ t : bool", "∀x ∈ dom(Γ). Γ ⊢ x : int", "t = 1 and t = 2"]
    {
        let rules = ok_if(&format!("{premise}   else \"`{{t}}` will not do\""));
        let errors = rules.errors("derive -q --message-format short", "a:bool ⊢ 1 ok", 1);
        assert!(errors.ends_with("error[Ok]: `1` will not do\n"), "{premise}: {errors}");
    }
}

#[test]
fn an_equation_may_have_connectives() {
    let rules = Rules::new(BASE).and(
        "function rank t = n\n  rank t = 1   if t normal and not t = true\n  \
         rank t = 2   if t = true or t = 1 + 1\n  rank t = 3",
    );
    rules
        .proves("derive", &["rank 7 = 1", "rank true = 2", "rank (1 + 1) = 2", "rank (1 + 2) = 3"]);
}

#[test]
fn a_language_keeps_its_own_not_and_or() {
    let rules = Rules::new(
        "syntax\n  formula b ::= true | false | not b | b or b | b and b | (b) @group\n\
         precedence\n  left or\n  left and\n  prefix not\n\nrelation b holds\n\n\
         ─── True\ntrue holds\n\nnot (b holds)\n─── Not\nnot b holds\n\n\
         (b₁ holds) or (b₂ holds)\n─── Or\nb₁ or b₂ holds\n\n\
         b₁ holds and b₂ holds\n─── And\nb₁ and b₂ holds\n\n\
         property\n\nb₁ holds\n─── Weakening\nb₁ or b₂ holds",
    );
    rules.proves(
        "derive",
        &["not false holds", "false or not not true holds", "true and true holds"],
    );
    rules.refutes("derive", &["not true holds", "false or false holds", "true and false holds"]);
    rules.passes(20);
}

#[test]
fn a_program_may_have_a_name_that_is_a_connective() {
    let rules = Rules::new(BASE);
    rules.proves("derive", &["not normal", "or:int, and:int ⊢ or + and : int"]);
}

#[test]
fn fault_stops_a_run_in_a_defined_way() {
    let rules = Rules::new(BASE).and(
        "run t ⇓ n\njudgment t ⇓ n   gives n\n\n─── Num\nn ⇓ n\n\n\
         t₁ ⇓ n₁    t₂ ⇓ n₂    n₂ = 0    fault \"`{t₂}` is zero\" at t₂\n─── Zero\nt₁ / t₂ ⇓ n\n\n\
         t₁ ⇓ n₁    t₂ ⇓ n₂    n₂ ≠ 0    n₁ < 9 or fault \"too large\"\n─── Div\nt₁ / t₂ ⇓ ⟦n₁ / n₂⟧",
    );
    for rules in rules.both_ways() {
        rules.prints("run", &[("8 / 2", "4")]);
        let fault = |program| rules.errors("run --message-format short", program, 1);
        assert!(
            fault("8 / (0 / 1)").contains("error[Zero]: fault: `0 / 1` is zero"),
            "{}",
            fault("8 / (0 / 1)")
        );
        assert!(fault("9 / 1").contains("error[Div]: fault: too large"), "{}", fault("9 / 1"));
        assert_eq!(rules.wrong_line("1 / 0 ⇓ 1   by Zero\n  1 ⇓ 1   by Num\n  0 ⇓ 0   by Num"), 1);
    }
}

#[test]
fn a_slip_is_reported_at_its_place() {
    is_refused("not (t normal or t norml)", "`norml` is neither a token");
    is_refused("not (t normal or Γ ⊢ t T)", ":18: error[phrase]");
    is_refused("not t₂ normal", "nothing gives `t₂` a value");
    is_refused("∀t. t normal", "`t` has a value already");
    is_refused("∃t′ ⊇ t. t′ normal", "only a context or a store can be extended");
    is_refused("fault t", "`fault` takes a message");
}

/// What `soundness` says of a property, and its status.
fn claim(premises: &str, conclusion: &str) -> (i32, String) {
    let rules = Rules::new(BASE).and(&format!("property\n\n{premises}\n─── Claim\n{conclusion}"));
    let seen = rules.ask("soundness --seed 1 --tests 60", "");
    // One claim need not reach every rule.
    let status = if seen.err.starts_with("error[unreached]") { 0 } else { seen.status };
    (status, seen.out + &seen.err)
}

#[test]
fn properties_have_connectives_and_quantifiers() {
    for (premises, conclusion, status) in [
        ("∅ ⊢ t : T    not t normal", "∃t′. t ⟶ t′ and ∅ ⊢ t′ : T", 0),
        ("∅ ⊢ t : T", "∃t′. t ⟶ t′ or t = t′", 0),
        ("∅ ⊢ t : T", "∃t′. t ⟶ t′ and t′ normal", 1),
        ("∅ ⊢ t : T", "t ⟶ t′ implies ∅ ⊢ t′ : T", 0),
        ("∅ ⊢ t : T", "t ⟶ t′ implies t′ normal", 1),
        ("∅ ⊢ t : T", "(t normal or T = int) and not t = x", 0),
        ("Γ ⊢ t : T", "∀x ∈ FV(t). Γ ⊢ x : T′", 0),
        ("Γ ⊢ t : T", "∀x ∈ dom(Γ). Γ ⊢ x : T", 1),
        ("Γ ⊢ t : T", "∃Δ ⊇ ∅. Δ ⊢ t : T", 0),
        ("Γ ⊢ t : T    Γ ⊢ t′ : T′", "∃Δ ⊇ Γ. Δ ⊢ t + t′ : int", 1),
    ] {
        let (seen, report) = claim(premises, conclusion);
        assert_eq!(seen, status, "{conclusion}\n{report}");
    }
}

#[test]
fn a_store_typing_grows_by_what_the_rest_needs() {
    let book = Rules::at("examples/textbook/references.rules");
    let step = "relation t | μ | Σ keeps T\n\n∃Σ′ ⊇ Σ. ∅ | Σ′ ⊢ t : T and ∅ | Σ′ ⊢ μ\n─── Keeps\nt | μ | Σ keeps T";
    let rules = Rules(book.0.replace("\nproperty\n", &format!("\n{step}\n\nproperty\n")));
    rules.proves("derive", &["1 | 0 ↦ unit, 1 ↦ 0 | 0 ↦ Unit keeps Ref Ref Unit"]);
    rules.refutes(
        "derive",
        &[
            "1 | 0 ↦ unit, 1 ↦ 0 | 0 ↦ Unit keeps Ref Unit",
            "0 | 0 ↦ unit | 0 ↦ Ref Unit keeps Ref Unit",
        ],
    );
}

#[test]
fn programs_are_generated_through_connectives() {
    let rules = ok_if("Γ ⊢ t : T    not t normal    T = int or T = bool").and("check ∅ ⊢ t ok");
    let programs = rules.output("generate --seed 1 --count 5", "");
    assert!(programs.lines().all(|program| program.contains('+')), "{programs}");
}
