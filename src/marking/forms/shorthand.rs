//! Writes out a claim that cannot be read as it stands, but is plain to a teacher: `S : ok`,
//! `while …`, `x ∉ Γ`, or one with a remark after it.

use super::Reader;
use super::reasons::unpunctuated;
use super::sentences::code;
use crate::core::grammar::mistakes::Class;
use crate::core::grammar::{Pattern, Shape, Symbol};
use crate::core::term::Constructor;
use crate::marking::elisions::is_shortened;
use crate::marking::written::Text;
use crate::syntax::parse::notation::{ELISION, UNKNOWNS};
use crate::text::symbols::{continues_word, is_suffix, trim};

/// What courses write where a judgment gives nothing.
const NOTHING: [&str; 10] =
    ["ok", "OK", "Ok", "void", "unit", "cmd", "stmt", "valid", "well-typed", "well typed"];

/// So many places in one claim are tried for each shorthand.
pub(super) const MOST_PLACES: usize = 8;

impl<'r, 's> Reader<'r, 's> {
    pub fn expand_shorthand(&mut self) {
        // The one shorthand that a program prints is the `…` in a tree.
        let is_printed = self.is_printed();
        if is_printed && !self.rows.has_bars {
            return;
        }
        let (terminator, program_names) = (self.terminator(), self.program_names());
        for index in 0..self.transcript.lines.len() {
            let claim = self.transcript.lines[index].claim;
            if is_printed && !is_shortened(claim.words) {
                continue;
            }
            let made = |words: String| Text::made(self.arena.alloc_str(&words), claim.span);
            if let Some(whole) =
                program_names.iter().find_map(|&name| self.unnamed(claim.words, name))
            {
                self.transcript.lines[index].claim = made(whole);
                continue;
            }
            let mut meant = Vec::new();
            let starts = [claim].into_iter().chain(without_title(claim));
            for text in
                starts.flat_map(|own| [own].into_iter().chain(self.clues.without_remark(own)))
            {
                meant.extend((text.words != claim.words).then_some(text));
                meant.extend(self.without_ok(text));
                meant.extend(self.completed(text.words).into_iter().map(made));
                let has_marks = text.words.contains("??");
                meant.extend(
                    has_marks.then(|| made(text.words.replace("???", "?").replace("??", "?"))),
                );
                meant.extend(with_domain(text.words).map(made));
                meant.extend(with_each_quantifier(text.words).map(made));
                meant.extend(terminator.map(|token| made(format!("{}{token}", text.words))));
            }
            if !meant.is_empty()
                && (joins_variables(claim.words) || !self.clues.is_claim(claim.words))
                && let Some(full) = meant.into_iter().find(|text| self.clues.is_claim(text.words))
            {
                self.transcript.lines[index].claim = full;
            }
        }
    }

    /// What a definition means, if it cannot be read as it stands.
    pub fn expand_meaning(&self, meaning: Text<'s>) -> Option<Text<'s>> {
        (!self.is_printed()).then_some(())?;
        let mut meant = Vec::new();
        for text in [meaning].into_iter().chain(self.clues.without_remark(meaning)) {
            meant.extend((text.words != meaning.words).then_some(text));
            let nested = with_each_quantifier(text.words);
            meant.extend(nested.map(|words| Text::made(self.arena.alloc_str(&words), text.span)));
        }
        let is_phrase = |text: &Text| self.clues.is_phrase(unpunctuated(text.words));
        meant
            .into_iter()
            .find(is_phrase)
            .filter(|_| joins_variables(meaning.words) || !is_phrase(&meaning))
    }

    /// `P`, and what a sheet calls the program, with each judgment that it may ask for.
    fn program_names(&self) -> Vec<(&'r str, Constructor)> {
        let rules = self.clues.language.rules();
        let names = rules.check.iter().chain(&rules.run).flat_map(|entry| {
            let sort = rules.grammar.sort(entry.metavariables[entry.program.index()].sort);
            let names = sort.roots.iter().take(1).map(String::as_str).chain(["P"]);
            names.map(|name| (name, entry.claim.form))
        });
        let is_defined =
            |name| self.transcript.definitions.iter().any(|own| own.name.words == name);
        // A program may have a name such as `e` or `t`.
        names
            .filter(|&(name, _)| name.starts_with(char::is_uppercase) && !is_defined(name))
            .collect()
    }

    /// A claim with `…` for the program's name, if that is its whole subject.
    fn unnamed(&self, claim: &str, (name, form): (&str, Constructor)) -> Option<String> {
        let (before, after) = claim.split_once(name)?;
        let is_word = !before.ends_with(continues_word)
            && !after.starts_with(|next| continues_word(next) || is_suffix(next));
        (is_word && !is_shortened(claim)).then_some(())?;
        let shortened = format!("{before}…{after}");
        let is_subject = |reading: &Pattern| {
            reading.head() == Some(form)
                && reading.children().iter().any(|slot| slot.shape == Shape::Atom(ELISION))
        };
        // In a logic, `P` may be an atom.
        let refused = &self.clues.language.grammar().mistakes.reserved.classes;
        let is_atom = || !refused.contains(&Class::Capitalised) && self.clues.is_claim(claim);
        (self.clues.judgments(&shortened).iter().any(is_subject) && !is_atom()).then_some(shortened)
    }

    /// The `;` that ends a phrase, as in C. People leave out the last one.
    fn terminator(&self) -> Option<&'static str> {
        let grammar = self.clues.language.grammar();
        let productions = grammar.productions.iter().filter(|production| production.is_object());
        let mut last = productions.filter_map(|production| production.symbols().last()?.token());
        last.any(|token| grammar.token(token).text == ";").then_some(";")
    }

