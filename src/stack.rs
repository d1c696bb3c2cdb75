//! Recursion over terms of any depth.

use std::cell::Cell;

/// So many levels fit on any stack. Finding where the stack ends takes system calls.
const SHALLOW: usize = 32;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Runs `descend`, on a new stretch of stack if this one is nearly used up.
///
/// The parser and the engine keep their own stacks. Every other walk over a term calls this at each
/// level, so that its depth is bounded by memory alone.
#[inline]
pub(crate) fn deep<T>(descend: impl FnOnce() -> T) -> T {
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let result =
        if depth < SHALLOW { descend() } else { stacker::maybe_grow(256 << 10, 16 << 20, descend) };
    DEPTH.set(depth);
    result
}
