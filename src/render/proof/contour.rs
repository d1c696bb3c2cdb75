//! The contour of a drawn subtree, and how subtrees are set side by side above a bar.

use super::cut::{Extent, Page};
use super::sheet::pack_rows;

/// The left and right end of each row, from the bottom up. The conclusion starts at 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Contour {
    rows: Vec<(i32, i32)>,
    pub left: i32,
    pub right: i32,
}

/// The contour of each subtree whose parent is not yet laid out, by its line.
pub(super) struct Contours {
    /// For each line, its place in the pool, or 0, where the empty contour is.
    places: Vec<u32>,
    pool: Vec<Contour>,
    free: Vec<u32>,
}

/// Where the parts of one inference go, relative to the bottom left of its conclusion.
/// The cutter reuses one, to avoid allocating for each line.
#[derive(Debug, Default)]
pub(super) struct Inference {
    pub contour: Contour,
    pub bar: (i32, i32),
    /// The column and the row of each premise.
    pub premises: Vec<(i32, u32)>,
    /// The premises side by side.
    above: Contour,
}

impl Contour {
    /// A rectangle.
    pub fn block(width: u32, rows: u32) -> Self {
        Self { rows: vec![(0, width as i32); rows as usize], left: 0, right: width as i32 }
    }

    /// Makes this a rectangle.
    pub fn reset(&mut self, width: u32, rows: u32) {
        self.rows.clear();
        self.rows.resize(rows as usize, (0, width as i32));
        (self.left, self.right) = (0, width as i32);
    }

    pub fn width(&self) -> u32 {
        (self.right - self.left) as u32
    }

    pub fn height(&self) -> u32 {
        self.rows.len() as u32
    }

    fn is_name(&self, page: &Page) -> bool {
        self.rows[..] == [(0, page.reference as i32)]
    }

    /// Adds a row on top.
    pub fn push(&mut self, (left, right): (i32, i32)) {
        self.rows.push((left, right));
        (self.left, self.right) = (self.left.min(left), self.right.max(right));
    }

    /// Lays `other` over this one, moved right by `column` and up by `row`.
    fn overlay(&mut self, other: &Contour, column: i32, row: usize) {
        let moved = |&(left, right): &(i32, i32)| (left + column, right + column);
        let shared = &mut self.rows[row..];
        let higher = other.rows.get(shared.len()..).unwrap_or_default();
        for (own, (left, right)) in shared.iter_mut().zip(other.rows.iter().map(moved)) {
            *own = (own.0.min(left), own.1.max(right));
        }
        self.rows.extend(higher.iter().map(moved));
        (self.left, self.right) =
            (self.left.min(other.left + column), self.right.max(other.right + column));
    }

    /// The least column at which `next` can stand to the right of this.
    fn clearance(&self, next: &Contour, page: &Page) -> i32 {
        let gap = page.gap as i32;
        if !page.may_overhang {
            return self.right + gap - next.left;
        }
        // Text right above or below another tree's bar would seem to belong to it.
        let least = |own: &[(i32, i32)], next: &[(i32, i32)], gap: i32| {
            own.iter().zip(next).map(|(own, next)| own.1 + gap - next.0).fold(i32::MIN, i32::max)
        };
        let (own, next) = (&self.rows, &next.rows);
        least(own, next, gap).max(least(&own[1..], next, 1)).max(least(own, &next[1..], 1))
    }
}

impl Contours {
    pub fn for_lines(count: usize) -> Self {
        Self { places: vec![0; count], pool: vec![Contour::default()], free: Vec::new() }
    }

    /// A line's contour, to be drawn over.
    pub fn of(&mut self, line: usize) -> &mut Contour {
        if self.places[line] == 0 {
            self.places[line] = self.free.pop().unwrap_or_else(|| {
                self.pool.push(Contour::default());
                self.pool.len() as u32 - 1
            });
        }
        &mut self.pool[self.places[line] as usize]
    }

    pub fn release(&mut self, line: usize) {
        self.free.extend(Some(std::mem::take(&mut self.places[line])).filter(|&place| place > 0));
    }
}

impl std::ops::Index<usize> for Contours {
    type Output = Contour;

    fn index(&self, line: usize) -> &Contour {
        &self.pool[self.places[line] as usize]
    }
}

impl Inference {
    /// Sets a conclusion below premises that stand side by side, or else one above the other.
    pub fn lay_out<'c>(
        &mut self,
        extent: Extent,
        premises: impl Iterator<Item = &'c Contour>,
        stacked: bool,
        page: &Page,
    ) {
        let Self { contour, bar, premises: places, above } = self;
        let (width, mut span) = (extent.width as i32, 0);
        contour.reset(extent.width, extent.rows);
        above.reset(0, 0);
        places.clear();
        let Some(label) = extent.label else { return *bar = (0, 0) };
        if stacked {
            let premises: Vec<&Contour> = premises.collect();
            // Only the names of subderivations share a row.
            let room = page.width.saturating_sub(label);
            let share =
                |premise: &&Contour| if premise.is_name(page) { page.reference } else { room };
            let rows: Vec<&[&Contour]> =
                pack_rows(&premises, room as usize, page.gap as usize, |own| share(own) as usize)
                    .collect();
            let length = |row: &[&Contour]| {
                row.iter().map(|premise| premise.width() + page.gap).sum::<u32>() - page.gap
            };
            span = rows.iter().map(|row| length(row) as i32).max().unwrap_or(0);
            for row in rows.iter().rev() {
                let (mut right, height) = ((span + length(row) as i32) / 2, above.height());
                for premise in row.iter().rev() {
                    places.push((right - premise.right, height));
                    above.overlay(premise, right - premise.right, height as usize);
                    right -= (premise.width() + page.gap) as i32;
                }
            }
            places.reverse();
        } else {
            for premise in premises {
                let column = if places.is_empty() { 0 } else { above.clearance(premise, page) };
                above.overlay(premise, column, 0);
                places.push((column, 0));
                span = column + premise.rows[0].1;
            }
        }
        let length = width.max(span);
        *bar = ((width - length) / 2, (width - length) / 2 + length);
        let (shift, row) = (bar.0 + (length - span) / 2, extent.rows + 1);
        contour.push((bar.0, bar.1 + label as i32));
        if !places.is_empty() {
            contour.overlay(above, shift, row as usize);
        }
        places.iter_mut().for_each(|place| *place = (place.0 + shift, place.1 + row));
    }
}
