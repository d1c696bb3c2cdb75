//! Systems from textbooks, as they are printed there.

use crate::common::rules::Rules;

/// Addition and multiplication, after Igarashi's Concepts of Programming Languages.
pub fn naturals() -> Rules {
    Rules::new(
        "language Nat
syntax
  number n ::= Z | S(n)
  expression e ::= n | e + e | e * e | (e) @group
precedence
  left +
  left *
relation n₁ plus n₂ is n₃

--- P-Zero
Z plus n is n

n₁ plus n₂ is n
--- P-Succ
S(n₁) plus n₂ is S(n)

relation n₁ times n₂ is n₃

--- T-Zero
Z times n is Z

n₁ times n₂ is n₃    n₂ plus n₃ is n₄
--- T-Succ
S(n₁) times n₂ is n₄

relation e ⟶ e′   gives e′

n₁ plus n₂ is n₃
--- R-Plus
n₁ + n₂ ⟶ n₃

n₁ times n₂ is n₃
--- R-Times
n₁ * n₂ ⟶ n₃

e₁ ⟶ e₁′
--- R-PlusL
e₁ + e₂ ⟶ e₁′ + e₂

e₂ ⟶ e₂′
--- R-PlusR
e₁ + e₂ ⟶ e₁ + e₂′

relation e ⟶* e′   gives e′

--- MR-Zero
e ⟶* e

e ⟶ e′
--- MR-One
e ⟶* e′

e ⟶* e₁    e₁ ⟶* e₂
--- MR-Multi
e ⟶* e₂
",
    )
}

/// The untyped lambda calculus with full beta reduction.
pub fn lambda() -> Rules {
    Rules::new(
        "language Lambda
syntax
  name x ::= NAME
  term t ::= x | λx. t  binds x in t
     | t t @App
     | (t) @group
precedence
  prefix λ
  left @App
relation t ⟶ t′   gives t′

--- Beta
(λx. t₁) t₂ ⟶ [x ↦ t₂]t₁

t₁ ⟶ t₁′
--- App1
t₁ t₂ ⟶ t₁′ t₂

t₂ ⟶ t₂′
--- App2
t₁ t₂ ⟶ t₁ t₂′

t ⟶ t′
--- Abs
λx. t ⟶ λx. t′

relation t ⟶* t′   gives t′

--- Refl
t ⟶* t

t ⟶ t₁    t₁ ⟶* t₂
--- Step
t ⟶* t₂
",
    )
}

/// Arithmetic in which `or` is a choice.
pub fn choice() -> Rules {
    Rules::new(
        "language Choice
syntax
  numeral n ::= INTEGER
  expression e ::= n | e or e | e + e | even(e) | (e) @group
precedence
  left or
  left +
check e ⇓ n
run e ⇓ n
relation e ⇓ n   gives n

--- Numeral
n ⇓ n

e₁ ⇓ n
--- Left
e₁ or e₂ ⇓ n

e₂ ⇓ n
--- Right
e₁ or e₂ ⇓ n

e₁ ⇓ n₁    e₂ ⇓ n₂
--- Add
e₁ + e₂ ⇓ ⟦n₁ + n₂⟧

e ⇓ n    ⟦n % 2⟧ = 0
--- Even
even(e) ⇓ n
",
    )
}

/// Regular expressions. A concatenation must guess where to split its word.
pub fn regular() -> Rules {
    Rules::new(
        r#"language Regular
syntax
  letter l ::= a | b
  word w ::= ε | l w @list
  expression r ::= l | r . r | r + r | r * | (r) @group
precedence
  left +
  left .
  postfix *
relation w₁ and w₂ make w

--- Empty
ε and w make w

w₁ and w₂ make w
--- Letter
l w₁ and w₂ make l w

relation r matches w

--- One
l matches l

w₁ and w₂ make w    r₁ matches w₁    r₂ matches w₂
--- Then
r₁ . r₂ matches w

r₁ matches w
--- Left
r₁ + r₂ matches w

r₂ matches w
--- Right
r₁ + r₂ matches w

--- None
r * matches ε

w₁ and w₂ make w    r matches w₁    r * matches w₂
--- More
r * matches w
"#,
    )
}

/// The subtyping example, with pairs.
pub fn pairs() -> Rules {
    let base = crate::example("subtyping").0;
    let grammar = base
        .replace("| T → T |", "| T → T | T × T |")
        .replace("| (t)   ", "| {t, t} | fst(t)\n    | (t)   ")
        .replace("  left   @App", "  left   ×\n  left   @App");
    let rules = "S₁ <: T₁    S₂ <: T₂\n--- S-Pair\nS₁ × S₂ <: T₁ × T₂

Γ ⊢ t₁ : T₁    Γ ⊢ t₂ : T₂\n--- T-Pair\nΓ ⊢ {t₁, t₂} : T₁ × T₂

Γ ⊢ t : T₁ × T₂\n--- T-First\nΓ ⊢ fst(t) : T₁\n\nrelation t ⟶ t′";
    Rules(grammar.replace("relation t ⟶ t′", rules))
}

/// A sequent calculus, in which most rules nearly fit every goal.
pub fn sequents() -> Rules {
    Rules::new(
        "language Sequents
syntax
  atom P ::= p | q
  formula A, B ::= P | ¬A | A ∧ B | A ∨ B | (A) @group
  formulas Γ, Δ ::= ε | A, Γ @list
precedence
  left ∨
  left ∧
  prefix ¬
relation Γ ⇒ Δ

--- Axiom
A, Γ ⇒ A, Δ

Γ ⇒ A, Δ
--- NotL
¬A, Γ ⇒ Δ

A, Γ ⇒ Δ
--- NotR
Γ ⇒ ¬A, Δ

A, B, Γ ⇒ Δ
--- AndL
A ∧ B, Γ ⇒ Δ

Γ ⇒ A, Δ    Γ ⇒ B, Δ
--- AndR
Γ ⇒ A ∧ B, Δ

A, Γ ⇒ Δ    B, Γ ⇒ Δ
--- OrL
A ∨ B, Γ ⇒ Δ

Γ ⇒ A, B, Δ
--- OrR
Γ ⇒ A ∨ B, Δ

Γ ⇒ Δ
--- WeakenL
A, Γ ⇒ Δ

Γ ⇒ Δ
--- WeakenR
Γ ⇒ A, Δ

B, A, Γ ⇒ Δ
--- SwapL
A, B, Γ ⇒ Δ

Γ ⇒ B, A, Δ
--- SwapR
Γ ⇒ A, B, Δ",
    )
}
