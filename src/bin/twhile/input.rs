//! Reads programs and rule files, and picks each program's language.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use twhile::text::{escape, wording};
use twhile::{Language, Shipped, Source, limits};

use crate::output::Output;
use crate::project::Projects;

// The programs that a command works on.
#[derive(clap::Args)]
pub struct Programs {
    /// The programs; `-` is standard input
    #[arg(value_name = "FILE", required_unless_present = "text")]
    files: Vec<PathBuf>,
    /// A program given on the command line
    #[arg(short = 'e', long = "text", value_name = "TEXT", allow_hyphen_values = true)]
    text: Option<String>,
    #[command(flatten)]
    pub rules: Rules,
}

// The choice of language.
#[derive(clap::Args)]
pub struct Rules {
    /// A shipped language or a rule file [default: by twhile.toml or the file's extension, else twhile]
    #[arg(long = "rules", value_name = "NAME|FILE")]
    pub choice: Option<String>,
}

impl Programs {
    /// Whether there is more than one.
    pub fn are_several(&self) -> bool {
        self.files.len() + usize::from(self.text.is_some()) > 1
    }

    /// Frees what one program took, unless the process is about to end, which frees it at once.
    pub fn discard<T>(&self, leftovers: T) {
        if !self.are_several() {
            std::mem::forget(leftovers);
        }
    }

    /// Handles each program in its language. One that cannot be read is reported, and the rest go on.
    pub fn each(
        &self,
        output: &mut Output,
        handle: impl FnMut(&Language, &Source, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        self.each_in(load, read, output, handle)
    }

    /// The same, where an argument that names no file is itself a program.
    pub fn each_or_as_written(
        &self,
        output: &mut Output,
        handle: impl FnMut(&Language, &Source, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        let as_written = |path: &Path| match path.to_str() {
            Some(text) if !path.exists() && !looks_like_a_path(text) => {
                Ok(Source::new("<text>", text))
            }
            _ => read(path),
        };
        self.each_in(load, as_written, output, handle)
    }

    /// The same, for a command that needs no judgment but `check`'s.
    pub fn each_to_check(
        &self,
        output: &mut Output,
        handle: impl FnMut(&Language, &Source, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        let shipped = |name: &str| Shipped::named(name)?.load_for_checking().ok();
        self.each_in(
            |name, output| shipped(name).or_else(|| load(name, output)),
            read,
            output,
            handle,
        )
    }

    fn each_in(
        &self,
        load: impl Fn(&str, &mut Output) -> Option<Language>,
        read: impl Fn(&Path) -> Result<Source, String>,
        output: &mut Output,
        mut handle: impl FnMut(&Language, &Source, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut languages: HashMap<String, Option<Language>> = HashMap::new();
        let mut projects = Projects::default();
        let given =
            self.text.iter().map(|text| (Path::new(""), Ok(Source::new("<text>", text.as_str()))));
        for (path, source) in
            given.chain(self.files.iter().map(|path| (path.as_path(), read(path))))
        {
            let Some(name) = self.rules.name_for(path, &mut projects, output) else { continue };
            match (languages.entry(name).or_insert_with_key(|name| load(name, output)), source) {
                (_, Err(message)) => output.refuse(message),
                (Some(language), Ok(source)) => handle(language, &source, output)?,
                (None, Ok(_)) => {}
            }
        }
        // The process is about to end, which frees everything at once.
        std::mem::forget(languages);
        Ok(())
    }
}

impl Rules {
    /// The name or path of the language for the program at `path`, or nothing after saying why not.
    pub fn name_for(
        &self,
        path: &Path,
        projects: &mut Projects,
        output: &mut Output,
    ) -> Option<String> {
        let by_extension = || Shipped::for_file(path).unwrap_or_default().name.to_owned();
        let mut served = || projects.rules_for(path, path.parent(), output);
        self.choice.clone().or_else(|| Some(served()?.unwrap_or_else(by_extension)))
    }

    /// The name or path of the language where there is no program's file to go by.
    pub fn name(&self) -> &str {
        self.choice.as_deref().unwrap_or(Shipped::default().name)
    }

    /// The chosen language, or nothing after saying why not.
    pub fn load(&self, output: &mut Output) -> Option<Language> {
        load(self.name(), output)
    }
}

/// Whether an argument is `-`, or has only what paths have and ends in an extension of letters.
fn looks_like_a_path(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "./_-~".contains(letter);
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() > 1 && extension.chars().all(|letter| letter.is_ascii_alphabetic())
    });
    text == "-" || has_extension && text.chars().all(is_plain) && !text.contains('λ')
}

/// What messages and marks call a file.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { escape::path(path) }
}

/// The extension to give a language's files. It comes from a rule file, and must not lead out of a folder.
pub fn extension(language: &Language) -> &str {
    let is_odd = |character| escape::is_control(character) || "/\\:".contains(character);
    let extension = language.rules().extension.as_deref();
    extension.filter(|extension| !extension.contains(is_odd)).unwrap_or("txt")
}

/// A file's text, or why it cannot be read. `-` is standard input.
pub fn read(path: &Path) -> Result<Source, String> {
    let name = name(path);
    let (mut bytes, most) = (Vec::new(), limits::SOURCE_BYTES as u64);
    let read = if path == Path::new("-") {
        io::stdin().take(most + 1).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(most) as usize + 1);
            file.take(most + 1).read_to_end(&mut bytes)
        })
    };
    match read.map_err(|error| (error.kind(), error)) {
        Ok(length) if length as u64 > most => Err(format!(
            "cannot read `{name}`: a file may have {} bytes at most",
            wording::number(most)
        )),
        Ok(_) => Ok(Source::from_bytes(name, &bytes)),
        Err((io::ErrorKind::NotFound, _)) => {
            Err(format!("cannot read `{name}`: there is no such file"))
        }
        Err((io::ErrorKind::IsADirectory, _)) => {
            Err(format!("cannot read `{name}`: it is a folder, not a file"))
        }
        Err((_, error)) => Err(format!("cannot read `{name}`: {error}")),
    }
}

/// The rule file of a shipped language, or the one at a path.
pub fn rule_file(name: &str, folder: &Path) -> Result<Source, String> {
    if let Some(shipped) = Shipped::named(name) {
        return Ok(shipped.source());
    }
    read(&folder.join(name)).map_err(|reason| match Shipped::hint(name) {
        Some(hint) => format!("{reason}; {hint}"),
        None => reason,
    })
}

/// The rule files in a program's folder, which is not opened until one is asked for.
pub fn rule_files_beside(program: &Source) -> impl Iterator<Item = Source> {
    let program = Path::new(program.name());
    let folder =
        std::iter::once_with(move || Path::new(".").join(program).parent()?.read_dir().ok());
    (folder.flatten().flatten().flatten())
        .map(|entry| program.with_file_name(entry.file_name()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "rules"))
        .filter_map(|path| read(&path).ok())
}

/// Loads a language, and reports what is wrong with its rule file.
pub fn load(name: &str, output: &mut Output) -> Option<Language> {
    let source = output.or_refuse(rule_file(name, Path::new("")))?;
    let mut beside = |name: &str, file: &Source| {
        rule_file(name, Path::new(file.name()).parent().unwrap_or(Path::new("")))
    };
    let language = Language::load_with(source, &mut beside).map_err(|faults| faults.0);
    let language = output.or_refuse(language)?;
    if Shipped::named(name).is_none() {
        output.report(&language.unchecked_constructs());
    }
    Some(language)
}
