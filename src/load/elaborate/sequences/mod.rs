//! Elaborates `t₁, …, tₙ`, `t̄` and `tⱼ`.
//!
//! A *family* is all the `tᵢ` of one sequence. It has no value of its own: it lives in the list that
//! it was first matched against, its *source*. Whatever needs families is a traversal of their sources
//! side by side, in which one metavariable, the family's *element*, stands for the item at hand.

mod lists;
mod picks;
mod premises;
mod segments;
mod traversal;

use rustc_hash::FxHashMap;

use self::picks::Pick;
use self::segments::{Repeated, Segment, shifted};
use super::Elaborator;
use crate::core::grammar::{Pattern, Variable};
use crate::core::rules::Claim;
use crate::core::term::Constructor;
use crate::text::Diagnostic;
use crate::text::indices::Indexed;

const CODE: &str = "sequence";

/// What is known of one rule's sequences.
#[derive(Clone, Default)]
pub(super) struct Sequences {
    /// How many metavariables the rule is written with.
    written: usize,
    families: Vec<Family>,
    /// The element that each metavariable at the end of an ellipsis, or with an overbar, is read as.
    elements: FxHashMap<Variable, Variable>,
    sources: Vec<Source>,
    /// Those that are yet to be made.
    picks: Vec<Pick>,
    /// Whether the rule is an auxiliary one.
    is_inner: bool,
    /// The sequences that the conclusion gives, each with the `Cons` of its list.
    results: Vec<(Pattern, Constructor)>,
    /// The constructors of the lists that no grammar has.
    hidden: Option<Cells>,
}

#[derive(Clone)]
struct Family {
    stem: Indexed,
    /// Its range, unless that is all of `1…n`.
    part: Option<Range>,
    /// The index of its last item, unless it has only been written with an overbar.
    last: Option<String>,
    element: Variable,
}

/// The first index and the last, such as `1` and `j-1`.
type Range = [String; 2];

/// A list whose items match a pattern of elements.
#[derive(Clone)]
struct Source {
    list: Pattern,
    cells: Cells,
    item: Pattern,
    range: Option<Range>,
}

#[derive(Clone, Copy, PartialEq)]
struct Cells {
    cons: Constructor,
    nil: Constructor,
}

impl Sequences {
    /// Whether a metavariable stands for items of a family that has a source.
    pub fn is_given(&self, variable: Variable) -> bool {
        self.elements.get(&variable).is_some_and(|&element| self.source(element).is_some())
    }

    /// What the auxiliary rule with this conclusion may pick from.
    pub fn passed_to(&self, conclusion: &Claim) -> Self {
        let mut inner = Self {
            is_inner: true,
            written: self.written,
            hidden: self.hidden,
            families: self.families.clone(),
            elements: self.elements.clone(),
            ..Self::default()
        };
        let is_passed = |source: &&Source| conclusion.slots.contains(&source.list);
        inner.sources.extend(self.sources.iter().filter(is_passed).cloned());
        inner.picks.extend(self.picks.iter().filter(|pick| pick.is_inner).cloned());
        inner
    }

    fn is_element(&self, variable: Variable) -> bool {
        self.families.iter().any(|family| family.element == variable)
    }

    fn source(&self, element: Variable) -> Option<&Source> {
        self.sources.iter().find(|source| source.item.variables().any(|own| own == element))
    }
}

impl Elaborator<'_, '_> {
    /// Finds the families and the picks of a written rule. It gives the premises, with `P₁  P₂ … Pₙ`
    /// as one.
    pub(super) fn survey(
        &mut self,
        premises: &[Claim],
        (conclusions, is_rule): (&[Claim], bool),
    ) -> Result<Vec<Claim>, Diagnostic> {
        if !self.grammar().has_sequences {
            return Ok(premises.to_vec());
        }
        self.sequences.written = self.metavariables.len();
        let conjuncts = Vec::from_iter(premises.iter().flat_map(|own| self.conjuncts(own)));
        let premises = self.merge_ranges(&conjuncts);
        let mut loose = Vec::new();
        for claim in premises.iter().chain(conclusions) {
            (self.place, self.position) = (claim.place.clone(), claim.origin.position);
            let mut own = Vec::new();
            let has_own_rules = self.survey_premise(claim, &mut own)?;
            loose.push((own, has_own_rules));
        }
        for mut conclusion in conclusions.iter().cloned() {
            if is_rule && self.barred(&conclusion.pattern())?.is_some() {
                return Err(self
                    .refuse(
                        &conclusion.pattern(),
                        "a rule has one conclusion, and not one for each item",
                    )
                    .with_help(
                        "write the overbar inside a phrase that has a sequence, or leave it out",
                    ));
            }
            self.orient(&mut conclusion);
            conclusion.output_patterns().try_for_each(|output| self.note_results(output))?;
        }
        self.refuse_mixed_ranges()?;
        self.find_picks(&loose);
        Ok(premises)
    }

