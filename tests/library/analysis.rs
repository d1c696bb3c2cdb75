//! What an editor is told about a position.

use expect_test::{Expect, expect};
use twhile::text::{Position, Span};
use twhile::{Analysis, Language, Source, Verdict};

use super::{shipped, short, sums};

fn analyze(language: &Language, text: &str) -> Analysis {
    Analysis::new(language, Source::new("a", text))
}

/// Compares the diagnostics, and what is at each `$` of a program, after checking its verdict.
fn check(language: Language, marked: &str, verdict: Verdict, expected: Expect) {
    let analysis = analyze(&language, &marked.replace('$', ""));
    drop(language);
    assert_eq!(analysis.verdict(), verdict, "{}", short(analysis.diagnostics()));
    let place = |span: &Span| {
        let Position { line, column } = analysis.position(span.start).unwrap();
        format!("{line}:{column}")
    };
    let mut seen = short(analysis.diagnostics());
    for (marks_before, (offset, _)) in marked.match_indices('$').enumerate() {
        let offset = (offset - marks_before) as u32;
        seen += &analysis.phrase_at(offset).map_or("no phrase\n".to_owned(), |phrase| {
            let rule = phrase.rule.as_ref().map_or("no rule", |rule| &rule.name);
            let failure = if phrase.has_failure { ", failed" } else { "" };
            format!("{} {}   by {rule}{failure}\n", place(&phrase.span), phrase.judgment)
        });
        if let Some(name) = analysis.name_at(offset) {
            let declared = name.declaration.as_ref().map_or("built in".to_owned(), place);
            let uses = Vec::from_iter(name.uses.iter().map(place)).join(" ");
            seen += &format!("  {} : {} ({declared}), uses [{uses}]\n", name.name, name.r#type);
        }
    }
    expected.assert_eq(&seen);
}

#[test]
fn twhile_names_follow_their_scopes() {
    let program = "int $합계;\n합계 := 1;\n{ bool 합계; 합$계 := true };\n합계 := $합계 $+ $2\n$";
    check(
        shipped("twhile"),
        program,
        Verdict::Accepted,
        expect![[r#"
        a:3:8: warning[L-Decl]: this `합계` hides an outer one
        1:1 Γ ⊢ int 합계; 합계 := 1; { bool 합계; 합계 := true }; 합계 := 합계 + 2   by T-Decl
          합계 : int (1:5), uses [2:1 4:1 4:7]
        3:12 Γ ⊢ 합계 := true   by T-Assign
          합계 : bool (3:8), uses [3:12]
        4:7 Γ ⊢ 합계 : int   by T-Var
          합계 : int (1:5), uses [2:1 4:1 4:7]
        4:7 Γ ⊢ 합계 + 2 : int   by T-Add
        4:12 Γ ⊢ 2 : int   by T-Int
        no phrase
    "#]],
    );
}

#[test]
fn minic_has_functions_conversions_and_built_in_names() {
    let program = "/* 절반 */ float $half(int n) { return $n $/ 2.0; }\n\
                   int main() { putString($\"값\"); $putFloat($half($3)); return 0; }";
    check(
        shipped("minic"),
        program,
        Verdict::Accepted,
        expect![[r#"
            1:16 Γ ⊢ define half : (int) → float ⊣ Γ′   by T-Define
              half : (int) → float (1:16), uses [2:39]
            1:37 Γ ⊢ n : int   by T-Var
              n : int (1:25), uses [1:37]
            1:37 Γ ⊢ n / 2.0 : float   by T-Binary
            2:24 Γ ⊢ "값" : string   by T-String
            2:30 Γ ⊢ putFloat(half(3)) : void   by T-Call
              putFloat : (float) → void (built in), uses [2:30]
            2:39 Γ ⊢ half(3) : float   by T-Call
              half : (int) → float (1:16), uses [2:39]
            2:44 Γ ⊢ 3 : int   by T-Int
        "#]],
    );
}

#[test]
fn ml_gives_a_recursive_name_one_declaration() {
    let program = "let rec $곱 수 = if $수 = 0 then 1 else 수 * $곱 (수 - 1) in\n\
                   let $그대로 = $fun 값 -> 값 in $그대로 (곱 3)";
    check(
        shipped("ml"),
        program,
        Verdict::Accepted,
        expect![[r#"
        1:1 Γ ⊢ let rec 곱 = fun 수 -> if 수 = 0 then 1 else 수 * 곱 (수 - 1) in … in 그대로 (곱 3) : int   by T-LetRec
          곱 : int -> int (1:9), uses [1:40 2:30]
        1:18 Γ ⊢ 수 : int   by T-Var
          수 : int (1:11), uses [1:18 1:36 1:43]
        1:40 Γ ⊢ 곱 : int -> int   by T-Var
          곱 : int -> int (1:9), uses [1:40 2:30]
        2:1 Γ ⊢ let 그대로 = fun 값 -> 값 in 그대로 (곱 3) : int   by T-Let
          그대로 : ∀'a. 'a -> 'a (2:5), uses [2:25]
        2:11 Γ ⊢ fun 값 -> 값 : 'a -> 'a   by T-Fun
        2:25 Γ ⊢ 그대로 : int -> int   by T-Var
          그대로 : ∀'a. 'a -> 'a (2:5), uses [2:25]
    "#]],
    );
}

#[test]
fn a_language_of_tables_has_phrases_too() {
    check(
        sums(),
        "$next $zero",
        Verdict::Accepted,
        expect![[r#"
        1:1 ⊢ next zero : nat   by T-Next
        1:6 ⊢ zero : nat   by T-Zero
    "#]],
    );
}

#[test]
fn type_errors_leave_the_rest_known() {
    let program = "int 수; 수 := 1 $+ $true; 수 := $없음; $수 := $2";
    check(
        shipped("twhile"),
        program,
        Verdict::Rejected,
        expect![[r#"
        a:1:17: error[T-Add]: expected `int`, found `bool`
        a:1:28: error[T-Var]: `없음` is not declared
        1:13 Γ ⊢ 1 + true : ?   by T-Add, failed
        1:17 Γ ⊢ true : bool   by T-True, failed
        1:28 Γ ⊢ 없음 : ?   by T-Var, failed
        1:32 Γ ⊢ 수 := 2   by T-Assign
          수 : int (1:5), uses [1:8 1:23 1:32]
        1:37 Γ ⊢ 2 : int   by T-Int
    "#]],
    );
    check(
        shipped("ml"),
        "let 수 = 1 in ($수 + true, $수 2)",
        Verdict::Rejected,
        expect![[r#"
        a:1:19: error[T-Arith]: expected `int`, found `bool`
        a:1:25: error[T-App]: expected `'a -> 'b`, found `int`
        1:15 Γ ⊢ 수 : int   by T-Var
          수 : int (1:5), uses [1:15 1:25]
        1:25 Γ ⊢ 수 : int   by T-Var, failed
          수 : int (1:5), uses [1:15 1:25]
    "#]],
    );
    let program = "int main() { /* 수 */ int n; n = $true; return $n; }";
    check(
        shipped("minic"),
        program,
        Verdict::Rejected,
        expect![[r#"
        a:1:33: error[T-Assign]: #6: cannot assign `bool` to `n`, which has type `int`
        1:33 Γ ⊢ true : bool   by T-Bool
        1:46 Γ ⊢ n : int   by T-Var
          n : int (1:26), uses [1:29 1:46]
    "#]],
    );
}

#[test]
fn a_program_is_analysed_past_a_syntax_error() {
    check(
        shipped("twhile"),
        "int $수; 수 := ",
        Verdict::Rejected,
        expect![[r#"
            a:1:12: error[syntax]: expected an expression, found the end of the program
            1:1 Γ ⊢ int 수; 수 := ?   by T-Decl, failed
              수 : int (1:5), uses [1:8]
        "#]],
    );
}

#[test]
fn lints_are_warnings_that_leave_the_verdict() {
    check(
        shipped("twhile"),
        "int 가; int 나; 가 := 나",
        Verdict::Accepted,
        expect![[r#"
        a:1:20: warning[L-Var]: `나` may be read before it is assigned
    "#]],
    );
}

#[test]
fn it_outlives_its_language_on_another_thread() {
    let analysis = analyze(&shipped("twhile"), "int 수;\r\n수 := 수 + 1");
    let ask = move || {
        let offset = analysis.offset(Position { line: 2, column: 8 }).unwrap();
        analysis.phrase_at(offset).unwrap().rule.clone().unwrap()
    };
    let rule = std::thread::spawn(ask).join().unwrap();
    assert_eq!((rule.source.name(), rule.source.slice(rule.span)), ("twhile.rules", "T-Add"));
}

#[test]
fn any_offset_may_be_asked_about() {
    let analysis = analyze(&shipped("twhile"), "int 수; 수 := 1");
    assert_eq!([5, 99, u32::MAX].map(|offset| analysis.position(offset)), [None; 3]);
    assert_eq!(analysis.name_at(5).unwrap().name, "수");
    assert!(analysis.phrase_at(u32::MAX).is_none() && analysis.name_at(u32::MAX).is_none());
    assert_eq!(analysis.offset(Position { line: 0, column: 0 }), None);
}

#[test]
fn long_and_deep_programs_keep_short_judgments() {
    let count = 10_000;
    let text = format!("int x; {} x := 1{}", "x := 1;".repeat(count), " + x".repeat(count));
    let analysis = analyze(&shipped("twhile"), &text);
    let phrases = (0..text.len() as u32).map(|offset| analysis.phrase_at(offset).unwrap());
    assert!(phrases.map(|phrase| phrase.judgment.chars().count()).max() < Some(120));
    assert_eq!(analysis.name_at(4).unwrap().uses.len(), 2 * count + 1);
}
