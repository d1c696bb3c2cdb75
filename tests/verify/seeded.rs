//! What holds of marks in every language and every form.

use std::path::Path;
use std::sync::LazyLock;

use twhile::generate::Samples;
use twhile::proof::Options;
use twhile::typeset::Layout;
use twhile::verify::{Grade, Marks};
use twhile::{Arena, Format, Keep, Language, Renderer, Session, Shipped, Source};

use crate::corpus::generated;
use crate::writers::{FORMS, Sheet, Step};
use crate::{common, marks, messages};

/// Questions for the systems that have no programs, and for judgments other than `check`'s.
const GOALS: &[(&str, &str)] = &[
    ("TWhile", "⟨int x; while x <= 1 do { x := x + 1 }, ∅⟩ ⇓ ?"),
    ("TWhile", "Γ ⊢ x + 1 <= y : bool"),
    ("Less", "Z < S(S(S(Z)))"),
    ("Deduction", "ε ⊢ p ∧ q → q ∧ p"),
    ("Race", "⟨y := x + 1 par x := y + y, 1, 1⟩ →* ⟨done, 4, 2⟩"),
    ("Subtyping", "Top → Bool → Bool <: Bool → Top"),
    ("RecordSubtyping", "{a:Bool, b:{c:Bool, d:Bool}} <: {b:{c:Bool}}"),
    ("Arith", "if iszero (pred (succ 0)) then succ 0 else 0 →* succ 0"),
    ("While", "⟨x := 2; while 1 ≤ x do x := x - 1, ∅⟩ ⇒* ?"),
];

/// `SEED=12` draws other programs.
fn seed() -> u64 {
    std::env::var("SEED").map_or(11, |seed| seed.parse().unwrap())
}

struct System {
    language: Language,
    /// Programs, and then goals.
    questions: Vec<(String, bool)>,
    ill_typed: Vec<String>,
}

static SYSTEMS: LazyLock<Vec<System>> = LazyLock::new(|| {
    let read =
        |path: &Path| Source::new(path.to_str().unwrap(), std::fs::read_to_string(path).unwrap());
    let mut beside = |name: &str, file: &Source| {
        let shipped = Shipped::named(name).map(|shipped| shipped.source());
        Ok(shipped.unwrap_or_else(|| read(&Path::new(file.name()).with_file_name(name))))
    };
    let files = ["relations", "textbook"]
        .map(|folder| common::files(&format!("examples/{folder}"), "rules"));
    let sources = Shipped::ALL
        .iter()
        .map(|shipped| shipped.source())
        .chain(files.iter().flatten().map(|path| read(path)));
    sources.map(|source| System::new(Language::load_with(source, &mut beside).unwrap())).collect()
});

impl System {
    fn new(language: Language) -> Self {
        let (mut questions, mut ill_typed) = (Vec::new(), Vec::new());
        if language.check_entry().is_ok() {
            let (mut samples, count) = (Samples::new(&language, 4, seed()), generated() / 10);
            questions
                .extend((0..count).map_while(|_| Some((samples.well_typed().ok()?.text, true))));
            ill_typed.extend((0..count).map_while(|_| Some(samples.ill_typed().ok()?.text)));
        }
        // Only a right root gives FJ its class table, so with more classes a slip there costs more.
        if language.name() == "FJ" {
            questions =
                vec![("class A extends Object { A() {super();}} ((A) new A())".to_owned(), true)];
        }
        let goals = GOALS.iter().filter(|(name, _)| *name == language.name());
        questions.extend(goals.map(|(_, goal)| (goal.to_string(), false)));
        Self { language, questions, ill_typed }
    }

