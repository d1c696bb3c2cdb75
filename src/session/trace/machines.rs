//! Tells whether a configuration of several parts, such as `⟨κ, v⟩`, has work left.

use super::ends::is_leaf;
use crate::core::grammar::{Grammar, Pattern, SortId, Symbol};
use crate::core::rules::{Reduction, RuleSet};
use crate::core::term::{Constructor, Term};
use crate::engine::stepper::Traversal;

/// A part of a configuration that is a constant with frames on it.
struct Stack {
    is_empty: bool,
    /// Whether a rule takes a frame from it there.
    is_popped: bool,
    /// Whether a rule names its root there.
    is_named: bool,
}

/// Whether a configuration with no step is stuck, whatever its phrase is.
pub(super) fn has_work_left(rules: &RuleSet, traversal: &Traversal, last: &Term<'_>) -> bool {
    let (grammar, reduction) = (&rules.grammar, &traversal.reduction);
    if last.head() != reduction.form {
        return false;
    }
    let (head, mut stacks) = (reduction.phrase(last).head(), stacks(rules, traversal, last));
    let is_machine = !stacks.is_empty();
    stacks.retain(|stack| stack.is_popped);
    let has_rule = |head: Constructor| traversal.has_rule_for(rules, head);
    let is_phrase = |head: Constructor| grammar.has(reduction.sort(grammar), head);
    let is_pending = !stacks.is_empty() && stacks.iter().all(|stack| !stack.is_empty);
    if !is_phrase(head) {
        let is_done = stacks.iter().all(|stack| stack.is_empty && !stack.is_named);
        return has_rule(head) && (stacks.is_empty() || !is_done);
    }
    // A machine that returns in a form of its own has a rule for each phrase.
    let mut forms = grammar.members(grammar.production(reduction.form).slots[reduction.subject]);
    match has_rule(head) {
        true => is_pending,
        false => is_machine && forms.any(|form| !is_phrase(form) && has_rule(form)),
    }
}

fn stacks(rules: &RuleSet, traversal: &Traversal, last: &Term<'_>) -> Vec<Stack> {
    let (grammar, reduction) = (&rules.grammar, &traversal.reduction);
    let slots = |head: Constructor| &grammar.production(head).slots;
    let subject = last.child(reduction.subject);
    let is_tuple = !slots(subject.head()).iter().any(|&slot| grammar.has(slot, subject.head()));
    let (whole, places) = match is_tuple && reduction.given.len() == 1 {
        true => (&subject, Vec::from_iter(0..slots(subject.head()).len())),
        false => (last, reduction.given.clone()),
    };
    let steps = rules.reachable(reduction.judgment).into_iter().filter(|&own| {
        traversal.is_step(own) && slots(rules.judgments[own].form) == slots(reduction.form)
    });
    let conclusions = steps.flat_map(|own| rules.rules_of(own)).map(|rule| &rule.clause.conclusion);
    let patterns: Vec<&[Pattern]> = conclusions
        .filter_map(|own| match &own[reduction.subject] {
            _ if whole.head() == reduction.form => Some(&own[..]),
            subject => (subject.head() == Some(whole.head())).then(|| subject.children()),
        })
        .collect();
    let stack = |place: usize| {
        let (sort, part) = (slots(whole.head())[place], whole.child(place));
        let named = || patterns.iter().filter_map(|own| own[place].head());
        let grows = |head: Constructor| slots(head).contains(&sort);
        let is_bottom = |head: Constructor| !is_leaf(head) && slots(head).is_empty();
        (sort != reduction.sort(grammar)
            && !grammar.is_map(sort)
            && grammar.members(sort).any(grows)
            && grammar.members(sort).all(|head| grows(head) || is_bottom(head)))
        .then(|| Stack {
            is_empty: is_bottom(part.head()),
            is_popped: named().any(grows),
            is_named: named().any(|head| head == part.head()),
        })
    };
    places.into_iter().filter_map(stack).collect()
}

/// A token or a term, in the order that a configuration is written.
enum Piece<'a> {
    Token(Symbol),
    Term(Term<'a>),
}

/// Whether a configuration is written as a production is, whose `halt` may be a slot of its own.
pub(super) fn is_written_as<'a>(
    (grammar, reduction): (&Grammar, &Reduction),
    last: &Term<'a>,
    form: Constructor,
    is_of: &mut dyn FnMut(&Term<'a>, SortId) -> bool,
) -> bool {
    let pieces = |term: &Term<'a>| {
        let parts = &grammar.production(term.head()).parts;
        let end = if term.head() == reduction.form { reduction.arrow.start } else { parts.len() };
        let (mut children, mut pieces) = (term.children(), Vec::new());
        for part in &parts[..end] {
            let child = part.symbol.slot().and_then(|_| children.next());
            pieces.push(child.map_or(Piece::Token(part.symbol), Piece::Term));
        }
        pieces.into_iter().rev().collect::<Vec<_>>()
    };
    let mut pending = pieces(last);
    let production = grammar.production(form);
    let mut sorts = production.slots.iter();
    let is_next = |symbol: Symbol| {
        let sort = symbol.slot().and_then(|_| sorts.next());
        loop {
            match pending.pop() {
                Some(Piece::Token(token)) => return token == symbol,
                Some(Piece::Term(term)) if sort.is_some_and(|&sort| is_of(&term, sort)) => {
                    return true;
                }
                Some(Piece::Term(term)) if term.context().is_none() && !is_leaf(term.head()) => {
                    pending.extend(pieces(&term));
                }
                _ => return false,
            }
        }
    };
    production.parts.iter().map(|part| part.symbol).all(is_next) && pending.is_empty()
}
