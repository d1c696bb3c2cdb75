//! Reads the `precedence` sections, and gives each operator its level.

use super::file::RuleFile;
use super::{fault, words};
use crate::core::grammar::{Associativity, Derived, Grammar, Precedence, Role, Symbol};
use crate::text::{Diagnostic, symbols};

const CODE: &str = "precedence";

/// One line: tokens and `@Label`s that bind equally tightly.
#[derive(Clone)]
struct Level<'s> {
    associativity: Associativity,
    operators: Vec<&'s str>,
}

impl Level<'_> {
    fn has(&self, operator: &str, prefix: bool) -> bool {
        self.operators.contains(&operator)
            && (operator.starts_with('@')
                || prefix == (self.associativity == Associativity::Prefix))
    }

    fn shares(&self, other: &Level<'_>) -> bool {
        let prefix = other.associativity == Associativity::Prefix;
        other.operators.iter().any(|operator| self.has(operator, prefix))
    }
}

pub(super) fn assign(grammar: &mut Grammar, files: &[RuleFile<'_>]) -> Result<(), Diagnostic> {
    let mut levels = Vec::new();
    for file in files {
        levels = merge(levels, read(grammar, file)?);
    }
    let find = |operator: &str, prefix: bool| {
        let index = levels.iter().position(|level| level.has(operator, prefix))?;
        Some(Precedence { level: index as u16 + 1, associativity: levels[index].associativity })
    };
    for constructor in grammar.constructors() {
        let production = grammar.production(constructor);
        let by_label =
            production.label.as_ref().and_then(|label| find(&format!("@{label}"), false));
        if matches!(production.role, Role::Cons { .. }) {
            grammar.productions[constructor.index()].item_bound =
                by_label.map(|precedence| precedence.level);
            continue;
        }
        let is_call = matches!(production.role, Role::Derived(Derived::Call(_)));
        if !(production.is_object() || is_call) || production.is_chain() {
            continue;
        }
        let symbols: Vec<Symbol> = production.symbols().collect();
        let is_operand = |sort| grammar.sort(sort).bare.contains(constructor.index());
        let by_token = |symbol: Symbol, prefix| {
            let found = grammar.operators(symbol).into_iter().filter_map(|text| find(text, prefix));
            found.min_by_key(|precedence| precedence.level)
        };
        let mut operator = None;
        let precedence = match symbols[..] {
            [Symbol::Slot(first), middle @ Symbol::Slot(_), Symbol::Slot(_)]
                if is_operand(first) && !grammar.operators(middle).is_empty() =>
            {
                operator = (production.role == Role::Node).then_some(1);
                let associativity = Associativity::None;
                by_token(middle, false).map(|loosest| Precedence { associativity, ..loosest })
            }
            [Symbol::Slot(first), second, ..] if is_operand(first) => by_token(second, false),
            // `x!v. P` is a prefix, though it starts with a name.
            [first @ Symbol::Slot(_), second @ Symbol::Token(_), .., Symbol::Slot(last)]
                if is_operand(last) =>
            {
                by_token(first, true).or(by_token(second, true))
            }
            [first, .., Symbol::Slot(_)] => by_token(first, true),
            // An operator as a phrase of its own.
            [only @ Symbol::Token(_)] => by_token(only, false),
            _ => None,
        };
        let meant = production
            .spells()
            .or(production.narrows)
            .or(production.framed())
            .and_then(|head| grammar.production(head).precedence);
        let production = &mut grammar.productions[constructor.index()];
        (production.precedence, production.operator) =
            (by_label.or(precedence.filter(|_| production.frame.is_none())).or(meant), operator);
    }
    Ok(())
}

fn read<'s>(grammar: &Grammar, file: &RuleFile<'s>) -> Result<Vec<Level<'s>>, Diagnostic> {
    let mut levels: Vec<Level> = Vec::new();
    for line in file.lines("precedence") {
        let (word, rest) = symbols::first_word(line);
        let Some(&(_, associativity)) = Associativity::WORDS.iter().find(|(name, _)| *name == word)
        else {
            let message =
                format!("expected `left`, `right`, `none`, `prefix` or `postfix`, found `{word}`");
            return Err(fault(CODE, &file.place(word), message));
        };
        let level = Level {
            associativity,
            operators: rest.split_whitespace().map(words::unquoted).collect(),
        };
        for &operator in &level.operators {
            let mut labels = grammar.productions.iter().filter_map(|form| form.label.as_deref());
            let spelt = || {
                file.lines("spellings")
                    .any(|line| words::of_production(line).iter().any(|word| word.text == operator))
            };
            if !(operator.strip_prefix('@').is_some_and(|name| labels.any(|label| label == name))
                || grammar.find_token(operator).is_some()
                || spelt())
            {
                let error =
                    fault(CODE, &file.place(operator), format!("no production has `{operator}`"));
                return Err(error.with_help(
                    "list tokens of the grammar, or labels such as `@App`, with spaces between",
                ));
            }
            if levels
                .iter()
                .any(|earlier| earlier.has(operator, associativity == Associativity::Prefix))
            {
                let message = format!("`{operator}` is on two lines");
                return Err(fault(CODE, &file.place(operator), message).with_help("keep one"));
            }
        }
        levels.push(level);
    }
    Ok(levels)
}

/// An extension that names every old level gives the whole order. In any other, a line joins the
/// level that it shares an operator with, and a new line goes beside its neighbour, or else last.
fn merge<'s>(mut old: Vec<Level<'s>>, new: Vec<Level<'s>>) -> Vec<Level<'s>> {
    let restated = |level: &Level<'_>| {
        let prefix = level.associativity == Associativity::Prefix;
        level.operators.iter().all(|operator| new.iter().any(|line| line.has(operator, prefix)))
    };
    if old.iter().all(restated) {
        return new;
    }
    let anchor =
        |old: &[Level<'_>], level: &Level<'_>| old.iter().position(|known| known.shares(level));
    let mut next = new.iter().find_map(|level| anchor(&old, level)).unwrap_or(old.len());
    for level in new {
        match anchor(&old, &level) {
            Some(index) => {
                old[index].associativity = level.associativity;
                old[index].operators.extend(level.operators);
                next = index + 1;
            }
            None => {
                old.insert(next, level);
                next += 1;
            }
        }
    }
    old
}
