//! Runs the parse table over the tokens and builds the syntax tree.

use super::bnf::{Build, END, INTEGER, INVALID};
use super::lalr::{Action, State};
use super::lexer::{Lexer, Token};
use super::{Parser, mistakes, out_of_range};
use crate::core::grammar::{Grammar, Pattern, Role, Shape};
use crate::core::term::{Atom, Constructor, Phrase, Phrases};
use crate::limits;
use crate::text::{Diagnostic, Source, Span};

pub(super) struct Driver<'p, 'a> {
    parser: &'p Parser,
    grammar: &'p Grammar,
    source: &'p Source,
    arena: &'a Phrases<'a>,
    /// One for each symbol that is read and not yet reduced, above one for the start.
    frames: Vec<Frame>,
    /// One for each of those symbols that fills a slot.
    phrases: Vec<Phrase<'a>>,
    greatest_integer: u64,
    /// The first numeral that is out of range. It is cleared if its sign brings it into range.
    too_large: Option<Span>,
    /// The errors for phrases whose layout the rule file refuses.
    outdented: Vec<Diagnostic>,
}

/// Why parsing failed. A second, slower pass builds the message for an unexpected token.
pub(super) enum Stop {
    Unexpected,
    OutOfRange(Span),
    Outdented(Vec<Diagnostic>),
    /// [`limits::TOKENS`] was passed here.
    TooLong(Span),
}

#[derive(Clone, Copy)]
struct Frame {
    state: State,
    /// With any brackets, which the phrase's own span leaves out.
    span: Span,
}

impl<'p, 'a> Driver<'p, 'a> {
    pub fn new(
        parser: &'p Parser,
        grammar: &'p Grammar,
        source: &'p Source,
        arena: &'a Phrases<'a>,
    ) -> Self {
        let frames = vec![Frame { state: 0, span: Span::default() }];
        let greatest_integer = grammar.lexicon.integer_range().end().unsigned_abs();
        Self {
            parser,
            grammar,
            source,
            arena,
            frames,
            phrases: Vec::new(),
            greatest_integer,
            too_large: None,
            outdented: Vec::new(),
        }
    }

    pub fn run(mut self, lexer: Lexer<'_>) -> Result<&'a Phrase<'a>, Stop> {
        // A sequence stays on the stacks until it ends, so a large program needs large ones.
        let waiting = (lexer.length() / 16).min(1 << 20);
        self.frames.reserve(2 * waiting);
        self.phrases.reserve(waiting);
        let mut previous = Token::new(END, Span::default());
        let mut count = 0;
        let answer = lexer.feed(|tokens| {
            count += tokens.len();
            if count > limits::TOKENS {
                return Some(Err(Stop::TooLong(previous.span)));
            }
            let answer = self.read_all(previous, tokens).transpose();
            previous = tokens[tokens.len() - 1];
            answer
        });
        if !self.outdented.is_empty() {
            self.outdented.sort_by_key(Diagnostic::span);
            return Err(Stop::Outdented(self.outdented));
        }
        self.too_large
            .map_or(answer.unwrap_or(Err(Stop::Unexpected)), |span| Err(Stop::OutOfRange(span)))
    }

    /// The tree of all a program's tokens, with the errors that do not keep it from being built.
    pub fn run_past_errors(
        mut self,
        tokens: &[Token],
    ) -> (Option<&'a Phrase<'a>>, Vec<Diagnostic>) {
        let program = self.read_all(Token::new(END, Span::default()), tokens).ok().flatten();
        let too_large = self.too_large.map(|span| out_of_range(self.grammar, self.source, span));
        self.outdented.extend(too_large);
        (program, self.outdented)
    }

    /// The tree, if these tokens end the program.
    fn read_all(
        &mut self,
        before: Token,
        tokens: &[Token],
    ) -> Result<Option<&'a Phrase<'a>>, Stop> {
        let mut previous = &before;
        for token in tokens {
            if !self.read(token, previous.span.end) {
                // The numeral that was read last may have a sign that is not yet applied.
                self.too_large.take_if(|span| *span == previous.span);
                self.read_after_implied(previous, token)?;
            }
            previous = token;
        }
        Ok((previous.terminal == END).then(|| self.arena.alloc(self.phrases[0])))
    }

    /// Reads `token` after one that is not among the tokens, such as the separator behind a `}`.
    #[inline(never)]
    fn read_after_implied(&mut self, previous: &Token, token: &Token) -> Result<(), Stop> {
        let (bnf, end) = (&self.parser.bnf, previous.span.end);
        let terminal = bnf.implied(previous.terminal, token).ok_or(Stop::Unexpected)?;
        for token in [&Token::new(terminal, Span { start: end, end }), token] {
            if !self.read(token, end) {
                return Err(Stop::Unexpected);
            }
        }
        Ok(())
    }

