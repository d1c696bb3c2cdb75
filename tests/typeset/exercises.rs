//! `twhile sheet`, `--blank` and `rules --only`.

use std::fs;

use crate::common::{root, twhile, twhile_in, twhile_with};

/// What a command that must succeed prints.
#[track_caller]
fn printed(arguments: &[&str]) -> String {
    let seen = twhile(arguments);
    assert_eq!(seen.status, 0, "{}", seen.err);
    seen.out
}

#[track_caller]
fn refused(arguments: &[&str], message: &str) {
    let seen = twhile(arguments);
    assert_eq!((seen.status, &*seen.out), (2, ""), "{}", seen.err);
    assert!(seen.err.contains(message), "{}", seen.err);
}

fn body(document: &str) -> &str {
    document.split_once(r"\begin{document}").unwrap().1
}

/// The programs of a random sheet.
fn programs(options: &[&str], extension: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let seen = twhile_in(folder.path(), &[&["sheet", "--out", "."], options].concat(), b"");
    assert_eq!(seen.status, 0, "{}", seen.err);
    let read = |number| fs::read_to_string(folder.path().join(format!("{number}.{extension}")));
    (1..).map_while(|number| read(number).ok()).collect()
}

#[test]
fn a_sheet_has_one_language() {
    let files = ["sheet", "examples/gcd.tw", "examples/minic/sort.mc"];
    refused(&files, "examples/gcd.tw is in twhile and examples/minic/sort.mc in minic");
}

#[test]
fn a_sheet_has_each_whole_program_and_only_the_rules_needed() {
    let long = format!("int x; {}x := 77", "x := x + 1; ".repeat(30));
    let sheet = printed(&["sheet", "-e", "bool b; b := 1 // ill typed", "-e", &long]);
    let (questions, rules) = body(&sheet).split_once("{Rules}").unwrap();
    assert!(questions.contains("Exercise\\ 2") && questions.contains("77"), "{questions}");
    assert_eq!(questions.matches(r"\twRoom").count(), 2);
    for hint in ["prooftree", "twFail", "ldots", "ill"] {
        assert!(!questions.contains(hint), "{hint} is in {questions}");
    }
    assert!(rules.contains("T-Add") && !rules.contains("T-While") && !rules.contains("E-"));
}

#[test]
fn a_key_has_each_derivation_or_where_it_fails() {
    let key = printed(&["sheet", "--key", "-e", "int x; x := 1", "-e", "int x; x := 1 + true"]);
    let (first, second) = body(&key).split_once("Exercise\\ 2").unwrap();
    assert!(first.contains("T-Assign") && !first.contains("twFail"), "{first}");
    assert!(second.contains(r"This\ fails") && second.contains("twFail"), "{second}");
}

#[test]
fn no_format_of_a_sheet_tells_a_verdict() {
    for format in ["latex", "bussproofs", "typst", "html"] {
        let told = printed(&["sheet", "--rules", "ml", "--format", format, "-e", "1 + true"]);
        assert!(!told.contains("\"rejected\"") && !told.contains("expected"), "{format}");
    }
}

#[test]
fn goals_make_a_sheet_in_systems_with_and_without_programs() {
    let less = ["sheet", "--rules", "examples/relations/less.rules", "--goal", "? < S(Z)"];
    let sheet = printed(&[&less[..], &["--goal", "S(Z) < Z"]].concat());
    assert!(body(&sheet).contains("{?}") && sheet.contains("prooftree}[twhile]"), "{sheet}");
    let key = printed(&[&less[..], &["--goal", "S(Z) < Z", "--key"]].concat());
    assert_eq!(key.matches(r"This\ fails").count(), 1, "{key}");

    let goal = "∅ ⊢ λx:Unit. x : ?";
    let sheet = printed(&["sheet", "--rules", "examples/textbook/stlc.rules", "--goal", goal]);
    assert!(sheet.contains("T-Abs") && !sheet.contains("T-App"), "{sheet}");
}

#[test]
fn a_sheet_may_ask_for_evaluations() {
    let key = printed(&["sheet", "--evaluation", "--key", "-e", "int x; x := 2 + 3"]);
    assert!(key.contains("E-Add") && !key.contains("T-Add"), "{key}");
    refused(&["sheet", "--evaluation", "-e", "while true do skip"], "runs to its end");
}

