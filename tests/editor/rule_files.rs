//! Rule files, whole and broken.

use expect_test::expect;

use super::{SUMS, client};

/// The rule file with the cursor before the first `text`.
fn at(text: &str) -> String {
    SUMS.replacen(text, &format!("${text}"), 1)
}

const EXTENSION: &str = "extends sums.rules\n\nsyntax\n  expression e ::= … | double e\n\nprecedence\n  prefix double\n\n\
                         ⊢ e′ : τ\n─── T-Double\n⊢ double e′ : τ\n\n─── T-Zero   refines T-Num\n⊢ 0 : nat\n";

#[test]
fn tokens_tell_the_words_apart() {
    expect![[r#"
        comment: # 합 · # 😀
        enumMember: Add · Add
        function: T-Num · T-Add · T-B · T-Num
        keyword: INTEGER · nat · nat · else · nat
        macro: language · syntax · precedence · left · check · judgment · gives · unless
        parameter: n · τ · e · n · e · e · e · τ · e · τ · τ · n · e₁ · τ · e2 · tau′ · τ · τ' · e₁ · τ · e₁ · e₂ · τ
        string: Sums .sum · "`{ · }` has type `{ · }`"
        type: numeral · type · expression
        variable: e
    "#]].assert_eq(
        &client().tokens(
            "sums.rules",
            &format!("# 합\n{SUMS}\n--- T-B unless T-Num  # 😀\n⊢ `e` : nat"),
        ),
    );
}

#[test]
fn hover_shows_a_rule_as_printed_and_a_metavariable_with_its_sort() {
    let mut client = client();
    let seen = ["T-Add", "e2", "tau′", "expression", "Add"]
        .map(|word| client.hover("sums.rules", &at(word)));
    expect![[r#"
        rule T-Add
        ⊢ e₁ : τ    ⊢ e₂ : τ′    τ = τ′
        ─────────────────────────────── T-Add
                 ⊢ e₁ + e₂ : τ
        --
        e₂ : expression
        expression e ::= n
                       | e + e @Add
        --
        τ′ : type
        type       τ ::= nat
        --
        sort expression
        expression e ::= n
                       | e + e @Add
        --
        production @Add
        | e + e @Add
    "#]]
    .assert_eq(&seen.join("--\n"));
}

#[test]
fn definitions_reach_into_the_file_that_is_extended() {
    let mut client = client();
    let at = |text: &str| EXTENSION.replacen(text, &format!("${text}"), 1);
    let seen = ["T-Num", "e′", "τ", "expression", "sums"]
        .map(|word| client.definition("more.rules", &at(word)));
    expect![[r#"
        sums.rules:16 [T-Num]
        sums.rules:6 [e]
        sums.rules:5 [τ]
        sums.rules:6 [expression]
        sums.rules:1 []"#]]
    .assert_eq(&seen.join("\n"));
    let after = "extends twhile\n\n--- T-Any after $T-Skip\nΓ ⊢ skip";
    assert!(client.definition("any.rules", after).starts_with("twhile.rules:"));
}

#[test]
fn references_of_a_metavariable_are_its_rules_and_those_of_its_root_are_all() {
    let mut client = client();
    let seen = ["e2", "τ' ", "τ ::=", "numeral", "Add"]
        .map(|word| client.references("sums.rules", &at(word)));
    expect![[r#"
        sums.rules:19 [e2], sums.rules:22 [e₂]
        sums.rules:19 [tau′], sums.rules:20 [τ']
        sums.rules:5 [τ], sums.rules:12 [τ], sums.rules:14 [τ], sums.rules:14 [τ], sums.rules:19 [τ], sums.rules:19 [tau′], sums.rules:20 [τ], sums.rules:20 [τ'], sums.rules:20 [τ], sums.rules:22 [τ]
        sums.rules:4 [numeral], sums.rules:4 [n], sums.rules:6 [n], sums.rules:17 [n]
        sums.rules:7 [Add], sums.rules:10 [Add]"#]].assert_eq(&seen.join("\n"));
}

#[test]
fn a_new_root_keeps_subscripts_and_primes_in_every_file() {
    let mut client = client();
    client.save("more.rules", EXTENSION);
    let seen = [("e₁", "t"), ("tau′", "T′")]
        .map(|(word, new)| client.rename("sums.rules", &at(word), new));
    expect![[r#"
        more.rules:   expression t ::= … | double t
        more.rules: ⊢ t′ : τ
        more.rules: ⊢ double t′ : τ
        sums.rules:   expression t ::= n
        sums.rules:                  | t + t @Add
        sums.rules: check ⊢ t : τ
        sums.rules: judgment ⊢ t : τ   gives τ
        sums.rules: ⊢ t₁ : τ    ⊢ t2 : tau′
        sums.rules: τ = τ'   else "`{t₁}` has type `{τ}`"
        sums.rules: ⊢ t₁ + t₂ : τ
        --
        more.rules: ⊢ e′ : T
        more.rules: ⊢ double e′ : T
        sums.rules:   type       T ::= nat
        sums.rules: check ⊢ e : T
        sums.rules: judgment ⊢ e : T   gives T
        sums.rules: ⊢ e₁ : T    ⊢ e2 : T′
        sums.rules: T = T'   else "`{e₁}` has type `{T}`"
        sums.rules: ⊢ e₁ + e₂ : T
    "#]]
    .assert_eq(&seen.join("--\n"));
}

#[test]
fn a_new_root_keeps_overbars_and_indices() {
    let rules =
        include_str!("../../examples/textbook/records.rules").replacen("l ::=", "$l ::=", 1);
    let seen = client().rename("records.rules", &rules, "g");
    assert!(seen.contains("gⱼ") && !seen.contains("lⱼ"), "{seen}");
}

#[test]
fn rules_sorts_labels_and_single_metavariables_are_renamed() {
    let mut client = client();
    client.save("more.rules", EXTENSION);
    let renamings = [("T-Num", "T-수"), ("expression", "sum term"), ("Add", "Plus"), ("e2", "e₃")];
    let seen = renamings.map(|(word, new)| client.rename("sums.rules", &at(word), new));
    expect![[r#"
        more.rules: ─── T-Zero   refines T-수
        sums.rules: ───────── T-수
        --
        more.rules:   sum term e ::= … | double e
        sums.rules:   sum term e ::= n
        --
        sums.rules:                  | e + e @Plus
        sums.rules:   left @Plus
        --
        sums.rules: ⊢ e₁ : τ    ⊢ e₃ : tau′
        sums.rules: ⊢ e₁ + e₃ : τ
    "#]]
    .assert_eq(&seen.join("--\n"));
}

#[test]
fn rename_refuses_keywords_and_names_that_are_taken() {
    let mut client = client();
    client.save("more.rules", EXTENSION);
    let renamings = [
        ("e2", "e1"),
        ("e2", "n₂"),
        ("e2", "t₃"),
        ("e ::=", "nat"),
        ("e ::=", "double"),
        ("e ::=", "gives"),
        ("e ::=", "a+b"),
        ("T-Num", "T-Add"),
        ("T-Num", "T-Double"),
        ("T-Num", "after"),
        ("T-Num", "T Num"),
        ("numeral", "type"),
    ];
    let mut seen =
        renamings.map(|(word, new)| client.rename("sums.rules", &at(word), new)).concat();
    seen += &client.rename("any.rules", "extends twhile\nremove $T-Skip", "T-Pass");
    expect![[r#"
        refused: this rule has a `e1` already
        refused: `n` is taken, at sums.rules:4
        refused: `t₃` cannot be the root of metavariables, which keep their subscripts and primes: write `t`
        refused: `nat` is a keyword
        refused: `double` is a keyword
        refused: `gives` is a keyword
        refused: `a+b` cannot be such a name
        refused: `T-Add` is taken, at sums.rules:21
        refused: `T-Double` is taken, at more.rules:10
        refused: `after` is a keyword
        refused: `T Num` cannot be such a name
        refused: `type` is taken, at sums.rules:5
        refused: `T-Skip` is declared in twhile.rules, which cannot be edited here
    "#]].assert_eq(&seen);
}

#[test]
fn a_fault_hides_neither_the_others_nor_the_names() {
    let mut client = client();
    let unbound = "\n─── T-Loose\n⊢ n + n : τ₉\n";
    let mut seen = String::new();
    for (right, wrong) in [
        ("⊢ n : nat", "⊢ n : : nat"),
        ("───────── T-Num", "─────────"),
        ("───────── T-Num", "T-Num"),
        ("check ⊢ e : τ", "check ⊢ e"),
        ("::= INTEGER", "::= INTEGER | zero @bogus"),
        ("language Sums", "languag Sums"),
        ("judgment", "judgmnet"),
        ("type       τ ::=", "type       τ :="),
    ] {
        let rules = at("e₂").replace(right, wrong) + unbound;
        assert_eq!(client.definition("sums.rules", &rules), "sums.rules:6 [e]", "{wrong}");
        seen += &format!("{}--\n", client.problems("sums.rules"));
        assert!(client.hover("sums.rules", &rules).starts_with("e₂ : expression"));
        assert!(client.tokens("sums.rules", &rules.replace('$', "")).contains("T-Add · T-Loose"));
    }
    expect![[r#"
        sums.rules:17 [⊢ n : : nat] error: this is neither a judgment nor a side condition
        sums.rules:25 [τ₉] error: nothing gives `τ₉` a value
        --
        sums.rules:16 [─────────] error: this rule has no name
        sums.rules:25 [τ₉] error: nothing gives `τ₉` a value
        --
        sums.rules:16 [T-Num] error: this line is neither a directive nor part of a rule
        sums.rules:25 [τ₉] error: nothing gives `τ₉` a value
        --
        sums.rules:12 [⊢ e] error: this is neither a judgment nor a side condition
        sums.rules:25 [τ₉] error: nothing gives `τ₉` a value
        --
        sums.rules:4 [@bogus] error: unknown mark `@bogus`
        sums.rules:25 [τ₉] error: nothing gives `τ₉` a value
        --
        sums.rules:1 [languag Sums .sum] error: this line is neither a directive nor part of a rule
        sums.rules:25 [τ₉] error: nothing gives `τ₉` a value
        --
        sums.rules:14 [judgmnet ⊢ e : τ   gives τ] error: this line is neither a directive nor part of a rule
        --
        sums.rules:5 [type       τ := nat] error: this line of `syntax` starts no sort and goes on with none
        --
    "#]].assert_eq(&seen);
}

#[test]
fn a_fault_of_the_extended_file_shows_at_extends() {
    let mut client = client();
    client.save("sums.rules", &SUMS.replace("⊢ n : nat", "⊢ n :"));
    let seen = client.check("more.rules", EXTENSION) + &client.check("lost.rules", "extends minc");
    expect![[r#"
        more.rules:1 [sums.rules] error: this file cannot be checked: sums.rules:17: this is neither a judgment nor a side condition
        lost.rules:1 [minc] error: cannot read `minc`: there is no such file; did you mean the shipped language `minic`?
    "#]].assert_eq(&seen);
}

#[test]
fn completion_turns_spellings_into_signs() {
    let mut client = client();
    for (typed, meant) in [
        ("\\vdash", "⊢"),
        ("\\vd", "⊢"),
        ("|-", "⊢"),
        ("x|->", "x↦"),
        ("==>", "⇓"),
        ("-->", "⟶"),
        ("->", "→"),
        ("[[", "⟦"),
        ("Gamma", "Γ"),
        ("\\Gamma", "Γ"),
        ("\\varnothing", "∅"),
        ("\\in", "∈"),
        ("tau1'", "τ₁′"),
        ("e2", "e₂"),
        ("--- X after T-N", "--- X after T-Num"),
        ("judg", "judgment"),
        ("na", "nat"),
        ("# \\tau", "# τ"),
    ] {
        let found = client.completions("sums.rules", &format!("{SUMS}\n한 😀 {typed}$"));
        assert_eq!(found.first(), Some(&format!("한 😀 {meant}")), "{found:?}");
    }
    assert_eq!(client.completions("sums.rules", &format!("{SUMS}\n# in$")), [""; 0]);
}
