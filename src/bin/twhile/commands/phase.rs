//! What `tokens`, `ast` and `symbols` share.
