//! From rule files to a checked [`RuleSet`].
//!
//! A file and those that it extends are merged first and read against their one grammar, so an
//! extension means what the edited file would. Every fault is reported at its line.

mod bookkeeping;
mod claims;
mod coverage;
mod dead;
mod elaborate;
mod entries;
mod equations;
pub(crate) mod file;
mod holes;
mod labels;
mod loops;
mod merge;
mod misreading;
mod mistakes;
mod modes;
mod narrowing;
mod overlap;
mod precedence;
mod recursion;
mod rules;
mod spellings;
mod syntax;
pub(crate) mod words;

use std::fmt;

pub(crate) use coverage::gaps;
pub(crate) use dead::dead_rules;
pub(crate) use file::name_and_extension;
pub(crate) use labels::written_slots;
pub(crate) use misreading::misreading;
pub(crate) use syntax::removed_by;
pub(crate) use syntax::sorts::{declare_sort, name_and_roots};

use self::file::RuleFile;
use crate::core::builtin::Dialect;
use crate::core::grammar::{Grammar, Place};
use crate::core::rules::{Judgment, RuleSet};
use crate::core::term::Names;
use crate::limits;
use crate::syntax::parse::Parser;
use crate::syntax::parse::notation::Notation;
use crate::text::{Diagnostic, Source, Span, wording};

/// The advice for a rule that needs search.
const AS_RELATION: &str = "declare the form with `relation` in place of `judgment`";

/// Why a rule file is refused: one diagnostic or more.
#[derive(Clone, Debug)]
pub struct LoadError(pub Vec<Diagnostic>);

/// Finds the rule file that another `extends`, given the name written there and the file that
/// writes it. An error says why there is none.
pub type Resolver<'r> = dyn FnMut(&str, &Source) -> Result<Source, String> + 'r;

pub(crate) struct Loaded {
    pub rules: RuleSet,
    pub notation: Notation,
    pub parser: Option<Parser>,
}

/// Whether to check that the rules of each judgment neither loop nor overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Checks {
    Made,
    Skipped,
}

/// A rule file and all that it extends, the base first.
pub(crate) fn chain(source: Source, resolve: &mut Resolver<'_>) -> Result<Vec<Source>, LoadError> {
    let mut chain = vec![source];
    loop {
        let source = chain[chain.len() - 1].clone();
        if source.text().len() > limits::RULE_FILE_BYTES {
            let message = format!(
                "a rule file may have {} bytes at most",
                wording::number(limits::RULE_FILE_BYTES as u64)
            );
            return Err(Diagnostic::limit(&source, Span::default(), message).into());
        }
        let Some(name) = file::parent(&source) else { break };
        let refuse = |message: String| fault("extends", &Place::of(&source, name), message);
        let parent = resolve(name, &source).map_err(refuse)?;
        if chain.iter().any(|known| known.text() == parent.text()) {
            let error = refuse(format!("`{name}` extends this file in turn"));
            return Err(error
                .with_help("one of the files must stand alone, or extend a shipped language")
                .into());
        }
        if chain.len() == limits::EXTENDS_DEPTH {
            let message = format!("a chain of `extends` may have {} files at most", chain.len());
            return Err(Diagnostic::limit(&source, source.span_of(name), message).into());
        }
        chain.push(parent);
    }
    chain.reverse();
    Ok(chain)
}

pub(crate) fn load(chain: &[Source], checks: Checks) -> Result<Loaded, LoadError> {
    let files = chain.iter().map(RuleFile::read).collect::<Result<Vec<_>, _>>()?;
    let has =
        |mark| files.iter().flat_map(|file| file.lines("syntax")).any(|line| line.contains(mark));
    let mut dialect = if has("@set") { Dialect::Contexts } else { Dialect::Basic };
    loop {
        let next = match dialect {
            Dialect::Basic => Some(Dialect::Textbook),
            Dialect::Textbook if ["∅", "empty", "·"].into_iter().any(has) => {
                Some(Dialect::Contexts)
            }
            Dialect::Textbook | Dialect::Contexts => None,
        };
        let loaded = read(&files, checks, dialect, next.is_some());
        let is_unread = |faults: &LoadError| faults.0.iter().any(|fault| fault.code == "phrase");
        match next {
            Some(next) if loaded.as_ref().is_err_and(is_unread) => dialect = next,
            _ => return loaded,
        }
    }
}

