//! A phrase prints with the brackets that a person needs, and is read with or without them.

use twhile::term::Term;
use twhile::{Arena, Language, Session, Source};

fn printed(language: &Language, program: &str) -> String {
    let arena = Arena::new();
    let mut session = Session::new(language, &arena);
    let tree = session.parse(&Source::new("p", program)).expect(program);
    session.printer().text(&Term::Phrase(tree))
}

/// Each case is a program, then how it prints unless that is as written.
fn check_prints(language: &Language, cases: &[&[&str]]) {
    for case in cases {
        let expected = case[case.len() - 1];
        case.iter().for_each(|program| assert_eq!(printed(language, program), expected));
    }
}

fn shipped(name: &str) -> Language {
    Language::shipped(name).unwrap()
}

#[test]
fn an_infix_phrase_after_a_prefix_symbol() {
    check_prints(
        &shipped("twhile"),
        &[
            &["b := !a = b", "b := !(a = b)"],
            &["b := !!a + 1 <= b && c", "b := !!(a + 1 <= b) && c"],
            &["b := (!a) = b"],
            &["b := (!a) && b", "b := !a && b"],
        ],
    );
    check_prints(&shipped("twhile-plus"), &[&["b := !(a != b) || -p.x < -a[0]"]]);
    check_prints(&shipped("minic-snippet"), &[&["b = !a == b;"], &["b = !(a == b);"]]);
}

#[test]
fn a_tuple() {
    check_prints(
        &shipped("ml"),
        &[
            &["fun n -> n, n", "fun n -> (n, n);;"],
            &["if a then 1, 2 else (3, 4)", "if a then (1, 2) else (3, 4);;"],
            &["[1, 2; 3, 4]", "[(1, 2); (3, 4)];;"],
            &["match p with a, b -> f (a, (b, 1))", "match p with (a, b) -> f (a, (b, 1));;"],
            &["(f x) y", "f x y;;"],
        ],
    );
}

#[test]
fn slots_side_by_side() {
    check_prints(
        &shipped("twhile-classic"),
        &[
            &["if x = y { y := x } { x := y }", "if (x = y) (y := x) (x := y)"],
            &["while x <= 1 do x := x + 1", "while (x ≤ 1) x := x + 1"],
            &["if (b) skip skip", "if b skip skip"],
            &["if (x = y) y := x x := y", "if x = y then y := x else x := y"],
        ],
    );
}

#[test]
fn in_a_grammar_with_a_sort_for_each_level() {
    let rules = "
syntax
  name x ::= NAME
  atom a ::= x | (e) @group
  comparison c ::= a | a < a
  expression e ::= c | ~c | not c | repeat c a
check e ok
judgment e ok

--- Ok
e ok
";
    check_prints(
        &Language::load(Source::new("levels.rules", rules)).unwrap(),
        &[&["~p < q", "~(p < q)"], &["not p < q"], &["repeat p < q r", "repeat (p < q) r"]],
    );
}
