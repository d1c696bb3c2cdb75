//! Substitution respects binders and sorts, and bound names do not matter.

use crate::common::rules::Rules;

const BINDERS: &str = r#"language Binders
syntax
  name x, y, f ::= NAME
  tyvar X ::= NAME
  binder b ::= x | _
  pattern p ::= x | <p, p> | {x : T}
  tyvars Xs ::= ε | X, Xs @list
  names xs ::= ε | x, xs @list
  numeral n ::= INTEGER
  type T ::= X | Unit | ∀X. T  binds X in T | T → T | (T) @group
  term t ::= x | n | call f(t) | t + t | (t) @group
     | fun b -> t                     binds b in t
     | λx:T. t                        binds x in t
     | ΛX. t                          binds X in t
     | let x = t₁ in t₂               binds x in t₂
     | rec f x = t₁ in t₂             binds f in t₁   binds x in t₁   binds f in t₂
     | match t₁ with p -> t₂          binds p in t₂
     | proc [xs] t                    binds xs in t
     | poly [Xs] t                    binds Xs in t
precedence
  prefix poly fun λ Λ ∀ let rec match proc
  right →
  left +
judgment t₁ for x in t₂ is t₃   gives t₃

--- Term
t₁ for x in t₂ is [x ↦ t₁]t₂

judgment T as X in t is t′   gives t′

--- Type
T as X in t is [X ↦ T]t

judgment t₁ same t₂

--- Same
t same t

judgment t₁ differs t₂

t₁ ≠ t₂
--- Differs
t₁ differs t₂
"#;

/// Each goal, with `is ?` after it, gives that term, and the proof verifies.
#[track_caller]
fn substitutes(cases: &[(&str, &str)]) {
    for rules in Rules::new(BINDERS).both_ways() {
        for (goal, result) in cases {
            let proof = rules.output("derive --format outline", &format!("{goal} is ?"));
            let found = proof.split_once(" is ").and_then(|(_, rest)| rest.split_once("   by"));
            assert_eq!(found.unwrap().0, *result, "{goal}");
            rules.output("verify --strict", &proof);
        }
    }
}

#[test]
fn a_binder_of_any_sort_hides_its_names() {
    substitutes(&[
        ("1 for a in fun a -> a", "fun a -> a"),
        ("1 for a in fun _ -> a", "fun _ -> 1"),
        ("1 for a in fun c -> a + (fun a -> a + c)", "fun c -> 1 + fun a -> a + c"),
        ("1 for a in let a = a in a", "let a = 1 in a"),
        ("1 for a in rec g a = a in a", "rec g a = a in 1"),
        ("1 for a in rec a c = a in a", "rec a c = a in a"),
        ("1 for a in match a with <c, <a, d>> -> a", "match 1 with <c, <a, d>> -> a"),
        ("1 for a in proc [c, a] a", "proc [c, a] a"),
        ("1 for a in proc [c, d] a", "proc [c, d] 1"),
    ]);
}

#[test]
fn no_binder_captures_a_free_name() {
    substitutes(&[
        ("call g(1) for a in let g = 2 in a", "let g1 = 2 in call g(1)"),
        ("g for a in let g = g in call g(a)", "let g1 = g in call g1(g)"),
        ("c for a in fun c -> a + c", "fun c1 -> c + c1"),
        ("c + c1 for a in fun c -> a + c + c2", "fun c3 -> c + c1 + c3 + c2"),
        ("g + c for a in rec g c = a + g + c in g + c", "rec g1 c1 = g + c + g1 + c1 in g1 + c"),
        ("d for a in match d with <c, <d, e>> -> a + d", "match d with <c, <d1, e>> -> d + d1"),
        ("d for a in proc [c, d] a + d", "proc [c, d1] d + d1"),
        ("c + d for a in proc [c, d, d1] a + d + d1", "proc [c1, d2, d1] c + d + d2 + d1"),
        ("λc:A. c for a in ΛA. λd:A. a", "ΛA1. λd:A1. λc:A. c"),
        ("B as A in ΛB. λc:A → B. c", "ΛB1. λc:B → B1. c"),
        ("B as A in λc:∀B. A → B. c", "λc:∀B1. B → B1. c"),
    ]);
}

#[test]
fn a_name_is_replaced_only_where_its_sort_stands() {
    substitutes(&[
        ("Unit as a in match a with {a : a} -> λc:a. a", "match a with {a : Unit} -> λc:Unit. a"),
        ("1 for a in match a with {c : a} -> a", "match 1 with {c : a} -> 1"),
        ("Unit as a in poly [b, a] λc:a. a", "poly [b, a] λc:a. a"),
        ("1 for a in poly [b, a] λc:a. a", "poly [b, a] λc:a. 1"),
        ("1 for a in λc:a. a", "λc:a. 1"),
        ("1 for a in Λa. λc:∀a. a → a. a", "Λa. λc:∀a. a → a. 1"),
        ("Unit as a in λc:a. a", "λc:Unit. a"),
        ("Unit as a in λa:a. λc:a. a", "λa:Unit. λc:Unit. a"),
        ("Unit as a in λc:a → (∀a. a). Λa. λd:a. a", "λc:Unit → ∀a. a. Λa. λd:a. a"),
    ]);
}

