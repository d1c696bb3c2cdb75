//! The names, numerals and strings that generated programs are written with.

use super::focus::Focus;
use super::random::Random;
use crate::core::grammar::{Pattern, Shape};
use crate::core::term::{Atom, Constructor, Names};
use crate::language::Language;

pub(super) struct Vocabulary {
    /// Names that rules mention and programs can write, such as `main`.
    pub mentioned: Vec<Atom>,
    /// Names that rules mention and programs cannot write.
    pub reserved: Vec<Atom>,
    /// The names of the rules, and the words that most programs add to them.
    pub names: Names,
    /// Plain names, which no rule mentions.
    plain: Vec<String>,
    /// Numerals on both sides of each bound that a rule or a width might set.
    edges: Vec<i64>,
}

const NUMERALS: [i64; 14] = [0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 7, 10];

/// How many of them are less than 4.
const INDICES: usize = 10;

const FLOATS: [f64; 6] = [0.0, 0.5, 1.0, 2.0, 2.5, 100.0];

const STRINGS: [&str; 3] = ["", "a", "hello"];

const TYPE_VARIABLES: [&str; 3] = ["'a", "'b", "'c"];

impl Vocabulary {
    pub fn new(language: &Language) -> Self {
        let (rules, lexicon) = (language.rules(), &language.grammar().lexicon);
        let checked =
            rules.check.iter().flat_map(|check| &check.claim.slots).flat_map(Pattern::descendants);
        let mut atoms: Vec<Atom> =
            (rules.rules.iter().flat_map(|rule| rule.patterns()).chain(checked))
                .filter_map(|pattern| match pattern.shape {
                    Shape::Atom(atom) => Some(atom),
                    _ => None,
                })
                .collect();
        atoms.sort_unstable_by_key(|atom| (atom.head, atom.bits));
        atoms.dedup();

        let text = |atom: &Atom| atom.as_name().map_or("", |name| rules.names.resolve(&name));
        let is_name =
            |word: &str| lexicon.name_length(word) == word.len() && !language.is_keyword(word);
        let names = atoms.iter().filter(|atom| atom.head == Constructor::NAME);
        let (mentioned, reserved): (Vec<Atom>, _) = names.partition(|atom| is_name(text(atom)));
        let plain = "xyzabcdfghkmpqrstuvw".chars().map(String::from);
        let is_free =
            |word: &String| is_name(word) && mentioned.iter().all(|atom| text(atom) != word);
        let mut plain: Vec<String> = plain.filter(is_free).collect();
        if plain.is_empty() {
            plain.push("name".to_owned());
        }

        let widths = [7, 8, 15, 31].map(|bits| 1 << bits).into_iter();
        let bounds = atoms.iter().filter_map(|atom| atom.as_integer()).filter(|&value| value > 9);
        let bounds = bounds.chain(widths).chain([*lexicon.integer_range().end()]);
        let edges = bounds.flat_map(|bound: i64| [bound - 1, bound, bound.saturating_add(1)]);
        // Only the last bound makes arithmetic overflow.
        let edges = edges.chain([*lexicon.integer_range().end(); 6]);
        let edges = edges.filter(|edge| lexicon.integer_range().contains(edge)).collect();
        let mut names = rules.names.clone();
        for word in plain.iter().map(String::as_str).chain(STRINGS).chain(TYPE_VARIABLES) {
            names.get_or_intern(word);
        }
        Self { mentioned, reserved, names, plain, edges }
    }

    /// The plain name with this number: `x`, `y`, and in the end `x1`, `y1`.
    pub fn name(&self, names: &mut Names, number: usize) -> Atom {
        let stem = &self.plain[number % self.plain.len()];
        let name = match number / self.plain.len() {
            0 => names.get_or_intern(stem),
            round => names.get_or_intern(format!("{stem}{round}")),
        };
        Atom::interned(Constructor::NAME, name)
    }

    /// A random term with `head` at its root, which must have no slots. The more names are
    /// `declared`, the more there are to draw from.
    pub(super) fn leaf(
        &self,
        (head, declared, focus): (Constructor, u32, &Focus),
        names: &mut Names,
        random: &mut Random,
    ) -> Option<Atom> {
        Some(match head {
            Constructor::NAME if random.percent(10) && !self.mentioned.is_empty() => {
                *random.pick(&self.mentioned)?
            }
            Constructor::NAME => self.name(names, random.low(focus.names + 2 * declared) as usize),
            Constructor::INTEGER if random.percent(focus.at_edge) => {
                Atom::integer(*random.pick(&self.edges)?)
            }
            Constructor::INTEGER if focus.keeps_in_range => {
                Atom::integer(*random.pick(&NUMERALS[..INDICES])?)
            }
            Constructor::INTEGER => Atom::integer(*random.pick(&NUMERALS)?),
            Constructor::FLOAT => Atom::float(*random.pick(&FLOATS)?),
            Constructor::STRING => {
                Atom::interned(head, names.get_or_intern(random.pick(&STRINGS)?))
            }
            Constructor::TYPEVAR => {
                Atom::interned(head, names.get_or_intern(random.pick(&TYPE_VARIABLES)?))
            }
            _ => Atom::constant(head),
        })
    }
}
