//! `twhile trace`, and `run` and `soundness` by a one-step relation.

#[path = "../common/mod.rs"]
mod common;
mod ends;
mod formats;
mod graphs;
mod relations;
mod results;
mod steps;
mod strategies;

use common::rules::Rules;

/// The lambda calculus with numerals and pairs, and no rule yet.
const LAMBDA: &str = "language Lambda .lam
syntax
  name    x, y ::= NAME
  numeral n ::= INTEGER
  term    t ::= x | n | λx. t   binds x in t
              | t t   @App
              | t + t | {t, t} | fst t | (t) @group
  value   v ::= n | λx. t | {v, v}
  context E ::= □ | E t | v E | E + t | n + E | {E, t} | {v, E} | fst E
precedence
  prefix λ
  left   +
  left   @App
  prefix fst
relation t ⟶ t′   gives t′
";

const CONTRACTIONS: [&str; 3] =
    ["Beta: (λx. t) v ⟶ [x ↦ v]t", "Add: n₁ + n₂ ⟶ ⟦n₁ + n₂⟧", "Fst: fst {v₁, v₂} ⟶ v₁"];

const CONGRUENCES: [&str; 7] = [
    "App1: t₁ ⟶ t₁′ / t₁ t₂ ⟶ t₁′ t₂",
    "App2: t ⟶ t′ / v t ⟶ v t′",
    "Add1: t₁ ⟶ t₁′ / t₁ + t₂ ⟶ t₁′ + t₂",
    "Add2: t ⟶ t′ / n + t ⟶ n + t′",
    "Pair1: t₁ ⟶ t₁′ / {t₁, t₂} ⟶ {t₁′, t₂}",
    "Pair2: t ⟶ t′ / {v, t} ⟶ {v, t′}",
    "Fst1: t ⟶ t′ / fst t ⟶ fst t′",
];

/// References, with locations that count the store.
const STORES: &str = "language Stores
syntax
  name     x ::= NAME
  location l ::= INTEGER
  term     t ::= x | unit | λx. t   binds x in t
               | t t   @App
               | ref t | !t | t := t | t par t | (t) @group
               | l   @internal
  value    v ::= unit | λx. t | l
  store    μ ::= l ↦ v
precedence
  prefix λ
  left   par
  right  :=
  left   @App
  prefix ref !
relation t | μ ⟶ t′ | μ′   gives t′, μ′
";

const STORE_RULES: [&str; 12] = [
    "Beta: (λx. t) v | μ ⟶ [x ↦ v]t | μ",
    "Ref: l = ⟦size(μ)⟧ / ref v | μ ⟶ l | μ[l ↦ v]",
    "Get: μ(l) = v / !l | μ ⟶ v | μ",
    "Set: l := v | μ ⟶ unit | μ[l := v]",
    "App1: t₁ | μ ⟶ t₁′ | μ′ / t₁ t₂ | μ ⟶ t₁′ t₂ | μ′",
    "App2: t | μ ⟶ t′ | μ′ / v t | μ ⟶ v t′ | μ′",
    "Ref1: t | μ ⟶ t′ | μ′ / ref t | μ ⟶ ref t′ | μ′",
    "Get1: t | μ ⟶ t′ | μ′ / !t | μ ⟶ !t′ | μ′",
    "Set1: t₁ | μ ⟶ t₁′ | μ′ / t₁ := t₂ | μ ⟶ t₁′ := t₂ | μ′",
    "Set2: t | μ ⟶ t′ | μ′ / v := t | μ ⟶ v := t′ | μ′",
    "Par1: t₁ | μ ⟶ t₁′ | μ′ / t₁ par t₂ | μ ⟶ t₁′ par t₂ | μ′",
    "Par2: t₂ | μ ⟶ t₂′ | μ′ / t₁ par t₂ | μ ⟶ t₁ par t₂′ | μ′",
];

/// Processes whose steps have labels.
const PROCESSES: &str = "language Processes
syntax
  channel a ::= NAME
  action  α ::= a! | a? | tau
  process P, Q ::= nil | [α]P | P + P | P par P | (P) @group
precedence
  left   par
  left   +
  prefix [
relation P -α→ P′   gives α P′
";

const PROCESS_RULES: [&str; 6] = [
    "Com: P -a!→ P′    Q -a?→ Q′ / P par Q -tau→ P′ par Q′",
    "Act: [α]P -α→ P",
    "Sum1: P -α→ P′ / P + Q -α→ P′",
    "Sum2: Q -α→ Q′ / P + Q -α→ Q′",
    "Par1: P -α→ P′ / P par Q -α→ P′ par Q",
    "Par2: Q -α→ Q′ / P par Q -α→ P par Q′",
];

/// A rule file from its head, and rules that are written `Name: premises / conclusion`.
fn file(head: &str, rules: &[&str]) -> Rules {
    rules.iter().fold(Rules::new(head), |file, rule| {
        let Some((name, rule)) = rule.split_once(": ") else { return file.and(rule) };
        let (premises, conclusion) = rule.split_once(" / ").unwrap_or(("", rule));
        file.and(&format!("{premises}\n─── {name}\n{conclusion}"))
    })
}

/// Call by value, by congruence rules.
fn by_value() -> Rules {
    file(LAMBDA, &[&CONTRACTIONS[..], &CONGRUENCES].concat())
}

/// Contraction anywhere in an application or under a binder, the outermost first.
fn full_beta() -> Rules {
    let rules = [
        "Beta: (λx. t) t₁ ⟶ [x ↦ t₁]t",
        CONGRUENCES[0],
        "App2: t ⟶ t′ / t₁ t ⟶ t₁ t′",
        "Abs: t ⟶ t′ / λx. t ⟶ λx. t′",
    ];
    let head =
        "syntax\n  name x ::= NAME\n  term t ::= x | λx. t  binds x in t\n  | t t @App | (t) @group
precedence\n  prefix λ\n  left @App\nrelation t ⟶ t′   gives t′";
    file(head, &rules)
}

fn stores() -> Rules {
    file(STORES, &STORE_RULES)
}

fn textbook(name: &str) -> Rules {
    Rules::at(&format!("examples/textbook/{name}.rules"))
}

/// The exit status, and all that is printed, with short diagnostics.
fn seen(rules: &Rules, command: &str, term: &str) -> String {
    let seen = rules.ask(&format!("{command} --message-format short"), term);
    format!("{}{}exit {}\n", seen.out, seen.err, seen.status)
}

/// The last line of what a command prints, and its exit status.
fn summary(rules: &Rules, command: &str, term: &str) -> (String, i32) {
    let seen = rules.ask(command, term);
    (seen.out.lines().last().unwrap_or(&seen.err).to_owned(), seen.status)
}
