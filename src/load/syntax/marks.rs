//! The marks after a production: `@Label`, `@group`, `binds x in e`  and so on.

use super::{CODE, sequences};
use crate::core::grammar::{Grammar, Place, Production, Role, SortId, Symbol};
use crate::core::term::Constructor;
use crate::load::words::{self, Word};
use crate::load::{fault, suggest};
use crate::text::{Diagnostic, symbols};

const FLAGS: [&str; 13] = [
    "@group",
    "@sequence",
    "@list",
    "@trailing",
    "@set",
    "@internal",
    "@true",
    "@false",
    "@ascii",
    "@primes",
    "@bits",
    "@radix",
    "@underscores",
];

pub(super) struct Marks<'p> {
    place: &'p Place,
    marks: Vec<&'p str>,
    /// Each `x in e`.
    bindings: Vec<&'p str>,
}

impl<'p> Marks<'p> {
    /// The production that stands at `place`, and its marks.
    pub fn split(place: &'p Place) -> Result<(&'p str, Self), Diagnostic> {
        let mut bindings = words::split(place.text(), "binds");
        let (mut text, mut marks) = (bindings.remove(0), Vec::new());
        let is_mark = |(_, word): &(&str, &str)| {
            word.strip_prefix('@').is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        while let Some((before, mark)) = text.rsplit_once(symbols::is_blank).filter(is_mark) {
            let flag = mark.split('(').next().unwrap_or(mark);
            if mark[1..].starts_with(char::is_lowercase) && !FLAGS.contains(&flag) {
                let error =
                    fault(CODE, &Place::of(&place.source, mark), format!("unknown mark `{mark}`"));
                return Err(suggest(error, flag, FLAGS).with_note(format!(
                    "a label starts with a capital; the other marks are {}",
                    FLAGS.join(", ")
                )));
            }
            marks.push(mark);
            text = before.trim_end();
        }
        Ok((text, Self { place, marks, bindings }))
    }

    /// The words of the production, with a letter such as the `ν` of `νx` apart from the name that it binds.
    pub fn split_binders<'w>(&self, words: Vec<Word<'w>>) -> Vec<Word<'w>> {
        let split = |word: Word<'w>| {
            let at = word
                .text
                .chars()
                .next()
                .filter(|first| !first.is_ascii())
                .map_or(0, char::len_utf8);
            let (letter, name) = word.text.split_at(at);
            match at > 0 && self.bindings.iter().any(|own| symbols::first_word(own).0 == name) {
                true => [
                    Some(Word { text: letter, quoted: true, ..word }),
                    Some(Word { text: name, spaced: false, ..word }),
                ],
                false => [Some(word), None],
            }
        };
        words.into_iter().flat_map(split).flatten().collect()
    }

    fn has(&self, flag: &str) -> bool {
        self.marks.contains(&flag)
    }

    pub fn is_internal(&self) -> bool {
        self.has("@internal")
    }

    /// Records an alternative marked `@true` or `@false` as that result of comparisons. `head` is
    /// its constructor, if it is a production.
    pub fn set_truth(
        &self,
        grammar: &mut Grammar,
        head: Option<Constructor>,
    ) -> Result<(), Diagnostic> {
        let marks = ["@false", "@true"];
        for (value, mark) in marks.into_iter().enumerate().filter(|(_, mark)| self.has(mark)) {
            let constant = head.filter(|&head| grammar.production(head).slots.is_empty());
            if constant.is_none() || self.has(marks[1 - value]) {
                let message = format!("`{mark}` needs a constant of its own");
                return Err(fault(CODE, self.place, message)
                    .with_help("write it like `β ::= True @true | False @false`"));
            }
            grammar.truth[value] = constant;
        }
        Ok(())
    }

    pub fn label(&self) -> Option<String> {
        self.marks
            .iter()
            .map(|mark| &mark[1..])
            .find(|label| !label.starts_with(char::is_lowercase))
            .map(str::to_owned)
    }

    /// Adds a class of tokens, such as `NAME`, to a sort.
    pub fn add_leaf(
        &self,
        grammar: &mut Grammar,
        sort: SortId,
        leaf: Constructor,
    ) -> Result<(), Diagnostic> {
        let lexicon = &mut grammar.lexicon;
        if leaf == Constructor::NAME {
            (lexicon.ascii_names, lexicon.primed_names) = (self.has("@ascii"), self.has("@primes"));
        }
        if leaf == Constructor::INTEGER {
            lexicon.radix_prefixes |= self.has("@radix");
            lexicon.digit_separators |= self.has("@underscores");
        }
        let bits = self.marks.iter().find_map(|mark| mark.strip_prefix("@bits"));
        match (leaf, bits.map(|width| width.trim_matches(['(', ')']).parse::<u32>())) {
            (_, None) => {}
            (Constructor::INTEGER, Some(Ok(bits @ 2..=64))) => lexicon.integer_bits = bits,
            (Constructor::FLOAT, Some(Ok(bits @ (32 | 64)))) => lexicon.float_bits = bits,
            _ => {
                let message = "`@bits(N)` takes 2 to 64 for INTEGER, and 32 or 64 for FLOAT";
                return Err(fault(CODE, self.place, message));
            }
        }
        if !grammar.sorts.iter().any(|other| other.productions.contains(&leaf)) {
            grammar.productions[leaf.index()].sort = sort;
        }
        grammar.list(sort, leaf, self.is_internal());
        if leaf == Constructor::INTEGER {
            grammar.add_token("-");
        }
        Ok(())
    }

    pub fn apply(
        &self,
        grammar: &mut Grammar,
        mut production: Production,
        words: &[Word<'_>],
        may_be_empty: impl FnOnce() -> bool,
    ) -> Result<Production, Diagnostic> {
        let (own, symbols) =
            (Symbol::Slot(production.sort), production.symbols().collect::<Vec<_>>());
        let chain = match symbols[..] {
            [Symbol::Slot(item), rest] | [Symbol::Slot(item), Symbol::Token(_), rest]
                if rest == own =>
            {
                Some(Symbol::Slot(item))
            }
            _ => None,
        };
        let refuse = |message: &str| Err(fault(CODE, self.place, message));
        if self.has("@group") {
            if production.slots.len() != 1
                || symbols[0].slot().or(symbols[symbols.len() - 1].slot()).is_some()
            {
                return refuse("a `@group` is one phrase between brackets, such as `(e)`");
            }
            production.role = Role::Group;
        } else if self.has("@sequence") {
            if chain != Some(own) {
                return refuse("a `@sequence` joins two phrases of its own sort, such as `S; S`");
            }
            production.role = Role::Sequence;
        } else if self.has("@list") {
            if chain.is_none_or(|item| item == own) {
                return refuse(
                    "a `@list` is an item, any separator, and the list's own sort, such as `es \
                     ::= ε | e, es`",
                );
            }
            let nil = grammar.add(Production {
                place: production.place.clone(),
                internal: self.is_internal(),
                ..Production::new(production.sort, Vec::new(), Role::Nil)
            });
            production.role = Role::Cons { nil, may_be_empty: may_be_empty() };
        }
        production.may_trail = self.has("@trailing");
        if production.may_trail && production.separator().is_none() {
            return refuse("`@trailing` is for a `@list` with a separator");
        }
        (production.label, production.internal) = (self.label(), self.is_internal());

        let slots = words.iter().zip(symbols).filter(|(_, symbol)| symbol.slot().is_some());
        let slots: Vec<&Word<'_>> = slots.map(|(word, _)| word).collect();
        // The slot of a metavariable, and its slot in an item if it is part of a sequence.
        let slot = |grammar: &Grammar, name: &str| {
            slots.iter().enumerate().find_map(|(slot, word)| match word.sequence {
                Some(_) => Some((slot, sequences::slot_in_item(grammar, word.text, name)?)),
                None => (symbols::split_metavariable(word.text)
                    == symbols::split_metavariable(name))
                .then_some((slot, 0)),
            })
        };
        for binding in &self.bindings {
            let parts = words::split(binding, "in");
            let found =
                (parts.len() == 2).then(|| slot(grammar, parts[0]).zip(slot(grammar, parts[1])));
            let Some(((name, inner_name), (scope, inner_scope))) = found.flatten() else {
                return refuse(
                    "`binds` names two metavariables of its production, as in `let x = e₁ in e₂  \
                     binds x in e₂`",
                );
            };
            match slots[name].sequence.filter(|_| name == scope && inner_name != inner_scope) {
                Some(list) => sequences::bind_in_item(grammar, list, (inner_name, inner_scope)),
                None => production.binders.push((name, scope)),
            }
        }
        Ok(production)
    }
}
