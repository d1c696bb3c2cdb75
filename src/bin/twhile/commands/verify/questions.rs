//! Reads `--against`, and says which question each file answers.

use std::collections::BTreeMap;
use std::path::Path;

use twhile::verify::Assignment;
use twhile::{Shipped, Source};

use crate::input;

pub enum Questions {
    One(Assignment),
    /// The exercises of a sheet, of which there is one at least, by their numbers.
    Numbered(BTreeMap<u64, Assignment>),
}

impl Questions {
    pub fn read(
        against: Option<&str>,
        set: impl Fn(Option<Source>) -> Assignment,
    ) -> Result<Self, String> {
        let Some(folder) = against.map(Path::new).filter(|path| path.is_dir()) else {
            return Ok(Self::One(set(against.map(read_against).transpose()?)));
        };
        let (name, mut numbered) = (input::name(folder), BTreeMap::new());
        let refuse = |error| format!("cannot read `{name}`: {error}");
        for entry in folder.read_dir().map_err(refuse)? {
            let path = entry.map_err(refuse)?.path();
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            if let Some(number) = number.filter(|_| path.is_file())
                && numbered.insert(number, set(Some(input::read(&path)?))).is_some()
            {
                return Err(format!("`{name}` has two files for exercise {number}"));
            }
        }
        if numbered.is_empty() {
            return Err(format!(
                "`{name}` has no numbered questions; `twhile sheet --out` writes them"
            ));
        }
        Ok(Self::Numbered(numbered))
    }

    /// The exercise whose number comes last in an answer's path. The error has any other, for its
    /// language, and the reason.
    pub fn answered_by(&self, answer: &Path) -> Result<&Assignment, (&Assignment, String)> {
        let numbered = match self {
            Self::One(assignment) => return Ok(assignment),
            Self::Numbered(numbered) => numbered,
        };
        // Only the file's own name and its folder's count, and not the week's or the year's.
        let names = [answer.file_stem(), answer.parent().and_then(Path::file_name)];
        let numbers = Vec::from_iter(names.into_iter().flatten().filter_map(|name| {
            let name = name.to_string_lossy();
            let digits = name.rsplit(|character: char| !character.is_ascii_digit());
            let mut numbers = digits.filter_map(|digits| digits.parse::<u64>().ok());
            // A date or a student's number may follow the exercise's.
            numbers.find(|number| *number < 100 || numbered.contains_key(number))
        }));
        numbers.iter().find_map(|number| numbered.get(number)).ok_or_else(|| {
            let (number, first) = numbered.first_key_value().expect("there is an exercise");
            let name = input::name(answer);
            let reason = match numbers.first() {
                Some(own) => format!("`{name}` answers exercise {own}, which the sheet does not have"),
                None => format!("`{name}` names no exercise: put its number in the file's name, as in `ada-{number}.txt`"),
            };
            (first, reason)
        })
    }
}

/// The file that `--against` names, or else its own text.
fn read_against(argument: &str) -> Result<Source, String> {
    let path = Path::new(argument);
    let is_file_name = Shipped::for_file(path).is_some() && !argument.contains(' ');
    if argument == "-" || path.exists() || is_file_name {
        input::read(path)
    } else {
        Ok(Source::new("<against>", argument))
    }
}
