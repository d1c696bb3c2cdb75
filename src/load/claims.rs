//! Reads the premises, conclusions and messages of one rule.

mod ranges;

use self::ranges::Opening;
use super::file::RuleFile;
use super::misreading::{misreading, roots};
use super::{bookkeeping, fault, words};
use crate::core::builtin::Condition;
use crate::core::grammar::{Grammar, Pattern, Place, Shape, SortId, Variable};
use crate::core::rules::{Claim, Consequence, Fragment, Message, Metavariable, Position};
use crate::core::term::{Constructor, Names};
use crate::syntax::parse::notation::{Misreading, Notation, Vocabulary};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, symbols};

/// Reads phrases that share their metavariables.
pub(super) struct Reader<'r> {
    grammar: &'r Grammar,
    notation: &'r Notation,
    names: &'r mut Names,
    pub metavariables: Vec<Metavariable>,
    /// Each spelling of a metavariable that has been read, such as `τ₁` and `tau1`.
    written: Vec<Occurrence>,
}

struct Occurrence {
    word: String,
    name: String,
    sort: SortId,
    variable: Variable,
}

struct Metavariables<'m>(&'m Grammar, &'m mut Vec<Occurrence>);

impl Vocabulary for Metavariables<'_> {
    fn variable(&mut self, word: &str) -> Option<(Variable, SortId)> {
        let Metavariables(grammar, written) = self;
        if let Some(known) = written.iter().find(|known| known.word == word) {
            return Some((known.variable, known.sort));
        }
        let (sort, name) = grammar.metavariable(word)?;
        let next = Variable(written.iter().map(|known| known.variable.0 + 1).max().unwrap_or(0));
        let variable =
            written.iter().find(|known| known.name == name).map_or(next, |known| known.variable);
        written.push(Occurrence { word: word.to_owned(), name, sort, variable });
        Some((variable, sort))
    }

    fn is_rule(&self) -> bool {
        true
    }

    fn is_name(&self, _: &Names, _: &str) -> bool {
        false
    }
}

impl<'r> Reader<'r> {
    pub fn new(grammar: &'r Grammar, notation: &'r Notation, names: &'r mut Names) -> Self {
        Self { grammar, notation, names, metavariables: Vec::new(), written: Vec::new() }
    }

    /// The metavariable that `word` is, if it is one.
    pub fn declare(&mut self, word: &str) -> Option<Variable> {
        let found = Metavariables(self.grammar, &mut self.written).variable(word);
        self.intern();
        found.map(|(variable, _)| variable)
    }

    fn intern(&mut self) {
        for written in &self.written {
            if written.variable.index() == self.metavariables.len() {
                self.metavariables.push(Metavariable {
                    name: self.names.get_or_intern(&written.name),
                    sort: written.sort,
                });
            }
        }
    }

    pub fn phrase(&mut self, place: &Place, sort: SortId) -> Result<Pattern, Diagnostic> {
        let vocabulary = &mut Metavariables(self.grammar, &mut self.written);
        let readings = self.notation.readings(
            self.grammar,
            self.names,
            vocabulary,
            (place.text(), place.span.start),
            sort,
        );
        self.intern();
        self.refuse_comparison_without_truths(place, readings.as_deref().unwrap_or_default())?;
        let only = readings.and_then(|mut readings| {
            // `x ∉ dom(∅)` has a reading for each sort of contexts, and they all say the same.
            let condition =
                |reading: &Pattern| reading.head().and_then(|head| self.grammar.condition(head));
            readings.dedup_by(|a, b| {
                condition(a).is_some()
                    && condition(a) == condition(b)
                    && a.children().iter().any(|child| child.variable().is_none())
            });
            let first = readings.swap_remove(0);
            match readings.pop() {
                Some(second) => Err(Misreading::Ambiguous(Box::new([first, second]))),
                None => Ok(first),
            }
        });
        let metavariable = |variable: Variable| self.metavariables[variable.index()].term();
        let pattern = only.map_err(|reason| {
            let is_unknown = matches!(reason, Misreading::Unknown(_));
            let mut error =
                misreading(self.grammar, self.names, place, sort, reason, &metavariable);
            let roots = || wording::list(roots(self.grammar).map(quoted), "or");
            error.notes.extend(is_unknown.then(|| format!("metavariables start with {}", roots())));
            error
        })?;
        let hole = pattern
            .descendants()
            .find(|part| part.head() == Some(Constructor::ERROR))
            .map(|part| part.span);
        match hole {
            Some(hole) => {
                Err(Diagnostic::error("phrase", &place.source, hole, "`?` cannot stand in a rule")
                    .with_help("write a metavariable"))
            }
            None => Ok(pattern),
        }
    }

