//! Walks a term and hands its words to a sink.

use std::borrow::Borrow;
use std::ops::Range;

use super::{Gap, Printer, Sink};
use crate::core::grammar::{
    Edges, Grammar, Part, Pattern, Precedence, Production, Role, SortId, Surroundings, Symbol,
    TokenId,
};
use crate::core::sets::links;
use crate::core::term::{Atom, Constructor, Context, Term};
use crate::stack::deep;
use crate::text::{Face, symbols};

pub(super) struct Writer<'w, 'a, S> {
    pub printer: &'w Printer<'w, 'a>,
    grammar: &'w Grammar,
    sink: &'w mut S,
    /// The space to write before the next word. It is dropped if the phrase prints nothing.
    gap: Option<Gap>,
    pub words: usize,
    /// How many words there were after the last `…`.
    pub last_ellipsis: Option<usize>,
    /// Whether the slot that is being printed takes any sort, as those of `a ≠ b` do.
    pub is_unsorted: bool,
}

impl<'w, 'a, S: Sink> Writer<'w, 'a, S> {
    pub fn new(printer: &'w Printer<'w, 'a>, sink: &'w mut S) -> Self {
        let grammar = printer.grammar;
        Self {
            printer,
            grammar,
            sink,
            gap: None,
            words: 0,
            last_ellipsis: None,
            is_unsorted: false,
        }
    }

    pub fn whole(&mut self, term: &Term<'a>) {
        self.visible(term, Surroundings::alone(SortId::ANY));
    }

    /// A judgment or a side condition, in whose slots every phrase stands alone.
    pub fn claim(&mut self, form: Constructor, slots: impl Iterator<Item: Borrow<Term<'a>>>) {
        if let Some(spelling) = self.grammar.production(form).printed_as {
            let claim = Term::build(form, slots.map(|slot| slot.borrow().clone()));
            return self.respelt(&claim, spelling);
        }
        self.claim_parts((form, 0..self.grammar.production(form).parts.len()), slots);
    }

    /// Some of the parts of a claim, with the slots that are among them.
    #[inline(always)]
    pub fn claim_parts(
        &mut self,
        (form, parts): (Constructor, Range<usize>),
        mut slots: impl Iterator<Item: Borrow<Term<'a>>>,
    ) {
        for (index, part) in parts.clone().zip(&self.grammar.production(form).parts[parts]) {
            self.defer_gap(part.spaced, Gap::Word);
            match part.symbol {
                Symbol::Token(token) => self.token(token, false),
                Symbol::Slot(SortId::PREMISE) => {
                    let slot = slots.next();
                    self.operand(form, index, slot.as_ref().map_or(&Term::ERROR, Borrow::borrow));
                }
                Symbol::Slot(sort) => {
                    let slot = slots.next();
                    self.is_unsorted = sort == SortId::ANY;
                    self.visible(
                        slot.as_ref().map_or(&Term::ERROR, Borrow::borrow),
                        self.grammar.in_call(form, index).unwrap_or(Surroundings::alone(sort)),
                    );
                }
            }
        }
    }

    /// A side condition that is written with its slots in another order.
    #[cold]
    fn respelt(&mut self, claim: &Term<'a>, spelling: Constructor) {
        self.parts(claim, spelling, None, Surroundings::alone(SortId::ANY));
    }

    /// The premise that is the part `index` of a connective.
    #[cold]
    fn operand(&mut self, form: Constructor, index: usize, premise: &Term<'a>) {
        let grammar = self.grammar;
        let (outer, inner) = (grammar.production(form), grammar.production(premise.head()));
        let is_edge = index == 0 || index + 1 == outer.parts.len();
        let is_looser = outer.precedence.zip(inner.precedence).is_some_and(|(outer, inner)| {
            inner.level < if index == 0 { outer.left_bound() } else { outer.right_bound() }
        });
        if is_looser || is_edge && grammar.shares_word_with(form) {
            self.word("(", Face::Notation);
            deep(|| self.whole(premise));
            self.word(")", Face::Notation);
        } else {
            deep(|| self.whole(premise));
        }
    }

