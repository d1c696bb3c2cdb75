//! Stops the machine at a limit, and finds what it was working on.

use super::{Machine, TRACED};
use crate::engine::code::{Routines, Site};
use crate::engine::{Ending, Limit};
use crate::limits;
use crate::rules::RuleId;
use crate::term::{Term, bytes_in_use};

/// Steps between two looks at the limits. Only the fuel is kept to the step.
const UNWATCHED: u64 = 64;

impl Machine<'_, '_> {
    /// Called when the registers hold the goal's inputs.
    pub(super) fn is_too_large_to_record(&self) -> bool {
        let is_too_large = |input: &Term<'_>| matches!(input, Term::Phrase(program) if program.descendants().nth(limits::RECORDED_PHRASES).is_some());
        self.recorder.is_some() && self.registers.iter().any(is_too_large)
    }

    /// Called on entering a judgment, now and then.
    pub(super) fn watch_limits(
        &mut self,
        routines: &Routines,
        judgment: usize,
        site: Site,
    ) -> Result<(), Box<Ending>> {
        let recorded = self.recorder.as_ref().map(|recorder| recorder.count() + self.frames.len());
        let values = (bytes_in_use() + limits::VALUE_BYTES).saturating_sub(self.most_bytes);
        let limit = if self.fuel == 0 {
            Limit::Steps(self.budget.steps)
        } else if self.frames.len() > self.depth {
            Limit::Depth(self.depth)
        } else if recorded.is_some_and(|steps| steps > self.budget.nodes) {
            Limit::Nodes(self.budget.nodes)
        } else if values > limits::VALUE_BYTES {
            Limit::Values
        } else if recorded
            .is_some_and(|steps| limits::proof_bytes(steps, values) > limits::PROOF_BYTES)
        {
            Limit::ProofSize
        } else {
            self.next_watch = self.fuel.saturating_sub(UNWATCHED).max(TRACED);
            if self.fuel <= TRACED {
                let span =
                    self.subject_among(judgment, &self.registers[self.base..]).and_then(Term::span);
                self.last_calls.push((site, self.frames.len(), span));
            }
            return Ok(());
        };
        Err(self.stopped(routines, limit, judgment, site))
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
        let waiting = self.frames.iter().rev().take(TRACED as usize);
        let mut rules: Vec<Site> = match limit {
            Limit::Steps(_) => self.last_calls.iter().map(|call| call.0).collect(),
            Limit::Values | Limit::ProofSize | Limit::Depth(_) | Limit::Nodes(_) => {
                waiting.map(|it| routines.instructions[it.call as usize].site).collect()
            }
            _ => Vec::new(),
        };
        rules.push(site);
        rules.sort_unstable_by_key(|site| (site.rule, site.premise));
        rules.dedup_by_key(|site| (site.rule, site.premise));
        // A premise that rules share is asked before the choice, so it does not tell which was in use.
        let is_chosen = |site: &Site| {
            let (own, all) = (
                self.rules.rule(site.rule),
                &self.rules.judgments[self.rules.rule(site.rule).judgment].rules,
            );
            all.iter().all(|&it| {
                it == site.rule
                    || !self.rules.rule(it).plan.shares(&own.plan, site.premise as usize)
            })
        };
        if rules.iter().any(is_chosen) {
            rules.retain(is_chosen);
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
