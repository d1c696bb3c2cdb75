//! The one generator, on every language that ships or is an example.

use serde_json::json;
use twhile::soundness::tested_rules;
use twhile::{Language, Source};

use crate::{assert_real, common, generated, soundness};

fn check_sound(rules: &str, tests: u32) {
    let (status, report) = soundness(rules, 1, &["--tests", &tests.to_string()]);
    assert_eq!(
        (status, &report["tests"], &report["counterexample"]),
        (0, &json!(tests), &json!(null))
    );
    assert!(report["discarded"].as_u64().unwrap() < u64::from(tests), "{report}");

    let file = || Source::new(rules, std::fs::read_to_string(common::root().join(rules)).unwrap());
    let language = Language::shipped(rules).or_else(|_| Language::load(file())).unwrap();
    let [typing, _] = tested_rules(language.rules());
    for rule in typing.into_iter().map(|id| &language.rules().rule(id).name) {
        // That rule of the snippets is there for its message, and never holds.
        let is_reached = report["coverage"][rule].as_u64().unwrap() > 0;
        assert_eq!(is_reached, rule != "T-IndexAgain", "{rule}");
    }
}

/// The rule file of that name in `broken/` has a counterexample, which is real and short.
fn check_broken(name: &str) {
    let rules = format!("tests/soundness/broken/{name}.rules");
    let (status, report) = soundness(&rules, 1, &["--tests", "20000"]);
    assert_eq!(status, 1, "{name}");
    assert_real(&rules, &report);
    assert!(report["counterexample"].as_str().unwrap().len() < 120, "{report}");
}

#[test]
fn twhile_classic_is_sound() {
    check_sound("twhile-classic", 1000);
}

#[test]
fn twhile_plus_is_sound() {
    check_sound("twhile-plus", 2000);
}

#[test]
fn minic_is_sound() {
    check_sound("minic", 3000);
}

#[test]
fn minic_snippets_are_sound() {
    check_sound("minic-snippet", 20_000);
}

#[test]
fn ml_is_sound() {
    check_sound("ml", 2000);
}

#[test]
fn the_example_languages_are_sound() {
    let files = common::files("examples/languages", "rules");
    assert!(files.len() >= 5);
    files.iter().for_each(|path| check_sound(path.to_str().unwrap(), 500));
}

#[test]
fn a_broken_rule_of_minic_is_found() {
    ["minic-arguments", "minic-array-size", "minic-return", "minic-break"]
        .into_iter()
        .for_each(check_broken);
}

#[test]
fn a_broken_rule_of_twhile_plus_is_found() {
    ["plus-narrowing", "plus-field"].into_iter().for_each(check_broken);
}

#[test]
fn a_broken_rule_of_a_functional_language_is_found() {
    ["ml-generalise", "ml-swapped", "stlc-swapped"].into_iter().for_each(check_broken);
}

#[test]
fn minic_programs_have_a_main_and_use_the_language() {
    let programs = generated(&["--rules", "minic", "--count", "500", "--seed", "1"]);
    assert_eq!(programs.iter().filter(|program| program.contains("int main(")).count(), 500);
    for construct in ["getInt()", "putFloat(", "] = ", "while (", "for (", "break;", "return "] {
        assert!(programs.iter().any(|program| program.contains(construct)), "{construct}");
    }
}

#[test]
fn ill_typed_programs_of_each_language_are_rejected() {
    for rules in ["twhile-plus", "minic", "ml", "examples/languages/stlc.rules"] {
        let programs = generated(&["--rules", rules, "--ill-typed", "--count", "5", "--seed", "1"]);
        assert_eq!(programs.len(), 5);
        for text in programs {
            let seen = common::twhile(&[
                "check",
                "-q",
                "--message-format",
                "short",
                "--rules",
                rules,
                "-e",
                &text,
            ]);
            assert_eq!((seen.status, seen.err.lines().count()), (1, 1), "{text}");
            assert!(!seen.err.contains("error[syntax]"), "{text}");
        }
    }
}

#[test]
fn repeat_is_checked_run_and_generated() {
    let (rules, program) = ("examples/languages/repeat.rules", "examples/languages/powers.rep");
    assert!(common::twhile(&["check", "--rules", rules, program]).out.contains("T-Repeat"));
    assert_eq!(
        common::twhile(&["run", "--rules", rules, program]).out,
        "power = 1024\nexponent = 10\n"
    );
    let programs = generated(&["--rules", rules, "--count", "50", "--seed", "1"]);
    assert!(programs.iter().any(|program| program.contains("repeat ")));
}

#[test]
fn a_flow_check_is_tested_like_a_type_system() {
    check_sound("tests/soundness/flow.rules", 500);
    check_broken("flow-one-branch");
}
