//! Compiles each judgment's rules into one decision graph.
//!
//! While several rules may still apply, they ask their shared goals once and branch on the answers.
//! The loader has made sure that a test tells them apart before their goals differ. Code is emitted
//! backwards, so every address is known when it is needed.

mod liveness;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::code::{Action, Address, Call, Instruction, Routines, Site};
use super::dispatch::Dispatch;
use super::halves::is_separable;
use super::operand::Operand;
use crate::core::builtin::Condition;
use crate::core::rules::plan::{Expression, Heads, Path, Plan, Test};
use crate::core::rules::{Consequence, RuleId, RuleSet};
use crate::core::term::Constructor;
use crate::engine::Mode;
use crate::limits;
use crate::stack::deep;

pub(super) struct Compiler<'r> {
    rules: &'r RuleSet,
    mode: Mode,
    /// Whether two machines split the work.
    is_shared: bool,
    instructions: Vec<Instruction>,
    /// The code for the rest of a chosen rule, which every way of choosing it shares.
    rests: FxHashMap<(RuleId, Progress), Address>,
}

/// A rule that may still apply, with the tests that it has yet to pass.
#[derive(Clone)]
struct Row<'r> {
    rule: RuleId,
    pending: Vec<&'r Test>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    /// How many premises have been asked.
    done: usize,
    /// Whether another rule waits for these to fail.
    attempting: bool,
}

impl Progress {
    fn site(self, rule: RuleId) -> Site {
        Site { rule, premise: self.done as u32 }
    }

    fn advanced(self) -> Self {
        Self { done: self.done + 1, ..self }
    }
}

impl<'r> Compiler<'r> {
    pub fn compile(
        rules: &'r RuleSet,
        root: usize,
        mode: Mode,
        is_shared: bool,
    ) -> Option<Routines> {
        let mut compiler =
            Self { rules, mode, is_shared, instructions: Vec::new(), rests: FxHashMap::default() };
        let start = Progress { done: 0, attempting: false };
        let (mut dispatches, reachable) = (Vec::new(), rules.reachable(root));
        for (index, judgment) in rules.judgments.iter().enumerate() {
            let no_rule = compiler.emit(Action::NoRule(index), start.site(RuleId(0)), [0; 3]);
            let needed = if reachable.contains(&index) && !judgment.needs_search {
                &judgment.rules[..]
            } else {
                &[]
            };
            let address = compiler.choose(compiler.rows(needed, 0), start, no_rule);
            dispatches.push(Dispatch::new(
                &compiler.instructions,
                address,
                judgment.inputs.len(),
                mode.record,
            ));
        }
        let instructions = compiler.instructions;
        (instructions.len() <= limits::INSTRUCTIONS)
            .then_some(Routines { instructions, dispatches })
    }

