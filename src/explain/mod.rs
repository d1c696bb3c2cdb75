//! Words the engine's failures as diagnostics, in the rule file's own notation.

mod derived;
mod mistakes;
mod names;
mod near_misses;
mod obligations;
mod stop;

use std::cell::{Cell, OnceCell};

pub(crate) use obligations::{assumed, counterexample};

use crate::core::builtin::{Condition, Test};
use crate::core::grammar::Pattern;
use crate::core::rules::{Bindings, Claim, Consequence, Fragment, Message, Rule, RuleId, RuleSet};
use crate::core::term::{Constructor, Names, Phrase, Term};
use crate::core::variables::Variables;
use crate::engine::{Cause, Ending, Failure, Outcome};
use crate::language::Language;
use crate::syntax::print::Printer;
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Severity, Source, Span};

pub(crate) struct Explainer<'e, 'a> {
    language: &'a Language,
    names: &'e Names,
    variables: &'e Variables<'a>,
    rules: &'a RuleSet,
    source: &'e Source,
    program: Option<&'a Phrase<'a>>,
    declarations: OnceCell<names::Declarations>,
    /// How many more names may be compared in search of a suggestion.
    comparisons: Cell<usize>,
    /// How many more phrases may be looked at in search of a mistake.
    visits: Cell<usize>,
}

/// One failed premise of one rule.
struct Case<'c, 'a> {
    rule: &'a Rule,
    premise: &'a Claim,
    /// The premise's place in its rule.
    index: usize,
    failure: &'c Failure<'a>,
    /// What was known before the premise was asked.
    known: Bindings<'a>,
    printer: Printer<'c, 'a>,
}

/// The longest phrase that a message quotes whole.
const QUOTE_WIDTH: usize = 56;

