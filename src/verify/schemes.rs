//! Checks `inst` and `gen` on solved types, as the declarative Hindley-Milner rules have them.
//!
//! Invariant: nothing is unified. A written type variable equals only itself, instantiation is
//! matching, and a variable that is free in the context is never generalised.

use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{Stuck, Terms};
use crate::grammar::Role;
use crate::stack::deep;
use crate::term::{Atom, Change, Constructor, Context, Term};

/// What each quantified variable stands for, as far as is known.
type Choices<'a> = FxHashMap<Atom, Option<Term<'a>>>;

fn variable(term: &Term<'_>) -> Option<Atom> {
    term.atom().filter(|atom| atom.head == Constructor::UNKNOWN)
}

impl<'a> Terms<'_, 'a> {
    /// The written type, if it is an instance of the scheme.
    pub fn instantiate(
        &mut self,
        scheme: &Term<'a>,
        written: Option<&Term<'a>>,
    ) -> Result<Term<'a>, Stuck<'a>> {
        let (mut choices, body) = self.unquantified(scheme);
        match written {
            _ if choices.is_empty() => Ok(body),
            None => Err(Stuck::Unchosen),
            Some(written) if self.is_instance(&body, written, &mut choices) => Ok(written.clone()),
            Some(written) => Err(Stuck::NoInstance(scheme.clone(), written.clone())),
        }
    }

    /// The written scheme, if it quantifies variables of `body`, under any names, that are not free
    /// in the context. With none written, it is the scheme that quantifies them all.
    pub fn generalize(
        &mut self,
        head: Constructor,
        context: &Term<'a>,
        body: &Term<'a>,
        written: Option<&Term<'a>>,
    ) -> Result<Term<'a>, Stuck<'a>> {
        let Some(context) = context.context() else { return Ok(Term::ERROR) };
        let Some(written) = written else { return self.most_general(head, context, body) };
        if self.is_unsure(body) || self.is_unsure(written) {
            return Ok(Term::ERROR);
        }
        let (mut choices, general) = self.unquantified(written);
        let refusal = || Stuck::NoScheme(body.clone(), written.clone());
        if !self.is_instance(&general, body, &mut choices) {
            return Err(refusal());
        }
        let mut taken: FxHashSet<Atom> = self.free_variables(written).into_iter().collect();
        for chosen in choices.values().flatten() {
            let own = variable(chosen).filter(|&it| taken.insert(it)).ok_or_else(refusal)?;
            if count(&self.tally(context), own) > 0 {
                return Err(Stuck::Monomorphic(chosen.clone()));
            }
        }
        Ok(written.clone())
    }

    fn most_general(
        &mut self,
        head: Constructor,
        context: &Context<'a>,
        body: &Term<'a>,
    ) -> Result<Term<'a>, Stuck<'a>> {
        let sort = self.grammar.production(head).sort;
        let forall = self.grammar.find(sort, &Role::Forall).ok_or(Stuck::Undefined)?;
        let (tally, free) = (self.tally(context), self.free_variables(body));
        let general = free.into_iter().rev().filter(|&it| count(&tally, it) == 0);
        Ok(general.fold(body.clone(), |body, it| Term::build(forall, [it.into(), body])))
    }

    fn is_quantified(&self, term: &Term<'a>) -> bool {
        *self.grammar.role(term.head()) == Role::Forall
    }

    /// A scheme's quantified variables, and its body.
    fn unquantified(&mut self, scheme: &Term<'a>) -> (Choices<'a>, Term<'a>) {
        let (mut choices, mut body) = (Choices::default(), scheme.clone());
        while self.is_quantified(&body) && self.spend(1) {
            choices.extend(variable(&body.child(0)).map(|it| (it, None)));
            body = body.child(1);
        }
        (choices, body)
    }

    fn is_instance(
        &mut self,
        general: &Term<'a>,
        own: &Term<'a>,
        choices: &mut Choices<'a>,
    ) -> bool {
        if let Some(choice) = variable(general).and_then(|it| choices.get_mut(&it)) {
            return self.equal(choice.get_or_insert_with(|| own.clone()), own);
        }
        if general.arity() == 0 || own.is_error() {
            return self.equal(general, own);
        }
        let mut parts = general.children().zip(own.children());
        general.head() == own.head()
            && self.spend(1)
            && deep(|| parts.all(|(general, own)| self.is_instance(&general, &own, choices)))
    }

    /// The free type variables of a type or a scheme, left to right, each once.
    fn free_variables(&mut self, term: &Term<'a>) -> Vec<Atom> {
        let (quantified, body) = self.unquantified(term);
        let mut seen: FxHashSet<Atom> = quantified.into_keys().collect();
        let (mut found, mut pending) = (Vec::new(), vec![body]);
        while let Some(term) = pending.pop().filter(|_| self.spend(1)) {
            found.extend(variable(&term).filter(|&it| seen.insert(it)));
            pending.extend(term.children().rev());
            let bindings = term.context().into_iter().flat_map(Context::bindings);
            pending.extend(bindings.map(|it| it.value.clone()));
        }
        found
    }

    /// For each type variable, how many of a context's bindings it is free in. It is kept in a
    /// context of its own, which shares all but the change with its parent's.
    fn tally(&mut self, context: &Context<'a>) -> Context<'a> {
        if let Some(known) = self.tallies.get(context.address()) {
            return known.clone();
        }
        // This keeps the context, and so its address.
        self.summary(&Term::Context(context.clone()));
        let (base, keys) = self.changes(context);
        let mut tally = match &base {
            Some(base) => deep(|| self.tally(base)),
            None => Context::empty(context.head()),
        };
        for key in keys {
            for (side, step) in [(base.as_ref(), -1), (Some(context), 1)] {
                let Some(binding) = side.and_then(|it| it.get(key)) else { continue };
                for free in self.free_variables(&binding.value) {
                    let total = Atom::integer(count(&tally, free) + step);
                    tally.change(Change::Extend(free.into(), total.into()), false);
                }
            }
        }
        self.tallies.insert(context.address(), tally.clone());
        tally
    }
}

fn count(tally: &Context<'_>, variable: Atom) -> i64 {
    tally.get(variable).and_then(|it| it.value.atom()?.as_integer()).unwrap_or(0)
}
