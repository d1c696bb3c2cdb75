//! Adds the productions of the built-ins to a grammar.

use super::conditions::CONDITIONS;
use super::operations::{ARITHMETIC, ON_CONTEXTS};
use super::{Inference, Operand, Operation};
use crate::core::grammar::{
    Associativity, Grammar, Part, Pattern, Precedence, Production, Role, Shape, SortId, SortKind,
    Symbol, Variable,
};
use crate::core::term::Constructor;

impl Grammar {
    /// Adds the notation for the sorts declared so far.
    pub(crate) fn add_builtins(&mut self) {
        if self.productions.iter().any(|production| !production.binders.is_empty()) {
            self.close();
            self.find_namespaces();
        }
        self.add_arithmetic();
        for &(form, operands, condition) in
            CONDITIONS.iter().filter(|row| !row.1.contains(&Operand::Map))
        {
            let slots = vec![SortId::ANY; operands.len()];
            self.add_builtin(SortId::PREMISE, form, &slots, Role::Condition(condition));
        }
        self.add_token("ε");

        let maps: Vec<SortId> = self.declared_sorts().filter(|&sort| self.is_map(sort)).collect();
        for sort in self.declared_sorts() {
            match self.sort(sort).kind {
                SortKind::Map { key, value } => self.add_map(sort, key, value),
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
                SortKind::Phrases | SortKind::Notation => {}
            }
        }
        for constructor in self.constructors() {
            if self.widened(constructor) == constructor {
                self.add_type_variables(constructor);
                self.add_shorthands(constructor);
            }
        }
    }

    fn add_map(&mut self, map: SortId, key: SortId, value: SortId) {
        let sorts = |operands: &[Operand]| -> Vec<SortId> {
            let sort = |operand: &Operand| match operand {
                Operand::Any => SortId::ANY,
                Operand::Map => map,
                Operand::Key => key,
                Operand::Value => value,
            };
            operands.iter().map(sort).collect()
        };
        let added: Vec<Constructor> = (ON_CONTEXTS.iter())
            .map(|&(form, operands, operation, rank)| {
                self.add_operation(map, form, &sorts(operands), operation, rank)
            })
            .collect();
        let (empty, extend) = (added[0], added[1]);
        for &(form, operands, condition) in
            CONDITIONS.iter().filter(|row| row.1.contains(&Operand::Map))
        {
            self.add_builtin(SortId::PREMISE, form, &sorts(operands), Role::Condition(condition));
        }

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
            self.add_substitution(slots[name], slots[scope]);
        }
    }

    /// `[x ↦ v]e`. The value is of the body's sort, unless only another sort lists such names, as a
    /// type does a type variable.
    fn add_substitution(&mut self, name: SortId, body: SortId) {
        let has_such_names = |sort: SortId| {
            self.has(sort, Constructor::NAME)
                && self.sort(sort).namespace.meets(self.sort(name).namespace)
        };
        // Of a list of parameters, one is replaced at a time.
        let name = [name]
            .into_iter()
            .chain(self.declared_sorts())
            .find(|&sort| has_such_names(sort))
            .unwrap_or(name);
        let is_phrase =
            |sort: SortId| self.members(sort).any(|head| !self.production(head).slots.is_empty());
        let others = self.declared_sorts().filter(|&sort| is_phrase(sort));
        let value =
            [body].into_iter().chain(others).find(|&sort| has_such_names(sort)).unwrap_or(body);
        let is_known =
            self.sort(body).productions.iter().map(|&head| self.production(head)).any(|known| {
                known.role == Role::Operation(Operation::Substitute)
                    && (known.slots[0] == name || has_such_names(known.slots[0]))
            });
        if !is_known {
            let rank = Some((u16::MAX - 2, Associativity::Prefix));
            self.add_operation(body, "[$ ↦ $]$", &[name, value, body], Operation::Substitute, rank);
        }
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
        self.productions[head.index()].precedence =
            rank.map(|(level, associativity)| Precedence { level, associativity });
        head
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
