//! Reads off a reduction's rules what can be done at one node of a term: contract it, or go into a
//! child, by a congruence rule or by a frame of an evaluation context.
//!
//! Invariant: the moves give exactly the steps that the rules do. They are in the rules' order,
//! but that the rules for one context are tried together, at each of its holes in turn, and those
//! that split a term in any other way come last.

use std::rc::Rc;

use super::clauses::{congruence, in_context, is_identity, is_shallow, unfolded};
use crate::core::grammar::{Frame, Pattern, SortId};
use crate::core::rules::{Clause, Reduction, RuleId, RuleSet};
use crate::core::term::{Constructor, Term};

/// One thing to try at a node.
#[derive(Clone)]
pub(super) struct Move {
    /// The root of the phrases that it is for, if that is one.
    pub head: Option<Constructor>,
    pub test: Test,
    /// The child that it goes into, and the list of moves that holds there.
    pub inwards: Option<(usize, usize)>,
    /// Whether it can mismatch only for constructors and sorts in the subject.
    pub is_shallow: bool,
    /// Whether an earlier move goes into the same child for other steps.
    pub is_contested: bool,
    /// A rule that a step by this move uses, beside those that are run for it.
    pub serves: Option<RuleId>,
}

#[derive(Clone)]
pub(super) enum Test {
    /// A rule, as the clause that it is at this node.
    Rule(RuleId, Rc<Clause>),
    /// The sorts that a frame asks of some children.
    Sorts(Vec<(usize, SortId)>),
}

pub(super) struct Moves {
    /// The first holds at the root.
    pub lists: Vec<Vec<Move>>,
    /// How far below a node its moves look.
    pub reach: usize,
}

/// The moves for one rule, or for all that are about the hole of one sort of contexts.
struct Group {
    context: Option<SortId>,
    moves: Vec<Move>,
    /// The rule by which any step may be taken in the hole.
    closure: Option<RuleId>,
}

/// A place in a group's contexts: the sorts that are still to be gone through, the next one last.
/// `None` is for the root.
type Place = Option<(usize, Vec<SortId>)>;

struct Builder<'b> {
    rules: &'b RuleSet,
    groups: Vec<Group>,
    /// Where each list holds.
    places: Vec<Place>,
}

/// Contexts that are composed more deeply than this may have places without end.
const MOST_COMPOSED: usize = 4;

impl Moves {
    pub fn new(rules: &RuleSet, reduction: &Reduction) -> Self {
        let lists = Builder::new(rules, reduction, true).lists();
        let lists = lists.or_else(|| Builder::new(rules, reduction, false).lists());
        let lists: Vec<Vec<Move>> = lists.unwrap_or_default();
        let reaches = lists.iter().flatten().map(|own| match &own.test {
            Test::Rule(_, clause) => depth(&clause.conclusion[reduction.subject]),
            Test::Sorts(_) => 1,
        });
        Self { reach: reaches.max().unwrap_or(0), lists }
    }
}

impl<'b> Builder<'b> {
    fn new(rules: &'b RuleSet, reduction: &Reduction, enters_contexts: bool) -> Self {
        let mut groups: Vec<Group> = Vec::new();
        for &id in &rules.judgments[reduction.judgment].rules {
            let rule = rules.rule(id);
            let is_alone = enters_contexts && rule.unless.is_empty() && rule.after.is_empty();
            let inner = is_alone.then(|| in_context(rules, reduction, &rule.clause)).flatten();
            let context = inner.as_ref().map(|(sort, _)| *sort);
            let clause = inner.map_or_else(|| rule.clause.clone(), |(_, clause)| clause);
            let known = groups.iter().position(|own| context.is_some() && own.context == context);
            let index = known.unwrap_or_else(|| {
                groups.push(Group { context, moves: Vec::new(), closure: None });
                groups.len() - 1
            });
            let group = &mut groups[index];
            if context.is_some() && is_identity(&rules.grammar, reduction, &clause) {
                group.closure = Some(id);
            } else if let Some(all) =
                is_alone.then(|| unfolded(rules, reduction, &clause)).flatten()
            {
                let own = all.into_iter().map(|own| Move::of(rules, reduction, own));
                group.moves.extend(own.map(|own| Move { serves: Some(id), ..own }));
            } else {
                group.moves.push(Move::of(rules, reduction, (id, clause)));
            }
        }
        Self { rules, groups, places: vec![None] }
    }

