//! Cuts a proof into named subderivations that each fit a page, in any unit of width.
//!
//! Trees grow from the leaves down, and where one no longer fits, its widest premise is cut off. A
//! sequence is filled from its start instead: a spine of its steps, with each statement beside it if
//! there is room and by name if not. So the pieces read in program order.

use super::Proof;
use super::contour::{Contour, Contours, Inference};

/// The room for one piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    /// In the unit of the extents.
    pub width: u32,
    /// In rows; a line of text and a bar are one each.
    pub height: u32,
    /// Between premises.
    pub gap: u32,
    /// The width of a subderivation's name.
    pub reference: u32,
    /// The width of the dots that stand for premises that are left out.
    pub dots: u32,
    /// Whether a low tree may stand under the overhang of its neighbour.
    pub may_overhang: bool,
}

/// The size of one line of a proof.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// Of its judgment, with any mark. It must fit the page together with its label, or, if it
    /// has no bar, with the label of the line below it.
    pub width: u32,
    /// The rows that its judgment takes.
    pub rows: u32,
    /// The width that the rule's name adds to the bar, if there is a bar.
    pub label: Option<u32>,
}

/// How a line appears among the premises of the line below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Appearance {
    /// With its proof above it.
    #[default]
    Inline,
    /// As its judgment, under the name of its subderivation.
    Summary,
    /// As that name alone.
    Name,
}

/// Where one line goes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement {
    /// Whether it is cut off.
    pub appearance: Appearance,
    /// Its subderivation's number, from 1, if it is cut off.
    pub number: u32,
    /// Whether its premises stand one above the other, for want of room.
    pub stacked: bool,
    /// From the left of the conclusion below it.
    pub column: i32,
    /// Up from the bottom of that conclusion.
    pub row: u32,
    /// The two ends of its bar, from the left of its own judgment.
    pub bar: (i32, i32),
}

/// A proof, cut.
#[derive(Debug)]
pub(crate) struct Cuts {
    /// One for each line.
    pub placements: Vec<Placement>,
    /// The line at the root of each piece: the whole proof, then 𝒟₁, 𝒟₂ and so on.
    pub pieces: Vec<usize>,
}

struct Cutter<'c, 'a> {
    proof: &'c Proof<'c, 'a>,
    page: Page,
    extents: &'c [Extent],
    placements: Vec<Placement>,
    contours: Contours,
    name: Contour,
    /// The inference that was tried last.
    inference: Inference,
}

/// Cuts a proof, given the extent of each of its lines.
pub(crate) fn cut(proof: &Proof<'_, '_>, page: Page, extents: &[Extent]) -> Cuts {
    let (placements, contours) =
        (vec![Placement::default(); extents.len()], Contours::for_lines(extents.len()));
    let mut cutter = Cutter {
        proof,
        page,
        extents,
        placements,
        contours,
        name: Contour::block(page.reference, 1),
        inference: Inference::default(),
    };
    let mut continues = vec![false; extents.len()];
    proof
        .lines()
        .filter_map(|line| proof.continuation(line))
        .for_each(|line| continues[line] = true);
    for line in proof.lines().rev() {
        match proof.continuation(line) {
            None => cutter.fit(line),
            Some(_) if continues[line] => {}
            Some(_) => cutter.sequence(line),
        }
    }
    let mut placements = cutter.placements;
    let pieces: Vec<usize> = proof
        .lines()
        .filter(|&line| line == 0 || placements[line].appearance != Appearance::Inline)
        .collect();
    pieces.iter().zip(0..).for_each(|(&line, number)| placements[line].number = number);
    Cuts { placements, pieces }
}

impl Cutter<'_, '_> {
    /// Tries a line over its premises as they now appear, and says whether it fits.
    fn infer(&mut self, line: usize) -> bool {
        let (extent, stacked) = (self.extents[line], self.placements[line].stacked);
        if self.proof.is_elided(line) {
            let dots = Contour::block(self.page.dots, 1);
            self.inference.lay_out(extent, [dots].iter(), false, &self.page);
        } else {
            let premises = self.proof.premises(line).map(|premise| {
                match self.placements[premise].appearance {
                    Appearance::Name => &self.name,
                    _ => &self.contours[premise],
                }
            });
            self.inference.lay_out(extent, premises, stacked, &self.page);
        }
        let contour = &self.inference.contour;
        contour.width() <= self.page.width && contour.height() <= self.page.height
    }

    /// Commits the layout that `infer` last computed, which must be that of `line`.
    fn place(&mut self, line: usize) {
        for (premise, &(column, row)) in self.proof.premises(line).zip(&self.inference.premises) {
            (self.placements[premise].column, self.placements[premise].row) = (column, row);
        }
        self.placements[line].bar = self.inference.bar;
        std::mem::swap(self.contours.of(line), &mut self.inference.contour);
    }

