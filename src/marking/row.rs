//! One row of a mark sheet: as text, as cells or as JSON.

use std::fmt;
use std::io::{self, Write};

use super::Marks;
use crate::render::json::Document;
use crate::text::{escape, wording};
use crate::{Language, Verdict};

/// One file's marks. `Display` gives them as a line of text.
#[derive(Clone, Debug)]
pub struct Row<'l> {
    /// The file's name.
    pub file: String,
    /// The language that it was marked in.
    pub language: &'l Language,
    /// What it is worth.
    pub marks: Marks,
}

#[derive(serde::Serialize)]
struct Body<'m> {
    accepted: bool,
    grade: &'static str,
    score: u8,
    reason: &'m str,
    right: usize,
    steps: usize,
    wrong: &'m [usize],
    holes: &'m [usize],
    #[serde(skip_serializing_if = "<[usize]>::is_empty")]
    assumed: &'m [usize],
    #[serde(skip_serializing_if = "<[usize]>::is_empty")]
    fails: &'m [usize],
}

/// A line of text lists this many wrong steps at most.
const LISTED: usize = 8;

impl Row<'_> {
    /// The titles of [`Row::cells`].
    pub const COLUMNS: [&'static str; 8] =
        ["grade", "right", "steps", "wrong", "holes", "first_wrong_line", "score", "reason"];

    /// Its cells in a spreadsheet, after the file's name.
    pub fn cells(&self) -> [String; 8] {
        let Marks { grade, score, reason, right, wrong, holes, .. } = &self.marks;
        let counts = [*right, self.marks.steps(), wrong.len(), holes.len()];
        let first = wrong.first().map(usize::to_string).unwrap_or_default();
        let [right, steps, wrong, holes] = counts.map(|count| count.to_string());
        [
            grade.word().to_owned(),
            right,
            steps,
            wrong,
            holes,
            first,
            score.to_string(),
            reason.clone(),
        ]
    }

    /// What to hand back to the writer: the score, and each fault with its place.
    pub fn feedback(&self) -> String {
        let Marks { score, reason, diagnostics, .. } = &self.marks;
        let mut text = format!("{self}\nscore: {score} of 100\nreason: {}\n", escape::line(reason));
        diagnostics.iter().for_each(|fault| text.extend(["\n", &fault.render(false), "\n"]));
        text
    }

    /// Writes it as one line of JSON, with its diagnostics.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Marks {
            grade, score, reason, right, wrong, holes, assumed, fails, diagnostics, ..
        } = &self.marks;
        let (accepted, steps) = (grade.verdict() == Verdict::Accepted, self.marks.steps());
        let (grade, score, right) = (grade.word(), *score, *right);
        let body =
            Body { accepted, grade, score, reason, right, steps, wrong, holes, assumed, fails };
        Document::new("marks", self.language, &self.file, diagnostics, body).write(out)
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Marks { grade, right, wrong, holes, assumed, fails, .. } = &self.marks;
        write!(formatter, "{}: {}", escape::line(&self.file), grade.word())?;
        match self.marks.steps() {
            0 => {}
            1 => write!(formatter, ", {right} of 1 step right")?,
            steps => write!(formatter, ", {right} of {steps} steps right")?,
        }
        for (what, lines) in
            [("wrong", wrong), ("to do", holes), ("assumed", assumed), ("fails", fails)]
        {
            let mut lines = lines.clone();
            lines.dedup();
            let listed = lines.iter().take(LISTED).map(usize::to_string);
            let more = (lines.len() > LISTED).then(|| format!("{} more", lines.len() - LISTED));
            let list = wording::list(listed.chain(more), "and");
            match lines.len() {
                0 => {}
                1 => write!(formatter, "; {what} at line {list}")?,
                _ => write!(formatter, "; {what} at lines {list}")?,
            }
        }
        Ok(())
    }
}
