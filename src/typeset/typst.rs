//! Spells blocks in Typst. A prelude of its own draws the trees, so nothing is downloaded.
//!
//! Invariant: a user's text reaches the document only inside a string.

use std::io::{self, Write};

use super::blocks::{Block, Tree};
use super::formula::{Atom, Font, Formula};
use super::layout::{Dimensions, Layout};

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
        let call = match block {
            Block::Title { rows: title } => format!("title({})", rows(title)),
            Block::Heading { rows: heading } => format!("heading({})", rows(heading)),
            Block::Piece { caption, tree: root } => {
                format!("piece({},{}\n)", formula(caption), tree(root, 1))
            }
            Block::Rules { trees } => {
                format!("rules({}\n)", trees.iter().map(|it| tree(it, 1)).collect::<String>())
            }
            Block::Flow { margin, left, right, spread, items } => {
                let (margin, spread) = (f64::from(*margin) / 100.0, f64::from(*spread) / 100.0);
                let items: String =
                    items.iter().map(|it| format!("\n  {},", formula(it))).collect();
                let (left, right) = (formula(left), formula(right));
                format!("flow({margin}em, {spread}em, {left}, {right},{items}\n)")
            }
        };
        self.body.extend(["\n#tw-", &call, "\n"]);
    }
}

/// A tree as an argument, on lines of its own.
fn tree(root: &Tree, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let conclusion = match &root.conclusion[..] {
        all if root.failed => format!("tw-fail({})", rows(all)),
        [row] => formula(row),
        all => rows(all),
    };
    let Some(label) = &root.label else { return format!("\n{indent}{conclusion},") };
    let mut text = format!("\n{indent}tw-infer({}, {conclusion}", formula(label));
    for row in &root.premises {
        text.push_str(", (");
        text.extend(row.iter().map(|premise| tree(premise, depth + 1)));
        text.extend(["\n", &indent, ")"]);
    }
    text + "),"
}

fn rows(rows: &[Formula]) -> String {
    format!("tw-rows({})", rows.iter().map(formula).collect::<Vec<_>>().join(", "))
}

fn formula(formula: &Formula) -> String {
    if formula.0.is_empty() {
        return "none".to_owned();
    }
    let mut text = String::from("$");
    for (index, atom) in formula.0.iter().enumerate() {
        let next = match atom {
            Atom::Space if formula.is_implied(index) => " ".to_owned(),
            Atom::Space => " thick ".to_owned(),
            Atom::Word(own, font) => word(own, *font),
            Atom::Sign(sign) if sign.character.is_alphabetic() => sign.character.to_string(),
            Atom::Sign(sign) if formula.is_infix(index) || formula.is_punctuation(index) => {
                sign_itself(sign.character)
            }
            Atom::Sign(sign) if "()[]{}⟨⟩∅".contains(sign.character) => {
                format!("\\{}", sign.character)
            }
            Atom::Sign(sign) => format!("#tw-sign(${}$)", sign_itself(sign.character)),
            Atom::Suffix(digits, primes) if digits.is_empty() => "'".repeat(*primes),
            Atom::Suffix(digits, primes) => format!("{}_({digits})", "'".repeat(*primes)),
        };
        // Letters side by side would be read as one name, and a script needs something to hang on.
        if text.ends_with(char::is_alphanumeric) && next.starts_with(char::is_alphanumeric) {
            text.push(' ');
        } else if matches!(atom, Atom::Suffix(..)) && text.ends_with(['$', ' ']) {
            text.push_str("\"\"");
        }
        text.push_str(&next);
    }
    // Spaces at both ends would make it a displayed equation.
    text.trim_end().to_owned() + "$"
}

/// The keyboard's minus and star stand for the mathematical ones, as they do in TeX.
fn sign_itself(character: char) -> String {
    let is_syntax = character.is_ascii() && !"+-*=<>:".contains(character);
    if is_syntax { format!("\\{character}") } else { character.to_string() }
}

fn word(text: &str, font: Font) -> String {
    let string = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
    match font {
        Font::Roman if text.bytes().all(|it| it.is_ascii_digit()) => text.to_owned(),
        Font::Metavariable if matches!(text.as_bytes(), [it] if it.is_ascii_alphabetic()) => {
            text.to_owned()
        }
        Font::Roman => format!("#tw-text({string})"),
        Font::Keyword => format!("#tw-key({string})"),
        Font::Code => format!("#tw-code({string})"),
        Font::Metavariable => format!("#tw-meta({string})"),
        Font::Rule => format!("#tw-rule({string})"),
        Font::Failure => format!("#tw-fail(tw-text({string}))"),
    }
}
