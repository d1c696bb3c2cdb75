//! Spells blocks in LaTeX, with ebproof or bussproofs for the trees.
//!
//! Invariant: a user's text reaches the document only through [`Latex::text`]. The preamble adds
//! names that start with `tw` and changes nothing else, so it is safe in a user's document.

mod slides;

use std::io::{self, Write};

use unicode_width::UnicodeWidthChar;

use self::slides::Slides;
use super::blocks::{Block, Tree};
use super::formula::{Atom, Font, Formula};
use super::layout::{Dimensions, Layout};
use super::signs::Sign;
use super::writing::Writing;
use crate::text::pad;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Package {
    Ebproof,
    Bussproofs,
}

pub(super) struct Latex {
    package: Package,
    body: String,
    /// Whether the body has text that pdfLaTeX has no font for.
    needs_unicode: bool,
    /// Its frames, if it is for Beamer.
    slides: Option<Slides>,
}

/// The commands of bussproofs, by their number of premises.
const INFERENCES: [&str; 5] = ["Unary", "Binary", "Trinary", "Quaternary", "Quinary"];

/// What every document and fragment needs, whatever its text.
const PREAMBLE: &str =
    concat!(include_str!("preamble.tex"), include_str!("boxes.tex"), include_str!("fonts.tex"));

const ENGINE: &str = "\
% !TEX program = xelatex
% Compile this with XeLaTeX or LuaLaTeX: it has text that pdfLaTeX cannot set.
";

const PLACEMENT: &str = r"% Paste this as text, not inside \[ \]. A long one needs a beamer frame with [allowframebreaks].
";

impl Latex {
    pub fn new(package: Package) -> Self {
        Self { package, body: String::new(), needs_unicode: false, slides: None }
    }

    pub fn write(&self, layout: Layout, out: &mut dyn Write) -> io::Result<()> {
        if self.body.is_empty() {
            return Ok(());
        }
        let engine = if self.needs_unicode { ENGINE } else { "" };
        let trees = match self.package {
            Package::Ebproof => include_str!("ebproof.tex"),
            Package::Bussproofs => include_str!("bussproofs.tex"),
        };
        let (preamble, body) = ([PREAMBLE, trees].concat(), &self.body);
        if self.slides.is_some() {
            return self.write_slides(layout, (engine, &preamble), out);
        }
        if layout.fragment {
            write!(out, "{engine}{PLACEMENT}")?;
            write_commented(&preamble, out)?;
            return write!(out, "{body}");
        }
        let Dimensions { width, height, margin } = layout.dimensions();
        let numbers = if layout.is_numbered() { "plain" } else { "empty" };
        writeln!(out, "{engine}\\documentclass{{article}}")?;
        writeln!(
            out,
            "\\usepackage[papersize={{{width}mm,{height}mm}},margin={margin}mm]{{geometry}}"
        )?;
        writeln!(out, "{preamble}\\pagestyle{{{numbers}}}")?;
        writeln!(out, "\\begin{{document}}\n{body}\n\\end{{document}}")
    }

    pub fn add(&mut self, block: &Block) {
        if self.slides.is_some() && self.frame(block) {
            return;
        }
        self.put("\n");
        match block {
            Block::Lines { margin, stays, rows } => {
                let (margin, penalty) =
                    (f64::from(*margin) / 100.0, if *stays { 10_000 } else { 0 });
                self.put(&format!("\\begin{{twLines}}{{{margin}em}}{{{penalty}}}\n"));
                for (number, row) in rows {
                    self.command(r"\twLine", |latex| latex.formula(number));
                    self.within("{", "}\n", |latex| latex.formula(row));
                }
                self.put("\\end{twLines}");
            }
            Block::Room { height } => self.put(&format!("\\twRoom{{{}em}}", height / 100)),
            Block::Title { rows } => self.command(r"\twTitle", |latex| latex.rows(rows)),
            Block::Heading { rows } => self.command(r"\twHeading", |latex| latex.rows(rows)),
            Block::Piece { caption, tree } => {
                // A frame has the caption as its title.
                let caption = self.slides.is_none().then_some(caption);
                self.command(r"\begin{twPiece}", |latex| {
                    caption.into_iter().for_each(|own| latex.formula(own))
                });
                self.put("\n");
                self.proof(tree);
                self.put("\n\\end{twPiece}");
            }
            Block::Rules { trees } => {
                self.put("\\begin{twRules}\n");
                self.separated(trees, "\\and\n", |latex, tree| {
                    latex.command(r"\mbox", |latex| latex.proof(tree));
                });
                self.put("\n\\end{twRules}");
            }
            Block::Flow { margin, left, right, spread, items, underlined } => {
                let (margin, spread) = (f64::from(*margin) / 100.0, f64::from(*spread) / 100.0);
                self.command(&format!(r"\begin{{twFlow}}{{{margin}em}}{{{spread}em}}"), |latex| {
                    latex.formula(left);
                });
                self.command("", |latex| latex.formula(right));
                self.put("\n");
                for (index, item) in items.iter().enumerate() {
                    self.put(if index > 0 { "\\and\n" } else { "" });
                    let (open, close) = match underlined.contains(&index) {
                        true => (r"  \underline{\twStrut$", "$}"),
                        false => (r"  \mbox{$", "$}"),
                    };
                    self.within(open, close, |latex| latex.formula(item));
                }
                self.put("\n\\end{twFlow}");
            }
        }
        self.put("\n");
    }

