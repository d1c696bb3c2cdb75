//! Reads the `mistakes` sections.
//!
//! Invariant: a mistake never hides part of the language. If its word has a meaning, an inherited
//! mistake is dropped, and one of the file at hand is an error.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claims::Reader;
use super::file::RuleFile;
use super::{fault, syntax, words};
use crate::core::grammar::mistakes::{Class, Explanation, FormPart, Mistakes, Symptom};
use crate::core::grammar::{Grammar, Place, SortId, Symbol};
use crate::core::term::Names;
use crate::syntax::parse::notation::Notation;
use crate::text::{Diagnostic, symbols};

const CODE: &str = "mistakes";

const REFUSED: &str = "@refused";

/// One entry of the section: forms that share a message.
struct Mistake<'s> {
    forms: Vec<&'s str>,
    /// What follows `where`.
    condition: Option<&'s str>,
    is_refused: bool,
    says: Option<&'s str>,
    help: Option<&'s str>,
}

struct Builder<'b, 's> {
    grammar: &'b Grammar,
    notation: &'b Notation,
    names: &'b mut Names,
    files: &'b [RuleFile<'s>],
    program: SortId,
    /// The first of the files that gives each token or name a meaning.
    meanings: FxHashMap<&'b str, usize>,
    mistakes: Mistakes,
}

pub(super) fn read(
    grammar: &Grammar,
    notation: &Notation,
    names: &mut Names,
    files: &[RuleFile<'_>],
    program: SortId,
) -> Result<Mistakes, Diagnostic> {
    let (mut meanings, mut mistakes) = (tokens(grammar, files), Mistakes::default());
    for (index, file) in files.iter().enumerate() {
        for name in file.quoted_names() {
            if *meanings.entry(name).or_insert(index) == index {
                mistakes.reserved.exempt.push(name.to_owned());
            }
        }
    }
    let mut builder = Builder { grammar, notation, names, files, program, meanings, mistakes };
    // An extension's entries come first, so that it can say something else of the same form.
    for (index, file) in files.iter().enumerate().rev() {
        let removals: Vec<&str> =
            files[index + 1..].iter().flat_map(|later| later.lines("remove")).collect();
        for entry in entries(file)? {
            for form in &entry.forms {
                if !removals.iter().any(|removal| is_same(form, removal)) {
                    builder.add(index, form, &entry)?;
                }
            }
        }
    }
    Ok(builder.mistakes)
}

/// Whether a `remove` line names a mistake of this file.
pub(super) fn declares(file: &RuleFile<'_>, removal: &str) -> bool {
    let entries = entries(file).unwrap_or_default();
    entries.iter().flat_map(|entry| &entry.forms).any(|form| is_same(form, removal))
}

fn is_same(left: &str, right: &str) -> bool {
    words::each(left).map(|word| word.text).eq(words::each(right).map(|word| word.text))
}

/// Whether one of the files lists a class of tokens, such as `FLOAT`, in its grammar.
fn lists(files: &[RuleFile<'_>], class: &str) -> bool {
    let mut lines = files.iter().flat_map(|file| file.lines("syntax"));
    lines.any(|line| words::each(line).any(|word| word.text == class))
}

/// The tokens of the language, each with the first file that has it.
fn tokens<'g>(grammar: &'g Grammar, files: &[RuleFile<'_>]) -> FxHashMap<&'g str, usize> {
    let mut tokens = FxHashMap::default();
    for production in grammar.productions.iter().filter(|production| production.is_object()) {
        let is_own = |file: &RuleFile<'_>| {
            production.place.as_ref().is_some_and(|place| place.source.is(file.source))
        };
        let index = files.iter().position(is_own).unwrap_or(0);
        for token in production.symbols().filter_map(Symbol::token).map(|id| grammar.token(id)) {
            let first = tokens.entry(token.text.as_str()).or_insert(index);
            *first = index.min(*first);
            let aliases = token.aliases.iter().filter(|_| !production.removed);
            tokens.extend(aliases.map(|alias| (alias.as_str(), files.len() - 1)));
        }
    }
    tokens
}

/// Whether a phrase of sort `program`, as programs write it, can have this token.
fn is_program_token(grammar: &Grammar, program: SortId, word: &str) -> bool {
    let (mut seen, mut pending) = (FxHashSet::from_iter([program]), vec![program]);
    while let Some(sort) = pending.pop() {
        for head in grammar.sort(sort).written.bare.ones() {
            let production = &grammar.productions[head];
            let mut tokens =
                production.symbols().filter_map(Symbol::token).map(|id| grammar.token(id));
            if tokens
                .any(|token| token.text == word || token.aliases.iter().any(|alias| alias == word))
            {
                return true;
            }
            pending.extend(production.slots.iter().filter(|&&slot| seen.insert(slot)));
        }
    }
    false
}

/// An entry goes on over the lines that start with `|`, `says` or `help`.
fn entries<'s>(file: &RuleFile<'s>) -> Result<Vec<Mistake<'s>>, Diagnostic> {
    let mut entries: Vec<Mistake> = Vec::new();
    for line in file.lines("mistakes") {
        let (rest, help) = split_at_word(line, "help");
        let (rest, says) = split_at_word(rest, "says");
        let forms = rest.strip_suffix(REFUSED).map_or(rest, str::trim_end);
        let is_refused = forms.len() < rest.len();
        let (forms, condition) = split_at_word(forms, "where");
        if !rest.is_empty() && symbols::first_word(rest).0 != "|" {
            let (says, help) = (None, None);
            entries.push(Mistake { forms: Vec::new(), condition, is_refused, says, help });
        }
        let Some(entry) = entries.last_mut() else {
            return Err(fault(CODE, &file.place(line), "this line goes on with no mistake"));
        };
        entry.forms.extend(words::split(forms, "|").into_iter().filter(|form| !form.is_empty()));
        entry.is_refused |= is_refused;
        entry.condition = condition.or(entry.condition);
        (entry.says, entry.help) = (says.or(entry.says), help.or(entry.help));
    }
    Ok(entries)
}

