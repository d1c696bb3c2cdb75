//! Takes apart what follows a judgment: its rule, the steps that it cites, `✗` and a comment.

use memchr::{memchr, memchr2, memchr3_iter};

use super::clues::{self, Clues};
use crate::marking::written::{Line, Reason, Text};
use crate::text::symbols::{self, first_word, is_blank, trim};

/// The words that can start a reason.
const OPENERS: [&str; 4] = ["by", "from", "using", "via"];

/// The other words of a reason that say nothing.
const FILLERS: [&str; 14] = [
    "and", "on", "with", "the", "rule", "line", "lines", "step", "steps", "&", "--", "←", "<-", "",
];

/// What may stand between a claim and its rule's name.
const LONG_DASHES: [&str; 3] = ["--", "–", "—"];

/// So may these, which are also operators.
const SHORT_DASHES: [&str; 2] = ["-", "|"];

/// The reasons that name no rule.
const GROUNDS: [&str; 8] =
    ["axiom", "assumption", "definition", "lookup", "context", "hypothesis", "given", "trivial"];

/// A reason has no more words than this.
const MOST_WORDS: usize = 32;

/// A line without its premises, and the numbers of the steps that it cites.
pub(super) type Cited<'s> = (Line<'s>, Vec<Text<'s>>);

