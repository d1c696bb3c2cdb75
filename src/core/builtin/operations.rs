//! The operations that rules can apply to terms.

use rustc_hash::FxHashSet;

use super::Operand::{self, Key, Map, Value};
use super::{Arithmetic, Comparison, Listing, Needs, Operation};
use crate::core::equality::Equality;
use crate::core::grammar::Associativity::{self, Left, Postfix, Prefix};
use crate::core::grammar::{Grammar, Role, SortId, SortKind};
use crate::core::names::{FreeNames, pick};
use crate::core::sets::{self, Members};
use crate::core::substitution::{rename_apart, substitute};
use crate::core::term::{Atom, Change, Constructor, Context, Names, Term};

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
        use Needs::{Known, Members, Nothing, Root, Whole};
        match self {
            Operation::Empty => &[],
            Operation::Extend | Operation::Update => &[Root, Root, Nothing],
            Operation::Open | Operation::Close | Operation::Size => &[Root],
            Operation::Compute | Operation::Arithmetic(_) | Operation::Lookup => &[Root, Root],
            Operation::Intersect | Operation::TypeVariables | Operation::Substitute => &[Whole; 3],
            Operation::Join | Operation::Without => &[Root, Root],
            Operation::Insert => &[Members, Known],
            Operation::Union => &[Members, Members],
            Operation::Domain => &[Root],
            Operation::Difference | Operation::FreeNames => &[Whole; 2],
            Operation::RenameApart { .. } | Operation::Pick => &[Known, Known],
            Operation::Infer(_) => &[Root, Nothing],
            Operation::List(Listing::Members, _) => &[Needs::Members],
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
            Operation::Intersect if let Some(other) = second.context() => {
                let dropped = disagreements(&mut Equality::new(grammar), first.context()?, other);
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
            Operation::List(listing, cons) => Some(listing.of(grammar, &first, cons)),
            _ => self.apply_seldom(head, operation, [first, second]),
        }
    }

    /// The operations on sets and names, which are kept out of the loops of a run.
    #[inline(never)]
    fn apply_seldom(
        &mut self,
        head: Constructor,
        operation: Operation,
        [first, second]: [Term<'a>; 2],
    ) -> Option<Term<'a>> {
        let (grammar, sort) = (self.grammar, self.grammar.production(head).sort);
        let equality = &mut Equality::new(grammar);
        let members = match operation {
            Operation::Join | Operation::Union if let Some(other) = second.context() => {
                let own = first.context()?;
                let clashes = |key| match own.get(key).zip(other.get(key)) {
                    Some((own, other)) => {
                        operation == Operation::Join || !equality.equal(&own.value, &other.value)
                    }
                    None => false,
                };
                let added = bindings(other)?;
                let is_defined = !added.iter().filter_map(|(key, _)| key.atom()).any(clashes);
                return self.extended(first.clone(), added).filter(|_| is_defined);
            }
            Operation::Without => return self.restricted(first.context()?, |key| !second.is(key)),
            Operation::RenameApart { keys } => {
                return Some(rename_apart(grammar, self.names, first, (&second, keys)));
            }
            Operation::Pick => {
                return Some(pick(grammar, self.names, first.atom()?, &second)?.into());
            }
            Operation::Insert if Members::of(equality, &first).has(equality, &second) => {
                return Some(first);
            }
            Operation::Insert => {
                let SortKind::Set { more, .. } = grammar.sort(sort).kind else { return None };
                return Some(Term::build(more, [first, second]));
            }
            Operation::Union => {
                let mut members = Members::of(equality, &first);
                members.add_all(equality, &second);
                members.all
            }
            Operation::Intersect | Operation::Difference => {
                let [mut own, other] = [&first, &second].map(|set| Members::of(equality, set));
                let is_shared = operation == Operation::Intersect;
                own.all.retain(|member| other.has(equality, member) == is_shared);
                own.all
            }
            Operation::Domain => {
                bindings(first.context()?)?.into_iter().rev().map(|(key, _)| key).collect()
            }
            Operation::FreeNames => {
                let SortKind::Set { element, .. } = grammar.sort(sort).kind else { return None };
                let (kinds, mut free) = (grammar.sort(element).namespace, FreeNames::with_tokens());
                match first.context() {
                    Some(context) if context.general().is_some() => return None,
                    Some(context) => free.add_context(grammar, context, kinds, |own| own),
                    None => free.add(grammar, &first, grammar.namespace(head, 0)),
                }
                let mut names =
                    Vec::from_iter(free.found.keys().filter(|&&own| free.has((own, kinds))));
                names.sort_unstable_by_key(|name| (name.bits, name.head.index()));
                names.into_iter().map(|&name| name.into()).collect()
            }
            _ => return None,
        };
        sets::build(grammar, sort, members)
    }

    /// A context with only some of its keys.
    pub fn restricted(
        &self,
        context: &Context<'a>,
        mut is_kept: impl FnMut(&Term<'a>) -> bool,
    ) -> Option<Term<'a>> {
        let mut kept = bindings(context)?;
        kept.retain(|(key, _)| is_kept(key));
        self.extended(Term::Context(Context::empty(context.head())), kept)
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
        let mut bindings = bindings(context)?;
        for (_, value) in &mut bindings {
            *value = substitute(grammar, self.names, &replacements, (value, kinds));
        }
        self.extended(Term::Context(Context::empty(context.head())), bindings)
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

/// Each key with its value, the newest first. Those of a general context are not known.
fn bindings<'a>(context: &Context<'a>) -> Option<Vec<(Term<'a>, Term<'a>)>> {
    let pairs = context.bindings().map(|own| (own.declaration.key.clone(), own.value.clone()));
    context.general().is_none().then(|| pairs.collect())
}

/// The keys of `own` that `other` does not bind alike.
pub(super) fn disagreements<'a>(
    equality: &mut Equality<'a>,
    own: &Context<'a>,
    other: &Context<'a>,
) -> Vec<Atom> {
    let mut keys = own.keys_that_may_differ(other);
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