impl<'e, 'a> Explainer<'e, 'a> {
    pub fn new(
        language: &'a Language,
        (names, variables): (&'e Names, &'e Variables<'a>),
        source: &'e Source,
        program: Option<&'a Phrase<'a>>,
    ) -> Self {
        let (rules, comparisons) = (language.rules(), Cell::new(names::COMPARISONS));
        let (declarations, visits) = (OnceCell::new(), Cell::new(mistakes::VISITS));
        Self {
            language,
            names,
            variables,
            rules,
            source,
            program,
            declarations,
            comparisons,
            visits,
        }
    }

    /// The diagnostics in source order. One about the whole program, or about a limit, comes last.
    pub fn explain(&self, outcome: &Outcome<'a>) -> Vec<Diagnostic> {
        let mut diagnostics: Vec<Diagnostic> = outcome
            .failures
            .iter()
            .map(|failure| self.with_near_misses(&self.printer(), failure, self.failure(failure)))
            .collect();
        let whole = self.program.map(Phrase::span);
        diagnostics
            .sort_by_key(|diagnostic| (Some(diagnostic.span()) == whole, diagnostic.span().start));
        diagnostics.dedup_by(|a, b| a.span() == b.span() && a.message == b.message);
        let place = (self.source, whole.unwrap_or_else(|| self.whole_text()));
        diagnostics
            .extend(outcome.obligations.iter().map(|own| assumed(&self.printer(), own, place)));
        if let Ending::Stopped { limit, span, rules } = &outcome.ending {
            diagnostics.extend(stop::explain(
                self.rules,
                self.source,
                *limit,
                span.or(whole).unwrap_or_else(|| self.whole_text()),
                rules,
            ));
        }
        diagnostics
    }

    fn printer(&self) -> Printer<'_, 'a> {
        Printer::new(&self.rules.grammar, self.names, self.variables)
    }

    fn whole_text(&self) -> Span {
        self.source.span_of(self.source.text().trim())
    }

    fn failure(&self, failure: &Failure<'a>) -> Diagnostic {
        let printer = self.printer();
        let span =
            failure.span.or(self.program.map(Phrase::span)).unwrap_or_else(|| self.whole_text());
        let error = |code, message| Diagnostic::error(code, self.source, span, message);
        let Some((id, index)) = failure.premise else {
            return match &failure.cause {
                Cause::Mismatch { found, by, .. } => {
                    let code = by.map_or("goal", |id| &self.rules.rule(id).name);
                    error(code, expected_and_found(&printer, &found[1], &found[0]))
                }
                Cause::NoRule(goal) => error("no-rule", self.no_rule(&printer, goal)),
                Cause::NoDerivation(goal) => error("no-rule", self.no_derivation(&printer, goal)),
                Cause::Stuck(phrase) => {
                    error("no-rule", format!("no rule applies to `{}`", show(&printer, phrase)))
                }
                Cause::False => error("no-rule", "the goal has no derivation".to_owned()),
            };
        };
        let rule = self.rules.rule(id);
        let Some(premise) = rule.premises.get(index) else {
            let conclusion = show(
                &printer,
                &self.without_contexts(rule, &failure.bindings).quote_claim(&rule.conclusion),
            );
            let headline = (self.missing_key(&printer, &rule.conclusion, &failure.bindings))
                .unwrap_or_else(|| format!("the result of {} is undefined", rule.name));
            return error(&rule.name, headline).with_note(format!(
                "it concludes {} ({})",
                quoted(&conclusion),
                rule.conclusion.place
            ));
        };

        let mut known = failure.bindings.clone();
        for variable in premise.output_patterns().flat_map(Pattern::variables) {
            let register = rule
                .plan
                .paths
                .get(variable.index())
                .and_then(|path| Some(path.as_ref()?.register));
            if register
                .zip(rule.plan.stages.get(index))
                .is_some_and(|(register, stage)| register >= stage.registers.start)
                && !is_solved_for(self.rules, rule, variable.index())
            {
                known.set(variable, None);
            }
        }
        let case = Case { rule, premise, index, failure, known, printer };
        let mut diagnostic = Diagnostic::error(
            &rule.name,
            self.source,
            self.place(&case).unwrap_or(span),
            self.headline(&case),
        );
        if failure.consequence == Consequence::Warn {
            diagnostic.severity = Severity::Warning;
        }
        diagnostic = self.with_types(&case, diagnostic);
        diagnostic = self.with_names(&case, diagnostic);
        diagnostic = self.with_mistake(diagnostic, self.unbound(&case).is_some());
        let needed = match premise.origin.written {
            Some(_) => Vec::from_iter(premise.place.text().split_whitespace()).join(" "),
            None => case.printer.text(&Bindings::new(&rule.metavariables).quote_claim(premise)),
        };
        diagnostic = diagnostic.with_note(format!(
            "{} of {} needs `{needed}` ({})",
            premise.origin.position, rule.name, premise.place
        ));
        match case.message().and_then(|message| message.help.as_ref()) {
            Some(help) => diagnostic.with_help(case.fill(help)),
            None => diagnostic,
        }
    }

    /// Where the premise's `at` points, or else its own phrase.
    fn place(&self, case: &Case<'_, 'a>) -> Option<Span> {
        let Case { rule, premise, failure, .. } = case;
        let subject =
            self.rules.judgments[rule.judgment].subject.map(|slot| &rule.conclusion.slots[slot]);
        let written = |pattern: &Pattern| {
            let within = subject
                .zip(failure.subject.as_ref())
                .and_then(|(whole, term)| locate(whole, term, pattern));
            within.or_else(|| failure.bindings.get(pattern.variable()?)?.span())
        };
        let of = |pattern: &Pattern| {
            written(pattern)
                .or_else(|| self.joined(pattern.descendants().filter_map(written).collect()))
        };
        if let Some(at) = case.message().and_then(|message| message.at.as_ref()) {
            return of(at);
        }
        let slot = match self.rules.grammar.condition(premise.form) {
            Some(condition) => condition.context_and_key().map(|(_, key)| key),
            None => self
                .rules
                .judgment(premise.form)
                .filter(|judgment| !judgment.is_table)
                .and_then(|judgment| judgment.subject),
        };
        // A key that an earlier premise gave, such as a location, has no place worth showing.
        let is_written = |pattern: &&Pattern| {
            subject.is_some_and(|whole| whole.descendants().any(|part| part == *pattern))
        };
        slot.map(|slot| &premise.slots[slot]).filter(is_written).and_then(of)
    }

    /// The place of a phrase that a rule puts together: its last part, and those that lead up to it
    /// with no other word between. So in `int a, b`, the phrase `int b` is at `b`.
    fn joined(&self, mut parts: Vec<Span>) -> Option<Span> {
        parts.sort_by_key(|part| part.end);
        let mut whole = parts.pop()?;
        for part in parts.iter().rev() {
            let between = Span { start: part.end.min(whole.start), end: whole.start };
            if !self.source.slice(between).contains(char::is_alphanumeric) {
                whole.start = whole.start.min(part.start);
            }
        }
        Some(whole)
    }

    fn headline(&self, case: &Case<'_, 'a>) -> String {
        let Case { rule, premise, failure, printer, known, .. } = case;
        if let Some(message) = case.message() {
            return case.fill(&message.text);
        }
        if let Some(headline) = self.missing_key(printer, premise, known) {
            return headline;
        }
        if let Some(headline) = self.derived_failure(printer, (rule, premise), &failure.bindings)
            && (!matches!(failure.cause, Cause::Mismatch { .. })
                || premise.is_connective(&self.rules.grammar))
        {
            return headline;
        }
        let slot = |slot: usize| quoted(&show(printer, &known.quote(&premise.slots[slot])));
        match (&failure.cause, self.rules.grammar.condition(premise.form)) {
            (Cause::NoRule(goal), _) => self.no_rule(printer, goal),
            (Cause::NoDerivation(goal), _) => self.no_derivation(printer, goal),
            (Cause::Mismatch { infinite: true, .. }, _) => {
                "this would need an infinite type".to_owned()
            }
            (Cause::Mismatch { .. }, None | Some(Condition::Lookup)) => self.mismatch(case),
            (Cause::False, Some(Condition::Lookup)) => format!("{} is not bound", slot(1)),
            (_, Some(Condition::Test(Test::InDomain(true) | Test::InScope(true)))) => {
                format!("{} is not bound", slot(0))
            }
            (_, Some(Condition::Test(Test::InDomain(false) | Test::InScope(false)))) => {
                format!("{} is already bound", slot(0))
            }
            (_, Some(Condition::Read)) => "the input has no such value next".to_owned(),
            (Cause::Mismatch { .. }, Some(Condition::Equal)) => {
                format!("{} does not match {}", slot(0), slot(1))
            }
            _ => format!(
                "`{}` does not hold",
                show(printer, &self.without_contexts(rule, known).quote_claim(premise))
            ),
        }
    }

    fn no_derivation(&self, printer: &Printer<'_, 'a>, goal: &Term<'a>) -> String {
        format!("{} has no derivation", self.judgment(printer, goal))
    }

    fn no_rule(&self, printer: &Printer<'_, 'a>, goal: &Term<'a>) -> String {
        let judgment = self.rules.judgment(goal.head());
        let subject =
            judgment.filter(|judgment| !judgment.is_table).and_then(|judgment| judgment.subject);
        match subject {
            Some(slot) => format!(
                "no rule of `{}` applies to `{}`",
                self.rules.grammar.shape(goal.head()),
                show(printer, &goal.child(slot))
            ),
            None => format!("no rule derives `{}`", show(printer, goal)),
        }
    }

    /// The output that did not match: what was needed, what was given, and its slot.
    fn clash(&self, case: &Case<'_, 'a>) -> Option<(Term<'a>, Term<'a>, usize)> {
        let Cause::Mismatch { found, .. } = &case.failure.cause else { return None };
        (!case.premise.is_connective(&self.rules.grammar)).then_some(())?;
        let sorts = &self.rules.grammar.production(case.premise.form).slots;
        let outputs = || case.premise.outputs.iter().zip(found);
        let (&slot, found) = outputs()
            .find(|(slot, _)| !self.rules.grammar.is_map(sorts[**slot]))
            .or(outputs().next())?;
        Some((case.known.quote(&case.premise.slots[slot]), found.clone(), slot))
    }

    /// What this rule and those that share the premise expected of it, and what it gave.
    fn mismatch(&self, case: &Case<'_, 'a>) -> String {
        let Some((expected, found, slot)) = self.clash(case) else { return String::new() };
        let describe = |rule: &Rule, pattern: &Pattern, term: &Term<'a>| match pattern.variable() {
            Some(variable) if term.head() == Constructor::METAVARIABLE => {
                wording::a(&self.rules.grammar.sort(rule.metavariables[variable.index()].sort).name)
            }
            _ => format!("`{}`", show(&case.printer, term)),
        };
        let rivals = self.rules.rules_of(case.rule.judgment);
        let mut wanted: Vec<String> = Vec::new();
        for rule in rivals.filter(|rule| rule.plan.shares(&case.rule.plan, case.index)) {
            let pattern = &rule.premises[case.index].slots[slot];
            let is_own = std::ptr::eq(rule, case.rule);
            let term = if is_own {
                expected.clone()
            } else {
                Bindings::new(&rule.metavariables).quote(pattern)
            };
            wanted
                .extend(Some(describe(rule, pattern, &term)).filter(|text| !wanted.contains(text)));
        }
        format!("expected {}, found `{}`", wording::list(wanted, "or"), show(&case.printer, &found))
    }

