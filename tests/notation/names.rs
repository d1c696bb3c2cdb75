//! The conventions on bound names, and new names and locations.

use crate::common::rules::Rules;

const LAMBDA: &str = "syntax
  name x, y ::= NAME
  location l ::= INTEGER
  term t ::= x | l | new | λx. t  binds x in t
    | t t @App | (t) @group
  context Γ ::= x ↦ l
  store μ ::= l ↦ t
precedence
  prefix λ
  left @App";

const LOGIC: &str = "syntax
  name x, y ::= NAME
  term t ::= x | 0
  formula A, B ::= P(t) | A → A | ∀x. A  binds x in A
    | (A) @group
  hypotheses Γ ::= ∅ | Γ, A
precedence
  prefix ∀
  right →
relation Γ ⊢ A

A ∈ Γ
─── Hyp
Γ ⊢ A

Γ, A ⊢ B
─── →I
Γ ⊢ A → B

Γ ⊢ A    x ∉ FV(Γ)
─── ∀I
Γ ⊢ ∀x. A";

const BOUNDED: &str = "syntax
  name x ::= NAME
  tyvar X, Y ::= NAME
  type S, T, U ::= X | Top | T → T | ∀X<:T₁. T₂  binds X in T₂
     | {∃X, T}  binds X in T
     | (T) @group
  term t ::= x | λx:T. t  binds x in t
     | λX<:T. t  binds X in t
     | let {X, x} = t₁ in t₂  binds X in t₂  binds x in t₂
     | multi(x̄:T̄) t  binds x̄ in t
     | (t) @group
  context Γ ::= ∅ | Γ, x:T | Γ, X<:T
precedence
  prefix λ ∀ let multi
  right →
check ∅ ⊢ t : T
judgment Γ ⊢ t : T gives T

x:T ∈ Γ
─── T-Var
Γ ⊢ x : T

Γ, x:T₁ ⊢ t : T₂
─── T-Abs
Γ ⊢ λx:T₁. t : T₁ → T₂

Γ, x̄:T̄ ⊢ t : T
─── T-Multi
Γ ⊢ multi(x̄:T̄) t : T

Γ, X<:T₁ ⊢ t : T₂
─── T-TAbs
Γ ⊢ λX<:T₁. t : ∀X<:T₁. T₂

Γ ⊢ t₁ : {∃X, T₁₂}    Γ, X<:Top, x:T₁₂ ⊢ t₂ : T₂    X ∉ FV(T₂)
─── T-Unpack
Γ ⊢ let {X, x} = t₁ in t₂ : T₂

relation Γ ⊢ S <: T

─── S-Top
Γ ⊢ S <: Top

─── S-Refl
Γ ⊢ X <: X

X<:U ∈ Γ    Γ ⊢ U <: T
─── S-Var
Γ ⊢ X <: T

Γ ⊢ T₁ <: S₁    Γ ⊢ S₂ <: T₂
─── S-Arrow
Γ ⊢ S₁ → S₂ <: T₁ → T₂

Γ, X<:U ⊢ S₂ <: T₂
─── S-All
Γ ⊢ ∀X<:U. S₂ <: ∀X<:U. T₂";

#[test]
fn a_binder_is_renamed_where_its_name_is_free_in_the_goal() {
    for file in [LOGIC, &LOGIC.replace("    x ∉ FV(Γ)", "")] {
        let rules = Rules::new(file);
        rules.proves("derive", &["P(a) ⊢ ∀a. P(a) → P(a)"]);
        rules.refutes("derive", &["P(a) ⊢ ∀a. P(a)"]);
        assert_eq!(rules.wrong_line("P(a) ⊢ ∀a. P(a)   by ∀I\n  P(a) ⊢ P(a)   by Hyp"), 1);
        let proof = "P(a) ⊢ ∀a. P(a) → P(a)   by ∀I
  P(a) ⊢ P(z) → P(z)   by →I
    P(z), P(a) ⊢ P(z)   by Hyp";
        rules.output("verify", proof);
    }
}

#[test]
fn hiding_a_name_renames_nothing_where_it_is_harmless() {
    let rules = Rules::new(LAMBDA)
        .and("judgment Γ ⊢ t\n\nx ∈ dom(Γ)\n─── Var\nΓ ⊢ x\n\nΓ, x:0 ⊢ t\n─── Abs\nΓ ⊢ λx. t");
    assert!(!rules.output("derive", "⊢ λa. λa. a").contains("a1"));
}

