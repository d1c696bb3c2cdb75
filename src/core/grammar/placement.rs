//! Where a phrase may stand without brackets.
//!
//! Invariant: a phrase that fits its surroundings here is read back as itself by the parser.
//! The printer asks from the root down, and the reader of notation from the leaves up. The printer
//! also keeps the brackets that only a person needs.

use super::{Grammar, Part, Precedence, Production, Role, SortId, Symbol, TokenId};
use crate::core::term::Constructor;
use crate::text::symbols;

/// What stands around a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surroundings {
    pub sort: SortId,
    /// The loosest operator that may have an operand at the phrase's left edge.
    pub left: u16,
    /// The loosest operator that may have an operand at the phrase's right edge.
    pub right: u16,
    /// The token after the phrase.
    pub next: Option<TokenId>,
    pub takes_sequence: bool,
}

/// The loosest precedence level at each edge of a phrase, which decides where it needs brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edges {
    left: u16,
    right: u16,
    /// The tokens that would go on with some production at the right edge.
    dangling: u64,
}

/// The facts about a production that printing needs, computed once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// A bit for each token that would be read as going on with it, such as an `else`.
    dangling: u64,
    /// The parts at which a shorter production ends, each with the loosest operator that goes on there.
    shorter: Vec<(usize, u16)>,
    /// A bit for each part that is at an edge and can hold another phrase of this production.
    operands: u64,
    /// A bit for each part that can hold a sequence.
    sequences: u64,
    /// A bit for each slot that is the operand of a prefix symbol, as in `!e`.
    prefixed: u64,
    /// A bit for each slot that has another right beside it or follows a lone word, as in `while e S`.
    juxtaposed: u64,
    fixity: Fixity,
    /// The columns of its own tokens and spaces.
    pub width: usize,
    /// The part that a program may not outdent.
    pub indented: Option<usize>,
}

/// Where a production has its tokens, in rising order of its need for brackets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Fixity {
    /// `x`, `a[i]`, `{ S }`
    #[default]
    Compact,
    /// `while e do S`, which has spaces and no token at one end.
    Open,
    /// `e + e`
    Infix,
    /// `e, e`, whose comma could be one of the notation's.
    Tuple,
}

impl Surroundings {
    /// A phrase that stands alone or in brackets.
    pub fn alone(sort: SortId) -> Self {
        Self { sort, left: 0, right: 0, next: None, takes_sequence: true }
    }
}

impl Edges {
    pub const CLOSED: Self = Self { left: u16::MAX, right: u16::MAX, dangling: 0 };
}

impl Grammar {
    /// The precedence of a phrase, given the constructor in each of its slots.
    #[inline]
    pub(crate) fn precedence(
        &self,
        production: &Production,
        child: impl FnOnce(usize) -> Option<Constructor>,
    ) -> Option<Precedence> {
        let Some(slot) = production.operator else { return production.precedence };
        // A metavariable could be any operator, so it takes the production's own, which chains with none.
        child(slot).and_then(|head| self.production(head).precedence).or(production.precedence)
    }

    /// The surroundings of the slot at `index` among a production's parts.
    #[inline(always)]
    pub(crate) fn inside(
        &self,
        constructor: Constructor,
        precedence: Option<Precedence>,
        index: usize,
        outside: Surroundings,
    ) -> Surroundings {
        let parts = &self.production(constructor).parts;
        let sort = parts[index].symbol.slot().unwrap_or(SortId::ANY);
        let mut inside = Surroundings::alone(sort);
        inside.takes_sequence = self.takes_sequence(constructor, index);
        if self.production(constructor).sort != SortId::PREMISE {
            inside.next = parts.get(index + 1).map_or(outside.next, |part| part.symbol.token());
        }
        if index == 0 {
            inside.right = self.production(constructor).item_bound.unwrap_or(0);
        }
        if self.is_operand(constructor, index) {
            if index == 0 {
                (inside.left, inside.right) =
                    (outside.left, precedence.map_or(0, Precedence::left_bound));
            } else {
                (inside.left, inside.right) =
                    (precedence.map_or(0, Precedence::right_bound), outside.right);
            }
        }
        inside
    }