impl Clues<'_> {
    /// Splits a row. Only a step among numbered ones cites others by a number alone.
    pub fn split<'s>(&self, row: Text<'s>, is_numbered: bool) -> Cited<'s> {
        let (row, remark) = split_mark(self.without_tick(row));
        let (mut line, mut cited) = self.split_reason(row, is_numbered);
        if let Some(remark) = remark.filter(|_| line.is_bare() && cited.is_empty()) {
            let remark = remark.part(remark.words.trim_start_matches([':', ')', ']']));
            let (rest, numbers) = self.split_reason(remark, is_numbered);
            if rest.claim.words.is_empty() {
                (line.reason, cited) = (rest.reason, numbers);
            } else if row.words.is_empty()
                && self.has_sign(rest.claim.words)
                && self.is_claim(unpunctuated(rest.claim.words))
            {
                // The mark may also stand before its judgment.
                (line, cited) = (rest, numbers);
            }
        }
        let claim = super::sentences::code(line.claim.words);
        let is_denied =
            memchr(0xAC, claim.as_bytes()).is_some() && claim.contains('⊬') && !self.is_token("⊬");
        let fails = remark.is_some() || is_denied;
        (Line { claim: line.claim.part(unpunctuated(claim)), fails, ..line }, cited)
    }

    /// A row without the sign that ends a proof or ticks a step.
    pub fn without_tick<'s>(&self, row: Text<'s>) -> Text<'s> {
        let tick =
            row.words.strip_suffix(['✓', '✔', '✅', '∎', '□']).or(row.words.strip_suffix(" QED"));
        let tick = tick.filter(|rest| !self.is_token(trim(&row.words[rest.len()..])));
        tick.map_or(row, |rest| row.part(rest))
    }

    fn split_reason<'s>(&self, row: Text<'s>, is_numbered: bool) -> Cited<'s> {
        let line = |claim, reason| Line { reason, ..Line::bare(row.part(claim)) };
        let unelided = row.words.ends_with(['…', '.']).then(|| last_word(row.words)).flatten();
        let unelided = unelided.filter(|(_, word)| ["…", "..."].contains(word));
        if let Some((claim, rule)) = after_by(unelided.map_or(row.words, |(rest, _)| rest))
            && !(is_numbered
                && claim.ends_with(|last: char| last.is_numeric() || ",)".contains(last)))
            && (!rule.ends_with(|last: char| last.is_ascii() && !last.is_ascii_alphabetic())
                || unelided.is_some()
                || self.rule_names.whole(rule).is_some())
        {
            let rule = row.part(symbols::unbracketed(rule));
            let reason =
                if unelided.is_some() { Reason::Hole(rule.span) } else { self.reason(rule) };
            return (line(claim, reason), Vec::new());
        }
        if let Some((claim, rule, cited)) = self.trailing_reason(row, is_numbered) {
            return (line(claim, rule.map_or(Reason::None, |rule| self.reason(rule))), cited);
        }
        let (first, rest) = first_word(row.words);
        let name = symbols::unbracketed(first.trim_end_matches(':'));
        if name.len() < first.len()
            && name.len() > 1
            && self.names_rule(name)
            && self.has_sign(rest)
            && !name.starts_with(char::is_lowercase)
        {
            return (line(rest, self.reason(row.part(name))), Vec::new());
        }
        (Line::bare(row), Vec::new())
    }

    /// The longest end of a row that has only a rule's name, numbers and words such as `from`, and
    /// that is set off by `by`, a bracket or a gap.
    fn trailing_reason<'s>(
        &self,
        row: Text<'s>,
        is_numbered: bool,
    ) -> Option<(&'s str, Option<Text<'s>>, Vec<Text<'s>>)> {
        let is_separator = |character: char| is_blank(character) || "()[],;".contains(character);
        let (mut rest, mut rule, mut cited, mut found) = (row.words, None, Vec::new(), None);
        let mut last = "";
        for _ in 0..MOST_WORDS {
            let end = rest.trim_end_matches(is_separator);
            rest = end.trim_end_matches(|character| !is_separator(character));
            // In `f (1) : ?`, the `?` is a type.
            if rule == Some("?") && end.ends_with(':') {
                break;
            }
            let word = end[rest.len()..].trim_end_matches([':', '.']);
            let is_name = rule.is_none()
                && word.starts_with(char::is_uppercase)
                && self.rule_names.whole(word).is_some();
            let is_among = |words: &[&str]| !is_name && is_among(words, word);
            let next = std::mem::replace(&mut last, word);
            let is_long_dash = LONG_DASHES.contains(&word) && self.rule_names.has(next);
            let is_any_dash = LONG_DASHES.contains(&word) || SHORT_DASHES.contains(&word);
            let is_dash =
                rule == Some(next) && (is_long_dash || is_any_dash && self.names_rule(next));
            // Any plain word may stand between a name and its numbers, as in `T-Decl, needs 2`.
            let is_link = |own: &mut &str| {
                !cited.is_empty()
                    && own.chars().all(char::is_lowercase)
                    && word.starts_with(char::is_uppercase)
                    && self.names_rule(word)
            };
            rule.take_if(is_link);
            if self.labels.cited(word).is_some() {
                cited.insert(0, row.part(word));
            } else if !(is_dash || is_among(&OPENERS) || is_among(&FILLERS))
                && rule.replace(word).is_some()
                || word.contains('"')
                || end.is_empty()
            {
                break;
            }
            let before = rest.trim_end_matches(['(', '[']);
            let (claim, is_bracketed) = (trim(before), before.len() < rest.len());
            let gap = &before[before.trim_end_matches(is_blank).len()..];
            let is_apart = claim.is_empty() || is_wide(gap);
            let is_set_off = !gap.is_empty() && is_bracketed || is_apart || is_dash;
            // A word that is no part of the judgment before it is meant as a name.
            let is_surplus = |word: &str| {
                word.chars().all(char::is_alphabetic)
                    && self.has_sign(claim)
                    && self.is_claim(claim)
                    && !self.is_claim(row.words)
            };
            let is_reason = match rule {
                _ if is_among(&OPENERS[..1]) => rule.is_some() || !cited.is_empty(),
                None => !cited.is_empty() && (is_among(&OPENERS) || is_numbered && is_set_off),
                Some(rule) if rule.starts_with(char::is_lowercase) && !rule.contains('-') => {
                    (is_apart && is_bracketed || is_long_dash || is_among(&OPENERS))
                        && self.rule_names.has(rule)
                        || is_apart && is_surplus(rule)
                }
                // Between a gap and the numbers of premises, even an unknown word is meant as a name.
                Some(rule) if is_numbered && is_apart && rule == word && !cited.is_empty() => true,
                Some(rule) => {
                    (is_set_off || is_among(&OPENERS) || rule == word && rule.contains('-'))
                        && self.names_rule(rule)
                        || is_set_off && rule.starts_with(char::is_uppercase) && is_surplus(rule)
                }
            };
            let can_end = is_among(&OPENERS)
                || claim.is_empty()
                || !clues::is_unfinished(unpunctuated(claim));
            if is_reason
                && (is_apart || !gap.is_empty())
                && can_end
                && claim.matches('"').count() % 2 == 0
            {
                found = Some((claim, rule.map(|rule| row.part(rule)), cited.clone()));
            }
        }
        found
    }

    /// The reason that a word gives.
    pub fn reason<'s>(&self, rule: Text<'s>) -> Reason<'s> {
        match rule.words {
            "?" | "???" | "TODO" | "todo" => Reason::Hole(rule.span),
            word if is_among(&GROUNDS, word) && !self.rule_names.has(word) => Reason::None,
            _ => Reason::Rule(rule),
        }
    }
}

