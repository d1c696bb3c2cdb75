//! Gives values to the variables that built-ins still wait for when a derivation is otherwise done.
//!
//! Small values come first. Invariant: where not every value was tried, the search counts as cut
//! short, so that its failure is never taken for a proof that there is no derivation.

use super::Solver;
use super::builtins::Value;
use crate::core::builtin::{Condition, Inference, Operation};
use crate::core::grammar::{Role, SortId};
use crate::core::rules::Action;
use crate::core::term::{Atom, Change, Constructor, Context, Term};
use crate::engine::Limit;
use crate::stack::deep;

/// The work that the values for one answer may take.
const WORK: u64 = 200_000;

/// One round, in which the values may be so large.
struct Round<'r, 'a> {
    /// A term that is to have no unknown left either.
    wanted: Option<&'r Term<'a>>,
    /// The fuel at which to give up.
    reserve: u64,
    /// Whether a larger value was left out.
    has_more: bool,
}

impl<'a> Solver<'_, 'a> {
    /// Calls `accept` after each way to meet all that is put off, until it says yes. Only what is
    /// assumed of general contexts is then left, and `wanted` has no unknown.
    pub fn label(
        &mut self,
        wanted: Option<&Term<'a>>,
        accept: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        if self.suspended.is_empty() && wanted.is_none_or(Term::is_ground) {
            return accept(self);
        }
        let mut round = Round {
            wanted,
            reserve: self.fuel.saturating_sub(WORK + 100 * self.suspended.len() as u64),
            has_more: true,
        };
        for size in 0.. {
            if !std::mem::take(&mut round.has_more) {
                break;
            }
            if self.fuel <= round.reserve || size > 30 {
                self.cut_short.get_or_insert(Limit::Unknowns);
                break;
            }
            if self.label_within(&mut round, size, accept) {
                return true;
            }
        }
        false
    }

    fn label_within(
        &mut self,
        round: &mut Round<'_, 'a>,
        size: u32,
        accept: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        let Some((unknown, goal)) = self.next_unknown(round.wanted) else { return accept(self) };
        let mark = self.mark();
        if let Some(holds) = self.generalise_next() {
            return holds && deep(|| self.label_within(round, size, accept)) || self.undo(&mark);
        }
        // A type variable is as good as any type: it differs from all others, and no rule is for it.
        let domain =
            self.variables().domain(&unknown).filter(|&domain| domain != SortId::ANY.into());
        let schemes = goal.as_ref().and_then(|goal| self.schemes(goal));
        if schemes.is_none()
            && domain.is_some_and(|domain| {
                self.primitives.variables.domains.has(self.grammar(), domain, Constructor::VARIABLE)
            })
        {
            self.variables().make_rigid(&unknown, false);
            return self.wake() && deep(|| self.label_within(round, size, accept))
                || self.undo(&mark);
        }
        let (unknown, candidates) = match (schemes, goal.and_then(|goal| self.confined(&goal))) {
            (Some(schemes), _) => (unknown, schemes),
            (None, Some((operand, all))) => {
                (operand, all.into_iter().map(|own| (own, 0)).collect())
            }
            (None, None) => (unknown.clone(), self.candidates(&unknown, size, &mut round.has_more)),
        };
        let inner = self.mark();
        for (value, used) in candidates {
            if self.fuel <= round.reserve {
                round.has_more = true;
                break;
            }
            if self.spend(1)
                && self.unify(&unknown, &value)
                && self.wake()
                && deep(|| self.label_within(round, size - used, accept))
            {
                return true;
            }
            self.undo(&inner);
        }
        self.undo(&mark)
    }

    /// A variable that something waits for, with the built-in that does.
    fn next_unknown(&mut self, wanted: Option<&Term<'a>>) -> Option<(Term<'a>, Option<Term<'a>>)> {
        // An obligation comes last, since the others may give what it waits for.
        let (tested, others): (Vec<_>, Vec<_>) = (0..self.suspended.len())
            .partition(|&index| self.is_obligation(&self.suspended[index]));
        let waiting = others.into_iter().chain(tested).find_map(|index| {
            let goal = self.suspended[index].clone();
            let Value::Waits(unknown) = self.retry(&goal) else { return None };
            Some((unknown, Some(goal)))
        });
        waiting.or_else(|| {
            let wanted = wanted?.clone();
            let mut terms = self.suspended.clone().into_iter().chain([wanted]);
            Some((terms.find_map(|term| self.variables().first_unknown(&term).ok()?)?, None))
        })
    }

    /// The schemes to try if `goal` is an `inst`: the type that is wanted of it, unless `gen` has
    /// quantified a part of that, and then the scheme that has every type.
    fn schemes(&mut self, goal: &Term<'a>) -> Option<Vec<(Term<'a>, u32)>> {
        let (grammar, instance) = (self.grammar(), goal.child(1));
        if *grammar.role(goal.head()) != Role::Operation(Operation::Infer(Inference::Instantiate)) {
            return None;
        }
        let production = grammar.production(goal.head());
        let forall = grammar.find(production.slots[0], &Role::Forall)?;
        let any = self.variables().written(production.sort, true);
        let own = matches!(self.variables().has_rigid(&instance), Ok(false)).then_some(instance);
        let schemes = own.into_iter().chain([Term::build(forall, [any.clone(), any])]);
        Some(schemes.map(|scheme| (scheme, 0)).collect())
    }

    /// The operand of a built-in that its others leave only a few values, and those.
    fn confined(&mut self, goal: &Term<'a>) -> Option<(Term<'a>, Vec<Term<'a>>)> {
        if self.is_bound(goal) {
            return Some((goal.child(0), self.parts(&goal.child(1), [&[], &[]])?));
        }
        let action = Action::of(self.grammar(), goal.head())?;
        let slot = self.grammar().condition(goal.head()).and_then(Condition::context_and_key);
        let values =
            self.searched(action, &Vec::from_iter(goal.children())).or_else(|| self.splits(goal));
        Some((goal.child(slot.map_or(0, |(_, key)| key)), values?))
    }

    /// The values to try for a variable, each with how much of `size` it uses.
    fn candidates(
        &mut self,
        unknown: &Term<'a>,
        size: u32,
        has_more: &mut bool,
    ) -> Vec<(Term<'a>, u32)> {
        let grammar = self.grammar();
        let (leaves, variables) = (self.leaves(), &*self.primitives.variables);
        let heads: Vec<Constructor> = variables
            .domain(unknown)
            .into_iter()
            .flat_map(|domain| variables.domains.members(grammar, domain))
            .collect();
        let mut candidates = self.phrases_of_obligations(&heads);
        if !candidates.is_empty() {
            self.cut_short.get_or_insert(Limit::Unknowns);
            return candidates;
        }
        for head in heads {
            let known = leaves.iter().copied().filter(|leaf| leaf.head == head);
            let production = grammar.production(head);
            match head {
                Constructor::INTEGER => {
                    let near = known
                        .filter_map(Atom::as_integer)
                        .flat_map(|value| [0, 1, -1].map(|step| (value.saturating_add(step), 0)));
                    let small = (0..1i64 << (2 * size).min(16)).flat_map(|value| {
                        [value, -value - 1]
                            .map(|signed| (signed, (2 * value + 1).ilog(4).min(size)))
                    });
                    let numerals = small
                        .chain(near)
                        .filter(|(value, _)| grammar.lexicon.integer_range().contains(value));
                    candidates.extend(numerals.map(|(value, used)| (Term::Integer(value), used)));
                    *has_more = true;
                }
                Constructor::FLOAT => {
                    candidates.extend(
                        [0.0, 1.0]
                            .map(Atom::float)
                            .into_iter()
                            .chain(known)
                            .map(|leaf| (leaf.into(), 0)),
                    );
                    self.cut_short.get_or_insert(Limit::Unknowns);
                }
                // One new name stands for all that nothing mentions.
                Constructor::NAME | Constructor::STRING | Constructor::TYPEVAR => {
                    candidates.extend(
                        [self.new_name(head, &leaves)]
                            .into_iter()
                            .chain(known)
                            .map(|leaf| (leaf.into(), 0)),
                    );
                }
                _ if grammar.is_map(production.sort) => {
                    candidates.extend(
                        [Term::Context(Context::empty(head)), self.context_as_asked(head)]
                            .map(|context| (context, 0)),
                    );
                    self.cut_short.get_or_insert(Limit::Unknowns);
                }
                _ if production.slots.is_empty() => candidates.push((Term::constant(head), 0)),
                _ if production.role == Role::Forall => {}
                _ if size == 0 => *has_more = true,
                _ => candidates.push((
                    Term::build(
                        head,
                        production.slots.iter().map(|&sort| self.variables().fresh(sort)),
                    ),
                    1,
                )),
            }
        }
        candidates.sort_by_key(|(_, used)| *used);
        candidates
    }

    fn is_obligation(&self, goal: &Term<'a>) -> bool {
        matches!(self.grammar().condition(goal.head()), Some(Condition::Tested(_)))
    }

    /// The known phrases that obligations wait with. Others would hardly meet them, and each test
    /// is dear.
    fn phrases_of_obligations(&self, heads: &[Constructor]) -> Vec<(Term<'a>, u32)> {
        let operands = self
            .suspended
            .iter()
            .filter(|goal| self.is_obligation(goal))
            .map(|goal| self.solved(&goal.child(0)));
        let mut phrases = Vec::new();
        for phrase in operands.flat_map(|tuple| Vec::from_iter(tuple.children())) {
            let is_new = phrases.iter().all(|(known, _)| *known != phrase);
            if is_new && phrase.is_ground() && heads.contains(&phrase.head()) {
                phrases.push((phrase, 0));
            }
        }
        phrases
    }

    /// The names and numerals in what is put off.
    fn leaves(&mut self) -> Vec<Atom> {
        let (mut leaves, mut pending) = (Vec::new(), self.suspended.clone());
        while let Some(term) =
            pending.pop().map(|term| self.resolve(&term)).filter(|_| self.spend(1))
        {
            leaves.extend(term.atom().filter(|leaf| leaf.head.index() < Constructor::LEAVES));
            pending.extend(term.children());
            pending.extend(
                term.context()
                    .into_iter()
                    .flat_map(Context::visible)
                    .map(|binding| binding.declaration.key.clone()),
            );
        }
        leaves.sort_unstable_by_key(|leaf| (leaf.head, leaf.bits));
        leaves.dedup();
        leaves
    }

    fn new_name(&mut self, head: Constructor, taken: &[Atom]) -> Atom {
        let (grammar, stem) =
            (self.grammar(), if head == Constructor::TYPEVAR { "'a" } else { "x" });
        let words = (0..)
            .map(|number| if number == 0 { stem.to_owned() } else { format!("{stem}{number}") });
        let mut names = words
            .filter(|word| grammar.find_token(word).is_none())
            .map(|word| Atom::interned(head, self.primitives.evaluator.names.get_or_intern(word)));
        names.find(|name| !taken.contains(name)).unwrap_or(Atom::constant(head))
    }

    /// A context that binds each key that some condition wants to find.
    fn context_as_asked(&mut self, head: Constructor) -> Term<'a> {
        let (grammar, mut context) = (self.grammar(), Context::empty(head));
        for goal in self.suspended.clone() {
            let slots = grammar
                .condition(goal.head())
                .filter(|condition| condition.wants_key())
                .and_then(|condition| condition.context_and_key());
            let key = slots.and_then(|(_, key)| self.resolve(&goal.child(key)).atom());
            if let Some(key) =
                key.filter(|&key| key.head != Constructor::VARIABLE && context.get(key).is_none())
            {
                let value = self.variables().written(grammar.values_of(head), false);
                context.change(Change::Extend(key.into(), value), self.primitives.evaluator.record);
            }
        }
        Term::Context(context)
    }
}
