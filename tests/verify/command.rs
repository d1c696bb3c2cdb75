//! The command line: files, `--against` and mark sheets.

use expect_test::expect;

use crate::common::{twhile, twhile_in, twhile_with};

const SKIP: &str = "|- skip by T-Skip";

fn example(name: &str) -> String {
    format!("examples/derivations/{name}.txt")
}

#[test]
fn each_file_gets_a_line_and_the_worst_sets_the_status() {
    let files = ["right", "wrong", "incomplete"].map(example);
    let seen =
        twhile(&["verify", &files[0], &files[1], &files[2], "--against", "int x; x := x + 1"]);
    expect![[r#"
        examples/derivations/right.txt: correct, 5 of 5 steps right
        examples/derivations/wrong.txt: wrong, 2 of 5 steps right; wrong at lines 5, 6 and 7
        examples/derivations/incomplete.txt: incomplete, 2 of 3 steps right; to do at line 7
    "#]]
    .assert_eq(&seen.out);
    expect![[r#"
        error[T-Add]: wrong context in line 7: T-Add needs `{x ↦ int} ⊢ 1 : int`
         --> examples/derivations/wrong.txt:5:36
          |
        5 |         x:int |- x + 1 : int    by T-Add
          |                                    ^^^^^
        6 |             x:int |- x : int    by T-Int
        7 |             |- 1 : int          by T-Num
          |             ---------- `x` is missing, and should be `int`
          |
          = note: premise 2 of T-Add is `Γ ⊢ e₂ : int` (twhile.rules:74)

        error[T-Int]: wrong rule: T-Int concludes `Γ ⊢ n : int`
         --> examples/derivations/wrong.txt:6:36
          |
        6 |             x:int |- x : int    by T-Int
          |                                    ^^^^^
          |
          = help: this judgment can come from T-Var

        error[rule]: no rule is called `T-Num`
         --> examples/derivations/wrong.txt:7:36
          |
        7 |             |- 1 : int          by T-Num
          |                                    ^^^^^
          |
          = help: this judgment can come from T-Int

        warning[hole]: this is left to be done
         --> examples/derivations/incomplete.txt:7:27
          |
        7 |     Γ₁ ⊢ x + 1 : int   by ?
          |                           ^

    "#]]
    .assert_eq(&seen.err);
    assert_eq!(seen.status, 1);
    assert_eq!(files.map(|file| twhile(&["verify", &file]).status), [0, 1, 1]);
}

#[test]
fn a_mark_sheet_has_a_row_for_every_file_and_no_formula() {
    let files = [
        ("=1+1.txt", SKIP),
        ("@a.txt", "|- skip by ?"),
        ("Kim, \"김\".txt", "|- skip by T-Int"),
        ("empty.txt", ""),
    ];
    let names = files.iter().map(|file| file.0);
    let arguments: Vec<&str> =
        ["verify", "--format", "csv", "lost.txt"].into_iter().chain(names).collect();
    let seen = twhile_with(&files, &arguments);
    expect![[r#"
        file,grade,right,steps,wrong,holes,first_wrong_line,score,reason
        lost.txt,unchecked,0,0,0,0,,0,cannot read `lost.txt`: there is no such file
        ./=1+1.txt,correct,1,1,0,0,,100,every step is right
        ./@a.txt,incomplete,0,1,0,1,,0,line 1: this is left to be done
        "Kim, ""김"".txt",wrong,0,1,1,0,1,0,line 1: wrong rule: T-Int concludes `Γ ⊢ n : int`
        empty.txt,malformed,0,0,0,0,,0,line 1: this file holds no derivation
    "#]]
    .assert_eq(&seen.out);
    assert_eq!(seen.status, 2);
}

#[test]
fn against_takes_a_program_or_a_judgment_as_text_or_in_a_file() {
    let files = [
        ("d", SKIP),
        ("e", "<skip, {}> ==> {} by E-Skip"),
        ("x", "x:int |- x : int by T-Var"),
        ("p.tw", "skip; // done"),
    ];
    for (arguments, status) in [
        (&["d", "p.tw"][..], 0),
        (&["d", "skip"], 0),
        (&["d", "∅ ⊢ skip"], 0),
        (&["d", "skip; skip"], 1),
        (&["d", "x:int |- skip"], 1),
        (&["x", "x:int |- x : ?"], 0),
        (&["x", "x:int |- x : bool"], 1),
        (&["e", "p.tw"], 1),
        (&["e", "p.tw", "--evaluation"], 0),
        (&["d", "p.tw", "--evaluation"], 1),
        (&["d", "skip skip"], 2),
        (&["d", "lost.tw"], 2),
    ] {
        let seen = twhile_with(
            &files,
            &[&["verify", arguments[0], "--against"], &arguments[1..]].concat(),
        );
        assert_eq!(seen.status, status, "{arguments:?}: {}", seen.err);
    }
}

#[test]
fn a_derivation_names_its_language_but_the_command_line_wins() {
    let root = crate::common::root();
    for format in ["outline", "json"] {
        let arguments =
            ["check", "--rules", "twhile-classic", "-e", "int x; int x", "--format", format];
        let written = twhile(&arguments).out;
        let status = |more: &[&str]| {
            twhile_in(root, &[&["verify", "-"], more].concat(), written.as_bytes()).status
        };
        assert_eq!(status(&[]), 0);
        assert_eq!(status(&["--rules", "twhile"]), 1);
        assert_eq!(status(&["--against", "int x; int x"]), 1);
    }
    let seen = twhile_with(&[("d", format!("language my.rules\n{SKIP}"))], &["verify", "d"]);
    assert_eq!(seen.status, 2);
    expect![[r#"
        error: `d` is in the language `my.rules`: give its rule file with `--rules`
    "#]]
    .assert_eq(&seen.err);
}

#[test]
fn a_folder_is_marked_in_order_with_a_file_of_feedback_for_each_answer() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("lee/a.txt", "|- skip; skip\n  |- skip\n  |- skip by T-Int"),
        ("kim/a.txt", "|- skip; skip\n  |- skip\n  |- skip"),
        ("kim/.DS_Store", ""),
        ("question.tw", "skip; skip"),
    ] {
        let path = folder.path().join("in").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let arguments =
        ["verify", "in", "--against", "in/question.tw", "--format", "csv", "--feedback", "in/back"];
    let seen = twhile_in(folder.path(), &arguments, b"");
    assert_eq!((seen.status, &*seen.err), (1, ""));
    expect![[r#"
        file,grade,right,steps,wrong,holes,first_wrong_line,score,reason
        in/kim/a.txt,correct,3,3,0,0,,100,every step is right
        in/lee/a.txt,wrong,2,3,1,0,3,67,line 3: wrong rule: T-Int concludes `Γ ⊢ n : int`
    "#]]
    .assert_eq(&seen.out.replace('\\', "/"));
    let feedback =
        |name| std::fs::read_to_string(folder.path().join("in/back").join(name)).unwrap();
    expect![[r#"
        in/kim/a.txt: correct, 3 of 3 steps right
        score: 100 of 100
        reason: every step is right
        in/lee/a.txt: wrong, 2 of 3 steps right; wrong at line 3
        score: 67 of 100
        reason: line 3: wrong rule: T-Int concludes `Γ ⊢ n : int`

        error[T-Int]: wrong rule: T-Int concludes `Γ ⊢ n : int`
         --> in/lee/a.txt:3:14
          |
        3 |   |- skip by T-Int
          |              ^^^^^
          |
          = help: this judgment can come from T-Skip
    "#]]
    .assert_eq(&(feedback("kim/a.txt.feedback.txt") + &feedback("lee/a.txt.feedback.txt")));
    // The feedback is no answer.
    assert_eq!(twhile_in(folder.path(), &arguments, b""), seen);
    let refused = twhile_in(folder.path(), &["verify", "in/back"], b"");
    assert_eq!(
        (refused.status, &*refused.err),
        (2, "error: the folder `in/back` has no answers in it\n")
    );
}
