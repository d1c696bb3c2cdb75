//! Sets as terms: a chain of members, whose order and repetition do not count.

use rustc_hash::FxHashSet;

use crate::core::equality::Equality;
use crate::core::grammar::{Grammar, SortId, SortKind};
use crate::core::term::{Atom, Term};

/// The members of a set, each once and the oldest first.
#[derive(Default)]
pub(crate) struct Members<'a> {
    pub all: Vec<Term<'a>>,
    leaves: FxHashSet<Atom>,
}

/// The links of a set, the newest first, and then what they end in: `∅`, unless that is unknown.
pub(crate) fn links<'a>(
    grammar: &Grammar,
    set: &Term<'a>,
    resolve: impl Fn(Term<'a>) -> Term<'a>,
) -> (Vec<Term<'a>>, Term<'a>) {
    let (mut links, mut rest) = (Vec::new(), resolve(set.clone()));
    while grammar.production(rest.head()).is_set {
        let older = resolve(rest.child(0));
        links.push(std::mem::replace(&mut rest, older));
    }
    (links, rest)
}

/// The set of `sort` with these members.
pub(crate) fn build<'a>(
    grammar: &Grammar,
    sort: SortId,
    members: impl IntoIterator<Item = Term<'a>>,
) -> Option<Term<'a>> {
    let SortKind::Set { empty, more, .. } = grammar.sort(sort).kind else { return None };
    Some(members.into_iter().fold(Term::constant(empty), |set, new| Term::build(more, [set, new])))
}

impl<'a> Members<'a> {
    pub fn of(equality: &mut Equality<'a>, set: &Term<'a>) -> Self {
        let mut members = Self::default();
        members.add_all(equality, set);
        members
    }

    pub fn add_all(&mut self, equality: &mut Equality<'a>, set: &Term<'a>) {
        let mut chain = Vec::from_iter(std::iter::successors(Some(set.clone()), |link| {
            (link.arity() > 0).then(|| link.child(0))
        }));
        chain.pop();
        for member in chain.iter().rev().map(|link| link.child(1)) {
            if !self.has(equality, &member) {
                self.leaves.extend(member.atom());
                self.all.push(member);
            }
        }
    }

    pub fn has(&self, equality: &mut Equality<'a>, term: &Term<'a>) -> bool {
        match term.atom() {
            Some(leaf) => self.leaves.contains(&leaf),
            None => self.all.iter().any(|member| equality.equal(member, term)),
        }
    }

    pub fn includes(&self, equality: &mut Equality<'a>, other: &Self) -> bool {
        other.all.iter().all(|member| self.has(equality, member))
    }
}
