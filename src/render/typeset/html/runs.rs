//! Writes a formula in JSON as a list of runs, each a letter for its font and then its text.

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use crate::render::typeset::formula::{Atom, Font, Formula};
use crate::render::typeset::signs::Sign;

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut runs, mut run) = (serializer.serialize_seq(None)?, String::with_capacity(32));
        let mut push = |font: char, text: &str| {
            if !run.starts_with(font) && !text.is_empty() {
                if !run.is_empty() {
                    runs.serialize_element(&run)?;
                }
                run.clear();
                run.push(font);
            }
            run.push_str(text);
            Ok(())
        };
        for atom in &self.0 {
            match atom {
                Atom::Space => push('r', " ")?,
                Atom::Word(text, font) => push(letter(*font), text)?,
                Atom::Sign(sign) if sign.character == Sign::ASSIGN.character => push('r', ":=")?,
                Atom::Sign(sign) => {
                    let font = if sign.character.is_lowercase() { 'm' } else { 'r' };
                    push(font, sign.character.encode_utf8(&mut [0; 4]))?;
                }
                Atom::Barred(root) => push('m', &format!("{}\u{304}", root.letters()))?,
                Atom::Closure(sign, mark) => {
                    push('r', sign.character.encode_utf8(&mut [0; 4]))?;
                    push('u', if *mark == '*' { "∗" } else { "+" })?;
                }
                Atom::Suffix(digits, primes) => {
                    (0..*primes).try_for_each(|_| push('r', "′"))?;
                    push('s', digits)?;
                }
            }
        }
        if !run.is_empty() {
            runs.serialize_element(&run)?;
        }
        runs.end()
    }
}

fn letter(font: Font) -> char {
    match font {
        Font::Roman => 'r',
        Font::Keyword => 'k',
        Font::Code => 'c',
        Font::Metavariable => 'm',
        Font::Rule => 'n',
        Font::Failure => 'f',
    }
}
