//! Whether what is written is a way to write what the rules work out.
//!
//! It is unification with a few liberties, so a caller goes on with the worked term, never with the
//! written one. Terms that print alike agree, such as the numeral `-1` and minus applied to `1`.
//! And a written context need not show the scopes that a worked one has.

use rustc_hash::FxHashMap;

use super::elisions;
use crate::core::equality::{Equality, Parts};
use crate::core::grammar::Grammar;
use crate::core::term::{Atom, Context, Term};
use crate::engine::solver::Solver;
use crate::stack::deep;
use crate::syntax::print::Printer;

/// Terms up to this many columns are compared by how they print, if all else fails.
const PRINTABLE: usize = 400;

/// The same for a term that is written with `…`.
const SHORTENED: usize = 100_000;

/// Remembers what has agreed. Every line has a context, and often the rest of the program, so
/// comparing them in full would be quadratic.
pub(super) struct Agreement<'a> {
    equality: Equality<'a>,
    /// By the address of a worked context: that context, and a written one that agrees with it.
    twins: FxHashMap<usize, [Context<'a>; 2]>,
    /// By their addresses, the written phrases whose brackets may only group what is inside.
    bracketed: FxHashMap<usize, Term<'a>>,
    /// Likewise those that have `…` in them, each with the same phrase with `?` for that.
    shortened: FxHashMap<usize, [Term<'a>; 2]>,
}

struct Comparison<'c, 's, 'a> {
    solver: &'c mut Solver<'s, 'a>,
    twins: &'c mut FxHashMap<usize, [Context<'a>; 2]>,
}

impl<'a> Agreement<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let (twins, bracketed, shortened) = Default::default();
        Self { equality: Equality::new(grammar), twins, bracketed, shortened }
    }

    /// Lets a phrase that is written in brackets also stand for what is inside them.
    pub fn allow_grouping(&mut self, written: &Term<'a>) {
        self.bracketed.extend(written.address().map(|address| (address, written.clone())));
    }

    pub fn has_shortenings(&self) -> bool {
        !self.shortened.is_empty()
    }

    /// Lets a phrase with `…` stand for any that prints as `shown` does, but for its `?`s.
    pub fn allow_shortening(&mut self, written: &Term<'a>, shown: Term<'a>) {
        self.shortened.extend(written.address().map(|address| (address, [written.clone(), shown])));
    }

    fn shortens(&self, solver: &mut Solver<'_, 'a>, written: &Term<'a>, worked: &Term<'a>) -> bool {
        let Some([_, shown]) = written.address().and_then(|address| self.shortened.get(&address))
        else {
            return false;
        };
        let printer = printer(solver);
        let text =
            (worked.is_ground() && printer.fits(worked, SHORTENED)).then(|| printer.text(worked));
        let shown = printer.fits(shown, PRINTABLE).then(|| printer.text(shown));
        text.zip(shown).is_some_and(|(text, shown)| {
            solver.spend(text.len() as u64) && elisions::shortens(&shown, &text)
        })
    }

    pub fn may_be_grouped(&self, written: &Term<'a>) -> bool {
        !self.bracketed.is_empty()
            && written.address().is_some_and(|address| self.bracketed.contains_key(&address))
    }

    /// Solves the variables of `worked` so that they agree, or changes nothing. A `?` agrees with all.
    pub fn holds(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        written: &Term<'a>,
        worked: &Term<'a>,
    ) -> bool {
        let (mark, steps) = (solver.variables().mark(), self.equality.steps);
        let agrees = Comparison { solver, twins: &mut self.twins }.agree(
            &mut self.equality,
            written,
            worked,
        );
        if !agrees {
            solver.variables().undo(mark);
        }
        solver.spend(self.equality.steps - steps)
            && (agrees
                || self.shortens(solver, written, worked)
                || self.may_be_grouped(written) && self.holds(solver, &written.child(0), worked))
    }

    /// How many pairs of binders have agreed under different names.
    pub fn renamings(&self) -> u64 {
        self.equality.renamings
    }

    /// The newest key that two contexts do not bind alike.
    pub fn difference(
        &mut self,
        solver: &mut Solver<'_, 'a>,
        written: &Context<'a>,
        worked: &Context<'a>,
    ) -> Option<Atom> {
        let mut keys = worked
            .bindings()
            .chain(written.bindings())
            .filter_map(|binding| binding.declaration.key.atom());
        keys.find(|&key| {
            let both = written.get(key).zip(worked.get(key)).filter(|_| solver.spend(1));
            both.is_none_or(|(written, worked)| !self.holds(solver, &written.value, &worked.value))
        })
    }

    /// The address of a written context that has agreed with this one.
    pub fn twin(&self, worked: &Context<'a>) -> Option<usize> {
        let opened = std::iter::successors(Some(worked), |context| {
            context.changed_keys().filter(|(_, keys)| keys.is_empty()).map(|(parent, _)| parent)
        });
        opened.take(8).find_map(|context| Some(self.twins.get(&context.address())?[1].address()))
    }
}

