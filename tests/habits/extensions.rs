//! A mistake gives way to an extension, and any rule file can name its own.

use expect_test::expect;

use crate::common::twhile_with;
use crate::{accepts, command, errors, transcript};

#[test]
fn an_extension_may_give_a_refused_symbol_a_meaning() {
    let rules = "extends minic-snippet\nsyntax\n  expression e ::= … | x++\n\nspellings\n  \
                 x += e;   means   x = x + e;\n\nΓ ⊢ x : int\n--- T-Next\nΓ ⊢ x++ : int\n";
    accepts(rules, "int i; i += i++ + 5;");
    assert!(errors(rules, "int i; --i;").contains("MiniC has no `--`"));
    assert!(!errors(rules, "int i; ++i; += 1;").contains("MiniC has no"));
}

#[test]
fn an_extension_may_give_a_refused_word_a_meaning() {
    let tokens = "extends ml\nsyntax\n  operator ⊕ ::= … | mod\n  atom a ::= … | None\n\n\
                  precedence\n  left * mod\n\n--- T-None\nΓ ⊢ None : bool\n";
    accepts(tokens, "if None then 7 mod 2 else 0");
    assert!(errors(tokens, "Some 1").contains("would be a constructor"));
    let names =
        "extends ml\n\n--- B-Zero\nbuiltin `Zero` : int\n\n--- B-Mod\nbuiltin `mod` : int -> int\n";
    accepts(names, "mod Zero");
    accepts("extends ml\nsyntax\n  name z ::= NAME @primes\n", "fun X -> X");
    accepts("extends ml\nremove CAPITALISED\nremove val\n", "fun X val -> X val");
    let types = "extends twhile\nsyntax\n  type τ ::= … | float\n";
    accepts(types, "float f");
    assert!(!errors(types, "int x float f").contains("no type"));
}

#[test]
fn rules_and_derivations_may_use_a_refused_word() {
    let rules = "extends ml\nsyntax\n  flag val ::= on | off\n\njudgment mistakes val and Some n\n\n\
                 --- Flag\nmistakes val and Some n\n";
    accepts(rules, "1");
    assert!(errors(rules, "fun val -> 1").contains("keyword of OCaml"));
    let derivation = "None:int ⊢ None : int by T-Var\n";
    let seen = twhile_with(&[("d.txt", derivation)], &["verify", "--rules", "ml", "d.txt"]);
    assert_eq!(seen.status, 0, "{seen:?}");
}

#[test]
fn a_rule_file_names_its_own_mistakes() {
    let rules = "extends twhile\nmistakes\n  goto | \"?!\"   @refused   says \"no `{}` here\"\n  \
                 float x\n    | run (…)\n    says \"not `{}`, yet\"\n    help \"wait\"\n  \
                 while e do S   where S outdents   @refused   says \"indent the body\"\n";
    let programs = ["int goto", "?!", "float f", "run (1 + (2))", "while true do\nskip"];
    expect![[r#"
        int goto
            1:5: error[syntax]: no `goto` here
        ?!
            1:1: error[syntax]: no `?!` here
        float f
            1:1: error[syntax]: not `float`, yet
        run (1 + (2))
            1:1: error[syntax]: not `run`, yet
        while true do⏎skip
            1:14: error[syntax]: indent the body
    "#]]
    .assert_eq(&transcript(rules, &programs));
}

#[test]
fn a_faulty_mistake_is_refused_at_its_place() {
    let entries = [
        "++",
        "says \"x\"",
        "++ says x",
        "goto x @refused says \"x\"",
        "1x @refused says \"x\"",
        "x := e where S outdents @refused says \"x\"",
        "x ?? e where e outdents @refused says \"x\"",
        "x := e where e uses S says \"x\"",
        "x := e where never says \"x\"",
        "while @refused says \"x\"",
        "not says \"x\"",
        "e @refused says \"x\"",
        "\u{1b}[1mgoto\u{1b}[0m @refused says \"x\"",
    ];
    let said = entries.map(|entry| {
        let seen = command(&["check"], &format!("extends twhile\nmistakes\n  {entry}\n"), "skip");
        assert_eq!(seen.status, 2, "{entry}");
        seen.err
    });
    expect![[r#"
        my.rules:3:3: error[mistakes]: this mistake has no `says`
        my.rules:3:3: error[mistakes]: this line goes on with no mistake
        my.rules:3:11: error[mistakes]: a message is one text in straight double quotes
        my.rules:3:3: error[mistakes]: only one word, symbol or class can be `@refused` wherever it stands
        my.rules:3:3: error[mistakes]: only one word, symbol or class can be `@refused` wherever it stands
        my.rules:3:16: error[mistakes]: this is no condition on the form's metavariables
        my.rules:3:3: error[mistakes]: no production or spelling is written so
        my.rules:3:16: error[mistakes]: this is no condition on the form's metavariables
        my.rules:3:16: error[mistakes]: this is no condition on the form's metavariables
        my.rules:3:3: error[mistakes]: `while` is still a token of the language, so it cannot be a mistake
        my.rules:3:3: error[mistakes]: `not` is still a token of the language, so it cannot be a mistake
        my.rules:3:3: error[mistakes]: `e` is a metavariable; to refuse the word, write `"e"`
        my.rules:3:3: error[rule-file]: stray control character U+001B in `\u001b[1mgoto\u001b[0m`
        my.rules:3:3: error[mistakes]: only one word, symbol or class can be `@refused` wherever it stands
    "#]].assert_eq(&said.concat());
}

#[test]
fn the_word_of_a_removed_production_can_be_refused() {
    for (parent, label, word, program) in [
        ("twhile", "While", "while", "while true do skip"),
        ("twhile", "Mul", "*", "int x; x := 2 * 3"),
        ("twhile", "And", "and", "if true and true skip skip"),
        ("minic", "For", "for", "int main() { for (;;) {} }"),
        ("minic", "Break", "break", "int main() { while (true) break; }"),
    ] {
        let removal = format!("extends {parent}\nremove @{label}\n");
        let entry = format!("mistakes\n  {word} @refused says \"not this week\"\n");
        let files = [
            ("removal.rules", removal.clone()),
            ("both.rules", removal + &entry),
            ("entry.rules", format!("extends removal.rules\n{entry}")),
            ("heir.rules", "extends both.rules".into()),
        ];
        for (rules, _) in &files[1..] {
            let seen = twhile_with(&files, &["check", "--rules", rules, "-e", program]);
            assert!(seen.status == 1 && seen.err.contains("]: not this week"), "{rules}: {seen:?}");
        }
    }
}

#[test]
fn an_entry_for_a_name_or_a_class_of_the_language_is_refused() {
    for (form, meaning) in
        [("main", "a name that the rules write"), ("FLOAT", "part of the grammar")]
    {
        let rules = format!("extends minic\nmistakes\n  {form} @refused says \"x\"\n");
        let seen = command(&["check"], &rules, "");
        assert!(
            seen.status == 2 && seen.err.contains(&format!("`{form}` is {meaning}")),
            "{seen:?}"
        );
    }
}
