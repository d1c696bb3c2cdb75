//! What a [`Document`](super::Document) answers with.

use serde::Serialize;

use super::Range;
use crate::text::Severity;

/// A range in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    /// The name of its source.
    pub file: String,
    /// The text in it.
    pub range: Range,
}

/// A diagnostic, placed in the document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// What to underline.
    pub range: Range,
    /// How severe it is.
    pub severity: Severity,
    /// The rule that failed, or a kind of fault such as `syntax`.
    pub code: String,
    /// What is wrong, with each note and help on a further line.
    pub message: String,
    /// Other places that bear on it.
    pub related: Vec<Related>,
}

/// A remark on another place than a problem's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Related {
    /// The place.
    pub location: Location,
    /// The remark.
    pub message: String,
}

/// A word to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Token {
    /// It lies on one line.
    pub range: Range,
    /// What it is.
    pub kind: TokenKind,
}

/// What a word is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenKind {
    /// A word of the language or of the notation.
    Keyword,
    /// A sign, punctuation or a bar.
    Operator,
    /// A name in a program.
    Name,
    /// A numeral.
    Number,
    /// A string or a message.
    String,
    /// A comment.
    Comment,
    /// A word of the file's own format, such as `judgment`, `unless` or `by`.
    Directive,
    /// A metavariable, or the name of a context.
    Metavariable,
    /// The name of a sort.
    Sort,
    /// The name of a rule.
    Rule,
    /// The name of a production, after its `@`.
    Label,
}

/// What stands at a position. Both texts are plain, and want a monospaced font.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hover {
    /// What it speaks of.
    pub range: Range,
    /// A judgment, or what a name stands for.
    pub summary: String,
    /// The rule as it is printed, or the declaration.
    pub detail: Option<String>,
}

/// One replacement of text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Edit {
    /// What is replaced.
    pub location: Location,
    /// What takes its place.
    pub text: String,
}

/// Something that may be meant at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// What is typed of it, and is replaced. It may be empty.
    pub range: Range,
    /// What takes its place, such as `⊢`.
    pub text: String,
    /// How it is typed, such as `\vdash`.
    pub spelling: String,
    /// What it is.
    pub kind: TokenKind,
    /// A name's type, a metavariable's sort, or a sign's spelling. It may be empty.
    pub detail: String,
}
