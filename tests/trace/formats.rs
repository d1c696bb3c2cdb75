//! Traces and graphs in each format.

use expect_test::expect;

use crate::*;

/// A language whose terms and rules have all that a format may take for markup.
fn awkward() -> Rules {
    let head = "syntax\n  text s ::= STRING\n  term t ::= s | t & t\nprecedence\n  left &
relation t ⟶ t′   gives t′";
    file(head, &["A\"\\N_&: s₁ & s₂ ⟶ s₁"])
}

#[test]
fn each_step_can_have_its_proof() {
    expect![[r#"
        0        «1 + 2» + 3
        1  Add ⟶ «3 + 3»

            ───────── Add
            1 + 2 ⟶ 3
        ───────────────── Add1
        1 + 2 + 3 ⟶ 3 + 3

        2  Add ⟶ 6

        ───────── Add
        3 + 3 ⟶ 6

        A value after 2 steps.
    "#]]
    .assert_eq(&by_value().output("trace --derivation", "1 + 2 + 3"));
    let documents = stores().output("trace --derivation --format json", "!(ref unit)");
    assert_eq!(documents.lines().count(), 3);
    documents.lines().skip(1).for_each(|proof| _ = stores().output("verify --strict", proof));
}

#[test]
fn the_keyboard_and_colours_mark_a_redex_too() {
    let printed = stores().output("trace --ascii", "(λx. x) (ref unit)");
    assert!(printed.is_ascii() && printed.contains("(\\x. x) (<<ref unit>>) | empty"), "{printed}");
    assert!(by_value().output("trace --color always", "1 + 2").contains("«\u{1b}[4m1\u{1b}[0m"));
}

#[test]
fn json_has_whole_terms_and_the_steps_between_them() {
    let rules = file(PROCESSES, &PROCESS_RULES);
    let printed = [
        by_value().output("trace --format json", "(λx. x) (1 + 2)"),
        rules.output("trace --all --format json", "[a!]nil + [b?]nil"),
    ];
    expect![[r#"
        {"version":1,"kind":"trace","language":"Lambda","file":"<text>","diagnostics":[],"verdict":"accepted","relation":"t ⟶ t","terms":[{"text":"(λx. x) (1 + 2)","redex":[9,14]},{"text":"(λx. x) 3","redex":[0,9]},{"text":"3","end":"value"}],"steps":[{"from":0,"to":1,"rule":"Add"},{"from":1,"to":2,"rule":"Beta"}]}
        {"version":1,"kind":"graph","language":"Processes","file":"<text>","diagnostics":[],"verdict":"accepted","relation":"P -α→ P","terms":[{"text":"[a!]nil + [b?]nil"},{"text":"nil","end":"final"}],"steps":[{"from":0,"to":1,"rule":"Act","labels":["a!"]},{"from":0,"to":1,"rule":"Act","labels":["b?"]}]}
    "#]].assert_eq(&printed.concat());
    let long = format!("{}0{}", "1 + (".repeat(200), ")".repeat(200));
    assert!(!by_value().output("trace --format json", &long).contains('…'));
}

#[test]
fn dot_keeps_text_as_text() {
    expect![[r#"
        digraph {
          node [shape=box];
          0 [label="\"\\n&amp;lt;\" &amp; \"\\u001b\"", style=bold];
          1 [label="\"\\n&amp;lt;\"", peripheries=2];
          0 -> 1 [label="A\"\\N_&amp;"];
        }
    "#]]
    .assert_eq(&awkward().output("trace --format dot", "\"\\n&lt;\" & \"\u{1b}\""));
}

#[test]
fn typeset_traces_underline_the_redex_and_keep_text_as_text() {
    let body = |format: &str| {
        let fragment =
            awkward().output(&format!("trace --fragment --format {format}"), "\"$#\" & \"%\"");
        let lines =
            fragment.lines().filter(|line| !line.starts_with(['%', '/']) && !line.is_empty());
        lines.map(|line| format!("{line}\n")).collect::<String>()
    };
    expect![[r#"
        \begin{twFlow}{7.44em}{0em}{0\;\;}{}
          \underline{\twStrut$\twCode{\textquotedbl{}\$\#\textquotedbl{}}\;$}\and
          \underline{\twStrut$\&\;$}\and
          \underline{\twStrut$\twCode{\textquotedbl{}\%\textquotedbl{}}$}
        \end{twFlow}
        \begin{twFlow}{7.44em}{0em}{1\;\;\twRule{A\textquotedbl{}\textbackslash{}N\_\&}}{{\longrightarrow}\;\;}
          \mbox{$\twCode{\textquotedbl{}\$\#\textquotedbl{}}$}
        \end{twFlow}
        \begin{twFlow}{0em}{0em}{}{}
          \mbox{$\textnormal{A}\;$}\and
          \mbox{$\textnormal{value}\;$}\and
          \mbox{$\textnormal{after}\;$}\and
          \mbox{$1\;$}\and
          \mbox{$\textnormal{step}.$}
        \end{twFlow}
        #tw-flow(7.44em, 0em, $0 thick  thick$, none,
          box(stroke: (bottom: 0.4pt), outset: (bottom: 0.35em), $#tw-code("\"$#\"") thick$),
          box(stroke: (bottom: 0.4pt), outset: (bottom: 0.35em), $#tw-sign($\&$) thick$),
          box(stroke: (bottom: 0.4pt), outset: (bottom: 0.35em), $#tw-code("\"%\"")$),
        )
        #tw-flow(7.44em, 0em, $1 thick  thick #tw-rule("A\"\\N_&")$, $#tw-sign($⟶$) thick  thick$,
          $#tw-code("\"$#\"")$,
        )
        #tw-flow(0em, 0em, none, none,
          $#tw-text("A") thick$,
          $#tw-text("value") thick$,
          $#tw-text("after") thick$,
          $1 thick$,
          $#tw-text("step")#tw-sign($\.$)$,
        )
    "#]].assert_eq(&(body("latex") + &body("typst")));
}
