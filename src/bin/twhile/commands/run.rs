//! `twhile run`

pub mod console;
mod progress;

use std::io::{self, Write};

use twhile::engine::{Console, Ending, Limit};
use twhile::{Arena, Format, Language, Renderer, RunOptions, Session, Source, Verdict};

use self::console::Streams;
use crate::format::View;
use crate::input::{Programs, rule_files_beside};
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
        self.view.each(&self.programs, output, |language, source, renderer, output| {
            self.one(language, source, renderer, output)
        })
    }

    fn one(
        &self,
        language: &Language,
        source: &Source,
        renderer: &mut Renderer,
        output: &mut Output,
    ) -> io::Result<()> {
        // An earlier program's results come first.
        unless_closed(output.out.flush())?;
        let shows_results = !self.derivation || self.view.style.format == Format::Tree;
        let (arena, mut streams) = (Arena::new(), Streams::new(shows_results));
        let mut session = Session::new(language, &arena);
        let Self { fuel, derivation, unchecked, .. } = *self;
        let options = RunOptions { fuel, derivation, unchecked };
        let run = session
            .check_and_run(source, options, &mut streams, |warnings| output.report(warnings));
        let Some(twhile::Run { mut report, ending }) = output.or_refuse(run) else { return Ok(()) };
        if self.derivation && streams.line_is_open {
            streams.write("\n");
        }
        let written = streams.finish();
        if let Some(Ending::Stopped { limit: Limit::OutputClosed, .. }) = ending {
            return unless_closed(written);
        }
        report.add_hints(language, source, rule_files_beside(source));
        output.record(report.verdict);
        if self.derivation {
            output.render(renderer, |renderer, out| {
                renderer.add_report(&session, &report, source, out)
            })?;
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
