//! Runs compiled rules.
//!
//! Invariant: a frame's registers start with its judgment's inputs. A return leaves the outputs in
//! their place, which is where the caller's plan expects them.

mod conditions;
mod console;
mod recovery;
mod stopping;

use typed_arena::Arena;

use super::code::{Action, Address, Call, Code, Instruction, Routines, Site};
use super::entry::{Answer, Leaf};
use super::operand::Operand;
use super::record::Recorder;
use super::share::{Owner, Share};
use super::{Budget, Console, Ending, Failure, Goal, Limit, Mode, Node, Outcome};
use crate::limits;
use crate::rules::{Primitives, RuleId, RuleSet, Truth, Undefined};
use crate::term::{Constructor, Names, Term, Unknowns, bytes_in_use};
use crate::text::Span;

pub(crate) struct Machine<'m, 'a> {
    rules: &'a RuleSet,
    primitives: Primitives<'m, 'a>,
    console: &'m mut dyn Console,
    /// How often each rule was applied, or nothing if that is not counted.
    uses: &'m mut [u64],
    recover: bool,
    recorder: Option<Recorder<'a>>,
    share: Option<&'m mut Share>,
    budget: Budget,
    fuel: u64,
    /// The fuel at which to look at the limits again.
    next_watch: u64,
    /// What [`bytes_in_use`] may reach.
    most_bytes: usize,
    /// How many frames there may be.
    depth: usize,
    registers: Vec<Term<'a>>,
    /// Where the current judgment's registers start.
    base: usize,
    /// Whether a premise of the current rule has failed.
    failed: bool,
    frames: Vec<Frame>,
    choices: Vec<recovery::Choice>,
    failures: Vec<Failure<'a>>,
    last_call: Option<Site>,
    last_rule: Option<RuleId>,
    infinite: bool,
    /// The last calls before the fuel ran out, each with its depth and its phrase.
    last_calls: Vec<(Site, usize, Option<Span>)>,
}

/// A rule that waits for a premise.
#[derive(Clone, Copy)]
struct Frame {
    call: Address,
    /// Where it goes on.
    next: Address,
    base: u32,
    failed: bool,
}

/// What the machine does next: run an instruction, or end.
type Next = Result<Address, Box<Ending>>;

/// The address that the goal's own frame returns to.
const DONE: Address = Address::MAX;

/// How many of the last calls are kept, to say what looped.
const TRACED: u64 = 200;

impl<'m, 'a> Machine<'m, 'a> {
    pub fn new(
        rules: &'a RuleSet,
        (names, unknowns, uses): (&'m mut Names, &'m mut Unknowns<'a>, &'m mut [u64]),
        nodes: &'a Arena<Node<'a>>,
        console: &'m mut dyn Console,
        mode: Mode,
        budget: Budget,
    ) -> Self {
        Self {
            rules,
            primitives: Primitives {
                grammar: &rules.grammar,
                names,
                unknowns,
                record: mode.record,
            },
            console,
            uses,
            recover: mode.recover,
            recorder: mode.record.then(|| Recorder::new(rules, nodes)),
            share: None,
            budget,
            fuel: budget.steps,
            next_watch: budget.steps,
            most_bytes: bytes_in_use() + limits::VALUE_BYTES,
            depth: match (mode.recover, mode.record) {
                (true, false) => limits::DEPTH,
                (true, true) => limits::RECORDED_DEPTH,
                (false, _) => limits::RUN_DEPTH,
            },
            registers: Vec::with_capacity(128),
            base: 0,
            failed: false,
            frames: Vec::with_capacity(32),
            choices: Vec::new(),
            failures: Vec::new(),
            last_call: None,
            last_rule: None,
            infinite: false,
            last_calls: Vec::new(),
        }
    }

    /// Leaves half of the work to another machine.
    pub fn sharing(self, share: &'m mut Share) -> Self {
        Self { share: Some(share), ..self }
    }