#[test]
fn a_condition_that_recalls_the_convention_is_met_by_renaming() {
    let file = "judgment Γ ⊢ t\n\nx ∈ dom(Γ)\n─── Var\nΓ ⊢ x\n\n\
                x ∉ dom(Γ)\nΓ, x:0 ⊢ t\n─── Abs\nΓ ⊢ λx. t";
    for rules in Rules::new(LAMBDA).and(file).both_ways() {
        rules.proves("derive", &["⊢ λa. λa. a"]);
    }
    let strict = file.replace("x ∉ dom(Γ)", "x ∉ dom(Γ)   else \"`{x}` is declared twice\"");
    assert!(Rules::new(LAMBDA).and(&strict).errors("derive", "⊢ λa. λa. a", 1).contains("twice"));
}

#[test]
fn substitution_by_equations_avoids_capture() {
    let rules = Rules::new(LAMBDA).and(
        "function sub(t, x, t′) = t″
  sub(x, x, t) = t
  sub(y, x, t) = y
  sub(t₁ t₂, x, t) = sub(t₁, x, t) sub(t₂, x, t)
  sub(λy. t₁, x, t) = λy. sub(t₁, x, t)

judgment t ⟶ t′ gives t′

─── Beta
(λx. t₁) t₂ ⟶ sub(t₁, x, t₂)",
    );
    rules.proves("derive", &["(λa. λb. a b) b ⟶ λc. b c", "(λa. λa. a) b ⟶ λa. a"]);
}

#[test]
fn fresh_gives_a_name_that_the_goal_has_nowhere() {
    let eta = "judgment t ⟶ t′ gives t′\n\nfresh x    fresh y\n─── Eta\nt ⟶ λx. λy. t x y";
    for rules in Rules::new(LAMBDA).and(eta).both_ways() {
        assert!(rules.output("derive", "λx. x y ⟶ ?").contains("⟶ λx1. λy1. (λx. x y) x1 y1"));
        rules.proves("derive", &["f ⟶ ?", "x ⟶ λa. λb. x a b"]);
        rules.output("verify", "f ⟶ λa. λb. f a b   by Eta");
        rules.output("verify --strict", "f ⟶ λa. λb. f a b   by Eta\n  fresh a\n  fresh b");
        assert_eq!(rules.wrong_line("f ⟶ λf. λb. f f b   by Eta"), 1);
        assert_eq!(rules.wrong_line("f ⟶ λa. λa. f a a   by Eta"), 1);
    }
}

#[test]
fn a_fresh_name_may_stand_in_a_premise_alone() {
    let file = "judgment Γ ⊢ t\n\nx ∈ dom(Γ)\n─── Var\nΓ ⊢ x\n\n\
                fresh y    Γ, y:0 ⊢ [x ↦ y]t\n─── Abs\nΓ ⊢ λx. t";
    for rules in Rules::new(LAMBDA).and(file).both_ways() {
        rules.proves("derive", &["⊢ λa. λa. a"]);
        rules.output("verify", "b:1 ⊢ λa. a   by Abs\n  b:1, z:0 ⊢ z   by Var");
        assert_eq!(rules.wrong_line("b:1 ⊢ λa. a   by Abs\n  b:0 ⊢ b   by Var"), 1);
    }
}

#[test]
fn a_location_is_picked_and_any_other_will_do() {
    let new = "judgment t | μ ⟶ t′ | μ′ gives t′, μ′\n\n\
               l ∉ dom(μ)\n─── New\nnew t | μ ⟶ l | (μ, l ↦ t)";
    for rules in Rules::new(LAMBDA).and(new).both_ways() {
        assert!(rules.output("derive", "new a | 1 ↦ b ⟶ ? | ?").contains("⟶ 2 |"));
        assert_eq!(rules.output("derive --all", "new a | ∅ ⟶ ? | ?").lines().count(), 1);
        rules.proves("derive", &["new a | ∅ ⟶ ? | ?", "new a | ∅ ⟶ 7 | 7 ↦ a"]);
        rules.refutes("derive", &["new a | 7 ↦ b ⟶ 7 | ?"]);
        rules.output("verify", "new a | 0 ↦ b ⟶ 9 | 9 ↦ a, 0 ↦ b   by New");
        assert_eq!(rules.wrong_line("new a | 0 ↦ b ⟶ 0 | 0 ↦ a   by New"), 1);
    }
}

