//! A generator for each thread, and how much work is worth sharing among them.

use std::num::NonZero;
use std::ops::Range;

use super::{Generator, MOST_SIZE};
use crate::language::Language;
use crate::testing::threads;

/// Generators of programs of one size. Each is made when its thread first needs it.
pub(crate) struct Pool {
    generators: Vec<Option<Generator>>,
    size: u32,
    /// The most threads to use, if not one for each core.
    pub threads: Option<NonZero<usize>>,
}

/// The total size of the programs that repay starting a thread.
const SHARE: u32 = 2_000;

/// The total size of the programs that are made at one time, which bounds the memory.
const AT_ONCE: u32 = 10 * MOST_SIZE;

impl Pool {
    pub fn new(size: u32) -> Self {
        Self { generators: vec![None], size: size.max(10), threads: None }
    }

    /// This thread's generator.
    pub fn own(&mut self, language: &Language) -> &mut Generator {
        self.generators[0].get_or_insert_with(|| Generator::new(language))
    }

    /// How many jobs repay starting a thread.
    pub fn share(&self) -> u64 {
        1 + u64::from(SHARE / self.size)
    }

    /// Does the first of the jobs, as many as take a short while, and gives their results in order.
    /// It ends soon after a result that `is_last`.
    pub fn round<T: Send>(
        &mut self,
        language: &Language,
        jobs: Range<u64>,
        work: impl Fn(&mut Generator, u64) -> T + Sync,
        is_last: impl Fn(&T) -> bool,
    ) -> Vec<T> {
        let (left, share) = (jobs.end - jobs.start, self.share());
        let threads = match (left / share).min((AT_ONCE / self.size).into()) {
            0 | 1 => 1,
            useful => self.threads.unwrap_or_else(threads::cores).get().min(useful as usize),
        };
        // Threads wait at the end of a round, so rounds grow, though never to much of the time so far.
        let count = (jobs.start / 4).clamp(threads as u64 * share, threads as u64 * share * 8);
        self.generators.resize_with(threads.max(self.generators.len()), || None);
        let mut results = Vec::new();
        threads::in_order(
            &mut self.generators[..threads],
            jobs.start..jobs.start + count.min(left),
            |generator, number| {
                work(generator.get_or_insert_with(|| Generator::new(language)), number)
            },
            |result| {
                let goes_on = !is_last(&result);
                results.push(result);
                goes_on
            },
        );
        results
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_enough_work_is_shared() {
        let language = Language::shipped("twhile").unwrap();
        let mut pool = Pool { threads: NonZero::new(3), ..Pool::new(20) };
        for (jobs, threads, done) in [(100, 1, 100), (10_000, 3, 303)] {
            let numbers = pool.round(&language, 0..jobs, |_, number| number, |_| false);
            assert_eq!((pool.generators.len(), numbers), (threads, Vec::from_iter(0..done)));
        }
    }
}
