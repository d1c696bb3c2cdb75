//! What `tokens`, `ast` and `symbols` share.

use std::io::{self, Write};

use twhile::json::Document;
use twhile::term::Phrase;
use twhile::views::View;
use twhile::{Language, Report, Source, Verdict};

use super::hints;
use crate::format::Listing;
use crate::input::Programs;
use crate::output::{Output, write_title};

// The programs to show a phase of, and the form to show it in.
#[derive(clap::Args)]
pub struct Phase {
    #[command(flatten)]
    pub programs: Programs,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Listing,
}

impl Phase {
    /// Prints a view if there is one, and then what went wrong on the way to it.
    pub fn show<V: View>(
        &self,
        (language, source): (&Language, &Source),
        view: Option<V>,
        mut report: Report<'_>,
        output: &mut Output,
    ) -> io::Result<()> {
        hints::add(language, source, &mut report);
        output.record(report.verdict);
        let (out, diagnostics) = (&mut output.out, &report.diagnostics);
        let printed = match (self.format, &view) {
            (Listing::Json, view) => {
                Document::new(V::KIND, language, source.name(), diagnostics, view).write(out)
            }
            (Listing::Text, Some(view)) => {
                self.write_text(view, source, diagnostics.is_empty(), out)
            }
            (Listing::Text, None) => Ok(()),
        };
        output.report(diagnostics);
        self.programs.discard((view, report));
        printed
    }

    fn write_text(
        &self,
        view: &impl View,
        source: &Source,
        is_last: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let several = self.programs.are_several();
        if several {
            write_title(source, out)?;
        }
        view.write_text(out)?;
        if several || !is_last { writeln!(out) } else { Ok(()) }
    }
}

/// The report of a phase before the check, which found nothing wrong.
pub fn accepted<'a>(program: Option<&'a Phrase<'a>>) -> Report<'a> {
    Report { verdict: Verdict::Accepted, program, ..Report::refused(Vec::new()) }
}