/// What stands before a word of its own, and after it.
fn split_at_word<'s>(line: &'s str, word: &str) -> (&'s str, Option<&'s str>) {
    match words::split(line, word)[..] {
        [before, after] => (before, Some(after)),
        _ => (line, None),
    }
}

fn explanation(
    file: &RuleFile<'_>,
    form: &str,
    entry: &Mistake<'_>,
) -> Result<Explanation, Diagnostic> {
    let refuse = |part, message| {
        fault(CODE, &file.place(part), message)
            .with_help("write it like `+= | -=   says \"there is no `{}`\"   help \"…\"`")
    };
    let text = |quotation| match words::quote_length(quotation) {
        Some(length) if length == str::len(quotation) => Ok(words::unquoted(quotation).to_owned()),
        _ => Err(refuse(quotation, "a message is one text in straight double quotes")),
    };
    let says = entry.says.ok_or_else(|| refuse(form, "this mistake has no `says`"))?;
    Ok(Explanation { says: text(says)?, help: entry.help.map(text).transpose()? })
}

impl Builder<'_, '_> {
    /// Adds one form of an entry of the file at `index`.
    fn add(&mut self, index: usize, form: &str, entry: &Mistake<'_>) -> Result<(), Diagnostic> {
        let file = &self.files[index];
        let (place, explanation) = (file.place(form), explanation(file, form, entry)?);
        let Some(condition) = entry.condition else {
            return self.add_form(index, &place, entry.is_refused, explanation);
        };
        let added = self.add_phrase(&place, &file.place(condition), entry.is_refused, explanation);
        // An extension may have removed what an inherited mistake is made of.
        if index + 1 < self.files.len() { Ok(()) } else { added }
    }

