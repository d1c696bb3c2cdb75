//! Evaluation contexts.

use crate::common::rules::Rules;

/// A lambda calculus with these contexts and rules.
fn calculus(contexts: &str, rules: &str) -> Rules {
    Rules(format!(
        "syntax
  name x, k ::= NAME
  numeral n ::= INTEGER
  term t ::= x | n | t + t | λx. t  binds x in t
           | t t @App | abort t | callcc t | reset t | (t) @group
           | cont E @internal
  value v ::= n | λx. t | cont E
{contexts}
precedence
  prefix λ
  left +
  left @App
  prefix abort callcc cont reset
run t ⟶* v

relation t ⟶* t′  gives t′

─── Refl
t ⟶* t

t ⟶ t′    t′ ⟶* t″
─── Step
t ⟶* t″

relation t ⟶ t′  gives t′

{rules}"
    ))
}

const BY_VALUE: &str = "  context E ::= □ | E t | v E | E + t | v + E";

const CONGRUENCE: &str = "
─── Beta
(λx. t) v ⟶ [x ↦ v]t

─── Add
n₁ + n₂ ⟶ ⟦n₁ + n₂⟧

t ⟶ t′
─── Context
E[t] ⟶ E[t′]
";

const CONTROL: &str = "
─── Beta
E[(λx. t) v] ⟶ E[[x ↦ v]t]

─── Add
E[n₁ + n₂] ⟶ E[⟦n₁ + n₂⟧]

─── Abort
E[abort t] ⟶ t

─── Capture
E[callcc t] ⟶ E[t (cont E)]

─── Throw
E[(cont E′) v] ⟶ E′[v]
";

/// Each term steps to these terms and no others.
#[track_caller]
fn steps(rules: &Rules, cases: &[(&str, &[&str])]) {
    for (term, expected) in cases {
        let seen = rules.ask("derive --all", &format!("{term} ⟶ ?"));
        assert!(seen.status < 2, "{}", seen.err);
        let mut found: Vec<_> =
            seen.out.lines().filter_map(|line| line.split(" ⟶ ").nth(1)).collect();
        found.sort_unstable();
        assert_eq!(found, *expected, "{term}");
    }
}

#[test]
fn a_step_is_taken_where_a_context_has_its_hole() {
    for contexts in [BY_VALUE, &BY_VALUE.replace('□', "[]")] {
        let rules = calculus(contexts, CONGRUENCE);
        steps(&rules, &[("(1 + 2) + (3 + 4)", &["3 + (3 + 4)"]), ("λx. 1 + 2", &[])]);
        rules.prints("run", &[("(λf. f (f 1)) (λx. x + x) + (2 + 3)", "9")]);
    }
}

#[test]
fn every_decomposition_is_tried() {
    let rules = calculus("  context E ::= □ | E + t | t + E | λx. E", CONGRUENCE);
    steps(&rules, &[("(1 + 2) + (λy. 3 + 4)", &["1 + 2 + λy. 7", "3 + λy. 3 + 4"])]);
    rules.proves("derive", &["1 + 2 + (3 + 4) ⟶ 1 + 2 + 7", "1 + 2 + (3 + 4) ⟶ 3 + (3 + 4)"]);
}

#[test]
fn a_proof_has_one_step_for_the_whole_context() {
    let (rules, goal) = (calculus(BY_VALUE, CONGRUENCE), "1 + (2 + (3 + 4)) ⟶ 1 + (2 + 7)");
    let proof = rules.output("derive --format outline", goal);
    assert_eq!(proof.matches("Context").count(), 1, "{proof}");
    let halves = "  2 + (3 + 4) ⟶ 2 + 7   by Context\n    3 + 4 ⟶ 7   by Add";
    rules.output("verify --strict", &format!("{goal}   by Context\n{halves}"));
    let early = "1 + 2 + (3 + 4) ⟶ 1 + 2 + 7   by Context\n  3 + 4 ⟶ 7   by Add";
    assert_eq!(rules.wrong_line(early), 1);
}

#[test]
fn a_rule_may_drop_its_context_or_keep_it_in_a_value() {
    let rules = calculus(BY_VALUE, CONTROL);
    steps(
        &rules,
        &[
            ("1 + abort 2", &["2"]),
            (
                "(λx. x) (callcc f + (1 + 2))",
                &["(λx. x) (f (cont ((λx. x) (□ + (1 + 2)))) + (1 + 2))"],
            ),
        ],
    );
    rules.prints("run", &[("1 + callcc (λk. 10 + k 2)", "3"), ("1 + callcc (λk. 10)", "11")]);
    rules.proves("derive", &["1 + callcc (λk. 10 + k 2) ⟶* 3", "(cont (1 + [])) 2 ⟶ (1 + □)[2]"]);
}

#[test]
fn frames_need_not_be_recursive_and_contexts_may_nest() {
    let contexts = "  frame F ::= □ t | v □ | □ + t | v + □\n  context E ::= □ | F[E]
  meta M ::= E | E[R]\n  delimited R ::= reset M";
    let rules = calculus(
        contexts,
        "─── Add\nM[n₁ + n₂] ⟶ M[⟦n₁ + n₂⟧]\n\n─── Up\nM[F[abort v]] ⟶ M[abort v]\n\n\
         ─── Catch\nM[reset E[abort v]] ⟶ M[v]",
    );
    steps(
        &rules,
        &[
            ("1 + reset (2 + (3 + 4))", &["1 + reset (2 + 7)"]),
            ("1 + reset (2 + (3 + abort 4))", &["1 + 4", "1 + reset (2 + abort 4)"]),
        ],
    );
    rules.proves("derive", &["1 + reset (2 + (3 + abort 4)) ⟶ 1 + 4"]);
}

