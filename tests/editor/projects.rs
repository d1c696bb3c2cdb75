//! Which rules serve which files: `twhile.toml`, the client's setting, and changes to either.

use expect_test::expect;
use serde_json::json;

use super::common::twhile_with;
use super::{Client, PROJECT, SUMS, client};

fn without_sums() -> String {
    SUMS[..SUMS.find("⊢ e₁ : τ").unwrap()].to_owned()
}

#[test]
fn programs_follow_their_rule_file_in_the_editor() {
    let mut client = client();
    assert_eq!(client.check("deep/a.sum", "1 + 2"), "");
    client.edit("sums.rules", &without_sums());
    let mut seen = client.problems("deep/a.sum") + &client.problems("sums.rules");
    client.edit("sums.rules", &SUMS.replace("⊢ e₁ + e₂ : τ", "⊢ e₁ + : τ"));
    seen += &client.problems("deep/a.sum");
    expect![[r#"
        deep/a.sum:1 [1 + 2] error: no rule of `⊢ e : τ` applies to `1 + 2`
        sums.rules:7 [e + e @Add] warning: no rule of `⊢ e : τ` covers `e + e`
        deep/a.sum:1 [1 + 2] error: this file cannot be checked: sums.rules:22: this is neither a judgment nor a side condition
    "#]].assert_eq(&seen);
    // The rest of the rules still serve it.
    assert!(client.hover("b.sum", "$1").starts_with("⊢ 1 : nat"));

    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("sums.rules") } }),
    );
    assert_eq!(client.problems("deep/a.sum"), "");
}

#[test]
fn programs_follow_an_extended_file_on_disk() {
    let project = ("twhile.toml", &*PROJECT.1.replace("sums.rules", "more/more.rules"));
    let files = [project, ("sums.rules", SUMS), ("more/more.rules", "extends ../sums.rules")];
    let mut client = Client::start(&files, json!({}));
    assert_eq!(client.check("a.sum", "1 + 2"), "");
    client.save("next", &without_sums());
    std::fs::rename(client.path("next"), client.path("sums.rules")).unwrap();
    assert!(client.problems("a.sum").starts_with("a.sum:1 [1 + 2] error"));
    client.edit("sums.rules", SUMS);
    assert_eq!(client.problems("a.sum"), "");
}

#[test]
fn the_setting_serves_what_the_project_does_not_list() {
    let mut client =
        Client::start(&[PROJECT, ("sums.rules", SUMS)], json!({ "rules": "sums.rules" }));
    assert_eq!(client.check("a.txt", "1 + 2"), "");
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "twhile": { "rules": "minic" } } }),
    );
    assert!(client.problems("a.txt").contains("expected a type"));
    assert_eq!(client.check("a.sum", "1 + 2"), "");
    client.notify(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "rules": "lost.rules" } }),
    );
    expect![[r#"
        a.txt:1 [1 + 2] error: cannot read `lost.rules`: there is no such file
    "#]]
    .assert_eq(&client.problems("a.txt"));
}

#[test]
fn a_bad_project_is_reported_in_itself_and_in_its_programs() {
    let (mut client, mut seen) = (client(), String::new());
    client.check("a.sum", "1 + 2");
    for (right, wrong) in [
        ("]]", "]"),
        ("programs", "program"),
        ("[\"*.sum\"]", "\"*.sum\""),
        ("*.sum", "[.sum"),
        ("sums.rules", "minc"),
    ] {
        seen += &client.check("twhile.toml", &PROJECT.1.replace(right, wrong));
        seen += &client.problems("a.sum");
    }
    expect![[r#"
        twhile.toml:1 [] error: unclosed array table, expected `]`
        a.sum:1 [1 + 2] error: this file cannot be checked: twhile.toml:1: unclosed array table, expected `]`
        twhile.toml:3 [program] error: unknown field `program`, expected one of `rules`, `programs`, `derivations`
        a.sum:1 [1 + 2] error: this file cannot be checked: twhile.toml:3: unknown field `program`, expected one of `rules`, `programs`, `derivations`
        twhile.toml:3 ["*.sum"] error: invalid type: string "*.sum", expected a sequence
        a.sum:1 [1 + 2] error: this file cannot be checked: twhile.toml:3: invalid type: string "*.sum", expected a sequence
        twhile.toml:3 [["[.sum"]] error: `[.sum` is no pattern of files: invalid range pattern
        a.sum:1 [1 + 2] error: this file cannot be checked: twhile.toml:3: `[.sum` is no pattern of files: invalid range pattern
        twhile.toml:2 ["minc"] error: there is no rule file `minc`
        a.sum:1 [1 + 2] error: this file cannot be checked: twhile.toml:2: there is no rule file `minc`
    "#]].assert_eq(&seen);
    // The missing rule file is seen as soon as it is made.
    client.save("next", SUMS);
    std::fs::rename(client.path("next"), client.path("minc")).unwrap();
    assert_eq!(client.problems("a.sum"), "");
}

#[test]
fn the_command_line_honours_the_project() {
    let files = [
        PROJECT,
        ("sums.rules", SUMS),
        ("a.sum", "1 + 2"),
        ("b.tw", "skip"),
        ("a.txt", "⊢ 1 : nat by T-Num"),
    ];
    assert_eq!(twhile_with(&files, &["check", "-q", "a.sum", "b.tw"]).status, 0);
    assert_eq!(twhile_with(&files, &["check", "-q", "a.sum", "--rules", "twhile"]).status, 1);
    assert!(
        twhile_with(&files, &["verify", "a.txt", "--against", "a.sum"])
            .out
            .contains("a.txt: wrong")
    );

    let seen = twhile_with(
        &[("twhile.toml", "rules = 1"), files[2], files[3]],
        &["check", "a.sum", "b.tw"],
    );
    assert_eq!(seen.status, 2);
    expect![[r#"
        error[project]: unknown field `rules`, expected `language`
         --> twhile.toml:1:1
          |
        1 | rules = 1
          | ^^^^^
          |
          = help: write each language as `[[language]]`, then `rules = "my.rules"` and `programs = ["*.my"]`

    "#]].assert_eq(&seen.err);
}

#[test]
fn an_answer_cannot_bring_its_own_project() {
    let client = client();
    client.save("answers/a.txt", "⊢ 1 : nat by T-Num");
    client.save("answers/twhile.toml", "[[language]]\nrules = 'ml'\nderivations = ['*']");
    let seen = super::common::twhile_in(&client.path(""), &["verify", "answers/a.txt"], b"");
    assert_eq!(seen.out, "answers/a.txt: correct, 1 of 1 step right\n");
}
