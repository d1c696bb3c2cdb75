//! The systems of `examples/textbook`: the books' answers, their theorems, and the classic ways to
//! break them.

#[path = "../common/mod.rs"]
mod common;

mod algorithmic;
mod arith;
mod bidirectional;
mod deduction;
mod exceptions;
mod fj;
mod fj_soundness;
mod hoare;
mod linear;
mod records;
mod references;
mod security;
mod sessions;
mod stlc;
mod subtyping;
mod system_f;
mod while_language;

use common::rules::Rules;
use common::{root, twhile_with};

fn system(name: &str) -> Rules {
    let folder = root().join("examples/textbook");
    let text = example(&format!("{name}.rules"));
    // A test runs in a folder of its own, so a file that this one extends needs its whole path.
    Rules(text.replace("\nextends ", &format!("\nextends {}/", folder.display())))
}

/// The text of an example.
fn example(name: &str) -> String {
    std::fs::read_to_string(root().join("examples/textbook").join(name)).unwrap()
}

/// An example runs to `value`, and the proofs of its type and of its run verify.
#[track_caller]
fn runs_to(name: &str, file: &str, value: &str) {
    let (rules, program) = (system(name), example(file));
    rules.prints("run", &[(&program, value)]);
    rules.proves("check", &[&program]);
    rules.proves("run --derivation", &[&program]);
}

/// Soundness testing finds no counterexample, and reaches every rule.
#[track_caller]
fn is_sound(name: &str) {
    let report = system(name).output("soundness --seed 1 --tests 300", "");
    assert!(report.contains("Every rule was reached."), "{report}");
}

/// What soundness testing says of a system in which `rule` replaces the rule of its name.
#[track_caller]
fn broken_by(name: &str, rule: &str) -> String {
    let files =
        [("book.rules", system(name).0), ("my.rules", format!("extends book.rules\n\n{rule}\n"))];
    let seen = twhile_with(&files, &["soundness", "--rules", "my.rules", "--seed", "1"]);
    assert_eq!(seen.status, 1, "{}{}", seen.out, seen.err);
    seen.out + &seen.err
}
