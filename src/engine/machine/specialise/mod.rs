//! Specialises the rules to the program in hand, while it runs.
//!
//! Most of the machine's work is the same each time that it comes to a phrase: choosing rules,
//! making frames, and building terms that the next rule takes apart. The `tracer` does that once,
//! and keeps the rest as a *trace* of steps. Where a step finds other data than it was traced with,
//! another trace starts. The traces from one goal are its *routine*.
//!
//! Invariant: each trace starts at a [`Point`], from which the machine's own frames can be rebuilt.
//! So all that is rare, such as failing, reading and reaching a limit, is left to the machine, and
//! comes out as it always does.

mod calls;
mod state;
mod step;
mod tracer;
mod values;

use rustc_hash::{FxHashMap, FxHashSet};
use state::{State, Tally};
use step::{Label, Step, vacant};
use tracer::{TRACE_FUEL, Tracer};

use super::code::{Address, Routines};
use super::{Machine, Next, TRACED_CALLS};
use crate::core::rules::RuleSet;
use crate::core::term::{Term, bytes_in_use};
use crate::engine::{Ending, Limit, Specialising};

/// Steps after which the machine takes over, to check the limits.
const SLICE: u64 = 1 << 15;

/// Tracing is slow, so after the first points, each must be earned by this many steps of the run.
const STEPS_PER_POINT: u64 = 256;
const FIRST_POINTS: u64 = 1_000;

/// Each takes up to a few kilobytes.
const MOST_POINTS: u64 = 50_000;

/// About how many steps the machine takes in the time that it takes to enter and leave a routine.
const ENTRY_COST: i64 = 16;

/// How many steps may be lost in that way before the machine goes on alone for a slice.
const PATIENCE: i64 = 512;

pub(super) struct Specialiser<'a> {
    rules: &'a RuleSet,
    /// Whether each judgment can come to ask itself.
    is_recursive: Vec<bool>,
    points: Vec<Point<'a>>,
    /// The first point of each goal's routine.
    routines: FxHashMap<Goal, Label>,
    /// The goals that the machine has come to.
    offered: FxHashSet<Goal>,
    /// The goals at which cycles are cut, which are always called.
    loops: FxHashSet<Goal>,
    /// A routine's slots start after those that its caller still needs.
    slots: Vec<Term<'a>>,
    /// The most slots that a routine uses.
    width: usize,
    callers: Vec<Caller>,
    patience: i64,
    /// How many steps the traces have taken.
    pub steps: u64,
}

/// A judgment, with a hash of the phrases that it is asked about. That only picks a routine, which
/// checks for itself whatever it relies on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Goal {
    judgment: usize,
    phrases: usize,
    /// Whether they are all inside terms that rules built.
    is_closure: bool,
}

struct Point<'a> {
    /// What follows it, once it has been reached.
    trace: Option<Trace<'a>>,
    state: Box<State<'a>>,
    /// The first point of its routine.
    routine: Label,
    /// If it is that point, how many instructions the routine has traced.
    instructions: usize,
}

struct Trace<'a> {
    steps: Vec<Step<'a>>,
    end: End,
}

#[derive(Clone, Copy)]
struct End {
    tally: Tally,
    transfer: Transfer,
}

/// Inputs and outputs are in the callee's first slots.
#[derive(Clone, Copy)]
enum Transfer {
    Jump(Label),
    Call {
        callee: Label,
        /// How many slots the caller keeps.
        width: usize,
        waiting: Label,
        next: Label,
    },
    Return,
    /// To the machine.
    Leave(Label),
}

struct Caller {
    base: usize,
    waiting: Label,
    next: Label,
}

