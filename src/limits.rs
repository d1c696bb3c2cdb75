//! Every bound on the work that an input can cause.
//!
//! Each is far above real use. Passing one gives no verdict: it is never "ill-typed".

/// Bytes in one program.
pub const SOURCE_BYTES: usize = 128 << 20;

/// A longer program is given a second thread, where there are threads.
pub(crate) const BYTES_FOR_ONE_THREAD: usize = 1 << 18;

/// Tokens in one program.
pub const TOKENS: usize = 25_000_000;

/// Bytes in one rule file.
pub(crate) const RULE_FILE_BYTES: usize = 1 << 20;

/// Productions, and also tokens, in one language.
pub(crate) const PRODUCTIONS: usize = 4_000;

/// Places such as `(t)` beside `(C) t`, at which the parser looks past a name and the next token.
pub(crate) const SPELT_OUT_NAMES: usize = 8;

/// Rule files in one chain of `extends`.
pub(crate) const EXTENDS_DEPTH: usize = 32;

/// Premises in one rule.
pub(crate) const PREMISES: usize = 100;

/// Nesting of a phrase that is written in a rule, a goal or a derivation.
pub(crate) const NOTATION_DEPTH: u32 = 500;

/// Words in one such phrase.
pub(crate) const NOTATION_WORDS: usize = 200_000;

/// Attempts to match a production while reading one such phrase.
pub(crate) const NOTATION_WORK: usize = 50_000_000;

/// Instructions that one judgment's rules compile to.
pub const INSTRUCTIONS: usize = 1_000_000;

/// Judgments that wait for a premise at one time, in a check.
pub const DEPTH: usize = 5_000_000;

/// The same in a check that is recorded. There no premise is a tail call, and each of the stacks
/// that grow with the depth may reserve several times its size.
pub(crate) const RECORDED_DEPTH: usize = 2_000_000;

/// The same in a run, where each may hold a store of its own.
pub(crate) const RUN_DEPTH: usize = 1_200_000;

/// Steps of a check, on top of [`STEPS_PER_BYTE`] for each byte of the program.
pub(crate) const CHECK_STEPS: u64 = 5_000_000;

/// See [`CHECK_STEPS`].
pub(crate) const STEPS_PER_BYTE: u64 = 50;

/// Steps of a run, unless the caller gives its own fuel.
pub const RUN_STEPS: u64 = 1_000_000_000;

/// Steps of a trace, or terms of a reduction graph, unless the caller gives its own fuel.
pub const TRACE_STEPS: u64 = 100_000;

/// Columns that one line of a trace is shortened to, however wide the page.
pub(crate) const TRACE_COLUMNS: usize = 2_000;

/// Rules applied and constructors copied for each step of a trace, on average.
pub(crate) const WORK_PER_TRACE_STEP: u64 = 1_000;

/// Rules applied, answers tried and constructors copied in the searches for one goal.
pub const SEARCH_WORK: u64 = 40_000_000;

/// How much of that work each step of a run's own fuel allows.
pub(crate) const WORK_PER_STEP: u64 = 40;

/// Bytes, roughly, in the tables of one search.
pub const SEARCH_BYTES: usize = 1 << 30;

/// Judgments and side conditions in the recorded derivation of a check.
pub(crate) const CHECK_NODES: usize = 10_000_000;

/// The same for a run.
pub(crate) const RUN_NODES: usize = 2_000_000;

/// Bytes, roughly, in the values and contexts that one derivation holds at a time.
pub const VALUE_BYTES: usize = 1 << 30;

/// Phrases in a program whose derivation is recorded. Each takes up to 40 bytes, and twice that of
/// address space, so a larger tree would leave too little for the proof.
pub const RECORDED_PHRASES: usize = 20_000_000;

/// Bytes, by `proof_bytes`, to record and print one derivation. Steps and contexts may each be
/// within their own limit, and together pass what is left of 4 GiB beside the program.
pub const PROOF_BYTES: usize = 2_700 << 20;

/// About what a derivation takes when it is printed as a tree, which takes the most.
///
/// A step has a node (32 bytes), its terms (48), and its line, place and text in the proof (180). A
/// context takes its own size again in the proof's name and definition for it.
pub(crate) const fn proof_bytes(steps: usize, value_bytes: usize) -> usize {
    steps.saturating_mul(260).saturating_add(value_bytes.saturating_mul(2))
}

/// Steps in a derivation, or phrases in a tree, that is held whole to be typeset or shown as a phase.
pub(crate) const DOCUMENT_NODES: usize = 1_500_000;

/// Steps and definitions in a written derivation.
pub const WRITTEN_LINES: usize = 3_000_000;

/// Steps of a written derivation that stand one above the other.
pub(crate) const WRITTEN_DEPTH: usize = 1_000_000;

/// Tokens that are listed.
pub(crate) const LISTED_TOKENS: usize = 10_000_000;

/// Failed premises in one derivation, or faults in a written one.
pub const FAILURES: usize = 1_000_000;

/// Constructors in one inferred type.
pub const TYPE_SIZE: usize = 100_000;

/// Constructors and bindings in the results that one run prints. Parts are shared, so a small run
/// can make a value that no memory could hold as text.
pub(crate) const RESULT_SIZE: usize = 4_000_000;

/// Syntax errors reported for one program.
pub(crate) const SYNTAX_ERRORS: usize = 20;

/// Constructors and bindings that `verify` may visit beyond reading each line once, on top of
/// [`STEPS_PER_BYTE`] for each byte of the derivation.
pub(crate) const VERIFY_WORK: u64 = 20_000_000;

/// How much of [`VERIFY_WORK`] may go to showing that the rules which one step comes `after` fail.
pub(crate) const RIVAL_WORK: u64 = 2_000_000;

/// The cases on which an obligation is tested.
pub(crate) const OBLIGATION_CASES: usize = 500;

/// The work that they may take together.
pub(crate) const OBLIGATION_WORK: u64 = 1_000_000;

/// Bytes in a document that an editor checks at each key.
pub const EDITED_BYTES: usize = 16 << 20;

/// Bytes in a document that an editor colours and finds names in.
pub(crate) const INDEXED_BYTES: usize = 2 << 20;

/// An editor's check may take this many times less than `CHECK_STEPS` and [`SEARCH_WORK`].
pub(crate) const EDITOR_HASTE: u64 = 10;

/// Diagnostics that an editor shows of one document.
pub(crate) const EDITOR_DIAGNOSTICS: usize = 1_000;

/// Times that an editor loads a rule file again without its faulty parts.
pub(crate) const RELOADS: usize = 8;

/// Stacks of the parser that are tried for a way to end an unfinished program.
pub(crate) const CONTINUATIONS: usize = 2_000;
