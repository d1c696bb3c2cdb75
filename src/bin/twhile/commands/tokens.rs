//! `twhile tokens`

use std::io;

use twhile::parse::tokens;
use twhile::text::wording;
use twhile::{Diagnostic, Report, limits, views};

use super::phase::{Phase, accepted};
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  twhile tokens -e 'int x; x := x + 1'")]
pub struct Tokens {
    #[command(flatten)]
    phase: Phase,
}

impl Tokens {
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        self.phase.programs.each(output, |language, source, output| {
            let may_be_long = source.text().len() > limits::LISTED_TOKENS;
            let past_limit = || tokens::read(language, source).get(limits::LISTED_TOKENS).copied();
            if let Some((_, span)) = may_be_long.then(past_limit).flatten() {
                let message = format!(
                    "{} tokens can be listed at most",
                    wording::number(limits::LISTED_TOKENS as u64)
                );
                let report = Report::refused(vec![Diagnostic::limit(source, span, message)]);
                return self.phase.show((language, source), None::<views::Tokens>, report, output);
            }
            let tokens = views::Tokens::new(language, source);
            let report = match tokens.are_valid() {
                true => accepted(None),
                false => Report::refused(tokens::errors(language, source)),
            };
            self.phase.show((language, source), Some(tokens), report, output)
        })
    }
}
