//! Writes out the shorthand of a claim that cannot be read as it stands: `S : ok`, and `while …`.

use super::Reader;
use crate::core::grammar::Symbol;
use crate::marking::elisions::is_shortened;
use crate::marking::written::Text;
use crate::text::symbols::{continues_word, trim};

impl<'s> Reader<'_, 's> {
    pub fn expand_shorthand(&mut self) {
        // Only a program prints so much, and it has no shorthand.
        if self.transcript.source.text().len() > super::OPENING {
            return;
        }
        for index in 0..self.transcript.lines.len() {
            let claim = self.transcript.lines[index].claim;
            let may_be_short = is_shortened(claim.words) || claim.words.ends_with(['k', 'K']);
            if may_be_short
                && !self.clues.is_claim(claim.words)
                && let Some(full) = self.without_ok(claim).or_else(|| self.completed(claim))
            {
                self.transcript.lines[index].claim = full;
            }
        }
    }

    /// Many courses write `ok` where a judgment gives nothing.
    fn without_ok(&self, claim: Text<'s>) -> Option<Text<'s>> {
        let rest = claim.words.strip_suffix("ok").or(claim.words.strip_suffix("OK"))?;
        (rest.ends_with([' ', ':']) && !self.clues.is_token("ok")).then_some(())?;
        let rest = claim.part(trim(rest).trim_end_matches(':'));
        self.clues.is_claim(rest.words).then_some(rest)
    }

    /// A last `…` may cover the rest of a production: `if b …` is `if b … then … else …`.
    fn completed(&self, claim: Text<'s>) -> Option<Text<'s>> {
        let (before, after) = claim.words.rsplit_once('…').or(claim.words.rsplit_once("..."))?;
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
        let dots = claim.words.match_indices('…').chain(claim.words.match_indices("..."));
        let doubled = dots.map(|(at, _)| format!("{}… {}", &claim.words[..at], &claim.words[at..]));
        let text = texts.chain(doubled.take(8)).find(|text| self.clues.is_claim(text))?;
        Some(Text::made(self.arena.alloc_str(&text), claim.span))
    }
}
