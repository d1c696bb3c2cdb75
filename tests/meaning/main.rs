//! A rule has one meaning: the machine, the solver, the kernel and two naive references agree on it.
//!
//! `FILES=5000 cargo test --test meaning -- --nocapture` tries more files, and prints what they covered.

mod bottom_up;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod file;
mod finite;
mod generalising;
mod grammars;
mod layers;
mod rewriting;
mod shipped;
mod specialised;
mod term;
mod top_down;
mod typing;

use fastrand::Rng;

/// One generator for each random file, with its seed.
fn seeds(usual: u64) -> impl Iterator<Item = (u64, Rng)> {
    let files = std::env::var("FILES").map_or(usual, |files| files.parse().unwrap());
    (0..files).map(|seed| (seed, Rng::with_seed(seed)))
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn chance(random: &mut Rng, percent: u32) -> bool {
    random.u32(..100) < percent
}

/// Fails with the first line of each fault, and the whole of the shortest.
#[track_caller]
fn assert_no_faults(mut faults: Vec<String>) {
    faults.sort_by_key(String::len);
    let headlines: Vec<_> = faults.iter().filter_map(|fault| fault.lines().next()).collect();
    assert!(faults.is_empty(), "{}\n\n{}", headlines.join("\n"), faults[0]);
}
