//! Meets side conditions and operations whose operands may be unknown.

use super::{Frame, Solver};
use crate::core::builtin::{Arithmetic, Condition, Inference, Listing, Needs, Operation, Test};
use crate::core::grammar::{Derived, Pattern, Role};
use crate::core::rules::Action;
use crate::core::term::{Constructor, Context, Term};
use crate::core::variables::TooLarge;
use crate::engine::{Limit, Truth, Undefined};

/// What came of a step that is a built-in.
pub(crate) enum Meeting<'a> {
    /// It holds, or has been put off.
    Holds,
    Fails,
    /// It asks for an unknown key, which must be one of these, the newest first.
    AnyKey(Vec<Term<'a>>),
}

/// What a built-in gives for some operands.
pub(super) enum Value<'a> {
    /// It holds. Its result is this, if it has one.
    Is(Term<'a>),
    Fails,
    /// That depends on this variable.
    Waits(Term<'a>),
    /// It asks about a key of this general context, so it can only be assumed.
    Assumed(Context<'a>),
}

impl<'a> Solver<'_, 'a> {
    /// Meets the built-in at the frame's step.
    #[inline]
    pub fn meet(&mut self, frame: Frame<'_>) -> Meeting<'a> {
        let Some(step) = frame.current() else { return Meeting::Fails };
        let operands = self.operands(frame);
        let gives = |solver: &mut Self, value: &Term<'a>| {
            step.result.as_ref().is_none_or(|result| {
                let is_split = !solver.suspended.is_empty() && solver.grammar().bound.is_some();
                let whole = result.variable().filter(|_| is_split);
                let whole = whole.and_then(|whole| solver.value(frame, whole).cloned());
                whole.is_none_or(|whole| solver.bound_parts(value, &whole))
                    && solver.matches(frame, result, value)
            })
        };
        let holds = match (step.action, &step.result) {
            (Action::Decide(Condition::Fresh), _) => true,
            (Action::Apply(Operation::Pick), _) if !self.picks => true,
            (Action::Decide(Condition::Read), Some(result)) => self.read(frame, result),
            _ => match self.evaluate(step.action, step.head, &operands) {
                Value::Is(value) => gives(self, &value) || step.only_warns,
                // A failed premise gives `?`, as it does in the machine.
                _ if step.only_warns => gives(self, &Term::ERROR),
                Value::Fails => false,
                Value::Waits(_) | Value::Assumed(_) => {
                    match self.searched(step.action, &operands) {
                        Some(keys) => return Meeting::AnyKey(keys),
                        None => self.put_off(frame),
                    }
                }
            },
        };
        if holds && self.wake() { Meeting::Holds } else { Meeting::Fails }
    }

    /// The operands of the built-in at the frame's step.
    #[inline]
    pub fn operands(&mut self, frame: Frame<'_>) -> [Term<'a>; 3] {
        let patterns = frame.operands();
        std::array::from_fn(|index| {
            patterns.get(index).map_or(Term::ERROR, |operand| self.build(frame, operand))
        })
    }

    /// Suspends the built-in at the frame's step. It says whether the rule can go on.
    pub fn put_off(&mut self, frame: Frame<'_>) -> bool {
        if let Some(step) = frame.current() {
            let goal = Term::build(
                step.head,
                step.operands.iter().chain(&step.result).map(|part| self.build(frame, part)),
            );
            self.suspended.push(goal.clone());
            return step.action != Action::Decide(Condition::Lookup) || self.may_bind(&goal);
        }
        true
    }

    fn read(&mut self, frame: Frame<'_>, result: &Pattern) -> bool {
        let Some((streams, variable)) = self.streams.as_deref_mut().zip(result.variable()) else {
            self.cut_short = Some(Limit::Input);
            return false;
        };
        let value =
            self.primitives.read(streams, self.position, frame.clause.sorts[variable.index()]);
        self.position += 1;
        value.is_some_and(|value| self.matches(frame, result, &value))
    }

    /// The keys among which a side condition must find its own, if that is unknown and they are not.
    pub(super) fn searched(
        &mut self,
        action: Action,
        operands: &[Term<'a>],
    ) -> Option<Vec<Term<'a>>> {
        if let Some(test) = action.test_on_members() {
            return self.choices(test, operands);
        }
        if lists_members(action) {
            return self.parts(&self.bound(&operands[0])?, [&[], &[]]);
        }
        let Action::Decide(condition) = action else { return None };
        let (context, key) = condition.context_and_key().filter(|_| condition.wants_key())?;
        self.primitives.variables.domain(&operands[key])?;
        let context = self.primitives.variables.resolve(&operands[context]).context()?;
        Some(context.bindings().map(|binding| binding.declaration.key.clone()).collect())
    }

    /// The number by which the choice of a key is recorded. A set's member may hold variables, and
    /// so goes by its place among the choices.
    pub(super) fn number_of(&mut self, frame: Frame<'_>, (index, key): (usize, &Term<'a>)) -> u32 {
        let is_member = frame.current().is_some_and(|step| chooses_first(step.action));
        if is_member { index as u32 } else { self.terms.intern(key) }
    }

    /// Makes `key` the key that the frame's step asks for.
    pub fn choose_key(&mut self, frame: Frame<'_>, key: &Term<'a>) -> bool {
        let slot = frame.current().and_then(|step| match step.action {
            action if chooses_first(action) => Some(&step.operands[0]),
            Action::Decide(condition) => Some(&step.operands[condition.context_and_key()?.1]),
            Action::Derive(_) | Action::Apply(_) => None,
        });
        self.spend(1) && slot.is_some_and(|slot| self.matches(frame, slot, key))
    }

    #[inline]
    pub(super) fn evaluate(
        &mut self,
        action: Action,
        head: Constructor,
        operands: &[Term<'a>; 3],
    ) -> Value<'a> {
        let value = match action {
            Action::Apply(operation) => self.apply(head, operation, operands),
            Action::Decide(Condition::Lookup) => self.look_up(operands),
            Action::Decide(Condition::Test(test)) => self.test(test, operands),
            Action::Decide(Condition::Tested(form)) => self.test_obligation(form, &operands[0]),
            Action::Decide(
                Condition::Equal | Condition::Write | Condition::Fresh | Condition::Read,
            ) => Ok(Value::Is(operands[0].clone())),
            Action::Derive(_) => self.decide_rival(operands),
        };
        value.unwrap_or_else(|TooLarge| {
            self.cut_short = Some(Limit::TypeSize);
            Value::Fails
        })
    }

    /// A term, or its value if its root is an operation or a call, whose operands are known.
    pub fn value_of(&mut self, term: Term<'a>) -> Option<Term<'a>> {
        let operands = || std::array::from_fn(|slot| term.child(slot));
        match *self.grammar().role(term.head()) {
            Role::Operation(operation) => {
                let value = self.evaluate(Action::Apply(operation), term.head(), &operands());
                if let Value::Is(value) = value { Some(value) } else { None }
            }
            Role::Derived(Derived::Call(function) | Derived::Plug(Some(function))) => {
                self.call(function, term.children())
            }
            _ => Some(term),
        }
    }

    /// A variable that keeps an operation from being applied.
    #[inline]
    pub fn unknown_operand(
        &mut self,
        operation: Operation,
        operands: &[Term<'a>],
    ) -> Result<Option<Term<'a>>, TooLarge> {
        for (operand, &needs) in operands.iter().zip(operation.needs()) {
            if let unknown @ Some(_) = self.primitives.unknown_in(operand, needs)? {
                return Ok(unknown);
            }
        }
        Ok(None)
    }

    #[inline]
    fn apply(
        &mut self,
        head: Constructor,
        mut operation: Operation,
        operands: &[Term<'a>; 3],
    ) -> Result<Value<'a>, TooLarge> {
        let [first, second, _] = operands;
        if operation == Operation::Infer(Inference::Instantiate)
            && self.is_unknown_type(head, first)
        {
            return Ok(Value::Is(first.clone()));
        }
        if let Some(unknown) = self.unknown_operand(operation, operands)? {
            return Ok(Value::Waits(unknown));
        }
        match operation {
            Operation::Infer(Inference::Generalize) if self.generalises_last => {
                if let Some(unknown) = self.variables().first_unknown(second)? {
                    return Ok(Value::Waits(unknown));
                }
            }
            Operation::Arithmetic(Arithmetic::Compare(_)) => self.note_comparison(first, second),
            // A general context may have any key.
            Operation::Update if self.general(first, second).is_some() => {
                operation = Operation::Extend
            }
            // These walk their operands, which may share their parts and so be vast.
            Operation::Substitute | Operation::TypeVariables | Operation::FreeNames => {
                let size =
                    operands.iter().map(|operand| u64::from(self.resolve(operand).size())).sum();
                if !self.spend(size) {
                    return Ok(Value::Fails);
                }
            }
            _ => {}
        }
        match self.primitives.apply(head, operation, operands.clone()) {
            Ok(value) => Ok(Value::Is(value)),
            Err(Undefined::Partial) => {
                self.primitives.has_overflowed |= matches!(operation, Operation::Arithmetic(step)
                    if !matches!(step, Arithmetic::Divide | Arithmetic::Remainder));
                Ok(Value::Fails)
            }
            Err(Undefined::TooLarge) => Err(TooLarge),
        }
    }

    /// Whether the operand of `inst` is a variable that can become a type but no scheme, and so is
    /// its own instance.
    fn is_unknown_type(&self, instantiate: Constructor, operand: &Term<'a>) -> bool {
        let (grammar, variables) = (self.grammar(), &*self.primitives.variables);
        let forall = grammar.find(grammar.production(instantiate).slots[0], &Role::Forall);
        variables
            .domain(operand)
            .zip(forall)
            .is_some_and(|(domain, forall)| !variables.domains.has(grammar, domain, forall))
    }

    fn look_up(&mut self, [context, key, _]: &[Term<'a>; 3]) -> Result<Value<'a>, TooLarge> {
        let unknown = self.primitives.unknown_in(context, Needs::Root)?;
        if let Some(unknown) = unknown.or(self.primitives.unknown_in(key, Needs::Root)?) {
            return Ok(Value::Waits(unknown));
        }
        let variables = &*self.primitives.variables;
        let (map, atom) = (variables.resolve(context).context(), variables.resolve(key).atom());
        Ok(match map.zip(atom.filter(|_| !key.is_error())).map(|(map, key)| map.get(key)) {
            Some(Some(binding)) => Value::Is(binding.value.clone()),
            Some(None) => self.general(context, key).map_or(Value::Fails, Value::Assumed),
            None => Value::Is(Term::ERROR),
        })
    }

    fn test(
        &mut self,
        test: Test,
        [left, right, _]: &[Term<'a>; 3],
    ) -> Result<Value<'a>, TooLarge> {
        let Some(truth) = self.primitives.decide(test, left, right)? else {
            // The context comes first, since its keys are the ones to try.
            let unknown = self.primitives.unknown_in(right, test.needs())?;
            let unknown = unknown.or(self.primitives.unknown_in(left, test.needs())?);
            return Ok(unknown.map_or(Value::Fails, Value::Waits));
        };
        self.note_comparison(left, right);
        let is_own_scope = matches!(test, Test::InScope(_))
            && self.resolve(right).context().is_some_and(|context| context.level() > 0);
        Ok(
            match test
                .membership()
                .filter(|_| !is_own_scope)
                .and_then(|_| self.general(right, left))
            {
                Some(general) => Value::Assumed(general),
                None if truth == Truth::No => Value::Fails,
                None => Value::Is(Term::ERROR),
            },
        )
    }

    /// The general context that a context comes from, if it has not bound `key` since.
    fn general(&self, context: &Term<'a>, key: &Term<'a>) -> Option<Context<'a>> {
        let context = self.primitives.variables.resolve(context).context()?;
        let name = context.general()?;
        context
            .get(self.resolve(key).atom()?)
            .is_none()
            .then(|| Context::empty(context.head()).named(name))
    }

    /// Runs a search. One that `has_failed` on a variable that `gen` had quantified is run again with
    /// each `gen` put off, since the variable could have been solved first.
    pub fn generalising_last_if_need_be<T>(
        &mut self,
        mut search: impl FnMut(&mut Self) -> T,
        has_failed: impl Fn(&T) -> bool,
    ) -> Result<T, Limit> {
        let earlier = std::mem::take(&mut self.variables().has_met_generalised);
        let result = loop {
            let found = search(self);
            if !std::mem::take(&mut self.variables().has_met_generalised) || !has_failed(&found) {
                break Ok(found);
            }
            if std::mem::replace(&mut self.generalises_last, true) {
                break Err(Limit::Unknowns);
            }
            self.rivals.clear();
        };
        self.variables().has_met_generalised = earlier;
        result
    }

    /// Carries out the first `gen` that was put off, if there is one, and says whether all may hold.
    pub(super) fn generalise_next(&mut self) -> Option<bool> {
        let role = Role::Operation(Operation::Infer(Inference::Generalize));
        let grammar = Some(self.grammar()).filter(|_| self.generalises_last)?;
        let index = self.suspended.iter().position(|goal| *grammar.role(goal.head()) == role)?;
        let goal = self.suspended.remove(index);
        self.generalises_last = false;
        let scheme = self.retry(&goal);
        self.generalises_last = true;
        let Value::Is(scheme) = scheme else {
            self.suspended.insert(index, goal);
            return None;
        };
        Some(self.unify(&goal.child(2), &scheme) && self.wake())
    }

    /// Decides what can now be decided of all that was put off, and says whether it may all hold.
    #[inline]
    pub fn wake(&mut self) -> bool {
        self.suspended.is_empty() || self.wake_all()
    }

    fn wake_all(&mut self) -> bool {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) && self.spend(self.suspended.len() as u64) {
            for goal in std::mem::take(&mut self.suspended) {
                match self.retry(&goal) {
                    Value::Is(value)
                        if self
                            .result_of(&goal)
                            .is_none_or(|result| self.unify(&result, &value)) =>
                    {
                        has_changed = true
                    }
                    Value::Is(_) | Value::Fails => return false,
                    Value::Assumed(ref context) if self.assume(&goal, context) => {}
                    Value::Assumed(_) => return false,
                    Value::Waits(_) => {
                        match self.solve_part(&goal) {
                            Some(false) => return false,
                            solved => has_changed |= solved.is_some(),
                        }
                        self.suspended.push(goal)
                    }
                }
            }
        }
        self.fuel > 0
    }

    pub(super) fn retry(&mut self, goal: &Term<'a>) -> Value<'a> {
        if self.is_bound(goal) {
            let part = self.resolve(&goal.child(0));
            return match self.variables().domain(&part) {
                Some(_) => Value::Waits(part),
                None if self.is_within(&part, &goal.child(1)) => Value::Is(part),
                None => Value::Fails,
            };
        }
        let Some(action) = Action::of(self.grammar(), goal.head()) else { return Value::Fails };
        let count = goal.arity() - usize::from(self.result_of(goal).is_some());
        let operands =
            std::array::from_fn(
                |index| if index < count { goal.child(index) } else { Term::ERROR },
            );
        self.evaluate(action, goal.head(), &operands)
    }

    fn result_of(&self, goal: &Term<'a>) -> Option<Term<'a>> {
        let action = Action::of(self.grammar(), goal.head())?;
        goal.children().next_back().filter(|_| action.has_result())
    }

    /// Keeps a side condition on a general context, if it agrees with those that are kept already.
    fn assume(&mut self, goal: &Term<'a>, general: &Context<'a>) -> bool {
        let grammar = self.grammar();
        let parts = |solver: &Self, goal: &Term<'a>| {
            let condition = grammar.condition(goal.head())?;
            let (context, key) = condition.context_and_key()?;
            Some((
                condition,
                solver.resolve(&goal.child(context)).context()?.general()?,
                solver.resolve(&goal.child(key)).atom()?,
            ))
        };
        let Some((own, name, key)) = parts(self, goal) else { return false };
        for earlier in self.suspended.clone() {
            match parts(self, &earlier)
                .filter(|&(_, other_name, other_key)| (other_name, other_key) == (name, key))
            {
                Some((other, ..)) if other == own => {
                    return self.unify(&earlier.child(2), &goal.child(2));
                }
                Some((other, ..)) if other.excludes(own) => return false,
                _ => {}
            }
        }
        let slots = goal.children().map(|slot| self.resolve(&slot));
        let slots = slots.map(|slot| {
            if slot.context().is_some_and(|context| context.general().is_some()) {
                Term::Context(general.clone())
            } else {
                slot
            }
        });
        self.suspended.push(Term::build(goal.head(), slots.collect::<Vec<_>>()));
        true
    }
}

fn lists_members(action: Action) -> bool {
    matches!(action, Action::Apply(Operation::List(Listing::Members, _)))
}

/// Whether what a step may choose is its first operand: a member, or a part of a context.
fn chooses_first(action: Action) -> bool {
    action.test_on_members().is_some() || lists_members(action)
}