    /// Prints a term, or `ε` if it is written as nothing.
    #[inline(always)]
    fn visible(&mut self, term: &Term<'a>, surroundings: Surroundings) {
        let before = self.words;
        self.term(term, surroundings);
        if self.words == before {
            self.symbol("ε");
        }
    }

    #[inline(always)]
    fn defer_gap(&mut self, spaced: bool, gap: Gap) {
        if spaced && matches!(self.gap, None | Some(Gap::Word)) {
            self.gap = Some(gap);
        }
    }

    #[inline(always)]
    pub fn word(&mut self, text: &str, face: Face) {
        match self.gap.take() {
            _ if self.words == 0 => {}
            Some(gap) => self.sink.gap(gap),
            None if self.would_fuse(text) => self.sink.word(" ", Face::Plain),
            None => {}
        }
        self.sink.word(text, face);
        self.words += 1;
    }

    fn would_fuse(&self, text: &str) -> bool {
        let fuses = |(last, first): (char, char)| match symbols::continues_word(last) {
            true => !matches!(last, 'λ' | 'Λ') && (symbols::continues_word(first) || first == '\''),
            false => {
                last.is_ascii()
                    && first.is_ascii_punctuation()
                    && self.grammar.fuses(last as u8, first as u8)
            }
        };
        self.sink.last().zip(text.chars().next()).is_some_and(fuses)
    }

    #[cold]
    pub fn symbol(&mut self, symbol: &str) {
        let ascii = self.printer.ascii.then(|| symbols::spelling(symbol)).flatten();
        self.word(ascii.unwrap_or(symbol), Face::Notation);
    }

    #[inline(always)]
    fn token(&mut self, token: TokenId, is_object: bool) {
        let (token, ascii) = (self.grammar.token(token), self.printer.ascii);
        // A `@print` spelling applies to the language's phrases, not to the notation.
        let text = match is_object {
            true => &token.printed[usize::from(ascii)],
            false => token.spelt.filter(|_| ascii).unwrap_or(&token.text),
        };
        self.word(text, if is_object { Face::of_token(text) } else { Face::Notation });
    }

    #[inline(always)]
    fn term(&mut self, term: &Term<'a>, surroundings: Surroundings) {
        let term = self.printer.resolve(term);
        if !term.atom().is_some_and(|atom| self.atom(atom)) {
            self.compound(term, surroundings);
        }
    }

    /// Prints a leaf or a lone token, which never needs brackets. Says whether the atom is one.
    fn atom(&mut self, atom: Atom) -> bool {
        if atom.head.index() < Constructor::LEAVES {
            self.leaf(atom);
            return true;
        }
        let production = self.grammar.production(atom.head);
        let (&[Part { symbol: Symbol::Token(token), spaced }], None) =
            (&production.parts[..], production.printed_as)
        else {
            return false;
        };
        self.defer_gap(spaced, Gap::Word);
        self.token(token, production.is_object());
        true
    }

    fn compound(&mut self, term: &Term<'a>, surroundings: Surroundings) {
        let (grammar, head) = (self.grammar, term.head());
        let own = grammar.production(head);
        if let Term::Context(context) = term {
            return self.context(context);
        }
        if head == Constructor::PARENTHESES {
            return self.bracketed(&term.child(0), SortId::ANY);
        }
        if own.is_set {
            return self.set(term);
        }
        if own.sort == SortId::PREMISE {
            return self.claim(head, term.children());
        }
        let form = own.printed_as.filter(|&form| self.is_legible(term, form)).unwrap_or(head);
        let precedence =
            grammar.precedence(grammar.production(form), |slot| Some(term.child(slot).head()));
        let slot = grammar.sort(surroundings.sort);
        let is_alone = || matches!(own.role, Role::Cons { .. }) && term.child(1).arity() == 0;
        let is_bare_in_sort = slot.written.bare.contains(head.index())
            || !slot.written.members.contains(head.index())
                && (slot.bare.contains(head.index()) || !slot.members.contains(head.index()));
        let stands_bare = grammar
            .fits(grammar.edges(form, precedence, Edges::CLOSED, Edges::CLOSED), surroundings)
            && is_bare_in_sort
            && !(grammar.is_tuple(head) && grammar.group_for(surroundings.sort, head).is_some())
            && (surroundings.takes_sequence || !matches!(own.role, Role::Sequence));
        if !stands_bare && term.arity() > 0 && !is_alone() {
            return self.bracketed(term, surroundings.sort);
        }
        deep(|| self.parts(term, form, precedence, surroundings));
    }

