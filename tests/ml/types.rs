//! Principal types, as OCaml prints them.

use crate::{ml, type_of};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (program, expected) in cases {
        assert_eq!(type_of(program), *expected, "{program}");
    }
}

#[track_caller]
fn check_rejected(rule: &str, programs: &[&str]) {
    for program in programs {
        let seen = ml(&["check", "-q"], program);
        assert_eq!(seen.status, 1, "{program}");
        assert!(seen.err.starts_with(&format!("error[{rule}]")), "{program}\n{}", seen.err);
    }
}

#[test]
fn types_are_inferred_with_no_annotation() {
    check(&[
        ("let add x y = x + y", "int -> int -> int"),
        ("fun f g x -> f (g x)", "('a -> 'b) -> ('c -> 'a) -> 'c -> 'b"),
        ("fun x y z -> x z (y z)", "('a -> 'b -> 'c) -> ('a -> 'b) -> 'a -> 'c"),
        ("let swap (x, y) = (y, x)", "'a * 'b -> 'b * 'a"),
        ("fun p -> [(fst p, not), snd p]", "'a * 'b -> (('a * (bool -> bool)) * 'b) list"),
        ("let rec loop x = loop x", "'a -> 'b"),
        ("fun k' -> k' (-1) <= 2 || false", "(int -> int) -> bool"),
        ("[[]] (* a (* nested *) comment *)", "'a list list"),
        (
            "let rec map f l = match l with [] -> [] | x :: r -> f x :: map f r",
            "('a -> 'b) -> 'a list -> 'b list",
        ),
    ]);
}

#[test]
fn letters_go_on_after_z() {
    let parameters: String = (0..28).map(|index| format!("x{index} ")).collect();
    assert!(type_of(&format!("fun {parameters}-> x26")).ends_with("'z -> 'a1 -> 'b1 -> 'a1"));
}

#[test]
fn a_program_has_the_type_of_its_last_phrase() {
    check(&[
        ("1;; true", "bool"),
        ("let id x = x;; id 1;; id [];;", "'a list"),
        ("let one = 1 let two = (one, one)", "int * int"),
        ("let a, b = (1, [])", "int * 'a list"),
    ]);
    check_rejected("T-Arith", &["1 + true;; 2"]);
}

#[test]
fn let_generalises_exactly_what_is_not_free_in_the_context() {
    check(&[
        ("let id x = x in (id 1, id true)", "int * bool"),
        ("let rec id x = x in (id 1, id true)", "int * bool"),
        ("let id = (fun f -> f) (fun x -> x) in (id 1, id true)", "int * bool"),
        ("let (f, l) = ((fun x -> x), []) in (f 1 :: l, f true :: l)", "int list * bool list"),
        ("fun x -> let f y = (x, y) in (f 1, f true)", "'a -> ('a * int) * ('a * bool)"),
        // The result of `g 1` is made inside the `let`, but the type of `g` has it.
        ("fun g -> let y = g 1 in y", "(int -> 'a) -> 'a"),
        ("fun x -> let f y = [x; [y]] in f", "'a list -> 'a -> 'a list list"),
    ]);
    check_rejected(
        "T-App",
        &[
            "fun f -> (f 1, f true)",
            "fun f -> let g = f in (g 1, g true)",
            "fun f -> let g x = f x in (g 1, g true)",
            "fun x -> let f y = [x; [y]] in (f 1, f true)",
            "let rec f x = let u = f 1 in f true in f",
        ],
    );
}

#[test]
fn match_generalises() {
    check(&[
        ("match fun x -> x with f -> (f 1, f true)", "int * bool"),
        ("match [] with [] -> (0, true) | x :: _ -> (x + 1, not x)", "int * bool"),
        ("match [] with | _ :: _ -> 1 | _ -> 0", "int"),
    ]);
    check_rejected("T-App", &["fun l -> match l with [] -> (0, true) | x :: _ -> (x + 1, not x)"]);
}

#[test]
fn an_annotation_variable_is_one_type_throughout_its_phrase() {
    check(&[
        ("fun (x : 'b) (y : 'b) -> x", "'a -> 'a -> 'a"),
        ("fun (x : 'a) -> x + 1", "int -> int"),
        ("fun (a : 'a) -> (a : 'a)", "'a -> 'a"),
        ("let id (x : 'a) : 'a = x;; (id 1, id true)", "int * bool"),
        ("let x : 'a = 1 let y : 'a = true", "bool"),
        ("let rec f : int -> 'a list = fun n -> f n", "int -> 'a list"),
    ]);
    check_rejected("T-App", &["let id (x : 'a) = x in (id 1, id true)"]);
    check_rejected("T-Annotation", &["((1 : 'a), (true : 'a))", "(1 : string)"]);
}

#[test]
fn precedence_is_ocamls() {
    check(&[
        ("(fun x -> x, 1)", "'a -> 'a * int"),
        ("fun f -> f -1", "int -> int"),
        ("fun f -> - f 1 * 2 :: []", "(int -> int) -> int list"),
        ("fun p -> if true then p else 1, 2", "int * int -> int * int"),
        ("1 + let x = 2 in x * 3", "int"),
        ("[1, true; 2, false]", "(int * bool) list"),
        ("fun (f : int * int list -> bool -> int) -> 1", "(int * int list -> bool -> int) -> int"),
    ]);
    // OCaml reads a triple, and a sequence.
    check_rejected("syntax", &["1, 2, 3", "[fun x -> x; fun y -> y]", "[let x = 1 in x; 2]"]);
}

#[test]
fn predefined_names_are_not_keywords() {
    check(&[
        ("let not = 1 in not", "int"),
        ("fun (list : int list) int -> list", "int list -> 'a -> int list"),
    ]);
}

#[test]
fn a_pattern_binds_a_name_once() {
    check(&[("fun (_, _) -> 1", "'a * 'b -> int"), ("fun x x -> x", "'a -> 'b -> 'b")]);
    check_rejected("syntax", &["fun _ -> _"]);
    check_rejected("C-Cons", &["match [] with x :: x -> 1"]);
    check_rejected("T-FunPair", &["fun (x, x) -> 1"]);
}
