//! Finds the rule file's mistakes in a program: a form at a syntax error, or a part that outdents.

use super::Parser;
use super::bnf::END;
use super::lexer::{LexError, Token};
use crate::core::grammar::mistakes::{Explanation, FormPart};
use crate::core::grammar::{Grammar, SortId, Symbol};
use crate::core::term::{Constructor, Names};
use crate::text::{Diagnostic, Source, Span};

/// How many tokens on each side of an error a form may span.
const MOST_TOKENS: usize = 64;

/// A program's tokens, and the one that cannot come next.
pub(super) struct ErrorSite<'s> {
    pub parser: &'s Parser,
    pub grammar: &'s Grammar,
    pub source: &'s Source,
    pub tokens: &'s [Token],
    pub at: usize,
}

/// A match of the first parts of a form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartialMatch {
    /// The token after them.
    next: usize,
    /// Whether the error lies in one of them that is no gap.
    has_error: bool,
}

impl ErrorSite<'_> {
    /// The error for the first mistake whose form has the token in it.
    pub fn mistake(&self) -> Option<Diagnostic> {
        self.grammar.mistakes.forms.iter().find_map(|(form, explanation)| {
            let starts = self.at.saturating_sub(MOST_TOKENS)..=self.at;
            let mut errors = starts.filter_map(|start| self.error(form, explanation, start));
            // A gap takes as little as it can, and a class as much: `1.5` is not `.5`.
            if has_gap(form) { errors.next_back() } else { errors.next() }
        })
    }

    fn error(
        &self,
        form: &[FormPart],
        explanation: &Explanation,
        start: usize,
    ) -> Option<Diagnostic> {
        let first_end = *self.ends(form.first()?, start).first()?;
        let mut matches = vec![PartialMatch { next: start, has_error: false }];
        for part in form {
            let step = |matched: &PartialMatch| {
                let (matched, is_gap) = (*matched, matches!(part, FormPart::Gap));
                self.ends(part, matched.next).into_iter().map(move |next| {
                    let has_error =
                        matched.has_error || !is_gap && (matched.next..next).contains(&self.at);
                    PartialMatch { next, has_error }
                })
            };
            matches = matches.iter().flat_map(step).collect();
            matches.sort_unstable();
            matches.dedup();
        }
        let span =
            |end: usize| self.tokens[start].span.join(self.tokens[end.max(start + 1) - 1].span);
        let whole = span(matches.iter().find(|matched| matched.has_error)?.next);
        // Words on two lines are more likely two statements with no separator.
        (has_gap(form) || !self.source.slice(whole).contains('\n'))
            .then(|| explanation.error(self.source, whole, self.source.slice(span(first_end))))
    }

    /// The token after each way to match `part` from the token `start`.
    fn ends(&self, part: &FormPart, start: usize) -> Vec<usize> {
        let near = self.tokens.iter().take(self.at + MOST_TOKENS).skip(start);
        let mut near = near.take_while(|token| token.terminal != END).zip(start + 1..).peekable();
        let Some(&(first, _)) = near.peek() else { return Vec::new() };
        let rest = &self.source.text()[first.span.range().start..];
        let end = |token: &Token| token.span.range().end.saturating_sub(first.span.range().start);
        let found = match part {
            FormPart::Text(text) if rest.starts_with(text) => {
                near.find(|(token, _)| end(token) == text.len())
            }
            FormPart::Text(_) => None,
            FormPart::Class(class) => (self.parser.scanner.class_length(*class, rest))
                .and_then(|length| near.find(|(token, _)| end(token) >= length)),
            FormPart::Slot(sort) => near.next().filter(|_| self.is_phrase(first, *sort)),
            FormPart::Gap => {
                let depths = near.scan(0_usize, |depth, (token, next)| {
                    *depth = match self.source.slice(token.span) {
                        "(" | "[" | "{" => *depth + 1,
                        ")" | "]" | "}" => depth.checked_sub(1)?,
                        _ => *depth,
                    };
                    Some((*depth == 0).then_some(next))
                });
                return [start].into_iter().chain(depths.flatten()).collect();
            }
        };
        Vec::from_iter(found.map(|(_, next)| next))
    }

    fn is_phrase(&self, token: &Token, sort: SortId) -> bool {
        let symbol = self.parser.bnf.token(token.terminal).map(Symbol::Token);
        self.grammar.members(sort).any(|head| match symbol {
            Some(symbol) => self.grammar.production(head).symbols().eq([symbol]),
            None => head == Constructor(token.terminal) && token.lex_error().is_none(),
        })
    }
}

fn has_gap(form: &[FormPart]) -> bool {
    form.iter().any(|part| matches!(part, FormPart::Gap))
}

/// The error if `part` begins a line and is not indented under its phrase, whose first part is
/// `first`. `before` is the part before it.
pub(super) fn outdented(
    source: &Source,
    [first, before, part]: [Span; 3],
    explanation: &Explanation,
) -> Option<Diagnostic> {
    if !source.slice(Span { start: before.end.min(part.start), end: part.start }).contains('\n') {
        return None;
    }
    let indentation = source.indentation(part.start);
    // A phrase that starts late in its line may have its parts in a column further left.
    let sibling = (source.line_number(before.start) > source.line_number(first.start))
        .then(|| source.indentation(before.start));
    // Where a tab stands for spaces, what the writer saw depends on the editor.
    let mut blanks = source.leading_blanks(first.start).zip(source.leading_blanks(part.start));
    let outdents = indentation <= source.indentation(first.start)
        || indentation <= source.offset_in_line(first.start) && sibling != Some(indentation)
        || sibling.is_some_and(|sibling| indentation < sibling)
        || blanks.any(|(above, below)| (above == '\t') != (below == '\t'));
    let point = |start| Span { start, end: start };
    outdents.then(|| {
        explanation
            .error(source, point(before.end), source.slice(first))
            .with_related(point(part.start), "this is not indented as a part of the phrase above")
    })
}

impl Parser {
    /// The error for the first token in `span` that the rule file refuses wherever it stands.
    pub fn refusal(
        &self,
        grammar: &Grammar,
        names: &mut Names,
        source: &Source,
        span: Span,
    ) -> Option<Diagnostic> {
        let lexer = self.scanner.lexer(names, &source.text()[..span.range().end]);
        let tokens = &lexer.starting_at(span.range().start).all();
        let at = tokens.iter().position(|token| token.lex_error() == Some(LexError::Reserved))?;
        ErrorSite { parser: self, grammar, source, tokens, at }.mistake()
    }
}