    /// Whether a person can tell where each part ends, if a term is printed in a spelling such as
    /// `if e S S`. A part that runs into the next one needs brackets, and its sort may have none.
    fn is_legible(&self, term: &Term<'a>, form: Constructor) -> bool {
        let (grammar, spelling) = (self.grammar, self.grammar.production(form));
        let slots = spelling
            .symbols()
            .enumerate()
            .filter_map(|(index, symbol)| Some((index, symbol.slot()?)));
        !grammar.has_juxtaposed_slots(form)
            || slots.enumerate().all(|(slot, (index, sort))| {
                let head = self.printer.resolve(&child(term, spelling, slot)).head();
                spelling.parts.get(index + 1).is_none_or(|next| next.symbol.token().is_some())
                    || !grammar.looks_ambiguous(form, index, head)
                    || grammar.group_for(sort, head).is_some()
            })
    }

    /// Prints a term inside its sort's group, or else inside parentheses.
    fn bracketed(&mut self, term: &Term<'a>, sort: SortId) {
        let Some(group) = self.grammar.group_for(sort, term.head()) else {
            self.word("(", Face::Symbol);
            self.term(term, Surroundings::alone(SortId::ANY));
            return self.word(")", Face::Symbol);
        };
        for part in &group.parts {
            self.defer_gap(part.spaced, Gap::Word);
            match part.symbol {
                Symbol::Token(token) => self.token(token, true),
                Symbol::Slot(_) => self.term(term, Surroundings::alone(SortId::ANY)),
            }
        }
    }

    /// Prints a term by the production `form`, which is its own or a spelling of it.
    #[inline(always)]
    fn parts(
        &mut self,
        term: &Term<'a>,
        form: Constructor,
        precedence: Option<Precedence>,
        surroundings: Surroundings,
    ) {
        let grammar = self.grammar;
        let production = grammar.production(form);
        let list = production.framed().map_or(&production.role, |head| grammar.role(head));
        let ends_list =
            matches!(*list, Role::Cons { nil, .. } if term.child(term.arity() - 1).head() == nil);
        let parts = if ends_list { &production.parts[..1] } else { &production.parts[..] };
        let (is_object, is_statements) = (production.is_object(), production.joins_statements());
        let (mut slot, mut after_block) = (0, false);
        for (index, part) in parts.iter().enumerate() {
            let (deferred, before) = (self.gap, self.words);
            let breaks_line =
                std::mem::take(&mut after_block) || is_statements && index + 1 == parts.len();
            let gap = if breaks_line { Gap::Line } else { Gap::Word };
            let is_fixed = production.layout.indented == Some(index);
            self.defer_gap(part.spaced, if is_fixed { Gap::Fixed } else { gap });
            if let Symbol::Token(token) = part.symbol {
                self.token(token, is_object);
                continue;
            }
            let child = child(term, production, slot);
            slot += 1;
            let child = self.printer.resolve(&child);
            if child
                .atom()
                .is_some_and(|atom| atom.head != Constructor::ELLIPSIS && self.atom(atom))
            {
                continue;
            }
            let mut inside = grammar.inside(form, precedence, index, surroundings);
            inside.left = inside.left.max(grammar.loosest_in_program(form, index));
            if ends_list {
                (inside.right, inside.next) = (0, surroundings.next);
            }
            // No precedence says where a context ends, once it is part of another phrase.
            let is_loose_context = grammar.production(child.head()).framed().is_some()
                && (grammar.looks_ambiguous(form, index, child.head())
                    || production.frame.is_none() && (index == 0 || index + 1 == parts.len()));
            if is_loose_context {
                self.bracketed(child, inside.sort);
                continue;
            }
            if !is_object {
                self.visible(child, inside);
                continue;
            }
            if grammar.looks_ambiguous(form, index, child.head())
                && grammar.group_for(inside.sort, child.head()).is_some()
            {
                self.bracketed(child, inside.sort);
            } else if index > 0
                && index + 1 < parts.len()
                && grammar.production(child.head()).joins_statements()
            {
                self.sink.open();
                self.defer_gap(part.spaced, Gap::Line);
                self.term(child, inside);
                self.sink.close();
                after_block = true;
            } else {
                self.term(child, inside);
            }
            if self.words == before {
                self.gap = deferred;
            }
        }
    }