    /// Such a comparison would have no value, so every rule with it would fail.
    fn refuse_comparison_without_truths(
        &self,
        place: &Place,
        readings: &[Pattern],
    ) -> Result<(), Diagnostic> {
        if self.grammar.has_truths() {
            return Ok(());
        }
        let compares = |head| self.grammar.role(head).compares();
        let mut parts = readings.iter().flat_map(Pattern::descendants);
        parts.find(|part| part.head().is_some_and(compares)).map_or(Ok(()), |comparison| {
            let message = "this comparison needs constants for true and false";
            Err(Diagnostic::error("phrase", &place.source, comparison.span, message).with_help(
                "mark the language's own, as in `β ::= True @true | False @false`, or call them \
                 `true` and `false`",
            ))
        })
    }

    /// A judgment or a side condition, whose inputs and outputs are not yet told apart.
    pub fn claim(&mut self, place: Place, messages: &[Place]) -> Result<Claim, Diagnostic> {
        // `fault "…" at e help "…"` is its own message.
        let (word, rest) = symbols::first_word(place.text());
        let quotation =
            words::quote_length(rest).filter(|_| word == "fault" && messages.is_empty());
        let own = quotation.map(|length| {
            Place::of(&place.source, &place.text()[..place.text().len() - rest.len() + length])
        });
        let messages = if own.is_some() { std::slice::from_ref(&place) } else { messages };
        let Shape::Node(form, slots) = self.premise(own.as_ref().unwrap_or(&place))?.shape else {
            return Err(fault("phrase", &place, "this is no judgment"));
        };
        let is_lookup = self.grammar.condition(form) == Some(Condition::Lookup);
        if let Some(extra) = messages.get(1 + usize::from(is_lookup)) {
            return Err(fault("message", extra, "this `else` is one too many").with_help(
                "give a premise one; a lookup may have a second, for a binding that does not match",
            ));
        }
        let mut message =
            |index: usize| messages.get(index).map(|place| self.message(place)).transpose();
        let (message, mismatch) = (message(0)?, message(1)?);
        if message.iter().zip(&mismatch).any(|(one, other)| one.consequence != other.consequence) {
            return Err(fault("message", &messages[1], "the two `else`s differ in kind")
                .with_help("write `fault` or `warn` in both, or in neither"));
        }
        Ok(Claim { message, mismatch, ..Claim::new(form, slots, own.unwrap_or(place)) })
    }

    /// The fault of a premise with connectives is that of its first part that cannot be read.
    fn premise(&mut self, place: &Place) -> Result<Pattern, Diagnostic> {
        let read = self.phrase(place, SortId::PREMISE);
        read.or_else(|whole| {
            self.range(place).unwrap_or_else(|| {
                let is_own = |word: &str| self.grammar.is_token_of_a_phrase(word);
                let parts = words::between_connectives(place.text(), &is_own);
                let mut parts = parts.into_iter().map(|part| Place::of(&place.source, part));
                Err(parts
                    .find_map(|part| self.phrase(&part, SortId::PREMISE).err())
                    .unwrap_or(whole))
            })
        })
    }

    /// The claims of each alternative of a property's conclusion. A wide gap there is an `and`.
    pub fn alternatives(&mut self, place: Place) -> Result<Vec<Vec<Claim>>, Diagnostic> {
        let grammar = self.grammar;
        let mut read = |text: &str| -> Result<Vec<Claim>, Diagnostic> {
            let claims = words::claims(text).into_iter().map(|own| Place::of(&place.source, own));
            claims.map(|claim| self.claim(claim, &[])).collect()
        };
        let apart: Result<Vec<_>, _> =
            words::split(place.text(), "or").into_iter().map(&mut read).collect();
        let mut whole = || read(place.text()).map(|claims| vec![claims]);
        // An `or` may be the language's own, or stand in brackets or under a quantifier.
        let is_open = |claim: &Claim| grammar.connective_of(claim.form).is_some();
        match apart {
            Ok(apart) if !apart.iter().rev().skip(1).flatten().any(is_open) => Ok(apart),
            Ok(_) => whole(),
            Err(error) => {
                whole().map_err(|own| if place.text().contains('(') { own } else { error })
            }
        }
    }

