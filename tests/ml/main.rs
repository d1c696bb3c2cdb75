//! ML as a user sees it. `.ci/checks/ocaml.sh` compares it with OCaml on thousands of programs.

#[path = "../common/mod.rs"]
mod common;

mod errors;
mod evaluation;
mod proofs;
mod scale;
mod types;

use common::{Seen, twhile_in};

/// Runs a command on an ML program that it reads from standard input.
fn ml(arguments: &[&str], program: &str) -> Seen {
    twhile_in(common::root(), &[arguments, &["--rules", "ml", "-"]].concat(), program.as_bytes())
}

/// The type of a program that must be accepted.
#[track_caller]
fn type_of(program: &str) -> String {
    let seen = ml(&["check", "--format", "json", "--depth", "1"], program);
    assert_eq!((seen.status, seen.err.as_str()), (0, ""), "{program:.200}");
    let document: serde_json::Value = serde_json::from_str(&seen.out).unwrap();
    assert_eq!(document["accepted"], true);
    assert_eq!(document["outputs"].as_array().unwrap().len(), 1);
    document["outputs"][0].as_str().unwrap().to_owned()
}