    fn proof(&mut self, tree: &Tree) {
        let (open, close) = match self.package {
            Package::Ebproof => ("\\begin{prooftree}[twhile]\n", r"\end{prooftree}"),
            Package::Bussproofs => ("\\twStyle\n", r"\DisplayProof"),
        };
        self.within(open, close, |latex| latex.tree(tree, 1, None));
    }

    /// Both packages take a tree in postfix order. In a frame, its conclusion shows from the slide `since`.
    fn tree(&mut self, tree: &Tree, depth: usize, since: Option<u32>) {
        let conclusion = |latex: &mut Self| latex.from(since, |latex| latex.conclusion(tree));
        let Some(label) = &tree.label else { return self.hypothesis(depth, conclusion) };
        let own = self.slides.as_mut().and_then(Slides::next);
        let count = match &tree.premises[..] {
            [] => 0,
            [row] => row.iter().map(|premise| self.tree(premise, depth + 1, own)).count(),
            rows => {
                self.hypothesis(depth + 1, |latex| latex.from(own, |latex| latex.stack(rows)));
                1
            }
        };
        pad(&mut self.body, 2 * depth);
        if self.package == Package::Ebproof {
            self.put(r"\infer");
            self.body.extend(own.map(|slide| format!(r"[rule code=\twBar{{{slide}}}]")));
            // Without braces, TeX would take only the first digit.
            let (open, close) = if count > 9 { ("{", "}") } else { ("", "") };
            self.body.extend([open, itoa::Buffer::new().format(count), close]);
            self.within("[{", "}]", |latex| latex.from(own, |latex| latex.formula(label)));
            return self.within("{", "}\n", conclusion);
        }
        self.put(if count == 0 { r"\AxiomC{}" } else { "" });
        self.put(&r"\twJoin".repeat(count.saturating_sub(INFERENCES.len())));
        self.command(r"\RightLabel", |latex| latex.formula(label));
        let inference = INFERENCES[count.clamp(1, INFERENCES.len()) - 1];
        self.body.extend(["\\", inference]);
        self.within("InfC{$", "$}\n", |latex| latex.conclusion(tree));
    }

    fn hypothesis(&mut self, depth: usize, inside: impl FnOnce(&mut Self)) {
        pad(&mut self.body, 2 * depth);
        match self.package {
            Package::Ebproof => self.within(r"\hypo{", "}\n", inside),
            Package::Bussproofs => self.within(r"\AxiomC{$", "$}\n", inside),
        }
    }

    /// Premises on several rows. Neither package nests, so a bar among them is a fraction's.
    fn stack(&mut self, rows: &[Vec<Tree>]) {
        self.command(r"\twRows", |latex| {
            latex.separated(rows, r" \\[.3em] ", |latex, row| {
                latex.separated(row, r"\kern1.5em ", Self::inner)
            });
        });
    }

    fn inner(&mut self, tree: &Tree) {
        let Some(label) = &tree.label else { return self.conclusion(tree) };
        self.command(r"\twInner", |latex| latex.stack(&tree.premises));
        self.command("", |latex| latex.formula(label));
        self.command("", |latex| latex.conclusion(tree));
    }

    fn conclusion(&mut self, tree: &Tree) {
        match tree.failed {
            true => self.command(r"\twFail", |latex| latex.rows(&tree.conclusion)),
            false => self.rows(&tree.conclusion),
        }
    }

    fn rows(&mut self, rows: &[Formula]) {
        match rows {
            [row] => self.formula(row),
            _ => self.command(r"\twRows", |latex| latex.separated(rows, r" \\{} ", Self::formula)),
        }
    }

