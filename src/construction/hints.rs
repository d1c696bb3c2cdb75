//! Finds a next move: towards a proof if the goal has one, and otherwise towards its failure.

use serde::Serialize;

use super::moves::{self, Action, Move, Path};
use super::names::{Names, Unsolved};
use super::refusal::Refusal;
use super::replay::Replay;
use super::tree::{State, Tree};
use super::{search, values};
use crate::core::term::Term;
use crate::limits;
use crate::stack::deep;
use crate::text::wording::{self, quoted};

/// Advice on what to do next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hint {
    /// The judgment that it is about, if there is one.
    pub at: Option<Path>,
    /// Each gives away more than the one before. Notation stands in backticks.
    pub stages: Vec<String>,
    /// What the last stage says to do.
    pub moves: Vec<Move>,
}

/// Whether a search for a refutation may add marks of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Marking {
    Allowed,
    Forbidden,
}

/// What a refutation may do at its first open judgment.
#[derive(Default)]
struct Choices {
    /// The moves that start a derivation of it, or else each rule that takes it apart and fails.
    rules: Vec<Vec<Move>>,
    /// The rules that guess. They may never end, so they are tried last.
    guesses: Vec<Vec<Move>>,
    /// Where the failure may be, if none of the `rules` is allowed.
    marks: Vec<Path>,
    /// Whether it may be at the judgment itself even so.
    is_suspect: bool,
}

impl Hint {
    fn remark(text: &str) -> Self {
        Self { at: None, stages: vec![text.to_owned()], moves: Vec::new() }
    }
}

impl<'s, 'a: 's> Tree<'s, 'a> {
    /// The moves at the first of some nodes with which they can all be met.
    fn way_on(&mut self, step: usize, nodes: &[usize]) -> Option<Vec<Move>> {
        let (rules, mark) = (self.solver.rules, self.solver.mark());
        let owners = Names::new(self, Unsolved::Named).owners;
        let goal = self.nodes[step].derived.clone();
        let root = self.complete(nodes).then(|| search::derive(&mut self.solver, &goal).ok()?);
        let moves = root.flatten().map(|root| {
            let (rule, at) = (rules.rule(root.rule), self.nodes[step].path.clone());
            let earlier = owners.iter().map(|&(variable, node, own)| (node, own, variable.into()));
            let own =
                rule.metavariables.iter().zip(root.values).map(|(own, value)| (step, own, value));
            let mut moves = vec![Move { at, action: Action::Apply { rule: rule.name.clone() } }];
            for (node, metavariable, value) in earlier.chain(own) {
                let value = self.guess(node, &value);
                let metavariable = values::name(rules, metavariable).to_owned();
                let action = value.map(|value| Action::Fill { metavariable, value });
                moves.extend(
                    action.map(|action| Move { at: self.nodes[node].path.clone(), action }),
                );
            }
            moves
        });
        self.solver.undo(&mark);
        moves
    }

    /// The text of a value in a relation's rule. In a judgment's, the premises give every value.
    fn guess(&mut self, node: usize, value: &Term<'a>) -> Option<String> {
        self.solver.rules.judgment(self.nodes[node].goal.head()).filter(|own| own.is_relation)?;
        let value = Names::new(self, Unsolved::Hole).write(self, value);
        (!value.is_error()).then(|| self.printer().text(&value))
    }

    fn choices(&mut self) -> Option<Choices> {
        let step = *self.in_state(&[State::Open]).first()?;
        let (rules, own) = (self.solver.rules, &self.nodes[step]);
        let (at, goal) = (own.path.clone(), own.derived.clone());
        let mut marks = Vec::from_iter([step].into_iter().chain(self.step_below(step)));
        marks.retain(|&node| !self.nodes[node].is_marked);
        let marks = Vec::from_iter(marks.iter().map(|&node| self.nodes[node].path.clone()));
        let mut nodes = self.in_state(&[State::Open, State::Deferred]);
        nodes.retain(|&node| self.nodes[node].path <= at);
        // What waits for the judgment may be what fails.
        let way_on = |tree: &mut Self| tree.way_on(step, &nodes);
        if let Some(moves) = way_on(self).or_else(|| self.alone(way_on)) {
            return Some(Choices { rules: vec![moves], marks, ..Choices::default() });
        }
        let opened = self.opened(&goal);
        let misses = search::near_misses(&mut self.solver, &opened);
        let judgment = rules.judgment(goal.head())?;
        let (guesses, direct): (Vec<_>, Vec<_>) = misses
            .into_iter()
            .partition(|&id| judgment.is_relation && rules.rule(id).descent.is_none());
        let apply = |id| {
            let action = Action::Apply { rule: rules.rule(id).name.clone() };
            vec![Move { at: at.clone(), action }]
        };
        // What is needed of the outputs may break a premise that holds by itself. A mark frees them.
        let is_needed = |&slot: &usize| self.solver.variables().domain(&goal.child(slot)).is_none();
        let is_suspect = (judgment.is_relation || judgment.outputs.iter().any(is_needed))
            && marks.first() == Some(&at);
        let [rules, guesses] = [direct, guesses].map(|ids| ids.into_iter().map(apply).collect());
        Some(Choices { rules, guesses, marks, is_suspect })
    }
}

