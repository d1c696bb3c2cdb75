//! Damaged derivations get an answer with a reason, and never a panic.
//!
//! `FUZZ_CASES=1000000 cargo test --test verify fuzz` runs it for longer.

use quickcheck::{Arbitrary, Gen};
use twhile::proof::Options;
use twhile::verify::Grade;

use crate::corpus::CORPORA;
use crate::properties::pieces;
use crate::{document, marks, outline};

const SPICE: &str = "\n|\n  |\t|?|by |   by ?|\"|\\|\\u0000|\\r|#|  # |✗|…|∅|ε|(|)|:|=|'a|∀'a. |`|\0|\u{FEFF}|\nwhere |\n𝒟₁:\n|𝒟₁|Γ₁|\
    open(|close(|⟦1 / 0⟧|inst(|gen(|-|99999999999999999999|1e999|null|[]|{|}|,";

fn damage(text: &str, random: &mut Gen) -> String {
    let spice: Vec<&str> = SPICE.split('|').collect();
    let mut parts: Vec<&str> = match u8::arbitrary(random) % 4 {
        0 => text.split_inclusive('\n').collect(),
        _ => pieces(text).collect(),
    };
    for _ in 0..=u8::arbitrary(random) % 3 {
        let [at, other] = [(); 2].map(|()| usize::arbitrary(random) % parts.len());
        match u8::arbitrary(random) % 6 {
            0 => parts[at] = "",
            1 => parts.swap(at, other),
            2 => parts[at] = parts[other],
            3 => parts.insert(at, parts[other]),
            4 => parts[at] = random.choose(&spice).unwrap(),
            _ => parts.insert(at, random.choose(&spice).unwrap()),
        }
    }
    parts.concat()
}

#[test]
fn damaged_derivations_get_a_reasoned_answer() {
    let mut seeds = Vec::new();
    for corpus in CORPORA.iter() {
        let (language, narrow) = (&corpus.language, Options { width: 40, ..Options::default() });
        for program in corpus.well_typed.iter().filter(|it| it.len() < 150) {
            seeds.extend(
                [outline(language, program, &narrow), document(language, program)]
                    .map(|it| (language, it)),
            );
        }
    }
    let cases = std::env::var("FUZZ_CASES").map_or(1_500, |it| it.parse().unwrap());
    let (mut random, mut refused) = (Gen::from_size_and_seed(10, cases), 0);
    for _ in 0..cases {
        let (language, text) = random.choose(&seeds).unwrap();
        let text = damage(text, &mut random);
        let marks = marks(language, &text, None, bool::arbitrary(&mut random));
        assert!(marks.diagnostics.iter().all(|it| !it.render(false).is_empty()));
        assert!(marks.grade == Grade::Correct || !marks.diagnostics.is_empty(), "{text}");
        refused += u64::from(marks.grade != Grade::Correct);
    }
    assert!(refused > cases / 2, "only {refused} of {cases} were refused");
}
