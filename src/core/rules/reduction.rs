//! Judgments that lead from one configuration to the next, such as `t | μ ⟶ t′ | μ′`.
//!
//! A *configuration* is a goal of such a judgment, with `?` for what a step gives. Any other term
//! in its place is final, as a state is beside `⟨S, s⟩`.

use std::ops::Range;

use super::{Claim, Kind, Rule, RuleSet};
use crate::core::grammar::{Grammar, Part, Pattern, Role, SortId, Symbol};
use crate::core::term::{Constructor, Term};

/// What each slot of such a judgment is for.
#[derive(Clone, Debug)]
pub(crate) struct Reduction {
    pub judgment: usize,
    pub form: Constructor,
    pub subject: usize,
    /// The slots that a configuration fills.
    pub given: Vec<usize>,
    next: Next,
    /// The slots that say what a step does, as the `α` of `P -α→ P′`.
    pub labels: Vec<usize>,
    /// The parts of the form that stand between the two configurations.
    pub arrow: Range<usize>,
    /// If the subject is itself a configuration such as `⟨S, s⟩`: its production, and the slot of
    /// the phrase.
    pub wrapper: Option<(Constructor, usize)>,
}

/// Where a step gives the next configuration.
#[derive(Clone, Debug)]
enum Next {
    /// Each input that changes, with the output that takes its place.
    Slots(Vec<(usize, usize)>),
    /// In one output, where this production holds all the inputs.
    Packed(usize, Constructor),
}

impl Reduction {
    /// The reduction that a judgment is, if it gives a term that it can take again.
    pub fn of(rules: &RuleSet, index: usize) -> Option<Self> {
        let (grammar, judgment) = (&rules.grammar, &rules.judgments[index]);
        let subject = judgment.subject.filter(|_| judgment.kind == Kind::Declared)?;
        let form = grammar.production(judgment.form);
        let (sorts, parts) = (&form.slots, &form.parts);
        let places: Vec<usize> =
            (0..parts.len()).filter(|&place| parts[place].symbol.slot().is_some()).collect();
        let is_one_of = |part: &Part, tokens: &[&str]| {
            part.symbol.token().is_some_and(|token| tokens.contains(&&*grammar.token(token).text))
        };
        let start = (places[subject]..parts.len()).find(|&place| {
            matches!(parts[place].symbol, Symbol::Token(_))
                && !is_one_of(&parts[place], &[",", ";", "|", "/", "⟩", ")", "]", "}"])
                && (parts[place].spaced || !is_one_of(&parts[place], &[">"]))
        })?;
        let first = places.iter().position(|&place| place > start)?;
        let mut given: Vec<usize> = (0..first).collect();
        if judgment.outputs.iter().any(|&slot| slot < first) {
            return None;
        }
        let mut outputs = judgment.outputs.clone();
        let changes = given.iter().rev().filter_map(|&input| {
            let fits = |&output: &usize| {
                grammar.is_subsort(sorts[input], sorts[output])
                    && (input == subject || sorts[input] == sorts[output])
            };
            Some((input, outputs.remove(outputs.iter().rposition(fits)?)))
        });
        let changes: Vec<_> = changes.collect();
        let (next, targets) = if changes.iter().any(|&(input, _)| input == subject) {
            let targets = changes.iter().map(|&(_, output)| output).collect();
            (Next::Slots(changes), targets)
        } else {
            let (output, head) = judgment.outputs.iter().find_map(|&output| {
                let mut heads = grammar.members(sorts[output]);
                let holds_all = |head: &Constructor| {
                    first > 1 && grammar.production(*head).slots == sorts[..first]
                };
                Some((output, heads.find(holds_all)?))
            })?;
            (Next::Packed(output, head), vec![output])
        };
        let target = *targets.iter().min()?;
        given.extend(judgment.inputs.iter().filter(|&&slot| slot > target));
        let is_label = |slot: &usize| !given.contains(slot) && !targets.contains(slot);
        let labels = (0..sorts.len()).filter(is_label).collect();
        let end = (start + 1..=places[target]).rev().find(|&place| parts[place].spaced);
        let (arrow, wrapper) =
            (start..end.unwrap_or(places[target]), wrapper(grammar, sorts[subject]));
        Some(Self {
            judgment: index,
            form: judgment.form,
            subject,
            given,
            next,
            labels,
            arrow,
            wrapper,
        })
    }

    /// For each judgment, the reduction that it is if that takes one step at a time.
    pub fn one_step(rules: &RuleSet) -> Vec<Option<Self>> {
        let all: Vec<_> = (0..rules.judgments.len()).map(|index| Self::of(rules, index)).collect();
        let is_one_step = |own: &Self| {
            !rules
                .rules_of(own.judgment)
                .any(|rule| own.is_reflexive(rule) || chains(rules, &all, rule))
        };
        all.iter().map(|reduction| reduction.clone().filter(is_one_step)).collect()
    }

    /// Whether a rule leaves any term of some sort as it is, as `t →* t` and `v ⇓ v` do.
    fn is_reflexive(&self, rule: &Rule) -> bool {
        let slots = &rule.conclusion.slots;
        let stays = |&(input, output): &(usize, usize)| slots[input] == slots[output];
        slots[self.subject].variable().is_some()
            && self.labels.is_empty()
            && matches!(&self.next, Next::Slots(changes) if changes.iter().all(stays))
    }

