//! Large programs and large types. The sizes are such that quadratic work would not go unnoticed.

use crate::{ml, type_of};

/// `count` lines, of which each but the first has `$` for its own number and `#` for the last's.
fn chain(first: &str, line: &str, count: usize) -> String {
    let line = |index: usize| {
        line.replace('$', &index.to_string()).replace('#', &(index - 1).to_string()) + "\n"
    };
    format!("{first}\n") + &(1..count).map(line).collect::<String>()
}

#[test]
fn ten_thousand_nested_lets_are_inferred() {
    let program = chain("let f0 x = x in", "let f$ x = f# (f0 x) in", 10_000) + "f9999";
    assert_eq!(type_of(&program), "'a -> 'a");
}

#[test]
fn the_proof_grows_linearly() {
    let bytes = |count| {
        let program = chain("let x0 = [] in", "let x$ = [x#] in", count).replace("[]", "1") + "1";
        ml(&["check"], &program).out.len()
    };
    let (small, large) = (bytes(500), bytes(2_000));
    assert!(small > 0 && large < 5 * small, "{small} and {large} bytes");
}

#[test]
fn a_deep_type_is_not_walked_at_each_level() {
    let depth = 50_000;
    let nested = "[".repeat(depth) + &"]".repeat(depth);
    let grown = chain("fun x0 ->", "let x$ = [x#] in", depth) + "1";
    for program in [nested, grown] {
        assert_eq!(ml(&["check", "-q"], &program).status, 0);
    }
}

#[test]
fn a_type_that_doubles_is_refused() {
    let parameters = chain("fun x0", "x$", 60) + "->";
    for program in [
        chain("let x0 = 1 in", "let x$ = (x#, x#) in", 60) + "x59",
        chain("let f0 x = (x, x) in", "let f$ x = f# (f# x) in", 60) + "f59",
        // No one step here sees more than three constructors.
        chain(&parameters, "let u = [x#; (x$, x$)] in", 60) + "1",
    ] {
        let seen = ml(&["check"], &program);
        assert_eq!((seen.status, seen.out.as_str()), (2, ""));
        assert!(seen.err.contains("a type has more than 100,000 constructors"), "{}", seen.err);
    }
}
