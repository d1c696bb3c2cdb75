//! What a diagnostic says of names: where one is declared, and what was meant.

use rustc_hash::FxHashMap;

use super::{Case, Explainer, show};
use crate::core::builtin::{Condition, Operation, Test};
use crate::core::grammar::{Pattern, Role};
use crate::core::rules::{Bindings, Claim};
use crate::core::term::{Atom, Constructor, Context, Term};
use crate::engine::Cause;
use crate::syntax::print::Printer;
use crate::text::wording;
use crate::text::{Diagnostic, Span};

/// Where the program declares each name, in source order.
pub(super) type Declarations = FxHashMap<Atom, Vec<Span>>;

/// Names compared for all of one program's suggestions, which keeps many errors linear.
pub(super) const COMPARISONS: usize = 1_000_000;

impl<'a> Explainer<'_, 'a> {
    /// The headline for a claim in which some `Γ(x)` has no value.
    pub(super) fn missing_key(
        &self,
        printer: &Printer<'_, 'a>,
        claim: &Claim,
        known: &Bindings<'a>,
    ) -> Option<String> {
        let mut parts = claim.slots.iter().flat_map(Pattern::descendants);
        parts.find_map(|part| {
            let role = self.rules.grammar.role(part.head()?);
            let lookup =
                (*role == Role::Operation(Operation::Lookup)).then(|| known.quote(part))?;
            let key = lookup.child(1).atom().filter(|key| key.head != Constructor::METAVARIABLE)?;
            let is_missing = lookup.child(0).context()?.get(key).is_none();
            is_missing.then(|| format!("`{}` is not bound", show(printer, &key.into())))
        })
    }

    /// The context and the name, if the premise failed since the one does not bind the other.
    pub(super) fn unbound(&self, case: &Case<'_, 'a>) -> Option<(Context<'a>, Term<'a>)> {
        // After `x ∉ dom(Γ)`, a table of predefined names is the only other place to look.
        let fallback =
            case.index.checked_sub(1).map(|index| &case.rule.premises[index]).filter(|previous| {
                self.rules.grammar.condition(previous.form)
                    == Some(Condition::Test(Test::InDomain(false)))
                    && self
                        .rules
                        .judgment(case.premise.form)
                        .is_some_and(|judgment| judgment.is_table)
                    && case.premise.input_patterns().eq(&previous.slots[..1])
            });
        (self.lookup(case, case.premise).or_else(|| self.lookup(case, fallback?)))
            .filter(|(context, key)| key.atom().is_some_and(|key| context.get(key).is_none()))
    }

    pub(super) fn with_names(&self, case: &Case<'_, 'a>, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some((context, key)) = self.unbound(case) {
            return self.with_undeclared(&context, &key, diagnostic);
        }
        let own = self.lookup(case, case.premise);
        // The names whose bindings this premise depends on.
        let mentions = |earlier: &&Claim| {
            let mut given = earlier.output_patterns().flat_map(Pattern::variables);
            given.any(|given| {
                case.premise
                    .slots
                    .iter()
                    .flat_map(Pattern::variables)
                    .any(|variable| variable == given)
            })
        };
        let earlier = case.rule.premises[..case.index]
            .iter()
            .filter(mentions)
            .filter_map(|premise| self.lookup(case, premise));
        for (context, key) in own.into_iter().chain(earlier).chain(self.named_subject(case)) {
            let Some(binding) = key.atom().and_then(|key| context.get(key)) else { continue };
            if let Some(span) = binding
                .declaration
                .key
                .span()
                .filter(|span| diagnostic.labels.iter().all(|label| label.span != *span))
            {
                let (name, value) =
                    (show(&case.printer, &key), show(&case.printer, &binding.value));
                let is_fresh_declaration =
                    self.rules.grammar.condition(case.premise.form).is_some()
                        && matches!(case.failure.cause, Cause::False);
                let is_type = binding
                    .value
                    .span()
                    .is_some_and(|value| value.start.abs_diff(span.start) < 200);
                let text = if is_type && !is_fresh_declaration {
                    format!("`{name}` is declared as `{value}` here")
                } else {
                    format!("`{name}` is declared here")
                };
                diagnostic = diagnostic.with_related(span, text);
            }
        }
        diagnostic
    }

    /// The context and the key that a side condition asks about.
    fn lookup(&self, case: &Case<'_, 'a>, premise: &Claim) -> Option<(Context<'a>, Term<'a>)> {
        let (context, key) = self.rules.grammar.condition(premise.form)?.context_and_key()?;
        let key = case.known.quote(&premise.slots[key]);
        Some((case.known.quote(&premise.slots[context]).context()?.clone(), key))
            .filter(|(_, key)| key.head() == Constructor::NAME)
    }

    /// The same for a judgment whose subject is a bare name.
    fn named_subject(&self, case: &Case<'_, 'a>) -> Option<(Context<'a>, Term<'a>)> {
        let subject =
            case.known.quote(&case.premise.slots[self.rules.judgment(case.premise.form)?.subject?]);
        let context = case
            .premise
            .input_patterns()
            .find_map(|input| case.known.quote(input).context().cloned())?;
        (subject.head() == Constructor::NAME).then_some((context, subject))
    }

    fn with_undeclared(
        &self,
        context: &Context<'a>,
        key: &Term<'a>,
        diagnostic: Diagnostic,
    ) -> Diagnostic {
        let text = |term: &Term<'a>| self.names.try_resolve(&term.atom()?.as_name()?);
        let (Some(name), Some(atom), used) = (text(key), key.atom(), diagnostic.span()) else {
            return diagnostic;
        };
        let places = self
            .declarations
            .get_or_init(|| self.find_declarations())
            .get(&atom)
            .map_or(&[][..], Vec::as_slice);
        let later = places.partition_point(|place| place.start < used.start);
        if let Some(&place) = later.checked_sub(1).map(|earlier| &places[earlier]) {
            return diagnostic
                .with_related(place, "this declaration's scope does not reach that far");
        }
        if let Some(&place) = places.get(later) {
            return diagnostic.with_related(place, "it is declared only later, here");
        }
        let allowed = self.comparisons.get().min(COMPARISONS / 100);
        self.comparisons.set(self.comparisons.get() - allowed.min(context.size() as usize));
        let candidates =
            context.bindings().take(allowed).filter_map(|binding| text(&binding.declaration.key));
        let keywords = self
            .rules
            .grammar
            .tokens
            .iter()
            .map(|token| token.text.as_str())
            .filter(|word| allowed > 0 && name.len() > 2 && self.language.is_keyword(word));
        match wording::closest(name, candidates.chain(keywords)) {
            Some(meant) => diagnostic.with_help(format!("did you mean `{meant}`?")),
            None => diagnostic,
        }
    }

    fn find_declarations(&self) -> Declarations {
        let declarators = self.rules.declarators().into_iter();
        let slots: FxHashMap<Constructor, usize> =
            declarators.map(|declarator| (declarator.head, declarator.name)).collect();
        let mut declarations = Declarations::default();
        for phrase in self.program.iter().flat_map(|program| program.descendants()) {
            let name = slots.get(&phrase.head()).and_then(|&slot| phrase.children().get(slot));
            if let Some((atom, name)) = name.and_then(|name| Some((name.atom()?, name))) {
                declarations.entry(atom).or_default().push(name.span());
            }
        }
        declarations
    }
}
