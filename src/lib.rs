//! twhile runs inference rules. One rule file gives a language's grammar, typing and evaluation;
//! from it come the parser, the checker, the error messages and the proof.
//!
//! ```
//! use twhile::proof::{Options, Proof};
//! use twhile::{Arena, Keep, Language, Session, Source, Verdict};
//!
//! let language = Language::shipped("twhile")?;
//! let arena = Arena::new();
//! let mut session = Session::new(&language, &arena);
//!
//! let source = Source::new("example.tw", "int x; x := x + 1");
//! let report = session.check(&source, Keep::Derivation);
//! assert_eq!(report.verdict, Verdict::Accepted);
//!
//! // Walk the derivation…
//! let derivation = report.derivation.expect("it was kept");
//! let rules = derivation.root().descendants().filter_map(|step| step.rule());
//! let names: Vec<&str> = rules.map(|rule| language.rules().rule(rule).name.as_str()).collect();
//! assert_eq!(names, ["T-Decl", "T-Assign", "T-Add", "T-Var", "T-Int"]);
//!
//! // …or print it.
//! let tree = Proof::new(&session, &derivation, &source, &Options::default())?.tree();
//! assert!(tree.contains("∅ ⊢ int x; x := x + 1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Language`], [`Session`] and [`Format`] are all that most programs need, and an editor needs only
//! [`editor::Document`]. Nothing here touches a file, a terminal or the clock.

// Each module imports only those above it in this list.
pub mod limits;

mod stack;

pub mod text;

mod core;

mod syntax;

mod load;

mod kernel;

pub mod engine;

mod language;

mod explain;

mod session;

mod render;

mod marking;

pub mod editor;

pub mod construction;

mod testing;

pub use self::core::{grammar, rules, term};
pub use editor::analysis::Analysis;
pub use language::{Language, Shipped};
pub use load::{LoadError, Resolver};
pub use render::{Error as RenderError, Format, Renderer, write_title};
pub use render::{exercises, json, proof, typeset, views};
pub use session::{
    Answer, Arena, End, Graph, Keep, Lints, Relation, Report, Run, RunOptions, Session, Trace,
    Verdict,
};
pub use syntax::print;
pub use testing::{generate, soundness};
pub use text::{diagnostic::Diagnostic, refusal::Refusal, source::Source};

/// Checks and marks a derivation that somebody wrote, as an outline or as JSON.
pub mod verify {
    pub use crate::marking::*;
}
