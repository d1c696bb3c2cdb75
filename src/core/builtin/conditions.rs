//! The side conditions.
//!
//! To add one, add a [`Test`] and its row in [`CONDITIONS`]. The compiler then asks for the rest,
//! which is all in this file.

use super::Operand::{self, Any, Key, Map, Value};
use super::operations::disagreements;
use super::{Comparison, Condition, Needs, Test};
use crate::core::equality::Equality;
use crate::core::names::FreeNames;
use crate::core::sets::Members;
use crate::core::term::Term;

/// How each is written. Each `$` is the next operand.
pub(super) const CONDITIONS: &[(&str, &[Operand], Condition)] = &[
    ("$ = $", &[Any, Any], Condition::Equal),
    ("$ ≠ $", &[Any, Any], Condition::Test(Test::Unequal)),
    ("$ < $", &[Any, Any], Condition::Test(Test::Order(Comparison::LESS))),
    ("$ ≤ $", &[Any, Any], Condition::Test(Test::Order(Comparison::AT_MOST))),
    ("$ > $", &[Any, Any], Condition::Test(Test::Order(Comparison::GREATER))),
    ("$ ≥ $", &[Any, Any], Condition::Test(Test::Order(Comparison::AT_LEAST))),
    ("fresh $", &[Any], Condition::Fresh),
    ("read($)", &[Any], Condition::Read),
    ("write($)", &[Any], Condition::Write),
    ("$($) = $", &[Map, Key, Value], Condition::Lookup),
    ("$ ∈ dom($)", &[Key, Map], Condition::Test(Test::InDomain(true))),
    ("$ ∉ dom($)", &[Key, Map], Condition::Test(Test::InDomain(false))),
    ("$ ∈ scope($)", &[Key, Map], Condition::Test(Test::InScope(true))),
    ("$ ∉ scope($)", &[Key, Map], Condition::Test(Test::InScope(false))),
];

impl Test {
    #[inline]
    pub(crate) fn holds<'a>(
        self,
        equality: &mut Equality<'a>,
        left: &Term<'a>,
        right: &Term<'a>,
    ) -> bool {
        let member = || left.atom().zip(right.context());
        match self {
            Test::InDomain(wanted) => {
                member().is_some_and(|(key, map)| map.get(key).is_some() == wanted)
            }
            Test::InScope(wanted) => member().is_some_and(|(key, map)| map.in_scope(key) == wanted),
            Test::Member(wanted) => Members::of(equality, right).has(equality, left) == wanted,
            Test::Subset => match left.context().zip(right.context()) {
                Some((left, right)) => {
                    left.general() == right.general()
                        && disagreements(equality, left, right).is_empty()
                }
                None => {
                    let [part, whole] = [left, right].map(|set| Members::of(equality, set));
                    whole.includes(equality, &part)
                }
            },
            Test::Complement => {
                let [mut parts, whole] =
                    [0, 1].map(|slot| Members::of(equality, &right.child(slot)));
                parts.add_all(equality, left);
                whole.includes(equality, &parts) && parts.includes(equality, &whole)
            }
            Test::Apart { keys } => equality.grammar().is_some_and(|grammar| {
                let (name, kinds) = (left.child(0), grammar.namespace(left.head(), 0));
                let mut own = FreeNames::default();
                own.add(grammar, &name, kinds);
                let taken = FreeNames::to_avoid(grammar, right, kinds, keys);
                let binds = |other: Term<'a>| {
                    other
                        .context()
                        .zip(name.atom())
                        .is_some_and(|(map, key)| map.get(key).is_some())
                };
                own.found.into_iter().all(|name| !taken.has(name))
                    && !(keys && right.children().any(binds))
            }),
            Test::Unequal => !equality.equal(left, right),
            Test::Order(comparison) => left
                .atom()
                .zip(right.atom())
                .is_some_and(|(left, right)| comparison.holds(left, right)),
        }
    }

    /// How much of both operands must be known.
    pub(crate) fn needs(self) -> Needs {
        match self {
            Test::InDomain(_) | Test::InScope(_) | Test::Order(_) => Needs::Root,
            Test::Unequal
            | Test::Member(_)
            | Test::Subset
            | Test::Complement
            | Test::Apart { .. } => Needs::Whole,
        }
    }

    /// Whether it goes on holding however the variables of its operands are solved, and some
    /// members of a set are all that its first operand can be made of.
    pub(crate) fn picks_members(self) -> bool {
        matches!(self, Test::Member(true) | Test::Subset | Test::Complement)
    }

    /// If it asks whether a context binds a key: whether it wants it bound.
    pub(crate) fn membership(self) -> Option<bool> {
        match self {
            Test::InDomain(wanted) | Test::InScope(wanted) => Some(wanted),
            _ => None,
        }
    }

    /// The orders of its operands in which it holds, if it compares them.
    fn comparison(self) -> Option<Comparison> {
        match self {
            Test::Unequal => Some(Comparison::UNEQUAL),
            Test::Order(comparison) => Some(comparison),
            _ => None,
        }
    }
}

impl Condition {
    /// The slots of the context and the key that it asks about, if it asks about one.
    pub(crate) fn context_and_key(self) -> Option<(usize, usize)> {
        match self {
            Condition::Lookup => Some((0, 1)),
            Condition::Test(test) => test.membership().map(|_| (1, 0)),
            Condition::Equal
            | Condition::Fresh
            | Condition::Read
            | Condition::Write
            | Condition::Tested(_) => None,
        }
    }

    /// Whether it holds only if a context binds its key.
    pub(crate) fn wants_key(self) -> bool {
        self == Condition::Lookup
            || matches!(self, Condition::Test(test) if test.membership() == Some(true))
    }

    /// The orders of its two slots in which it holds, if it compares them.
    pub(crate) fn comparison(self) -> Option<Comparison> {
        match self {
            Condition::Equal => Some(Comparison::EQUAL),
            Condition::Test(test) => test.comparison(),
            Condition::Lookup
            | Condition::Fresh
            | Condition::Read
            | Condition::Write
            | Condition::Tested(_) => None,
        }
    }

    /// Whether the two cannot both hold of one key and one context. The loader lets such premises
    /// choose between the rules of a judgment.
    pub(crate) fn excludes(self, other: Self) -> bool {
        let contradicts = |one: Self, other| match other {
            Condition::Test(Test::InDomain(false)) => one.wants_key(),
            Condition::Test(Test::InScope(false)) => one == Condition::Test(Test::InScope(true)),
            Condition::Test(Test::Member(false)) => one == Condition::Test(Test::Member(true)),
            _ => false,
        };
        contradicts(self, other) || contradicts(other, self)
    }
}
