//! One production, and what it is for.

use super::builtins::{Arithmetic, Condition, Connective, Operation};
use super::placement::Layout;
use super::{Pattern, Place, Shape, SortId, TokenId};
use crate::core::term::Constructor;

/// One way to write a phrase.
#[derive(Clone, Debug)]
pub(crate) struct Production {
    /// The first sort that lists it.
    pub sort: SortId,
    /// Its tokens and slots, in order.
    pub parts: Vec<Part>,
    /// The sorts of its slots, which are the sorts of a term's children.
    pub slots: Vec<SortId>,
    /// What it is for.
    pub role: Role,
    /// The production with wider slots whose constructor its terms have, if there is one.
    pub narrows: Option<Constructor>,
    /// What it is, if its sort is one of evaluation contexts.
    pub frame: Option<Frame>,
    /// Its `@Label`.
    pub label: Option<String>,
    /// How tightly it binds, if it is an operator.
    pub precedence: Option<Precedence>,
    /// The slot whose phrase is the operator, as in `e ⊕ e`, and so gives the precedence.
    pub operator: Option<usize>,
    /// From `binds x in e`: the slot of the name, and a slot that is its scope.
    pub binders: Vec<(usize, usize)>,
    /// A bit for each slot that holds a label, such as a field's, which no binder binds.
    pub(crate) labels: u64,
    /// Whether only rules can write it, and programs cannot.
    pub internal: bool,
    /// Whether an extension has removed it.
    pub removed: bool,
    /// The spelling that it is printed in, if not its own.
    pub printed_as: Option<Constructor>,
    /// For a function's form: the production of a call, which is all that stands before the `=`.
    pub call: Option<Constructor>,
    /// Where it is declared, unless it is built in.
    pub place: Option<Place>,
    /// For a list with a level: the loosest phrase that may stand bare before its separator.
    pub(crate) item_bound: Option<u16>,
    /// For a list: whether its separator may also stand after the last item.
    pub(crate) may_trail: bool,
    /// Whether it joins a set and one more member.
    pub(crate) is_set: bool,
    /// What the reader of notation adds to its cost, so that another reading wins a tie.
    pub(crate) penalty: u32,
    pub(crate) layout: Layout,
}

/// A token or a slot of a production.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    /// Which it is.
    pub symbol: Symbol,
    /// Whether a space is printed before it.
    pub spaced: bool,
}

/// What a [`Part`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    /// Itself.
    Token(TokenId),
    /// A phrase of this sort.
    Slot(SortId),
}

/// What a production is for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Role {
    /// A kind of leaf, such as names.
    Leaf,
    /// An ordinary construct.
    Node,
    /// Brackets that leave no trace in the term.
    Group,
    /// `S; S`, which nests to the right and may end in its separator.
    Sequence,
    /// An item before the rest of a list.
    Cons {
        /// The end of the list.
        nil: Constructor,
        /// Whether a program may write the list with no item.
        may_be_empty: bool,
    },
    /// The end of a list.
    Nil,
    /// Another way to write the pattern, whose variables are this production's slots.
    Spelling(Pattern),
    /// One quantifier of a type scheme.
    Forall,
    /// A function that rules can apply.
    Operation(Operation),
    /// A side condition.
    Condition(Condition),
    /// The form of a judgment, by its place in the language's list of them.
    Judgment(usize),
    /// Notation that the loader elaborates into plain rules.
    Derived(Derived),
}

/// A derived form. No term has one: it stands in rules as they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Derived {
    /// A call of the function whose equations are the rules of this judgment.
    Call(usize),
    /// A premise that is made of premises.
    Connective(Connective),
    /// `E[t]`, with the judgment that fills the hole once a rule has needed it.
    Plug(Option<usize>),
    /// This production with `…` for many more of it: `t₁, …, tₙ` or `Γ, x₁:T₁, …, xₙ:Tₙ`.
    Ellipsis(Constructor),
    /// A premise about sequences.
    OnSequences(OnSequences),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnSequences {
    /// `P₁ … Pₙ`
    Range,
    /// `for each i   P`
    ForEach,
    /// `t ∈ t̄`
    Member,
    /// `distinct l̄`, or with the first and the last.
    Distinct,
    /// `a is a permutation of b`
    Permutation,
    /// `|t̄| = |T̄|`, which a premise on both implies.
    SameLength,
}

/// What an alternative of a sort of evaluation contexts is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frame {
    /// `□`
    Hole,
    /// This production of the language, with a context or the token `□` in this slot.
    Around(Constructor, usize),
    /// `F[E]`
    Composition,
}

