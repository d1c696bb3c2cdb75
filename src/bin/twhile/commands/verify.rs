//! `twhile verify`

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use twhile::json::Document;
use twhile::text::{escape, wording};
use twhile::verify::{Demands, Grade, Marks, Target, Written};
use twhile::{Arena, Language, Session, Shipped, Source};

use crate::output::{Output, starts_file, unless_closed};
use crate::{input, spreadsheet};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile verify examples/derivations/wrong.txt --against 'int \
                        x; x := x + 1'")]
pub struct Verify {
    /// The derivations, as outlines or JSON; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the root must be: a program or a judgment, or a file that holds one
    #[arg(long, value_name = "FILE|TEXT", allow_hyphen_values = true)]
    against: Option<String>,
    /// Ask for the program's evaluation, not for its typing
    #[arg(long, requires = "against")]
    evaluation: bool,
    /// Demand every side condition
    #[arg(long)]
    strict: bool,
    /// A shipped language or a rule file [default: that of --against, else the one that the derivation names, else twhile]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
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

/// What every file is checked with.
struct Marker<'m> {
    command: &'m Verify,
    against: Option<Source>,
    /// By name or path. One that cannot be loaded is `None`, and has been reported.
    languages: HashMap<&'m str, Option<Language>>,
}

/// One file's result.
struct Row<'m> {
    file: String,
    /// A key of [`Marker::languages`].
    language: &'m str,
    marks: Marks,
}

#[derive(serde::Serialize)]
struct Body<'m> {
    accepted: bool,
    grade: &'static str,
    right: usize,
    steps: usize,
    wrong: &'m [usize],
    holes: &'m [usize],
}

const COLUMNS: [&str; 6] = ["grade", "right", "steps", "wrong", "holes", "first_wrong_line"];

/// A line of text lists this many wrong steps at most.
const LISTED: usize = 8;

impl Verify {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let against = self.against.as_deref().map(read_against).transpose();
        let Ok(against) = against.map_err(|message| output.refuse(message)) else { return Ok(()) };
        let mut marker = Marker { command: self, against, languages: HashMap::new() };
        for (index, path) in self.files.iter().enumerate() {
            let Some(row) = marker.mark(path, output) else { break };
            output.record(row.marks.grade.verdict());
            // A closed pipe takes no more rows, but the other files still get their verdicts.
            unless_closed(marker.write(&row, index == 0, &mut output.out))?;
            output.report(&row.marks.diagnostics);
        }
        Ok(())
    }

    /// The language that the command line sets. With `--against`, a derivation has no say in it.
    fn chosen_language(&self) -> Option<&str> {
        let extension = self.against.as_deref().map(|it| Path::new(it).extension());
        let shipped = extension.map(|it| it.and_then(|it| Shipped::for_extension(it.to_str()?)));
        self.rules.as_deref().or(shipped.map(|it| it.unwrap_or(Shipped::ALL[0]).name))
    }
}

/// The file that `--against` names, or else its own text.
fn read_against(argument: &str) -> Result<Source, String> {
    let path = Path::new(argument);
    let has_extension =
        path.extension().and_then(|it| Shipped::for_extension(it.to_str()?)).is_some();
    if argument == "-" || path.exists() || has_extension && !argument.contains(' ') {
        input::read(path)
    } else {
        Ok(Source::new("<against>", argument))
    }
}

