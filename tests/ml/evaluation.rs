//! Running ML programs.

use crate::common::{files, twhile};
use crate::ml;

#[test]
fn a_run_prints_the_last_value() {
    for (program, value) in [
        ("let x = 1 in let f y = x + y in let x = 10 in f x", "11"),
        ("let rec fact n = if n = 0 then 1 else n * fact (n - 1);; fact 20", "2432902008176640000"),
        ("(-7 / 2, [1 <> 2; 1 > 2; 2 >= 2])", "(-3, [true; false; true])"),
        ("false && 1 / 0 = 0 || not false", "true"),
        ("let swap (a, b) = (b, a) in swap (fst (1, 2), [snd])", "([<fun>], 1)"),
        ("match (1, [2]) with a, l -> (match l with [] -> l | _ -> a :: l)", "[1; 2]"),
        ("let rec f f = f in f 3", "3"),
    ] {
        let seen = ml(&["run"], program);
        assert_eq!((seen.status, seen.out.trim_end()), (0, value), "{program}\n{}", seen.err);
    }
}

#[test]
fn a_fault_is_not_stuck() {
    for program in ["1 / 0", "4611686018427387903 + 1", "match [] with x :: _ -> x"] {
        let seen = ml(&["run"], program);
        assert!(seen.status == 1 && seen.err.contains("]: fault: "), "{program}\n{}", seen.err);
    }
}

#[test]
fn an_ill_typed_program_gets_stuck() {
    for program in [
        "1 + true",
        "1 2",
        "if 1 then 2 else 3",
        "1 :: 2",
        "true && 1",
        "fst 1",
        "not []",
        "match 1 with [] -> 1",
        "let (a, b) = 1",
        "unknown",
    ] {
        let seen = ml(&["run", "--unchecked"], program);
        assert!(seen.status == 1 && seen.err.contains("]: stuck: "), "{program}\n{}", seen.err);
    }
}

#[test]
fn the_examples_run_unless_they_are_ill_typed() {
    let examples = files("examples/ml", "ml");
    assert!(examples.len() >= 7);
    for path in examples {
        let status = i32::from(path.parent().unwrap().ends_with("ill-typed"));
        assert_eq!(twhile(&["run", path.to_str().unwrap()]).status, status, "{path:?}");
    }
}
