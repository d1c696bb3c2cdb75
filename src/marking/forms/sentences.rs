//! Reads what is worded as sentences: `By T-Var, J`, `So we get J` and `Let Γ be x:int`.

use super::clues::{Clues, RESULTS, is_name, is_reference, outside_strings};
use super::reasons::{Cited, is_among, split_mark, unpunctuated};
use crate::marking::elisions::is_shortened;
use crate::marking::written::{Definition, Line, Text};
use crate::text::symbols::{first_word, is_blank, trim, unbracketed};

/// What stands between a name and its meaning.
const COPULAS: [&str; 11] =
    ["=", ":=", "≡", "≜", "be", "is", "for", "abbreviate", "abbreviates", "denote", "denotes"];

/// The words that announce a rule's name.
const ANNOUNCERS: [&str; 5] = ["by", "using", "rule", "apply", "applying"];

/// The words after which a sentence may assert a judgment.
const CUES: [&str; 14] = [
    "so",
    "thus",
    "hence",
    "therefore",
    "have",
    "get",
    "gives",
    "obtain",
    "conclude",
    "that",
    "since",
    "because",
    "then",
    "∴",
];

/// What may join two steps in one sentence, besides `and`.
const JOINS: [&str; 4] = [", so ", ", hence ", ", thus ", ", therefore "];

/// What a sentence may put before the question's result.
const BEFORE_RESULT: [&str; 5] = [
    "? = ",
    "type of the program is ",
    "program has type ",
    "So the program is ",
    "so the program is ",
];

/// The starts of the words that keep a sentence from asserting its judgment.
#[rustfmt::skip]
const HEDGES: [&str; 28] = [
    "never", "can", "could", "would", "should", "must", "might", "may", "doesn", "don", "isn",
    "fail", "false", "wrong", "impossible", "need", "requir", "want", "expect", "show", "prove",
    "try", "suppos", "assum", "if", "whether", "check", "instead",
];

const NEGATIONS: [&str; 5] = ["no", "not", "nor", "none", "nothing"];

/// A longer row is no sentence, and is not searched.
pub(super) const MOST_BYTES: usize = 600;

