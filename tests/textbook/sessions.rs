//! Session types, whose rules take sequences from the bindings of a split context.

use crate::Rules;

const SESSIONS: &str = r#"
syntax
  name    x, y ::= NAME
  label   l    ::= NAME
  value   v    ::= x | one | true
  type    S, T ::= int | bool | end | !T.S | ⊕{l₁:S₁, …, lₙ:Sₙ} | &{l₁:S₁, …, lₙ:Sₙ}
  process P, Q ::= 0 | close x | x!v.P @Send | x ◁ l.P @Select | x ▷ {l₁:P₁, …, lₙ:Pₙ}
                 | P "|" Q | (P) @group
  context Γ, Δ ::= ∅ | Γ, x:S

precedence
  left   "|"
  prefix @Send @Select

judgment un(Γ)

∀x:T ∈ Γ. T = int or T = bool
───────────────────────────── Un
un(Γ)

relation Γ ⊢ v : T   gives T

un(Γ)
───────────── One
Γ ⊢ one : int

un(Γ)
─────────────── True
Γ ⊢ true : bool

─────────── Var
x:T ⊢ x : T

relation Γ ⊢ P

un(Γ)
───── Inact
Γ ⊢ 0

─────────────── Close
x:end ⊢ close x

Γ ⊢ P    Δ ⊢ Q
────────────── Par
Γ, Δ ⊢ P | Q

Γ ⊢ v : T    Δ, x:S ⊢ P
─────────────────────── Send
Γ, Δ, x:!T.S ⊢ x!v.P

Γ, x:Sⱼ ⊢ P
───────────────────────────────── Select
Γ, x:⊕{l₁:S₁, …, lₙ:Sₙ} ⊢ x ◁ lⱼ.P

Γ, x:S₁ ⊢ P₁   …   Γ, x:Sₙ ⊢ Pₙ
────────────────────────────────────────────── Branch
Γ, x:&{l₁:S₁, …, lₙ:Sₙ} ⊢ x ▷ {l₁:P₁, …, lₙ:Pₙ}
"#;

/// The rules, and the same with a `∀` that has a proof for each binding.
fn sessions() -> [Rules; 2] {
    let base = "\njudgment T base\n\n──────── Int\nint base\n\n───────── Bool\nbool base";
    [Rules::new(SESSIONS), Rules::new(&SESSIONS.replace("T = int or T = bool", "T base")).and(base)]
}

#[test]
fn a_sequence_in_a_binding_is_matched() {
    let barred = SESSIONS.replace("x:⊕{l₁:S₁, …, lₙ:Sₙ}", "x:⊕{l̄:S̄}");
    for rules in sessions().into_iter().chain([Rules::new(&barred)]) {
        rules.proves(
            "derive",
            &[
                "c:⊕{a:int, b:end} ⊢ c ◁ b. close c",
                "c:&{a:end, b:⊕{k:end}} ⊢ c ▷ {a: close c, b: c ◁ k. close c}",
                "c:&{a:end, b:end}, d:end, e:end ⊢ c ▷ {a: close c | close d, b: close d | close c} | close e",
                "c:⊕{a:!int.end}, n:int, d:end ⊢ c ◁ a. c!one. close c | 0 | close d",
            ],
        );
        rules.refutes("derive", &["c:⊕{a:int, b:end} ⊢ c ◁ a. close c"]);
    }
}

#[test]
fn a_wrong_choice_under_a_split_is_rejected() {
    for rules in sessions() {
        rules.refutes(
            "derive",
            &[
                "c:⊕{a:end}, d:end ⊢ c ◁ z. close c | close d",
                "c:⊕{a:end}, d:end ⊢ c ◁ a. close c | close d | close d",
                "c:⊕{a:⊕{b:end}}, d:end ⊢ c ◁ a. (c ◁ z. close c | 0) | close d",
                "c:&{a:end, b:end}, d:end ⊢ c ▷ {a: close c} | close d",
                "c:&{a:end, b:end}, d:end ⊢ c ▷ {a: close c, b: close c | close d} | 0",
                "c:end, d:end ⊢ 0 | 0 | close d",
            ],
        );
    }
}

#[test]
fn a_split_is_guessed_only_for_the_bindings_that_no_premise_takes() {
    let context: String = (0..16).map(|number| format!("c{number}:⊕{{a:!int.end}}, ")).collect();
    let uses: String =
        (0..16).map(|number| format!(" | c{number} ◁ a. c{number}!one. close c{number}")).collect();
    Rules::new(SESSIONS).output("derive -q", &format!("{context}n:int ⊢ 0{uses}"));
    Rules::new(SESSIONS).refutes("derive -q", &[&format!("{context}d:end ⊢ 0{uses}")]);
}

#[test]
fn a_fault_under_a_split_is_reported_where_it_is() {
    let goal = "c:!int.end, d:end ⊢ c!true. close c | close d";
    let errors = Rules::new(SESSIONS).errors("derive", goal, 1);
    assert!(errors.contains("`int` does not match `bool`"), "{errors}");
}

#[test]
fn a_sequence_in_a_member_of_a_set_is_matched() {
    let rules = Rules::new(
        "syntax
  atom     p ::= NAME
  formula  A ::= p | all(A₁, …, Aₙ)
  formulas Γ ::= ∅ | Γ, A @set

relation Γ ⊢ A

──────── Axiom
Γ, A ⊢ A

Γ, Aⱼ ⊢ p
───────────────────── All
Γ, all(A₁, …, Aₙ) ⊢ p",
    );
    rules.proves("derive", &["r, all(p, all(q)) ⊢ q"]);
    rules.refutes("derive", &["r, all(p, all(q)) ⊢ s"]);
}
