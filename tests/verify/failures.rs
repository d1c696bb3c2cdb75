//! The ways in which people show where typing fails.

use expect_test::expect;

use crate::marked;

/// An answer to `if !(OPERAND) then skip else skip`, down to the operand.
fn negated(operand: &str, rest: &str) -> String {
    let answer =
        format!("|- if !({operand}) then skip else skip\n  |- !({operand}) : bool\n    {rest}");
    marked("twhile", &format!("if !({operand}) then skip else skip"), [answer])
}

/// An answer to `bool y; y := VALUE`, down to the assignment.
fn assigned(value: &str, rest: &str) -> String {
    let answer = format!("G = y:bool\n|- bool y; y := {value}\n  G |- y := {value}{rest}");
    marked("twhile", &format!("bool y; y := {value}"), [answer])
}

#[track_caller]
fn refutes(said: String) {
    assert!(said.starts_with("refuted 100"), "{said}");
}

#[test]
fn a_premise_that_its_rule_cannot_give_needs_no_premises() {
    refutes(negated("1 + 2", "|- 1 + 2 : bool  FAILS"));
    refutes(negated("1 + 2", "|- 1 + 2 : bool  by T-Add  FAILS"));
    refutes(assigned("1 + 2", "\n    G |- 1 + 2 : bool  FAILS"));
}

#[test]
fn either_of_two_faults_in_one_phrase_refutes_it() {
    refutes(negated("false * 7", "|- false * 7 : bool  ✗ (T-Mul only gives int)"));
    refutes(negated("false * 7", "|- false * 7 : bool\n      |- false : int  ✗"));
    refutes(assigned(
        "false + 1",
        "\n    G(y) = bool\n    G |- false + 1 : int\n      G |- false : int ✗",
    ));
}

#[test]
fn a_mark_may_stand_before_or_above_its_judgment() {
    refutes(negated("1", "FAILS: |- 1 : bool"));
    refutes(negated("1", "✗ |- 1 : bool"));
    let tree = "  FAILS\n|- 1 : bool\n-----------\n|- while 1 do skip";
    refutes(marked("twhile", "while 1 do skip", [tree]));
}

#[test]
fn dots_after_a_failure_are_no_hole() {
    refutes(negated("1", "|- 1 : bool  FAILS\n  ..."));
    let tree = "|- 1 : bool ✗    ...\n--------------------\n|- while 1 do skip";
    refutes(marked("twhile", "while 1 do skip", [tree]));
    expect![[r#"
        incomplete 33: line 3: this is left to be done
    "#]]
    .assert_eq(&marked(
        "twhile",
        "while true do skip",
        ["|- while true do skip\n  |- true : bool\n  ..."],
    ));
}

#[test]
fn a_failure_excuses_nothing_that_the_writer_made_up() {
    let said = [
        // Nothing needs the sum to be a `bool`, or it is not the sum that fails.
        negated("(1 + 2) = true", "|- (1 + 2) = true : bool\n      |- 1 + 2 : bool  FAILS"),
        negated(
            "(true + 2) = 1",
            "|- (true + 2) = 1 : bool\n      |- true + 2 : bool\n        |- true : int  FAILS",
        ),
        negated("(true + 2) = 1", "|- (true + 2) = 1 : bool\n      |- true + 2 : int  FAILS"),
        assigned(
            "false + 1",
            "\n    G |- false + 1 : int\n      G |- false : int ✗\n    bool = int",
        ),
        assigned("1", "  FAILS"),
    ];
    assert!(said.iter().all(|said| said.starts_with("wrong")), "{said:?}");
    expect![[r#"
        wrong 21: line 3: wrong type in line 4: T-Eq needs `∅ ⊢ 1 + 2 : int`; the question fails in the proof of line 3: `∅ ⊢ true : bool` holds, but T-Eq needs `int`
        wrong 80: line 3: wrong type in line 4: T-Eq needs `∅ ⊢ true + 2 : int`
        wrong 80: line 4: this step is marked to fail, but has no premises to show where; the question fails in the proof of line 4: `∅ ⊢ true : bool` holds, but T-Add needs `int`
        wrong 75: line 3: T-Assign needs `bool = int`, but that is false
        wrong 67: line 3: this step is marked to fail, but has no premises to show where; the question fails at line 3: T-Assign needs `bool = int`, which does not hold
    "#]].assert_eq(&said.concat());
}
