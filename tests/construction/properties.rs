//! Hints lead to full marks, and nothing else does by mistake.

use twhile::construction::{Action, Move, Status};
use twhile::generate::Samples;
use twhile::verify::Grade;
use twhile::{Language, Shipped};

use super::{Student, language};

const TEXTBOOK: [&str; 13] = [
    "relations/subtyping",
    "textbook/algorithmic",
    "textbook/arith",
    "textbook/bidirectional",
    "textbook/exceptions",
    "textbook/fj",
    "textbook/linear",
    "textbook/records",
    "textbook/references",
    "textbook/security",
    "textbook/stlc",
    "textbook/subtyping",
    "textbook/system-f",
];

/// Judgments, each with whether it has a derivation.
const JUDGMENTS: [(&str, &str, bool); 36] = [
    ("textbook/fj", "new Object(new Object())", false),
    ("textbook/fj", "new Object(this)", false),
    ("ml", "let rec x = fun (y : int -> snd) -> 1;;", false),
    ("textbook/system-f", "λx. (λy:∀x. b → b. y) (λx. λz:b. z)", true),
    ("textbook/records", "(λy:Bool. y) (<a=true> as <a:Bool, a:Bool>)", false),
    (
        "textbook/fj",
        "class A extends Object {Object f; A(Object f) {super(); this.f=f;}} new A(this)",
        false,
    ),
    ("textbook/hoare", "{x + 1 = 2} x := x + 1 {x = 2}", true),
    ("textbook/hoare", "{x = 1} x := x + 1 {x = 2}", true),
    ("textbook/arith", "pred (succ (pred 0)) → ?", true),
    ("textbook/system-f", "∅ ⊢ λX. λx:X. λX. x : ?", true),
    ("textbook/linear", "x:I, y:I ⊢ ⟨y, x⟩ : ?", true),
    ("relations/race", "⟨y := x + 1 par x := y + y, 1, 1⟩ →* ⟨done, ?, ?⟩", true),
    ("relations/subtyping", "∅ ⊢ ? : Bool → Bool", true),
    ("minic", "int f(int x) { return x; }", false),
    ("textbook/linear", "λx:I. λy:I. ⟨λa:I. x, y⟩", false),
    ("textbook/security", "while 10 do x := 256", false),
    ("relations/subtyping", "Bool → Top <: Top → Top", false),
    ("twhile", "Γ ⊢ x + 1 : int", true),
    ("twhile", "⟨int x; while x <= 0 do x := x + 1, ∅⟩ ⇓ ?", true),
    ("twhile", "⟨int x; x := true + 1, ∅⟩ ⇓ ?", false),
    ("twhile", "∅ ⊢ 1 + true : bool", false),
    ("ml", "∅ ⊢ fun x -> x : 'b -> 'b", true),
    ("ml", "let id = fun x -> x in (id 1, [id true])", true),
    ("ml", "1 + (if true then true else false)", false),
    ("ml", "1 + (if true then true else y)", false),
    ("ml", "fun x -> x x", false),
    ("minic", "int main() { return main(1); }", false),
    ("textbook/linear", "x:I ⊢ ⟨x, x⟩ : ?", false),
    ("relations/subtyping", "Top <: Bool", false),
    ("relations/less", "Z < S(S(S(Z)))", true),
    ("relations/subtyping", "Top → Bool <: Bool → Top", true),
    ("relations/subtyping", "(λx:Bool. x) true ⟶* ?", true),
    ("relations/subtyping", "(λx:Bool. x) (λy:Bool. y)", false),
    ("relations/deduction", "ε ⊢ p ∨ q → q ∨ p", true),
    ("textbook/deduction", "∅ ⊢ p ∧ q → q ∧ p", true),
    ("textbook/record-subtyping", "{a:Top, b:Top} <: {b:Top}", true),
];

/// Some small programs, each with whether it is well typed. `PROGRAMS=50` tries more.
fn programs(language: &Language, seed: u64) -> Vec<(String, bool)> {
    let count = std::env::var("PROGRAMS").map_or(2, |count| count.parse().unwrap());
    let mut samples = Samples::new(language, 6, seed);
    let pairs = (0..count).flat_map(|_| [samples.well_typed(), samples.ill_typed()]);
    pairs.map(Result::unwrap).map(|sample| (sample.text, sample.fault.is_none())).collect()
}

/// What goes wrong if a student follows the hints, if anything does.
fn fault_of_hints(student: &mut Student<'_>, is_derivable: bool) -> Option<String> {
    let (last, marks) = (student.follow_hints(), student.marks());
    (marks.score < 100 || (marks.grade == Grade::Refuted) == is_derivable).then(|| {
        let (name, goal) = (student.language.name(), student.goal.text());
        format!("{name}: {goal}\n{last}\n{}\n{}\n", marks.reason, student.view().answer)
    })
}

