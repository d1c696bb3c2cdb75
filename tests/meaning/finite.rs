//! Random rules over five values. They may overlap, guess, and ask their own goal again.

use fastrand::Rng;

use crate::bottom_up::{DATA, Facts};
use crate::compare::Tally;
use crate::file::{File, Order, Rule};
use crate::term::{DIFFERS, EQUALS, Term, node, variable};
use crate::{chance, pick, seeds};

const SYNTAX: &str = "  colour c ::= red | green\n  datum d ::= c | nil | box(c)";
const FORMS: [&str; 3] = ["_ low _", "_ mid _", "_ top _"];

/// A pattern. If `may_bind`, it may bring in a metavariable, which joins the `known`.
fn pattern(random: &mut Rng, known: &mut Vec<Term>, may_bind: bool) -> Term {
    if may_bind && chance(random, 60) {
        let new = variable(pick(random, &["d1", "d2", "d3", "c1"]));
        known.push(new.clone());
    } else if known.is_empty() || chance(random, 30) {
        return Term::read(pick(random, &DATA));
    } else {
        let last = known.len() - 1;
        known.swap(random.usize(..=last), last);
    }
    let chosen = known.last().unwrap();
    if chosen.head().starts_with('c') && random.bool() {
        node("box", [chosen])
    } else {
        chosen.clone()
    }
}

fn rule(random: &mut Rng, order: Order, level: usize) -> (Vec<Term>, Term) {
    let (known, is_wild) = (&mut Vec::new(), order == Order::Partial);
    let input = pattern(random, known, true);
    let premises = (0..random.usize(..=level + 1)).map(|_| {
        let guesses = is_wild && chance(random, 30);
        let left = pattern(random, known, guesses);
        let forms = &FORMS[..level + usize::from(is_wild)];
        match random.u32(..10) {
            3.. if !forms.is_empty() => {
                node(pick(random, forms), [&left, &pattern(random, known, true)])
            }
            0 => node(EQUALS, [&left, &pattern(random, known, true)]),
            _ => node(DIFFERS, [&left, &pattern(random, known, false)]),
        }
    });
    let premises = premises.collect();
    let guesses = is_wild && chance(random, 30);
    (premises, node(FORMS[level], [&input, &pattern(random, known, guesses)]))
}

fn file(random: &mut Rng) -> File {
    let forms =
        FORMS.map(|form| format!("{}   gives d2", node(form, [&variable("d1"), &variable("d2")])));
    let (mut file, order) =
        (File { syntax: SYNTAX, forms: forms.into(), rules: Vec::new() }, Order::random(random));
    for (level, form) in FORMS.into_iter().enumerate() {
        for _ in 0..random.usize(2..=4) {
            let rule = rule(random, order, level);
            let is_settled =
                |rival: &Rule| rival.premises.iter().all(|premise| premise.head() != form);
            file.add(random, order, rule, is_settled);
        }
    }
    file
}

#[test]
fn rules_over_finite_sorts_mean_their_least_fixed_point() {
    let mut tally = Tally::default();
    for (seed, mut random) in seeds(150) {
        let file = file(&mut random);
        let mut slot = |name, percent| {
            if chance(&mut random, percent) {
                variable(name)
            } else {
                Term::read(pick(&mut random, &DATA))
            }
        };
        let goals = [0, 1, 1, 1, 2, 2, 2, 2, 2, 2]
            .map(|level| node(FORMS[level], [&slot("d1", 20), &slot("d2", 65)]));
        tally.compare(seed, &file, &Facts::of(&file), &goals);
    }
    tally.finish(&["≠", "unless", "after"], &["overlap", "guess"]);
}