/// A trial ends at the first rule that cannot be read, since a later attempt gives the faults.
fn read(
    files: &[RuleFile<'_>],
    checks: Checks,
    dialect: Dialect,
    is_trial: bool,
) -> Result<Loaded, LoadError> {
    let read = |narrowed: &[_]| {
        let mut names = Names::with_hasher(Default::default());
        syntax::read(files, &mut names, narrowed, dialect).map(|syntax| (syntax, names))
    };
    let syntax = read(&[])?;
    // No shipped language has a value grammar, and starting one must be cheap.
    let narrowed = if checks == Checks::Made { narrowing::find(&syntax.0.0) } else { Vec::new() };
    // Patterns `(p, p)` look like narrower pairs `(e, e)`. They stay a construct of their own if the
    // rules treat them so, and never need one to be the other.
    let apart = load_rules(files, syntax, checks, dialect, is_trial || !narrowed.is_empty());
    let is_used = |loaded: &Loaded| narrowing::is_any_used(&loaded.rules, &narrowed);
    if narrowed.is_empty() || apart.as_ref().is_ok_and(is_used) {
        return apart;
    }
    let shared = || load_rules(files, read(&narrowed)?, checks, dialect, is_trial);
    shared().or_else(|error| apart.map_err(|_| error))
}

fn load_rules(
    files: &[RuleFile<'_>],
    ((mut grammar, judgments), mut names): ((Grammar, Vec<Judgment>), Names),
    checks: Checks,
    dialect: Dialect,
    is_trial: bool,
) -> Result<Loaded, LoadError> {
    if dialect >= Dialect::Textbook {
        holes::declare(&mut grammar, files)?;
    }
    labels::mark(&mut grammar);
    precedence::assign(&mut grammar, files)?;
    spellings::add(&mut grammar, &mut names, files)?;
    precedence::assign(&mut grammar, files)?;
    let mut notation = Notation::new(&grammar);
    let entries = entries::read(&grammar, &notation, &mut names, &judgments, files)?;
    let mut parser = None;
    if let Some(entry) = entries.check.iter().chain(&entries.run).chain(&entries.lints).next() {
        grammar.set_mistakes(mistakes::read(&grammar, &notation, &mut names, files, entry.sort())?);
        // An ambiguous grammar would show in every rule, so it is reported first.
        parser = Some(Parser::new(&grammar, &mut names, entry.sort(), &entry.claim.place)?);
    }
    notation.is_trial = is_trial;
    let (rules, notation) = rules::read(grammar, names, judgments, notation, entries, files)?;
    if checks == Checks::Skipped {
        return Ok(Loaded { rules, notation, parser });
    }
    let mut faults = loops::find(&rules);
    if faults.is_empty() {
        faults = overlap::find(&rules);
    }
    if faults.is_empty() { Ok(Loaded { rules, notation, parser }) } else { Err(LoadError(faults)) }
}

fn fault(code: &str, place: &Place, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, &place.source, place.span, message)
}

/// Adds a suggestion, if `word` is close to one of the candidates.
fn suggest<'c>(
    diagnostic: Diagnostic,
    word: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Diagnostic {
    match wording::closest(word, candidates) {
        Some(meant) => diagnostic.with_help(format!("did you mean `{meant}`?")),
        None => diagnostic,
    }
}

impl LoadError {
    /// Puts first any control character of the files. It cannot be seen, and is the likely cause.
    pub(crate) fn with_stray_control(mut self, chain: &[Source]) -> Self {
        let stray = chain.iter().find_map(|source| {
            let mut lines =
                file::uncommented_lines(source).take_while(|line| !wording::is_binary(line));
            lines.find_map(|line| Diagnostic::stray_control("rule-file", source, line))
        });
        self.0.splice(..0, stray);
        self
    }
}

impl From<Diagnostic> for LoadError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|diagnostic| writeln!(formatter, "{diagnostic}"))
    }
}

impl std::error::Error for LoadError {}
