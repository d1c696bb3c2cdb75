//! Not built yet.

use std::io::{self, Write};

use crate::proof::Options;
use crate::{Report, Session, Source};

/// Writes a report as JSON.
pub fn write_report<'a>(
    _: &Session<'a>,
    _: &Report<'a>,
    _: &Source,
    _: &Options,
    _: &mut dyn Write,
) -> io::Result<()> {
    Err(io::Error::other("JSON is not built yet"))
}
