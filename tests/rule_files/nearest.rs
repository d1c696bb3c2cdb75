//! A text that is no judgment is told the nearest form, and what differs.

use crate::common::{Seen, twhile, twhile_with};

fn note(seen: Seen) -> String {
    let (_, rest) = seen.err.split_once("note: the nearest form is ").expect(&seen.err);
    rest.lines().next().unwrap().to_owned()
}

#[test]
fn in_a_goal() {
    for (language, goal, expected) in [
        ("twhile", "x:int |- x int", "`Γ ⊢ e : τ`, but `:` is missing before `int`"),
        ("twhile", "|- 1 + : ?", "`Γ ⊢ e : τ`, but `+` has no place in it"),
        ("twhile", "|- then : ?", "`Γ ⊢ e : τ`, but `then` is not an expression"),
        ("twhile", "<1, {}> ==>", "`⟨e, σ⟩ ⇓ v`, but a value is missing at the end"),
        ("twhile", "<1; {}> ==> ?", "`⟨e, σ⟩ ⇓ v`, but `;` stands where `,` belongs"),
        (
            "minic",
            "empty; int |- return 1;",
            "`Γ; t; L ⊢ S`, but `;` and a loop flag are missing before `|-`",
        ),
    ] {
        assert_eq!(note(twhile(&["derive", "--rules", language, goal])), expected);
    }
}

#[test]
fn in_a_rule_file() {
    for (premise, expected) in [
        ("Γ ⊢ e : bool Γ ⊢ S", "`Γ ⊢ e : τ`, but `Γ ⊢ S` has no place in it"),
        ("Γ(x) ↦ τ", "`Γ(x) = τ`, but `↦` stands where `=` belongs"),
        (
            "x ∉ Γ",
            "`x ∉ dom(Γ)`, but `dom` and `(` are missing before `Γ` and `)` is missing at the end",
        ),
    ] {
        let rules = format!("extends twhile\n{premise}\n--- T-While\nΓ ⊢ while e do S\n");
        assert_eq!(note(twhile_with(&[("my.rules", rules)], &["rules", "my.rules"])), expected);
    }
}

#[test]
fn in_a_written_derivation() {
    let seen = twhile_with(&[("d.txt", "empty 1 : int   by T-Int")], &["verify", "d.txt"]);
    assert_eq!(note(seen), "`Γ ⊢ e : τ`, but `⊢` is missing before `1`");
}