    pub fn derive(mut self, code: &Code, goal: Goal<'a>) -> Outcome<'a> {
        let mode = Mode { recover: self.recover, record: self.recorder.is_some() };
        let subject = self.subject_among(goal.judgment, &goal.inputs).cloned();
        if let Some((recorder, span)) =
            self.recorder.as_mut().zip(subject.as_ref().and_then(Term::span))
        {
            recorder.expect(span.range().len());
        }
        self.registers.extend(goal.inputs);
        let start = self.primitives.unknowns.mark();
        let ending = match code.get(self.rules, goal.judgment, mode, self.share.is_some()) {
            Some(_) if self.is_too_large_to_record() => {
                Some(Ending::Stopped { limit: Limit::Phrases, span: None, rules: Vec::new() })
            }
            Some(routines) => {
                self.run(routines, routines.entries[goal.judgment].address).err().map(|it| *it)
            }
            None => {
                Some(Ending::Stopped { limit: Limit::Instructions, span: None, rules: Vec::new() })
            }
        };
        let ending = ending.or_else(|| {
            let sizes = self.primitives.unknowns.check_sizes(start, &self.registers);
            sizes.err().map(|_| Ending::Stopped {
                limit: Limit::TypeSize,
                span: None,
                rules: Vec::new(),
            })
        });
        let outputs =
            if ending.is_none() { std::mem::take(&mut self.registers) } else { Vec::new() };
        let ending = ending.unwrap_or_else(|| self.verdict(&outputs, &goal.expected, subject));
        let recorder = self.recorder.filter(|_| !matches!(ending, Ending::Stopped { .. }));
        let derivation = recorder.and_then(Recorder::finish);
        Outcome {
            ending,
            outputs,
            failures: self.failures,
            derivation,
            steps: self.budget.steps - self.fuel,
        }
    }

    fn run(&mut self, routines: &Routines, mut address: Address) -> Result<(), Box<Ending>> {
        while let Some(instruction) = routines.instructions.get(address as usize) {
            address = match self.step(routines, instruction, address) {
                Ok(next) => next?,
                Err(Undefined::Partial) => instruction.otherwise,
                Err(Undefined::TooLarge) => {
                    return Err(self.stop(routines, Limit::TypeSize, instruction.site));
                }
            };
        }
        Ok(())
    }

    #[inline(always)]
    fn step(
        &mut self,
        routines: &Routines,
        instruction: &Instruction,
        address: Address,
    ) -> Result<Next, Undefined> {
        let branch = |truth| match truth {
            Truth::Yes => instruction.next,
            Truth::No => instruction.otherwise,
            Truth::Unsure => instruction.unsure,
        };
        Ok(Ok(match &instruction.action {
            Action::Switch(operand, table) => {
                table[operand.head(&self.registers[self.base..]).index()]
            }
            Action::Is(operand, wanted) => {
                let head = operand.head(&self.registers[self.base..]);
                branch((head == *wanted || head == Constructor::ERROR).into())
            }
            Action::Equal(left, right) => branch(self.equal(left, right)?),
            Action::Call(call) => {
                let entry = &routines.entries[call.judgment];
                let mut start = entry.address;
                if call.is_plain && !entry.routes.is_empty() {
                    let subject = call.inputs[entry.input].copy(&self.registers[self.base..]);
                    let route = &entry.routes[subject.head().index()];
                    if let Some(leaf) = &route.leaf
                        && self.answer(leaf, &call.inputs, subject)?
                    {
                        return Ok(Ok(self.past_test(routines, instruction.next)));
                    }
                    start = route.address;
                }
                let base = self.push_all(&call.inputs)?;
                self.frames.push(Frame {
                    call: address,
                    next: instruction.next,
                    base: self.base as u32,
                    failed: self.failed,
                });
                (self.base, self.failed) = (base, false);
                return Ok(self.enter(routines, call, instruction.site).map(|()| start));
            }
            Action::TailCall(call) => {
                self.replace_frame(&call.inputs)?;
                self.count(instruction.site.rule);
                let entry = &routines.entries[call.judgment];
                let route = self
                    .registers
                    .get(self.base + entry.input)
                    .and_then(|it| entry.routes.get(it.head().index()));
                let start = route.map_or(entry.address, |route| route.address);
                return Ok(self.enter(routines, call, instruction.site).map(|()| start));
            }
            Action::Return(outputs) => {
                if self.failed || self.recorder.is_some() {
                    let first = self.push_all(outputs)?;
                    self.conclude(instruction.site, first);
                } else {
                    self.replace_frame(outputs)?;
                }
                if instruction.next != 0 {
                    self.choices.pop();
                }
                self.last_rule = Some(instruction.site.rule);
                self.count(instruction.site.rule);
                let next = self.leave();
                self.past_test(routines, next)
            }
            Action::Lookup(context, key) => branch(self.lookup(context, key)?),
            Action::Decide(condition, left, right) => branch(self.decide(*condition, left, right)?),
            Action::Push(value) => {
                let value = self.term(value)?;
                self.registers.push(value);
                instruction.next
            }
            Action::Pop => {
                self.registers.pop();
                instruction.next
            }
            Action::Fresh => {
                self.registers.push(self.primitives.unknowns.fresh());
                instruction.next
            }
            Action::Read(sort) => branch(self.read(*sort).into()),
            Action::Write(value) => {
                let value = self.term(value)?;
                if !self.write(&value) {
                    return Ok(Err(self.stop(routines, Limit::OutputClosed, instruction.site)));
                }
                instruction.next
            }
            Action::Attempt => {
                self.attempt(instruction.otherwise);
                instruction.next
            }
            Action::Commit => {
                self.choices.pop();
                instruction.next
            }
            Action::Split(subject) => match &mut self.share {
                // Within an attempt, a failure is no fault but a choice, which both must make.
                Some(share) if !share.is_alone && self.choices.is_empty() => {
                    match share.assign(subject.copy(&self.registers[self.base..]).span()) {
                        Owner::Other => instruction.next,
                        Owner::Both => instruction.otherwise,
                        Owner::This => instruction.unsure,
                    }
                }
                _ => instruction.otherwise,
            },
            Action::Rejoin => {
                self.share.iter_mut().for_each(|share| share.is_alone = false);
                instruction.next
            }
            Action::Fail => return Ok(self.fail(routines, instruction)),
            Action::NoRule(judgment) => return Ok(self.no_rule(routines, *judgment)),
            Action::Undecided => self.undecided(instruction.site),
        }))
    }

    /// Most calls are followed by a test of what they gave. Making it here saves a dispatch.
    #[inline(always)]
    fn past_test(&self, routines: &Routines, address: Address) -> Address {
        match routines.instructions.get(address as usize) {
            Some(Instruction {
                action: Action::Is(Operand::Register(register), wanted),
                next,
                ..
            }) if self.registers[self.base + *register as usize].head() == *wanted => *next,
            _ => address,
        }
    }

    #[inline(always)]
    fn count(&mut self, rule: RuleId) {
        if let Some(uses) = self.uses.get_mut(rule.0 as usize) {
            *uses += 1;
        }
    }

    #[inline(always)]
    fn term(&mut self, operand: &Operand) -> Result<Term<'a>, Undefined> {
        operand.term(&mut self.registers[self.base..], &mut self.primitives)
    }

