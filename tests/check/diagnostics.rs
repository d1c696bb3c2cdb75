//! What a user reads about a faulty program.

use expect_test::{Expect, expect};

use crate::common::twhile;

fn check_rejects(program: &str, expected: Expect) {
    let seen = twhile(&["check", "-q", "-e", program]);
    assert_eq!((seen.status, seen.out.as_str()), (1, ""));
    expected.assert_eq(&(seen.err.trim_end().to_owned() + "\n"));
}

fn check_rejects_briefly(program: &str, expected: Expect) {
    let seen = twhile(&["check", "-q", "--message-format", "short", "-e", program]);
    assert_eq!(seen.status, 1);
    expected.assert_eq(&seen.err);
}

#[test]
fn a_loop_guard_must_be_a_bool() {
    check_rejects(
        "while 1 + 2 do skip",
        expect![[r#"
        error[T-While]: expected `bool`, found `int`
         --> <text>:1:7
          |
        1 | while 1 + 2 do skip
          |       ^^^^^ this has type `int`, by T-Add
          |
          = note: premise 1 of T-While needs `Γ ⊢ e : bool` (twhile.rules:133)
    "#]],
    );
}

#[test]
fn an_assignment_shows_the_declaration() {
    check_rejects(
        "bool done;\ndone := 1",
        expect![[r#"
        error[T-Assign]: `done` has type `bool`, but this has type `int`
         --> <text>:2:9
          |
        1 | bool done;
          |      ---- `done` is declared as `bool` here
        2 | done := 1
          |         ^ expected `bool`, found `int`
          |
          = note: premise 3 of T-Assign needs `τ₁ = τ₂` (twhile.rules:119)
    "#]],
    );
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    check_rejects(
        "int total; total := totla + 1",
        expect![[r#"
        error[T-Var]: `totla` is not declared
         --> <text>:1:21
          |
        1 | int total; total := totla + 1
          |                     ^^^^^
          |
          = note: premise 1 of T-Var needs `Γ(x) = τ` (twhile.rules:70)
          = help: did you mean `total`?
    "#]],
    );
}

#[test]
fn a_misspelt_constant_gets_one_too() {
    check_rejects(
        "bool b; b := True",
        expect![[r#"
        error[T-Var]: `True` is not declared
         --> <text>:1:14
          |
        1 | bool b; b := True
          |              ^^^^
          |
          = note: premise 1 of T-Var needs `Γ(x) = τ` (twhile.rules:70)
          = help: did you mean `true`?
    "#]],
    );
}

#[test]
fn a_second_declaration_shows_the_first() {
    check_rejects(
        "int x;\nbool x;\nskip",
        expect![[r#"
        error[T-Decl]: `x` is already declared in this scope
         --> <text>:2:6
          |
        1 | int x;
          |     - `x` is declared here
        2 | bool x;
          |      ^
          |
          = note: premise 1 of T-Decl needs `x ∉ scope(Γ)` (twhile.rules:108)
    "#]],
    );
}

#[test]
fn a_use_before_the_declaration_shows_it() {
    check_rejects(
        "x := 1; int x",
        expect![[r#"
        error[T-Assign]: `x` is not declared
         --> <text>:1:1
          |
        1 | x := 1; int x
          | ^           - it is declared only later, here
          |
          = note: premise 1 of T-Assign needs `Γ(x) = τ₁` (twhile.rules:117)
    "#]],
    );
}

#[test]
fn a_use_after_the_scope_shows_the_declaration() {
    check_rejects(
        "{ int y }; y := 2",
        expect![[r#"
        error[T-Assign]: `y` is not declared
         --> <text>:1:12
          |
        1 | { int y }; y := 2
          |       -    ^
          |       |
          |       this declaration's scope does not reach that far
          |
          = note: premise 1 of T-Assign needs `Γ(x) = τ₁` (twhile.rules:117)
    "#]],
    );
}

#[test]
fn an_equals_sign_is_not_an_assignment() {
    check_rejects(
        "int x; x = 1",
        expect![[r#"
        error[syntax]: expected `:=`, found `=`
         --> <text>:1:10
          |
        1 | int x; x = 1
          |          ^
          |
          = help: did you mean `:=`?
    "#]],
    );
}

#[test]
fn a_missing_separator_is_shown_where_it_belongs() {
    check_rejects(
        "int x\nx := 1",
        expect![[r#"
        error[syntax]: expected `;`, found `x`
         --> <text>:1:6
          |
        1 | int x
          |      ^ add `;` here
    "#]],
    );
}

#[test]
fn a_misspelt_keyword_gets_a_suggestion() {
    check_rejects(
        "int x; whlie x <= 1 do skip",
        expect![[r#"
        error[syntax]: expected `while`, found `whlie`
         --> <text>:1:8
          |
        1 | int x; whlie x <= 1 do skip
          |        ^^^^^
          |
          = help: did you mean `while`?
    "#]],
    );
}

#[test]
fn an_unclosed_block_shows_its_opening() {
    check_rejects(
        "int x;\n{\nx := 1",
        expect![[r#"
        error[syntax]: expected an operator, `;` or `}`, found the end of the program
         --> <text>:3:7
          |
        2 | {
          | - this is never closed
        3 | x := 1
          |       ^
    "#]],
    );
}

#[test]
fn comparisons_do_not_chain() {
    check_rejects(
        "bool b; b := 1 <= 2 <= 3",
        expect![[r#"
        error[syntax]: expected an operator, `;` or the end of the program, found `<=`
         --> <text>:1:21
          |
        1 | bool b; b := 1 <= 2 <= 3
          |                     ^^
          |
          = help: `<=` does not chain
    "#]],
    );
}

#[test]
fn a_pasted_dash_is_named() {
    check_rejects(
        "int x; x := 2 – 1",
        expect![[r#"
        error[syntax]: `–` (U+2013) is not `-`
         --> <text>:1:15
          |
        1 | int x; x := 2 – 1
          |               ^
          |
          = help: text pasted from slides often has such characters; type it again
    "#]],
    );
}

#[test]
fn a_bare_expression_is_sent_to_derive() {
    check_rejects(
        "1 + 2",
        expect![[r#"
        error[syntax]: expected a statement, found `1`
         --> <text>:1:1
          |
        1 | 1 + 2
          | ^
          |
          = help: this is not a whole program; to derive it, run `twhile derive '∅ ⊢ 1 + 2 : ?'`
    "#]],
    );
}

#[test]
fn independent_syntax_errors_are_all_reported() {
    check_rejects_briefly(
        "int x\nx = 1;\nx := 1 +;\nx := (2;\nskip",
        expect![[r#"
            <text>:1:6: error[syntax]: expected `;`, found `x`
            <text>:2:3: error[syntax]: expected `:=`, found `=`
            <text>:3:9: error[syntax]: expected an expression, found `;`
            <text>:4:8: error[syntax]: expected an operator or `)`, found `;`
        "#]],
    );
}

#[test]
fn columns_count_characters() {
    check_rejects_briefly(
        "int 합계; 합계 := true",
        expect![[r#"
        <text>:1:15: error[T-Assign]: `합계` has type `int`, but this has type `bool`
    "#]],
    );
}

#[test]
fn a_missing_else_is_named() {
    let seen = twhile(&["check", "-e", "int x; if true then x := 1; x := 2"]);
    assert!(seen.err.contains("^ `else` is missing here"), "{}", seen.err);
}

#[test]
fn an_error_far_into_a_line_has_its_true_column() {
    let seen =
        twhile(&["check", "-q", "-e", &format!("int x; x := x{} + true", " + 1".repeat(5_000))]);
    assert!(seen.err.contains(" --> <text>:1:20017\n") && seen.err.len() < 1_000, "{}", seen.err);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    for format in ["human", "short"] {
        let seen = twhile(&["check", "--message-format", format, "-e", "int x; x := \u{1b}[31m"]);
        assert_eq!((seen.status, seen.err.contains('\u{1b}')), (1, false));
    }
}

#[test]
fn only_a_numeral_out_of_range_is_called_so() {
    for (value, message) in [
        ("-9223372036854775808", ""),
        ("-9223372036854775808 $", "1:34: error[syntax]: expected an operator"),
        ("-9223372036854775809", "1:13: error[syntax]: this numeral does not fit"),
        (
            "9223372036854775808 + -9223372036854775808",
            "1:13: error[syntax]: this numeral does not fit",
        ),
        (
            "-9223372036854775808 -9223372036854775808",
            "1:35: error[syntax]: this numeral does not fit",
        ),
    ] {
        let program = format!("int x; x := {value}");
        let seen =
            crate::common::twhile(&["check", "-q", "--message-format", "short", "-e", &program]);
        assert!(
            seen.err.contains(message) && seen.err.is_empty() == message.is_empty(),
            "{seen:?}"
        );
    }
}