fn check_hints<'n>(names: impl IntoIterator<Item = &'n str>, seed: u64) {
    let mut faults = String::new();
    for language in names.into_iter().map(language) {
        for (text, is_derivable) in programs(&language, seed) {
            faults.extend(fault_of_hints(&mut Student::new(&language, &text), is_derivable));
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn hints_lead_to_full_marks_in_the_shipped_languages() {
    check_hints(Shipped::ALL.iter().map(|shipped| shipped.name), 1);
}

#[test]
fn hints_lead_to_full_marks_in_textbook_systems() {
    check_hints(TEXTBOOK, 1);
}

#[test]
fn hints_lead_to_full_marks_for_judgments() {
    let faults = JUDGMENTS.iter().filter_map(|&(name, goal, is_derivable)| {
        fault_of_hints(&mut Student::new(&language(name), goal), is_derivable)
    });
    let faults = String::from_iter(faults);
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn hints_lead_to_full_marks_for_evaluations() {
    let programs = [
        ("twhile", "int x; x := 2; while 1 <= x do x := x - 1"),
        ("ml", "let id = fun x -> x in id 1 + 2"),
        ("minic", "int main() { int x; x = 1; putInt(x); return 0; }"),
        ("textbook/while", "x := 1; y := x + 1"),
        ("textbook/references", "!(ref unit)"),
    ];
    let faults = programs.iter().filter_map(|&(name, program)| {
        fault_of_hints(&mut Student::asked(&language(name), program, true), true)
    });
    assert_eq!(String::from_iter(faults), "");
}

fn random_move(student: &Student<'_>, random: &mut fastrand::Rng) -> Move {
    let view = student.view();
    let wants_open = view.outcome.is_none() && random.u8(..8) > 0;
    let steps = view.lines.iter().filter(|line| line.at.is_some());
    let steps = Vec::from_iter(steps.filter(|line| !wants_open || line.status == Status::Open));
    let Some(line) = random.choice(steps) else {
        return Move { at: vec![], action: Action::Clear };
    };
    let (at, rules) = (line.at.clone().unwrap(), &view.rules[&line.form.unwrap()]);
    let apply = |rule: &str| Move { at: at.clone(), action: Action::Apply { rule: rule.into() } };
    match (random.u8(..12), random.choice(&view.unknowns)) {
        (0, _) => Move { at, action: Action::Fail },
        (1, _) => Move { at: vec![random.u32(..3)], action: Action::Clear },
        (2 | 3, Some(unknown)) => {
            let values = ["int", "bool", "Bool", "Top", "'a", "? -> ?", "p", "∅", "x", "(", ""];
            let value = random.choice(values).unwrap().to_owned();
            let action = Action::Fill { metavariable: unknown.metavariable.clone(), value };
            Move { at: unknown.at.clone(), action }
        }
        (4 | 5, _) => apply(random.choice(rules).map_or("none", |rule| &rule.name)),
        _ => {
            let mut moves = Vec::from_iter(rules.iter().map(|rule| apply(&rule.name)));
            random.shuffle(&mut moves);
            let is_legal = |next: &Move| student.exercise.check(&student.moves, next).is_ok();
            moves.into_iter().find(is_legal).unwrap_or_else(|| apply("none"))
        }
    }
}

/// `verify` is the judge of each move that is accepted. Hints are mixed in, so that play gets far.
#[test]
fn a_wrong_move_is_never_accepted() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut accepted, mut refused) = (0, 0);
    for name in ["twhile", "ml", "minic", "textbook/security", "textbook/records"] {
        let language = language(name);
        for (text, is_derivable) in programs(&language, 2) {
            let mut student = Student::new(&language, &text);
            for _ in 0..12 {
                if random.u8(..3) == 0 {
                    student.moves.extend(student.exercise.hint(&student.moves).moves);
                }
                let next = random_move(&student, &mut random);
                if student.play(next.clone()).is_err() {
                    refused += 1;
                    continue;
                }
                accepted += 1;
                let (view, marks) = (student.view(), student.marks());
                let is_marked = view.lines.iter().any(|line| line.fails);
                assert!(!(is_marked && is_derivable), "{}", view.answer);
                assert!(is_marked || marks.wrong.is_empty(), "{}{}", view.answer, marks.reason);
            }
            assert_eq!(fault_of_hints(&mut student, is_derivable).unwrap_or_default(), "");
        }
    }
    assert!(accepted > 50 && refused > 20, "{accepted} accepted, {refused} refused");
}

/// A link may hold moves that were never checked.
#[test]
fn unchecked_moves_never_earn_a_false_verdict() {
    let mut random = fastrand::Rng::with_seed(2);
    for language in ["twhile", "ml"].map(language) {
        for (text, is_derivable) in programs(&language, 3) {
            let mut student = Student::new(&language, &text);
            assert_eq!(fault_of_hints(&mut student, is_derivable).unwrap_or_default(), "");
            for _ in 0..5 {
                let at = random.choice(&student.moves).unwrap().at.clone();
                student.moves.push(Move { at, action: Action::Fail });
                student.moves.push(random_move(&student, &mut random));
                let marks = student.marks();
                let is_refuted = marks.grade == Grade::Refuted;
                assert!(marks.score < 100 || is_refuted != is_derivable, "{text}");
            }
            assert_eq!(fault_of_hints(&mut student, is_derivable).unwrap_or_default(), "");
        }
    }
}
