//! The syntax tree, as a flat list of nodes and drawn with `├──`.
//!
//! Invariant: no line is indented past [`DEEPEST`] levels. What lies deeper is drawn afterwards.

use std::fmt;
use std::io::{self, Write};

use compact_str::CompactString;
use serde::Serialize;

use super::scopes::Scopes;
use super::types::{Types, kind_and_type};
use super::{TYPE_WIDTH, View, start};
use crate::core::grammar::{Grammar, Role, SortId};
use crate::core::term::{Constructor, Phrase, Term};
use crate::engine::Derivation;
use crate::render::json::Region;
use crate::stack::deep;
use crate::syntax::print::Printer;
use crate::text::escape;
use crate::{Session, Source};

/// A program's tree.
#[derive(Debug, Serialize)]
pub struct Tree {
    /// The root first, and each node before its children.
    pub nodes: Vec<SyntaxNode>,
    #[serde(skip)]
    ascii: bool,
}

/// One construct, leaf, sequence or conversion.
#[derive(Debug, Serialize)]
pub struct SyntaxNode {
    /// Its production's `@Label`, or else its sort's name or its production's shape.
    pub kind: CompactString,
    /// A leaf or an operator, as the language prints it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<CompactString>,
    /// Where it is written.
    pub span: Region,
    /// Their places in [`Tree::nodes`].
    pub children: Vec<usize>,
    /// The type that the check gave it, which is `?` after an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<CompactString>,
    /// For a name in use: `declared`, `built-in` or `undeclared`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding: Option<&'static str>,
    /// For a name in use, where the program declares it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Region>,
    /// Whether a rule put it there, and not the program.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inserted: bool,
}

struct Builder<'b, 'a> {
    grammar: &'a Grammar,
    printer: Printer<'b, 'a>,
    source: &'b Source,
    types: Types<'a>,
    scopes: Scopes<'a>,
    nodes: Vec<SyntaxNode>,
}

/// The levels of one drawing.
const DEEPEST: usize = 24;

impl Tree {
    /// The tree of a program. With its check's derivation, it has types and declarations too.
    pub fn new<'a>(
        session: &Session<'a>,
        (program, source): (&'a Phrase<'a>, &Source),
        derivation: Option<&Derivation<'a>>,
        ascii: bool,
    ) -> Self {
        let rules = session.language().rules();
        let mut builder = Builder {
            grammar: &rules.grammar,
            printer: session.printer().ascii(ascii),
            source,
            types: derivation.map(|check| Types::new(rules, check)).unwrap_or_default(),
            scopes: derivation.map(|check| Scopes::new(session, check)).unwrap_or_default(),
            nodes: Vec::with_capacity(program.descendants().count()),
        };
        builder.phrase(program);
        Self { nodes: builder.nodes, ascii }
    }

    /// Draws a node's children, and notes in `deferred` those that are too deep to go on with.
    fn draw(
        &self,
        node: &SyntaxNode,
        (margin, depth): (&mut String, usize),
        deferred: &mut Vec<usize>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let [fork, end, trunk] = if self.ascii {
            ["|-- ", "`-- ", "|   "]
        } else {
            ["├── ", "└── ", "│   "]
        };
        let length = margin.len();
        for (index, &place) in node.children.iter().enumerate() {
            let (child, is_last) = (&self.nodes[place], index + 1 == node.children.len());
            margin.push_str(if is_last { end } else { fork });
            child.describe(margin).map_err(io::Error::other)?;
            if depth == DEEPEST && !child.children.is_empty() {
                deferred.push(place);
                writeln!(out, "{margin}, continued at [{}]", deferred.len())?;
            } else {
                margin.push('\n');
                out.write_all(margin.as_bytes())?;
                margin.truncate(length);
                margin.push_str(if is_last { "    " } else { trunk });
                self.draw(child, (margin, depth + 1), deferred, out)?;
            }
            margin.truncate(length);
        }
        Ok(())
    }
}

impl View for Tree {
    const KIND: &'static str = "ast";

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut deferred = Vec::new();
        writeln!(out, "{}", self.nodes[0])?;
        self.draw(&self.nodes[0], (&mut String::new(), 1), &mut deferred, out)?;
        let mut drawn = 0;
        while let Some(node) = deferred.get(drawn).map(|&place| &self.nodes[place]) {
            drawn += 1;
            writeln!(out, "\n[{drawn}] {node}")?;
            self.draw(node, (&mut String::new(), 1), &mut deferred, out)?;
        }
        Ok(())
    }
}

impl SyntaxNode {
    fn describe(&self, out: &mut impl fmt::Write) -> fmt::Result {
        let mut write = |parts: &[&str]| parts.iter().try_for_each(|part| out.write_str(part));
        write(&[&self.kind])?;
        if let Some(text) = &self.text {
            write(&[" ", &escape::line(text)])?;
        }
        if let Some(r#type) = &self.r#type {
            write(&[" : ", r#type])?;
        }
        match (self.declaration, self.binding) {
            (Some(place), _) => write(&["  (declared at ", &start(place), ")"]),
            (None, Some(binding)) => write(&["  (", binding, ")"]),
            (None, None) => Ok(()),
        }
    }
}

impl fmt::Display for SyntaxNode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(formatter)
    }
}

