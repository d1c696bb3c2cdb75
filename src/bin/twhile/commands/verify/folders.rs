//! Finds the answers in folders, and writes a file of feedback for each.

use std::fs;
use std::path::{Component, Path, PathBuf};

use same_file::Handle;

use crate::input;

/// What the name of an answer's feedback adds to its own.
const SUFFIX: &str = ".feedback.txt";

/// Where feedback goes. It is laid out as the answers are, so that no two have one name.
pub struct Feedback<'f> {
    folder: &'f Path,
    /// How many folders all the answers' paths start with.
    shared: usize,
}

/// The files that are named, and those in the folders that are, in order of name. In a folder,
/// hidden files, feedback, the mark sheet and `others` are no answers.
pub fn answers<'p>(
    named: &[PathBuf],
    others: impl Iterator<Item = &'p Path>,
) -> Result<Vec<PathBuf>, String> {
    let others = others.filter(|path| path.is_file()).map(Handle::from_path);
    let others: Vec<Handle> = others.chain([Handle::stdout()]).flatten().collect();
    let mut files = Vec::new();
    for path in named {
        if path == Path::new("-") || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let (first, mut folders) = (files.len(), vec![path.clone()]);
        while let Some(folder) = folders.pop() {
            let refuse = |error| format!("cannot read `{}`: {error}", input::name(&folder));
            for entry in folder.read_dir().map_err(refuse)? {
                let entry = entry.map_err(refuse)?;
                let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
                if name.starts_with('.') || name == "__MACOSX" || name.ends_with(SUFFIX) {
                    continue;
                }
                if entry.file_type().map_err(refuse)?.is_dir() {
                    folders.push(path);
                } else if path.is_file()
                    && !Handle::from_path(&path).is_ok_and(|file| others.contains(&file))
                {
                    files.push(path);
                }
            }
        }
        if files.len() == first {
            return Err(format!("the folder `{}` has no answers in it", input::name(path)));
        }
        files[first..].sort();
    }
    Ok(files)
}

impl<'f> Feedback<'f> {
    pub fn new(folder: &'f Path, answers: &[PathBuf]) -> Result<Self, String> {
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot make `{}`: {error}", input::name(folder)))?;
        let first = answers.first().map(|first| parts(first)).unwrap_or_default();
        let shared = answers.iter().map(|answer| {
            let own = parts(answer);
            own.iter()
                .zip(&first)
                .take_while(|(own, first)| own == first)
                .count()
                .min(own.len().saturating_sub(1))
        });
        Ok(Self { folder, shared: shared.min().unwrap_or(0) })
    }

    pub fn write(&self, answer: &Path, text: &str) -> Result<(), String> {
        let own = &parts(answer)[self.shared..];
        let mut path = self.folder.to_owned();
        path.extend(own);
        path.as_mut_os_string().push(SUFFIX);
        let folder = path.parent().filter(|_| own.len() > 1);
        let written =
            folder.map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, text));
        written.map_err(|error| format!("cannot write `{}`: {error}", input::name(&path)))
    }
}

/// The names on the way to an answer. None leads out of the folder that it is put under.
fn parts(answer: &Path) -> Vec<PathBuf> {
    let name = |part| match part {
        Component::Normal(name) if name == "-" => Some("stdin".into()),
        Component::Normal(name) => Some(PathBuf::from(name)),
        Component::ParentDir => Some("_up".into()),
        Component::RootDir => Some("_root".into()),
        Component::CurDir | Component::Prefix(_) => None,
    };
    answer.components().filter_map(name).collect()
}
