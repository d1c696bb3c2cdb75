//! The closed set of operations and side conditions, and how each is written.

use std::cmp::Ordering;

use super::{
    Associativity, Grammar, Part, Pattern, Precedence, Production, Role, Shape, SortId, SortKind,
    Symbol, Variable,
};
use crate::term::Constructor;

/// A function that rules can apply to terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `∅`
    Empty,
    /// `Γ[x ↦ τ]`
    Extend,
    /// `σ[x := v]`
    Update,
    /// `open(Γ)`
    Open,
    /// `close(σ)`
    Close,
    /// `A ∩ B`
    Intersect,
    /// `[x ↦ v]e`
    Substitute,
    /// `gen(Γ, τ)`
    Generalize,
    /// `inst(s)`
    Instantiate,
    /// `tyvars(e)`
    TypeVariables,
    /// `⟦a⟧`
    Compute,
    /// A step inside `⟦ ⟧`.
    Arithmetic(Arithmetic),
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
    /// `a < a` and its kin, which give the language's `true` or `false`.
    Compare(Comparison),
    /// `max(a, a)`
    Max,
    /// `min(a, a)`
    Min,
    /// `float(a)`
    Float,
    /// `wrap(a, bits)`: the low bits, as a signed number.
    Wrap,
    /// `size(Γ)`: how many declarations are in force, and so a number that none of them was given.
    Size,
}

/// A premise that no rule derives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// `Γ(x) = τ`
    Lookup,
    /// `x ∈ dom(Γ)`, or `∉` if false.
    InDomain(bool),
    /// `x ∈ scope(Γ)`, or `∉` if false.
    InScope(bool),
    /// `a = b` and its kin. Only `=` can bind metavariables.
    Compare(Comparison),
    /// `fresh τ`
    Fresh,
    /// `read(v)`
    Read,
    /// `write(v)`
    Write,
}

/// A relation between two terms, as the set of orders in which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison([bool; 3]);

impl Comparison {
    /// `=`
    pub const EQUAL: Self = Self([false, true, false]);
    /// `≠`
    pub const UNEQUAL: Self = Self([true, false, true]);

    const ALL: [(&str, Self); 6] = [
        ("$ = $", Self::EQUAL),
        ("$ ≠ $", Self::UNEQUAL),
        ("$ < $", Self([true, false, false])),
        ("$ ≤ $", Self([true, true, false])),
        ("$ > $", Self([false, false, true])),
        ("$ ≥ $", Self([false, true, true])),
    ];

    /// Whether it holds of two terms in this order; `None` is for terms that differ and have none.
    #[inline]
    pub fn holds(self, order: Option<Ordering>) -> bool {
        order.map_or(self == Self::UNEQUAL, |order| self.0[(order as i8 + 1) as usize])
    }

    /// The same relation with its sides exchanged.
    pub fn flipped(self) -> Self {
        Self([self.0[2], self.0[1], self.0[0]])
    }

    /// Whether no two terms are in both relations.
    pub fn excludes(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(this, that)| !(*this && that))
    }
}

impl Grammar {
    /// Adds the notation for the sorts declared so far.
    pub(crate) fn add_builtins(&mut self) {
        self.add_arithmetic();
        let any = SortId::ANY;
        for (form, comparison) in Comparison::ALL {
            self.add_condition(form, &[any, any], Condition::Compare(comparison));
        }
        self.add_condition("fresh $", &[any], Condition::Fresh);
        self.add_condition("read($)", &[any], Condition::Read);
        self.add_condition("write($)", &[any], Condition::Write);
        self.add_token("ε");

        let maps: Vec<SortId> = self.declared_sorts().filter(|&sort| self.is_map(sort)).collect();
        for sort in self.declared_sorts() {
            match self.sort(sort).kind {
                SortKind::Map { key, value } => self.add_map(sort, key, value),
                SortKind::Scheme { body } => {
                    self.add_builtin(sort, "∀$. $", &[body, sort], Role::Forall);
                    self.add_operation(body, "inst($)", &[sort], Operation::Instantiate);
                    // Only over contexts that can hold schemes, so `gen(∅, τ)` has one reading.
                    let holds_it = |&map: &SortId| {
                        matches!(self.sort(map).kind, SortKind::Map { value, .. }
                            if value == sort || self.sort(value).includes.contains(&sort))
                    };
                    for map in maps.iter().copied().filter(holds_it).collect::<Vec<_>>() {
                        self.add_operation(sort, "gen($, $)", &[map, body], Operation::Generalize);
                    }
                }
                SortKind::Phrases | SortKind::Notation => {}
            }
        }
        for constructor in self.constructors() {
            self.add_type_variables(constructor);
            self.add_shorthands(constructor);
        }
    }

