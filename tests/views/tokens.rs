//! `twhile tokens`

use expect_test::expect;
use serde_json::json;

use crate::{check, json};

#[test]
fn a_token_is_shown_as_it_is_written() {
    check(
        "tokens",
        "if 합 ≤ -1 // note\nskip; else",
        0,
        expect![[r#"
        1:1  keyword  if
        1:4  name     합
        1:6  symbol   ≤
        1:8  symbol   -
        1:9  integer  1
        2:1  keyword  skip
        2:5  symbol   ;
        2:7  keyword  else
    "#]],
    );
}

#[test]
fn a_language_has_its_own_kinds_of_token() {
    check(
        "tokens --rules minic",
        r#"f(1.5e3, "a b\n", skip)"#,
        0,
        expect![[r#"
        1:1   name    f
        1:2   symbol  (
        1:3   float   1.5e3
        1:8   symbol  ,
        1:10  string  "a b\n"
        1:17  symbol  ,
        1:19  name    skip
        1:23  symbol  )
    "#]],
    );
}

#[test]
fn invalid_text_is_listed_and_rejected() {
    check(
        "tokens",
        "x := \u{1b} /* open\nstill",
        1,
        expect![[r#"
            1:1  name     x
            1:3  symbol   :=
            1:6  invalid  \u001b
            1:8  invalid  /* open\nstill

            <text>:1:6: error[syntax]: stray control character U+001B
            <text>:1:8: error[syntax]: this comment is never closed
        "#]],
    );
}

#[test]
fn json_has_each_token_s_kind_text_and_span() {
    let span = json!({"line": 2, "column": 1, "end_line": 2, "end_column": 3});
    let document = json("tokens", "x\n:=");
    assert_eq!(document["tokens"][1], json!({"kind": "symbol", "text": ":=", "span": span}));
}
