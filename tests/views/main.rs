//! `twhile tokens`, `ast` and `symbols`.

#[path = "../common/mod.rs"]
mod common;
mod scale;
mod symbols;
mod tokens;
mod tree;

use common::twhile;
use expect_test::Expect;

/// Compares what a command prints, and then its diagnostics in short, after checking its status.
fn check(command: &str, program: &str, status: i32, expected: Expect) {
    let options = ["--message-format", "short", "-e", program];
    let seen = twhile(&command.split(' ').chain(options).collect::<Vec<_>>());
    assert_eq!(seen.status, status, "{seen:?}");
    expected.assert_eq(&(seen.out + &seen.err));
}

fn json(command: &str, program: &str) -> serde_json::Value {
    let options = ["--format", "json", "-e", program];
    let seen = twhile(&command.split(' ').chain(options).collect::<Vec<_>>());
    serde_json::from_str(&seen.out).expect("it prints one document")
}