/// How tightly an operator binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Precedence {
    /// From 1, the loosest.
    pub level: u16,
    /// How it meets another of its level.
    pub associativity: Associativity,
}

/// The first word of a line of `precedence`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Associativity {
    /// `a - b - c` is `(a - b) - c`.
    Left,
    /// `a :: b :: c` is `a :: (b :: c)`.
    Right,
    /// `a < b < c` is an error.
    None,
    /// It stands before its operand.
    Prefix,
    /// It stands after its operand.
    Postfix,
}

impl Associativity {
    /// Each with its word in a rule file.
    pub const WORDS: [(&str, Self); 5] = [
        ("left", Self::Left),
        ("right", Self::Right),
        ("none", Self::None),
        ("prefix", Self::Prefix),
        ("postfix", Self::Postfix),
    ];
}

impl Precedence {
    /// The loosest level that may stand unbracketed as the left operand.
    pub(crate) fn left_bound(self) -> u16 {
        let chains = matches!(self.associativity, Associativity::Left | Associativity::Postfix);
        self.level + u16::from(!chains)
    }

    /// The loosest level that may stand unbracketed as the right operand.
    pub(crate) fn right_bound(self) -> u16 {
        let chains = matches!(self.associativity, Associativity::Right | Associativity::Prefix);
        self.level + u16::from(!chains)
    }
}

impl Role {
    /// Whether it is a comparison inside `⟦ ⟧`.
    pub(crate) fn compares(&self) -> bool {
        matches!(self, Role::Operation(Operation::Arithmetic(Arithmetic::Compare(_))))
    }
}

impl Symbol {
    /// The token, if it is one.
    pub fn token(self) -> Option<TokenId> {
        match self {
            Symbol::Token(token) => Some(token),
            Symbol::Slot(_) => None,
        }
    }

    /// The slot's sort, if it is one.
    pub fn slot(self) -> Option<SortId> {
        match self {
            Symbol::Token(_) => None,
            Symbol::Slot(sort) => Some(sort),
        }
    }
}

impl Production {
    pub(crate) fn new(sort: SortId, parts: Vec<Part>, role: Role) -> Self {
        Self {
            sort,
            slots: parts.iter().filter_map(|part| part.symbol.slot()).collect(),
            parts,
            role,
            narrows: None,
            frame: None,
            label: None,
            precedence: None,
            operator: None,
            binders: Vec::new(),
            labels: 0,
            internal: false,
            removed: false,
            printed_as: None,
            call: None,
            place: None,
            item_bound: None,
            may_trail: false,
            is_set: false,
            penalty: 0,
            layout: Layout::default(),
        }
    }

    /// Takes the `binds` and the label of another listing of it, where it has none.
    pub(crate) fn adopt_marks(&mut self, other: &Self) {
        if self.binders.is_empty() {
            self.binders.clone_from(&other.binders);
        }
        self.label = self.label.take().or_else(|| other.label.clone());
    }

    /// Its tokens and slots.
    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = Symbol> + Clone {
        self.parts.iter().map(|part| part.symbol)
    }

    /// Whether it can be the root of a term.
    pub fn builds_terms(&self) -> bool {
        use Role::*;
        self.narrows.is_none()
            && matches!(
                self.role,
                Leaf | Node
                    | Sequence
                    | Cons { .. }
                    | Nil
                    | Forall
                    | Operation(super::builtins::Operation::Empty)
            )
    }

    /// Whether it is part of the language, as against the notation of rules.
    pub fn is_object(&self) -> bool {
        self.place.is_some() && !matches!(self.role, Role::Judgment(_))
    }

    /// Whether it joins an item to the rest of a sequence or a list.
    pub fn is_chain(&self) -> bool {
        matches!(self.role, Role::Sequence | Role::Cons { .. })
    }

    /// The token between the items of a sequence or a list.
    pub fn separator(&self) -> Option<TokenId> {
        self.is_chain().then(|| self.symbols().find_map(Symbol::token))?
    }

    /// Whether it joins statements, as against arguments or parameters.
    pub(crate) fn joins_statements(&self) -> bool {
        matches!(self.role, Role::Sequence) || self.is_chain() && self.separator().is_none()
    }

    /// The production that it is a frame of.
    pub(crate) fn framed(&self) -> Option<Constructor> {
        if let Some(Frame::Around(head, _)) = self.frame { Some(head) } else { None }
    }

    /// The constructor that this spelling gives.
    pub fn spells(&self) -> Option<Constructor> {
        match &self.role {
            Role::Spelling(Pattern { shape: Shape::Node(head, _), .. }) => Some(*head),
            Role::Spelling(Pattern { shape: Shape::Atom(atom), .. }) => Some(atom.head),
            _ => None,
        }
    }
}