#[test]
fn a_binder_that_a_premise_gives_is_renamed_too() {
    let rules = Rules::new(
        &LOGIC.replace("Γ ⊢ A    x ∉ FV(Γ)", "B = ∀x. A    Γ ⊢ A").replace("Γ ⊢ ∀x. A", "Γ ⊢ B"),
    );
    rules.proves("derive", &["P(a) ⊢ ∀a. P(a) → P(a)"]);
    rules.refutes("derive", &["P(a) ⊢ ∀a. P(a)"]);
}

#[test]
fn a_written_sequent_may_choose_its_eigenvariable() {
    let syntax = LOGIC.split("relation").next().unwrap().replace("Γ ::=", "Γ, Δ ::=");
    let rules = Rules::new(&syntax).and(
        "relation Γ ⊢ Δ\n\n─── Ax\nΓ, A ⊢ A, Δ\n\nΓ, A ⊢ B, Δ\n─── →R\nΓ ⊢ A → B, Δ\n\n\
         Γ ⊢ A, Δ\n─── ∀R\nΓ ⊢ ∀x. A, Δ",
    );
    rules.proves("derive", &["P(a) ⊢ ∀a. P(a) → P(a)"]);
    assert_ne!(rules.ask("derive --fuel 2000", "P(a) ⊢ ∀a. P(a)").status, 0);
    let proof = "P(a) ⊢ ∀a. P(a) → P(a)   by ∀R
  P(a) ⊢ P(z) → P(z)   by →R
    P(z), P(a) ⊢ P(z)   by Ax";
    rules.output("verify", proof);
    assert_eq!(rules.wrong_line(&proof.replace('z', "a")), 1);
}

#[test]
fn two_binders_get_a_name_that_will_do_for_both() {
    let rules = Rules::new(BOUNDED);
    rules
        .proves("derive", &["A<:Top ⊢ ∀A<:A. A → A <: ∀B<:A. B → A", "⊢ ∀A<:Top. A <: ∀B<:Top. B"]);
    rules.refutes("derive", &["A<:Top ⊢ ∀A<:Top. A <: ∀B<:Top. A"]);
    let proof = "⊢ ∀A<:Top. A <: ∀B<:Top. B   by S-All\n  Z<:Top ⊢ Z <: Z   by S-Refl";
    rules.output("verify", proof);
}

#[test]
fn an_existential_is_opened_with_the_name_that_the_term_binds() {
    let rules = Rules::new(BOUNDED);
    let unpack = "λA<:Top. λa:A. λp:{∃B, B → A}. let {A, f} = p in";
    rules.proves("derive", &[&format!("⊢ {unpack} a : ∀C<:Top. C → {{∃D, D → C}} → C")]);
    rules.refutes("derive", &[&format!("⊢ {unpack} f : ?")]);
}

#[test]
fn a_declared_context_takes_a_sequence() {
    Rules::new(BOUNDED).proves("derive", &["⊢ multi(a:Top, b:Top → Top) b : Top → Top"]);
}

#[test]
fn a_quoted_type_variable_is_free_and_bound_like_a_name() {
    let rules = Rules::new(&BOUNDED.replace("X, Y ::= NAME", "X, Y ::= TYPEVAR"));
    let unpack = |body| format!("p:{{∃'a, 'a}} ⊢ let {{'b, x}} = p in {body} : ?");
    rules.refutes("derive", &[&unpack("x")]);
    rules.proves("derive", &[&unpack("p"), "∅ ⊢ λ'a<:Top. λx:'a. x : ∀'b<:Top. 'b → 'b"]);
}

#[test]
fn a_token_that_serves_as_a_variable_can_be_free() {
    let rules = Rules::new(
        "syntax
  tyvar X ::= A | B
  type T ::= X | Top | all(X, T)  binds X in T
judgment X avoids T

X ∉ FV(T)
─── Avoids
X avoids T",
    );
    rules.proves("derive", &["A avoids B", "A avoids Top", "A avoids all(A, A)"]);
    rules.refutes("derive", &["A avoids A", "A avoids all(B, A)"]);
}