    /// The configuration that has these terms in its given slots.
    pub fn configuration<'a>(&self, terms: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        let targets = if let Next::Slots(changes) = &self.next { changes.len() } else { 1 };
        let mut slots = vec![Term::ERROR; self.given.len() + self.labels.len() + targets];
        self.given.iter().zip(terms).for_each(|(&slot, term)| slots[slot] = term);
        Term::build(self.form, slots)
    }

    /// The configuration that a derived judgment starts from.
    pub fn source<'a>(&self, judgment: &Term<'a>) -> Term<'a> {
        self.configuration(self.given.iter().map(|&slot| judgment.child(slot)))
    }

    /// The terms of a configuration that are written before the arrow.
    pub fn written<'a>(&self, configuration: &Term<'a>) -> impl Iterator<Item = Term<'a>> {
        let before_arrow = (0..).zip(&self.given).take_while(|&(place, &slot)| place == slot);
        before_arrow.map(|(slot, _)| configuration.child(slot))
    }

    /// If every program of a sort is put together from just what a configuration has, as a class
    /// table and a term are: its slot for each given one.
    pub fn parts_of(&self, grammar: &Grammar, programs: SortId) -> Option<Vec<usize>> {
        let [head] = Vec::from_iter(grammar.members(programs))[..] else { return None };
        let (parts, sorts) =
            (&grammar.production(head).slots, &grammar.production(self.form).slots);
        let slots = self.given.iter().map(|&slot| parts.iter().position(|&own| own == sorts[slot]));
        (parts.len() == self.given.len()).then(|| slots.collect())?
    }

    /// Whether it can start from the programs of a sort.
    pub fn takes(&self, grammar: &Grammar, programs: SortId) -> bool {
        grammar.is_subsort(programs, self.sort(grammar))
            || self.parts_of(grammar, programs).is_some()
    }

    /// The configuration, or the final term, that it leads to.
    pub fn target<'a>(&self, judgment: &Term<'a>) -> Term<'a> {
        let next = |slot: usize| match &self.next {
            Next::Slots(changes) => {
                let change = changes.iter().find(|(input, _)| *input == slot);
                judgment.child(change.map_or(slot, |&(_, output)| output))
            }
            Next::Packed(output, _) if slot < judgment.child(*output).arity() => {
                judgment.child(*output).child(slot)
            }
            Next::Packed(..) => judgment.child(slot),
        };
        match self.next {
            Next::Packed(output, head) if judgment.child(output).head() != head => {
                judgment.child(output)
            }
            _ => self.configuration(self.given.iter().map(|&slot| next(slot))),
        }
    }

    /// Whether only a term that is no configuration is final.
    pub fn is_packed(&self) -> bool {
        matches!(self.next, Next::Packed(..))
    }

    /// The output that takes the subject's place, if there is one.
    pub fn result(&self) -> Option<usize> {
        let Next::Slots(changes) = &self.next else { return None };
        changes.iter().find(|(input, _)| *input == self.subject).map(|&(_, output)| output)
    }

    /// The phrase of a configuration, in which its redex is.
    pub fn phrase<'a>(&self, configuration: &Term<'a>) -> Term<'a> {
        let subject = configuration.child(self.subject);
        match self.wrapper {
            Some((head, slot)) if subject.head() == head => subject.child(slot),
            _ => subject,
        }
    }

    /// The same among the patterns of a rule.
    pub fn phrase_pattern<'p>(&self, slots: &'p [Pattern]) -> &'p Pattern {
        match (self.wrapper, &slots[self.subject]) {
            (Some((head, slot)), subject) if subject.head() == Some(head) => {
                &subject.children()[slot]
            }
            (_, subject) => subject,
        }
    }

    /// The sort of that phrase.
    pub fn sort(&self, grammar: &Grammar) -> SortId {
        let (head, slot) = self.wrapper.unwrap_or((self.form, self.subject));
        grammar.production(head).slots[slot]
    }
}

impl RuleSet {
    /// Whether a form is that of a judgment which takes a term, and gives each context and phrase
    /// that make it.
    pub(crate) fn splits(&self, form: Constructor) -> bool {
        let grammar = &self.grammar;
        self.judgment(form).is_some_and(|own| {
            own.kind == Kind::Auxiliary
                && own.outputs == [1, 2]
                && (grammar.members(grammar.production(form).slots[1]))
                    .any(|head| grammar.production(head).frame.is_some())
        })
    }
}

/// The production by which a sort that never nests pairs a phrase with a store.
fn wrapper(grammar: &Grammar, sort: SortId) -> Option<(Constructor, usize)> {
    let slots = |head: Constructor| &grammar.production(head).slots;
    let nests = |head| slots(head).iter().any(|&slot| grammar.has(slot, head));
    let head = grammar.members(sort).find(|&head| {
        *grammar.role(head) == Role::Node && slots(head).iter().any(|&slot| grammar.is_map(slot))
    })?;
    let phrase = slots(head).iter().position(|&slot| !grammar.is_map(slot))?;
    (!grammar.members(sort).any(nests)).then_some((head, phrase))
}

/// Whether a rule takes a step from where another has led, one of them by its own judgment.
fn chains(rules: &RuleSet, reductions: &[Option<Reduction>], rule: &Rule) -> bool {
    let is_step = |premise: &&Claim| {
        rules.grammar.judgment(premise.form).is_some_and(|index| reductions[index].is_some())
    };
    let steps: Vec<&Claim> = rule.premises.iter().filter(is_step).collect();
    steps.iter().enumerate().any(|(index, later)| {
        let subject = rules.judgment(later.form).and_then(|judgment| judgment.subject);
        steps[..index].iter().any(|earlier| {
            let mut given = earlier.output_patterns().flat_map(Pattern::variables);
            [earlier.form, later.form].contains(&rule.conclusion.form)
                && subject.is_some_and(|slot| {
                    given.any(|own| later.slots[slot].variables().any(|used| used == own))
                })
        })
    })
}
