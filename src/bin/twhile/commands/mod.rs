//! One module for each subcommand.

mod ast;
mod check;
mod completions;
mod derive;
mod generate;
mod hints;
mod lint;
mod phase;
mod rules;
mod run;
mod soundness;
mod symbols;
mod tokens;
mod verify;

use std::io;

use crate::output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Check),
    Derive(derive::Derive),
    Run(run::Run),
    Generate(generate::Generate),
    Soundness(soundness::Soundness),
    Verify(verify::Verify),
    Lint(lint::Lint),
    Tokens(tokens::Tokens),
    Ast(ast::Ast),
    Symbols(symbols::Symbols),
    Rules(rules::Rules),
    Completions(completions::Completions),
}

impl Command {
    /// Verdicts and refusals go to `output`. An error is a failure to write.
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        match self {
            Command::Check(command) => command.run(output),
            Command::Derive(command) => command.run(output),
            Command::Run(command) => command.run(output),
            Command::Generate(command) => command.run(output),
            Command::Soundness(command) => command.run(output),
            Command::Verify(command) => command.run(output),
            Command::Lint(command) => command.run(output),
            Command::Tokens(command) => command.run(output),
            Command::Ast(command) => command.run(output),
            Command::Symbols(command) => command.run(output),
            Command::Rules(command) => command.run(output),
            Command::Completions(command) => command.run(output),
        }
    }
}
