//! Stuck terms that look like results: of a source sort, in a machine, and after elaboration.

use crate::*;

const SOURCE: &str = "syntax
  numeral    n ::= INTEGER
  expression e ::= n | true | e + e
  term       M ::= n | true | M + M | {M, M} | blame
  value      V ::= n | true
  half       H ::= {V, M}
  twin       W ::= {V, V}
  context    E ::= □ | E + M | V + E | {E, M} | {V, E}
precedence
  left +
relation M ⟶ M′   gives M′
";

const ADD: &str = "Add: E[n₁ + n₂] ⟶ E[⟦n₁ + n₂⟧]";

const CEK: &str = "syntax
  name         x ::= NAME
  numeral      n ::= INTEGER
  term         e ::= x | n | λx. e  binds x in e | e e @App | zero e | (e) @group
  value        v ::= n | clo(λx. e, ρ)
  environment  ρ ::= ∅ | ρ, x ↦ v
  continuation κ ::= halt | arg(e, ρ) :: κ | fun(v) :: κ
  state        s ::= ⟨e, ρ, κ⟩ | ⟨κ, v⟩
precedence
  prefix λ zero
  left @App
relation s ⟼ s′  gives s′
";

const CEK_RULES: [&str; 6] = [
    "Var: ⟨x, ρ, κ⟩ ⟼ ⟨κ, ρ(x)⟩",
    "Num: ⟨n, ρ, κ⟩ ⟼ ⟨κ, n⟩",
    "Lam: ⟨λx. e, ρ, κ⟩ ⟼ ⟨κ, clo(λx. e, ρ)⟩",
    "App: ⟨e₁ e₂, ρ, κ⟩ ⟼ ⟨e₁, ρ, arg(e₂, ρ) :: κ⟩",
    "Arg: ⟨arg(e, ρ) :: κ, v⟩ ⟼ ⟨e, ρ, fun(v) :: κ⟩",
    "Call: ⟨fun(clo(λx. e, ρ)) :: κ, v⟩ ⟼ ⟨e, ρ[x ↦ v], κ⟩",
];

fn ends(rules: &Rules, cases: &[(&str, &str)]) {
    for (term, end) in cases {
        let (line, status) = summary(rules, "trace", term);
        assert!(line.starts_with(end), "{term}: {line}");
        assert_eq!(status, i32::from(*end == "Stuck"), "{term}");
    }
}

#[test]
fn a_subsort_with_terms_that_step_is_not_of_results() {
    let checked = ["check e ok\njudgment e ok", "Any: e ok", ADD];
    for rules in [&[ADD][..], &["Add: n₁ + n₂ ⟶ ⟦n₁ + n₂⟧"], &checked] {
        ends(&file(SOURCE, rules), &[("true + 1", "Stuck"), ("1 + 1", "A value")]);
    }
    ends(&file(SOURCE, &[ADD]), &[("{1, true + 1}", "Stuck"), ("{1, 1 + 1}", "Final")]);
    let seen = file(SOURCE, &checked).ask("soundness --seed 1", "");
    assert!(seen.status == 1 && seen.err.contains("stuck: "), "{seen:?}");
}

#[test]
fn a_machine_with_frames_left_is_stuck() {
    let cases = [
        ("⟨1 2, ∅, halt⟩", "Stuck"),
        ("⟨zero 1, ∅, halt⟩", "Stuck"),
        ("⟨(λx. x) 2, ∅, halt⟩", "Final"),
    ];
    ends(&file(CEK, &CEK_RULES), &cases);
    let head = "syntax\n  numeral n ::= INTEGER\n  term e ::= n | true | neg e
  value v ::= n | true\n  stack κ ::= halt | minus κ\n";
    let rules = [
        "Push: ⟨neg e, κ⟩ ⟼ ⟨e, minus κ⟩",
        "Pop: ⟨n, minus κ⟩ ⟼ ⟨⟦0 - n⟧, κ⟩",
        "Two: ⟨v, minus minus κ⟩ ⟼ ⟨v, κ⟩",
    ];
    for form in [
        "relation ⟨e, κ⟩ ⟼ ⟨e′, κ′⟩  gives e′, κ′",
        "  state s ::= ⟨e, κ⟩\nrelation s ⟼ s′  gives s′",
    ] {
        let cases = [("⟨neg true, halt⟩", "Stuck"), ("⟨neg 1, halt⟩", "A normal form")];
        ends(&file(&format!("{head}{form}"), &rules), &cases);
    }
}

