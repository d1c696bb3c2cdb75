//! Walks a term and hands its words to a sink.

use super::{Gap, Printer, Sink};
use crate::grammar::{Edges, Grammar, Role, SortId, Surroundings, Symbol, TokenId};
use crate::stack::deep;
use crate::term::{Atom, Constructor, Context, Term};
use crate::text::{Face, symbols};

pub(super) struct Writer<'w, 'a, S> {
    printer: &'w Printer<'w, 'a>,
    grammar: &'w Grammar,
    sink: &'w mut S,
    /// The space that is owed before the next word. A phrase that prints nothing takes it back.
    gap: Option<Gap>,
    /// The last word's last character.
    last: Option<char>,
    words: usize,
    /// How many words there were after the last `…`.
    last_ellipsis: Option<usize>,
}

impl<'w, 'a, S: Sink> Writer<'w, 'a, S> {
    pub fn new(printer: &'w Printer<'w, 'a>, sink: &'w mut S) -> Self {
        Self {
            printer,
            grammar: printer.grammar,
            sink,
            gap: None,
            last: None,
            words: 0,
            last_ellipsis: None,
        }
    }

    pub fn whole(&mut self, term: &Term<'a>) {
        self.visible(term, Surroundings::alone(SortId::ANY));
    }

    /// Prints a term, or `ε` if it is written as nothing.
    fn visible(&mut self, term: &Term<'a>, surroundings: Surroundings) {
        let before = self.words;
        self.term(term, surroundings);
        if self.words == before {
            self.symbol("ε");
        }
    }

    #[inline(always)]
    fn word(&mut self, text: &str, face: Face) {
        match self.gap.take() {
            Some(gap) if self.words > 0 => self.sink.gap(gap),
            None if self.words > 0 && self.would_fuse(text) => self.sink.word(" ", Face::Plain),
            _ => {}
        }
        self.sink.word(text, face);
        self.last = text.chars().next_back();
        self.words += 1;
    }

    fn would_fuse(&self, text: &str) -> bool {
        let fuses = |(last, first): (char, char)| match symbols::continues_word(last) {
            true => last != 'λ' && (symbols::continues_word(first) || first == '\''),
            false => {
                last.is_ascii()
                    && first.is_ascii_punctuation()
                    && self.grammar.fuses(last as u8, first as u8)
            }
        };
        self.last.zip(text.chars().next()).is_some_and(fuses)
    }

    #[inline(always)]
    fn symbol(&mut self, symbol: &str) {
        let ascii = self.printer.ascii.then(|| symbols::spelling(symbol)).flatten();
        self.word(ascii.unwrap_or(symbol), Face::Notation);
    }

    #[inline(always)]
    fn token(&mut self, token: TokenId, is_object: bool) {
        let token = self.grammar.token(token);
        // The language's own way to print a token does not reach into the notation.
        if !is_object {
            return self.symbol(&token.text);
        }
        let text = &token.printed[usize::from(self.printer.ascii)];
        self.word(text, Face::of_token(text));
    }

    fn term(&mut self, term: &Term<'a>, surroundings: Surroundings) {
        let (grammar, term) = (self.grammar, self.printer.resolve(term));
        let head = term.head();
        if let Term::Context(context) = term {
            return self.context(context);
        }
        if let Some(atom) = term.atom().filter(|_| head.index() < Constructor::LEAVES) {
            return self.leaf(atom);
        }
        let form = grammar.production(head).printed_as.unwrap_or(head);
        if term.arity() == 0 {
            return self.parts(term, form, surroundings);
        }
        if grammar.production(head).sort == SortId::PREMISE {
            return self.premise(term);
        }
        let precedence =
            grammar.precedence(grammar.production(form), |slot| Some(term.child(slot).head()));
        let slot = grammar.sort(surroundings.sort);
        let is_alone =
            matches!(grammar.role(head), Role::Cons { .. }) && term.child(1).arity() == 0;
        let stands_bare = grammar
            .fits(grammar.edges(form, precedence, Edges::CLOSED, Edges::CLOSED), surroundings)
            && (slot.bare.contains(head.index()) || !slot.members.contains(head.index()))
            && (surroundings.takes_sequence || !matches!(grammar.role(head), Role::Sequence));
        if !stands_bare && !is_alone {
            return self.bracketed(term, surroundings.sort);
        }
        deep(|| self.parts(term, form, surroundings));
    }

    /// A judgment or a side condition, in whose slots every phrase stands alone.
    fn premise(&mut self, term: &Term<'a>) {
        let mut slots = term.children();
        for part in &self.grammar.production(term.head()).parts {
            self.gap = self.gap.max(part.spaced.then_some(Gap::Word));
            match part.symbol {
                Symbol::Token(token) => self.token(token, false),
                Symbol::Slot(sort) => {
                    self.visible(&slots.next().unwrap_or(Term::ERROR), Surroundings::alone(sort))
                }
            }
        }
    }

    /// Prints a term inside its sort's group, or else inside parentheses.
    fn bracketed(&mut self, term: &Term<'a>, sort: SortId) {
        let grammar = self.grammar;
        let mut productions =
            grammar.sort(sort).bare.ones().map(|index| &grammar.productions[index]);
        let group = productions.find(|it| {
            it.role == Role::Group
                && !it.internal
                && !it.removed
                && grammar.has(it.slots[0], term.head())
        });
        let Some(group) = group else {
            self.word("(", Face::Symbol);
            self.term(term, Surroundings::alone(SortId::ANY));
            return self.word(")", Face::Symbol);
        };
        for part in &group.parts {
            self.gap = self.gap.max(part.spaced.then_some(Gap::Word));
            match part.symbol {
                Symbol::Token(token) => self.token(token, true),
                Symbol::Slot(_) => self.term(term, Surroundings::alone(SortId::ANY)),
            }
        }
    }

