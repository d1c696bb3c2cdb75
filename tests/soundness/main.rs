//! Generated programs, soundness testing, properties and mutants.

#[path = "../common/mod.rs"]
mod common;

mod bugs;
mod generate;
mod languages;
mod mutants;
mod properties;
mod reference;
mod relations;
mod report;
mod subtle;
mod survivors;
mod threads;

use serde_json::Value;

/// The exit status and the JSON report of `twhile soundness`.
fn soundness(rules: &str, seed: u32, more: &[&str]) -> (i32, Value) {
    let seed = seed.to_string();
    let arguments = ["soundness", "--rules", rules, "--seed", &seed, "--format", "json"];
    let seen = common::twhile(&[&arguments, more].concat());
    (seen.status, serde_json::from_str(&seen.out).unwrap_or_else(|_| panic!("{seen:?}")))
}

/// What `twhile generate` prints, a program a line.
fn generated(arguments: &[&str]) -> Vec<String> {
    let seen = common::twhile(&[&["generate"], arguments].concat());
    assert_eq!((seen.status, seen.err.as_str()), (0, ""));
    seen.out.lines().map(str::to_owned).collect()
}

/// Sees, with the ordinary commands, that a program is accepted and gets stuck.
fn assert_real(rules: &str, report: &Value) {
    let program = report["counterexample"].as_str().expect("there is a counterexample");
    let input: Vec<&str> =
        report["input"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    assert_eq!(
        common::twhile(&["check", "-q", "--rules", rules, "-e", program]).status,
        0,
        "{program}"
    );
    let run = ["run", "--rules", rules, "-e", program];
    let seen = common::twhile_in(common::root(), &run, input.join(" ").as_bytes());
    assert!(seen.status == 1 && seen.err.contains("stuck"), "{program}: {seen:?}");
}
