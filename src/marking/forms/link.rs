//! Joins the pieces of a derivation: puts each where it is cited, by its name or by its judgment.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::Reader;
use super::clues::{is_name, is_reference};
use super::reasons::unpunctuated;
use crate::marking::written::{Definition, Reason, Text, Transcript};
use crate::text::wording::quoted;
use crate::text::{Diagnostic, Span, symbols};

/// The normal form of a subderivation's name: `𝒟₁` is `D1`.
pub(super) type Key = CompactString;

/// What takes the place of a line among its step's premises.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Itself,
    Nothing,
    Piece(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Due,
    Begun,
    Done,
}

pub(super) fn key(name: &str) -> Key {
    let plain = |character| match character {
        '𝒟' => Some('D'),
        '_' => None,
        '₀'..='₉' => char::from_digit(character as u32 - '₀' as u32, 10),
        _ => Some(character),
    };
    symbols::unbracketed(name).chars().filter_map(plain).collect()
}

/// What the ways to space one claim share.
fn squeezed(claim: Text<'_>) -> String {
    claim.words.split(symbols::is_blank).collect()
}

impl<'s> Reader<'_, 's> {
    pub fn link(mut self) -> Result<Transcript<'s>, Diagnostic> {
        let mut places = vec![Place::Itself; self.transcript.lines.len()];
        self.cite_by_name(&mut places)?;
        self.take_definitions(&mut places);
        for Definition { meaning, .. } in &mut self.transcript.definitions {
            *meaning = meaning.part(unpunctuated(meaning.words));
        }
        let mut roots = self.uncited(&places);
        if roots.len() > 1 {
            self.cite_by_judgment(&roots, &mut places);
            roots = self.uncited(&places);
        }
        let (mut visits, mut sizes) = (vec![Visit::Due; places.len()], Vec::new());
        // A piece that only a circle of citations leads to comes last, and shows the circle.
        for root in roots.into_iter().chain(std::mem::take(&mut self.pieces)) {
            if visits[root] == Visit::Due && places[root] == Place::Itself {
                sizes.push((self.unfold(root, &places, &mut visits)?, root));
            }
        }
        sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
        self.transcript.roots = sizes.into_iter().map(|(_, root)| root).collect();
        if self.transcript.roots.is_empty() {
            let error = self.transcript.malformed(Span::default(), "this file holds no derivation");
            return Err(error.with_help(
                "write each step as `JUDGMENT by RULE`, with its premises indented under it",
            ));
        }
        Ok(self.transcript)
    }

    /// The pieces that are no line's premise.
    fn uncited(&self, places: &[Place]) -> Vec<usize> {
        let mut is_cited = vec![false; places.len()];
        for &premise in self.transcript.lines.iter().flat_map(|line| &line.premises) {
            is_cited[if let Place::Piece(piece) = places[premise] {
                piece as usize
            } else {
                premise
            }] = true;
        }
        self.pieces
            .iter()
            .copied()
            .filter(|&piece| !is_cited[piece] && places[piece] == Place::Itself)
            .collect()
    }

    /// Resolves `J by 𝒟₁`, and `𝒟₁` as a premise, with or without its judgment after it.
    fn cite_by_name(&mut self, places: &mut [Place]) -> Result<(), Diagnostic> {
        if self.headings.is_empty() {
            return Ok(());
        }
        for index in 0..places.len() {
            let line = &self.transcript.lines[index];
            let name = match line.reason {
                _ if !line.premises.is_empty() => continue,
                Reason::Rule(name) if is_name(name.words) || is_reference(name.words) => name,
                Reason::None if is_name(line.claim.words) || is_reference(line.claim.words) => {
                    line.claim
                }
                _ => continue,
            };
            let piece = match self.headings.get(&key(name.words)).map(Vec::as_slice) {
                Some(&[(_, piece)]) => piece,
                Some(&[(first, _), (second, _), ..]) => {
                    let message =
                        format!("there are two subderivations called {}", quoted(name.words));
                    return Err(self
                        .transcript
                        .malformed(second, message)
                        .with_related(first, "the first"));
                }
                _ => continue,
            };
            let is_repeated = line.claim.words == self.transcript.lines[piece].claim.words;
            // A line that cites in turn is read as it stands, so that no chain of these forms.
            let is_proof = !self.transcript.lines[piece].premises.is_empty();
            if piece != index && (line.is_bare() || is_repeated && is_proof) {
                self.replace(index, piece, places);
            } else {
                let line = &mut self.transcript.lines[index];
                (line.reason, line.premises) = (Reason::Subderivation(name.span), smallvec![piece]);
            }
        }
        if self.rows.has_bars {
            (0..places.len()).for_each(|index| self.drop_summaries(index, places));
        }
        Ok(())
    }

    fn replace(&mut self, line: usize, piece: usize, places: &mut [Place]) {
        self.transcript.lines[piece].fails |= self.transcript.lines[line].fails;
        places[line] = Place::Piece(piece as u32);
    }

    /// A subderivation's name may stand over the judgment that it derives, with a bar or without.
    fn drop_summaries(&mut self, index: usize, places: &mut [Place]) {
        let lines = &mut self.transcript.lines;
        for position in 0..lines[index].premises.len() {
            let (line, name) = (&lines[index], lines[index].premises[position]);
            let Place::Piece(piece) = places[name] else { continue };
            let repeats = |other: usize| {
                squeezed(lines[other].claim) == squeezed(lines[piece as usize].claim)
            };
            let next = line.premises.get(position + 1).copied();
            if let Some(summary) = next.filter(|&next| lines[next].is_bare() && repeats(next)) {
                lines[piece as usize].fails |= lines[summary].fails;
                places[summary] = Place::Nothing;
            } else if line.premises.len() == 1
                && matches!(line.reason, Reason::None)
                && repeats(index)
            {
                lines[index].reason = Reason::Subderivation(lines[name].claim.span);
            }
        }
    }

    /// `Γ₁ = Γ[x ↦ int]` among the premises defines `Γ₁`, if nothing else does.
    fn take_definitions(&mut self, places: &mut [Place]) {
        let mut defined = None;
        for (index, place) in places.iter_mut().enumerate() {
            let line = &self.transcript.lines[index];
            let name = line.is_bare().then(|| line.claim.words.split_once('=')).flatten();
            let Some(name) =
                name.map(|(name, _)| symbols::trim(name)).filter(|name| !name.ends_with(')'))
            else {
                continue;
            };
            // A program may have a name such as `G` or `Gamma1` too, but binds nothing in an equation about it.
            if (name.contains(|own| ('₀'..='₉').contains(&own))
                || line.claim.words.contains(['↦', ':', '>', '→', '{']))
                && self.clues.is_abbreviation(name)
                && !self.clues.has_sign(line.claim.words)
            {
                let names = self.transcript.definitions.iter().map(|known| key(known.name.words));
                let defined: &mut FxHashSet<Key> = defined.get_or_insert_with(|| names.collect());
                if defined.insert(key(name))
                    && let Some(definition) = self.definition(line.claim, true)
                {
                    self.transcript.definitions.push(definition);
                    *place = Place::Nothing;
                }
            }
        }
    }

    /// A premise without a proof cites the piece that derives it. A root without one only repeats a line.
    fn cite_by_judgment(&mut self, roots: &[usize], places: &mut [Place]) {
        let lines = &self.transcript.lines;
        let mut derived: FxHashMap<String, usize> = FxHashMap::default();
        for &root in roots.iter().filter(|&&root| !lines[root].is_bare()) {
            let known = derived.entry(squeezed(lines[root].claim)).or_insert(root);
            if lines[*known].premises.is_empty() {
                *known = root;
            }
        }
        for &root in
            roots.iter().filter(|&&root| lines[root].premises.is_empty() && !lines[root].fails)
        {
            let rule = |line: usize| {
                if let Reason::Rule(name) = lines[line].reason {
                    self.clues.rule_names.whole(name.words)
                } else {
                    None
                }
            };
            let other = derived.get(&squeezed(lines[root].claim)).filter(|&&other| other != root);
            if other.is_some_and(|&other| {
                lines[root].is_bare() || rule(root).is_some() && rule(root) == rule(other)
            }) {
                places[root] = Place::Nothing;
            }
        }
        let mut seen = FxHashSet::default();
        let inside = roots.iter().flat_map(|&root| {
            self.leaves(root, &mut seen).into_iter().map(move |leaf| (root, leaf))
        });
        let cites =
            inside.filter(|&(_, leaf)| lines[leaf].is_bare() && places[leaf] == Place::Itself);
        let cites = cites.filter_map(|(root, leaf)| {
            Some((
                leaf,
                *derived.get(&squeezed(lines[leaf].claim)).filter(|&&piece| piece != root)?,
            ))
        });
        for (leaf, piece) in cites.collect::<Vec<_>>() {
            self.replace(leaf, piece, places);
        }
    }

    /// The lines above a piece that have no premises. Citations by number may lead to one twice.
    fn leaves(&self, piece: usize, seen: &mut FxHashSet<usize>) -> Vec<usize> {
        let (mut pending, mut leaves) = (vec![piece], Vec::new());
        while let Some(line) = pending.pop() {
            let premises = &self.transcript.lines[line].premises;
            leaves.extend(premises.is_empty().then_some(line));
            pending.extend(premises.iter().filter(|&&premise| seen.insert(premise)));
        }
        leaves
    }

    /// Makes a tree of all that a root leads to, with a copy of what is cited again. Gives its size.
    fn unfold(
        &mut self,
        root: usize,
        places: &[Place],
        visits: &mut Vec<Visit>,
    ) -> Result<usize, Diagnostic> {
        let (transcript, mut open, mut size) = (&mut self.transcript, vec![(root, 0)], 1);
        visits[root] = Visit::Begun;
        while let Some((line, position)) = open.last_mut() {
            let line = *line;
            let Some(&written) = transcript.lines[line].premises.get(*position) else {
                visits[line] = Visit::Done;
                open.pop();
                continue;
            };
            let mut premise = match places.get(written) {
                Some(Place::Nothing) => {
                    transcript.lines[line].premises.remove(*position);
                    continue;
                }
                Some(&Place::Piece(piece)) => piece as usize,
                Some(Place::Itself) | None => written,
            };
            match visits[premise] {
                Visit::Begun => {
                    let span = transcript.lines[if written == premise { line } else { written }]
                        .reason_span();
                    return Err(transcript.malformed(span, "this step rests on itself"));
                }
                Visit::Done => {
                    premise = transcript.add(transcript.lines[premise].clone())?;
                    visits.push(Visit::Begun);
                }
                Visit::Due => visits[premise] = Visit::Begun,
            }
            transcript.lines[line].premises[*position] = premise;
            (*position, size) = (*position + 1, size + 1);
            open.push((premise, 0));
        }
        Ok(size)
    }
}
