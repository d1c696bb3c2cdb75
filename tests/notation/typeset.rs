//! Handouts and proofs as a book sets them. `.ci/checks` compiles the same sheet.

use crate::common::rules::Rules;

fn signs() -> Rules {
    Rules::at("tests/typeset/signs.rules")
}

#[test]
fn the_star_of_a_closure_is_a_superscript_in_rules_and_in_proofs() {
    for (format, closure) in [
        ("latex", r"\longrightarrow^{*}"),
        ("bussproofs", r"\longrightarrow^{*}"),
        ("typst", "scripts(⟶)^(*)"),
        ("html", r#"⟶","u∗""#),
    ] {
        for (command, subject) in [("rules", ""), ("derive", "□ -->* □")] {
            let text = signs().output(&format!("{command} --format {format}"), subject);
            assert!(text.contains(closure), "{text}");
        }
    }
}

#[test]
fn pdflatex_has_the_signs_of_textbooks() {
    let text = signs().output("rules --format latex", "");
    assert!(!text.contains("xelatex"), "{text}");
    for sign in [r"\mathcal{A}", r"\mathcal{B}", r"\mathbb{Q}", r"\setminus", "S_{12}"] {
        assert!(text.contains(sign), "{sign}");
    }
}

#[test]
fn a_proviso_stands_by_the_name_and_not_among_the_premises() {
    let text = signs().output("rules --format latex", "");
    assert!(text.contains(r"\infer2[{\twRule{Plus}\;\twRule{(unless}\;\twRule{Same)}}]"), "{text}");
}

#[test]
fn a_handout_keeps_the_parentheses_of_its_rules() {
    let conclusion = "(e₁ + e₂) + f(e₁, (e₂ + e₃)) + g((e₁)) + g(e₂) ⇓ e₁ + e₂ + (f())";
    let rules = Rules(format!(
        "syntax\n  expression e ::= 0 | e + e | f(es) | g(e)\n  arguments es ::= ε | e, es @list\n\
         precedence\n  left +\njudgment e ⇓ e′  gives e′\n\n─── Sum\n{conclusion}"
    ));
    let text = rules.output("rules", "");
    assert!(text.contains(conclusion), "{text}");
}
