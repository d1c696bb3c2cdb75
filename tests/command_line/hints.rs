//! Another language is suggested only for a text that is likely to be in it.

use crate::common::twhile;

fn suggestion(text: &str) -> Option<String> {
    let seen = twhile(&["check", "-q", "-e", text]);
    assert_eq!(seen.status, 1, "{text}");
    Some(seen.err.split_once("--rules ")?.1.split(' ').next()?.to_owned())
}

#[test]
fn a_slip_suggests_no_other_language() {
    for text in [
        "float f",
        "boolean b",
        "double d",
        "Point p",
        "char c",
        "int x; if x <= 1 then x := 2\nx := 3",
        "print x",
        "x = 1",
        "int x; x = 1;",
    ] {
        assert_eq!(suggestion(text), None, "{text}");
    }
}

#[test]
fn a_program_of_another_language_suggests_it() {
    for (text, language) in [
        ("let x = 1 in x + true", "ml"),
        ("fun x -> x", "ml"),
        ("int main() { x = 1; }", "minic"),
        ("int main() { putInt(1); }", "minic"),
        ("int x; x := x / 2", "twhile-plus"),
    ] {
        assert_eq!(suggestion(text).as_deref(), Some(language), "{text}");
    }
}
