//! Finds a goal that is asked again before it is answered. The machine would go on so for ever.
//!
//! It is watched for a short while, each time that the run has doubled in length. So looking costs
//! little, and a cycle is found in a time that grows with its length.
//!
//! Invariant: no run that can end is stopped. Nor is one that goes on reading or writing.

use super::Machine;
use crate::core::equality::{Equality, Parts};
use crate::core::term::{Binding, Context, Term};

/// The steps before the first watch: a few milliseconds.
const FIRST_WATCH: u64 = 1 << 20;

/// The same in a test, which has little fuel and often loops.
const FIRST_WATCH_IN_TESTS: u64 = 64;

/// The steps that the shortest watch lasts for.
const SHORTEST: u64 = 40;

/// A watch lasts for one in so many of the steps so far.
const SHARE: u64 = 256;

/// To compare so many terms takes about as long as a step that is watched.
const CHEAP_COMPARISON: u64 = 16;

pub(super) struct Watch<'a> {
    /// The step at which the next watch starts, or at which this one did.
    start: u64,
    /// How many terms this watch has compared, which counts towards its length.
    compared: u64,
    goal: Option<Watched<'a>>,
    pub has_found_cycle: bool,
}

/// A goal that has not been answered, for as long as the frame below it is marked.
struct Watched<'a> {
    judgment: usize,
    inputs: Vec<Term<'a>>,
    depth: usize,
    /// How much had been read and written.
    streams: [usize; 2],
}

/// Compares contexts by all that a rule can find out, with `size` and `close` too.
struct WithScopes {
    /// Terms with more parts than this are taken to differ, until a longer watch.
    most_parts: u64,
}

impl Watch<'_> {
    pub fn new(is_test: bool) -> Self {
        Self::starting_at(if is_test { FIRST_WATCH_IN_TESTS } else { FIRST_WATCH })
    }

    fn starting_at(start: u64) -> Self {
        Self { start, compared: 0, goal: None, has_found_cycle: false }
    }
}

impl<'a> Machine<'_, 'a> {
    /// Called on entering a judgment. Says whether it must be called for the next one too.
    pub(super) fn watch(&mut self, judgment: usize) -> bool {
        let Some(watched) = self.steps().checked_sub(self.watch.start) else { return false };
        if self.watch.has_found_cycle {
            return true;
        }
        let length = (self.watch.start / SHARE).max(SHORTEST);
        if self.watch.goal.is_none() {
            self.watch.start = self.steps();
        } else if watched + self.watch.compared > length {
            self.watch = Watch::starting_at(self.watch.start.saturating_mul(2));
            return false;
        }
        let inputs = &self.registers[self.base..];
        let streams = [self.position, self.flushed + self.output.len()];
        let is_waiting = |depth: usize| {
            depth == 0 || self.frames.get(depth - 1).is_some_and(|frame| frame.is_watched)
        };
        match &self.watch.goal {
            Some(goal) if is_waiting(goal.depth) && goal.streams == streams => {
                let mut equality = Equality::new(&self.rules.grammar);
                let is_same = |(own, other): (&Term<'a>, _)| {
                    own.is_ground()
                        && WithScopes { most_parts: length }.agree(&mut equality, own, other)
                };
                self.watch.has_found_cycle =
                    goal.judgment == judgment && goal.inputs.iter().zip(inputs).all(is_same);
                self.watch.compared += equality.steps.saturating_sub(CHEAP_COMPARISON);
            }
            _ => {
                let (inputs, depth) = (inputs.to_vec(), self.frames.len());
                self.watch.goal = Some(Watched { judgment, inputs, depth, streams });
                self.frames.last_mut().into_iter().for_each(|frame| frame.is_watched = true);
            }
        }
        true
    }
}

impl<'a> Parts<'a> for WithScopes {
    fn agree(&mut self, equality: &mut Equality<'a>, left: &Term<'a>, right: &Term<'a>) -> bool {
        if equality.steps > self.most_parts || left.size() != right.size() {
            return false;
        }
        let Some((own, other)) = left.context().zip(right.context()).filter(|_| !left.is(right))
        else {
            return equality.compare(left, right, self);
        };
        let declared = |context: &Context<'a>, key| -> Vec<Binding<'a>> {
            let hidden = |binding: &Binding<'a>| binding.declaration.hidden.clone();
            std::iter::successors(context.get(key).cloned(), hidden).collect()
        };
        (own.size(), own.level()) == (other.size(), other.level())
            && u64::from(own.size()) <= self.most_parts
            && equality.compare(left, right, self)
            && own.keys_that_may_differ(other).into_iter().all(|key| {
                let [own, other] = [own, other].map(|context| declared(context, key));
                own.len() == other.len()
                    && own.iter().zip(&other).all(|(own, other)| {
                        own.declaration.level == other.declaration.level
                            && self.agree(equality, &own.value, &other.value)
                    })
            })
    }
}