const STATEMENTS: &str = "
syntax
  name x ::= NAME
  numeral n ::= INTEGER
  expression e ::= n | e + e | f(es) | (e) @group
  arguments es ::= ε | e, es @list
  statement S ::= skip | x := e | S; S @sequence
  context E ::= □ | E + e | n + E | f(Es)
  inside Es ::= E, es | n, Es
  command C ::= □ | x := E | C; S
precedence
  left +

relation S ⟶ S′  gives S′

─── Add
C[n₁ + n₂] ⟶ C[⟦n₁ + n₂⟧]

─── Assign
C[x := n] ⟶ C[skip]
";

#[test]
fn a_hole_may_be_of_another_sort_or_in_a_list() {
    let rules = Rules::new(STATEMENTS);
    steps(
        &rules,
        &[
            ("a := f(1, 2 + 3, 4 + 5); skip", &["a := f(1, 5, 4 + 5); skip"]),
            ("a := 1; b := 1 + 1", &["skip; b := 1 + 1"]),
        ],
    );
    rules.proves("derive", &["a := f(1, 2 + 3); skip ⟶ ?"]);
}

#[test]
fn a_judgment_may_fill_a_context_but_not_search_for_one() {
    let with =
        |rule: &str| calculus(BY_VALUE, &format!("{CONTROL}\njudgment t ⇒ t′  gives t′\n\n{rule}"));
    with("─── Fill\ncont E ⇒ E[0]")
        .prints("derive --all", &[("cont (1 + □) ⇒ ?", "cont (1 + □) ⇒ 1 + 0")]);
    let errors = with("─── Find\nE[abort t] ⇒ t").errors("rules", "", 2);
    assert!(
        errors.contains("only a relation can choose") && errors.contains("^^^^^^^^^^"),
        "{errors}"
    );
}

#[test]
fn a_property_may_split_a_term() {
    let property = |conclusion| format!("property\n\nt ⟶ t′\n─── Redex\n{conclusion}");
    let rules = calculus(BY_VALUE, CONGRUENCE);
    rules.and(&property("t = E[v₁ v₂] or t = E[n₁ + n₂]")).passes(300);
    let broken = rules.and(&property("t = E[v₁ v₂]")).ask("soundness --seed 1 --tests 300", "");
    assert_eq!(broken.status, 1, "{}{}", broken.out, broken.err);
}

#[test]
fn a_slip_in_a_context_is_reported_at_its_alternative() {
    for (alternative, message) in [
        ("v t", "`v t` has no hole"),
        ("E E", "`E E` has more than one hole"),
        ("E * t", "no term is written like `E * t`"),
        ("λt. E", "not every term is a name, as `λx. t` needs there"),
    ] {
        let rules = calculus(&format!("{BY_VALUE} | {alternative}"), CONGRUENCE);
        let errors = rules.errors("rules", "", 2);
        assert!(errors.contains(message), "{errors}");
    }
    let errors = calculus(&BY_VALUE.replace('□', "_"), CONGRUENCE).errors("rules", "", 2);
    assert!(errors.contains("no context has a hole") && errors.contains("is `□`"), "{errors}");
}

#[test]
fn a_stuck_term_is_explained_in_the_notation_of_the_rules() {
    let errors = calculus(BY_VALUE, CONTROL).errors("derive", "1 + (λx. x) ⟶ ?", 1);
    assert!(errors.contains("`1 + λx. x` is not of the form `E[n₁ + n₂]`"), "{errors}");
}

#[test]
fn a_hole_may_stand_among_the_items_of_a_sequence() {
    let rules = Rules::new(
        "syntax
  label l ::= NAME
  numeral n ::= INTEGER
  term t ::= n | t + t | {l₁=t₁, …, lₙ=tₙ} | f(t̄) | keep E @internal
  value v ::= n | {l₁=v₁, …, lₙ=vₙ}
  context E ::= □ | {l₁=v₁, …, lⱼ=E, …, lₙ=tₙ} | f(v̄, E, t̄)
precedence
  left +

relation t ⟶ t′  gives t′

─── Add
E[n₁ + n₂] ⟶ E[⟦n₁ + n₂⟧]

─── Keep
E[f()] ⟶ keep E
",
    );
    steps(
        &rules,
        &[
            ("{a={b=1}, c={d=1 + 2, e=3 + 4}}", &["{a={b=1}, c={d=3, e=3 + 4}}"]),
            ("f(1, {a=2 + 3}, 4 + 5)", &["f(1, {a=5}, 4 + 5)"]),
            ("f(1, {a=f()}, 2)", &["keep (f(1, {a=□}, 2))"]),
        ],
    );
    rules.proves("derive", &["{a=1, b=f(2 + 3)} ⟶ ?", "f(1, {a=f()}, 2) ⟶ ?"]);
}

#[test]
fn the_empty_list_and_the_hole_may_both_be_typed_as_brackets() {
    let rules = Rules::new(
        "syntax\n  term t ::= [] | t :: t | tail t | (t) @group\n  value v ::= [] | v :: v\n  \
         context E ::= [] | E :: t | v :: E\nprecedence\n  right ::\n  prefix tail\n\
         relation t --> t'  gives t'\n\nE != []\n--- Tail\nE[tail (v1 :: v2)] --> E[v2]",
    );
    steps(&rules, &[("[] :: tail ([] :: [])", &["[] :: []"]), ("tail ([] :: [])", &[])]);
}
