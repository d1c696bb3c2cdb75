//! Reads each form in which people write a derivation into the same lines, and tells the form from
//! the content.
//!
//! Invariant: nothing here is trusted. A reader only says which text is a premise of which, and it
//! leaves out a row only if that is a comment or prose.
//!
//! `rows` sorts the rows of a text into steps, definitions and prose, by the `clues` that the
//! language gives, and `sentences` finds those that are worded. `labels`, `reasons` and `remarks`
//! take off what stands around a claim. `outline`, `numbered`, `subjects` and `braces` arrange steps
//! that are listed, and `tree` and `latex` those that stand around `bars`. `shorthand` writes claims
//! out, and `link` joins the pieces.

mod bars;
mod braces;
mod clues;
mod definitions;
mod halves;
mod json;
mod labels;
mod latex;
mod link;
mod numbered;
mod outline;
mod reasons;
mod remarks;
mod rows;
mod sentences;
mod shorthand;
mod subjects;
mod tree;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use self::clues::Clues;
pub(crate) use self::latex::commands::SYNONYMS;
use self::outline::Indentation;
pub(crate) use self::reasons::without_comment;
use super::written::{Text, Transcript};
use super::{Demands, Marks, marker};
use crate::core::term::Names;
use crate::text::{Diagnostic, Source, Span, symbols, wording};
use crate::{Language, Session};

/// The form of a text shows in this many of its first bytes.
const OPENING: usize = 1 << 18;

/// A claim or a definition goes on in the next row only while it has fewer bytes than this.
const LONGEST_JOINED: usize = 10_000;

/// A text that is handed in as a derivation, in any form.
#[derive(Debug)]
pub struct Written<'s> {
    source: &'s Source,
    language: Option<String>,
    is_json: bool,
}

/// The state of reading one text.
struct Reader<'r, 's> {
    transcript: Transcript<'s>,
    clues: Clues<'r>,
    /// Holds the words that are not the source's own.
    arena: &'s Arena<u8>,
    indentation: Indentation,
    /// The steps that are listed since the last heading, and not yet arranged.
    listed: Vec<rows::Listed<'s>>,
    rows: rows::State,
    /// The lines that stand under no other where they are written.
    pieces: Vec<usize>,
    /// The heading that waits for its piece.
    heading: Option<Text<'s>>,
    /// The pieces under each heading, with its place.
    headings: FxHashMap<link::Key, Vec<(Span, usize)>>,
}

impl<'s> Written<'s> {
    /// Reads what a text says of itself. The rest can be read only in a language.
    pub fn read(source: &'s Source) -> Result<Self, Diagnostic> {
        // An outline may start with a context, such as `{x ↦ int}`, but never with `{"key":`.
        let inside = source.text().trim_start_matches(symbols::is_blank).strip_prefix('{');
        let key = inside.and_then(|inside| inside.trim_start().strip_prefix('"')?.split_once('"'));
        let is_json = key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'));
        let language = if is_json { json::language(source)? } else { rows::language(source)? };
        Ok(Self { source, language, is_json })
    }

