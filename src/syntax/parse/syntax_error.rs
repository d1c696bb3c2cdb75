//! Reports syntax errors in the language's own terms.
//!
//! After an error, reading goes on only if one small edit mends its line. So a second report never
//! follows from the first.

mod edits;

use fixedbitset::FixedBitSet;

use super::Parser;
use super::bnf::{END, Element, FIRST_TOKEN, INVALID, NAME, Nonterminal, Terminal};
use super::lexer::Token;
use super::lexical::{self, CODE};
use super::mistakes::ErrorSite;
use super::repair::{Edit, Recognizer};
use crate::core::grammar::{Associativity, Grammar, Role};
use crate::core::term::Constructor;
use crate::limits;
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, Source, Span};

struct Error<'e> {
    parser: &'e Parser,
    grammar: &'e Grammar,
    source: &'e Source,
    tokens: &'e [Token],
    /// The token that cannot come next.
    at: usize,
    expected: Vec<Terminal>,
}

pub(super) fn diagnose(
    parser: &Parser,
    grammar: &Grammar,
    source: &Source,
    mut tokens: Vec<Token>,
) -> Vec<Diagnostic> {
    let (mut diagnostics, mut last_line) = (Vec::new(), 0);
    while diagnostics.len() < limits::SYNTAX_ERRORS {
        let at = Recognizer::new(parser).read_all(&tokens);
        if at == tokens.len() || source.line_number(tokens[at].span.start) == last_line {
            break;
        }
        let (diagnostic, repair) =
            explain(ErrorSite { parser, grammar, source, tokens: &tokens, at });
        last_line = source.line_number(diagnostic.span().start);
        diagnostics.push(diagnostic);
        let Some(edit) = repair else { break };
        let span = tokens[edit.at].span;
        tokens.splice(edit.at..edit.at + edit.remove, edit.tokens(span));
    }
    diagnostics
}

/// The error at a token that cannot come next, and a small edit that can be trusted to mend it.
pub(super) fn explain(site: ErrorSite<'_>) -> (Diagnostic, Option<Edit>) {
    // A small edit is unlikely to repair a known mistake.
    if let Some(mistake) = site.mistake() {
        return (mistake, None);
    }
    let ErrorSite { parser, grammar, source, tokens, at } = site;
    let line = |token: &Token| source.line_number(token.span.start);
    let from = at.saturating_sub(2);
    let recognizer = Recognizer::after(parser, &tokens[..from]);
    let insert = |terminal| Edit { at, remove: 0, insert: vec![terminal] };
    let fits = |&terminal: &Terminal| {
        recognizer.progress(&tokens[..at], from, &insert(terminal)).is_some()
    };
    let expected = (0..parser.bnf.terminals() as Terminal).filter(fits).collect();
    let error = Error { parser, grammar, source, tokens, at, expected };

    let open = error.balance(tokens.iter().map(|token| token.terminal));
    let tried = error
        .edits()
        .into_iter()
        .filter(|edit| error.keeps_balance(edit, open))
        .filter_map(|edit| Some((recognizer.progress(tokens, from, &edit)?, edit)));
    let best = tried.min_by_key(|(progress, _)| std::cmp::Reverse(*progress));
    // The next error may be near, so an edit that mends its own line is enough.
    let starts_line = at > 0 && line(&tokens[at - 1]) < line(&tokens[at]);
    let is_convincing = |(progress, edit): &(usize, Edit)| {
        let is_separator = edit.remove == 0 && edit.insert.iter().copied().eq(parser.bnf.separator);
        let ends_line = tokens.get(*progress).is_none_or(|next| line(next) > line(&tokens[at]));
        *progress >= at + 5
            || *progress > at + edit.remove && (ends_line || is_separator && starts_line)
    };
    let repair = best.filter(is_convincing).map(|(_, edit)| edit);
    let diagnostic = error.diagnostic(repair.as_ref());
    let is_sure = |edit: &Edit| {
        edit.remove == 1 && edit.insert.iter().any(|&meant| error.resembles(edit.at, meant))
    };
    (diagnostic, repair.filter(|edit| is_sure(edit) || !error.is_last()))
}

