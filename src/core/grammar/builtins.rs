//! The names of the built-ins, which productions carry as their roles. `core::builtin` says how each
//! is written and what it means.

use crate::core::term::Constructor;

/// A premise that no rule derives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// `Γ(x) = τ`, which gives `τ`.
    Lookup,
    /// `a = b`, of which either side may be a pattern.
    Equal,
    /// `fresh τ`, which gives any term of its sort.
    Fresh,
    /// `read(v)`
    Read,
    /// `write(v)`
    Write,
    /// One that gives nothing.
    Test(Test),
    /// An obligation: tests find no counterexample, of which the relation with this form holds.
    Tested(Constructor),
}

/// A premise that is made of premises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    /// `not P`
    Not,
    /// `P and Q`
    And,
    /// `P or Q`
    Or,
    /// `P implies Q`
    Implies,
    /// `∀x. P`, or with a premise that bounds `x`, as in `∀x ∈ dom(Γ). P`.
    All,
    /// `∃x. P`, which may have a bound too.
    Exists,
    /// `∃Σ′ ⊇ Σ. P`
    Extension,
    /// `fault "…"`, which never holds.
    Fault,
}

/// A side condition on two known terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// `x ∈ dom(Γ)`, or `∉` if false.
    InDomain(bool),
    /// `x ∈ scope(Γ)`, or `∉` if false.
    InScope(bool),
    /// `A ∈ Γ` for a set, or `∉` if false.
    Member(bool),
    /// `Γ ⊆ Δ`, for sets or for contexts.
    Subset,
    /// A set holds all that one leaves of another, and no more than that other. It is given the two
    /// as a pair.
    Complement,
    /// No name of a term is free in some others.
    Apart {
        /// Whether the keys of contexts count.
        keys: bool,
    },
    /// `a ≠ b`
    Unequal,
    /// `a < b`, `≤`, `>` or `≥`.
    Order(Comparison),
}

/// A function that rules can apply to terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `∅`
    Empty,
    /// `Γ[x ↦ τ]`
    Extend,
    /// `σ[x := v]`
    Update,
    /// `Γ(x)` inside a phrase.
    Lookup,
    /// `open(Γ)`
    Open,
    /// `close(σ)`
    Close,
    /// `A ∩ B`
    Intersect,
    /// `Γ, Δ` for contexts, which must have no key in common.
    Join,
    /// `Γ ∖ x`
    Without,
    /// `Γ, A` for a set.
    Insert,
    /// `A ∪ B`
    Union,
    /// `A ∖ B`
    Difference,
    /// `dom(Γ)`
    Domain,
    /// `FV(t)`
    FreeNames,
    /// The equal phrase whose binders are [`Test::Apart`] from some other terms.
    RenameApart {
        /// As in the test.
        keys: bool,
    },
    /// Any name or numeral. The engine takes one that some terms do not have.
    Pick,
    /// `size(Γ)`: how many declarations are in force, and so a number that none of them was given.
    Size,
    /// `[x ↦ v]e` or `e[v/x]`, with any number of replacements.
    Substitute,
    /// `tyvars(e)`
    TypeVariables,
    /// `⟦a⟧`
    Compute,
    /// A step inside `⟦ ⟧`.
    Arithmetic(Arithmetic),
    /// One with many results. The engine infers the most general, and the kernel checks any.
    Infer(Inference),
    /// A list for a quantifier to go through. This constructor joins its items, and it ends in 0.
    List(Listing, Constructor),
}

/// What a quantifier goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// The members of a set or the keys of a context, the oldest first.
    Members,
    /// The keys and leaves anywhere in a term that are written as the items' sort.
    Leaves,
}

/// An operation on type schemes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inference {
    /// `gen(Γ, τ)`
    Generalize,
    /// `inst(s)`
    Instantiate,
}

/// A step of a computation in `⟦ ⟧`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    /// `a + a`
    Add,
    /// `a - a`
    Subtract,
    /// `a * a`
    Multiply,
    /// `a / a`, which rounds whole numbers towards zero.
    Divide,
    /// `a % a`, which has the sign of the dividend.
    Remainder,
    /// `-a`
    Negate,
    /// `a < a` and the other comparisons, which give the language's `true` or `false`.
    Compare(Comparison),
    /// `max(a, a)`
    Max,
    /// `min(a, a)`
    Min,
    /// `float(a)`
    Float,
    /// `wrap(a, bits)`: the low bits, as a signed number.
    Wrap,
}

/// A relation between two numbers, as the set of orders in which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison(pub(in crate::core) [bool; 3]);
