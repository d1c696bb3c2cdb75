//! From text to trees, by the productions of a grammar.
//!
//! Programs go through an LALR(1) parser, which takes linear time and refuses an ambiguous grammar.
//! The short phrases of rules, goals and written derivations go through [`notation`].

mod ambiguity;
mod bnf;
mod driver;
mod lalr;
mod lexer;
mod lexical;
mod mistakes;
pub mod notation;
pub mod recovery;
mod repair;
mod syntax_error;
pub mod tokens;

pub(crate) use lexical::out_of_range;

use crate::core::grammar::{Grammar, Place, SortId};
use crate::core::term::{Names, Phrase, Phrases};
use crate::limits;
use crate::text::{Diagnostic, Source, wording};

/// The parser of one language's programs.
#[derive(Debug)]
pub(crate) struct Parser {
    bnf: bnf::Bnf,
    table: lalr::Table,
    scanner: lexer::Scanner,
}

impl Parser {
    /// The parser for phrases of `start`, which the rule file asks for at `place`.
    pub fn new(
        grammar: &Grammar,
        names: &mut Names,
        start: SortId,
        place: &Place,
    ) -> Result<Self, Diagnostic> {
        let build = |signed| {
            let mut bnf = bnf::Bnf::new(grammar, start, signed);
            let mut table = lalr::Table::new(&bnf);
            for _ in 0..limits::SPELT_OUT_NAMES {
                if !table.as_ref().is_err_and(|conflict| conflict.put_off(&mut bnf)) {
                    break;
                }
                table = lalr::Table::new(&bnf);
            }
            (table, bnf)
        };
        let (table, bnf) = match build(!bnf::has_unary_minus(grammar)) {
            // If signed numerals make the grammar ambiguous, as in `f -1`, do without them.
            (Err(_), _) => build(false),
            built => built,
        };
        let table = table.map_err(|conflict| conflict.diagnostic(grammar, &bnf, place))?;
        Ok(Self { scanner: lexer::Scanner::new(grammar, &bnf, names), bnf, table })
    }

    /// The syntax tree of a program, or its syntax errors.
    pub fn parse<'a>(
        &self,
        grammar: &Grammar,
        names: &mut Names,
        arena: &'a Phrases<'a>,
        source: &Source,
    ) -> Result<&'a Phrase<'a>, Vec<Diagnostic>> {
        let lexer = self.scanner.lexer(names, source.text());
        driver::Driver::new(self, grammar, source, arena).run(lexer).map_err(|stop| match stop {
            driver::Stop::Outdented(errors) => errors,
            driver::Stop::OutOfRange(span) => vec![out_of_range(grammar, source, span)],
            driver::Stop::TooLong(span) => {
                let most = wording::number(limits::TOKENS as u64);
                let message = format!("a program may have {most} tokens at most");
                vec![Diagnostic::limit(source, span, message)]
            }
            driver::Stop::Unexpected => {
                let tokens = self.scanner.lexer(names, source.text()).all();
                syntax_error::diagnose(self, grammar, source, tokens)
            }
        })
    }

    /// The words that cannot be names.
    pub fn is_keyword(&self, names: &Names, word: &str) -> bool {
        names.get(word).is_some_and(|name| self.scanner.is_keyword(name))
    }
}
