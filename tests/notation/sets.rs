//! Sets of names, of keys and of formulas.

use crate::common::rules::Rules;

const STORES: &str = "syntax
  name x, y ::= NAME
  numeral n ::= INTEGER
  term t ::= x | λx. t  binds x in t
    | t t @App | (t) @group
  store μ ::= x ↦ n
  typing Σ ::= x ↦ t
precedence
  prefix λ
  left @App
judgment μ; μ′; Σ ⊢ t";

const SEQUENTS: &str = "syntax
  atom p ::= NAME
  formula A, B ::= p | ¬A | A ∧ A | A ∨ A | A → A | (A) @group
  formulas Γ, Δ ::= ∅ | Γ, A
precedence
  right →
  left ∨
  left ∧
  prefix ¬
relation Γ ⊢ Δ

─── Ax
Γ, A ⊢ A, Δ

Γ ⊢ A, Δ
─── ¬L
Γ, ¬A ⊢ Δ

Γ, A ⊢ Δ
─── ¬R
Γ ⊢ ¬A, Δ

Γ, A, B ⊢ Δ
─── ∧L
Γ, A ∧ B ⊢ Δ

Γ ⊢ A, Δ    Γ ⊢ B, Δ
─── ∧R
Γ ⊢ A ∧ B, Δ

Γ, A ⊢ Δ    Γ, B ⊢ Δ
─── ∨L
Γ, A ∨ B ⊢ Δ

Γ ⊢ A, B, Δ
─── ∨R
Γ ⊢ A ∨ B, Δ

Γ ⊢ A, Δ    Γ, B ⊢ Δ
─── →L
Γ, A → B ⊢ Δ

Γ, A ⊢ B, Δ
─── →R
Γ ⊢ A → B, Δ";

/// The condition prints as it is written, holds of the first goal and fails of the second.
#[track_caller]
fn check(condition: &str, holds: &str, fails: &str) {
    let rules = Rules::new(STORES).and(&format!("{condition}\n─── Rule\nμ; μ′; Σ ⊢ t"));
    let sheet = rules.output("rules", "");
    assert!(sheet.contains(&condition.replace('`', "")), "{sheet}");
    let keyboard = [("⊆", "subseteq"), ("⊇", "supseteq"), ("∪", "cup"), ("∖", "setminus")];
    let spelt =
        keyboard.iter().fold(condition.to_owned(), |text, (sign, word)| text.replace(sign, word));
    let spelt = Rules::new(STORES).and(&format!("{spelt}\n─── Rule\nμ; μ′; Σ ⊢ t"));
    for rules in rules.both_ways().into_iter().chain([spelt]) {
        rules.proves("derive", &[holds]);
        rules.refutes("derive", &[fails]);
    }
}

#[test]
fn domains_are_sets() {
    let (two, one) = ("a:1, b:2; ∅; b:f, a:g ⊢ t", "a:1, b:2; ∅; b:f ⊢ t");
    let [two, one] = [two, one].map(|goal| goal.replace("⊢ t", "⊢ b"));
    check("dom(μ) = dom(Σ)", &two, &one);
    check("dom(μ) ⊆ dom(Σ)", &two, &one);
    check("dom(Σ) ⊇ dom(μ)", &two, &one);
    check("dom(μ) ∖ dom(Σ) = ∅", &two, &one);
    check("dom(μ) ∩ dom(Σ) = {`b`}", &one, &two);
    check("dom(Σ) ∪ {`c`, `b`} = {`b`, `c`}", &one, &two);
    check("`a` ∉ dom(Σ) ∪ dom(μ′)", &one, &two);
}

#[test]
fn contexts_include_and_join_each_other() {
    check("μ ⊆ μ′", "a:1; b:2, a:1; ∅ ⊢ f", "a:1; b:2, a:3; ∅ ⊢ f");
    check("μ ∪ μ′ = μ′", "a:1; b:2, a:1; ∅ ⊢ f", "a:1; a:3; ∅ ⊢ f");
    check("μ ∖ `a` = μ′", "a:1, b:2; b:2; ∅ ⊢ f", "a:1; a:1; ∅ ⊢ f");
}

