//! Turns exercises, and their key, into blocks.

use super::blocks::Block;
use super::formula::{Font, Formula};
use super::{Body, Document, lines};
use crate::render::proof::{NothingThere, Options};
use crate::render::solved::Solved;
use crate::text::{Face, Severity, Styled, wording};

/// The room to write that every exercise gets, and what each step of its key adds.
const ROOM: (u32, u32) = (600, 130);

/// The columns of the phrase that a failure is placed by.
const PHRASE: usize = 40;

impl Document {
    /// Starts a sheet or a key.
    pub(in crate::render) fn add_heading(&mut self, title: &str, paragraphs: &[&str]) {
        let room = self.layout.room();
        self.start_part(title);
        self.body.add(Block::title(title, room));
        paragraphs.iter().for_each(|text| self.body.add(lines::prose(text, room)));
    }

    /// Adds a question, and room for an answer of so many steps.
    pub(in crate::render) fn add_exercise(&mut self, solved: &Solved<'_>, steps: usize) {
        let room = self.layout.room();
        self.add_question(solved);
        if solved.report.program.is_some() {
            self.body.add(lines::listing(solved.session.language(), &solved.source, room));
        }
        let height = ROOM.0.saturating_add(ROOM.1.saturating_mul(steps as u32));
        self.body.add(Block::Room { height: height.min(room.height / 2) });
    }

    /// Adds a question with its derivation, or with where that fails.
    pub(in crate::render) fn add_solution(
        &mut self,
        solved: &Solved<'_>,
    ) -> Result<(), NothingThere> {
        let (Solved { session, report, source, .. }, room) = (solved, self.layout.room());
        // A page has the source and the errors beside the proof.
        if let Body::Html(_) = self.body {
            return self.add_report(session, report, source, &Options::default(), false);
        }
        self.add_question(solved);
        if report.program.is_some() && report.derivation.is_none() {
            self.body.add(lines::listing(session.language(), source, room));
        }
        self.add_report(session, report, source, &Options::default(), false)?;
        if let Some(error) = report.diagnostics.iter().find(|own| own.severity == Severity::Error) {
            let own = error.source.slice(error.span());
            let phrase = wording::clip(own.lines().next().unwrap_or_default(), PHRASE, "…");
            let text = format!("This fails at {}: {}.", wording::quoted(&phrase), error.message);
            self.body.add(lines::last_words(&text, room));
        }
        Ok(())
    }

    fn add_question(&mut self, Solved { source, goal, program, .. }: &Solved<'_>) {
        let room = self.layout.room();
        self.body.add(Block::title(source.name(), room));
        let words = |text| Formula::of_word(text, Font::Roman);
        let mut parts = vec![words("Derive"), spaced(goal)];
        parts.extend(program.iter().flat_map(|name| [words("where"), spaced(name), words("is")]));
        self.body.add(lines::unnumbered(Formula::joined(parts).wrapped(room.width), room));
    }
}

fn spaced(text: &Styled) -> Formula {
    let space = || Formula::new(" ", Face::Plain);
    Formula::joined([space(), Formula::from(text), space()])
}
