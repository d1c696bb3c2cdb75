//! `@internal`, `@true` and `@false`.

use crate::check;
use crate::common::twhile_with;

/// Programs are terms `t` of this grammar, and all are accepted.
fn check_internal(grammar: &str, written: &str, refused: &str) {
    let rules = format!("syntax\n{grammar}\ncheck t ok\njudgment t ok\n\n--- Ok\nt ok\n");
    assert_eq!(check(&rules, written).status, 0, "{}", check(&rules, written).err);
    let seen = check(&rules, refused);
    assert!(seen.status == 1 && seen.err.contains("error[syntax]"), "{grammar}\n{}", seen.err);

    let generate = ["generate", "--rules", "my.rules", "--seed", "1", "--count", "50"];
    let generated = twhile_with(&[("my.rules", &rules)], &generate);
    assert_eq!((generated.status, generated.out.lines().count()), (0, 50), "{}", generated.err);
    let files: Vec<_> =
        generated.out.lines().enumerate().map(|(index, text)| (index.to_string(), text)).collect();
    let mut files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), *text)).collect();
    let mut arguments = vec!["check", "--quiet", "--rules", "my.rules"];
    arguments.extend(files.iter().map(|(name, _)| name));
    files.push(("my.rules", &rules));
    assert_eq!(twhile_with(&files, &arguments).err, "");
}

#[test]
fn no_program_has_an_internal_alternative_of_any_kind() {
    for (grammar, written, refused) in [
        ("  l ::= INTEGER\n  t ::= unit | l @internal", "unit", "3"),
        ("  l ::= INTEGER\n  t ::= ref l | box t | l @internal", "box ref 3", "box 3"),
        ("  l ::= here\n  v ::= unit | l @internal\n  t ::= v | box t", "box unit", "box here"),
        ("  t ::= unit | INTEGER @internal", "unit", "-3"),
        ("  t ::= unit | STRING @internal", "unit", "\"s\""),
        ("  x ::= NAME @internal | it\n  t ::= get x", "get it", "get y"),
        ("  o ::= ε @internal | some\n  t ::= [o]", "[some]", "[]"),
        ("  ts ::= ε @internal | t, ts @list\n  t ::= unit | [ts]", "[unit, unit]", "[]"),
        ("  ts ::= none | t, ts @list @internal\n  t ::= unit | [ts]", "[none]", "[unit]"),
        ("  t ::= unit | t; t @sequence @internal", "unit", "unit; unit"),
        ("  t ::= unit | (t) @group @internal", "unit", "(unit)"),
        ("  v ::= unit | hole\n  t ::= box v | hole @internal", "box hole", "hole"),
        (
            "  ⊕ ::= + | * @internal\n  t ::= u | t ⊕ t | (t) @group\nprecedence\n  left + *",
            "u + u",
            "u * u",
        ),
        (
            "  l ::= here\n  t ::= unit | l @internal\nspellings\n  at it means here",
            "unit",
            "at it",
        ),
    ] {
        check_internal(grammar, written, refused);
    }
}

#[test]
fn rules_still_write_an_internal_alternative() {
    let rules = "syntax\n  l ::= INTEGER\n  t ::= new | l @internal\n\
                 check t ⇓ t′\nrun t ⇓ t′\njudgment t ⇓ t′   gives t′\n\n--- New\nnew ⇓ 0\n";
    let seen = twhile_with(&[("my.rules", rules)], &["run", "--rules", "my.rules", "-e", "new"]);
    assert_eq!((&*seen.out, &*seen.err), ("0\n", ""));
}

/// A language of comparisons, whose results have the sort `gives`.
fn run_comparison(booleans: &str, gives: &str, program: &str) -> String {
    let rules = format!(
        "syntax\n  n ::= INTEGER\n  β ::= {booleans}\n  v ::= n | β\n  e ::= n <= n\n\
         check e ⇓ {gives}\nrun e ⇓ {gives}\njudgment e ⇓ {gives}   gives {gives}\n\n\
         --- Le\nn₁ <= n₂ ⇓ ⟦n₁ ≤ n₂⟧\n"
    );
    let seen = twhile_with(&[("my.rules", rules)], &["run", "--rules", "my.rules", "-e", program]);
    assert_eq!(seen.status, if seen.out.is_empty() { 2 } else { 0 });
    seen.out + &seen.err
}

#[test]
fn a_comparison_gives_the_marked_constants() {
    for (booleans, yes, no) in [
        ("True @true | False @false", "True\n", "False\n"),
        ("no @false | yes @Yes @true", "yes\n", "no\n"),
        ("tt @true | ff @false | true | false", "tt\n", "ff\n"),
        ("true | false | tt @true | ff @false", "tt\n", "ff\n"),
        ("true | false", "true\n", "false\n"),
    ] {
        for gives in ["v", "β"] {
            assert_eq!(run_comparison(booleans, gives, "1 <= 2"), yes);
            assert_eq!(run_comparison(booleans, gives, "2 <= 1"), no);
        }
    }
}

#[test]
fn a_comparison_with_nothing_to_give_is_refused_at_load() {
    for booleans in ["True | False", "True @true | False", "true | nil"] {
        for gives in ["v", "β"] {
            let said = run_comparison(booleans, gives, "1 <= 2");
            assert!(said.contains("this comparison needs constants for true and false"), "{said}");
            assert!(said.contains("my.rules:11:13") && said.contains("True @true | False @false"));
        }
    }
}

#[test]
fn only_a_constant_can_be_true() {
    for booleans in ["n @true", "INTEGER @true", "is n @true", "both @true @false"] {
        assert!(run_comparison(booleans, "v", "1 <= 2").contains("needs a constant of its own"));
    }
}
