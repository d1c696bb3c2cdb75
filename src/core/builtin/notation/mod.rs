//! Adds the productions of the built-ins to a grammar.

mod contexts;
mod entries;
mod sets;
mod substitution;

use super::conditions::CONDITIONS;
use super::operations::ARITHMETIC;
use super::{Inference, Operand, Operation};
use crate::core::grammar::{
    Associativity, Grammar, Part, Pattern, Precedence, Production, Role, Shape, SortId, SortKind,
    Symbol, Variable,
};
use crate::core::term::Constructor;

/// How much notation a file is read with. It gets the least with which its rules can be read, so
/// it pays for no other, and no other can change what its own phrases mean.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dialect {
    Basic,
    /// Also substitution without binders, lookups inside phrases, sets, splits and `E[t]`.
    Textbook,
    /// Also, a sort such as `∅ | Γ, x:T` is one of contexts, and no longer plain syntax.
    Contexts,
}

impl Grammar {
    /// Adds the notation for the sorts declared so far.
    pub(crate) fn add_builtins(&mut self, dialect: Dialect) {
        let substitutes = dialect > Dialect::Basic || self.has_binders();
        if substitutes {
            self.close();
            self.find_namespaces();
        }
        let declared = self.declare_contexts(dialect);
        self.add_arithmetic();
        for &(form, operands, condition) in
            CONDITIONS.iter().filter(|row| !row.1.contains(&Operand::Map))
        {
            let slots = vec![SortId::ANY; operands.len()];
            self.add_builtin(SortId::PREMISE, form, &slots, Role::Condition(condition));
        }
        self.add_connectives();
        self.add_token("ε");

        let maps: Vec<SortId> = self.declared_sorts().filter(|&sort| self.is_map(sort)).collect();
        for sort in self.declared_sorts() {
            match self.sort(sort).kind {
                SortKind::Map { key, value } => {
                    let entries = declared.iter().filter(|entry| entry.sort == sort);
                    self.add_map((sort, key, value), entries.collect(), dialect)
                }
                SortKind::Scheme { body } => {
                    self.add_builtin(sort, "∀$. $", &[body, sort], Role::Forall);
                    self.add_builtin(
                        body,
                        "inst($)",
                        &[sort],
                        Role::Operation(Operation::Infer(Inference::Instantiate)),
                    );
                    // Only over contexts that can hold schemes, so `gen(∅, τ)` has one reading.
                    let holds_schemes = |&map: &SortId| {
                        matches!(self.sort(map).kind, SortKind::Map { value, .. }
                            if value == sort || self.sort(value).includes.contains(&sort))
                    };
                    for map in maps.iter().copied().filter(holds_schemes).collect::<Vec<_>>() {
                        self.add_builtin(
                            sort,
                            "gen($, $)",
                            &[map, body],
                            Role::Operation(Operation::Infer(Inference::Generalize)),
                        );
                    }
                }
                SortKind::Phrases | SortKind::Set { .. } | SortKind::Notation => {}
            }
        }
        if substitutes {
            self.add_substitution(dialect);
        }
        if dialect > Dialect::Basic {
            self.add_sets();
        }
        for constructor in self.constructors() {
            if self.widened(constructor) == constructor {
                self.add_type_variables(constructor);
                self.add_shorthands(constructor);
            }
        }
    }

    fn add_arithmetic(&mut self) {
        let sort = SortId::ARITHMETIC;
        self.add_operation(SortId::ANY, "⟦$⟧", &[sort], Operation::Compute, None);
        for &(form, step, rank) in ARITHMETIC {
            let slots = vec![sort; form.matches('$').count()];
            self.add_operation(sort, form, &slots, Operation::Arithmetic(step), rank);
        }
        self.add_operation(sort, "size($)", &[SortId::ANY], Operation::Size, None);
    }

    /// A list of type variables can be made of those that a phrase mentions.
    fn add_type_variables(&mut self, constructor: Constructor) {
        let Production { sort, role, slots, .. } = self.production(constructor);
        if matches!(role, Role::Cons { .. })
            && self.sort(slots[0]).productions == [Constructor::TYPEVAR]
        {
            self.add_operation(*sort, "tyvars($)", &[SortId::ANY], Operation::TypeVariables, None);
        }
    }

