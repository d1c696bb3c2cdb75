//! Written derivations.

use expect_test::expect;

use super::{SUMS, client};

const OUTLINE: &str = "\
# 합 😀
⊢ 1 + 2 + 3 : nat    by T-Add
  ⊢ 1 + 2 : nat      by add
    ⊢ 1 : nat        by T-Num
    ⊢ 2 : nat
  ⊢ 3 : : nat        by T-Num
";

const TREE: &str = "\
------------ T-Var
x:int |- x : int     x:int |- 1 : int
------------------------------------- T-Sub
x:int |- x + 1 : int
";

fn at(text: &str) -> String {
    OUTLINE.replacen(text, &format!("${text}"), 1)
}

#[test]
fn diagnostics_are_those_of_verify() {
    let mut client = client();
    let seen = [
        client.check("answers/kim.txt", OUTLINE),
        client.check("a.deriv", TREE),
        client.check("b.deriv", "language ML\n|- 1 : int by ?"),
        client.check("c.deriv", "language Other\n|- 1 : int"),
    ];
    expect![[r#"
        answers/kim.txt:6 [⊢ 3 : : nat] error: this is neither a judgment nor a side condition
        --
        a.deriv:3 [T-Sub] error: wrong rule: T-Sub concludes `Γ ⊢ e₁ - e₂ : int`
        --
        b.deriv:2 [?] warning: this is left to be done
        --
        c.deriv:1 [language Other] error: its language is not shipped, so list it in a twhile.toml
    "#]]
    .assert_eq(&seen.join("--\n"));
}

#[test]
fn a_step_shows_and_leads_to_its_rule_however_it_is_named() {
    let mut client = client();
    let places = ["T-Add", "add", "2 : nat\n"]
        .map(at)
        .into_iter()
        .chain([OUTLINE.replace(": : nat        by ", ": : nat by $")]);
    let seen = places.map(|marked| {
        client.hover("answers/kim.txt", &marked)
            + &client.definition("answers/kim.txt", &marked)
            + "\n--\n"
    });
    expect![[r#"
        ⊢ 1 + 2 + 3 : nat
        ⊢ e₁ : τ    ⊢ e₂ : τ′    τ = τ′
        ─────────────────────────────── T-Add
                 ⊢ e₁ + e₂ : τ
        sums.rules:21 [T-Add]
        --
        ⊢ 1 + 2 : nat
        ⊢ e₁ : τ    ⊢ e₂ : τ′    τ = τ′
        ─────────────────────────────── T-Add
                 ⊢ e₁ + e₂ : τ
        sums.rules:21 [T-Add]
        --
        ⊢ 2 : nat
        ───────── T-Num
        ⊢ n : nat
        sums.rules:16 [T-Num]
        --
        rule T-Num
        ───────── T-Num
        ⊢ n : nat
        sums.rules:16 [T-Num]
        --
    "#]]
    .assert_eq(&String::from_iter(seen));
    assert!(client.definition("a.deriv", &TREE.replace("T-Var", "T-$Var")).ends_with("[T-Var]"));
    let latex = "\\infer[\\textsc{$T-Skip}]{\\vdash skip}{}";
    assert!(client.definition("a.deriv", latex).ends_with("[T-Skip]"));
}

#[test]
fn a_rule_is_renamed_in_the_rule_file_and_the_derivation_from_either() {
    let mut client = client();
    let seen = client.rename("answers/kim.txt", &at("T-Add"), "T-Sum");
    expect![[r#"
        answers/kim.txt: ⊢ 1 + 2 + 3 : nat    by T-Sum
        answers/kim.txt:   ⊢ 1 + 2 : nat      by T-Sum
        sums.rules: ───────────── T-Sum
    "#]]
    .assert_eq(&seen);
    assert_eq!(client.rename("sums.rules", &SUMS.replace("T-Add", "$T-Add"), "T-Sum"), seen);
    expect!["answers/kim.txt:4 [T-Num], answers/kim.txt:6 [T-Num], sums.rules:16 [T-Num]"]
        .assert_eq(&client.references("answers/kim.txt", &at("T-Num")));
}

#[test]
fn tokens_and_completions() {
    let mut client = client();
    expect![[r#"
        comment: # 😀
        function: T-Add · var
        keyword: int · int · int
        macro: by · by · where
        number: 1
        parameter: Γ · Γ · Γ
        variable: 합 · 합 · 합
    "#]]
    .assert_eq(&client.tokens(
        "a.deriv",
        "Γ ⊢ 합 + 1 : int   by T-Add   # 😀\n  Γ ⊢ 합 : int  by var\nwhere Γ = 합:int",
    ));
    assert_eq!(client.completions("a.deriv", "합:int |-$")[0], "합:int ⊢");
    assert_eq!(client.completions("a.deriv", "⊢ skip by T-Sk$"), ["⊢ skip by T-Skip"]);
    assert_eq!(client.completions("a.deriv", "total:int ⊢ tot$"), ["total:int ⊢ total"]);
}
