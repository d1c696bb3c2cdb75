//! Substitution and lookups, as books write them.

use crate::common::rules::Rules;

const LAMBDA: &str = "syntax
  name x, y ::= NAME | this
  tyvar X ::= NAME
  type T ::= X | Unit | T → T | ∀X. T  binds X in T
    | (T) @group
  term t, u ::= x | unit | λx:T. t  binds x in t
    | t t @App | λX. t  binds X in t
    | t [T] @Inst | ⟨t, t⟩ | (t) @group
  value v ::= unit | λx:T. t
precedence
  prefix λ ∀
  right →
  left @App @Inst
judgment t ⟶ t′ gives t′";

const STORES: &str = "syntax
  name x ::= NAME
  numeral n ::= INTEGER
  expression a ::= n | x | a + a
  assertion P ::= a = a | P ∧ P
  store s ::= x ↦ n
precedence
  left ∧
  left +";

#[test]
fn four_notations_are_one_substitution_and_print_as_written() {
    for form in ["[x ↦ v]t", "t[x ↦ v]", "[v/x]t", "t[v/x]"] {
        let rules = Rules::new(LAMBDA).and(&format!("─── Beta\n(λx:T. t) v ⟶ {form}"));
        assert!(rules.output("rules", "").contains(&format!("⟶ {form}")), "{form}");
        let goal = "(λf:Unit. λy:Unit. ⟨f, λf:Unit. f⟩) (λz:Unit. y) ⟶ ";
        for rules in rules.both_ways() {
            rules.proves("derive", &[&format!("{goal}λw:Unit. ⟨λz:Unit. y, λf:Unit. f⟩")]);
            rules.refutes("derive", &[&format!("{goal}λy:Unit. ⟨λz:Unit. y, λf:Unit. f⟩")]);
        }
    }
}

#[test]
fn substitution_follows_sorts() {
    let rules = Rules::new(LAMBDA).and(
        "─── Inst\n(λX. t) [T] ⟶ [X |-> T]t\n\n\
         judgment T at T′ is T″ gives T″\n\n─── At\n∀X. T at T′ is T[T′/X]",
    );
    rules.proves("derive", &["(λa. λb:a. ⟨a, b⟩) [Unit] ⟶ λb:Unit. ⟨a, b⟩"]);
    rules.proves("derive", &["(λa. a) [b] ⟶ a", "∀a. ∀b. a → b at b is ∀c. b → c"]);
}

#[test]
fn a_phrase_of_the_wrong_sort_cannot_replace_a_name() {
    let rules = Rules::new(LAMBDA).and("─── Inst\n(λx:T. t) u ⟶ [x ↦ T → T]⟨t, T → T⟩");
    assert!(rules.errors("rules", "", 2).contains("error[phrase]"));
}

#[test]
fn replacements_are_simultaneous_and_a_token_may_be_a_variable() {
    let rules = Rules::new(LAMBDA).and("─── Swap\n⟨⟨x, y⟩, t⟩ ⟶ [x ↦ y, y ↦ x, this ↦ unit]t");
    for rules in rules.both_ways() {
        rules.proves("derive", &["⟨⟨a, b⟩, a b this⟩ ⟶ b a unit"]);
        rules.proves("derive", &["⟨⟨a, b⟩, λa:Unit. a b⟩ ⟶ λc:Unit. c a"]);
    }
}

#[test]
fn a_language_without_binders_has_substitution() {
    let rules = Rules::new(STORES)
        .and("judgment x := a needs P′ for P gives P′\n\n─── Assign\nx := a needs P[x ↦ a] for P");
    rules.proves("derive", &["i := i + 1 needs i + 1 = j ∧ j = i + 1 for i = j ∧ j = i"]);
}

#[test]
fn a_lookup_may_stand_in_a_phrase_and_in_arithmetic() {
    let rules = Rules::new(STORES).and(
        "judgment s ⊢ a ⇓ n gives n\n\n─── Var\ns ⊢ x ⇓ s(x)\n\n\
         n′ = ⟦s(x) + n⟧\n─── Add\ns ⊢ x + n ⇓ n′",
    );
    for goal in ["i ↦ 2 ⊢ j ⇓ ?", "i ↦ 2 ⊢ j + 3 ⇓ ?"] {
        let errors = rules.errors("derive", goal, 1);
        assert!(errors.contains("`j` is not bound"), "{errors}");
    }
    for rules in rules.both_ways() {
        rules.proves("derive", &["i ↦ 2 ⊢ i ⇓ 2", "i ↦ 2 ⊢ i + 3 ⇓ 5"]);
        rules.refutes("derive", &["i ↦ 2 ⊢ j ⇓ ?", "i ↦ 2 ⊢ j + 3 ⇓ ?", "i ↦ 2 ⊢ i ⇓ 3"]);
        assert_eq!(rules.wrong_line("i ↦ 2 ⊢ i ⇓ 3   by Var"), 1);
    }
}

#[test]
fn contexts_print_as_the_rules_write_them() {
    let rules = Rules::new(STORES).and(
        "judgment s ⊢ a ⊣ s′ gives s′\n\nx:n ∈ s\n─── Var\ns ⊢ x ⊣ [x ↦ ⟦n + 1⟧]s\n\n\
         s, x:n ⊢ x ⊣ s′\n─── Add\ns ⊢ x + n ⊣ (s′, x ↦ n)",
    );
    let sheet = rules.output("rules", "");
    for form in ["x:n ∈ s", "[x ↦ ⟦n + 1⟧]s", "s, x:n ⊢ x", "(s′, x ↦ n)"] {
        assert!(sheet.contains(form), "{form}\n{sheet}");
    }
    for rules in rules.both_ways() {
        rules.proves("derive", &["i ↦ 2 ⊢ i ⊣ i ↦ 3", "⊢ i + 7 ⊣ i ↦ 7"]);
        assert!(rules.output("derive", "i ↦ 2 ⊢ i ⊣ ?").contains("i:2 ∈ s₁"));
        rules.output("verify --strict", "i:2 ⊢ i ⊣ i:3   by Var\n  {i ↦ 2}(i) = 2");
    }
}