#[test]
fn what_is_no_question_is_refused_at_its_place() {
    refused(&["sheet", "-e", "int x; x :="], "<text>:1:");
    refused(&["sheet", "--goal", "x:int |- : ?"], "<text>:1:");
    refused(&["sheet", "--rules", "examples/relations/less.rules", "--seed", "1"], "`check`");
    refused(&["sheet", "-e", "skip", "--format", "html", "--page", "a4"], "--page");
}

#[test]
fn random_programs_grow_and_use_their_variables() {
    let chosen = programs(&["--seed", "3", "--count", "4"], "tw");
    assert_eq!(chosen.len(), 4);
    let steps = |program: &String| {
        printed(&["check", "--format", "outline", "-e", program]).matches(" by T-").count()
    };
    assert!(chosen.iter().map(steps).is_sorted_by(|one, next| one < next), "{chosen:?}");
    for program in &chosen {
        let words: Vec<&str> = program
            .split([' ', '\n', ';', '(', ')', '!'])
            .filter(|word| !word.is_empty())
            .collect();
        assert!(
            !words.windows(3).any(|own| own[1] == ":="
                && own[0] == own[2]
                && program.contains(&format!(":= {};", own[0]))),
            "{program}"
        );
        for name in words.windows(2).filter(|own| ["int", "bool"].contains(&own[0])) {
            let is_use = |own: &[&str]| own[1] == name[1] && !["int", "bool"].contains(&own[0]);
            assert!(words.windows(2).any(is_use), "{} is idle in {program}", name[1]);
        }
    }
}

#[test]
fn a_mixed_sheet_has_both_kinds_and_is_the_same_for_a_seed() {
    let options = ["--seed", "1", "--count", "2", "--steps", "8", "--mixed"];
    let chosen = programs(&options, "tw");
    let status = |program: &String| twhile(&["check", "-q", "-e", program]).status;
    assert_eq!(chosen.iter().map(status).sum::<i32>(), 1, "{chosen:?}");
    assert_eq!(chosen, programs(&options, "tw"));
}

#[test]
fn a_textbook_system_has_random_exercises() {
    let rules = root().join("examples/textbook/stlc.rules");
    let options =
        ["--rules", rules.to_str().unwrap(), "--seed", "1", "--count", "2", "--steps", "7"];
    assert_eq!(programs(&options, "stlc").len(), 2);
}

#[test]
fn answers_are_marked_against_the_exercise_that_their_names_give() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| twhile_in(folder.path(), arguments, b"");
    let set = ["sheet", "-e", "skip", "--goal", "|- 1 : ?", "--out", "week"];
    assert_eq!((run(&set).status, run(&set).status), (0, 2));
    assert_eq!(run(&[&set[..], &["--force"]].concat()).status, 0);
    fs::create_dir(folder.path().join("in")).unwrap();
    for name in ["ada.txt", "hw2-bob-6.txt", "s77-1.txt", "s77-2-20270104.txt"] {
        fs::write(folder.path().join("in").join(name), "|- 1 : int by T-Int").unwrap();
    }
    let seen = run(&["verify", "in", "--against", "week", "--format", "csv"]);
    let grades: Vec<_> =
        seen.out.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()).collect();
    assert_eq!(grades, ["unchecked", "unchecked", "wrong", "correct"], "{seen:?}");
    assert!(seen.err.contains("exercise 6, which the sheet does not have"), "{}", seen.err);
    assert!(seen.err.contains("names no exercise"), "{}", seen.err);
}

#[test]
fn a_blank_tells_no_failure_and_no_inferred_type() {
    for format in ["tree", "outline", "latex", "typst", "html", "json"] {
        let blank = |levels, program| {
            let arguments = ["check", "--rules", "ml", "--format", format, "--blank", levels];
            let out = twhile(&[&arguments[..], &["-e", program]].concat()).out;
            // Preambles, scripts and rules have these words in any case.
            let ends = ["</style>", "{document}\n\n", "#let tw-room"];
            let body = ends
                .iter()
                .fold(&*out, |rest, end| rest.split_once(end).map_or(rest, |(_, own)| own));
            body.split("\"rules\"").next().unwrap().to_owned()
        };
        for levels in ["0", "1", "2", "3"] {
            let inferred = blank(levels, "fun x -> x + 1");
            assert!(!inferred.contains("int"), "{inferred}");
            let failed = blank(levels, "1 + true");
            for hint in
                ["✗", "needs bool", "needs int", "\"failed\"", "rejected", "expected", "ding{55}"]
            {
                assert!(!failed.contains(hint), "{hint} is in {failed}");
            }
        }
    }
}

