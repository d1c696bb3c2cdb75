//! Which relation is followed.

use expect_test::expect;

use crate::*;

const CLOSURES: [&str; 9] = [
    "relation t →* t′   gives t′",
    "Refl: t →* t",
    "Step: t ⟶ t₁    t₁ →* t₂ / t →* t₂",
    "relation t ⇒ t′   gives t′",
    "One: t ⟶ t₁ / t ⇒ t₁",
    "More: t ⇒ t₁    t₁ ⟶ t₂ / t ⇒ t₂",
    "relation t ⇓ t′   gives t′",
    "Value: v ⇓ v",
    "Sum: t₁ ⇓ n₁    t₂ ⇓ n₂ / t₁ + t₂ ⇓ ⟦n₁ + n₂⟧",
];

#[test]
fn closures_and_big_steps_are_passed_over() {
    let rules = file(&by_value().0, &CLOSURES);
    assert_eq!(rules.output("trace", "1 + 2 + 3"), by_value().output("trace", "1 + 2 + 3"));
}

#[test]
fn one_of_two_is_named_by_its_arrow_or_a_rule() {
    let rules = file(&by_value().0, &["relation t ⇝ t′   gives t′", "Swap: {t₁, t₂} ⇝ t₂"]);
    for name in ["⇝", "~>", "Swap"] {
        assert!(rules.output(&format!("trace --relation {name}"), "{1, 2}").contains("Swap ⇝ 2"));
    }
    assert!(rules.output("trace --relation -->", "1 + 2").contains("Add ⟶ 3"));
    let errors = ["trace", "trace --relation ⇓"].map(|command| rules.errors(command, "1", 2));
    expect![[r#"
        error[entry]: Lambda has no single relation to follow
         --> my.rules:1:1
          |
        1 | language Lambda .lam
          | ^^^^^^^^^^^^^^^^^^^^
          |
          = help: give `--relation` the arrow of `t ⟶ t` or `t ⇝ t`, or the name of one of its rules

        error[entry]: Lambda has no relation `⇓` to follow
         --> my.rules:1:1
          |
        1 | language Lambda .lam
          | ^^^^^^^^^^^^^^^^^^^^
          |
          = help: give `--relation` the arrow of `t ⟶ t` or `t ⇝ t`, or the name of one of its rules

    "#]]
    .assert_eq(&errors.concat());
}

#[test]
fn a_file_with_none_is_told_what_to_declare() {
    let error = Rules::at("examples/relations/less.rules").errors("trace", "Z", 2);
    assert!(
        error.contains("no relation from a term to a term") && error.contains("gives t′"),
        "{error}"
    );
}
