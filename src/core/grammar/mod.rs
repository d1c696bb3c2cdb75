//! A language's grammar: its sorts and productions, with the notation that its rules are written
//! in.
//!
//! Invariant: every phrase is a production here. That holds for judgments, side conditions and
//! operations on contexts too, so one reader and one printer serve programs, rules and proofs.

mod binding;
pub(super) mod builtins;
mod lexicon;
mod members;
pub(crate) mod mistakes;
mod narrowing;
mod pattern;
mod place;
mod placement;
mod production;
mod sort;

pub(crate) use binding::Namespace;
use fixedbitset::FixedBitSet;
pub(crate) use lexicon::{Comment, Lexicon};
pub(crate) use members::propagate;
pub(crate) use narrowing::{Membership, NarrowSorts};
pub(crate) use pattern::{Pattern, Shape, Variable};
pub(crate) use place::Place;
pub(crate) use placement::{Edges, Surroundings};
pub(crate) use production::{
    Associativity, Derived, Frame, OnSequences, Part, Precedence, Production, Role, Symbol,
};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use sort::{Entry, Sort, SortKind, Surface};

use self::builtins::Condition;
use self::mistakes::Mistakes;
use crate::core::term::Constructor;
use crate::text::indices::Indexed;
use crate::text::symbols;

/// The sorts, productions and tokens of a language.
#[derive(Debug)]
pub struct Grammar {
    /// Indexed by [`SortId`].
    pub(crate) sorts: Vec<Sort>,
    /// Indexed by [`Constructor`].
    pub(crate) productions: Vec<Production>,
    /// Indexed by `TokenId`.
    pub tokens: Vec<Token>,
    /// How names, numerals and comments are written.
    pub(crate) lexicon: Lexicon,
    pub(crate) mistakes: Mistakes,
    /// The token that a program's end stands for too, from `END means ; END`.
    pub(crate) last_token: Option<TokenId>,
    /// The sorts that are tested below the root.
    pub(crate) narrow_sorts: Vec<SortId>,
    /// Whether the rule files may write sequences with `…` or overbars.
    pub(crate) has_sequences: bool,
    /// The solver's note that a part of a split lies within a context, if any rule has a split.
    pub(crate) bound: Option<Constructor>,
    /// Whether some rule has a connective, so that a proof may have a line with one.
    pub(crate) has_connectives: bool,
    token_ids: FxHashMap<String, TokenId>,
    /// The sort of each root of metavariables, typeset and in ASCII.
    roots: FxHashMap<String, SortId>,
    /// What comparisons give: `false`, then `true`.
    pub(crate) truth: [Option<Constructor>; 2],
    /// Pairs of characters that stand side by side inside a symbol or a comment's opener.
    fusing: FxHashSet<[u8; 2]>,
}

/// A sort's place in `Grammar::sorts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SortId(pub u16);

/// A token's place in [`Grammar::tokens`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TokenId(pub u16);

/// A keyword or a symbol.
#[derive(Debug)]
pub struct Token {
    /// How productions write it.
    pub text: String,
    /// Other ways to write it, from `means`.
    pub(crate) aliases: Vec<String>,
    /// How it is printed, then how it is printed in ASCII.
    pub(crate) printed: [String; 2],
    /// Its keyboard spelling in the notation.
    pub(crate) spelt: Option<&'static str>,
    /// Its own bit if it can go on with a phrase that is already whole, as `else` can.
    dangling: u64,
}

impl Sort {
    /// What a production writes for it.
    pub fn in_productions(&self) -> &str {
        self.written_as.as_ref().unwrap_or(&self.roots[0])
    }
}

impl SortId {
    /// Any term.
    pub(crate) const ANY: Self = Self(0);
    /// What stands inside `⟦ ⟧`.
    pub(crate) const ARITHMETIC: Self = Self(1);
    /// Judgments and side conditions.
    pub(crate) const PREMISE: Self = Self(2);