    fn release(&mut self, line: usize) {
        self.proof.premises(line).for_each(|premise| self.contours.release(premise));
    }

    /// Cuts premises off a line until it fits.
    fn fit(&mut self, line: usize) {
        while !self.infer(line) {
            let too_tall = self.inference.contour.width() <= self.page.width;
            let measure = if too_tall { Contour::height } else { Contour::width };
            let size = |&premise: &usize| measure(&self.contours[premise]);
            let (proof, placements) = (self.proof, &self.placements);
            let appearing = |appearance| {
                proof
                    .premises(line)
                    .filter(move |&above| placements[above].appearance == appearance)
            };
            let tree = appearing(Appearance::Inline)
                .filter(|&premise| proof.has_premises(premise))
                .max_by_key(size);
            let summary = appearing(Appearance::Summary).next();
            let axiom = appearing(Appearance::Inline)
                .filter(|&premise| self.extents[premise].label.is_some())
                .max_by_key(size);
            let axiom = axiom.filter(|_| self.placements[line].stacked && !too_tall);
            // Prefer showing summaries as bare names to cutting off one more premise.
            match (summary.filter(|_| !too_tall), tree.or(axiom)) {
                (Some(_), _) => {
                    for premise in proof.premises(line) {
                        if self.placements[premise].appearance == Appearance::Summary {
                            self.placements[premise].appearance = Appearance::Name;
                        }
                    }
                }
                (_, Some(premise)) => self.summarize(premise),
                _ if !self.placements[line].stacked => self.placements[line].stacked = true,
                _ => break,
            }
        }
        self.place(line);
        self.release(line);
    }

    fn summarize(&mut self, line: usize) {
        let Extent { width, rows, .. } = self.extents[line];
        let (contour, left) =
            (self.contours.of(line), (width as i32 - self.page.reference as i32) / 2);
        contour.reset(width, rows);
        contour.push((left, left + self.page.reference as i32));
        self.placements[line].appearance = Appearance::Summary;
    }

    /// Lays out the steps of a sequence, piece by piece.
    fn sequence(&mut self, first: usize) {
        let mut steps: Vec<usize> =
            std::iter::successors(Some(first), |&line| self.proof.continuation(line)).collect();
        steps.pop();
        let mut rest = &steps[..];
        while !rest.is_empty() {
            let most = rest.len().min(self.page.height as usize / 2);
            if most < rest.len() || !self.spine(rest) {
                let count = self.longest_spine(&rest[..most.max(1)]);
                self.fill(&rest[..count], count == rest.len());
                rest = &rest[count..];
            } else {
                rest.iter().for_each(|&step| self.release(step));
                return;
            }
        }
    }

    /// Lays out steps that go on from each other, and says whether they fit.
    fn spine(&mut self, steps: &[usize]) -> bool {
        steps.iter().rev().all(|&step| {
            let fits = self.infer(step);
            self.place(step);
            fits
        })
    }

    /// How many of these steps fit one page, with every premise by name.
    fn longest_spine(&mut self, steps: &[usize]) -> usize {
        for &step in steps {
            for premise in self.proof.premises(step).filter(|&line| self.proof.has_premises(line)) {
                self.placements[premise].appearance = Appearance::Name;
            }
        }
        let (mut fitting, mut too_many) = (1, steps.len() + 1);
        while fitting + 1 < too_many {
            let count = if too_many > steps.len() { steps.len() } else { (fitting + too_many) / 2 };
            self.join(steps, count);
            if self.spine(&steps[..count]) { fitting = count } else { too_many = count }
        }
        self.join(steps, fitting);
        // The steps that are left start the next piece afresh.
        for &step in &steps[fitting..] {
            self.proof
                .premises(step)
                .for_each(|premise| self.placements[premise].appearance = Appearance::Inline);
        }
        fitting
    }

    /// Joins the first `count` steps, and cuts before the next.
    fn join(&mut self, steps: &[usize], count: usize) {
        for (index, &step) in steps.iter().enumerate().skip(1) {
            self.placements[step].appearance =
                if index == count { Appearance::Name } else { Appearance::Inline };
        }
    }

    /// Brings back into a spine each premise that there is room for.
    fn fill(&mut self, steps: &[usize], is_last: bool) {
        let proof = self.proof;
        let top = steps[steps.len() - 1];
        if !self.spine(steps) {
            return self.fit(top);
        }
        let rest = proof.continuation(top).filter(|_| !is_last);
        let premises = steps.iter().flat_map(|&step| proof.premises(step));
        for premise in premises.filter(|&premise| Some(premise) != rest) {
            if self.placements[premise].appearance == Appearance::Name {
                self.placements[premise].appearance = Appearance::Inline;
                if !self.spine(steps) {
                    self.placements[premise].appearance = Appearance::Name;
                }
            }
        }
        self.spine(steps);
        steps.iter().for_each(|&step| self.release(step));
    }
}
