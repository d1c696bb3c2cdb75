//! Words what is wrong with a step.
//!
//! Invariant: a message stands at the step's own line, says what its rule needed, and is short
//! however large the terms are.

use super::agreement::Agreement;
use super::expansion::Flaw;
use super::pairing::Stated;
use super::phrases::Phrases;
use super::written::Transcript;
use super::{Target, choice};
use crate::core::rules::{Bindings, Claim, Position, Rule};
use crate::core::term::{Atom, Change, Constructor, Context, Term};
use crate::engine::Limit;
use crate::engine::solver::{Rivalry, Solver};
use crate::explain;
use crate::kernel::Misuse;
use crate::syntax::print::Printer;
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
    Root(Flaw),
    NoRule,
    /// The step, or this side condition of it, is marked `✗`.
    DoesNotFail(usize),
    DerivedCondition,
    OtherSubderivation(usize),
    UnknownRule(&'f str, &'f Stated<'a>),
    WrongRule(&'a Rule, &'f Stated<'a>),
    /// The second rule applies in its place, or else the limit kept that from being decided.
    GivesWay(&'a Rule, &'a Rule, Rivalry, Option<Limit>),
    Missing(Use<'a>, &'a Claim),
    Extra(&'a Rule, usize),
    /// The line in the place of a premise says something else.
    Other(Use<'a>, &'a Claim, usize),
    /// A slot of a premise's line should be this term.
    Premise(Use<'a>, &'a Claim, &'f Stated<'a>, usize, Term<'a>),
    Condition(Use<'a>, &'a Claim, Cause<'a>),
    /// A slot of the step's own line should be this term.
    Conclusion(&'a Rule, &'f Stated<'a>, usize, Term<'a>),
}

/// A rule, with what is known of its metavariables.
pub(super) struct Use<'a> {
    pub rule: &'a Rule,
    pub bindings: Bindings<'a>,
}

/// Why a built-in does not hold.
pub(super) enum Cause<'a> {
    False,
    Undefined,
    /// The context has no binding of the key.
    Unbound,
    /// It has this one.
    Bound(Term<'a>),
    /// Nothing that is written says which term was chosen, and none was found.
    Unchosen,
    Misused(Misuse<'a>),
}

pub(super) struct Wording<'w, 's, 'a> {
    pub written: &'w Transcript<'w>,
    pub solver: &'w mut Solver<'s, 'a>,
    pub phrases: &'w Phrases<'w, 'a>,
    pub agreement: &'w mut Agreement<'a>,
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
            Fault::Root(Flaw::Misplaced(name)) => {
                let message = format!(
                    "written out here, {} would be read as another phrase",
                    quoted(source.slice(name))
                );
                Diagnostic::error("syntax", source, name, message)
                    .with_help("write the phrase in place of its name")
            }
            Fault::Root(Flaw::OutOfRange) => {
                at_claim("syntax", "a numeral in this judgment is out of range")
            }
            Fault::OffTarget(target) => {
                let error = at_claim("root", "this is not the judgment that was asked for");
                let wanted = self.show(&target.judgment);
                error.with_label(format!("expected {wanted}"))
            }
            Fault::NoRule => at_claim("rule", "no rule concludes this judgment"),
            Fault::DoesNotFail(line) => Diagnostic::error(
                "fails",
                source,
                claim_span(line),
                "this is marked to fail, but it does not",
            ),
            Fault::DerivedCondition => at_claim("rule", "a side condition has no premises")
                .with_help("write it on a line by itself, or leave it out"),
            Fault::OtherSubderivation(line) => self
                .error("rule", "this subderivation derives another judgment".to_owned())
                .with_related(claim_span(line), "it starts here"),
            Fault::UnknownRule(name, stated) => {
                let error = self.error("rule", format!("no rule is called {}", quoted(name)));
                let names = self.solver.rules.rules.iter().map(|rule| rule.name.as_str());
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
            Fault::GivesWay(rule, rival, Rivalry::Unless, _) => self
                .error(
                    &rule.name,
                    format!("wrong rule: {} applies here, so {} does not", rival.name, rule.name),
                )
                .with_note(format!("{} says `unless {}` ({})", rule.name, rival.name, rule.place)),
            Fault::GivesWay(rule, rival, Rivalry::After, limit) => self.after(rule, rival, limit),
            Fault::Missing(instance, claim) => {
                let needs = self.needs(&instance, claim);
                self.about(instance.rule, claim, format!("missing premise: {needs}"))
            }
            Fault::Extra(rule, line) => {
                let place = self.place(line);
                let general = Bindings::new(&rule.metavariables);
                let premises =
                    rule.premises.iter().map(|premise| self.show(&general.quote_claim(premise)));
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
                let (needs, place) = (self.needs(&instance, claim), self.place(line));
                self.about(instance.rule, claim, format!("wrong premise: {needs} for {place}"))
                    .with_related(claim_span(line), "this says something else")
            }
            Fault::Premise(instance, claim, stated, slot, worked) => {
                let (noun, place) = (self.noun(claim, slot), self.place(stated.line));
                let message = format!("wrong {noun} in {place}: {}", self.needs(&instance, claim));
                let remark = self.mismatch(&stated.slots[slot], &worked);
                self.about(instance.rule, claim, message).with_related(stated.spans[slot], remark)
            }
            Fault::Condition(instance, claim, reason) => {
                let mut message =
                    format!("{}, but {}", self.needs(&instance, claim), self.reason(reason));
                let is_tested = self.solver.rules.is_assumed(claim)
                    || self.solver.rules.rule_of_obligation(claim.form).is_some();
                if let Some(equations) =
                    self.solver.obligations.counterexample.as_ref().filter(|_| is_tested)
                {
                    message += &explain::counterexample(&self.printer(), equations);
                }
                self.about(instance.rule, claim, message)
            }
            Fault::Conclusion(rule, stated, slot, worked) => {
                let (noun, remark) = (
                    self.noun(&rule.conclusion, slot),
                    self.mismatch(&stated.slots[slot], &worked),
                );
                let message = format!("wrong {noun} by {}: {remark}", rule.name);
                let error = Diagnostic::error(&rule.name, source, stated.spans[slot], message);
                self.with_origin(error, rule, &rule.conclusion)
            }
        }
    }

    fn after(&self, rule: &Rule, rival: &Rule, limit: Option<Limit>) -> Diagnostic {
        let (own, other) = (&rule.name, &rival.name);
        let error = match limit {
            None => self.error(
                own,
                format!("wrong rule: {other} does not fail here, so {own} does not apply"),
            ),
            Some(limit) => {
                let reason = if limit == Limit::Input {
                    "it reads input"
                } else {
                    "the search for its derivation does not end"
                };
                self.error(
                    "limit",
                    format!("cannot tell whether {other} fails here, since {reason}"),
                )
                .with_severity(Severity::Limit)
            }
        };
        error.with_note(format!("{own} says `after {other}` ({})", rule.place))
    }

    fn reason(&mut self, reason: Cause<'a>) -> String {
        match reason {
            Cause::False => "that is false".to_owned(),
            Cause::Undefined => "an operation in it is undefined".to_owned(),
            Cause::Unbound => match self.phrases.general_contexts().first() {
                Some((name, _)) => {
                    format!("nothing assumes this: add a line `where {name}(…) = …`")
                }
                None => "the context has no such binding".to_owned(),
            },
            Cause::Bound(found) => format!("the context has {}", self.show(&found)),
            Cause::Unchosen => {
                "nothing says what was chosen here: write its side conditions".to_owned()
            }
            Cause::Misused(Misuse::NoInstance(scheme, own)) => {
                format!("{} is no instance of {}", self.show(&own), self.show(&scheme))
            }
            Cause::Misused(Misuse::NoScheme(body, own)) => {
                format!("{} is no generalisation of {}", self.show(&own), self.show(&body))
            }
            Cause::Misused(Misuse::Monomorphic(variable)) => format!(
                "{} is free in the context, so it cannot be generalised",
                self.show(&variable)
            ),
        }
    }

    /// Why `written` cannot stand where `worked` does.
    fn mismatch(&mut self, written: &Term<'a>, worked: &Term<'a>) -> String {
        let contexts = written.context().zip(worked.context());
        let difference = contexts.and_then(|(written, worked)| self.difference(written, worked));
        difference.unwrap_or_else(|| {
            format!("expected {}, found {}", self.show(worked), self.show(written))
        })
    }

    fn difference(&mut self, written: &Context<'a>, worked: &Context<'a>) -> Option<String> {
        let key = self.agreement.difference(self.solver, written, worked)?;
        let name = self.show(&key.into());
        let grammar = self.solver.grammar();
        let [found, expected] = [written, worked].map(|context| {
            let (sort, value) = (grammar.production(context.head()).sort, &context.get(key)?.value);
            Some(match grammar.sort(sort).entry(value.head()).filter(|entry| entry.tag.is_some()) {
                Some(entry) => self.show(&entry.term(key.into(), value.clone())),
                None => self.show(value),
            })
        });
        Some(match (expected, found) {
            (Some(expected), None) if expected == name => format!("{name} is missing"),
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
        let (part, (metavariables, premises, conclusion)) =
            (claim.origin.position, rule.as_written());
        let written = match part {
            _ if rule.figure.is_none() => claim,
            Position::Premise(index) => &premises[index],
            Position::Inputs | Position::Outputs => conclusion,
        };
        let general = self.show(&Bindings::new(metavariables).quote_claim(written));
        error.with_note(format!("{part} of {} is {general} ({})", rule.name, claim.place))
    }

    fn with_fitting_rules(&mut self, error: Diagnostic, stated: &Stated<'a>) -> Diagnostic {
        let rules = self.solver.rules;
        let own = rules.judgment(stated.form).map_or(&[][..], |judgment| &judgment.rules);
        let fitting = choice::concluding(self.solver, own, stated).into_iter();
        match wording::list(fitting.map(|rule| &rules.rule(rule).name), "or") {
            none if none.is_empty() => error.with_note("no rule concludes this judgment"),
            some => error.with_help(format!("this judgment can come from {some}")),
        }
    }

    fn needs(&mut self, instance: &Use<'a>, claim: &Claim) -> String {
        let needed = self.show(&instance.bindings.quote_claim(claim));
        format!("{} needs {needed}", instance.rule.name)
    }

    /// What a claim has in a slot, such as "type".
    fn noun(&self, claim: &Claim, slot: usize) -> &'a str {
        let grammar = &self.solver.rules.grammar;
        &grammar.sort(grammar.production(claim.form).slots[slot]).name
    }

    /// Another line, as a message calls it. JSON and trees have several on one row.
    fn place(&self, line: usize) -> String {
        let number = |line: usize| {
            self.written.source.line_number(self.written.lines[line].claim.span.start)
        };
        match number(line) {
            same if same == number(self.line) && self.written.has_nodes => format!("node {line}"),
            same if same == number(self.line) => quoted(self.written.lines[line].claim.words),
            other => format!("line {other}"),
        }
    }

    fn printer(&self) -> Printer<'_, 'a> {
        Printer::new(
            self.solver.grammar(),
            self.solver.primitives.evaluator.names,
            self.solver.primitives.variables,
        )
    }

    fn show(&mut self, term: &Term<'a>) -> String {
        let short = self.as_written(&self.printer().shortened(term, ROOM), true);
        format!("`{}`", wording::clip(&self.printer().text(&short), 3 * ROOM, "…"))
    }

    /// A short term with the derivation's own names for its type variables and contexts.
    fn as_written(&mut self, term: &Term<'a>, writes_out: bool) -> Term<'a> {
        let term = &self.solver.resolve(term);
        let name = match (term.context(), term.atom()) {
            (Some(context), _) => {
                let names = &self.phrases.context_names;
                match names
                    .get(&context.address())
                    .or_else(|| names.get(&self.agreement.twin(context)?))
                {
                    Some(name) => (*name).to_owned(),
                    None if context.size() == 0 => return term.clone(),
                    None if writes_out && context.size() <= SHORT_CONTEXT => {
                        return self.written_out(context);
                    }
                    None => return Atom::constant(Constructor::ELLIPSIS).into(),
                }
            }
            (_, Some(atom)) if atom.head == Constructor::VARIABLE => {
                match self.phrases.letters.iter().find(|(_, variable)| variable.is(term)) {
                    Some((letter, _)) => format!("'{letter}"),
                    None => return Term::ERROR,
                }
            }
            (_, Some(_)) => return term.clone(),
            (None, None) => {
                return Term::build(
                    term.head(),
                    term.children().map(|child| self.as_written(&child, writes_out)),
                );
            }
        };
        let name = self.solver.primitives.evaluator.names.get_or_intern(name);
        Atom::interned(Constructor::METAVARIABLE, name).into()
    }

    fn written_out(&mut self, context: &Context<'a>) -> Term<'a> {
        let (mut short, bindings) = (Context::empty(context.head()), context.bindings());
        for binding in bindings.collect::<Vec<_>>().into_iter().rev() {
            let value = self.printer().shortened(&binding.value, ROOM / 3);
            let value = self.as_written(&value, false);
            short.change(Change::Extend(binding.declaration.key.clone(), value), false);
        }
        Term::Context(short)
    }
}
