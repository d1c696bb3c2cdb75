//! The forms that each shipped language names, and those that it reads as others do.

use expect_test::expect;

use crate::common::twhile;
use crate::{accepts, errors, output, transcript};

#[test]
fn twhile_names_the_c_that_it_lacks() {
    let programs = [
        "float f",
        "int x; boolean b; skip",
        "int x; x++",
        "int x; x--",
        "int x; --x",
        "int x; x -= 1",
        "int x; x := 1.5",
        "int x; x := 0x10",
    ];
    let said = transcript("twhile", &programs);
    expect![[r#"
        float f
            1:1: error[syntax]: there is no type `float`
        int x; boolean b; skip
            1:8: error[syntax]: there is no type `boolean`
        int x; x++
            1:9: error[syntax]: there is no `++` or `--` in TWhile
        int x; x--
            1:8: error[syntax]: there is no `++` or `--` in TWhile
        int x; --x
            1:8: error[syntax]: there is no `++` or `--` in TWhile
        int x; x -= 1
            1:10: error[syntax]: there is no `-=` in TWhile
        int x; x := 1.5
            1:13: error[syntax]: `1.5` is no whole number, and there are no others
        int x; x := 0x10
            1:13: error[syntax]: `0x10` is no numeral: those have decimal digits only
    "#]]
    .assert_eq(&said);
    assert_eq!(transcript("twhile-classic", &programs), said);
    let programs = ["float f", "int x; x := --x", "int x; x := x-- - 1", "int x; x++"];
    expect![[r#"
        float f
            1:1: error[syntax]: there is no type `float`
        int x; x := --x
            1:13: error[syntax]: there is no `--` in TWhile+
        int x; x := x-- - 1
            1:14: error[syntax]: there is no `--` in TWhile+
        int x; x++
            1:9: error[syntax]: there is no `++` in TWhile+
    "#]]
    .assert_eq(&transcript("twhile-plus", &programs));
}

#[test]
fn the_types_of_other_languages_are_still_names() {
    assert_eq!(output("twhile", "int float; float := 2--1"), "float = 3\n");
    accepts("twhile-plus", "bool boolean; char string");
    accepts("minic-snippet", "int double, do, struct; double = do");
    let said = errors("twhile", "int real; int x; x := real\nx := 1");
    assert!(said.contains("expected `;`"), "{said}");
}

#[test]
fn minic_names_the_c_that_it_lacks() {
    let programs = [
        "int i; int j = i++ + 5;",
        "++i;",
        "x = --i;",
        "x = a---b;",
        "a = b = 1;",
        "a = b[i + 1] = 1;",
        "x += 1;",
        "x <<= 1;",
        "int main(void) {}",
        "for (int i = 0;;) {}",
        "int a[];",
        "int f(int n, int a[]) {}",
        "x = 0x10;",
        "x = 1.5f;",
        "x = 'a';",
        "p->x = 1;",
        "int *p;",
        "x = a ? b : c;",
        "do { } while (b);",
        "switch (x) { }",
        "const int n = 1;",
        "#include <stdio.h>",
        "if (x = 1) {}",
    ];
    expect![[r#"
        int i; int j = i++ + 5;
            1:17: error[syntax]: MiniC has no `++`
        ++i;
            1:1: error[syntax]: MiniC has no `++`
        x = --i;
            1:5: error[syntax]: MiniC has no `--`
        x = a---b;
            1:6: error[syntax]: MiniC has no `--`
        a = b = 1;
            1:3: error[syntax]: MiniC has no chained assignment
        a = b[i + 1] = 1;
            1:3: error[syntax]: MiniC has no chained assignment
        x += 1;
            1:3: error[syntax]: MiniC has no `+=`
        x <<= 1;
            1:3: error[syntax]: MiniC has no `<<=`
        int main(void) {}
            1:5: error[syntax]: MiniC has no `(void)`
        for (int i = 0;;) {}
            1:1: error[syntax]: MiniC has no declaration in a `for` head
        int a[];
            1:1: error[syntax]: MiniC has no array without a size
        int f(int n, int a[]) {}
            1:14: error[syntax]: MiniC has no array without a size
        x = 0x10;
            1:5: error[syntax]: MiniC has no numeral `0x10`: its own are decimal, with no suffix
        x = 1.5f;
            1:5: error[syntax]: MiniC has no numeral `1.5f`: its own are decimal, with no suffix
        x = 'a';
            1:5: error[syntax]: MiniC has no characters
        p->x = 1;
            1:2: error[syntax]: MiniC has no structs
        int *p;
            1:1: error[syntax]: MiniC has no pointers
        x = a ? b : c;
            1:7: error[syntax]: MiniC has no `? :`
        do { } while (b);
            1:1: error[syntax]: MiniC has no `do`
        switch (x) { }
            1:1: error[syntax]: MiniC has no `switch`
        const int n = 1;
            1:1: error[syntax]: MiniC has no `const`
        #include <stdio.h>
            1:1: error[syntax]: MiniC has no preprocessor
        if (x = 1) {}
            1:7: error[syntax]: expected `==`, found `=`
    "#]]
    .assert_eq(&transcript("minic-snippet", &programs));
}

#[test]
fn a_leading_zero_changes_no_value() {
    assert_eq!(output("minic-snippet", "putInt(010); putFloat(010.5);"), "1010.5");
}

#[test]
fn two_signs_are_never_printed_as_one_token() {
    let seen =
        twhile(&["derive", "--rules", "minic", "--format", "outline", "∅ ⊢ -(-(+(+1))) : ?"]);
    assert!(seen.out.contains("- -+ +1"), "{seen:?}");
}

#[test]
fn a_snippet_needs_no_last_semicolon() {
    accepts("minic-snippet", "int x = 10");
    assert_eq!(output("minic-snippet", "int x = 10; if (x > 1) putInt(x) // done"), "10");
    expect![[r#"
        2 + "String"
            1:1: error[T-Binary]: #9: `+` cannot be applied to `int` and `string`
        int x⏎int y
            1:6: error[syntax]: expected `;`, found `int`
        { f() }
            1:6: error[syntax]: expected `;`, found `}`
    "#]]
    .assert_eq(&transcript("minic-snippet", &["2 + \"String\"", "int x\nint y", "{ f() }"]));
    errors("minic", "int main() {} int x");
}

#[test]
fn ml_names_the_ocaml_that_it_lacks() {
    let programs = [
        "fun x -> match x with None -> 0 | y -> 1",
        "Some 1",
        "List.map f l",
        "fun Élan -> 1",
        "True",
        "function x -> x",
        "7 mod 2",
        "let rec f x = g x and g x = x",
        "type t = int",
        "match l with x when x -> 1",
        "match l with x :: y as z -> z",
        "begin 1 end",
        "try 1 with x -> 2",
        "\"a\\\"b\"",
        "'a'",
        "'\\n'",
        "1.5",
        "1e3",
        "1 +. 2",
        "1L",
        "0b12",
        "1 == 1",
        "1 != 2",
        "x := 1",
        "fun x -> x <- 1",
        "ref 0",
        "[1] @ [2]",
        "fun () -> 1",
        "[1, 2, 3]",
        "[(1, 2), f (3, 4),\n 5]",
        "(1, 2, 3)",
        "(f 1; 2)",
        "match n with 0 -> 1 | _ -> 2",
        "match l with [] -> 0 | [x] -> 1",
        "match l with x :: y :: z -> 1",
        "fun l -> l = []",
        "(* 9\" nails *) 1",
    ];
    expect![[r#"
        fun x -> match x with None -> 0 | y -> 1
            1:23: error[syntax]: `None` would be a constructor, and ML has none
        Some 1
            1:1: error[syntax]: `Some` would be a constructor, and ML has none
        List.map f l
            1:1: error[syntax]: `List` would be a module, and ML has none
        fun Élan -> 1
            1:5: error[syntax]: `Élan` would be a constructor, and ML has none
        True
            1:1: error[syntax]: `True` would be a constructor, and ML has none
        function x -> x
            1:1: error[syntax]: ML has no `function`
        7 mod 2
            1:3: error[syntax]: ML has no `mod`
        let rec f x = g x and g x = x
            1:19: error[syntax]: ML has no `and`
        type t = int
            1:1: error[syntax]: ML has no `type`: a program defines no types
        match l with x when x -> 1
            1:16: error[syntax]: ML has no `when`
        match l with x :: y as z -> z
            1:21: error[syntax]: ML has no `as`
        begin 1 end
            1:1: error[syntax]: ML has no `begin`
        try 1 with x -> 2
            1:1: error[syntax]: `try` is a keyword of OCaml that ML leaves out
        "a\"b"
            1:1: error[syntax]: ML has no strings
        'a'
            1:1: error[syntax]: ML has no characters
        '\n'
            1:1: error[syntax]: ML has no characters
        1.5
            1:1: error[syntax]: ML has no floats
        1e3
            1:1: error[syntax]: ML has no floats
        1 +. 2
            1:3: error[syntax]: ML has no floats
        1L
            1:1: error[syntax]: ML has no numeral `1L`
        0b12
            1:1: error[syntax]: ML has no numeral `0b12`
        1 == 1
            1:3: error[syntax]: ML has no `==`
        1 != 2
            1:3: error[syntax]: ML has no `!=`
        x := 1
            1:3: error[syntax]: ML has no `:=`, nor any references
        fun x -> x <- 1
            1:12: error[syntax]: ML has no `<-`: nothing is mutable
        ref 0
            1:1: error[T-Builtin]: `ref` is not defined: ML has no references
        [1] @ [2]
            1:5: error[syntax]: ML has no `@`
        fun () -> 1
            1:5: error[syntax]: ML has no `()`
        [1, 2, 3]
            1:1: error[syntax]: ML separates the elements of a list with `;`
        [(1, 2), f (3, 4),⏎ 5]
            1:1: error[syntax]: ML separates the elements of a list with `;`
        (1, 2, 3)
            1:3: error[syntax]: ML has pairs, but no longer tuples
        (f 1; 2)
            1:1: error[syntax]: ML has no sequences `e; e`
        match n with 0 -> 1 | _ -> 2
            1:9: error[syntax]: ML has no such pattern
        match l with [] -> 0 | [x] -> 1
            1:22: error[syntax]: ML has no such pattern
        match l with x :: y :: z -> 1
            1:16: error[syntax]: ML has no such pattern
        fun l -> l = []
            1:14: error[T-Compare]: ML's `=` compares only ints
        (* 9" nails *) 1
            1:1: error[syntax]: a string in this comment is never closed
    "#]]
    .assert_eq(&transcript("ml", &programs));
}

#[test]
fn ml_reads_these_as_ocaml_does() {
    for (program, value) in [
        ("[0x10; 0XfF; 0o17; 0b11; 1_000; 0x1_0; 010]", "[16; 255; 15; 3; 1000; 16; 10]"),
        ("(* \"*)\" *) 1", "1"),
        ("(* \"(*\" \"\\\"\" '\"' it's (* \"*)\" *) *) 1", "1"),
        ("[1; 2;]", "[1; 2]"),
        ("(fun (x) ((y, z)) -> x + z) 1 (2, 3)", "4"),
        ("let f (x) = x let (y) = f 1", "1"),
        ("let ref = 1 let modulo = ref let _X = modulo", "1"),
    ] {
        assert_eq!(output("ml", program).trim_end(), value);
    }
}

#[test]
fn a_goal_is_read_as_a_program_is() {
    let derive = |rules, goal| twhile(&["derive", "--rules", rules, goal]);
    assert!(derive("ml", "∅ ⊢ [0x10; 1_0;] : ?").out.contains("[16; 10] : int list"));
    assert!(derive("ml", "∅ ⊢ fun None -> 1 : ?").err.contains("would be a constructor"));
    assert!(derive("minic", "∅ ⊢ ++1 : ?").err.contains("MiniC has no `++`"));
}

#[test]
fn a_missing_rec_or_double_semicolon_is_named() {
    let programs = [
        "let f x = f x",
        "let g = 1 in let f = fun x -> 1 + f x in f",
        "let add x y = x + y\nadd 1 2",
        "let n = 1\n(2, 3)",
        // Neither is missing in these.
        "let x = x + 1",
        "let f x = g x",
        "let f x = x in let f y = f 1 2 in f",
        "let n = not\n  1",
    ];
    expect![[r#"
        let f x = f x
            1:11: error[T-Builtin]: `f` is not defined: `rec` is missing
        let g = 1 in let f = fun x -> 1 + f x in f
            1:35: error[T-Builtin]: `f` is not defined: `rec` is missing
        let add x y = x + y⏎add 1 2
            2:1: error[T-Builtin]: `add` is not defined: `;;` is missing
        let n = 1⏎(2, 3)
            1:9: error[T-App]: expected `'a -> 'b`, found `int`: `;;` is missing
        let x = x + 1
            1:9: error[T-Builtin]: `x` is not defined
        let f x = g x
            1:11: error[T-Builtin]: `g` is not defined
        let f x = x in let f y = f 1 2 in f
            1:26: error[T-App]: expected `'a -> 'b`, found `int`
        let n = not⏎  1
            2:3: error[T-App]: expected `bool`, found `int`
    "#]]
    .assert_eq(&transcript("ml", &programs));
    accepts("ml", "let b = not\ntrue");
}

#[test]
fn a_parameter_with_no_name_is_no_cast() {
    for parameters in ["int", "int, float b", "int a, float", "int[3]"] {
        let said = crate::errors("minic", &format!("int f({parameters});"));
        assert_eq!(said, "p:1:1: error[syntax]: a parameter needs a name\n");
    }
}

#[test]
fn a_type_that_ml_lacks_is_named() {
    for annotation in
        ["float", "float list", "float * int", "int * float", "float -> int", "int -> float"]
    {
        for program in
            [format!("let f (x : {annotation}) = x"), format!("fun x -> (x : {annotation})")]
        {
            let said = crate::errors("ml", &program);
            assert!(
                said.ends_with("]: ML has no type `float`\n") && said.lines().count() == 1,
                "{said}"
            );
        }
    }
}
