//! Room for the tables that grow while a language is loaded.

/// An empty table with room for a usual language, so that it is not moved as it fills. All get the
/// same room, since the allocator sets half a megabyte aside for each large size that it meets.
pub(crate) fn table<T>() -> Vec<T> {
    Vec::with_capacity((64 << 10) / size_of::<T>())
}
