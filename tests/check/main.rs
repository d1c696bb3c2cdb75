//! `twhile check` and `twhile derive` on TWhile.

#[path = "../common/mod.rs"]
mod common;

mod brackets;
mod diagnostics;
mod files;
mod halves;
mod proofs;
mod properties;
mod sizes;

use std::collections::BTreeSet;

use twhile::{Arena, Keep, Language, Session, Source, Verdict};

const CASES: &str = include_str!("cases.txt");

fn cases() -> impl Iterator<Item = (&'static str, Source)> {
    let lines = CASES.lines().filter(|line| !line.starts_with('#'));
    let cases = lines.filter_map(|line| line.split_once(" | "));
    cases.map(|(result, program)| (result, Source::new("case.tw", program.replace("\\n", "\n"))))
}

#[test]
fn every_case_gives_its_result_with_or_without_a_proof() {
    let language = Language::shipped("twhile").unwrap();
    assert_eq!(cases().count(), 55);
    for ((expected, source), keep) in
        cases().flat_map(|case| [(case.clone(), Keep::Verdict), (case, Keep::Derivation)])
    {
        let arena = Arena::new();
        let report = Session::new(&language, &arena).check(&source, keep);
        let errors = report.diagnostics.iter().map(|diagnostic| match diagnostic.code.as_str() {
            "syntax" => "syntax".to_owned(),
            rule => format!("{rule}@{}", source.position(diagnostic.span().start).column),
        });
        let errors = errors.collect::<Vec<_>>().join(" ");
        assert_eq!(if errors.is_empty() { "ok" } else { &errors }, expected, "{}", source.text());
        assert_eq!(
            report.verdict,
            if expected == "ok" { Verdict::Accepted } else { Verdict::Rejected }
        );
    }
}

#[test]
fn the_cases_use_every_typing_rule() {
    let (language, arena) = (Language::shipped("twhile").unwrap(), Arena::new());
    let (rules, mut session) = (language.rules(), Session::new(&language, &arena));
    let mut used = BTreeSet::new();
    for derivation in
        cases().filter_map(|(_, source)| session.check(&source, Keep::Derivation).derivation)
    {
        used.extend(derivation.root().descendants().filter_map(|step| step.rule()));
    }
    let typing = rules.reachable(rules.check.as_ref().unwrap().judgment).into_iter();
    assert_eq!(used, typing.flat_map(|index| rules.judgments[index].rules.clone()).collect());
}

#[test]
fn examples_are_accepted_unless_they_are_filed_as_ill_typed() {
    let examples = common::files("examples", "tw");
    assert!(examples.len() >= 8);
    for path in examples {
        let status = common::twhile(&["check", "-q", path.to_str().unwrap()]).status;
        assert_eq!(
            status,
            i32::from(path.parent().unwrap().ends_with("ill-typed")),
            "{}",
            path.display()
        );
    }
}

#[test]
fn derive_compares_an_output_that_is_given() {
    let status = |judgment| common::twhile(&["derive", "-q", judgment]).status;
    assert_eq!(status("x:int ⊢ x + 1 : int"), 0);
    assert_eq!(status("|- 1 <= 2 : bool"), 0);
    assert_eq!(status("x:int, x:bool |- !x : ?"), 0);
    assert_eq!(status("x:int ⊢ x + 1 : bool"), 1);
    assert_eq!(status("empty |- x : ?"), 1);
    assert_eq!(status("? ⊢ 1 : int"), 1);
    assert_eq!(status(""), 1);
}
