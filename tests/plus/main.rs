//! TWhile+, and the lints of TWhile and TWhile+.

#[path = "../common/mod.rs"]
mod common;
mod lint;
mod running;
mod soundness;
mod typing;

use common::{Seen, twhile};

/// Runs a command on a program in a language, with one line for each diagnostic.
fn short(command: &[&str], language: &str, program: &str) -> Seen {
    twhile(&[command, &["--rules", language, "--message-format", "short", "-e", program]].concat())
}

/// Each diagnostic as `RULE@COLUMN`, with spaces between.
fn places(seen: &Seen) -> String {
    let place = |line: &str| {
        let (column, rule) = (line.split(':').nth(2)?, line.split(['[', ']']).nth(1)?);
        Some(format!("{rule}@{column}"))
    };
    seen.err.lines().map(|line| place(line).expect(line)).collect::<Vec<_>>().join(" ")
}

/// Checks cases written as `PLACES | PROGRAM`, one a line. No place is written `ok`.
fn check_cases(command: &[&str], language: &str, cases: &str) {
    for case in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (expected, program) = case.split_once(" | ").expect(case);
        let seen = short(command, language, program);
        let (status, expected) = if expected == "ok" { (0, "") } else { (1, expected) };
        assert_eq!((seen.status, places(&seen).as_str()), (status, expected), "{program}");
    }
}
