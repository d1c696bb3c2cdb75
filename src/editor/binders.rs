//! The names that a program's `binds` marks declare. They need no derivation, and so also serve
//! where the rules split a context, look no name up, or do not type the program.

use std::convert::identity;

use rustc_hash::FxHashMap;

use super::names::DeclaredName;
use crate::Session;
use crate::core::grammar::{Grammar, Namespace};
use crate::core::term::{Atom, Term};
use crate::stack::deep;
use crate::text::Span;

struct Binder {
    kinds: Namespace,
    /// The name itself, or the pattern that has it.
    pattern: Option<Span>,
    found: DeclaredName,
}

struct Walk<'w, 'a> {
    session: &'w Session<'a>,
    grammar: &'a Grammar,
    binders: Vec<Binder>,
    /// The binders of each name that stand around the part at hand, the innermost last.
    around: FxHashMap<Atom, Vec<usize>>,
}

/// Each after those that it may hide, and with its sort for a type.
pub(super) fn bound_names<'a>(session: &Session<'a>, program: &Term<'a>) -> Vec<DeclaredName> {
    let grammar = session.language().grammar();
    let mut walk = Walk { session, grammar, binders: Vec::new(), around: FxHashMap::default() };
    if grammar.has_binders() {
        walk.visit(program, Namespace::default());
    }
    let names = walk.binders.into_iter().map(|binder| binder.found);
    names.filter(|name| name.declaration.is_some()).collect()
}

impl<'a> Walk<'_, 'a> {
    fn visit(&mut self, term: &Term<'a>, kinds: Namespace) {
        if let Some((name, span)) = term.atom().zip(term.span()) {
            return self.occur(name, kinds, span);
        }
        let (grammar, head) = (self.grammar, term.head());
        let (marks, mut own) = (grammar.binders(head), Vec::new());
        for slot in (0..term.arity()).filter(|&slot| grammar.is_binder(head, slot)) {
            for name in grammar.bound_names((term, slot), identity) {
                own.push((slot, name, self.binders.len()));
                self.binders.push(self.binder(term, slot, name));
            }
        }
        for (slot, child) in term.children().enumerate() {
            let seen = own.iter().filter(|own| own.0 == slot || marks.contains(&(own.0, slot)));
            seen.clone()
                .for_each(|&(_, name, index)| self.around.entry(name).or_default().push(index));
            deep(|| self.visit(&child, grammar.namespace(head, slot)));
            seen.for_each(|&(_, name, _)| _ = self.around.entry(name).or_default().pop());
        }
    }

    fn binder(&self, term: &Term<'a>, slot: usize, name: Atom) -> Binder {
        let (grammar, head) = (self.grammar, term.head());
        let scopes = grammar.binders(head).iter().filter(|mark| mark.0 == slot);
        let scope = scopes.filter_map(|mark| term.child(mark.1).span()).reduce(Span::join);
        let found = DeclaredName {
            name: self.session.printer().text(&name.into()),
            r#type: grammar.sort(grammar.production(head).slots[slot]).name.clone(),
            declaration: None,
            uses: Vec::new(),
            scope: scope.unwrap_or_default(),
        };
        Binder { kinds: grammar.namespace(head, slot), pattern: term.child(slot).span(), found }
    }

    fn occur(&mut self, name: Atom, kinds: Namespace, span: Span) {
        let mut around = self.around.get(&name).into_iter().flatten().rev();
        let Some(&index) = around.find(|&&own| self.binders[own].kinds.meets(kinds)) else {
            return;
        };
        let Binder { pattern, found, .. } = &mut self.binders[index];
        match found.declaration {
            None if pattern.is_some_and(|own| own.contains(span)) => found.declaration = Some(span),
            _ => found.uses.push(span),
        }
    }
}