    fn context(&mut self, context: &Context<'a>) {
        let bindings: Vec<_> = context.bindings().collect();
        let sort = self.grammar.sort(self.grammar.production(context.head()).sort);
        match context.general() {
            Some(name) => self.leaf(Atom::interned(Constructor::METAVARIABLE, name)),
            None if bindings.is_empty() => return self.symbol("∅"),
            None => {}
        }
        let is_first = |index: usize| index == 0 && context.general().is_none();
        for (index, binding) in bindings.iter().rev().enumerate() {
            if let Some(entry) = sort.entry(binding.value.head()) {
                self.comma_unless(is_first(index));
                let (key, value) = (binding.declaration.key.clone(), binding.value.clone());
                deep(|| self.whole(&entry.term(key, value)));
                continue;
            }
            self.word(if is_first(index) { "{" } else { "," }, Face::Notation);
            self.gap = (!is_first(index)).then_some(Gap::Word);
            self.whole(&binding.declaration.key);
            self.gap = Some(Gap::Word);
            self.symbol("↦");
            self.gap = Some(Gap::Word);
            deep(|| self.whole(&binding.value));
        }
        if context.general().is_none() && sort.entries.is_empty() {
            self.word("}", Face::Notation);
        }
    }

    /// A set that a file declares is written as a context is, and any other in braces.
    fn set(&mut self, set: &Term<'a>) {
        let is_bare = self.grammar.is_named(self.grammar.production(set.head()).sort);
        let (links, rest) = links(self.grammar, set, |term| self.printer.resolve(&term).clone());
        let rest = Some(rest).filter(|rest| rest.head().index() < Constructor::LEAVES);
        if !is_bare {
            self.word("{", Face::Notation);
        }
        for (index, member) in
            rest.into_iter().chain(links.iter().rev().map(|link| link.child(1))).enumerate()
        {
            self.comma_unless(index == 0);
            deep(|| self.whole(&member));
        }
        if !is_bare {
            self.word("}", Face::Notation);
        }
    }

    fn comma_unless(&mut self, is_first: bool) {
        if !is_first {
            self.word(",", Face::Notation);
            self.gap = Some(Gap::Word);
        }
    }
}

/// The child that fills a slot of `production`, which is the term's own or a spelling of it.
#[inline(always)]
fn child<'a>(term: &Term<'a>, production: &Production, slot: usize) -> Term<'a> {
    match &production.role {
        Role::Spelling(meaning) => filling(term, meaning, slot).unwrap_or_else(|| term.child(slot)),
        _ => term.child(slot),
    }
}

/// The part of a term that stands where a spelling's meaning has its `slot`.
fn filling<'a>(term: &Term<'a>, meaning: &Pattern, slot: usize) -> Option<Term<'a>> {
    if let Some(variable) = meaning.variable() {
        return (variable.index() == slot).then(|| term.clone());
    }
    let mut parts = meaning.children().iter().enumerate();
    parts.find_map(|(index, part)| filling(&term.child(index), part, slot))
}