    /// Says what the phrase at fault has, and what was expected of it.
    fn with_types(&self, case: &Case<'_, 'a>, diagnostic: Diagnostic) -> Diagnostic {
        let (Some((expected, found, slot)), Cause::Mismatch { by, infinite, .. }) =
            (self.clash(case), &case.failure.cause)
        else {
            return diagnostic;
        };
        let (printer, sort) =
            (&case.printer, self.rules.grammar.production(case.premise.form).slots[slot]);
        if *infinite {
            return diagnostic.with_label(format!(
                "`{}` would have to equal `{}`",
                show(printer, &found),
                show(printer, &expected)
            ));
        }
        let by = by.map(|id: RuleId| &self.rules.rule(id).name).filter(|_| {
            self.rules.judgment(case.premise.form).is_some_and(|judgment| !judgment.is_table)
        });
        let sides_are_named =
            case.premise.slots.iter().all(|slot| {
                slot.variable().is_some_and(|variable| case.known.get(variable).is_some())
            });
        match by {
            Some(_) if case.premise.message.is_some() => diagnostic.with_label(self.mismatch(case)),
            Some(by) => diagnostic.with_label(format!(
                "this has {} `{}`, by {by}",
                self.rules.grammar.sort(sort).name,
                show(printer, &found)
            )),
            // In `τ₁ = τ₂`, the left side is expected and the right is found.
            None if sides_are_named && case.premise.slots.len() == 2 => {
                diagnostic.with_label(expected_and_found(printer, &found, &expected))
            }
            None => diagnostic,
        }
    }

