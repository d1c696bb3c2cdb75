//! Writes numbered programs and their key into a folder.
//!
//! Invariant: the folder gets the whole set or stays as it was. Files are made in a scratch folder
//! and then renamed, so nothing is ever written through a link.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::{TempDir, TempPath};
use twhile::Diagnostic;
use twhile::generate::Sample;

use crate::spreadsheet;

const KEY: &str = "key.csv";

const COLUMNS: [&str; 5] = ["verdict", "line", "column", "rule", "message"];

/// The programs to write, and where.
pub struct Set<'s> {
    pub folder: &'s Path,
    pub count: u64,
    pub extension: &'s str,
    /// Whether an earlier set may be replaced.
    pub force: bool,
}

impl Set<'_> {
    /// Writes the programs that `next` gives. If it gives out, nothing is changed.
    pub fn write(&self, mut next: impl FnMut() -> Option<Sample>) -> io::Result<()> {
        // A refusal should not wait for the programs.
        self.files_to_replace()?;
        let scratch = self.scratch_folder()?;
        let mut key = BufWriter::new(File::create_new(scratch.path().join(KEY))?);
        spreadsheet::write_header(&COLUMNS, true, &mut key)?;
        for name in self.programs() {
            let Some(Sample { text, fault }) = next() else { return Ok(()) };
            fs::write(scratch.path().join(&name), text + "\n")?;
            spreadsheet::write_row(&name, &cells(fault), &mut key)?;
        }
        key.flush()?;
        drop(key);
        self.move_in(scratch.path())
    }

    fn program(&self, number: u64) -> String {
        let digits = self.count.to_string().len().max(3);
        format!("{number:0digits$}.{}", self.extension)
    }

    fn programs(&self) -> impl Iterator<Item = String> {
        (1..=self.count).map(|number| self.program(number))
    }

    /// A rename cannot leave its file system, so this is made as near to the folder as exists.
    fn scratch_folder(&self) -> io::Result<TempDir> {
        let nearest = self.folder.ancestors().find(|folder| folder.is_dir());
        tempfile::Builder::new().prefix(".twhile-").tempdir_in(nearest.unwrap_or(Path::new(".")))
    }

    /// The old key, then the programs that it lists and the files that have a new program's name.
    fn files_to_replace(&self) -> io::Result<Vec<String>> {
        let entries = match Path::new(".").join(self.folder).read_dir() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.collect::<io::Result<Vec<_>>>()?,
        };
        let (listed, mut names) = (self.old_programs(), Vec::new());
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            let number = number(&name).filter(|&number| name == self.program(number));
            let is_new = number.is_some_and(|number| (1..=self.count).contains(&number));
            if name == KEY && listed.is_none() && entry.file_type()?.is_file() {
                return Err(io::Error::other(format!(
                    "`{KEY}` has other columns than a key; move it"
                )));
            }
            if name == KEY || is_new || listed.as_ref().is_some_and(|listed| listed.contains(&name))
            {
                if entry.file_type()?.is_dir() {
                    return Err(io::Error::other(format!("`{name}` is a folder")));
                }
                names.push(name);
            } else if number.is_some() && number == self.count.checked_add(1) {
                return Err(io::Error::other(format!(
                    "`{name}` is in no key, and would pass for one of the new programs; move it"
                )));
            }
        }
        names.sort_by_key(|name| (name != KEY, name.clone()));
        match names.first() {
            Some(name) if !self.force => Err(io::Error::other(format!(
                "`{name}` is there already; `--force` replaces the programs and their key"
            ))),
            _ => Ok(names),
        }
    }

    /// The programs of an earlier set, if the folder has a key of ours.
    fn old_programs(&self) -> Option<BTreeSet<String>> {
        let path = Some(self.folder.join(KEY)).filter(|path| path.is_file())?;
        let mut key = csv::ReaderBuilder::new().flexible(true).from_path(path).ok()?;
        key.headers().ok().filter(|titles| titles.iter().skip(1).eq(COLUMNS))?;
        let rows = key.byte_records().map_while(Result::ok);
        let names = rows.filter_map(|row| Some(String::from_utf8_lossy(row.get(0)?).into_owned()));
        Some(names.filter(|name| number(name).is_some()).collect())
    }

    /// The old key leaves first and the new one comes last, so a key is never beside other programs
    /// than its own. If a step fails, the earlier ones are undone.
    fn move_in(&self, scratch: &Path) -> io::Result<()> {
        let (old, aside) = (self.files_to_replace()?, self.scratch_folder()?);
        fs::create_dir_all(self.folder)?;
        let leaving = old.into_iter().map(|name| (name, self.folder, aside.path()));
        let coming = self.programs().chain([KEY.into()]).map(|name| (name, scratch, self.folder));
        let mut done = Vec::new();
        let moved = leaving.chain(coming).try_for_each(|(name, from, to)| {
            rename_new(&from.join(&name), &to.join(&name)).map(|()| done.push((name, from, to)))
        });
        let Err(error) = moved else { return Ok(()) };
        let undone = (done.iter().rev())
            .try_for_each(|(name, from, to)| rename_new(&to.join(name), &from.join(name)));
        Err(match undone {
            Ok(()) => error,
            Err(_) => {
                let aside = aside.keep();
                io::Error::other(format!("{error}; the old files are in `{}`", aside.display()))
            }
        })
    }
}

/// Renames a file or a link, unless the new name is taken.
fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut file = TempPath::try_from_path(from)?;
    file.disable_cleanup(true);
    file.persist_noclobber(to).map_err(|failure| failure.error)
}

/// The number in a program's name, such as `007.tw`.
fn number(name: &str) -> Option<u64> {
    name.split_once('.')?.0.parse().ok()
}

/// A program's cells under [`COLUMNS`].
fn cells(fault: Option<Diagnostic>) -> [String; 5] {
    let Some(fault) = fault else { return ["accepted", "", "", "", ""].map(String::from) };
    let at = fault.source.position(fault.span().start);
    ["rejected".into(), at.line.to_string(), at.column.to_string(), fault.code, fault.message]
}