    /// The surroundings of an argument in a function's form, which are those that it has in a call.
    #[inline]
    pub(crate) fn in_call(&self, form: Constructor, index: usize) -> Option<Surroundings> {
        let call = self.production(form).call?;
        let Production { parts, precedence, .. } = self.production(call);
        (index < parts.len())
            .then(|| self.inside(call, *precedence, index, Surroundings::alone(SortId::ANY)))
    }

    /// The loosest operator that may start the part `index` in a program. Before the parser has seen
    /// an `else`, it ends the short `if` at any operator that is looser.
    #[inline]
    pub(crate) fn loosest_in_program(&self, constructor: Constructor, index: usize) -> u16 {
        let shorter = self.production(constructor).layout.shorter.iter();
        shorter.filter(|&&(end, _)| end == index).map(|&(_, bound)| bound).max().unwrap_or(0)
    }

    #[inline]
    fn is_operand(&self, constructor: Constructor, index: usize) -> bool {
        self.production(constructor).layout.operands >> index & 1 == 1
    }

    #[inline]
    pub(crate) fn takes_sequence(&self, constructor: Constructor, index: usize) -> bool {
        self.production(constructor).layout.sequences >> index & 1 == 1
    }

    fn is_recursive_edge(&self, constructor: Constructor, index: usize) -> bool {
        let production = self.production(constructor);
        if let Some(framed) = production.framed() {
            return production.parts[index].symbol.slot().is_some()
                && self.is_recursive_edge(framed, index);
        }
        // The frames of the `E` in `cont E` are written like the phrases around it.
        let is_context =
            |sort| self.members(sort).any(|head| self.production(head).frame.is_some());
        let recursive = |sort| {
            self.sort(sort).bare.contains(constructor.index())
                || sort > SortId::PREMISE && production.is_object() && is_context(sort)
        };
        (index == 0 || index + 1 == production.parts.len())
            && !production.is_chain()
            && production.parts[index].symbol.slot().is_some_and(recursive)
    }

    /// A branch or a body is one statement, unless tokens close it off on both sides.
    fn is_closed_off(&self, constructor: Constructor, index: usize) -> bool {
        let production = self.production(constructor);
        let is_token = |index: usize| {
            production.parts.get(index).is_some_and(|part| part.symbol.token().is_some())
        };
        let Some(sort) = production.parts[index].symbol.slot() else { return false };
        match production.role {
            Role::Sequence => index > 0,
            Role::Operation(_) => true,
            _ if !self.sort(sort).bare.contains(constructor.index()) => true,
            _ => {
                index > 0
                    && [0, index - 1, index + 1, production.parts.len() - 1]
                        .into_iter()
                        .all(is_token)
            }
        }
    }

    /// The edges of a phrase, from those of the phrases in its first and last part.
    #[inline(always)]
    pub(crate) fn edges(
        &self,
        constructor: Constructor,
        precedence: Option<Precedence>,
        first: Edges,
        last: Edges,
    ) -> Edges {
        let production = self.production(constructor);
        let mut edges = Edges::CLOSED;
        let level = precedence.map_or(u16::MAX, |precedence| precedence.level);
        let Some(end) = production.parts.len().checked_sub(1) else { return edges };
        if self.is_operand(constructor, 0) {
            edges.left = level.min(first.left);
        }
        if production.parts[end].symbol.slot().is_some() {
            edges.right =
                if self.is_operand(constructor, end) { level.min(last.right) } else { level };
            edges.dangling = last.dangling;
        }
        edges.dangling |= production.layout.dangling;
        edges
    }

