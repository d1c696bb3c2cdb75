//! Answers as students write them.

use expect_test::expect;
use twhile::verify::Grade;

use crate::{marks, messages, shipped};

const QUESTION: &str = "int x; x := x + 1";

/// Right answers to [`QUESTION`], with `=====` and a title between them.
const RIGHT: &str = include_str!("right.txt");

pub fn right_answers() -> impl Iterator<Item = (&'static str, &'static str)> {
    RIGHT.split("\n===== ").skip(1).map(|answer| answer.split_once('\n').unwrap())
}

#[test]
fn every_right_answer_gets_full_marks_however_it_is_saved() {
    let (twhile, mut failed) = (shipped("twhile"), String::new());
    for (title, text) in right_answers() {
        for text in [text.to_owned(), format!("\u{FEFF}{}", text.replace('\n', " \r\n"))] {
            let marks = marks(&twhile, &text, Some(QUESTION), false);
            if (marks.grade, marks.score, marks.right) != (Grade::Correct, 100, 5) {
                failed += &format!("{title}: {} right\n{}", marks.right, messages(&marks));
            }
        }
    }
    assert!(failed.is_empty(), "{failed}");
}

#[test]
fn no_form_passes_a_wrong_step() {
    let (twhile, mut failed) = (shipped("twhile"), String::new());
    for (title, text) in right_answers() {
        // The numeral of the step for `1` alone, which follows no `+`.
        let is_alone = |&(at, _): &(usize, &str)| {
            let before = text[..at].trim_end_matches([' ', '(', '{']);
            ["|-", "⊢", r"\vdash", r"\Gamma_1}"].iter().any(|sign| before.ends_with(sign))
        };
        let (at, _) = text.match_indices('1').find(is_alone).expect(title);
        for wrong in ["2", "y", "@"] {
            let marks = marks(
                &twhile,
                &[&text[..at], wrong, &text[at + 1..]].concat(),
                Some(QUESTION),
                false,
            );
            if marks.grade != Grade::Wrong || !(60..=80).contains(&marks.score) {
                failed += &format!("{title}, {wrong}: {}\n{}", marks.score, messages(&marks));
            }
        }
    }
    assert!(failed.is_empty(), "{failed}");
}

#[test]
fn a_wrong_step_is_never_taken_for_prose() {
    let twhile = shipped("twhile");
    let right = "|- !true : bool by T-Not\n  |- true : bool by T-True\n";
    for wrong in [
        "|- 1 : bool",
        "|- 1 : bool by T-Int",
        "1 : bool",
        "1 : bool by T-Int",
        "So |- 1 : bool by T-Int.",
        "따라서 ⊢ 1 : bool   (T-Int)",
        "  1 is a bool",
        "    clearly",
        "|- 1 + : int",
        "$\\vdash 1 : bool$",
        "D1:\n|- 1 : bool by T-Int",
        "\n------------ T-Int\n|- 1 : bool",
    ] {
        let marks = marks(&twhile, &format!("{right}{wrong}"), Some("|- !true : bool"), false);
        assert_eq!((marks.grade, marks.score), (Grade::Wrong, 50), "{wrong}\n{}", messages(&marks));
    }
}

#[test]
fn a_rules_name_may_be_shortened_but_not_wrong() {
    let twhile = shipped("twhile");
    let grade = |name: &str| {
        let text = format!("x:int |- x := 1 by {name}\n  x:int |- 1 : int");
        marks(&twhile, &text, None, false).grade
    };
    for name in [
        "T-Assign",
        "t_assign",
        "TAssign",
        "Assign",
        "(assign)",
        "Ass",
        "Asgn",
        "T-Asgn",
        "rule T-Assign.",
        "Assignment",
    ] {
        assert_eq!(grade(name), Grade::Correct, "{name}");
    }
    for name in ["T-Add", "Add", "E-AssignInt", "T-", "T", "A", "Assignx", "magic"] {
        assert_eq!(grade(name), Grade::Wrong, "{name}");
    }
}

#[test]
fn brackets_around_a_subject_only_group_unless_they_are_the_block() {
    let twhile = shipped("twhile");
    for (question, text) in [
        (Some("skip; skip"), "|- (skip; skip)\n  |- (skip)\n  |- (skip) by T-Skip"),
        (None, "|- (skip; skip)\n  |- (skip)\n  |- (skip) by T-Skip"),
        (Some("{ skip }"), "|- (skip)\n  |- (skip)"),
        (None, "|- (skip) by T-Block\n  |- skip"),
    ] {
        let marks = marks(&twhile, text, question, false);
        assert_eq!(marks.grade, Grade::Correct, "{text}\n{}", messages(&marks));
    }
    assert_eq!(marks(&twhile, "|- (skip) by T-Skip", Some("{ skip }"), false).grade, Grade::Wrong);
}

