//! Derivations with solved types: `fresh`, `inst` and `gen`.

use expect_test::expect;
use twhile::verify::Grade::Wrong;

use twhile::{Language, Source};

use crate::{graded, passes};

const RULES: &str = "
syntax
  name       x ::= NAME
  expression e ::= x | one | [] | fun x -> e | let x = e in e | (e, e)
  type       τ ::= int | bool | τ list | τ * τ | τ -> τ | (τ) @group
  scheme     s ::= ∀τ
  context    Γ ::= x ↦ s

precedence
  right   ->
  none    *
  postfix list

check ∅ ⊢ e : τ

judgment Γ ⊢ e : τ   gives τ

─── T-Int
Γ ⊢ one : int

fresh τ
─── T-Nil
Γ ⊢ [] : τ list

Γ(x) = s    τ = inst(s)
─── T-Var
Γ ⊢ x : τ

fresh τ₁    Γ[x ↦ τ₁] ⊢ e : τ₂
─── T-Fun
Γ ⊢ fun x -> e : τ₁ -> τ₂

Γ ⊢ e₁ : τ₁    s = gen(Γ, τ₁)    Γ[x ↦ s] ⊢ e₂ : τ₂
─── T-Let
Γ ⊢ let x = e₁ in e₂ : τ₂

Γ ⊢ e₁ : τ₁    Γ ⊢ e₂ : τ₂
─── T-Pair
Γ ⊢ (e₁, e₂) : τ₁ * τ₂
";

pub fn language() -> Language {
    Language::load(Source::new("r", RULES)).unwrap()
}

#[test]
fn a_fresh_variable_is_any_type() {
    let ml = language();
    for t in ["'a", "int", "bool list"] {
        passes(&ml, &format!("|- fun x -> x : {t} -> {t} by T-Fun\n  x:{t} |- x : {t} by T-Var"));
    }
    graded(
        &ml,
        Wrong,
        "|- fun x -> x : int -> 'a by T-Fun\n  x:'a |- x : 'a by T-Var",
        expect![[r#"
        d:1:17: error[T-Fun]: wrong type by T-Fun: expected `'a -> 'a`, found `int -> 'a`
    "#]],
    );
}

#[test]
fn instantiation_is_matching() {
    let ml = language();
    passes(&ml, "f : forall 'a. 'a -> 'a |- f : 'b list -> 'b list by T-Var");
    graded(
        &ml,
        Wrong,
        "f : forall 'a. 'a -> 'a |- f : int -> bool by T-Var",
        expect![[r#"
        d:1:47: error[T-Var]: T-Var needs `τ = inst(∀'a. 'a -> 'a)`, but `int -> bool` is no instance of `∀'a. 'a -> 'a`
    "#]],
    );
    graded(
        &ml,
        Wrong,
        "f : forall 'a. 'a -> 'b |- f : int -> int by T-Var",
        expect![[r#"
        d:1:46: error[T-Var]: T-Var needs `τ = inst(∀'a. 'a -> 'b)`, but `int -> int` is no instance of `∀'a. 'a -> 'b`
    "#]],
    );
    graded(
        &ml,
        Wrong,
        "x : 'a |- x : int by T-Var",
        expect![[r#"
            d:1:22: error[T-Var]: T-Var needs `τ = inst('a)`, but `int` is no instance of `'a`
        "#]],
    );
}

fn let_empty(scheme: &str) -> String {
    format!(
        "|- let x = ([], []) in one : int by T-Let
           |- ([], []) : 'a list * 'b list by T-Pair
             |- [] : 'a list by T-Nil
             |- [] : 'b list by T-Nil
           x : {scheme} |- one : int by T-Int"
    )
}

#[test]
fn a_scheme_may_rename_its_variables_and_leave_some_free() {
    let ml = language();
    for scheme in [
        "∀'a. ∀'b. 'a list * 'b list",
        "∀'d. ∀'c. 'c list * 'd list",
        "∀'a. 'a list * 'b list",
        "gen(∅, 'a list * 'b list)",
    ] {
        passes(&ml, &let_empty(scheme));
    }
    graded(
        &ml,
        Wrong,
        &let_empty("∀'c. 'c"),
        expect![[r#"
        d:1:37: error[T-Let]: T-Let needs `s = gen(∅, 'a list * 'b list)`, but `∀'c. 'c` is no generalisation of `'a list * 'b list`
    "#]],
    );
    graded(
        &ml,
        Wrong,
        &let_empty("∀'c. 'c list * 'c list"),
        expect![[r#"
        d:1:37: error[T-Let]: T-Let needs `s = gen(∅, 'a list * 'b list)`, but `∀'c. 'c list * 'c list` is no generalisation of `'a list * 'b list`
    "#]],
    );
}

#[test]
fn a_scheme_cannot_split_one_variable_in_two() {
    let ml = language();
    for scheme in ["∀'b. ∀'c. 'b -> 'c", "∀'b. 'a -> 'b"] {
        let text = format!(
            "|- let f = fun x -> x in one : int by T-Let
               |- fun x -> x : 'a -> 'a by T-Fun
                 x : 'a |- x : 'a by T-Var
               f : {scheme} |- one : int by T-Int"
        );
        assert_eq!(crate::marks(&ml, &text, None, false).wrong, [1]);
    }
}

#[test]
fn a_variable_that_is_free_in_the_context_is_not_generalised() {
    for quantified in ["'a", "'b"] {
        let text = format!(
            "x:'a |- let y = x in y : int by T-Let
               x:'a |- x : 'a by T-Var
               x:'a, y:∀{quantified}. {quantified} |- y : int by T-Var"
        );
        let marks = crate::marks(&language(), &text, None, false);
        assert_eq!(marks.wrong, [1]);
        assert!(marks.diagnostics[0].message.contains("`'a` is free in the context"));
    }
}
