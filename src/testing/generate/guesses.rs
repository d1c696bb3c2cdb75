//! Makes built-ins hold by choosing their unknown operands at random, where a search would wait.

use super::strategy::{RandomSearch, State};
use super::targets::Mention;
use crate::core::builtin::{Condition, Needs, Operation, Test};
use crate::core::rules::Action;
use crate::core::term::{Atom, Binding, Constructor, Term};
use crate::engine::Truth;
use crate::engine::solver::{Frame, Meeting, Strategy};

/// A name is chosen among so many of the newest bindings.
pub(super) const NEAREST: usize = 24;

/// Guesses at the unknown operands of a built-in that can only be run forwards.
const GUESSES: u32 = 6;

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Meets the built-in at the frame's step and the rest of its rule, with other choices if that fails.
    pub fn guess(&mut self, frame: Frame<'s>, action: Action, state: State<'s>) -> bool {
        let operands = self.solver.operands(frame);
        match action {
            Action::Decide(condition) if condition.wants_key() => {
                self.look_up(frame, condition, &operands, state)
            }
            // The phrase is yet to be made, and its binder will mostly get a new name.
            Action::Decide(Condition::Test(Test::Apart { .. })) => {
                self.proceed(frame.next(), state)
            }
            // The context gets its keys once the set is known.
            Action::Apply(Operation::Domain) => self.meet(frame, state),
            Action::Apply(Operation::RenameApart { .. }) => self.give(frame, &operands[0], state),
            Action::Decide(Condition::Test(test)) if test.picks_members() => {
                self.choose_member(frame, test, &operands, state)
            }
            // A name is best left to its declaration, which may take that of an earlier one.
            Action::Decide(Condition::Test(Test::Unequal)) if self.is_unnamed(&operands) => {
                self.meet(frame, state)
            }
            Action::Decide(Condition::Test(test)) => self.test(frame, test, &operands, state),
            // The phrase is yet to be made, and will mention only the type variables that are bound.
            Action::Apply(Operation::TypeVariables) => self.proceed(frame.next(), state),
            Action::Decide(Condition::Tested(_)) => self.oblige(frame, &operands[0], state),
            Action::Apply(operation) => self.operate(frame, operation, &operands, state),
            Action::Decide(_) | Action::Derive(_) => self.meet(frame, state),
        }
    }

    fn meet(&mut self, frame: Frame<'s>, state: State<'s>) -> bool {
        matches!(self.solver.meet(frame), Meeting::Holds) && self.proceed(frame.next(), state)
    }

    /// Whether an unknown name is compared with one that the rule writes.
    fn is_unnamed(&self, [name, other, _]: &[Term<'a>; 3]) -> bool {
        let variables = &*self.solver.primitives.variables;
        let is_name = |own| variables.domains.has(self.solver.grammar(), own, Constructor::NAME);
        variables.domain(name).is_some_and(is_name)
            && other.atom().is_some_and(|other| {
                other.head.index() >= Constructor::LEAVES
                    || self.vocabulary.mentioned.contains(&other)
            })
    }

    /// Makes `value` the result of the frame's step.
    fn give(&mut self, frame: Frame<'s>, value: &Term<'a>, state: State<'s>) -> bool {
        let result = frame.current().and_then(|step| step.result.as_ref());
        result.is_some_and(|result| self.solver.matches(frame, result, value))
            && self.proceed(frame.next(), state)
    }

    fn choose_member(
        &mut self,
        frame: Frame<'s>,
        test: Test,
        operands: &[Term<'a>; 3],
        state: State<'s>,
    ) -> bool {
        let Some(choices) = self.solver.choices(test, operands) else {
            return self.test(frame, test, operands, state);
        };
        self.retry(GUESSES.min(choices.len() as u32), |search| {
            search.forks += 1;
            let choice = search.random.pick(&choices)?;
            Some(search.solver.choose_key(frame, choice) && search.meet(frame, state))
        })
    }

    /// If a context is to be made of parts and is known, makes the first of them a random one.
    fn split(
        &mut self,
        frame: Frame<'s>,
        operation: Operation,
        operands: &[Term<'a>],
    ) -> Option<()> {
        let whole = self.solver.build(frame, frame.current()?.result.as_ref()?);
        let whole = self.solver.resolve(&whole).context()?.clone();
        let (unknown, part) = if operation == Operation::Join {
            let is_kept = |_: &Term<'a>| self.random.percent(50);
            (&operands[0], self.solver.primitives.evaluator.restricted(&whole, is_kept)?)
        } else {
            let keys = Vec::from_iter(whole.bindings().map(|own| own.declaration.key.clone()));
            (&operands[1], self.random.pick(&keys)?.clone())
        };
        self.forks += 1;
        self.solver.unify(unknown, &part);
        Some(())
    }

    /// An obligation is left to the checker. Mostly its two phrases are made one, as in `P ⇒ P`.
    fn oblige(&mut self, frame: Frame<'s>, phrases: &Term<'a>, state: State<'s>) -> bool {
        let mark = self.solver.mark();
        if phrases.arity() == 2 && self.random.percent(70) {
            _ = self.solver.unify(&phrases.child(0), &phrases.child(1)) || self.solver.undo(&mark);
        }
        self.proceed(frame.next(), state)
    }

    fn look_up(
        &mut self,
        frame: Frame<'s>,
        condition: Condition,
        operands: &[Term<'a>; 3],
        state: State<'s>,
    ) -> bool {
        let (context, key) = condition.context_and_key().unwrap_or_default();
        let (Some(context), key) = (self.context(&operands[context]), &operands[key]) else {
            return false;
        };
        let result = frame.current().and_then(|step| step.result.as_ref());
        let fits = |search: &mut Self, name: Atom, binding: &Binding<'a>| match result {
            Some(result) => search.solver.matches(frame, result, &binding.value),
            None => condition != Condition::Test(Test::InScope(true)) || context.in_scope(name),
        };
        let wanted = self.atom(key);
        if let Some((name, binding)) = wanted
            .map(|key| self.before_renaming(key))
            .and_then(|name| Some((name, context.get(name)?)))
        {
            self.mentions.push(Mention { name, declarer: None });
            return fits(self, name, binding) && self.proceed(frame.next(), state);
        }
        // A name that a rule asks for is given to the newest binding that will do.
        if wanted.is_some_and(|name| !self.may_rename(name)) {
            return false;
        }
        let mut candidates = Vec::with_capacity(NEAREST + 1);
        candidates.extend(context.bindings().take(NEAREST));
        let takes_newest = wanted.is_some() || state.size.is_operand;
        let mut last = Vec::new();
        if !takes_newest {
            let avoided = self.avoided();
            last.extend(
                candidates.extract_if(.., |own| avoided.contains(&own.declaration.key.atom())),
            );
        }
        let mut preferred = if takes_newest { 0 } else { self.prefer(&mut candidates) };
        let mut target =
            self.target().filter(|_| wanted.is_none()).and_then(|name| context.get(name));
        let (mark, fuel) = (self.mark(), self.fuel);
        while !(candidates.is_empty() && last.is_empty()) {
            if candidates.is_empty() {
                candidates.append(&mut last);
            }
            let binding = target.take().unwrap_or_else(|| {
                let among = if preferred > 0 { preferred } else { candidates.len() };
                preferred = preferred.saturating_sub(1);
                candidates.remove(if takes_newest {
                    0
                } else if self.focus.is_nearsighted {
                    self.random.low(among as u32) as usize
                } else {
                    self.random.below(among as u32) as usize
                })
            });
            let Some(name) = binding.declaration.key.atom() else { continue };
            if fits(self, name, binding) && self.is_usable(name, wanted.is_some()) {
                self.mentions.push(Mention { name, declarer: None });
                self.renamed.extend(wanted.map(|wanted| (name, wanted)));
                if (wanted.is_some() || self.solver.unify(key, &name.into()))
                    && self.proceed(frame.next(), state)
                {
                    return true;
                }
                self.renamed.retain(|&(_, new)| Some(new) != wanted);
                if !self.is_cheap_since(fuel) {
                    return false;
                }
            }
            self.undo(&mark);
        }
        false
    }

    /// Mostly puts the program's own names before the built-in ones, and says how many those are.
    fn prefer(&mut self, candidates: &mut [&Binding<'_>]) -> usize {
        self.forks += 1;
        let mentioned = &self.vocabulary.mentioned;
        if mentioned.is_empty() || self.random.percent(30) {
            return 0;
        }
        let is_own = |binding: &&Binding<'_>| {
            binding.declaration.key.atom().is_some_and(|name| !mentioned.contains(&name))
        };
        candidates.sort_by_key(|binding| !is_own(binding));
        candidates.partition_point(is_own)
    }

    fn before_renaming(&self, name: Atom) -> Atom {
        self.renamed.iter().find(|(_, new)| *new == name).map_or(name, |&(old, _)| old)
    }

    fn may_rename(&self, name: Atom) -> bool {
        self.vocabulary.mentioned.contains(&name)
            && self.renamed.iter().all(|&(_, new)| new != name)
    }

    /// Whether a program can write a key, and if it is to be renamed, whether no rule minds.
    fn is_usable(&self, key: Atom, is_renamed: bool) -> bool {
        let is_taken = || {
            self.vocabulary.mentioned.contains(&key)
                || self.renamed.iter().any(|&(old, _)| old == key)
        };
        !(self.vocabulary.reserved.contains(&key) || is_renamed && is_taken())
    }

    /// A comparison, or that a context does not bind a key.
    fn test(
        &mut self,
        frame: Frame<'s>,
        test: Test,
        [left, right, _]: &[Term<'a>; 3],
        state: State<'s>,
    ) -> bool {
        let is_membership = test.membership().is_some();
        let (is_open, mut is_first) =
            (!self.seems_known(left) || !is_membership && !self.seems_known(right), true);
        self.retry(if is_open { GUESSES } else { 1 }, |search| {
            let sides = if is_membership {
                let context = search.context(right)?;
                search.name_for(left, &context, (test == Test::InScope(false), Self::rule(state)));
                (search.before_renaming(search.atom(left)?).into(), Term::Context(context))
            } else {
                if search.random.percent(if std::mem::take(&mut is_first) { 5 } else { 50 }) {
                    search.beside(left, right).or_else(|| search.beside(right, left));
                }
                if test == Test::Unequal && search.random.percent(80) {
                    [left, right].into_iter().for_each(|side| _ = search.choose_name(side));
                }
                (search.term(left, 1)?, search.term(right, 1)?)
            };
            Some(
                search.solver.primitives.decide(test, &sides.0, &sides.1) == Ok(Some(Truth::Yes))
                    && search.proceed(frame.next(), state),
            )
        })
    }

    /// Makes an unknown a numeral next to the one that it is compared with, where mistakes are.
    fn beside(&mut self, unknown: &Term<'a>, bound: &Term<'a>) -> Option<()> {
        self.solver.variables().domain(unknown)?;
        let value =
            self.atom(bound)?.as_integer()?.checked_add(i64::from(self.random.below(3)) - 1)?;
        let is_numeral =
            value >= 0 && self.solver.grammar().lexicon.integer_range().contains(&value);
        self.forks += 1;
        (is_numeral && self.solver.unify(unknown, &Term::Integer(value))).then_some(())
    }

    fn operate(
        &mut self,
        frame: Frame<'s>,
        operation: Operation,
        operands: &[Term<'a>; 3],
        state: State<'s>,
    ) -> bool {
        let operands = &operands[..frame.operands().len()];
        let guesses = matches!(operation, Operation::Arithmetic(_) | Operation::Substitute)
            && !operands.iter().all(|operand| self.seems_known(operand));
        let grammar = self.solver.grammar();
        let is_split = frame
            .current()
            .is_some_and(|step| grammar.sort(grammar.production(step.head).sort).is_split);
        self.retry(if guesses || operation == Operation::Join { GUESSES } else { 1 }, |search| {
            if is_split
                && matches!(operation, Operation::Join | Operation::Extend)
                && search.split(frame, operation, operands).is_some()
            {
                return Some(search.meet(frame, state));
            }
            if matches!(operation, Operation::Extend | Operation::Update) {
                let context = search.context(&operands[0])?;
                search.name_for(&operands[1], &context, (!is_split, Self::rule(state)));
                let declarer = Self::rule(state).filter(|_| operation == Operation::Extend);
                if let Some(name) = search.atom(&operands[1]) {
                    search.declare(Mention { name, declarer });
                }
            }
            // A type that is not yet known is its own instance, and better left so.
            let is_open_type = matches!(operation, Operation::Infer(_)) && operands.len() == 1;
            for (operand, needs) in
                operands.iter().zip(operation.needs()).filter(|(operand, _)| !operand.is_ground())
            {
                match needs {
                    Needs::Root
                        if is_open_type && search.solver.variables().domain(operand).is_some() =>
                    {
                        return Some(search.give(frame, operand, state));
                    }
                    Needs::Nothing | Needs::Known => {}
                    Needs::Root => _ = search.root(operand, 1)?,
                    Needs::Members | Needs::Whole => _ = search.term(operand, 1)?,
                }
            }
            Some(search.meet(frame, state))
        })
    }
}
