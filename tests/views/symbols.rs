//! `twhile symbols`

use expect_test::expect;
use serde_json::json;

use crate::{check, json};

#[test]
fn a_braced_branch_is_one_scope() {
    let program = "int x;\nif x = 0 {\n  bool x;\n  x := true\n} else {{ int y }};\nint last";
    check(
        "symbols",
        program,
        0,
        expect![[r#"
        scope 1, level 1, lines 1-6
          name  kind      type  declared  hides  uses
          x     variable  int   1:5       -      2:4
          last  variable  int   6:5       -      -

        scope 2, level 2, lines 2-5
          name  kind      type  declared  hides           uses
          x     variable  bool  3:8       1:5 in scope 1  4:3

        scope 3, level 2, line 5: no names

        scope 4, level 3, line 5
          name  kind      type  declared  hides  uses
          y     variable  int   5:15      -      -
    "#]],
    );
}

#[test]
fn the_trace_goes_on_after_an_error() {
    check(
        "symbols --trace",
        "int x; { bool x; x := y }; { skip }; x := 1",
        1,
        expect![[r#"
        open scope 1, level 1, line 1
          enter x at 1:5 as `int`
          open scope 2, level 2, line 1
            enter x at 1:15 as `bool` (hides 1:5 in scope 1)
            look up x at 1:18: `bool` (1:15 in scope 2)
            look up y at 1:23: not found
          close scope 2
          open scope 3, level 2, line 1
          close scope 3
          look up x at 1:38: `int` (1:5 in scope 1)
        close scope 1

        <text>:1:23: error[T-Var]: `y` is not declared
    "#]],
    );
}

#[test]
fn built_ins_and_globals_are_level_1() {
    let program = "int g;\nint f(int g);\nint f(int n) {\n  { float putLn; }\n  return f(g);\n}\n\
        int main() { putInt(f(g)); }";
    check(
        "symbols --rules minic",
        program,
        0,
        expect![[r#"
        scope 1, level 1, lines 1-7
          name       kind       type             declared  hides  uses
          getInt     builtin    () → int         built-in  -      -
          getFloat   builtin    () → float       built-in  -      -
          getBool    builtin    () → bool        built-in  -      -
          getString  builtin    () → string      built-in  -      -
          putInt     builtin    (int) → void     built-in  -      7:14
          putFloat   builtin    (float) → void   built-in  -      -
          putBool    builtin    (bool) → void    built-in  -      -
          putString  builtin    (string) → void  built-in  -      -
          putLn      builtin    () → void        built-in  -      -
          g          variable   int              1:5       -      5:12 7:23
          f          prototype  (int) → int      2:5       -      -
          f          function   (int) → int      3:5       -      5:10 7:21
          main       function   () → int         7:5       -      -

        scope 2, level 2, line 2
          name  kind       type  declared  hides           uses
          g     parameter  int   2:11      1:5 in scope 1  -

        scope 3, level 2, lines 3-6
          name  kind       type  declared  hides  uses
          n     parameter  int   3:11      -      -

        scope 4, level 3, line 4
          name   kind      type   declared  hides     uses
          putLn  variable  float  4:11      built-in  -

        scope 5, level 2, line 7: no names
    "#]],
    );
}

#[test]
fn a_struct_s_fields_have_a_table_of_their_own() {
    let program = "struct P { int x };\nstruct P p[2];\nfor (int x; ; ) p[x].x := 1";
    check(
        "symbols --rules twhile-plus",
        program,
        0,
        expect![[r#"
        scope 1, level 1, lines 1-3
          name  kind    type                  declared  hides  uses
          P     struct  struct …              1:8       -      2:8
          p     array   array(2, struct P …)  2:10      -      3:17

        scope 2, level 2, line 1
          name  kind      type  declared  hides  uses
          x     variable  int   1:16      -      3:22

        scope 3, level 2, line 3
          name  kind      type  declared  hides  uses
          x     variable  int   3:10      -      3:19

        scope 4, level 3, line 3: no names
    "#]],
    );
}

#[test]
fn without_open_a_scope_is_the_names_that_go_out_of_view_together() {
    let program = "let add x y = x + y;;\nlet x = add 1 2 in (fun x -> x) x";
    check(
        "symbols --rules ml",
        program,
        0,
        expect![[r#"
        scope 1, level 1, lines 1-2
          name  kind      type               declared  hides  uses
          add   variable  int -> int -> int  1:5       -      2:9
          x     variable  int                2:5       -      2:33

        scope 2, level 2, line 1
          name  kind      type  declared  hides  uses
          x     variable  int   1:9       -      1:15
          y     variable  int   1:11      -      1:19

        scope 3, level 2, line 2
          name  kind      type  declared  hides           uses
          x     variable  int   2:25      2:5 in scope 1  2:30
    "#]],
    );
    check(
        "symbols --rules twhile-classic",
        "int x; { bool x; skip }; int x",
        0,
        expect![[r#"
        scope 1, level 1, line 1
          name  kind      type  declared  hides           uses
          x     variable  int   1:5       -               -
          x     variable  int   1:30      1:5 in scope 1  -

        scope 2, level 2, line 1
          name  kind      type  declared  hides           uses
          x     variable  bool  1:15      1:5 in scope 1  -
    "#]],
    );
}

#[test]
fn a_language_without_names_has_no_scopes() {
    check(
        "symbols --rules examples/languages/calculator.rules",
        "1 + 2",
        0,
        expect![[r#"
        no scopes: the typing rules keep no context of names
    "#]],
    );
}

#[test]
fn json_refers_to_scopes_and_symbols_by_their_places() {
    let document = json("symbols --trace", "int x; { bool x; x := true }");
    let inner = &document["symbols"][1];
    assert_eq!((&inner["type"], &inner["hides"]), (&json!("bool"), &json!(0)));
    assert_eq!(inner["uses"][0]["column"], 18);
    let scope = &document["scopes"][1];
    assert_eq!((&scope["level"], &scope["symbols"]), (&json!(2), &json!([1])));
    let steps: Vec<_> =
        document["trace"].as_array().unwrap().iter().map(|event| &event["step"]).collect();
    assert_eq!(steps, ["open", "enter", "open", "enter", "lookup", "close", "close"]);
}

#[test]
fn a_type_variable_is_no_name_to_look_up() {
    let document = json("symbols --trace --rules ml", "let f (x : 'a) = x");
    let names = document["trace"].as_array().unwrap().iter().filter_map(|event| event.get("name"));
    assert_eq!(names.collect::<Vec<_>>(), ["x"]);
}
