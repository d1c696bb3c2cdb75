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

/// The numeral `S(…S(Z))`.
fn peano(number: usize) -> String {
    format!("{}Z{}", "S(".repeat(number), ")".repeat(number))
}
