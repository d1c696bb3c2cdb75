//! The example languages of `examples/languages`.

mod common;

use common::{Seen, twhile, twhile_with};

const EXAMPLES: [(&str, &str, &str); 6] = [
    ("brackets", "nested.br", "3"),
    ("calculator", "product.calc", "1080"),
    ("attributes", "floats.attr", "1.25"),
    ("attributes", "ints.attr", "1"),
    ("stlc", "twice.stlc", "42"),
    ("stlc", "head.stlc", "3"),
];

fn rules(language: &str) -> String {
    format!("{}/examples/languages/{language}.rules", common::root().display())
}

fn command(language: &str, arguments: &[&str]) -> Seen {
    twhile(&[arguments, &["--rules", &rules(language)]].concat())
}

#[track_caller]
fn check_values(language: &str, cases: &[(&str, &str)]) {
    for (program, value) in cases {
        let seen = command(language, &["run", "-e", program]);
        assert_eq!((seen.status, seen.out.trim_end()), (0, *value), "{program}\n{}", seen.err);
    }
}

#[track_caller]
fn check_rejected(language: &str, arguments: &[&str], message: &str) {
    let seen = command(language, arguments);
    assert!(seen.status == 1 && seen.err.contains(message), "{arguments:?}\n{}", seen.err);
}

#[test]
fn each_example_loads_with_no_warning_and_gives_its_value() {
    for (language, file, value) in EXAMPLES {
        assert_eq!(twhile(&["rules", &rules(language)]).err, "");
        let seen = command(language, &["run", &format!("examples/languages/{file}")]);
        assert_eq!((seen.status, seen.out.trim_end()), (0, value), "{file}\n{}", seen.err);
    }
}

#[test]
fn each_example_has_a_proof_in_every_format_and_it_verifies() {
    for (language, file, _) in EXAMPLES {
        let path = format!("examples/languages/{file}");
        for format in ["tree", "outline", "latex", "bussproofs", "typst", "html", "json"] {
            let proof = command(language, &["check", "--format", format, &path]);
            assert!(proof.status == 0 && !proof.out.is_empty(), "{file} as {format}");
        }
        for (start, format) in [(&["check"][..], "outline"), (&["run", "--derivation"], "json")] {
            let proof = command(language, &[start, &["--format", format, &path]].concat()).out;
            let verify = ["verify", "proof", "--rules", &rules(language)];
            let seen = twhile_with(&[("proof", proof)], &verify);
            assert_eq!(seen.status, 0, "{file} as {format}\n{}", seen.err);
        }
    }
}

#[test]
fn three_rules_count_how_deep_brackets_nest() {
    let source = std::fs::read_to_string(rules("brackets")).unwrap();
    assert_eq!(source.lines().filter(|line| line.starts_with('─')).count(), 3);
    check_values("brackets", &[("", "0"), ("()()", "1"), ("(())()", "2"), ("()(()(()))", "3")]);
    check_rejected("brackets", &["check", "-e", "(()"], "error[syntax]");
}

#[test]
fn the_calculator_follows_precedence() {
    check_values("calculator", &[("1+2*3", "7"), ("10-3-2", "5"), ("7/2*-2", "-6")]);
    check_rejected("calculator", &["run", "-e", "1/(2-2)"], "division by zero");
}

#[test]
fn one_float_anywhere_makes_every_division_a_floats() {
    check_values("attributes", &[("5.0/2/2", "1.25"), ("1.0/(1/2)", "2.0"), ("5/(3/2)", "5")]);
}

#[test]
fn the_lambda_calculus_steps_by_value_from_the_left() {
    check_values(
        "stlc",
        &[
            ("(λx:int. λx:int. x) 1 2", "2"),
            ("(λx:int. λy:int. x + y) (1 + 1)", "λy:int. 2 + y"),
            (
                "case 1 + 1 :: nil[int] of nil -> nil[int] | x :: y -> x :: x :: y",
                "2 :: 2 :: nil[int]",
            ),
            ("case nil[int] of nil -> 7 | x :: y -> x", "7"),
        ],
    );
    check_rejected("stlc", &["check", "-e", "λx:int. x x"], "error[T-App]");
    check_rejected("stlc", &["run", "--unchecked", "-e", "1 + nil[int]"], "stuck");
}

#[test]
fn substitution_avoids_capture() {
    for (redex, result) in [
        ("(λx:int. λy:int. x y) (λz:int. y)", "λy1:int. (λz:int. y) y1"),
        ("(λx:int. λy:int. x y y1) (λz:int. y)", "λy2:int. (λz:int. y) y2 y1"),
        ("(λx:int. λy:int. x) (λy:int. y)", "λy:int. λy:int. y"),
        (
            "(λx:int. case l of nil -> x | y :: y -> x y) (λz:int. y)",
            "case l of nil -> λz:int. y | y2 :: y1 -> (λz:int. y) y1",
        ),
    ] {
        let seen = command("stlc", &["derive", &format!("{redex} ⟶ ?"), "--format", "json"]);
        let document: serde_json::Value = serde_json::from_str(&seen.out).unwrap();
        assert_eq!(document["outputs"][0], result);
    }
}
