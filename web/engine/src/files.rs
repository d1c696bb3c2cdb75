//! The texts that requests carry, and the language that a rule file gives.

use std::cell::RefCell;
use std::rc::Rc;

use serde::Deserialize;
use twhile::{Language, LoadError, Refusal, Source};

#[derive(Clone, Deserialize, PartialEq)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// What is to be derived from a text.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Subject {
    /// It is a program, for the `check` line.
    Check,
    /// It is a program, for the `run` line.
    Evaluation,
    /// It is a judgment.
    Goal,
}

/// The rules, and a program or a goal in their language.
#[derive(Deserialize)]
pub struct Task {
    pub rules: File,
    pub program: File,
    pub subject: Subject,
}

type Loaded = Result<Rc<Language>, LoadError>;

thread_local! {
    /// The rule files that another may extend, besides the shipped ones.
    static FOLDER: RefCell<Vec<File>> = const { RefCell::new(Vec::new()) };
    /// Most keys change the program and not the rules.
    static LAST_LOADED: RefCell<Option<(File, Loaded)>> = const { RefCell::new(None) };
}

pub fn set_folder(files: Vec<File>) -> Result<(), Refusal> {
    FOLDER.set(files);
    Ok(())
}

pub fn extended(name: &str, _: &Source) -> Result<Source, String> {
    FOLDER
        .with_borrow(|files| files.iter().find(|file| file.name == name).map(File::source))
        .ok_or_else(|| format!("the playground has no language or rule file called `{name}`"))
}

impl File {
    pub fn source(&self) -> Source {
        Source::new(&self.name, &self.text)
    }

    /// The language of this rule file.
    pub fn language(&self) -> Result<Rc<Language>, Refusal> {
        let kept = LAST_LOADED.take().filter(|(file, _)| file == self);
        let (file, loaded) = kept.unwrap_or_else(|| {
            (self.clone(), Language::load_with(self.source(), &mut extended).map(Rc::new))
        });
        LAST_LOADED.set(Some((file, loaded.clone())));
        loaded.map_err(|faults| faults.0.into())
    }
}
