//! Checks `inst` and `gen` on solved types, as the declarative Hindley-Milner rules have them.
//!
//! Invariant: instantiation is matching, and a variable that is free in the context is never
//! generalised.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::core::equality::{Equality, Parts};
use crate::core::grammar::{Grammar, Role};
use crate::core::term::{Atom, Constructor, Context, Term};
use crate::stack::deep;

/// Why `inst` or `gen` cannot give a value.
#[derive(Debug)]
pub(crate) enum Misuse<'a> {
    /// The second is no instance of the first.
    NoInstance(Term<'a>, Term<'a>),
    /// The second is no generalisation of the first.
    NoScheme(Term<'a>, Term<'a>),
    /// This type variable is free in the context, so it cannot be generalised.
    Monomorphic(Term<'a>),
}

pub(super) struct Schemes<'a> {
    grammar: &'a Grammar,
    /// For each context by its address, how many of its bindings each variable is free in. The
    /// context is kept, so that the address is not used again.
    counts: FxHashMap<usize, (Context<'a>, Counts)>,
}

type Counts = im::HashMap<Atom, i64, FxBuildHasher>;

/// What each quantified variable stands for, as far as is known.
struct Choices<'a>(&'a Grammar, FxHashMap<Atom, Option<Term<'a>>>);

fn variable(term: &Term<'_>) -> Option<Atom> {
    term.atom().filter(|atom| atom.head == Constructor::VARIABLE)
}

impl<'a> Parts<'a> for Choices<'a> {
    fn agree(&mut self, equality: &mut Equality<'a>, general: &Term<'a>, own: &Term<'a>) -> bool {
        match variable(general).and_then(|variable| self.1.get_mut(&variable)) {
            Some(choice) => {
                Equality::new(self.0).equal(choice.get_or_insert_with(|| own.clone()), own)
            }
            // A part that the two share may still hold quantified variables, so it is entered.
            None if general.is(own) && !general.is_ground() => {
                deep(|| general.children().all(|part| self.agree(equality, &part, &part)))
            }
            None => equality.compare(general, own, self),
        }
    }
}

impl<'a> Schemes<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        Self { grammar, counts: FxHashMap::default() }
    }

    pub fn check_instance(&self, scheme: &Term<'a>, own: &Term<'a>) -> Result<(), Misuse<'a>> {
        self.choices(scheme, own)
            .map(drop)
            .ok_or_else(|| Misuse::NoInstance(scheme.clone(), own.clone()))
    }

    /// Checks that `scheme` quantifies variables of `body`, under any names, that are not free in
    /// the context.
    pub fn check_generalisation(
        &mut self,
        context: &Term<'a>,
        body: &Term<'a>,
        scheme: &Term<'a>,
    ) -> Result<(), Misuse<'a>> {
        let refusal = || Misuse::NoScheme(body.clone(), scheme.clone());
        let (context, chosen) =
            context.context().zip(self.choices(scheme, body)).ok_or_else(refusal)?;
        let mut taken =
            if chosen.is_empty() { FxHashSet::default() } else { self.free_variables(scheme) };
        for choice in chosen {
            let own = variable(&choice).filter(|&own| taken.insert(own)).ok_or_else(refusal)?;
            if self.counts(context).get(&own).is_some_and(|&count| count > 0) {
                return Err(Misuse::Monomorphic(choice));
            }
        }
        Ok(())
    }

    /// What the quantified variables of `scheme` must stand for to give `own`, if any choice does.
    fn choices(&self, scheme: &Term<'a>, own: &Term<'a>) -> Option<Vec<Term<'a>>> {
        let (mut choices, mut body) = (Choices(self.grammar, FxHashMap::default()), scheme.clone());
        while *self.grammar.role(body.head()) == Role::Forall {
            choices.1.extend(variable(&body.child(0)).map(|quantified| (quantified, None)));
            body = body.child(1);
        }
        let mut equality = Equality::new(self.grammar);
        let agrees = if choices.1.is_empty() {
            equality.equal(&body, own)
        } else {
            choices.agree(&mut equality, &body, own)
        };
        agrees.then(|| choices.1.into_values().flatten().collect())
    }

    fn free_variables(&self, term: &Term<'a>) -> FxHashSet<Atom> {
        if term.is_ground() {
            return FxHashSet::default();
        }
        let bindings = term.context().into_iter().flat_map(Context::visible);
        let parts = term.children().chain(bindings.map(|binding| binding.value.clone()));
        let mut free = parts.fold(FxHashSet::from_iter(variable(term)), |mut free, part| {
            let mut more = deep(|| self.free_variables(&part));
            if more.len() > free.len() {
                std::mem::swap(&mut free, &mut more);
            }
            free.extend(more);
            free
        });
        if *self.grammar.role(term.head()) == Role::Forall {
            variable(&term.child(0)).map(|quantified| free.remove(&quantified));
        }
        free
    }

    /// A context's counts come from its parent's, at the cost of its change.
    fn counts(&mut self, context: &Context<'a>) -> Counts {
        if let Some((_, known)) = self.counts.get(&context.address()) {
            return known.clone();
        }
        let all =
            || context.visible().filter_map(|binding| binding.declaration.key.atom()).collect();
        let (parent, keys) = context
            .changed_keys()
            .map_or_else(|| (None, all()), |(parent, keys)| (Some(parent), keys));
        let mut counts = parent.map(|parent| deep(|| self.counts(parent))).unwrap_or_default();
        for key in FxHashSet::from_iter(keys) {
            for (side, change) in [(parent, -1), (Some(context), 1)] {
                let free = side
                    .and_then(|side| side.get(key))
                    .map(|binding| self.free_variables(&binding.value));
                free.into_iter()
                    .flatten()
                    .for_each(|free| *counts.entry(free).or_insert(0) += change);
            }
        }
        self.counts.insert(context.address(), (context.clone(), counts.clone()));
        counts
    }
}
