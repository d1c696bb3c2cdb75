//! Damaged derivations get an answer with a reason, and never a panic.
//!
//! `FUZZ_CASES=1000000 cargo test --test verify fuzz` runs it for longer.

use quickcheck::{Arbitrary, Gen};
use twhile::proof::Options;
use twhile::verify::Grade;

use crate::corpus::CORPORA;
use crate::forms::right_answers;
use crate::properties::pieces;
use crate::{document, is_caught, marks, outline};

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

/// Changes one word for another that the text has after the same word, so that it may still be read.
fn forge(text: &str, random: &mut Gen) -> Option<String> {
    let mut parts: Vec<&str> = pieces(text).collect();
    let words: Vec<usize> = (0..parts.len()).filter(|&at| !parts[at].trim().is_empty()).collect();
    let pairs: Vec<&[usize]> =
        words.windows(2).filter(|pair| parts[pair[1]].starts_with(char::is_alphanumeric)).collect();
    let [old, new] = (0..200).find_map(|_| {
        let [old, new] = [(); 2].map(|()| *random.choose(&pairs).unwrap());
        (parts[old[0]] == parts[new[0]] && parts[old[1]] != parts[new[1]])
            .then_some([old[1], new[1]])
    })?;
    parts[old] = parts[new];
    Some(parts.concat())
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
    seeds.extend(right_answers().map(|(_, text)| (&CORPORA[0].language, text.to_owned())));
    let cases = std::env::var("FUZZ_CASES").map_or(1_500, |it| it.parse().unwrap());
    let (mut random, mut caught) = (Gen::from_size_and_seed(10, cases), 0);
    for case in 0..cases {
        let (language, text) = random.choose(&seeds).unwrap();
        let forged = (case % 3 == 0).then(|| forge(text, &mut random)).flatten();
        let text = forged.unwrap_or_else(|| damage(text, &mut random));
        let marks = marks(language, &text, None, bool::arbitrary(&mut random));
        assert!(marks.diagnostics.iter().all(|it| !it.render(false).is_empty()));
        assert!(marks.grade == Grade::Correct || !marks.diagnostics.is_empty(), "{text}");
        caught += u64::from(is_caught(&marks));
    }
    println!("{caught} of {cases} caught");
    assert!(caught > cases / 10, "only {caught} of {cases} were read and found wrong");
}
