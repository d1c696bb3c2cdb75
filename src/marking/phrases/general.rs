//! Gives a meaning to the contexts that a root names and nothing defines, such as `Γ`, and to
//! the other words that a line may leave undefined.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::declarations::initial_sort;
use super::{Meaning, Phrases, key};
use crate::core::grammar::{Pattern, SortId, SortKind, Variable};
use crate::core::term::{Change, Context, Term};
use crate::engine::solver::Solver;
use crate::marking::written::Text;
use crate::text::symbols::{continues_word, is_suffix};

/// A judgment about general contexts. What they bind is up to each derivation's assumptions.
#[derive(Clone, Debug)]
pub(crate) struct General<'a> {
    pub reading: Pattern,
    /// The name and the value of each variable of the reading.
    pub contexts: Vec<(String, Term<'a>)>,
    /// Which input is built on which of them.
    pub slots: Vec<(usize, Variable)>,
}

impl<'p, 'a> Phrases<'p, 'a> {
    /// Lets the root name general contexts, itself or in the definitions of its input contexts.
    /// Gives each with the slot that is built on it.
    pub fn allow_general_contexts(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        root: &'p Text<'p>,
    ) -> Vec<(usize, Variable)> {
        let (rules, definitions) = (self.language.rules(), self.definitions);
        let Some(root) = self.generalise(solver, root, SortId::PREMISE) else { return Vec::new() };
        let judgment = root.head().and_then(|form| rules.judgment(form));
        let inputs = judgment.into_iter().flat_map(|judgment| &judgment.inputs);
        let mut pending: Vec<(usize, Variable)> = inputs
            .flat_map(|&slot| {
                root.children()
                    .get(slot)
                    .into_iter()
                    .flat_map(Pattern::variables)
                    .map(move |name| (slot, name))
            })
            .collect();
        let (mut seen, mut general) = (FxHashSet::default(), Vec::new());
        while let Some((slot, name)) = pending.pop() {
            let Some(definition) = definitions.get(name.index()) else {
                general.push((slot, name));
                continue;
            };
            let (_, sort) = self.names[&key(definition.name.words)];
            if rules.grammar.is_map(sort) && seen.insert((slot, name.index())) {
                let reading = self.generalise(solver, &definition.meaning, sort);
                pending
                    .extend(reading.iter().flat_map(Pattern::variables).map(|name| (slot, name)));
            }
        }
        general
    }

    /// Defines the name with the index 0, unless the text has a use of its own for that, and each
    /// name that the text says in words is this context.
    pub fn name_initial(&mut self, sort: SortId, context: Term<'a>) {
        for (index, definition) in self.definitions.iter().enumerate() {
            if initial_sort(self.language.rules(), definition.meaning.words) == Some(sort) {
                self.meanings[index] = Meaning::Read(context.clone(), None);
            }
        }
        let name = key(&format!("{}0", self.language.grammar().sort(sort).roots[0]));
        self.names.entry(name).or_insert((Variable(self.meanings.len() as u32), sort));
        self.meanings.push(Meaning::Read(context, None));
    }

    /// The name and the value of each general context, in the order of their numbers.
    pub fn general_contexts(&self) -> Vec<(String, Term<'a>)> {
        let values = (self.definitions.len()..self.meanings.len())
            .filter_map(|index| self.meaning(Variable(index as u32)));
        values
            .filter_map(|value| {
                Some((self.context_names.get(&value.context()?.address())?.to_string(), value))
            })
            .collect()
    }