impl Clues<'_> {
    /// Cuts a row after its first sentence, or between two steps that `and` or `so` joins.
    pub fn first_clause<'s>(&self, row: Text<'s>) -> Option<[Text<'s>; 2]> {
        let words = Some(row.words).filter(|words| words.len() < MOST_BYTES)?;
        let is_step = |clause: &str| {
            self.has_sign(clause) && clause.split(is_blank).any(|word| self.is_rule(word, ""))
        };
        let (first, rest) = outside_strings(words).find_map(|(offset, _)| {
            let (first, rest) = words.split_at(offset);
            if let Some(rest) = JOINS.iter().find_map(|join| rest.strip_prefix(join)) {
                return (is_step(first) && is_step(rest)).then_some((first, rest));
            }
            if let Some(rest) = rest.strip_prefix(" and ") {
                let follows_rule =
                    first.rsplit(is_blank).next().is_some_and(|last| self.is_rule(last, ""));
                let is_prose = !self.is_token("and") || first.ends_with(',') || follows_rule;
                let is_next = is_prose && is_step(rest)
                    || self.has_sign(rest) && self.is_claim(unpunctuated(rest));
                let defines = || {
                    is_prose
                        && !self.has_sign(rest)
                        && !self.worded_definitions(row.part(rest)).is_empty()
                };
                return (is_step(first) && (is_next || defines())).then_some((first, rest));
            }
            let next = first_word(rest.strip_prefix(". ")?).0.trim_end_matches([',', ':']);
            let is_start = next.starts_with(|own: char| own.is_ascii_uppercase())
                && next.len() > 1
                && self.is_plain(next)
                && !self.names_rule(next)
                && first.contains(is_blank);
            is_start.then(|| words.split_at(offset + 1))
        })?;
        let is_whole = split_mark(row.part(first)).1.is_some()
            || self.is_claim(self.split(row, true).0.claim.words);
        (!is_whole).then(|| [row.part(first), row.part(rest)])
    }

    /// A step whose rule is named first. Only plain words may stand between the two.
    pub fn after_reason<'s>(&self, row: Text<'s>) -> Option<Cited<'s>> {
        (row.words.len() < MOST_BYTES).then_some(())?;
        let (row, mark) = split_mark(self.without_tick(row));
        let (mut last, mut rule, mut numbers) = ("", None, Vec::new());
        let mut cites = false;
        for (_, rest) in starts(row.words) {
            let claim = unpunctuated(rest);
            if let Some(rule) = rule.filter(|_| self.is_claim(claim)) {
                let (reason, fails) = (self.reason(row.part(rule)), mark.is_some());
                return Some((Line { reason, fails, ..Line::bare(row.part(claim)) }, numbers));
            }
            let word = bare(first_word(rest).0);
            if cites && self.labels.cited(word).is_some() {
                numbers.push(row.part(word));
            } else if rule.is_none() && self.is_rule(word, last) {
                (rule, cites) = (Some(word), true);
            } else if rule.is_some() {
                self.is_plain(word).then_some(())?;
            } else {
                cites = word.eq_ignore_ascii_case("from") || cites && self.is_plain(word);
            }
            last = word;
        }
        None
    }

    /// The step in `Now T-If fails for J, because …`.
    pub fn failing_step<'s>(&self, row: Text<'s>) -> Option<Line<'s>> {
        (row.words.len() < MOST_BYTES).then_some(())?;
        let (before, after) =
            row.words.split_once(" FAILS ").or(row.words.split_once(" fails "))?;
        let rule = bare(before.rsplit(is_blank).next()?);
        let (link, rest) = first_word(after);
        (self.is_rule(rule, "") && !self.has_sign(before) && ["for", "on", "at"].contains(&link))
            .then_some(())?;
        let (claim, _) =
            self.longest_start(rest, |claim| self.has_sign(claim) && self.is_claim(claim))?;
        Some(Line {
            reason: self.reason(row.part(rule)),
            fails: true,
            ..Line::bare(row.part(claim))
        })
    }

    /// The longest start of a sentence's text that `fits`, and the plain words after it.
    fn longest_start<'t>(
        &self,
        text: &'t str,
        fits: impl Fn(&str) -> bool,
    ) -> Option<(&'t str, &'t str)> {
        let ends = starts(text).filter(|(_, next)| self.may_follow(next));
        Vec::from_iter(ends.chain([(text, "")])).into_iter().rev().find_map(|(claim, after)| {
            let claim = code(unpunctuated(trim(claim)));
            fits(claim).then_some((claim, after))
        })
    }

    /// Whether a text is a judgment that is said to hold, with nothing left out.
    pub fn is_assertion(&self, text: &str) -> bool {
        self.has_sign(text)
            && !is_shortened(text)
            && !text.contains(['?', '⊬'])
            && self.is_claim(text)
    }

    /// The judgment that a sentence asserts, as in `So we get J, which the loop needs`.
    pub fn asserted<'s>(&self, row: Text<'s>) -> Option<Text<'s>> {
        (row.words.len() < MOST_BYTES && self.has_sign(row.words)).then_some(())?;
        let is_hedged = |prose: &str| {
            let mut words = prose.split(is_blank).map(str::to_lowercase);
            let hedges = |word: String| {
                is_among(&NEGATIONS, bare(&word)) || HEDGES.iter().any(|own| word.starts_with(own))
            };
            prose.contains('?') || words.any(hedges)
        };
        starts(row.words).find_map(|(before, rest)| {
            let cue = bare(trim(before).rsplit(is_blank).next()?);
            (is_among(&CUES, cue) && !is_hedged(before)).then_some(())?;
            let (claim, after) = self.longest_start(rest, |claim| self.is_assertion(claim))?;
            // What follows a comma is a clause of its own.
            let is_apart =
                rest[..rest.len() - after.len()].ends_with(", ") && !after.contains("not");
            (is_apart || !is_hedged(after)).then(|| row.part(claim))
        })
    }

    /// The definitions in a sentence. Each meaning is as long as can be read, up to a plain word.
    pub fn worded_definitions<'s>(&self, row: Text<'s>) -> Vec<Definition<'s>> {
        let (mut found, mut rest) = (Vec::new(), row.words);
        while !rest.is_empty() && row.words.len() < MOST_BYTES {
            let name;
            (name, rest) = first_word(rest);
            if name == "abbreviate"
                && let Some((meaning, after)) = rest.split_once(" as ").or(rest.split_once(" by "))
                && let (name, meaning) = (code(bare(first_word(after).0)), code(meaning))
                && self.is_short(name)
                && self.may_define(name, meaning)
            {
                found.push(Definition { name: row.part(name), meaning: row.part(meaning) });
            }
            let name = code(name);
            let (copula, after) = first_word(rest.strip_prefix("stands ").unwrap_or(rest));
            // As in `let w be the loop …`.
            let after = after.strip_prefix("the ").map_or(after, |noun| first_word(noun).1);
            let is_scheme = ["=", "be"].contains(&copula) && self.starts_scheme(after);
            let is_short = self.is_short(name) || is_scheme || name.len() == 1 && copula == "be";
            if !(COPULAS.contains(&copula) && is_name(name) && (is_short || copula == "=")) {
                continue;
            }
            let ends = starts(after).skip(1).filter(|(_, next)| self.may_follow(next));
            let mut meanings = Vec::from_iter(ends.map(|(meaning, _)| meaning).chain([after]));
            meanings.reverse();
            // Code ends at its backtick.
            meanings.retain(|own| !own.starts_with('`') || own.matches('`').count() == 2);
            let mut meanings =
                meanings.into_iter().map(|own| trim(own).trim_end_matches([',', '.', ':']));
            let may_define = |meaning: &&str| match is_short {
                true => self.may_define(name, code(meaning)),
                false => self.may_name_context(name, code(meaning)),
            };
            if let Some(meaning) = meanings.find(may_define) {
                rest = trim(after[meaning.len()..].trim_start_matches([',', '.', ':']));
                found.push(Definition { name: row.part(name), meaning: row.part(code(meaning)) });
            }
        }
        found
    }

    /// Whether a sentence may go on so after a meaning: with a plain word, or another definition.
    fn may_follow(&self, text: &str) -> bool {
        let (word, rest) = first_word(text);
        let word = word.trim_start_matches('(').trim_end_matches([',', '.']);
        self.is_plain(word) && word.len() > 1 && !rest.starts_with([':', '↦'])
            || is_name(word) && rest.starts_with("= ")
    }

    /// Whether a word of a sentence may be a name for something, as `Γ` and `S₁` may.
    fn is_short(&self, word: &str) -> bool {
        let is_capital = word.starts_with(char::is_uppercase) && is_reference(word);
        // Any subscript may follow a Greek letter, as in `Γ_f`.
        let initial = &word[..word.ceil_char_boundary(1)];
        let is_greek = !initial.is_ascii() && self.names_context(initial);
        word != "I" && (is_capital || is_greek || self.is_abbreviation(word))
    }

    fn is_plain(&self, word: &str) -> bool {
        word.chars().all(char::is_alphabetic) && !self.is_abbreviation(word)
    }

    /// Whether a word of a sentence is a rule's name. One without a hyphen must be announced.
    fn is_rule(&self, word: &str, before: &str) -> bool {
        let is_announced = is_among(&ANNOUNCERS, before);
        let word = bare(word);
        (is_announced || word.contains('-')) && self.names_rule(word)
    }
}