    fn plan(&self, rule: RuleId) -> &'r Plan {
        &self.rules.rule(rule).plan
    }

    fn rows(&self, rules: &[RuleId], done: usize) -> Vec<Row<'r>> {
        rules
            .iter()
            .map(|&rule| Row { rule, pending: self.plan(rule).tests_after(done).iter().collect() })
            .collect()
    }

    fn emit(
        &mut self,
        action: Action,
        site: Site,
        [next, otherwise, unsure]: [Address; 3],
    ) -> Address {
        self.instructions.push(Instruction { action, next, otherwise, unsure, site });
        self.instructions.len() as Address - 1
    }

    fn operand(&self, expression: &Expression) -> Operand {
        Operand::new(&self.rules.grammar, expression)
    }

    /// Runs the pending tests, then goes on with the rules that pass, or to `none`.
    fn choose(&mut self, rows: Vec<Row<'r>>, progress: Progress, none: Address) -> Address {
        if rows.is_empty() || self.instructions.len() > limits::INSTRUCTIONS {
            return none;
        }
        let firsts = || rows.iter().filter_map(|row| row.pending.first().copied());
        let Some(test) = firsts().find(|test| matches!(test, Test::Head(..))).or(firsts().next())
        else {
            let rules: Vec<RuleId> = rows.iter().map(|row| row.rule).collect();
            return if progress.done == 0 {
                self.order(&rules, none)
            } else {
                self.ask(&rules, progress)
            };
        };
        let site = progress.site(rows[0].rule);
        let passed = |row: &Row<'r>| Row {
            rule: row.rule,
            pending: row.pending.iter().copied().filter(|own| *own != test).collect(),
        };
        if let ([row], Test::Head(path, heads)) = (&rows[..], test) {
            let next = deep(|| self.choose(vec![passed(row)], progress, none));
            return self.test_head(path, *heads, site, next, none);
        }
        let action = match test {
            Test::Head(path, _) => return deep(|| self.switch(&rows, path, progress, none)),
            Test::Equal(path, value) | Test::Unify(path, value) => {
                Action::Equal(Operand::at(path), self.operand(value))
            }
            Test::Narrow(path, sort) => Action::Narrow(Operand::at(path), *sort),
        };
        let others: Vec<Row> =
            rows.iter().filter(|row| !row.pending.contains(&test)).cloned().collect();
        let next = deep(|| self.choose(rows.iter().map(passed).collect(), progress, none));
        let unsure = if others.is_empty() { next } else { self.undecided(site, progress) };
        let otherwise = deep(|| self.choose(others, progress, none));
        self.emit(action, site, [next, otherwise, unsure])
    }

    /// A test that only one rule makes, which `?` passes.
    fn test_head(
        &mut self,
        path: &Path,
        heads: Heads,
        site: Site,
        next: Address,
        otherwise: Address,
    ) -> Address {
        let action = match heads {
            Heads::One(head) => Action::Is(Operand::at(path), head),
            Heads::Sort(sort) => {
                let grammar = &self.rules.grammar;
                let passes = |head| head == Constructor::ERROR || grammar.has(sort, head);
                let table =
                    grammar.constructors().map(|head| if passes(head) { next } else { otherwise });
                Action::Switch(Operand::at(path), table.collect())
            }
        };
        self.emit(action, site, [next, otherwise, next])
    }

    /// Branches on the head at `path`. Heads that leave the same rules share their code.
    fn switch(
        &mut self,
        rows: &[Row<'r>],
        path: &Path,
        progress: Progress,
        none: Address,
    ) -> Address {
        let grammar = &self.rules.grammar;
        let (mut rows, mut indifferent) = (rows.to_vec(), Vec::new());
        let mut askers: BTreeMap<Constructor, Vec<usize>> = BTreeMap::new();
        for (index, row) in rows.iter_mut().enumerate() {
            let asked = row
                .pending
                .iter()
                .position(|test| matches!(test, Test::Head(own, _) if own == path));
            match asked.map(|position| row.pending.remove(position)) {
                Some(Test::Head(_, heads)) => {
                    heads
                        .list(grammar)
                        .into_iter()
                        .for_each(|head| askers.entry(head).or_default().push(index));
                }
                _ => indifferent.push(index),
            }
        }
        let branch = |compiler: &mut Self, askers: &[usize]| {
            let mut left = [askers, &indifferent].concat();
            left.sort_unstable();
            compiler.choose(
                left.into_iter().map(|index| rows[index].clone()).collect(),
                progress,
                none,
            )
        };
        let site = progress.site(rows[0].rule);
        let mut table = vec![branch(self, &[]); grammar.productions.len()];
        let mut branches = FxHashMap::default();
        for (head, askers) in &askers {
            table[head.index()] = *branches.entry(askers).or_insert_with(|| branch(self, askers));
        }
        table[Constructor::ERROR.index()] = self.undecided(site, progress);
        self.emit(Action::Switch(Operand::at(path), table.into()), site, [0; 3])
    }

    fn undecided(&mut self, site: Site, progress: Progress) -> Address {
        let undecided = self.emit(Action::Undecided, site, [0; 3]);
        self.commit(progress, site, undecided)
    }

    fn commit(&mut self, progress: Progress, site: Site, next: Address) -> Address {
        if progress.attempting { self.emit(Action::Commit, site, [next; 3]) } else { next }
    }

    /// Applies `unless` and `after` to the rules whose conclusions match.
    fn order(&mut self, matching: &[RuleId], none: Address) -> Address {
        let rules = self.rules;
        let any_of = |named: &[RuleId], among: &[RuleId]| named.iter().any(|id| among.contains(id));
        let allowed: Vec<RuleId> = matching
            .iter()
            .copied()
            .filter(|&id| !any_of(&rules.rule(id).unless, matching))
            .collect();
        let (later, first): (Vec<_>, Vec<_>) = allowed.iter().partition(|&&id| {
            any_of(&rules.rule(id).after, &allowed) || any_of(&rules.rule(id).refined_by, &allowed)
        });
        let Some(&leader) = first.first() else { return none };
        let progress = Progress { done: 0, attempting: !later.is_empty() };
        let next = self.ask(&first, progress);
        if later.is_empty() {
            return next;
        }
        let otherwise = self.order(&later, none);
        self.emit(
            Action::Attempt { is_between_rules: true },
            progress.site(leader),
            [next, otherwise, next],
        )
    }

    /// Asks the next premise of rules that have agreed so far.
    fn ask(&mut self, rules: &[RuleId], progress: Progress) -> Address {
        let stage = self.plan(rules[0]).stages.get(progress.done);
        let (Some(stage), [_, _, ..]) = (stage, rules) else {
            return self.rest(rules[0], progress);
        };
        let has_same_goal = |rule: &&RuleId| {
            self.plan(**rule).stages.get(progress.done).is_some_and(|own| own.same_goal(stage))
        };
        let (askers, others): (Vec<RuleId>, Vec<RuleId>) = rules.iter().partition(has_same_goal);

        // When no rule is left, the failure is reported for one whose premise has a message.
        let has_message =
            |rule: &&RuleId| self.rules.rule(**rule).premises[progress.done].message.is_some();
        let blamed = *askers.iter().rfind(has_message).unwrap_or(&askers[askers.len() - 1]);
        let (site, fail) = (progress.site(blamed), self.fail(blamed, progress));
        let (mut none, mut otherwise, mut unsure) = (fail, fail, None);
        if !others.is_empty() {
            (otherwise, unsure) =
                (self.ask(&others, progress), Some(self.undecided(site, progress)));
            if self.rules.grammar.condition(stage.form) == Some(Condition::Equal) {
                none = self.emit(Action::Pop, site, [otherwise; 3]);
            }
        }
        let next = self.choose(self.rows(&askers, progress.done + 1), progress.advanced(), none);
        self.goal(rules, blamed, progress, [next, otherwise, unsure.unwrap_or(next)])
    }

    /// The rest of the one rule that applies.
    fn rest(&mut self, rule: RuleId, progress: Progress) -> Address {
        if let Some(&address) = self.rests.get(&(rule, progress)) {
            return address;
        }
        let (plan, site) = (self.plan(rule), progress.site(rule));
        let address = if progress.done < plan.stages.len() {
            let fail = self.fail(rule, progress);
            let next =
                self.choose(self.rows(&[rule], progress.done + 1), progress.advanced(), fail);
            let goal = self.goal(&[rule], rule, progress, [next, fail, next]);
            // The premise that failed may have been all that kept this one from going on for ever.
            if self.mode.recover
                && progress.done > 0
                && self.rules.rule(rule).premises[progress.done].may_loop
            {
                let undecided = self.undecided(site, progress);
                self.emit(Action::UnlessFailed, site, [goal, undecided, goal])
            } else {
                goal
            }
        } else {
            let undecided = self.undecided(site, progress);
            let fail = self.emit(Action::Fail, site, [undecided; 3]);
            let outputs = self.operands(&plan.outputs, &[rule], progress);
            // `next` says whether to commit, which must wait until the outputs are known to exist.
            self.emit(Action::Return(outputs), site, [Address::from(progress.attempting), fail, 0])
        };
        self.rests.insert((rule, progress), address);
        address
    }

    fn fail(&mut self, rule: RuleId, progress: Progress) -> Address {
        let next = self.rest(rule, progress.advanced());
        self.emit(Action::Fail, progress.site(rule), [next; 3])
    }

    /// Asks `rule`'s next premise, on behalf of all of `rules`.
    fn goal(
        &mut self,
        rules: &[RuleId],
        rule: RuleId,
        progress: Progress,
        targets: [Address; 3],
    ) -> Address {
        let (plan, site) = (self.plan(rule), progress.site(rule));
        let stage = &plan.stages[progress.done];
        let [mut next, otherwise, mut unsure] = targets;
        for &sort in plan.registers[stage.registers.clone()].iter().rev().take(stage.fresh) {
            next = self.emit(Action::Fresh(sort), site, [next; 3]);
            unsure = next;
        }
        let input = |index: usize| self.operand(&stage.inputs[index]);
        let action = match self.rules.grammar.condition(stage.form) {
            None if self.rules.judgment(stage.form).is_some_and(|callee| callee.is_relation) => {
                Action::Search(self.operand(&Expression::Node(stage.form, stage.inputs.clone())))
            }
            None => return self.call(rules, rule, progress, next, otherwise),
            Some(Condition::Lookup) => Action::Lookup(input(0), input(1)),
            Some(Condition::Equal) => {
                let mut value = self.operands(&stage.inputs, rules, progress).into_vec();
                Action::Push(value.swap_remove(0))
            }
            Some(Condition::Fresh) => Action::Fresh(plan.registers[stage.registers.start]),
            Some(Condition::Read) => Action::Read(plan.registers[stage.registers.start]),
            Some(Condition::Write) => Action::Write(input(0)),
            // Only the solver derives a judgment that has one.
            Some(Condition::Tested(_)) => return otherwise,
            Some(Condition::Test(test)) => Action::Decide(test, [input(0), input(1)]),
        };
        self.emit(action, site, [next, otherwise, unsure])
    }

    fn call(
        &mut self,
        rules: &[RuleId],
        rule: RuleId,
        progress: Progress,
        next: Address,
        otherwise: Address,
    ) -> Address {
        let (plan, site) = (self.plan(rule), progress.site(rule));
        let stage = &plan.stages[progress.done];
        let callee = self.rules.grammar.judgment(stage.form).unwrap_or_default();
        let inputs = self.operands(&stage.inputs, rules, progress);
        let call =
            Call { judgment: callee, is_plain: inputs.iter().all(Operand::is_stored), inputs };
        let (caller, premise) =
            (self.rules.rule(rule).judgment, &self.rules.rule(rule).premises[progress.done]);
        let (has_message, is_table) =
            (premise.message.is_some(), |judgment: usize| self.rules.judgments[judgment].is_table);
        if is_table(callee) && !is_table(caller) && (self.mode.recover || has_message)
            || premise.consequence() == Consequence::Warn
        {
            let commit = self.emit(Action::Commit, site, [next; 3]);
            let undefined = self.emit(Action::Commit, site, [otherwise; 3]);
            let call = self.emit(Action::Call(call), site, [commit, undefined, commit]);
            return self.emit(
                Action::Attempt { is_between_rules: false },
                site,
                [call, otherwise, call],
            );
        }
        let passed_on = stage
            .registers
            .clone()
            .map(|register| Expression::Path(Path { register, steps: Vec::new() }));
        let is_tail = rules.len() == 1
            && progress.done + 1 == plan.stages.len()
            && stage.tests.is_empty()
            && passed_on.eq(plan.outputs.iter().cloned())
            && !(self.mode.record || progress.attempting || has_message);
        let action = if is_tail { Action::TailCall } else { Action::Call };
        let judgment = &self.rules.judgments[callee];
        let subject = judgment.subject.filter(|_| self.is_shared && is_separable(judgment));
        let Some(subject) =
            subject.map(|slot| self.operand(&stage.inputs[slot])).filter(Operand::is_stored)
        else {
            return self.emit(action(call), site, [next, otherwise, next]);
        };
        let rejoin = self.emit(Action::Rejoin, site, [next; 3]);
        let alone = self.emit(Action::Call(call.clone()), site, [rejoin, otherwise, rejoin]);
        let together = self.emit(action(call), site, [next, otherwise, next]);
        self.emit(Action::Split(subject), site, [next, together, alone])
    }
}
