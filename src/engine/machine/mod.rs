//! The fast path: runs the rules of judgments, compiled to one decision graph each.
//!
//! A premise that rules share is derived once. The machine keeps its own stack, and reuses a frame
//! for a rule's last premise.
//!
//! Invariant: a frame's registers start with its judgment's inputs. A return leaves the outputs in
//! their place, which is where the caller's plan expects them.

mod cache;
mod calls;
mod code;
mod compile;
mod conditions;
mod cycles;
mod dispatch;
mod halves;
mod operand;
mod record;
mod recovery;
mod specialise;
mod stopping;

pub(crate) use cache::Code;
use code::{Action, Address, Instruction, Routines, Site};
use conditions::PremiseUse;
pub(crate) use conditions::Uncertainty;
use cycles::Watch;
pub(crate) use halves::Half;
use halves::Owner;
use operand::Operand;
use record::Recorder;
use specialise::Specialiser;
use typed_arena::Arena;

use super::console::Streams;
use super::derivation::Builder;
use super::{
    Budget, Ending, Engine, Failure, Limit, Mode, Node, Outcome, Primitives, Specialising, Truth,
    Undefined,
};
use crate::core::builtin::Test;
use crate::core::rules::{RuleId, RuleSet};
use crate::core::term::{Constructor, Term, bytes_in_use};
use crate::limits;
use crate::text::Span;