    /// The name of the language that it says it is in.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// Checks every step against the rules of the session's language.
    pub fn verify<'a>(&self, session: &mut Session<'a>, demands: &Demands<'a>) -> Marks {
        let marks = self.in_best_layout(session, demands);
        let is_off_target = |marks: &Marks| marks.diagnostics.iter().any(|own| own.code == "root");
        let target = demands.target.as_ref().filter(|_| is_off_target(&marks));
        let target = target.and_then(|target| target.of_sole_phrase(session));
        let other =
            target.is_some().then(|| self.in_best_layout(session, &Demands { target, ..*demands }));
        other.filter(|other| !is_off_target(other)).unwrap_or(marks)
    }

    fn in_best_layout<'a>(&self, session: &mut Session<'a>, demands: &Demands<'a>) -> Marks {
        let mut mark = |indentation| {
            let (arena, mut spare) = (Arena::new(), Arena::new());
            match self.transcribe(session, (&arena, &mut spare), indentation) {
                Ok(transcript) => {
                    (marker::mark(&transcript, session, demands), transcript.is_uneven)
                }
                Err(reason) => (Marks::refused(reason), false),
            }
        };
        let (mut best, is_uneven) = mark(Indentation::EXACT);
        for indentation in Indentation::others(is_uneven.then(|| self.source.text())) {
            if best.score == 100 {
                break;
            }
            best = std::cmp::max_by_key(mark(indentation).0, best, |marks| marks.score);
        }
        best
    }

    fn transcribe<'t>(
        &'t self,
        session: &mut Session<'_>,
        (arena, spare): (&'t Arena<u8>, &'t mut Arena<u8>),
        indentation: Indentation,
    ) -> Result<Transcript<'t>, Diagnostic> {
        let (source, text) = (self.source, self.source.text());
        if self.is_json {
            return json::read(source, arena);
        }
        refuse_garbled(source)?;
        let language = (session.language(), &mut session.names);
        let mut reader = Reader::new(source, language, arena, indentation);
        let opening = opening(text);
        if latex::has_tree(opening) || latex::has_macro(opening) {
            reader.latex()?;
        } else if reader.has_braces(opening) {
            reader.braces()?;
        } else if tree::has_bar(opening) {
            reader.trees()?;
        } else {
            reader.all_rows(spare)?;
        }
        reader.arrange()?;
        reader.expand_shorthand();
        reader.link()
    }
}

impl<'r, 's> Reader<'r, 's> {
    fn new(
        source: &'s Source,
        (language, names): (&'r Language, &'r mut Names),
        arena: &'s Arena<u8>,
        indentation: Indentation,
    ) -> Self {
        let (listed, rows, pieces, heading, headings) = Default::default();
        let transcript = Transcript::new(source);
        let clues = Clues::new(language, names, labels::Labels::of(source));
        Self { transcript, clues, arena, indentation, listed, rows, pieces, heading, headings }
    }

    /// Only a program writes so much.
    fn is_printed(&self) -> bool {
        self.transcript.source.text().len() > OPENING
    }

    /// Texts as one, with a space between each two.
    fn join(&self, texts: impl IntoIterator<Item = Text<'s>>) -> Text<'s> {
        match &texts.into_iter().collect::<Vec<_>>()[..] {
            [only] => *only,
            texts => {
                let words: Vec<&str> = texts.iter().map(|text| text.words).collect();
                let span = texts.iter().map(|text| text.span).reduce(Span::join);
                Text::made(self.arena.alloc_str(&words.join(" ")), span.unwrap_or_default())
            }
        }
    }

    /// Notes a line that stands under no other. It takes the heading that waits.
    fn add_piece(&mut self, line: usize) {
        self.pieces.push(line);
        if let Some(heading) = self.heading.take() {
            self.headings.entry(link::key(heading.words)).or_default().push((heading.span, line));
        }
    }
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING)]
}

/// Refuses bytes that are no text, and control characters, outside comments.
fn refuse_garbled(source: &Source) -> Result<(), Diagnostic> {
    // Every such character has one of these bytes, and most blocks of a large text have none.
    let is_suspect = |byte: u8| byte < b' ' && byte != b'\n' || matches!(byte, 0x7F | 0xC2 | 0xEF);
    let mut blocks = source.text().as_bytes().chunks(256);
    if !blocks.any(|block| block.iter().fold(false, |any, &byte| any | is_suspect(byte))) {
        return Ok(());
    }
    source.text().lines().map(reasons::without_comment).try_for_each(|row| {
        if wording::is_binary(row) {
            return Err(Diagnostic::not_text("layout", source, source.span_of(row)));
        }
        Diagnostic::stray_control("layout", source, row).map_or(Ok(()), Err)
    })
}
