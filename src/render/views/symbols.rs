//! The symbol table of each scope, and the steps of the scope stack.

use std::io::{self, Write};

use compact_str::{CompactString, CompactStringExt};
use serde::Serialize;

use super::scopes::{self, Scopes};
use super::types::kind_and_type;
use super::{TYPE_WIDTH, View, columns, start};
use crate::engine::Derivation;
use crate::render::json::Region;
use crate::text::wording;
use crate::{Session, Source};

/// Every scope and every name that a check met.
#[derive(Debug, Serialize)]
pub struct Symbols {
    /// In the order in which they open.
    pub scopes: Vec<Scope>,
    /// In the order in which they are entered.
    pub symbols: Vec<Symbol>,
    #[serde(skip)]
    events: Vec<Event>,
}

/// The same, with the steps that built the tables.
#[derive(Debug, Serialize)]
pub struct Trace {
    #[serde(flatten)]
    tables: Symbols,
    /// In order.
    pub trace: Vec<Event>,
}

/// One scope.
#[derive(Debug, Serialize)]
pub struct Scope {
    /// 1 for the outermost.
    pub level: usize,
    /// The scope around it, by its place in [`Symbols::scopes`].
    pub outer: Option<usize>,
    /// The phrases that are checked in it.
    pub span: Option<Region>,
    /// What it declares, by their places in [`Symbols::symbols`].
    pub symbols: Vec<usize>,
}

/// One declared name.
#[derive(Debug, Serialize)]
pub struct Symbol {
    /// The name.
    pub name: String,
    /// The `@Label` of what it is bound to, or else `variable`.
    pub kind: String,
    /// What it is bound to.
    pub r#type: String,
    /// Its scope's place in [`Symbols::scopes`].
    pub scope: usize,
    /// Where the program declares it, unless it is built in.
    pub declared: Option<Region>,
    /// Where it is looked up, in source order.
    pub uses: Vec<Region>,
    /// The symbol of the same name that it hides.
    pub hides: Option<usize>,
}

/// One step of the scope stack. Scopes and symbols are given by their places in [`Symbols`].
#[derive(Debug, Serialize)]
#[serde(tag = "step", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Event {
    /// A scope is pushed.
    Open { scope: usize },
    /// A symbol is entered in its scope.
    Enter { scope: usize, symbol: usize },
    /// The name at `span` is looked up from a scope, and stands for a symbol or for none.
    Lookup { scope: usize, name: String, span: Option<Region>, symbol: Option<usize> },
    /// A scope is popped.
    Close { scope: usize },
}

