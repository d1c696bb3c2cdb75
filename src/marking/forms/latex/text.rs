//! Turns the tokens of LaTeX into plain words, with gaps and breaks between them.

use super::commands::{Effect, effect};
use super::tokens::{Kind, Token, Tokens};
use crate::marking::forms::bars::Fragment;
use crate::marking::written::Text;
use crate::render::typeset::Sign;
use crate::text::Span;

/// A part of a formula or of a document.
pub(super) enum Item<'s> {
    Words(Text<'s>),
    /// A claim under its bar.
    Tree(Fragment<'s>),
    /// A wide space, or `&`.
    Gap,
    /// `\\`, or in a document the end of a line.
    Break,
    /// The same, before a row that goes on with the last.
    Hang,
}

/// The items so far, and the words of the next.
pub(super) struct Writer<'s> {
    arena: &'s typed_arena::Arena<u8>,
    pub items: Vec<Item<'s>>,
    words: String,
    span: Option<Span>,
    /// How many spaces have just been asked for by commands.
    spaces: usize,
    is_quoted: bool,
    /// Whether the ends of lines count.
    is_document: bool,
    /// Whether the lines are the definitions after a `where` that twhile has set.
    is_hanging: bool,
}

impl<'s> Writer<'s> {
    pub fn new(arena: &'s typed_arena::Arena<u8>, is_document: bool) -> Self {
        let (items, words, span, spaces, is_quoted, is_hanging) = Default::default();
        Self { arena, items, words, span, spaces, is_quoted, is_document, is_hanging }
    }

    /// Ends the words so far, and adds an item after them.
    pub fn push(&mut self, item: Item<'s>) {
        if let Some(span) = self.span.take() {
            self.items.push(Item::Words(Text::made(self.arena.alloc_str(self.words.trim()), span)));
        }
        self.words.clear();
        self.is_quoted = false;
        self.items.push(item);
    }

    fn put(&mut self, character: char, span: Span) {
        self.words.push(character);
        self.is_quoted ^= character == '"';
        (self.span, self.spaces) = (Some(self.span.map_or(span, |own| own.join(span))), 0);
    }

    fn space(&mut self, is_asked_for: bool) {
        self.spaces += usize::from(is_asked_for);
        if is_asked_for && self.is_quoted || !self.words.ends_with(' ') {
            self.words.push(' ');
        } else if self.spaces > 1 {
            self.push(Item::Gap);
        }
    }

    /// Writes a token that draws no tree, and takes any arguments that it has from `rest`.
    pub fn write(&mut self, Token { kind, span }: Token<'s>, rest: &mut Tokens<'_, 's>) {
        match kind {
            Kind::Open | Kind::Close => {}
            Kind::Character('\n') if self.is_document => {
                self.push(if self.is_hanging { Item::Hang } else { Item::Break })
            }
            Kind::Character('~') => self.space(true),
            Kind::Character('&') => self.push(Item::Gap),
            // A Korean particle follows a formula without a space.
            Kind::Character('$')
                if matches!(
                    rest.0.first(),
                    Some(Token { kind: Kind::Character('가'..='힣'), .. })
                ) =>
            {
                self.space(false)
            }
            Kind::Character('$') => {}
            Kind::Character('_' | '^') => {
                self.words.truncate(self.words.trim_end().len());
                *rest = rest.after_blanks();
            }
            Kind::Character(blank) if blank.is_whitespace() => self.space(false),
            Kind::Character(character) => self.put(character, span),
            Kind::Command(name) => self.command(name, span, rest),
        }
    }

    fn command(&mut self, name: &'s str, span: Span, rest: &mut Tokens<'_, 's>) {
        match name {
            "\\" | "newline" | "cr" => {
                let mut after = *rest;
                let skip = after.between('[', ']').map(Tokens::characters);
                if skip.is_some_and(|skip| {
                    skip.contains(|own: char| own.is_ascii_digit())
                        && skip.ends_with(char::is_alphabetic)
                }) {
                    *rest = after;
                }
                self.push(Item::Break);
            }
            "begin" | "end" => self.environment(name == "begin", rest),
            "hspace" => {
                (_, _) = (rest.eat('*'), rest.argument());
                self.push(Item::Gap);
            }
            "kern" | "hskip" => {
                let is_size = |token: &&Token| {
                    matches!(token.kind, Kind::Character('0'..='9' | '.' | '-' | ' '))
                };
                let size = rest.0.split_off(..rest.0.iter().take_while(is_size).count());
                rest.nth(1);
                if Tokens(size.unwrap_or_default()).characters() != "0" {
                    self.push(Item::Gap);
                }
            }
            "ding" => self.put(if rest.argument().characters() == "51" { ' ' } else { '✗' }, span),
            "not" if rest.eat('=') => self.put('≠', span),
            "not" if rest.peek() == Some(Kind::Command("vdash")) => {
                rest.argument();
                self.put('⊬', span);
            }
            "not" if rest.peek() == Some(Kind::Command("in")) => {
                rest.argument();
                self.put('∉', span);
            }
            "mathcal" | "mathbb" | "\"" => {
                let letters = rest.argument().characters();
                match Sign::named(&format!("{name}{{{letters}}}")).or((name == "\"").then_some('ÿ'))
                {
                    Some(sign) => self.put(sign, span),
                    None => letters.chars().for_each(|letter| self.put(letter, span)),
                }
            }
            _ => match effect(name, rest.0.first().is_some_and(|next| next.kind == Kind::Open)) {
                Effect::Words(words) => {
                    words.chars().for_each(|character| self.put(character, span))
                }
                Effect::Character(character) => self.put(character, span),
                Effect::Space => self.space(true),
                Effect::Gap => self.push(Item::Gap),
                Effect::Skip(0) => {}
                Effect::Skip(count) => {
                    (_, _) = (rest.eat('*'), rest.between('[', ']'));
                    (0..count).for_each(|_| _ = rest.argument());
                }
            },
        }
    }

    fn environment(&mut self, begins: bool, rest: &mut Tokens<'_, 's>) {
        let name = rest.argument().characters();
        self.is_hanging = begins && name == "twFlow";
        if begins && name == "document" {
            self.push(Item::Break);
            self.items.clear();
        } else if begins {
            if rest.0.first().is_some_and(|next| next.kind == Kind::Character('[')) {
                rest.between('[', ']');
            }
            let sizes = match name.as_str() {
                "array" | "tabular" | "minipage" | "adjustbox" => 1,
                "twFlow" | "twLines" => 2,
                _ => 0,
            };
            (0..sizes).for_each(|_| _ = rest.argument());
        }
    }
}
