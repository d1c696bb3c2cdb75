//! Reads the rows that name contexts and phrases: `where Γ₁ = Γ[x ↦ int], Γ₂ = …`.

use super::clues::{self, is_name};
use super::reasons::{after_by, is_among, unpunctuated};
use super::{LONGEST_JOINED, Reader, labels, sentences};
use crate::marking::phrases::initial_contexts;
use crate::marking::written::{Definition, Text};
use crate::text::Diagnostic;
use crate::text::symbols::{first_word, is_blank, is_suffix, trim};

/// The words that announce definitions, besides `where`.
const OPENERS: [&str; 6] = ["where", "let", "with", "assume", "given", "and"];

/// A sentence has no more words than this after a context that it defines.
const TAIL: usize = 12;

impl<'s> Reader<'_, 's> {
    /// Takes a row of definitions, or the rest of the last one, unless it may be a side condition.
    pub fn definitions(
        &mut self,
        indent: usize,
        row: Text<'s>,
        (is_premise, follows_blank): (bool, bool),
    ) -> Result<bool, Diagnostic> {
        let began = self.rows.defining.take();
        if is_premise && began.is_none() && !row.words.starts_with("where") {
            return Ok(false);
        }
        let plain = sentences::with_plain_definitions(row.words);
        let row = plain.map_or(row, |words| Text::made(self.arena.alloc_str(&words), row.span));
        let row = self.in_brackets(row).unwrap_or(row);
        // The number before a sentence is that of the exercise.
        let (label, rest) = labels::split_label(row);
        let is_exercise = label.is_some()
            && (rest.words.starts_with("Let ")
                || !self.clues.has_sign(row.words) && self.clues.is_sentence(rest.words));
        let row = if is_exercise { rest } else { row };
        let (first, rest) = first_word(row.words);
        // These may be premises or a heading. If no other row defines the name, `link` takes them.
        let is_indented = indent > 0 && self.clues.is_abbreviation(first) && !self.rows.has_bars;
        if began.is_none() && (is_indented || rest == "=" || labels::split_label(row).0.is_some()) {
            return Ok(false);
        }
        if rest == "="
            && (follows_blank || first.starts_with(['𝒟', 'D']))
            && clues::is_reference(first)
        {
            return Ok(false);
        }
        let is_where = first.trim_end_matches(':') == "where" && !rest.starts_with('=');
        let is_continued = began.is_some_and(|began| indent > began);
        // A phrase may end in `by x` too, where a program has a name `by`.
        let has_reason = after_by(row.words).is_some() && !is_continued;
        let is_opener = is_among(&OPENERS, first);
        let is_announced = is_where || is_opener && !is_continued && !rest.starts_with('=');
        let last = self.transcript.definitions.last().filter(|_| began.is_some() && !follows_blank);
        let last = last.map(|last| last.meaning).filter(|last| last.words.len() < LONGEST_JOINED);
        // A phrase may end in an operator. The next name then stands right under the last.
        let is_open = last.is_some_and(|last| clues::is_unfinished(unpunctuated(last.words)))
            && !(rest.starts_with('=') && self.last_column() == Some(indent));
        let is_new = !(is_where
            || is_continued
            || is_open
            || clues::is_unfinished(row.words.trim_end_matches([':', '.'])));
        if is_new && !self.clues.has_sign(row.words) {
            let mut worded = self.clues.worded_definitions(row);
            // A later meaning may use an earlier name.
            if !worded.is_empty() && row.words.matches('=').count() > worded.len() {
                worded.iter().for_each(|definition| self.clues.learn(definition));
                worded = self.clues.worded_definitions(row);
            }
            if !worded.is_empty() {
                worded.into_iter().for_each(|definition| self.add_definition(definition));
                self.rows.defining = Some(indent);
                return self
                    .transcript
                    .within_limit(self.transcript.lines.len(), row.span)
                    .map(|()| true);
            }
            // Such as `x = 0 is a test.`
            if !is_announced
                && !self.clues.is_abbreviation(first)
                && self.clues.is_sentence(row.words)
                && rest.strip_prefix("= ").is_none_or(|own| !self.clues.may_define(first, own))
            {
                return Ok(false);
            }
        }
        let words = if is_announced { rest } else { row.words };
        let definition = self.definition(row.part(words), is_announced || began.is_some());
        // A context may be written with the arrow of a judgment.
        let has_judgment = self.clues.has_sign(row.words)
            && definition.as_ref().is_none_or(|own| {
                !is_continued && !self.clues.is_context(unpunctuated(own.meaning.words))
            });
        match (definition, last) {
            _ if (has_reason || has_judgment) && !is_where => return Ok(false),
            (Some(definition), _) if !(is_open && is_continued) => self.define(definition)?,
            (_, Some(last)) if is_continued || is_open => {
                let meaning = self.join([last, row]);
                self.transcript
                    .definitions
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.meaning = meaning);
            }
            _ if is_where && rest.is_empty() => {}
            _ => return Ok(false),
        }
        self.rows.defining = began.filter(|_| !is_where).or(Some(indent));
        Ok(true)
    }

    /// The definition of a context that ends a row in brackets: `Question 2 (Γ = x:int)`.
    fn in_brackets(&self, row: Text<'s>) -> Option<Text<'s>> {
        let (before, inside) = row.words.strip_suffix(')')?.split_once('(')?;
        let (name, _) = inside.strip_prefix("where ").unwrap_or(inside).split_once(" = ")?;
        (self.clues.names_context(name) && !self.clues.has_claim(before)).then(|| row.part(inside))
    }

    /// Whoever builds `G1` on a `G0` that nothing defines means the initial context, as with `Γ₀`.
    fn add_definition(&mut self, Definition { name, meaning }: Definition<'s>) {
        let meaning = self.expand_meaning(meaning).unwrap_or(meaning);
        let base = meaning.words.split(['[', ',']).next().map(|base| meaning.part(base));
        let is_undefined = |base: &Text| {
            base.words.strip_suffix('0') == Some(name.words.trim_end_matches(is_suffix))
                && base.words.len() == 2
                && !super::opening(self.transcript.source.text())
                    .contains(&format!("{} =", base.words))
        };
        let initial = base.filter(|_| self.transcript.definitions.is_empty()).filter(is_undefined);
        let initial = initial.and_then(|name| {
            let (word, _) = initial_contexts(self.clues.language.rules()).next()?;
            Some(Definition { name, meaning: Text::made(self.arena.alloc_str(word), name.span) })
        });
        for definition in initial.into_iter().chain([Definition { name, meaning }]) {
            self.clues.learn(&definition);
            self.transcript.definitions.push(definition);
        }
    }

    /// How many bytes of its row come before the name that was defined last.
    fn last_column(&self) -> Option<usize> {
        let start = self.transcript.definitions.last()?.name.span.start as usize;
        Some(self.transcript.source.text().get(..start)?.rsplit('\n').next()?.len())
    }

    /// The two sides of `NAME = PHRASE`. A sentence may lead up to that of a context.
    pub fn definition(&self, row: Text<'s>, is_announced: bool) -> Option<Definition<'s>> {
        let (left, meaning) = row.words.split_once('=')?;
        // No program assigns to `Γ`.
        let typeset =
            left.strip_suffix(':').map(trim).filter(|name| self.clues.is_abbreviation(name));
        let name = typeset.filter(|name| !name.is_ascii()).unwrap_or(trim(left));
        let meaning = row.part(meaning);
        let definition = |name| Some(Definition { name: row.part(name), meaning });
        if is_name(name) && !self.clues.language.is_keyword(name) {
            // Under a tree, `x = 4` is the store that `run` ends with.
            let is_plain = name.is_ascii()
                && name.starts_with(char::is_lowercase)
                && !meaning.words.contains([':', '↦', '>']);
            return definition(name).filter(|_| is_announced || !(is_plain && self.rows.has_bars));
        }
        // After `where`, `Γ(x) = int` is what a general context is assumed to bind.
        let context = name.strip_suffix(')').and_then(|name| name.split_once('('));
        if is_announced && context.is_some_and(|(context, _)| is_name(context)) {
            return definition(name);
        }
        let name = trim(name.strip_suffix(':').unwrap_or(name)).rsplit(is_blank).next()?;
        let own = self.next_definition(name, meaning).map_or(meaning, |(own, _)| own);
        let is_context = self.clues.names_context(name) && self.context_in(own).is_some();
        definition(name).filter(|_| is_context)
    }

    /// Adds a definition, and those that follow it in its row.
    fn define(&mut self, Definition { name, meaning }: Definition<'s>) -> Result<(), Diagnostic> {
        let (mut name, mut rest) = (name, meaning);
        loop {
            let next = self.next_definition(name.words, rest);
            let mut meaning = next.as_ref().map_or(rest, |(meaning, _)| *meaning);
            if unpunctuated(meaning.words).ends_with(char::is_alphabetic)
                && self.clues.names_context(name.words)
            {
                meaning = self.context_in(meaning).unwrap_or(meaning);
            }
            if self.clues.names_context(name.words) {
                meaning = meaning.part(meaning.words.trim_end_matches(':'));
            }
            self.add_definition(Definition { name, meaning });
            self.transcript.within_limit(self.transcript.lines.len(), name.span)?;
            let Some((_, next)) = next else { return Ok(()) };
            (name, rest) = (next.name, next.meaning);
        }
    }

    /// Cuts a context's definition where `, Γ₂ =` or `and Γ₂ =` starts another.
    fn next_definition(&self, name: &str, text: Text<'s>) -> Option<(Text<'s>, Definition<'s>)> {
        if !text.words.contains('=') || !self.clues.names_context(name.split('(').next()?) {
            return None;
        }
        let mut depth = 0;
        clues::outside_strings(text.words).find_map(|(offset, character)| {
            depth += clues::nesting(character);
            let (left, right) =
                text.words.split_at((character == '=' && depth == 0).then_some(offset)?);
            let (before, next) = trim(left).rsplit_once(|own| is_blank(own) || own == ',')?;
            let root = next.split('(').next()?.trim_end_matches(is_suffix);
            let before = trim(before);
            let before =
                trim(before.strip_suffix(" and").unwrap_or(before)).trim_end_matches([',', ';']);
            let next = Definition { name: text.part(next), meaning: text.part(&right[1..]) };
            self.clues.names_context(root).then(|| (text.part(before), next))
        })
    }

    /// The context that a text starts with, if only the rest of a sentence follows it.
    fn context_in(&self, text: Text<'s>) -> Option<Text<'s>> {
        let shorter = |words: &&'s str| {
            let (before, last) = words.rsplit_once(is_blank)?;
            last.chars().all(char::is_alphabetic).then(|| unpunctuated(trim(before)))
        };
        let mut starts = std::iter::successors(Some(unpunctuated(text.words)), shorter).take(TAIL);
        starts.find(|start| self.clues.is_context(start)).map(|start| text.part(start))
    }
}
