//! What `tokens`, `ast` and `symbols` share.

use std::io::{self, Write};

use twhile::json::Document;
use twhile::views::View;
use twhile::{Language, Report, Source, write_title};

use crate::format::Listing;
use crate::input::{Programs, rule_files_beside};
use crate::output::Output;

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
        report.add_hints(language, source, rule_files_beside(source));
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
