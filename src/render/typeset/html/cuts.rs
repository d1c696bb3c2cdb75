//! Cuts a proof for each of several widths, from which the viewer takes the widest that fits.

use serde::Serialize;

use super::json::Object;
use super::steps::Widths;
use crate::render::proof::cut::{self, Appearance, Extent};
use crate::render::proof::{Definitions, Proof};
use crate::render::typeset::layout::{Layout, Room};
use crate::render::typeset::pieces;

#[derive(Serialize)]
struct Cut {
    width: u32,
    /// The line at the root of each piece.
    roots: Vec<usize>,
    /// The roots that the piece below shows by their judgment, and not by their name alone.
    summaries: Vec<usize>,
    /// The premises that start another row.
    breaks: Vec<usize>,
    /// For each definition, the piece that it stands under.
    homes: Vec<u32>,
}

/// From a phone to a wide screen.
const WIDTHS: [u32; 7] = [2400, 3100, 3800, 4600, 5600, 7000, 8800];

/// A proof of more lines is cut for every third width only, to save time and space.
const MANY_LINES: usize = 50_000;

pub(super) fn write(
    proof: &mut Proof<'_, '_>,
    widths: &[Widths],
    layout: Layout,
    data: &mut Object,
) {
    let definitions = Definitions::new(proof);
    data.list("definitions", definitions.all.iter().map(|own| pieces::equation(proof, own).whole));
    let stride = if widths.len() > MANY_LINES { 3 } else { 1 };
    let most = layout.most_width().unwrap_or(u32::MAX);
    let mut rooms: Vec<u32> = WIDTHS.iter().step_by(stride).map(|&own| own.min(most)).collect();
    rooms.dedup();
    let rooms = rooms.into_iter().map(|width| Room { width, ..layout.room() });
    data.list("cuts", rooms.map(|room| cut_for(proof, widths, &definitions, room)));
}

fn cut_for<'a>(
    proof: &Proof<'_, 'a>,
    widths: &[Widths],
    definitions: &Definitions<'a>,
    room: Room,
) -> Cut {
    let rooms = pieces::judgment_widths(proof, room, |line| widths[line].label);
    // The browser wraps a judgment that is too wide.
    let extent = |(own, &room): (&Widths, &u32)| Extent {
        width: own.judgment.min(room),
        rows: own.judgment.div_ceil(room).max(1) * pieces::ROWS_PER_LINE,
        label: own.label,
    };
    let extents: Vec<Extent> = widths.iter().zip(&rooms).map(extent).collect();
    let cuts = cut::cut(proof, pieces::page(proof, room), &extents);
    let placements = &cuts.placements;
    let is_summary = |&root: &usize| placements[root].appearance == Appearance::Summary;
    let breaks = proof.lines().filter(|&line| placements[line].stacked).flat_map(|line| {
        let neighbours = proof.premises(line).zip(proof.premises(line).skip(1));
        neighbours.filter(|&(left, right)| placements[left].row != placements[right].row)
    });
    Cut {
        width: room.width,
        summaries: cuts.pieces.iter().copied().filter(is_summary).collect(),
        breaks: breaks.map(|(_, right)| right).collect(),
        homes: definitions.homes(proof, &cuts),
        roots: cuts.pieces,
    }
}
