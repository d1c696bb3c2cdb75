//! Measures a proof in Computer Modern, and turns its cut pieces into blocks.

use rustc_hash::FxHashMap;

use super::blocks::{self, Block, Tree};
use super::definitions::{self, Equation};
use super::formula::{Formula, widest};
use super::layout::{GAP, LINE, Room};
use crate::render::proof::cut::{self, Appearance, Cuts, Extent, Page};
use crate::render::proof::{Definition, Proof};
use crate::text::{Face, Styled};

/// A bar with the space around it is about half a line, so the cutter counts in half lines.
pub(super) const ROWS_PER_LINE: u32 = 2;

/// Lines of a page that a title, a caption and the top of a tree may take.
const RESERVED_LINES: u32 = 5;

/// A taller piece is hard to follow, and leaves much of the page before it empty.
const MOST_LINES: u32 = 26;

struct Pieces<'c, 'a> {
    proof: &'c Proof<'c, 'a>,
    room: Room,
    texts: &'c Texts,
    widths: &'c [u32],
    /// Empty until every line has been measured.
    extents: &'c [Extent],
}

/// What a proof's lines say.
#[derive(Default)]
struct Texts {
    /// Each line's judgment with its mark, one after the other.
    judgments: Styled,
    starts: Vec<usize>,
    /// What stands beside each rule's bar and how far it overhangs, by the rule's name.
    labels: FxHashMap<String, (Formula, u32)>,
}

/// Hands over each piece of a proof, and after it the names that it is the first to need.
pub(super) fn cut(
    proof: &mut Proof<'_, '_>,
    room: Room,
    is_beamer: bool,
    mut add: impl FnMut(Block),
) {
    let texts = &Texts::new(proof, room);
    let widths = &judgment_widths(proof, room, |line| Some(texts.label(proof, line)?.1));
    let pieces = Pieces { proof, room, texts, widths, extents: &[] };
    let extents: Vec<Extent> = proof.lines().map(|line| pieces.extent(line)).collect();
    let cuts = cut::cut(proof, page(proof, room), &extents);
    let definitions = cuts.definitions(proof);
    let pieces = Pieces { proof, room, texts, widths, extents: &extents };
    let mut earlier = Vec::new();
    for (number, (&root, definitions)) in cuts.pieces.iter().zip(definitions).enumerate() {
        let (caption, tree) = (pieces.caption(number, root), pieces.tree(&cuts, root));
        let mut equations: Vec<Equation> =
            definitions.iter().map(|own| equation(proof, own)).collect();
        let mut rest = Vec::new();
        if is_beamer {
            let known = earlier.len();
            earlier.extend_from_slice(&equations);
            (equations, rest) = definitions::for_frame(&tree, equations, &earlier[..known], room);
        }
        add(Block::Piece { caption, tree });
        definitions::block(&equations, room).into_iter().for_each(&mut add);
        if let Some(block) = definitions::block(&rest, room) {
            add(Block::title("Definitions", room));
            add(block);
        }
    }
}

/// The width that each line's label leaves its judgment, or else the label of the line below.
pub(super) fn judgment_widths(
    proof: &Proof<'_, '_>,
    room: Room,
    overhang: impl Fn(usize) -> Option<u32>,
) -> Vec<u32> {
    let mut widths = vec![room.width; proof.lines().len()];
    for line in proof.lines() {
        if let Some(overhang) = overhang(line) {
            for above in proof.premises(line).chain([line]) {
                widths[above] = room.width.saturating_sub(overhang).max(room.width / 4);
            }
        }
    }
    widths
}

pub(super) fn page(proof: &Proof<'_, '_>, room: Room) -> Page {
    Page {
        width: room.width,
        height: most_lines(room) * ROWS_PER_LINE,
        gap: GAP,
        reference: reference(proof, proof.lines().len()).width(),
        dots: dots().width(),
        may_overhang: false,
    }
}

pub(super) fn equation<'a>(proof: &Proof<'_, 'a>, definition: &Definition<'a>) -> Equation {
    let mut text = definition.left_side(proof.printer());
    let name = Formula::from(&text);
    text.push(" = ", Face::Notation);
    proof.printer().append(&definition.meaning, &mut text);
    Equation { name, whole: Formula::from(&text) }
}

fn most_lines(room: Room) -> u32 {
    (room.height / LINE - RESERVED_LINES).min(MOST_LINES)
}

fn reference(proof: &Proof<'_, '_>, number: usize) -> Formula {
    Formula::new(&proof.reference(number), Face::Metavariable)
}

