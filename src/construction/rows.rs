//! Lays a partial derivation out as the rows that a proof shows, and writes those as an answer.

use super::moves::Path;
use super::names::{Names, Unsolved};
use super::search;
use super::tree::{State, Tree};
use crate::core::builtin::Condition;
use crate::core::rules::{Claim, Shown};
use crate::core::term::Term;
use crate::engine::Derivation;
use crate::proof::{Long, Options, Proof};
use crate::stack::deep;
use crate::text::pad;
use crate::{Session, Source};

/// A judgment or a side condition. Its terms have names in place of variables.
pub(super) struct Row<'a> {
    pub node: usize,
    pub depth: usize,
    /// Its place, if a move can be made there.
    pub at: Option<Path>,
    pub claim: Term<'a>,
    /// The judgment that the rule below needs, if a marked step derives another.
    pub needed: Option<Term<'a>>,
    pub rule: Option<&'a str>,
    pub state: State,
    pub is_marked: bool,
}

pub(super) struct Rows<'a> {
    /// Each before its premises.
    pub rows: Vec<Row<'a>>,
    /// What the steps assume of a general context.
    assumptions: Vec<Term<'a>>,
}

impl<'s, 'a: 's> Tree<'s, 'a> {
    /// Whether no judgment needs a move, but perhaps one that is marked.
    pub fn is_closed(&self) -> bool {
        self.in_state(&[State::Open]).iter().all(|&node| self.nodes[node].is_marked)
    }

    /// The rows, with the names that they give. No move can be made afterwards.
    pub fn rows(&mut self, unsolved: Unsolved) -> (Rows<'a>, Names<'a>) {
        let mut rows = Vec::new();
        self.add_rows(0, 0, &mut rows);
        for row in rows.iter_mut().rev().filter(|row| row.is_marked) {
            let (mark, needed) = (self.solver.mark(), self.nodes[row.node].goal.clone());
            if !self.solver.unify(&needed, &row.claim) {
                self.solver.undo(&mark);
                // A step whose own condition is false gives nothing, so its outputs are unknown.
                let mut failed = self.in_state(&[State::False]).into_iter();
                match failed.any(|own| self.step_below(own) == Some(row.node)) {
                    true => row.claim = self.opened(&needed),
                    false => row.needed = Some(needed),
                }
            }
        }
        let is_closed = self.is_closed();
        if is_closed {
            self.choose_the_rest(&rows);
        }
        let unsolved =
            if is_closed && unsolved == Unsolved::Hole { Unsolved::General } else { unsolved };
        let (grammar, mut names) = (self.solver.grammar(), Names::new(self, unsolved));
        for row in &mut rows {
            row.claim = names.write(self, &row.claim);
            row.needed = row.needed.take().map(|needed| names.write(self, &needed));
        }
        rows.retain(|row| {
            row.at.is_some() || !row.claim.children().any(|side| grammar.is_idle_instance(&side))
        });
        let mut assumptions = self.solver.suspended.clone();
        assumptions.retain(|goal| {
            goal.child(0).context().is_some_and(|context| context.general().is_some())
                && goal.child(1).is_ground()
        });
        assumptions.iter_mut().for_each(|goal| *goal = names.write(self, goal));
        (Rows { rows, assumptions }, names)
    }

    /// What no rule says anything of may be any term, so it is the smallest. A failure may leave
    /// unknown what rests on it.
    fn choose_the_rest(&mut self, rows: &[Row<'a>]) {
        if !self.failures.is_empty() {
            let root = self.solver.rules.judgment(self.nodes[0].goal.head());
            if !root.is_some_and(|root| root.needs_search) {
                return;
            }
            // A refutation follows one way to split a context.
            let leaf = self.in_state(&[State::Open]).pop().map(|leaf| &self.nodes[leaf].goal);
            self.solver.label(None, &mut |solver| {
                leaf.is_none_or(|leaf| search::is_derivable(solver, leaf) == Some(false))
            });
        }
        for row in rows {
            let path = &self.nodes[row.node].path;
            if self.failures.iter().all(|failure| path < failure && !failure.starts_with(path)) {
                self.solver.label(Some(&row.claim), &mut |_| true);
            }
        }
    }

    fn add_rows(&mut self, node: usize, mut depth: usize, rows: &mut Vec<Row<'a>>) {
        let own = &self.nodes[node];
        if self.is_step(node) {
            rows.push(Row {
                node,
                depth,
                at: self.takes_moves(node).then(|| own.path.clone()),
                claim: own.derived.clone(),
                needed: None,
                rule: own.applied.map(|applied| applied.rule.name.as_str()),
                state: own.state,
                is_marked: own.is_marked,
            });
            depth += 1;
        }
        let premise = |tree: &Self, node: usize| tree.claim(node).map(std::ptr::from_ref);
        let above = own.above.clone();
        let groups = Vec::from_iter(
            above.chunk_by(|&one, &other| premise(self, one) == premise(self, other)),
        );
        for group in groups {
            let Some(claim) = self.claim(group[0]) else { continue };
            let judgment = group.iter().copied().find(|&node| self.is_judgment(node));
            let state =
                group.iter().map(|&node| self.nodes[node].state).max().unwrap_or(State::Done);
            match judgment.filter(|&node| self.is_step(node) || self.nodes[node].applied.is_some())
            {
                Some(judgment) => deep(|| self.add_rows(judgment, depth, rows)),
                None if state == State::False || self.is_shown(claim) => {
                    let (node, claim) = (group[0], self.quoted(group[0], claim));
                    let (at, needed, rule, is_marked) = Default::default();
                    rows.push(Row { node, depth, at, claim, needed, rule, state, is_marked });
                }
                None => {}
            }
        }
    }

    fn is_shown(&self, claim: &Claim) -> bool {
        matches!(claim.shown(), Shown::Whole | Shown::Line)
            && self.solver.grammar().condition(claim.form) != Some(Condition::Fresh)
    }

    /// A premise of the rule that a node belongs to, as it is written.
    fn quoted(&mut self, node: usize, claim: &Claim) -> Term<'a> {
        let values = self.site(node).map_or(Vec::new(), |site| self.solver.values(site.frame));
        let (form, slots) = claim.written();
        let slots =
            slots.iter().map(|slot| slot.quote(&|variable| values[variable.index()].clone()));
        Term::build(form, slots)
    }
}