impl Goal {
    /// Looks at each input, and at the children of one that a rule built, such as a closure.
    fn new(judgment: usize, inputs: &[Term<'_>]) -> Self {
        let is_compound = |term: &Term<'_>| matches!(term, Term::Phrase(_)) && term.arity() > 0;
        let mut phrases = 0usize;
        for input in inputs {
            let (parts, head) = match input {
                Term::Built(built) => (built.children(), input.head().index()),
                _ => (std::slice::from_ref(input), 0),
            };
            for part in parts.iter().filter(|part| is_compound(part)) {
                phrases = phrases.rotate_left(17) ^ part.address().unwrap_or_default() ^ head;
            }
        }
        let is_closure = phrases != 0 && !inputs.iter().any(is_compound);
        Self { judgment, phrases, is_closure }
    }

    fn has_phrases(self) -> bool {
        self.phrases != 0
    }
}

impl<'a> Specialiser<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        let is_recursive = |judgment: usize| {
            let users = rules.reachable(judgment).into_iter().flat_map(|user| rules.rules_of(user));
            let mut premises = users.flat_map(|rule| &rule.premises);
            premises.any(|premise| rules.grammar.judgment(premise.form) == Some(judgment))
        };
        Self {
            rules,
            is_recursive: (0..rules.judgments.len()).map(is_recursive).collect(),
            points: Vec::new(),
            routines: FxHashMap::default(),
            offered: FxHashSet::default(),
            loops: FxHashSet::default(),
            slots: Vec::new(),
            width: 0,
            callers: Vec::new(),
            patience: PATIENCE,
            steps: 0,
        }
    }

    /// Takes over a judgment that the machine has just entered, and whose first instruction is
    /// `start`. Says where the machine goes on.
    pub fn enter(
        &mut self,
        machine: &mut Machine<'_, 'a>,
        routines: &Routines,
        judgment: usize,
        start: Address,
    ) -> Next {
        let (fuel, inputs) = (machine.fuel, &machine.registers[machine.base..]);
        // Each step makes one frame at most, so no limit is passed above this much fuel.
        let room = machine.depth.saturating_sub(machine.frames.len()) as u64;
        let floor = fuel.saturating_sub(SLICE.min(room)).max(TRACED_CALLS) + TRACE_FUEL;
        let goal = Goal::new(judgment, inputs);
        let mut next = Ok(start);
        if fuel >= floor
            && !machine.failed
            && inputs.iter().all(|input| input.is_ground() && !input.has_error())
            && (self.routines.contains_key(&goal) || self.is_hot(goal, machine))
        {
            let label = self.routine(routines, goal, inputs.len());
            self.widen(0, inputs.len());
            let inputs = machine.registers.drain(machine.base..);
            self.slots.iter_mut().zip(inputs).for_each(|(slot, input)| *slot = input);
            next = self.run(machine, routines, label, floor).map(|stop| match stop {
                Some((label, base)) => self.leave(machine, routines, label, base),
                None => {
                    let outputs = &mut self.slots[..self.rules.judgments[judgment].outputs.len()];
                    let outputs = outputs.iter_mut().map(|slot| std::mem::replace(slot, vacant()));
                    machine.registers.extend(outputs);
                    machine.leave()
                }
            });
        }
        let steps = fuel - machine.fuel;
        self.steps += steps;
        self.patience = (self.patience + steps as i64 - ENTRY_COST).min(PATIENCE);
        if self.patience < 0 {
            (self.patience, machine.specialises_from) = (PATIENCE, machine.steps() + SLICE);
        }
        machine.next_limit_check = machine.fuel;
        next
    }

    /// Runs traces until the first routine returns, or up to a point for the machine to go on from,
    /// which it gives with the base of its slots.
    fn run(
        &mut self,
        machine: &mut Machine<'_, 'a>,
        routines: &Routines,
        mut label: Label,
        floor: u64,
    ) -> Result<Option<(Label, usize)>, Box<Ending>> {
        let mut base = 0;
        'traces: while machine.fuel >= floor && bytes_in_use() <= machine.most_bytes {
            let end = match &self.points[label].trace {
                Some(trace) => {
                    let slots = &mut self.slots[base..];
                    for step in &trace.steps {
                        if let Err(exit) =
                            step.run(slots, &mut machine.primitives, &mut machine.output)
                        {
                            label = exit;
                            continue 'traces;
                        }
                    }
                    trace.end
                }
                None if self.may_trace(machine) => self.trace(machine, routines, label, base),
                None => break,
            };
            end.tally.charge(machine);
            if !machine.output.is_empty() && !machine.flush() {
                return Err(Box::new(Ending::at(Limit::OutputClosed)));
            }
            match end.transfer {
                Transfer::Jump(callee) => label = callee,
                Transfer::Call { callee, width, waiting, next } => {
                    self.callers.push(Caller { base, waiting, next });
                    (base, label) = (base + width, callee);
                    self.widen(base, 0);
                }
                Transfer::Return => match self.callers.pop() {
                    Some(caller) => (base, label) = (caller.base, caller.next),
                    None => return Ok(None),
                },
                Transfer::Leave(point) => return Ok(Some((point, base))),
            }
        }
        Ok(Some((label, base)))
    }

    /// Tracing a phrase that runs only once would be a waste.
    fn is_hot(&mut self, goal: Goal, machine: &Machine<'_, 'a>) -> bool {
        self.may_trace(machine)
            && (machine.mode.specialising == Specialising::Always || !self.offered.insert(goal))
    }

    fn may_trace(&self, machine: &Machine<'_, 'a>) -> bool {
        (self.points.len() as u64)
            < MOST_POINTS.min(FIRST_POINTS + machine.steps() / STEPS_PER_POINT)
    }

    /// Traces what follows a point, which also runs it.
    #[cold]
    fn trace(
        &mut self,
        machine: &mut Machine<'_, 'a>,
        routines: &Routines,
        label: Label,
        base: usize,
    ) -> End {
        let Point { state, routine, .. } = &self.points[label];
        let (state, routine) = (State::clone(state), *routine);
        let Machine { primitives, output, .. } = machine;
        let (steps, held) = (Vec::new(), Vec::new());
        let tracer = Tracer {
            specialiser: self,
            routines,
            primitives,
            output,
            base,
            routine,
            state,
            steps,
            held,
        };
        let trace = tracer.trace();
        self.points[label].trace.insert(trace).end
    }

    fn leave(
        &mut self,
        machine: &mut Machine<'_, 'a>,
        routines: &Routines,
        label: Label,
        base: usize,
    ) -> Address {
        for Caller { base, waiting, .. } in self.callers.drain(..) {
            self.points[waiting].state.restore(machine, routines, &mut self.slots[base..], true);
        }
        let state = &self.points[label].state;
        state.restore(machine, routines, &mut self.slots[base..], false);
        state.tally.charge(machine);
        state.activations[state.activations.len() - 1].address
    }

    /// The first point of a goal's routine.
    fn routine(&mut self, routines: &Routines, goal: Goal, inputs: usize) -> Label {
        if let Some(&label) = self.routines.get(&goal) {
            return label;
        }
        let (label, address) = (self.points.len(), routines.dispatches[goal.judgment].address);
        self.routines.insert(goal, label);
        self.point(0, State::entering(goal, address, inputs), label)
    }

    fn point(&mut self, base: usize, state: State<'a>, routine: Label) -> Label {
        self.widen(base, state.slots.len());
        self.points.push(Point { trace: None, state: Box::new(state), routine, instructions: 0 });
        self.points.len() - 1
    }

    /// Makes room for any routine to start at `base`, and for one of this `width`.
    #[inline]
    fn widen(&mut self, base: usize, width: usize) {
        self.width = self.width.max(width);
        if self.slots.len() < base + self.width {
            self.slots.resize(base + self.width, vacant());
        }
    }
}
