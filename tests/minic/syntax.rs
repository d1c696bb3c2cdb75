//! What MiniC's grammar takes, and what it says of the C that it leaves out.

use expect_test::expect;

use crate::{accepts, command, main_of};

#[test]
fn c_that_minic_lacks_is_a_syntax_error() {
    let bodies = [
        "int x = 1",
        "x = 1; int y;",
        ";",
        "int a[];",
        "int a[2] = {};",
        "int a[2] = {1,};",
        "f(1,);",
        "a = b = c;",
        "x++;",
        "for (int i = 0;;) {}",
        "for (a[0] = 0;;) {}",
        "int f() {}",
        "x = (int) 2.0;",
        "if (a < b == c) {}",
        "a[0][1] = 1;",
        "int break;",
        "x = 1 % 2;",
        "x = a & b;",
        "x = \"open;",
        "x = \"a\\t\";",
        "x = 2147483648;",
        "x = 3.5e+ 1;",
        "/* open",
    ];
    let programs = bodies.map(main_of).into_iter().chain(["int main(void) {}".to_owned()]);
    let mut said = String::new();
    for program in programs {
        let seen = command(&["check"], &program, "");
        assert_eq!((seen.status, seen.err.lines().count()), (1, 1), "{program}");
        assert!(seen.err.contains("error[syntax]"), "{program}");
        said += &format!("{program}\n    {}", seen.err);
    }
    expect![[r#"
        int main() { int x = 1 }
            p.mc:1:23: error[syntax]: expected `;`, found `}`
        int main() { x = 1; int y; }
            p.mc:1:21: error[syntax]: expected a statement or `}`, found `int`
        int main() { ; }
            p.mc:1:14: error[syntax]: expected a statement, a type or `}`, found `;`
        int main() { int a[]; }
            p.mc:1:14: error[syntax]: MiniC has no array without a size
        int main() { int a[2] = {}; }
            p.mc:1:23: error[syntax]: MiniC has no empty initialiser
        int main() { int a[2] = {1,}; }
            p.mc:1:28: error[syntax]: expected an expression, found `}`
        int main() { f(1,); }
            p.mc:1:18: error[syntax]: expected an expression, found `)`
        int main() { a = b = c; }
            p.mc:1:16: error[syntax]: MiniC has no chained assignment
        int main() { x++; }
            p.mc:1:15: error[syntax]: MiniC has no `++`
        int main() { for (int i = 0;;) {} }
            p.mc:1:14: error[syntax]: MiniC has no declaration in a `for` head
        int main() { for (a[0] = 0;;) {} }
            p.mc:1:20: error[syntax]: expected `=`, found `[`
        int main() { int f() {} }
            p.mc:1:19: error[syntax]: expected `;`, `,`, `[` or `=`, found `(`
        int main() { x = (int) 2.0; }
            p.mc:1:18: error[syntax]: MiniC has no casts
        int main() { if (a < b == c) {} }
            p.mc:1:24: error[syntax]: expected an operator, `(`, `)` or `[`, found `==`
        int main() { a[0][1] = 1; }
            p.mc:1:17: error[syntax]: MiniC has no arrays of arrays
        int main() { int break; }
            p.mc:1:18: error[syntax]: expected a name, found `break`
        int main() { x = 1 % 2; }
            p.mc:1:20: error[syntax]: MiniC has no `%`
        int main() { x = a & b; }
            p.mc:1:20: error[syntax]: expected an operator, `;`, `(` or `[`, found `&`
        int main() { x = "open; }
            p.mc:1:18: error[syntax]: this string is not closed on its line
        int main() { x = "a\t"; }
            p.mc:1:20: error[syntax]: unknown escape in a string
        int main() { x = 2147483648; }
            p.mc:1:18: error[syntax]: this numeral does not fit in 32 bits
        int main() { x = 3.5e+ 1; }
            p.mc:1:18: error[syntax]: MiniC has no numeral `3.5e`: its own are decimal, with no suffix
        int main() { /* open }
            p.mc:1:14: error[syntax]: this comment is never closed
        int main(void) {}
            p.mc:1:5: error[syntax]: MiniC has no `(void)`
    "#]]
    .assert_eq(&said);
}

#[test]
fn the_words_of_the_rules_are_plain_names() {
    accepts("int string, var, fun, loop, at, nothing, normal, array, zero, _0; int main() {}");
}

#[test]
fn numerals_comments_and_a_dangling_else_are_read_as_in_the_course() {
    let body = "putInt(010); /* // */ putFloat(1. + .5 + 1e1 + 2.5E-1); // /*\r\n\x0c\
                if (true) if (false) putString(\"/*\"); else putString(\"//\\n\");";
    assert_eq!(command(&["run"], &main_of(body), "").out, "1011.75//\n");
}

#[test]
fn a_syntax_error_causes_no_second_and_names_its_cause() {
    for (fault, advice) in [
        ("putLn();\n  int i;", "every variable declaration comes before the first statement"),
        ("double d;\n  int i;", "MiniC has no type `double`"),
        ("size_t n;\n  int i;", "`size_t` is no keyword of the language"),
        ("putString(\"hi);", "this string is not closed"),
        ("putString(\"hi”);", "`”` (U+201D) only looks like `\"`"),
        ("int x = -2147483648;", "write the least number as `-2147483647 - 1`"),
        ("int a[-1];", "expected an integer"),
    ] {
        let program = format!("int main() {{\n  {fault}\n  putLn();\n  return 0;\n}}\n");
        let said = crate::common::twhile(&["check", "--rules", "minic", "-e", &program]).err;
        assert!(said.matches("error[").count() == 1 && said.contains(advice), "{said}");
    }
}

#[test]
fn a_faulty_program_is_not_sent_to_derive() {
    let said =
        crate::common::twhile(&["check", "--rules", "minic", "-e", "int main() { int a[-1]; }"])
            .err;
    assert!(!said.contains("derive"), "{said}");
}

#[test]
fn a_goal_has_no_numeral_that_a_program_could_not() {
    let status = |goal| crate::common::twhile(&["derive", "--rules", "minic", goal]).status;
    assert_eq!((status("∅ ⊢ 2147483647 : ?"), status("∅ ⊢ 2147483648 : ?")), (0, 1));
}

#[test]
fn tokens_blames_the_text_that_is_no_token() {
    let said = command(&["tokens"], "x = 5 $ 2;", "").err;
    assert_eq!(said, "p.mc:1:7: error[syntax]: `$` is no token of the language\n");
    let said = command(&["tokens"], "x++;", "").err;
    assert_eq!(said, "p.mc:1:2: error[syntax]: MiniC has no `++`\n");
}