    fn add_map(&mut self, map: SortId, key: SortId, value: SortId) {
        let empty = self.add_operation(map, "∅", &[], Operation::Empty);
        let extend = self.add_operation(map, "$[$ ↦ $]", &[map, key, value], Operation::Extend);
        let update = self.add_operation(map, "$[$ := $]", &[map, key, value], Operation::Update);
        self.add_operation(map, "open($)", &[map], Operation::Open);
        self.add_operation(map, "close($)", &[map], Operation::Close);
        let intersect = self.add_operation(map, "$ ∩ $", &[map, map], Operation::Intersect);
        self.rank(intersect, 1, Associativity::Left);
        self.rank(extend, 2, Associativity::Postfix);
        self.rank(update, 2, Associativity::Postfix);

        self.add_condition("$($) = $", &[map, key, value], Condition::Lookup);
        self.add_condition("$ ∈ dom($)", &[key, map], Condition::InDomain(true));
        self.add_condition("$ ∉ dom($)", &[key, map], Condition::InDomain(false));
        self.add_condition("$ ∈ scope($)", &[key, map], Condition::InScope(true));
        self.add_condition("$ ∉ scope($)", &[key, map], Condition::InScope(false));

        // Contexts as people write them out: `x:int, y:bool`, `{x ↦ 1}`, `Γ, x:τ`.
        let nothing = Pattern::from(Shape::Node(empty, Vec::new()));
        let first = Shape::Node(extend, vec![nothing.clone(), slot(0), slot(1)]);
        let next = Shape::Node(extend, vec![slot(0), slot(1), slot(2)]);
        for (alone, after) in [("$:$", "$, $:$"), ("$ ↦ $", "$, $ ↦ $")] {
            self.add_builtin(map, alone, &[key, value], Role::Spelling(first.clone().into()));
            self.add_builtin(map, after, &[map, key, value], Role::Spelling(next.clone().into()));
        }
        for brackets in ["{$}", "[$]"] {
            self.add_builtin(map, brackets, &[map], Role::Group);
        }
        self.add_builtin(map, "{}", &[], Role::Spelling(nothing));
    }

    fn add_arithmetic(&mut self) {
        use Arithmetic::*;
        let a = SortId::ARITHMETIC;
        self.add_operation(SortId::ANY, "⟦$⟧", &[a], Operation::Compute);
        let mut add = |form, slots: &[SortId], step, rank: Option<(u16, Associativity)>| {
            let constructor = self.add_operation(a, form, slots, Operation::Arithmetic(step));
            if let Some((level, associativity)) = rank {
                self.rank(constructor, level, associativity);
            }
        };
        for (form, comparison) in Comparison::ALL {
            add(form, &[a, a], Compare(comparison), Some((1, Associativity::None)));
        }
        for (form, step, level) in [
            ("$ + $", Add, 2),
            ("$ - $", Subtract, 2),
            ("$ * $", Multiply, 3),
            ("$ / $", Divide, 3),
            ("$ % $", Remainder, 3),
        ] {
            add(form, &[a, a], step, Some((level, Associativity::Left)));
        }
        add("-$", &[a], Negate, Some((4, Associativity::Prefix)));
        add("max($, $)", &[a, a], Max, None);
        add("min($, $)", &[a, a], Min, None);
        add("wrap($, $)", &[a, a], Wrap, None);
        add("float($)", &[a], Float, None);
        add("size($)", &[SortId::ANY], Size, None);
    }

    /// A list of type variables can be made of those that a phrase mentions.
    fn add_type_variables(&mut self, constructor: Constructor) {
        let Production { sort, role, slots, .. } = self.production(constructor);
        if matches!(role, Role::Cons { .. })
            && self.sort(slots[0]).productions == [Constructor::TYPEVAR]
        {
            self.add_operation(*sort, "tyvars($)", &[SortId::ANY], Operation::TypeVariables);
        }
    }

    /// What a declared production implies: a list of one, a last separator, substitution.
    fn add_shorthands(&mut self, constructor: Constructor) {
        let Production { sort, role, parts, slots, binders, .. } =
            self.production(constructor).clone();
        let mut spell = |parts: &[Part], shape: Shape| {
            let production = Production::new(sort, parts.to_vec(), Role::Spelling(shape.into()));
            self.add(Production { internal: true, ..production });
        };
        match role {
            Role::Cons { nil, .. } => {
                let end = Shape::Node(nil, Vec::new()).into();
                spell(&parts[..1], Shape::Node(constructor, vec![slot(0), end]));
            }
            Role::Sequence if parts.len() == 3 => spell(&parts[..2], slot(0).shape),
            _ => {}
        }
        for (name, scope) in binders {
            let body = slots[scope];
            if self.find(body, &Role::Operation(Operation::Substitute)).is_none() {
                let slots = [slots[name], body, body];
                let substitute =
                    self.add_operation(body, "[$ ↦ $]$", &slots, Operation::Substitute);
                self.rank(substitute, u16::MAX - 2, Associativity::Prefix);
            }
        }
    }

    fn rank(&mut self, constructor: Constructor, level: u16, associativity: Associativity) {
        self.productions[constructor.index()].precedence =
            Some(Precedence { level, associativity });
    }

    fn add_condition(&mut self, form: &str, slots: &[SortId], condition: Condition) {
        self.add_builtin(SortId::PREMISE, form, slots, Role::Condition(condition));
    }

    fn add_operation(
        &mut self,
        sort: SortId,
        form: &str,
        slots: &[SortId],
        operation: Operation,
    ) -> Constructor {
        self.add_builtin(sort, form, slots, Role::Operation(operation))
    }

    /// Each `$` of `form` is the next of `slots`.
    fn add_builtin(
        &mut self,
        sort: SortId,
        form: &str,
        slots: &[SortId],
        role: Role,
    ) -> Constructor {
        let (mut rest, mut slots, mut parts) = (form, slots.iter(), Vec::with_capacity(8));
        while let Some(first) = rest.trim_start().chars().next() {
            let spaced = rest.starts_with(' ');
            rest = rest.trim_start();
            let length = match first {
                'a'..='z' => rest.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(rest.len()),
                _ if rest.starts_with(":=") => 2,
                _ => first.len_utf8(),
            };
            let symbol = match (first == '$').then(|| slots.next()).flatten() {
                Some(&sort) => Symbol::Slot(sort),
                None => Symbol::Token(self.add_token(&rest[..length])),
            };
            parts.push(Part { symbol, spaced });
            rest = &rest[length..];
        }
        self.add(Production { internal: true, ..Production::new(sort, parts, role) })
    }
}

fn slot(index: u32) -> Pattern {
    Shape::Variable(Variable(index)).into()
}
