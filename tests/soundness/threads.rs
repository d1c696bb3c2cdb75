//! A seed gives the same programs and reports on any number of threads.

use std::num::NonZero;
use std::rc::Rc;
use std::time::Duration;

use twhile::generate::{Kind, Sample, Samples};
use twhile::soundness::{Fates, Report, Settings, Tester, mutants};
use twhile::{Language, Source};

use crate::common::rules::Rules;

fn load(rules: Rules) -> Rc<Language> {
    Rc::new(Language::load(Source::new("my.rules", rules.0)).unwrap())
}

/// The JSON report, which is the same on one thread and on several.
#[track_caller]
fn report(rules: Rules, settings: Settings) -> serde_json::Value {
    let language = load(rules);
    let [alone, shared] = [1, 5].map(|threads| {
        let threads = NonZero::new(threads).unwrap();
        let mut tester = Tester::new(language.clone(), settings).on_threads(threads);
        while tester.step() {}
        let mut json = Vec::new();
        Report::new(&language, settings, &tester, Duration::ZERO).write_json(&mut json).unwrap();
        String::from_utf8(json).unwrap()
    });
    assert_eq!(alone, shared);
    serde_json::from_str(&alone).unwrap()
}

#[test]
fn many_programs_are_those_that_come_one_by_one() {
    for (name, size, count) in [("twhile", 20, 350), ("ml", 100, 70), ("minic", 100, 70)] {
        let language = Language::shipped(name).unwrap();
        let samples = || Samples::new(&language, size, 1);
        let line = |sample: Result<Sample, _>| {
            sample.map(|sample| (sample.text, sample.fault.map(|fault| fault.message))).unwrap()
        };
        let (mut alone, mut shared) = (samples(), samples().on_threads(NonZero::new(3).unwrap()));
        let expected: Vec<_> = (0..count).map(|_| line(alone.either())).collect();
        assert_eq!(Vec::from_iter(shared.many(Kind::Either, count).map(line)), expected);
        // What was made ahead and not taken comes again.
        assert_eq!(
            shared.many(Kind::WellTyped, 9).next().map(line),
            Some(line(alone.well_typed()))
        );
        assert_eq!(line(shared.ill_typed()), line(alone.ill_typed()));
    }
}

#[test]
fn a_clean_report_counts_the_same_tests() {
    let settings = Settings { tests: 700, ..Settings::default() };
    for rules in ["extends twhile", "extends minic"] {
        assert_eq!(report(Rules::new(rules), settings)["tests"], 700);
    }
}

#[test]
fn a_late_counterexample_ends_the_counts_at_the_same_test() {
    let rare =
        "extends twhile\n\n⟨e₁, σ⟩ ⇓ n₁    ⟨e₂, σ⟩ ⇓ n₂    n₁ ≠ 255\n--- E-Mul\n⟨e₁ * e₂, σ⟩ ⇓ n₁";
    for findings in [1, 3] {
        let report =
            report(Rules::new(rare), Settings { seed: 1, findings, ..Settings::default() });
        assert!(report["counterexample"].as_str().unwrap().contains("255 * "), "{report}");
        assert!(report["tests"].as_u64().unwrap() > 300, "{report}");
    }
}

#[test]
fn mutants_side_by_side_have_the_fates_that_they_have_alone() {
    let language = Language::shipped("twhile").unwrap();
    let (mutants, settings) =
        (&mutants(language.rules())[..6], Settings { tests: 100, ..Settings::default() });
    let (search, mut shown) = (|tester: &mut Tester| while tester.step() {}, Vec::new());
    let fates = Fates::test(&language, mutants, settings, search, |_, fate| {
        shown.push(fate.clone());
        Ok::<(), ()>(())
    });
    let alone = mutants.iter().map(|mutant| mutant.test(&language, settings, search));
    assert_eq!(shown, Vec::from_iter(alone));
    assert!(fates.unwrap().mutants.iter().map(|(_, fate)| fate).eq(&shown));
    let closed = Fates::test(&language, mutants, settings, search, |_, _| Err("closed"));
    assert_eq!(closed.unwrap_err(), "closed");
}
