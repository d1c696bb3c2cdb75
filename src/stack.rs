//! Recursion over terms of any depth.

/// Runs `descend`, on a new stretch of stack if this one is nearly used up.
///
/// The parser and the engine keep their own stacks. Every other walk over a term calls this at each
/// level, so that its depth is bounded by memory alone.
#[inline]
pub(crate) fn deep<T>(descend: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 16 << 20, descend)
}