impl<'m> Marker<'m> {
    /// Marks one file. There is no row if the rules or `--against` are at fault.
    fn mark(&mut self, path: &Path, output: &mut Output) -> Option<Row<'m>> {
        let chosen = self.command.chosen_language();
        let mut row = Row {
            file: path.to_string_lossy().into_owned(),
            language: chosen.unwrap_or(Shipped::ALL[0].name),
            marks: Marks::none(Grade::Unchecked),
        };
        let source = input::read(path).map_err(|message| output.refuse(message)).ok();
        let mut written = source.as_ref().and_then(|source| {
            row.file = source.name().to_owned();
            Written::read(source).map_err(|reason| row.marks = Marks::refused(reason)).ok()
        });
        if let (None, Some(name)) = (chosen, written.as_ref().and_then(Written::language)) {
            match Shipped::for_language(name).or(Shipped::named(name)) {
                Some(shipped) => row.language = shipped.name,
                None => {
                    let (file, name) = (&row.file, wording::quoted(name));
                    output.refuse(format!(
                        "`{file}` is in the language {name}: give its rule file with `--rules`"
                    ));
                    written = None;
                }
            }
        }
        let name = row.language;
        let language = self.languages.entry(name).or_insert_with(|| input::load(name, output));
        let arena = Arena::new();
        let mut session = Session::new(language.as_ref()?, &arena);
        let target = match &self.against {
            Some(against) => Some(target(&mut session, against, self.command.evaluation, output)?),
            None => None,
        };
        if let Some(written) = written {
            row.marks =
                written.verify(&mut session, &Demands { strict: self.command.strict, target });
        }
        Some(row)
    }

    /// Writes a row at once, so that it stands whatever becomes of the later files.
    fn write(&self, row: &Row<'_>, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
        match self.command.format {
            Format::Text => writeln!(out, "{}", row.text())?,
            Format::Csv => {
                if is_first {
                    spreadsheet::write_header(&COLUMNS, starts_file(), out)?;
                }
                spreadsheet::write_row(&row.file, &row.cells(), out)?;
            }
            Format::Json => self.write_json(row, out)?,
        }
        out.flush()
    }

    fn write_json(&self, row: &Row<'_>, out: &mut dyn Write) -> io::Result<()> {
        let Some(Some(language)) = self.languages.get(row.language) else { return Ok(()) };
        let Marks { grade, right, wrong, holes, diagnostics } = &row.marks;
        let (accepted, steps) = (*grade == Grade::Correct, row.marks.steps());
        let body = Body { accepted, grade: grade.word(), right: *right, steps, wrong, holes };
        Document::new("marks", language, &row.file, diagnostics, body).write(out)
    }
}

fn target<'a>(
    session: &mut Session<'a>,
    against: &Source,
    is_evaluation: bool,
    output: &mut Output,
) -> Option<Target<'a>> {
    let rules = session.language().rules();
    let Some(entry) = (if is_evaluation { rules.run.as_ref() } else { Some(&rules.check) }) else {
        output.refuse(format!("{} has no `run` line, so it has no evaluation", rules.name));
        return None;
    };
    let refuse = |faults: Vec<_>| {
        output.report(&faults);
        let name = &rules.name;
        output.refuse(format!("`--against` is no file, and no program or judgment of {name}"));
    };
    Target::read(session, entry, against).map_err(refuse).ok()
}

impl Row<'_> {
    fn text(&self) -> String {
        let Marks { grade, right, wrong, holes, .. } = &self.marks;
        let mut text = format!("{}: {}", escape::line(&self.file), grade.word());
        match self.marks.steps() {
            0 => {}
            1 => text += &format!(", {right} of 1 step right"),
            steps => text += &format!(", {right} of {steps} steps right"),
        }
        for (what, lines) in [("wrong", wrong), ("to do", holes)] {
            let mut lines = lines.clone();
            lines.dedup();
            let listed = lines.iter().take(LISTED).map(usize::to_string);
            let more = (lines.len() > LISTED).then(|| format!("{} more", lines.len() - LISTED));
            let list = wording::list(listed.chain(more), "and");
            match lines.len() {
                0 => {}
                1 => text += &format!("; {what} at line {list}"),
                _ => text += &format!("; {what} at lines {list}"),
            }
        }
        text
    }

    /// Its cells under [`COLUMNS`].
    fn cells(&self) -> Vec<String> {
        let Marks { grade, right, wrong, holes, .. } = &self.marks;
        let counts = [*right, self.marks.steps(), wrong.len(), holes.len()];
        let mut cells = vec![grade.word().to_owned()];
        cells.extend(counts.iter().map(usize::to_string));
        cells.push(wrong.first().map(usize::to_string).unwrap_or_default());
        cells
    }
}
