//! Bugs that are planted in TWhile's rules are found, and shrunk.

use crate::reference::Program;
use crate::{assert_real, common, soundness};

/// Each rule file in a folder gives a counterexample of three statements at most, whatever the seed.
fn check_found(folder: &str, count: usize, is_well_typed: impl Fn(&str) -> bool) {
    let files = common::files(folder, "rules");
    assert_eq!(files.len(), count);
    for rules in files.iter().map(|path| path.to_str().unwrap()) {
        for seed in 1..=20 {
            let (status, report) = soundness(rules, seed, &[]);
            let text =
                report["counterexample"].as_str().unwrap_or_else(|| panic!("{rules}, seed {seed}"));
            let program = Program::parse(text);
            assert_eq!(
                (status, program.is_well_typed()),
                (1, is_well_typed(rules)),
                "{rules}: {text}"
            );
            assert!(program.census().statements <= 3, "{rules}, seed {seed}: {text}");
            if seed <= 2 {
                assert_real(rules, &report);
            }
        }
    }
}

#[test]
fn the_eight_bugs_of_the_redex_model() {
    check_found("tests/soundness/bugs", 8, |_| false);
}

#[test]
fn a_declaration_that_leaks_out_of_a_block() {
    check_found("tests/soundness/scopes", 2, |rules| rules.ends_with("evaluation-leak.rules"));
}
