//! `twhile ast`

use expect_test::expect;
use serde_json::json;

use crate::{check, json};

#[test]
fn a_sequence_is_flat_and_types_are_not_checked() {
    check(
        "ast",
        "int x; x := (1 + true) * 3; while b {}",
        0,
        expect![[r#"
        Sequence
        ├── Decl
        │   ├── Type int
        │   └── Name x
        ├── Assign
        │   ├── Name x
        │   └── Mul
        │       ├── Add
        │       │   ├── Numeral 1
        │       │   └── Boolean true
        │       └── Numeral 3
        └── While
            ├── Name b
            └── Block
                └── Skip
    "#]],
    );
}

#[test]
fn an_ill_typed_program_keeps_the_types_that_are_known() {
    check(
        "ast --typed --ascii",
        "int x; { bool x; x := y <= x }; x := 1",
        1,
        expect![[r#"
        Sequence
        |-- Decl
        |   |-- Type int
        |   `-- Name x : int
        |-- Block
        |   `-- Sequence
        |       |-- Decl
        |       |   |-- Type bool
        |       |   `-- Name x : bool
        |       `-- Assign
        |           |-- Name x : bool  (declared at 1:15)
        |           `-- Le : ?
        |               |-- Name y : ?  (undeclared)
        |               `-- Name x : bool  (declared at 1:15)
        `-- Assign
            |-- Name x : int  (declared at 1:5)
            `-- Numeral 1 : int

        <text>:1:23: error[T-Var]: `y` is not declared
        <text>:1:28: error[T-Le]: expected `int`, found `bool`
    "#]],
    );
}

#[test]
fn a_program_that_does_not_parse_has_no_tree() {
    check(
        "ast",
        "x :=",
        1,
        expect![[r#"
        <text>:1:5: error[syntax]: expected an expression, found the end of the program
    "#]],
    );
    assert_eq!(json("ast", "x :=")["diagnostics"][0]["code"], "syntax");
}

#[test]
fn a_coercion_wraps_the_phrase_that_it_converts() {
    let program = "int i; float f = 1; f = i; putFloat(i); f = (i + i) * f + 2;";
    check(
        "ast --typed --rules minic-snippet",
        program,
        0,
        expect![[r#"
        Program
        ├── Variables
        │   ├── Type int
        │   └── Declarators
        │       └── Name i : int
        ├── Variables
        │   ├── Type float
        │   └── Declarators
        │       └── Initialised : float
        │           ├── Name f : float
        │           └── i2f : float
        │               └── Integer 1 : int
        ├── Assign
        │   ├── Name f : float  (declared at 1:14)
        │   └── i2f : float
        │       └── Name i : int  (declared at 1:5)
        ├── ExpressionStatement
        │   └── Call : void
        │       ├── Name putFloat : (float) → void  (built-in)
        │       └── Arguments
        │           └── i2f : float
        │               └── Name i : int  (declared at 1:5)
        └── Assign
            ├── Name f : float  (declared at 1:14)
            └── Binary + : float
                ├── Binary * : float
                │   ├── i2f : float
                │   │   └── Binary + : int
                │   │       ├── Name i : int  (declared at 1:5)
                │   │       └── Name i : int  (declared at 1:5)
                │   └── Name f : float  (declared at 1:14)
                └── i2f : float
                    └── Integer 2 : int
    "#]],
    );
}

#[test]
fn an_operator_is_part_of_its_node() {
    check(
        "ast --rules minic-snippet",
        "-a - b;",
        0,
        expect![[r#"
        Program
        └── ExpressionStatement
            └── Binary -
                ├── Unary -
                │   └── Name a
                └── Name b
    "#]],
    );
}

#[test]
fn widening_is_shown_and_a_refused_narrowing_is_not() {
    check(
        "ast --typed --rules twhile-plus",
        "char c; long l := c; c := l",
        1,
        expect![[r#"
        Sequence
        ├── Decl
        │   ├── Type char
        │   └── Name c : char
        ├── Decl
        │   ├── Type long
        │   └── Init
        │       ├── Name l : long
        │       └── widen : long
        │           └── Name c : char  (declared at 1:6)
        └── Assign
            ├── Name c : char  (declared at 1:6)
            └── Name l : long  (declared at 1:14)

        <text>:1:27: error[T-Widen]: narrowing `long` to `char` needs a cast
    "#]],
    );
}

#[test]
fn inferred_types_are_solved() {
    check(
        "ast --typed --rules ml",
        "let f x = x;; let y = f 1;; not (f true)",
        0,
        expect![[r#"
        Program : bool
        ├── Value : 'a -> 'a
        │   ├── Name f : ∀'a. 'a -> 'a
        │   └── Fun : 'a -> 'a
        │       ├── Parameters
        │       │   └── Name x : 'a
        │       └── Name x : 'a  (declared at 1:7)
        ├── Value : int
        │   ├── Name y : int
        │   └── App : int
        │       ├── Name f : int -> int  (declared at 1:5)
        │       └── Numeral 1 : int
        └── LastExpression : bool
            └── App : bool
                ├── Name not : bool -> bool  (built-in)
                └── App : bool
                    ├── Name f : bool -> bool  (declared at 1:5)
                    └── Boolean true : bool
    "#]],
    );
}

#[test]
fn a_type_variable_is_not_called_undeclared() {
    let document = json("ast --typed --rules ml", "let f (x : 'a) = x");
    let nodes = document["nodes"].as_array().unwrap();
    let variable = nodes.iter().find(|node| node["text"] == "'a").unwrap();
    assert_eq!(variable.get("binding"), None);
}

#[test]
fn json_is_a_flat_list_of_nodes() {
    let document = json("ast --typed --rules minic-snippet", "int i; putFloat(i);");
    let nodes = document["nodes"].as_array().unwrap();
    let conversion = nodes.iter().find(|node| node["inserted"] == true).unwrap();
    assert_eq!((&conversion["kind"], &conversion["type"]), (&json!("i2f"), &json!("float")));
    let name = &nodes[conversion["children"][0].as_u64().unwrap() as usize];
    assert_eq!((&name["text"], &name["type"]), (&json!("i"), &json!("int")));
    assert_eq!((&name["binding"], &name["declaration"]["column"]), (&json!("declared"), &json!(5)));
}
