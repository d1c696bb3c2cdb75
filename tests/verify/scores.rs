//! What an answer is worth, and why.

use expect_test::expect;
use twhile::verify::{Answer, Assignment, Grade};
use twhile::{Language, Source};

use crate::{marked, marks, shipped};

const RIGHT: &str = "\
|- int x; x := x + 1 by T-Decl
  x:int |- x := x + 1 by T-Assign
    x:int |- x + 1 : int by T-Add
      x:int |- x : int by T-Var
      x:int |- 1 : int by T-Int
";

/// The rows of an answer to `int x; bool y; x := x + y; skip`, up to the sum.
const UP_TO_THE_SUM: &str = "\
G = x:int, y:bool
|- int x; bool y; x := x + y; skip
  x:int |- bool y; x := x + y; skip
    G |- x := x + y; skip
      G |- x := x + y
";

#[test]
fn one_slip_costs_one_step() {
    let twhile = shipped("twhile");
    for (right, wrong) in [
        ("1 : int by T-Int", "1 : bool by T-Int"),
        ("1 : int by T-Int", "2 : int by T-Int"),
        ("x + 1 : int", "x + 1 : bool"),
        ("x + 1 : int", "x + 2 : int"),
        ("x + 1 : int", "x + : int"),
        ("x:int |- x + 1", "|- x + 1"),
        ("x:int |- 1", "x:bool |- 1"),
        ("by T-Add", "by T-Mul"),
        ("by T-Decl", "by T-Nothing"),
        ("by T-Int", "by ?"),
        ("int x; x := x + 1", "int x; x := x + 2"),
        ("      x:int |- x : int by T-Var\n", ""),
        ("      x:int |- 1 : int", "x:int |- 1 : int"),
        ("T-Int\n", "T-Int\n      |- skip by T-Skip"),
    ] {
        let marks =
            marks(&twhile, &RIGHT.replacen(right, wrong, 1), Some("int x; x := x + 1"), false);
        assert_eq!(marks.score, 80, "{wrong}: {}", marks.reason);
    }
}

#[test]
fn a_wrong_value_that_is_carried_on_is_charged_once() {
    let text = "<1 + 2 + 3, {}> ==> 7\n <1 + 2, {}> ==> 4\n  <1, {}> ==> 1\n  <2, {}> ==> 2\n <3, {}> ==> 3";
    for question in ["<1 + 2 + 3, {}> ==> ?", "<1 + 2 + 3, {}> ==> 6"] {
        let score = marks(&shipped("twhile"), text, Some(question), false).score;
        assert!((60..=80).contains(&score), "{score}");
    }
}

