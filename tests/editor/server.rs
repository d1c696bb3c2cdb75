//! The protocol itself, and work that could be endless.

use expect_test::expect;
use serde_json::{Value, json};

use super::common::twhile_in;
use super::{Client, client, common};

#[test]
fn the_exit_status_says_whether_it_was_shut_down() {
    for is_orderly in [true, false] {
        let mut client = client();
        if is_orderly {
            assert_eq!(client.request("shutdown", Value::Null).unwrap(), Value::Null);
            assert_eq!(client.request("textDocument/hover", json!({})).unwrap_err().code, -32600);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(i32::from(!is_orderly)));
    }
    let seen = twhile_in(common::root(), &["lsp"], b"hello\r\n\r\n");
    assert!(seen.status == 2 && seen.err.contains("cannot talk to the editor"), "{seen:?}");
}

#[test]
fn bad_requests_get_errors_and_the_server_goes_on() {
    let mut client = client();
    assert_eq!(client.request("twhile/unknown", json!({})).unwrap_err().code, -32601);
    assert_eq!(
        client.request("textDocument/hover", json!({ "position": 3 })).unwrap_err().code,
        -32602
    );
    client.notify("textDocument/didChange", json!({}));
    client.edit("a.tw", "int x");
    for (name, line) in [("closed.tw", 0), ("a.tw", u32::MAX)] {
        let position = json!({ "line": line, "character": u32::MAX });
        let params = json!({ "textDocument": { "uri": client.uri(name) }, "position": position });
        let found = client.request("textDocument/definition", params).unwrap();
        assert_eq!(found.is_null(), name == "closed.tw");
    }
}

#[test]
fn a_document_need_not_be_a_file_and_closing_clears_it() {
    let mut client = client();
    let document = json!({ "uri": "untitled:1", "languageId": "twhile-rules", "version": 1, "text": "extends ml\nremove T-If" });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let params = json!({ "textDocument": document, "position": { "line": 1, "character": 9 } });
    assert!(
        client.request("textDocument/hover", params).unwrap().to_string().contains("rule T-If")
    );

    assert_ne!(client.check("a.tw", "x"), "");
    client
        .notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("a.tw") } }));
    assert_eq!(client.problems("a.tw"), "");
}

#[test]
fn a_trigger_that_spells_no_sign_offers_nothing() {
    let context = json!({ "context": { "triggerKind": 2, "triggerCharacter": "=" } });
    let answer = client().ask("completion", ("a.tw", "int x; x :=$"), context).unwrap();
    assert_eq!(answer["items"], json!([]));
}

#[test]
fn endless_rules_end_in_a_diagnostic() {
    let rules =
        "syntax\n  term t ::= z | s t\n\ncheck t ok\n\njudgment t ok\n\ns t ok\n--- Up\nt ok\n";
    let mut client = Client::start(&[("up.rules", rules)], json!({ "rules": "up.rules" }));
    expect![[r#"
        a.txt:1 [z] warning: out of fuel after 500,050 steps
    "#]]
    .assert_eq(&client.check("a.txt", "z"));
}

#[test]
fn a_huge_document_is_refused_and_a_flood_of_errors_is_cut() {
    let mut client = client();
    client.edit("a.tw", &"skip;\n".repeat(twhile::limits::EDITED_BYTES / 5));
    expect![[r#"
        a.tw:1 [] warning: an editor checks a document of 16,777,216 bytes at most
    "#]]
    .assert_eq(&client.problems("a.tw"));
    client.edit("b.tw", &"x := 1;\n".repeat(1_500));
    assert_eq!(client.published("b.tw")["diagnostics"].as_array().unwrap().len(), 1_000);
}
