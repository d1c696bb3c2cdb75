//! Finds the unsolved variables of a term.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ANYWHERE, Id, Level, Mark, Solution, TooLarge, Variables, id_of, term_of};
use crate::core::grammar::Role;
use crate::core::term::Term;
use crate::limits;
use crate::stack::deep;

/// What a walk over a term finds.
#[derive(Debug, Default)]
pub(super) struct Occurrences {
    /// The walk looks for variables of this level or higher.
    floor: Level,
    /// Those that are free and unsolved, left to right, with repeats.
    pub found: Vec<Id>,
    /// No unsolved variable in the term has a higher level.
    level: Level,
    pub size: usize,
    /// The variables at which the walk stopped, each once, up to one more than [`MOST_LISTED`].
    inner: Vec<Id>,
    quantified: FxHashSet<Id>,
    /// Whether `inner` misses the variables of a context.
    has_context: bool,
    steps: usize,
}

/// The most variables that a solution keeps a list of.
const MOST_LISTED: usize = 8;

pub(super) fn within_limit(size: usize) -> Result<usize, TooLarge> {
    if size <= limits::TYPE_SIZE { Ok(size) } else { Err(TooLarge) }
}

impl<'a> Variables<'a> {
    /// Leaves in `self.occurrences` the unsolved variables of a term whose level is `floor` or
    /// higher.
    pub(super) fn scan(&mut self, term: &Term<'a>, floor: Level) -> Result<(), TooLarge> {
        // The lists are reused, since most unifications scan a term.
        let mut scan = std::mem::take(&mut self.occurrences);
        scan.found.clear();
        scan.inner.clear();
        if !scan.quantified.is_empty() {
            scan.quantified = FxHashSet::default();
        }
        (scan.floor, scan.level, scan.size, scan.steps, scan.has_context) =
            (floor, ANYWHERE, 0, 0, false);
        let result = self.visit(term, &mut scan);
        self.occurrences = scan;
        result
    }

    #[inline]
    fn visit(&self, term: &Term<'a>, scan: &mut Occurrences) -> Result<(), TooLarge> {
        if term.is_ground() {
            scan.size += term.size() as usize;
            return Ok(());
        }
        scan.steps = within_limit(scan.steps / 4).map(|_| scan.steps + 1)?;
        match (id_of(term), term) {
            (Some(id), _) => self.visit_variable(id, scan),
            (_, Term::Built(built)) => {
                scan.size += 1;
                if *self.grammar.role(term.head()) == Role::Forall {
                    scan.quantified.extend(id_of(&built.children()[0]));
                }
                deep(|| built.children().iter().try_for_each(|child| self.visit(child, scan)))
            }
            (_, Term::Context(context)) if context.variable_level() >= scan.floor => {
                deep(|| context.visible().try_for_each(|binding| self.visit(&binding.value, scan)))
            }
            (_, Term::Context(context)) => {
                (scan.level, scan.has_context) = (scan.level.max(context.variable_level()), true);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn visit_variable(&self, id: Id, scan: &mut Occurrences) -> Result<(), TooLarge> {
        let variable = &self.variables[id as usize];
        let (level, size) = match &variable.solution {
            None if scan.quantified.contains(&id) => return Ok(()),
            None => (variable.state.level, 1),
            Some(Solution { inner: Some((_, 0)), size, .. }) => {
                scan.size += *size as usize;
                return Ok(());
            }
            Some(solution) if solution.level < scan.floor => (solution.level, solution.size),
            Some(Solution { inner: None, term, .. }) => return deep(|| self.visit(term, scan)),
            Some(Solution { inner: Some((start, count)), size, .. }) => {
                let (inner, before) =
                    (&self.inner[*start as usize..][..usize::from(*count)], scan.size);
                deep(|| inner.iter().try_for_each(|&id| self.visit(&term_of(id), scan)))?;
                scan.size = scan.size.max(before + *size as usize);
                return Ok(());
            }
        };
        if variable.solution.is_none() && level >= scan.floor {
            scan.found.push(id);
        }
        if scan.inner.len() <= MOST_LISTED && !scan.inner.contains(&id) {
            scan.inner.push(id);
        }
        (scan.level, scan.size) = (scan.level.max(level), scan.size + size as usize);
        Ok(())
    }

    /// The term that was scanned last, as the solution of a variable of this level.
    pub(super) fn scanned(&mut self, term: Term<'a>, level: Level) -> Solution<'a> {
        let scan = &self.occurrences;
        let inner = (scan.inner.len() <= MOST_LISTED && !scan.has_context).then(|| {
            self.inner.extend(&scan.inner);
            ((self.inner.len() - scan.inner.len()) as u32, scan.inner.len() as u8)
        });
        Solution {
            term,
            level: level.min(scan.level),
            size: scan.size.min(u32::MAX as usize) as u32,
            inner,
        }
    }

    /// The first variable of a term that is neither solved nor rigid.
    pub(crate) fn first_unknown(&mut self, term: &Term<'a>) -> Result<Option<Term<'a>>, TooLarge> {
        self.scan(term, ANYWHERE)?;
        Ok(self.occurrences.found.iter().copied().find(|&id| !self.state(id).is_rigid).map(term_of))
    }

    /// Whether a term holds a variable that can no longer be solved.
    pub(crate) fn has_rigid(&mut self, term: &Term<'a>) -> Result<bool, TooLarge> {
        self.scan(term, ANYWHERE)?;
        Ok(self.occurrences.found.iter().any(|&id| self.state(id).is_rigid))
    }

    /// Measures the outputs of a derivation, and all that it solved after `mark`. Solutions that
    /// mention each other can add up to a type that no one operation ever saw whole.
    pub(crate) fn check_sizes(&self, mark: Mark, outputs: &[Term<'a>]) -> Result<(), TooLarge> {
        let solved = &self.trail[mark.trail as usize..];
        if solved.is_empty() {
            return Ok(());
        }
        let (mut sizes, solved) = (FxHashMap::default(), solved.iter().map(|&(id, _)| term_of(id)));
        solved
            .chain(outputs.iter().cloned())
            .try_for_each(|term| self.size(&term, &mut sizes).map(drop))
    }

    fn size(&self, term: &Term<'a>, sizes: &mut FxHashMap<Id, usize>) -> Result<usize, TooLarge> {
        if term.is_ground() {
            return within_limit(term.size() as usize);
        }
        let Some((id, solution)) = self.solution(term) else {
            return term.children().try_fold(1, |size, child| {
                within_limit(size + deep(|| self.size(&child, sizes))?)
            });
        };
        if let Some(&size) = sizes.get(&id) {
            return Ok(size);
        }
        let size = deep(|| self.size(&solution.term, sizes))?;
        sizes.insert(id, size);
        Ok(size)
    }
}
