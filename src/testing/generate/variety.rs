//! Chooses the phrase that follows a program's declarations, among several.
//!
//! A table of classes costs far more to make than a term that uses it, and most random terms use
//! little of it. So the term whose derivation has the most different rules is kept.

use super::size::Size;
use super::strategy::RandomSearch;

/// How many phrases are made.
const CANDIDATES: u32 = 12;

/// Each has a size from 1 to this, but for the first, which has what the declarations left.
const MOST_SIZE: u32 = 4;

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Derives a goal several times, and then repeats the choices of the best derivation.
    pub fn derive_most_varied(&mut self, judgment: usize, goal: usize, size: Size) -> bool {
        self.used = Some(Vec::new());
        let (mark, fuel) = (self.mark(), self.fuel);
        let derive = |search: &mut Self, left| {
            search.undo(&mark);
            search.failures.clear();
            search.fuel = fuel;
            search.derive_once(judgment, goal, Size { left, ..size })
        };
        let candidate = |number| {
            let left = if number == 0 { size.left } else { 1 + self.random.below(MOST_SIZE) };
            let choices = self.random.clone();
            derive(self, left).then(|| (self.variety(), choices, left))
        };
        let best = (0..CANDIDATES).filter_map(candidate).max_by_key(|(variety, ..)| *variety);
        best.is_some_and(|(_, choices, left)| {
            *self.random = choices;
            derive(self, left)
        })
    }

    /// How many different rules have been used. A conversion that changes nothing counts
    /// against that, and more so a rule that is likely to end the run.
    fn variety(&self) -> isize {
        let mut rules = Vec::from_iter(self.used.iter().flatten().map(|rule| rule.0 as usize));
        let weights = rules.iter().map(|&rule| self.rules[rule].weights);
        let penalty: isize = weights
            .map(|own| 2 * isize::from(own.is_reflexive) + 4 * isize::from(own.is_remainder))
            .sum();
        rules.sort_unstable();
        rules.dedup();
        rules.len() as isize - penalty
    }
}
