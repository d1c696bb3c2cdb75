//! Metavariables with an index or an overbar: `tᵢ`, `Tⱼ₊₁′` and `t̄`, or `t_i`, `T_{j+1}'` and `t_bar`.

use std::fmt;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_canonical;

use super::symbols;

/// A metavariable's name in its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Indexed {
    pub root: String,
    pub is_barred: bool,
    /// In ASCII: any digits, then any letter with what is added to it, as in `1j+1`.
    pub subscript: String,
    pub primes: usize,
}

const MACRON: char = '\u{304}';

const PLAIN: &str = "0123456789+-ijklmnp";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₗₘₙₚ";

fn is_index_letter(character: char) -> bool {
    character.is_ascii_lowercase() && PLAIN.contains(character)
}

/// The character that `character` is a subscript of.
fn raised(character: char) -> Option<char> {
    LOWERED.chars().position(|own| own == character).and_then(|index| PLAIN.chars().nth(index))
}

/// A subscript in ASCII, as it is typeset.
pub(crate) fn lowered(subscript: &str) -> impl Iterator<Item = char> {
    subscript.chars().filter_map(|own| LOWERED.chars().nth(PLAIN.find(own)?))
}

/// The length of the word that starts `text`, given that of the name that it starts with.
pub(crate) fn word_length(text: &str, name: usize) -> usize {
    let (word, rest) = text.split_at(name);
    let more = match rest.chars().next() {
        Some('{') if word.ends_with('_') => rest.find('}').map_or(0, |end| end + 1),
        Some('₊' | '₋') => {
            rest.len() - rest.trim_start_matches(|own| raised(own).is_some()).len()
        }
        _ => return name,
    };
    let end = text.len() - rest[more..].trim_start_matches(symbols::is_suffix).len();
    if Indexed::of(&text[..end]).is_some() { end } else { name }
}

/// Whether a text may have an ellipsis, an index or an overbar.
pub(crate) fn may_have_sequences(text: &str) -> bool {
    ["…", "...", "_bar", "for each"].iter().any(|mark| text.contains(mark))
        || text
            .chars()
            .any(|own| own.is_alphabetic() && !own.is_ascii() && is_barred(own) || own == MACRON)
}

fn is_barred(letter: char) -> bool {
    let mut has_macron = false;
    decompose_canonical(letter, |part| has_macron |= part == MACRON);
    has_macron
}

impl Indexed {
    /// The parts of a word that has an overbar or a letter in its subscript.
    pub fn of(word: &str) -> Option<Self> {
        // A typeset proof asks this of each `Γ₁`, so those must not be taken apart.
        let may_be = word.contains(|own: char| match own {
            '_' | 'ᵢ' | 'ⱼ' | 'ₖ'..='ₚ' => true,
            '\0'..='\x7f' | 'Α'..='ω' | '₀'..='₉' => false,
            _ => is_barred(own),
        });
        let parts = may_be.then(|| Self::parts(word))??;
        (parts.is_barred != parts.letter().is_some()).then_some(parts)
    }

    /// The parts of any metavariable.
    pub fn parts(word: &str) -> Option<Self> {
        let word: String = word.nfd().collect();
        let ends_root = |own| own == MACRON || symbols::is_suffix(own) || raised(own).is_some();
        let (root, suffix) =
            word.split_at(word.find(ends_root).filter(|&end| end > 0).unwrap_or(word.len()));
        let is_barred = suffix.contains(MACRON) || suffix.contains("_bar");
        let (mut subscript, mut primes, mut is_spelt) = (String::new(), 0, false);
        for character in suffix.replacen("_bar", "", 1).chars() {
            is_spelt |= character == '_';
            match character {
                '_' | '{' | '}' | MACRON => {}
                '\'' | '′' | '’' => primes += 1,
                '″' => primes += 2,
                _ if PLAIN.contains(character) && (is_spelt || character.is_ascii_digit()) => {
                    subscript.push(character)
                }
                _ => subscript.push(raised(character)?),
            }
        }
        let root = symbols::typeset_metavariable(root).0.nfc().collect();
        let parts = Self { root, is_barred, subscript, primes };
        let is_sum = |more: &str| {
            let term = more.strip_prefix(['+', '-']).unwrap_or("");
            term.parse::<u8>().is_ok() || term.len() == 1 && more.starts_with('+')
        };
        match parts.index().get(1..) {
            Some(more) if !more.is_empty() && !is_sum(more) => None,
            _ => Some(parts),
        }
    }

    /// Its subscript from the letter on, such as `j+1`.
    pub fn index(&self) -> &str {
        self.subscript.trim_start_matches(|own: char| own.is_ascii_digit())
    }

    pub fn letter(&self) -> Option<char> {
        self.index().chars().next().filter(|&own| is_index_letter(own))
    }

    /// What all the items of its sequence share: its name without the index or the overbar.
    pub fn stem(&self) -> Self {
        let digits = &self.subscript[..self.subscript.len() - self.index().len()];
        Self { is_barred: false, subscript: digits.to_owned(), ..self.clone() }
    }

    /// The same stem with an index.
    pub fn at(&self, index: &str) -> Self {
        let stem = self.stem();
        Self { subscript: stem.subscript + index, ..stem }
    }

    /// Its index as an item of the sequence of `stem`, if it can be one.
    pub fn index_in(&self, stem: &Self) -> Option<&str> {
        let is_alike = self.root == stem.root && self.primes == stem.primes && !self.is_barred;
        self.subscript.strip_prefix(&stem.subscript).filter(|index| is_alike && !index.is_empty())
    }

    /// As it is typed.
    pub fn ascii(&self) -> String {
        let (root, primes) = (symbols::ascii_metavariable(&self.root), "'".repeat(self.primes));
        match self.subscript.as_str() {
            digits if self.is_barred => format!("{root}_bar{digits}{primes}"),
            sum if sum.contains(['+', '-']) => format!("{root}_{{{sum}}}{primes}"),
            index => format!("{root}_{index}{primes}"),
        }
    }
}

/// As it is typeset.
impl fmt::Display for Indexed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = self.root.chars().chain(self.is_barred.then_some(MACRON)).nfc();
        let name: String = root.chain(lowered(&self.subscript)).collect();
        write!(formatter, "{name}{}", "′".repeat(self.primes))
    }
}
