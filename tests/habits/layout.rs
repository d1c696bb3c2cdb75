//! Where an `if` with no `else` has two branches, and where a separator is needed.

use twhile::{Arena, Language, Session, Source, term::Term};

use crate::{accepts, errors, output};

#[test]
fn the_statement_after_a_one_armed_if_is_no_branch() {
    for (program, place) in [
        ("if (x <= 1) { x := 2 }\nx := x + 10", "2:23"),
        ("if x <= 1\n  x := 2\nx := x + 10", "3:9"),
        ("if (x <= 1)\n{\n  x := 2\n}\n\n// next\n{ x := 1 }", "5:2"),
        ("{ if true { x := 2 }\n  x := 1 }", "2:21"),
        ("while false {\n\tif true skip\n        x := 1\n}", "3:14"),
        ("if true {\n  x := 1\n}\nx := 2", "4:2"),
        ("while false {\n\tif true {\n\t\tskip\n\t}\n\tx := 1\n}", "5:3"),
        ("while false {\n    if true skip\n\tx := 1\n}", "3:17"),
        ("while false {\n\tif true skip\n          x := 1\n}", "3:14"),
        ("if true\n    x := 1\n  x := 2", "3:11"),
        ("if true skip else if false { skip }\nx := 1", "2:36"),
    ] {
        for rules in ["twhile", "twhile-classic"] {
            let expected = format!("p:{place}: error[syntax]: `else` is missing\n");
            assert_eq!(errors(rules, &format!("int x;\n{program}")), expected);
        }
    }
    assert_eq!(errors("twhile", "if true {}\nif true {}\nskip").lines().count(), 2);
}

#[test]
fn twhile_plus_has_a_one_armed_if() {
    assert_eq!(output("twhile-plus", "int x;\nif (x <= 1) { x := 2 }\nx := x + 10"), "x = 12\n");
}

#[test]
fn a_branch_on_the_same_line_or_indented_needs_no_else() {
    for program in [
        "if false x := 1 x := 2",
        "if false\n  x := 1\n  x := 2",
        "if false {\n  x := 1\n} {\n  x := 2\n}",
        "if false {\n  x := 1\n} x := 2",
        "{\n\tif false\n\t\tx := 1\n\t\tx := 2\n}",
        "if false x := 1\n         x := 2",
        "if false skip else if false\n  x := 1\n  x := 2",
        "if false { x := 1 }\nelse\nx := 2",
    ] {
        assert_eq!(output("twhile", &format!("int x;\n{program}")), "x = 2\n");
    }
}

#[test]
fn a_program_that_is_laid_out_parses_back_at_any_width() {
    let (language, arena) = (Language::shipped("twhile-classic").unwrap(), Arena::new());
    let mut session = Session::new(&language, &arena);
    let text = "int x; while x <= 10 if x = 1 if true { x := 1; skip } x := x + 2 { skip; if false skip skip }";
    let program = Term::Phrase(session.parse(&Source::new("p", text)).unwrap());
    for width in 1..80 {
        let rows = session.printer().laid_out(&program, width);
        let text = rows.iter().map(|row| row.text()).collect::<Vec<_>>().join("\n");
        let parsed = session.parse(&Source::new("p", text.as_str())).expect(&text);
        assert_eq!(session.printer().text(&Term::Phrase(parsed)), session.printer().text(&program));
    }
}

#[test]
fn a_separator_stays_before_a_word_that_also_starts_a_statement() {
    let rules = "extends twhile\nsyntax\n  statement S ::= … | loop S while e\n\n\
                 Γ ⊢ S    Γ ⊢ e : bool\n--- T-Loop\nΓ ⊢ loop S while e\n";
    accepts(rules, "int x; while true do skip");
    accepts(
        rules,
        "loop skip; while true; while true do skip; loop { skip; while true skip } while true",
    );
    let said = errors(rules, "int x; while true do skip; x := ");
    assert_eq!(
        said,
        "p:1:32: error[syntax]: expected an expression, found the end of the program\n"
    );
}
