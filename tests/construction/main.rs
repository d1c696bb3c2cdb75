//! Building a derivation one move at a time, as the playground does.

mod moves;
mod properties;

use std::fs;
use std::path::Path;

use serde_json::Value;
use twhile::construction::{Action, Exercise, Line, Move, Status, View};
use twhile::typeset::Formula;
use twhile::verify::{Answer, Assignment, Marks};
use twhile::{Language, Source};

/// A shipped language, or a file under `examples`.
fn language(name: &str) -> Language {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let Ok(text) = fs::read_to_string(examples.join(format!("{name}.rules"))) else {
        return Language::shipped(name).unwrap();
    };
    let folder = examples.join(name).with_file_name("");
    let read = &mut |file: &str, _: &Source| {
        Ok(Source::new(file, fs::read_to_string(folder.join(file)).unwrap()))
    };
    Language::load_with(Source::new(name, text), read).unwrap()
}

fn text(formula: &Formula) -> String {
    let runs: Vec<Value> = serde_json::from_value(serde_json::to_value(formula).unwrap()).unwrap();
    runs.iter().map(|run| &run.as_str().unwrap()[1..]).collect()
}

/// An exercise, and the moves that have been allowed.
struct Student<'l> {
    language: &'l Language,
    goal: Source,
    evaluation: bool,
    exercise: Exercise<'l>,
    moves: Vec<Move>,
}

impl<'l> Student<'l> {
    fn new(language: &'l Language, goal: &str) -> Self {
        Self::asked(language, goal, false)
    }

    fn asked(language: &'l Language, goal: &str, evaluation: bool) -> Self {
        let goal = Source::new("goal", goal);
        let exercise = Exercise::new(language, goal.clone(), evaluation).unwrap();
        Self { language, goal, evaluation, exercise, moves: Vec::new() }
    }

    fn view(&self) -> View {
        self.exercise.view(&self.moves)
    }

    /// Makes a move, or says why it is refused.
    fn play(&mut self, next: Move) -> Result<(), String> {
        let checked = self.exercise.check(&self.moves, &next);
        checked.map_err(|refusal| [vec![refusal.message], refusal.notes].concat().join("\n  "))?;
        self.moves.push(next);
        Ok(())
    }

    /// The same at a line of the view.
    fn play_at(&mut self, line: usize, action: Action) -> Result<(), String> {
        self.play(Move { at: self.view().lines[line].at.clone().unwrap(), action })
    }

    /// Applies each rule to the first open judgment.
    fn apply(&mut self, rules: &str) -> Result<(), String> {
        rules.split(' ').try_for_each(|rule| {
            let open = self.view().lines.iter().position(|line| line.status == Status::Open);
            self.play_at(open.unwrap(), Action::Apply { rule: rule.into() })
        })
    }

    fn fill(&mut self, line: usize, metavariable: &str, value: &str) -> Result<(), String> {
        self.play_at(line, Action::Fill { metavariable: metavariable.into(), value: value.into() })
    }

    /// Does what the hints say until they have no more to say, which it gives.
    fn follow_hints(&mut self) -> String {
        for _ in 0..300 {
            let hint = self.exercise.hint(&self.moves);
            if hint.moves.is_empty() {
                return hint.stages.concat();
            }
            for next in hint.moves {
                if let Err(refusal) = self.play(next.clone()) {
                    return format!("{next:?} is refused: {refusal}");
                }
            }
        }
        "the hints do not end".to_owned()
    }

    /// What `verify` makes of the saved answer.
    fn marks(&self) -> Marks {
        let (against, evaluation) = (Some(self.goal.clone()), self.evaluation);
        let assignment = Assignment { against, evaluation, ..Assignment::default() };
        let answer = Source::new("answer.txt", self.view().answer);
        assignment.mark(self.language, Answer::read(&answer)).unwrap().marks
    }

    fn screen(&self) -> String {
        let row = |line: &Line| {
            let rule = line.rule.clone().unwrap_or(format!("{:?}", line.status));
            let needs = line.needs.iter().map(|needs| format!(" needs {}", text(needs)));
            let mark = if line.fails {
                format!(" ✗{}", String::from_iter(needs))
            } else {
                String::new()
            };
            format!("{}{}   {rule}{mark}\n", "  ".repeat(line.depth), text(&line.text))
        };
        let view = self.view();
        let definitions = view.definitions.iter().map(|own| format!("where {}\n", text(own)));
        let unknowns = view.unknowns.iter().map(|own| {
            let value = own.value.as_ref().or(own.name.as_ref()).unwrap();
            format!("{} {} = {value}\n", own.sort, own.metavariable)
        });
        view.lines.iter().map(row).chain(definitions).chain(unknowns).collect()
    }
}