    /// [`Elaborator::survey_pattern`] for a premise. It says whether the premise gets rules of its own.
    fn survey_premise(
        &mut self,
        claim: &Claim,
        loose: &mut Vec<Variable>,
    ) -> Result<bool, Diagnostic> {
        let premise = claim.pattern();
        let inner = match self.grammar().connective(&premise) {
            Some(_) => premise.children().to_vec(),
            None => match self.repeated_premise(claim)? {
                Some(Repeated { item, .. }) => vec![item],
                None => return self.survey_pattern(&premise, loose).map(|()| false),
            },
        };
        for part in &inner {
            match part.head().is_some_and(|head| self.grammar().is_premise(head)) {
                true => _ = self.survey_premise(&self.part(part), loose)?,
                false => self.survey_pattern(part, loose)?,
            }
        }
        Ok(true)
    }

    /// Replaces the metavariables of sequences, among those that a premise takes, by the lists that
    /// hold them. The premise's own rules find the rest of them.
    pub(super) fn pass_sequences(&self, premises: &[Pattern], variables: [&mut Vec<Pattern>; 2]) {
        let (sequences, [inputs, new]) = (&self.sequences, variables);
        let picks = || sequences.picks.iter().filter(|pick| pick.is_inner);
        let is_own = |variable| {
            sequences.elements.contains_key(&variable) || picks().any(|pick| pick.has(variable))
        };
        [&mut *inputs, new]
            .into_iter()
            .for_each(|all| all.retain(|own| !own.variables().any(is_own)));
        for variable in premises.iter().flat_map(Pattern::variables) {
            let picked = picks().filter(|pick| pick.has(variable)).flat_map(Pick::elements);
            let elements = picked.chain(sequences.elements.get(&variable).copied());
            for Source { list, .. } in elements.filter_map(|element| sequences.source(element)) {
                inputs.extend((!inputs.contains(list)).then(|| list.clone()));
            }
        }
    }

    /// The parts of a split sequence are families of their own, so nothing would tie them to the whole.
    fn refuse_mixed_ranges(&self) -> Result<(), Diagnostic> {
        let families = &self.sequences.families;
        let is_part_of = |own: &Family, whole: &Family| {
            let follows = |[first, _]: &Range| {
                whole.last.as_ref().is_some_and(|last| *first == shifted(last, 1))
            };
            own.stem == whole.stem
                && whole.part.is_none()
                && own.part.as_ref().is_some_and(|range| !follows(range))
        };
        let mixed = families.iter().find(|whole| families.iter().any(|own| is_part_of(own, whole)));
        mixed.map_or(Ok(()), |whole| {
            let message = format!(
                "the sequence of `{}` is whole in one place and split in another",
                whole.stem.at("i")
            );
            Err(Diagnostic::error(CODE, &self.name.1.source, self.name.1.span, message)
                .with_help("split it alike everywhere, or pick an item by its index alone"))
        })
    }

    fn note_results(&mut self, output: &Pattern) -> Result<(), Diagnostic> {
        let Some(list) = self.segments(output)? else {
            return output.children().iter().try_for_each(|child| self.note_results(child));
        };
        if let [Segment::Many(only)] = &list.segments[..] {
            self.sequences.results.push((only.item.clone(), list.cells.cons));
        }
        Ok(())
    }

    /// Notes the families of a pattern, and adds to `loose` each metavariable that is in no sequence.
    fn survey_pattern(
        &mut self,
        pattern: &Pattern,
        loose: &mut Vec<Variable>,
    ) -> Result<(), Diagnostic> {
        if let Some((base, Repeated { item, .. })) = self.extensions(pattern)? {
            loose.extend(item.variables());
            return self.survey_pattern(&base, loose);
        }
        let Some(list) = self.segments(pattern)? else {
            loose.extend(pattern.variable());
            return pattern
                .children()
                .iter()
                .try_for_each(|child| self.survey_pattern(child, loose));
        };
        let mut items = list.segments.iter().map(|segment| match segment {
            Segment::One(item) | Segment::Many(Repeated { item, .. }) => item,
        });
        items.try_for_each(|item| self.survey_pattern(item, loose))?;
        self.survey_pattern(&list.tail, loose)
    }

    fn name_of(&self, variable: Variable) -> &str {
        self.definitions.names.resolve(&self.metavariables[variable.index()].name)
    }

    /// The elements in a pattern, each once.
    fn elements_of(&self, pattern: &Pattern) -> Vec<Variable> {
        let (known, new) = self.known_and_new([pattern]);
        let all = known.iter().chain(&new).filter_map(Pattern::variable);
        all.filter(|&variable| self.sequences.is_element(variable)).collect()
    }

    fn refuse(&self, pattern: &Pattern, message: impl Into<String>) -> Diagnostic {
        let span = Some(pattern.span)
            .filter(|&span| self.place.span.contains(span))
            .unwrap_or(self.place.span);
        Diagnostic::error(CODE, &self.place.source, span, message)
    }

    pub(super) fn misplaced_sequence(&self, pattern: &Pattern) -> Diagnostic {
        self.refuse(pattern, "a sequence cannot stand here")
            .with_help("give it a premise of its own, outside any other sequence")
    }
}
