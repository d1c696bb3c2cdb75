//! One line a step, with its rule and its redex.

use expect_test::expect;

use crate::common::{twhile, twhile_with};
use crate::*;

#[test]
fn a_step_is_named_by_the_rule_that_contracts_its_redex() {
    let by_contexts =
        file(LAMBDA, &["Beta: E[(λx. t) v] ⟶ E[[x ↦ v]t]", "Add: E[n₁ + n₂] ⟶ E[⟦n₁ + n₂⟧]"]);
    let by_closure =
        file(LAMBDA, &[&["Context: t ⟶ t′ / E[t] ⟶ E[t′]"], &CONTRACTIONS[..]].concat());
    let by_notion = file(
        LAMBDA,
        &[
            "Context: t ⇝ t′ / E[t] ⟶ E[t′]",
            "relation t ⇝ t′   gives t′",
            "Beta: (λx. t) v ⇝ [x ↦ v]t",
            "Add: n₁ + n₂ ⇝ ⟦n₁ + n₂⟧",
        ],
    );
    for rules in [by_value(), by_contexts, by_closure, by_notion] {
        expect![[r#"
            0         (λx. {x + 1, x}) («2 + 3»)
            1  Add  ⟶ «(λx. {x + 1, x}) 5»
            2  Beta ⟶ {«5 + 1», 5}
            3  Add  ⟶ {6, 5}

            A value after 3 steps.
            exit 0
        "#]]
        .assert_eq(&seen(&rules, "trace", "(λx. {x + 1, x}) (2 + 3)"));
    }
}

#[test]
fn of_two_copies_of_a_redex_the_one_that_is_contracted_is_marked() {
    expect![[r#"
        0         «(λx. f x x) ((λy. y) z)»
        1  Beta ⟶ f («(λy. y) z») ((λy. y) z)
        2  Beta ⟶ f z («(λy. y) z»)
        3  Beta ⟶ f z z

        A normal form after 3 steps.
        exit 0
    "#]]
    .assert_eq(&seen(&full_beta(), "trace", "(λx. f x x) ((λy. y) z)"));
}

#[test]
fn the_first_rule_that_applies_is_taken_after_a_step_inside_too() {
    // The step under the application makes it a redex, which drops the endless term.
    let term = "(λz. λx. λy. y) a ((λx. x x) (λx. x x))";
    assert_eq!(summary(&full_beta(), "trace", term), ("A normal form after 2 steps.".into(), 0));
}

#[test]
fn a_configuration_may_be_written_whole_or_as_its_program() {
    for start in ["(λr. !r) (ref unit) | ∅", "(λr. !r) (ref unit)", "(\\r. !r) (ref unit) | empty"]
    {
        expect![[r#"
            0         (λr. !r) («ref unit») | ∅
            1  Ref  ⟶ «(λr. !r) 0» | {0 ↦ unit}
            2  Beta ⟶ «!0» | {0 ↦ unit}
            3  Get  ⟶ unit | {0 ↦ unit}

            A value after 3 steps.
            exit 0
        "#]]
        .assert_eq(&seen(&stores(), "trace", start));
    }
    expect![[r#"
        0        «!7» | {7 ↦ unit}
        1  Get ⟶ unit | {7 ↦ unit}

        A value after 1 step.
        exit 0
    "#]]
    .assert_eq(&seen(&stores(), "trace", "!7 | ∅[7 ↦ unit]"));
}

#[test]
fn a_new_location_is_one_choice_and_not_many() {
    let (rules, start) = (textbook("references"), "(λr:Ref Unit. !r) (ref unit) | ∅");
    assert_eq!(summary(&rules, "trace", start), ("A value after 3 steps.".into(), 0));
    assert_eq!(
        summary(&rules, "trace --all", start),
        ("4 terms and 3 steps, with 1 value.".into(), 0)
    );
}

#[test]
fn a_state_is_final_beside_a_configuration() {
    let start = "⟨x := x + 1; y := x, ∅[x ↦ 1]⟩";
    expect![[r#"
        0        ⟨«x := x + 1»; y := x, {x ↦ 1}⟩
        1  ass ⇒ ⟨«y := x», {x ↦ 2}⟩
        2  ass ⇒ {x ↦ 2, y ↦ 2}

        Final after 2 steps.
        exit 0
    "#]]
    .assert_eq(&seen(&textbook("while"), "trace", start));
}

#[test]
fn a_configuration_may_be_a_sort_of_its_own() {
    let head = "syntax\n  name x ::= NAME\n  numeral n ::= INTEGER
  statement S ::= skip | x := n | S; S\n  state s ::= x ↦ n\n  configuration γ ::= ⟨S, s⟩
precedence\n  right ;\nrelation γ → γ′   gives γ′";
    let rules = file(
        head,
        &[
            "Set: ⟨x := n, s⟩ → ⟨skip, s[x ↦ n]⟩",
            "Skip: ⟨skip; S, s⟩ → ⟨S, s⟩",
            "Seq: ⟨S₁, s⟩ → ⟨S₁′, s′⟩ / ⟨S₁; S₂, s⟩ → ⟨S₁′; S₂, s′⟩",
        ],
    );
    for start in ["a := 1; b := 2", "⟨a := 1; b := 2, ∅⟩"] {
        expect![[r#"
            0         ⟨«a := 1»; b := 2, ∅⟩
            1  Set  → ⟨«skip; b := 2», {a ↦ 1}⟩
            2  Skip → ⟨«b := 2», {a ↦ 1}⟩
            3  Set  → ⟨skip, {a ↦ 1, b ↦ 2}⟩

            Final after 3 steps.
            exit 0
        "#]]
        .assert_eq(&seen(&rules, "trace", start));
    }
    rules.prints("run", &[("a := 1; b := 2", "a = 1\nb = 2")]);
}

#[test]
fn a_label_stands_in_its_arrow_whether_or_not_it_is_an_output() {
    let [given, open] = [PROCESSES, &PROCESSES.replace("gives α P′", "gives P′")].map(|head| {
        seen(&file(head, &PROCESS_RULES), "trace", "[a!][b!]nil par ([c?]nil + [a?]nil)")
    });
    expect![[r#"
        0            «[a!][b!]nil par [c?]nil + [a?]nil»
        1  Com -tau→ «[b!]nil» par nil
        2  Act -b!→  nil par nil

        A normal form after 2 steps.
        exit 0
    "#]]
    .assert_eq(&given);
    assert_eq!(given, open);
}

#[test]
fn a_rule_that_drops_its_context_has_its_redex_in_the_hole() {
    expect![[r#"
        0               succ («(λx:Nat. raise x) 0»)
        1  E-AppAbs   ⟶ succ («raise 0»)
        2  E-Uncaught ⟶ raise 0

        Final after 2 steps.
        exit 0
    "#]]
    .assert_eq(&seen(&textbook("exceptions"), "trace", "succ ((λx:Nat. raise x) 0)"));
}

#[test]
fn a_program_gives_its_class_table_to_the_steps_of_its_term() {
    let program =
        "class A extends Object { A() { super(); } A me() { return this; } } new A().me()";
    expect![[r#"
        0              «new A().me()»
        1  E-InvkNew ⟶ new A()

        A value after 1 step.
        exit 0
    "#]]
    .assert_eq(&seen(&textbook("fj"), "trace", program));
    textbook("fj").prints("run", &[(program, "new A()")]);
}

#[test]
fn a_term_comes_from_a_file_an_option_or_an_argument() {
    let files = [("my.rules", by_value().0), ("sum.lam", "\u{feff}1 +\r\n\t2\r\n".to_owned())];
    let printed =
        |more: &[&str]| twhile_with(&files, &[&["trace", "--rules", "my.rules"], more].concat());
    assert_eq!(
        printed(&["sum.lam"]).out,
        "0        «1 + 2»\n1  Add ⟶ 3\n\nA value after 1 step.\n"
    );
    assert_eq!(printed(&["sum.lam"]), printed(&["1 + 2"]));
    assert_eq!(printed(&["sum.lam"]), printed(&["-e", "1 + 2"]));
    assert_eq!(
        printed(&["gone.lam"]).err,
        "error: cannot read `gone.lam`: there is no such file\n"
    );
    assert!(printed(&["sum.lam", "3"]).out.contains("# <text>\n\n0  3\n"));
}

#[test]
fn a_start_that_cannot_be_read_says_where() {
    let cases = ["(ref unit", "ref unit | 3", "? | ∅", "unit | μ"];
    expect![[r#"
        <text>:1:10: error[syntax]: expected a term, `)`, `:=` or `par`, found the end of the program
        exit 1
        <text>:1:12: error[syntax]: expected a store, but `3` is a location
        exit 1
        <text>:1:1: error[unknown]: a trace starts from a term that has no unknown part
        exit 1
        <text>:1:1: error[unknown]: a trace starts from a term that has no unknown part
        exit 1
    "#]].assert_eq(&cases.map(|start| seen(&stores(), "trace", start)).concat());
    let race = twhile(&["trace", "--rules", "examples/relations/race.rules", "y := x + 1"]);
    assert!(race.err.contains("this is not what stands before the arrow"), "{}", race.err);
}

#[test]
fn a_long_term_is_shortened_around_its_redex() {
    let term = format!("{}2 + 3{}", "1 + (".repeat(3000), ")".repeat(3000));
    let printed = by_value().output("trace --width 60", &term);
    let lines: Vec<&str> = printed.lines().collect();
    assert!(lines.iter().all(|line| line.chars().count() <= 60), "{printed}");
    expect![[r#"
           0        … 1 + (1 + (1 + (1 + (1 + («2 + 3»))))) …
           1  Add ⟶ … 1 + (1 + (1 + (1 + (1 + («1 + 5»))))) …
        2998  Add ⟶ 1 + (1 + («1 + 3002»))
        2999  Add ⟶ 1 + («1 + 3003»)
        3000  Add ⟶ «1 + 3004»
        3001  Add ⟶ 3005

        A value after 3,001 steps."#]]
    .assert_eq(&[&lines[..2], &lines[2998..]].concat().join("\n"));
}

#[test]
fn a_large_store_is_shortened_to_its_newest_bindings() {
    let printed = stores().ask("trace --fuel 100", "(λx. x x) (λx. (λy. x x) (ref unit))").out;
    expect![
        " 98  Beta ⟶ (λy. …) («ref unit») | {… ↦ …, 28 ↦ unit, 29 ↦ unit, 30 ↦ unit, 31 ↦ unit}"
    ]
    .assert_eq(printed.lines().nth(98).unwrap());
}

#[test]
fn the_work_of_a_step_does_not_grow_with_the_depth_of_its_redex() {
    // Each step from the root would be thousands of rules, which the fuel does not allow.
    let term = format!("fst {}0{}", "{1 + 1, ".repeat(4000), "}".repeat(4000));
    let by_contexts =
        file(LAMBDA, &["Fst: E[fst {v₁, v₂}] ⟶ E[v₁]", "Add: E[n₁ + n₂] ⟶ E[⟦n₁ + n₂⟧]"]);
    for rules in [by_value(), by_contexts] {
        assert_eq!(rules.output("run --fuel 4001", &term), "2\n");
    }
}