    /// Pushes all the operands or none, and says where they start.
    #[inline(always)]
    fn push_all(&mut self, operands: &[Operand]) -> Result<usize, Undefined> {
        let first = self.registers.len();
        for operand in operands {
            let term = self.term(operand).inspect_err(|_| self.registers.truncate(first))?;
            self.registers.push(term);
        }
        Ok(first)
    }

    /// Makes the operands the current frame's only registers.
    #[inline(always)]
    fn replace_frame(&mut self, operands: &[Operand]) -> Result<(), Undefined> {
        // Moving terms through memory stalls the processor, so the usual counts avoid it.
        match operands {
            [only] => {
                let only = self.term(only)?;
                self.registers.truncate(self.base);
                self.registers.push(only);
            }
            [first, second] => {
                let (first, second) = (self.term(first)?, self.term(second)?);
                self.registers.truncate(self.base);
                self.registers.push(first);
                self.registers.push(second);
            }
            _ => {
                let first = self.push_all(operands)?;
                self.keep_from(first);
            }
        }
        Ok(())
    }

    /// Gives a leaf's outputs, unless its lookup fails or the fuel is nearly gone.
    #[inline(always)]
    fn answer(
        &mut self,
        leaf: &Leaf,
        inputs: &[Operand],
        subject: Term<'a>,
    ) -> Result<bool, Undefined> {
        if self.fuel <= TRACED {
            return Ok(false);
        }
        if let Some(context) = leaf.lookup {
            let context =
                inputs[context].borrow(&self.registers[self.base..]).and_then(Term::context);
            let key = subject.atom().filter(|key| key.head != Constructor::ERROR);
            let Some(found) = context.zip(key).and_then(|(context, key)| context.get(key)) else {
                return Ok(false);
            };
            self.registers.push(found.value.clone());
        }
        for output in &leaf.outputs {
            let output = match *output {
                Answer::Atom(atom) => atom.into(),
                Answer::Subject => subject.clone(),
                Answer::Input(input) => self.term(&inputs[input])?,
            };
            self.registers.push(output);
        }
        (self.fuel, self.last_rule) = (self.fuel - 1, Some(leaf.rule));
        self.count(leaf.rule);
        Ok(true)
    }

    /// Drops the current frame's registers below `first`.
    #[inline(always)]
    fn keep_from(&mut self, first: usize) {
        let count = self.registers.len() - first;
        for index in 0..count {
            self.registers.swap(self.base + index, first + index);
        }
        self.registers.truncate(self.base + count);
    }

    #[inline(always)]
    fn enter(&mut self, routines: &Routines, call: &Call, site: Site) -> Result<(), Box<Ending>> {
        self.last_call = Some(site);
        if self.fuel <= self.next_watch {
            self.watch_limits(routines, call.judgment, site)?;
        }
        self.fuel -= 1;
        Ok(())
    }

    #[inline(always)]
    fn leave(&mut self) -> Address {
        let Some(frame) = self.frames.pop() else { return DONE };
        (self.base, self.failed) = (frame.base as usize, frame.failed);
        frame.next
    }
}