    /// Whether a phrase with these edges keeps its shape in these surroundings.
    #[inline]
    pub(crate) fn fits(&self, edges: Edges, surroundings: Surroundings) -> bool {
        let dangles = |next| edges.dangling & self.token(next).dangling != 0;
        edges.left >= surroundings.left
            && edges.right >= surroundings.right
            && (edges.dangling == 0 || !surroundings.next.is_some_and(dangles))
    }

    /// Whether a person could misread a bare phrase of `head` as the part `index` of `form`.
    #[inline]
    pub(crate) fn looks_ambiguous(
        &self,
        form: Constructor,
        index: usize,
        head: Constructor,
    ) -> bool {
        let Layout { prefixed, juxtaposed, .. } = self.production(form).layout;
        let fixity = || self.production(head).layout.fixity;
        prefixed >> index & 1 == 1 && fixity() >= Fixity::Infix
            || juxtaposed >> index & 1 == 1 && fixity() >= Fixity::Open
    }

    /// Whether a production has slots side by side.
    #[inline]
    pub(crate) fn has_juxtaposed_slots(&self, form: Constructor) -> bool {
        self.production(form).layout.juxtaposed != 0
    }

    /// Whether a production is a tuple, which people always put in brackets.
    #[inline]
    pub(crate) fn is_tuple(&self, head: Constructor) -> bool {
        self.production(head).layout.fixity == Fixity::Tuple
    }

    /// The tokens that a symbol can be: itself, or each member of a sort that holds only single tokens.
    pub(crate) fn operators(&self, symbol: Symbol) -> Vec<&str> {
        let single = |head: Constructor| match self.production(head).parts[..] {
            [only] => only.symbol.token().map(|token| self.token(token).text.as_str()),
            _ => None,
        };
        match symbol {
            Symbol::Token(token) => vec![&self.token(token).text],
            Symbol::Slot(SortId::ANY) => Vec::new(),
            Symbol::Slot(sort) => {
                self.members(sort).map(single).collect::<Option<_>>().unwrap_or_default()
            }
        }
    }

    /// The production that `head` is printed by: its `@print` spelling, or else its own.
    pub(crate) fn printed(&self, head: Constructor) -> &Production {
        self.production(self.production(head).printed_as.unwrap_or(head))
    }

    fn is_prefixed(&self, constructor: Constructor, index: usize) -> bool {
        let production = self.production(constructor);
        let is_symbol = |text: &&str| !text.starts_with(symbols::starts_word);
        production.is_object()
            && (index, production.parts.len()) == (1, 2)
            && self.operators(production.parts[0].symbol).iter().any(is_symbol)
    }

    fn is_juxtaposed(&self, constructor: Constructor, index: usize) -> bool {
        let production = self.production(constructor);
        let is_phrase = |index: usize| {
            let symbol = production.parts.get(index).map(|part| part.symbol);
            symbol
                .is_some_and(|symbol| symbol.slot().is_some() && self.operators(symbol).is_empty())
        };
        // Application is written so: `f x y` needs no brackets, and `succ (pred x)` does.
        let follows_word = (index, production.parts.len()) == (1, 2)
            && self.is_recursive_edge(constructor, index)
            && !self.is_prefixed(constructor, index);
        production.is_object()
            && !production.is_chain()
            && !(index == 0 && self.is_recursive_edge(constructor, index))
            && is_phrase(index)
            && (is_phrase(index + 1) || index > 0 && is_phrase(index - 1) || follows_word)
    }

