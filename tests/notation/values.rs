//! Sorts whose productions are another's with narrower slots.

use crate::common::rules::Rules;

const NUMBERS: [&str; 3] = [
    "  term t ::= 0 | true | succ t | pred t | {t, t} | t.1 | t.2 | inl t | (t) @group",
    "  value v ::= nv | true | {v, v} | inl v",
    "  numeric nv ::= 0 | succ nv",
];

const STEPS: &str = "
precedence
  prefix succ pred inl
  postfix .
run t →* v

relation t → t′  gives t′

─── PredZero
pred 0 → 0

─── PredSucc
pred (succ nv) → nv

─── First
{v₁, v₂}.1 → v₁

─── Second
{v₁, v₂}.2 → v₂

t → t′
─── Succ
succ t → succ t′

t → t′
─── Pred
pred t → pred t′

t → t′
─── Project
t.1 → t′.1

t₁ → t₁′
─── Left
{t₁, t₂} → {t₁′, t₂}

t₂ → t₂′
─── Right
{v₁, t₂} → {v₁, t₂′}

relation t →* t′  gives t′

─── Refl
t →* t

t → t′    t′ →* t″
─── Step
t →* t″

judgment t is t′  gives t′

─── Value
v is true

─── Other unless Value
t is 0
";

fn numbers_in(order: [usize; 3]) -> Rules {
    Rules(format!("syntax\n{}{STEPS}", order.map(|line| NUMBERS[line]).join("\n")))
}

fn numbers() -> Rules {
    numbers_in([0, 1, 2])
}

/// Each goal has these answers and no others.
#[track_caller]
fn answers(rules: &Rules, cases: &[(&str, &str)]) {
    rules.prints("derive --all", cases);
}

#[test]
fn a_metavariable_matches_only_values_in_any_order_of_the_sorts() {
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2], [2, 0, 1]] {
        let rules = numbers_in(order);
        answers(
            &rules,
            &[
                ("pred (succ (pred 0)) → ?", "pred (succ (pred 0)) → pred (succ 0)"),
                ("{pred 0, pred 0} → ?", "{pred 0, pred 0} → {0, pred 0}"),
            ],
        );
        rules.refutes("derive", &["pred (succ true) → ?", "{inl (succ true), 0}.2 → ?"]);
    }
}

#[test]
fn a_run_ends_in_a_value_and_not_in_what_only_starts_like_one() {
    let rules = numbers();
    rules.prints("run", &[("succ {pred 0, true}.1", "succ 0"), ("{0, pred 0}", "{0, 0}")]);
    rules.refutes("run", &["succ true", "{0, inl (pred 0)}"]);
}

#[test]
fn the_machine_and_the_solver_test_every_level() {
    for rules in numbers().both_ways() {
        rules.proves("derive", &["{succ 0, inl true} is true", "{succ 0, inl (succ true)} is 0"]);
        rules.refutes("derive", &["{succ 0, inl true} is 0", "{succ 0, inl (pred 0)} is true"]);
    }
}

#[test]
fn a_written_step_must_have_a_value_where_its_rule_has() {
    let rules = numbers();
    rules.proves("derive", &["{succ 0, pred (succ 0)}.1 →* succ 0"]);
    assert_eq!(rules.wrong_line("pred (succ (succ true)) → succ true   by PredSucc"), 1);
    assert_eq!(rules.wrong_line("succ (succ 0) is 0   by Other"), 1);
}

#[test]
fn a_phrase_that_may_be_no_value_is_refused_where_one_is_wanted() {
    let judged = |line: &str| numbers().and(&format!("judgment v ok\n\n─── Ok\n{line} ok"));
    judged("{succ nv, (inl v)}").output("rules", "");
    for phrase in ["succ v", "{v, t}", "inl (succ true)"] {
        assert!(judged(phrase).errors("rules", "", 2).contains("value"), "{phrase}");
    }
}

#[test]
fn rules_of_a_judgment_may_differ_below_the_root() {
    let with =
        |other: &str| numbers().and(&format!("judgment t ok\n\n─── A\nnv ok\n\n─── B\n{other} ok"));
    with("succ (pred t)").proves("derive", &["succ (succ 0) ok", "succ (pred 0) ok"]);
    assert!(with("succ (succ t)").errors("rules", "", 2).contains("can apply to the same goal"));
}

#[test]
fn a_deep_value_is_tested_once() {
    let depth = 3_000;
    let program = format!("{}{}0", "pred ".repeat(3), "succ ".repeat(depth));
    assert_eq!(numbers().output("run", &program).matches("succ").count(), depth - 3);
}

const NORMAL: &str = "
syntax
  normal nf ::= ne | nv | λx. nf
  neutral ne ::= x | ne nf | ne + nf | nv + ne
  numeric nv ::= 0 | succ nv
  name x ::= NAME
  term t ::= x | 0 | succ t | t + t | λx. t  binds x in t
           | t t @App | (t) @group
precedence
  prefix λ
  left +
  left @App
  prefix succ

judgment t normal

─── Normal
nf normal

relation t ⇓ t′  gives t′

─── Zero
0 ⇓ 0

─── Name
x ⇓ x

t₁ ⇓ t₁′    t₂ ⇓ t₂′
─── Sum
t₁ + t₂ ⇓ t₁′ + t₂′

relation t stuck

t ⇓ ne
─── Stuck
t stuck

relation t waits

ne = t₁′ + t₂′    t₁ ⇓ t₁′    t₂ ⇓ t₂′
─── Waits
t₁ + t₂ waits
";

#[test]
fn sorts_may_be_mutually_recursive_and_list_a_head_twice() {
    for rules in Rules::new(NORMAL).both_ways() {
        rules.proves("derive", &["λf. f (λy. y + 0) (succ 0 + f) normal", "a + b + 0 normal"]);
        rules.refutes("derive", &["λf. f ((λy. y) f) normal", "0 + 0 normal", "succ a normal"]);
    }
}

