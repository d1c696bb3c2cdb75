//! Programs, in shipped languages and in one's own.

use expect_test::expect;
use serde_json::json;

use super::{Client, client};

#[test]
fn diagnostics_follow_each_edit() {
    let mut client = client();
    let seen = ["int x;\nx := true", "int x; int y;\ny := x", "int x;\nx := 1", ""]
        .map(|text| client.check("a.tw", text));
    expect![[r#"
        a.tw:2 [true] error: `x` has type `int`, but this has type `bool`
        --
        a.tw:2 [x] warning: `x` may be read before it is assigned
        --
        --
        a.tw:1 [] error: the program is empty
    "#]]
    .assert_eq(&seen.join("--\n"));
}

#[test]
fn positions_are_those_of_the_text_as_it_is_saved() {
    let mut client = client();
    for name in ["합계", "\u{1112}\u{1161}\u{11B8}\u{1100}\u{1168}", "e\u{301}𝑥"] {
        let text = format!("\u{FEFF}int {name};\r\n/* 😀 */\t{name} := {name}$ + true\r\n");
        let uses = format!("a.tw:1 [{name}], a.tw:2 [{name}], a.tw:2 [{name}]");
        assert_eq!(client.references("a.tw", &text), uses);
        assert_eq!(client.problems("a.tw"), "a.tw:2 [true] error: expected `int`, found `bool`\n");
    }
}

#[test]
fn hover_shows_the_judgment_and_its_rule() {
    let mut client = client();
    let seen = [
        client.hover("a.tw", "int x; x := x $+ 1"),
        client.hover("a.tw", "int $x; x := true"),
        client.hover("a.tw", "skip // a $remark"),
        client.hover("a.ml", "let id = fun x -> x in $id 1"),
        client.hover("a.sum", "1 + $2"),
    ];
    expect![[r#"
        Γ ⊢ x + 1 : int
        Γ ⊢ e₁ : int    Γ ⊢ e₂ : int
        ──────────────────────────── T-Add
             Γ ⊢ e₁ + e₂ : int
        --
        x : int
        Γ ⊢ int x; x := true   ✗
        x ∉ scope(Γ)    Γ[x ↦ τ] ⊢ S
        ──────────────────────────── T-Decl
                 Γ ⊢ τ x; S
        --
        nothing
        --
        Γ ⊢ id : int -> int
        Γ(z) = s    τ = inst(s)
        ─────────────────────── T-Var
               Γ ⊢ z : τ
        --
        ⊢ 2 : nat
        ───────── T-Num
        ⊢ n : nat
    "#]]
    .assert_eq(&seen.join("--\n"));
}

#[test]
fn names_follow_their_scopes() {
    let mut client = client();
    let program = "int x;\n{ bool x;\nx := true };\nx := x";
    let at = |text: &str| program.replacen(text, &format!("${text}"), 1);
    assert_eq!(client.definition("a.tw", &at("x := true")), "a.tw:2 [x]");
    assert_eq!(client.references("a.tw", &at("x := x")), "a.tw:1 [x], a.tw:4 [x], a.tw:4 [x]");
    assert_eq!(client.definition("a.tw", "$y := 1"), "nothing");
    expect![[r#"
        a.tw: { bool 참;
        a.tw: 참 := true };
    "#]]
    .assert_eq(&client.rename("a.tw", &at("x := true"), "참"));
}

#[test]
fn a_phrase_leads_to_its_rule() {
    let mut client = client();
    assert_eq!(client.definition("a.sum", "1 $+ 2"), "sums.rules:21 [T-Add]");
    assert!(client.definition("a.tw", "$skip").ends_with(" [T-Skip]"));
}

#[test]
fn every_shipped_language_and_a_textbook_one_is_served() {
    let stlc = include_str!("../../examples/textbook/stlc.rules");
    for (rules, program) in [
        ("twhile", "int x; x := $x"),
        ("twhile-classic", "int x; x := $x"),
        ("twhile-plus", "int x; x := $x"),
        ("minic", "int main() { int x; x = $x; return 0; }"),
        ("minic-snippet", "int x; x = $x;"),
        ("ml", "fun x -> (x, $x)"),
        ("stlc.rules", "λx:Unit → Unit. x ($x unit)"),
    ] {
        let mut client = Client::start(&[("stlc.rules", stlc)], json!({ "rules": rules }));
        assert!(client.hover("a", program).contains("T-Var"), "{rules}");
        assert!(!client.problems("a").contains("error"), "{rules}");
        assert_eq!(client.definition("a", program), "a:1 [x]");
        assert_eq!(client.references("a", program), ["a:1 [x]"; 3].join(", "));
        let renamed = program.replace('$', "").replace('x', "why");
        assert_eq!(client.rename("a", program, "why"), format!("a: {renamed}\n"));
        assert!(client.tokens("a", &renamed).contains("why · why · why"), "{rules}");
        let typed = program.replace("$x", "wh$").replace('x', "why");
        assert_eq!(client.completions("a", &typed)[0], renamed);
        assert!(client.check("a", &program.replace("$x", "y")).contains("[y] error"), "{rules}");
    }
}

#[test]
fn names_follow_the_binders_of_the_grammar() {
    let untyped = "syntax\n  variable x ::= NAME\n  term t ::= x | t where x = t₁ end   binds x in t\n\njudgment t ok\n\n--- Ok\nt ok\n\nrun t ok";
    let seen = [
        (include_str!("../../examples/textbook/system-f.rules"), "λX. λX:$X. λf:∀X. X. f [X] X"),
        (
            include_str!("../../examples/textbook/linear.rules"),
            "λp:I ⊗ I. let ⟨x, p⟩ = $p in ⟨p, x⟩",
        ),
        (include_str!("../../examples/textbook/stlc.rules"), "λx:Unit. $x x (λx:Unit. x) ) x"),
        (untyped, "$x where x = x end"),
    ]
    .map(|(rules, program)| {
        Client::start(&[("a.rules", rules)], json!({ "rules": "a.rules" }))
            .rename("a", program, "z")
    });
    expect![[r#"
        a: λz. λX:z. λf:∀X. X. f [z] X
        a: λz:I ⊗ I. let ⟨x, p⟩ = z in ⟨p, x⟩
        a: λz:Unit. z z (λx:Unit. x) ) z
        a: z where z = x end
    "#]]
    .assert_eq(&seen.concat());
}

#[test]
fn a_prototype_is_renamed_with_its_function() {
    let program = "int f(int n);\nint main() { return $f(1); }\nint f(int n) { return f(n); }";
    expect![[r#"
        a.mc: int g(int n);
        a.mc: int main() { return g(1); }
        a.mc: int g(int n) { return g(n); }
    "#]]
    .assert_eq(&client().rename("a.mc", program, "g"));
}

#[test]
fn rename_refuses_what_would_change_the_meaning() {
    let mut client = client();
    let program = "int $x; int z;\n{ int y;\ny := x }";
    let mut seen: String =
        ["while", "a b", "", "y", "z", "x"].map(|new| client.rename("a.tw", program, new)).concat();
    seen += &client.rename("a.tw", "int y; { int $x;\nx := y }", "y");
    seen += &client.rename("a.tw", "int $x;\ny := 1", "y");
    seen += &client.rename("a.tw", "int $x;\nx := 1 ) x ( x;\nskip", "y");
    seen += &client.rename("a.mc", "int main() { $putInt(1); return 0; }", "put");
    seen += &client.rename("a.mc", "int $main() { return 0; }", "start");
    seen += &client.rename("a.ml", "let $f = 1 in let g = 2 in f + g", "g");
    seen += &client.rename("a.tw", "$skip", "y");
    expect![[r#"
        refused: `while` is a keyword of TWhile
        refused: `a b` cannot be a name in TWhile
        refused: `` cannot be a name in TWhile
        refused: `y` is taken: the `x` on line 3 would change its meaning
        refused: `z` is taken: the `z` on line 1 would change its meaning
        refused: `y` is taken: the `y` on line 2 would change its meaning
        refused: `y` is taken: the `y` on line 2 would change its meaning
        refused: mend the syntax error on line 2 first, which has this name
        refused: `putInt` is built in
        refused: `start` would give an error: #0: the program defines no function `main`
        refused: `g` is taken: the `f` on line 1 would change its meaning
        refused: there is no declared name here
    "#]]
    .assert_eq(&seen);
}

#[test]
fn a_syntax_error_leaves_the_rest_working() {
    let mut client = client();
    for broken in [
        "x := 1 +;",
        "x := (1;",
        "whle true do skip;",
        "x := @ ) # then;",
        "if x <= 1 then;",
        "x++;",
        "x := 1",
    ] {
        let program = format!("int x; bool b;\n{broken}\nb := $x;\nwhile x do skip");
        assert_eq!(client.definition("a.tw", &program), "a.tw:1 [x]", "{broken}");
        let problems = client.problems("a.tw");
        let places = Vec::from_iter(problems.lines().map(|line| &line[..6]));
        assert_eq!(places, ["a.tw:2", "a.tw:3", "a.tw:4"], "{broken}: {problems}");
        assert!(client.hover("a.tw", &program).starts_with("Γ ⊢ x : int\n"));
    }
}

#[test]
fn each_syntax_error_is_reported_and_nothing_that_follows_from_one() {
    let mut client = client();
    let seen = [
        client.check("a.tw", "int x;\nx := * * 2;\nskip;\nx := ) ) 1;\nx := false"),
        client.check("a.tw", "int x; x := ; x := true"),
        client.check("a.tw", "int ( ( y;\nskip;\ny := 1"),
        client.check(
            "a.mc",
            "int f(int n) {\n  return n +;\n}\nint main() {\n  f(true);\n  if (true) { f(",
        ),
        client.check("a.mc", "int f(int n) {\n  return n;\nint main() {\n  return f(1, 2);\n}"),
        client.check("a.ml", "let x = 1 + true in\nlet y = "),
    ];
    expect![[r#"
        a.tw:2 [*] error: expected an expression, found `*`
        a.tw:4 [)] error: expected an expression, found `)`
        a.tw:5 [false] error: `x` has type `int`, but this has type `bool`
        --
        a.tw:1 [;] error: expected an expression, found `;`
        a.tw:1 [true] error: `x` has type `int`, but this has type `bool`
        --
        a.tw:1 [(] error: expected a name, found `(`
        --
        a.mc:2 [;] error: expected an expression, found `;`
        a.mc:5 [f(true)] error: #25: argument 1 has type `bool`, but its parameter has type `int`
        a.mc:6 [] error: expected an expression or `)`, found the end of the program
        --
        a.mc:3 [int] error: expected a statement or `}`, found `int`
        a.mc:4 [f(1, 2)] error: #23: too many arguments: `f` takes 1, but is given 2
        --
        a.ml:1 [true] error: expected `int`, found `bool`
        a.ml:2 [] error: expected an expression, found the end of the program
    "#]]
    .assert_eq(&seen.join("--\n"));
}

#[test]
fn tokens_are_those_of_the_language() {
    let program = "int main() { /* 😀\nmore */ putString(\"한\"); @ return 1.5; } // end";
    expect![[r#"
        comment: /* 😀 · more */ · // end
        keyword: int · return
        number: 1.5
        string: "한"
        variable: main · putString
    "#]]
    .assert_eq(&client().tokens("a.mc", program));
}

#[test]
fn completion_offers_keywords_and_the_names_in_scope() {
    let mut client = client();
    let program = "int wide;\n{ int was; skip };\n{ int way;\nw$\n};\nint will";
    assert_eq!(client.completions("a.tw", program), ["way", "wide", "while"]);
    assert_eq!(
        client.completions("a.tw", "int 합계;\n/*😀*/ 합계 := 합$"),
        ["/*😀*/ 합계 := 합계"]
    );
    assert_eq!(client.completions("a.ml", "let one = 1 in\n$")[0], "one");
    assert_eq!(client.completions("a.mc", "int f(int count) {\n  return cou$"), ["  return count"]);
    assert_eq!(client.completions("a.tw", "int wide; // w$"), [""; 0]);
    // Only the language's own signs are offered.
    assert_eq!(client.completions("a.tw", "while 1 \\leq$"), ["while 1 ≤"]);
    assert_eq!(client.completions("a.tw", "skip \\vdash$"), [""; 0]);
}
