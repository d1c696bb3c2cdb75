//! `twhile run`

mod console;

use std::io::{self, Write};

use twhile::engine::{Budget, Console, Ending, Limit};
use twhile::{Arena, Keep, Language, Report, Session, Source, Verdict};

use self::console::Streams;
use super::hints;
use super::phase::accepted;
use crate::format::{Format, View};
use crate::input::Programs;
use crate::output::{Output, unless_closed};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile run examples/factorial.tw")]
pub struct Run {
    #[command(flatten)]
    programs: Programs,
    /// Print the evaluation's proof
    #[arg(long)]
    derivation: bool,
    /// Stop after N judgments [default: 1000000000]
    #[arg(long, value_name = "N")]
    fuel: Option<u64>,
    /// Skip the check, to watch an ill-typed program get stuck
    #[arg(long)]
    unchecked: bool,
    #[command(flatten)]
    view: View,
}

impl Run {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        self.programs.each(output, |language, source, output| self.one(language, source, output))
    }

    fn one(&self, language: &Language, source: &Source, output: &mut Output) -> io::Result<()> {
        let Some(entry) = &language.rules().run else {
            output.refuse(format!(
                "{} has no `run` line, so its programs cannot be run",
                language.name()
            ));
            return Ok(());
        };
        let arena = Arena::new();
        let mut session = Session::new(language, &arena);
        let mut checked = match session.parse(source) {
            Ok(program) if self.unchecked => accepted(Some(program)),
            Ok(program) => session.analyze(&language.rules().check, program, source, Keep::Verdict),
            Err(diagnostics) => Report::refused(diagnostics),
        };
        hints::add(language, source, &mut checked);
        output.record(checked.verdict);
        output.report(&checked.diagnostics);
        let Some(program) = checked.program.filter(|_| checked.verdict == Verdict::Accepted) else {
            // There is no proof to print, but a reader of JSON still gets its document.
            return if self.derivation {
                self.view.print(&session, &checked, source, false, output)
            } else {
                Ok(())
            };
        };

        let shows_results = !self.derivation || self.view.style.format == Format::Tree;
        let keep = if self.derivation { Keep::Derivation } else { Keep::Verdict };
        // An earlier program's results come first.
        unless_closed(output.out.flush())?;
        let mut streams = Streams::new(shows_results);
        let (ending, mut report) = session.run(
            entry,
            (program, source),
            Budget::for_running(self.fuel),
            keep,
            &mut streams,
        );
        if self.derivation && streams.line_is_open {
            streams.write("\n");
        }
        let written = streams.finish();
        match (ending, report.diagnostics.last_mut()) {
            (Ending::Stopped { limit: Limit::OutputClosed, .. }, _) => {
                return unless_closed(written);
            }
            (Ending::Stopped { limit: Limit::Steps(_), .. }, Some(stop)) => {
                stop.helps.push("the program may not end; if it does, raise `--fuel`".to_owned())
            }
            (Ending::Stopped { limit: Limit::Nodes(_) | Limit::ProofSize, .. }, Some(stop)) => stop
                .helps
                .push("the program may not end; run it without `--derivation` to see".to_owned()),
            (Ending::Stopped { limit: Limit::Values, .. }, Some(stop)) => {
                stop.helps.push("the program may be building a value without end".to_owned())
            }
            _ => {}
        }
        output.record(report.verdict);
        if self.derivation {
            self.view.print(&session, &report, source, self.programs.are_several(), output)?;
        }
        if shows_results && report.verdict == Verdict::Accepted {
            for (index, line) in session.results(&report.outputs).iter().enumerate() {
                writeln!(
                    output.out,
                    "{}{line}",
                    if index == 0 && self.derivation { "\n" } else { "" }
                )?;
            }
        }
        output.report(&report.diagnostics);
        self.programs.discard((report, session));
        unless_closed(written)
    }
}