/// What `Answer: …` or `So ? = …` gives for the question's `?`.
pub(super) fn result(row: Text<'_>) -> Option<Text<'_>> {
    let (first, rest) = first_word(row.words);
    let announced = first.strip_suffix(':').filter(|word| is_among(&RESULTS, word)).map(|_| rest);
    let result =
        BEFORE_RESULT.iter().find_map(|cue| Some(row.words.split_once(cue)?.1)).or(announced)?;
    Some(row.part(unpunctuated(result).trim_matches('`')))
}

/// A text cut before each of its words.
pub(super) fn starts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let rests = std::iter::successors(Some(text), |rest| Some(first_word(rest).1));
    rests.take_while(|rest| !rest.is_empty()).map(|rest| text.split_at(text.len() - rest.len()))
}

/// A word without its punctuation and its brackets.
pub(super) fn bare(word: &str) -> &str {
    unbracketed(word.trim_end_matches([',', ':', '.']))
}

/// A row without the backticks around each definition in it, if it has such.
pub(super) fn with_plain_definitions(row: &str) -> Option<String> {
    let is_definition = |code: &str| code.split_once(" = ").is_some_and(|(name, _)| is_name(name));
    (row.contains('`') && row.split('`').skip(1).step_by(2).any(is_definition)).then_some(())?;
    let parts = row.split('`').enumerate().map(|(index, part)| match index % 2 {
        1 if !is_definition(part) => format!("`{part}`"),
        _ => part.to_owned(),
    });
    Some(parts.collect())
}

/// A text without the backticks of Markdown.
pub(super) fn code(text: &str) -> &str {
    let inside = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    inside.filter(|inside| !inside.contains('`')).unwrap_or(text)
}