    /// Reduces as far as `token` allows and shifts it, unless it cannot come next.
    #[inline(always)]
    fn read(&mut self, token: &Token, end: u32) -> bool {
        let Parser { table, bnf, .. } = self.parser;
        let mut state = self.frames[self.frames.len() - 1].state;
        loop {
            match table.action(state, token.terminal) {
                Action::Error => return false,
                Action::Shift(state) => {
                    self.frames.push(Frame { state, span: token.span });
                    if token.terminal < INVALID {
                        let atom = Atom { head: Constructor(token.terminal), bits: token.bits };
                        self.phrases.push(Phrase::leaf(atom, token.span));
                        if token.bits > self.greatest_integer && token.terminal == INTEGER {
                            self.too_large.get_or_insert(token.span);
                        }
                    }
                    return true;
                }
                Action::Reduce(0) => return true,
                Action::Reduce(rule) => {
                    let rule = &bnf.rules[rule];
                    let base = self.frames.len() - rule.right.len();
                    let start =
                        self.frames.get(base).map_or(token.span.start, |first| first.span.start);
                    let span = Span { start, end: end.max(start) };
                    if rule.has_layout {
                        self.check_layout(rule.origin, base);
                    }
                    self.build(rule.build, base, span);
                    state = table.goto(self.frames[base - 1].state, rule.left);
                    self.frames.truncate(base);
                    self.frames.push(Frame { state, span });
                }
            }
        }
    }

    /// Notes an error if the phrase whose parts start at the frame `base` has one that outdents.
    #[inline(never)]
    fn check_layout(&mut self, production: Constructor, base: usize) {
        let (parts, layouts) = (&self.frames[base..], &self.grammar.mistakes.layouts);
        for (_, index, explanation) in layouts.iter().filter(|(head, _, _)| *head == production) {
            if let Some([before, part]) = parts.get(index - 1..=*index)
                && self.outdented.len() < limits::SYNTAX_ERRORS
            {
                let spans = [parts[0].span, before.span, part.span];
                self.outdented.extend(mistakes::outdented(self.source, spans, explanation));
            }
        }
    }

    #[inline(always)]
    fn build(&mut self, build: Build, base: usize, span: Span) {
        match build {
            Build::Accept | Build::Same => {}
            Build::Node { head, slots } => self.node(head, usize::from(slots), span),
            Build::Negative => {
                let top = self.phrases.len() - 1;
                let magnitude = self.phrases[top].atom().map_or(0, |atom| atom.bits);
                if self.too_large == Some(self.frames[base + 1].span) {
                    self.too_large = (magnitude > self.greatest_integer + 1).then_some(span);
                }
                self.phrases[top] =
                    Phrase::leaf(Atom::integer((magnitude as i64).wrapping_neg()), span);
            }
            Build::Integer(value) => {
                self.phrases.push(Phrase::leaf(Atom::integer(value.into()), span));
            }
            Build::Infix { head, operator } => {
                let operator = Phrase::leaf(Atom::constant(operator), self.frames[base + 1].span);
                self.phrases.insert(self.phrases.len() - 1, operator);
                self.node(head, 3, span);
            }
            Build::LastItem { cons, nil } => {
                self.phrases
                    .push(Phrase::leaf(Atom::constant(nil), Span { start: span.end, ..span }));
                self.node(cons, 2, span);
            }
            Build::BeforeLast(head) => {
                let last = self.phrases.remove(self.phrases.len() - 1);
                let span = Span { end: last.span().start.max(span.start), ..span };
                self.node(head, self.grammar.production(head).slots.len(), span);
                self.phrases.push(last);
            }
            Build::Spelling(spelling) => {
                let production = self.grammar.production(spelling);
                if let Role::Spelling(meaning) = &production.role {
                    let slots = self.phrases.len() - production.slots.len();
                    self.expand(meaning, slots, span);
                    self.phrases.drain(slots..self.phrases.len() - 1);
                }
            }
        }
    }

    #[inline(always)]
    fn node(&mut self, head: Constructor, slots: usize, span: Span) {
        let first = self.phrases.len() - slots;
        let node = self.arena.node(head, &self.phrases[first..], span);
        self.phrases.truncate(first);
        self.phrases.push(node);
    }

    /// Pushes what a spelling means, whose slots' phrases start at `slots`.
    fn expand(&mut self, meaning: &Pattern, slots: usize, span: Span) {
        match &meaning.shape {
            Shape::Variable(slot) => self.phrases.push(self.phrases[slots + slot.index()]),
            Shape::Atom(atom) => self.phrases.push(Phrase::leaf(*atom, span)),
            Shape::Node(head, children) => {
                for child in children {
                    self.expand(child, slots, span);
                }
                self.node(*head, children.len(), span);
            }
        }
    }
}