impl<'a> Builder<'_, 'a> {
    /// Adds a phrase inside the nodes that rules insert around it, and gives the outermost's place.
    fn phrase(&mut self, phrase: &'a Phrase<'a>) -> usize {
        let (first, address) = (self.nodes.len(), Term::Phrase(phrase).address());
        let address = address.unwrap_or_default();
        for (kind, given) in self.types.inserted.remove(&address).unwrap_or_default() {
            let (r#type, children) = (self.type_text(given.as_ref()), vec![self.nodes.len() + 1]);
            let node = self.node(kind.into(), phrase);
            self.nodes.push(SyntaxNode { r#type, children, inserted: true, ..node });
        }
        let (place, (node, children)) = (self.nodes.len(), self.construct(phrase));
        self.nodes.push(self.typed(node, address));
        self.nodes[place].children =
            children.into_iter().map(|child| deep(|| self.phrase(child))).collect();
        first
    }

    /// A phrase's own node, and the phrases that are drawn below it.
    fn construct(&self, phrase: &'a Phrase<'a>) -> (SyntaxNode, Vec<&'a Phrase<'a>>) {
        let (head, mut children) = (phrase.head(), Vec::from_iter(phrase.children()));
        let production = self.grammar.production(head);
        let text = |phrase| Some(CompactString::new(self.printer.text(&Term::Phrase(phrase))));
        let label = production.label.as_ref().map(CompactString::new);
        let sort = &self.grammar.sort(production.sort).name;
        let (kind, text) = match (self.rest(head), self.operator(head)) {
            (Some(rest), _) => {
                children = self.items(phrase, rest);
                (self.chain_kind(rest), None)
            }
            (None, Some(slot)) => {
                (label.unwrap_or_else(|| capitalized(sort)), text(children.remove(slot)))
            }
            (None, None) => match label {
                Some(label) => (label, None),
                None if production.role == Role::Nil => (self.chain_kind(production.sort), None),
                // `char` is a `Type`, though the first sort to list it may be `narrow type`.
                None if children.is_empty() => {
                    let noun = sort.rsplit(' ').next().unwrap_or(sort);
                    (capitalized(noun), text(phrase).filter(|text| !text.is_empty()))
                }
                None => (self.grammar.shape(head).into(), None),
            },
        };
        (SyntaxNode { text, ..self.node(kind, phrase) }, children)
    }

    /// The slot that holds the operator, as in `e ⊕ e` and `⊖e`.
    fn operator(&self, head: Constructor) -> Option<usize> {
        let (grammar, production) = (self.grammar, self.grammar.production(head));
        let is_token = |head| {
            let production = grammar.production(head);
            production.parts.len() == 1 && production.slots.is_empty()
        };
        let is_prefix = match (&production.slots[..], production.parts.len()) {
            (&[first, operand], 2) => {
                grammar.has(operand, head) && grammar.members(first).all(is_token)
            }
            _ => false,
        };
        production.operator.or(is_prefix.then_some(0))
    }

    /// The sort of the rest, if a production puts one item before more and is no operator.
    fn rest(&self, head: Constructor) -> Option<SortId> {
        let production = self.grammar.production(head);
        let [_, rest] = production.slots[..] else { return None };
        let ends = [production.symbols().next()?, production.symbols().next_back()?];
        let chains = ends.iter().all(|end| end.slot().is_some()) && self.grammar.has(rest, head);
        (production.is_chain() || chains && production.precedence.is_none()).then_some(rest)
    }

    /// What to call several phrases of a sort, however many there are.
    fn chain_kind(&self, sort: SortId) -> CompactString {
        let sort = self.grammar.sort(sort);
        let mut productions = sort.productions.iter().map(|&head| self.grammar.production(head));
        let chain = productions.find(|production| production.is_chain());
        match chain.map(|chain| (&chain.label, &chain.role)) {
            Some((Some(label), _)) => label.into(),
            Some((None, Role::Sequence)) => "Sequence".into(),
            _ => capitalized(&sort.name),
        }
    }

    /// The items of a sequence or a list.
    fn items(&self, mut chain: &'a Phrase<'a>, sort: SortId) -> Vec<&'a Phrase<'a>> {
        let mut items = Vec::new();
        while let ([item, rest], true) = (chain.children(), self.rest(chain.head()) == Some(sort)) {
            items.push(item);
            chain = rest;
        }
        items.extend(Some(chain).filter(|last| *self.grammar.role(last.head()) != Role::Nil));
        items
    }

    fn node(&self, kind: CompactString, phrase: &Phrase<'_>) -> SyntaxNode {
        SyntaxNode {
            kind,
            text: None,
            span: Region::new(self.source, phrase.span()),
            children: Vec::new(),
            r#type: None,
            binding: None,
            declaration: None,
            inserted: false,
        }
    }

    /// A name that no judgment speaks of has the type that it is declared with.
    fn typed(&self, mut node: SyntaxNode, address: usize) -> SyntaxNode {
        let Scopes { entries, declared, used, .. } = &self.scopes;
        let (declares, lookup) = (declared.get(address).copied(), used.get(address).copied());
        let entry = declares.or(lookup.flatten()).map(|entry| &entries[entry]);
        let given = self.types.types.get(address);
        let bound = entry.map(|entry| kind_and_type(self.grammar, &entry.meaning).1);
        node.r#type = self.type_text(given.or(bound.as_ref()));
        if declares.is_none() && lookup.is_some() {
            let place = entry.and_then(|entry| entry.name.span());
            node.declaration = place.map(|span| Region::new(self.source, span));
            node.binding = Some(match (place, entry) {
                (Some(_), _) => "declared",
                (None, None) if given.is_none_or(Term::is_error) => "undeclared",
                (None, _) => "built-in",
            });
        }
        node
    }

    fn type_text(&self, term: Option<&Term<'a>>) -> Option<CompactString> {
        term.map(|term| CompactString::new(self.printer.brief(term, TYPE_WIDTH)))
    }
}

/// `integer type` as `IntegerType`.
fn capitalized(name: &str) -> CompactString {
    let mut joined = CompactString::default();
    for mut letters in name.split(' ').map(str::chars) {
        joined.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        joined.push_str(letters.as_str());
    }
    joined
}