#[test]
fn free_names_are_a_set() {
    check("FV(t) = ∅", "∅; ∅; ∅ ⊢ λa. a", "∅; ∅; ∅ ⊢ (λa. a) a");
    check("FV(t) ⊆ dom(μ)", "b:1; ∅; ∅ ⊢ λa. a b b", "a:1; ∅; ∅ ⊢ λa. a b");
    check("`a` ∈ FV(Σ)", "∅; ∅; b:a ⊢ f", "∅; ∅; b:λa. a ⊢ f");
}

#[test]
fn either_side_of_a_sequent_is_a_set_and_may_be_empty() {
    let rules = Rules::new(SEQUENTS);
    let theorems =
        ["⊢ p ∨ ¬p", "p ∧ ¬p ⊢", "p, q ⊢ r, q ∧ p", "⊢ ((p → q) → p) → p", "¬(p ∧ q) ⊢ ¬p ∨ ¬q"];
    rules.proves("derive", &theorems);
    rules.refutes("derive", &["p ∨ q ⊢ p", "⊢", "p → q ⊢ q → p"]);
    assert!(rules.output("rules", "").contains("Γ, A ⊢ A, Δ"));
}

#[test]
fn order_and_repetition_do_not_count_in_a_written_sequent() {
    let rules = Rules::new(SEQUENTS);
    rules.output("verify", "r, p ∧ q ⊢ q   by ∧L\n  q, q, p, r ⊢ q   by Ax");
    rules.output("verify", "p ∧ q, r ∧ s ⊢ q   by ∧L\n  r ∧ s, p ∧ q, q, p ⊢ q   by Ax");
    assert_eq!(rules.wrong_line("r, p ∧ q ⊢ q   by ∧L\n  p, q ⊢ q   by Ax"), 1);
    assert_eq!(rules.wrong_line("r, p ⊢ q   by Ax"), 1);
}

#[test]
fn a_rule_may_guess_a_member_and_split_a_set() {
    let rules = Rules::new(SEQUENTS).and("Γ ⊢ A, Δ    Γ′, A ⊢ Δ′\n─── Cut\nΓ, Γ′ ⊢ Δ, Δ′");
    rules.proves("derive", &["p ∧ q ⊢ q"]);
    let cut = "p ∧ q, r ⊢ q ∨ s   by Cut
  p ∧ q ⊢ q   by ∧L
    p, q ⊢ q   by Ax
  q, r ⊢ q ∨ s   by ∨R
    r, q ⊢ s, q   by Ax";
    rules.output("verify", cut);
    assert_eq!(rules.wrong_line(&cut.replacen(", r ⊢", " ⊢", 1)), 1);
}

#[test]
fn a_sort_stays_plain_syntax_if_its_rules_can_be_read_so() {
    let file = "syntax\n  atom p ::= NAME\n  list Γ ::= ∅ | Γ, p\n\
                relation Γ ⊢ p\n\n─── Last\nΓ, p ⊢ p";
    Rules::new(file).refutes("derive", &["∅, a, b ⊢ a"]);
    Rules::new(&file.replacen("Γ, p", "Γ, p @set", 1)).proves("derive", &["a, b ⊢ a"]);
}

#[test]
fn a_judgment_may_give_a_set() {
    let rules = Rules::new(
        "syntax
  name x ::= NAME
  term t ::= x | t + t | let x in t
  names L ::= ∅ | L, x
precedence
  prefix let
  left +
judgment t uses L gives L

─── Var
x uses {x}

t₁ uses L₁    t₂ uses L₂
─── Add
t₁ + t₂ uses L₁ ∪ L₂

t uses L
─── Let
let x in t uses L ∖ {x}",
    );
    for rules in rules.both_ways() {
        rules.proves("derive", &["a + b + a uses b, a", "let a in a + b uses {b}"]);
        rules.refutes("derive", &["a + b uses a"]);
    }
}

#[test]
fn a_premise_may_range_over_a_set() {
    check("∀x ∈ FV(t). x ∈ dom(μ)", "b:1; ∅; ∅ ⊢ λa. a b", "a:1; ∅; ∅ ⊢ λa. a b");
    check("∃x ∈ dom(μ) ∖ dom(Σ). x ∈ FV(t)", "a:1, b:1; ∅; a:f ⊢ b", "a:1, b:1; ∅; a:f ⊢ a");
}
