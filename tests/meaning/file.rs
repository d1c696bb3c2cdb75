//! A random rule file as data, and as the text that the loader reads.

use fastrand::Rng;

use crate::term::{EQUALS, Term};
use crate::{chance, pick};

pub struct File {
    pub syntax: &'static str,
    /// What follows `judgment` or `relation` on each such line.
    pub forms: Vec<String>,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    pub premises: Vec<Term>,
    pub conclusion: Term,
    /// Rivals, by their places in the file.
    pub unless: Vec<usize>,
    pub after: Vec<usize>,
}

/// How a file settles which of two rules applies.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    /// Each rule gives way to the earlier ones, so that the file may load as judgments.
    Total,
    /// Some do.
    Partial,
}

impl Order {
    pub fn random(random: &mut Rng) -> Self {
        pick(random, &[Order::Total, Order::Total, Order::Partial])
    }
}

impl File {
    /// Adds a rule, which may give way to those that it overlaps. It comes `after` only those that
    /// `may_wait_for` allows.
    pub fn add(
        &mut self,
        random: &mut Rng,
        order: Order,
        (premises, conclusion): (Vec<Term>, Term),
        may_wait_for: impl Fn(&Rule) -> bool,
    ) {
        let mut rule = Rule { premises, conclusion, unless: Vec::new(), after: Vec::new() };
        for (index, rival) in self.rules.iter().enumerate() {
            if rule.overlaps(rival) && (order == Order::Total || chance(random, 25)) {
                let waits = may_wait_for(rival) && chance(random, 65);
                if waits { &mut rule.after } else { &mut rule.unless }.push(index);
            }
        }
        self.rules.push(rule);
    }

    /// The file, with `keyword` before each form.
    pub fn text(&self, keyword: &str) -> String {
        let mut text = format!("language Random\n\nsyntax\n{}\n\n", self.syntax);
        text.extend(self.forms.iter().map(|form| format!("{keyword} {form}\n\n")));
        for (index, rule) in self.rules.iter().enumerate() {
            text.extend(rule.premises.iter().map(|premise| format!("{premise}\n")));
            text += &format!("--- R{index}");
            for (mark, rivals) in [("unless", &rule.unless), ("after", &rule.after)] {
                let names: Vec<String> = rivals.iter().map(|rival| format!("R{rival}")).collect();
                text.extend((!names.is_empty()).then(|| format!(" {mark} {}", names.join(", "))));
            }
            text += &format!("\n{}\n\n", rule.conclusion);
        }
        text
    }

    /// What each rule uses of the rule format.
    pub fn features(&self, index: usize) -> Vec<&'static str> {
        let rule = &self.rules[index];
        let text: String =
            rule.premises.iter().chain([&rule.conclusion]).map(Term::to_string).collect();
        let words = [("≠", "≠"), ("fresh", "fresh"), ("gen", "gen("), ("inst", "inst(")];
        let words = words.into_iter().chain([("substitution", "([")]);
        let is_free_of = |(place, rival): (usize, &Rule)| {
            rule.overlaps(rival) && !rule.unless.contains(&place) && !rule.after.contains(&place)
        };
        let shapes = [
            ("unless", !rule.unless.is_empty()),
            ("after", !rule.after.is_empty()),
            ("overlap", self.rules[..index].iter().enumerate().any(is_free_of)),
            ("guess", rule.guesses()),
        ];
        let features = words.map(|(feature, word)| (feature, text.contains(word))).chain(shapes);
        features.filter_map(|(feature, is_used)| is_used.then_some(feature)).collect()
    }
}

impl Rule {
    /// Whether the conclusions' inputs have the same constructors wherever both have one.
    fn overlaps(&self, other: &Rule) -> bool {
        fn all_fit(left: &[Term], right: &[Term]) -> bool {
            left.iter().zip(right).all(|pair| match pair {
                (Term::Node(left, these), Term::Node(right, those)) => {
                    left == right && all_fit(these, those)
                }
                // Names and colours have no parts.
                (Term::Variable(name), node @ Term::Node(..))
                | (node @ Term::Node(..), Term::Variable(name)) => match name.chars().next() {
                    Some('x') => false,
                    Some('c') => ["red", "green"].contains(&node.head()),
                    _ => true,
                },
                _ => true,
            })
        }
        self.conclusion.head() == other.conclusion.head()
            && all_fit(self.conclusion.inputs(), other.conclusion.inputs())
    }

    /// Whether a metavariable is needed before anything gives it a value.
    fn guesses(&self) -> bool {
        let mut known: Vec<Term> =
            self.conclusion.inputs().iter().flat_map(Term::variables).collect();
        let is_new = |term: &Term, known: &[Term]| {
            term.variables().iter().any(|variable| !known.contains(variable))
        };
        self.premises.iter().any(|premise| {
            let guesses = premise.head() != EQUALS
                && premise.inputs().iter().any(|input| is_new(input, &known));
            known.extend(premise.variables());
            guesses
        }) || is_new(self.conclusion.output(), &known)
    }
}
