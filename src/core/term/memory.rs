//! Counts the memory that built terms and contexts hold, so that a run which only ever makes more
//! of them is stopped before memory runs out.
//!
//! Invariant: the count follows from the terms alone, so a limit is passed at the same step anywhere.

use std::cell::Cell;

thread_local! {
    /// Terms cannot leave their thread, so each is dropped where it was counted.
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

/// A field that counts its owner as about `SIZE` bytes for as long as it lives.
#[derive(Debug)]
pub(super) struct Counted<const SIZE: usize>(());

/// About how many bytes all of this thread's built terms and contexts hold.
pub(crate) fn bytes_in_use() -> usize {
    BYTES.get()
}

impl<const SIZE: usize> Default for Counted<SIZE> {
    #[inline]
    fn default() -> Self {
        BYTES.set(BYTES.get() + SIZE);
        Self(())
    }
}

impl<const SIZE: usize> Clone for Counted<SIZE> {
    #[inline]
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<const SIZE: usize> Drop for Counted<SIZE> {
    #[inline]
    fn drop(&mut self) {
        BYTES.set(BYTES.get() - SIZE);
    }
}
