//! Tells the words of a rule file apart, line by line, with no phrase parsed.

use rustc_hash::FxHashMap;

use super::Rules;
use crate::Source;
use crate::editor::TokenKind;
use crate::editor::contents::Word;
use crate::load::file::{DIRECTIVES, RuleFile, STROKES, is_bar};
use crate::load::{self, words};
use crate::text::{Face, Span, symbols};

/// The words that may follow a rule's name.
pub(super) const PROVISOS: [&str; 6] =
    ["unless", "after", "refines", "inserts", "at", "unreachable"];

/// The words that start a further part of a line.
pub(super) const CLAUSES: [&str; 7] = ["gives", "means", "binds", "says", "help", "fault", "warn"];

/// Gathers words in source order.
pub(in crate::editor) struct Scanner<'s> {
    source: &'s Source,
    pub words: Vec<Word>,
}

pub(super) fn scan(file: &RuleFile<'_>, rules: &Rules) -> Vec<Word> {
    let (source, mut scanner) = (file.source, Scanner::new(file.source));
    let end = |text: &str| source.span_of(text).end;
    let entries: FxHashMap<u32, (&str, &str)> =
        file.lines.iter().map(|&(directive, rest)| (end(rest), (directive, rest))).collect();
    let kind = |word: &str| match rules.metavariable(word) {
        Some(_) => TokenKind::Metavariable,
        None if CLAUSES.contains(&word) => TokenKind::Directive,
        None => TokenKind::Keyword,
    };
    for row in source.text().lines().map(symbols::trim) {
        let line = if row.starts_with('#') { &row[..0] } else { words::without_comment(row) };
        match entries.get(&end(line)) {
            Some(&(directive, rest)) => {
                scanner.push(symbols::trim(&line[..line.len() - rest.len()]), TokenKind::Directive);
                scanner.entry(directive, rest, rules, &kind);
            }
            None if is_bar(line) => scanner.bar(line, &kind),
            None if DIRECTIVES.contains(&line) => scanner.push(line, TokenKind::Directive),
            None => scanner.premises(line, &kind),
        }
        scanner.comment(row, line);
    }
    scanner.words
}

/// What stands before the `::=` on a line of `syntax`.
pub(super) fn head(line: &str) -> Option<&str> {
    line.split_once("::=").filter(|_| !line.starts_with('|')).map(|(head, _)| head.trim())
}

/// Whether a word of `source` is the `Add` of `@Add`.
pub(super) fn is_label(source: &Source, word: &str) -> bool {
    word.starts_with(char::is_uppercase) && is_mark(source, word)
}

fn is_mark(source: &Source, word: &str) -> bool {
    let before = &source.text()[..source.span_of(word).range().start];
    before.strip_suffix('@').is_some_and(|rest| rest.ends_with(symbols::is_blank))
}

impl<'s> Scanner<'s> {
    pub fn new(source: &'s Source) -> Self {
        Self { source, words: Vec::new() }
    }

    /// Adds a slice of the source.
    pub fn push(&mut self, text: &str, kind: TokenKind) {
        self.words
            .extend((!text.is_empty()).then(|| Word { span: self.source.span_of(text), kind }));
    }

    /// Adds what follows the code of a row.
    pub fn comment(&mut self, row: &str, code: &str) {
        let (start, end) = (self.source.span_of(code).end, self.source.span_of(row).end);
        self.push(symbols::trim(self.source.slice(Span { start, end })), TokenKind::Comment);
    }

