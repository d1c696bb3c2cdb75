//! What a search has found out so far, and what it has yet to do.
//!
//! Each goal has one table, up to the names of its variables. A rule that asks a goal waits at its
//! table as a *consumer*, and goes on once for each answer. So a goal is solved once, and a rule
//! that asks its own goal again waits instead of looping.
//!
//! Invariant: tasks are done in order of the guesses that lead to them from the root, so a table's
//! first derivation of an answer is its cheapest.

use std::collections::{BTreeMap, VecDeque};

use super::abstraction::Abstraction;
use super::interner::{TermId, Tuples};
use super::lemmas::Lemmas;
use crate::core::rules::RuleId;

pub(super) type TableId = u32;
pub(super) type AnswerId = u32;
pub(super) type ConsumerId = u32;
pub(super) type LinkId = u32;

/// The link before the first.
pub(super) const START: LinkId = LinkId::MAX;

/// Where the slots start in the tuple of a goal or an answer.
pub(super) const SLOTS: usize = 2;

/// The answers that a consumer takes in one task, or a share of those it has had if that is more.
const BATCH: usize = 256;

#[derive(Default)]
pub(super) struct Tables<'a> {
    pub measure: Measure,
    pub abstraction: Option<Abstraction>,
    /// Each goal's judgment, the words read before it, its slots, and their bounds.
    pub goals: Tuples,
    pub tables: Vec<Table>,
    /// Each answer's table, the words read after it, the goal's open slots, and what it has put off.
    pub answers: Tuples,
    /// How each answer was first derived.
    pub proofs: Vec<Proof>,
    pub consumers: Vec<Consumer>,
    /// For each consumer: its registers, then what it has put off.
    pub states: Vec<TermId>,
    pub links: Vec<Link>,
    /// How many of the links an answer or a consumer may need.
    pub links_in_use: usize,
    /// The goals that were asked from outside.
    pub roots: Vec<TableId>,
    pub lemmas: Lemmas<'a>,
    /// By priority, then by depth: of two tasks, the one under fewer open guesses is nearer to a proof.
    agenda: BTreeMap<(u32, u32), VecDeque<Task>>,
    /// Tasks done since a table was completed, if any was since the last sweep.
    since_completion: Option<usize>,
}

/// What makes one derivation cheaper than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Measure {
    /// The guesses in all of it.
    #[default]
    Total,
    /// The guesses on its longest branch. This finds a proof with many independent guesses sooner.
    Branch,
}

pub(super) struct Table {
    /// A bit for each slot that holds a variable.
    pub open: u64,
    /// The guesses that lead to it from the root.
    pub reach: u32,
    /// Those of them that are still open: on its own branch.
    pub depth: u32,
    pub answers: Vec<AnswerId>,
    /// Consumers that have had every answer so far.
    pub waiting: Vec<ConsumerId>,
    /// The goals that its rules have asked.
    pub callees: Vec<TableId>,
    /// Its tasks that came up while it was not needed.
    parked: Vec<Task>,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Needed,
    /// Only complete goals lead to it.
    Unneeded,
    /// It has an answer as general as its goal, to which no other could add anything.
    Complete,
}

#[derive(Clone, Copy)]
pub(super) struct Proof {
    pub cost: u32,
    pub link: LinkId,
}

/// One choice in applying a rule: first the rule, then in order each answer and each key it took.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub previous: LinkId,
    pub choice: u32,
}

/// How far a rule has come in deriving a table's goal.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub table: TableId,
    pub rule: RuleId,
    /// 1 if applying the rule is a guess.
    pub guess: u32,
    /// Of its premises so far.
    pub cost: u32,
    pub link: LinkId,
}

#[derive(Clone, Copy)]
pub(super) struct Consumer {
    pub progress: Progress,
    pub step: u32,
    pub callee: TableId,
    /// How many of the callee's answers it has had.
    pub served: u32,
    /// Where it lies in [`Tables::states`].
    pub state: (u32, u32),
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    Apply(TableId, RuleId),
    Serve(ConsumerId),
}