#[test]
fn the_lines_above_say_what_an_ellipsis_stands_for() {
    let twhile = shipped("twhile");
    let text = "|- int x; ...\n  x:int |- x := ... + 1\n    x:int |- x + 1 : int\n      x:int |- x : int\n      x:int |- 1 : int";
    assert_eq!(marks(&twhile, text, None, false).grade, Grade::Correct);
    assert_eq!(marks(&twhile, text, Some(QUESTION), false).grade, Grade::Correct);
    assert_eq!(marks(&twhile, text, Some("int x; x := true + 1"), false).grade, Grade::Wrong);
    assert_eq!(marks(&twhile, "|- … by T-Skip", Some("skip"), false).grade, Grade::Incomplete);
}

#[test]
fn a_step_may_be_cited_twice() {
    let text = "1. |- 1 : int\n2. |- 1 + 1 : int  from 1, 1";
    let marks = marks(&shipped("twhile"), text, None, false);
    assert_eq!((marks.grade, marks.right), (Grade::Correct, 3));
}

#[test]
fn what_is_ambiguous_is_named_with_a_form_that_works() {
    let texts = [
        "|- 1 : int\n|- 2 : int\n|- 3 : int",
        "1. |- 1 : int\n1. |- 2 : int\n3. |- 1 + 2 : int from 1",
        "1. |- !true : bool by T-Not 2\n2. |- true : bool by T-True 1",
        "1. |- true : bool\n2. |- !true : bool by T-Not 7",
        "|- !true : bool by T-Not {\n  |- true : bool by T-True {}",
        "|- true : bool by T-True {}}",
        "------- T-True\n------- T-Int\n|- true : bool",
        r"\AxiomC{$\vdash 1 : int$}\BinaryInfC{$\vdash 1 + 2 : int$}",
        r"\frac{\vdash !true : bool}{\frac{}{\vdash true : bool}}",
        r"\def\loop{\loop}\frac{}{\loop}",
    ];
    let said = texts.map(|text| {
        let marks = marks(&shipped("twhile"), text, None, false);
        let helps = marks.diagnostics.iter().flat_map(|fault| &fault.helps);
        messages(&marks) + &helps.map(|help| format!("  {help}\n")).collect::<String>()
    });
    expect![[r#"
        d:3:1: error[layout]: nothing says which of these steps rests on which
          indent each premise under its conclusion, or number the steps and cite them: `3. JUDGMENT by RULE 1, 2`
        d:2:1: error[layout]: two steps have the number 1
        d:2:22: error[layout]: this step rests on itself
        d:1:4: warning[layout]: no step rests on this
        d:2:23: error[T-Not]: missing premise: T-Not needs `∅ ⊢ true : bool`
        d:2:29: error[layout]: no step has the number 7
          a sentence that cannot be read is no step: write it as `JUDGMENT by RULE`
        d:1:1: error[layout]: the `{` of this step is never closed
          write a step as `JUDGMENT by RULE { PREMISE; PREMISE }`
        d:1:28: error[layout]: this `}` closes no step's premises
        d:1:1: error[layout]: this bar has no conclusion under it
          write the conclusion on the next row, in the same columns as its bar
        d:1:26: error[layout]: this takes 2 premises, but only 1 stand before it
          an axiom is `\AxiomC{}\UnaryInfC{…}` in bussproofs, and `\infer0{…}` in ebproof
        d:1:36: error[layout]: this tree stands under a bar
          write `\frac{PREMISES}{CONCLUSION}`, or `\infer{CONCLUSION}{PREMISES}`
        d:1:25: error[limit]: this macro expands without end
    "#]].assert_eq(&said.concat());
}

#[test]
fn a_short_text_that_stands_for_a_vast_one_stops_at_a_limit() {
    let doubling = (2..60).map(|step| format!("{step}. |- 1 : int from {0}, {0}\n", step - 1));
    let deep = r"\frac{".repeat(5_000) + &r"}{\vdash skip}".repeat(5_000);
    for text in ["1. |- 1 : int\n".to_owned() + &doubling.collect::<String>(), deep] {
        assert_eq!(marks(&shipped("twhile"), &text, None, false).grade, Grade::Unchecked);
    }
}

#[test]
fn a_printed_tree_needs_no_question_to_say_what_it_leaves_out() {
    for (language, file) in [("twhile", "factorial.tw"), ("minic", "minic/scopes.mc")] {
        let tree = crate::common::twhile(&["check", &format!("examples/{file}")]).out;
        let marks = marks(&shipped(language), &tree, None, false);
        assert!(
            tree.contains('…') && marks.grade == Grade::Correct,
            "{file}: {}",
            messages(&marks)
        );
    }
}
