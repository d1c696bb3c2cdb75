//! The editors' questions, which the language server's library answers.

use std::cell::RefCell;

use serde::Deserialize;
use twhile::Refusal;
use twhile::editor::{Completion, Document, Edit, Hover, Location, Position, Token};

use crate::files::{File, extended};
use crate::message::Message;

/// Colouring more would make the page stall at each key.
const MOST_TOKENS: usize = 50_000;

#[derive(Deserialize)]
pub struct OpenFile {
    rules: File,
    file: File,
    role: Role,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Role {
    Rules,
    Program,
    Goal,
    Derivation,
}

#[derive(Deserialize)]
pub struct Cursor {
    open: OpenFile,
    position: Position,
}

#[derive(Deserialize)]
pub struct Renaming {
    cursor: Cursor,
    name: String,
}

thread_local! {
    static LAST_RULES: RefCell<Option<(File, Document)>> = const { RefCell::new(None) };
}

impl OpenFile {
    fn ask<Answer>(&self, question: impl FnOnce(&Document) -> Answer) -> Answer {
        let kept = LAST_RULES.take().filter(|(file, _)| *file == self.rules);
        let (file, rules) = kept.unwrap_or_else(|| {
            (self.rules.clone(), Document::rule_file(self.rules.source(), &mut extended))
        });
        let answer = match self.role {
            Role::Rules => question(&rules),
            Role::Program => question(&Document::program(&rules, self.file.source())),
            Role::Goal => question(&Document::goal(&rules, self.file.source())),
            Role::Derivation => question(&Document::derivation(&rules, self.file.source())),
        };
        LAST_RULES.set(Some((file, rules)));
        answer
    }
}

pub fn tokens(open: OpenFile) -> Result<Vec<Token>, Refusal> {
    Ok(open.ask(Document::tokens).into_iter().take(MOST_TOKENS).collect())
}

pub fn problems(open: OpenFile) -> Result<Vec<Message>, Refusal> {
    Ok(open.ask(Message::of))
}

pub fn hover(Cursor { open, position }: Cursor) -> Result<Option<Hover>, Refusal> {
    Ok(open.ask(|document| document.hover(position)))
}

pub fn completions(Cursor { open, position }: Cursor) -> Result<Vec<Completion>, Refusal> {
    Ok(open.ask(|document| document.completions(position)))
}

pub fn definition(Cursor { open, position }: Cursor) -> Result<Option<Location>, Refusal> {
    Ok(open.ask(|document| document.definition(position)))
}

pub fn references(Cursor { open, position }: Cursor) -> Result<Vec<Location>, Refusal> {
    Ok(open.ask(|document| document.references(position, &[])))
}

pub fn rename(Renaming { cursor, name }: Renaming) -> Result<Vec<Edit>, Refusal> {
    Ok(cursor.open.ask(|document| document.rename(cursor.position, &name, &[]))?)
}
