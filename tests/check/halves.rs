//! A large program is checked by two threads, which must find what one finds.

use twhile::{Arena, Keep, Language, Session, Source, Verdict};

/// The verdict, the messages, and whether two threads found them. A check that records its
/// derivation is never split.
fn check(language: &Language, lines: &[&str]) -> (Verdict, Vec<String>, bool) {
    // Each line stays in its half, and the whole is large.
    let source = Source::new("large", lines.join(&" ".repeat(300_000 / (lines.len() - 1))));
    let [(verdict, messages, is_split), whole] = [Keep::Verdict, Keep::Derivation].map(|keep| {
        let arena = Arena::new();
        let report = Session::new(language, &arena).check(&source, keep);
        let messages: Vec<String> = report.diagnostics.iter().map(ToString::to_string).collect();
        (report.verdict, messages, report.is_split)
    });
    assert_eq!((verdict, messages.clone(), false), whole, "{lines:?}");
    (verdict, messages, is_split)
}

fn extended(rules: &str) -> Language {
    Language::load(Source::new("test.rules", format!("extends twhile\n{rules}"))).unwrap()
}

#[test]
fn a_fault_is_found_wherever_it_stands() {
    let twhile =
        ["int x;", "x := 1;", "while true do {", "bool b;", "b := true;", "}", "x := 2;", "skip"];
    let minic = ["int x;", "void f() {", "x = 1;", "}", "int main() {", "f();", "x = 2;", "}"];
    for (name, lines, fault) in
        [("twhile", twhile, "y := 1; "), ("twhile-plus", twhile, "y := 1; "), ("minic", minic, "")]
    {
        let language = Language::shipped(name).unwrap();
        assert_eq!(check(&language, &lines), (Verdict::Accepted, Vec::new(), true), "{name}");
        for at in 0..lines.len() {
            let wrong = fault.to_owned() + &lines[at].replace("x =", "y =").replace("f();", "g();");
            let mut program = lines;
            program[at] = &wrong;
            let (_, messages, is_split) = check(&language, &program);
            assert_eq!(messages.len(), usize::from(wrong != lines[at]));
            // Only a fault in the second half has one thread start again.
            assert!(is_split || at >= lines.len() / 2, "{program:?}");
        }
    }
}

#[test]
fn faults_in_both_halves_and_between_them_are_each_reported_once() {
    let lines = ["int x; x := true;", "int x;", "y := 1"];
    assert_eq!(check(&Language::shipped("twhile").unwrap(), &lines).1.len(), 3);
}

#[test]
fn a_phrase_of_one_half_is_checked_where_the_other_uses_it() {
    let macros = extended(
        "syntax\n  type τ ::= macro { S } @internal\n  statement S ::= define x { S } | expand x\n\n\
         Γ[x ↦ macro { S₁ }] ⊢ S₂\n--- T-Define\nΓ ⊢ define x { S₁ }; S₂\n\n\
         Γ(x) = macro { S }   Γ ⊢ S\n--- T-Expand\nΓ ⊢ expand x\n\n\
         Γ ⊢ S₁   Γ ⊢ S₂\n--- T-Seq unless T-Decl, T-Define\nΓ ⊢ S₁; S₂\n",
    );
    let outcome = |declaration| check(&macros, &["define m { x := 1 };", declaration]);
    assert_eq!(outcome("int x; expand m"), (Verdict::Accepted, Vec::new(), true));
    assert_eq!(outcome("bool x; expand m").0, Verdict::Rejected);
}

#[test]
fn a_rule_that_waits_for_a_failure_sees_it_in_either_half() {
    let fallback = extended(
        "syntax\n  statement S ::= try { S } or { S }\n\n\
         Γ ⊢ S₁\n--- T-Try\nΓ ⊢ try { S₁ } or { S₂ }\n\n\
         Γ ⊢ S₂\n--- T-Or after T-Try\nΓ ⊢ try { S₁ } or { S₂ }\n",
    );
    let outcome = |second| check(&fallback, &["try { x := 1 }", second]);
    assert_eq!(outcome("or { skip }"), (Verdict::Accepted, Vec::new(), true));
    assert_eq!(outcome("or { y := 1 }").0, Verdict::Rejected);
}
