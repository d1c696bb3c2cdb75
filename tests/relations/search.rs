//! `derive` finds a proof with the fewest guesses, and that proof verifies.

use crate::{answers, cited, example, final_stores, peano, systems};

#[test]
fn transitivity_reaches_a_hundred() {
    let (less, goal) = (example("less"), format!("Z < {}", peano(100)));
    assert_eq!(cited(&less, &goal).matches("L-Trans").count(), 99);
    less.proves("derive", &[&goal]);
}

#[test]
fn transitivity_and_subsumption_are_used_only_where_they_are_needed() {
    let rules = example("subtyping");
    for (goal, proof) in [
        ("Top → Bool <: Bool → Top", "S-Arrow S-Top S-Top"),
        ("Bool <: Top", "S-Top"),
        ("∅ ⊢ true : Bool", "T-True"),
        ("∅ ⊢ true : Top", "T-Sub T-True S-Top"),
        ("∅ ⊢ (λx:Bool. x) true : ?", "T-App T-Abs T-Var T-True"),
        ("∅ ⊢ (λx:Top. x) true : ?", "T-App T-Abs T-Var T-Sub T-True S-Top"),
    ] {
        assert_eq!(cited(&rules, goal), proof, "{goal}");
        rules.proves("derive", &[goal]);
    }
    let deep = format!("{}Bool <: {}Top", "Top → ".repeat(30), "Bool → ".repeat(30));
    assert!(!cited(&rules, &deep).contains("S-Trans"));
    rules.proves("derive", &[&deep]);
}

#[test]
fn subtyping_goes_through_pairs_and_branches() {
    systems::pairs().proves(
        "check",
        &[
            "(λp:Top × Bool. fst(p)) {λx:Bool. x, true}",
            "if true then {true, λx:Top. x} else {false, true}",
            "(λf:Bool × Bool → Top. f {true, false}) (λp:Top. true)",
        ],
    );
}

#[test]
fn natural_deduction_proves_its_exercises() {
    let rules = example("deduction");
    for theorem in crate::common::THEOREMS {
        let proof = rules.output("derive --format outline", &format!("⊢ {theorem}"));
        rules.output("verify --strict", &proof);
    }
    assert_eq!(cited(&rules, "p, p → q ⊢ q"), "→E Hyp There Here Hyp Here");
}

#[test]
fn a_race_ends_in_the_stores_of_every_interleaving() {
    let processes = [3, 2, 1].map(|number| format!("y := x + {number}; x := y + y"));
    let start = format!("⟨{}, 0, 0⟩ →* ", processes.join(" par "));
    let mut expected: Vec<String> =
        final_stores::<3>().iter().map(|(x, y)| format!("⟨done, {x}, {y}⟩")).collect();
    expected.sort();
    let (race, found) =
        (example("race"), answers(&example("race"), &format!("{start}⟨done, ?, ?⟩")));
    let ends: Vec<_> = found.iter().map(|line| line.split_once(" →* ").unwrap().1).collect();
    assert_eq!(ends, expected);
    race.proves("derive", &[&found[0], &found[found.len() - 1]]);
    race.refutes("derive", &[&format!("{start}⟨done, 1, 1⟩")]);
}

#[test]
fn a_regular_expression_matches_by_guessing_where_to_split() {
    let rules = systems::regular();
    rules.proves(
        "derive",
        &["(a + b)* . a . b matches b a a b", "(a*)* matches a a a", "a* . b* matches ε"],
    );
    rules.refutes("derive", &["(a + b)* . a . b matches a b a", "(a*)* matches a b"]);
}

#[test]
fn reduction_finds_its_way_past_a_loop_and_through_transitivity() {
    let lambda = systems::lambda();
    let goal = "(λx. λy. y) ((λx. x x) (λx. x x)) ⟶* λz. z";
    assert_eq!(cited(&lambda, goal), "Step Beta Refl");
    lambda.proves("derive", &[goal, "(λf. λx. f (f x)) (λy. x y) ⟶* λz. x (x z)"]);
    lambda.refutes("derive", &["(λx. x x) (λx. x x) ⟶* λz. z", "(λx. λy. x) y ⟶ λy. y"]);
    let (naturals, goal) = (systems::naturals(), "S(Z) * S(Z) + S(Z) * S(Z) ⟶* S(S(Z))");
    assert_eq!(cited(&naturals, goal).matches("MR-Multi").count(), 2);
    naturals.proves("derive", &[goal]);
    naturals.refutes("derive", &["S(Z) + S(Z) ⟶* Z"]);
}

#[test]
fn a_search_with_no_end_is_refuted_where_the_roots_of_terms_decide() {
    example("less")
        .refutes("derive --fuel 20000", &["S(Z) < Z", &format!("{} < {}", peano(6), peano(4))]);
    example("subtyping").refutes(
        "derive --fuel 200000",
        &[
            "Bool → Bool <: Top → Bool",
            "⊢ (λx:Bool. true) y : ?",
            "⊢ (λx:Bool. x) (λx:Bool. x) : ?",
        ],
    );
    example("less")
        .prints("derive --fuel 20000 --all", &[("? < S(S(Z))", "S(Z) < S(S(Z))\nZ < S(S(Z))")]);
}

#[test]
fn cutting_terms_refutes_nothing_that_has_a_proof() {
    for fuel in [20, 100, 500, 2500] {
        let seen =
            example("less").ask(&format!("derive -q --fuel {fuel}"), &format!("Z < {}", peano(60)));
        assert_ne!(seen.status, 1, "{}", seen.err);
    }
}
