//! `twhile derive`

use std::io::{self, Write};

use twhile::engine::Budget;
use twhile::{Answer, Arena, Format, Keep, Report, Session, Source};

use crate::format::View;
use crate::input::{self, Rules};
use crate::output::Output;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  twhile derive 'x:int |- x + 1 : ?'\n  twhile derive --rules less.rules --all '? < S(S(Z))'"
)]
pub struct Derive {
    /// The judgment, with `?` for what is to be found; `-` is standard input
    #[arg(allow_hyphen_values = true)]
    judgment: String,
    #[command(flatten)]
    rules: Rules,
    /// List every distinct answer, the fewest guesses first
    #[arg(long)]
    all: bool,
    /// Stop the list after N answers
    #[arg(long, value_name = "N", default_value_t = 10_000, requires = "all")]
    most: usize,
    /// Print the proof of each answer in the list, as any other format than `tree` does
    #[arg(long, requires = "all")]
    derivation: bool,
    #[command(flatten)]
    fuel: Fuel,
    /// Print diagnostics only
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    view: View,
}

// How long to search.
#[derive(clap::Args)]
pub struct Fuel {
    /// Let a search go on for N steps [default: 1000000]
    #[arg(long, value_name = "N")]
    fuel: Option<u64>,
}

impl Fuel {
    pub fn budget(&self, source: &Source) -> Budget {
        let usual = Budget::for_checking(source.text().len());
        self.fuel
            .map_or(usual, |fuel| Budget { nodes: usual.nodes, ..Budget::for_running(Some(fuel)) })
    }
}

impl Derive {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let source = if self.judgment == "-" {
            input::read("-".as_ref())
        } else {
            Ok(Source::new("<judgment>", self.judgment.as_str()))
        };
        let source = output.or_refuse(source);
        let Some((language, source)) = self.rules.load(output).zip(source) else { return Ok(()) };
        let arena = Arena::new();
        let mut session = Session::new(&language, &arena);
        let budget = self.fuel.budget(&source);
        let (report, printed) = if self.all {
            let (answers, report) = session.derive_all(&source, self.most, budget);
            let printed = self.list(&mut session, &answers, budget, output);
            (report, printed)
        } else {
            let report = session.derive_within(
                &source,
                if self.quiet { Keep::Verdict } else { Keep::Derivation },
                budget,
            );
            let printed = self.show(&session, [(&report, &source)], output);
            (report, printed)
        };
        output.record(report.verdict);
        output.report(&report.diagnostics);
        printed
    }

    fn list<'a>(
        &self,
        session: &mut Session<'a>,
        answers: &[Answer<'a>],
        budget: Budget,
        output: &mut Output,
    ) -> io::Result<()> {
        if self.quiet {
            return Ok(());
        }
        if self.derivation || self.view.style.format != Format::Tree {
            let sources: Vec<Source> = answers.iter().map(|answer| answer.goal(session)).collect();
            let reports: Vec<Report> = sources
                .iter()
                .map(|source| session.derive_within(source, Keep::Derivation, budget))
                .collect();
            return self.show(session, reports.iter().zip(&sources), output);
        }
        answers.iter().try_for_each(|answer| {
            writeln!(
                output.out,
                "{}",
                answer.line(&session.printer().ascii(self.view.style.page.ascii))
            )
        })
    }

    fn show<'r, 'a: 'r>(
        &self,
        session: &Session<'a>,
        reports: impl IntoIterator<Item = (&'r Report<'a>, &'r Source)>,
        output: &mut Output,
    ) -> io::Result<()> {
        if self.quiet {
            return Ok(());
        }
        self.view.render(output, |renderer, output| {
            renderer.titled = self.all;
            reports.into_iter().try_for_each(|(report, source)| {
                output.render(renderer, |renderer, out| {
                    renderer.add_report(session, report, source, out)
                })
            })
        })
    }
}
