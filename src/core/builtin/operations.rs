//! The operations that rules can apply to terms.

use rustc_hash::FxHashSet;

use super::Operand::{self, Key, Map, Value};
use super::{Arithmetic, Comparison, Listing, Needs, Operation};
use crate::core::equality::Equality;
use crate::core::grammar::Associativity::{self, Left, Postfix, Prefix};
use crate::core::grammar::{Grammar, Role, SortId};
use crate::core::substitution::substitute;
use crate::core::term::{Atom, Binding, Change, Constructor, Context, Names, Term};

/// How tightly an operation binds, if it is an operator.
type Rank = Option<(u16, Associativity)>;

/// How each is written. Each `$` is the next operand. `∅` and extension come first.
pub(super) const ON_CONTEXTS: &[(&str, &[Operand], Operation, Rank)] = &[
    ("∅", &[], Operation::Empty, None),
    ("$[$ ↦ $]", &[Map, Key, Value], Operation::Extend, Some((2, Postfix))),
    ("$[$ := $]", &[Map, Key, Value], Operation::Update, Some((2, Postfix))),
    ("open($)", &[Map], Operation::Open, None),
    ("close($)", &[Map], Operation::Close, None),
    ("$ ∩ $", &[Map, Map], Operation::Intersect, Some((1, Left))),
];

const COMPARES: Rank = Some((1, Associativity::None));

pub(super) const ARITHMETIC: &[(&str, Arithmetic, Rank)] = &[
    ("$ = $", Arithmetic::Compare(Comparison::EQUAL), COMPARES),
    ("$ ≠ $", Arithmetic::Compare(Comparison::UNEQUAL), COMPARES),
    ("$ < $", Arithmetic::Compare(Comparison::LESS), COMPARES),
    ("$ ≤ $", Arithmetic::Compare(Comparison::AT_MOST), COMPARES),
    ("$ > $", Arithmetic::Compare(Comparison::GREATER), COMPARES),
    ("$ ≥ $", Arithmetic::Compare(Comparison::AT_LEAST), COMPARES),
    ("$ + $", Arithmetic::Add, Some((2, Left))),
    ("$ - $", Arithmetic::Subtract, Some((2, Left))),
    ("$ * $", Arithmetic::Multiply, Some((3, Left))),
    ("$ / $", Arithmetic::Divide, Some((3, Left))),
    ("$ % $", Arithmetic::Remainder, Some((3, Left))),
    ("-$", Arithmetic::Negate, Some((4, Prefix))),
    ("max($, $)", Arithmetic::Max, None),
    ("min($, $)", Arithmetic::Min, None),
    ("wrap($, $)", Arithmetic::Wrap, None),
    ("float($)", Arithmetic::Float, None),
];

impl Operation {
    /// How much of each operand must be known.
    #[inline]
    pub(crate) fn needs(self) -> &'static [Needs] {
        use Needs::{Nothing, Root, Whole};
        match self {
            Operation::Empty => &[],
            Operation::Extend | Operation::Update => &[Root, Root, Nothing],
            Operation::Open | Operation::Close | Operation::Size => &[Root],
            Operation::Compute | Operation::Arithmetic(_) | Operation::Lookup => &[Root, Root],
            Operation::Intersect | Operation::TypeVariables | Operation::Substitute => &[Whole; 3],
            Operation::Infer(_) => &[Root, Nothing],
            Operation::List(Listing::Keys, _) => &[Root],
            Operation::List(Listing::Leaves, _) => &[Whole],
        }
    }
}

/// Applies operations.
pub(crate) struct Evaluator<'e, 'a> {
    pub grammar: &'a Grammar,
    /// Where substitution gets new names from.
    pub names: &'e mut Names,
    /// Whether each context remembers how it was made, so that a proof can define it.
    pub record: bool,
}