pub(crate) struct Machine<'m, 'a> {
    rules: &'a RuleSet,
    primitives: Primitives<'m, 'a>,
    code: &'a Code,
    nodes: &'a Arena<Node<'a>>,
    streams: &'m mut dyn Streams,
    /// How many words of input have been read.
    position: usize,
    /// What has been written by rules that may yet be taken back.
    output: String,
    /// How many bytes have been written before that.
    flushed: usize,
    /// How often each rule was applied, or nothing if this is no test.
    uses: &'m mut [u64],
    mode: Mode,
    recorder: Option<Recorder<'a>>,
    half: Option<&'m mut Half>,
    budget: Budget,
    fuel: u64,
    /// The fuel at which to look at the limits again.
    next_limit_check: u64,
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
    /// The tests that wait for their types to be inferred.
    postponed: Vec<(PremiseUse, Test, [Term<'a>; 2])>,
    /// Those of them that an earlier pass found false.
    refuted: Vec<PremiseUse>,
    uncertainty: Uncertainty,
    /// Why the relation that was asked last does not hold, until that is reported.
    searched: Option<Box<Failure<'a>>>,
    /// The last calls before the fuel ran out, each with its depth and its phrase.
    last_calls: Vec<(Site, usize, Option<Span>)>,
    /// The step from which the specialiser is offered each goal.
    specialises_from: u64,
    specialiser: Option<Box<Specialiser<'a>>>,
    watch: Watch<'a>,
    /// How many steps the console has been told of.
    reported: u64,
}

/// A rule that waits for a premise.
#[derive(Clone, Copy)]
struct Frame {
    call: Address,
    /// Where it goes on.
    next: Address,
    base: u32,
    failed: bool,
    /// Whether the goal that it waits for is being watched. See `cycles`.
    is_watched: bool,
}

impl Frame {
    #[inline(always)]
    fn new(call: Address, next: Address, base: usize, failed: bool) -> Self {
        Self { call, next, base: base as u32, failed, is_watched: false }
    }
}

/// What the machine does next: run an instruction, or end.
type Next = Result<Address, Box<Ending>>;

/// The address that the goal's own frame returns to.
const DONE: Address = Address::MAX;

/// How many of the last calls are kept, to say what looped.
const TRACED_CALLS: u64 = 200;

/// A run of fewer steps is over before specialising could pay.
const WARM_UP: u64 = 1 << 15;

impl<'m, 'a> Machine<'m, 'a> {
    pub fn new(
        engine: &'m mut Engine<'_, 'a>,
        streams: &'m mut dyn Streams,
        mode: Mode,
        budget: Budget,
    ) -> Self {
        let Engine { rules, code, names, variables, nodes, uses } = engine;
        variables.has_met_generalised = false;
        // Traces neither record rules nor count them.
        let specialises_from = match mode.specialising {
            _ if mode.record || !uses.is_empty() => u64::MAX,
            Specialising::Always => 0,
            Specialising::InLongRuns if mode.is_run => WARM_UP,
            Specialising::InLongRuns | Specialising::Never => u64::MAX,
        };
        Self {
            rules,
            primitives: Primitives::new(&rules.grammar, names, variables, mode.record),
            code,
            nodes,
            streams,
            position: 0,
            output: String::new(),
            flushed: 0,
            watch: Watch::new(!uses.is_empty()),
            uses,
            mode,
            recorder: mode.record.then(|| Recorder::new(rules, Builder::new(nodes, budget.nodes))),
            half: None,
            budget,
            fuel: budget.steps,
            next_limit_check: budget.steps,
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
            postponed: Vec::new(),
            refuted: Vec::new(),
            uncertainty: Uncertainty::default(),
            searched: None,
            last_calls: Vec::new(),
            specialises_from,
            specialiser: None,
            reported: 0,
        }
    }

    /// Leaves half of the work to another machine.
    pub fn sharing(self, half: &'m mut Half) -> Self {
        Self { half: Some(half), ..self }
    }

    /// Has some tests fail that would otherwise be postponed.
    pub fn refuting(self, refuted: Vec<PremiseUse>) -> Self {
        Self { refuted, ..self }
    }

    pub fn derive(mut self, goal: &Term<'a>) -> (Outcome<'a>, Uncertainty) {
        let root = self.rules.grammar.judgment(goal.head()).unwrap_or_default();
        self.registers
            .extend(self.rules.judgments[root].inputs.iter().map(|&slot| goal.child(slot)));
        let subject = self.subject_among(root, &self.registers).cloned();
        if let Some((recorder, span)) =
            self.recorder.as_mut().zip(subject.as_ref().and_then(Term::span))
        {
            recorder.expect(span.range().len());
        }
        let start = self.primitives.variables.mark();
        let ending = match self.code.get(self.rules, root, self.mode, self.half.is_some()) {
            Some(_) if self.is_too_large_to_record() => Some(Ending::at(Limit::Phrases)),
            Some(routines) => {
                self.run(routines, routines.dispatches[root].address).err().map(|ending| *ending)
            }
            None => Some(Ending::at(Limit::Instructions)),
        };
        self.choices.clear();
        self.flush();
        let is_too_large =
            || self.primitives.variables.check_sizes(start, &self.registers).is_err();
        let ending = ending.or_else(|| is_too_large().then(|| Ending::at(Limit::TypeSize)));
        let outputs =
            if ending.is_none() { std::mem::take(&mut self.registers) } else { Vec::new() };
        let ending = ending.unwrap_or_else(|| self.verdict(&outputs, goal, subject));
        if !matches!(ending, Ending::Stopped { .. }) {
            self.decide_postponed();
        }
        let variables = &self.primitives.variables;
        self.uncertainty.may_have_missed |=
            variables.has_met_generalised || variables.may_have_missed;
        let recorder = self.recorder.filter(|_| !matches!(ending, Ending::Stopped { .. }));
        (
            Outcome {
                ending,
                outputs,
                failures: self.failures,
                derivation: recorder.and_then(Recorder::finish),
                obligations: Vec::new(),
                specialised_steps: self.specialiser.map_or(0, |specialiser| specialiser.steps),
                has_overflowed: false,
            },
            self.uncertainty,
        )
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
            Action::Narrow(operand, sort) => branch(self.is_of(operand, *sort, instruction)?),
            Action::Equal(left, right) => branch(self.equal(left, right, instruction)?),
            Action::Call(call) => {
                let dispatch = &routines.dispatches[call.judgment];
                let mut start = dispatch.address;
                if call.is_plain && !dispatch.routes.is_empty() {
                    let subject = call.inputs[dispatch.input].copy(&self.registers[self.base..]);
                    let route = &dispatch.routes[subject.head().index()];
                    if let Some(leaf) = &route.leaf
                        && self.run_leaf(leaf, &call.inputs, subject)?
                    {
                        return Ok(Ok(self.skip_passed_test(routines, instruction.next)));
                    }
                    start = route.address;
                }
                let base = self.push_all(&call.inputs)?;
                self.frames.push(Frame::new(address, instruction.next, self.base, self.failed));
                (self.base, self.failed) = (base, false);
                return Ok(self.enter(routines, call, instruction.site, start));
            }
            Action::TailCall(call) => {
                self.replace_frame(&call.inputs)?;
                self.count(instruction.site.rule);
                let dispatch = &routines.dispatches[call.judgment];
                let route = self
                    .registers
                    .get(self.base + dispatch.input)
                    .and_then(|subject| dispatch.routes.get(subject.head().index()));
                let start = route.map_or(dispatch.address, |route| route.address);
                return Ok(self.enter(routines, call, instruction.site, start));
            }
            Action::Return(outputs) => {
                if self.failed || self.recorder.is_some() {
                    let first = self.push_all(outputs)?;
                    self.conclude(instruction.site, first);
                } else {
                    self.replace_frame(outputs)?;
                }
                if instruction.next != 0 {
                    self.commit(instruction.site);
                }
                self.last_rule = Some(instruction.site.rule);
                self.count(instruction.site.rule);
                let next = self.leave();
                self.skip_passed_test(routines, next)
            }
            Action::Lookup(context, key) => branch(self.lookup(context, key)?),
            Action::Decide(test, operands) => branch(self.decide(*test, operands, instruction)?),
            Action::Search(goal) => return self.search(routines, goal, instruction),
            Action::Push(value) => {
                let value = self.term(value)?;
                self.registers.push(value);
                instruction.next
            }
            Action::Pop => {
                self.registers.pop();
                instruction.next
            }
            Action::Fresh(sort) => {
                self.registers.push(self.primitives.variables.fresh(*sort));
                instruction.next
            }
            Action::Read(sort) => branch(self.read(*sort).into()),
            Action::Write(value) => {
                let value = self.term(value)?;
                self.primitives.write(&value, &mut self.output);
                if !self.flush() {
                    return Ok(Err(self.stop(routines, Limit::OutputClosed, instruction.site)));
                }
                instruction.next
            }
            Action::Attempt { is_between_rules } => {
                self.attempt(instruction.otherwise, *is_between_rules);
                instruction.next
            }
            Action::Commit => {
                self.commit(instruction.site);
                instruction.next
            }
            Action::Split(subject) => match &mut self.half {
                // Within an attempt, a failure is no fault but a choice, which both must make.
                Some(half) if !half.is_alone && self.choices.is_empty() => {
                    match half.assign(subject.copy(&self.registers[self.base..]).span()) {
                        Owner::Other => instruction.next,
                        Owner::Both => instruction.otherwise,
                        Owner::This => instruction.unsure,
                    }
                }
                _ => instruction.otherwise,
            },
            Action::Rejoin => {
                self.half.iter_mut().for_each(|half| half.is_alone = false);
                instruction.next
            }
            Action::UnlessFailed => branch((!self.failed).into()),
            Action::Fail => return Ok(self.fail(routines, instruction)),
            Action::NoRule(judgment) => return Ok(self.no_rule(routines, *judgment)),
            Action::Undecided => self.undecided(instruction.site),
        }))
    }

    /// Most calls are followed by a test of what they gave. Making it here saves a dispatch.
    #[inline(always)]
    fn skip_passed_test(&self, routines: &Routines, address: Address) -> Address {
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
}
