//! A language's grammar and rules, as on a handout.

mod brackets;
mod parts;
mod text;

pub(crate) use text::pack_rows;

use crate::core::grammar::{
    Derived, Lexicon, OnSequences, Pattern, Role, SortId, SortKind, Symbol,
};
use crate::core::rules::{Claim, Judgment, Kind, Metavariable, RuleSet};
use crate::core::term::{Atom, Constructor, Term};
use crate::core::variables::Variables;
use crate::language::Language;
use crate::load::written_slots;
use crate::syntax::print::Printer;
use crate::text::{Face, Styled, symbols};

/// Everything on a rule sheet, with a face for each word.
#[derive(Debug)]
pub struct Sheet {
    /// The language's name.
    pub(crate) title: String,
    /// The grammar.
    pub(crate) sorts: Vec<SortEntry>,
    /// Each judgment with its rules, then the properties.
    pub(crate) sections: Vec<Section>,
}

/// One sort of the grammar.
#[derive(Debug)]
pub(crate) struct SortEntry {
    /// What it is called.
    pub name: String,
    /// The roots of its metavariables.
    pub roots: Styled,
    /// What stands after `::=`.
    pub alternatives: Vec<Styled>,
}

/// A judgment and its rules.
#[derive(Debug)]
pub(crate) struct Section {
    /// The judgment's form, which says if it is a relation, or a heading.
    pub form: Styled,
    /// Its place among the judgments, if it is one.
    pub judgment: Option<usize>,
    /// Its rules.
    pub rules: Vec<Figure>,
    /// If it is a function, these stand in place of rules.
    pub equations: Vec<Equation>,
}

/// One equation of a function.
#[derive(Debug)]
pub(crate) struct Equation {
    pub left: Styled,
    /// From the `=` on, with any `if`.
    pub right: Styled,
}

/// One rule.
#[derive(Debug)]
pub(crate) struct Figure {
    /// Its name.
    pub name: String,
    /// Its `unless` and `after`, or nothing.
    pub proviso: String,
    /// What stands above the bar.
    pub premises: Vec<Styled>,
    /// What stands below.
    pub conclusion: Styled,
}

impl Sheet {
    /// The sheet of a language, in keyboard spellings if `ascii`.
    pub fn new(language: &Language, ascii: bool) -> Self {
        let (rules, variables) = (language.rules(), Variables::new(language.grammar()));
        let printer = Printer::new(&rules.grammar, &rules.names, &variables).ascii(ascii);
        let part = |claim: &Claim, metavariables: &[Metavariable], pattern: &Pattern| {
            let text = (&claim.place.source, metavariables);
            printer.styled(&brackets::as_written(&rules.grammar, text, pattern))
        };
        let claim = |own: &Claim, metavariables: &[_]| part(own, metavariables, &own.pattern());
        let claims = |claims: &[Claim], metavariables: &[Metavariable]| -> Vec<Styled> {
            let part = |own: &Claim, pattern: &Pattern| part(own, metavariables, pattern);
            let words = |words: &str| Styled::new(words, Face::Notation);
            // A premise that stands for many is set as several.
            let columns = |own: &Claim| match (rules.grammar.role(own.form), &own.slots[..]) {
                (Role::Derived(Derived::OnSequences(OnSequences::Range)), [first, last]) => {
                    vec![part(own, first), words(if ascii { "..." } else { "…" }), part(own, last)]
                }
                (Role::Derived(Derived::OnSequences(OnSequences::ForEach)), [index, premise]) => {
                    vec![joined(&[words("for each"), part(own, index)], " "), part(own, premise)]
                }
                _ => vec![claim(own, metavariables)],
            };
            claims.iter().flat_map(columns).collect()
        };
        let mut sections = Vec::new();
        let is_kept = |judgment: &&Judgment| {
            judgment.kind != Kind::Auxiliary && !rules.grammar.production(judgment.form).removed
        };
        for judgment in rules.judgments.iter().filter(is_kept) {
            let slots = judgment
                .slots
                .iter()
                .map(|&name| Atom::interned(Constructor::METAVARIABLE, name).into());
            let figures = judgment.rules.iter().map(|&id| rules.rule(id)).map(|rule| {
                let named = [("unless", &rule.unless), ("after", &rule.after)].into_iter();
                let provisos =
                    named.filter(|(_, others)| !others.is_empty()).map(|(word, others)| {
                        let names: Vec<_> =
                            others.iter().map(|&id| &*rules.rule(id).name).collect();
                        format!("{word} {}", names.join(", "))
                    });
                let (metavariables, premises, conclusion) = rule.as_written();
                Figure {
                    name: rule.name.clone(),
                    proviso: provisos.collect::<Vec<_>>().join(" "),
                    premises: claims(premises, metavariables),
                    conclusion: claim(conclusion, metavariables),
                }
            });
            let mut form = printer.styled(&Term::build(judgment.form, slots));
            if judgment.is_relation {
                form.push("   (relation)", Face::Plain);
            }
            let (kind, judgment) = (judgment.kind, rules.grammar.judgment(judgment.form));
            sections.push(match kind {
                Kind::Function => Section {
                    form,
                    judgment,
                    rules: Vec::new(),
                    equations: figures.map(equation).collect(),
                },
                _ => Section { form, judgment, rules: figures.collect(), equations: Vec::new() },
            });
        }
        let properties = rules.properties.iter().map(|property| {
            let (metavariables, premises, alternatives) = property.as_written();
            let claims = |list: &[Claim]| claims(list, metavariables);
            let alternatives: Vec<Styled> = alternatives
                .iter()
                .map(|alternative| joined(&claims(alternative), "   "))
                .collect();
            Figure {
                name: property.name.clone(),
                proviso: String::new(),
                premises: claims(premises),
                conclusion: joined(&alternatives, "  or  "),
            }
        });
        if !rules.properties.is_empty() {
            sections.push(Section {
                form: Styled::new("Properties", Face::Plain),
                judgment: None,
                rules: properties.collect(),
                equations: Vec::new(),
            });
        }
        let named = rules.grammar.declared_sorts().filter(|&sort| rules.grammar.is_named(sort));
        let sorts = named.map(|sort| sort_entry(rules, &printer, sort, ascii)).collect();
        Self { title: rules.name.clone(), sorts, sections }
    }
}