/// The first open slot in the tuple of an answer.
#[inline]
pub(super) fn first_term(tuple: &[u32]) -> TermId {
    tuple.get(SLOTS).copied().unwrap_or(0)
}

impl Table {
    pub fn new(open: u64, reach: u32, depth: u32) -> Self {
        let (answers, waiting, callees, parked) = Default::default();
        Self { open, reach, depth, answers, waiting, callees, parked, status: Status::Needed }
    }

    pub fn open_slots(&self) -> impl Iterator<Item = usize> + use<> {
        let rests =
            std::iter::successors(Some(self.open), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    }
}

impl Tables<'_> {
    pub fn new(measure: Measure, abstraction: Option<Abstraction>) -> Self {
        Self { measure, abstraction, ..Self::default() }
    }

    #[inline]
    pub fn table(&self, table: TableId) -> &Table {
        &self.tables[table as usize]
    }

    #[inline]
    pub fn table_mut(&mut self, table: TableId) -> &mut Table {
        &mut self.tables[table as usize]
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let parts = [
            (self.tables.len(), 200),
            (self.proofs.len(), 12),
            (self.consumers.len(), 56),
            (self.states.len(), 4),
            (self.links.len(), 8),
        ];
        self.goals.bytes()
            + self.answers.bytes()
            + 2 * self.lemmas.tuples.bytes()
            + parts.iter().map(|(count, size)| count * size).sum::<usize>()
    }

    /// The progress after one more choice.
    #[inline]
    pub fn choose(&mut self, progress: Progress, choice: u32) -> Progress {
        self.links.push(Link { previous: progress.link, choice });
        Progress { link: self.links.len() as LinkId - 1, ..progress }
    }

    /// Forgets the choice that gave `progress`, unless something has come of it.
    #[inline]
    pub fn abandon(&mut self, progress: Progress) {
        self.links.truncate(self.links_in_use.max(progress.link as usize));
    }

    /// The choices that gave an answer, in order.
    pub fn choices(&self, answer: AnswerId) -> Vec<u32> {
        let link = |link: LinkId| self.links.get(link as usize);
        let links = std::iter::successors(link(self.proofs[answer as usize].link), |later| {
            link(later.previous)
        });
        let mut choices: Vec<u32> = links.map(|link| link.choice).collect();
        choices.reverse();
        choices
    }

    /// A consumer's progress once it has taken an answer.
    #[inline]
    pub fn with_answer(&self, progress: Progress, answer: AnswerId) -> Progress {
        let cost = self.proofs[answer as usize].cost;
        let cost = match self.measure {
            Measure::Total => progress.cost.saturating_add(cost),
            Measure::Branch => progress.cost.max(cost),
        };
        Progress { cost, ..progress }
    }

    /// The guesses from the root up to some progress.
    #[inline]
    pub fn priority(&self, progress: Progress) -> u32 {
        (self.table(progress.table).reach + progress.guess).saturating_add(progress.cost)
    }

    /// The guesses that lead to the next premise of some progress.
    pub fn reach(&self, progress: Progress) -> u32 {
        self.priority(if self.measure == Measure::Total {
            progress
        } else {
            Progress { cost: 0, ..progress }
        })
    }

    pub fn schedule(&mut self, priority: u32, task: Task) {
        let depth = self.table(self.owner(task)).depth;
        self.agenda.entry((priority, depth)).or_default().push_back(task);
    }

    /// The table that a task may give an answer.
    #[inline]
    fn owner(&self, task: Task) -> TableId {
        match task {
            Task::Apply(table, _) => table,
            Task::Serve(consumer) => self.consumers[consumer as usize].progress.table,
        }
    }

