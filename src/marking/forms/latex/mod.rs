//! Reads the trees of LaTeX, alone or in Markdown: `\frac`, `\infer`, mathpartir, ebproof and
//! bussproofs. What stands between them is read as rows of text.

pub(super) mod commands;
mod text;
mod tokens;

use self::text::{Item, Writer};
use self::tokens::{Kind, Token, Tokens};
use super::Reader;
use super::bars::{Bar, Fragment};
use super::reasons::without_comment;
use crate::limits;
use crate::marking::written::Text;
use crate::stack::deep;
use crate::text::{Diagnostic, Span};

/// The commands of bussproofs that conclude from so many premises, and one more.
const INFERENCES: [[&str; 2]; 5] = [
    ["UnaryInfC", "UIC"],
    ["BinaryInfC", "BIC"],
    ["TrinaryInfC", "TIC"],
    ["QuaternaryInfC", "QIC"],
    ["QuinaryInfC", "QuIC"],
];

/// Reads one document.
struct Trees<'l, 'r, 's> {
    reader: &'l mut Reader<'r, 's>,
    /// Whether `\infer` takes its premises first, as mathpartir's does and proof.sty's does not.
    infers_downward: bool,
    depth: u32,
}

/// The trees of ebproof or bussproofs that wait for the command that concludes from them.
#[derive(Default)]
struct Stack<'s> {
    premises: Vec<Vec<Fragment<'s>>>,
    labels: Vec<Text<'s>>,
}

/// The name of each command in a text, with what follows it.
fn commands(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split('\\').skip(1).map(|rest| {
        rest.split_at(rest.find(|own: char| !own.is_ascii_alphabetic()).unwrap_or(rest.len()))
    })
}

/// Whether a text has a command that draws a tree.
pub(super) fn has_tree(text: &str) -> bool {
    commands(text).any(|(name, rest)| {
        let draws = ["frac", "infer", "Infer", "Axiom", "AXC", "hypo", "Hypo"]
            .iter()
            .any(|own| name.contains(own));
        draws
            && rest
                .trim_start()
                .starts_with(|next: char| "{[*=".contains(next) || next.is_ascii_digit())
    })
}

/// Whether a text defines a command, and uses one that only a judgment has.
pub(super) fn has_macro(text: &str) -> bool {
    has_formula(text) && commands(text).any(|(name, _)| name.ends_with("newcommand"))
}

/// Whether a row of text has mathematics in it. In plain text, `\to. to` is a function.
pub(super) fn has_formula(row: &str) -> bool {
    memchr::memchr(b'\\', row.as_bytes()).is_some()
        && commands(row).any(|(name, rest)| match name {
            "vdash" | "nvdash" | "Downarrow" => !rest.starts_with('.'),
            _ => {
                commands::is_sign(name)
                    && (row.contains('$') || row.contains(r"\("))
                    && !row.contains('"')
            }
        })
}

