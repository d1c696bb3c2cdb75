//! `twhile trace`

use std::io;

use clap::ValueEnum;
use twhile::{Arena, Format, Relation, Renderer, Report, Session, Source, limits};

use super::run::console::Streams;
use crate::format::Page;
use crate::input::Programs;
use crate::output::Output;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  twhile trace --rules examples/relations/subtyping.rules '(λx:Top. x) true'\n  twhile trace --rules examples/relations/race.rules --all '<y := x + 1 par x := y + y, 1, 1>'",
    mut_arg("files", |files| files.value_name("FILE|TERM").help("The programs or configurations, in files or as they are; `-` is standard input"))
)]
pub struct Trace {
    #[command(flatten)]
    programs: Programs,
    /// The relation to follow, by its arrow or one of its rules [default: the one of single steps]
    #[arg(long, value_name = "ARROW|RULE", allow_hyphen_values = true)]
    relation: Option<String>,
    /// Take every step, and list the terms that have none
    ///
    /// The exit status is 1 if one of them is stuck or there is none, and 2 if the fuel ran out.
    #[arg(long)]
    all: bool,
    /// Print each step's proof
    #[arg(long, conflicts_with = "all")]
    derivation: bool,
    /// Stop after N steps, or with `--all`, N terms
    #[arg(long, value_name = "N", default_value_t = limits::TRACE_STEPS)]
    fuel: u64,
    /// Print diagnostics only
    #[arg(short, long)]
    quiet: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    format: Form,
    #[command(flatten)]
    page: Page,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Form {
    /// One line a step, and proofs as trees
    #[default]
    #[value(alias = "tree")]
    Text,
    /// The same, with proofs as outlines
    Outline,
    /// A LaTeX document, with ebproof for the proofs
    Latex,
    /// The same, with bussproofs
    Bussproofs,
    /// A Typst document
    Typst,
    /// The terms and the steps between them
    Json,
    /// The whole reduction graph, for Graphviz
    Dot,
}

impl Trace {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let format = match self.format {
            Form::Dot if self.derivation => {
                output.refuse("`--format dot` has no place for `--derivation`".to_owned());
                return Ok(());
            }
            Form::Text | Form::Dot => Format::Tree,
            Form::Outline => Format::Outline,
            Form::Latex => Format::Latex,
            Form::Bussproofs => Format::Bussproofs,
            Form::Typst => Format::Typst,
            Form::Json => Format::Json,
        };
        self.page.render(format, output.options(), output, |renderer, output| {
            renderer.titled = self.programs.are_several();
            self.programs.each_or_as_written(output, |language, source, output| {
                let arena = Arena::new();
                let relation = output.or_refuse(language.relation(self.relation.as_deref()));
                relation.map_or(Ok(()), |relation| {
                    self.follow(
                        &mut Session::new(language, &arena),
                        &relation,
                        source,
                        renderer,
                        output,
                    )
                })
            })
        })
    }

    fn follow<'a>(
        &self,
        session: &mut Session<'a>,
        relation: &Relation<'a>,
        source: &Source,
        renderer: &mut Renderer,
        output: &mut Output,
    ) -> io::Result<()> {
        let mut printed = Ok(());
        let report = if self.all || self.format == Form::Dot {
            session.explore(relation, source, self.fuel).map(|graph| {
                printed = match self.format {
                    _ if self.quiet => Ok(()),
                    Form::Dot => {
                        let options = self.page.options(output.options());
                        graph.write_dot(session, &options, &mut output.out)
                    }
                    _ => output.render(renderer, |renderer, out| {
                        renderer.add_graph(session, &graph, source, out)
                    }),
                };
                graph.report
            })
        } else {
            session.trace(relation, source, self.fuel, &mut Streams::new(false)).map(|trace| {
                if !self.quiet {
                    printed = output.render(renderer, |renderer, out| {
                        renderer.add_trace(session, (&trace, self.derivation), source, out)
                    });
                }
                trace.report
            })
        };
        let report = match report {
            Ok(report) => report,
            Err(errors) => {
                let report = Report::refused(errors);
                if !self.quiet {
                    printed = output.render(renderer, |renderer, out| {
                        renderer.add_report(session, &report, source, out)
                    });
                }
                report
            }
        };
        output.record(report.verdict);
        output.report(&report.diagnostics);
        printed
    }
}
