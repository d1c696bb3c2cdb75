//! `twhile tokens`

use std::io;

use twhile::parse::tokens;
use twhile::text::wording;
use twhile::{Arena, Diagnostic, Report, Session, limits, views};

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
            let (tokens, arena) = (views::Tokens::new(language, source), Arena::new());
            // Only a text with an invalid token fails this phase, and the parser words that.
            let parse = || Session::new(language, &arena).parse(source).err();
            let errors = if tokens.are_valid() { None } else { parse() };
            let report = errors.map_or_else(|| accepted(None), Report::refused);
            self.phase.show((language, source), Some(tokens), report, output)
        })
    }
}
