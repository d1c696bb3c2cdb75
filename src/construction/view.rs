//! What a student sees of a partial derivation.

use std::collections::BTreeMap;

use serde::Serialize;

use super::moves::{Action, Move, Path};
use super::names::Unsolved;
use super::replay::Replay;
use super::rows::Row;
use super::tree::State;
use super::values;
use crate::core::rules::RuleSet;
use crate::core::term::Term;
use crate::proof::sheet::Sheet;
use crate::proof::{Long, Proof};
use crate::stack::deep;
use crate::text::{Face, Styled};
use crate::typeset::Formula;

/// A partial derivation, and all that is needed to go on with it.
#[derive(Debug, Serialize)]
pub struct View {
    /// The judgments and side conditions, each before its premises.
    pub lines: Vec<Line>,
    /// What the names of contexts and long terms stand for.
    pub definitions: Vec<Formula>,
    /// The metavariables that may be filled in, and those that have been.
    pub unknowns: Vec<Unknown>,
    /// The rules to choose from, by [`Line::form`].
    pub rules: BTreeMap<usize, Vec<Figure>>,
    /// The symbols of the language that no keyboard has.
    pub symbols: Vec<String>,
    /// How many of the moves no longer apply, as after a change of rules.
    pub skipped: usize,
    /// The derivation so far, as an outline for `verify`.
    pub answer: String,
    /// What `verify` makes of the answer, once no judgment is left to do.
    pub outcome: Option<Outcome>,
}

/// A judgment or a side condition.
#[derive(Debug, Serialize)]
pub struct Line {
    /// How many steps are below it.
    pub depth: usize,
    /// Its place, if it is a judgment at which a move can be made.
    pub at: Option<Path>,
    /// Its text, with `…` in a long phrase.
    pub text: Formula,
    /// Its text with the whole phrase.
    pub whole: Formula,
    /// Its judgment's key in [`View::rules`].
    pub form: Option<usize>,
    /// The rule that has been applied to it.
    pub rule: Option<String>,
    /// Where it stands.
    pub status: Status,
    /// Whether it is marked as where the goal fails.
    pub fails: bool,
    /// What the rule below needs it to give, where it gives something else.
    pub needs: Option<Formula>,
    /// The places in [`View::unknowns`] of those that it shows.
    pub unknowns: Vec<usize>,
}

/// Where a [`Line`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// A judgment that needs a move.
    Open,
    /// A judgment that has its rule, or a side condition that is true.
    Holds,
    /// A side condition on something that is still unknown.
    Waiting,
    /// A side condition of a step that is marked to fail.
    False,
    /// It comes after the failure, and need not be shown.
    Unneeded,
}

/// A metavariable that its rule leaves open.
#[derive(Debug, Serialize)]
pub struct Unknown {
    /// The step whose rule has it.
    pub at: Path,
    /// Its name in that rule.
    pub metavariable: String,
    /// What the lines call it, unless it has a value.
    pub name: Option<String>,
    /// The name of its sort.
    pub sort: String,
    /// The text that it has been given.
    pub value: Option<String>,
}

/// A rule as it is written.
#[derive(Debug, Serialize)]
pub struct Figure {
    /// The name on its bar.
    pub name: String,
    /// Its `unless` and `after`.
    pub proviso: String,
    /// What stands above the bar.
    pub premises: Vec<Formula>,
    /// What stands below it.
    pub conclusion: Formula,
}

/// The marks of a finished answer.
#[derive(Debug, Serialize)]
pub struct Outcome {
    /// As [`crate::verify::Grade::word`] gives it.
    pub grade: &'static str,
    /// From 0 to 100.
    pub score: u8,
    /// Why, in one line.
    pub reason: String,
}

