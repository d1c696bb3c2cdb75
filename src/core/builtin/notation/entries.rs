//! Contexts and sets that a file declares by their entries, as in `Γ ::= ∅ | Γ, x:T | Γ, X`.

use super::{COMMA, Dialect, slot};
use crate::core::grammar::{
    Entry, Grammar, Part, Pattern, Production, Role, Shape, SortId, SortKind, Symbol,
};
use crate::core::term::Constructor;

/// One kind of entry of a sort of contexts, which has no notation yet.
pub(super) struct Declared {
    pub sort: SortId,
    /// `Γ, x:T`
    parts: Vec<Part>,
    /// See [`Entry::tag`].
    tag: Option<Constructor>,
}

impl Grammar {
    /// Makes each sort of that shape one of contexts, or of sets if an entry is just one phrase.
    pub(super) fn declare_contexts(&mut self, dialect: Dialect) -> Vec<Declared> {
        let mut declared = Vec::new();
        for sort in self.declared_sorts().filter(|_| dialect == Dialect::Contexts) {
            let Some((empty, entries)) = self.empty_and_entries(sort) else { continue };
            let is_key = |&entry: &Constructor| self.is_key(self.production(entry).slots[1]);
            match entries[..] {
                [more] if self.production(more).parts.len() == 3 => {
                    self.declare_set(sort, empty, more)
                }
                _ if entries.iter().all(is_key) => {
                    declared.extend(self.declare_map(sort, empty, &entries))
                }
                _ => {}
            }
        }
        declared
    }

    /// The productions of a sort that has only `∅` and some that start with `Γ,` and a slot.
    fn empty_and_entries(&self, sort: SortId) -> Option<(Constructor, Vec<Constructor>)> {
        let is = |symbol: Symbol, texts: &[&str]| {
            symbol.token().is_some_and(|token| texts.contains(&self.token(token).text.as_str()))
        };
        let (own, mut empty, mut entries) = (self.sort(sort), None, Vec::new());
        for &head in own.productions.iter().filter(|&&head| !self.production(head).removed) {
            match Vec::from_iter(self.production(head).symbols())[..] {
                [only] if is(only, &["∅", "empty", "·"]) => empty = Some(head),
                [Symbol::Slot(first), comma, Symbol::Slot(item), ..]
                    if first == sort && item != sort && is(comma, &[","]) =>
                {
                    entries.push(head)
                }
                _ => return None,
            }
        }
        Some((empty?, entries))
            .filter(|(_, entries)| own.includes.is_empty() && !entries.is_empty())
    }

    /// Takes a production out of a sort. It stays in any other that lists it.
    fn unlist(&mut self, sort: SortId, head: Constructor) {
        let own = &mut self.sorts[sort.index()];
        own.productions.retain(|&other| other != head);
        own.written.productions.retain(|&other| other != head);
        match self.declared_sorts().find(|&other| self.sort(other).productions.contains(&head)) {
            Some(other) => self.productions[head.index()].sort = other,
            None => self.productions[head.index()].parts.clear(),
        }
    }

    fn declare_set(&mut self, sort: SortId, shared: Constructor, more: Constructor) {
        // Each sort of sets has an `∅` of its own, which says the sort.
        let empty = self.add(Production { sort, ..self.production(shared).clone() });
        self.unlist(sort, shared);
        self.sorts[sort.index()].productions.rotate_right(1);
        let element = self.production(more).slots[1];
        self.sorts[sort.index()].kind = SortKind::Set { element, empty, more };
    }

    fn declare_map(
        &mut self,
        sort: SortId,
        empty: Constructor,
        entries: &[Constructor],
    ) -> Vec<Declared> {
        let written = Vec::from_iter(entries.iter().map(|&head| self.production(head).clone()));
        let (mut key, mut value) = (written[0].slots[1], SortId::ANY);
        let plain = written.iter().position(|entry| entry.slots.len() == 3);
        if let ([only], Some(_)) = (&written[..], plain) {
            value = only.slots[2];
        }
        if value == SortId::ANY {
            let root = self.sort(key).roots[0].clone();
            (key, value) =
                (self.add_implicit_sort("name", &root), self.add_implicit_sort("entry", "B"));
            for own in written.iter().map(|entry| entry.slots[1]) {
                self.include(key, own, true);
                self.sorts[key.index()].namespace =
                    self.sort(key).namespace.union(self.sort(own).namespace);
            }
            if let Some(own) = plain.map(|plain| written[plain].slots[2]) {
                self.include(value, own, true);
                self.sorts[value.index()].namespace = self.sort(own).namespace;
            }
        }
        self.sorts[sort.index()].kind = SortKind::Map { key, value };
        let nothing = self.production(empty).parts.clone();
        entries.iter().chain([&empty]).for_each(|&head| self.unlist(sort, head));
        let mut declared = Vec::new();
        for (index, Production { parts, .. }) in written.into_iter().enumerate() {
            let rest = Production::new(value, parts[3..].to_vec(), Role::Node);
            let tag =
                (Some(index) != plain).then(|| self.add(Production { internal: true, ..rest }));
            declared.push(Declared { sort, parts, tag });
        }
        if nothing[0].symbol.token() != self.find_token("∅") {
            declared.push(Declared { sort, parts: nothing, tag: None });
        }
        declared
    }

    /// Adds `Γ, x:T`, `x:T` and `x:T ∈ Γ` for one kind of entry, or another token for `∅`.
    pub(super) fn add_entry(
        &mut self,
        declared: &Declared,
        [empty, extend, lookup]: [Constructor; 3],
    ) {
        let (map, nothing) = (declared.sort, Pattern::from(Shape::Node(empty, Vec::new())));
        let Some(own) = declared.parts.get(2..) else {
            let spelling = Production::new(map, declared.parts.clone(), Role::Spelling(nothing));
            self.add(Production { internal: true, ..spelling });
            return;
        };
        let mut own = own.to_vec();
        own[0].spaced = false;
        let count = own.iter().filter_map(|part| part.symbol.slot()).count() as u32;
        let operands = |context: Pattern, key: u32| {
            let rest = (key + 1..key + count).map(slot).collect();
            let value = declared.tag.map_or(slot(key + 1), |tag| Shape::Node(tag, rest).into());
            vec![context, slot(key), value]
        };
        let after = self.add_variant_of_parts(extend, declared.parts.clone(), operands(slot(0), 1));
        self.rank(after, COMMA);
        let alone = self.add_variant_of_parts(extend, own.clone(), operands(nothing, 0));
        let member = [own.clone(), self.parts_of(" ∈ $", &[map])].concat();
        self.add_variant_of_parts(lookup, member, operands(slot(count), 0));
        let [after, alone] = [after, alone].map(|own| self.production(own).spells().unwrap_or(own));
        let key = own[0].symbol.slot().unwrap_or(SortId::ANY);
        self.sorts[map.index()].entries.push(Entry { key, tag: declared.tag, after, alone });
    }

    /// Whether a context can have the terms of a sort as its keys.
    pub(crate) fn is_key(&self, sort: SortId) -> bool {
        match &self.members(sort).collect::<Vec<_>>()[..] {
            [Constructor::INTEGER | Constructor::STRING | Constructor::TYPEVAR] => true,
            // Beside names there may be type variables, and tokens such as `_`.
            [Constructor::NAME, others @ ..] => others.iter().all(|&head| {
                head == Constructor::TYPEVAR
                    || *self.role(head) == Role::Node && self.production(head).slots.is_empty()
            }),
            _ => false,
        }
    }
}
