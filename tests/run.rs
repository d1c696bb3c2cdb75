//! `twhile run`: the four ways in which a run ends, and TWhile's evaluation rules.

#[path = "common/mod.rs"]
mod common;

use common::twhile;
use expect_test::{Expect, expect};

fn check_finishes(program: &str, variables: &str) {
    let seen = twhile(&["run", "-e", program]);
    assert_eq!((seen.status, seen.out.as_str(), seen.err.as_str()), (0, variables, ""));
}

fn check_stops(options: &[&str], program: &str, status: i32, message: Expect) {
    let seen = twhile(&[&["run", "--message-format", "short", "-e", program], options].concat());
    assert_eq!((seen.status, seen.out.as_str()), (status, ""));
    message.assert_eq(&seen.err);
}

#[test]
fn top_level_variables_are_printed_in_order_of_declaration() {
    check_finishes("int z; bool a; int m; m := 10; z := m * -2", "z = -20\na = false\nm = 10\n");
    check_finishes("skip", "");
}

#[test]
fn a_loop_computes() {
    let program = "int n; int f; f := 1; while n <= 19 do { n := n + 1; f := f * n }";
    check_finishes(program, "n = 20\nf = 2432902008176640000\n");
}

#[test]
fn an_inner_variable_hides_an_outer_one_until_its_scope_ends() {
    check_finishes(
        "int x; int y; { x := 1; bool x; x := true; y := 2 }; x := x + y",
        "x = 3\ny = 2\n",
    );
    check_finishes("int x; if true then bool x else skip; x := 1", "x = 1\n");
}

#[test]
fn a_variable_in_a_loop_starts_at_zero_in_each_turn() {
    check_finishes(
        "int i; int s; while i <= 2 do { int t; t := t + 1; s := s + t; i := i + 1 }",
        "i = 3\ns = 3\n",
    );
}

#[test]
fn and_stops_at_a_false_left_side() {
    check_finishes("bool b; b := false && 9223372036854775807 + 1 = 0", "b = false\n");
}

