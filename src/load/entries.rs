//! Reads the `check`, `run` and `lint` lines: what each command derives for a program.

use super::claims::Reader;
use super::fault;
use super::file::RuleFile;
use super::rules::mentions_removed;
use crate::core::grammar::{Grammar, Pattern, Place, SortKind, Variable};
use crate::core::rules::{Claim, Entry, Judgment, Metavariable};
use crate::core::term::Names;
use crate::syntax::parse::notation::Notation;
use crate::text::{Diagnostic, wording};

pub(super) struct Entries {
    pub check: Option<Entry>,
    pub run: Option<Entry>,
    pub lints: Vec<Entry>,
}

impl Entries {
    /// A command has only the program to give a judgment.
    pub fn refuse_implicit(&self, judgments: &[Judgment]) -> Result<(), Diagnostic> {
        let mut all = self.check.iter().chain(&self.run).chain(&self.lints);
        all.find(|entry| judgments[entry.judgment].takes_implicit()).map_or(Ok(()), |entry| {
            Err(fault("entry", &entry.claim.place, "nothing gives this judgment its implicit metavariable")
                .with_help("name a judgment on whole programs, whose rule has that metavariable in its conclusion"))
        })
    }
}

pub(super) fn read(
    grammar: &Grammar,
    notation: &Notation,
    names: &mut Names,
    judgments: &[Judgment],
    files: &[RuleFile<'_>],
) -> Result<Entries, Diagnostic> {
    let mut entries = |directive| entries(grammar, notation, names, judgments, files, directive);
    let (check, run, lints) = (entries("check")?.pop(), entries("run")?.pop(), entries("lint")?);
    let mut all = check.iter().chain(&run).chain(&lints);
    if let Some(first) = all.next()
        && let Some(other) = all.find(|entry| !grammar.is_subsort(first.sort(), entry.sort()))
    {
        let (program, line) = (
            wording::a(&grammar.sort(first.sort()).name),
            if check.is_some() { "check" } else { "run" },
        );
        return Err(fault(
            "entry",
            &other.claim.place,
            format!("this must take {program}, as `{line}` does"),
        ));
    }
    Ok(Entries { check, run, lints })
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
        .with_help(
            "write it like `∅ ⊢ S`, and name the outputs after `gives` where the form is declared",
        )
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
    if let Some(output) = claim.output_patterns().find(|output| {
        output.variables().any(|variable| {
            variable == program || output.variable().is_none() && !judgments[judgment].is_relation
        })
    }) {
        return Err(Diagnostic::error(
            "entry",
            &place.source,
            output.span,
            "an output here is a new metavariable, or a phrase with none",
        ));
    }
    Ok(Entry { judgment, claim, metavariables, program })
}
