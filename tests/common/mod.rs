//! What the test crates share: running the real binary, and finding the project's files.

#![allow(dead_code, reason = "each test crate uses its own part of this")]

pub mod rules;

use std::path::{Path, PathBuf};

/// What a user sees of one command.
#[derive(Debug, PartialEq)]
pub struct Seen {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs `twhile` in the project's folder.
pub fn twhile(arguments: &[&str]) -> Seen {
    twhile_in(root(), arguments, b"")
}

/// Runs `twhile` in a folder, with `input` on standard input.
pub fn twhile_in(folder: &Path, arguments: &[&str], input: &[u8]) -> Seen {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_twhile"));
    let output = command
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE")
        .env_remove("COLUMNS")
        .args(arguments)
        .write_stdin(input)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
    Seen {
        status: output.status.code().expect("no signal ends it"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// Runs `twhile` in a scratch folder that holds `files`.
pub fn twhile_with<B: AsRef<[u8]>>(files: &[(&str, B)], arguments: &[&str]) -> Seen {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    twhile_in(folder.path(), arguments, b"")
}

/// The files with this extension in a folder of the project and all below it, sorted.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), vec![root().join(folder)]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// Exercises in intuitionistic propositional logic.
pub const THEOREMS: [&str; 11] = [
    "p ∧ q → q ∧ p",
    "(p → q) → (q → r) → p → r",
    "p ∨ q → q ∨ p",
    "(p → q → r) → (p → q) → p → r",
    "(p ∧ q → r) → p → q → r",
    "(p → q) → (q → ⊥) → p → ⊥",
    "p ∧ (q ∨ r) → p ∧ q ∨ p ∧ r",
    "(p ∨ (p → ⊥) → ⊥) → ⊥",
    "(p → r) ∧ (q → r) → p ∨ q → r",
    "(p ∨ q) ∧ (p ∨ r) → p ∨ q ∧ r",
    "p ∧ q ∨ p ∧ r → p ∧ (q ∨ r)",
];