#[test]
fn only_the_steps_that_the_question_needs_count() {
    let padding = "\n    |- skip by T-Skip".repeat(30);
    let answers = [
        format!("|- skip; skip by T-Seq{padding}"),
        RIGHT.replace("+ 1", "+ 2").replace("- 1", "- 2"),
        RIGHT.replace("x + 1", "x * 1").replace("Add", "Mul"),
        "|- int x; x := x + 1".to_owned(),
        format!("|- int x; x := x + 1{padding}"),
        "|- int x; x := x + 1 by T-Decl".to_owned(),
        format!("|- int x; x := x + 1 by T-Decl{padding}"),
        "|- int x; x := x + 1 by T-Decl\n  x:int |- x := x + 1 by ?".to_owned(),
        RIGHT.replace("  x:int |- x := x + 1 by T-Assign\n", ""),
        format!("{RIGHT}|- skip by T-Skip"),
        RIGHT.replace("T-Add", "T-Mul") + RIGHT,
        String::new(),
    ];
    expect![[r#"
        wrong 0: line 1: this is not the judgment that was asked for
        wrong 0: line 1: this is not the judgment that was asked for
        wrong 0: line 1: this is not the judgment that was asked for
        wrong 0: line 1: missing premise: T-Decl needs `∅[x ↦ int] ⊢ x := x + 1`
        wrong 0: line 1: wrong context in line 2: T-Decl needs `∅[x ↦ int] ⊢ x := x + 1`
        wrong 20: line 1: missing premise: T-Decl needs `∅[x ↦ int] ⊢ x := x + 1`
        wrong 0: line 1: wrong context in line 2: T-Decl needs `∅[x ↦ int] ⊢ x := x + 1`
        incomplete 20: line 2: this is left to be done
        wrong 80: line 1: wrong premise: T-Decl needs `∅[x ↦ int] ⊢ x := x + 1` for line 2
        correct 100: every step is right
        malformed 0: line 6: this starts a second derivation of the same judgment
        malformed 0: line 1: this file holds no derivation
    "#]]
    .assert_eq(&marked("twhile", "int x; x := x + 1", answers));
}

#[test]
fn a_failure_may_be_marked_in_several_ways() {
    let twhile = shipped("twhile");
    for rest in [
        "G |- x + y : int\n  G |- x : int\n  G |- y : int   FAILS",
        "G |- x + y : int\n  G |- x : int\n  G |- y : int by T-Var ✗ since y is a bool",
        "G |- x + y : ?\n  G |- x : int\n  G |- y : bool   ✗ needs int",
        "G |- x + y : int\n  G |- x : int\n  G |- y : int\n    G(y) = int  (fails)",
        "G |- x + y : int by T-Add FAILS\n  G |- x : int\n  G |- y : bool",
        "G |- x + y : int ✗\n  G |- x : int\n  G |- y : int ✗\n    G(y) = bool",
    ] {
        let text = UP_TO_THE_SUM.to_owned() + "        " + &rest.replace('\n', "\n        ");
        let marks = marks(&twhile, &text, Some("int x; bool y; x := x + y; skip"), false);
        assert_eq!((marks.grade, marks.score), (Grade::Refuted, 100), "{rest}\n{}", marks.reason);
    }
    for (question, text) in [
        ("x := 1", "|- x := 1 by T-Assign FAILS"),
        ("int x; int x", "|- int x; int x\n  x:int |- int x\n    x notin scope(x:int) ✗"),
        (
            "int x; x := true",
            "|- int x; x := true\n  x:int |- x := true\n    x:int |- true : int ✗",
        ),
        (
            "int x; x := true",
            "|- int x; x := true\n  x:int |- x := true\n    x:int |- true : bool ✗",
        ),
        (
            "int x; x := true",
            "|- int x; x := true\n  x:int |- x := true\n    x:int |- true : bool\n    int = bool ✗",
        ),
        ("|- !1 : ?", "1. |- 1 : bool  ✗\n2. |- !1 : bool  by T-Not 1"),
        ("|- !1 : ?", "    ✗\n-----------\n|- 1 : bool\n----------- T-Not\n|- !1 : bool"),
        ("|- !1 : ?", "|- 1 : bool   FAILS\n----------- T-Not\n|- !1 : bool"),
        ("|- !1 : ?", "|- !1 : bool by T-Not { |- 1 : bool FAILS }"),
        ("|- !1 : ?", r"\frac{\vdash 1 : bool \quad \text{FAILS}}{\vdash !1 : bool}"),
        (
            "|- !1 : ?",
            r"\AxiomC{}\RightLabel{\xmark}\UnaryInfC{$\vdash 1 : bool$}\UnaryInfC{$\vdash !1 : bool$}",
        ),
    ] {
        let marks = marks(&twhile, text, Some(question), false);
        assert_eq!((marks.grade, marks.score), (Grade::Refuted, 100), "{text}\n{}", marks.reason);
    }
}

#[test]
fn an_answer_that_misses_the_failure_is_told_where_it_is() {
    let rests = [
        "G |- x + y : int\n  G |- x : int   FAILS\n  G |- y : int",
        "G |- x + y : int\n  G |- x : int\n  G |- y : int",
        "G |- x + y : int\n  G |- x : bool   FAILS",
        "G |- x + y : int\n  G |- y : int   FAILS",
        "G |- x + y : int\n  G |- x : int by T-Int\n  G |- y : int   FAILS",
        "G |- x + y : int   FAILS",
    ];
    let answers =
        rests.map(|rest| UP_TO_THE_SUM.to_owned() + "        " + &rest.replace('\n', "\n        "));
    let bare = "|- int x; bool y; x := x + y; skip   FAILS".to_owned();
    expect![[r#"
        wrong 36: line 7: this is marked to fail, but it does not; the question fails at line 8: `{x ↦ int, y ↦ bool} ⊢ y : bool` holds, but T-Add needs `int`
        wrong 36: line 4: missing premise: T-Seq needs `G ⊢ skip`; the question fails at line 8: `{x ↦ int, y ↦ bool} ⊢ y : bool` holds, but T-Add needs `int`
        wrong 36: line 6: wrong type in line 7: T-Add needs `G ⊢ x : int`; the question fails in the proof of line 6: `{x ↦ int, y ↦ bool} ⊢ y : bool` holds, but T-Add needs `int`
        wrong 86: line 6: missing premise: T-Add needs `G ⊢ x : int`
        wrong 86: line 7: wrong rule: T-Int concludes `Γ ⊢ n : int`
        wrong 71: line 6: this step is marked to fail, but has no premises to show where; the question fails in the proof of line 6: `{x ↦ int, y ↦ bool} ⊢ y : bool` holds, but T-Add needs `int`
        wrong 0: line 1: this step is marked to fail, but has no premises to show where; the question fails in the proof of line 1: `{x ↦ int, y ↦ bool} ⊢ y : bool` holds, but T-Add needs `int`
    "#]].assert_eq(&marked(
        "twhile",
        "int x; bool y; x := x + y; skip",
        answers.into_iter().chain([bare]),
    ));
}

#[test]
fn a_failure_that_the_writer_has_caused_is_none() {
    let well_typed = [
        RIGHT.replace("T-Int", "T-Int FAILS"),
        RIGHT.replace("1 : int by T-Int", "1 : bool FAILS"),
    ];
    let chosen = ["|- (1, 1 + true) : bool * int\n  |- 1 : bool FAILS"];
    let said = marked("twhile", "int x; x := x + 1", well_typed)
        + &marked("ml", "|- (1, 1 + true) : ?", chosen)
        + &marked("ml", "|- (1, 2) : ?", ["|- (1, 2) : bool * int\n  |- 1 : bool FAILS"]);
    expect![[r#"
        wrong 40: line 5: this is marked to fail, but it does not; the question has a derivation
        wrong 40: line 3: wrong type in line 5: T-Add needs `{x ↦ int} ⊢ 1 : int`; the question has a derivation
        wrong 20: line 2: this step is marked to fail, but the question does not fail here; the question fails in the proof of line 1: `∅ ⊢ true : bool` holds, but T-Arith needs `int`
        wrong 33: line 2: this step is marked to fail, but the question does not fail here; the question has a derivation
    "#]].assert_eq(&said);
}

#[test]
fn a_failure_must_not_rest_on_a_guessed_type() {
    let applied = |own: &str, needed: &str| {
        format!(
            "|- fun x -> x x : ?\n  x:{own} |- x x : ?\n    x:{own} |- x : {own}\n    \
             x:{own} |- x : {needed} FAILS"
        )
    };
    let branches = |own: &str| {
        format!(
            "|- fun x -> if x then 1 else x : ?\n  x:{own} |- if x then 1 else x : ?\n    \
             x:{own} |- x : bool FAILS"
        )
    };
    let said = marked("ml", "fun x -> x x", [applied("'a -> 'b", "'a"), applied("α -> β", "α")])
        + &marked("ml", "fun x -> x x", [applied("int -> int", "int")])
        + &marked("ml", "fun x -> if x then 1 else x", [branches("int"), branches("int list")]);
    expect![[r#"
        refuted 100: every step is right up to line 4, where it fails
        refuted 100: every step is right up to line 4, where it fails
        wrong 38: line 4: this step fails only for the types that its context assumes, and others are possible; the question fails at line 4: `{x ↦ 'a -> 'b} ⊢ x : 'a -> 'b` holds, but T-App needs `'a`
        refuted 100: every step is right up to line 3, where it fails
        wrong 30: line 3: this step fails only for the types that its context assumes, and others are possible; the question fails in the proof of line 2: `{x ↦ bool} ⊢ x : bool` holds, but T-If needs `int`
    "#]].assert_eq(&said);
}

#[test]
fn a_failure_may_be_a_leaf_that_only_transitivity_concludes() {
    let rules = include_str!("../../examples/relations/less.rules");
    let language = Language::load(Source::new("less.rules", rules)).unwrap();
    let grade = |question: &str, answer: &str| {
        let assignment =
            Assignment { against: Some(Source::new("goal", question)), ..Assignment::default() };
        assignment.mark(&language, Answer::read(&Source::new("d", answer))).unwrap().marks.grade
    };
    assert_eq!(grade("S(Z) < Z", "S(Z) < Z FAILS"), Grade::Refuted);
    assert_eq!(grade("Z < S(S(Z))", "Z < S(S(Z)) FAILS"), Grade::Wrong);
    // The question has no derivation, but the marked line has one.
    let detour = "Z < Z by L-Trans\n  Z < S(S(Z)) FAILS";
    assert_eq!(grade("Z < Z", detour), Grade::Wrong);
}

#[test]
fn only_the_part_that_fails_earns_its_own_steps() {
    let part = "G = x:int, y:bool\nG |- x + y : int\n  G |- x : int\n  G |- y : int";
    let answers = [format!("{part} FAILS"), part.to_owned()];
    expect![[r#"
        wrong 43: line 2: this is not the judgment that was asked for; it is a part that the question needs
        wrong 0: line 2: this is not the judgment that was asked for
    "#]]
    .assert_eq(&marked("twhile", "int x; bool y; x := x + y; skip", answers));
}

#[test]
fn a_program_that_is_one_phrase_is_answered_by_that_phrase() {
    let answer = "|- fun x -> x + 1 : int -> int\n  x:int |- x + 1 : int\n    x:int |- x : int\n    x:int |- 1 : int";
    let score = |question| marks(&shipped("ml"), answer, Some(question), false).score;
    assert_eq!(["fun x -> x + 1", "fun x -> x + 1;;", "fun x -> x + 2"].map(score), [100, 100, 0]);
}

#[test]
fn an_answer_that_stops_short_of_the_last_step_loses_that_step() {
    let (_, answer) = RIGHT.split_once('\n').unwrap();
    let score = |question| marks(&shipped("twhile"), answer, Some(question), false).score;
    assert_eq!(["int x; x := x + 1", "int x; x := x + 2"].map(score), [80, 0]);
    let inside = marks(&shipped("twhile"), "|- skip by T-Skip", Some("{ skip }"), false);
    assert_eq!(inside.score, 50);
}

#[test]
fn a_wrong_context_that_is_carried_on_is_charged_once() {
    let unextended = RIGHT.replace("x:int |-", "|-");
    let undefined = RIGHT.replace("x:int |-", "G |-");
    expect![[r#"
        wrong 80: line 1: wrong context in line 2: T-Decl needs `∅[x ↦ int] ⊢ x := x + 1`
        wrong 80: line 2: `G` is not defined
    "#]]
    .assert_eq(&marked("twhile", "int x; x := x + 1", [unextended, undefined]));
}

#[test]
fn a_remark_that_states_a_condition_must_be_right() {
    let answer = format!("G = x:int\n{}", RIGHT.replace("T-Var", "T-Var, since G(x) = bool"));
    expect![[r#"
        wrong 80: line 5: wrong premise: T-Var needs `G(x) = int` for `G(x) = bool`
    "#]]
    .assert_eq(&marked("twhile", "int x; x := x + 1", [answer]));
}

#[test]
fn an_unknown_name_in_a_numbered_step_is_one_slip() {
    let answer = "1. x:int |- 2 : int   T-Int\n2. x:int |- x : int   T-Var\n\
                  3. x:int |- 2 * x : int   Times 1, 2\n4. x:int |- x := 2 * x   T-Assign 3\n\
                  5. |- int x; x := 2 * x   T-Decl 4";
    let marks = marks(&shipped("twhile"), answer, Some("int x; x := 2 * x"), false);
    assert!(marks.score == 80 && marks.reason.contains("Times"), "{}", marks.reason);
}

#[test]
fn a_definition_may_end_in_a_colon_and_a_mark_may_say_here() {
    for mark in ["fails here", "<-- fails here", "<-- fails here, true is bool"] {
        let answer = format!(
            "Let G = x:int:\n\n|- int x; x := x + true\n  G |- x := x + true\n    \
             G |- x + true : int\n      G |- x : int\n      G |- true : int   {mark}"
        );
        let marks = marks(&shipped("twhile"), &answer, Some("int x; x := x + true"), false);
        assert_eq!((marks.grade, marks.score), (Grade::Refuted, 100), "{}", marks.reason);
    }
}

#[test]
fn work_from_the_leaves_earns_the_parts_that_it_finished() {
    let sum = "1. x:int |- x : int by T-Var\n2. x:int |- 1 : int by T-Int\n\
               3. x:int |- x + 1 : int by T-Add 1, 2\n";
    let (axiom, other) = (sum.lines().next().unwrap(), sum.replace("1 : int", "2 : int"));
    let score = |answer| marks(&shipped("twhile"), answer, Some("int x; x := x + 1"), false).score;
    assert_eq!([sum, axiom, &other].map(score), [60, 0, 0]);
}

#[test]
fn a_store_may_be_written_with_equations_and_a_type_may_have_a_name() {
    let run = "<x := 2 * x, {x = 3}> ⇓ {x := 6}\n  <2 * x, {x = 3}> ⇓ 6\n    \
               <2, {x = 3}> ⇓ 2\n    <x, {x = 3}> ⇓ 3\n    6 = 2 * 3";
    let identity = "Here Γ' abbreviates x : τ.\n|- fun x -> x : τ -> τ\n  Γ' |- x : τ";
    for (language, answer) in [("twhile", run), ("ml", identity)] {
        let marks = marks(&shipped(language), answer, None, false);
        assert_eq!(marks.score, 100, "{}", marks.reason);
    }
}

#[test]
fn a_slip_that_skips_a_loop_does_not_earn_it() {
    let bluff = "<while x <= 9 do x := x + 1, {x = 0}> => {x = 0}\n  <x <= 9, {x = 0}> => false\n    \
                 <x, {x = 0}> => 0\n    <9, {x = 0}> => 9";
    let question = "<while x <= 9 do x := x + 1, {x = 0}> ==> ?";
    let score = marks(&shipped("twhile"), bluff, Some(question), false).score;
    assert!((1..10).contains(&score), "{score}");
}

#[test]
fn a_step_below_a_failure_may_fail_too() {
    let answer = |failure| {
        format!(
            "|- bool x; x := x + 1\n  x:bool |- x := x + 1\n    x:bool |- x + 1 : int\n      {failure}"
        )
    };
    expect![[r#"
        refuted 100: every step is right up to line 4, where it fails
        refuted 100: every step is right up to line 4, where it fails
    "#]]
    .assert_eq(&marked(
        "twhile",
        "bool x; x := x + 1",
        ["x:bool |- x : int   FAILS", "x:bool ⊬ x : int"].map(answer),
    ));
}

#[test]
fn dots_may_end_a_statement_but_not_make_it_another_and_unreadable_lines_cost_only_themselves() {
    let answer = |root: &str, next: &str| {
        format!(
            "|- int x; {root}\n  x:int |- {next}\n    x:int |- true : bool\n    \
             x:int |- skip\n    x:int |- x := 1\n      x:int |- 1 : int"
        )
    };
    let whole = "if true then skip else x := 1";
    let score = |answer: String| {
        marks(&shipped("twhile"), &answer, Some(&format!("int x; {whole}")), false).score
    };
    let answers = [answer("if ...", whole), answer("while ...", whole), answer("@", "@")];
    assert_eq!(answers.map(score), [100, 83, 67]);
}

#[test]
fn a_type_variable_needs_no_quote() {
    let answer = "|- fun a -> a : a -> a\n  a : a |- a : a   T-Var with 'a = 'a";
    assert_eq!(marks(&shipped("ml"), answer, Some("fun a -> a"), false).score, 100);
    let wrong = answer.replace("a -> a\n", "a -> b\n");
    assert_eq!(marks(&shipped("ml"), &wrong, Some("fun a -> a"), false).grade, Grade::Wrong);
}