#[test]
fn a_blank_has_the_whole_question_as_it_was_asked() {
    let program = format!("int x; {}x := 77", "x := x + 1; ".repeat(12));
    let tree = printed(&["check", "--blank", "1", "--width", "60", "-e", &program]);
    assert!(tree.contains("77") && !tree.contains('…'), "{tree}");
    let goal = |goal| printed(&["derive", "--blank", "0", "--format", "outline", goal]);
    assert_eq!(goal("|- 1 : int"), "∅ ⊢ 1 : int   by ?\n");
    assert_eq!(goal("|- 1 : ?"), "∅ ⊢ 1 : ?   by ?\n");
}

#[test]
fn only_prints_just_that_part_of_the_rules() {
    let only = |part| printed(&["rules", "--only", part]);
    let (typing, expressions) = (only("typing"), only("Gamma |- e : tau"));
    assert!(typing.contains("T-While") && !typing.contains("E-While") && !typing.contains("::="));
    assert!(expressions.contains("T-Add") && !expressions.contains("T-While"), "{expressions}");
    assert!(only("evaluation").contains("E-Add") && !only("evaluation").contains("T-Add"));
    assert!(only("syntax").contains("::=") && !only("syntax").contains("T-Add"));
    assert_eq!(only("T-Add").matches("T-").count(), 1);
    refused(&["rules", "--only", "types"], "TWhile has no part `types`; give `syntax`, `typing`");
}

#[test]
fn a_typeset_proof_starts_with_its_listing_without_comments() {
    let program = [("p.tw", "// 합계\nint x;\n\tx := 1 /* one */ + 2\n")];
    let latex = twhile_with(&program, &["check", "p.tw", "--format", "latex"]).out;
    let (listing, _) = body(&latex).split_once("twPiece").unwrap();
    assert!(listing.contains(r"\twLine{\twRule{3}}{\twCode{\ \ \ \ x\ :=\ 1\ +\ 2}}"), "{listing}");
    assert!(!latex.contains("xelatex"));
}

#[test]
fn slides_reveal_one_step_each_and_still_verify() {
    let program = "int x; x := x + 1; { bool y; y := x <= 2; while y do x := x * x + 2 * x }";
    let deck = printed(&["check", "--format", "beamer", "-e", program]);
    let steps = printed(&["check", "--format", "outline", "-e", program]).matches(" by T-").count();
    assert_eq!(body(&deck).matches(r"\twBar").count(), steps);
    for frame in body(&deck).split(r"\begin{frame}") {
        let count = frame.matches(r"\twBar").count();
        assert!(
            (2..count + 2).all(|slide| frame.contains(&format!(r"\twBar{{{slide}}}"))),
            "{frame}"
        );
    }
    let seen = twhile_with(&[("deck.tex", deck)], &["verify", "--strict", "deck.tex"]);
    assert_eq!(seen.status, 0, "{seen:?}");
}

#[test]
fn a_name_is_defined_at_the_piece_that_first_uses_it() {
    for file in
        ["examples/minic/sort.mc", "examples/ml/sort.ml", "examples/twhile-plus/rectangle.twp"]
    {
        let (tree, mut known) = (printed(&["check", file]), vec!["Γ₀".to_owned()]);
        for piece in tree.split("\n\n\n") {
            let names = |text: &str| -> Vec<String> {
                let indices = text.split('Γ').skip(1);
                indices
                    .map(|rest| {
                        format!(
                            "Γ{}",
                            rest.split(|own| !('₀'..='₉').contains(&own)).next().unwrap()
                        )
                    })
                    .collect()
            };
            let definitions = piece.split_once("\nwhere").map_or("", |(_, rest)| rest);
            let defined: Vec<String> = definitions
                .lines()
                .filter_map(|line| line.split_once(" = "))
                .flat_map(|(name, _)| names(name))
                .collect();
            let used = names(piece);
            assert!(
                defined.iter().all(|name| used.iter().filter(|own| *own == name).count() > 1),
                "{piece}"
            );
            known.extend(defined);
            assert!(used.iter().all(|name| known.contains(name)), "{piece}");
        }
    }
}