    /// What a declared production implies: a list of one, or a last separator.
    fn add_shorthands(&mut self, constructor: Constructor) {
        if !self.production(constructor).is_chain() {
            return;
        }
        let Production { sort, role, parts, .. } = self.production(constructor).clone();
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
    }

    /// A sort that only the notation has. No metavariable ranges over it.
    fn add_implicit_sort(&mut self, name: &str, root: &str) -> SortId {
        self.add_sort(name, vec![root.to_owned()], SortKind::Notation)
    }

    /// Another way to write `plain`, which prints as it is written. `operands` says what fills each
    /// slot of `plain`.
    fn add_variant(
        &mut self,
        plain: Constructor,
        form: &str,
        slots: &[SortId],
        operands: Vec<Pattern>,
    ) -> Constructor {
        let parts = self.parts_of(form, slots);
        self.add_variant_of_parts(plain, parts, operands)
    }

    /// Gives the spelling, whose meaning has the variant at its root.
    fn add_variant_of_parts(
        &mut self,
        plain: Constructor,
        parts: Vec<Part>,
        operands: Vec<Pattern>,
    ) -> Constructor {
        let variant = self.add(Production { parts: Vec::new(), ..self.production(plain).clone() });
        let meaning = Role::Spelling(Shape::Node(variant, operands).into());
        let spelling = Production::new(self.production(plain).sort, parts, meaning);
        let spelling = self.add(Production { internal: true, ..spelling });
        self.productions[variant.index()].printed_as = Some(spelling);
        spelling
    }

    /// The first production of a built-in that can be written in several ways.
    pub(crate) fn plain(&self, head: Constructor) -> Constructor {
        let own = self.production(head);
        let may_be_variant = own.penalty > 0 || own.parts.is_empty();
        if !(may_be_variant && matches!(own.role, Role::Operation(_) | Role::Condition(_))) {
            return head;
        }
        let mut siblings = self.sort(own.sort).productions.iter().copied();
        let is_same = |other: &Production| other.role == own.role && other.slots == own.slots;
        siblings.find(|&other| is_same(self.production(other))).unwrap_or(head)
    }

    fn penalise(&mut self, head: Constructor, penalty: usize) {
        self.productions[head.index()].penalty = penalty as u32;
    }

    fn add_operation(
        &mut self,
        sort: SortId,
        form: &str,
        slots: &[SortId],
        operation: Operation,
        rank: Option<(u16, Associativity)>,
    ) -> Constructor {
        let head = self.add_builtin(sort, form, slots, Role::Operation(operation));
        self.rank(head, rank);
        head
    }

    fn rank(&mut self, head: Constructor, rank: Option<(u16, Associativity)>) {
        self.productions[head.index()].precedence =
            rank.map(|(level, associativity)| Precedence { level, associativity });
    }

    pub(crate) fn add_builtin(
        &mut self,
        sort: SortId,
        form: &str,
        slots: &[SortId],
        role: Role,
    ) -> Constructor {
        let parts = self.parts_of(form, slots);
        self.add(Production { internal: true, ..Production::new(sort, parts, role) })
    }

    /// Each `$` of `form` is the next of `slots`.
    fn parts_of(&mut self, form: &str, slots: &[SortId]) -> Vec<Part> {
        let (mut rest, mut slots, mut parts) = (form, slots.iter(), Vec::with_capacity(8));
        while let Some(first) = rest.trim_start().chars().next() {
            let spaced = rest.starts_with(' ');
            rest = rest.trim_start();
            let length = match first {
                // Words in a row are one token, so that no short one is kept from being a name.
                'a'..='z' | 'A'..='Z' => {
                    let end = rest.find(|c: char| !c.is_ascii_alphabetic() && c != ' ');
                    rest[..end.unwrap_or(rest.len())].trim_end().len()
                }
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
        parts
    }
}

/// The comma of `Γ, x:T`, `Γ, A` and `Γ, Δ` is looser than any operator.
const COMMA: Option<(u16, Associativity)> = Some((1, Associativity::Left));

fn slot(index: u32) -> Pattern {
    Shape::Variable(Variable(index)).into()
}
