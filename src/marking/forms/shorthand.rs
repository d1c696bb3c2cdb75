//! Writes out a claim that cannot be read as it stands, but is plain to a teacher: `S : ok`,
//! `while …`, `x ∉ Γ`, or one with a remark after it.

use super::Reader;
use super::clues::outside_strings;
use super::reasons::unpunctuated;
use crate::core::grammar::Symbol;
use crate::marking::elisions::is_shortened;
use crate::marking::written::Text;
use crate::text::symbols::{continues_word, first_word, is_blank, trim};

/// What courses write where a judgment gives nothing.
const NOTHING: [&str; 10] =
    ["ok", "OK", "Ok", "void", "unit", "cmd", "stmt", "valid", "well-typed", "well typed"];

/// What sets a remark off from the claim before it.
const BEFORE_REMARK: [&str; 9] =
    ["  ", "\t", " (", " [", " by ", " -- ", " since ", " because ", " from "];

/// So many places in one claim are tried for each shorthand.
const MOST_PLACES: usize = 8;

impl<'s> Reader<'_, 's> {
    pub fn expand_shorthand(&mut self) {
        // Only a program prints so much, and its one shorthand is the `…` in a tree.
        let is_printed = self.transcript.source.text().len() > super::OPENING;
        if is_printed && !self.rows.has_bars {
            return;
        }
        let terminator = self.terminator();
        for index in 0..self.transcript.lines.len() {
            let claim = self.transcript.lines[index].claim;
            if is_printed && !is_shortened(claim.words) {
                continue;
            }
            let mut meant = Vec::new();
            for text in [claim].into_iter().chain(self.without_remark(claim)) {
                meant.extend((text.words != claim.words).then_some(text));
                meant.extend(self.without_ok(text));
                let made = self.completed(text.words).into_iter().chain(with_domain(text.words));
                let made = made.chain(terminator.map(|token| format!("{}{token}", text.words)));
                meant.extend(made.map(|words| Text::made(self.arena.alloc_str(&words), text.span)));
            }
            if !meant.is_empty()
                && !self.clues.is_claim(claim.words)
                && let Some(full) = meant.into_iter().find(|text| self.clues.is_claim(text.words))
            {
                self.transcript.lines[index].claim = full;
            }
        }
    }

    /// The `;` that ends a phrase, as in C. People leave out the last one.
    fn terminator(&self) -> Option<&'static str> {
        let grammar = self.clues.language.grammar();
        let productions = grammar.productions.iter().filter(|production| production.is_object());
        let mut last = productions.filter_map(|production| production.symbols().last()?.token());
        last.any(|token| grammar.token(token).text == ";").then_some(";")
    }

    /// The starts of a text that only a remark follows. A remark begins with no word of the
    /// language, and neither states a claim nor names a rule, so there is nothing in it to check.
    pub fn without_remark(&self, text: Text<'s>) -> Vec<Text<'s>> {
        let is_remark = |rest: &str| {
            let words = || rest.split(|own| is_blank(own) || "()[],".contains(own));
            let is_prose = |word: &str| word.len() > 1 && word.chars().all(char::is_alphabetic);
            words().find(|word| is_prose(word)).is_some_and(|word| !self.clues.is_token(word))
                && first_word(trim(rest)).0.starts_with(|own: char| {
                    own.is_alphanumeric() || matches!(own, '(' | '[' | '-')
                })
                && !self.clues.has_claim(rest)
                && !rest.contains(':')
                && !words().any(|word| word.contains('-') && self.clues.names_rule(word))
        };
        let cuts = outside_strings(text.words).map(|(offset, _)| text.words.split_at(offset));
        let cuts = cuts.filter(|(claim, rest)| {
            !claim.ends_with(is_blank) && BEFORE_REMARK.iter().any(|start| rest.starts_with(start))
        });
        let claims = cuts.take(MOST_PLACES).filter(|(_, rest)| is_remark(rest));
        claims.map(|(claim, _)| text.part(unpunctuated(claim))).collect()
    }

    fn without_ok(&self, claim: Text<'s>) -> Option<Text<'s>> {
        let rest = NOTHING.iter().find_map(|word| claim.words.strip_suffix(word))?;
        (rest.ends_with([' ', ':']) && !self.clues.is_token(&claim.words[rest.len()..]))
            .then(|| claim.part(trim(rest).trim_end_matches(':')))
    }

    /// A last `…` may cover the rest of a production: `if b …` is `if b … then … else …`.
    fn completed(&self, claim: &str) -> Vec<String> {
        let Some((before, after)) = claim.rsplit_once('…').or(claim.rsplit_once("...")) else {
            return Vec::new();
        };
        let grammar = self.clues.language.grammar();
        let words: Vec<&str> = before.split(|own| !continues_word(own)).collect();
        let productions = grammar.productions.iter().filter(|own| own.is_object());
        let texts = productions.filter_map(|production| {
            let tokens = production.symbols().filter_map(Symbol::token);
            let tokens: Vec<&str> = tokens.map(|token| &*grammar.token(token).text).collect();
            let start = words.iter().rposition(|word| Some(word) == tokens.first())?;
            let written = tokens.iter().rposition(|token| words[start..].contains(token))?;
            let missing = &tokens[written + 1..];
            (!after.contains(missing.last()?)).then_some(())?;
            let rest: String = missing.iter().map(|token| format!(" {token} …")).collect();
            let is_closed = production.symbols().last()?.token().is_some();
            let rest = if is_closed { rest.trim_end_matches('…') } else { &rest };
            Some(format!("{before}…{rest}{after}"))
        });
        // One `…` may also cover two parts that nothing stands between.
        let dots = claim.match_indices('…').chain(claim.match_indices("..."));
        let doubled = dots.map(|(at, _)| format!("{}… {}", &claim[..at], &claim[at..]));
        texts.chain(doubled.take(MOST_PLACES)).collect()
    }
}

/// `x ∉ dom(Γ)` for `x ∉ Γ`, and `x:int ∈ Γ` for `(x:int) ∈ Γ`.
fn with_domain(claim: &str) -> Option<String> {
    let signs = ["∉", " notin ", " not in ", "∈", " in "];
    let (sign, (key, context)) =
        signs.into_iter().find_map(|sign| Some((sign, claim.split_once(sign)?)))?;
    Some(match trim(key).strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(binding) => format!("{binding} {sign}{context}"),
        None => format!("{key}{sign} dom({context})"),
    })
}
