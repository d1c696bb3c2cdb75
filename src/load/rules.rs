//! Gathers the rules and properties of a chain of files into a [`RuleSet`].

use rustc_hash::FxHashMap;

use super::claims::Reader;
use super::elaborate::{Definitions, can_be_picked};
use super::entries::Entries;
use super::file::{RuleFile, name_and_extension};
use super::merge::{RuleSource, merge};
use super::modes::Modes;
use super::{LoadError, bookkeeping, equations, fault, recursion};
use crate::core::builtin::Condition;
use crate::core::grammar::{Grammar, Pattern, SortKind};
use crate::core::rules::plan::Plan;
use crate::core::rules::{Claim, Clause, Figure, Judgment, Kind, Property, Rule, RuleId, RuleSet};
use crate::core::term::{Constructor, Names};
use crate::syntax::parse::notation::Notation;
use crate::text::Diagnostic;

pub(super) const CODE: &str = "rule";

pub(super) fn read(
    mut grammar: Grammar,
    mut names: Names,
    mut judgments: Vec<Judgment>,
    mut notation: Notation,
    entries: Entries,
    files: &[RuleFile<'_>],
) -> Result<(RuleSet, Notation), LoadError> {
    let all = merge(&grammar, files)?;
    let (mut kept, mut faults) = (Vec::new(), Vec::new());
    for written in &all {
        match parse(Reader::new(&grammar, &notation, &mut names), &grammar, written, files) {
            Ok(parsed) => kept.extend(parsed.map(|parsed| (written, parsed))),
            Err(fault) if notation.is_trial && fault.code == "phrase" => return Err(fault.into()),
            Err(fault) => faults.push(fault),
        }
    }
    notation.is_trial = false;
    let infers = mark_inferred(&mut grammar, kept.iter().map(|(_, figure)| figure));

    let rule_names =
        kept.iter().filter(|(rule, _)| !rule.text.is_property).map(|(rule, _)| rule.name);
    let ids: FxHashMap<&str, RuleId> = rule_names.zip((0..).map(RuleId)).collect();
    let (mut rules, mut properties) = (Vec::new(), Vec::new());
    for (written, figure) in kept {
        match written.text.is_property {
            true => properties.push(property(written, figure)),
            false => match rule(&grammar, &names, &judgments, (written, figure), (&ids, files)) {
                Ok(rule) => rules.push(rule),
                Err(fault) => faults.push(fault),
            },
        }
    }
    faults.extend(equations::read(&mut grammar, &notation, &mut names, files, &mut rules));
    if !faults.is_empty() {
        return Err(LoadError(faults));
    }
    let productions = grammar.productions.len();
    let mut definitions = Definitions {
        grammar: &mut grammar,
        names: &mut names,
        judgments: &mut judgments,
        rules: &mut rules,
        implicit: None,
    };
    if let Some(line) =
        files.iter().rev().find_map(|file| Some(file.place(file.lines("implicit").next()?)))
    {
        definitions.read_implicit(&line)?;
    }
    definitions.elaborate(&mut properties)?;
    entries.refuse_implicit(&judgments)?;
    bookkeeping::inherit(&grammar, &judgments, &mut rules);
    if grammar.productions.len() > productions {
        grammar.close();
    }
    if infers || grammar.productions.len() > productions {
        notation = Notation::new(&grammar);
    }
    let compiled = rules.iter_mut().map(|rule| compile(&grammar, &names, &judgments, rule));
    faults.extend(compiled.filter_map(Result::err));
    let compiled =
        properties.iter_mut().map(|own| compile_property(&grammar, &names, &judgments, own));
    faults.extend(compiled.filter_map(Result::err));
    if !faults.is_empty() {
        return Err(LoadError(faults));
    }
    for id in (0..rules.len() as u32).map(RuleId) {
        let rule = &rules[id.0 as usize];
        judgments[rule.judgment].rules.push(id);
        for coarser in rule.refines.clone() {
            rules[coarser.0 as usize].refined_by.push(id);
        }
    }

    let Entries { check, run, lints } = entries;
    let (name, extension) = language(files);
    let writes = rules
        .iter()
        .flat_map(|rule: &Rule| &rule.premises)
        .any(|premise| grammar.condition(premise.form) == Some(Condition::Write));
    let mut set = RuleSet {
        writes,
        name,
        extension,
        grammar,
        names,
        judgments,
        rules,
        properties,
        check,
        run,
        lints,
    };
    mark_tables(&mut set);
    recursion::analyse(&mut set);
    Ok((set, notation))
}

fn rule(
    grammar: &Grammar,
    names: &Names,
    judgments: &[Judgment],
    (written, Figure { metavariables, premises, mut alternatives }): (&RuleSource<'_, '_>, Figure),
    (ids, files): (&FxHashMap<&str, RuleId>, &[RuleFile<'_>]),
) -> Result<Rule, Diagnostic> {
    let conclusion = alternatives.remove(0).remove(0);
    let Some(judgment) = grammar.judgment(conclusion.form) else {
        let message = "a rule concludes a judgment, but this is a side condition";
        return Err(fault(CODE, &conclusion.place, message)
            .with_help("declare a form with `judgment`, and conclude that"));
    };
    if judgments[judgment].kind == Kind::Function {
        return Err(fault(CODE, &conclusion.place, "a function has equations, and no rules")
            .with_help("write this under its `function` line, with any premises after `if`"));
    }
    let named = |keyword| written.rules_named(keyword, ids, files);
    let inserts = written.options.iter().find(|&&(keyword, _)| keyword == "inserts");
    let name = (written.name.to_owned(), written.file.place(written.name));
    Ok(Rule {
        inserts_at: written.slot_named(grammar, names, &judgments[judgment])?,
        inserts: inserts.map(|&(_, node)| node.to_owned()),
        is_unreachable: written.options.iter().any(|&(keyword, _)| keyword == "unreachable"),
        unless: named("unless")?,
        after: named("after")?,
        refines: named("refines")?,
        ..Rule::new(name, judgment, metavariables, premises, conclusion)
    })
}

fn property(
    written: &RuleSource<'_, '_>,
    Figure { metavariables, premises, alternatives }: Figure,
) -> Property {
    Property {
        name: written.name.to_owned(),
        place: written.file.place(written.name),
        premises,
        alternatives,
        metavariables,
        figure: None,
        assumption: Clause::default(),
        conclusions: Vec::new(),
    }
}

/// Checks the modes of a rule that has no derived forms, and gives it its clause and its plan.
fn compile(
    grammar: &Grammar,
    names: &Names,
    judgments: &[Judgment],
    rule: &mut Rule,
) -> Result<(), Diagnostic> {
    let Rule { metavariables, premises, conclusion, .. } = rule;
    Modes::new(grammar, names, judgments, metavariables).rule(premises, conclusion)?;
    rule.clause = Clause::new(grammar, metavariables, premises.iter(), Some(conclusion));
    if !judgments[rule.judgment].is_relation {
        rule.plan = Plan::new(grammar, metavariables, premises, conclusion);
    }
    Ok(())
}

fn compile_property(
    grammar: &Grammar,
    names: &Names,
    judgments: &[Judgment],
    property: &mut Property,
) -> Result<(), Diagnostic> {
    let Property { metavariables, premises, alternatives, .. } = property;
    Modes::new(grammar, names, judgments, metavariables).property(premises, alternatives)?;
    let goal = |claims: &Vec<Claim>| Clause::new(grammar, metavariables, claims.iter(), None);
    property.conclusions = alternatives.iter().map(goal).collect();
    property.assumption = goal(premises);
    Ok(())
}

/// `language TWhile .tw`. A file without that line is named after itself.
fn language(files: &[RuleFile<'_>]) -> (String, Option<String>) {
    let last = &files[files.len() - 1];
    let stem = || {
        std::path::Path::new(last.source.name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let name = last
        .lines("language")
        .next()
        .map_or_else(stem, |line| name_and_extension(line).0.to_owned());
    (
        name,
        files
            .iter()
            .rev()
            .flat_map(|file| file.lines("language"))
            .find_map(|line| name_and_extension(line).1.map(str::to_owned)),
    )
}

/// Reads a rule's phrases. An inherited rule is dropped if it mentions what has been removed.
fn parse(
    mut reader: Reader<'_>,
    grammar: &Grammar,
    written: &RuleSource<'_, '_>,
    files: &[RuleFile<'_>],
) -> Result<Option<Figure>, Diagnostic> {
    let (file, text) = (written.file, written.text);
    let alternatives = match text.is_property {
        true => reader.alternatives(file.place(text.conclusion))?,
        false => vec![vec![reader.claim(file.place(text.conclusion), &[])?]],
    };
    let premises = reader.premises(file, text.premises(file)?)?;
    match premises
        .iter()
        .chain(alternatives.iter().flatten())
        .find(|claim| mentions_removed(grammar, claim))
    {
        None => Ok(Some(Figure { premises, alternatives, metavariables: reader.metavariables })),
        Some(_) if !std::ptr::eq(file, &files[files.len() - 1]) => Ok(None),
        Some(claim) => Err(fault(
            CODE,
            &claim.place,
            "this mentions a production or a judgment that is removed",
        )
        .with_help("drop the rule, or the `remove` line")),
    }
}

pub(super) fn mentions_removed(grammar: &Grammar, claim: &Claim) -> bool {
    let heads = claim.slots.iter().flat_map(Pattern::descendants).filter_map(Pattern::head);
    heads.chain([claim.form]).any(|head| grammar.production(head).removed)
}

/// Lets the sorts of `fresh` premises and of schemes hold unification variables.
fn mark_inferred<'p>(grammar: &mut Grammar, rules: impl Iterator<Item = &'p Figure>) -> bool {
    let mut sorts = Vec::new();
    for rule in rules {
        let fresh = rule
            .premises
            .iter()
            .filter(|premise| grammar.condition(premise.form) == Some(Condition::Fresh));
        sorts.extend(
            fresh
                .filter_map(|premise| premise.slots[0].variable())
                .map(|variable| rule.metavariables[variable.index()].sort),
        );
    }
    sorts.retain(|&sort| !can_be_picked(grammar, sort, true));
    sorts.extend(grammar.sorts.iter().filter_map(|sort| match sort.kind {
        SortKind::Scheme { body } => Some(body),
        _ => None,
    }));
    sorts.sort_unstable();
    sorts.dedup();
    for &sort in &sorts {
        grammar.sorts[sort.index()].productions.push(Constructor::VARIABLE);
        grammar.productions[Constructor::VARIABLE.index()].sort = sort;
    }
    if !sorts.is_empty() {
        grammar.close();
    }
    !sorts.is_empty()
}

fn mark_tables(set: &mut RuleSet) {
    let roots: Vec<usize> = set.entries().map(|entry| entry.judgment).collect();
    for (index, judgment) in set.judgments.iter_mut().enumerate() {
        let has_context = set
            .grammar
            .production(judgment.form)
            .slots
            .iter()
            .any(|&sort| set.grammar.is_map(sort));
        judgment.is_table =
            (!has_context || judgment.kind != Kind::Declared) && !roots.contains(&index);
    }
    // `P or Q` fails as a whole, whatever its last part says, and so does a form with an `else`.
    let choices = set.rules.iter().filter(|rule| !rule.refined_by.is_empty());
    let worded =
        set.rules.iter().flat_map(|rule| &rule.premises).filter(|own| own.message.is_some());
    let fail_whole = (choices.map(|rule| rule.judgment))
        .chain(worded.filter_map(|premise| set.grammar.judgment(premise.form)))
        .filter(|&judgment| set.judgments[judgment].kind == Kind::Auxiliary);
    let (fail_whole, mut changed) = (Vec::from_iter(fail_whole), true);
    while std::mem::take(&mut changed) {
        for rule in &set.rules {
            let has_message = |premise: &Claim| {
                premise.message.is_some()
                    || set.judgment(premise.form).is_some_and(|callee| !callee.is_table)
            };
            if set.judgments[rule.judgment].is_table
                && !fail_whole.contains(&rule.judgment)
                && rule.premises.iter().any(has_message)
            {
                (set.judgments[rule.judgment].is_table, changed) = (false, true);
            }
        }
    }
}
