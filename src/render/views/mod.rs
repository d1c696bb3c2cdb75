//! What each phase of the front end made of a program: its tokens, its tree and its symbols.
//!
//! Invariant: a view is read from the tree and the derivation. It analyses nothing again, knows no
//! construct, and is linear in the program however deeply that nests.
//!
//! ```
//! use twhile::views::Symbols;
//! use twhile::{Arena, Keep, Language, Session, Source};
//!
//! let (language, arena) = (Language::shipped("twhile")?, Arena::new());
//! let mut session = Session::new(&language, &arena);
//! let source = Source::new("a.tw", "int x; { bool x; x := true }");
//! let derivation = session.check(&source, Keep::Derivation).derivation.expect("it was kept");
//!
//! let table = Symbols::new(&session, &derivation, &source, false);
//! assert_eq!(table.symbols[1].r#type, "bool");
//! assert_eq!(table.symbols[1].hides, Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
pub mod phases;
pub(crate) mod scopes;
mod symbols;
mod tokens;
mod tree;
pub(crate) mod types;

use std::io::{self, Write};

use compact_str::CompactString;
use serde::Serialize;
pub use symbols::{Event, Scope, Symbol, Symbols, Trace};
pub use tokens::{Token, Tokens};
pub use tree::{SyntaxNode, Tree};

use crate::render::json::Region;

/// Something to show as text, or as the body of a [`crate::render::json::Document`].
pub trait View: Serialize {
    /// The `kind` of its JSON document.
    const KIND: &'static str;

    /// Writes it for people to read.
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()>;
}

/// A longer type is shortened, since it may be shown once for every phrase.
pub(crate) const TYPE_WIDTH: usize = 80;

/// Where a region starts, as `LINE:COLUMN`.
fn start(region: Region) -> CompactString {
    let mut text = CompactString::new(itoa::Buffer::new().format(region.line));
    text.push(':');
    text + itoa::Buffer::new().format(region.column)
}
