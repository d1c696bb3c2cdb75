//! The judgment that a derivation's root must be.

use super::phrases::Phrases;
use super::terms::Terms;
use super::written::Text;
use crate::rules::Entry;
use crate::term::{Constructor, Names, Term};
use crate::text::symbols::NOTATION;
use crate::{Diagnostic, Keep, Session, Source};

/// A judgment in which `?` stands for anything.
#[derive(Clone, Debug)]
pub struct Target<'a> {
    pub(super) form: Constructor,
    pub(super) slots: Vec<Term<'a>>,
    /// Its type variables, which the derivation must call by the same names.
    pub(super) letters: Vec<String>,
}

impl<'a> Target<'a> {
    /// Reads a program, for which `entry` must be derived, or else a judgment.
    pub fn read(
        session: &mut Session<'a>,
        entry: &'a Entry,
        source: &Source,
    ) -> Result<Self, Vec<Diagnostic>> {
        let program = match session.parse(source) {
            Ok(program) => program,
            Err(faults) => {
                let has = |text: &str| source.text().contains(text);
                let is_notation = NOTATION.iter().any(|it| has(it.0)) || has("|-") || has("==>");
                if is_notation {
                    return Self::judgment(session, source);
                }
                // A judgment need not have a symbol, but it is short.
                let is_short = source.text().trim().lines().count() == 1;
                let judgment = is_short.then(|| Self::judgment(session, source).ok());
                return judgment.flatten().ok_or(faults);
            }
        };
        let goal = session.goal(entry, Term::Phrase(program), Keep::Derivation);
        let (claim, mut slots) = (&entry.claim, vec![Term::ERROR; entry.claim.slots.len()]);
        let outputs = goal.expected.into_iter().map(|it| it.unwrap_or(Term::ERROR));
        let values = goal.inputs.into_iter().chain(outputs);
        for (&slot, value) in claim.inputs.iter().chain(&claim.outputs).zip(values) {
            slots[slot] = value;
        }
        Ok(Self { form: claim.form, slots, letters: Vec::new() })
    }

    fn judgment(session: &mut Session<'a>, source: &Source) -> Result<Self, Vec<Diagnostic>> {
        let text = Text::of(source, source.text().trim());
        let terms = &mut Terms::new(session, source.text().len());
        let mut phrases = Phrases::new(terms, source, &[]);
        let Some(readings) = phrases.line(terms, &text) else { return Err(phrases.faults) };
        let mut forms = readings.iter().filter_map(|it| Some((it.head()?, it.children())));
        let Some((form, slots)) = forms.find(|it| terms.grammar.judgment(it.0).is_some()) else {
            let message = "expected a program or a judgment, but this is a side condition";
            return Err(vec![Diagnostic::error("syntax", source, text.span, message)]);
        };
        let slots = slots.iter().map(|it| phrases.defined_term(terms, &text, it));
        let Some(slots) = slots.collect() else { return Err(phrases.faults) };
        Ok(Self { form, slots, letters: terms.letters.strings().map(str::to_owned).collect() })
    }

    /// Numbers the type variables of a derivation as its own are numbered.
    pub(super) fn share_letters(&self, letters: &mut Names) {
        for letter in &self.letters {
            letters.get_or_intern(letter);
        }
    }
}