    fn formula(&mut self, formula: &Formula) {
        for (index, atom) in formula.0.iter().enumerate() {
            match atom {
                Atom::Space if formula.is_implied(index) => self.put(" "),
                Atom::Space if formula.is_punctuation(index.wrapping_sub(1)) => self.put(r"\,"),
                Atom::Space => self.put(r"\;"),
                Atom::Word(text, font) => self.word(text, *font),
                Atom::Sign(sign) if formula.is_infix(index) || formula.is_punctuation(index) => {
                    self.put(sign.latex)
                }
                // Braces take away the space that TeX would add.
                Atom::Sign(sign)
                    if sign.is_operator
                        || matches!(sign.character, ',' | ';' | '!' | '?' | '…') =>
                {
                    self.command("", |latex| latex.put(sign.latex));
                }
                Atom::Sign(sign) => self.put(sign.latex),
                Atom::Barred(root) => self.command(r"\overline", |latex| latex.formula(root)),
                Atom::Closure(sign, mark) => {
                    let (open, close) = if formula.is_infix(index) { ("", "") } else { ("{", "}") };
                    self.put(&format!("{open}{}^{{{mark}}}{close}", sign.latex));
                }
                Atom::Suffix(digits, primes) => {
                    (0..*primes).for_each(|_| self.put("'"));
                    if !digits.is_empty() {
                        self.command("_", |latex| latex.put(digits));
                    }
                }
            }
        }
    }

    fn word(&mut self, text: &str, font: Font) {
        let is_bare = font.needs_no_markup(text);
        let (open, close) = match font {
            // It must not run into the name of a command.
            _ if is_bare && self.body.ends_with(char::is_alphabetic) => (" ", ""),
            _ if is_bare => ("", ""),
            Font::Roman => (r"\textnormal{", "}"),
            Font::Keyword => (r"\twKey{", "}"),
            Font::Code => (r"\twCode{", "}"),
            Font::Metavariable => (r"\twMeta{", "}"),
            Font::Rule => (r"\twRule{", "}"),
            Font::Failure => (r"\twFail{\textnormal{", "}}"),
        };
        self.within(open, close, |latex| latex.text(text));
    }

    /// Writes any text so that it prints as itself.
    fn text(&mut self, text: &str) {
        if text.is_ascii() {
            return text.chars().for_each(|character| self.character(character));
        }
        let characters: Vec<char> = text.chars().collect();
        // A run of one script stays together, to be shaped as a whole in one font.
        let same_script = |&a: &char, &b: &char| {
            let near = a as u32 >> 7 == b as u32 >> 7 || is_hangul(a) && is_hangul(b);
            needs_unicode(a) && needs_unicode(b) && (near || b.width() == Some(0))
        };
        for run in characters.chunk_by(same_script) {
            if needs_unicode(run[0]) {
                self.needs_unicode = true;
                self.command(r"\twUnicode", |latex| latex.body.extend(run));
            } else {
                self.character(run[0]);
            }
        }
    }

    fn character(&mut self, character: char) {
        let name = match character {
            '\\' => "backslash",
            '^' => "asciicircum",
            '~' => "asciitilde",
            '`' => "asciigrave",
            '\'' => "quotesingle",
            '"' => "quotedbl",
            '<' => "less",
            '>' => "greater",
            '|' => "bar",
            ' ' | '#' | '$' | '%' | '&' | '_' | '{' | '}' => {
                return self.body.extend(['\\', character]);
            }
            // A T1 font has other letters at these code points, and XeLaTeX would print those.
            'ß' => return self.put(r"\ss{}"),
            'ÿ' => return self.put(r#"\"{y}"#),
            '₀'..='₉' => return self.put(&format!("$_{}$", character as u32 - '₀' as u32)),
            // Two of these would make a ligature.
            '-' | ',' if self.body.ends_with(character) => {
                return self.body.extend([r"\kern0pt", character.encode_utf8(&mut [0; 4])]);
            }
            _ => {
                return match Sign::of(character).filter(|_| !character.is_ascii()) {
                    Some(sign) => self.within("$", "$", |latex| latex.put(sign.latex)),
                    None => self.body.push(character),
                };
            }
        };
        self.body.extend([r"\text", name, "{}"]);
    }

    fn command(&mut self, name: &str, argument: impl FnOnce(&mut Self)) {
        self.put(name);
        self.within("{", "}", argument);
    }
}

impl Writing for Latex {
    fn body(&mut self) -> &mut String {
        &mut self.body
    }
}

fn write_commented(preamble: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "% The preamble needs these lines:")?;
    preamble.lines().try_for_each(|line| writeln!(out, "%   {line}"))
}

/// Whether pdfLaTeX cannot set a character.
fn needs_unicode(character: char) -> bool {
    !matches!(character, ' '..='~' | 'À'..='ÿ' | '₀'..='₉') && Sign::of(character).is_none()
}

fn is_hangul(character: char) -> bool {
    matches!(character, '가'..='힣')
}
