//! What the author of a faulty rule file reads.

use expect_test::{Expect, expect};

use crate::common::twhile_with;

fn check_says(status: i32, rules: &str, expected: Expect) {
    let seen = twhile_with(&[("my.rules", rules)], &["rules", "-q", "my.rules"]);
    assert_eq!(seen.status, status, "{}", seen.err);
    expected.assert_eq(&(seen.err.trim_end().to_owned() + "\n"));
}

/// The rules extend TWhile.
fn check_refuses(rules: &str, expected: Expect) {
    check_says(2, &format!("extends twhile\n{rules}"), expected);
}

#[test]
fn a_construct_that_no_rule_covers() {
    check_says(
        0,
        "extends twhile\nsyntax\n  statement S ::= ... | halt",
        expect![[r#"
        warning[uncovered]: no rule of `Γ ⊢ S` covers `halt`
         --> my.rules:3:25
          |
        3 |   statement S ::= ... | halt
          |                         ^^^^
          |
          = note: a program that uses it is always rejected
          = help: add a rule for it, or remove the production

        warning[uncovered]: no rule of `⟨S, σ⟩ ⇓ σ` covers `halt`
         --> my.rules:3:25
          |
        3 |   statement S ::= ... | halt
          |                         ^^^^
          |
          = note: a program that uses it gets stuck there
          = help: add a rule for it, or remove the production
    "#]],
    );
}

#[test]
fn a_file_that_extends_itself() {
    check_says(
        2,
        "extends my.rules",
        expect![[r#"
        error[extends]: `my.rules` extends this file in turn
         --> my.rules:1:9
          |
        1 | extends my.rules
          |         ^^^^^^^^
          |
          = help: one of the files must stand alone, or extend a shipped language
    "#]],
    );
}

#[test]
fn a_file_that_extends_nothing_known() {
    check_says(
        2,
        "extends twhlie",
        expect![[r#"
        error[extends]: cannot read `twhlie`: there is no such file; did you mean the shipped language `twhile`?
         --> my.rules:1:9
          |
        1 | extends twhlie
          |         ^^^^^^
    "#]],
    );
}

#[test]
fn an_empty_file() {
    check_says(
        2,
        "# nothing\n",
        expect![[r#"
        error[rule-file]: the rule file is empty
         --> my.rules:1:1
          |
        1 | # nothing
          | ^
          |
          = help: start from a copy of `twhile rules --source`, or with `extends twhile`
    "#]],
    );
}

#[test]
fn an_unbound_metavariable() {
    check_refuses(
        "Γ ⊢ e₁ : int\n--- T-Not\nΓ ⊢ !e : bool",
        expect![[r#"
            error[unbound]: nothing gives `e₁` a value
             --> my.rules:2:5
              |
            2 | Γ ⊢ e₁ : int
              |     ^^ this premise needs it as an input
              |
              = note: a metavariable gets its value from an input of the conclusion, or from an output of an earlier premise
              = help: did you mean `e`?
              = help: if the rule is meant to guess it, declare the form with `relation` in place of `judgment`
        "#]],
    );
}

#[test]
fn an_output_that_nothing_gives() {
    check_refuses(
        "--- T-Int\nΓ ⊢ n : τ",
        expect![[r#"
            error[unbound]: nothing gives `τ` a value
             --> my.rules:3:9
              |
            3 | Γ ⊢ n : τ
              |         ^ the conclusion gives it
              |
              = note: a metavariable gets its value from an input of the conclusion, or from an output of an earlier premise
              = help: add a premise that gives `τ`
              = help: if the rule is meant to guess it, declare the form with `relation` in place of `judgment`
        "#]],
    );
}

#[test]
fn a_misspelt_metavariable() {
    check_refuses(
        "Gama |- e : bool\n--- T-Not\nGamma |- !e : bool",
        expect![[r#"
            error[phrase]: `Gama` is neither a token of the language nor a metavariable
             --> my.rules:2:1
              |
            2 | Gama |- e : bool
              | ^^^^
              |
              = note: metavariables start with `x`, `n`, `τ`, `β`, `v`, `e`, `S`, `Γ`, `σ`, `Θ` or `Ω`
              = help: did you mean `Gamma`?
        "#]],
    );
}

#[test]
fn a_phrase_of_the_wrong_sort() {
    check_refuses(
        "Γ ⊢ S : bool\n--- T-While\nΓ ⊢ while e do S",
        expect![[r#"
        error[phrase]: expected an expression, but `S` is a statement
         --> my.rules:2:5
          |
        2 | Γ ⊢ S : bool
          |     ^
          |
          = help: write an expression here, such as `e`
    "#]],
    );
}

#[test]
fn a_premise_whose_input_comes_later() {
    check_refuses(
        "Γ[x ↦ τ] ⊢ skip   Γ ⊢ e : τ\n--- T-Assign\nΓ ⊢ x := e",
        expect![[r#"
        error[unbound]: nothing gives `τ` a value
         --> my.rules:2:7
          |
        2 | Γ[x ↦ τ] ⊢ skip   Γ ⊢ e : τ
          |       ^           --------- this gives it, but too late
          |       |
          |       this premise needs it as an input
          |
          = help: premises are tried in order: move that one first
    "#]],
    );
}

#[test]
fn subsumption() {
    check_refuses(
        "Γ ⊢ e : bool\n--- T-Coerce\nΓ ⊢ e : int",
        expect![[r#"
            error[loop]: T-Coerce loops: this premise has the same inputs as the conclusion
             --> my.rules:2:1
              |
            2 | Γ ⊢ e : bool
              | ^^^^^^^^^^^^
              |
              = note: deriving it would start with deriving it again, as with a rule of subsumption
              = help: declare the form with `relation` in place of `judgment`,
                      or move the step into the rules that need it, as a premise such as `τ₁ ≤ τ₂` after `Γ ⊢ e : τ₁`
        "#]],
    );
}

#[test]
fn two_rules_for_one_goal() {
    check_refuses(
        "--- T-Zero\nΓ ⊢ 0 : bool",
        expect![[r#"
            error[overlap]: T-Int and T-Zero can apply to the same goal
             --> my.rules:2:5
              |
            2 | --- T-Zero
              |     ^^^^^^
              |
              = note: T-Int is at twhile.rules:61; a rule with that name would replace it
              = note: their conclusions can match the same inputs, and no premise tells them apart
              = help: if both are meant to apply, declare the form with `relation` in place of `judgment`
              = help: to keep to one rule, give them the same premises up to one that tests a value against different patterns,
                      or write `unless T-Zero` (not where its conclusion matches) or `after T-Zero` (only where it fails) on the bar of T-Int
        "#]],
    );
}

#[test]
fn two_rules_for_one_goal_that_gives_nothing() {
    check_refuses(
        "open(Γ) ⊢ S\n--- T-Loop\nΓ ⊢ while e do S",
        expect![[r#"
            error[overlap]: T-While and T-Loop can apply to the same goal
             --> my.rules:3:5
              |
            3 | --- T-Loop
              |     ^^^^^^
              |
              = note: T-While is at twhile.rules:134; a rule with that name would replace it
              = note: they part at `Γ ⊢ e : bool` and `open(Γ) ⊢ S`, which can both hold
              = help: if both are meant to apply, declare the form with `relation` in place of `judgment`
              = help: to keep to one rule, give them the same premises up to one that tests a value against different patterns,
                      or write `after T-While` (only where it fails) on the bar of T-Loop
        "#]],
    );
}

#[test]
fn an_operator_without_a_precedence() {
    check_refuses(
        "syntax\n  expression e ::= ... | e / e",
        expect![[r#"
        error[ambiguous-grammar]: the grammar is ambiguous: `! e / e` has two readings
         --> my.rules:3:26
          |
        3 |   expression e ::= ... | e / e
          |                          ^^^^^
          |
          = note: it can be `(! e) / e` or `! (e / e)`
          = help: give it a line under `precedence`, such as `left /`
    "#]],
    );
}

#[test]
fn two_productions_for_one_phrase() {
    check_refuses(
        "syntax\n  statement S ::= ... | int x",
        expect![[r#"
            error[ambiguous-grammar]: the grammar is ambiguous: `int` has two readings when `NAME` follows
             --> my.rules:3:25
              |
            3 |   statement S ::= ... | int x
              |                         ^^^^^
              |
              = note: it can end the type `int`, or go on with the statement `int x`
              = help: add a token that tells the two apart; the parser looks one token ahead
        "#]],
    );
}

#[test]
fn an_undeclared_judgment() {
    check_refuses(
        "Γ ⊢ e bool\n--- T-Not\nΓ ⊢ !e : bool",
        expect![[r#"
            error[phrase]: this is neither a judgment nor a side condition
             --> my.rules:2:1
              |
            2 | Γ ⊢ e bool
              | ^^^^^^^^^^
              |
              = note: the nearest form is `Γ ⊢ e : τ`, but `:` is missing before `bool`
              = help: check each phrase against the grammar; in a rule file, two spaces or more end a premise
        "#]],
    );
}

#[test]
fn a_rule_without_a_name() {
    check_refuses(
        "------\nΓ ⊢ skip",
        expect![[r#"
        error[rule-file]: this rule has no name
         --> my.rules:2:1
          |
        2 | ------
          | ^^^^^^
          |
          = help: write one after the bar, such as `T-Name`
    "#]],
    );
}

#[test]
fn a_name_that_no_rule_has() {
    check_refuses(
        "Γ ⊢ S₁   Γ ⊢ S₂\n--- T-Seq unless T-Dcl\nΓ ⊢ S₁; S₂",
        expect![[r#"
        error[rule]: no rule is named T-Dcl
         --> my.rules:3:18
          |
        3 | --- T-Seq unless T-Dcl
          |                  ^^^^^
          |
          = help: did you mean `T-Decl`?
    "#]],
    );
}

#[test]
fn a_message_with_an_unknown_metavariable() {
    check_refuses(
        "Γ(x) = τ   else \"{y} is unknown\"\n--- T-Var\nΓ ⊢ x : τ",
        expect![[r#"
        error[message]: `y` is not a metavariable
         --> my.rules:2:19
          |
        2 | Γ(x) = τ   else "{y} is unknown"
          |                   ^
          |
          = help: braces in a message hold a metavariable of the rule; put a space after a brace that is only text
    "#]],
    );
}

#[test]
fn a_removal_of_nothing() {
    check_refuses(
        "remove T-Blok",
        expect![[r#"
            error[remove]: no file that this one extends has this
             --> my.rules:2:8
              |
            2 | remove T-Blok
              |        ^^^^^^
              |
              = note: `remove` takes rule names, a production or its `@Label`, a spelling, a mistake, or `judgment` and a form
              = help: did you mean `T-Block`?
        "#]],
    );
}

#[test]
fn a_misspelt_directive() {
    check_refuses(
        "sintax",
        expect![[r#"
        error[rule-file]: this line is neither a directive nor part of a rule
         --> my.rules:2:1
          |
        2 | sintax
          | ^^^^^^
          |
          = note: a rule is its premises, a bar such as `------ T-Name`, and its conclusion, with no blank line between
          = help: did you mean `syntax`?
    "#]],
    );
}

#[test]
fn a_later_format() {
    check_refuses(
        "format 2",
        expect![[r#"
        error[rule-file]: this release reads format 1, but the file has format `2`
         --> my.rules:2:8
          |
        2 | format 2
          |        ^
          |
          = help: upgrade twhile
    "#]],
    );
}
