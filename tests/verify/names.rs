//! A program's names stay names in its derivations, however much they look like notation.

use std::collections::BTreeSet;

use twhile::engine::{Budget, Silent};
use twhile::proof::{Options, Proof};
use twhile::text::symbols;
use twhile::{Arena, Keep, Language, Session, Source, Verdict};

use crate::{outline, passes, shipped};

/// Words of the outline's layout, and names such as a proof gives.
const OTHERS: &str = "by BY where format language FAILS Γ Γ1 Gamma1 σ1 sigma1 ρ1 S1 e1 D1 εx eps1";

/// Each word of the language's notation that is no keyword.
fn lookalikes(language: &Language) -> BTreeSet<&str> {
    let tokens = language.grammar().tokens.iter().map(|token| token.text.as_str());
    let words = tokens.flat_map(|token| [Some(token), symbols::spelling(token)]).flatten();
    let is_name =
        |word: &&str| word.chars().all(char::is_alphanumeric) && !language.is_keyword(word);
    words.chain(OTHERS.split(' ')).filter(is_name).collect()
}

/// Verifies the typing, the evaluation and the lints of a program, as outlines and as JSON.
fn check_round_trips(language: &Language, program: &str) {
    let (arena, source) = (Arena::new(), Source::new("p", program));
    let (mut session, rules) = (Session::new(language, &arena), language.rules());
    let typing = session.check(&source, Keep::Derivation);
    assert_eq!(typing.verdict, Verdict::Accepted, "{program}");
    let (tree, run) = (typing.program.unwrap(), rules.run.as_ref().unwrap());
    let budget = Budget::for_running(None);
    let (_, evaluation) = session.run(run, (tree, &source), budget, Keep::Derivation, &mut Silent);
    let lints =
        rules.lints.iter().map(|lint| session.analyze(lint, tree, &source, Keep::Derivation));
    let reports: Vec<_> = [typing, evaluation].into_iter().chain(lints).collect();
    for (report, ascii) in reports.iter().flat_map(|report| [(report, false), (report, true)]) {
        let (options, mut json) = (Options { ascii, ..Options::default() }, Vec::new());
        let derivation = report.derivation.as_ref().unwrap();
        passes(language, &Proof::new(&session, derivation, &source, &options).unwrap().outline());
        twhile::json::write_report(&session, report, &source, &options, &mut json).unwrap();
        passes(language, &String::from_utf8(json).unwrap());
    }
}

/// `@` in a template stands for the name.
fn check_names(language: &str, templates: &[&str]) {
    let language = shipped(language);
    let parses = |program: &String| {
        Session::new(&language, &Arena::new()).parse(&Source::new("p", program.as_str())).is_ok()
    };
    for template in templates {
        let programs = lookalikes(&language).into_iter().map(|name| template.replace('@', name));
        let programs: Vec<_> = programs.filter(parses).collect();
        assert!(programs.len() >= 25, "only {} names fit {template}", programs.len());
        programs.iter().for_each(|program| check_round_trips(&language, program));
    }
}

#[test]
fn in_twhile() {
    for language in ["twhile", "twhile-classic"] {
        check_names(language, &["int @; @ := 1; if @ = 1 then @ := @ else skip"]);
    }
}

#[test]
fn in_twhile_plus() {
    check_names(
        "twhile-plus",
        &["int @ := 1; @ := @", "struct z { int @[1] }; struct z y; y.@[0] := 1"],
    );
}

#[test]
fn in_minic() {
    check_names("minic", &["int @(int @) { return @; } int main() { @(1); return 0; }"]);
    check_names("minic-snippet", &["int @[1]; @[0] = 1; @[0];"]);
}

#[test]
fn in_ml() {
    check_names(
        "ml",
        &["fun @ -> @", "let rec @ (@, y) = [@] in match @ (1, 2) with y :: @ -> @ | @ -> @"],
    );
}

#[test]
fn only_a_name_that_could_be_misread_is_in_backticks() {
    let program = "fun (max : int list) eps -> eps";
    let written = outline(&shipped("ml"), program, &Options::default());
    assert!(written.contains("∅ ⊢ fun (max : int list) `eps` -> `eps` : "), "{written}");
}
