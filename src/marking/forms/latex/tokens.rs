//! Cuts LaTeX into tokens, and expands the macros that it defines.

use rustc_hash::FxHashMap;

use crate::marking::written::Text;
use crate::text::Span;

/// Expansion may make this many tokens, and so many more for each that is written.
const EXPANSION: (usize, usize) = (1_000_000, 4);

/// An optional argument has no more tokens than this.
const LONGEST_OPTION: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind<'s> {
    /// Without its backslash.
    Command(&'s str),
    Character(char),
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'s> {
    pub kind: Kind<'s>,
    pub span: Span,
}

/// The tokens that are left to read.
#[derive(Clone, Copy, Default)]
pub(super) struct Tokens<'t, 's>(pub &'t [Token<'s>]);

struct Macro<'s> {
    parameters: usize,
    body: Vec<Token<'s>>,
}

/// The tokens of a text, without its comments.
pub(super) fn tokens(text: Text<'_>) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text.words[start..].chars().next() {
        let rest = &text.words[start + first.len_utf8()..];
        let (kind, more) = match first {
            '%' => {
                start += 1 + rest.find('\n').unwrap_or(rest.len());
                continue;
            }
            '\\' => {
                let letters =
                    rest.find(|own: char| !own.is_ascii_alphabetic()).unwrap_or(rest.len());
                let length = letters.max(rest.chars().next().map_or(0, char::len_utf8));
                (Kind::Command(&rest[..length]), length)
            }
            '{' => (Kind::Open, 0),
            '}' => (Kind::Close, 0),
            _ => (Kind::Character(first), 0),
        };
        let end = start + first.len_utf8() + more;
        tokens.push(Token { kind, span: text.place(Span::new(start, end)) });
        start = end;
    }
    tokens
}

/// The tokens with each macro's definition taken out and its uses expanded. The error is the place
/// of a use that does not end.
pub(super) fn expanded<'s>(written: &[Token<'s>]) -> Result<Vec<Token<'s>>, Span> {
    let (mut macros, mut output) = (FxHashMap::default(), Vec::with_capacity(written.len()));
    let mut room = EXPANSION.0 + EXPANSION.1 * written.len();
    expand(Tokens(written), (&mut macros, 0), &mut output, &mut room)?;
    Ok(output)
}

fn expand<'s>(
    mut rest: Tokens<'_, 's>,
    (macros, level): (&mut FxHashMap<&'s str, Macro<'s>>, u32),
    output: &mut Vec<Token<'s>>,
    room: &mut usize,
) -> Result<(), Span> {
    let mut depth = level;
    while let Some(token) = rest.next() {
        match token.kind {
            Kind::Command(
                "newcommand" | "renewcommand" | "providecommand" | "def" | "DeclareMathOperator",
            ) => {
                // What twhile's own preamble defines is known by its name.
                let is_own = |name: &str| {
                    name.strip_prefix("tw").is_some_and(|rest| rest.starts_with(char::is_uppercase))
                };
                let definition = rest.definition().filter(|(name, _)| depth == 0 && !is_own(name));
                macros.extend(definition);
            }
            Kind::Command(name) if macros.contains_key(name) => {
                let arguments: Vec<Tokens> =
                    (0..macros[name].parameters).map(|_| rest.argument()).collect();
                let (mut body, mut instance) = (Tokens(&macros[name].body), Vec::new());
                while let Some(own) = body.next() {
                    let number = (own.kind == Kind::Character('#')).then(|| body.next()).flatten();
                    match number.map(|number| number.kind) {
                        Some(Kind::Character(digit @ '1'..='9')) => {
                            instance.extend(
                                arguments
                                    .get(digit as usize - '1' as usize)
                                    .map_or(&[][..], |argument| argument.0),
                            );
                        }
                        _ => instance.push(Token { span: token.span, ..own }),
                    }
                    *room = room
                        .checked_sub(1)
                        .filter(|&room| room > instance.len())
                        .ok_or(token.span)?;
                }
                *room = room
                    .checked_sub(instance.len())
                    .filter(|_| level < crate::limits::NOTATION_DEPTH)
                    .ok_or(token.span)?;
                crate::stack::deep(|| {
                    expand(Tokens(&instance), (macros, level + 1), output, room)
                })?;
            }
            kind => {
                depth = (depth + u32::from(kind == Kind::Open))
                    .saturating_sub(u32::from(kind == Kind::Close));
                output.push(token);
            }
        }
    }
    Ok(())
}

impl<'s> Iterator for Tokens<'_, 's> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        self.0.split_off_first().copied()
    }
}

impl<'t, 's> Tokens<'t, 's> {
    /// The next token that is no blank.
    pub fn peek(self) -> Option<Kind<'s>> {
        self.after_blanks().0.first().map(|token| token.kind)
    }

    pub fn after_blanks(self) -> Self {
        let is_blank =
            |token: &&Token| matches!(token.kind, Kind::Character(own) if own.is_whitespace());
        Self(&self.0[self.0.iter().take_while(is_blank).count()..])
    }

    /// Takes a character if it comes next.
    pub fn eat(&mut self, character: char) -> bool {
        let is_next = self.peek() == Some(Kind::Character(character));
        if is_next {
            self.0 = &self.after_blanks().0[1..];
        }
        is_next
    }

    /// Takes what is in the next braces, or else the next token.
    pub fn argument(&mut self) -> Self {
        *self = self.after_blanks();
        match self.0.split_off(..1) {
            Some([Token { kind: Kind::Open, .. }]) => self.until(Kind::Close),
            token => Self(token.unwrap_or_default()),
        }
    }

    /// Takes what is between two characters, such as `[` and `]`, if the first comes next.
    pub fn between(&mut self, open: char, close: char) -> Option<Self> {
        let mut rest = *self;
        let is_closed = rest.eat(open)
            && rest.take(LONGEST_OPTION).any(|token| token.kind == Kind::Character(close));
        is_closed.then(|| {
            *self = rest;
            self.until(Kind::Character(close))
        })
    }

    /// Takes all up to a token outside braces, and that token.
    pub fn until(&mut self, end: Kind<'_>) -> Self {
        let mut depth = 0;
        let length = self.0.iter().position(|token| {
            let is_end = depth == 0 && token.kind == end;
            depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
            is_end
        });
        let (taken, rest) = self.0.split_at(length.unwrap_or(self.0.len()));
        self.0 = rest.get(1..).unwrap_or_default();
        Self(taken)
    }

    /// The characters among the tokens.
    pub fn characters(self) -> String {
        self.filter_map(
            |token| if let Kind::Character(own) = token.kind { Some(own) } else { None },
        )
        .collect()
    }

    /// Takes the rest of `\newcommand{\name}[2]{…}` or `\def\name#1#2{…}`.
    fn definition(&mut self) -> Option<(&'s str, Macro<'s>)> {
        self.eat('*');
        let Kind::Command(name) = self.argument().peek()? else { return None };
        let mut parameters = self
            .between('[', ']')
            .and_then(|count| count.characters().trim().parse().ok())
            .unwrap_or(0);
        while self.eat('#') {
            (_, parameters) = (self.next(), parameters + 1);
        }
        let has_default = self.between('[', ']').is_some();
        let body = self.argument().0.to_vec();
        (!has_default && parameters <= 9).then_some((name, Macro { parameters, body }))
    }
}