impl<'a> Replay<'a> {
    pub fn view(&mut self, moves: &[Move], skipped: usize) -> View {
        let (rules, source) = (self.session.language().rules(), self.source);
        let mut shown = Vec::new();
        let (rows, unknowns) = self.with_tree(moves, |tree, _| {
            let (rows, names) = tree.rows(Unsolved::Named);
            let mut unknowns = Vec::new();
            for node in (0..tree.nodes.len()).filter(|&node| tree.is_step(node)) {
                let (at, applied) = (&tree.nodes[node].path, tree.nodes[node].applied);
                for metavariable in applied.iter().flat_map(|own| &own.rule.metavariables) {
                    let own = values::name(rules, metavariable);
                    let value = moves.iter().find_map(|made| match &made.action {
                        Action::Fill { metavariable, value }
                            if made.at == *at && metavariable == own =>
                        {
                            Some(value.clone())
                        }
                        _ => None,
                    });
                    let owned = names.owners.iter().find(|(_, owner, other)| {
                        *owner == node && std::ptr::eq(*other, metavariable)
                    });
                    let term = owned.and_then(|&(variable, ..)| names.of(variable));
                    let name = term.as_ref().map(|name| tree.printer().text(name));
                    let sort = rules.grammar.sort(metavariable.sort).name.clone();
                    if name.is_some() || value.is_some() {
                        let (at, metavariable) = (at.clone(), own.to_owned());
                        unknowns.push(Unknown { at, metavariable, name, sort, value });
                        shown.push(term);
                    }
                }
            }
            (rows, unknowns)
        });
        let printed = rows.with_proof(&mut self.session, source, |proof| {
            let lines = rows
                .rows
                .iter()
                .enumerate()
                .map(|(line, row)| line_of((rules, &shown), proof, line, row));
            let lines: Vec<Line> = lines.collect();
            let all = Vec::from_iter((0..).map_while(|index| proof.definition(index)));
            let equations = all.iter().map(|definition| {
                let mut equation = definition.left_side(proof.printer());
                equation.push(" = ", Face::Notation);
                proof.printer().append(&definition.meaning, &mut equation);
                Formula::from(&equation)
            });
            (lines, equations.collect())
        });
        let (lines, definitions): (Vec<Line>, _) = printed.unwrap_or_default();
        let sheet = Sheet::new(self.session.language(), false);
        let (answer, outcome) = self.answer(moves);
        let (rules, symbols) = (figures(&sheet, &lines), symbols(&sheet));
        View { lines, definitions, unknowns, rules, symbols, skipped, answer, outcome }
    }
}

fn line_of<'a>(
    (rules, names): (&RuleSet, &[Option<Term<'a>>]),
    proof: &mut Proof<'_, 'a>,
    line: usize,
    row: &Row<'a>,
) -> Line {
    let short = proof.judgment(line, Long::Shortened);
    let judgment = rules.judgment(row.claim.head()).filter(|_| row.at.is_some());
    let whole = match judgment.and_then(|judgment| judgment.subject) {
        Some(slot) => short.with_child(slot, row.claim.child(slot)),
        None => short.clone(),
    };
    let print = |term: &Term<'a>| Formula::from(&proof.printer().styled(term));
    let needs = row.needed.as_ref().zip(judgment).map(|(needed, judgment)| {
        let mut outputs = Styled::default();
        for &slot in &judgment.outputs {
            outputs.push(if outputs.text().is_empty() { "" } else { ", " }, Face::Plain);
            proof.printer().append(&needed.child(slot), &mut outputs);
        }
        Formula::from(&outputs)
    });
    Line {
        depth: row.depth,
        at: row.at.clone(),
        text: print(&short),
        whole: print(&whole),
        form: judgment.and(rules.grammar.judgment(row.claim.head())),
        rule: row.rule.map(str::to_owned),
        status: match row.state {
            State::Open => Status::Open,
            State::Done => Status::Holds,
            State::Suspended | State::Deferred => Status::Waiting,
            State::False => Status::False,
            State::Unneeded => Status::Unneeded,
        },
        fails: row.is_marked,
        needs,
        unknowns: (0..names.len())
            .filter(|&index| names[index].as_ref().is_some_and(|name| has_part(&short, name)))
            .collect(),
    }
}

fn has_part<'a>(whole: &Term<'a>, part: &Term<'a>) -> bool {
    whole == part || whole.children().any(|child| deep(|| has_part(&child, part)))
}

fn figures(sheet: &Sheet, lines: &[Line]) -> BTreeMap<usize, Vec<Figure>> {
    let sections = sheet.sections.iter().filter_map(|section| {
        let form =
            section.judgment.filter(|&form| lines.iter().any(|line| line.form == Some(form)))?;
        let figures = section.rules.iter().map(|rule| Figure {
            name: rule.name.clone(),
            proviso: rule.proviso.clone(),
            premises: rule.premises.iter().map(Formula::from).collect(),
            conclusion: Formula::from(&rule.conclusion),
        });
        Some((form, figures.collect()))
    });
    sections.collect()
}

fn symbols(sheet: &Sheet) -> Vec<String> {
    let alternatives = sheet.sorts.iter().flat_map(|sort| &sort.alternatives);
    let mut symbols: Vec<String> = Vec::new();
    for (text, face) in alternatives.flat_map(Styled::runs) {
        let symbol = text.trim().to_owned();
        let is_new = face != Face::Metavariable && !text.is_ascii() && !symbols.contains(&symbol);
        symbols.extend(is_new.then_some(symbol));
    }
    symbols
}
