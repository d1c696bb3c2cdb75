//! Finds where a program stops parsing, and the smallest edit that lets it go on.

use std::borrow::Borrow;

use super::Parser;
use super::bnf::{END, Terminal};
use super::lalr::{Action, State};
use super::lexer::Token;
use crate::text::Span;

/// A parser that builds nothing. It shares the bottom of its stack, so a fork is cheap.
#[derive(Clone)]
pub(super) struct Recognizer<'r> {
    parser: &'r Parser,
    shared: &'r [State],
    own: Vec<State>,
    previous: Terminal,
}

/// Puts `insert` in the place of `remove` tokens at `at`.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub at: usize,
    pub remove: usize,
    pub insert: Vec<Terminal>,
}

/// How many tokens past an edit are tried.
const LOOKAHEAD: usize = 60;

impl Edit {
    /// The tokens that it inserts, each at `span`.
    pub fn tokens(&self, span: Span) -> impl Iterator<Item = Token> {
        self.insert.iter().map(move |&terminal| Token::new(terminal, span))
    }
}

impl<'r> Recognizer<'r> {
    pub fn new(parser: &'r Parser) -> Self {
        Self { parser, shared: &[0], own: Vec::new(), previous: END }
    }

    /// A recognizer that starts where this one stands.
    pub fn fork(&self) -> Recognizer<'_> {
        match self.shared {
            [] => Recognizer { shared: &self.own, own: Vec::new(), ..*self },
            _ => self.clone(),
        }
    }

    /// Reads tokens until one cannot come next, and says how many it read.
    pub fn read_all(&mut self, tokens: impl IntoIterator<Item: Borrow<Token>>) -> usize {
        tokens.into_iter().take_while(|token| self.read(token.borrow())).count()
    }

    /// The recognizer after `tokens`, which must all be readable.
    pub fn after(parser: &'r Parser, tokens: &[Token]) -> Self {
        let mut recognizer = Self { parser, shared: &[], own: vec![0], previous: END };
        recognizer.read_all(tokens);
        recognizer
    }

    pub fn read(&mut self, token: &Token) -> bool {
        let (terminal, omitted) = (token.terminal, self.parser.bnf.implied(self.previous, token));
        self.previous = terminal;
        self.shift(terminal)
            || omitted.is_some_and(|omitted| self.shift(omitted) && self.shift(terminal))
    }

    /// Where the next error is after `edit`, if the edit itself can be read. This recognizer must
    /// stand before token `from`.
    pub fn progress(&self, tokens: &[Token], from: usize, edit: &Edit) -> Option<usize> {
        let mut fork = self.fork();
        let edited = tokens[from..edit.at].iter().copied().chain(edit.tokens(Span::default()));
        if fork.read_all(edited) < edit.at - from + edit.insert.len() {
            return None;
        }
        let rest = edit.at + edit.remove;
        Some(rest + fork.read_all(&tokens[rest..tokens.len().min(from + LOOKAHEAD)]))
    }

    /// How many symbols are read and not yet reduced, and the state after them.
    pub fn configuration(&self) -> (usize, State) {
        (self.shared.len() + self.own.len(), self.top())
    }

    fn top(&self) -> State {
        self.own.last().or(self.shared.last()).copied().unwrap_or(0)
    }

    fn shift(&mut self, terminal: Terminal) -> bool {
        let Parser { table, bnf, .. } = self.parser;
        loop {
            match table.action(self.top(), terminal) {
                Action::Error => return false,
                Action::Reduce(0) => return true,
                Action::Shift(state) => {
                    self.own.push(state);
                    return true;
                }
                Action::Reduce(rule) => {
                    let rule = &bnf.rules[rule];
                    let own = rule.right.len().min(self.own.len());
                    self.own.truncate(self.own.len() - own);
                    self.shared = &self.shared[..self.shared.len() - (rule.right.len() - own)];
                    self.own.push(table.goto(self.top(), rule.left));
                }
            }
        }
    }
}