impl Error<'_> {
    fn text(&self, terminal: Terminal) -> &str {
        self.parser.bnf.token(terminal).map_or("", |token| &self.grammar.token(token).text)
    }

    fn written(&self, index: usize) -> &str {
        self.source.slice(self.tokens[index].span)
    }

    fn diagnostic(&self, repair: Option<&Edit>) -> Diagnostic {
        let token = self.tokens[self.at];
        if token.terminal == END && self.at == 0 {
            return Diagnostic::error(CODE, self.source, Span::default(), "the program is empty")
                .with_help(format!("write {}", self.expectation()));
        }
        if let Some(diagnostic) = lexical::error(self.source, token) {
            return diagnostic;
        }
        let found = match token.terminal {
            END => "the end of the program".to_owned(),
            _ => quoted(self.written(self.at)),
        };
        let after_previous = self.at.checked_sub(1).map(|previous| {
            let end = self.tokens[previous].span.end;
            Span { start: end, end }
        });
        let error = |span, expected: &str| {
            let message = format!("expected {expected}, found {found}");
            Diagnostic::error(CODE, self.source, span, message)
        };
        let span = after_previous.filter(|_| token.terminal == END).unwrap_or(token.span);
        match repair.map(|edit| (edit.at, edit.remove, &edit.insert[..])) {
            Some((index, 1, &[meant])) if self.resembles(index, meant) => {
                let (written, meant) = (quoted(self.written(index)), quoted(self.text(meant)));
                let expected =
                    if token.terminal == INVALID { self.expectation() } else { meant.clone() };
                let message = format!("expected {expected}, found {written}");
                Diagnostic::error(CODE, self.source, self.tokens[index].span, message)
                    .with_help(format!("did you mean {meant}?"))
            }
            Some((_, 0, &[missing]))
                if Some(missing) == self.parser.bnf.separator || self.text(missing) == ";" =>
            {
                let missing = quoted(self.text(missing));
                error(after_previous.unwrap_or(span), &missing)
                    .with_label(format!("add {missing} here"))
            }
            _ => self.with_hints(error(span, &self.expectation())),
        }
    }

    /// A name that stands before another as a keyword would, as in `double d`.
    fn unknown_word(&self) -> Option<&str> {
        let [before, word] = self.tokens[self.at.checked_sub(1)?..=self.at] else { return None };
        let line = |token: Token| self.source.line_number(token.span.start);
        let is_pair = [before.terminal, word.terminal] == [NAME; 2] && line(before) == line(word);
        let could_end = self.expected.iter().any(|&terminal| self.text(terminal) == ";");
        (is_pair && !could_end).then(|| self.written(self.at - 1))
    }

    /// The item sorts of two adjacent lists, if the token starts an item of the first too late.
    fn out_of_order(&self) -> Option<[&str; 2]> {
        let Parser { bnf, table, .. } = self.parser;
        let item = |element: Element| {
            let Element::Nonterminal(list) = element else { return None };
            let heads = self.grammar.members(bnf.sort(self.grammar, list));
            let cons = heads
                .map(|head| self.grammar.production(head))
                .find(|production| matches!(production.role, Role::Cons { .. }))?;
            Some((self.grammar.sort(cons.slots[0]).name.as_str(), &table.first[usize::from(list)]))
        };
        bnf.rules.iter().flat_map(|rule| rule.right.windows(2)).find_map(|pair| {
            let ((earlier, starts_earlier), (later, starts_later)) =
                (item(pair[0])?, item(pair[1])?);
            let is_over =
                starts_later.ones().all(|terminal| self.expected.contains(&(terminal as Terminal)));
            let found = usize::from(self.tokens[self.at].terminal);
            (is_over && starts_earlier.contains(found)).then_some([earlier, later])
        })
    }

    fn with_hints(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let (bnf, found) = (&self.parser.bnf, self.tokens[self.at].terminal);
        let rules_with = |terminal| {
            bnf.rules.iter().filter(move |rule| rule.right.contains(&Element::Terminal(terminal)))
        };
        if let Some(opener) = self.unclosed().filter(|_| found == END) {
            diagnostic = diagnostic.with_related(self.tokens[opener].span, "this is never closed");
        }
        let can_end = bnf.separator.is_some_and(|separator| self.expected.contains(&separator));
        let joiner = self.expected.iter().find(|next| bnf.joiners.contains(next) && !can_end);
        if let Some(&joiner) = joiner
            && let Some(rule) = rules_with(joiner).next()
        {
            let (shape, joiner) = (self.grammar.shape(rule.origin), self.text(joiner));
            let sort = &self.grammar.sort(bnf.sort(self.grammar, rule.left)).name;
            diagnostic =
                diagnostic.with_label(format!("`{joiner}` is missing here")).with_help(format!(
                    "`{shape}` needs its `{joiner}`, after exactly one {sort}; brackets make \
                     several into one"
                ));
        }
        let mut precedences = rules_with(found).filter_map(|rule| rule.precedence);
        let unchained = precedences.any(|level| level.associativity == Associativity::None);
        if unchained && self.expected.iter().any(|&terminal| self.is_operator(terminal)) {
            diagnostic.helps.push(format!("`{}` does not chain", self.text(found)));
        }
        let is_list_separator =
            bnf.list_separators.iter().any(|&(separator, _)| separator == found);
        if is_list_separator && self.expected.iter().any(|&terminal| self.text(terminal) == "]") {
            let separator = self.text(found);
            diagnostic
                .helps
                .push(format!("the phrase before this `{separator}` needs parentheses"));
        }
        if self.expected.contains(&NAME)
            && self.text(found).starts_with(char::is_alphabetic)
            && self.expected.len() == 1
        {
            let word = self.written(self.at);
            diagnostic.helps.push(format!("`{word}` is a keyword, so it cannot be a name"));
        }
        if let Some([earlier, later]) = self.out_of_order() {
            diagnostic.helps.push(format!("every {earlier} comes before the first {later}"));
        }
        if let Some(word) = self.unknown_word().map(quoted) {
            diagnostic
                .notes
                .push(format!("{word} is no keyword of the language, so it was read as a name"));
        }
        if found == INVALID {
            let what =
                if self.written(self.at).starts_with('"') { "strings are" } else { "this is" };
            diagnostic = diagnostic.with_label(format!("{what} not part of the language"));
        }
        diagnostic
    }

    /// The innermost bracket that is still open.
    fn unclosed(&self) -> Option<usize> {
        let mut open = Vec::new();
        for (index, token) in self.tokens[..self.at].iter().enumerate() {
            match self.text(token.terminal) {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => drop(open.pop()),
                _ => {}
            }
        }
        open.pop()
    }

    fn is_operator(&self, terminal: Terminal) -> bool {
        self.parser.bnf.rules.iter().any(|rule| {
            let [Element::Nonterminal(_), middle, Element::Nonterminal(_)] = rule.right[..] else {
                return false;
            };
            let infix = middle == Element::Terminal(terminal);
            infix && (rule.precedence.is_some() || rule.right[0] == Element::Nonterminal(rule.left))
        })
    }

    /// What could have come next: whole sorts by their names, then single tokens.
    fn expectation(&self) -> String {
        let Parser { bnf, table, .. } = self.parser;
        let mut expected = FixedBitSet::with_capacity(bnf.terminals());
        expected.extend(self.expected.iter().map(|&terminal| usize::from(terminal)));
        let is_list =
            |sort| self.grammar.members(sort).any(|head| *self.grammar.role(head) == Role::Nil);
        let mut sorts: Vec<_> = (bnf.nonterminals.iter().zip(&table.first))
            .filter_map(|(nonterminal, first)| match *nonterminal {
                Nonterminal::One(sort) if !is_list(sort) && first.count_ones(..) > 1 => {
                    Some((sort, first))
                }
                _ => None,
            })
            .collect();
        sorts.sort_by_key(|(sort, first)| (std::cmp::Reverse(first.count_ones(..)), *sort));

        let (mut rest, mut words) = (expected.clone(), Vec::new());
        for (sort, first) in sorts {
            if first.is_subset(&expected) && !first.is_disjoint(&rest) {
                rest.difference_with(first);
                words.push(wording::a(&self.grammar.sort(sort).name));
            }
        }
        let rest = rest.ones().map(|index| index as Terminal);
        let (operators, mut others): (Vec<_>, Vec<_>) =
            rest.partition(|&terminal| self.is_operator(terminal));
        if operators.len() > 2 {
            words.push("an operator".to_owned());
        } else {
            others.extend(operators);
        }
        others.sort_by_key(|&terminal| terminal == END);
        words.extend(others.into_iter().map(|terminal| match terminal {
            END => "the end of the program".to_owned(),
            FIRST_TOKEN.. => quoted(self.text(terminal)),
            leaf => {
                let mut sorts = self.grammar.sorts.iter();
                let sort = sorts.find(|sort| sort.productions.contains(&Constructor(leaf)));
                wording::a(sort.map_or("literal", |sort| &sort.name))
            }
        }));
        wording::list(words, "or")
    }
}
