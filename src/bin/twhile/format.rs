//! The options that say how a proof is printed.

use std::io;

use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use twhile::proof::{Focus, LEAST_WIDTH, Options};
use twhile::typeset::{Layout, Paper};
use twhile::{Format, Language, Renderer, Source};

use crate::input::Programs;
use crate::output::Output;

/// The form of an output that is no proof.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Listing {
    /// For people
    #[default]
    Text,
    /// One line of JSON for each input
    Json,
}

// How proofs and rule sheets look.
#[derive(clap::Args)]
pub struct Style {
    /// The form of the output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub page: Page,
}

// What any format is set on.
#[derive(clap::Args)]
pub struct Page {
    /// Columns of the page [default: COLUMNS, else the terminal's, else 100]
    ///
    /// In LaTeX and Typst, a column is half an em. A trace shortens a longer term around its redex.
    #[arg(long, value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(LEAST_WIDTH as u64..))]
    width: Option<usize>,
    /// Print each symbol in its keyboard spelling
    #[arg(long)]
    pub ascii: bool,
    /// The paper, for LaTeX and Typst [default: a4]
    #[arg(long, value_enum, value_name = "SIZE")]
    page: Option<Paper>,
    /// Print only the LaTeX or Typst to paste, with its preamble in a comment
    ///
    /// Without --page, it is cut for the 345 points of LaTeX's `article`.
    #[arg(long)]
    fragment: bool,
}

// What to show of a derivation, and how.
#[derive(clap::Args)]
pub struct View {
    #[command(flatten)]
    pub style: Style,
    /// Show only the proof of the line's first statement, or of the smallest phrase at the column
    #[arg(long, value_name = "LINE[:COLUMN]")]
    at: Option<Focus>,
    /// Show only the paths to what failed
    #[arg(long)]
    failures: bool,
    /// Show only the first N levels
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    depth: Option<usize>,
    /// Print an exercise: all but the first N levels are left as holes
    ///
    /// What is to be worked out is `?`, and no failure is marked.
    #[arg(long, value_name = "N", conflicts_with_all = ["depth", "failures"])]
    blank: Option<usize>,
    /// Show the steps that the rules mark as bookkeeping too
    #[arg(long)]
    all_steps: bool,
}

impl Page {
    /// Some options, with its width and spelling.
    pub fn options(&self, options: Options) -> Options {
        Options { width: self.width.unwrap_or(options.width), ascii: self.ascii, ..options }
    }

    /// Gives `work` a renderer for this page, and then writes the document that it has gathered.
    pub fn render(
        &self,
        format: Format,
        options: Options,
        output: &mut Output,
        work: impl FnOnce(&mut Renderer, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        let layout = Layout { paper: self.page, columns: self.width, fragment: self.fragment };
        let renderer = Renderer::new(format, self.options(options), layout);
        let Some(mut renderer) = output.or_refuse(renderer) else { return Ok(()) };
        work(&mut renderer, output)?;
        renderer.finish(&mut output.out)
    }
}

impl View {
    /// [`Page::render`], for the steps that were chosen.
    pub fn render(
        &self,
        output: &mut Output,
        work: impl FnOnce(&mut Renderer, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        let depth = self.depth.or(self.blank.map(|levels| levels.saturating_add(1)));
        let (at, failures, holes) = (self.at, self.failures, self.blank.is_some());
        let options =
            Options { at, failures, depth, holes, all_steps: self.all_steps, ..output.options() };
        self.style.page.render(self.style.format, options, output, work)
    }

    /// Handles each program with one renderer.
    pub fn each(
        &self,
        programs: &Programs,
        output: &mut Output,
        mut handle: impl FnMut(&Language, &Source, &mut Renderer, &mut Output) -> io::Result<()>,
    ) -> io::Result<()> {
        self.render(output, |renderer, output| {
            renderer.titled = programs.are_several();
            programs
                .each(output, |language, source, output| handle(language, source, renderer, output))
        })
    }
}
