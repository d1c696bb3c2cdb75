//! A judgment is accepted exactly when it has a derivation, whatever the rules.

use crate::common::twhile_with;
use crate::{check, extend};

const SUMS: &str = "
syntax
  numeral n ::= INTEGER
  type τ ::= int | real
  expression e ::= n | pi | e + e | (e) @group
precedence
  left +
check e : τ
judgment e : τ   gives τ

--- Int
n : int

--- Pi
pi : real
";

#[test]
fn rules_that_share_a_premise_derive_it_once() {
    let overloads = "
e₁ : int   e₂ : τ
--- Left
e₁ + e₂ : τ

e₁ : real   e₂ : τ
--- Real
e₁ + e₂ : real";
    let seen = check(&format!("{SUMS}{overloads}"), &format!("pi{}", " + 1".repeat(200)));
    assert_eq!((seen.status, seen.out.matches("─ Real").count()), (0, 200));
}

#[test]
fn after_tries_the_other_rule_where_the_first_fails() {
    let rules = format!(
        "{SUMS}\ne₁ : int   e₂ : int\n--- Ints\ne₁ + e₂ : int\n\ne₂ : τ\n--- Others after Ints\ne₁ + e₂ : real"
    );
    assert!(check(&rules, "1 + 2").out.contains("1 + 2 : int"));
    let seen = check(&rules, "1 + pi");
    assert!(seen.status == 0 && seen.out.contains("1 + pi : real") && !seen.out.contains("Ints"));
}

#[test]
fn a_table_reports_at_the_premise_that_asked_it() {
    let table = "
e₁ : τ₁   e₂ : τ₂
τ₁ with τ₂ => τ   else \"cannot add {τ₂} to {τ₁}\"
--- Add
e₁ + e₂ : τ

judgment τ₁ with τ₂ => τ   gives τ

--- Same
τ with τ => τ

--- Widen
real with int => real";
    let rules = format!("{SUMS}{table}");
    assert_eq!(check(&rules, "pi + 1 + pi").status, 0);
    assert_eq!(
        check(&rules, "2 + (1 + pi) + 3").err,
        "<text>:1:6: error[Add]: cannot add real to int\n"
    );
}

#[test]
fn complementary_conditions_choose_a_rule() {
    let implicit = "Γ(x) = τ\n--- T-Var\nΓ ⊢ x : τ\n\nx ∉ dom(Γ)\n--- T-Implicit\nΓ ⊢ x : int";
    assert_eq!(extend(implicit, "int x; x := y"), 0);
    assert_eq!(extend(implicit, "int x; bool y; x := y"), 1);
}

#[test]
fn rules_that_loop_are_stopped_and_named() {
    let growing = "extends twhile\nopen(Γ) ⊢ skip\n--- T-Skip\nΓ ⊢ skip";
    let seen = twhile_with(
        &[("my.rules", growing)],
        &["check", "-q", "--rules", "my.rules", "-e", "skip"],
    );
    assert_eq!(seen.status, 2);
    assert!(
        seen.err.contains("error[limit]: out of fuel") && seen.err.contains("applying T-Skip"),
        "{}",
        seen.err
    );
}

#[test]
fn a_failed_premise_inside_a_last_premise_gives_no_second_error() {
    let rules = "extends twhile\nsyntax\n  expression e ::= e andthen e\nprecedence\n  left andthen\n\nΓ ⊢ e₁ : int   Γ ⊢ e₂ : τ\n--- T-Then\nΓ ⊢ e₁ andthen e₂ : τ";

    assert_eq!(check(rules, "int x; x := true andthen false").err.lines().count(), 1);
}