    fn lists(mut self) -> Option<Vec<Vec<Move>>> {
        let mut lists = Vec::new();
        while let Some(place) = self.places.get(lists.len()).cloned() {
            let mut list = Vec::new();
            self.add(place, &mut list, &mut Vec::new())?;
            // Such a rule looks at any depth, so no frame that comes after it could be kept.
            list.sort_by_key(
                |own| matches!(&own.test, Test::Rule(_, own) if splits(self.rules, own)),
            );
            for index in 0..list.len() {
                let Move { head, inwards, .. } = list[index];
                list[index].is_contested = list[..index].iter().any(|earlier: &Move| {
                    let both = earlier.inwards.zip(inwards).filter(|_| earlier.head == head);
                    both.is_some_and(|(one, other)| one.0 == other.0 && one.1 != other.1)
                });
            }
            lists.push(list);
        }
        Some(lists)
    }

    /// Adds the moves that hold at a place, unless it has been `seen`.
    fn add(&mut self, place: Place, list: &mut Vec<Move>, seen: &mut Vec<Place>) -> Option<()> {
        if seen.contains(&place) {
            return Some(());
        }
        seen.push(place.clone());
        let Some((index, mut sorts)) = place else {
            return (0..self.groups.len()).try_for_each(|index| {
                self.add(Some((index, Vec::from_iter(self.groups[index].context))), list, seen)
            });
        };
        let (grammar, serves) = (&self.rules.grammar, self.groups[index].closure);
        let Some(sort) = sorts.pop() else {
            list.extend(self.groups[index].moves.iter().cloned());
            return if serves.is_some() { self.add(None, list, seen) } else { Some(()) };
        };
        let mut forms =
            Vec::from_iter(grammar.forms(sort).map(|form| (form, grammar.production(form))));
        forms.sort_by_key(|(form, _)| *form);
        let then = |next: &[SortId]| Some((index, [&sorts[..], next].concat()));
        (sorts.len() < MOST_COMPOSED).then_some(())?;
        for (_, form) in &forms {
            match form.frame? {
                Frame::Hole => self.add(then(&[]), list, seen)?,
                // `E ::= □ | E[F]` has the same contexts as `E ::= □ | F[E]`.
                Frame::Composition
                    if form.slots[0] == sort
                        && forms.len() == 2
                        && forms.iter().any(|(_, own)| own.frame == Some(Frame::Hole)) =>
                {
                    self.add(then(&form.slots), list, seen)?
                }
                Frame::Composition => {
                    self.add(then(&[form.slots[1], form.slots[0]]), list, seen)?
                }
                Frame::Around(head, slot) => {
                    let (arity, mut others) =
                        (grammar.production(head).slots.len(), form.slots.clone());
                    let inner = (others.len() == arity).then(|| others.remove(slot));
                    let inner = self.list_for(then(inner.as_slice()));
                    list.push(Move {
                        head: Some(grammar.widened(head)),
                        test: Test::Sorts(
                            (0..arity).filter(|&own| own != slot).zip(others).collect(),
                        ),
                        inwards: Some((slot, inner)),
                        is_shallow: true,
                        is_contested: false,
                        serves,
                    });
                }
            }
        }
        Some(())
    }

    fn list_for(&mut self, place: Place) -> usize {
        self.places.iter().position(|known| *known == place).unwrap_or_else(|| {
            self.places.push(place);
            self.places.len() - 1
        })
    }
}

impl Move {
    pub fn is_for(&self, part: &Term<'_>) -> bool {
        self.head.is_none_or(|head| head == part.head())
    }

    fn of(rules: &RuleSet, reduction: &Reduction, (id, clause): (RuleId, Clause)) -> Self {
        let (rule, clause_of) = (rules.rule(id), |rival: RuleId| &rules.rule(rival).clause);
        let earlier = rules.judgments[rule.judgment].rules.iter().take_while(|&&own| own != id);
        let earlier = Vec::from_iter(earlier.filter(|&&own| !splits(rules, clause_of(own))));
        // A rule that has been tried before is known to have failed.
        let is_shallow = rule.after.iter().all(|rival| earlier.contains(&rival))
            && rule.unless.iter().all(|&rival| is_shallow(reduction, clause_of(rival)))
            && is_shallow(reduction, &clause);
        let hole = congruence(&rules.grammar, reduction, &clause).filter(|_| is_shallow);
        Self {
            head: clause.conclusion[reduction.subject].head(),
            test: Test::Rule(id, Rc::new(clause)),
            inwards: hole.map(|slot| (slot, 0)),
            is_shallow,
            is_contested: false,
            serves: hole.map(|_| id),
        }
    }
}

fn splits(rules: &RuleSet, clause: &Clause) -> bool {
    clause.steps.iter().any(|step| rules.splits(step.head))
}

fn depth(pattern: &Pattern) -> usize {
    pattern.children().iter().map(|child| depth(child) + 1).max().unwrap_or(0)
}