    /// A target with this text's general contexts for its own, if the `root` has them where it does.
    pub fn instance(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        General { reading, contexts, slots }: &'p General<'a>,
        root: &[(usize, Variable)],
    ) -> Option<Term<'a>> {
        for (name, value) in contexts {
            self.context_names.extend(value.context().map(|context| (context.address(), &**name)));
        }
        let own = |(name, _): &(String, _)| {
            let (own, _) = *self.names.get(&key(name))?;
            (own.index() >= self.definitions.len()).then_some(own)
        };
        let own: Vec<Variable> = contexts.iter().map(own).collect::<Option<_>>()?;
        slots.iter().all(|&(slot, name)| root.contains(&(slot, own[name.index()]))).then_some(())?;
        let meanings = own.iter().map(|name| self.meanings[name.index()].clone()).collect();
        let outer = std::mem::replace(&mut self.meanings, meanings);
        let judgment = self.term(solver, reading).ok();
        self.meanings = outer;
        judgment
    }

    /// The ways to read a line that is marked `✗`. It may end in a metavariable, for what it would
    /// have given. If it cannot be read at all, it only marks its step.
    pub fn failed_line(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
    ) -> Arc<[Pattern]> {
        let (faults, last) = (self.faults.len(), text.words.rsplit(' ').next().unwrap_or_default());
        let sort = self.language.grammar().sort_of(last);
        let sort = sort.filter(|_| !self.names.contains_key(&key(last)));
        let unknown = |phrases: &mut Self, solver: &mut Solver<'_, 'a>| {
            phrases.with_unknown((last, sort?), |phrases| phrases.line(solver, text))
        };
        // A program may have a name such as `x`.
        let readings = match last.is_ascii() {
            true => self.line(solver, text).or_else(|| unknown(self, solver)),
            false => unknown(self, solver).or_else(|| self.line(solver, text)),
        };
        if readings.is_some() || !has_turnstile(text.words) {
            let mut new = self.faults.split_off(faults);
            new.retain(|fault| !text.span.contains(fault.span()));
            self.faults.append(&mut new);
        }
        readings.unwrap_or_default()
    }

    /// Reads something in which a word stands for `?`.
    fn with_unknown<T>(
        &mut self,
        (word, sort): (&str, SortId),
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.names.insert(key(word), (Variable(self.meanings.len() as u32), sort));
        self.meanings.push(Meaning::Read(Term::ERROR, None));
        let result = read(self);
        self.names.remove(&key(word));
        result
    }

    /// Reads a side condition that calls its step's context `Γ`, as the rule does.
    pub(super) fn read_on_own_context(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
    ) -> Option<Vec<Pattern>> {
        let grammar = self.language.grammar();
        let is_own = |root: &str| {
            text.words.split(|own| !continues_word(own) && !is_suffix(own)).any(|word| word == root)
                && !self.names.contains_key(&key(root))
                && !has_turnstile(text.words)
        };
        let maps = grammar.declared_sorts().filter(|&sort| grammar.is_map(sort));
        let mut roots = maps.map(|sort| (grammar.sort(sort).roots[0].as_str(), sort));
        let own = roots.find(|(root, _)| is_own(root))?;
        let name = Variable(self.meanings.len() as u32);
        let readings =
            self.with_unknown(own, |phrases| phrases.parse(solver, text.words, SortId::PREMISE));
        self.own_contexts.insert(name);
        let is_condition = |reading: &Pattern| {
            reading.head().is_some_and(|form| grammar.condition(form).is_some())
                && reading.variables().all(|used| used == name)
        };
        readings.ok().filter(|readings| readings.iter().all(is_condition))
    }

    /// Reads a line whose context has been reported as undefined. It is general from then on, so
    /// that the lines that use it are one slip.
    pub(super) fn read_undefined(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
    ) -> Option<Vec<Pattern>> {
        self.undefined_context(text.words).filter(|_| !self.is_stopped)?;
        self.generalise(solver, text, SortId::PREMISE)?;
        self.read(solver, text, SortId::PREMISE)
    }

    /// The undefined context of a judgment that has `⊢`.
    pub(super) fn undefined_context<'w>(&self, words: &'w str) -> Option<(&'w str, SortId)> {
        self.leading_context(words).filter(|_| has_turnstile(words))
    }

    /// A word such as `G` that starts a text where a context would, and that nothing defines.
    fn leading_context<'w>(&self, words: &'w str) -> Option<(&'w str, SortId)> {
        let (word, rest) = words.split_at(words.find([' ', ',', '[', '|', '⊢'])?);
        let sort = self.language.grammar().context_sort_of(word)?;
        (!self.names.contains_key(&key(word)) && !rest.trim_start().starts_with(':'))
            .then_some((word, sort))
    }

    /// The best reading of a text, once each undefined context in it binds what lines such as
    /// `where Γ(x) = int` assume of it.
    fn generalise(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        text: &'p Text<'p>,
        sort: SortId,
    ) -> Option<Pattern> {
        let grammar = self.language.grammar();
        loop {
            let (word, sort) = match self.parse(solver, text.words, sort) {
                Ok(readings) => return readings.into_iter().next(),
                Err(reason) => (self.undefined_name(grammar, text.words, &reason))
                    .or_else(|| self.leading_context(text.words))?,
            };
            let SortKind::Map { key: keys, value: values } = grammar.sort(sort).kind else {
                return None;
            };
            let mut context = Context::empty(grammar.members(sort).next()?);
            for definition in self.definitions {
                let Some((_, bound)) =
                    definition.assumption().filter(|(name, _)| key(name) == key(word))
                else {
                    continue;
                };
                let bound = self.value(solver, &Text::made(bound, definition.name.span), keys);
                let binding = bound.zip(self.value(solver, &definition.meaning, values));
                binding.map(|(key, value)| context.change(Change::Extend(key, value), false));
            }
            context.change(Change::Open, false);
            self.context_names.insert(context.address(), word);
            self.names.insert(key(word), (Variable(self.meanings.len() as u32), sort));
            self.meanings.push(Meaning::Read(Term::Context(context), None));
        }
    }
}

fn has_turnstile(text: &str) -> bool {
    text.contains('⊢') || text.contains("|-")
}
