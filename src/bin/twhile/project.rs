//! Reads `twhile.toml`, which says which rule file serves which programs and derivations.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use serde::Deserialize;
use toml::Spanned;
use twhile::text::Span;
use twhile::{Diagnostic, Shipped, Source};

use crate::input;
use crate::output::Output;

pub const FILE: &str = "twhile.toml";

/// One `twhile.toml`.
pub struct Project {
    source: Source,
    folder: PathBuf,
    languages: Vec<Language>,
}

/// What a project says of one file.
pub struct Served {
    /// A shipped language, or the path of a rule file.
    pub rules: String,
    pub is_derivation: bool,
}

/// The project of each folder that a command has asked about. A faulty one is reported once.
#[derive(Default)]
pub struct Projects(HashMap<PathBuf, Option<Option<Project>>>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(default)]
    language: Vec<Language>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Language {
    rules: Spanned<String>,
    #[serde(default)]
    programs: Vec<Glob>,
    #[serde(default)]
    derivations: Vec<Glob>,
}

/// As in `.gitignore`, a pattern without `/` matches in any folder.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Glob(Pattern);

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let folders = if text.contains('/') { "" } else { "**/" };
        let pattern = Pattern::new(&format!("{folders}{}", text.trim_start_matches("./")));
        pattern.map(Self).map_err(|error| format!("`{text}` is no pattern of files: {}", error.msg))
    }
}

/// A path from the root, with no link or `..` in its folder.
pub fn absolute(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(path).parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| folder.join(name))
}

/// A path from the current folder, if it lies below that.
fn shortened(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path)
}

impl Project {
    /// The nearest one in a folder or above it. `read` gives the text of a file, if there is one.
    pub fn find(
        folder: &Path,
        mut read: impl FnMut(&Path) -> Option<Source>,
    ) -> Option<Result<Self, Diagnostic>> {
        folder.ancestors().find_map(|folder| Some(Self::new(read(&folder.join(FILE))?, folder)))
    }

    pub fn new(source: Source, folder: &Path) -> Result<Self, Diagnostic> {
        match toml::from_str::<Contents>(source.text()) {
            Ok(contents) => {
                Ok(Self { source, folder: folder.to_owned(), languages: contents.language })
            }
            Err(error) => {
                let mut fault = fault(&source, error.span().unwrap_or_default(), error.message());
                let example =
                    r#"`[[language]]`, then `rules = "my.rules"` and `programs = ["*.my"]`"#;
                fault.helps.push(format!("write each language as {example}"));
                Err(fault)
            }
        }
    }

    /// What the first language that lists a file says of it. The path is [`absolute`].
    pub fn serving(&self, path: &Path) -> Result<Option<Served>, Diagnostic> {
        let Ok(path) = path.strip_prefix(&self.folder) else { return Ok(None) };
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let lists =
            |globs: &[Glob]| globs.iter().any(|glob| glob.0.matches_path_with(path, options));
        let mut languages = self.languages.iter();
        let language = languages.find(|own| lists(&own.programs) || lists(&own.derivations));
        let served =
            |own| Ok(Served { rules: self.rules(own)?, is_derivation: lists(&own.derivations) });
        language.map(served).transpose()
    }

    /// The first rule file that it names and that is not there.
    pub fn missing(&self) -> Option<Diagnostic> {
        self.languages.iter().find_map(|language| self.rules(language).err())
    }

    /// The paths that it names, whether they are there or not.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.languages.iter().map(|language| absolute(&self.folder.join(language.rules.as_ref())))
    }

    fn rules(&self, language: &Language) -> Result<String, Diagnostic> {
        let name = language.rules.as_ref();
        match absolute(&self.folder.join(name)) {
            _ if Shipped::named(name).is_some() => Ok(name.clone()),
            path if path.is_file() => Ok(path.to_string_lossy().into_owned()),
            _ => {
                let message = format!("there is no rule file `{name}`");
                let mut fault = fault(&self.source, language.rules.span(), &message);
                fault.helps.extend(Shipped::hint(name));
                Err(fault)
            }
        }
    }
}

fn fault(source: &Source, bytes: std::ops::Range<usize>, message: &str) -> Diagnostic {
    let [start, end] = [bytes.start, bytes.end].map(|byte| source.text().floor_char_boundary(byte));
    Diagnostic::error("project", source, Span::new(start, end), message.trim())
}

impl Projects {
    /// The rules, if any, that the project of `folder` gives a file. There is nothing after saying
    /// what is wrong with that project.
    pub fn rules_for(
        &mut self,
        path: &Path,
        folder: Option<&Path>,
        output: &mut Output,
    ) -> Option<Option<String>> {
        let Some(folder) = folder.filter(|_| path != Path::new("-")) else { return Some(None) };
        let project = self.0.entry(folder.to_owned()).or_insert_with(|| {
            let read = |path: &Path| path.is_file().then(|| input::read(shortened(path)).ok())?;
            let folder = Path::new(".").join(folder).canonicalize().ok();
            output.or_refuse(folder.and_then(|folder| Project::find(&folder, read)).transpose())
        });
        let Some(project) = project.as_ref()? else { return Some(None) };
        let served = output.or_refuse(project.serving(&absolute(path)))?;
        Some(served.map(|served| {
            // A file may have the name of a shipped language.
            let short = shortened(Path::new(&served.rules)).to_string_lossy().into_owned();
            if Shipped::named(&short).is_some() { served.rules } else { short }
        }))
    }
}
