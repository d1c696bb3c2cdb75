//! `twhile rules`

use std::io::{self, IsTerminal};

use crate::format::Style;
use crate::input;
use crate::output::Output;

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Example:\n  twhile rules --source > my.rules")]
pub struct Rules {
    /// The same as --rules
    #[arg(value_name = "NAME|FILE", conflicts_with = "choice")]
    language: Option<String>,
    #[command(flatten)]
    rules: input::Rules,
    /// Print the rule file itself, to copy and edit
    #[arg(long)]
    source: bool,
    /// Print only `syntax`, `typing`, `evaluation`, `lint`, `properties`, a judgment or a rule; it may be repeated
    #[arg(long, value_name = "PART", conflicts_with = "source", allow_hyphen_values = true)]
    only: Vec<String>,
    /// Print diagnostics only
    #[arg(short, long, conflicts_with = "source")]
    quiet: bool,
    #[command(flatten)]
    style: Style,
}

impl Rules {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        let name = self.language.as_deref().unwrap_or(self.rules.name());
        let Some(language) = input::load(name, output) else { return Ok(()) };
        output.report(&language.unevaluated_constructs());
        match language.sources().last() {
            _ if self.quiet => Ok(()),
            Some(file) if self.source => {
                // A copy must be exact.
                let is_copy = !io::stdout().is_terminal();
                let out = if is_copy { output.verbatim()? } else { &mut output.out };
                out.write_all(file.text().as_bytes())
            }
            _ => self.style.page.render(
                self.style.format,
                output.options(),
                output,
                |renderer, output| {
                    output.render(renderer, |renderer, out| {
                        renderer.add_parts(&language, &self.only, out)
                    })
                },
            ),
        }
    }
}
