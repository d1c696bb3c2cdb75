//! Any right derivation is right, shortest or not, and a wrong one is wrong at its line.

use crate::{Rules, example, systems};

const DETOUR: &str = "∅ ⊢ (λx:Top. x) true : Top   by T-Sub
  Top <: Top   by S-Trans
    Top <: Top   by S-Top
    Top <: Top   by S-Refl
  ∅ ⊢ (λx:Top. x) true : Top   by T-App
    ∅ ⊢ true : Bool   by T-True
    ∅ ⊢ λx:Top. x : Bool → Top   by T-Sub
      Top → Top <: Bool → Top   by S-Arrow
        Top <: Top   by S-Refl
        Bool <: Top   by S-Top
      ∅ ⊢ λx:Top. x : Top → Top   by T-Abs
        x:Top ⊢ x : Top   by T-Var
          (x:Top)(x) = Top";

const CASES: &str = "⊢ p ∨ p → p   by →I
  p ∨ p ⊢ p   by ∨E
    p, p ∨ p ⊢ p   by ∧E₂
      p, p ∨ p ⊢ p ∨ p ∧ p   by Hyp
        p ∨ p ∧ p ∈ p, p ∨ p   by Here
    p ∨ p ⊢ p ∨ p   by Hyp
      p ∨ p ∈ p ∨ p   by Here
    p, p ∨ p ⊢ p   by Hyp
      p ∈ p, p ∨ p   by Here";

#[test]
fn a_detour_with_its_premises_in_any_order_is_right() {
    example("subtyping").output("verify --strict", DETOUR);
    example("less").output(
        "verify --strict",
        "Z < S(S(S(Z)))   by L-Trans
  S(S(Z)) < S(S(S(Z)))   by L-Succ
  Z < S(S(Z))   by L-Trans
    S(Z) < S(S(Z))   by L-Succ
    Z < S(Z)   by L-Succ",
    );
    systems::naturals().output(
        "verify --strict",
        "Z + Z ⟶* Z   by MR-Multi
  Z ⟶* Z   by MR-Zero
  Z + Z ⟶* Z   by MR-Multi
    Z + Z ⟶* Z   by MR-One
      Z + Z ⟶ Z   by R-Plus
        Z plus Z is Z   by P-Zero
    Z + Z ⟶* Z + Z   by MR-Zero",
    );
    example("deduction").output(
        "verify --strict",
        "⊢ p ∨ q → q ∨ p   by →I
  p ∨ q ⊢ q ∨ p   by ∨E
    q, p ∨ q ⊢ q ∨ p   by ∨I₁
      q, p ∨ q ⊢ q   by Hyp
        q ∈ q, p ∨ q   by Here
    p, p ∨ q ⊢ q ∨ p   by ∨I₂
      p, p ∨ q ⊢ p   by Hyp
        p ∈ p, p ∨ q   by Here
    p ∨ q ⊢ p ∨ q   by Hyp
      p ∨ q ∈ p ∨ q   by Here",
    );
}

#[test]
fn a_wrong_step_is_wrong_at_its_own_line() {
    for (right, wrong, line) in [
        ("Bool <: Top   by S-Top", "Bool <: Top   by S-Refl", 10),
        ("Bool <: Top   by S-Top", "Top <: Top   by S-Top", 8),
        ("    Top <: Top   by S-Top", "    Bool <: Top   by S-Top", 2),
        ("    Top <: Top   by S-Top\n", "", 2),
        ("true : Bool   by T-True", "true : Bool   by T-False", 6),
        ("Top   by T-App", "Top   by T-Sub", 5),
    ] {
        assert_eq!(
            example("subtyping").wrong_line(&DETOUR.replacen(right, wrong, 1)),
            line,
            "{wrong}"
        );
    }
    assert_eq!(example("deduction").wrong_line(CASES), 3);
    assert_eq!(systems::choice().wrong_line("1 or 2 ⇓ 2   by Left\n  2 ⇓ 2   by Numeral"), 1);
}

#[test]
fn a_premise_that_is_left_out_is_not_searched_for() {
    assert_eq!(example("less").wrong_line("Z < S(S(Z))   by L-Trans\n  Z < S(Z)   by L-Succ"), 1);
    assert_eq!(example("less").wrong_line("Z < S(S(Z))   by L-Trans"), 1);
}

#[test]
fn a_premise_may_rename_what_the_conclusion_binds_unless_that_captures() {
    let rules = Rules::new(
        "language Types
syntax
  tyvar X ::= NAME
  type S, T ::= X | ∀X. T  binds X in T
precedence
  prefix ∀
relation S ≡ T

─── Refl
T ≡ T

S ≡ T
─── All
∀X. S ≡ ∀X. T
",
    );
    for name in ["A", "C", "D"] {
        rules.output("verify", &format!("∀A. A ≡ ∀C. C by All\n  {name} ≡ {name} by Refl"));
    }
    assert_eq!(rules.wrong_line("∀A. A ≡ ∀C. B by All\n  B ≡ B by Refl"), 1);
}
