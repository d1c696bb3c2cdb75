//! Which language was meant: by a file's name, and for a text that is no program of its language.

use std::collections::HashSet;
use std::path::Path;

use super::{Arena, Keep, Report, Session, Verdict};
use crate::core::grammar::Symbol;
use crate::core::rules::Judgment;
use crate::language::{Language, Shipped};
use crate::syntax::parse::tokens::Kind;
use crate::text::{Source, wording};

/// Larger texts are not read again in every other language.
const MOST_BYTES: usize = 1 << 20;

/// A text with this many different keywords and symbols does not parse by chance.
const DISTINCT_TOKENS: usize = 6;

impl Shipped {
    /// The shipped language that claims the extension of a file.
    pub fn for_file(path: impl AsRef<Path>) -> Option<Shipped> {
        Self::for_extension(path.as_ref().extension()?.to_str()?)
    }

    /// Advice on a name that is neither a shipped language nor a file.
    pub fn hint(name: &str) -> Option<String> {
        let stem = name.trim_end_matches(".rules");
        let names = || Self::ALL.iter().map(|shipped| shipped.name);
        let exact = Self::named(stem).map(|shipped| shipped.name);
        match exact.or_else(|| wording::closest(stem, names())) {
            Some(meant) => Some(format!("did you mean the shipped language `{meant}`?")),
            None if name.contains(['.', '/']) => None,
            None => Some(format!("the shipped languages are {}", wording::list(names(), "and"))),
        }
    }
}

impl Default for Shipped {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl Report<'_> {
    /// Adds advice to the first syntax error, if another language or command would take the text.
    /// `nearby` gives the rule files beside the program, and is read only if they could matter.
    pub fn add_hints(
        &mut self,
        language: &Language,
        source: &Source,
        nearby: impl IntoIterator<Item = Source>,
    ) {
        let text = source.text();
        let is_syntax_error = self.program.is_none() && self.verdict == Verdict::Rejected;
        let is_worth_reading =
            is_syntax_error && text.len() <= MOST_BYTES && !text.trim().is_empty();
        let Some(first) = self.diagnostics.first_mut().filter(|_| is_worth_reading) else { return };
        let words = text[..first.span().range().start]
            .split(|character: char| !character.is_alphanumeric() && character != '_');
        // A bare phrase fails as a program at once. One that fails later is a faulty program.
        let is_early = words.filter(|word| !word.is_empty()).count() <= 1;
        // A mistake that the rule file names keeps its own advice.
        let other = |related| {
            (!first.is_foreseen)
                .then(|| in_other_language(language, source, related, !first.helps.is_empty()))?
        };
        let hint = by_extension(language, source, nearby)
            .or_else(|| other(true))
            .or_else(|| is_early.then(|| as_goal(language, source))?)
            .or_else(|| other(false));
        first.helps.extend(hint);
    }
}