impl<'a> Rows<'a> {
    /// Calls `print` with a proof whose lines are the rows, so that contexts have a proof's names.
    pub fn with_proof<T>(
        &self,
        session: &mut Session<'a>,
        source: &Source,
        print: impl FnOnce(&mut Proof<'_, 'a>) -> T,
    ) -> Option<T> {
        let claims = self.rows.iter().map(|row| (&row.claim, row.at.is_some() || row.is_marked));
        let mut derivation = Derivation::of_claims(&session.engine(), claims)?;
        derivation.assumptions.clone_from(&self.assumptions);
        Some(print(&mut Proof::new(session, &derivation, source, &Options::default()).ok()?))
    }

    /// An outline for `verify`. It has no side condition that is not known to hold.
    pub fn answer(mut self, session: &mut Session<'a>, source: &Source) -> String {
        // A line of bookkeeping would be taken for a later premise that is left out.
        let has_bookkeeping = self.rows.iter().any(|row| row.is_marked && row.at.is_none());
        self.rows.retain(|row| match row.at {
            Some(_) => row.state != State::Unneeded || has_bookkeeping,
            None => row.is_marked || row.state == State::Done && !row.claim.has_error(),
        });
        for row in &mut self.rows {
            row.claim = row.needed.take().unwrap_or_else(|| row.claim.clone());
        }
        let answer = self.with_proof(session, source, |proof| {
            proof.print_for_verifying();
            let mut text = proof.outline_heading();
            for (line, row) in self.rows.iter().enumerate() {
                pad(&mut text, 2 * row.depth);
                proof.append_judgment(line, Long::Named, &mut text);
                let hole = (row.at.is_some() && !row.is_marked).then_some("?");
                text.extend(row.rule.or(hole).into_iter().flat_map(|rule| ["   by ", rule]));
                text.push_str(if row.is_marked { "   FAILS\n" } else { "\n" });
            }
            text + &proof.outline_definitions()
        });
        answer.unwrap_or_default()
    }
}