    fn fixity(&self, constructor: Constructor) -> Fixity {
        let production = self.production(constructor);
        let printed = self.printed(constructor);
        let [first, .., last] = printed.parts[..] else { return Fixity::Compact };
        let is_spaced = printed.parts[1..].iter().any(|part| part.spaced);
        let is_binary = [0, production.parts.len().saturating_sub(1)]
            .into_iter()
            .all(|index| self.is_operand(constructor, index));
        let is_comma =
            |part: &Part| part.symbol.token().is_some_and(|token| self.token(token).text == ",");
        match (first.symbol.slot(), last.symbol.slot()) {
            _ if !production.is_object() || production.is_chain() => Fixity::Compact,
            (Some(_), Some(_)) if is_comma(&printed.parts[1]) => Fixity::Tuple,
            (Some(_), Some(_)) if is_spaced || is_binary => Fixity::Infix,
            (Some(_), _) | (_, Some(_)) if is_spaced => Fixity::Open,
            _ => Fixity::Compact,
        }
    }

    /// Works out each production's [`Layout`].
    pub(super) fn find_placements(&mut self) {
        let objects = self
            .productions
            .iter()
            .enumerate()
            .filter(|(_, form)| form.is_object() && !form.removed && form.parts.len() > 1);
        let (mut found, mut shorter) = (Vec::new(), vec![Vec::new(); self.productions.len()]);
        for (index, short) in objects.clone() {
            let length = short.parts.len();
            if short.parts[length - 1].symbol.slot().is_none() {
                continue;
            }
            let longer = objects.clone().filter(|(_, long)| {
                long.parts.len() > length
                    && long.symbols().take(length).eq(short.symbols())
                    && (short.parts[0].symbol.token().is_some() || long.sort == short.sort)
            });
            for (long_index, long) in longer {
                let Some(token) = long.parts[length].symbol.token() else { continue };
                found.push((index, vec![token]));
                shorter[long_index]
                    .extend(short.precedence.map(|own| (length - 1, own.right_bound())));
            }
        }
        for (index, production) in self.productions.iter().enumerate() {
            let list = production.spells().map_or(production, |head| self.production(head));
            if matches!(list.role, Role::Cons { .. }) {
                found.push((index, Vec::from_iter(list.separator())));
            } else if let Some(last) = production.parts.last().and_then(|part| part.symbol.slot())
                && production.is_object()
            {
                // A phrase that ends in a list would take the list's separator.
                let lists = self.members(last).map(|head| self.production(head));
                let lists = lists.filter(|list| matches!(list.role, Role::Cons { .. }));
                found.push((index, lists.filter_map(Production::separator).collect()));
            }
        }
        for (production, shorter) in self.productions.iter_mut().zip(shorter) {
            (production.layout.dangling, production.layout.shorter) = (0, shorter);
        }
        self.tokens.iter_mut().for_each(|token| token.dangling = 0);
        // Past 64 such tokens some share a bit, which only asks for more brackets.
        let mut bit = 1u64;
        for (index, tokens) in found {
            for token in tokens {
                let token = &mut self.tokens[token.index()];
                if token.dangling == 0 {
                    (token.dangling, bit) = (bit, bit.rotate_left(1));
                }
                self.productions[index].layout.dangling |= token.dangling;
            }
        }
        for constructor in self.constructors() {
            let parts = &self.production(constructor).parts;
            let bits = |holds: fn(&Self, Constructor, usize) -> bool| {
                (0..parts.len())
                    .map(|index| u64::from(holds(self, constructor, index)) << index)
                    .sum()
            };
            let (operands, sequences) = (bits(Self::is_recursive_edge), bits(Self::is_closed_off));
            let (prefixed, juxtaposed) = (bits(Self::is_prefixed), bits(Self::is_juxtaposed));
            let printed = &self.printed(constructor).parts;
            let token = |part: &Part| {
                part.symbol.token().map_or(0, |token| self.token(token).printed[0].chars().count())
            };
            let width = printed.iter().map(|part| usize::from(part.spaced) + token(part)).sum();
            let layout = &mut self.productions[constructor.index()].layout;
            (layout.operands, layout.sequences, layout.width) = (operands, sequences, width);
            (layout.prefixed, layout.juxtaposed) = (prefixed, juxtaposed);
            self.productions[constructor.index()].layout.fixity = self.fixity(constructor);
        }
    }
}
