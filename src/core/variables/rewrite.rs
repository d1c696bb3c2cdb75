//! Copies terms with their solved variables filled in, and the others kept or renamed.

use rustc_hash::FxHashMap;

use super::{ANYWHERE, Domain, State, Variables, id_of};
use crate::core::grammar::SortId;
use crate::core::term::{Atom, Change, Constructor, Context, Term};
use crate::stack::deep;

/// Rewrites terms that share their variables. What they share stays shared.
#[derive(Default)]
pub(crate) struct Rewriter<'a> {
    /// What each context and each large term became, by its address. The term is kept, so that the
    /// address is not used again.
    rewritten: FxHashMap<usize, [Term<'a>; 2]>,
    /// The variables that have been renamed, in order.
    renamed: Vec<Term<'a>>,
    /// A bit for each of those that has been exported more than once. Numbers share it modulo 64.
    repeated: u64,
    steps: u64,
    /// The imported variables that are to become rigid, each with whether `gen` made it so.
    unsettled: Option<Vec<(Term<'a>, bool)>>,
}

/// A term that took no more steps than this is as quick to copy again as to look up.
const MEMO_THRESHOLD: u64 = 16;

/// Where a portable variable keeps its domain, and whether it is rigid, above its number.
const DOMAIN_SHIFT: u32 = 24;
const RIGID: u64 = 1 << 47;
const GENERALISED: u64 = 1 << 46;

type Leaf<'l, 'a> = dyn FnMut(&mut Vec<Term<'a>>, &Term<'a>) -> (Term<'a>, bool) + 'l;

/// The number of an exported variable, and its sort if it may become any term of one.
pub(crate) fn exported_variable(term: &Term<'_>) -> Option<(usize, Option<SortId>)> {
    let bits = term.atom().filter(|atom| atom.head == Constructor::VARIABLE)?.bits;
    Some((
        (bits % (1 << DOMAIN_SHIFT)) as usize,
        u16::try_from(bits >> DOMAIN_SHIFT).ok().map(SortId),
    ))
}

/// What an exported variable may become, unless it is rigid.
pub(super) fn exported_domain(variable: &Term<'_>) -> Option<Domain> {
    let bits = variable.atom()?.bits;
    (bits < GENERALISED).then_some(Domain((bits >> DOMAIN_SHIFT) as u32))
}

impl<'a> Rewriter<'a> {
    /// Starts on terms that share nothing with the earlier ones.
    #[inline]
    pub fn restart(&mut self) {
        self.renamed.clear();
        self.repeated = 0;
        if !self.rewritten.is_empty() {
            self.rewritten = FxHashMap::default();
        }
    }

    /// How many constructors it has copied.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How many variables it has exported or imported.
    pub fn variable_count(&self) -> usize {
        self.renamed.len()
    }

    /// The term with every solved variable replaced by its solution.
    #[inline]
    pub fn solved(&mut self, variables: &Variables<'a>, term: &Term<'a>) -> Term<'a> {
        self.rewrite(term, &mut |_, variable| {
            let resolved = variables.resolve(variable);
            (resolved.clone(), id_of(resolved).is_none())
        })
    }

    /// The solved term with `?` for each variable that is still open, as a message shows it.
    pub fn shown(&mut self, variables: &Variables<'a>, term: &Term<'a>) -> Term<'a> {
        self.rewrite(term, &mut |_, variable| {
            let resolved = variables.resolve(variable);
            if variables.domain(resolved).is_some() {
                (Term::ERROR, false)
            } else {
                (resolved.clone(), id_of(resolved).is_none())
            }
        })
    }

    /// The solved term with what `name` gives in place of each unsolved variable.
    pub fn renamed(
        &mut self,
        variables: &Variables<'a>,
        term: &Term<'a>,
        name: &mut dyn FnMut(&Term<'a>) -> Term<'a>,
    ) -> Term<'a> {
        self.rewrite(term, &mut |_, variable| match variables.resolve(variable) {
            unsolved if id_of(unsolved).is_some() => (name(unsolved), false),
            solution => (solution.clone(), true),
        })
    }

    /// The solved term in a form that needs no store: its variables are numbered as they occur, and
    /// carry their domains. Terms that differ only in the names of variables become the same.
    #[inline]
    pub fn export(&mut self, variables: &Variables<'a>, term: &Term<'a>) -> Term<'a> {
        let mut repeated = 0;
        let exported = self.rewrite(term, &mut |renamed, variable| {
            let resolved = variables.resolve(variable);
            let Some(id) = id_of(resolved) else { return (resolved.clone(), true) };
            let number =
                renamed.iter().position(|known| known.is(resolved)).unwrap_or(renamed.len());
            repeated |= u64::from(number < renamed.len()) << (number % 64);
            renamed.extend((number == renamed.len()).then(|| resolved.clone()));
            let State { domain, is_rigid, is_generalised, .. } = variables.state(id);
            let bits = number as u64
                | u64::from(domain.0) << DOMAIN_SHIFT
                | if is_rigid { RIGID } else { 0 }
                | if is_generalised { GENERALISED } else { 0 };
            (Atom { head: Constructor::VARIABLE, bits }.into(), false)
        });
        self.repeated |= repeated;
        exported
    }

    /// Whether an exported term is a variable of this sort that occurs nowhere else.
    pub fn is_singleton(&self, exported: &Term<'a>, sort: SortId) -> bool {
        exported_variable(exported).is_some_and(|(number, own)| {
            own == Some(sort) && self.repeated >> (number % 64) & 1 == 0
        })
    }

    /// An exported term, with a new variable for each of its own.
    #[inline]
    pub fn import(&mut self, variables: &mut Variables<'a>, term: &Term<'a>) -> Term<'a> {
        let mut unsettled = self.unsettled.take();
        let imported = self.rewrite(term, &mut |renamed, variable| {
            let bits = variable.atom().map_or(0, |atom| atom.bits);
            let number = (bits % (1 << DOMAIN_SHIFT)) as usize;
            renamed.resize(renamed.len().max(number + 1), Term::ERROR);
            if renamed[number].is_error() {
                let domain = Domain(((bits % GENERALISED) >> DOMAIN_SHIFT) as u32);
                let (is_rigid, is_generalised) = (bits & RIGID != 0, bits & GENERALISED != 0);
                let state = State { level: ANYWHERE, domain, is_rigid, is_generalised };
                renamed[number] = match unsettled.as_mut().filter(|_| is_rigid) {
                    Some(unsettled) => {
                        let flexible = variables.written(domain, false);
                        unsettled.push((flexible.clone(), is_generalised));
                        flexible
                    }
                    None => variables.add(state),
                };
            }
            (renamed[number].clone(), false)
        });
        self.unsettled = unsettled;
        imported
    }

    /// Imports rigid variables as flexible ones until [`Rewriter::settle`]. Those of an answer may
    /// turn out to be the caller's own.
    #[inline]
    pub fn defer_rigidity(&mut self) {
        self.unsettled = Some(Vec::new());
    }

    #[inline]
    pub fn settle(&mut self, variables: &mut Variables<'a>) {
        for (variable, is_generalised) in self.unsettled.take().into_iter().flatten() {
            variables.make_rigid(&variable, is_generalised);
        }
    }

    /// `leaf` gives what a variable becomes, and whether that is to be rewritten in turn.
    #[inline]
    fn rewrite(&mut self, term: &Term<'a>, leaf: &mut Leaf<'_, 'a>) -> Term<'a> {
        if term.is_ground() { term.clone() } else { self.rewrite_parts(term, leaf) }
    }

    fn rewrite_parts(&mut self, term: &Term<'a>, leaf: &mut Leaf<'_, 'a>) -> Term<'a> {
        self.steps += 1;
        let Some(address) = term.address() else {
            let (new, is_rewritten) = leaf(&mut self.renamed, term);
            return if is_rewritten { self.rewrite(&new, leaf) } else { new };
        };
        if let Some([_, known]) = self.rewritten.get(&address) {
            return known.clone();
        }
        let start = self.steps;
        let new = deep(|| match term.context() {
            Some(context) => Term::Context(self.rewrite_context(context, leaf)),
            None => {
                Term::build(term.head(), term.children().map(|child| self.rewrite(&child, leaf)))
            }
        });
        if self.steps - start > MEMO_THRESHOLD || term.context().is_some() {
            self.rewritten.insert(address, [term.clone(), new.clone()]);
        }
        new
    }

    /// A recorded context is made again from its parent, which costs only its change.
    fn rewrite_context(&mut self, context: &Context<'a>, leaf: &mut Leaf<'_, 'a>) -> Context<'a> {
        let Some((parent, change)) = context.history() else {
            self.steps += u64::from(context.size());
            return context.map(&mut |value| self.rewrite(value, leaf));
        };
        let mut rewrite =
            |context: &Context<'a>| match self.rewrite(&Term::Context(context.clone()), leaf) {
                Term::Context(new) => new,
                _ => context.clone(),
            };
        let mut new = rewrite(parent);
        let change = match change {
            Change::Intersect(other, dropped) => Change::Intersect(rewrite(other), dropped.clone()),
            Change::Extend(key, value) => Change::Extend(key.clone(), self.rewrite(value, leaf)),
            Change::Update(key, value) => Change::Update(key.clone(), self.rewrite(value, leaf)),
            Change::Open | Change::Close => change.clone(),
        };
        new.change(change, true);
        new.raise_variable_level(context.variable_level());
        new
    }
}
