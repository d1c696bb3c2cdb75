//! Sets the `where` below a piece of a proof.

use super::blocks::{Block, Tree};
use super::formula::Formula;
use super::layout::Room;
use crate::render::proof::sheet::pack_rows;
use crate::text::Face;

/// The margin that holds the word `where`.
const WHERE: u32 = 320;

const SPREAD: u32 = 100;

/// The rows that a frame has below its tree.
const FRAME_ROWS: usize = 3;

/// How far back a frame looks for the names that it shows.
const RECALLED: usize = 200;

/// A definition, and the name that it defines.
#[derive(Clone)]
pub(super) struct Equation {
    pub name: Formula,
    pub whole: Formula,
}

pub(super) fn block(equations: &[Equation], room: Room) -> Option<Block> {
    let (left, items) = (Formula::new("where", Face::Plain), items(equations, room));
    let (right, underlined) = Default::default();
    (!items.is_empty()).then_some(Block::Flow {
        margin: WHERE,
        left,
        right,
        spread: SPREAD,
        items,
        underlined,
    })
}

/// The definitions that go below a tree in its frame, and those of its own that there is no room for.
/// Nobody can turn back to an earlier slide, so the frame repeats what it can of the `earlier` ones.
pub(super) fn for_frame(
    tree: &Tree,
    mut own: Vec<Equation>,
    earlier: &[Equation],
    room: Room,
) -> (Vec<Equation>, Vec<Equation>) {
    let fits = |equations: &[Equation]| {
        let (items, width) = (items(equations, room), (room.width - WHERE) as usize);
        pack_rows(&items, width, SPREAD as usize, |item| item.width() as usize).count()
            <= FRAME_ROWS
    };
    let rest = own.split_off((1..=own.len()).take_while(|&count| fits(&own[..count])).count());
    for equation in earlier.iter().rev().take(RECALLED) {
        let has_name = |formula: &Formula| {
            formula.0.windows(equation.name.0.len()).any(|atoms| atoms == equation.name.0)
        };
        if shows(tree, &has_name) || own.iter().any(|other| has_name(&other.whole)) {
            own.insert(0, equation.clone());
            if !fits(&own) {
                own.remove(0);
            }
        }
    }
    (own, rest)
}

fn shows(tree: &Tree, is_wanted: &dyn Fn(&Formula) -> bool) -> bool {
    tree.conclusion.iter().any(is_wanted)
        || tree.premises.iter().flatten().any(|premise| shows(premise, is_wanted))
}

fn items(equations: &[Equation], room: Room) -> Vec<Formula> {
    let each = equations.iter().enumerate().flat_map(|(index, equation)| {
        let comma =
            Formula::new(if index + 1 < equations.len() { "," } else { "" }, Face::Notation);
        Formula::joined([equation.whole.clone(), comma]).wrapped(room.width - WHERE)
    });
    each.collect()
}