/// A claim without the comma or the full stop of the sentence around it.
pub(super) fn unpunctuated(claim: &str) -> &str {
    if claim.ends_with("..") { claim } else { claim.strip_suffix([',', '.']).unwrap_or(claim) }
}

pub(super) fn is_among(words: &[&str], word: &str) -> bool {
    words.iter().any(|own| own.eq_ignore_ascii_case(word))
}

fn is_wide(gap: &str) -> bool {
    gap == "\t" || gap.chars().filter(|blank| blank.is_whitespace()).count() > 1
}

fn last_word(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(is_blank).map(|(rest, word)| (rest.trim_end_matches(is_blank), word))
}

/// The claim, and the word after a last `by`.
pub(super) fn after_by(content: &str) -> Option<(&str, &str)> {
    let (rest, rule) = last_word(content).filter(|(rest, _)| rest.ends_with(['y', 'Y']))?;
    let (claim, by) = last_word(rest)?;
    let is_quoted =
        || rule.contains('"') || claim.contains('"') && claim.matches('"').count() % 2 == 1;
    (by.eq_ignore_ascii_case("by") && !is_quoted()).then_some((claim, rule))
}

/// A row without its comment and the blanks around it.
pub(crate) fn without_comment(row: &str) -> &str {
    let row = trim(row);
    let enclosed = |(open, close)| row.strip_suffix(close)?.rsplit_once(open).map(|(rest, _)| rest);
    let before = [("(* ", " *)"), ("/* ", " */")].into_iter().find_map(enclosed);
    let row = before.filter(|rest| rest.is_empty() || rest.ends_with(is_blank)).map_or(row, trim);
    if memchr2(b'#', b'/', row.as_bytes()).is_none() {
        return row;
    }
    let comment = clues::outside_strings(row).find(|&(offset, _)| {
        let (before, rest) = row.split_at(offset);
        (rest.starts_with('#') || rest.starts_with("//")) && {
            // After a single space, `#` may be a token of the language.
            let gap = &before[before.trim_end_matches(is_blank).len()..];
            let has_ended =
                || trim(before).ends_with([';', '{', '}']) || after_by(trim(before)).is_some();
            before.is_empty() || is_wide(gap) || !gap.is_empty() && has_ended()
        }
    });
    comment.map_or(row, |(offset, _)| trim(&row[..offset]))
}

/// What stands before `✗` or `FAILS`, and the remark after it if there is such a mark.
pub(super) fn split_mark(row: Text<'_>) -> (Text<'_>, Option<Text<'_>>) {
    let words = row.words;
    // The middle byte of each cross is 0x9C or 0x9D.
    let has_cross = memchr2(0x9C, 0x9D, words.as_bytes()).is_some();
    let mut initials = memchr3_iter(b'F', b'R', b'f', words.as_bytes()).map(|at| &words[at..]);
    let is_word = |rest: &str| !rest.starts_with('f') || rest.starts_with("fails");
    if !has_cross && !initials.any(is_word) && !words.contains("<-- ") {
        return (row, None);
    }
    let mark = clues::outside_strings(words).find_map(|(offset, character)| {
        let (before, rest) = words.split_at(offset);
        if matches!(character, '✗' | '✘' | '❌') {
            return Some((before, &rest[character.len_utf8()..]));
        }
        let is_apart = before.is_empty()
            || ["  ", "\t", " <-- ", "← "].iter().any(|end| before.ends_with(end));
        let is_bracketed = before.ends_with(" (") || before.ends_with(" [");
        let spellings = match is_apart || is_bracketed {
            true => &["FAILS", "FAIL", "Fails", "fails", "TYPE ERROR", "ERROR"][..],
            false => &["FAILS"][..usize::from(before.ends_with(is_blank))],
        };
        let pointed = ["stuck", "error", "type error"].iter().filter(|_| before.ends_with(" <-- "));
        let after = spellings.iter().chain(pointed).find_map(|word| rest.strip_prefix(word))?;
        (!after.starts_with(symbols::continues_word)).then_some((before, after))
    });
    let Some((before, after)) = mark else { return (row, None) };
    let before = before.trim_end_matches(|own: char| is_blank(own) || "([←".contains(own));
    let before = [" by", " <-", " <--", " --"]
        .iter()
        .find_map(|end| before.strip_suffix(end))
        .unwrap_or(before);
    (row.part(before), Some(row.part(after)))
}
