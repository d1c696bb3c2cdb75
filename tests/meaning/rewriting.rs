//! Random evaluation rules for terms with binders. No rule lets a bound name out of its scope, so
//! each means the same whichever names are chosen.

use fastrand::Rng;

use crate::compare::{Reference, Tally};
use crate::file::{File, Order};
use crate::term::{BINDER, DIFFERS, EQUALS, SUBSTITUTE, Term, constant, node, variable};
use crate::top_down::Enumerator;
use crate::{chance, pick, seeds};

const SYNTAX: &str =
    "  name x ::= NAME\n  term e ::= x | zero | app(e, e) | lam(x, e)  binds x in e";
const FORMS: [&str; 2] = ["_ ⟶ _", "_ ⇓ _"];

const SUBJECTS: [(&str, u32); 8] = [
    ("app(e1, e1)", 25),
    ("app(lam(x1, e1), e2)", 70),
    ("app(e1, e2)", 90),
    ("app(e1, e2)", 30),
    ("lam(x1, lam(x2, e1))", 15),
    ("lam(x1, e1)", 80),
    ("x1", 50),
    ("e1", 70),
];

struct Draft<'r> {
    random: &'r mut Rng,
    /// The terms that the rule has at hand, none with a bound name loose.
    known: Vec<Term>,
    count: usize,
}

impl Draft<'_> {
    fn metavariable(&mut self, root: &str) -> Term {
        self.count += 1;
        variable(&format!("{root}{}", self.count))
    }

    fn learn(&mut self, pattern: &Term) {
        match pattern.head() {
            "app" => pattern.children().iter().for_each(|part| self.learn(part)),
            _ => self.known.push(pattern.clone()),
        }
    }

    fn term(&mut self, depth: u32) -> Term {
        let known = pick(self.random, &self.known);
        match (self.random.u32(..10), known.children()) {
            (..7, [name, body]) if depth > 0 => {
                node(SUBSTITUTE, [name, &self.term(depth - 1), body])
            }
            (..3, _) if depth > 0 => node("app", [&self.term(depth - 1), &self.term(depth - 1)]),
            (9, _) => constant("zero"),
            _ => known,
        }
    }

    fn output(&mut self) -> Term {
        let pattern = match self.random.u32(..10) {
            0 | 1 => node(BINDER, [&self.metavariable("x"), &self.metavariable("e")]),
            2 => node("app", [&self.metavariable("e"), &self.metavariable("e")]),
            _ => self.metavariable("e"),
        };
        self.learn(&pattern);
        pattern
    }

    /// A form asks itself only about parts of the subject, and the form below about anything.
    fn rule(mut self, level: usize, subject: &Term) -> (Vec<Term>, Term) {
        let (form, mut premises) = (FORMS[level], Vec::new());
        self.learn(subject);
        match (subject.head(), subject.children()) {
            (BINDER, [name, body]) if chance(self.random, 60) => {
                let result = self.metavariable("e");
                premises.push(node(form, [body, &result]));
                self.known = vec![node(BINDER, [name, &result])];
            }
            ("app", parts) => {
                for part in parts {
                    premises.extend(self.random.bool().then(|| node(form, [part, &self.output()])));
                }
            }
            _ => {}
        }
        if level > 0 && chance(self.random, 50) {
            premises.push(node(FORMS[0], [&self.term(1), &self.output()]));
        }
        if self.known.len() > 1 && chance(self.random, 30) {
            let sides = [&self.term(1), &self.term(0)];
            premises.push(node(pick(self.random, &[DIFFERS, DIFFERS, EQUALS]), sides));
        }
        (premises, node(form, [subject, &self.term(2)]))
    }
}

fn file(random: &mut Rng) -> File {
    let forms =
        FORMS.map(|form| format!("{}   gives e2", node(form, [&variable("e1"), &variable("e2")])));
    let (mut file, order) =
        (File { syntax: SYNTAX, forms: forms.into(), rules: Vec::new() }, Order::random(random));
    for level in 0..FORMS.len() {
        for (subject, percent) in SUBJECTS {
            if chance(random, percent) {
                let rule =
                    Draft { random, known: Vec::new(), count: 2 }.rule(level, &Term::read(subject));
                file.add(random, order, rule, |_| true);
            }
        }
    }
    file
}

/// With only two names, a careless substitution often captures one.
fn program(random: &mut Rng, depth: u32) -> Term {
    let name = constant(pick(random, &["u", "w"]));
    match if depth == 0 { 0 } else { random.u32(..8) } {
        1..4 => node("app", [&program(random, depth - 1), &program(random, depth - 1)]),
        4.. => node(BINDER, [&name, &program(random, depth - 1)]),
        _ if chance(random, 85) => name,
        _ => constant("zero"),
    }
}

#[test]
fn substitution_and_equality_ignore_the_choice_of_bound_names() {
    let mut tally = Tally::default();
    for (seed, mut random) in seeds(100) {
        let (file, mut goals) = (file(&mut random), Vec::new());
        let reference = Enumerator::new(&file);
        for (form, depth) in [(0, 2), (0, 3), (1, 2), (1, 3), (1, 3)] {
            let goal = node(FORMS[form], [&program(&mut random, depth), &variable("e")]);
            // The same answer with other bound names, or one in which a name may be captured.
            let captor = random.bool().then(|| constant("u"));
            let stated = reference.answers(&goal).last().map(|answer| {
                let output = answer.output().canonical();
                goal.giving(
                    &captor.map_or(output.clone(), |name| output.rebind(0, &|_| name.clone())),
                )
            });
            goals.extend(stated.into_iter().chain([goal]));
        }
        tally.compare(seed, &file, &reference, &goals);
    }
    tally.finish(&["substitution", "≠", "unless", "after"], &["overlap"]);
}
