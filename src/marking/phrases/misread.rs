//! Says why a line or a definition cannot be read.

use super::{CODE, Phrases, key};
use crate::core::grammar::{Grammar, Place, SortId};
use crate::core::term::{Names, Term};
use crate::load::misreading;
use crate::marking::written::Text;
use crate::syntax::parse::notation::{Misreading, is_unknown};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Severity, Source, Span, symbols};

impl Phrases<'_, '_> {
    pub(super) fn misread(
        &self,
        names: &Names,
        text: &Text<'_>,
        sort: SortId,
        reason: Misreading,
    ) -> Diagnostic {
        let (grammar, alone) = (self.language.grammar(), Source::new("", text.words));
        let error = |span, message| Diagnostic::error(CODE, self.source, text.place(span), message);
        if alone.text() != text.words {
            return error(Span::default(), "this is not one line".to_owned());
        }
        let undefined = self.undefined_name(grammar, alone.text(), &reason);
        if let Some((word, sort)) = undefined.or_else(|| self.undefined_context(alone.text())) {
            let noun = wording::a(&grammar.sort(sort).name);
            return error(alone.span_of(word), format!("{} is not defined", quoted(word)))
                .with_help(format!("write {noun} here, or define it in a line after `where`"));
        }
        if sort == SortId::PREMISE && is_prose(grammar, text.words) {
            return error(
                alone.span_of(alone.text()),
                "these words stand where a premise does".to_owned(),
            )
            .with_help("write the premise in symbols, or put `#` before a remark");
        }
        let place = Place::of(&alone, alone.text());
        let found = misreading(grammar, names, &place, sort, reason, &|_| Term::ERROR);
        if found.severity == Severity::Limit {
            return Diagnostic::limit(self.source, text.place(found.span()), found.message);
        }
        let mut own = error(found.span(), found.message);
        own.notes = found.notes;
        own.helps.extend(found.helps.into_iter().filter(|help| help.contains("looks like")));
        if own.helps.is_empty() {
            own.helps.push(match sort {
                SortId::PREMISE => {
                    "a step is `JUDGMENT by RULE`, and a context is `x:int, y:bool`".into()
                }
                _ => format!("this name stands for {}", wording::a(&grammar.sort(sort).name)),
            });
        }
        own
    }

    /// A word of a misread text that looks like the name of a context or a phrase, but is none.
    pub(super) fn undefined_name<'w>(
        &self,
        grammar: &Grammar,
        words: &'w str,
        reason: &Misreading,
    ) -> Option<(&'w str, SortId)> {
        let is_part =
            |character: char| symbols::continues_word(character) || symbols::is_suffix(character);
        let words = words
            .split(|character| !is_part(character))
            .filter(|_| !matches!(reason, Misreading::TooLong));
        words.filter(|word| !self.names.contains_key(&key(word))).find_map(|word| {
            let (sort, _) = grammar.metavariable(word)?;
            // Any other, such as `x` or `e1`, may be a name in the program.
            (grammar.is_map(sort) || !word.is_ascii() && !is_unknown(grammar, word))
                .then_some((word, sort))
        })
    }
}

/// Whether a text has only words, and several that are not the language's.
fn is_prose(grammar: &Grammar, text: &str) -> bool {
    let words = text.split([' ', ',', '.', '(', ')', '\'', '-']);
    let is_foreign = |word: &&str| word.len() > 1 && grammar.find_token(word).is_none();
    words.clone().all(|word| word.chars().all(char::is_alphanumeric))
        && words.filter(is_foreign).count() > 1
}