impl<'s> Reader<'_, 's> {
    pub fn latex(&mut self) -> Result<(), Diagnostic> {
        let source = self.transcript.source;
        let tokens = tokens::expanded(&tokens::tokens(Text::of(source, source.text())))
            .map_err(|span| Diagnostic::limit(source, span, "this macro expands without end"))?;
        self.rows.has_bars = has_tree(super::opening(source.text()));
        let infers_downward = infers_downward(source.text(), Tokens(&tokens));
        let mut trees = Trees { reader: self, infers_downward, depth: 0 };
        let items = trees.items(Tokens(&tokens), true)?;
        let (mut row, mut indent) = (Vec::new(), "");
        for item in trees.labelled(items).into_iter().chain([Item::Break]) {
            if let Item::Words(words) = item {
                row.push(words);
            } else if !matches!(item, Item::Gap) {
                let text = self.join_row(&std::mem::take(&mut row));
                self.text_row(indent, text.part(without_comment(text.words)))?;
                indent = if matches!(item, Item::Hang) { " " } else { "" };
            }
            if let Item::Tree(root) = item {
                self.arrange()?;
                let root = self.line_under(root)?;
                self.add_piece(root);
            }
        }
        Ok(())
    }

    /// A row without its markup.
    pub fn plain(&mut self, row: Text<'s>) -> Result<Text<'s>, Diagnostic> {
        let mut trees = Trees { reader: self, infers_downward: false, depth: 0 };
        let words = trees.words(Tokens(&tokens::tokens(row)))?;
        Ok(self.join_row(&words))
    }

    /// Words with a gap between each two.
    fn join_row(&self, words: &[Text<'s>]) -> Text<'s> {
        let spaced = words.iter().flat_map(|&text| [Text::made("", text.span), text]);
        self.join(spaced.skip(1))
    }
}

/// Two packages have an `\infer`. The side that has another tree, or nothing, is the premises'.
fn infers_downward(text: &str, mut rest: Tokens<'_, '_>) -> bool {
    let is_premises = |side: Tokens| {
        side.peek().is_none()
            || side.0.iter().any(|token| {
                matches!(token.kind, Kind::Command("infer" | "\\") | Kind::Character('&'))
            })
    };
    while rest.any(|token| token.kind == Kind::Command("infer")) {
        let mut own = rest;
        (_, _) = (own.eat('*'), own.between('[', ']'));
        if own.peek() == Some(Kind::Open) {
            match [own.argument(), own.argument()].map(is_premises) {
                [first, second] if first != second => return first,
                _ => rest = own,
            }
        }
    }
    text.contains("mathpar")
}

impl<'s> Trees<'_, '_, 's> {
    fn items(
        &mut self,
        mut rest: Tokens<'_, 's>,
        is_document: bool,
    ) -> Result<Vec<Item<'s>>, Diagnostic> {
        let (mut writer, mut stack) =
            (Writer::new(self.reader.arena, is_document), Stack::default());
        while let Some(token) = rest.next() {
            let Kind::Command(name) = token.kind else {
                writer.write(token, &mut rest);
                continue;
            };
            if self.depth > limits::NOTATION_DEPTH {
                return Err(Diagnostic::limit(
                    self.reader.transcript.source,
                    token.span,
                    "this tree is nested too deeply",
                ));
            }
            self.depth += 1;
            let ends_tree = name == "DisplayProof"
                || name == "DP"
                || name == "end" && { rest }.argument().characters().starts_with("prooftree");
            if ends_tree {
                self.finish(&mut stack, &mut writer)?;
            }
            if deep(|| self.stacked(token, name, &mut rest, &mut stack))? {
                // It waits on the stack.
            } else if let Some(tree) = deep(|| self.nested(token, name, &mut rest))? {
                writer.push(Item::Tree(tree));
            } else if !ends_tree || name == "end" {
                writer.write(token, &mut rest);
            }
            self.depth -= 1;
        }
        self.finish(&mut stack, &mut writer)?;
        writer.push(Item::Gap);
        Ok(writer.items)
    }

    /// Reads a command that takes its premises as an argument.
    fn nested(
        &mut self,
        token: Token<'s>,
        name: &str,
        rest: &mut Tokens<'_, 's>,
    ) -> Result<Option<Fragment<'s>>, Diagnostic> {
        let (mut labels, premises, conclusion);
        match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" => {
                (labels, premises, conclusion) = (Vec::new(), rest.argument(), rest.argument())
            }
            "twInner" => {
                (premises, labels, conclusion) =
                    (rest.argument(), vec![rest.argument()], rest.argument())
            }
            "infer" | "deduce" | "inferrule" | "inference" => {
                (_, _) = (rest.eat('*'), rest.eat('='));
                labels = rest.between('[', ']').map(options).unwrap_or_default();
                let (first, second) = (rest.argument(), rest.argument());
                let is_upward = name == "deduce" || name == "infer" && !self.infers_downward;
                (premises, conclusion) = if is_upward { (second, first) } else { (first, second) };
                labels.extend((name == "inference").then(|| rest.between('[', ']')).flatten());
            }
            _ => return Ok(None),
        }
        let labels = labels
            .into_iter()
            .map(|label| self.text(label, token.span))
            .collect::<Result<_, _>>()?;
        let premises = self.fragments(premises)?;
        self.conclude(premises, labels, (conclusion, token.span)).map(Some)
    }

    /// Reads a command of ebproof or bussproofs, and says whether it is one.
    fn stacked(
        &mut self,
        token: Token<'s>,
        name: &str,
        rest: &mut Tokens<'_, 's>,
        stack: &mut Stack<'s>,
    ) -> Result<bool, Diagnostic> {
        let count = match name {
            "AxiomC" | "AXC" | "hypo" | "Hypo" => {
                rest.between('[', ']');
                stack.premises.push(self.fragments(rest.argument())?);
                return Ok(true);
            }
            "RightLabel" | "LeftLabel" | "RL" | "LL" => {
                stack.labels.push(self.text(rest.argument(), token.span)?);
                return Ok(true);
            }
            "twJoin" => {
                let last = stack.premises.pop().unwrap_or_default();
                stack
                    .premises
                    .last_mut()
                    .into_iter()
                    .zip([last])
                    .for_each(|(before, last)| before.extend(last));
                return Ok(true);
            }
            "infer" | "Infer" => {
                let mut after = *rest;
                let style = after.between('[', ']');
                let Ok(count) = after.argument().characters().parse::<usize>() else {
                    return Ok(false);
                };
                *rest = after;
                let named = style.filter(|style| style.characters().contains("label")).map(options);
                for label in named.into_iter().flatten().chain(rest.between('[', ']')) {
                    stack.labels.push(self.text(label, token.span)?);
                }
                count
            }
            _ => match INFERENCES.iter().position(|names| names.contains(&name)) {
                Some(index) => index + 1,
                None => return Ok(false),
            },
        };
        let Some(first) = stack.premises.len().checked_sub(count) else {
            let message = format!(
                "this takes {count} premises, but only {} stand before it",
                stack.premises.len()
            );
            let error = self.reader.transcript.malformed(token.span, message);
            return Err(error.with_help(
                r"an axiom is `\AxiomC{}\UnaryInfC{…}` in bussproofs, and `\infer0{…}` in ebproof",
            ));
        };
        let premises = stack.premises.drain(first..).flatten().collect();
        let tree = self.conclude(
            premises,
            std::mem::take(&mut stack.labels),
            (rest.argument(), token.span),
        )?;
        stack.premises.push(vec![tree]);
        Ok(true)
    }

    /// Ends a tree of ebproof or bussproofs. What no command has taken stands by itself.
    fn finish(&mut self, stack: &mut Stack<'s>, writer: &mut Writer<'s>) -> Result<(), Diagnostic> {
        for fragment in self.reader.claims(stack.premises.drain(..).flatten().collect()) {
            writer.push(Item::Tree(fragment));
        }
        Ok(())
    }

    fn conclude(
        &mut self,
        premises: Vec<Fragment<'s>>,
        labels: Vec<Text<'s>>,
        (conclusion, place): (Tokens<'_, 's>, Span),
    ) -> Result<Fragment<'s>, Diagnostic> {
        let bar = Some(Bar { labels, premises: self.reader.premises(premises)? });
        Ok(Fragment { text: self.text(conclusion, place)?, bar, may_continue: false })
    }

    fn words(&mut self, tokens: Tokens<'_, 's>) -> Result<Vec<Text<'s>>, Diagnostic> {
        let words = self.items(tokens, false)?.into_iter().filter_map(|item| match item {
            Item::Words(words) => Some(Ok(words)),
            Item::Tree(tree) => {
                let error = self
                    .reader
                    .transcript
                    .malformed(tree.text.span, "this tree stands under a bar");
                Some(Err(error.with_help(
                    r"write `\frac{PREMISES}{CONCLUSION}`, or `\infer{CONCLUSION}{PREMISES}`",
                )))
            }
            Item::Gap | Item::Break | Item::Hang => None,
        });
        words.collect()
    }

    /// All the words of an argument as one text, which stands at `place` if there are none.
    fn text(&mut self, tokens: Tokens<'_, 's>, place: Span) -> Result<Text<'s>, Diagnostic> {
        let words = self.words(tokens)?;
        Ok(if words.is_empty() { Text::made("", place) } else { self.reader.join_row(&words) })
    }

    /// The premises in an argument.
    fn fragments(&mut self, tokens: Tokens<'_, 's>) -> Result<Vec<Fragment<'s>>, Diagnostic> {
        let (items, mut fragments, mut is_below) =
            (self.items(tokens, false)?, Vec::<Fragment>::new(), false);
        for item in self.labelled(items) {
            match item {
                Item::Tree(tree) => fragments.push(tree),
                Item::Words(words) => {
                    for text in self
                        .reader
                        .split_at_commas(words.part(words.words.trim_start_matches([',', ';'])))
                    {
                        let before = fragments.last().filter(|before| before.bar.is_none());
                        let may_continue = before.is_some_and(|before| {
                            // `0 ≤ n` over `-1 ≤ n` is no chain.
                            let parts = [before.text.words, text.words];
                            is_below && !parts.iter().all(|own| self.reader.clues.is_condition(own))
                                || self.reader.may_continue(before.text.words, text.words)
                        });
                        fragments.push(Fragment { text, bar: None, may_continue });
                        is_below = false;
                    }
                }
                Item::Break | Item::Hang => is_below = true,
                Item::Gap => {}
            }
        }
        Ok(fragments)
    }

    /// Gives each `\frac` the rule's name that is written after it, or else before it.
    fn labelled(&self, items: Vec<Item<'s>>) -> Vec<Item<'s>> {
        let (mut kept, mut last) = (Vec::<Item>::new(), None);
        for mut item in items {
            let is_unnamed =
                |tree: &Fragment| tree.bar.as_ref().is_some_and(|bar| bar.labels.is_empty());
            match (&mut item, last.map(|last: usize| &mut kept[last])) {
                (Item::Words(words), Some(Item::Tree(tree))) => {
                    let (first, rest) =
                        words.words.split_at(words.words.find(',').unwrap_or(words.words.len()));
                    let is_mark = super::reasons::split_mark(*words).0.words.is_empty();
                    if (is_unnamed(tree) || is_mark) && self.reader.is_label(words.part(first)) {
                        tree.bar.get_or_insert_default().labels.push(words.part(first));
                        *words = words.part(rest);
                        if rest.is_empty() {
                            continue;
                        }
                    }
                }
                (Item::Tree(tree), Some(before)) if is_unnamed(tree) => {
                    if let Item::Words(words) = *before
                        && self.reader.is_label(words)
                        && words.words != "✗"
                    {
                        tree.bar.get_or_insert_default().labels.push(words);
                        *before = Item::Gap;
                    }
                }
                _ => {}
            }
            if matches!(item, Item::Words(_) | Item::Tree(_)) {
                last = Some(kept.len());
            }
            kept.push(item);
        }
        kept
    }
}

/// The labels among options such as `right=T-Add, width=3cm`. Anything else is one label.
fn options<'t, 's>(all: Tokens<'t, 's>) -> Vec<Tokens<'t, 's>> {
    let (mut rest, mut labels, mut has_keys) = (all, Vec::new(), false);
    while rest.peek().is_some() {
        let mut value = rest.until(Kind::Character(','));
        let key = value.until(Kind::Character('=')).characters().to_lowercase();
        let is_key = value.peek().is_some()
            && key.chars().all(|own| own.is_ascii_lowercase() || own == ' ')
            && key.trim().len() > 2;
        has_keys |= is_key;
        if is_key && ["right", "left", "lab", "right label", "left label"].contains(&key.trim()) {
            labels.push(value);
        }
    }
    if has_keys { labels } else { vec![all] }
}
