//! Says under which piece of a cut proof each name is defined.
//!
//! Invariant: no piece shows a name, even in a definition, that only a later piece defines.

use rustc_hash::FxHashMap;

use super::cut::{Appearance, Cuts, Placement};
use super::naming::names_in;
use super::{Definition, Proof};
use crate::core::term::Atom;

/// The names that a proof gives, however it is cut.
pub(crate) struct Definitions<'a> {
    pub all: Vec<Definition<'a>>,
    /// The place in `all` of each name.
    indices: FxHashMap<Atom, usize>,
}

impl<'a> Definitions<'a> {
    /// Every line must have been printed.
    pub fn new(proof: &mut Proof<'_, 'a>) -> Self {
        let all: Vec<Definition<'a>> = (0..).map_while(|index| proof.definition(index)).collect();
        let named = all.iter().enumerate().filter(|(_, definition)| definition.key.is_none());
        let indices = named.filter_map(|(index, own)| Some((own.name.atom()?, index))).collect();
        Self { all, indices }
    }

    /// For each name, the first piece that needs it, or `u32::MAX` if none does.
    pub fn homes(&self, proof: &Proof<'_, 'a>, cuts: &Cuts) -> Vec<u32> {
        let Self { all, indices } = self;
        // An assumption belongs to the root.
        let mut first: Vec<u32> =
            all.iter().map(|own| if own.key.is_some() { 0 } else { u32::MAX }).collect();
        let pieces = cuts.first_pieces(proof);
        for (line, name) in &proof.naming.uses {
            if let Some(&index) = indices.get(name) {
                first[index] = first[index].min(pieces[*line as usize]);
            }
        }
        // The earliest are taken first, so each name is moved once.
        let mut pending = Vec::from_iter(0..all.len());
        pending.sort_by_key(|&index| std::cmp::Reverse(first[index]));
        while let Some(index) = pending.pop() {
            names_in(&all[index].meaning, &mut |name| {
                if let Some(&used) = indices.get(&name).filter(|&&used| first[used] > first[index])
                {
                    first[used] = first[index];
                    pending.push(used);
                }
            });
        }
        first
    }
}

impl Cuts {
    /// For each piece, the names that it is the first to need. Every line must have been printed.
    pub fn definitions<'a>(&self, proof: &mut Proof<'_, 'a>) -> Vec<Vec<Definition<'a>>> {
        let (definitions, mut pieces) =
            (Definitions::new(proof), vec![Vec::new(); self.pieces.len()]);
        let homes = definitions.homes(proof, self);
        for (definition, piece) in definitions.all.into_iter().zip(homes) {
            if let Some(own) = pieces.get_mut(piece as usize) {
                own.push(definition);
            }
        }
        pieces
    }

    /// For each line, the first piece that shows its judgment.
    fn first_pieces(&self, proof: &Proof<'_, '_>) -> Vec<u32> {
        // The same, after the piece of its premises.
        let mut pieces = vec![(0, 0); self.placements.len()];
        for line in proof.lines() {
            for premise in proof.premises(line) {
                let (below, Placement { appearance, number, .. }) =
                    (pieces[line].0, self.placements[premise]);
                pieces[premise] = match appearance {
                    Appearance::Inline => (below, below),
                    Appearance::Summary => (number, below),
                    Appearance::Name => (number, number),
                };
            }
        }
        pieces.into_iter().map(|(_, first)| first).collect()
    }
}
