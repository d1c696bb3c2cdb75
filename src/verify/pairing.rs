//! Says which written line is meant for which premise of a rule, and guesses the rule's choices.
//!
//! Nothing here is trusted: the kernel checks each pair, and each line that is left over.

use std::rc::Rc;

use super::instance::Instance;
use super::phrases::Phrases;
use super::terms::Terms;
use crate::grammar::{Comparison, Condition, Pattern, Shape};
use crate::rules::Claim;
use crate::term::{Constructor, Term};
use crate::text::Span;

/// A line whose text has been read.
pub(super) struct Premise<'a> {
    pub line: usize,
    pub content: Content<'a>,
}

pub(super) enum Content<'a> {
    /// Its readings, of which there is at least one.
    Judgment(Vec<Stated<'a>>),
    /// Its readings, whose operations are not applied.
    Condition(Rc<[Pattern]>),
    Unreadable,
}

/// One reading of a judgment.
#[derive(Clone)]
pub(super) struct Stated<'a> {
    pub line: usize,
    pub form: Constructor,
    pub slots: Vec<Term<'a>>,
    /// Where each slot is written.
    pub spans: Vec<Span>,
}

impl<'a> Premise<'a> {
    /// The reading as a judgment of this form.
    pub fn stated(&self, form: Constructor) -> Option<&Stated<'a>> {
        let Content::Judgment(readings) = &self.content else { return None };
        readings.iter().find(|it| it.form == form)
    }

    pub fn is_condition(&self) -> bool {
        matches!(self.content, Content::Condition(_))
    }

    /// The slots of each reading as this side condition.
    fn sides(&self, terms: &Terms<'_, 'a>, claim: &Claim) -> impl Iterator<Item = &[Pattern]> {
        let (grammar, wanted) = (terms.grammar, terms.grammar.condition(claim.form));
        let readings = if let Content::Condition(it) = &self.content { &it[..] } else { &[] };
        let is_wanted = move |it: &&Pattern| {
            wanted.is_some() && it.head().is_some_and(|it| grammar.condition(it) == wanted)
        };
        readings.iter().filter(is_wanted).map(Pattern::children)
    }

    /// Whether it is the same kind of side condition as `claim`.
    pub fn resembles(&self, terms: &Terms<'_, 'a>, claim: &Claim) -> bool {
        self.sides(terms, claim).next().is_some()
    }
}

/// Takes out of `written` the line for each judgment among the rule's premises. They may be in any
/// order, so those that speak of the right phrase are paired first.
pub(super) fn judgments<'a>(
    terms: &mut Terms<'_, 'a>,
    instance: &Instance<'a>,
    written: &mut Vec<Premise<'a>>,
) -> Vec<Option<Premise<'a>>> {
    let claims = &instance.rule.premises;
    let mut paired: Vec<Option<Premise>> = claims.iter().map(|_| None).collect();
    for round in [Likeness::Phrase, Likeness::Form, Likeness::Any] {
        for (claim, partner) in claims.iter().zip(&mut paired) {
            if partner.is_none() && terms.grammar.judgment(claim.form).is_some() {
                let is_like = |it: &Premise<'a>| round.holds(terms, instance, claim, it);
                *partner = written.iter().position(is_like).map(|it| written.remove(it));
            }
        }
    }
    paired
}

#[derive(Clone, Copy)]
enum Likeness {
    Phrase,
    Form,
    Any,
}

impl Likeness {
    fn holds<'a>(
        self,
        terms: &mut Terms<'_, 'a>,
        instance: &Instance<'a>,
        claim: &Claim,
        written: &Premise<'a>,
    ) -> bool {
        match (self, written.stated(claim.form)) {
            (Likeness::Any, _) => !written.is_condition(),
            (_, None) => false,
            (Likeness::Form, Some(_)) => true,
            (Likeness::Phrase, Some(stated)) => claim.inputs.iter().all(|&slot| {
                let known = instance.peek(terms, &claim.slots[slot]);
                let phrase = known.filter(|it| it.context().is_none());
                phrase.is_none_or(|it| terms.reads_as(&stated.slots[slot], &it))
            }),
        }
    }
}

/// Guesses the rule's choices from its judgments, then from the side conditions among `rest`.
pub(super) fn guess<'a>(
    (terms, phrases): (&mut Terms<'_, 'a>, &Phrases<'_, 'a>),
    instance: &mut Instance<'a>,
    conclusion: &Stated<'a>,
    paired: &[Option<Premise<'a>>],
    rest: &[Premise<'a>],
) {
    let rule = instance.rule;
    let premises = rule.premises.iter().zip(paired);
    let judgments =
        premises.filter_map(|(claim, it)| Some((claim, it.as_ref()?.stated(claim.form)?)));
    for (claim, stated) in judgments.chain([(&rule.conclusion, conclusion)]) {
        for (pattern, written) in claim.slots.iter().zip(&stated.slots) {
            instance.guess(terms, pattern, written);
        }
    }
    instance.spread_guesses(terms);
    let mut rest: Vec<&Premise> = rest.iter().collect();
    for claim in &rule.premises {
        let Some(found) = rest.iter().position(|it| it.resembles(terms, claim)) else { continue };
        let sides = rest.remove(found).sides(terms, claim).next().unwrap_or_default();
        for (pattern, side) in claim.slots.iter().zip(sides) {
            if let Ok(written) = phrases.term(terms, side) {
                instance.guess(terms, pattern, &written);
            }
        }
    }
    instance.spread_guesses(terms);
}

/// Whether a line states a side condition of the rule. An equation may be written either way round.
pub(super) fn states<'a>(
    (terms, phrases): (&mut Terms<'_, 'a>, &Phrases<'_, 'a>),
    instance: &mut Instance<'a>,
    claim: &Claim,
    written: &Premise<'a>,
) -> bool {
    let is_symmetric = matches!(
        terms.grammar.condition(claim.form),
        Some(Condition::Compare(Comparison::EQUAL | Comparison::UNEQUAL))
    );
    let readings: Vec<&[Pattern]> = written.sides(terms, claim).collect();
    let mut agree = |(own, side)| agrees((terms, phrases), instance, own, side);
    readings.into_iter().any(|sides| {
        claim.slots.iter().zip(sides).all(&mut agree)
            || is_symmetric && claim.slots.iter().zip(sides.iter().rev()).all(&mut agree)
    })
}

/// An operation may be written with its operands, as in `⟦1 + 2⟧`, or as its result.
fn agrees<'a>(
    (terms, phrases): (&mut Terms<'_, 'a>, &Phrases<'_, 'a>),
    instance: &mut Instance<'a>,
    own: &Pattern,
    written: &Pattern,
) -> bool {
    if let Shape::Node(head, children) = &own.shape
        && written.head() == Some(*head)
        && (children.iter().zip(written.children()))
            .all(|(own, written)| agrees((terms, phrases), instance, own, written))
    {
        return true;
    }
    if phrases.term(terms, written).is_ok_and(|it| instance.expect(terms, own, &it).is_ok()) {
        return true;
    }
    // In ASCII, `[[1 + 2]]` may have been read as a list of lists.
    let written = written.quote(&|name| phrases.meaning(name).unwrap_or(Term::ERROR));
    terms.reads_as(&written, &instance.bindings.quote(own))
}
