//! Reads the premises, conclusions and messages of one rule.

use super::{fault, suggest, words};
use crate::grammar::{Condition, Grammar, Pattern, Place, Shape, SortId, Variable};
use crate::parse::notation::{Misreading, Notation, Vocabulary};
use crate::print::Printer;
use crate::rules::{Claim, Consequence, Fragment, Message, Metavariable};
use crate::term::{Constructor, Names, Term, Unknowns};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, symbols};

/// Reads phrases that share their metavariables.
pub(super) struct Reader<'r> {
    grammar: &'r Grammar,
    notation: &'r Notation,
    names: &'r mut Names,
    pub metavariables: Vec<Metavariable>,
    /// Each way that one has been written.
    written: Vec<Written>,
}

struct Written {
    word: String,
    name: String,
    sort: SortId,
    variable: Variable,
}

struct Metavariables<'m>(&'m Grammar, &'m mut Vec<Written>);

impl Vocabulary for Metavariables<'_> {
    fn variable(&mut self, word: &str) -> Option<(Variable, SortId)> {
        let Metavariables(grammar, written) = self;
        if let Some(known) = written.iter().find(|it| it.word == word) {
            return Some((known.variable, known.sort));
        }
        let (sort, name) = grammar.metavariable(word)?;
        let next = Variable(written.iter().map(|it| it.variable.0 + 1).max().unwrap_or(0));
        let variable = written.iter().find(|it| it.name == name).map_or(next, |it| it.variable);
        written.push(Written { word: word.to_owned(), name, sort, variable });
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
        found.map(|it| it.0)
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
        let only = readings.and_then(|mut readings| {
            // `x ∉ dom(∅)` has a reading for each sort of contexts, and they all say the same.
            let condition = |it: &Pattern| it.head().and_then(|head| self.grammar.condition(head));
            readings.dedup_by(|a, b| {
                condition(a).is_some()
                    && condition(a) == condition(b)
                    && a.children().iter().any(|it| it.variable().is_none())
            });
            let first = readings.swap_remove(0);
            match readings.pop() {
                Some(second) => Err(Misreading::Ambiguous(Box::new([first, second]))),
                None => Ok(first),
            }
        });
        let metavariable = |it: Variable| self.metavariables[it.index()].term();
        let pattern = only
            .map_err(|it| misreading(self.grammar, self.names, place, sort, it, &metavariable))?;
        let hole = pattern
            .descendants()
            .find(|it| it.head() == Some(Constructor::ERROR))
            .map(|it| it.span);
        match hole {
            Some(hole) => {
                Err(Diagnostic::error("phrase", &place.source, hole, "`?` cannot stand in a rule")
                    .with_help("write a metavariable"))
            }
            None => Ok(pattern),
        }
    }

    /// A judgment or a side condition, whose inputs and outputs are not yet told apart.
    pub fn claim(&mut self, place: Place, messages: &[Place]) -> Result<Claim, Diagnostic> {
        let Shape::Node(form, slots) = self.phrase(&place, SortId::PREMISE)?.shape else {
            return Err(fault("phrase", &place, "this is no judgment"));
        };
        let is_lookup = self.grammar.condition(form) == Some(Condition::Lookup);
        if let Some(extra) = messages.get(1 + usize::from(is_lookup)) {
            return Err(fault("message", extra, "this `else` is one too many").with_help(
                "give a premise one; a lookup may have a second, for a binding that does not match",
            ));
        }
        let mut message = |index: usize| messages.get(index).map(|it| self.message(it)).transpose();
        let (message, mismatch) = (message(0)?, message(1)?);
        if message.iter().zip(&mismatch).any(|(one, other)| one.consequence != other.consequence) {
            return Err(fault("message", &messages[1], "the two `else`s differ in kind")
                .with_help("write `fault` or `warn` in both, or in neither"));
        }
        Ok(Claim { form, slots, inputs: Vec::new(), outputs: Vec::new(), message, mismatch, place })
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
                return Err(error.with_help("braces in a message hold a metavariable of the rule; put a space after a brace that is only text"));
            };
            fragments.extend([Fragment::Text(before.to_owned()), Fragment::Value(variable)]);
            rest = after;
        }
        fragments.push(Fragment::Text(rest.to_owned()));
        Ok(fragments)
    }
}

