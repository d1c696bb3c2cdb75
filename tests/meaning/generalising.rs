//! `gen` quantifies what is left of a type in the whole derivation, not just before its own premise.

use twhile::{Arena, Keep, Language, Session, Source, Verdict};

use crate::compare::{budget, verify};

const RULES: &str = "language Late

syntax
  name    x ::= NAME
  term    e ::= x | any | ints(e) | other(e) | let(x, e, e) | count(x, e, e)
  type    τ ::= int | bool | pair(τ, τ)
  scheme  s ::= ∀τ
  context Γ ::= x ↦ s

judgment Γ ⊢ e : τ   gives τ

Γ(x) = s    τ = inst(s)
--- Var
Γ ⊢ x : τ

fresh τ
--- Any
Γ ⊢ any : τ

Γ ⊢ e : τ    τ = pair(int, int)
--- Ints
Γ ⊢ ints(e) : τ

Γ ⊢ e : τ    τ ≠ int
--- Other
Γ ⊢ other(e) : τ

Γ ⊢ e₁ : τ₁    Γ[x ↦ gen(Γ, τ₁)] ⊢ e₂ : τ₂
--- Let
Γ ⊢ let(x, e₁, e₂) : pair(τ₁, τ₂)

Γ ⊢ e₁ : τ₁    Γ[x ↦ gen(Γ, τ₁)] ⊢ e₂ : τ₂    τ₁ = int
--- Count
Γ ⊢ count(x, e₁, e₂) : τ₂
";

#[test]
fn a_later_premise_may_solve_a_variable_that_gen_would_have_quantified() {
    for keyword in ["judgment", "relation"] {
        let rules = Source::new("late.rules", RULES.replace("judgment", keyword));
        let language = Language::load(rules).unwrap();
        for (program, expected) in [
            ("count(u, any, u)", Some("int")),
            ("ints(let(u, any, u))", Some("pair(int, int)")),
            ("count(u, any, count(w, u, w))", Some("int")),
            ("ints(count(u, any, u))", None),
        ] {
            let (arena, goal) = (Arena::new(), Source::new("goal", format!("∅ ⊢ {program} : ?")));
            let mut session = Session::new(&language, &arena);
            let report = session.derive(&goal, Keep::Derivation);
            let (answers, all) = session.derive_all(&goal, 10, budget());
            let verdict = expected.map_or(Verdict::Rejected, |_| Verdict::Accepted);
            assert_eq!([report.verdict, all.verdict], [verdict; 2], "{keyword}: {program}");
            let types =
                answers.iter().map(|answer| session.printer().text(&answer.judgment.child(2)));
            assert_eq!(Vec::from_iter(types), Vec::from_iter(expected), "{keyword}: {program}");
            if expected.is_some() {
                assert_eq!(verify(&session, &report, &goal), Ok(()));
            }
        }
    }
}

#[test]
fn a_quantified_variable_that_differs_from_a_type_leaves_no_doubt() {
    let (language, arena) =
        (Language::load(Source::new("late.rules", RULES)).unwrap(), Arena::new());
    let goal = Source::new("goal", "∅ ⊢ let(u, other(any), u) : ?");
    let (_, report) = Session::new(&language, &arena).derive_all(&goal, 10, budget());
    assert_eq!(report.verdict, Verdict::Accepted);
}
