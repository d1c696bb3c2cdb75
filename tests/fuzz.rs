//! Damages real rule files and programs at random. Whatever comes of it, nothing may panic or hang.
//!
//! The runs here are short. `FUZZ_SEEDS=0..100000 cargo test --test fuzz` makes long ones.

mod common;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use twhile::engine::{Budget, Silent};
use twhile::proof::sheet::Sheet;
use twhile::proof::{Options, Proof};
use twhile::text::columns;
use twhile::{Arena, Keep, Language, Report, Session, Shipped, Source, Verdict};

const ODD: &str = "| ::= ε ( ) { } [ ] \" ` ' # @ @list @group @sequence @print else means gives unless after ⟦ ⟧ ∅ ↦ ∀ ? , ; . \\ - 0 \
    99999999999999999999 1e999 \u{0} \u{A0} é 합 \n \n\n --- /* (* fresh judgment syntax remove property NAME binds";

fn seeds(default: Range<u64>) -> Range<u64> {
    let given = std::env::var("FUZZ_SEEDS").ok();
    given
        .and_then(|value| {
            value.split_once("..").map(|(from, to)| from.parse().unwrap()..to.parse().unwrap())
        })
        .unwrap_or(default)
}

/// The text with a few of its lines, words or characters dropped, repeated, swapped or replaced.
fn damaged(text: &str, random: &mut Rng) -> String {
    (0..random.usize(1..4)).fold(text.to_owned(), |text, _| {
        let ends: fn(char) -> bool =
            [|character| character == '\n', char::is_whitespace, char::is_whitespace, |_| true]
                [random.usize(..4)];
        let mut pieces: Vec<&str> = text.split_inclusive(ends).chain([""]).collect();
        let [at, other] = [(); 2].map(|()| random.usize(..pieces.len()));
        let odd = format!("{} ", random.choice(ODD.split(' ').collect::<Vec<_>>()).unwrap());
        match random.usize(..6) {
            0 => _ = pieces.remove(at),
            1 => pieces.insert(at, pieces[other]),
            2 => pieces.swap(at, other),
            3 => pieces[at] = pieces[other],
            4 => pieces[at] = &odd,
            _ => pieces.insert(at, &odd),
        }
        pieces.concat()
    })
}

/// Loads a rule file that may extend a textbook system.
fn load(file: Source) -> Result<Language, twhile::LoadError> {
    Language::load_with(file, &mut |name, _| {
        let text = std::fs::read_to_string(common::root().join("examples/textbook").join(name));
        text.map(|text| Source::new(name, text)).map_err(|fault| fault.to_string())
    })
}

/// Each rule file with its example programs.
fn languages() -> Vec<(Source, Language, Vec<Source>)> {
    let read = |path: std::path::PathBuf| {
        Source::new(path.to_str().unwrap(), std::fs::read_to_string(&path).unwrap())
    };
    let files = Shipped::ALL
        .iter()
        .map(|shipped| shipped.source())
        .chain(common::files("examples", "rules").into_iter().map(read));
    let with_examples = |file: Source| {
        let language = load(file.clone()).unwrap();
        let examples = common::files("examples", language.rules().extension.as_deref()?);
        Some((file, language, examples.into_iter().map(read).collect::<Vec<_>>()))
            .filter(|language| !language.2.is_empty())
    };
    files.filter_map(with_examples).collect()
}

fn show<'a>(session: &Session<'a>, report: &Report<'a>, source: &Source) {
    let said: usize =
        report.diagnostics.iter().map(|diagnostic| diagnostic.to_string().len()).sum();
    assert!(report.verdict == Verdict::Accepted || said > 0, "a refusal has no message");
    if let Some(derivation) = report
        .derivation
        .as_ref()
        .filter(|derivation| derivation.root().descendants().nth(5_000).is_none())
    {
        let proof = || {
            Proof::new(session, derivation, source, &Options { width: 60, ..Options::default() })
                .unwrap()
        };
        assert!(proof().tree().lines().all(|line| columns(line) <= 60), "a tree passes its width");
        assert!(!proof().outline().is_empty());
    }
}

/// Checks and runs a program, and says whether it parses.
fn exercise(language: &Language, source: &Source) -> bool {
    let arena = Arena::new();
    let mut session = Session::new(language, &arena);
    let report = session.check(source, Keep::Derivation);
    show(&session, &report, source);
    if let Some((entry, program)) = language.rules().run.as_ref().zip(report.program) {
        let (_, report) = session.run(
            entry,
            (program, source),
            Budget::for_running(Some(300)),
            Keep::Derivation,
            &mut Silent,
        );
        show(&session, &report, source);
    }
    report.program.is_some()
}

/// Asserts that no case panics, and that a tenth of them get past the reader.
fn survive(seeds: Range<u64>, case: impl Fn(&mut Rng) -> bool) {
    let outcomes: Vec<_> = seeds
        .clone()
        .map(|seed| (seed, catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))))))
        .collect();
    let panicked: Vec<u64> =
        outcomes.iter().filter(|outcome| outcome.1.is_err()).map(|outcome| outcome.0).collect();
    assert_eq!(panicked, [0; 0], "these seeds panic");
    assert!(
        10 * outcomes.iter().filter(|outcome| matches!(outcome.1, Ok(true))).count()
            >= seeds.count()
    );
}

#[test]
fn damaged_programs_get_a_verdict_or_a_diagnostic() {
    let languages = languages();
    survive(seeds(0..1_500), |random| {
        let (_, language, examples) = random.choice(&languages).unwrap();
        exercise(
            language,
            &Source::new("damaged", damaged(random.choice(examples).unwrap().text(), random)),
        )
    });
}

#[test]
fn damaged_rule_files_are_refused_or_work() {
    let languages = languages();
    survive(seeds(0..400), |random| {
        let (file, _, examples) = random.choice(&languages).unwrap();
        let loaded = load(Source::new("damaged.rules", damaged(file.text(), random)));
        loaded.inspect_err(|faults| assert!(faults.to_string().starts_with("error["))).is_ok_and(
            |language| {
                Sheet::new(&language, random.bool())
                    .write_text(&Options::default(), &mut std::io::sink())
                    .unwrap();
                [language.unchecked_constructs(), language.unevaluated_constructs()]
                    .concat()
                    .iter()
                    .for_each(|diagnostic| _ = diagnostic.to_string());
                exercise(&language, random.choice(examples).unwrap());
                true
            },
        )
    });
}
