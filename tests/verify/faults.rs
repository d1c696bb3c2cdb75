//! What is said of each kind of wrong step.

use expect_test::{Expect, expect};
use twhile::verify::Grade;
use twhile::{Language, Source};

use crate::{common, graded, marks, messages, passes, shipped};

#[track_caller]
fn wrong(derivation: &str, expected: Expect) {
    graded(&shipped("twhile"), Grade::Wrong, derivation, expected);
}

#[test]
fn the_wrong_rule() {
    wrong(
        "|- 1 * 2 : int by T-Add\n  |- 1 : int by T-Int\n  |- 2 : int by T-Int",
        expect![[r#"
        d:1:19: error[T-Add]: wrong rule: T-Add concludes `Γ ⊢ e₁ + e₂ : int`
    "#]],
    );
}

#[test]
fn an_unknown_rule() {
    wrong(
        "|- 1 : int by T-Imt",
        expect![[r#"
        d:1:15: error[rule]: no rule is called `T-Imt`
    "#]],
    );
    wrong(
        "|- 1 : int by Q",
        expect![[r#"
        d:1:15: error[rule]: no rule is called `Q`
    "#]],
    );
}

#[test]
fn a_missing_or_an_extra_premise() {
    wrong(
        "|- 1 + 2 : int by T-Add\n  |- 2 : int by T-Int",
        expect![[r#"
        d:1:19: error[T-Add]: missing premise: T-Add needs `∅ ⊢ 1 : int`
    "#]],
    );
    wrong(
        "|- 1 : int by T-Int\n  |- 2 : int by T-Int",
        expect![[r#"
        d:1:15: error[T-Int]: extra premise: T-Int does not need line 2
    "#]],
    );
    wrong(
        "|- !true : bool by T-Not\n  |- skip by T-Skip",
        expect![[r#"
        d:1:20: error[T-Not]: wrong premise: T-Not needs `∅ ⊢ true : bool` for line 2
    "#]],
    );
    wrong(
        "|- !true : bool by T-Not\n  |- false : bool by T-False",
        expect![[r#"
        d:1:20: error[T-Not]: wrong expression in line 2: T-Not needs `∅ ⊢ true : bool`
    "#]],
    );
}

#[test]
fn a_wrong_context() {
    wrong(
        "|- int x; skip by T-Decl\n  x:bool |- skip by T-Skip",
        expect![[r#"
        d:1:19: error[T-Decl]: wrong context in line 2: T-Decl needs `∅[x ↦ int] ⊢ skip`
    "#]],
    );
    wrong(
        "|- { skip } by T-Block\n  x:int |- skip by T-Skip",
        expect![[r#"
        d:1:16: error[T-Block]: wrong context in line 2: T-Block needs `open(∅) ⊢ skip`
    "#]],
    );
}

#[test]
fn a_wrong_type() {
    wrong(
        "|- 1 : bool by T-Int",
        expect![[r#"
        d:1:8: error[T-Int]: wrong type by T-Int: expected `int`, found `bool`
    "#]],
    );
    wrong(
        "|- !1 : bool by T-Not\n  |- 1 : int by T-Int",
        expect![[r#"
        d:1:17: error[T-Not]: wrong type in line 2: T-Not needs `∅ ⊢ 1 : bool`
    "#]],
    );
    wrong(
        "x:int |- x : bool by T-Var",
        expect![[r#"
        d:1:14: error[T-Var]: wrong type by T-Var: expected `int`, found `bool`
    "#]],
    );
}

#[test]
fn a_wrong_value_or_store() {
    wrong(
        "<1 + 2, {}> ==> 4 by E-Add\n  <1, {}> ==> 1 by E-Value\n  <2, {}> ==> 2 by E-Value",
        expect![[r#"
        d:1:17: error[E-Add]: wrong value by E-Add: expected `3`, found `4`
    "#]],
    );
    wrong(
        "<int x, {}> ==> {x |-> 1} by E-DeclInt",
        expect![[r#"
        d:1:18: error[E-DeclInt]: wrong store by E-DeclInt: `x` should be `0`, not `1`
    "#]],
    );
}

#[test]
fn a_side_condition_is_checked_whether_or_not_it_is_written() {
    wrong(
        "|- x : int by T-Var",
        expect![[r#"
        d:1:15: error[T-Var]: T-Var needs `∅(x) = τ`, but the context has no such binding
    "#]],
    );
    wrong(
        "x:int |- x := true by T-Assign\n  x:int |- true : bool by T-True",
        expect![[r#"
        d:1:23: error[T-Assign]: T-Assign needs `int = bool`, but that is false
    "#]],
    );
    wrong(
        "x:int |- x : int by T-Var\n  (x:int)(x) = bool",
        expect![[r#"
        d:1:21: error[T-Var]: wrong premise: T-Var needs `{x ↦ int}(x) = int` for line 2
    "#]],
    );
    wrong(
        "x:int |- x : int by T-Var\n  (x:int)(x) = int by lookup\n    |- skip",
        expect![[r#"
        d:2:3: error[rule]: a side condition has no premises
    "#]],
    );
    wrong(
        "x notin dom(empty)",
        expect![[r#"
        d:1:1: error[root]: the root must be a judgment, not a side condition
    "#]],
    );
}

#[test]
fn a_written_scope_cannot_excuse_a_second_declaration() {
    wrong(
        "|- int x; int x by T-Decl\n  open(x:int) |- int x by T-DeclLast",
        expect![[r#"
        d:2:27: error[T-DeclLast]: T-DeclLast needs `x ∉ scope({x ↦ int})`, but that is false
    "#]],
    );
}

#[test]
fn strict_demands_side_conditions() {
    let marks = marks(&shipped("twhile"), "x:int |- x : int by T-Var", None, true);
    assert_eq!(marks.grade, Grade::Wrong);
    expect![[r#"
        d:1:21: error[T-Var]: missing premise: T-Var needs `{x ↦ int}(x) = int`
    "#]]
    .assert_eq(&messages(&marks));
}

#[test]
fn unless_rules_out_a_second_derivation() {
    wrong(
        "|- int x; int x by T-Seq\n  |- int x by T-DeclLast\n  |- int x by T-DeclLast",
        expect![[r#"
        d:1:20: error[T-Seq]: wrong rule: T-Decl applies here, so T-Seq does not
    "#]],
    );
}

#[test]
fn after_needs_the_other_rule_to_fail() {
    let rules = "extends twhile
        judgment S is τ   gives τ

        ∅ ⊢ S
        ──────── Fine
        S is int

        ───────── Faulty   after Fine
        S is bool";
    let language = Language::load(Source::new("r", rules.replace("        ", ""))).unwrap();
    passes(&language, "int x; x := true is bool by Faulty");
    graded(
        &language,
        Grade::Wrong,
        "int x; x := 1 is bool by Faulty",
        expect![[r#"
        d:1:26: error[Faulty]: wrong rule: Fine does not fail here, so Faulty does not apply
    "#]],
    );
}

#[test]
fn a_numeral_that_check_refuses_is_refused() {
    let rules = std::fs::read_to_string(common::root().join("rules/twhile.rules")).unwrap();
    let language =
        Language::load(Source::new("r", rules.replace("INTEGER", "INTEGER @bits(32)"))).unwrap();
    passes(&language, "|- 2147483647 : int by T-Int");
    graded(
        &language,
        Grade::Wrong,
        "|- 2147483648 : int by T-Int",
        expect![[r#"
        d:1:1: error[syntax]: a numeral in this judgment is out of range
    "#]],
    );
}

#[test]
fn a_subderivation_must_derive_what_cites_it() {
    wrong(
        "|- !1 : bool by T-Not\n  |- 1 : bool by D1\nD1:\n|- 1 : int by T-Int",
        expect![[r#"
        d:2:18: error[rule]: this subderivation derives another judgment
    "#]],
    );
}
