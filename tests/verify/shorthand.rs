//! What people leave out, add or name in their own way, and the prose around a derivation.

use expect_test::expect;

use crate::{marked, marks, messages, shipped};

#[track_caller]
fn full_marks(language: &str, question: &str, answer: &str) {
    let marks = marks(&shipped(language), answer, Some(question), false);
    assert_eq!(marks.score, 100, "{answer}\n{}", messages(&marks));
}

/// No remark leaves a right step of `1 : int` correct.
#[track_caller]
fn none_is_passed_over(step: &str, remarks: &[&str]) {
    for remark in remarks {
        let said = marked("twhile", "|- 1 : int", [format!("{step}{remark}")]);
        assert!(!said.starts_with("correct"), "{remark}: {said}");
    }
}

#[test]
fn a_name_need_not_have_the_sort_that_the_rules_give_its_letter() {
    let answer = "\
G0 = builtins
G1 = G0[main -> fun () -> int]
B = { return 1; }
|- int main() B
  G0 |- int main() B -| G1
    open(G1); int; noloop |- return 1
      open(G1) |- 1 : int
      int fits int
";
    full_marks("minic", "int main() { return 1; }", answer.trim_start_matches("G0 = builtins"));
    for block in ["B", "Body"] {
        full_marks("minic", "int main() { return 1; }", &answer.replace('B', block));
    }
}

#[test]
fn an_operation_may_be_worked_out_if_it_is_right() {
    let answer = |scheme: &str| {
        format!(
            "|- let f = 1 in f : int\n  |- 1 : int\n  gen(∅, int) = {scheme}  (no variables)\n  \
             f:int |- f : int\n    Γ(f) = int"
        )
    };
    full_marks("ml", "let f = 1 in f", &answer("int"));
    assert!(marked("ml", "let f = 1 in f", [answer("bool")]).starts_with("wrong"));
}

#[test]
fn a_name_outside_the_domain_is_outside_the_scope() {
    let answer = "|- int x; { int x }\n  x ∉ dom(∅)\n  x:int |- { int x }\n    x:int |- int x";
    full_marks("twhile", "int x; { int x }", answer);
    let hiding = format!("{answer}\n      x ∉ dom(x:int)");
    assert!(marked("twhile", "int x; { int x }", [hiding]).starts_with("wrong"));
}

#[test]
fn a_remark_hides_no_step_and_no_rule() {
    let remarks = ["(and |- 2 : bool)", "(see T-Var)", "(since |- 1 : bool)", " + 1"];
    none_is_passed_over("|- 1 : int  ", &remarks);
}

