//! What a type error says, and that one fault gives one report.

use expect_test::{Expect, expect};

use crate::ml;

#[track_caller]
fn check(program: &str, expected: Expect) {
    let seen = ml(&["check", "-q", "--message-format", "short"], program);
    assert_eq!(seen.status, 1);
    expected.assert_eq(&seen.err);
}

#[test]
fn a_clash_shows_both_types() {
    check(
        "fun x -> if true then [x] else (x, 1)",
        expect![[r#"
        <stdin>:1:33: error[T-If]: expected `'a list`, found `'a * int`
    "#]],
    );
    check(
        "match 1 with [] -> 1 | x :: y -> x",
        expect![[r#"
        <stdin>:1:14: error[C-Nil]: this case is for a list, but the value has type `int`
    "#]],
    );
}

#[test]
fn an_infinite_type_is_called_one() {
    check(
        "fun x -> x x",
        expect![[r#"
        <stdin>:1:12: error[T-App]: this would need an infinite type
    "#]],
    );
    check(
        "let rec f x = f",
        expect![[r#"
        <stdin>:1:1: error[D-LetRec]: this would need an infinite type
    "#]],
    );
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let seen = ml(&["check", "-q"], "let length = 1 in lenght");
    assert!(seen.err.contains("did you mean `length`?"), "{}", seen.err);
}

#[test]
fn a_failed_phrase_fits_every_later_use() {
    check(
        "let f = unknown in (f 1, f true)",
        expect![[r#"
        <stdin>:1:9: error[T-Builtin]: `unknown` is not defined
    "#]],
    );
    check(
        "let f x = x + true;; (f 1, not (f 2))",
        expect![[r#"
        <stdin>:1:15: error[T-Arith]: expected `int`, found `bool`
    "#]],
    );
}

#[test]
fn a_failed_phrase_does_not_show_in_the_types_of_others() {
    check(
        "fun x -> (x unknown, x + 1)",
        expect![[r#"
        <stdin>:1:13: error[T-Builtin]: `unknown` is not defined
        <stdin>:1:22: error[T-Arith]: expected `int`, found `'a -> 'b`
    "#]],
    );
}

#[test]
fn one_wrong_use_of_a_variable_is_one_fault() {
    check(
        "fun x -> if x then x + 1 else x * 2",
        expect![[r#"
        <stdin>:1:20: error[T-Arith]: expected `int`, found `bool`
    "#]],
    );
    check(
        "fun f -> [f true; f 1; f 2]",
        expect![[r#"
        <stdin>:1:21: error[T-App]: expected `bool`, found `int`
    "#]],
    );
    check(
        "[true; 1; 2; 3]",
        expect![[r#"
        <stdin>:1:8: error[L-Element]: expected `bool`, found `int`
    "#]],
    );
}

#[test]
fn independent_faults_are_all_reported() {
    check(
        "let f x = x + 1 in (f true, f [])",
        expect![[r#"
        <stdin>:1:23: error[T-App]: expected `int`, found `bool`
        <stdin>:1:31: error[T-App]: expected `int`, found `'a list`
    "#]],
    );
}
