//! Shares numbered jobs among the cores.
//!
//! Invariant: results come in the order of their numbers, with no gap. So if each depends on its
//! number alone, neither the count of threads nor their timing can show.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, mpsc};
use std::thread;

/// That of a main thread, so that a job which fits there fits anywhere.
const STACK_BYTES: usize = 8 << 20;

/// How many threads can run at once.
pub(super) fn cores() -> NonZero<usize> {
    static CORES: LazyLock<NonZero<usize>> =
        LazyLock::new(|| thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN));
    *CORES
}

/// Does the jobs on one thread for each of the `states`, of which this thread has the first.
/// Once `take` returns false no job is begun, but it still gets those that were.
pub(super) fn in_order<S: Send, T: Send>(
    states: &mut [S],
    jobs: Range<u64>,
    work: impl Fn(&mut S, u64) -> T + Sync,
    mut take: impl FnMut(T) -> bool,
) {
    let Some((own, others)) = states.split_first_mut() else { return };
    let next = AtomicU64::new(jobs.start);
    let do_next = &|state: &mut S| {
        let number = next.fetch_add(1, Ordering::Relaxed);
        (number < jobs.end).then(|| (number, work(state, number)))
    };
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for state in others {
            let sender = sender.clone();
            let help =
                move || while do_next(state).is_some_and(|done| sender.send(done).is_ok()) {};
            // If a thread cannot be started, the others do its share.
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help);
        }
        drop(sender);
        let (mut wanted, mut waiting) = (jobs.start, BTreeMap::new());
        while let Some((number, result)) =
            receiver.try_recv().ok().or_else(|| do_next(own)).or_else(|| receiver.recv().ok())
        {
            waiting.insert(number, result);
            while let Some(result) = waiting.remove(&wanted) {
                wanted += 1;
                if !take(result) {
                    next.store(jobs.end, Ordering::Relaxed);
                }
            }
        }
    });
}