    /// Has a consumer take its next answer in its turn, or wait for one.
    pub fn enlist(&mut self, id: ConsumerId) {
        let Consumer { progress, callee, served, .. } = self.consumers[id as usize];
        match self.table(callee).answers.get(served as usize) {
            Some(&answer) => {
                self.schedule(self.priority(self.with_answer(progress, answer)), Task::Serve(id))
            }
            None => self.table_mut(callee).waiting.push(id),
        }
    }

    /// Counts a consumer's next answers at this priority as served, and lists them with their first terms.
    pub fn take_due(&mut self, id: ConsumerId, priority: u32, due: &mut Vec<(TermId, AnswerId)>) {
        let Consumer { progress, callee, served, .. } = self.consumers[id as usize];
        let answers = self.table(callee).answers[served as usize..]
            .iter()
            .take(BATCH.max(served as usize / 8));
        let answers = answers
            .take_while(|&&answer| self.priority(self.with_answer(progress, answer)) <= priority);
        due.extend(answers.map(|&answer| (first_term(self.answers.get(answer)), answer)));
        // Answers about one term lead to the same places in memory.
        if due.len() > BATCH {
            due.sort_by_key(|&(term, _)| term);
        }
        self.consumers[id as usize].served += due.len() as u32;
    }

    /// Keeps how the newest answer was derived.
    #[inline]
    pub fn record(&mut self, progress: Progress) {
        self.proofs.push(Proof {
            cost: progress.cost.saturating_add(progress.guess),
            link: progress.link,
        });
        self.links_in_use = self.links.len();
    }

    /// Adds an answer that is new to its table, and wakes the consumers.
    #[inline]
    pub fn announce(&mut self, table: TableId, answer: AnswerId, is_most_general: bool) {
        let table = self.table_mut(table);
        table.answers.push(answer);
        let waiting = std::mem::take(&mut table.waiting);
        if is_most_general {
            table.status = Status::Complete;
            self.since_completion.get_or_insert(0);
        }
        waiting.into_iter().for_each(|consumer| self.enlist(consumer));
    }

    /// The guesses that lead to the next task, if there is one.
    pub fn frontier(&self) -> Option<u32> {
        self.agenda.first_key_value().map(|(&(priority, _), _)| priority)
    }

    /// The cheapest task of a table that is needed, with its priority.
    pub fn next_task(&mut self) -> Option<(u32, Task)> {
        loop {
            self.sweep_now_and_then();
            let mut cheapest = self.agenda.first_entry()?;
            let (priority, task) = (cheapest.key().0, cheapest.get_mut().pop_front()?);
            if cheapest.get().is_empty() {
                cheapest.remove();
            }
            let owner = self.owner(task);
            match self.table(owner).status {
                Status::Needed => return Some((priority, task)),
                Status::Unneeded => self.table_mut(owner).parked.push(task),
                Status::Complete => {}
            }
        }
    }

    /// Finds the tables that no open goal needs any more. They may have endless answers, which
    /// would keep a search from ever being exhausted.
    fn sweep_now_and_then(&mut self) {
        self.since_completion = self.since_completion.map(|tasks| tasks + 1);
        if self.since_completion.take_if(|tasks| *tasks > self.consumers.len() / 4).is_some() {
            let needed = self.tables.iter_mut().filter(|table| table.status == Status::Needed);
            needed.for_each(|table| table.status = Status::Unneeded);
            self.roots.clone().into_iter().for_each(|root| self.need(root, 0));
        }
    }

    /// Marks a table as needed, with all that it leads to. Their parked tasks get this priority.
    pub fn need(&mut self, table: TableId, priority: u32) {
        let mut pending =
            Vec::from_iter((self.table(table).status == Status::Unneeded).then_some(table));
        while let Some(next) = pending.pop() {
            let table = self.table_mut(next);
            if table.status == Status::Unneeded {
                table.status = Status::Needed;
                pending.extend(&table.callees);
                std::mem::take(&mut table.parked)
                    .into_iter()
                    .for_each(|task| self.schedule(priority, task));
            }
        }
    }
}
