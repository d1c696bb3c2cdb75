//! Stops the machine at a limit, and finds what it was working on.

use super::code::{Address, Routines, Site};
use super::specialise::Specialiser;
use super::{Machine, Next, TRACED_CALLS};
use crate::core::rules::RuleId;
use crate::core::term::{Term, bytes_in_use};
use crate::engine::{Ending, Limit};
use crate::limits;

/// Steps between two checks of the limits. Only the fuel is exact.
const LIMIT_CHECK_INTERVAL: u64 = 64;

/// Steps between two reports of progress.
const PROGRESS_INTERVAL: u64 = 1 << 16;

impl Machine<'_, '_> {
    /// Called when the registers hold the goal's inputs.
    pub(super) fn is_too_large_to_record(&self) -> bool {
        let is_too_large = |input: &Term<'_>| matches!(input, Term::Phrase(program) if program.descendants().nth(limits::RECORDED_PHRASES).is_some());
        self.recorder.is_some() && self.registers.iter().any(is_too_large)
    }

    /// How many steps have been taken.
    pub(super) fn steps(&self) -> u64 {
        self.budget.steps - self.fuel
    }

    /// Enters a judgment, whose first instruction is `start`, with all that is done now and then.
    #[cold]
    pub(super) fn pause(
        &mut self,
        routines: &Routines,
        judgment: usize,
        site: Site,
        start: Address,
    ) -> Next {
        let is_watching = self.mode.is_run && self.watch(judgment);
        if self.watch.has_found_cycle {
            // The last calls show where the loop is, as when the fuel runs out. No test says where.
            self.fuel = self.fuel.min(if self.uses.is_empty() { TRACED_CALLS } else { 0 });
        } else if self.steps() - self.reported >= PROGRESS_INTERVAL {
            self.streams.progress(self.steps() - self.reported);
            self.reported = self.steps();
        }
        self.check_limits(routines, judgment, site)?;
        self.fuel -= 1;
        if is_watching {
            self.next_limit_check = self.fuel;
        }
        if is_watching || self.steps() < self.specialises_from {
            return Ok(start);
        }
        let mut specialiser =
            self.specialiser.take().unwrap_or_else(|| Box::new(Specialiser::new(self.rules)));
        let next = specialiser.enter(self, routines, judgment, start);
        self.specialiser = Some(specialiser);
        next
    }

    fn check_limits(
        &mut self,
        routines: &Routines,
        judgment: usize,
        site: Site,
    ) -> Result<(), Box<Ending>> {
        let recorded = self.recorder.as_ref().map(|recorder| recorder.count() + self.frames.len());
        let values = (bytes_in_use() + self.output.len() + limits::VALUE_BYTES)
            .saturating_sub(self.most_bytes);
        let limit = if self.fuel == 0 && self.watch.has_found_cycle {
            Limit::Cycle
        } else if self.fuel == 0 {
            Limit::Steps(self.budget.steps)
        } else if self.frames.len() > self.depth {
            Limit::Depth(self.depth)
        } else if recorded.is_some_and(|steps| steps > self.budget.nodes) {
            Limit::Nodes(self.budget.nodes)
        } else if values > limits::VALUE_BYTES + self.leeway(judgment) {
            Limit::Values
        } else if recorded
            .is_some_and(|steps| limits::proof_bytes(steps, values) > limits::PROOF_BYTES)
        {
            Limit::ProofSize
        } else if !self.flush() {
            Limit::OutputClosed
        } else {
            self.next_limit_check =
                self.fuel.saturating_sub(LIMIT_CHECK_INTERVAL).max(TRACED_CALLS);
            if self.fuel <= TRACED_CALLS {
                let span =
                    self.subject_among(judgment, &self.registers[self.base..]).and_then(Term::span);
                self.last_calls.push((site, self.frames.len(), span));
            }
            return Ok(());
        };
        Err(self.stopped(routines, limit, judgment, site))
    }

    /// Bytes by which a run may pass the limit on values, so as to stop at a phrase of the program.
    fn leeway(&self, judgment: usize) -> usize {
        let subject = || self.subject_among(judgment, &self.registers[self.base..]);
        if self.mode.is_run && subject().and_then(Term::span).is_none() { 1 << 16 } else { 0 }
    }

    /// Whether a site tells which rule is in use. A premise that rules share is asked before the
    /// choice.
    pub(super) fn is_chosen(&self, site: Site) -> bool {
        let own = self.rules.rule(site.rule);
        let mut others =
            self.rules.judgments[own.judgment].rules.iter().filter(|&&other| other != site.rule);
        others.all(|&other| !self.rules.rule(other).plan.shares(&own.plan, site.premise as usize))
    }

    #[cold]
    pub(super) fn stop(&self, routines: &Routines, limit: Limit, site: Site) -> Box<Ending> {
        self.stopped(routines, limit, self.rules.rule(site.rule).judgment, site)
    }

    fn stopped(
        &self,
        routines: &Routines,
        limit: Limit,
        judgment: usize,
        site: Site,
    ) -> Box<Ending> {
        let waiting = self.frames.iter().rev().take(TRACED_CALLS as usize);
        let mut rules: Vec<Site> = match limit {
            Limit::Steps(_) | Limit::Cycle => self.last_calls.iter().map(|call| call.0).collect(),
            Limit::Values | Limit::ProofSize | Limit::Depth(_) | Limit::Nodes(_) => {
                waiting.map(|frame| routines.instructions[frame.call as usize].site).collect()
            }
            _ => Vec::new(),
        };
        rules.push(site);
        rules.sort_unstable_by_key(|site| (site.rule, site.premise));
        rules.dedup_by_key(|site| (site.rule, site.premise));
        if rules.iter().any(|&site| self.is_chosen(site)) {
            rules.retain(|&site| self.is_chosen(site));
        }
        let mut rules: Vec<RuleId> = rules.iter().map(|site| site.rule).collect();
        rules.dedup();
        // The shallowest of the last calls is the loop itself.
        let outermost =
            self.last_calls.iter().rev().filter(|call| call.2.is_some()).min_by_key(|call| call.1);
        let span =
            outermost.and_then(|call| call.2).or_else(|| self.nearest_span(routines, judgment));
        Box::new(Ending::Stopped { limit, span, rules })
    }
}
