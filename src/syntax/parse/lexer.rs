//! Cuts a program into tokens, longest match first.
//!
//! Invariant: it never fails. What starts no token becomes an `INVALID` one, which no rule reads.

use std::sync::mpsc;
use std::thread;

use lasso::Key;

use super::bnf::{
    Bnf, END, Element, FIRST_TOKEN, FLOAT, INTEGER, INVALID, NAME, STRING, TYPEVAR, Terminal,
};
use crate::core::grammar::mistakes::{Class, Reserved};
use crate::core::grammar::{Comment, Grammar, Lexicon};
use crate::core::term::{Name, Names};
use crate::limits;
use crate::text::{Span, symbols};

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub terminal: Terminal,
    pub span: Span,
    /// A leaf's value as its atom holds it, a numeral's magnitude, or a [`LexError`].
    pub bits: u64,
    /// Whether a separator was dropped before it. The parser puts that back if it needs it.
    pub follows_separator: bool,
}

/// Why a token is `INVALID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LexError {
    Stray,
    /// One of the rule file's mistakes.
    Reserved,
    OpenComment,
    OpenStringInComment,
    OpenString,
    Escape,
    HugeFloat,
}

/// The tables of one language's lexer.
#[derive(Debug)]
pub(super) struct Scanner {
    lexicon: Lexicon,
    reserved: Reserved,
    /// What starts with each byte, the longest first.
    symbols: Vec<Vec<(String, Meaning)>>,
    /// The terminal of each keyword, by its interned name.
    keywords: Vec<Terminal>,
    /// Whether some numerals are tokens.
    numerals: bool,
    /// Whether such a token follows a `.`, as in `t.1`, so that no float starts there.
    projections: bool,
    floats: bool,
    strings: bool,
    type_variables: bool,
    separator: Option<Terminal>,
    joiners: Vec<Terminal>,
}

#[derive(Clone, Debug)]
enum Meaning {
    Terminal(Terminal),
    Reserved,
    Comment(Comment),
}

/// Aligned so that it shares no cache line with the parser, which may run on another core.
#[repr(align(128))]
pub(super) struct Lexer<'l> {
    scanner: &'l Scanner,
    names: &'l mut Names,
    text: &'l str,
    offset: usize,
    is_done: bool,
    /// A cache of short words, from bytes to terminal and name. It spares most hashing.
    recent: Box<[(u64, Terminal, u32); RECENT]>,
}

/// Tokens are made in batches that stay in the cache.
const BATCH: usize = 4096;

const RECENT: usize = 512;

/// A table, since whether a digit or a letter comes next is hard to predict.
const ALPHANUMERIC: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric();
        byte += 1;
    }
    table
};

impl Scanner {
    pub fn new(grammar: &Grammar, bnf: &Bnf, names: &mut Names) -> Self {
        let lexicon = grammar.lexicon.clone();
        let mut symbols = vec![Vec::new(); 256];
        let mut add = |text: &str, meaning| {
            symbols[usize::from(text.as_bytes()[0])].push((text.to_owned(), meaning))
        };
        for comment in &lexicon.comments {
            add(&comment.open, Meaning::Comment(comment.clone()));
        }
        let mut keywords = Vec::new();
        let reserved = grammar.mistakes.reserved.clone();
        let own = bnf.tokens.iter().zip(FIRST_TOKEN..).flat_map(|(&token, terminal)| {
            let token = grammar.token(token);
            token.aliases.iter().chain([&token.text]).map(move |text| (text, terminal))
        });
        for (text, terminal) in own.chain(reserved.tokens.iter().map(|text| (text, INVALID))) {
            // A lone letter such as `λ` is a symbol, so that a name can follow it at once.
            let is_letter = !text.is_ascii() && text.chars().count() == 1;
            if is_letter || lexicon.name_length(text) < text.len() {
                let is_reserved = terminal == INVALID;
                add(
                    text,
                    if is_reserved { Meaning::Reserved } else { Meaning::Terminal(terminal) },
                );
            } else {
                let index = names.get_or_intern(text).into_usize();
                keywords.resize(keywords.len().max(index + 1), NAME);
                keywords[index] = terminal;
            }
        }
        for candidates in &mut symbols {
            candidates.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        }
        let reads = |leaf| bnf.rules.iter().any(|rule| rule.right == [Element::Terminal(leaf)]);
        let (floats, strings, type_variables) = (reads(FLOAT), reads(STRING), reads(TYPEVAR));
        let token = |element: Element| match element {
            Element::Terminal(terminal) => bnf.token(terminal).map(|token| grammar.token(token)),
            Element::Nonterminal(_) => None,
        };
        let numerals = bnf.tokens.iter().any(|&token| grammar.token(token).numeral().is_some());
        let projections = numerals
            && bnf.rules.iter().flat_map(|rule| rule.right.windows(2)).any(|pair| {
                token(pair[0]).is_some_and(|dot| dot.text == ".")
                    && token(pair[1]).is_some_and(|index| index.numeral().is_some())
            });
        let (separator, joiners) = (bnf.separator, bnf.joiners.clone());
        Self {
            lexicon,
            reserved,
            symbols,
            keywords,
            numerals,
            projections,
            floats,
            strings,
            type_variables,
            separator,
            joiners,
        }
    }

