//! `twhile verify`

mod folders;
mod questions;

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use twhile::verify::{Answer, Assignment, Row};
use twhile::{Refusal, Shipped};

use self::folders::Feedback;
use self::questions::Questions;
use crate::output::{Output, starts_file, unless_closed};
use crate::project::{self, Projects};
use crate::{input, spreadsheet};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile verify examples/derivations/wrong.txt --against 'int \
                        x; x := x + 1'")]
pub struct Verify {
    /// The derivations, as outlines, trees, numbered steps, LaTeX or JSON, or folders of them; `-` is standard input
    ///
    /// A folder stands for all the files below it, but for hidden files, feedback, the question, the rule file and the mark sheet.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the root must be: a program or a judgment, a file that holds one, or a folder from `sheet --out`
    ///
    /// In a judgment, `?` stands for anything. With a folder, each answer is marked against the exercise whose number it bears.
    /// The language is then the question's, so an answer cannot choose its own rules.
    #[arg(long, value_name = "FILE|TEXT", allow_hyphen_values = true)]
    against: Option<String>,
    /// Ask for the program's evaluation, not for its typing
    #[arg(long, requires = "against")]
    evaluation: bool,
    /// Demand every side condition, except `fresh` and bookkeeping
    #[arg(long)]
    strict: bool,
    /// A shipped language or a rule file [default: by twhile.toml, else that of --against, else the one that the derivation names, else twhile]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Write each answer's score and diagnostics to a file in this folder, not to standard error
    ///
    /// The feedback on kim/a.tex is DIR/kim/a.tex.feedback.txt, without the folders that all answers share.
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The form of the marks
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each file
    #[default]
    Text,
    /// A mark sheet, with a row for each file
    Csv,
    /// A document for each file, with its diagnostics
    Json,
}

impl Verify {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let Self { evaluation, strict, .. } = *self;
        let set = |against| Assignment { rules: self.rules.clone(), against, evaluation, strict };
        let questions = Questions::read(self.against.as_deref(), set);
        let Some(questions) = output.or_refuse(questions) else { return Ok(()) };
        let others =
            self.against.iter().chain(&self.rules).map(Path::new).chain([Path::new(project::FILE)]);
        let Some(files) = output.or_refuse(folders::answers(&self.files, others)) else {
            return Ok(());
        };
        let feedback =
            self.feedback.as_deref().map(|folder| Feedback::new(folder, &files)).transpose();
        let Some(feedback) = output.or_refuse(feedback) else { return Ok(()) };
        let (mut languages, mut projects) = (HashMap::new(), Projects::default());
        for (index, path) in files.iter().enumerate() {
            let (assignment, source) = match questions.answered_by(path) {
                Ok(assignment) => (assignment, input::read(path)),
                Err((any, reason)) => (any, Err(reason)),
            };
            let Some(served) = self.served(path, &mut projects, output) else { break };
            let assignment =
                &Assignment { rules: assignment.rules.clone().or(served), ..assignment.clone() };
            let file = input::name(path);
            let read = source.as_ref().map_err(|reason| Refusal::from(reason.clone())).and_then(
                |source| {
                    let answer = Answer::read(source);
                    Ok((assignment.language_for(&answer)?, answer))
                },
            );
            let (name, answer) = read.unwrap_or_else(|refusal| {
                let answer =
                    Answer::unchecked(file).because(refusal.reason.clone().unwrap_or_default());
                output.refuse(refusal);
                (assignment.language_for(&answer).unwrap_or(Shipped::default().name), answer)
            });
            let language =
                languages.entry(name.to_owned()).or_insert_with(|| input::load(name, output));
            let Some(language) = language else { break };
            let Some(row) = output.or_refuse(assignment.mark(language, answer)) else { break };
            output.record(row.marks.grade.verdict());
            // A closed pipe takes no more rows, but the other files still get their verdicts.
            unless_closed(self.write(&row, index == 0, &mut output.out))?;
            match &feedback {
                Some(feedback) => _ = output.or_refuse(feedback.write(path, &row.feedback())),
                None => output.report(&row.marks.diagnostics),
            }
        }
        Ok(())
    }

    /// The rules that the current folder's `twhile.toml` gives the question, or else the answer. One
    /// beside the answer has no say.
    fn served(
        &self,
        answer: &Path,
        projects: &mut Projects,
        output: &mut Output,
    ) -> Option<Option<String>> {
        let question = self.against.iter().map(Path::new).filter(|path| path.is_file());
        for path in question.chain([answer]).filter(|_| self.rules.is_none()) {
            if let Some(rules) = projects.rules_for(path, Some(Path::new("")), output)? {
                return Some(Some(rules));
            }
        }
        Some(None)
    }

    /// Writes a row at once, so that it stands whatever becomes of the later files.
    fn write(&self, row: &Row<'_>, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            Format::Text => writeln!(out, "{row}")?,
            Format::Csv => {
                if is_first {
                    spreadsheet::write_header(&Row::COLUMNS, starts_file(), out)?;
                }
                spreadsheet::write_row(&row.file, &row.cells(), out)?;
            }
            Format::Json => row.write_json(out)?,
        }
        out.flush()
    }
}
