//! Well-typed programs as `quickcheck`'s values.

use std::collections::HashSet;
use std::sync::LazyLock;

use quickcheck::{Arbitrary, Gen, QuickCheck};
use twhile::generate::{StaticLanguage, WellTyped};
use twhile::{Arena, Keep, Language, Session, Source, Verdict};

macro_rules! language {
    ($name:ident, $text:expr) => {
        struct $name;

        impl StaticLanguage for $name {
            fn language() -> &'static Language {
                static LANGUAGE: LazyLock<Language> =
                    LazyLock::new(|| Language::load(Source::new("my.rules", $text)).unwrap());
                &LANGUAGE
            }
        }
    };
}

language!(TWhile, "extends twhile");
language!(MiniC, "extends minic");
language!(Ml, "extends ml");
language!(Sums, crate::SUMS);
language!(Subtyping, include_str!("../../examples/relations/subtyping.rules"));
language!(Less, include_str!("../../examples/relations/less.rules"));

fn is_accepted<L: StaticLanguage>(program: &WellTyped<L>) -> bool {
    let arena = Arena::new();
    let report = Session::new(L::language(), &arena).check(&program.source(), Keep::Verdict);
    report.verdict == Verdict::Accepted
}

fn check_well_typed<L: StaticLanguage>() {
    let (mut random, mut shrunk) = (Gen::from_size_and_seed(6, 1), 0);
    for _ in 0..5 {
        let program = WellTyped::<L>::arbitrary(&mut random);
        assert!(is_accepted(&program), "{program:?}");
        for smaller in program.shrink().take(40) {
            assert!(is_accepted(&smaller) && smaller.text() != program.text(), "{smaller:?}");
            shrunk += 1;
        }
    }
    assert!(shrunk >= 5, "{shrunk}");
}

/// The arguments that `quickcheck` reports for a false property.
fn counterexample<L: StaticLanguage>(property: fn(WellTyped<L>) -> bool) -> String {
    let mut runner = QuickCheck::new().rng(Gen::from_size_and_seed(15, 1));
    let failure = format!("{:?}", runner.quicktest(property).unwrap_err());
    failure.split('"').nth(1).unwrap().to_owned()
}

#[test]
fn drawn_and_shrunk_programs_are_well_typed() {
    check_well_typed::<TWhile>();
    check_well_typed::<MiniC>();
    check_well_typed::<Ml>();
    check_well_typed::<Sums>();
    check_well_typed::<Subtyping>();
}

#[test]
fn quickcheck_shrinks_to_a_least_program() {
    let least = counterexample::<TWhile>(|program| !program.text().contains(":="));
    assert!(["int x; x := 0", "bool x; x := true"].contains(&least.as_str()), "{least}");
    let least = counterexample::<Sums>(|program| program.text().matches("next").count() < 2);
    assert_eq!(least, "next next zero");
}

#[test]
fn programs_vary_and_a_seed_replays_them() {
    let draw = || {
        let mut random = Gen::from_size_and_seed(20, 7);
        Vec::from_iter((0..50).map(|_| WellTyped::<TWhile>::arbitrary(&mut random).text().into()))
    };
    let programs: Vec<String> = draw();
    assert_eq!(programs, draw());
    assert!(HashSet::<&String>::from_iter(&programs).len() >= 45);
}

#[test]
#[should_panic = "Less has no `check` line"]
fn a_language_without_programs_says_so() {
    WellTyped::<Less>::arbitrary(&mut Gen::new(5));
}