impl<'a> Evaluator<'_, 'a> {
    /// The value of `operation`, whose production is `head`, if it has exactly one. Operands that
    /// it has no slot for are ignored.
    #[inline(always)]
    pub fn apply(
        &mut self,
        head: Constructor,
        operation: Operation,
        [first, second, third]: [Term<'a>; 3],
    ) -> Option<Term<'a>> {
        let grammar = self.grammar;
        match operation {
            Operation::Empty => Some(Term::Context(Context::empty(head))),
            Operation::Extend => self.change(first, Change::Extend(second, third)),
            Operation::Update => self.change(first, Change::Update(second, third)),
            Operation::Open => self.change(first, Change::Open),
            Operation::Close => self.change(first, Change::Close),
            Operation::Intersect => {
                let other = second.context()?;
                let dropped = disagreements(grammar, first.context()?, other);
                self.change(first, Change::Intersect(other.clone(), dropped.into()))
            }
            Operation::Size => Some(Term::Integer(first.context()?.size().into())),
            Operation::Lookup => Some(first.context()?.get(second.atom()?)?.value.clone()),
            Operation::Substitute => self.substitute(head, [first, second]),
            Operation::TypeVariables => {
                type_variables(grammar, grammar.production(head).sort, &first)
            }
            Operation::Compute => Some(first),
            Operation::Arithmetic(step) => {
                let second =
                    if grammar.production(head).slots.len() == 1 { &first } else { &second };
                Some(step.apply(grammar, first.atom()?, second.atom()?)?.into())
            }
            Operation::Infer(_) => None,
            Operation::List(listing, cons) => listing.of(grammar, &first, cons),
        }
    }

    fn substitute(&mut self, head: Constructor, operands: [Term<'a>; 2]) -> Option<Term<'a>> {
        let (grammar, production) = (self.grammar, self.grammar.production(head));
        let slot = usize::from(production.slots[1] == production.sort);
        let (body, mut list) = (&operands[slot], operands[1 - slot].clone());
        let mut replacements = Vec::new();
        while list.arity() > 0 {
            let item = list.child(0);
            let [name, value] =
                grammar.replacement_slots(Some(item.head()).filter(|_| item.arity() > 0)?);
            let [own, other] = [name, value].map(|slot| grammar.namespace(item.head(), slot));
            let kinds = if own.meets(other) { own } else { other };
            replacements.push(((item.child(name).atom()?, kinds), item.child(value)));
            list = list.child(1);
        }
        let Some(context) = body.context() else {
            let body = (body, grammar.namespace(head, slot));
            return Some(substitute(grammar, self.names, &replacements, body));
        };
        let kinds = grammar.sort(grammar.values_of(context.head())).namespace;
        let replaced = |binding: &Binding<'a>| {
            let value = substitute(grammar, self.names, &replacements, (&binding.value, kinds));
            (binding.declaration.key.clone(), value)
        };
        let bindings: Vec<_> = context.bindings().map(replaced).collect();
        self.extended(Term::Context(Context::empty(context.head())), bindings)
            .filter(|_| context.general().is_none())
    }

    /// A context with more bindings, of which the newest is given first.
    fn extended(&self, context: Term<'a>, bindings: Vec<(Term<'a>, Term<'a>)>) -> Option<Term<'a>> {
        let extend = |context, (key, value)| self.change(context, Change::Extend(key, value));
        bindings.into_iter().rev().try_fold(context, extend)
    }

    #[inline(always)]
    pub fn change(&self, context: Term<'a>, change: Change<'a>) -> Option<Term<'a>> {
        let Term::Context(mut context) = context else { return None };
        context.change(change, self.record).then_some(Term::Context(context))
    }
}

/// The keys of `own` that `other` does not bind alike.
fn disagreements<'a>(grammar: &'a Grammar, own: &Context<'a>, other: &Context<'a>) -> Vec<Atom> {
    let (mut keys, mut equality) = (own.keys_that_may_differ(other), Equality::new(grammar));
    keys.retain(|&key| {
        !own.get(key)
            .zip(other.get(key))
            .is_some_and(|(own, other)| equality.equal(&own.value, &other.value))
    });
    keys
}

/// The type variables that a phrase writes, each once and in order, as a `list`.
fn type_variables<'a>(grammar: &Grammar, list: SortId, phrase: &Term<'a>) -> Option<Term<'a>> {
    let (cons, nil) = grammar.members(list).find_map(|head| match *grammar.role(head) {
        Role::Cons { nil, .. } => Some((head, nil)),
        _ => None,
    })?;
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![phrase.clone()];
    while let Some(term) = pending.pop() {
        pending.extend(term.children().rev());
        if term.head() == Constructor::TYPEVAR && seen.insert(term.atom()) {
            found.push(term);
        }
    }
    Some(
        found
            .into_iter()
            .rfold(Term::constant(nil), |rest, variable| Term::build(cons, [variable, rest])),
    )
}
