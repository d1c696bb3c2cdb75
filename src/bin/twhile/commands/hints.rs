//! The command to use instead, for a text that is no program of its language.

use std::collections::HashSet;
use std::path::Path;

use twhile::grammar::Symbol;
use twhile::parse::tokens::{self, Kind};
use twhile::{Arena, Keep, Language, Report, Session, Shipped, Source, Verdict};

/// Larger texts are not read again in every other language.
const LARGEST: usize = 1 << 20;

/// A text with this many different keywords and symbols does not parse by chance.
const VARIED: usize = 6;

/// Adds advice to the first syntax error, if another command would take the text.
pub fn add(language: &Language, source: &Source, report: &mut Report<'_>) {
    let is_syntax_error = report.program.is_none() && report.verdict == Verdict::Rejected;
    if let Some(first) = report.diagnostics.first_mut().filter(|_| {
        is_syntax_error && source.text().len() <= LARGEST && !source.text().trim().is_empty()
    }) {
        let hint = {
            let before = &source.text()[..first.span().range().start];
            // A bare phrase fails as a program at once. One that fails later is a faulty program.
            let is_early = before
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .filter(|it| !it.is_empty())
                .count()
                <= 1;
            let has_advice = !first.helps.is_empty();
            // The rule file knows better what a mistake that it foresaw means.
            let other = |related| {
                (!first.is_foreseen)
                    .then(|| in_other_language(language, source, related, has_advice))?
            };
            beside(language, source)
                .or_else(|| other(true))
                .or_else(|| is_early.then(|| as_goal(language, source))?)
                .or_else(|| other(false))
        };
        first.helps.extend(hint);
    }
}

/// A rule file in the program's folder that claims its extension.
fn beside(language: &Language, source: &Source) -> Option<String> {
    let program = Path::new(source.name());
    let extension = program
        .extension()?
        .to_str()
        .filter(|it| Some(*it) != language.rules().extension.as_deref())?;
    let neighbours = Path::new(".").join(program).parent()?.read_dir().ok()?.flatten();
    let paths = neighbours.map(|it| program.with_file_name(it.file_name()));
    let claims = |line: &str| {
        line.starts_with("language") && line.trim_end().ends_with(&format!(" .{extension}"))
    };
    let rules = paths
        .filter(|it| it.extension().is_some_and(|it| it == "rules"))
        .find(|it| crate::input::read(it).is_ok_and(|file| file.text().lines().any(claims)))?;
    let rules = shell_quoted(&rules.to_string_lossy());
    Some(format!(
        "this was read as {}; for a `.{extension}` file, add `--rules {rules}`",
        language.name()
    ))
}

/// Among the shipped languages that extend this one, if `related`, or else among the others.
///
/// That a text parses proves little: any two words are an application in some language. So it must
/// also use a word that only the other language has, or many of its tokens, or be well typed there.
fn in_other_language(
    language: &Language,
    source: &Source,
    related: bool,
    has_advice: bool,
) -> Option<String> {
    let is_part =
        |language: &Language, text: &str| language.sources().iter().any(|it| it.text() == text);
    let base = language.sources().first()?.name().strip_suffix(".rules").unwrap_or_default();
    let extends =
        |it: &Shipped| it.text.lines().any(|line| line.split_whitespace().eq(["extends", base]));
    let mut others =
        Shipped::ALL.iter().filter(|it| !is_part(language, it.text) && extends(it) == related);
    others.find_map(|shipped| {
        let (other, arena) = (shipped.load_for_checking().ok()?, Arena::new());
        let report = Session::new(&other, &arena).check(source, Keep::Verdict);
        report.program?;
        let telling: &[_] = if related { &[Kind::Keyword, Kind::Symbol] } else { &[Kind::Keyword] };
        // A slip that has its own advice is likelier than a whole other language.
        let fits = (related || !has_advice)
            && (report.verdict == Verdict::Accepted || is_varied(&other, source));
        if !fits && !has_foreign_token(language, &other, source, telling) {
            return None;
        }
        let program = match source.name() {
            "<text>" if source.text().trim().contains('\n') => "-e TEXT".to_owned(),
            "<text>" => format!("-e {}", shell_quoted(source.text())),
            "<stdin>" => "-".to_owned(),
            file => shell_quoted(file),
        };
        Some(format!(
            "{} has this syntax: try `twhile check --rules {} {program}`",
            other.name(),
            shipped.name
        ))
    })
}

fn is_varied(language: &Language, source: &Source) -> bool {
    let tokens = tokens::read(language, source).into_iter();
    let fixed = tokens.filter(|(kind, _)| matches!(kind, Kind::Keyword | Kind::Symbol));
    fixed.map(|(_, span)| source.slice(span)).collect::<HashSet<_>>().len() >= VARIED
}

/// Whether the text has a token of one of these kinds in `other`, which `language` does not know.
fn has_foreign_token(
    language: &Language,
    other: &Language,
    source: &Source,
    kinds: &[Kind],
) -> bool {
    let unknown: HashSet<u32> = tokens::read(language, source)
        .into_iter()
        .filter_map(|(kind, span)| matches!(kind, Kind::Name | Kind::Invalid).then_some(span.start))
        .collect();
    let mut tokens = tokens::read(other, source).into_iter();
    tokens.any(|(kind, span)| kinds.contains(&kind) && unknown.contains(&span.start))
}

/// A bare phrase, put into the first judgment that needs nothing else but contexts.
fn as_goal(language: &Language, source: &Source) -> Option<String> {
    let (grammar, phrase) = (language.grammar(), source.text().trim());
    let rules = language.rules();
    let judgments = rules
        .reachable(rules.check.judgment)
        .into_iter()
        .skip(1)
        .map(|index| &rules.judgments[index]);
    judgments
        .filter(|it| {
            it.subject.is_some() && !it.is_table && phrase.len() < 200 && !phrase.contains('\n')
        })
        .find_map(|judgment| {
            let (mut goal, mut slot) = (String::new(), 0);
            for part in &grammar.production(judgment.form).parts {
                goal.push_str(if part.spaced { " " } else { "" });
                goal.push_str(match part.symbol {
                    Symbol::Token(token) => &grammar.token(token).text,
                    Symbol::Slot(_) if Some(slot) == judgment.subject => phrase,
                    Symbol::Slot(_) if judgment.outputs.contains(&slot) => "?",
                    Symbol::Slot(_) => "∅",
                });
                slot += usize::from(part.symbol.slot().is_some());
            }
            let arena = Arena::new();
            let report = Session::new(language, &arena)
                .derive(&Source::new("", goal.as_str()), Keep::Verdict);
            let rules = language
                .sources()
                .last()
                .map(Source::name)
                .filter(|it| *it != Shipped::ALL[0].source().name());
            let rules = rules.map(|it| {
                it.strip_suffix(".rules").and_then(Shipped::named).map_or(it, |it| it.name)
            });
            let option =
                rules.map(|it| format!("--rules {} ", shell_quoted(it))).unwrap_or_default();
            let parses = report.diagnostics.iter().all(|it| it.code != "syntax");
            parses.then(|| {
                format!(
                    "this is not a whole program; to derive it, run `twhile derive {option}{}`",
                    shell_quoted(&goal)
                )
            })
        })
}

fn shell_quoted(text: &str) -> String {
    if text.chars().all(|it| it.is_alphanumeric() || "./-_".contains(it)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}
