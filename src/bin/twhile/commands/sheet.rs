//! `twhile sheet`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::RangedU64ValueParser;
use twhile::exercises::Exercises;
use twhile::generate::{Kind, Selection};
use twhile::text::wording;
use twhile::typeset::{Layout, Markup, Paper};
use twhile::{Format, Language, Refusal, RenderError, Source};

use crate::input::{self, Rules};
use crate::output::Output;
use crate::project::Projects;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile sheet --count 4 --seed 1 --mixed --out week1")]
pub struct Sheet {
    /// Files that each hold a program, or a judgment with `?` for what is to be found
    #[arg(value_name = "FILE", required_unless_present_any = ["texts", "seed"])]
    files: Vec<PathBuf>,
    /// A program or a judgment given on the command line; it may be repeated
    #[arg(
        short = 'e',
        long = "text",
        visible_alias = "goal",
        value_name = "TEXT",
        allow_hyphen_values = true
    )]
    texts: Vec<String>,
    #[command(flatten)]
    rules: Rules,
    /// Add random programs; the same seed gives the same ones
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many random programs, from 1 to 100
    #[arg(long, value_name = "N", default_value_t = 5, requires = "seed")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=100))]
    count: usize,
    /// About how many steps the last one's derivation has
    #[arg(long, value_name = "N", default_value_t = 20, requires = "seed")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=100))]
    steps: usize,
    /// Give each random program exactly one fault
    #[arg(long, requires = "seed", conflicts_with = "evaluation")]
    ill_typed: bool,
    /// Give about half of them exactly one fault
    #[arg(long, requires = "seed", conflicts_with_all = ["ill_typed", "evaluation"])]
    mixed: bool,
    /// Ask for each program's evaluation, not for its typing; it must end without input, within 10,000 steps
    #[arg(long)]
    evaluation: bool,
    /// The heading [default: the language's name, and "exercises"]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The form of the sheet and the key
    #[arg(long, value_enum, default_value_t = Typeset::Latex)]
    format: Typeset,
    /// The paper, for LaTeX and Typst [default: a4]
    #[arg(long, value_enum, value_name = "SIZE")]
    page: Option<Paper>,
    /// Print the key, and not the sheet
    #[arg(long, conflicts_with = "out")]
    key: bool,
    /// Write the sheet, the key and each question, which `verify --against DIR` marks by
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the files of those names in DIR
    #[arg(long, requires = "out")]
    force: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Typeset {
    /// LaTeX, with ebproof
    Latex,
    /// LaTeX, with bussproofs
    Bussproofs,
    /// Typst
    Typst,
    /// A page to print, and a key to explore
    Html,
}

impl Sheet {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let Some(language) = self.language(output) else { return Ok(()) };
        match self.write(&language, &mut output.out) {
            Ok(()) => {}
            Err(RenderError::Refused(refusal)) => output.refuse(refusal),
            Err(RenderError::Io(error)) => return Err(error),
        }
        Ok(())
    }

    /// The one language of all the programs, or nothing after saying why not.
    fn language(&self, output: &mut Output) -> Option<Language> {
        let (first, mut projects) = (self.files.first(), Projects::default());
        let first = first.map_or(Path::new(""), PathBuf::as_path);
        let name = self.rules.name_for(first, &mut projects, output)?;
        for file in &self.files {
            let other = self.rules.name_for(file, &mut projects, output)?;
            if other != name {
                let (first, file) = (first.display(), file.display());
                output.refuse(format!(
                    "a sheet has one language, but {first} is in {name} and {file} in {other}"
                ));
                return None;
            }
        }
        input::load(&name, output)
    }

    fn write(&self, language: &Language, out: &mut dyn Write) -> Result<(), RenderError> {
        let (format, markup, extension) = match self.format {
            Typeset::Latex => (Format::Latex, Markup::Ebproof, "tex"),
            Typeset::Bussproofs => (Format::Bussproofs, Markup::Bussproofs, "tex"),
            Typeset::Typst => (Format::Typst, Markup::Typst, "typ"),
            Typeset::Html => (Format::Html, Markup::Html, "html"),
        };
        let layout = Layout { paper: self.page, ..Layout::default() };
        format.takes(layout)?;
        let title = self.title.clone().unwrap_or_else(|| format!("{} exercises", language.name()));
        let (questions, evaluation) = (self.questions(language)?, self.evaluation);
        let exercises = Exercises { language, title, questions, evaluation };
        let Some(folder) = &self.out else {
            let write = if self.key { Exercises::write_key } else { Exercises::write_sheet };
            return write(&exercises, markup, layout, out);
        };
        let (mut sheet, mut key) = (Vec::new(), Vec::new());
        exercises.write_sheet(markup, layout, &mut sheet)?;
        exercises.write_key(markup, layout, &mut key)?;
        let mut files =
            vec![(format!("sheet.{extension}"), sheet), (format!("key.{extension}"), key)];
        for (question, number) in exercises.questions.iter().zip(1..) {
            let name = format!("{number}.{}", input::extension(language));
            files.push((name, format!("{}\n", question.text().trim_end()).into_bytes()));
        }
        let refuse = |error| format!("cannot write to `{}`: {error}", input::name(folder));
        Ok(self.save(folder, &files).map_err(|error| Refusal::from(refuse(error)))?)
    }

    fn questions(&self, language: &Language) -> Result<Vec<Source>, Refusal> {
        let mut questions =
            self.files.iter().map(|path| input::read(path)).collect::<Result<Vec<_>, _>>()?;
        questions.extend(self.texts.iter().map(|text| Source::new("<text>", text.as_str())));
        let Some(seed) = self.seed else { return Ok(questions) };
        let Self { count, steps, evaluation, .. } = *self;
        if evaluation {
            language.run_entry()?;
        }
        let kind = Kind::of(self.ill_typed, self.mixed);
        let programs = Selection { seed, count, steps, kind, evaluation }.programs(language);
        let programs = programs.map_err(|reason| *reason)?;
        if programs.len() < count {
            let found = wording::counted(programs.len() as u64, "program");
            return Err(
                format!("found only {found} to set; lower `--count`, or raise `--steps`").into()
            );
        }
        questions.extend(programs.into_iter().map(|text| Source::new("<generated>", text)));
        Ok(questions)
    }

    /// Writes no file unless it may write them all, and none through a link.
    fn save(&self, folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
        let is_there = |name: &str| folder.join(name).symlink_metadata().is_ok();
        if let Some((name, _)) = files.iter().find(|(name, _)| !self.force && is_there(name)) {
            return Err(io::Error::other(format!(
                "`{name}` is there already; `--force` replaces it"
            )));
        }
        fs::create_dir_all(folder)?;
        files.iter().try_for_each(|(name, bytes)| {
            if is_there(name) {
                fs::remove_file(folder.join(name))?;
            }
            File::create_new(folder.join(name))?.write_all(bytes)
        })
    }
}