impl<'a> Parts<'a> for Comparison<'_, '_, 'a> {
    fn agree(
        &mut self,
        equality: &mut Equality<'a>,
        written: &Term<'a>,
        worked: &Term<'a>,
    ) -> bool {
        let (written, worked) = (self.solver.resolve(written), self.solver.resolve(worked));
        let variables = self.solver.variables();
        match (&written, &worked) {
            _ if written.is_error() || worked.is_error() => true,
            _ if variables.domain(&written).or(variables.domain(&worked)).is_some() => {
                variables.unify_within(equality, &written, &worked).is_ok()
            }
            (Term::Context(written), Term::Context(worked)) => {
                self.contexts_agree(equality, written, worked)
            }
            _ if written.head() == worked.head() => equality.compare(&written, &worked, self),
            _ => {
                let printer = printer(self.solver);
                printer.fits(&written, PRINTABLE)
                    && printer.fits(&worked, PRINTABLE)
                    && printer.text(&written) == printer.text(&worked)
            }
        }
    }

    fn resolve(&self, term: Term<'a>) -> Term<'a> {
        self.solver.resolve(&term)
    }
}

impl<'a> Comparison<'_, '_, 'a> {
    fn contexts_agree(
        &mut self,
        equality: &mut Equality<'a>,
        written: &Context<'a>,
        worked: &Context<'a>,
    ) -> bool {
        let twin = self.twins.get(&worked.address());
        if written.address() == worked.address()
            || twin.is_some_and(|[_, twin]| twin.address() == written.address())
        {
            return true;
        }
        let agrees = match self.changed_keys(written, worked) {
            Some(keys) => {
                self.solver.spend(keys.len() as u64)
                    && keys.into_iter().all(|key| match (written.get(key), worked.get(key)) {
                        (Some(written), Some(worked)) => {
                            deep(|| self.agree(equality, &written.value, &worked.value))
                        }
                        (written, worked) => written.is_none() && worked.is_none(),
                    })
            }
            None => equality.compare(
                &Term::Context(written.clone()),
                &Term::Context(worked.clone()),
                self,
            ),
        };
        // A `?` agrees with what another line may not.
        if agrees && !Term::Context(written.clone()).has_error() {
            self.twins.insert(worked.address(), [worked.clone(), written.clone()]);
        }
        agrees
    }

    /// The only keys at which two contexts can disagree: those changed since a pair that agreed.
    /// There is no answer where it is as quick to look at them all.
    fn changed_keys(&self, written: &Context<'a>, worked: &Context<'a>) -> Option<Vec<Atom>> {
        let (mut keys, mut room) = (Vec::new(), 8 + written.size().max(worked.size()));
        let mut parent = |context: &Context<'a>| {
            room = room.checked_sub(1)?;
            let (parent, changed) = context.changed_keys()?;
            keys.extend(changed);
            Some(parent.clone())
        };
        let mut ancestor = worked.clone();
        let twin = loop {
            match self.twins.get(&ancestor.address()) {
                Some([_, twin]) => break twin.clone(),
                // At the root the two are one.
                None if ancestor.history().is_none() || ancestor.address() == written.address() => {
                    break ancestor;
                }
                None => ancestor = parent(&ancestor)?,
            }
        };
        let mut pair = [written.clone(), twin];
        while pair[0].address() != pair[1].address()
            && pair.iter().any(|context| context.size() > 0)
        {
            let newer = usize::from(pair[0].changes() < pair[1].changes());
            pair[newer] = parent(&pair[newer])?;
        }
        Some(keys)
    }
}

fn printer<'p, 'a>(solver: &'p Solver<'_, 'a>) -> Printer<'p, 'a> {
    let Solver { primitives, .. } = solver;
    Printer::new(solver.grammar(), primitives.evaluator.names, primitives.variables).ascii(true)
}
