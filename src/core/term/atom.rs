//! Constructors, names, and the leaves of terms.

use std::hash::BuildHasherDefault;

use lasso::{Key, Rodeo, Spur};
use rustc_hash::FxHasher;

/// An interned name or string.
pub(crate) type Name = Spur;

/// The table that [`Name`]s are keys of.
pub(crate) type Names = Rodeo<Name, BuildHasherDefault<FxHasher>>;

/// The root of a term: a production of the grammar, or one of the kinds of leaf below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Constructor(pub u16);

impl Constructor {
    /// The error term `?`.
    pub const ERROR: Self = Self(0);
    /// A name in a program.
    pub const NAME: Self = Self(1);
    /// A whole number.
    pub const INTEGER: Self = Self(2);
    /// A floating-point number.
    pub const FLOAT: Self = Self(3);
    /// A string.
    pub const STRING: Self = Self(4);
    /// A type variable as a program writes it, such as `'a`. It is interned with its quote.
    pub const TYPEVAR: Self = Self(5);
    /// A unification variable.
    pub const VARIABLE: Self = Self(6);
    /// Printed only: a metavariable, by its interned name.
    pub const METAVARIABLE: Self = Self(7);
    /// Printed only: the name given to a context or a long phrase, by its sort and number.
    pub const ABBREVIATION: Self = Self(8);
    /// Printed only: the part of a phrase that is left out.
    pub const ELLIPSIS: Self = Self(9);
    /// Printed only: its one child, in the parentheses that a rule has around it.
    pub const PARENTHESES: Self = Self(10);
    /// How many constructors stand for kinds of leaf, or are only printed.
    pub const LEAVES: usize = 11;

    /// Its place among the grammar's productions.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    /// Whether its atoms are names that a binder may bind, and that can be renamed.
    pub(crate) fn can_be_bound(self) -> bool {
        self == Self::NAME || self == Self::TYPEVAR
    }
}

/// A term without children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    /// What kind of leaf it is.
    pub head: Constructor,
    /// Its value, to be read as the head says; 0 for a production. Only a number's has more than 48 bits.
    pub bits: u64,
}

impl Atom {
    /// The phrase of a production that has no slots.
    pub const fn constant(head: Constructor) -> Self {
        Self { head, bits: 0 }
    }

    /// A whole number.
    pub fn integer(value: i64) -> Self {
        Self { head: Constructor::INTEGER, bits: value as u64 }
    }

    /// A floating-point number.
    pub fn float(value: f64) -> Self {
        Self { head: Constructor::FLOAT, bits: value.to_bits() }
    }

    /// A name, a string or a metavariable, as `head` says.
    pub fn interned(head: Constructor, name: Name) -> Self {
        Self { head, bits: name.into_usize() as u64 }
    }

    /// The value, if this is a whole number.
    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        (self.head == Constructor::INTEGER).then_some(self.bits as i64)
    }

    /// The value, if this is a number of either kind.
    pub fn as_float(self) -> Option<f64> {
        match self.head {
            Constructor::FLOAT => Some(f64::from_bits(self.bits)),
            _ => self.as_integer().map(|value| value as f64),
        }
    }

    /// The key, if this is a name, a string, a type variable or a metavariable.
    pub fn as_name(self) -> Option<Name> {
        match self.head {
            Constructor::NAME
            | Constructor::STRING
            | Constructor::TYPEVAR
            | Constructor::METAVARIABLE => Name::try_from_usize(self.bits as usize),
            _ => None,
        }
    }
}