    /// Contexts are too long to quote, so they keep their metavariables' names.
    fn without_contexts(&self, rule: &'a Rule, bindings: &Bindings<'a>) -> Bindings<'a> {
        let mut bindings = bindings.clone();
        for (metavariable, variable) in
            rule.metavariables.iter().zip((0..).map(crate::core::grammar::Variable))
        {
            if self.rules.grammar.is_map(metavariable.sort) {
                bindings.set(variable, None);
            }
        }
        bindings
    }
}

impl<'a> Case<'_, 'a> {
    fn message(&self) -> Option<&'a Message> {
        let is_mismatch = matches!(self.failure.cause, Cause::Mismatch { .. });
        self.premise.mismatch.as_ref().filter(|_| is_mismatch).or(self.premise.message.as_ref())
    }

    fn fill(&self, fragments: &[Fragment]) -> String {
        let piece = |fragment: &Fragment| match fragment {
            Fragment::Text(text) => text.clone(),
            Fragment::Value(value) => show(&self.printer, &self.failure.bindings.quote(value)),
        };
        fragments.iter().map(piece).collect()
    }
}

/// Whether a metavariable is a unification variable that a premise made to match its output with.
fn is_solved_for(rules: &RuleSet, rule: &Rule, variable: usize) -> bool {
    crate::core::rules::plan::is_inferred(&rules.grammar, rule.metavariables[variable].sort)
}

fn show<'a>(printer: &Printer<'_, 'a>, term: &Term<'a>) -> String {
    printer.brief(term, QUOTE_WIDTH)
}

fn expected_and_found<'a>(
    printer: &Printer<'_, 'a>,
    expected: &Term<'a>,
    found: &Term<'a>,
) -> String {
    format!("expected `{}`, found `{}`", show(printer, expected), show(printer, found))
}

/// The place of the part of `term` that `part` stands for, where `whole` matched `term`.
fn locate(whole: &Pattern, term: &Term<'_>, part: &Pattern) -> Option<Span> {
    if whole == part {
        return term.span();
    }
    whole
        .children()
        .iter()
        .zip(term.children())
        .find_map(|(pattern, child)| locate(pattern, &child, part))
}
