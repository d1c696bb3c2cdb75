//! One module for each subcommand.

mod ast;
mod check;
mod completions;
mod derive;
mod generate;
mod lint;
mod lsp;
mod phase;
mod rules;
mod run;
mod sheet;
mod soundness;
mod symbols;
mod tokens;
mod trace;
mod verify;

use std::io;

use crate::output::Output;

// Only the chosen command's options are built. A doc comment on a struct of options would then
// replace the command's own in its help.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Type-check programs, and print each derivation
    Check(check::Check),
    /// Derive one judgment, and fill in its outputs
    Derive(derive::Derive),
    /// Check a program, then evaluate it by the rules
    Run(run::Run),
    /// Follow the small steps of a term, along one path or all
    Trace(trace::Trace),
    /// Print random programs, derived from the typing rules
    Generate(generate::Generate),
    /// Hunt for a well-typed program that gets stuck, and test the rule file's properties
    Soundness(soundness::Soundness),
    /// Set a sheet of exercises, with its key
    Sheet(sheet::Sheet),
    /// Check written derivations, step by step
    Verify(verify::Verify),
    /// Check programs, then warn of likely mistakes
    Lint(lint::Lint),
    /// List a program's tokens
    Tokens(tokens::Tokens),
    /// Draw a program's syntax tree
    Ast(ast::Ast),
    /// Show the symbol table of each scope
    Symbols(symbols::Symbols),
    /// Check a rule file, and print its grammar and rules
    Rules(rules::Rules),
    /// Serve an editor, as a language server on standard input and output
    Lsp(lsp::Lsp),
    /// Print the script that completes twhile's commands in a shell
    Completions(completions::Completions),
}

impl Command {
    /// Verdicts and refusals go to `output`. An error is a failure to write.
    pub fn run(&self, output: &mut Output) -> io::Result<()> {
        match self {
            Command::Check(command) => command.run(output),
            Command::Derive(command) => command.run(output),
            Command::Run(command) => command.run(output),
            Command::Trace(command) => command.run(output),
            Command::Generate(command) => command.run(output),
            Command::Soundness(command) => command.run(output),
            Command::Sheet(command) => command.run(output),
            Command::Verify(command) => command.run(output),
            Command::Lint(command) => command.run(output),
            Command::Tokens(command) => command.run(output),
            Command::Ast(command) => command.run(output),
            Command::Symbols(command) => command.run(output),
            Command::Rules(command) => command.run(output),
            Command::Lsp(command) => command.run(output),
            Command::Completions(command) => command.run(output),
        }
    }
}
