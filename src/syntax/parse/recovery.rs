//! Gives a tree for a program with syntax errors, so that an editor can work on the rest of it.
//!
//! Where no small edit mends an error, it works out a continuation that would end the program, and
//! takes the input up again at the nearest point on the way (Röhrich's method).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lasso::Key;
use rustc_hash::FxHashSet;

use super::bnf::{END, INVALID, NAME, STRING, TYPEVAR, Terminal};
use super::driver::Driver;
use super::lexer::Token;
use super::mistakes::ErrorSite;
use super::repair::{Edit, Recognizer};
use super::{Parser, syntax_error};
use crate::core::grammar::Grammar;
use crate::core::term::{Names, Phrase, Phrases};
use crate::limits;
use crate::text::{Diagnostic, Source, Span};

/// A program as far as it can be read.
pub(crate) struct Recovered<'a> {
    pub program: Option<&'a Phrase<'a>>,
    pub errors: Vec<Diagnostic>,
    /// The text around each repair, where the tree is only a guess.
    pub damage: Vec<Span>,
}

/// The input is taken up again where so many tokens can be read.
const CONVINCING: usize = 4;

impl Parser {
    /// Parses a program past its syntax errors. A name that a repair puts in is `?`.
    pub fn recover<'a>(
        &self,
        grammar: &Grammar,
        names: &mut Names,
        arena: &'a Phrases<'a>,
        source: &Source,
    ) -> Recovered<'a> {
        let mut tokens = self.scanner.lexer(names, source.text()).all();
        let hole = names.get_or_intern("?").into_usize() as u64;
        let (mut errors, mut damage) = (Vec::new(), Vec::<Span>::new());
        for count in 1..=limits::SYNTAX_ERRORS {
            let at = Recognizer::new(self).read_all(&tokens);
            let Some(unexpected) = tokens.get(at) else { break };
            let site = ErrorSite { parser: self, grammar, source, tokens: &tokens, at };
            let (error, repair) = syntax_error::explain(site);
            // An error inside the last repair's text may follow from that repair.
            if damage.last().is_none_or(|last| last.end < unexpected.span.start) {
                errors.push(error);
            }
            let edit = match count {
                limits::SYNTAX_ERRORS => self.resumption(&tokens, at, tokens.len() - 1),
                _ => repair.or_else(|| self.resumption(&tokens, at, at)),
            };
            let Some(edit) = edit else { break };
            let end = edit.at + edit.remove;
            let start = edit.at.checked_sub(1).map_or(0, |before| tokens[before].span.end);
            let gap = Span { start, end: tokens[end].span.start.max(start) };
            damage.push(self.surroundings(source, &tokens, &edit));
            let inserted = edit.tokens(gap).map(|token| match token.terminal {
                NAME | STRING | TYPEVAR => Token { bits: hole, ..token },
                _ => token,
            });
            tokens.splice(edit.at..end, inserted);
        }
        let (program, others) = Driver::new(self, grammar, source, arena).run_past_errors(&tokens);
        let is_sound = |error: &Diagnostic| !damage.iter().any(|span| span.touches(error.span()));
        errors.extend(others.into_iter().filter(is_sound));
        Recovered { program, errors, damage }
    }

    /// The cheapest edit at `at` that lets reading go on from the token `first` or a later one.
    fn resumption(&self, tokens: &[Token], at: usize, first: usize) -> Option<Edit> {
        let before = Recognizer::after(self, &tokens[..at]);
        let continuation = self.continuation(before.fork())?;
        let mut points = vec![before.fork()];
        for &terminal in &continuation {
            let mut next = points[points.len() - 1].clone();
            next.read(&Token::new(terminal, Span::default()));
            points.push(next);
        }
        (0..tokens.len() - first + points.len()).find_map(|cost| {
            // Of edits that cost the same, the one that keeps most of the text is best.
            points.iter().take(cost + 1).enumerate().rev().find_map(|(inserted, point)| {
                let next = first + cost - inserted;
                let ahead = tokens.get(next..tokens.len().min(next + CONVINCING))?;
                (!ahead.is_empty() && point.clone().read_all(ahead) == ahead.len()).then(|| Edit {
                    at,
                    remove: next - at,
                    insert: continuation[..inserted].to_vec(),
                })
            })
        })
    }

    /// Tokens after which the program can end. Shallow stacks are tried first.
    fn continuation(&self, start: Recognizer<'_>) -> Option<Vec<Terminal>> {
        let token = |terminal| Token::new(terminal, Span::default());
        let mut seen = FxHashSet::from_iter([start.configuration()]);
        let (mut found, mut queue) =
            (vec![(start, Vec::new())], BinaryHeap::from([Reverse((0, 0))]));
        for _ in 0..limits::CONTINUATIONS {
            let Reverse((_, index)) = queue.pop()?;
            let (recognizer, path) = found[index].clone();
            if recognizer.clone().read(&token(END)) {
                return Some(path);
            }
            for terminal in (NAME..self.bnf.terminals() as Terminal).filter(|&own| own != INVALID) {
                let mut next = recognizer.clone();
                if next.read(&token(terminal)) && seen.insert(next.configuration()) {
                    queue.push(Reverse((next.configuration().0, found.len())));
                    found.push((next, [&path[..], &[terminal]].concat()));
                }
            }
        }
        None
    }

    /// The text of an edit, and that before and after it on its lines, up to a separator.
    fn surroundings(&self, source: &Source, tokens: &[Token], edit: &Edit) -> Span {
        let before = &tokens[..edit.at];
        let removed = tokens[edit.at..][..edit.remove].iter().map(|token| token.span);
        let end = before.last().map_or(0, |token| token.span.end);
        let own = removed.reduce(Span::join).unwrap_or(Span { start: end, end });
        let belongs = |token: &&Token, offset| {
            Some(token.terminal) != self.bnf.separator
                && source.slice(token.span) != ";"
                && source.line_number(token.span.start) == source.line_number(offset)
        };
        let before = before.iter().rev().take_while(|token| belongs(token, own.start));
        let after =
            tokens[edit.at + edit.remove..].iter().take_while(|token| belongs(token, own.end));
        before.chain(after).map(|token| token.span).fold(own, Span::join)
    }
}
