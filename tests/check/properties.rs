//! Seeded properties of the parser, the printer and the tree.

use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};
use twhile::proof::{Options, Proof};
use twhile::term::Term;
use twhile::text::columns;
use twhile::{Arena, Keep, Language, Session, Source, Verdict};

/// A program that parses, in any of TWhile's spellings. It need not be well typed.
#[derive(Clone, Debug)]
struct Program(String);

/// Words of TWhile and other characters, in any order.
#[derive(Clone, Debug)]
struct Soup(String);

thread_local! {
    static LANGUAGES: [Language; 2] = ["twhile", "twhile-classic"].map(|name| Language::shipped(name).unwrap());
}

fn holds(cases: u64, property: impl Testable) {
    let mut runner =
        QuickCheck::new().rng(Gen::from_size_and_seed(30, 2027)).tests(cases).max_tests(cases);
    assert_eq!(runner.quicktest(property).unwrap(), cases);
}

/// Fills each capital of a random template: statement, sequence, expression, operand, name.
fn expand(random: &mut Gen, hole: char, depth: usize) -> String {
    let templates: &[&str] = match (hole, depth) {
        ('S', 0) => &["skip", "int X", "bool X", "X := E", "{}"],
        ('S', _) => &[
            "int X",
            "X := E",
            "X := E",
            "if E then S else S",
            "if (E) S S",
            "if E S; else S",
            "while E do S",
            "while (E) S",
            "{ L }",
            "( L; )",
        ],
        ('L', _) => &["S", "S; L", "S; S; L", "S; S; S; S"][..if depth == 0 { 1 } else { 4 }],
        ('E', 1..) => &[
            "A",
            "A + A",
            "A - A * A",
            "A - A - A",
            "A <= A",
            "A == A",
            "!E",
            "A && E",
            "not A ∧ A",
            "A * !A",
        ],
        ('A', 1..) => &["X", "7", "(E)", "(E)"],
        ('E' | 'A', _) => &["X", "0", "-5", "true", "false", "9223372036854775807"],
        _ => &["x", "y", "합계", "e1", "a_name_that_is_far_longer_than_a_narrow_page_is_wide"],
    };
    let template = *random.choose(templates).unwrap();
    let fill = |mark: char| {
        if mark.is_ascii_uppercase() {
            expand(random, mark, depth.saturating_sub(1))
        } else {
            mark.to_string()
        }
    };
    template.chars().map(fill).collect()
}

impl Arbitrary for Program {
    fn arbitrary(random: &mut Gen) -> Self {
        Self(format!("int x; bool y; {}", expand(random, 'L', 6)))
    }
}

impl Arbitrary for Soup {
    fn arbitrary(random: &mut Gen) -> Self {
        let mut words: Vec<String> =
            Program::arbitrary(random).0.split(' ').map(str::to_owned).collect();
        let places: Vec<usize> = (0..words.len()).collect();
        for _ in 0..*random.choose(&[1, 2, 20]).unwrap() {
            let word = *random
                .choose(&["", ";", "}", "(", "else", "/*", "//", "\n", "\"", "-", "⊢", "\0", "?"])
                .unwrap();
            words[*random.choose(&places).unwrap()] =
                if word == "?" { String::arbitrary(random) } else { word.to_owned() };
        }
        Self(words.join(" "))
    }
}

#[test]
fn a_printed_term_parses_back_to_itself() {
    fn property(Program(text): Program, classic: bool, ascii: bool) -> bool {
        LANGUAGES.with(|languages| {
            let arena = Arena::new();
            let mut session = Session::new(&languages[usize::from(classic)], &arena);
            let term = Term::Phrase(session.parse(&Source::new("", text)).unwrap());
            let printer = session.printer().ascii(ascii);
            let rows: Vec<String> =
                printer.laid_out(&term, 40).iter().map(|row| row.text().to_owned()).collect();
            let printed = [printer.text(&term), rows.join("\n")];
            printed.into_iter().all(|text| {
                session
                    .parse(&Source::new("", text))
                    .is_ok_and(|parsed| Term::Phrase(parsed) == term)
            })
        })
    }
    holds(2_000, property as fn(Program, bool, bool) -> bool);
}

#[test]
fn no_line_of_a_tree_passes_the_width_and_no_step_is_lost() {
    fn property(Program(text): Program, width: u8, ascii: bool) -> bool {
        LANGUAGES.with(|[language, _]| {
            let (arena, source) = (Arena::new(), Source::new("", text));
            let mut session = Session::new(language, &arena);
            let derivation = session.check(&source, Keep::Derivation).derivation.unwrap();
            let options =
                Options { width: 20 + usize::from(width) % 120, ascii, ..Options::default() };
            let tree = Proof::new(&session, &derivation, &source, &options).unwrap().tree();
            let rules = derivation.root().descendants().filter_map(|step| step.rule());
            tree.lines().all(|line| columns(line) <= options.width)
                && tree.matches(" T-").count() == rules.count()
        })
    }
    holds(1_000, property as fn(Program, u8, bool) -> bool);
}

#[test]
fn any_text_gives_a_verdict_or_a_diagnostic() {
    fn property(Soup(text): Soup) -> bool {
        LANGUAGES.with(|[language, _]| {
            let (arena, source) = (Arena::new(), Source::new("", text.as_str()));
            let mut session = Session::new(language, &arena);
            let goal =
                Source::new("", format!("∅ ⊢ {}", text.chars().take(150).collect::<String>()));
            [session.check(&source, Keep::Derivation), session.derive(&goal, Keep::Derivation)]
                .iter()
                .all(|report| {
                    let said = report
                        .diagnostics
                        .iter()
                        .filter(|diagnostic| diagnostic.to_string().starts_with("error["))
                        .count();
                    (report.verdict == Verdict::Accepted) == (said == 0)
                })
        })
    }
    holds(2_000, property as fn(Soup) -> bool);
}
