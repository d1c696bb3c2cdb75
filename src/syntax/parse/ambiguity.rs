//! Reports a conflict of the parse table as a phrase with two readings.

use super::bnf::{Bnf, Build, Element, NAME, Rule, Terminal};
use super::lalr::Item;
use crate::core::grammar::{Grammar, Place};
use crate::core::term::Constructor;
use crate::text::Diagnostic;

/// After `read`, with `next` ahead, one rule is finished and another is finished or could go on.
pub(super) struct Conflict {
    pub read: Vec<Element>,
    pub next: Terminal,
    pub finished: usize,
    pub rival: Item,
}

impl Conflict {
    /// If the conflict is over the sort of a lone name, rewrites the rules so that the choice comes
    /// later. Says whether it has.
    pub fn put_off(&self, bnf: &mut Bnf) -> bool {
        let name = Element::Terminal(NAME);
        let [.., before, _] = self.read[..] else { return false };
        [self.finished, self.rival.rule as usize].into_iter().any(|index| {
            let rule = &bnf.rules[index];
            rule.right == [name]
                && rule.build == Build::Same
                && bnf.spell_out_name(before, rule.left, self.next)
        })
    }

    pub fn diagnostic(&self, grammar: &Grammar, bnf: &Bnf, start: &Place) -> Diagnostic {
        let word = |element: &Element| match *element {
            Element::Nonterminal(nonterminal) => {
                grammar.sort(bnf.sort(grammar, nonterminal)).in_productions().to_owned()
            }
            Element::Terminal(terminal) => match bnf.token(terminal) {
                Some(token) => grammar.token(token).text.clone(),
                None if terminal == super::bnf::END => "the end".to_owned(),
                None => grammar.shape(Constructor(terminal)),
            },
        };
        let phrase = |elements: &[Element]| elements.iter().map(word).collect::<Vec<_>>().join(" ");
        let (done, rival) = (&bnf.rules[self.finished], &bnf.rules[self.rival.rule as usize]);
        let (begun, rest) = rival.right.split_at(self.rival.dot as usize);
        let describe = |rule: &Rule| {
            let sort = &grammar.sort(bnf.sort(grammar, rule.left)).name;
            format!("the {sort} `{}`", grammar.shape(rule.origin))
        };

        let (message, readings, help);
        if begun.len() == 1
            && !rest.is_empty()
            && done.right.len() > 1
            && done.right.ends_with(begun)
        {
            let (whole, before) =
                (phrase(&done.right), phrase(&done.right[..done.right.len() - 1]));
            let (operand, rest) = (phrase(begun), phrase(rest));
            message = format!("the grammar is ambiguous: `{whole} {rest}` has two readings");
            readings = format!("it can be `({whole}) {rest}` or `{before} ({operand} {rest})`");
            let lacking = if done.precedence.is_none() { done } else { rival };
            help = format!(
                "give it a line under `precedence`, such as `{}`",
                precedence_line(grammar, bnf, lacking)
            );
        } else {
            let (read, next) = (phrase(&self.read), word(&Element::Terminal(self.next)));
            message = format!(
                "the grammar is ambiguous: `{read}` has two readings when `{next}` follows"
            );
            let going_on = if rest.is_empty() { "end" } else { "go on with" };
            readings = format!("it can end {}, or {going_on} {}", describe(done), describe(rival));
            let mut shapes = [done, rival].into_iter().map(|rule| grammar.shape(rule.origin));
            let prefix = shapes.find(|shape| shape.starts_with('(') && !shape.ends_with(')'));
            help = match prefix.filter(|_| self.read.contains(&Element::Terminal(NAME))) {
                Some(shape) => format!(
                    "a name in brackets can be a phrase too, so write other brackets or a word \
                     first, as in `{}` or `cast {shape}`",
                    shape.replacen('(', "⟨", 1).replacen(')', "⟩", 1)
                ),
                None => {
                    "add a token that tells the two apart; the parser looks one token ahead".into()
                }
            };
        }

        // The later production is the likelier to be the new one.
        let (earlier, later) = (done.origin.min(rival.origin), done.origin.max(rival.origin));
        let place = grammar.production(later).place.as_ref().unwrap_or(start);
        let diagnostic = Diagnostic::error("ambiguous-grammar", &place.source, place.span, message);
        let diagnostic = diagnostic.with_note(readings).with_help(help);
        match &grammar.production(earlier).place {
            Some(other) if earlier != later && other.source.is(&place.source) => {
                diagnostic.with_related(other.span, "the other production")
            }
            _ => diagnostic,
        }
    }
}

fn precedence_line(grammar: &Grammar, bnf: &Bnf, rule: &Rule) -> String {
    let is_slot = |element: Option<&Element>| matches!(element, Some(Element::Nonterminal(_)));
    let kind = match (is_slot(rule.right.first()), is_slot(rule.right.last())) {
        (true, true) => "left",
        (true, false) => "postfix",
        (false, _) => "prefix",
    };
    let token = rule.right.iter().find_map(|element| match element {
        Element::Terminal(terminal) => bnf.token(*terminal),
        Element::Nonterminal(_) => None,
    });
    let label = grammar.production(rule.origin).label.as_deref().unwrap_or("Label");
    match token {
        Some(token) => format!("{kind} {}", grammar.token(token).text),
        None => format!("{kind} @{label}"),
    }
}
