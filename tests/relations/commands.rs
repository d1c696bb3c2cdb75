//! Every command takes relations, and every format prints their proofs.

use expect_test::expect;

use crate::common::rules::Rules;
use crate::{example, systems};

#[test]
fn check_and_run_search() {
    let subtyping = example("subtyping");
    subtyping.proves("check", &["(λf:Bool → Top. f true) (λx:Top. false)"]);
    subtyping.refutes("check", &["true true", "λx:Bool. y", "λx:Top. if x then x else x"]);
    subtyping.prints("run", &[("(λx:Top. x) (if true then false else true)", "false")]);
    subtyping.proves("run --derivation", &["(λx:Top. x) true"]);
    systems::choice().prints("run", &[("even((1 or 2) + (4 or 6 + 0)) + even(1 or 0)", "6")]);
    systems::choice().refutes("run", &["even(1 or 3)"]);
}

#[test]
fn a_judgment_may_ask_a_relation_as_a_test() {
    let rules = systems::choice()
        .and("judgment e can n\n\ne ⇓ n\n--- Can\ne can n")
        .and("judgment e is n   gives n\n\ne ⇓ 0\n--- Yes\ne is 1\n\n--- No   after Yes\ne is 0");
    rules.proves("derive", &["1 or 2 can 2", "1 or 0 is 1", "1 or 2 is 0"]);
    rules.refutes("derive", &["1 or 2 can 3", "1 or 0 is 0"]);
    assert_eq!(rules.wrong_line("1 or 0 is 0   by No"), 1);
}

#[test]
fn generated_programs_are_well_typed_and_sound() {
    let rules = example("subtyping");
    let programs = rules.output("generate --seed 1 --count 5 --size 5", "");
    assert_eq!(programs.lines().count(), 5);
    rules.proves("check", &Vec::from_iter(programs.lines()));
    assert!(rules.output("soundness --seed 1 --tests 100", "").starts_with("No counterexample"));
}

#[test]
fn a_seed_gives_one_program_on_every_machine() {
    let program = |rules: Rules| rules.output("generate --seed 7 --count 1 --size 6", "");
    expect![[r#"
        if 3 - 7 = 5 then if 5 = 2 + 2 then int x else bool x else skip; int x; { x := 10; x := x }; int y
    "#]]
    .assert_eq(&program(Rules::new("extends twhile")));
    expect![[r#"
        λx:Top. (if true then λy:Bool. true else λy:Bool. y) (if false then (λy:Top. false) x else if false then false else false)
    "#]].assert_eq(&program(example("subtyping")));
}

#[test]
fn the_sheet_says_which_forms_are_relations() {
    let rules = example("less").and("judgment n zero\n\n--- Zero\nZ zero");
    expect![[r#"
        Less

        number  n ::= Z | S(n)


        n₁ < n₂   (relation)
        ════════════════════

                           n₁ < n₂    n₂ < n₃
        ──────── L-Succ    ────────────────── L-Trans
        n < S(n)                n₁ < n₃


        n zero
        ══════

        ────── Zero
        Z zero
    "#]]
    .assert_eq(&rules.output("rules", ""));
    for format in ["latex", "bussproofs", "typst", "html"] {
        let sheet = |rules: &Rules| rules.output(&format!("rules --format {format}"), "");
        let count = |rules: &Rules| sheet(rules).matches("relation").count();
        assert_eq!(count(&rules), count(&Rules::new("extends twhile")) + 1, "{format}");
    }
}

#[test]
fn only_the_commands_that_need_a_line_ask_for_it() {
    let less = example("less");
    for (command, line) in [
        ("check", "`check`"),
        ("generate", "`check`"),
        ("soundness", "`run`"),
        ("ast", "`check`"),
        ("symbols", "`check`"),
        ("run", "`run`"),
        ("lint", "`lint`"),
    ] {
        let error = less.errors(command, "Z", 2);
        assert!(error.contains("Less has no") && error.contains(line), "{command}\n{error}");
    }
    assert_eq!(less.errors("rules", "", 0), "");
    less.output("verify --against Z<S(Z)", "Z < S(Z)   by L-Succ");
    less.errors("verify --against Z<S(S(Z))", "Z < S(Z)   by L-Succ", 1);
}

#[test]
fn every_format_prints_a_searched_proof_and_what_it_assumes() {
    let twhile = Rules::new("extends twhile");
    for format in ["tree", "outline", "latex", "bussproofs", "typst", "html", "json"] {
        let command = format!("derive --format {format}");
        let proof = example("less").output(&command, "Z < S(S(Z))");
        assert!(proof.contains("Trans") && proof.contains("Succ"), "{proof}");
        let both = systems::choice().output(&format!("{command} --all --derivation"), "1 or 2 ⇓ ?");
        assert!(both.contains("Left") && both.contains("Right"), "{both}");
        let general = twhile.output(&command, "Γ ⊢ zork + 1 : int");
        let (_, assumed) = match format {
            "json" => general.rsplit_once("definitions").unwrap(),
            "html" => general.split_once("application/json").unwrap(),
            _ => general.rsplit_once("where").unwrap(),
        };
        assert!(assumed.contains("zork") && assumed.contains("int"), "{general}");
    }
}
