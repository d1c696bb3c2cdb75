//! Replays lists of moves from one goal.

use super::moves::{self, Action, Move};
use super::names::Unsolved;
use super::refusal::Refusal;
use super::tree::{Clash, Node, State, Tree};
use super::view::Outcome;
use crate::core::term::Term;
use crate::engine::solver::Solver;
use crate::language::Letters;
use crate::session::WrittenGoal;
use crate::text::symbols;
use crate::verify::{Answer, Assignment};
use crate::{Arena, Diagnostic, Language, Session, Source, limits};

/// What one replay counts as besides the solver's work, for each of its nodes.
const NODE_WORK: u64 = 200;

pub(super) struct Replay<'a> {
    pub session: Session<'a>,
    pub source: &'a Source,
    pub goal: Term<'a>,
    letters: Letters<'a>,
    evaluation: bool,
    /// The work that has been done, by which a hint knows when to give up.
    pub work: u64,
}

impl<'a> Replay<'a> {
    /// Reads the goal as `verify` reads a question: as a program, or else as a judgment.
    pub fn new(
        (language, arena): (&'a Language, &'a Arena<'a>),
        source: &'a Source,
        evaluation: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut session = Session::new(language, arena);
        let entry = if evaluation { language.run_entry() } else { language.check_entry() };
        let has_programs = entry.is_ok() || evaluation;
        let program = entry.map_err(|missing| vec![missing]).and_then(|entry| {
            let program = Term::Phrase(session.parse(source)?);
            Ok((session.goal(entry, program, true), Letters::default()))
        });
        let (goal, letters) = program.or_else(|faults| {
            let is_program = has_programs && !symbols::has_notation(source.text());
            judgment(&mut session, source)
                .map_err(|fault| if is_program { faults } else { vec![fault] })
        })?;
        let slots = goal.children().zip(&language.grammar().production(goal.head()).slots);
        let slots = slots.map(|(slot, &sort)| session.variables.without_errors(&slot, sort.into()));
        let goal = Term::build(goal.head(), slots);
        Ok(Self { session, source, goal, letters, evaluation, work: 0 })
    }

    /// Calls `look` with the tree of some moves, as far as it got. No variable of it outlives that.
    pub fn with_tree<T>(
        &mut self,
        moves: &[Move],
        look: impl FnOnce(&mut Tree<'_, 'a>, Option<Clash<'a>>) -> T,
    ) -> T {
        self.with_tree_after(moves, moves, look)
    }

    /// The same, where the tree is grown by `made` and then has `moves`.
    fn with_tree_after<T>(
        &mut self,
        made: &[Move],
        moves: &[Move],
        look: impl FnOnce(&mut Tree<'_, 'a>, Option<Clash<'a>>) -> T,
    ) -> T {
        let (language, mut engine) = (self.session.language(), self.session.engine());
        let solver =
            Solver::new(language.rules(), engine.primitives(true), None, limits::SEARCH_WORK);
        let (mark, nodes) = (solver.mark(), vec![Node::new(Vec::new(), None, self.goal.clone())]);
        let letters = self.letters.clone();
        let mut tree = Tree { language, solver, moves: made, letters, nodes, failures: Vec::new() };
        let clash = tree.grow().err();
        tree.moves = moves;
        let result = look(&mut tree, clash);
        self.work += limits::SEARCH_WORK - tree.solver.fuel + NODE_WORK * tree.nodes.len() as u64;
        tree.solver.undo(&mark);
        result
    }

    /// Whether some moves give a derivation.
    pub fn allows(&mut self, moves: &[Move]) -> bool {
        self.with_tree(moves, |_, clash| clash.is_none())
    }

    /// The moves in force that are needed and still apply, and how many no longer do.
    pub fn standing(&mut self, moves: &[Move]) -> (Vec<Move>, usize) {
        let all = moves::after(&[], moves);
        let mut kept = all.clone();
        if !self.allows(&all) {
            kept.clear();
            for next in &all {
                kept.push(next.clone());
                if !self.allows(&kept) {
                    kept.pop();
                }
            }
        }
        self.with_tree(&kept, |tree, _| {
            let (mut placed, mut unneeded) = (kept.clone(), 0);
            placed.retain(|own| {
                let is_unneeded = tree.is_after_failure(&own.at);
                unneeded += usize::from(is_unneeded);
                !is_unneeded && tree.find(&own.at).is_some()
            });
            let skipped = all.len() - placed.len() - unneeded;
            (placed, skipped)
        })
    }

    /// Why a move cannot follow some others, if it cannot. Whether a mark is right is not asked.
    pub fn refusal(&mut self, standing: &[Move], next: &Move) -> Option<Refusal> {
        let (before, moves) =
            ([next.retraction()], moves::after(standing, std::slice::from_ref(next)));
        let is_new_rule = matches!(next.action, Action::Apply { .. });
        let before = match is_new_rule {
            true => Vec::from_iter(moves.iter().filter(|own| *own != next).cloned()),
            false => moves::after(standing, &before),
        };
        let misplaced = self.with_tree(standing, |tree, _| {
            match tree.find(&next.at).map(|node| &tree.nodes[node]) {
                None => Some("there is no such judgment"),
                Some(node) if node.state == State::Unneeded => {
                    Some("this comes after the failure, so it needs no derivation")
                }
                Some(node)
                    if node.applied.is_none() && matches!(next.action, Action::Fill { .. }) =>
                {
                    Some("this judgment has no rule yet")
                }
                Some(_) => None,
            }
        });
        if let Some(message) = misplaced {
            return Some(Refusal::new(&next.at, message));
        }
        let in_order = self.with_tree(&moves, |tree, clash| {
            let names = &mut tree.names();
            Some(tree.refusal(names, clash?, &next.at))
        })?;
        // A rule that is applied last meets its judgment as the student sees it, with all that later
        // premises have fixed. That gives the plainer message.
        let last = self.with_tree_after(&before, &moves, |tree, _| {
            let (node, names) = (tree.find(&next.at).filter(|_| is_new_rule)?, &mut tree.names());
            let clash = tree.step(node).err()?;
            Some(tree.refusal(names, clash, &next.at))
        });
        Some(last.unwrap_or(in_order))
    }

    /// The outline of some moves, and its marks if it has no hole.
    pub fn answer(&mut self, moves: &[Move]) -> (String, Option<Outcome>) {
        let (rows, is_closed) =
            self.with_tree(moves, |tree, _| (tree.rows(Unsolved::Hole).0, tree.is_closed()));
        let answer = rows.answer(&mut self.session, self.source);
        let against = Some(self.source.clone());
        let assignment =
            Assignment { against, evaluation: self.evaluation, ..Assignment::default() };
        let written = Source::new("answer.txt", answer.clone());
        let row =
            is_closed.then(|| assignment.mark(self.session.language(), Answer::read(&written)));
        let outcome = row.and_then(Result::ok).map(|row| Outcome {
            grade: row.marks.grade.word(),
            score: row.marks.score,
            reason: row.marks.reason,
        });
        (answer, outcome)
    }
}

/// A judgment in which, as for `verify`, a type variable equals only itself.
fn judgment<'a>(
    session: &mut Session<'a>,
    source: &Source,
) -> Result<(Term<'a>, Letters<'a>), Diagnostic> {
    let written = WrittenGoal::read(session, source)?;
    let letters = written.letters();
    letters.values().for_each(|letter| session.variables.make_rigid(letter, false));
    Ok((written.term(session, &[])?, letters))
}
