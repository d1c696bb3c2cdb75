//! Side conditions on types that inference has solved, or has yet to solve.

use crate::common::rules::Rules;

/// A language with inference, where `test(e₁, e₂)` holds its types to `condition`.
fn testing(condition: &str) -> Rules {
    Rules(format!(
        "language Inferred
syntax
  name x ::= NAME
  type τ ::= int | bool | τ -> τ | (τ) @group
  scheme s ::= ∀τ
  expression e ::= x | one | yes | id | app(e, e) | test(e, e) | fun x in e end
                 | let x = e in e end | both(e, e)
  context Γ ::= x ↦ s
precedence
  right ->
check ∅ ⊢ e : τ
judgment Γ ⊢ e : τ   gives τ

Γ(x) = s
--- Var
Γ ⊢ x : inst(s)

--- One
Γ ⊢ one : int

--- Yes
Γ ⊢ yes : bool

fresh τ
--- Id
Γ ⊢ id : τ -> τ

fresh τ₁    Γ[x ↦ τ₁] ⊢ e : τ₂
--- Fun
Γ ⊢ fun x in e end : τ₁ -> τ₂

Γ ⊢ e₁ : τ₁ -> τ₂    Γ ⊢ e₂ : τ₁
--- App
Γ ⊢ app(e₁, e₂) : τ₂

Γ ⊢ e₁ : τ₁    Γ ⊢ e₂ : τ₂
--- Both
Γ ⊢ both(e₁, e₂) : τ₂

Γ ⊢ e₁ : τ₁    Γ ⊢ e₂ : τ₂    {condition}
--- Test
Γ ⊢ test(e₁, e₂) : int
"
    ))
}

/// Pairs of one type, where inference has solved a variable on either side, at some depth.
const ALIKE: &[&str] = &[
    "test(app(id, one), one)",
    "test(one, app(id, one))",
    "test(app(app(id, id), one), app(id, app(id, one)))",
    "test(fun x in app(x, app(x, one)) end, fun y in app(y, app(id, app(y, one))) end)",
];

const UNLIKE: &[&str] = &["test(app(id, one), yes)", "test(app(id, yes), app(app(id, id), one))"];

#[test]
fn a_disequality_sees_what_inference_has_solved() {
    for condition in ["τ₁ ≠ τ₂", "τ₁ -> int ≠ τ₂ -> int", "Γ[`q` ↦ τ₁] ≠ Γ[`q` ↦ τ₂]"]
    {
        for rules in testing(condition).both_ways() {
            rules.refutes("check", ALIKE);
            rules.proves("check", UNLIKE);
        }
    }
}

#[test]
fn a_disequality_holds_of_what_inference_solves_later() {
    for rules in testing("τ₁ ≠ τ₂").both_ways() {
        let later = |argument| format!("app(fun x in test(x, one) end, {argument})");
        rules.refutes("check", &[&later("one"), &later("app(id, one)"), "fun x in test(x, x) end"]);
        rules.proves("check", &[&later("yes"), &later("id")]);
    }
}

#[test]
fn an_equation_of_contexts_sees_what_inference_has_solved() {
    for condition in [
        "Γ[`q` ↦ τ₁] = Γ[`q` ↦ τ₂]",
        "∅[`p` ↦ τ₂][`q` ↦ τ₁ -> int] = ∅[`p` ↦ τ₁][`q` ↦ τ₂ -> int]",
        "∅[`p` ↦ int][`q` ↦ τ₁] = ∅[`q` ↦ τ₂][`p` ↦ int]",
        "Γ₁ = Γ[`q` ↦ τ₁]    Γ₂ = Γ[`q` ↦ τ₂]    Γ₁ = Γ₂",
        "Γ₁ = ∅[`q` ↦ τ₁] ∩ ∅[`q` ↦ τ₂]    `q` ∈ dom(Γ₁)",
    ] {
        for rules in testing(condition).both_ways() {
            rules.proves("check", ALIKE);
            rules.refutes("check", UNLIKE);
        }
    }
}