#[test]
fn a_judgment_that_a_sentence_asserts_must_hold() {
    let worded = |sort: &str| {
        format!(
            "By T-Int, |- 1 : int.\nBy T-Int, |- 3 : int.\n\
             Both are numbers, so we get |- 1 <= 3 : {sort}, which is what the loop needs.\n\
             By T-Skip, |- skip.\nBy T-While, |- while 1 <= 3 do skip.\n"
        )
    };
    let boast = worded("bool") + "We also have |- 1 + 1 : bool, which is nice.";
    expect![[r#"
        correct 100: every step is right
        wrong 80: line 3: wrong type by T-Le: expected `bool`, found `int`
        wrong 80: line 6: this sentence asserts a judgment that has no derivation
    "#]]
    .assert_eq(&marked("twhile", "while 1 <= 3 do skip", [worded("bool"), worded("int"), boast]));
}

#[test]
fn a_remark_after_a_reason_hides_no_claim() {
    let remarks = ["and |- 2 : bool", "so 1 : bool", "or T-Var", ": 1 = 2"];
    none_is_passed_over("|- 1 : int  by T-Int ", &remarks);
}

#[test]
fn words_in_the_place_of_a_premise_are_called_that() {
    expect![[r#"
        wrong 67: line 4: these words stand where a premise does
    "#]]
    .assert_eq(&marked(
        "twhile",
        "|- 1 + 2 : int",
        ["|- 1 + 2 : int\n  |- 1 : int\n  |- 2 : int\n  both are numbers"],
    ));
}

#[test]
fn dots_may_cover_an_inner_construct_and_leave_the_outer_its_words() {
    let answer = "|- if true then if ... else skip\n  |- true : bool\n  \
                  |- if false then skip else skip\n    |- false : bool\n    |- skip\n    |- skip\n  \
                  |- skip";
    full_marks("twhile", "if true then if false then skip else skip else skip", answer);
}

#[test]
fn types_and_schemes_are_read_as_people_write_them() {
    let question = "let k = fun x -> fun y -> x in k";
    let answer = |scheme: &str| {
        format!(
            "Let T = int -> bool -> int\nLet σ = {scheme}\n\
             ∅ ⊢ P ⇒ T\n  ∅ ⊢ {question} : T\n    ∅ ⊢ fun x -> fun y -> x : 'a -> 'b -> 'a\n      \
             x:'a ⊢ fun y -> x : 'b -> 'a\n        x:'a, y:'b ⊢ x : 'a\n    \
             k:σ ⊢ k : T  (T-Var, with α = int)\nSo ? = `int -> bool -> int`."
        )
    };
    for scheme in ["forall 'a 'b. 'a -> 'b -> 'a", "∀α,β. α → β → α", "∀αβ. α → β → α"]
    {
        full_marks("ml", question, &answer(scheme));
    }
    assert!(marked("ml", question, [answer("∀α,β. α → β → β")]).starts_with("wrong"));
}

#[test]
fn an_unreadable_line_costs_one_step_though_premises_after_the_failure_are_left_out() {
    let answer = "|- int x; if x + 1 then skip else skip\n  x:int |- if x + 1 then @ else\n    \
                  x:int |- x + 1 : bool  FAILS\n      x:int |- x : int\n      x:int |- 1 : int";
    expect![[r#"
        wrong 80: line 2: `@` is neither a token of the language nor a metavariable
    "#]]
    .assert_eq(&marked("twhile", "int x; if x + 1 then skip else skip", [answer]));
}

#[test]
fn a_variable_that_is_subtracted_is_no_rule() {
    let answer = "var:int |- var := 1 - var\n  var:int |- 1 - var : int\n    var:int |- 1 : int\n    \
                  var:int |- var : int";
    full_marks("twhile", "var:int |- var := 1 - var", answer);
}

#[test]
fn a_result_that_an_answer_states_must_be_right() {
    let proof = "|- fun x -> x : 'a -> 'a\n  x:'a |- x : 'a\n\n";
    let ends = [
        "Answer: 'b -> 'b",
        "Answer: ? = α → α",
        "Answer: see above",
        "Result: int",
        "So ? = `int -> bool`.",
    ];
    expect![[r#"
        correct 100: every step is right
        correct 100: every step is right
        correct 100: every step is right
        wrong 50: line 4: the question does not have this result
        wrong 50: line 4: the question does not have this result
    "#]]
    .assert_eq(&marked("ml", "fun x -> x", ends.map(|end| proof.to_owned() + end)));
}

#[test]
fn a_meaning_may_use_the_name_before_it_in_its_sentence() {
    let answer = "Let σ = ∀α.α→α and Γ = {f : σ}. Then:\n\
                  |- let f = fun x -> x in f : int -> int\n  |- fun x -> x : α→α\n    x:α |- x : α\n  \
                  Γ |- f : int -> int";
    full_marks("ml", "let f = fun x -> x in f", answer);
}

#[test]
fn a_sentence_may_say_which_rule_fails() {
    let answer = |first: &str| {
        format!(
            "We have ∅ ⊢ 2 : {first} by T-Int, and it is ground, so let Γ = n:int.\n\
             By T-Var, Γ ⊢ n : int.\n\
             Now T-If fails for Γ ⊢ if n then 1 else 1 : ?, because int ≠ bool.\n\
             So T-Let cannot give ∅ ⊢ let n = 2 in if n then 1 else 1 : ?."
        )
    };
    let question = "let n = 2 in if n then 1 else 1";
    full_marks("ml", question, &answer("int"));
    assert!(marked("ml", question, [answer("bool")]).starts_with("wrong"));
}

#[test]
fn a_short_name_is_a_rule_of_its_own_judgment_first() {
    full_marks("twhile", "|- 1 <= 2 : ?", "|- 1 <= 2 : bool  by leq\n  |- 1 : int\n  |- 2 : int");
}

#[test]
fn a_failed_step_may_say_which_types_clash_and_its_verdict_must_agree() {
    let steps = "|- if true then 1 else true : ?  T-If FAILS\n  |- true : bool\n  |- 1 : int\n  |- true : bool\n";
    let ends = ["  int ≠ bool", "  int ≠ int", "Answer: not well-typed", "Answer: well typed"];
    expect![[r#"
        refuted 100: every step is right up to line 1, where it fails
        wrong 75: line 1: extra premise: T-If does not need line 5
        refuted 100: every step is right up to line 1, where it fails
        wrong 75: line 5: the steps show the opposite of this
    "#]]
    .assert_eq(&marked("ml", "if true then 1 else true", ends.map(|end| steps.to_owned() + end)));
    let hedged = format!("{steps}So the program is well typed only if the branches agree.");
    full_marks("ml", "if true then 1 else true", &hedged);
    let ends = ["  int ≠ bool", "Answer: ill typed", "So the type of the program is bool."];
    expect![[r#"
        wrong 0: line 1: extra premise: T-Int does not need line 2
        wrong 0: line 2: the steps show the opposite of this
        wrong 0: line 2: the question does not have this result
    "#]]
    .assert_eq(&marked("ml", "1", ends.map(|end| format!("|- 1 : int\n{end}"))));
}

#[test]
fn a_failure_may_be_pointed_at_and_leave_several_question_marks() {
    for line in ["|- t : ???  by T-Var\n    t not in dom(∅)  FAILS", "|- t : ?  <-- stuck here!"]
    {
        full_marks("twhile", "|- 1 + t : ?", &format!("|- 1 + t : ?\n  |- 1 : int\n  {line}"));
    }
}

#[test]
fn a_note_is_no_negation() {
    let ends = [
        "Note that |- 1 : bool.",
        "It is not so that |- 1 : bool.",
        "So the program is ill typed.",
    ];
    expect![[r#"
        wrong 0: line 2: this sentence asserts a judgment that has no derivation
        correct 100: every step is right
        wrong 0: line 2: the steps show the opposite of this
    "#]]
    .assert_eq(&marked("twhile", "|- 1 : ?", ends.map(|end| format!("|- 1 : int\n{end}"))));
}

#[test]
fn conditions_on_rows_of_their_own_are_no_chain() {
    let answer = r"\inferrule*{-2147483648 ≤ -1 \\ -1 ≤ 2147483647}{-1\ fits\ int}";
    full_marks("twhile-plus", "-1 fits int", answer);
}

#[test]
fn a_bracket_before_an_unknown_type_is_no_reason() {
    for argument in ["(...)", "(1)"] {
        let answer = format!("1. |- y {argument} : ?\n1.1 |- y : ?  FAILS");
        let said = marked("ml", "y (1)", [answer]);
        assert!(said.starts_with("refuted 100"), "{argument}: {said}");
    }
}

#[test]
fn a_rule_with_an_empty_list_of_premises_may_be_stacked() {
    let rules = std::fs::read_to_string("examples/textbook/algorithmic.rules").unwrap();
    let language = twhile::Language::load(twhile::Source::new("rules", rules)).unwrap();
    let answer = "
       ─────────────── TA-True
       ∅ ⊢ true : Bool
         ─────────── TA-Rcd
         ∅ ⊢ {} : {}
─────────────────────────────────── TA-Rcd
∅ ⊢ {x=true, y={}} : {x:Bool, y:{}}";
    let marks = marks(&language, answer, None, false);
    assert_eq!(marks.score, 100, "{}", messages(&marks));
}

#[test]
fn an_unreadable_line_is_blamed_on_its_foreign_symbol_and_a_right_copy_does_not_hide_it() {
    expect![[r#"
        wrong 0: line 1: `§` is neither a token of the language nor a metavariable
    "#]]
    .assert_eq(&marked("ml", "fun x -> x", ["|- fun x → x § : α → α\n  x:α |- x : α"]));
    let garbled = "|- !(1 = 2) : bool\n  |- 1 = 2 : bool )\n    |- 1 : bool\n    |- 2 : int\n";
    let copied = format!("{garbled}  |- 1 = 2 : bool\n    |- 1 : int\n    |- 2 : int");
    let score = |answer| marks(&shipped("twhile"), answer, Some("|- !(1 = 2) : ?"), false).score;
    assert_eq!([score(garbled), score(&copied)], [50, 50]);
}

#[test]
fn an_operator_of_programs_is_no_sign_of_a_judgment() {
    let program = "int main() { if (1 <= 2) return 0; return 1; }";
    let tree = crate::common::twhile(&["check", "--rules", "minic", "-e", program]).out;
    full_marks("minic", program, &tree);
}

#[test]
fn a_definition_may_go_on_with_an_operator_that_looks_like_a_bullet() {
    let answer = "|- e1 : int\n  |- 1 : int\n  |- 2 : int\n\nwhere e1 = 1\n           * 2";
    full_marks("twhile", "|- 1 * 2 : ?", answer);
}
