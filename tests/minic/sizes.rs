//! Long chains, deep recursion and large programs.

use twhile::{Arena, Keep, Language, Session, Source};

use crate::{command, main_of};

#[path = "../../benches/peers/minic.rs"]
mod benchmark;

fn chain(leaf: &str, pairs: usize) -> String {
    main_of(&format!("putFloat({leaf}{});", " + 1 + 0.5".repeat(pairs)))
}

#[test]
fn a_chain_of_mixed_additions_takes_the_same_steps_for_each() {
    let language = Language::shipped("minic").unwrap();
    for (leaf, faults) in [("1", 0), ("true", 1), ("y", 1)] {
        let [short, middle, long] = [1_000, 3_000, 5_000].map(|pairs| {
            let (arena, source) = (Arena::new(), Source::new("chain.mc", chain(leaf, pairs)));
            let report = Session::new(&language, &arena).check(&source, Keep::Derivation);
            assert_eq!(report.diagnostics.len(), faults);
            report.derivation.unwrap().root().descendants().count()
        });
        assert!(short > 2_000 && long - middle == middle - short, "{short} {middle} {long}");
    }
    assert_eq!(command(&["run"], &chain("1", 5_000), "").out, "7501.0");
}

#[test]
fn recursion_may_be_deep() {
    let program = "int depth(int n) { if (n == 0) return 0; return 1 + depth(n - 1); } \
                   int main() { putInt(depth(100000)); }";
    assert_eq!(command(&["run"], program, "").out, "100000");
}

#[test]
fn endless_recursion_stops_at_a_limit() {
    let seen = command(&["run"], "int main() { return main(); }", "");
    assert!(seen.status == 2 && seen.err.contains("judgments deep"), "{}", seen.err);
}

#[test]
fn the_benchmarks_programs_are_well_typed() {
    for (lines, seed) in [(10, 1), (10, 2), (200, 3), (5_000, 4)] {
        let program = benchmark::program(lines, seed);
        assert_eq!(program.lines().count(), lines);
        let seen = command(&["check", "-q"], &program, "");
        assert_eq!((seen.status, seen.err.as_str()), (0, ""));
    }
}
