//! Definition, references and rename, within a document and across those that share a rule file.

use super::contents::{Symbol, Word};
use super::{Document, Edit, Location, Position, Range, TokenKind};
use crate::Source;
use crate::text::wording::quoted;
use crate::text::{Span, composed};

impl Document {
    /// Where the name at a position is declared. From any other part of a phrase or a step, that is
    /// its rule.
    pub fn definition(&self, position: Position) -> Option<Location> {
        let (contents, word) = (self.contents.as_ref()?, self.word_at(position)?);
        let place = match contents.symbol(word) {
            Some(symbol) => symbol.declaration?,
            None if word.kind == TokenKind::Comment => return None,
            None => contents.origin(word)?,
        };
        Some(self.location(&place.source, place.span))
    }

    /// Each declaration and use of the name at a position, here and in `others`. Those of a
    /// metavariable in a rule are that rule's; those of its root, or of its sort, are all.
    pub fn references(&self, position: Position, others: &[&Document]) -> Vec<Location> {
        let Some((word, symbol)) = self.symbol_at(position) else { return Vec::new() };
        let mut found = self
            .in_rule(word, self.source.slice(word.span))
            .unwrap_or_else(|| self.occurrences(&symbol, others));
        for root in self.rules.roots_of(&symbol) {
            found.extend(self.occurrences(&root, others));
        }
        let mut locations: Vec<_> = found
            .iter()
            .map(|(document, span)| document.location(&document.source, *span))
            .collect();
        locations.extend(
            symbol
                .declaration
                .filter(|_| symbol.kind == TokenKind::Rule)
                .map(|own| self.location(&own.source, own.span)),
        );
        locations.sort();
        locations.dedup();
        locations
    }

    /// The name that [`Document::rename`] would replace at a position.
    pub fn renamed(&self, position: Position) -> Option<Range> {
        self.symbol_at(position).map(|(word, _)| self.positions().range(word.span))
    }

    /// The edits that give the name at a position a new one, here and in `others`, or why there are
    /// none. A metavariable that keeps its sort changes in its rule alone. One that gets a new root
    /// changes that root everywhere, and each keeps its subscripts and primes.
    pub fn rename(
        &self,
        position: Position,
        name: &str,
        others: &[&Document],
    ) -> Result<Vec<Edit>, String> {
        let (word, symbol) = self.symbol_at(position).ok_or("there is no declared name here")?;
        let (name, old) = (&*composed(name.trim().into()), self.source.slice(word.span));
        let declaration =
            symbol.declaration.as_ref().ok_or_else(|| format!("{} is built in", quoted(old)))?;
        if name == old {
            return Ok(Vec::new());
        }
        let has_same_sort =
            symbol.kind == TokenKind::Metavariable && self.rules.have_one_sort(old, name);
        if let Some(found) = self.in_rule(word, old).filter(|_| has_same_sort) {
            return match self.in_rule(word, name).is_some_and(|taken| !taken.is_empty()) {
                true => Err(format!("this rule has a {} already", quoted(name))),
                false => {
                    Ok(found.iter().map(|&(document, span)| document.edit(span, name)).collect())
                }
            };
        }
        if !self.with(others).any(|document| document.is(&declaration.source)) {
            let (old, file) = (quoted(old), declaration.source.name());
            return Err(format!("{old} is declared in {file}, which cannot be edited here"));
        }
        let is_root = symbol.kind == TokenKind::Metavariable;
        let name = if is_root { &self.rules.new_root(old, name)? } else { name };
        let replacement = |document: &Document, span| match is_root {
            true => document.rules.with_root(document.source.slice(span), name),
            false => name.to_owned(),
        };
        let found = self.occurrences(&symbol, others);
        let edited = |source: &Source| {
            let (mut text, mut end) = (String::new(), 0);
            for &(document, span) in found.iter().filter(|(document, _)| document.is(source)) {
                text.extend([
                    &source.text()[end..span.range().start],
                    &replacement(document, span),
                ]);
                end = span.range().end;
            }
            Source::new(source.name(), text + &source.text()[end..])
        };
        for document in self.with(others).filter(|document| self.shares(document, &symbol)) {
            document
                .contents
                .iter()
                .try_for_each(|own| own.check_renaming(&symbol, name, &edited))?;
        }
        Ok(found
            .iter()
            .map(|&(document, span)| document.edit(span, &replacement(document, span)))
            .collect())
    }

    fn symbol_at(&self, position: Position) -> Option<(Word, Symbol)> {
        let word = self.word_at(position)?;
        Some((word, self.contents.as_ref()?.symbol(word)?))
    }

    fn edit(&self, span: Span, text: &str) -> Edit {
        Edit { location: self.location(&self.source, span), text: text.to_owned() }
    }

    /// This document, and the others but for any version of itself.
    fn with<'d>(&'d self, others: &[&'d Document]) -> impl Iterator<Item = &'d Document> {
        [self].into_iter().chain(others.iter().copied().filter(|other| !self.is(&other.source)))
    }

    /// Whether a name means in another document what `symbol` does in this one.
    fn shares(&self, other: &Document, symbol: &Symbol) -> bool {
        let reads = |document: &Document, symbol: &Symbol| {
            let mut files = document.rule_files().iter();
            files.any(|file| symbol.declaration.iter().any(|own| own.source.name() == file.name()))
        };
        // An extension may declare a rule again.
        let is_same = |theirs: Symbol| reads(other, symbol) || reads(self, &theirs);
        self.is(&other.source)
            || other.words().iter().any(|word| word.kind == symbol.kind)
                && other.rules.symbol(symbol.kind, &symbol.name).is_some_and(is_same)
    }

    /// In source order within each document.
    fn occurrences<'d>(
        &'d self,
        symbol: &Symbol,
        others: &[&'d Document],
    ) -> Vec<(&'d Document, Span)> {
        let span = |symbol: &Symbol| symbol.declaration.as_ref().map(|place| place.span);
        let is_same = |own: Symbol| {
            own.name == symbol.name
                && (symbol.kind != TokenKind::Name || span(&own) == span(symbol))
        };
        let mut found = Vec::new();
        for document in self.with(others).filter(|document| self.shares(document, symbol)) {
            let words = document.words().iter().filter(|word| word.kind == symbol.kind);
            let words = words.filter(|&&word| {
                document.contents.as_ref().and_then(|own| own.symbol(word)).is_some_and(is_same)
            });
            found.extend(words.map(|word| (document, word.span)));
        }
        found
    }

    /// If `word` is a metavariable in a rule: each place where that rule has the one called `name`.
    fn in_rule(&self, word: Word, name: &str) -> Option<Vec<(&Document, Span)>> {
        let contents = self.contents.as_ref().filter(|_| word.kind == TokenKind::Metavariable)?;
        let (rule, name) = (contents.rule_around(word.span.start)?, contents.metavariable(name));
        let words =
            self.words().iter().filter(|own| own.kind == word.kind && rule.contains(own.span));
        let same = words.filter(|own| contents.metavariable(self.source.slice(own.span)) == name);
        Some(same.map(|own| (self, own.span)).collect())
    }
}