    fn without_ok(&self, claim: Text<'s>) -> Option<Text<'s>> {
        let rest = NOTHING.iter().find_map(|word| claim.words.strip_suffix(word))?;
        (rest.ends_with([' ', ':']) && !self.clues.is_token(&claim.words[rest.len()..]))
            .then(|| claim.part(trim(rest).trim_end_matches(':')))
    }

    /// The ways in which one `…` may cover more than a phrase.
    fn completed(&self, claim: &str) -> Vec<String> {
        let dots = claim.rmatch_indices('…').chain(claim.rmatch_indices("...")).take(MOST_PLACES);
        let cuts = Vec::from_iter(dots.map(|(at, dots)| (&claim[..at], &claim[at + dots.len()..])));
        let ends = cuts.iter().flat_map(|&(before, after)| {
            self.endings(before).into_iter().map(move |rest| format!("{before}…{rest}{after}"))
        });
        // It may also cover two parts that nothing stands between.
        ends.chain(cuts.iter().map(|(before, after)| format!("{before}… …{after}"))).collect()
    }

    /// How a production that a text has begun may go on, the longest first: after `if b …`, that is
    /// `then … else …` or `then …`.
    fn endings(&self, text: &str) -> Vec<String> {
        let grammar = self.clues.language.grammar();
        let words: Vec<&str> = text.split(|own| !continues_word(own)).collect();
        let productions = grammar.productions.iter().filter(|own| own.is_object());
        let endings = productions.filter_map(|production| {
            let tokens = production.symbols().filter_map(Symbol::token);
            let tokens: Vec<&str> = tokens.map(|token| &*grammar.token(token).text).collect();
            let start = words.iter().rposition(|word| Some(word) == tokens.first())?;
            let written = tokens.iter().rposition(|token| words[start..].contains(token))?;
            let is_closed = production.symbols().last()?.token().is_some();
            Some((written + 1..tokens.len()).rev().map(move |last| {
                let rest: String =
                    tokens[written + 1..=last].iter().map(|token| format!(" {token} …")).collect();
                match is_closed && last + 1 == tokens.len() {
                    true => rest.trim_end_matches('…').to_owned(),
                    false => rest,
                }
            }))
        });
        endings.flatten().collect()
    }
}

/// A claim without the word that says which premise it is, as in `guard: J`.
fn without_title(claim: Text<'_>) -> Option<Text<'_>> {
    let (title, rest) = claim.words.split_once(": ")?;
    let is_plain = title.chars().all(|own| own.is_ascii_alphabetic() || " -".contains(own));
    (is_plain && title.len() > 1 && !title.ends_with(' ')).then(|| claim.part(code(trim(rest))))
}

/// `∀αβ.` can be read as it stands, but nobody calls one variable that.
fn joins_variables(text: &str) -> bool {
    text.split('∀').skip(1).any(|rest| {
        trim(rest).strip_prefix(UNKNOWNS).is_some_and(|rest| rest.starts_with(UNKNOWNS))
    })
}

/// `∀α. ∀β. τ` for `∀α, β. τ` and `∀αβ. τ`.
fn with_each_quantifier(text: &str) -> Option<String> {
    (text.contains('∀') || text.contains("forall")).then_some(())?;
    let spelt = text.replace("forall", "∀");
    let mut parts = spelt.split('∀');
    let mut nested = parts.next()?.to_owned();
    for part in parts {
        let (variables, body) = part.split_once('.')?;
        let is_initial = |own: char| own == '\'' || !own.is_ascii() && !is_suffix(own);
        let spaced: String = variables
            .chars()
            .flat_map(|own| is_initial(own).then_some(' ').into_iter().chain([own]))
            .collect();
        let variables = spaced.split([' ', ',']).filter(|variable| !variable.is_empty());
        nested.extend(variables.map(|variable| format!("∀{variable}.")));
        nested.push_str(body);
    }
    Some(nested)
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