#[test]
fn an_equation_of_contexts_solves_their_types() {
    for rules in testing("Γ[`q` ↦ τ₁] = Γ[`q` ↦ τ₂]").both_ways() {
        rules.proves("check", &["app(fun x in test(x, one) end, one)"]);
        rules.refutes("check", &["app(fun x in test(x, one) end, yes)"]);
    }
}

/// `let`, with other premises after the first.
fn generalising(premises: &str) -> [Rules; 2] {
    let rule = format!("Γ ⊢ e₁ : τ₁    {premises}\n--- Let\nΓ ⊢ let x = e₁ in e₂ end : τ₂");
    testing("").and(&rule).both_ways()
}

#[test]
fn gen_quantifies_what_is_not_free_in_the_context_however_that_was_built() {
    for premises in [
        "Γ[x ↦ gen(Γ, τ₁)] ⊢ e₂ : τ₂",
        "Γ₁ = Γ[`last` ↦ int]    Γ₁[x ↦ gen(Γ₁, τ₁)] ⊢ e₂ : τ₂",
        "fresh τ    Γ[x ↦ gen(Γ[`other` ↦ τ], τ₁)] ⊢ e₂ : τ₂",
        "Γ[x ↦ gen(open(Γ)[`a` ↦ int][`b` ↦ bool], τ₁)] ⊢ e₂ : τ₂",
        "Γ[x ↦ gen(close(open(Γ)[`a` ↦ τ₁]), τ₁)] ⊢ e₂ : τ₂",
        "Γ[x ↦ gen(Γ[`a` ↦ gen(Γ, τ₁)], τ₁)] ⊢ e₂ : τ₂",
    ] {
        for rules in generalising(premises) {
            rules.proves(
                "check",
                &[
                    "let f = id in both(app(f, one), app(f, yes)) end",
                    "fun y in let f = id in let g = f in both(app(g, y), app(g, g)) end end end",
                ],
            );
            rules.refutes(
                "check",
                &[
                    "fun y in let f = y in both(app(f, one), app(f, yes)) end end",
                    "fun y in let f = fun z in app(y, z) end in both(app(f, one), app(f, yes)) end end",
                ],
            );
        }
    }
}

#[test]
fn gen_keeps_what_is_free_in_the_context_however_new() {
    for premises in [
        "Γ[x ↦ gen(Γ[`kept` ↦ τ₁], τ₁)] ⊢ e₂ : τ₂",
        "fresh τ    Γ₁ = Γ[`kept` ↦ τ]    τ = τ₁ -> int    Γ[x ↦ gen(Γ₁, τ₁)] ⊢ e₂ : τ₂",
    ] {
        for rules in generalising(premises) {
            rules.proves("check", &["let f = id in app(f, one) end"]);
            rules.refutes("check", &["let f = id in both(app(f, one), app(f, yes)) end"]);
        }
    }
}

#[test]
fn gen_of_the_empty_context_quantifies_everything() {
    for rules in generalising("Γ[x ↦ gen(∅, τ₁)] ⊢ e₂ : τ₂") {
        rules.proves("check", &["fun y in let f = y in both(app(f, one), app(f, yes)) end end"]);
    }
}

#[test]
fn an_overloaded_operator_is_typed_whichever_use_comes_first() {
    let rule = |name: &str, operand: &str| {
        format!("Γ ⊢ e₁ : {operand}    Γ ⊢ e₂ : {operand}\n--- {name}\nΓ ⊢ e₁ cmp e₂ : bool\n\n")
    };
    let rules = Rules::new("extends ml\njudgment Γ ⊢ e : τ")
        .and(&(rule("T-Compare", "int") + &rule("T-Booleans   after T-Compare", "bool")));
    rules.proves(
        "check",
        &[
            "fun x -> (x = x) && x",
            "fun x -> x && (x = x)",
            "fun x -> fun y -> if x = y then x + 1 else y",
            "fun x -> fun y -> if x = x then (if y = y then y && x else x) else y",
            "(fun x -> x = x) true",
        ],
    );
    rules
        .refutes("check", &["fun x -> (x = x) && x 1", "fun x -> if x = x && x then x + 1 else 0"]);
}