    /// Adds the words of a phrase. `kind` tells keywords, names and metavariables apart.
    pub fn phrase(&mut self, text: &str, kind: &dyn Fn(&str) -> TokenKind) {
        let whole = self.source.text();
        for words::Word { text, quoted, .. } in words::each(text) {
            let span = self.source.span_of(text).range();
            let (before, after) = (&whole[..span.start], &whole[span.end..]);
            let is_word = Face::of_token(text) == Face::Keyword || text.starts_with('_');
            let kind = match kind(text) {
                _ if quoted => TokenKind::String,
                _ if is_word && before.ends_with('`') && after.starts_with('`') => TokenKind::Name,
                _ if is_label(self.source, text) => TokenKind::Label,
                _ if is_word && is_mark(self.source, text) => TokenKind::Directive,
                _ if text.starts_with(|first: char| first.is_ascii_digit()) => TokenKind::Number,
                _ if is_word
                    && before
                        .strip_suffix('\'')
                        .is_some_and(|rest| !rest.ends_with(symbols::continues_word)) =>
                {
                    TokenKind::Name
                }
                own if is_word || own == TokenKind::Metavariable => own,
                _ => TokenKind::Operator,
            };
            let margin = usize::from(quoted);
            match self.words.last_mut() {
                // A bar is one word.
                Some(last)
                    if last.span.range().end == span.start
                        && text.starts_with(STROKES)
                        && before.ends_with(STROKES)
                        && last.kind == kind =>
                {
                    last.span.end = span.end as u32
                }
                _ => self.push(&whole[span.start - margin..span.end + margin], kind),
            }
        }
    }

    /// A line of a rule, whose messages have metavariables in braces.
    fn premises(&mut self, line: &str, kind: &dyn Fn(&str) -> TokenKind) {
        let first = self.words.len();
        self.phrase(line, kind);
        let mut is_message = false;
        for word in self.words.split_off(first) {
            let mut rest = self.source.slice(word.span);
            is_message |= matches!(rest, "else" | "fault");
            let (mut from, has_braces) = (0, is_message && word.kind == TokenKind::String);
            while let Some(open) = rest[from..].find('{').filter(|_| has_braces) {
                from += open + 1;
                let inside = rest[from..].split_once('}').map(|(inside, _)| inside);
                if let Some(inside) = inside.filter(|&own| kind(own) == TokenKind::Metavariable) {
                    self.push(&rest[..from], word.kind);
                    self.push(inside, TokenKind::Metavariable);
                    (rest, from) = (&rest[from + inside.len()..], 0);
                }
            }
            self.push(rest, word.kind);
        }
    }

    fn bar(&mut self, line: &str, kind: &dyn Fn(&str) -> TokenKind) {
        let label = line.trim_start_matches(STROKES);
        self.push(&line[..line.len() - label.len()], TokenKind::Operator);
        let (name, rest) = symbols::first_word(symbols::trim(label));
        self.push(symbols::unbracketed(name), TokenKind::Rule);
        let mut proviso = "";
        for word in listed(rest) {
            let kind = match proviso {
                _ if PROVISOS.contains(&word) => {
                    proviso = word;
                    TokenKind::Directive
                }
                "inserts" => TokenKind::Name,
                "at" | "" => kind(word),
                _ => TokenKind::Rule,
            };
            self.push(word, kind);
        }
    }

    /// What follows a directive, or a line of its section.
    fn entry(
        &mut self,
        directive: &str,
        text: &str,
        rules: &Rules,
        kind: &dyn Fn(&str) -> TokenKind,
    ) {
        let is_rule = |name| rules.declaration(TokenKind::Rule, name).is_some();
        match (directive, head(text)) {
            ("format", _) => self.push(text, TokenKind::Number),
            ("language" | "extends" | "comments", _) => self.push(text, TokenKind::String),
            ("remove", _) if listed(text).all(is_rule) => {
                listed(text).for_each(|name| self.push(name, TokenKind::Rule))
            }
            ("precedence", _) => {
                let (associativity, tokens) = symbols::first_word(text);
                self.push(associativity, TokenKind::Directive);
                self.phrase(tokens, &|_| TokenKind::Keyword);
            }
            ("syntax", Some(head)) => {
                let (name, roots) = load::name_and_roots(head);
                name.inspect(|name| self.push(name, TokenKind::Sort));
                roots.into_iter().for_each(|root| self.push(root, TokenKind::Metavariable));
                self.phrase(&text[head.len()..], kind);
            }
            _ => self.phrase(text, kind),
        }
    }
}

/// The names in a list that commas or blanks separate.
fn listed(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own| own == ',' || symbols::is_blank(own)).filter(|word| !word.is_empty())
}
