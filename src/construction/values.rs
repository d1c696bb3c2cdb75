//! Reads the value that a student gives a metavariable.

use super::tree::{Application, Cause, Tree};
use crate::core::grammar::{Place, SortId, Variable};
use crate::core::rules::{Metavariable, RuleSet};
use crate::core::term::{Constructor, Term};
use crate::language::Words;
use crate::load::misreading;
use crate::session::evaluate;
use crate::syntax::parse::notation::Misreading;
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Source};

pub(super) fn name<'r>(rules: &'r RuleSet, metavariable: &Metavariable) -> &'r str {
    rules.names.resolve(&metavariable.name)
}

fn named(rules: &RuleSet, applied: Application<'_>, word: &str) -> Option<(Variable, SortId)> {
    let typeset = rules.grammar.metavariable(word).map(|(_, name)| name);
    let mut all = (0..).map(Variable).zip(&applied.rule.metavariables);
    all.find(|(_, own)| name(rules, own) == typeset.as_deref().unwrap_or(word))
        .map(|(variable, own)| (variable, own.sort))
}

pub(super) fn fill<'a>(
    tree: &mut Tree<'_, 'a>,
    applied: Application<'a>,
    metavariable: &str,
    text: &str,
) -> Result<(), Cause<'a>> {
    let (variable, sort) = named(tree.solver.rules, applied, metavariable)
        .ok_or_else(|| Cause::Unknown(metavariable.to_owned()))?;
    let value = read(tree, applied, sort, &Source::new(metavariable, text.trim()));
    let value = value.map_err(|diagnostic| Cause::Misread(Box::new(diagnostic)))?;
    let mark = tree.solver.mark();
    let fits =
        tree.solver.matches(applied.frame, &variable.into(), &value) || tree.solver.undo(&mark);
    if fits { Ok(()) } else { Err(Cause::Value(variable, value)) }
}

fn read<'a>(
    Tree { language, solver, letters, .. }: &mut Tree<'_, 'a>,
    applied: Application<'a>,
    sort: SortId,
    source: &Source,
) -> Result<Term<'a>, Diagnostic> {
    let (rules, grammar, primitives) =
        (language.rules(), language.grammar(), &mut solver.primitives);
    // A word is a name, unless the text can only be read with a metavariable of the rule there.
    let mut parse = |sort, has_metavariables: bool| {
        let variable = &mut |word: &str| {
            let is_allowed = |sort| has_metavariables && !grammar.has(sort, Constructor::NAME);
            named(rules, applied, word).filter(|&(_, sort)| is_allowed(sort))
        };
        let variables = &mut *primitives.variables;
        let words = &mut Words { language, variable, variables, letters, are_rigid: true };
        let names = &mut *primitives.evaluator.names;
        let readings =
            language.notation().readings(grammar, names, words, (source.text(), 0), sort);
        readings?.into_iter().next().ok_or(Misreading::Malformed(None))
    };
    let (place, noun) =
        (Place::of(source, source.text()), |sort| wording::a(&grammar.sort(sort).name));
    let reading = match parse(sort, false).or_else(|first| parse(sort, true).map_err(|_| first)) {
        Ok(reading) => reading,
        Err(Misreading::Malformed(None) | Misreading::Near(_)) => {
            let mut sorts = grammar.declared_sorts().filter(|&own| grammar.is_named(own));
            let text = quoted(source.text());
            let message = match sorts.find(|&other| parse(other, false).is_ok()) {
                Some(other) => format!("expected {}, but {text} is {}", noun(sort), noun(other)),
                None => format!("{text} is not {}", noun(sort)),
            };
            let error = Diagnostic::error("syntax", source, place.span, message);
            return Err(Diagnostic {
                helps: Vec::from_iter(wording::lookalike(source.text())),
                ..error
            });
        }
        Err(reason) => {
            let names = &*primitives.evaluator.names;
            return Err(misreading(grammar, names, &place, sort, reason, &|_| Term::ERROR));
        }
    };
    let values = solver.values(applied.frame);
    let quoted = reading.quote(&|variable| values[variable.index()].clone());
    let open = solver.variables().without_errors(&quoted, sort.into());
    evaluate(solver, &open)
        .ok_or_else(|| Diagnostic::error("syntax", source, place.span, "this is undefined"))
}
