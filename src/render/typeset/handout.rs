//! Turns a rule sheet into blocks.

use super::blocks::{self, Block, Tree};
use super::formula::{Atom, Font, Formula};
use super::layout::Room;
use crate::render::proof::sheet::{Equation, Figure, Sheet, SortEntry};
use crate::text::{Face, Styled, escape};

/// Between a sort's name and its metavariables, and within the frame of a heading.
const PADDING: u32 = 150;

/// Between a grammar's alternatives.
const SPREAD: u32 = 40;

pub(super) fn blocks(sheet: &Sheet, room: Room) -> Vec<Block> {
    let mut blocks = vec![Block::title(&sheet.title, room)];
    let margin =
        |sort: &SortEntry| name(sort).width() + PADDING + Formula::from(&sort.roots).width();
    let margins = sheet.sorts.iter().map(margin).filter(|&width| width <= room.width / 2);
    let common = margins.max().unwrap_or(PADDING);
    blocks
        .extend(sheet.sorts.iter().map(|entry| sort(entry, common, margin(entry) <= common, room)));
    for section in &sheet.sections {
        let rows = Formula::from(&section.form).wrapped(room.width - PADDING);
        blocks.push(Block::Heading { rows });
        let lefts = section.equations.iter().map(|own| Formula::from(&own.left).width() + SPREAD);
        let margin = lefts.filter(|&width| width <= room.width / 2).max().unwrap_or(PADDING);
        blocks.extend(section.equations.iter().map(|own| equation(own, margin, room)));
        let trees: Vec<Tree> = section.rules.iter().map(|figure| rule(figure, room)).collect();
        blocks.extend((!trees.is_empty()).then_some(Block::Rules { trees }));
    }
    blocks
}

fn name(sort: &SortEntry) -> Formula {
    // Its hyphen is no minus sign.
    let word = |text: &str| [Atom::Word(escape::line(text).into(), Font::Roman), Atom::Space];
    Formula(sort.name.split(' ').flat_map(word).collect())
}

/// One sort of the grammar. A name that does not fit the margin goes before the alternatives.
fn sort(sort: &SortEntry, margin: u32, fits: bool, room: Room) -> Block {
    let alternatives = sort.alternatives.iter().enumerate().map(|(index, alternative)| {
        let mut text = Styled::new(if index == 0 { "::= " } else { "|  " }, Face::Notation);
        text.append(alternative);
        Formula::from(&text)
    });
    let mut roots = sort.roots.clone();
    roots.push("  ", Face::Plain);
    let (mut lead, mut items) = ([name(sort), Formula::from(&roots)], Vec::new());
    if !fits {
        items.extend(std::mem::take(&mut lead));
    }
    items.extend(alternatives);
    let items = items.into_iter().flat_map(|item| item.wrapped(room.width - margin)).collect();
    let [left, right] = lead;
    Block::Flow { margin, left, right, spread: SPREAD, items, underlined: 0..0 }
}

/// One equation. A left side that does not fit the margin goes before the right one.
fn equation(equation: &Equation, margin: u32, room: Room) -> Block {
    let mut left = Formula::from(&equation.left);
    let moved = (left.width() > margin).then(|| std::mem::take(&mut left));
    let items = moved.into_iter().chain([Formula::from(&equation.right)]);
    let items = items.flat_map(|item| item.wrapped(room.width - margin)).collect();
    Block::Flow { margin, left, right: Formula::default(), spread: SPREAD, items, underlined: 0..0 }
}

/// One rule, with its premises on as many rows as they need. Its proviso follows its name, or
/// stands under the rule if it is too long for that.
pub(super) fn rule(figure: &Figure, room: Room) -> Tree {
    let (mut label, mut proviso) = (blocks::label(&figure.name, room), proviso(&figure.proviso));
    if label.width() + proviso.width() < room.width / 2 {
        label.0.append(&mut proviso.0);
    }
    let width = room.width - blocks::overhang(&label);
    let premises = figure.premises.iter().map(Formula::from);
    let premises = premises.map(|premise| Tree::leaf(premise.wrapped(width))).collect();
    let mut conclusion = Formula::from(&figure.conclusion).wrapped(width);
    if !proviso.0.is_empty() {
        conclusion.extend(proviso.wrapped(width));
    }
    Tree {
        label: Some(label),
        premises: blocks::rows_of(premises, width),
        ..Tree::leaf(conclusion)
    }
}

fn proviso(text: &str) -> Formula {
    let mut styled = Styled::default();
    for word in format!("({text})").split(' ').filter(|_| !text.is_empty()) {
        styled.push(" ", Face::Plain);
        styled.push(word, Face::Rule);
    }
    Formula::from(&styled)
}
