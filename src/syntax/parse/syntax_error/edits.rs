//! The small edits that might mend a syntax error, and whether to trust one.

use super::Error;
use crate::syntax::parse::bnf::{END, INVALID, NAME, Terminal};
use crate::syntax::parse::lexer::LexError;
use crate::syntax::parse::repair::Edit;
use crate::text::{symbols, wording};

impl Error<'_> {
    /// Whether the token at `index` looks like a typo for `terminal`.
    pub(super) fn resembles(&self, index: usize, terminal: Terminal) -> bool {
        let (written, meant) = (self.written(index), self.text(terminal));
        match self.tokens[index].terminal {
            _ if meant.is_empty() || written.is_empty() => false,
            NAME => written.len() > 1 && wording::closest(written, [meant]).is_some(),
            _ if written.starts_with(char::is_alphanumeric) => false,
            _ => {
                meant.contains(written)
                    || written.chars().map(symbols::plain_character).eq(meant.chars().map(Some))
            }
        }
    }

    /// The edits to try, the likeliest first.
    pub(super) fn edits(&self) -> Vec<Edit> {
        let (bnf, at) = (&self.parser.bnf, self.at);
        let all = || (NAME..bnf.terminals() as Terminal).filter(|&terminal| terminal != INVALID);
        let edit = |at, remove, insert: &[Terminal]| Edit { at, remove, insert: insert.to_vec() };
        let expected = || self.expected.iter().copied().filter(|&terminal| terminal != END);
        let mut edits = Vec::new();
        for index in (at.saturating_sub(2)..=at).rev() {
            let similar = all().filter(|&meant| self.resembles(index, meant));
            edits.extend(similar.map(|meant| edit(index, 1, &[meant])));
        }
        edits.extend(bnf.separator.map(|separator| edit(at, 0, &[separator])));
        edits.extend(expected().map(|terminal| edit(at, 0, &[terminal])));
        for joiner in expected().filter(|terminal| bnf.joiners.contains(terminal)) {
            edits.extend(all().map(|next| edit(at, 0, &[joiner, next])));
        }
        if self.tokens[at].terminal != END {
            edits.push(edit(at, 1, &[]));
            edits.extend(expected().map(|terminal| edit(at, 1, &[terminal])));
        }
        edits
    }

    /// Whether any later error could follow from this one, however it is mended.
    pub(super) fn is_last(&self) -> bool {
        let lex_error = self.tokens[self.at].lex_error();
        wording::is_binary(self.written(self.at))
            || lex_error == Some(LexError::OpenString)
            || self.unknown_word().is_some()
    }

    /// Whether an edit leaves the program's brackets no worse paired than they are.
    pub(super) fn keeps_balance(&self, edit: &Edit, open: [isize; 3]) -> bool {
        let removed = self.tokens[edit.at..][..edit.remove].iter().map(|token| token.terminal);
        let (added, removed) = (self.balance(edit.insert.iter().copied()), self.balance(removed));
        (0..3).all(|kind| (open[kind] + added[kind] - removed[kind]).abs() <= open[kind].abs())
    }

    /// For each kind of bracket, how many more are opened than closed.
    pub(super) fn balance(&self, terminals: impl Iterator<Item = Terminal>) -> [isize; 3] {
        let mut open = [0; 3];
        for terminal in terminals {
            let bracket = ["(", ")", "[", "]", "{", "}"]
                .iter()
                .position(|&bracket| bracket == self.text(terminal));
            bracket.inspect(|index| open[index / 2] += if index % 2 == 0 { 1 } else { -1 });
        }
        open
    }
}
