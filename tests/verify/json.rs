//! The JSON documents, which users store and other programs read.

use expect_test::{Expect, expect};
use serde_json::{Value, json};
use twhile::verify::Grade;

use crate::common::{root, twhile};
use crate::{graded, passes, shipped};

fn document(arguments: &[&str]) -> Value {
    serde_json::from_str(&twhile(&[arguments, &["--format", "json"]].concat()).out).unwrap()
}

/// The examples on the page are the format's specification, so they must never need to change.
#[test]
fn the_manual_shows_what_is_written() {
    let page = std::fs::read_to_string(root().join("docs/json.md")).unwrap();
    let blocks = page.split("```json\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let shown: Vec<Value> = blocks.map(|block| serde_json::from_str(block).unwrap()).collect();
    let written = [
        document(&["check", "-e", "skip; }"])["diagnostics"][0].clone(),
        document(&["check", "-e", "int x; skip"]),
        document(&["verify", "examples/derivations/right.txt"]),
    ];
    assert_eq!(shown, written);
    passes(&shipped("twhile"), &shown[1].to_string());
}

#[test]
fn outputs_are_the_roots_as_text() {
    let add = document(&["check", "--rules", "ml", "-e", "let add x y = x + y"]);
    assert_eq!((&add["accepted"], &add["outputs"]), (&json!(true), &json!(["int -> int -> int"])));
    assert_eq!(
        document(&["run", "--derivation", "-e", "int x; x := 2"])["outputs"],
        json!(["{x ↦ 2}"])
    );
}

#[test]
fn a_rejected_program_has_its_partial_derivation_if_it_parses() {
    let unparsed = document(&["check", "-e", "int"]);
    assert_eq!((&unparsed["verdict"], &unparsed["nodes"]), (&json!("rejected"), &json!([])));
    let ill_typed = document(&["check", "-e", "x := 1"]);
    assert_eq!(
        (&ill_typed["accepted"], &ill_typed["nodes"][1]["failed"]),
        (&json!(false), &json!(true))
    );
}

#[test]
fn several_files_give_a_line_each() {
    let seen =
        twhile(&["check", "--format", "json", "examples/gcd.tw", "examples/ill-typed/sum.tw"]);
    let accepted = seen
        .out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["accepted"].clone());
    assert_eq!(accepted.collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_document_passes_after_another_program_has_rewritten_it() {
    let mut rewritten = document(&["check", "examples/scopes.tw"]);
    rewritten["added later"] = json!(1);
    let text = serde_json::to_string_pretty(&rewritten).unwrap();
    passes(&shipped("twhile"), &text.replace('⊢', "\\u22a2"));
}

#[track_caller]
fn nodes(grade: Grade, nodes: &str, expected: Expect) {
    let text = format!(r#"{{"version": 1, "accepted": true, "nodes": [{nodes}]}}"#);
    graded(&shipped("twhile"), grade, &text, expected);
}

#[test]
fn only_the_nodes_are_believed() {
    let not = r#"{"rule": "T-Not", "judgment": "|- !1 : bool", "premises": [1]}"#;
    nodes(
        Grade::Wrong,
        &format!(r#"{not}, {{"rule": "T-Int", "judgment": "|- 1 : int"}}"#),
        expect![[r#"
        d:1:54: error[T-Not]: wrong type in node 1: T-Not needs `∅ ⊢ 1 : bool`
    "#]],
    );
}

#[test]
fn the_nodes_must_form_a_tree() {
    let node = |premises| {
        format!(r#"{{"rule": "T-Block", "judgment": "|- skip", "premises": {premises}}}"#)
    };
    nodes(
        Grade::Malformed,
        "",
        expect![[r#"
        d:1:1: error[layout]: this document holds no derivation
    "#]],
    );
    nodes(
        Grade::Malformed,
        &node("[0]"),
        expect![[r#"
        d:1:77: error[layout]: node 0 has node 0 as a premise, but that is the root
    "#]],
    );
    nodes(
        Grade::Malformed,
        &node("[1]"),
        expect![[r#"
        d:1:77: error[layout]: node 0 has node 1 as a premise, but there is no such node
    "#]],
    );
    nodes(
        Grade::Malformed,
        &[node("[1]"), node("[1]")].join(","),
        expect![[r#"
        d:1:137: error[layout]: node 1 has node 1 as a premise, but that is a premise already
    "#]],
    );
    nodes(
        Grade::Malformed,
        &node("[-1]"),
        expect![[r#"
        d:1:101: error[layout]: this is no JSON derivation: invalid value: integer `-1`, expected usize
    "#]],
    );
    nodes(
        Grade::Malformed,
        r#"{"judgment": 1}"#,
        expect![[r#"
        d:1:57: error[layout]: expected a string
    "#]],
    );
}

#[test]
fn another_version_or_kind_is_named() {
    let twhile = shipped("twhile");
    graded(
        &twhile,
        Grade::Unchecked,
        r#"{"version": 2, "nodes": {}}"#,
        expect![[r#"
        d:1:13: error[layout]: this is version 2 of the format, but only 1 is known
    "#]],
    );
    graded(
        &twhile,
        Grade::Malformed,
        r#"{"version": 1, "kind": "marks"}"#,
        expect![[r#"
        d:1:1: error[layout]: this document's kind is `marks`, not `derivation`
    "#]],
    );
}