impl Replay<'_> {
    fn is_derivable(&mut self) -> Option<bool> {
        self.with_tree(&[], |tree, _| search::is_derivable(&mut tree.solver, &tree.nodes[0].goal))
    }

    fn is_finished(&mut self, moves: &[Move]) -> bool {
        self.with_tree(moves, |tree, clash| clash.is_none() && tree.is_closed())
            && self.answer(moves).1.is_some_and(|outcome| outcome.score == 100)
    }

    /// Some moves that start with a rule, without the values that are known anyway or cannot be written.
    fn playable(&mut self, standing: &[Move], moves: Vec<Move>) -> Option<Vec<Move>> {
        let mut kept = Vec::new();
        for next in moves {
            let is_open = |tree: &mut Tree<'_, '_>, name: &str| {
                let owners = Names::new(tree, Unsolved::Named).owners;
                owners.iter().any(|&(_, node, own)| {
                    tree.nodes[node].path == next.at && values::name(tree.solver.rules, own) == name
                })
            };
            let is_news = match &next.action {
                Action::Fill { metavariable, .. } => self
                    .with_tree(&moves::after(standing, &kept), |tree, _| {
                        !tree.is_closed() && is_open(tree, metavariable)
                    }),
                _ => true,
            };
            kept.push(next);
            if !is_news || !self.allows(&moves::after(standing, &kept)) {
                kept.pop();
                kept.first()?;
            }
        }
        Some(kept)
    }

    /// The next moves of a proof, if a search finds one.
    fn prove(&mut self, standing: &[Move]) -> Option<Vec<Move>> {
        let moves = self.with_tree(standing, |tree, clash| {
            (clash.is_none() && tree.failures.is_empty()).then_some(())?;
            let step = tree.in_state(&[State::Open]).first().copied()?;
            tree.way_on(step, &tree.in_state(&[State::Open, State::Deferred]))
        });
        self.playable(standing, moves?)
    }

    /// The next moves of an answer that `verify` takes for a refutation. A finished one has none.
    fn refute(&mut self, standing: &[Move], marking: Marking) -> Option<Vec<Move>> {
        if self.is_finished(standing) {
            return Some(Vec::new());
        }
        (self.work < limits::SEARCH_WORK).then_some(())?;
        let choices =
            self.with_tree(standing, |tree, clash| clash.is_none().then(|| tree.choices())?);
        let Choices { rules, guesses, mut marks, is_suspect } = choices?;
        let first = rules.first().map(|moves| moves[0].clone());
        let rules =
            Vec::from_iter(rules.into_iter().filter_map(|moves| self.playable(standing, moves)));
        // The step that a rule would break may be far below it.
        let broken =
            first.filter(|_| rules.is_empty()).and_then(|own| self.refusal(standing, &own));
        let is_new = |at: &Path| {
            let mark = Move { at: at.clone(), action: Action::Fail };
            !marks.contains(at) && !standing.contains(&mark)
        };
        if let Some(at) = broken.map(|refusal| refusal.at).filter(is_new) {
            marks.push(at);
        }
        if marking == Marking::Forbidden || !rules.is_empty() {
            marks.truncate(usize::from(is_suspect && marking == Marking::Allowed));
        }
        let marks = marks.into_iter().map(|at| vec![Move { at, action: Action::Fail }]);
        (rules.into_iter().chain(marks).chain(guesses))
            .find(|moves| deep(|| self.refute(&moves::after(standing, moves), marking)).is_some())
    }

    pub fn hint(&mut self, standing: &[Move]) -> Hint {
        if self.is_finished(standing) {
            return Hint::remark("Nothing is left to do.");
        }
        let is_refuted = self.is_derivable() == Some(false);
        let mut next = |moves: &[Move]| {
            self.work = 0;
            if is_refuted { self.refute(moves, Marking::Allowed) } else { self.prove(moves) }
        };
        if let Some(moves) = next(standing) {
            return self.advice(standing, moves);
        }
        if standing.is_empty() || next(&[]).is_none() {
            return Hint::remark(match is_refuted {
                true => {
                    "The goal has no derivation, but the search finds no one place where it fails."
                }
                false => "The search gave up before it found a derivation, so there may be none.",
            });
        }
        let lengths = Vec::from_iter(1..standing.len());
        let fatal =
            &standing[lengths.partition_point(|&length| next(&standing[..length]).is_some())];
        let what = match &fatal.action {
            Action::Apply { rule } => rule.clone(),
            Action::Fill { metavariable, value } => quoted(&format!("{metavariable} = {value}")),
            Action::Fail | Action::Clear => "the mark".to_owned(),
        };
        let stages = vec![
            "Each step is legal, but this is a dead end: the search finds no way on.".to_owned(),
            format!("Take back {what} at {}.", self.quoted(standing, &fatal.at)),
        ];
        Hint { at: Some(fatal.at.clone()), stages, moves: vec![fatal.retraction()] }
    }

    fn quoted(&mut self, standing: &[Move], at: &[u32]) -> String {
        self.with_tree(standing, |tree, _| {
            let names = &mut tree.names();
            tree.find(at).map(|node| tree.quote_judgment(names, node)).unwrap_or_default()
        })
    }

    fn advice(&mut self, standing: &[Move], moves: Vec<Move>) -> Hint {
        let at = moves.first().map(|first| first.at.clone());
        let judgment = self.quoted(standing, at.as_deref().unwrap_or_default());
        let (mut stages, mut values) = (vec![format!("Go on with {judgment}.")], Vec::new());
        for own in &moves {
            match &own.action {
                Action::Apply { rule } => stages.push(format!("Apply {rule}.")),
                Action::Fill { metavariable, value } => {
                    values.push(quoted(&format!("{metavariable} = {value}")))
                }
                Action::Fail | Action::Clear => stages.push("This is where it fails.".to_owned()),
            }
        }
        stages.extend(
            (!values.is_empty()).then(|| format!("Take {}.", wording::list(values, "and"))),
        );
        Hint { at, stages, moves }
    }

    /// Why a mark is wrong, unless `verify` accepts it once the judgments before and above it are derived.
    pub fn false_mark(&mut self, standing: &[Move], mark: &Move) -> Option<Refusal> {
        let (marks, whole) = (std::slice::from_ref(mark), self.is_derivable());
        if whole == Some(false)
            && (self.refute(&moves::after(standing, marks), Marking::Forbidden).is_some()
                || self.refute(standing, Marking::Allowed).is_some_and(|next| next == marks))
        {
            return None;
        }
        let (own, fails_inside) = self.with_tree(standing, |tree, _| {
            let goal =
                tree.find(&mark.at).map_or(Term::ERROR, |node| tree.nodes[node].goal.clone());
            let opened = tree.opened(&goal);
            let own = search::is_derivable(&mut tree.solver, &goal);
            (own, !search::near_misses(&mut tree.solver, &opened).is_empty())
        });
        let judgment = self.quoted(standing, &mark.at);
        let refuse = |reason: &str| Refusal::new(&mark.at, format!("{judgment} {reason}"));
        Some(match (own, whole) {
            (Some(true), _) => refuse("has a derivation, so it does not fail here"),
            (_, Some(true)) => refuse("may have no derivation, but the goal has one")
                .with_note("an earlier rule, or a value that you filled in, was the wrong choice: take it back"),
            (None, _) | (_, None) => refuse("cannot be marked").with_note(
                "the search gave up before it could tell whether the goal has a derivation",
            ),
            _ if fails_inside => refuse("has no derivation, but the cause is further up")
                .with_note("apply its rule, and mark the premise or the step that fails"),
            _ => refuse("has no derivation, but that is not where the goal first fails")
                .with_note("check the values that you filled in, and the steps and premises before this one"),
        })
    }
}