/// A rule file that claims the program's extension.
fn by_extension(
    language: &Language,
    source: &Source,
    nearby: impl IntoIterator<Item = Source>,
) -> Option<String> {
    let extension = Path::new(source.name()).extension()?.to_str()?;
    if Some(extension) == language.rules().extension.as_deref() {
        return None;
    }
    let claims = |line: &str| {
        line.starts_with("language") && line.trim_end().ends_with(&format!(" .{extension}"))
    };
    let file = nearby.into_iter().find(|file| file.text().lines().any(claims))?;
    let (name, rules) = (language.name(), shell_quoted(file.name()));
    Some(format!("this was read as {name}; for a `.{extension}` file, add `--rules {rules}`"))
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
    let is_loaded =
        |shipped: &Shipped| language.sources().iter().any(|file| file.text() == shipped.text);
    let base = language.sources().first()?.name().strip_suffix(".rules").unwrap_or_default();
    let extends = |shipped: &Shipped| {
        shipped.text.lines().any(|line| line.split_whitespace().eq(["extends", base]))
    };
    let mut others =
        Shipped::ALL.iter().filter(|shipped| !is_loaded(shipped) && extends(shipped) == related);
    others.find_map(|shipped| {
        let (other, arena) = (shipped.load_for_checking().ok()?, Arena::new());
        let report = Session::new(&other, &arena).check(source, Keep::Verdict);
        report.program?;
        let kinds: &[_] = if related { &[Kind::Keyword, Kind::Symbol] } else { &[Kind::Keyword] };
        // An error that has its own advice is likelier a typo than a sign of another language.
        let fits = (related || !has_advice)
            && (report.verdict == Verdict::Accepted || has_many_distinct_tokens(&other, source));
        if !fits && !has_foreign_token(language, &other, source, kinds) {
            return None;
        }
        let program = match source.name() {
            "<text>" if source.text().trim().contains('\n') => "-e TEXT".to_owned(),
            "<text>" => format!("-e {}", shell_quoted(source.text())),
            "<stdin>" => "-".to_owned(),
            file => shell_quoted(file),
        };
        let (name, rules) = (other.name(), shipped.name);
        Some(format!("{name} has this syntax: try `twhile check --rules {rules} {program}`"))
    })
}

fn has_many_distinct_tokens(language: &Language, source: &Source) -> bool {
    let tokens = language.tokens(source).into_iter();
    let fixed = tokens.filter(|(kind, _)| matches!(kind, Kind::Keyword | Kind::Symbol));
    fixed.map(|(_, span)| source.slice(span)).collect::<HashSet<_>>().len() >= DISTINCT_TOKENS
}

/// Whether the text has a token of one of these kinds in `other`, which `language` does not know.
fn has_foreign_token(
    language: &Language,
    other: &Language,
    source: &Source,
    kinds: &[Kind],
) -> bool {
    let unknown: HashSet<u32> = language
        .tokens(source)
        .into_iter()
        .filter_map(|(kind, span)| matches!(kind, Kind::Name | Kind::Invalid).then_some(span.start))
        .collect();
    let mut tokens = other.tokens(source).into_iter();
    tokens.any(|(kind, span)| kinds.contains(&kind) && unknown.contains(&span.start))
}

/// A bare phrase, put into the first judgment that needs nothing else but contexts.
fn as_goal(language: &Language, source: &Source) -> Option<String> {
    let (rules, phrase) = (language.rules(), source.text().trim());
    if phrase.len() >= 200 || phrase.contains('\n') {
        return None;
    }
    let parses = |goal: &String| {
        let (arena, goal) = (Arena::new(), Source::new("", goal));
        let report = Session::new(language, &arena).derive(&goal, Keep::Verdict);
        report.diagnostics.iter().all(|diagnostic| diagnostic.code != "syntax")
    };
    let goal = (rules.reachable(language.check_entry().ok()?.judgment).into_iter().skip(1))
        .map(|index| &rules.judgments[index])
        .filter(|judgment| judgment.subject.is_some() && !judgment.is_table)
        .map(|judgment| goal_text(language, judgment, phrase))
        .find(parses)?;
    let file = language.sources().last()?.name();
    let option = match file.strip_suffix(".rules").and_then(Shipped::named) {
        Some(shipped) if shipped.name == Shipped::default().name => String::new(),
        Some(shipped) => format!("--rules {} ", shipped.name),
        None => format!("--rules {} ", shell_quoted(file)),
    };
    let goal = shell_quoted(&goal);
    Some(format!("this is not a whole program; to derive it, run `twhile derive {option}{goal}`"))
}

/// The judgment about `phrase`, with `?` for each output and `∅` for each other input.
fn goal_text(language: &Language, judgment: &Judgment, phrase: &str) -> String {
    let (grammar, mut goal, mut slot) = (language.grammar(), String::new(), 0);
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
    goal
}

fn shell_quoted(text: &str) -> String {
    if text.chars().all(|character| character.is_alphanumeric() || "./-_".contains(character)) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}