    /// Its place in [`Grammar::sorts`].
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl Token {
    /// Its value, if it is a numeral.
    pub(crate) fn numeral(&self) -> Option<i32> {
        self.text.parse().ok().filter(|_| self.text.as_bytes()[0].is_ascii_digit())
    }
}

impl TokenId {
    /// Its place in [`Grammar::tokens`].
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl Grammar {
    /// A grammar with only the kinds of leaf and the notation's own sorts.
    pub(crate) fn new(lexicon: Lexicon) -> Self {
        let leaf = |_| Production::new(SortId::ANY, Vec::new(), Role::Leaf);
        let productions = (0..Constructor::LEAVES).map(leaf).collect();
        let mut grammar = Self {
            sorts: Vec::new(),
            productions,
            tokens: Vec::new(),
            lexicon,
            mistakes: Mistakes::default(),
            last_token: None,
            has_connectives: false,
            narrow_sorts: Vec::new(),
            has_sequences: false,
            bound: None,
            token_ids: FxHashMap::default(),
            roots: FxHashMap::default(),
            truth: [None; 2],
            fusing: FxHashSet::default(),
        };
        for (name, root) in [("term", "t"), ("arithmetic expression", "a"), ("judgment", "J")] {
            grammar.add_sort(name, vec![root.to_owned()], SortKind::Notation);
        }
        grammar
    }

    /// Looks up a sort.
    #[inline]
    pub(crate) fn sort(&self, sort: SortId) -> &Sort {
        &self.sorts[sort.index()]
    }

    /// Looks up a production.
    #[inline]
    pub(crate) fn production(&self, constructor: Constructor) -> &Production {
        &self.productions[constructor.index()]
    }

    /// What a constructor is for.
    #[inline]
    pub(crate) fn role(&self, constructor: Constructor) -> &Role {
        &self.production(constructor).role
    }

    /// The derived form that a pattern has at its root, if it has one.
    pub(crate) fn derived(&self, pattern: &Pattern) -> Option<Derived> {
        match self.role(pattern.head()?) {
            Role::Derived(form) => Some(*form),
            _ => None,
        }
    }

    /// Looks up a token.
    #[inline]
    pub(crate) fn token(&self, token: TokenId) -> &Token {
        &self.tokens[token.index()]
    }

    /// The token that productions write as `text`.
    pub(crate) fn find_token(&self, text: &str) -> Option<TokenId> {
        self.token_ids.get(text).copied()
    }

    /// Every constructor.
    pub(crate) fn constructors(&self) -> impl Iterator<Item = Constructor> + use<> {
        (0..self.productions.len() as u16).map(Constructor)
    }

    /// The sorts that the rule file declares.
    pub(crate) fn declared_sorts(&self) -> impl Iterator<Item = SortId> + use<> {
        (SortId::PREMISE.0 + 1..self.sorts.len() as u16).map(SortId)
    }

    /// Whether the rule file has metavariables for a sort. The others are the notation's.
    pub(crate) fn is_named(&self, sort: SortId) -> bool {
        self.sort(sort).written_as.is_none()
            && self.sort_of(&self.sort(sort).roots[0]) == Some(sort)
    }

    /// Whether a sort's terms are contexts.
    pub(crate) fn is_map(&self, sort: SortId) -> bool {
        matches!(self.sort(sort).kind, SortKind::Map { .. })
    }

    /// Whether a sort's terms are sets.
    pub(crate) fn is_set(&self, sort: SortId) -> bool {
        matches!(self.sort(sort).kind, SortKind::Set { .. })
    }

    /// Whether some production of the language has this token.
    pub(crate) fn is_token_of_a_phrase(&self, text: &str) -> bool {
        let token = self.find_token(text).map(Symbol::Token);
        let phrases = self
            .productions
            .iter()
            .filter(|production| production.is_object() && !production.removed);
        phrases.flat_map(Production::symbols).any(|symbol| Some(symbol) == token)
    }

    /// The production of `a = b`.
    pub(crate) fn equation(&self) -> Constructor {
        self.find(SortId::PREMISE, &Role::Condition(Condition::Equal)).unwrap_or(Constructor::ERROR)
    }

    /// The sort of what a context binds, given its `∅`.
    pub(crate) fn values_of(&self, empty: Constructor) -> SortId {
        match self.sort(self.production(empty).sort).kind {
            SortKind::Map { value, .. } => value,
            _ => SortId::ANY,
        }
    }

    /// Whether `head` can be the root of a term, as against `?` and what only proofs print.
    pub(crate) fn is_concrete(&self, head: Constructor) -> bool {
        match self.role(head) {
            Role::Leaf => (Constructor::NAME..=Constructor::TYPEVAR).contains(&head),
            _ => !self.production(head).removed,
        }
    }

    /// The sort of a metavariable such as `τ₁` or `tau1`, with its typeset name.
    pub(crate) fn metavariable(&self, word: &str) -> Option<(SortId, String)> {
        let sort = self.sort_of(word)?;
        if let Some(indexed) = self.indexed(word) {
            return Some((sort, indexed.to_string()));
        }
        let (root, suffix) = symbols::typeset_metavariable(word);
        Some((sort, root.chars().chain(suffix).collect()))
    }

    /// The sort of a metavariable.
    pub(crate) fn sort_of(&self, word: &str) -> Option<SortId> {
        let plain = self.roots.get(word.trim_end_matches(symbols::is_suffix));
        plain.or_else(|| self.roots.get(&self.indexed(word)?.root)).copied()
    }

    /// The parts of a metavariable that has an overbar or an index such as `i`. A file may also
    /// declare `ē` as a root of its own.
    pub(crate) fn indexed(&self, word: &str) -> Option<Indexed> {
        let is_plain = || self.roots.contains_key(word.trim_end_matches(symbols::is_suffix));
        let indexed = (self.has_sequences && !is_plain()).then(|| Indexed::of(word))??;
        self.roots.contains_key(&indexed.root).then_some(indexed)
    }

    /// The sort of a word that looks like a context's name: its metavariable, or a capital letter.
    pub(crate) fn context_sort_of(&self, word: &str) -> Option<SortId> {
        let mut letters = word.trim_end_matches(symbols::is_suffix).chars();
        let is_capital =
            matches!((letters.next(), letters.next()), (Some('A'..='Z' | 'Γ'..='Ω'), None));
        let first = || self.declared_sorts().find(|&sort| is_capital && self.is_map(sort));
        // `G` is how people type `Γ`, whatever else the rules call by it.
        let own = self.sort_of(word).filter(|&own| self.is_map(own) || !word.starts_with('G'));
        own.or_else(first).filter(|&sort| self.is_map(sort))
    }

    pub(crate) fn has_schemes(&self) -> bool {
        self.sorts.iter().any(|sort| matches!(sort.kind, SortKind::Scheme { .. }))
    }

    /// Whether a word such as `τ₁` is a metavariable for what schemes quantify.
    pub(crate) fn names_inferred_type(&self, word: &str) -> bool {
        let own = self.sort_of(word).filter(|_| !word.is_ascii());
        let is_over_it =
            |sort: &Sort| matches!(sort.kind, SortKind::Scheme { body } if Some(body) == own);
        own.is_some() && self.sorts.iter().any(is_over_it)
    }

    pub(crate) fn add_root(&mut self, sort: SortId, root: &str) {
        self.sorts[sort.index()].roots.push(root.to_owned());
        self.roots.extend(
            [root.to_owned(), symbols::ascii_metavariable(root)].map(|spelling| (spelling, sort)),
        );
    }

    /// The brackets in which a program may write a phrase of `head` where `sort` is wanted.
    pub(crate) fn group_for(&self, sort: SortId, head: Constructor) -> Option<&Production> {
        let mut written = self.sort(sort).written.bare.ones().map(|index| &self.productions[index]);
        written.find(|group| group.role == Role::Group && self.has(group.slots[0], head))
    }

    /// The production among a sort's own that has `role`.
    pub(crate) fn find(&self, sort: SortId, role: &Role) -> Option<Constructor> {
        self.sort(sort).productions.iter().copied().find(|&head| self.role(head) == role)
    }

    /// What a comparison in `⟦ ⟧` gives: the constant marked `@true` or `@false`, or else that
    /// word.
    #[inline]
    pub(crate) fn truth(&self, value: bool) -> Option<Constructor> {
        self.truth[usize::from(value)]
    }

    /// Whether the language has both constants that comparisons give.
    pub(crate) fn has_truths(&self) -> bool {
        self.truth.iter().all(|truth| truth.is_some_and(|head| !self.production(head).removed))
    }

    /// A production as the grammar writes it, such as `while e do S`.
    pub(crate) fn shape(&self, constructor: Constructor) -> String {
        let production = self.production(constructor);
        let mut shape = String::new();
        for part in &production.parts {
            if part.spaced && !shape.is_empty() {
                shape.push(' ');
            }
            shape.push_str(match part.symbol {
                Symbol::Token(token) => &self.token(token).text,
                Symbol::Slot(sort) => self.sort(sort).in_productions(),
            });
        }
        match Lexicon::CLASSES.iter().find(|(_, leaf)| *leaf == constructor) {
            Some((class, _)) => (*class).to_owned(),
            None if shape.is_empty() => "ε".to_owned(),
            None => shape,
        }
    }

    pub(crate) fn add_sort(&mut self, name: &str, roots: Vec<String>, kind: SortKind) -> SortId {
        self.sorts.push(Sort {
            name: name.to_owned(),
            roots,
            kind,
            written_as: None,
            includes: Vec::new(),
            productions: Vec::new(),
            members: FixedBitSet::new(),
            bare: FixedBitSet::new(),
            namespace: Namespace::default(),
            entries: Vec::new(),
            is_split: false,
            written: Surface::default(),
            narrowing: Default::default(),
        });
        SortId(self.sorts.len() as u16 - 1)
    }

    pub(crate) fn add_token(&mut self, text: &str) -> TokenId {
        self.find_token(text).unwrap_or_else(|| {
            let token = TokenId(self.tokens.len() as u16);
            let spelt = symbols::spelling(text);
            let printed = [text.to_owned(), spelt.unwrap_or(text).to_owned()];
            self.tokens.push(Token {
                text: text.to_owned(),
                aliases: Vec::new(),
                printed,
                spelt,
                dangling: 0,
            });
            self.token_ids.insert(text.to_owned(), token);
            token
        })
    }

    /// Adds a production to its own sort.
    pub(crate) fn add(&mut self, production: Production) -> Constructor {
        let constructor = Constructor(self.productions.len() as u16);
        self.list(production.sort, constructor, production.internal);
        if let (Role::Node, [Part { symbol: Symbol::Token(word), .. }]) =
            (&production.role, &production.parts[..])
            && let Some(value) =
                ["false", "true"].iter().position(|truth| *truth == self.token(*word).text)
            && self.truth[value].is_none_or(|known| self.production(known).removed)
        {
            self.truth[value] = Some(constructor);
        }
        self.productions.push(production);
        constructor
    }

    /// Makes a production an alternative of `sort`.
    pub(crate) fn list(&mut self, sort: SortId, constructor: Constructor, is_internal: bool) {
        let sort = &mut self.sorts[sort.index()];
        if !sort.productions.contains(&constructor) {
            sort.productions.push(constructor);
        }
        sort.written.productions.extend((!is_internal).then_some(constructor));
    }

    /// Makes every phrase of `inner` one of `sort`.
    pub(crate) fn include(&mut self, sort: SortId, inner: SortId, is_internal: bool) {
        let sort = &mut self.sorts[sort.index()];
        sort.includes.push(inner);
        sort.written.includes.extend((!is_internal).then_some(inner));
    }

    /// Works out each sort's members from the productions added so far.
    pub(crate) fn close(&mut self) {
        self.find_members();
        self.find_placements();

        let objects = self.productions.iter().filter(|production| production.is_object());
        let tokens = objects.flat_map(Production::symbols).filter_map(Symbol::token);
        let texts = tokens
            .map(|id| self.token(id))
            .flat_map(|token| token.aliases.iter().chain([&token.text]));
        let texts = texts.chain(self.lexicon.comments.iter().map(|comment| &comment.open));
        self.fusing = texts.flat_map(|text| byte_pairs(text)).collect();
        // To C and OCaml, and so to their readers, `--x` is not two minus signs.
        self.fusing.insert(*b"--");
    }

    /// Adds the mistakes. What is printed must not run together into a token that they refuse.
    pub(crate) fn set_mistakes(&mut self, mistakes: Mistakes) {
        self.fusing.extend(mistakes.reserved.tokens.iter().flat_map(|token| byte_pairs(token)));
        for &(production, part, _) in &mistakes.layouts {
            self.productions[production.index()].layout.indented = Some(part);
        }
        self.mistakes = mistakes;
    }

    /// Whether two punctuation marks, printed with no space between, could be read as one token.
    #[inline]
    pub(crate) fn fuses(&self, last: u8, first: u8) -> bool {
        self.fusing.contains(&[last, first])
    }
}

fn byte_pairs(text: &str) -> impl Iterator<Item = [u8; 2]> {
    text.as_bytes().windows(2).map(|pair| [pair[0], pair[1]])
}
