//! `relation` in every command and format, and judgments with a general context.

mod answers;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod general;
mod lemmas;
mod messages;
mod search;
mod systems;
mod written;

use std::collections::BTreeSet;

use common::rules::Rules;

/// A file of `examples/relations`.
fn example(name: &str) -> Rules {
    Rules::at(&format!("examples/relations/{name}.rules"))
}

/// The rules that the proof of a goal cites, from its root up and from left to right.
#[track_caller]
fn cited(rules: &Rules, goal: &str) -> String {
    let outline = rules.output("derive --format outline", goal);
    let names: Vec<_> =
        outline.lines().filter_map(|line| Some(line.split_once("   by ")?.1)).collect();
    names.join(" ")
}

/// Every answer to a goal, sorted. The search must end.
#[track_caller]
fn answers(rules: &Rules, goal: &str) -> Vec<String> {
    let mut lines: Vec<String> =
        rules.output("derive --all", goal).lines().map(Into::into).collect();
    lines.sort();
    lines
}

/// The last values of `x` and `y`, where process `i` is `y := x + i; x := y + y`.
fn final_stores<const PROCESSES: usize>() -> BTreeSet<(usize, usize)> {
    let mut states = BTreeSet::from([([0; PROCESSES], 0, 0)]);
    for _ in 0..2 * PROCESSES {
        let steps = states.iter().flat_map(|&(done, x, y)| {
            (0..PROCESSES).filter(move |&index| done[index] < 2).map(move |index| {
                let mut after = done;
                after[index] += 1;
                if done[index] == 0 { (after, x, x + index + 1) } else { (after, y + y, y) }
            })
        });
        states = steps.collect();
    }
    states.into_iter().map(|(_, x, y)| (x, y)).collect()
}

/// The numeral `S(…S(Z))`.
fn peano(number: usize) -> String {
    format!("{}Z{}", "S(".repeat(number), ")".repeat(number))
}