fn equation(Figure { premises, conclusion, .. }: Figure) -> Equation {
    let (mut left, mut right) = (Styled::default(), Styled::default());
    for (text, face) in conclusion.runs() {
        let is_left = right.width() == 0 && (text.trim(), face) != ("=", Face::Notation);
        if is_left { &mut left } else { &mut right }.push(text, face);
    }
    for (index, premise) in premises.iter().enumerate() {
        right.push(if index == 0 { "   if " } else { "  and " }, Face::Plain);
        right.append(premise);
    }
    Equation { left, right }
}

fn sort_entry(rules: &RuleSet, printer: &Printer<'_, '_>, id: SortId, ascii: bool) -> SortEntry {
    let (grammar, sort) = (&rules.grammar, rules.grammar.sort(id));
    let metavariable = |root: &str| {
        let root = if ascii { &symbols::ascii_metavariable(root) } else { root };
        Styled::new(root, Face::Metavariable)
    };
    let root = |sort| printer.slot(sort);
    let symbol = |symbol| symbols::spelling(symbol).filter(|_| ascii).unwrap_or(symbol);
    let production = |head: Constructor| {
        let own = grammar.production(head);
        let mut text = Styled::default();
        let mut written = written_slots(grammar, grammar.printed(head)).into_iter();
        for part in &grammar.printed(head).parts {
            text.push(if part.spaced && text.width() > 0 { " " } else { "" }, Face::Plain);
            match part.symbol {
                Symbol::Slot(sort) => {
                    let name = written.next().flatten().and_then(|word| grammar.metavariable(word));
                    text.append(&name.map_or_else(|| root(sort), |(_, name)| metavariable(&name)))
                }
                Symbol::Token(token) => {
                    let word = &grammar.token(token).printed[usize::from(ascii)];
                    text.push(word, Face::of_token(word));
                }
            }
        }
        match Lexicon::CLASSES.iter().find(|&&(_, leaf)| leaf == head) {
            Some((class, _)) => Some(Styled::new(class, Face::Rule)),
            None if sort.entries.iter().any(|entry| entry.after == head) => Some(text),
            None if !own.is_object() || own.removed || matches!(own.role, Role::Spelling(_)) => {
                None
            }
            None if own.parts.is_empty() => Some(Styled::new(symbol("ε"), Face::Notation)),
            None => Some(text),
        }
    };
    let mut alternatives: Vec<Styled> = sort.includes.iter().copied().map(root).collect();
    alternatives.extend(sort.productions.iter().copied().filter_map(production));
    match sort.kind {
        SortKind::Map { .. } if !sort.entries.is_empty() => {
            alternatives.insert(0, Styled::new(symbol("∅"), Face::Notation))
        }
        SortKind::Map { key, value } => alternatives
            .push(joined(&[root(key), Styled::new(symbol("↦"), Face::Notation), root(value)], " ")),
        SortKind::Scheme { .. } => alternatives.push(joined(
            &[Styled::new(symbol("∀"), Face::Notation), Styled::new("'a.", Face::Name), root(id)],
            " ",
        )),
        SortKind::Phrases | SortKind::Set { .. } | SortKind::Notation => {}
    }
    SortEntry {
        name: sort.name.clone(),
        roots: joined(&sort.roots.iter().map(|name| metavariable(name)).collect::<Vec<_>>(), ", "),
        alternatives,
    }
}

fn joined(parts: &[Styled], separator: &str) -> Styled {
    let mut whole = Styled::default();
    for (index, part) in parts.iter().enumerate() {
        whole.push(if index > 0 { separator } else { "" }, Face::Plain);
        whole.append(part);
    }
    whole
}