/// Says why the text at `place` is no phrase of `sort`. `variable` gives each metavariable's term.
pub(crate) fn misreading<'a>(
    grammar: &Grammar,
    names: &Names,
    place: &Place,
    sort: SortId,
    misreading: Misreading,
    variable: &dyn Fn(Variable) -> Term<'a>,
) -> Diagnostic {
    let error = |span, message: String| Diagnostic::error("phrase", &place.source, span, message);
    let noun = |sort| wording::a(&grammar.sort(sort).name);
    match misreading {
        Misreading::Unknown(span) => {
            let word = place.source.slice(span);
            let error = error(
                span,
                format!("{} is neither a token of the language nor a metavariable", quoted(word)),
            );
            let roots = || {
                grammar.declared_sorts().flat_map(|it| &grammar.sort(it).roots).map(String::as_str)
            };
            let spelt = roots().filter_map(crate::text::symbols::spelling).map(|it| it as &str);
            let known =
                roots().chain(spelt).chain(grammar.tokens.iter().map(|it| it.text.as_str()));
            let error = match word.chars().next().and_then(crate::text::symbols::plain_character) {
                Some(plain) => {
                    error.with_help(format!("it only looks like `{plain}`; type it again"))
                }
                None => {
                    suggest(error, word.trim_end_matches(crate::text::symbols::is_suffix), known)
                }
            };
            error.with_note(format!(
                "metavariables start with {}",
                wording::list(roots().map(quoted), "or")
            ))
        }
        Misreading::Malformed(Some(misplaced)) => {
            let (found, expected) = (noun(misplaced.found), noun(misplaced.expected));
            let root = &grammar.sort(misplaced.expected).roots[0];
            error(
                misplaced.span,
                format!(
                    "expected {expected}, but {} is {found}",
                    quoted(place.source.slice(misplaced.span))
                ),
            )
            .with_help(format!("write {expected} here, such as `{root}`"))
        }
        Misreading::Malformed(None) if sort == SortId::PREMISE => {
            let forms = grammar
                .constructors()
                .filter(|&it| grammar.judgment(it).is_some() && !grammar.production(it).removed);
            error(place.span, "this is neither a judgment nor a side condition".to_owned())
                .with_note(format!("the judgments are {}", wording::list(forms.map(|it| quoted(&grammar.shape(it))), "and")))
                .with_help("check each phrase against the grammar; in a rule file, two spaces or more end a premise")
        }
        Misreading::Malformed(None) => {
            error(place.span, "this is no phrase of the language".to_owned())
                .with_help("check it against the productions under `syntax`")
        }
        Misreading::Ambiguous(readings) => {
            let unknowns = Unknowns::default();
            let printer = Printer::new(grammar, names, &unknowns);
            let [first, second] = readings.map(|reading| {
                let parts = reading
                    .children()
                    .iter()
                    .map(|child| quoted(&printer.text(&child.quote(variable))));
                let head = reading.head().unwrap_or(Constructor::ERROR);
                let whole = format!(
                    "{} {}",
                    noun(grammar.production(head).sort),
                    quoted(&grammar.shape(head))
                );
                if reading.children().is_empty() {
                    whole
                } else {
                    format!("{whole} of {}", wording::list(parts, "and"))
                }
            });
            error(place.span, "this phrase has two readings".to_owned())
                .with_note(format!("it can be {first},\nor {second}"))
                .with_help("add parentheses, a line under `precedence`, or a token that tells the two apart")
        }
        Misreading::TooLong => Diagnostic::limit(
            &place.source,
            place.span,
            "this phrase is too long or too deeply nested to be read as notation",
        ),
    }
}
