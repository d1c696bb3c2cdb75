//! Reads the `check`, `run` and `lint` lines: what each command derives for a program.

use super::claims::Reader;
use super::extent::Extent;
use super::fault;
use super::file::RuleFile;
use super::rules::mentions_removed;
use crate::grammar::{Grammar, Pattern, Place, SortKind, Variable};
use crate::parse::notation::Notation;
use crate::rules::{Claim, Entry, Judgment, Metavariable};
use crate::term::Names;
use crate::text::{Diagnostic, Span, wording};

pub(super) struct Entries {
    pub check: Entry,
    pub run: Option<Entry>,
    pub lints: Vec<Entry>,
}

pub(super) fn read(
    grammar: &Grammar,
    notation: &Notation,
    names: &mut Names,
    judgments: &[Judgment],
    files: &[RuleFile<'_>],
    extent: Extent,
) -> Result<Entries, Diagnostic> {
    let mut entries = |directive| match extent {
        Extent::Checking if directive != "check" => Ok(Vec::new()),
        _ => entries(grammar, notation, names, judgments, files, directive),
    };
    let (check, run, lints) = (entries("check")?.pop(), entries("run")?.pop(), entries("lint")?);
    let Some(check) = check else {
        let message = "no `check` line says what makes a program well formed";
        let error =
            Diagnostic::error("entry", files[files.len() - 1].source, Span::default(), message);
        return Err(error.with_help("add one, such as `check ∅ ⊢ S`"));
    };
    match run.iter().chain(&lints).find(|entry| !grammar.is_subsort(check.sort(), entry.sort())) {
        Some(entry) => {
            let program = wording::a(&grammar.sort(check.sort()).name);
            Err(fault(
                "entry",
                &entry.claim.place,
                format!("this must take {program}, as `check` does"),
            ))
        }
        None => Ok(Entries { check, run, lints }),
    }
}

/// The `check`, `run` or `lint` lines of the last file that has any.
fn entries(
    grammar: &Grammar,
    notation: &Notation,
    names: &mut Names,
    judgments: &[Judgment],
    files: &[RuleFile<'_>],
    directive: &str,
) -> Result<Vec<Entry>, Diagnostic> {
    let Some(file) = files.iter().rev().find(|file| file.lines(directive).next().is_some()) else {
        return Ok(Vec::new());
    };
    let mut entries = Vec::new();
    for line in file.lines(directive) {
        let mut reader = Reader::new(grammar, notation, names);
        let (claim, metavariables) = (reader.claim(file.place(line), &[])?, reader.metavariables);
        if !mentions_removed(grammar, &claim) {
            entries.push(entry(
                grammar,
                judgments,
                claim,
                metavariables,
                &Place::of(file.source, line),
            )?);
        }
    }
    Ok(entries)
}

/// A `check`, `run` or `lint` line.
fn entry(
    grammar: &Grammar,
    judgments: &[Judgment],
    mut claim: Claim,
    metavariables: Vec<Metavariable>,
    place: &Place,
) -> Result<Entry, Diagnostic> {
    let refuse = || {
        fault(
            "entry",
            place,
            "this must be a judgment with one metavariable among its inputs: the program",
        )
        .with_help("write it like `∅ ⊢ S`")
    };
    let judgment = grammar.judgment(claim.form).ok_or_else(refuse)?;
    (claim.inputs, claim.outputs) =
        (judgments[judgment].inputs.clone(), judgments[judgment].outputs.clone());
    let mut variables: Vec<Variable> =
        claim.input_patterns().flat_map(Pattern::variables).collect();
    variables.dedup();
    let [program] = variables[..] else { return Err(refuse()) };
    if grammar.sort(metavariables[program.index()].sort).kind != SortKind::Phrases {
        return Err(refuse());
    }
    if let Some(output) = claim
        .output_patterns()
        .find(|it| it.variable().map_or(it.variables().next().is_some(), |it| it == program))
    {
        return Err(Diagnostic::error(
            "entry",
            &place.source,
            output.span,
            "an output here is a new metavariable, or a phrase with none",
        ));
    }
    Ok(Entry { judgment, claim, metavariables, program })
}
