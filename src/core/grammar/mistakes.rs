//! What people write from the habit of another language, and what the rule file says to them.
//!
//! Invariant: only programs and the subjects of goals are checked for these. Rules and written
//! derivations may use any word.

use super::{Lexicon, Pattern, SortId, Variable};
use crate::core::term::Constructor;
use crate::text::{Diagnostic, Source, Span, symbols, wording};

/// The entries of the `mistakes` sections, by where they are looked for. The first match wins.
#[derive(Debug, Default)]
pub(crate) struct Mistakes {
    /// Sequences of tokens that explain a syntax error among them.
    pub forms: Vec<(Vec<FormPart>, Explanation)>,
    /// Productions that are refused if the part at this index outdents.
    pub layouts: Vec<(Constructor, usize, Explanation)>,
    /// Phrases that explain an error of checking.
    pub phrases: Vec<(Pattern, Symptom, Explanation)>,
    pub reserved: Reserved,
}

/// The tokens and classes marked `@refused`, which are errors wherever they stand.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reserved {
    pub tokens: Vec<String>,
    pub classes: Vec<Class>,
    /// The names that rules mention, which stay names even if a refused class matches them.
    pub exempt: Vec<String>,
}

/// One part of a form.
#[derive(Clone, Debug)]
pub(crate) enum FormPart {
    /// This text, whatever tokens the language cuts it into.
    Text(String),
    Class(Class),
    /// One token that is a phrase of this sort.
    Slot(SortId),
    /// Any tokens whose brackets pair.
    Gap,
}

/// A kind of token that other languages have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Capitalised,
    /// A numeral with letters right after it, such as `10L` or `0x10`.
    Suffixed,
    Float,
    String,
    Character,
}

/// How an error of checking shows that a phrase is the mistake.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Symptom {
    /// The phrase is a name that is not bound.
    Unbound,
    /// The name `used` is not bound where `user` has it.
    Uses { user: Variable, used: Variable },
    /// The part starts a line at the program's margin, and the error is in or just before it.
    Unindented(Variable),
}

/// The text after `says`, and after `help`.
#[derive(Clone, Debug)]
pub(crate) struct Explanation {
    pub says: String,
    pub help: Option<String>,
}

impl Explanation {
    /// The message and the advice, with `written` in the place of each `{}`.
    pub fn fill(&self, written: &str) -> (String, Option<String>) {
        let fill = |text: &String| text.replace("{}", &wording::clip(written, 60, "…"));
        (fill(&self.says), self.help.as_ref().map(fill))
    }

    /// The syntax error at `span`.
    pub fn error(&self, source: &Source, span: Span, written: &str) -> Diagnostic {
        let (message, help) = self.fill(written);
        let mut error = Diagnostic::error("syntax", source, span, message);
        error.helps.extend(help);
        Diagnostic { is_foreseen: true, ..error }
    }
}

impl Reserved {
    /// The length of the token of a reserved class that starts `text`.
    pub fn length(&self, lexicon: &Lexicon, floats: bool, text: &str) -> Option<usize> {
        let length = self.classes.iter().find_map(|class| class.length(lexicon, floats, text))?;
        (!self.exempt.iter().any(|name| *name == text[..length])).then_some(length)
    }
}

impl Class {
    /// Each with its name in a rule file, and the language's own class that overlaps it.
    pub const ALL: [(&str, Self, &str); 5] = [
        ("CAPITALISED", Self::Capitalised, "NAME"),
        ("SUFFIXED", Self::Suffixed, "INTEGER"),
        ("FLOAT", Self::Float, "FLOAT"),
        ("STRING", Self::String, "STRING"),
        ("CHARACTER", Self::Character, "CHARACTER"),
    ];

    /// The length of the token of this class that starts `text`. `floats` says whether the
    /// language has floating-point numerals of its own.
    pub fn length(self, lexicon: &Lexicon, floats: bool, text: &str) -> Option<usize> {
        let length = match self {
            Self::Capitalised if text.starts_with(char::is_uppercase) => lexicon.name_length(text),
            Self::Suffixed
                if text.starts_with(|first: char| first.is_ascii_digit() || first == '.') =>
            {
                let (length, _) = lexicon.numeral(text, floats);
                let rest = text[length..].trim_start_matches(symbols::continues_word);
                let end = text.len() - rest.len();
                if 0 < length && length < end { end } else { 0 }
            }
            Self::Float => match Lexicon::numeral_length(text.as_bytes(), true) {
                (length, true) => length,
                _ => 0,
            },
            Self::String if text.starts_with('"') => {
                Lexicon::quotation_length(&text[..text.find('\n').unwrap_or(text.len())])?
            }
            Self::Character => Lexicon::character_length(text)?,
            _ => 0,
        };
        (length > 0).then_some(length)
    }
}