    pub fn lexer<'l>(&'l self, names: &'l mut Names, text: &'l str) -> Lexer<'l> {
        Lexer {
            scanner: self,
            names,
            text,
            offset: 0,
            is_done: false,
            recent: Box::new([(0, END, 0); RECENT]),
        }
    }

    pub fn is_keyword(&self, name: Name) -> bool {
        self.word(name) >= FIRST_TOKEN
    }

    /// The length of the token of `class` that starts `text`.
    pub fn class_length(&self, class: Class, text: &str) -> Option<usize> {
        class.length(&self.lexicon, self.floats, text)
    }

    /// The token of a reserved class that starts `text`.
    fn reserved(&self, text: &str) -> Option<(Terminal, usize, u64)> {
        let length = self.reserved.length(&self.lexicon, self.floats, text)?;
        Some(LexError::Reserved.token(length))
    }

    #[inline]
    fn word(&self, name: Name) -> Terminal {
        self.keywords.get(name.into_usize()).copied().unwrap_or(NAME)
    }
}

impl Lexer<'_> {
    pub fn starting_at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// The bytes of the whole text.
    pub fn length(&self) -> usize {
        self.text.len()
    }

    /// Appends the next batch of tokens. The last batch ends with `END`.
    fn fill(&mut self, tokens: &mut Vec<Token>) {
        let (separator, full) = (self.scanner.separator, tokens.len() + BATCH);
        let mut after_separator = false;
        loop {
            let mut token = self.token();
            if after_separator && self.scanner.joiners.contains(&token.terminal) {
                tokens.pop();
                token.follows_separator = true;
            }
            tokens.push(token);
            after_separator = Some(token.terminal) == separator;
            if token.terminal == END || tokens.len() >= full && !after_separator {
                self.is_done = token.terminal == END;
                return;
            }
        }
    }

    /// Hands each batch to `read` until it has an answer, which it must have by `END`.
    /// A large text is cut into tokens on another thread meanwhile, where there are threads.
    pub fn feed<T>(mut self, mut read: impl FnMut(&[Token]) -> Option<T>) -> Option<T> {
        if self.text.len() > limits::BYTES_FOR_ONE_THREAD {
            let (sender, batches) = mpsc::sync_channel(32);
            let lexer = &mut self;
            let produce = move || {
                while !lexer.is_done {
                    let mut batch = Vec::with_capacity(BATCH + 8);
                    lexer.fill(&mut batch);
                    if sender.send(batch).is_err() {
                        break;
                    }
                }
            };
            let answer = thread::scope(|scope| {
                let spawned = thread::Builder::new().spawn_scoped(scope, produce);
                spawned.ok().and_then(|_| batches.into_iter().find_map(|batch| read(&batch)))
            });
            if answer.is_some() {
                return answer;
            }
        }
        let (mut batch, mut answer) = (Vec::new(), None);
        while answer.is_none() && !self.is_done {
            batch.clear();
            self.fill(&mut batch);
            answer = read(&batch);
        }
        answer
    }

    /// All the tokens, ending with `END`, or else a little over [`limits::TOKENS`] of them.
    pub fn all(mut self) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        while !self.is_done && tokens.len() <= limits::TOKENS {
            self.fill(&mut tokens);
        }
        tokens
    }

    /// The next token as it is written: only [`Lexer::fill`] drops a separator that is ignored.
    #[inline(always)]
    pub fn token(&mut self) -> Token {
        let bytes = self.text.as_bytes();
        loop {
            // Most tokens follow one blank or none. Skipping it without a branch is faster.
            self.offset += usize::from(matches!(bytes.get(self.offset), Some(b' ' | b'\n')));
            let start = self.offset;
            let found = match bytes.get(start) {
                None => Some((END, 0, 0)),
                Some(b' ' | b'\n') => {
                    self.offset += 1;
                    None
                }
                Some(b'a'..=b'z' | b'A'..=b'Z') => Some(self.word()),
                Some(b'0'..=b'9') => Some(self.numeral()),
                Some(&byte) => self.symbol(byte),
            };
            if let Some((terminal, length, bits)) = found {
                self.offset = start + length;
                return Token { bits, ..Token::new(terminal, Span::new(start, self.offset)) };
            }
        }
    }

    #[inline(always)]
    fn word(&mut self) -> (Terminal, usize, u64) {
        let rest = &self.text[self.offset..];
        let mut length = rest.bytes().take_while(|&byte| ALPHANUMERIC[usize::from(byte)]).count();
        if matches!(rest.as_bytes().get(length), Some(b'_' | b'\'' | 0x80..)) {
            length = self.scanner.lexicon.name_length(rest);
        }
        let mut intern = || {
            let name = self.names.get_or_intern(&rest[..length]);
            match self.scanner.word(name) {
                NAME if self.scanner.reserved(&rest[..length]).is_none() => {
                    (NAME, name.into_usize() as u32)
                }
                NAME | INVALID => (INVALID, LexError::Reserved as u32),
                keyword => (keyword, 0),
            }
        };
        let (terminal, name) = match rest.as_bytes().first_chunk::<8>().filter(|_| length <= 8) {
            None => intern(),
            Some(bytes) => {
                let word = u64::from_le_bytes(*bytes) & u64::MAX >> (64 - 8 * length);
                let slot = &mut self.recent
                    [(word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 55) as usize % RECENT];
                if slot.0 != word {
                    let (terminal, name) = intern();
                    *slot = (word, terminal, name);
                }
                (slot.1, slot.2)
            }
        };
        (terminal, length, u64::from(name))
    }

    #[inline(always)]
    fn numeral(&self) -> (Terminal, usize, u64) {
        let rest = &self.text[self.offset..];
        let (length, is_float) = Lexicon::numeral_length(rest.as_bytes(), self.scanner.floats);
        let goes_on =
            |&next: &u8| ALPHANUMERIC[usize::from(next)] || matches!(next, b'_' | b'.' | 0x80..);
        if is_float || self.scanner.numerals || rest.as_bytes().get(length).is_some_and(goes_on) {
            return self.unusual_numeral(rest);
        }
        (INTEGER, length, rest[..length].parse().unwrap_or(u64::MAX))
    }

    #[inline(never)]
    fn unusual_numeral(&self, rest: &str) -> (Terminal, usize, u64) {
        if let Some(reserved) = self.scanner.reserved(rest) {
            return reserved;
        }
        let is_index = self.scanner.projections && self.text[..self.offset].ends_with('.');
        let (length, whole) = self.scanner.lexicon.numeral(rest, self.scanner.floats && !is_index);
        if let Some(value) = whole {
            let tokens = &self.scanner.symbols[usize::from(rest.as_bytes()[0])];
            return match tokens.iter().find(|(text, _)| *text == rest[..length]) {
                Some(&(_, Meaning::Terminal(token))) => (token, length, 0),
                _ => (INTEGER, length, value),
            };
        }
        match self.scanner.lexicon.float_value(&rest[..length]).filter(|value| value.is_finite()) {
            Some(value) => (FLOAT, length, value.to_bits()),
            None => LexError::HugeFloat.token(length),
        }
    }

    /// The token that starts with `byte`, or nothing after skipping a comment or a blank.
    #[inline(always)]
    fn symbol(&mut self, byte: u8) -> Option<(Terminal, usize, u64)> {
        let rest = &self.text.as_bytes()[self.offset..];
        if byte == b'.'
            && self.scanner.floats
            && !self.scanner.projections
            && rest.get(1).is_some_and(u8::is_ascii_digit)
        {
            return Some(self.numeral());
        }
        let starts =
            |text: &str| text.len() <= rest.len() && text.bytes().zip(rest).all(|(a, b)| a == *b);
        match self.scanner.symbols[usize::from(byte)].iter().find(|(text, _)| starts(text)) {
            Some((text, Meaning::Terminal(terminal))) => Some((*terminal, text.len(), 0)),
            Some((text, Meaning::Reserved)) => Some(LexError::Reserved.token(text.len())),
            Some((_, Meaning::Comment(comment))) => self.comment(comment),
            None => self.other(),
        }
    }

    fn comment(&mut self, comment: &Comment) -> Option<(Terminal, usize, u64)> {
        let rest = &self.text[self.offset..];
        match comment.length(rest) {
            Ok(length) => self.offset += length,
            Err(0) => return Some(LexError::OpenComment.token(rest.len())),
            Err(_) => return Some(LexError::OpenStringInComment.token(rest.len())),
        }
        None
    }

    fn other(&mut self) -> Option<(Terminal, usize, u64)> {
        let rest = &self.text[self.offset..];
        let first = rest.chars().next()?;
        if symbols::is_blank(first) {
            self.offset += first.len_utf8();
            return None;
        }
        if self.scanner.lexicon.name_length(rest) > 0 {
            return Some(self.word());
        }
        if let Some(reserved) = self.scanner.reserved(rest) {
            return Some(reserved);
        }
        if self.scanner.type_variables
            && let Some(length) = self.scanner.lexicon.type_variable_length(rest)
        {
            let name = self.names.get_or_intern(&rest[..length]);
            return Some((TYPEVAR, length, name.into_usize() as u64));
        }
        let line = || rest.find('\n').unwrap_or(rest.len());
        Some(match (first == '"').then(|| Lexicon::string(rest)) {
            Some(Ok((text, length))) if self.scanner.strings && !text.contains('\u{FFFD}') => {
                (STRING, length, self.names.get_or_intern(text).into_usize() as u64)
            }
            Some(Ok((_, length))) => LexError::Stray.token(length),
            Some(Err(None)) if self.scanner.strings => LexError::OpenString.token(line()),
            Some(Err(Some(_))) if self.scanner.strings => LexError::Escape
                .token(rest[1..].find(['"', '\n']).map_or(rest.len(), |end| end + 2)),
            _ => LexError::Stray.token(first.len_utf8()),
        })
    }
}

impl LexError {
    const ALL: [LexError; 7] = [
        LexError::Stray,
        LexError::Reserved,
        LexError::OpenComment,
        LexError::OpenStringInComment,
        LexError::OpenString,
        LexError::Escape,
        LexError::HugeFloat,
    ];

    fn token(self, length: usize) -> (Terminal, usize, u64) {
        (INVALID, length, self as u64)
    }
}

impl Token {
    /// A token with no value.
    #[inline(always)]
    pub fn new(terminal: Terminal, span: Span) -> Self {
        Self { terminal, span, bits: 0, follows_separator: false }
    }

    pub fn lex_error(&self) -> Option<LexError> {
        (self.terminal == INVALID).then(|| LexError::ALL[self.bits as usize])
    }
}
