//! Spells blocks in Typst. A prelude of its own draws the trees, so nothing is downloaded.
//!
//! Invariant: a user's text reaches the document only inside a string.

use std::io::{self, Write};

use super::blocks::{Block, Tree};
use super::formula::{Atom, Font, Formula};
use super::layout::{Dimensions, Layout};
use super::writing::Writing;
use crate::text::pad;

#[derive(Default)]
pub(super) struct Typst {
    body: String,
}

const PRELUDE: &str = include_str!("prelude.typ");

impl Typst {
    pub fn write(&self, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
        if self.body.is_empty() {
            return Ok(());
        }
        if layout.fragment {
            writeln!(out, "// The document needs these lines before this part:")?;
            PRELUDE.lines().try_for_each(|line| writeln!(out, "//   {line}"))?;
        } else {
            let Dimensions { width, height, margin } = layout.dimensions();
            let numbering = if layout.is_numbered() { "\"1\"" } else { "none" };
            let size = format!("width: {width}mm, height: {height}mm, margin: {margin}mm");
            writeln!(out, "#set page({size}, numbering: {numbering})")?;
            write!(out, "#set text(font: \"New Computer Modern\", size: 10pt)\n{PRELUDE}")?;
        }
        out.write_all(self.body.as_bytes())
    }

    pub fn add(&mut self, block: &Block) {
        self.put("\n#tw-");
        match block {
            Block::Lines { margin, stays, rows } => {
                self.put(&format!("lines({}em, {stays},", f64::from(*margin) / 100.0));
                for (number, row) in rows {
                    self.within("\n  (", ", ", |typst| typst.formula(number));
                    self.within("", "),", |typst| typst.formula(row));
                }
                self.put("\n)");
            }
            Block::Room { height } => self.put(&format!("room({}em)", height / 100)),
            Block::Title { rows } => self.within("title(", ")", |typst| typst.rows(rows)),
            Block::Heading { rows } => self.within("heading(", ")", |typst| typst.rows(rows)),
            Block::Piece { caption, tree } => {
                self.within("piece(", ",", |typst| typst.formula(caption));
                self.tree(tree, 1);
                self.put("\n)");
            }
            Block::Rules { trees } => {
                self.within("rules(", "\n)", |typst| {
                    trees.iter().for_each(|tree| typst.tree(tree, 1))
                });
            }
            Block::Flow { margin, left, right, spread, items, underlined } => {
                let (margin, spread) = (f64::from(*margin) / 100.0, f64::from(*spread) / 100.0);
                self.within(&format!("flow({margin}em, {spread}em, "), ",", |typst| {
                    typst.formula(left)
                });
                self.within(" ", ",", |typst| typst.formula(right));
                for (index, item) in items.iter().enumerate() {
                    let (open, close) = match underlined.contains(&index) {
                        true => {
                            ("\n  box(stroke: (bottom: 0.4pt), outset: (bottom: 0.35em), ", "),")
                        }
                        false => ("\n  ", ","),
                    };
                    self.within(open, close, |typst| typst.formula(item));
                }
                self.put("\n)");
            }
        }
        self.put("\n");
    }

    /// A tree as an argument, on lines of its own.
    fn tree(&mut self, tree: &Tree, depth: usize) {
        self.new_line(depth);
        let Some(label) = &tree.label else {
            return self.within("", ",", |typst| typst.conclusion(tree));
        };
        self.within("tw-infer(", ", ", |typst| typst.formula(label));
        self.conclusion(tree);
        for row in &tree.premises {
            self.put(", (");
            row.iter().for_each(|premise| self.tree(premise, depth + 1));
            self.new_line(depth);
            self.put(")");
        }
        self.put("),");
    }

    fn conclusion(&mut self, tree: &Tree) {
        match &tree.conclusion[..] {
            rows if tree.failed => self.within("tw-fail(", ")", |typst| typst.rows(rows)),
            [row] => self.formula(row),
            rows => self.rows(rows),
        }
    }

    fn rows(&mut self, rows: &[Formula]) {
        self.within("tw-rows(", ")", |typst| typst.separated(rows, ", ", Self::formula));
    }

    fn formula(&mut self, formula: &Formula) {
        if formula.0.is_empty() {
            return self.put("none");
        }
        self.put("$");
        self.atoms(formula);
        // Spaces at both ends would make it a displayed equation.
        self.body.truncate(self.body.trim_end().len());
        self.put("$");
    }

    fn atoms(&mut self, formula: &Formula) {
        for (index, atom) in formula.0.iter().enumerate() {
            match atom {
                Atom::Space if formula.is_implied(index) => self.put(" "),
                Atom::Space => self.put(" thick "),
                Atom::Word(text, font) => self.word(text, *font),
                Atom::Sign(sign) => self
                    .sign(sign.character, formula.is_infix(index) || formula.is_punctuation(index)),
                Atom::Barred(root) => self.within(" overline(", ")", |typst| typst.atoms(root)),
                Atom::Closure(sign, mark) => {
                    let class = if formula.is_infix(index) { "relation" } else { "normal" };
                    self.put(&format!(" class(\"{class}\", scripts({})^({mark}))", sign.character));
                }
                Atom::Suffix(digits, primes) => {
                    // A subscript or a prime needs a base, if only an empty one.
                    self.put(if self.body.ends_with(['$', ' ']) { "\"\"" } else { "" });
                    (0..*primes).for_each(|_| self.put("'"));
                    if !digits.is_empty() {
                        self.within("_(", ")", |typst| typst.put(digits));
                    }
                }
            }
        }
    }

    /// A sign that is not `spaced` as Typst would have it is set in a box of its own.
    fn sign(&mut self, character: char, spaced: bool) {
        // The keyboard's minus and star stand for the mathematical ones, as they do in TeX.
        let is_syntax =
            character.is_ascii() && !matches!(character, '+' | '-' | '*' | '=' | '<' | '>' | ':');
        let (open, close) = match character {
            _ if character.is_alphabetic() => return self.bare(character.encode_utf8(&mut [0; 4])),
            _ if spaced => (if is_syntax { "\\" } else { "" }, ""),
            '(' | ')' | '[' | ']' | '{' | '}' | '⟨' | '⟩' | '∅' => ("\\", ""),
            _ => (if is_syntax { "#tw-sign($\\" } else { "#tw-sign($" }, "$)"),
        };
        self.within(open, close, |typst| typst.body.push(character));
    }

    fn word(&mut self, text: &str, font: Font) {
        let (open, close) = match font {
            _ if font.needs_no_markup(text) => return self.bare(text),
            Font::Roman => ("#tw-text(\"", "\")"),
            Font::Keyword => ("#tw-key(\"", "\")"),
            Font::Code => ("#tw-code(\"", "\")"),
            Font::Metavariable => ("#tw-meta(\"", "\")"),
            Font::Rule => ("#tw-rule(\"", "\")"),
            Font::Failure => ("#tw-fail(tw-text(\"", "\"))"),
        };
        self.within(open, close, |typst| {
            for character in text.chars() {
                typst.body.extend(matches!(character, '\\' | '"').then_some('\\'));
                typst.body.push(character);
            }
        });
    }

    /// Letters side by side would be read as one name.
    fn bare(&mut self, text: &str) {
        self.put(if self.body.ends_with(char::is_alphanumeric) { " " } else { "" });
        self.put(text);
    }

    fn new_line(&mut self, depth: usize) {
        self.put("\n");
        pad(&mut self.body, 2 * depth);
    }
}

impl Writing for Typst {
    fn body(&mut self) -> &mut String {
        &mut self.body
    }
}