    /// What twhile prints for a question.
    fn print(
        &self,
        (question, is_program): &(String, bool),
        format: Format,
        options: Options,
    ) -> String {
        let (arena, source, mut out) = (Arena::new(), Source::new("p", question), Vec::new());
        let mut session = Session::new(&self.language, &arena);
        let report = match is_program {
            true => session.check(&source, Keep::Derivation),
            false => session.derive(&source, Keep::Derivation),
        };
        let mut renderer = Renderer::new(format, options, Layout::default()).unwrap();
        renderer.add_report(&session, &report, &source, &mut out).unwrap();
        renderer.finish(&mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    /// Each text and LaTeX form that twhile prints. A narrow page has more cuts and more `…`.
    fn printed(&self, question: &(String, bool)) -> impl Iterator<Item = String> {
        let (plain, narrow) = (Options::default(), Options { width: 60, ..Options::default() });
        let ascii = Options { ascii: true, ..Options::default() };
        let formats =
            [Format::Tree, Format::Outline, Format::Latex, Format::Bussproofs, Format::Json];
        let all = formats.map(|format| (format, plain.clone())).into_iter();
        let all = all.chain([(Format::Tree, narrow), (Format::Tree, ascii)]);
        all.map(|(format, options)| self.print(question, format, options))
            .filter(|text| !text.is_empty())
    }

    fn sheet(&self, question: &(String, bool)) -> Sheet {
        Sheet::of(&self.print(question, Format::Json, Options::default()))
    }

    fn marks(&self, text: &str, question: &str) -> Marks {
        marks(&self.language, text, Some(question), false)
    }
}

/// Gathers what goes wrong, so that one run shows how far a fault reaches.
#[derive(Default)]
struct Tally {
    tried: usize,
    failed: Vec<String>,
}

impl Tally {
    fn check(
        &mut self,
        holds: bool,
        (system, question): (&System, &str),
        text: &str,
        marks: &Marks,
    ) {
        self.tried += 1;
        let (name, score) = (system.language.name(), marks.score);
        self.failed.extend(
            (!holds).then(|| {
                format!("=== {name}: {question}\n{text}\n--- {score}\n{}", messages(marks))
            }),
        );
    }

    #[track_caller]
    fn finish(mut self, least: usize) {
        self.failed.sort_by_key(String::len);
        assert!(
            self.failed.is_empty(),
            "{} of {} failed\n{}",
            self.failed.len(),
            self.tried,
            self.failed.concat()
        );
        assert!(self.tried >= least, "only {} were tried", self.tried);
    }
}

fn each_question(mut check: impl FnMut(&System, &(String, bool))) {
    SYSTEMS
        .iter()
        .for_each(|system| system.questions.iter().for_each(|question| check(system, question)));
}

#[test]
fn a_derivation_gets_full_marks_in_every_form() {
    let mut tally = Tally::default();
    each_question(|system, question| {
        let sheet = system.sheet(question);
        for (form, has_names) in FORMS.into_iter().flat_map(|form| [(form, true), (form, false)]) {
            let (text, _) = sheet.write(form, has_names);
            let marks = system.marks(&text, &question.0);
            tally.check(marks.score == 100, (system, &question.0), &text, &marks);
        }
    });
    tally.finish(600);
}

#[test]
fn proofs_that_a_narrow_page_shortens_much_get_full_marks() {
    for (name, program) in [
        (
            "Classic TWhile",
            "int x; if 1 ≤ x * x then while ¬(false && true) x := x else x := 4; skip",
        ),
        ("F", "λx. (λy. (λy:(∀z. x) → ∀z. x. y) x) [∀g. x]"),
        (
            "ML",
            "let x = fst;; let (a, _) = let (_, _) = (1, fst) in let rec y = fun (c, _) -> x in 0 in true;;",
        ),
        ("MiniC snippets", "while (!true) for (; a < getInt();) { }"),
        (
            "Linear",
            "⟨(λx:(I ⊗ (I ⊸ I) ⊸ I ⊗ (I ⊸ I)) ⊗ ((I ⊸ I) ⊸ I ⊸ I). x) (let ⟨z, y⟩ = ⟨λx:I ⊗ (I ⊸ I) ⊸ I ⊗ (I ⊸ I). x, λx:I ⊗ (I ⊸ I). x⟩ in ⟨z y, λx:I ⊸ I. x⟩), λx:I. x⟩",
        ),
    ] {
        let system = SYSTEMS.iter().find(|system| system.language.name() == name).unwrap();
        for text in system.printed(&(program.to_owned(), true)) {
            let marks = system.marks(&text, program);
            assert_eq!(marks.score, 100, "{text}{}", messages(&marks));
        }
    }
}

#[test]
fn all_that_twhile_prints_gets_full_marks() {
    let mut tally = Tally::default();
    each_question(|system, question| {
        for text in system.printed(question) {
            let marks = system.marks(&text, &question.0);
            tally.check(marks.score == 100, (system, &question.0), &text, &marks);
        }
    });
    tally.finish(200);
}

#[test]
fn the_printed_failure_of_an_ill_typed_program_refutes_it() {
    let mut tally = Tally::default();
    for system in SYSTEMS.iter() {
        for program in &system.ill_typed {
            // A search that fails has no derivation to print.
            for text in system
                .printed(&(program.clone(), true))
                .filter(|text| !text.contains(r#""nodes":[]"#))
            {
                let marks = system.marks(&text, program);
                tally.check(
                    (marks.grade, marks.score) == (Grade::Refuted, 100),
                    (system, program),
                    &text,
                    &marks,
                );
            }
        }
    }
    tally.finish(70);
}

/// The sheet with one slip, and how many steps that may cost. The step that it shows at is watched.
/// A step is dropped only if its rule is `shown`, since bookkeeping may be left out.
fn corrupted(
    system: &System,
    sheet: &Sheet,
    shown: &str,
    random: &mut fastrand::Rng,
) -> (Sheet, usize) {
    let (mut sheet, paths) = (sheet.clone(), sheet.root.paths());
    let path = &paths[random.usize(..paths.len())];
    let step = sheet.root.at(path);
    let (mut cost, rules) = (2, &system.language.rules().rules);
    step.is_watched = true;
    match (random.u8(..4), path.split_last()) {
        (0, Some((&last, below)))
            if shown.contains(&format!("by {}\n", step.rule.as_ref().unwrap())) =>
        {
            cost = step.paths().len() + 1;
            let below = sheet.root.at(below);
            below.premises.remove(last);
            below.is_watched = true;
        }
        (1, _) if step.claim.ends_with(": int") => {
            step.claim = step.claim[..step.claim.len() - 3].to_owned() + "bool"
        }
        (2, _) => step.claim += " )",
        _ => {
            let own = step.rule.as_deref().unwrap();
            let far = rules.iter().position(|rule| rule.name == own).unwrap() + rules.len() / 2;
            // The rules that a sequence is elaborated into have the name of the one that they serve.
            let other = rules.iter().cycle().skip(far).find(|rule| rule.name != own);
            step.rule = other.map(|rule| rule.name.clone());
        }
    }
    (sheet, cost)
}

#[test]
fn one_corrupted_step_costs_about_one_step_and_is_pointed_at() {
    let (mut tally, mut random) = (Tally::default(), fastrand::Rng::with_seed(4));
    each_question(|system, question| {
        let sheet = system.sheet(question);
        // The sheet has every step, but bookkeeping is not counted.
        let shown = system.print(question, Format::Outline, Options::default());
        let size = shown.matches("   by ").count() - shown.matches("   by 𝒟").count();
        for form in FORMS {
            let (spoilt, cost) = corrupted(system, &sheet, &shown, &mut random);
            let (text, lines) = spoilt.write(form, true);
            let marks = system.marks(&text, &question.0);
            let mut places = marks.diagnostics.iter().flat_map(|fault| {
                fault.labels.iter().map(|label| fault.source.position(label.span.start).line)
            });
            let least = 100 * size.saturating_sub(cost) / size;
            let holds = (least..100).contains(&marks.score.into())
                && places.any(|line| lines.contains(&line));
            tally.check(holds, (system, &question.0), &text, &marks);
        }
    });
    tally.finish(300);
}

#[test]
fn adding_lines_never_raises_a_wrong_answers_score() {
    let (mut tally, mut random) = (Tally::default(), fastrand::Rng::with_seed(5));
    each_question(|system, question| {
        let sheet = system.sheet(question);
        for form in FORMS {
            // To add a step that is missing is no padding, so none is dropped.
            let (mut spoilt, _) = corrupted(system, &sheet, "", &mut random);
            let mut score = system.marks(&spoilt.write(form, true).0, &question.0).score;
            for _ in 0..2 {
                let (mut right, places) = (sheet.root.clone(), spoilt.root.paths());
                let paths = right.paths();
                let padding: Step = right.at(&paths[random.usize(..paths.len())]).clone();
                let premises = &mut spoilt.root.at(&places[random.usize(..places.len())]).premises;
                premises.insert(random.usize(..=premises.len()), padding);
                let (text, _) = spoilt.write(form, true);
                let marks = system.marks(&text, &question.0);
                tally.check(marks.score <= score, (system, &question.0), &text, &marks);
                score = marks.score;
            }
        }
    });
    tally.finish(400);
}