    fn add_form(
        &mut self,
        index: usize,
        place: &Place,
        is_refused: bool,
        explanation: Explanation,
    ) -> Result<(), Diagnostic> {
        let words = words::of_production(place.text());
        let is_inherited = index + 1 < self.files.len();
        let give_way = |word: &str, meaning: &str| {
            let message = format!("`{word}` is {meaning}, so it cannot be a mistake");
            let help = "delete it here, or `remove` what gives it that meaning";
            if is_inherited { Ok(()) } else { Err(fault(CODE, place, message).with_help(help)) }
        };
        let mut parts = Vec::new();
        for word in &words {
            let class = Class::ALL.iter().find(|(name, _, _)| *name == word.text && !word.quoted);
            parts.push(match (class, syntax::slot(self.grammar, word).and_then(Symbol::slot)) {
                // An extension that lists `NAME` again redefines names, so the mistake is dropped.
                (Some(&(_, _, leaf)), _) if lists(&self.files[index + 1..], leaf) => return Ok(()),
                (Some(&(class, _, _)), _) if lists(self.files, class) => {
                    return give_way(class, "part of the grammar");
                }
                (Some(&(_, class, _)), _) => FormPart::Class(class),
                (_, Some(sort)) if self.is_declared_by(index, word.text) => FormPart::Slot(sort),
                _ if matches!(word.text, "…" | "...") && !word.quoted => FormPart::Gap,
                _ => {
                    let first = self.meanings.get(word.text);
                    if first.is_some_and(|&first| first > index) {
                        return Ok(());
                    }
                    if first.is_some()
                        && words.len() == 1
                        && let Some(meaning) = self.meaning(word.text)
                    {
                        return give_way(word.text, meaning);
                    }
                    FormPart::Text(word.text.to_owned())
                }
            });
        }
        let is_whole = |word: &str| {
            !word.starts_with(|first: char| first.is_ascii_alphanumeric())
                || self.grammar.lexicon.name_length(word) == word.len()
        };
        match &parts[..] {
            _ if !is_refused => {}
            [FormPart::Text(token)] if is_whole(token) => {
                self.mistakes.reserved.tokens.push(token.clone());
            }
            [FormPart::Slot(_)] => {
                let word = words[0].text;
                let message =
                    format!("`{word}` is a metavariable; to refuse the word, write `\"{word}\"`");
                return Err(fault(CODE, place, message));
            }
            [FormPart::Class(class)] => self.mistakes.reserved.classes.push(*class),
            _ => {
                let message = "only one word, symbol or class can be `@refused` wherever it stands";
                return Err(fault(CODE, place, message).with_help(
                    "without the mark, the form names a syntax error that falls in it",
                ));
            }
        }
        self.mistakes.forms.push((parts, explanation));
        Ok(())
    }

    /// What a word means to programs, once every `remove` is applied.
    fn meaning(&self, word: &str) -> Option<&'static str> {
        if is_program_token(self.grammar, self.program, word) {
            return Some("still a token of the language");
        }
        let mut names = self.files.iter().flat_map(RuleFile::quoted_names);
        names.any(|name| name == word).then_some("a name that the rules write in backticks")
    }

    /// Whether a metavariable was one already in the file at `index`, and not only in a later one.
    fn is_declared_by(&self, index: usize, word: &str) -> bool {
        let lines = self.files[..=index].iter().flat_map(|file| file.lines("syntax"));
        let heads = lines.filter_map(|line| line.split_once("::="));
        let root = symbols::split_metavariable(word).0;
        let last_words = heads.flat_map(|(head, _)| head.split(','));
        last_words
            .filter_map(|part| part.split_whitespace().next_back())
            .any(|declared| symbols::split_metavariable(declared).0 == root)
    }

    fn add_phrase(
        &mut self,
        place: &Place,
        condition: &Place,
        is_refused: bool,
        explanation: Explanation,
    ) -> Result<(), Diagnostic> {
        let refuse = || {
            fault(CODE, condition, "this is no condition on the form's metavariables").with_help(
                "write `S₂ outdents @refused`, `a is unindented`, `e uses x` or `unbound`",
            )
        };
        let said: Vec<&str> = condition.text().split_whitespace().collect();
        if let ([part, "outdents"], true) = (&said[..], is_refused) {
            let (grammar, words) = (self.grammar, words::of_production(place.text()));
            let part = words.iter().position(|word| word.text == *part).filter(|&part| part > 0);
            let mut productions = syntax::removed_by(grammar, place.text()).into_iter();
            let production = productions.find(|&head| !grammar.production(head).removed);
            let production = production
                .ok_or_else(|| fault(CODE, place, "no production or spelling is written so"))?;
            self.mistakes.layouts.push((production, part.ok_or_else(refuse)?, explanation));
            return Ok(());
        }
        let mut reader = Reader::new(self.grammar, self.notation, self.names);
        let pattern = reader.phrase(place, SortId::ANY)?;
        let mut part = |word| {
            let variable = reader.declare(word);
            pattern.variables().find(|&own| Some(own) == variable).ok_or_else(refuse)
        };
        let symptom = match said[..] {
            _ if is_refused => return Err(refuse()),
            ["unbound"] => Symptom::Unbound,
            [user, "uses", used] => Symptom::Uses { user: part(user)?, used: part(used)? },
            [word, "is", "unindented"] => Symptom::Unindented(part(word)?),
            _ => return Err(refuse()),
        };
        self.mistakes.phrases.push((pattern, symptom, explanation));
        Ok(())
    }
}
