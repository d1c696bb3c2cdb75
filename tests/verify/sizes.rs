//! Long and deep derivations, and short ones that stand for huge terms.
//!
//! The kernel refuses work that is not linear in the text, so passing shows that it is.

use twhile::proof::Options;
use twhile::verify::Grade;

use crate::common::twhile_with;
use crate::{document, marks, messages, outline, shipped};

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
fn long_and_deep_programs_pass() {
    for (language, program) in [
        ("twhile", repeat(8_000, |index| format!("int x{index}; {{ bool y }}"))),
        ("twhile", "{".repeat(20_000) + &"}".repeat(20_000)),
        (
            "ml",
            repeat(5_000, |index| format!("fun y{index} -> let x{index} = fun z -> z in ")) + "1",
        ),
    ] {
        let language = shipped(language);
        let marks = marks(
            &language,
            &outline(&language, &program, &Options::default()),
            Some(&program),
            true,
        );
        assert_eq!(marks.grade, Grade::Correct, "{}", messages(&marks));
    }
}

#[test]
fn definitions_that_two_threads_parse_mean_the_same() {
    let (language, name) = (shipped("twhile"), |index| format!("a_rather_long_name_{index}"));
    let program = repeat(4_000, |index| format!("int {0}; {0} := {0} + {index}; ", name(index)));
    let right = outline(&language, &(program + "skip"), &Options::default());
    let defined: usize =
        right.lines().filter(|row| row.contains("S") && !row.contains('⊢')).map(str::len).sum();
    assert!(defined > 300_000, "{defined}");
    assert_eq!(marks(&language, &right, None, false).grade, Grade::Correct);
    // A slip in a definition of each half.
    for index in [10, 3_990] {
        let (before, after) = right.rsplit_once(&format!(" = int {}; ", name(index))).unwrap();
        let wrong = format!("{before} = int other; {after}");
        assert_eq!(marks(&language, &wrong, None, false).grade, Grade::Wrong);
    }
}

#[test]
fn rows_that_two_threads_read_mean_the_same() {
    let language = shipped("twhile");
    let program = repeat(2_000, |index| format!("int x{index}; x{index} := x{index} + 1; "));
    let right = outline(&language, &(program + "skip"), &Options::default());
    assert!(right.len() > 400_000 && right[right.len() / 2..].contains("\n\n𝒟"));
    // A wrong condition in each half, and one about a name that is new.
    let wrong =
        [("x10) = int", "x10) = bool"), ("x1990) = int", "x1990) = bool"), ("(x1000)", "(y)")]
            .iter()
            .fold(right, |text, (right, wrong)| text.replacen(right, wrong, 1));
    // With a space in each empty row, the text is not cut.
    let [cut, whole] = [wrong.clone(), wrong.replace("\n\n", "\n \n")]
        .map(|text| marks(&language, &text, None, true));
    assert_eq!((cut.wrong.len(), messages(&cut)), (3, messages(&whole)));
}

#[test]
fn json_is_linear_in_the_program() {
    let language = shipped("twhile");
    let [short, long] = [1_000, 4_000].map(|count| {
        document(&language, &repeat(count, |index| format!("int x{index}; x{index} := 1;\n"))).len()
    });
    assert!(long < 5 * short, "{short} bytes, then {long}");
}

/// Definitions of `root0` to `root99`, each of which is twice the next.
fn doubling(root: &str, operator: &str, last: &str) -> String {
    repeat(100, |index| format!("{root}{index} = {root}{0} {operator} {root}{0}\n", index + 1))
        + &format!("{root}100 = {last}\n")
}

#[test]
fn a_phrase_that_doubles_a_hundred_times_is_compared_and_quoted_at_once() {
    let text = format!(
        "|- !e0 : bool by T-Not\n  |- e1 : bool by ?\nwhere\n{}",
        doubling("e", "&&", "true")
    );
    let marks = marks(&shipped("twhile"), &text, None, false);
    assert_eq!(marks.wrong, [1]);
    assert!(messages(&marks).len() < 500);
}

#[test]
fn a_type_that_doubles_a_hundred_times_stops_at_the_limit() {
    let text = format!("x : ∀'a. τ0 |- x : τ0 by T-Var\nwhere\n{}", doubling("τ", "*", "'a"));
    assert_eq!(marks(&shipped("ml"), &text, None, false).grade, Grade::Unchecked);
}

#[test]
fn an_operation_on_a_phrase_that_doubles_stops_at_the_limit() {
    let steps = "|- e0;; => int by P-LastExpr\n  ∅ with type variables ε is ∅ by V-None";
    let text = format!("{steps}\nwhere\n{}", doubling("e", "+", "1"));
    assert_eq!(marks(&shipped("ml"), &text, None, false).grade, Grade::Unchecked);
}

#[test]
fn a_lint_derivation_of_many_variables_and_branches_passes() {
    let declarations = repeat(2_000, |index| format!("int x{index}; "));
    let branches =
        repeat(2_000, |index| format!("if true then x{index} := 1 else x{index} := 2; "));
    let lint = ["lint", "--derivation", "--format", "outline", "many.tw"];
    let proof = twhile_with(&[("many.tw", &(declarations + &branches + "skip"))], &lint).out;
    assert_eq!(marks(&shipped("twhile"), &proof, None, true).grade, Grade::Correct);
}

#[test]
fn more_lines_than_the_limit_get_no_grade() {
    let text = "|- skip by T-Skip\n".to_owned() + &" a\n".repeat(twhile::limits::WRITTEN_LINES);
    let marks = marks(&shipped("twhile"), &text, None, false);
    assert_eq!(marks.grade, Grade::Unchecked);
    assert!(messages(&marks).contains("3,000,000 steps and definitions at most"));
}