#[test]
fn terms_are_equal_up_to_their_bound_names() {
    let alike = [
        ("fun a -> a", "fun c -> c"),
        ("fun a -> fun c -> a + c", "fun c -> fun a -> c + a"),
        ("rec g a = call g(a) in g", "rec h c = call h(c) in h"),
        ("match a with <a, c> -> a", "match a with <c, a> -> c"),
        ("proc [a, c] c", "proc [c, d] d"),
        ("ΛA. λa:∀B. A → B. a", "ΛB. λB:∀A. B → A. B"),
    ];
    let unlike = [
        ("fun a -> c", "fun c -> c"),
        ("fun a -> fun c -> a", "fun a -> fun a -> a"),
        ("let a = a in a", "let c = c in c"),
        ("rec g a = 1 in a", "rec g c = 1 in c"),
        ("match 1 with <a, c> -> a", "match 1 with <c, a> -> a"),
        ("λa:a. a", "λc:c. c"),
        ("Λa. a", "Λc. c"),
        ("proc [a] a", "proc [a, c] a"),
        ("proc [a, c] d", "proc [a, d] d"),
        ("match 1 with {a : A} -> a", "match 1 with {c : B} -> c"),
    ];
    for rules in Rules::new(BINDERS).both_ways() {
        for (pairs, holds, fails) in [(&alike[..], "same", "differs"), (&unlike, "differs", "same")]
        {
            for (left, right) in pairs {
                rules.proves("derive", &[&format!("{left} {holds} {right}")]);
                rules.refutes("derive", &[&format!("{left} {fails} {right}")]);
            }
        }
    }
}

#[test]
fn a_written_substitution_may_rename_as_it_likes_but_may_not_capture() {
    let rules = Rules::new(BINDERS);
    let step = |result| format!("c for a in fun c -> fun d -> a + c + d is {result}   by Term");
    rules.output("verify", &step("fun z -> fun d -> c + z + d"));
    rules.output("verify", &step("fun d -> fun a -> c + d + a"));
    assert_eq!(rules.wrong_line(&step("fun c -> fun d -> c + c + d")), 1);
    assert_eq!(rules.wrong_line(&step("fun d -> fun d -> c + d + d")), 1);
}

fn stlc() -> Rules {
    Rules::at("examples/languages/stlc.rules")
}

#[test]
fn a_line_may_name_its_bound_variables_otherwise_than_the_line_below() {
    for derivation in [
        "(λx:int->int. λy:int. x y) (λw:int. y) ⟶ λz:int. (λw:int. y) z   by E-Beta
  λv:int. y value   by V-Abs",
        "∅ ⊢ (λx:int. x) 1 : int   by T-App
  ∅ ⊢ λy:int. y : int -> int   by T-Abs
    y:int ⊢ y : int   by T-Var
  ∅ ⊢ 1 : int   by T-Int",
        "∅ ⊢ λx:int. λy:int list. x :: y : int -> int list -> int list   by T-Abs
  x:int ⊢ λz:int list. x :: z : int list -> int list   by T-Abs
    x:int, z:int list ⊢ x :: z : int list   by T-Cons
      x:int, z:int list ⊢ x : int   by T-Var
      x:int, z:int list ⊢ z : int list   by T-Var",
        "∅ ⊢ (case nil[int] of nil -> 0 | h :: t -> h) + 1 : int   by T-Add
  ∅ ⊢ case nil[int] of nil -> 0 | t :: h -> t : int   by T-Case
    ∅ ⊢ nil[int] : int list   by T-Nil
    ∅ ⊢ 0 : int   by T-Int
    t:int, h:int list ⊢ t : int   by T-Var
  ∅ ⊢ 1 : int   by T-Int",
        "(λf:int -> int. f) (λx:int. x) ⇓ λa:int. a   by R-Step
  (λg:int -> int. g) (λy:int. y) ⟶ λb:int. b   by E-Beta
    λc:int. c value   by V-Abs
  λd:int. d ⇓ λk:int. k   by R-Done
    λm:int. m value   by V-Abs",
    ] {
        stlc().output("verify", derivation);
    }
}

#[test]
fn the_lines_above_a_renaming_use_its_names() {
    let old_name = "∅ ⊢ (λx:int. x) 1 : int   by T-App
  ∅ ⊢ λy:int. y : int -> int   by T-Abs
    x:int ⊢ y : int   by T-Var
  ∅ ⊢ 1 : int   by T-Int";
    assert_eq!(stlc().wrong_line(old_name), 2);
    let captured = "∅ ⊢ λx:int. λy:int. x : int -> int -> int   by T-Abs
  x:int ⊢ λx:int. x : int -> int   by T-Abs
    x:int, x:int ⊢ x : int   by T-Var";
    assert_eq!(stlc().wrong_line(captured), 1);
}

#[test]
fn a_language_whose_only_binder_is_a_list_can_substitute() {
    let rules = Rules::new(
        "language Lists\nsyntax\n  name x ::= NAME\n  names xs ::= ε | x, xs @list
  term t ::= x | pair(t, t) | fn (xs) t end   binds xs in t\njudgment t ⟶ t′   gives t′
\n--- Beta\npair(fn (x, xs) t₁ end, t₂) ⟶ [x ↦ t₂]fn (xs) t₁ end",
    );
    rules.proves("derive", &["pair(fn (a, c) pair(a, c) end, c) ⟶ fn (d) pair(c, d) end"]);
    rules.refutes("derive", &["pair(fn (a, c) pair(a, c) end, c) ⟶ fn (c) pair(c, c) end"]);
}

#[test]
fn a_variable_that_is_a_token_is_replaced_where_it_is_free() {
    let rules = Rules::new(
        "syntax\n  variable X ::= A | B\n  term e ::= X | f(e, e) | rec X. e   binds X in e
judgment e ⟶ e′   gives e′\n\n--- Unfold\nrec X. e ⟶ [X ↦ B]e",
    );
    for rules in rules.both_ways() {
        rules.prints(
            "derive --all",
            &[("rec A. f(A, rec A. A) ⟶ ?", "rec A. f(A, rec A. A) ⟶ f(B, rec A. A)")],
        );
    }
}
