//! Random type systems, with contexts, inference and polymorphism.

use fastrand::Rng;

use crate::compare::{Reference, Tally};
use crate::file::{File, Order};
use crate::term::{DIFFERS, EQUALS, EXTEND, FRESH, LOOKUP, Term, constant, node, variable};
use crate::top_down::Enumerator;
use crate::{chance, pick, seeds};

const SYNTAX: &str = "  name x ::= NAME
  term e ::= x | zero | yes | one(e) | two(e, e) | abs(x, e) | let(x, e, e)
  type τ ::= int | bool | list(τ) | fun(τ, τ)
  scheme s ::= ∀τ
  context Γ ::= x ↦ s";
const TYPES: &str = "_ ⊢ _ : _";

/// The subjects of rules. An earlier one may be a special case of a later one.
const SUBJECTS: [(&str, u32); 13] = [
    ("x1", 100),
    ("zero", 100),
    ("yes", 100),
    ("yes", 30),
    ("one(zero)", 30),
    ("one(e1)", 100),
    ("one(e1)", 60),
    ("two(x1, e1)", 15),
    ("two(e1, e2)", 100),
    ("two(e1, e2)", 70),
    ("abs(x1, e1)", 100),
    ("abs(x1, e1)", 50),
    ("let(x1, e1, e2)", 100),
];

/// Where a type comes from that no premise gives.
#[derive(Clone, Copy, PartialEq)]
enum Unknowns {
    Never,
    Fresh,
    Guessed,
}

struct Draft<'r> {
    random: &'r mut Rng,
    unknowns: Unknowns,
    premises: Vec<Term>,
    known: Vec<Term>,
    count: usize,
}

impl Draft<'_> {
    fn metavariable(&mut self) -> Term {
        self.count += 1;
        self.known.push(variable(&format!("τ{}", self.count)));
        self.known.last().unwrap().clone()
    }

    /// A type that is an output if `binds`, and otherwise an input.
    fn type_(&mut self, depth: u32, binds: bool) -> Term {
        match self.random.u32(..10) {
            0 if depth > 0 => node("list", [&self.type_(depth - 1, binds)]),
            1 | 2 if depth > 0 => {
                node("fun", [&self.type_(depth - 1, binds), &self.type_(depth - 1, binds)])
            }
            ..8 if binds => self.metavariable(),
            ..5 if self.unknowns != Unknowns::Never => self.unknown(),
            ..9 if !self.known.is_empty() => pick(self.random, &self.known),
            _ => constant(pick(self.random, &["int", "bool"])),
        }
    }

    fn unknown(&mut self) -> Term {
        let unknown = self.metavariable();
        self.premises.extend((self.unknowns == Unknowns::Fresh).then(|| node(FRESH, [&unknown])));
        unknown
    }

    fn rule(mut self, subject: &Term) -> (Vec<Term>, Term) {
        let (outer, name, scheme) = (variable("Γ"), variable("x1"), variable("s"));
        if subject == &name {
            let instance = node(EQUALS, [&self.metavariable(), &node("inst", [&scheme])]);
            let premises = vec![node(LOOKUP, [&outer, &name, &scheme]), instance];
            return (premises, node(TYPES, [&outer, subject, &self.known[0]]));
        }
        for part in subject.children().iter().filter(|part| part.head().starts_with('e')) {
            let bound = match (subject.head(), part.head()) {
                ("abs", _) if self.unknowns != Unknowns::Never => Some(self.unknown()),
                ("abs", _) => Some(self.type_(1, false)),
                ("let", "e2") => {
                    let bound = self.known.last().cloned().unwrap_or(constant("int"));
                    let generalises = chance(self.random, 80);
                    // The reference cannot solve a variable that it has quantified.
                    self.known.retain(|_| !generalises);
                    Some(if generalises { node("gen", [&outer, &bound]) } else { bound })
                }
                _ => None,
            };
            let context =
                bound.map_or(outer.clone(), |bound| node(EXTEND, [&outer, &name, &bound]));
            let depth = u32::from(subject.head() != "let" && chance(self.random, 60));
            let premise = node(TYPES, [&context, part, &self.type_(depth, true)]);
            self.premises.push(premise);
            if !self.known.is_empty() && chance(self.random, 20) {
                let sides = [&pick(self.random, &self.known), &self.type_(1, false)];
                self.premises.push(node(pick(self.random, &[DIFFERS, DIFFERS, EQUALS]), sides));
            }
        }
        let given = self.type_(2, false);
        (self.premises, node(TYPES, [&outer, subject, &given]))
    }
}

fn file(random: &mut Rng) -> File {
    let order = Order::random(random);
    let unknowns = match order {
        Order::Total => pick(random, &[Unknowns::Never, Unknowns::Fresh]),
        Order::Partial => {
            pick(random, &[Unknowns::Never, Unknowns::Fresh, Unknowns::Guessed, Unknowns::Guessed])
        }
    };
    let mut file =
        File {
            syntax: SYNTAX, forms: vec!["Γ ⊢ e : τ   gives τ".to_owned()], rules: Vec::new()
        };
    for (subject, percent) in SUBJECTS {
        let subject = Term::read(subject);
        // With only `unless` to order them, the second of two such rules could never apply.
        let is_idle = unknowns != Unknowns::Never
            && order == Order::Total
            && file.rules.iter().any(|rule| rule.conclusion.inputs()[1] == subject);
        if chance(random, percent) && !is_idle {
            let rule =
                Draft { random, unknowns, premises: Vec::new(), known: Vec::new(), count: 0 }
                    .rule(&subject);
            // The reference cannot tell whether a rival fails while the context has unknowns.
            file.add(random, order, rule, |_| unknowns == Unknowns::Never);
        }
    }
    file
}

fn program(random: &mut Rng, depth: u32, scope: &[Term]) -> Term {
    let name = constant(pick(random, &["u", "w"]));
    let inner = [scope, std::slice::from_ref(&name)].concat();
    let shape = if depth == 0 { 0 } else { random.u32(..8) };
    let mut part = |scope| program(random, depth - 1, scope);
    match shape {
        1 => node("one", [&part(scope)]),
        2 | 3 => node("two", [&part(scope), &part(scope)]),
        4 | 5 => node("abs", [&name, &part(&inner)]),
        6 | 7 => node("let", [&name, &part(scope), &part(&inner)]),
        _ if !scope.is_empty() && chance(random, 75) => pick(random, scope),
        _ => constant(pick(random, &["zero", "yes"])),
    }
}

/// A type with `int` or `bool` for each frozen variable.
fn ground(random: &mut Rng, type_: &Term) -> Term {
    match type_.head().starts_with('#') {
        true => constant(pick(random, &["int", "bool"])),
        false => type_.map(|child| ground(random, child)),
    }
}

#[test]
fn type_systems_give_the_types_that_plain_unification_does() {
    let mut tally = Tally::default();
    for (seed, mut random) in seeds(120) {
        let (file, mut goals) = (file(&mut random), Vec::new());
        let reference = Enumerator::new(&file);
        for depth in [1, 2, 2, 2, 3, 3] {
            let goal =
                node(TYPES, [&constant("∅"), &program(&mut random, depth, &[]), &variable("τ")]);
            let answers = reference.answers(&goal);
            goals.extend(answers.last().map(|answer| ground(&mut random, answer)));
            goals.push(goal);
        }
        tally.compare(seed, &file, &reference, &goals);
    }
    tally.finish(&["fresh", "gen", "inst", "≠", "unless", "after"], &["overlap", "guess"]);
}
