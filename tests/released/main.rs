//! Files that users of version 0.1.0 may have stored, all of which must keep working.
//!
//! The derivations and the copies in `rules` are that version's own output. Never regenerate or edit
//! a file in these folders: if a test here fails, mend the product.

#[path = "../common/mod.rs"]
mod common;

use std::path::Path;

use common::{Seen, files, root, twhile_in};

/// Each language that shipped, with its programs' extension and what its file in `programs` prints.
const LANGUAGES: [(&str, &str, &str); 6] = [
    ("twhile", "tw", "x = 1\nb = true\n"),
    ("twhile-classic", "tw", "x = 1\ny = 2\n"),
    ("twhile-plus", "twp", "q = {c ↦ 1, a ↦ {0 ↦ -1, 1 ↦ 0}}\nn = 1\n"),
    ("minic", "mc", "-0.5"),
    ("minic-snippet", "mc", ""),
    ("ml", "ml", "(0, true)\n"),
];

fn twhile(arguments: &[&str]) -> Seen {
    twhile_in(&root().join("tests/released"), arguments, b"")
}

fn check_prints(rules: &str, program: &str, out: &str) {
    let seen = twhile(&["run", "--rules", rules, program]);
    assert_eq!(seen, Seen { status: 0, out: out.into(), err: String::new() }, "{rules}");
}

fn check_correct(derivation: &Path, options: &[&str]) {
    let seen = twhile(&[&["verify", "--strict", derivation.to_str().unwrap()], options].concat());
    assert!(seen.status == 0 && seen.out.contains(": correct, "), "{}{}", seen.out, seen.err);
}

#[test]
fn stored_outlines_and_json_are_correct() {
    for extension in ["txt", "json"] {
        let derivations = files("tests/released/derivations", extension);
        assert_eq!(derivations.len(), 30);
        derivations.iter().for_each(|derivation| check_correct(derivation, &[]));
    }
}

#[test]
fn stored_outlines_are_still_those_of_their_programs() {
    for (language, extension, _) in LANGUAGES {
        let program = format!("programs/{language}.{extension}");
        let outline = |kind| format!("derivations/{language}.{kind}.txt");
        let against = ["--rules", language, "--against", &program];
        check_correct(outline("typing").as_ref(), &against);
        check_correct(outline("evaluation").as_ref(), &[&against[..], &["--evaluation"]].concat());
    }
}

#[test]
fn an_extension_still_replaces_a_rule_by_its_name() {
    for (language, extension, _) in LANGUAGES {
        let program = format!("extensions/{language}.{extension}");
        let check = |rules: &str| twhile(&["check", "--quiet", "--rules", rules, &program]);
        assert_eq!(check(language).status, 1, "{language}");
        let extended = check(&format!("extensions/{language}.rules"));
        assert_eq!((extended.status, &*extended.err), (0, ""), "{language}");
    }
}

/// Later rules say more about what such a loop assigns.
#[test]
fn the_lint_rules_for_loops_can_still_be_cited_and_replaced() {
    check_correct("loops/lint.txt".as_ref(), &[]);
    let lint = |rules| twhile(&["lint", "--rules", rules, "-e", "while false do skip"]).status;
    assert_eq!((lint("twhile-plus"), lint("loops/replaced.rules")), (1, 0));
}

#[test]
fn copies_of_the_shipped_rule_files_run_as_the_shipped_languages_do() {
    for (language, extension, out) in LANGUAGES {
        let program = format!("programs/{language}.{extension}");
        check_prints(language, &program, out);
        check_prints(&format!("rules/{language}.rules"), &program, out);
    }
}

#[test]
fn the_example_rule_files_run_their_programs() {
    for (rules, program, out) in [
        ("attributes", "ints.attr", "1\n"),
        ("brackets", "nested.br", "3\n"),
        ("calculator", "product.calc", "1080\n"),
        ("repeat", "powers.rep", "power = 1024\nexponent = 10\n"),
        ("stlc", "head.stlc", "3\n"),
    ] {
        check_prints(&format!("examples/{rules}.rules"), &format!("examples/{program}"), out);
    }
}
