//! Contexts that are declared by their entries, and rules that take contexts apart.

use crate::common::rules::Rules;

const BOUNDED: &str = "syntax
  name x ::= NAME
  tyvar X ::= NAME
  type T ::= X | Top
  term t ::= x | X bounded | X declared
  context Γ ::= · | Γ, x:T | Γ, X <: T | Γ, X
judgment Γ ⊢ t : T gives T

x:T ∈ Γ
─── Var
Γ ⊢ x : T

X <: T ∈ Γ
─── Bounded
Γ ⊢ X bounded : T

X ∈ Γ
─── Declared
Γ ⊢ X declared : Top";

const NAMES: &str = "syntax
  name x, y ::= NAME
  type A ::= I | J
  term e ::= x | ⟨e, e⟩
  context Γ, Δ ::= x ↦ A";

#[test]
fn a_context_may_have_several_kinds_of_entry() {
    for rules in Rules::new(BOUNDED).both_ways() {
        let goals = ["a : B", "B bounded : C", "C declared : Top"];
        for goal in goals {
            rules.proves("derive", &[&format!("·, C, B <: C, a:B ⊢ {goal}")]);
        }
        for goal in ["B : ?", "a bounded : ?", "B declared : ?"] {
            rules.refutes("derive", &[&format!("C, B <: C, a:B ⊢ {goal}")]);
        }
        assert!(rules.output("rules", "").contains("∅ | Γ, x:T | Γ, X <: T | Γ, X"));
    }
}

#[test]
fn an_extension_may_add_a_kind_of_entry() {
    let base = BOUNDED.replace(" | Γ, X <: T", "").replace("X <: T ∈ Γ", "X:T ∈ Γ");
    let more = "extends base.rules\nsyntax\n  context Γ ::= … | Γ, X <: T\n\n\
                X <: T ∈ Γ\n─── Bounded\nΓ ⊢ X bounded : T";
    let files = [("base.rules", &*base), ("more.rules", more)];
    let goal = "B <: Top ⊢ B bounded : Top";
    let seen = crate::common::twhile_with(&files, &["derive", "--rules", "more.rules", goal]);
    assert_eq!(seen.status, 0, "{}", seen.err);
}

#[test]
fn a_conclusion_may_match_a_context() {
    for (context, allows_more) in [("x:A", false), ("Γ, x:A", true), ("Γ, x:A, Δ", true)] {
        let rule = format!("judgment Γ ⊢ e : A gives A\n\n─── Var\n{context} ⊢ x : A");
        for rules in Rules::new(NAMES).and(&rule).both_ways() {
            rules.proves("derive", &["a:J ⊢ a : J"]);
            rules.refutes("derive", &["b:J ⊢ a : ?", "⊢ a : ?"]);
            let status = rules.ask("derive", "a:J, b:I ⊢ a : J").status;
            assert_eq!(status, i32::from(!allows_more), "{context}");
        }
    }
}

#[test]
fn a_rule_may_go_on_with_what_is_left_of_a_context() {
    let rules = Rules::new(NAMES).and(
        "judgment Γ ⊢ e ⊣ Δ gives Δ\n\n─── Var\nΓ, x:A ⊢ x ⊣ Γ\n\n\
         Γ ⊢ e₁ ⊣ Γ′    Γ′ ⊢ e₂ ⊣ Δ\n─── Pair\nΓ ⊢ ⟨e₁, e₂⟩ ⊣ Δ",
    );
    for rules in rules.both_ways() {
        rules.proves("derive", &["a:I, b:J, c:I ⊢ ⟨c, a⟩ ⊣ b:J"]);
        rules.refutes("derive", &["a:I ⊢ ⟨a, a⟩ ⊣ ?"]);
    }
}

#[test]
fn a_split_is_found_where_the_premises_leave_it_open() {
    let rules = Rules::new(NAMES).and(
        "relation Γ ⊢ e\n\n─── Var\nΓ, x:A ⊢ x\n\nΓ ⊢ e₁    Δ ⊢ e₂\n─── Pair\nΓ, Δ ⊢ ⟨e₁, e₂⟩",
    );
    rules.proves("derive", &["a:I, b:J, c:I, d:I ⊢ ⟨⟨c, a⟩, b⟩"]);
    rules.refutes("derive", &["a:I, b:J ⊢ ⟨a, a⟩"]);
}

#[test]
fn a_judgment_cannot_choose_a_split() {
    let rules =
        Rules::new(NAMES).and("judgment Γ ⊢ e\n\nΓ ⊢ e₁    Δ ⊢ e₂\n─── Pair\nΓ, Δ ⊢ ⟨e₁, e₂⟩");
    assert!(rules.errors("rules", "", 2).contains("declare the form with `relation`"));
}
