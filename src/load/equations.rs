//! Reads the equations of functions, each as a rule of its function's judgment.

use super::claims::Reader;
use super::file::{self, RuleFile};
use super::rules::mentions_removed;
use super::{fault, syntax, words};
use crate::core::grammar::{Grammar, Place, Symbol};
use crate::core::rules::{Claim, Rule};
use crate::core::term::{Constructor, Names};
use crate::syntax::parse::notation::Notation;
use crate::text::wording::quoted;
use crate::text::{Diagnostic, symbols};

const CODE: &str = "function";

/// Adds every equation to `rules` in the order in which they are tried, an extension's first.
pub(super) fn read(
    grammar: &mut Grammar,
    notation: &Notation,
    names: &mut Names,
    files: &[RuleFile<'_>],
    rules: &mut Vec<Rule>,
) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    for (age, file) in files.iter().rev().enumerate() {
        for function in &file.functions {
            let Some(form) = syntax::function_form(grammar, &file.place(function.form)) else {
                continue;
            };
            if function.lines.is_empty() {
                let error =
                    fault(CODE, &file.place(function.form), "this function has no equations");
                faults.push(error.with_help("write them on the lines right below"));
            }
            for lines in function.equations() {
                let judgment = grammar.judgment(form).unwrap_or_default();
                let number = 1 + rules.iter().filter(|rule| rule.judgment == judgment).count();
                let name = (format!("{}-{number}", name_of(grammar, form)), file.place(lines[0]));
                let mut reader = Reader::new(grammar, notation, names);
                match equation(&mut reader, grammar, (file, form), lines) {
                    Ok((premises, conclusion)) => {
                        let is_removed = |claim| mentions_removed(grammar, claim);
                        if age == 0 || !premises.iter().chain([&conclusion]).any(is_removed) {
                            let metavariables = reader.metavariables;
                            rules.push(Rule::new(
                                name,
                                judgment,
                                metavariables,
                                premises,
                                conclusion,
                            ));
                        }
                    }
                    Err(fault) => faults.push(fault),
                }
            }
        }
    }
    faults
}

/// The first word of a function's form, or else its first symbol that is no bracket.
fn name_of(grammar: &Grammar, form: Constructor) -> &str {
    let tokens = grammar.production(form).symbols().filter_map(Symbol::token);
    let mut texts = tokens.map(|token| grammar.token(token).text.as_str());
    texts.find(|text| !"()[]{}⟦⟧⟨⟩|,=".contains(text)).unwrap_or("Equation")
}

/// The premises after an equation's `if`, and the equation.
fn equation<'s>(
    reader: &mut Reader<'_>,
    grammar: &Grammar,
    (file, form): (&RuleFile<'s>, Constructor),
    lines: &[&'s str],
) -> Result<(Vec<Claim>, Claim), Diagnostic> {
    let line = lines[0].strip_suffix("otherwise").unwrap_or(lines[0]);
    let place = |end: usize| file.place(symbols::trim(&line[..end]).trim_end_matches(','));
    // The language may have an `if` too, so the guard starts at the first that ends an equation.
    let starts = words::split(line, "if").into_iter().skip(1);
    let starts =
        starts.map(|part| file.source.span_of(part).start - file.source.span_of(line).start);
    let mut guarded =
        starts.map(|start| (line[..start as usize].rfind("if"), &line[start as usize..]));
    let found =
        guarded.find_map(|(end, guard)| Some((reader.claim(place(end?), &[]).ok()?, guard)));
    let (conclusion, guard) = match found {
        Some((conclusion, guard)) => (conclusion, Some(guard)),
        None => (
            reader
                .claim(place(line.len()), &[])
                .map_err(|error| with_form(grammar, form, error))?,
            None,
        ),
    };
    if conclusion.form != form {
        return Err(with_form(grammar, form, misplaced(&conclusion.place)));
    }
    let guards = guard.into_iter().chain(lines[1..].iter().map(|line| symbols::first_word(line).1));
    Ok((reader.premises(file, file::premises(file, &Vec::from_iter(guards))?)?, conclusion))
}

fn misplaced(place: &Place) -> Diagnostic {
    fault(CODE, place, "this is no equation of the function above")
}

fn with_form(grammar: &Grammar, form: Constructor, error: Diagnostic) -> Diagnostic {
    error.with_help(format!(
        "an equation has the form {}, and then perhaps `if` and premises",
        quoted(&grammar.shape(form))
    ))
}
