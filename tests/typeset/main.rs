//! The LaTeX, Typst and HTML that a user gets. `.ci/checks` compiles it.

#[path = "../common/mod.rs"]
mod common;
mod exercises;
mod page;

use common::{twhile, twhile_with};
use expect_test::{Expect, expect};
use serde_json::Value;

const FORMATS: [&str; 4] = ["latex", "bussproofs", "typst", "html"];

const AWKWARD: &str = "tests/typeset/awkward.rules";

/// What a fragment has below the comment with its preamble.
fn fragment(format: &str, arguments: &[&str]) -> String {
    let seen = twhile(&[arguments, &["--fragment", "--format", format]].concat());
    seen.out.split_once("\n\n").unwrap_or_else(|| panic!("{seen:?}")).1.to_owned()
}

fn check_sets(format: &str, arguments: &[&str], expected: Expect) {
    expected.assert_eq(&fragment(format, arguments));
}

/// The data of each part of a page.
fn parts(page: &str) -> Vec<Value> {
    let scripts = page.split("<script type=\"application/json\">").skip(1);
    scripts
        .map(|script| serde_json::from_str(script.split_once("</").unwrap().0).unwrap())
        .collect()
}

#[test]
fn a_proof_is_set_with_ebproof() {
    check_sets(
        "latex",
        &["check", "-e", "int x; x := 1"],
        expect![[r#"
            \begin{twLines}{1em}{10000}
            \twLine{}{\twCode{int\ x;\ x\ :=\ 1}}
            \end{twLines}

            \begin{twPiece}{}
            \begin{prooftree}[twhile]
                \hypo{\twCode{x} \notin \textnormal{scope}(\emptyset)}
                  \hypo{\Gamma_{1}(\twCode{x}) = \twKey{int}}
                  \infer0[{\twRule{T-Int}}]{\Gamma_{1} \vdash 1 : \twKey{int}}
                  \hypo{\twKey{int} = \twKey{int}}
                \infer3[{\twRule{T-Assign}}]{\Gamma_{1} \vdash \twCode{x} := 1}
              \infer2[{\twRule{T-Decl}}]{\emptyset \vdash \twKey{int}\;\twCode{x};\,\twCode{x} := 1}
            \end{prooftree}
            \end{twPiece}

            \begin{twFlow}{3.2em}{1em}{\textnormal{where}}{}
              \mbox{$\Gamma_{1} = \emptyset[\twCode{x} \mapsto \twKey{int}]$}
            \end{twFlow}
        "#]],
    );
}

#[test]
fn a_proof_is_set_with_bussproofs() {
    check_sets(
        "bussproofs",
        &["derive", "x:int |- x + 1 : ?"],
        expect![[r#"
        \begin{twPiece}{}
        \twStyle
              \AxiomC{$\Gamma_{1}(\twCode{x}) = \twKey{int}$}
            \RightLabel{\twRule{T-Var}}\UnaryInfC{$\Gamma_{1} \vdash \twCode{x} : \twKey{int}$}
            \AxiomC{}\RightLabel{\twRule{T-Int}}\UnaryInfC{$\Gamma_{1} \vdash 1 : \twKey{int}$}
          \RightLabel{\twRule{T-Add}}\BinaryInfC{$\Gamma_{1} \vdash \twCode{x} + 1 : \twKey{int}$}
        \DisplayProof
        \end{twPiece}

        \begin{twFlow}{3.2em}{1em}{\textnormal{where}}{}
          \mbox{$\Gamma_{1} = \emptyset[\twCode{x} \mapsto \twKey{int}]$}
        \end{twFlow}
    "#]],
    );
}

#[test]
fn a_proof_is_set_in_typst() {
    check_sets(
        "typst",
        &["check", "-e", "int x; x := 1"],
        expect![[r##"
            #tw-lines(1em, true,
              (none, $#tw-code("int x; x := 1")$),
            )

            #tw-piece(none,
              tw-infer($#tw-rule("T-Decl")$, $\∅ ⊢ #tw-key("int") thick #tw-code("x")\; thick #tw-code("x") ≔ 1$, (
                $#tw-code("x") ∉ #tw-text("scope")\(\∅\)$,
                tw-infer($#tw-rule("T-Assign")$, $Γ_(1) ⊢ #tw-code("x") ≔ 1$, (
                  $Γ_(1)\(#tw-code("x")\) = #tw-key("int")$,
                  tw-infer($#tw-rule("T-Int")$, $Γ_(1) ⊢ 1 : #tw-key("int")$),
                  $#tw-key("int") = #tw-key("int")$,
                )),
              )),
            )

            #tw-flow(3.2em, 1em, $#tw-text("where")$, none,
              $Γ_(1) = \∅\[#tw-code("x") ↦ #tw-key("int")\]$,
            )
        "##]],
    );
}

#[test]
fn a_failure_is_marked_and_the_rest_left_out() {
    check_sets(
        "latex",
        &["derive", "x:int |- x + true : ?", "--failures"],
        expect![[r#"
        \begin{twPiece}{}
        \begin{prooftree}[twhile]
              \hypo{\vdots}
            \infer1[{\twRule{T-Var}}]{\Gamma_{1} \vdash \twCode{x} : \twKey{int}}
            \infer0[{\twRule{T-True}}]{\twFail{\Gamma_{1} \vdash \twKey{true} : \twKey{bool}\;\;\twFail{\textnormal{$\mbox{\ding{55}}$\ needs\ }}\twKey{int}}}
          \infer2[{\twRule{T-Add}}]{\Gamma_{1} \vdash \twCode{x} + \twKey{true} : \twFail{\textnormal{?}}}
        \end{prooftree}
        \end{twPiece}

        \begin{twFlow}{3.2em}{1em}{\textnormal{where}}{}
          \mbox{$\Gamma_{1} = \emptyset[\twCode{x} \mapsto \twKey{int}]$}
        \end{twFlow}
    "#]],
    );
}

#[test]
fn an_exercise_has_holes_and_not_the_answer() {
    for format in FORMATS {
        let out = twhile(&["check", "-e", "int x; x := 1", "--blank=1", "--format", format]).out;
        assert!(out.contains("T-Decl") && !out.contains("T-Assign"), "{format}");
    }
    assert!(fragment("latex", &["check", "-e", "skip", "--blank=0"]).contains(r"\twRule{?}"));
}

#[test]
fn at_and_depth_choose_the_steps() {
    for format in FORMATS {
        let choice = ["check", "examples/factorial.tw", "--at=7", "--depth=2", "--format", format];
        let out = twhile(&choice).out;
        let shown = ["T-Decl", "T-Assign", "T-Mul", "T-Var"].map(|rule| out.contains(rule));
        assert_eq!(shown, [false, true, true, false], "{format}");

        let seen = twhile(&["check", "-e", "skip", "--at=9", "--format", format]);
        assert_eq!((seen.status, &*seen.out), (2, ""));
    }
}

#[test]
fn markup_in_a_program_stays_text() {
    let program = ["check", "--rules", AWKWARD, "-e", r#"{ a_b \ "%$#{}&^~--\n" }"#, "--depth=1"];
    check_sets(
        "latex",
        &program,
        expect![[r#"
            \begin{twLines}{1em}{10000}
            \twLine{}{\twCode{\{\ a\_b\ \textbackslash{}\ \textquotedbl{}\%\$\#\{\}\&\textasciicircum{}\textasciitilde{}-\kern0pt-\textbackslash{}n\textquotedbl{}\ \}}}
            \end{twLines}

            \begin{twPiece}{}
            \begin{prooftree}[twhile]
                \hypo{\vdots}
              \infer1[{\twRule{T\&Braces\textasciicircum{}\textasciitilde{}}}]{\emptyset \vdash \{\;\twCode{a\_b}\;\backslash\;\twCode{\textquotedbl{}\%\$\#\{\}\&\textasciicircum{}\textasciitilde{}-\kern0pt-\textbackslash{}n\textquotedbl{}}\;\} : \$\;\twKey{a\_type}}
            \end{prooftree}
            \end{twPiece}
        "#]],
    );
    check_sets(
        "typst",
        &program,
        expect![[r##"
            #tw-lines(1em, true,
              (none, $#tw-code("{ a_b \\ \"%$#{}&^~--\\n\" }")$),
            )

            #tw-piece(none,
              tw-infer($#tw-rule("T&Braces^~")$, $\∅ ⊢ \{ thick #tw-code("a_b") thick #tw-sign($\\$) thick #tw-code("\"%$#{}&^~--\\n\"") thick \} : #tw-sign($\$$) thick #tw-key("a_type")$, (
                $#tw-sign($⋮$)$,
              )),
            )
        "##]],
    );
}

#[test]
fn a_page_has_no_tag_of_the_user() {
    let page = twhile(&["check", "--rules", AWKWARD, "tests/typeset/awkward.odd", "--format=html"]);
    assert_eq!(page.out.matches("</script").count(), 2);
    assert!(!page.out.contains("<!--") && !page.out.contains("://"));
    assert_eq!(parts(&page.out)[0]["source"], include_str!("awkward.odd"));
}

#[test]
fn a_page_counts_places_as_javascript_does() {
    let page = twhile(&["check", "-e", "/*🙂합*/skip", "--format=html"]).out;
    assert_eq!(parts(&page)[0]["steps"][0]["span"], serde_json::json!([7, 11]));
}

#[test]
fn only_text_that_needs_it_asks_for_another_engine() {
    let first_line = |program| {
        twhile(&["check", "-e", program, "--format=latex"]).out.lines().next().unwrap().to_owned()
    };
    assert_eq!(first_line("int 합계"), "% !TEX program = xelatex");
    assert_eq!(first_line("int größe; int αβ // 합계"), r"\documentclass{article}");
}

#[test]
fn a_subscript_in_a_rule_name_needs_no_other_engine() {
    let sheet = twhile(&["rules", "examples/relations/deduction.rules", "--format", "latex"]).out;
    assert!(sheet.starts_with(r"\documentclass") && sheet.contains(r"{$\land$E$_1$}"), "{sheet}");
}

#[test]
fn one_preamble_serves_every_fragment_and_loads_no_font_package() {
    for (format, package) in [("latex", "ebproof"), ("bussproofs", "bussproofs")] {
        let preamble = |arguments: &[&str]| {
            let out = twhile(&[arguments, &["--fragment", "--format", format]].concat()).out;
            let lines = out.lines().filter_map(|line| line.strip_prefix("%   "));
            lines.map(str::to_owned).collect::<Vec<_>>()
        };
        let ascii = preamble(&["check", "-e", "int x"]);
        assert_eq!(ascii, preamble(&["check", "-e", "int 합계"]));
        assert_eq!(ascii, preamble(&["rules", "ml"]));

        let loads: Vec<_> = ascii.iter().filter(|line| line.contains(r"\usepackage")).collect();
        assert_eq!(loads, [&format!(r"\usepackage{{{package}}}")]);
    }
}

#[test]
fn several_files_make_one_document() {
    let files = [("a_1.tw", "skip"), ("b.tw", "int"), ("c.tw", "x := 1")];
    let document = |format| {
        let seen = twhile_with(&files, &["check", "a_1.tw", "b.tw", "c.tw", "--format", format]);
        assert_eq!(seen.status, 1);
        seen.out
    };
    let latex = document("latex");
    assert_eq!(latex.matches(r"\begin{document}").count(), 1);
    assert!(latex.contains(r"{a\_1.tw}") && latex.contains("{c.tw}") && !latex.contains("b.tw"));
    assert_eq!(document("typst").matches("#set page").count(), 1);
    let verdicts: Vec<Value> =
        parts(&document("html")).iter().map(|part| part["verdict"].clone()).collect();
    assert_eq!(verdicts, ["accepted", "rejected", "rejected"]);
}

#[test]
fn a_program_that_does_not_parse_gives_no_paper() {
    let seen = twhile(&["check", "-e", "int", "--format=latex"]);
    assert_eq!((seen.status, &*seen.out), (1, ""));
}

#[test]
fn a_run_prints_nothing_but_the_document() {
    let out = twhile(&["run", "examples/gcd.tw", "--derivation", "--format=latex"]).out;
    assert!(out.starts_with("\\documentclass") && out.ends_with("\\end{document}\n"));
}

#[test]
fn a_smaller_page_takes_more_pieces() {
    let pieces = |size| {
        let out = twhile(&["check", "examples/prime.tw", "--format=latex", size]).out;
        out.matches(r"\begin{twPiece}").count()
    };
    let counts = ["--page=a4", "--page=slide", "--width=40"].map(pieces);
    assert!(counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
}

#[test]
fn bussproofs_joins_premises_past_its_five() {
    let program = "all_of({x}, {x}, {x}, {x}, {x}, {x}, {x})";
    let out = fragment("bussproofs", &["check", "--rules", AWKWARD, "-e", program]);
    assert!(out.contains(r"\twJoin\twJoin\RightLabel{\twRule{T-All}}\QuinaryInfC"), "{out}");
}

#[test]
fn a_sheet_has_the_grammar_and_the_provisos() {
    let rules = "language L\nsyntax\n  term t ::= a | b | c\ncheck t ok\njudgment t ok\n\n\
        --- A\na ok\n\n--- B\nb ok\n\n--- Rest unless A, B\nt ok\n";
    let seen =
        twhile_with(&[("l.rules", rules)], &["rules", "l.rules", "--format=latex", "--fragment"]);
    expect![[r#"
        \twTitle{\twKey{L}}

        \begin{twFlow}{4.45em}{0.4em}{\textnormal{term}\;}{t\;\;}
          \mbox{${:}{:=}\;\twKey{a}$}\and
          \mbox{$|\;\;\twKey{b}$}\and
          \mbox{$|\;\;\twKey{c}$}
        \end{twFlow}

        \twHeading{t\;\textnormal{ok}}

        \begin{twRules}
        \mbox{\begin{prooftree}[twhile]
          \infer0[{\twRule{A}}]{\twKey{a}\;\textnormal{ok}}
        \end{prooftree}}\and
        \mbox{\begin{prooftree}[twhile]
          \infer0[{\twRule{B}}]{\twKey{b}\;\textnormal{ok}}
        \end{prooftree}}\and
        \mbox{\begin{prooftree}[twhile]
          \infer0[{\twRule{Rest}\;\twRule{(unless}\;\twRule{A,}\;\twRule{B)}}]{t\;\textnormal{ok}}
        \end{prooftree}}
        \end{twRules}
    "#]]
    .assert_eq(seen.out.split_once("\n\n").expect(&seen.err).1);
}

#[test]
fn options_that_a_format_lacks_are_refused() {
    let refusals = [
        &["check", "-e", "skip", "--fragment"][..],
        &["rules", "--format=html", "--page=slide"],
        &["rules", "--format=json"],
    ]
    .map(twhile);
    assert!(refusals.iter().all(|seen| seen.status == 2 && seen.out.is_empty()));
    expect![[r#"
        error: `--fragment` needs `--format latex`, `bussproofs` or `typst`
        error: `--page` needs `--format latex`, `bussproofs` or `typst`
        error: a rule sheet has no JSON form; `--source` prints the rule file itself
    "#]]
    .assert_eq(&refusals.map(|seen| seen.err).concat());
}

#[test]
fn output_grows_linearly_with_length_and_depth() {
    let long =
        |count: usize| (0..count).map(|index| format!("int x{index}; {{ int y }};")).collect();
    let deep = |count: usize| format!("{}skip{}", "{ int x; ".repeat(count), "}".repeat(count));
    for program in [long as fn(usize) -> String, deep] {
        for format in FORMATS {
            let [small, large] = [500, 5_000].map(|count| {
                let seen = twhile_with(
                    &[("a.tw", program(count))],
                    &["check", "a.tw", "--format", format],
                );
                assert_eq!(seen.status, 0, "{}", seen.err);
                seen.out.len()
            });
            assert!(5 * small < large && large < 13 * small, "{format}: {small}, then {large}");
        }
    }
}

#[test]
fn ebproof_gets_a_count_of_two_digits_as_one_argument() {
    let program = format!("int main() {{ {} }}", "putLn(); ".repeat(10));
    let latex = fragment("latex", &["check", "--rules", "minic", "-e", &program]);
    assert!(latex.contains(r"\infer{10}["), "{latex}");
    let seen = twhile_with(
        &[("a.tex", &latex), ("a.mc", &program)],
        &["verify", "a.tex", "--against", "a.mc"],
    );
    assert_eq!(seen.status, 0, "{seen:?}");
}
