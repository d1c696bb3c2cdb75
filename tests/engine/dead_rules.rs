//! A rule that can never apply is reported, and no advice makes one.

use crate::common::rules::Rules;

/// The rules that the loader says can never apply.
fn dead(rules: &str) -> Vec<String> {
    let head = "language Dead\nsyntax\n  numeral n ::= INTEGER\n  value v ::= n | nil
  term e ::= v | pair(e, e) | box(e)\njudgment e ok";
    let warnings = Rules::new(head).and(rules).errors("rules --message-format short", "", 0);
    let name = |line: &str| Some(line.strip_suffix(" can never apply")?.rsplit(' ').next()?.into());
    warnings.lines().filter_map(name).collect()
}

#[test]
fn a_rule_that_gives_way_to_a_more_general_one_is_reported() {
    for (general, special) in [
        ("e", "nil"),
        ("e", "box(e)"),
        ("v", "n"),
        ("n", "0"),
        ("pair(e₁, e₂)", "pair(e, e)"),
        ("box(pair(v, e))", "box(pair(nil, box(e)))"),
        ("box(e)", "box(e₁)"),
    ] {
        let rules = |first, second| format!("--- A\n{first} ok\n\n--- B   unless A\n{second} ok");
        assert_eq!(dead(&rules(general, special)), ["B"], "{special}");
        assert_eq!(dead(&rules(special, general)).is_empty(), special != "box(e₁)", "{special}");
    }
}

#[test]
fn a_rule_after_one_that_cannot_fail_is_reported() {
    assert_eq!(dead("--- A\nbox(e) ok\n\n--- B   after A\nbox(nil) ok"), ["B"]);
    assert!(dead("e ok\n--- A\nbox(e) ok\n\n--- B   after A\nbox(nil) ok").is_empty());
}

#[test]
fn a_rule_that_several_others_cover_between_them_is_reported() {
    let rules = "--- A\nbox(n) ok\n\n--- B\nbox(nil) ok\n\n--- C   unless A, B\nbox(v) ok";
    assert_eq!(dead(rules), ["C"]);
    assert!(dead(&rules.replace("box(v)", "box(e)")).is_empty());
    assert!(dead(&rules.replace("box(n)", "box(0)")).is_empty());
    let rules = |pair| {
        format!(
            "--- A\nv ok\n\n--- B\nbox(e) ok\n\n--- C\n{pair} ok\n\n--- D   unless A, B, C\ne ok"
        )
    };
    assert_eq!(dead(&rules("pair(e₁, e₂)")), ["D"]);
    assert!(dead(&rules("pair(e, e)")).is_empty() && dead(&rules("pair(v, e)")).is_empty());
}

#[test]
fn the_advice_for_an_overlap_leaves_the_special_rule_alive() {
    let (general, special) = ("0 < 1\n--- General\ne ok", "--- Special\nbox(e) ok");
    for (first, second) in [(general, special), (special, general)] {
        let head = "language Dead\nsyntax\n  numeral n ::= INTEGER\n  term e ::= n | box(e)\njudgment e ok";
        let error = Rules::new(head).and(first).and(second).errors("rules", "", 2);
        assert!(error.contains("unless Special") && error.contains("`relation`"), "{error}");
        assert!(!error.contains("unless General"), "{error}");
    }
}