impl Texts {
    fn new(proof: &mut Proof<'_, '_>, room: Room) -> Self {
        let (mut texts, mut judgment) =
            (Self { starts: vec![0], ..Self::default() }, Styled::default());
        for line in proof.lines() {
            proof.marked_judgment(line, "  ", &mut judgment);
            texts.judgments.append(&judgment);
            texts.starts.push(texts.judgments.text().len());
            if let Some(name) =
                proof.rule_name(line).filter(|&name| !texts.labels.contains_key(name))
            {
                let label = blocks::label(name, room);
                texts.labels.insert(name.to_owned(), (label.clone(), blocks::overhang(&label)));
            }
        }
        texts
    }

    fn judgment(&self, line: usize) -> Formula {
        let bytes = self.starts[line]..self.starts[line + 1];
        Formula::of_runs(self.judgments.runs_in(bytes.clone()), bytes.len())
    }

    fn label(&self, proof: &Proof<'_, '_>, line: usize) -> Option<&(Formula, u32)> {
        self.labels.get(proof.rule_name(line)?)
    }
}

impl Pieces<'_, '_> {
    /// Only a huge name or string takes many rows. Its middle is left out.
    fn rows(&self, line: usize) -> Vec<Formula> {
        let judgment = self.texts.judgment(line);
        if self.extents.get(line).is_some_and(|extent| extent.rows == ROWS_PER_LINE) {
            return vec![judgment];
        }
        let mut rows = judgment.wrapped(self.widths[line]);
        let most = most_lines(self.room) as usize / 3;
        if rows.len() > most {
            rows.splice(most - 2..rows.len() - 1, [Formula::new("…", Face::Notation)]);
        }
        rows
    }

    fn extent(&self, line: usize) -> Extent {
        let (mut width, mut count) = (self.texts.judgment(line).width(), 1);
        if width > self.widths[line] {
            let rows = self.rows(line);
            (width, count) = (widest(&rows), rows.len() as u32);
        }
        Extent {
            width,
            rows: count * ROWS_PER_LINE,
            label: self.texts.label(self.proof, line).map(|&(_, overhang)| overhang),
        }
    }

    fn caption(&self, number: usize, root: usize) -> Formula {
        if number == 0 {
            return Formula::default();
        }
        let mut caption = Styled::new(&self.proof.reference(number), Face::Metavariable);
        if let Some(line) = self.proof.source_line(root) {
            caption.push(&format!(" (line {line})"), Face::Plain);
        }
        caption.push(":", Face::Plain);
        Formula::from(&caption)
    }

    fn tree(&self, cuts: &Cuts, line: usize) -> Tree {
        let premises = self.proof.premises(line).map(|premise| self.premise(cuts, premise));
        let premises = match () {
            _ if self.proof.is_elided(line) => vec![vec![Tree::leaf(vec![dots()])]],
            _ if !self.proof.has_premises(line) => Vec::new(),
            _ if cuts.placements[line].stacked => stack(premises.collect(), self.widths[line]),
            _ => vec![premises.collect()],
        };
        Tree {
            conclusion: self.rows(line),
            label: self.texts.label(self.proof, line).map(|(label, _)| label.clone()),
            premises,
            refers: false,
            failed: self.proof.failed(line),
        }
    }

    fn premise(&self, cuts: &Cuts, line: usize) -> Tree {
        let placement = cuts.placements[line];
        let mut rows = match placement.appearance {
            Appearance::Inline => return self.tree(cuts, line),
            Appearance::Summary => self.rows(line),
            Appearance::Name => Vec::new(),
        };
        rows.insert(0, reference(self.proof, placement.number as usize));
        let failed = self.proof.has_failure(line);
        Tree { refers: true, failed, ..Tree::leaf(rows) }
    }
}

/// Premises that cannot all stand side by side, on rows no wider than the cutter has made them: as
/// the widest premise, or a run of names.
fn stack(premises: Vec<Tree>, room: u32) -> Vec<Vec<Tree>> {
    let is_name = |tree: &Tree| tree.refers && tree.conclusion.len() == 1;
    let runs = premises.chunk_by(|left, right| is_name(left) && is_name(right));
    let widest = runs.map(|run| run.iter().map(|tree| tree.width() + GAP).sum::<u32>() - GAP).max();
    blocks::rows_of(premises, widest.unwrap_or(0).min(room))
}

fn dots() -> Formula {
    Formula::new("⋮", Face::Notation)
}