    /// Prints a term by the production `form`, which is its own or a spelling of it.
    fn parts(&mut self, term: &Term<'a>, form: Constructor, surroundings: Surroundings) {
        let grammar = self.grammar;
        let production = grammar.production(form);
        let precedence = grammar.precedence(production, |slot| Some(term.child(slot).head()));
        let ends_list =
            matches!(production.role, Role::Cons { nil, .. } if term.child(1).head() == nil);
        let parts = if ends_list { &production.parts[..1] } else { &production.parts[..] };
        let (mut slot, mut after_block) = (0, false);
        for (index, part) in parts.iter().enumerate() {
            let (owed, before) = (self.gap, self.words);
            let breaks_line = std::mem::take(&mut after_block)
                || production.is_chain() && index + 1 == parts.len() && self.is_statements(form);
            self.gap =
                owed.max(part.spaced.then_some(if breaks_line { Gap::Line } else { Gap::Word }));
            if let Symbol::Token(token) = part.symbol {
                self.token(token, production.is_object());
                continue;
            }
            let child = term.child(match &production.role {
                Role::Spelling(meaning) => meaning
                    .children()
                    .iter()
                    .position(|it| it.variable().is_some_and(|it| it.index() == slot))
                    .unwrap_or(slot),
                _ => slot,
            });
            slot += 1;
            let mut inside = grammar.inside(form, precedence, index, surroundings);
            if ends_list {
                (inside.right, inside.next) = (0, surroundings.next);
            }
            if !production.is_object() {
                self.visible(&child, inside);
                continue;
            }
            if part.spaced && index + 1 < parts.len() && self.is_statements(child.head()) {
                self.sink.open();
                self.gap = Some(Gap::Line);
                self.term(&child, inside);
                self.sink.close();
                after_block = true;
            } else {
                self.term(&child, inside);
            }
            if self.words == before {
                self.gap = owed;
            }
        }
    }

    /// Whether a production joins items that get a line each when they do not fit on one.
    fn is_statements(&self, head: Constructor) -> bool {
        let production = self.grammar.production(head);
        matches!(production.role, Role::Sequence)
            || production.is_chain() && production.separator().is_none()
    }

    fn context(&mut self, context: &Context<'a>) {
        let bindings: Vec<_> = context.bindings().collect();
        if bindings.is_empty() {
            return self.symbol("∅");
        }
        for (index, binding) in bindings.iter().rev().enumerate() {
            self.word(if index == 0 { "{" } else { "," }, Face::Notation);
            self.gap = (index > 0).then_some(Gap::Word);
            self.whole(&binding.declaration.key);
            self.gap = Some(Gap::Word);
            self.symbol("↦");
            self.gap = Some(Gap::Word);
            deep(|| self.whole(&binding.value));
        }
        self.word("}", Face::Notation);
    }

    fn leaf(&mut self, atom: Atom) {
        let Printer { names, ascii, .. } = *self.printer;
        let name = atom.as_name().and_then(|name| names.try_resolve(&name)).unwrap_or_default();
        if let Constructor::NAME | Constructor::TYPEVAR = atom.head {
            return self.word(name, Face::Name);
        }
        let (held, text) = &mut *self.printer.scratch.borrow_mut();
        if atom.head == Constructor::ABBREVIATION && *held == Some(atom) {
            return self.word(text, Face::Metavariable);
        }
        if let Some(value) = atom.as_integer() {
            return self.word(itoa::Buffer::new().format(value), Face::Literal);
        }
        *held = Some(atom);
        text.clear();
        let face = match atom.head {
            Constructor::ERROR => return self.word("?", Face::Failure),
            // Two parts that are left out side by side are one gap.
            Constructor::ELLIPSIS if self.last_ellipsis == Some(self.words) => return,
            Constructor::ELLIPSIS => {
                self.symbol("…");
                self.last_ellipsis = Some(self.words);
                return;
            }
            Constructor::METAVARIABLE if !ascii => return self.word(name, Face::Metavariable),
            Constructor::METAVARIABLE => {
                text.push_str(&symbols::ascii_metavariable(name));
                Face::Metavariable
            }
            Constructor::ABBREVIATION => {
                let root = &self.grammar.sort(SortId((atom.bits >> 32) as u16)).roots[0];
                if ascii {
                    text.push_str(&symbols::ascii_metavariable(root))
                } else {
                    text.push_str(root)
                }
                symbols::push_index(text, atom.bits as u32, ascii);
                Face::Metavariable
            }
            Constructor::UNKNOWN => {
                let mut letters = self.printer.letters.borrow_mut();
                let count = letters.len();
                let index = *letters.entry(atom.bits).or_insert(count);
                text.extend(['\'', char::from(b'a' + (index % 26) as u8)]);
                if index >= 26 {
                    symbols::push_index(text, (index / 26) as u32, true);
                }
                Face::Name
            }
            Constructor::STRING => {
                text.extend(["\"", &name.replace('\n', "\\n"), "\""]);
                Face::Literal
            }
            _ => {
                text.push_str(&self.grammar.lexicon.float_text(f64::from_bits(atom.bits)));
                Face::Literal
            }
        };
        self.word(text, face);
    }
}