#[test]
fn a_sort_of_final_configurations_decides() {
    for sorts in ["final f ::= ⟨halt, n⟩", "empty h ::= halt\n  result f ::= ⟨h, n⟩"] {
        let head = CEK.replace("precedence", &format!("  {sorts}\nprecedence"));
        let cases = [
            ("⟨1 2, ∅, halt⟩", "Stuck"),
            ("⟨λx. x, ∅, halt⟩", "Stuck"),
            ("⟨(λx. x) 2, ∅, halt⟩", "Final"),
        ];
        ends(&file(&head, &CEK_RULES), &cases);
    }
}

#[test]
fn a_lookup_in_a_conclusion_says_what_is_not_bound() {
    let error = file(CEK, &CEK_RULES).errors("trace -q", "⟨y, ∅, halt⟩", 1);
    assert!(error.contains("ρ(x)⟩`, and `y` is not bound"), "{error}");
}

#[test]
fn the_steps_start_from_what_check_gives() {
    let casts = |source: &str, sum: &str| {
        let head = format!(
            "syntax\n  numeral n ::= INTEGER\n  type A ::= Any
  expression e ::= n | true | e {source} e
  term M ::= n | true | M + M | int M | blame | (M) @group
  value V ::= n | true\n  result R ::= V | blame
  context E ::= □ | E + M | V + E | int E
precedence\n  left + {}\n  prefix int\ncheck e ⇝ M : A\njudgment e ⇝ M : A  gives M, A",
            source.replace('+', "")
        );
        let sum = format!("S: e₁ ⇝ M₁ : A₁    e₂ ⇝ M₂ : A₂ / e₁ {source} e₂ ⇝ {sum} : Any");
        let steps = [
            "relation M ⟶ M′  gives M′",
            ADD,
            "Pass: E[int n] ⟶ E[n]",
            "Fail: E[int true] ⟶ blame",
        ];
        file(&head, &[&["N: n ⇝ n : Any", "T: true ⇝ true : Any", &sum][..], &steps].concat())
    };
    for plus in ["+", "&"] {
        let (rules, wrong) = (casts(plus, "int M₁ + int M₂"), format!("1 {plus} true"));
        rules.prints("run", &[(&format!("1 {plus} 2"), "3"), (&wrong, "blame")]);
        assert!(rules.output("trace", &wrong).contains("«int 1» + int true"));
        ends(&rules, &[("int 1 + true", "Stuck")]);
        assert!(
            rules.output("soundness --seed 1 --tests 100", "").contains("Every rule was reached.")
        );
        assert_eq!(casts(plus, "int M₁ + M₂").ask("soundness --seed 1", "").status, 1);
    }
}

#[test]
fn a_type_of_the_sort_of_terms_is_not_what_runs() {
    let rules = file(SOURCE, &[ADD, "check e :M\njudgment e :M  gives M", "Any: e : true"]);
    rules.prints("run", &[("1 + 2", "3")]);
}

#[test]
fn an_overflow_is_a_fault_and_refutes_no_theorem() {
    let typing =
        ["check M ok\njudgment M ok", "Num: n ok", "Sum: M₁ ok    M₂ ok / M₁ + M₂ ok", ADD];
    let head =
        "syntax\n  numeral n ::= INTEGER\n  term M ::= n | M + M | (M) @group\n  value V ::= n
  context E ::= □ | E + M | V + E\nprecedence\n  left +\nrelation M ⟶ M′   gives M′";
    let rules = file(head, &typing);
    let seen = rules.ask("trace", "9223372036854775807 + 1");
    assert!(seen.status == 1 && seen.err.contains("fault: the arithmetic"), "{seen:?}");
    let progress = "property\n\nM ok\n─── Progress\nM = V or M ⟶ M′";
    for rules in [file(head, &typing).and(progress), rules] {
        let seen = rules.ask("soundness --seed 1 --tests 3000", "");
        assert_eq!(seen.status, 0, "{seen:?}");
    }
}
