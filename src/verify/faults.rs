//! Words what is wrong with a step.
//!
//! Invariant: a message stands at the step's own line, says what its rule needed, and is short
//! however large the terms are.

use rustc_hash::FxHashMap;

use super::Target;
use super::after::Failure;
use super::instance::{Instance, Mismatch};
use super::pairing::Stated;
use super::phrases::letter;
use super::terms::{Stuck, Terms};
use super::written::Written;
use crate::grammar::Condition;
use crate::rules::{Bindings, Claim, Rule, RuleSet};
use crate::term::{Atom, Change, Constructor, Context, Term};
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Severity, Span};

/// The columns that one quoted term may take.
const ROOM: usize = 60;

/// A context without a name is written out if it has no more bindings than this.
const SHORT_CONTEXT: u32 = 4;

/// What is wrong with a step. A `usize` is another line of the derivation.
pub(super) enum Fault<'f, 'a> {
    Hole(Span),
    RootIsCondition,
    OffTarget(&'f Target<'a>),
    OutOfRange,
    NoRule,
    DerivedCondition,
    OtherSubderivation(usize),
    UnknownRule(&'f str, &'f Stated<'a>),
    WrongRule(&'a Rule, &'f Stated<'a>),
    Unless(&'a Rule, &'a Rule),
    After(&'a Rule, &'a Rule, Option<Failure>),
    Missing(&'f Instance<'a>, &'a Claim),
    Extra(&'a Rule, usize),
    /// The line in the place of a premise says something else.
    Other(&'f Instance<'a>, &'a Claim, usize),
    Premise(&'f Instance<'a>, &'a Claim, &'f Stated<'a>, Mismatch<'a>),
    Condition(&'f Instance<'a>, &'a Claim, Stuck<'a>),
    Conclusion(&'a Rule, &'f Stated<'a>, Mismatch<'a>),
}

pub(super) struct Wording<'w, 't, 'a> {
    pub written: &'w Written<'w>,
    pub rules: &'a RuleSet,
    pub terms: &'w mut Terms<'t, 'a>,
    /// The derivation's own names for contexts, by their digests.
    pub names: &'w FxHashMap<u64, &'w str>,
    /// The step at fault.
    pub line: usize,
}

impl<'a> Wording<'_, '_, 'a> {
    pub fn word(&mut self, fault: Fault<'_, 'a>) -> Diagnostic {
        let source = self.written.source;
        let claim_span = |line: usize| self.written.lines[line].claim.span;
        let at_claim =
            |code, message| Diagnostic::error(code, source, claim_span(self.line), message);
        match fault {
            Fault::Hole(span) => Diagnostic::error("hole", source, span, "this is left to be done")
                .with_severity(Severity::Warning),
            Fault::RootIsCondition => {
                at_claim("root", "the root must be a judgment, not a side condition")
            }
            Fault::OutOfRange => at_claim("syntax", "a numeral in this judgment is out of range"),
            Fault::OffTarget(target) => {
                let error = at_claim("root", "this is not the judgment that was asked for");
                let wanted = self.show(&Term::build(target.form, target.slots.iter().cloned()));
                error.with_label(format!("expected {wanted}"))
            }
            Fault::NoRule => at_claim("rule", "this step names no rule")
                .with_help("end its line with `by RULE`, or with `by ?` to leave a hole"),
            Fault::DerivedCondition => {
                at_claim("rule", "a side condition has no rule and no premises")
                    .with_help("write it on a line by itself, or leave it out")
            }
            Fault::OtherSubderivation(line) => self
                .error("rule", "this subderivation derives another judgment".to_owned())
                .with_related(claim_span(line), "it starts here"),
            Fault::UnknownRule(name, stated) => {
                let error = self.error("rule", format!("no rule is called {}", quoted(name)));
                let names = self.rules.rules.iter().map(|it| it.name.as_str());
                match wording::closest(name, names) {
                    Some(meant) => error.with_help(format!("did you mean {meant}?")),
                    None => self.with_fitting_rules(error, stated),
                }
            }
            Fault::WrongRule(rule, stated) => {
                let general = Bindings::new(&rule.metavariables).quote_claim(&rule.conclusion);
                let message =
                    format!("wrong rule: {} concludes {}", rule.name, self.show(&general));
                self.with_fitting_rules(self.error(&rule.name, message), stated)
            }
            Fault::Unless(rule, rival) => self
                .error(
                    &rule.name,
                    format!("wrong rule: {} applies here, so {} does not", rival.name, rule.name),
                )
                .with_note(format!("{} says `unless {}` ({})", rule.name, rival.name, rule.place)),
            Fault::After(rule, rival, failure) => self.after(rule, rival, failure),
            Fault::Missing(instance, claim) => {
                let needs = self.needs(instance, claim);
                self.about(instance.rule, claim, format!("missing premise: {needs}"))
            }
            Fault::Extra(rule, line) => {
                let place = self.place(line);
                let general = Bindings::new(&rule.metavariables);
                let premises = rule.premises.iter().map(|it| self.show(&general.quote_claim(it)));
                let premises = match wording::list(premises.collect::<Vec<_>>(), "and") {
                    none if none.is_empty() => "no premises".to_owned(),
                    some => format!("only {some}"),
                };
                self.error(
                    &rule.name,
                    format!("extra premise: {} does not need {place}", rule.name),
                )
                .with_related(claim_span(line), "this one")
                .with_note(format!("{} has {premises} ({})", rule.name, rule.place))
            }
            Fault::Other(instance, claim, line) => {
                let (needs, place) = (self.needs(instance, claim), self.place(line));
                self.about(instance.rule, claim, format!("wrong premise: {needs} for {place}"))
                    .with_related(claim_span(line), "this says something else")
            }
            Fault::Premise(instance, claim, stated, (slot, stuck)) => {
                let (noun, place) = (self.noun(claim, slot), self.place(stated.line));
                let message = format!("wrong {noun} in {place}: {}", self.needs(instance, claim));
                let stuck = match stuck {
                    Stuck::False => Stuck::Differs(instance.bindings.quote(&claim.slots[slot])),
                    stuck => stuck,
                };
                let remark = self.remark(stuck, Some(&stated.slots[slot]));
                self.about(instance.rule, claim, message).with_related(stated.spans[slot], remark)
            }
            Fault::Condition(instance, claim, stuck) => self.condition(instance, claim, stuck),
            Fault::Conclusion(rule, stated, (slot, stuck)) => {
                let noun = self.noun(&rule.conclusion, slot);
                let remark = self.remark(stuck, Some(&stated.slots[slot]));
                let message = format!("wrong {noun} by {}: {remark}", rule.name);
                let error = Diagnostic::error(&rule.name, source, stated.spans[slot], message);
                self.with_origin(error, rule, &rule.conclusion)
            }
        }
    }

    fn after(&self, rule: &Rule, rival: &Rule, failure: Option<Failure>) -> Diagnostic {
        let (own, other) = (&rule.name, &rival.name);
        let error = match failure {
            Some(Failure::Undecided) => self
                .error(
                    "limit",
                    format!(
                        "cannot tell whether {other} fails here, since it reads input or infers a \
                         type"
                    ),
                )
                .with_severity(Severity::Limit),
            _ => self.error(
                own,
                format!("wrong rule: {other} does not fail here, so {own} does not apply"),
            ),
        };
        error.with_note(format!("{own} says `after {other}` ({})", rule.place))
    }

    fn condition(
        &mut self,
        instance: &Instance<'a>,
        claim: &Claim,
        stuck: Stuck<'a>,
    ) -> Diagnostic {
        let is_lookup = self.rules.grammar.condition(claim.form) == Some(Condition::Lookup);
        let reason = match stuck {
            Stuck::False if is_lookup => "the context has no such binding".to_owned(),
            Stuck::Differs(found) => format!("the context has {}", self.show(&found)),
            stuck => self.remark(stuck, None),
        };
        let message = format!("{}, but {reason}", self.needs(instance, claim));
        self.about(instance.rule, claim, message)
    }

    /// Why `written` cannot stand where it does.
    fn remark(&mut self, stuck: Stuck<'a>, written: Option<&Term<'a>>) -> String {
        match stuck {
            Stuck::False => "that is false".to_owned(),
            Stuck::Undefined => "an operation of the rule is undefined".to_owned(),
            Stuck::Unchosen => {
                "nothing says what was chosen here: write its side conditions".to_owned()
            }
            Stuck::NoInstance(scheme, own) => {
                format!("{} is no instance of {}", self.show(&own), self.show(&scheme))
            }
            Stuck::NoScheme(body, own) => {
                format!("{} is no generalisation of {}", self.show(&own), self.show(&body))
            }
            Stuck::Monomorphic(variable) => {
                format!(
                    "{} is free in the context, so it cannot be generalised",
                    self.show(&variable)
                )
            }
            Stuck::Differs(worked) => {
                let written = &written.cloned().unwrap_or(Term::ERROR);
                let contexts = written.context().zip(worked.context());
                contexts
                    .and_then(|(written, worked)| self.difference(written, worked))
                    .unwrap_or_else(|| {
                        format!("expected {}, found {}", self.show(&worked), self.show(written))
                    })
            }
        }
    }

    fn difference(&mut self, written: &Context<'a>, worked: &Context<'a>) -> Option<String> {
        let key = self.terms.difference(written, worked, true)?;
        let name = self.show(&key.into());
        let [found, expected] = [written, worked].map(|it| Some(self.show(&it.get(key)?.value)));
        Some(match (expected, found) {
            (Some(expected), Some(found)) => format!("{name} should be {expected}, not {found}"),
            (Some(expected), None) => format!("{name} is missing, and should be {expected}"),
            _ => format!("{name} should not be there"),
        })
    }

    fn error(&self, code: &str, message: String) -> Diagnostic {
        let span = self.written.lines[self.line].reason_span();
        Diagnostic::error(code, self.written.source, span, message)
    }

    fn about(&mut self, rule: &'a Rule, claim: &Claim, message: String) -> Diagnostic {
        self.with_origin(self.error(&rule.name, message), rule, claim)
    }

    /// Adds the claim as the rule file has it.
    fn with_origin(&mut self, error: Diagnostic, rule: &'a Rule, claim: &Claim) -> Diagnostic {
        let general = self.show(&Bindings::new(&rule.metavariables).quote_claim(claim));
        let part = match rule.premises.iter().position(|it| std::ptr::eq(it, claim)) {
            Some(index) => format!("premise {}", index + 1),
            None => "the conclusion".to_owned(),
        };
        error.with_note(format!("{part} of {} is {general} ({})", rule.name, claim.place))
    }

    fn with_fitting_rules(&mut self, error: Diagnostic, stated: &Stated<'a>) -> Diagnostic {
        let (rules, terms) = (self.rules, &mut *self.terms);
        let fitting = rules.rules.iter().filter(|rule| {
            Instance::concluding(terms, rule, stated.form, &stated.slots)
                .is_some_and(|it| it.excluded_by(terms, rules, &stated.slots).is_none())
        });
        match wording::list(fitting.map(|it| &it.name), "or") {
            none if none.is_empty() => error.with_note("no rule concludes this judgment"),
            some => error.with_help(format!("this judgment can come from {some}")),
        }
    }

    fn needs(&mut self, instance: &Instance<'a>, claim: &Claim) -> String {
        let needed = self.show(&instance.bindings.quote_claim(claim));
        format!("{} needs {needed}", instance.rule.name)
    }

    /// What a claim has in a slot, such as "type".
    fn noun(&self, claim: &Claim, slot: usize) -> &'a str {
        let grammar = &self.rules.grammar;
        &grammar.sort(grammar.production(claim.form).slots[slot]).name
    }

    /// Another line, as a message calls it. JSON may have all its nodes on one.
    fn place(&self, line: usize) -> String {
        let number = |line: usize| {
            self.written.source.line_number(self.written.lines[line].claim.span.start)
        };
        match number(line) {
            same if same == number(self.line) => format!("node {line}"),
            other => format!("line {other}"),
        }
    }

    fn show(&mut self, term: &Term<'a>) -> String {
        let short = self.terms.session.printer().shortened(term, ROOM);
        let short = self.as_written(&short, true);
        format!("`{}`", wording::clip(&self.terms.session.printer().text(&short), 3 * ROOM, "…"))
    }

    /// A short term with the derivation's own names for its type variables and contexts.
    fn as_written(&mut self, term: &Term<'a>, writes_out: bool) -> Term<'a> {
        let name = match (term.context(), term.atom()) {
            (Some(context), _) if context.size() == 0 => return term.clone(),
            (Some(context), _) => match self.names.get(&self.terms.summary(term).digest) {
                Some(name) => (*name).to_owned(),
                None if writes_out && context.size() <= SHORT_CONTEXT => {
                    return self.written_out(context);
                }
                None => return Atom::constant(Constructor::ELLIPSIS).into(),
            },
            (_, Some(atom)) if atom.head == Constructor::UNKNOWN => {
                format!("'{}", letter(&self.terms.letters, atom).unwrap_or_default())
            }
            (_, Some(_)) => return term.clone(),
            (None, None) => {
                return Term::build(
                    term.head(),
                    term.children().map(|it| self.as_written(&it, writes_out)),
                );
            }
        };
        let name = self.terms.session.names.get_or_intern(name);
        Atom::interned(Constructor::METAVARIABLE, name).into()
    }

    fn written_out(&mut self, context: &Context<'a>) -> Term<'a> {
        let (mut short, bindings) = (Context::empty(context.head()), context.bindings());
        for binding in bindings.collect::<Vec<_>>().into_iter().rev() {
            let value = self.terms.session.printer().shortened(&binding.value, ROOM / 3);
            let value = self.as_written(&value, false);
            short.change(Change::Extend(binding.declaration.key.clone(), value), false);
        }
        Term::Context(short)
    }
}