impl Symbols {
    /// Reads the tables from a check's derivation, which may be partial.
    pub fn new<'a>(
        session: &Session<'a>,
        derivation: &Derivation<'a>,
        source: &Source,
        ascii: bool,
    ) -> Self {
        let found = Scopes::new(session, derivation);
        let region = |span| Region::new(source, span);
        let scope = |scope: &scopes::Scope| Scope {
            level: scope.level,
            outer: scope.outer,
            span: scope.span.map(region),
            symbols: Vec::new(),
        };
        let printer = session.printer().ascii(ascii);
        let symbol = |entry: &scopes::SymbolEntry<'a>| {
            let (kind, r#type) =
                kind_and_type(session.language().grammar(), printer.resolve(&entry.meaning));
            Symbol {
                name: printer.text(&entry.name),
                kind: kind.unwrap_or("variable").to_lowercase(),
                r#type: printer.brief(&r#type, TYPE_WIDTH),
                scope: entry.scope,
                declared: entry.name.span().map(region),
                uses: Vec::new(),
                hides: entry.hides,
            }
        };
        let event = |event: &scopes::Event<'a>| match *event {
            scopes::Event::Open(scope) => Some(Event::Open { scope }),
            scopes::Event::Enter(symbol) => {
                Some(Event::Enter { scope: found.entries[symbol].scope, symbol })
            }
            // A declaration that asks whether its name is taken does not use it.
            scopes::Event::LookUp { scope, ref name, found: symbol } => {
                found.declared.get(name.address()?).is_none().then(|| {
                    let (name, span) = (printer.text(name), name.span().map(region));
                    Event::Lookup { scope, name, span, symbol }
                })
            }
            scopes::Event::Close(scope) => Some(Event::Close { scope }),
        };
        let mut tables = Self {
            scopes: found.scopes.iter().map(scope).collect(),
            symbols: found.entries.iter().map(symbol).collect(),
            events: found.events.iter().filter_map(event).collect(),
        };
        tables.gather();
        tables
    }

    /// Lists each scope's symbols and each symbol's uses.
    fn gather(&mut self) {
        for event in &self.events {
            match *event {
                Event::Enter { scope, symbol } => self.scopes[scope].symbols.push(symbol),
                Event::Lookup { span, symbol: Some(symbol), .. } => {
                    self.symbols[symbol].uses.extend(span)
                }
                _ => {}
            }
        }
        for symbol in &mut self.symbols {
            symbol.uses.sort_by_key(|region| (region.line, region.column));
        }
    }

    /// The tables with the steps that built them.
    pub fn traced(mut self) -> Trace {
        Trace { trace: std::mem::take(&mut self.events), tables: self }
    }

    /// Such as `scope 2, level 2, lines 3-5`. People count scopes from 1.
    fn title(&self, index: usize) -> String {
        let Scope { level, span, .. } = self.scopes[index];
        let lines = match span {
            Some(span) if span.line == span.end_line => format!(", line {}", span.line),
            Some(span) => format!(", lines {}-{}", span.line, span.end_line),
            None => String::new(),
        };
        format!("scope {}, level {level}{lines}", index + 1)
    }

    /// Such as `1:5 in scope 1`.
    fn place(&self, symbol: usize) -> String {
        let symbol = &self.symbols[symbol];
        let written = |region| format!("{} in scope {}", start(region), symbol.scope + 1);
        symbol.declared.map_or(BUILT_IN.to_owned(), written)
    }

    fn row(&self, symbol: usize) -> [CompactString; 6] {
        let Symbol { name, kind, r#type, declared, uses, hides, .. } = &self.symbols[symbol];
        let declared = declared.map_or(BUILT_IN.into(), start);
        let hides = hides.map_or("-".into(), |hidden| self.place(hidden).into());
        let uses = if uses.is_empty() {
            "-".into()
        } else {
            uses.iter().copied().map(start).join_compact(" ")
        };
        [name.into(), kind.into(), r#type.into(), declared, hides, uses]
    }
}

impl View for Symbols {
    const KIND: &'static str = "symbols";

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.scopes.is_empty() {
            return writeln!(out, "no scopes: the typing rules keep no context of names");
        }
        let heading = ["name", "kind", "type", "declared", "hides", "uses"].map(CompactString::new);
        for (index, scope) in self.scopes.iter().enumerate() {
            let (gap, title) = (if index == 0 { "" } else { "\n" }, self.title(index));
            if scope.symbols.is_empty() {
                writeln!(out, "{gap}{title}: no names")?;
            } else {
                writeln!(out, "{gap}{title}")?;
                let rows = scope.symbols.iter().map(|&symbol| self.row(symbol));
                columns::write([heading.clone()].into_iter().chain(rows), "  ", out)?;
            }
        }
        Ok(())
    }
}

/// In place of a declaration that only the rules make.
const BUILT_IN: &str = "built-in";

/// Deeper levels are not indented further, which keeps the trace linear.
const DEEPEST_INDENT: usize = 16;

impl View for Trace {
    const KIND: &'static str = Symbols::KIND;

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (tables, mut depth) = (&self.tables, 0);
        let meaning = |symbol: usize| wording::quoted(&tables.symbols[symbol].r#type);
        for event in &self.trace {
            depth -= usize::from(matches!(event, Event::Close { .. }));
            write!(out, "{:1$}", "", 2 * DEEPEST_INDENT.min(depth))?;
            depth += usize::from(matches!(event, Event::Open { .. }));
            match *event {
                Event::Open { scope } => writeln!(out, "open {}", tables.title(scope))?,
                Event::Enter { symbol, .. } => {
                    let Symbol { name, declared, hides, .. } = &tables.symbols[symbol];
                    let hides = hides.map(|hidden| format!(" (hides {})", tables.place(hidden)));
                    let hides = hides.unwrap_or_default();
                    writeln!(out, "enter {name}{} as {}{hides}", at(*declared), meaning(symbol))?
                }
                Event::Lookup { ref name, span, symbol, .. } => {
                    let found = |symbol| format!("{} ({})", meaning(symbol), tables.place(symbol));
                    let found = symbol.map_or("not found".to_owned(), found);
                    writeln!(out, "look up {name}{}: {found}", at(span))?
                }
                Event::Close { scope } => writeln!(out, "close scope {}", scope + 1)?,
            }
        }
        Ok(())
    }
}

fn at(place: Option<Region>) -> String {
    place.map(|region| format!(" at {}", start(region))).unwrap_or_default()
}