#[test]
fn a_head_that_is_listed_twice_stays_open_until_its_parts_are_known() {
    let rules = Rules::new(NORMAL);
    rules.proves("derive", &["a + 0 stuck", "0 + a stuck", "a + 0 waits", "0 + (0 + a) waits"]);
    rules.refutes("derive", &["0 + 0 stuck", "0 + 0 waits", "a + (0 + 0) waits"]);
}

#[test]
fn a_binder_is_marked_once() {
    let rules = Rules::new(
        "syntax\n  value v ::= λx. t | {v, v}\n  name x ::= NAME\n  \
         term t ::= x | {t, t} | λx. t  binds x in t\n\
         judgment t ≡ t′\n\n─── Same\nv ≡ v",
    );
    rules.proves("derive", &["{λa. a, λa. c} ≡ {λb. b, λb. c}"]);
    rules.refutes("derive", &["{λa. a, c} ≡ {λa. a, c}"]);
}

const RECORDS: &str = "
syntax
  value v ::= 0 | {vfs} | [vs]
  values vs ::= ε | v, vs @list
  vfields vfs ::= ε | vf, vfs @list
  vfield vf ::= l=v
  label l ::= NAME
  term t ::= 0 | pred t | {fs} | [ts] | box v | t == t | (t) @group
  terms ts ::= ε | t, ts @list
  fields fs ::= ε | f, fs @list
  field f ::= l=t
precedence
  none ==
  prefix pred
check t value

judgment t value

─── Value
v value

v value
─── Box
box v value
";

#[test]
fn lists_and_their_items_are_narrowed_too() {
    let rules = Rules::new(RECORDS);
    rules.proves("check", &["{a=0, b=[0, {}], c=[]}", "box {a=[0]}"]);
    rules.refutes("check", &["{a=0, b=[0, pred 0]}", "[{a=pred 0}]"]);
}

#[test]
fn a_program_must_write_a_value_in_a_slot_for_one() {
    let errors = Rules::new(RECORDS).errors("check", "box [0, pred 0]", 1);
    assert!(errors.contains("expected a value"), "{errors}");
}

#[test]
fn generated_programs_keep_to_narrow_slots() {
    let rules = Rules::new(RECORDS);
    let programs = rules.output("generate --count 40 --seed 1", "");
    assert!(programs.contains("box") && !programs.contains("pred"), "{programs}");
}

#[test]
fn a_property_ranges_over_values() {
    let with = |conclusion: &str| numbers().and(&format!("property\n\n{conclusion}"));
    with("v is t\n─── Values\nt = true").passes(300);
    let broken =
        with("t is 0\n─── Progress\nt = v or t → t′").ask("soundness --seed 1 --tests 300", "");
    assert_eq!(broken.status, 1, "{}{}", broken.out, broken.err);
}

#[test]
fn a_term_may_list_its_values() {
    let rules = Rules::new(
        "syntax\n  value v ::= 0 | {v, v}\n  term t ::= v | {t, t} | fst t\nrun t ⇓ v\n\
         relation t ⇓ v  gives v\n\n─── V\nv ⇓ v\n\nt ⇓ {v₁, v₂}\n─── F\nfst t ⇓ v₁",
    );
    rules.prints("run", &[("fst {{0, 0}, 0}", "{0, 0}")]);
}

#[test]
fn a_lookalike_that_the_rules_keep_apart_stays_apart() {
    let rules = Rules::new(
        "syntax\n  value v ::= 0 | {v,v}\n  term t ::= 0 | {t, t} | v @internal\nrun t ⇓ v\n\
         judgment t ⇓ v  gives v\n\n─── V\nv ⇓ v\n\n\
         t₁ ⇓ v₁    t₂ ⇓ v₂\n─── P\n{t₁, t₂} ⇓ {v₁, v₂}",
    );
    rules.prints("run", &[("{0, {0, 0}}", "{0,{0,0}}")]);
}

#[test]
fn a_slot_of_a_value_may_hold_a_phrase() {
    let rules = Rules::new(
        "syntax
  name x ::= NAME
  type A, B ::= Int | ★ | A → B | (A) @group
  ground G ::= Int | ★ → ★
  term M, N ::= x | λx. M | M N @App | M : A ⇒ B | fix M | (M) @group
  value V ::= λx. M | V : G ⇒ ★ | V : A → B ⇒ A → B | fix (λx. M)
precedence
  prefix λ
  left :
  right →
  left @App
  prefix fix

relation M value

─── Value
V value",
    );
    rules.proves(
        "derive",
        &["(λx. x) : ★ → ★ ⇒ ★ value", "(λx. x) : Int → ★ ⇒ ★ → Int value", "fix (λx. y) value"],
    );
    rules.refutes(
        "derive",
        &[
            "(λx. x) : Int → ★ ⇒ ★ value",
            "(λx. x) : Int ⇒ Int value",
            "y : Int ⇒ ★ value",
            "fix y value",
        ],
    );
}

#[test]
fn a_process_calculus_has_its_prefixes_and_its_restriction() {
    let rules = Rules::new(
        "syntax
  name x, y ::= NAME
  process P, Q ::= 0 | x!y.P | P ∥ Q | (νx) P  binds x in P | (P) @group
precedence
  left ∥
  prefix ! (

check P ≡ 0
relation P ≡ Q

─── Same
P ≡ P",
    );
    rules.proves("derive", &["(νa) a!b.0 ∥ 0 ≡ ((νc) (c!b.0)) ∥ 0"]);
    assert!(rules.output("rules", "").contains("x!y.P | P ∥ Q"));
}