#[test]
fn overflow_is_a_fault() {
    check_stops(
        &[],
        "int x; x := 9223372036854775807 + 1",
        1,
        expect![[r#"
        <text>:1:13: error[E-Add]: fault: 9223372036854775807 + 1 overflows 64 bits
    "#]],
    );
    check_stops(
        &[],
        "int x; x := -9223372036854775808 * -1",
        1,
        expect![[r#"
        <text>:1:13: error[E-Mul]: fault: -9223372036854775808 * -1 overflows 64 bits
    "#]],
    );
}

#[test]
fn an_ill_typed_program_is_not_run() {
    check_stops(
        &[],
        "while 1 do skip",
        1,
        expect![[r#"
        <text>:1:7: error[T-While]: expected `bool`, found `int`
    "#]],
    );
}

#[test]
fn unchecked_it_gets_stuck() {
    check_stops(
        &["--unchecked"],
        "while 1 do skip",
        1,
        expect![[r#"
        <text>:1:7: error[E-WhileFalse]: stuck: expected `true` or `false`, found `1`
    "#]],
    );
    check_stops(
        &["--unchecked"],
        "{ int x }; x := 1",
        1,
        expect![[r#"
        <text>:1:12: error[E-AssignInt]: stuck: `x` is not bound
    "#]],
    );
}

#[test]
fn storing_a_value_of_the_wrong_type_is_stuck() {
    check_stops(
        &["--unchecked"],
        "int x; x := true",
        1,
        expect![[r#"
        <text>:1:8: error[E-AssignBool]: stuck: expected a boolean, found `0`
    "#]],
    );
}

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    check_stops(
        &["--fuel", "1000"],
        "skip; while true do skip",
        2,
        expect![[r#"
        <text>:1:7: error[limit]: out of fuel after 1,000 steps
    "#]],
    );
}

#[test]
fn a_loop_whose_goal_comes_round_again_is_reported_at_the_loop() {
    for (language, program, column) in [
        ("twhile", "skip; while true do skip", 7),
        ("twhile", "int x; while true do { x := x + 1; if x = 500 then x := 0 else skip }", 8),
        ("twhile", "int i; while true do { i := 0; while i <= 20 do i := i + 1 }", 8),
        ("twhile", "int i; while i <= 9 do { i := i + 1; while i = 5 do { int j } }", 38),
        ("ml", "let rec f x = f x;; f 0", 15),
        ("ml", "let rec f x = 1 + f x;; f [1; 2]", 15),
        ("minic", "int main() { int a[2], i; while (i < 9) a[0] = 1 - a[0]; }", 34),
    ] {
        let seen = twhile(&["run", "--message-format=short", "--rules", language, "-e", program]);
        let message = format!("<text>:1:{column}: error[limit]: this loop never ends\n");
        assert_eq!((seen.status, seen.err), (2, message), "{program}");
    }
}

#[test]
fn a_loop_whose_goal_only_grows_runs_out_of_fuel() {
    let program = "let rec grow list = grow (1 :: list);; grow []";
    let seen = twhile(&["run", "--fuel=3000000", "--rules", "ml", "-e", program]);
    assert!(seen.err.contains("out of fuel"), "{}", seen.err);
}

#[test]
fn a_goal_that_comes_again_after_it_was_answered_is_no_loop() {
    let program = "let rec f n = if n = 0 then 1 else f (n - 1) + f (n - 1);; f 18";
    assert_eq!(twhile(&["run", "--rules", "ml", "-e", program]).out, "262144\n");
}

#[test]
fn a_loop_that_reads_or_writes_goes_on() {
    for (body, input) in [("putLn();", String::new()), ("getInt();", "1 ".repeat(300_000))] {
        let program = format!("int main() {{ while (true) {body} }}");
        let arguments = ["run", "--fuel=1200000", "--rules", "minic", "-e", &program];
        let seen = common::twhile_in(common::root(), &arguments, input.as_bytes());
        assert!(seen.err.contains("out of fuel"), "{}", seen.err);
    }
}

/// Equal contexts may differ in what they hide, which `size` can tell.
#[test]
fn a_loop_that_changes_only_hidden_bindings_may_end() {
    let rules = common::rules::Rules::new(
        "extends twhile\nsyntax\n  statement S ::= fill x\n\n--- T-Fill\nΓ ⊢ fill x\n
⟦size(σ)⟧ < 1100000    ⟨fill x, σ[x ↦ 0]⟩ ⇓ σ₁\n--- E-Fill\n⟨fill x, σ⟩ ⇓ σ₁\n
⟦size(σ)⟧ ≥ 1100000\n--- E-Full\n⟨fill x, σ⟩ ⇓ σ\n",
    );
    rules.prints("run", &[("fill x", "x = 0")]);
}

#[test]
fn recording_an_endless_loop_stops_at_a_limit() {
    check_stops(
        &["--derivation"],
        "int i; while true do i := i + 1",
        2,
        expect![[r#"
            <text>:1:22: error[limit]: the derivation is too large to record: the limit is 2,000,000 steps
        "#]],
    );
}

/// More turns than judgments may wait at one time, so no turn can leave one waiting.
#[test]
fn a_long_loop_keeps_nothing_for_each_turn() {
    let turns = twhile::limits::DEPTH + 1;
    check_finishes(&format!("int i; while !i = {turns} do i := i + 1"), &format!("i = {turns}\n"));
}

#[test]
fn the_derivation_is_printed_before_the_variables() {
    let seen = twhile(&["run", "--derivation", "-e", "int x; x := 1"]);
    assert_eq!((seen.status, seen.err.as_str()), (0, ""));
    expect![[r#"
                                    ─────────── E-Value
                                    ⟨1, σ₁⟩ ⇓ 1         σ₁(x) = 0
        ─────────────── E-DeclInt   ───────────────────────────── E-AssignInt
        ⟨int x, ∅⟩ ⇓ σ₁                   ⟨x := 1, σ₁⟩ ⇓ σ₂
        ─────────────────────────────────────────────────── E-Seq
                      ⟨int x; x := 1, ∅⟩ ⇓ σ₂

        where σ₁ = ∅[x ↦ 0]
              σ₂ = σ₁[x := 1]

        x = 1
    "#]]
    .assert_eq(&seen.out);
}

#[test]
fn the_derivation_is_printed_in_every_format() {
    for format in ["outline", "json", "latex", "bussproofs", "typst", "html"] {
        let seen = twhile(&["run", "--derivation", "--format", format, "-e", "int x; x := 1"]);
        assert!(seen.status == 0 && seen.out.contains("AssignInt"), "{format}: {seen:?}");
    }
}

#[test]
fn a_value_that_grows_without_end_stops_at_a_limit() {
    let program = "let rec f g = f (fun x -> g x) in f (fun x -> x)";
    let seen = twhile(&["run", "--rules", "ml", "--message-format", "short", "-e", program]);
    assert_eq!(seen.status, 2);
    assert!(seen.err.ends_with("error[limit]: values and contexts take more than 1,024 MiB\n"));
}
