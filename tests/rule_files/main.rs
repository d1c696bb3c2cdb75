//! Rule files as users write them: copies, extensions and faults.

#[path = "../common/mod.rs"]
mod common;
mod faults;
mod marks;
mod nearest;
mod semantics;

use common::{Seen, twhile, twhile_with};
use twhile::{Language, Shipped};

fn check(rules: &str, program: &str) -> Seen {
    twhile_with(
        &[("my.rules", rules)],
        &["check", "--message-format", "short", "--rules", "my.rules", "-e", program],
    )
}

fn extend(rules: &str, program: &str) -> i32 {
    let seen = check(&format!("extends twhile\n{rules}"), program);
    assert_ne!(seen.status, 2, "{}", seen.err);
    seen.status
}

#[test]
fn every_shipped_language_loads_and_covers_its_constructs() {
    for shipped in Shipped::ALL {
        let language = Language::shipped(shipped.name).unwrap();
        let gaps = [language.unchecked_constructs(), language.unevaluated_constructs()].concat();
        assert!(gaps.is_empty(), "{}", gaps[0]);
    }
}

#[test]
fn a_shipped_language_loaded_for_checking_is_whole() {
    let parts = |language: Language| {
        let rules = language.rules();
        let names: Vec<String> = rules.rules.iter().map(|rule| rule.name.clone()).collect();
        (names, rules.run.is_some(), rules.lints.len(), rules.properties.len())
    };
    for shipped in Shipped::ALL {
        assert_eq!(
            parts(shipped.load_for_checking().unwrap()),
            parts(Language::shipped(shipped.name).unwrap())
        );
    }
}

#[test]
fn an_edited_copy_changes_the_verdict() {
    let (copy, program) = (twhile(&["rules", "--source"]).out, "while 1 do skip");
    assert_eq!(check(&copy, program).status, 1);
    let edited = copy.replace("Γ ⊢ e : bool    open(Γ) ⊢ S\n", "Γ ⊢ e : int    open(Γ) ⊢ S\n");
    assert_eq!(check(&edited, program).status, 0);
}

#[test]
fn a_file_in_ascii_prints_in_the_typeset_form() {
    let copy = twhile(&["rules", "--source"]).out;
    let spellings = "Γ Gamma,τ tau,σ sigma,β beta,Δ Delta,⊢ |-,↦ |->,⇓ ==>,∅ empty,∉ notin,⟦ [[,⟧ ]],⟨ <,⟩ >,─ -,₀ 0,₁ 1,₂ 2,₃ 3,′ '";
    let pairs = spellings.split(',').filter_map(|pair| pair.split_once(' '));
    let ascii = pairs.fold(copy.clone(), |text, (symbol, keys)| text.replace(symbol, keys));
    let sheet = |rules: &str| twhile_with(&[("my.rules", rules)], &["rules", "my.rules"]);
    assert_eq!(sheet(&ascii), sheet(&copy));
    assert!(check(&ascii, "int x; x := 1").out.contains("Γ₁ ⊢ 1 : int"));
}

#[test]
fn a_rule_file_gives_the_same_result_however_it_is_saved() {
    let copy = twhile(&["rules", "--source"]).out;
    let clean = check(&copy, "int x; x := true");
    for variant in [
        copy.replace('\n', " \r\n"),
        format!("\u{FEFF}{copy}"),
        copy.replace("    ", "\t"),
        copy.replace(" ⊢ ", "\u{A0}⊢\u{A0}"),
    ] {
        assert_eq!(check(&variant, "int x; x := true"), clean);
    }
}

#[test]
fn classic_twhile_allows_a_second_declaration() {
    let seen = twhile(&[
        "check",
        "--rules",
        "twhile-classic",
        "-e",
        "int x; bool x; if !x skip while 1 <= 2 skip",
    ]);
    assert_eq!(seen.status, 0);
    assert!(
        seen.out.contains("if ¬x skip while (1 ≤ 2) skip")
            && !seen.out.contains("open")
            && !seen.out.contains("scope")
    );
}

#[test]
fn an_extension_adds_an_operator_at_a_known_level() {
    let division = "syntax\n  expression e ::= ... | e / e\nprecedence\n  left * /\n\nΓ ⊢ e₁ : int   Γ ⊢ e₂ : int\n--- T-Div\nΓ ⊢ e₁ / e₂ : int";
    assert_eq!(extend(division, "int x; x := 1 + 6 / 2 * 3"), 0);
    assert_eq!(extend(division, "int x; x := 6 / true"), 1);
    assert!(
        check(&format!("extends twhile\n{division}"), "int x; x := (1 + (6 / 2)) / 3")
            .out
            .contains("(1 + 6 / 2) / 3")
    );
}

#[test]
fn an_extension_replaces_a_rule_by_name() {
    let any_equality = "Γ ⊢ e₁ : τ   Γ ⊢ e₂ : τ\n--- T-Eq\nΓ ⊢ e₁ = e₂ : bool";
    assert_eq!(extend(any_equality, "bool b; b := b = b"), 0);
    assert_eq!(extend(any_equality, "bool b; b := b = 1"), 1);
}

#[test]
fn an_extension_removes_rules_productions_spellings_and_judgments() {
    for (removal, gone) in [
        ("T-Mul", "int x; x := 2 * 3"),
        ("@While", "while true skip"),
        ("while e do S", "while true do skip"),
        ("if e S₁ S₂", "if true skip skip"),
        ("not", "bool b; b := not b"),
    ] {
        assert_eq!(
            (extend("", gone), extend(&format!("remove {removal}"), gone)),
            (0, 1),
            "{removal}"
        );
        assert_eq!(extend(&format!("remove {removal}"), "if ¬true skip else skip"), 0, "{removal}");
    }
    let rules = "extends twhile\nremove judgment ⟨S, σ⟩ ⇓ σ′";
    assert!(
        twhile_with(&[("my.rules", rules)], &["run", "--rules", "my.rules", "-e", "skip"])
            .err
            .contains("no `run` line")
    );
}

#[test]
fn a_file_extends_another_beside_it() {
    let files =
        [("base.rules", "extends twhile\nremove @Skip"), ("my.rules", "extends base.rules")];
    let status =
        |program| twhile_with(&files, &["check", "--rules", "my.rules", "-e", program]).status;
    assert_eq!((status("int x"), status("int x; skip")), (0, 1));
}