    /// Each premise with the texts of its `else`s.
    pub fn premises(
        &mut self,
        file: &RuleFile<'_>,
        premises: Vec<(&str, Vec<&str>)>,
    ) -> Result<Vec<Claim>, Diagnostic> {
        let (mut claims, mut texts) = (Vec::<Claim>::new(), premises.into_iter().peekable());
        while let Some((mut text, mut messages)) = texts.next() {
            // `P₁  …  Pₙ` and `for each i  P` are one premise in several columns.
            let start = match ranges::opening(self.grammar, text) {
                Some(Opening::Dots) => claims.pop().map(|first| first.place.span),
                Some(Opening::ForEach) => Some(file.source.span_of(text)),
                None => None,
            };
            if let Some(start) = start {
                (text, messages) =
                    texts.next().ok_or_else(|| ranges::unfinished(&file.place(text)))?;
                text = file.source.slice(start.join(file.source.span_of(text)));
            }
            // A mark may stand in a column of its own, before any `else`.
            let (text, mut mark) = bookkeeping::split(text);
            if let Some((own, more)) =
                texts.next_if(|(next, _)| bookkeeping::split(next).0.is_empty())
            {
                mark = bookkeeping::split(own).1;
                messages.extend(more);
            }
            let messages = Vec::from_iter(messages.iter().map(|message| file.place(message)));
            let mut claim = self.claim(file.place(text), &messages)?;
            claim.origin.position = Position::Premise(claims.len());
            claim.bookkeeping = mark.unwrap_or_default();
            claims.push(claim);
        }
        Ok(claims)
    }

    /// `fault "the sum overflows" at e help "…"`
    fn message(&mut self, place: &Place) -> Result<Message, Diagnostic> {
        let part = |text| Place::of(&place.source, text);
        let (consequence, rest) = match symbols::first_word(place.text()) {
            ("fault", rest) => (Consequence::Fault, rest),
            ("warn", rest) => (Consequence::Warn, rest),
            _ => (Consequence::Reject, place.text()),
        };
        let parts = words::split(rest, "help");
        let head = words::split(parts[0], "at");
        Ok(Message {
            consequence,
            text: self.fragments(&part(head[0]))?,
            at: head.get(1).map(|text| self.phrase(&part(text), SortId::ANY)).transpose()?,
            help: parts.get(1).map(|text| self.fragments(&part(text))).transpose()?,
        })
    }

    fn fragments(&mut self, place: &Place) -> Result<Vec<Fragment>, Diagnostic> {
        if words::quote_length(place.text()) != Some(place.text().len()) {
            let error = fault(
                "message",
                place,
                "a message is one text in straight double quotes, at the end of its line",
            );
            return Err(error.with_help(
                "write it like `else \"`{x}` is not declared\" at x help \"declare it first\"`",
            ));
        }
        let (mut rest, mut fragments) = (words::unquoted(place.text()), Vec::new());
        while let Some((before, after)) = rest.split_once('{') {
            let word = after.split_once('}').filter(|(word, _)| {
                words::of_production(word).len() == 1 && !word.starts_with([' ', '…', '.'])
            });
            let Some((word, after)) = word else {
                fragments.push(Fragment::Text(format!("{before}{{")));
                rest = after;
                continue;
            };
            let Some(variable) = self.declare(word) else {
                let error = fault(
                    "message",
                    &Place::of(&place.source, word),
                    format!("`{word}` is not a metavariable"),
                );
                return Err(error.with_help(
                    "braces in a message hold a metavariable of the rule; put a space after a \
                     brace that is only text",
                ));
            };
            fragments.extend([Fragment::Text(before.to_owned()), Fragment::Value(variable.into())]);
            rest = after;
        }
        fragments.push(Fragment::Text(rest.to_owned()));
        Ok(fragments)
    }
}
