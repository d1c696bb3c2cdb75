//! The context-free grammar that a language's programs follow.
//!
//! Sequences, lists, operator sorts and sorts that include others are all spelt out here as BNF
//! rules, so the table builder knows none of them.

use rustc_hash::FxHashMap;

use super::lexer::Token;
use crate::core::grammar::{Grammar, Precedence, Production, Role, SortId, Symbol, TokenId};
use crate::core::term::Constructor;

/// A column of the parse table. The kinds of leaf have their constructors' numbers.
pub(super) type Terminal = u16;

pub(super) const END: Terminal = 0;
pub(super) const NAME: Terminal = Constructor::NAME.0;
pub(super) const INTEGER: Terminal = Constructor::INTEGER.0;
pub(super) const FLOAT: Terminal = Constructor::FLOAT.0;
pub(super) const STRING: Terminal = Constructor::STRING.0;
pub(super) const TYPEVAR: Terminal = Constructor::TYPEVAR.0;
pub(super) const INVALID: Terminal = 6;
pub(super) const FIRST_TOKEN: Terminal = 7;

#[derive(Debug)]
pub(super) struct Bnf {
    /// The first is the start rule.
    pub rules: Vec<Rule>,
    pub nonterminals: Vec<Nonterminal>,
    /// The terminals from [`FIRST_TOKEN`] on.
    pub tokens: Vec<TokenId>,
    /// What stands between the statements of a sequence.
    pub separator: Option<Terminal>,
    /// `}`, after which the separator may be left out.
    pub brace: Option<Terminal>,
    /// The token that may be left out at the end of a program.
    pub last: Option<Terminal>,
    /// Words such as `else`, before which a separator is ignored unless it is needed.
    pub joiners: Vec<Terminal>,
    /// List separators with their precedence levels. A looser phrase needs brackets before one.
    pub list_separators: Vec<(Terminal, u16)>,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub left: u16,
    pub right: Vec<Element>,
    pub build: Build,
    pub precedence: Option<Precedence>,
    pub origin: Constructor,
    /// Whether one of the rule file's mistakes is about its layout.
    pub has_layout: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Element {
    Terminal(Terminal),
    Nonterminal(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Nonterminal {
    Program,
    /// A phrase of a sort that is not a sequence.
    One(SortId),
    Sequence(Constructor),
    /// One or more items of a list.
    Items(Constructor),
    /// A list with no separator, and the phrase of this sort after it. As one, they may start alike.
    ListBefore(Constructor, SortId),
}

/// What a reduction makes of the phrases in its slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Build {
    Accept,
    /// The one phrase, as it is.
    Same,
    /// A numeral after its sign.
    Negative,
    /// A numeral that is also a token.
    Integer(i32),
    Node {
        head: Constructor,
        slots: u16,
    },
    /// `e ⊕ e`, for one operator.
    Infix {
        head: Constructor,
        operator: Constructor,
    },
    /// Puts the end of a list, or a `Cons` of the item before, under the phrase that follows the list.
    BeforeLast(Constructor),
    LastItem {
        cons: Constructor,
        nil: Constructor,
    },
    Spelling(Constructor),
}

struct Builder<'g> {
    grammar: &'g Grammar,
    bnf: Bnf,
    terminals: FxHashMap<TokenId, Terminal>,
    signed: bool,
}

impl Bnf {
    pub fn new(grammar: &Grammar, start: SortId, signed: bool) -> Self {
        let bnf = Self {
            rules: Vec::new(),
            nonterminals: vec![Nonterminal::Program],
            tokens: Vec::new(),
            separator: None,
            brace: None,
            last: None,
            joiners: Vec::new(),
            list_separators: Vec::new(),
        };
        let mut builder = Builder { grammar, bnf, terminals: FxHashMap::default(), signed };
        let program = builder.slot(start, true);
        builder.rule(0, vec![program], Build::Accept, Constructor::ERROR);
        let mut next = 1;
        while let Some(&nonterminal) = builder.bnf.nonterminals.get(usize::from(next)) {
            builder.expand(next, nonterminal);
            next += 1;
        }
        builder.add_numeral_tokens();
        builder.find_optional_separators();
        builder.bnf.last =
            grammar.last_token.and_then(|token| builder.terminals.get(&token).copied());
        builder.bnf
    }

    pub fn terminals(&self) -> usize {
        usize::from(FIRST_TOKEN) + self.tokens.len()
    }

    /// Whether a phrase of `rule` needs brackets before `terminal`.
    pub fn needs_brackets_before(&self, rule: &Rule, terminal: Terminal) -> bool {
        let is_open = matches!(rule.right[..], [_, .., Element::Nonterminal(_)]);
        let is_looser = |level| rule.precedence.is_some_and(|precedence| precedence.level < level);
        let mut separators = self.list_separators.iter();
        is_open && separators.any(|&(separator, level)| separator == terminal && is_looser(level))
    }

    /// Spells out a lone name where `inner` stands between two terminals, as `(x)` for `(t)`. The
    /// parser can then read past both before it tells that from a cast `(C) t`. Says whether any
    /// rule has such a place.
    pub fn spell_out_name(&mut self, before: Element, inner: u16, after: Terminal) -> bool {
        let place = [before, Element::Nonterminal(inner), Element::Terminal(after)];
        let (others, name) = (self.nonterminals.len() as u16, Element::Terminal(NAME));
        let count = self.rules.len();
        for index in 0..count {
            let rule = &mut self.rules[index];
            if let Some(at) = rule.right.windows(3).position(|elements| elements == place) {
                let mut right = rule.right.clone();
                (right[at + 1], rule.right[at + 1]) = (name, Element::Nonterminal(others));
                let named = Rule { right, ..*rule };
                self.rules.push(named);
            }
        }
        if self.rules.len() == count {
            return false;
        }
        self.nonterminals.push(self.nonterminals[usize::from(inner)]);
        let rest = self.rules.iter().filter(|rule| rule.left == inner && rule.right != [name]);
        let copy = |rule: &Rule| Rule { left: others, right: rule.right.clone(), ..*rule };
        self.rules.extend(rest.map(copy).collect::<Vec<_>>());
        true
    }

    /// The token that may have been left out or dropped between two others.
    pub fn implied(&self, previous: Terminal, next: &Token) -> Option<Terminal> {
        let is_separated = next.follows_separator || self.brace == Some(previous);
        (self.last.filter(|_| next.terminal == END)).or(self.separator.filter(|_| is_separated))
    }

    pub fn token(&self, terminal: Terminal) -> Option<TokenId> {
        terminal.checked_sub(FIRST_TOKEN).map(|index| self.tokens[usize::from(index)])
    }

    /// The sort that a nonterminal's phrases have.
    pub fn sort(&self, grammar: &Grammar, nonterminal: u16) -> SortId {
        match self.nonterminals[usize::from(nonterminal)] {
            Nonterminal::Program => SortId::ANY,
            Nonterminal::One(sort) => sort,
            Nonterminal::Sequence(head)
            | Nonterminal::Items(head)
            | Nonterminal::ListBefore(head, _) => grammar.production(head).sort,
        }
    }
}

/// Whether some phrase starts with a `-` of its own.
pub(super) fn has_unary_minus(grammar: &Grammar) -> bool {
    let minus = grammar.find_token("-").map(Symbol::Token);
    let is_minus = |head: Constructor| grammar.production(head).symbols().eq(minus);
    let is_written = |form: &&Production| form.is_object() && !form.removed && !form.internal;
    let forms = grammar.productions.iter().filter(is_written);
    forms.filter(|form| form.parts.len() == 2).any(|form| match form.parts[0].symbol {
        Symbol::Slot(sort) => {
            grammar.members(sort).any(|head| is_minus(head) && grammar.is_writable(sort, head))
        }
        token => Some(token) == minus,
    })
}

/// The `Cons` of a sequence such as `M₁ … Mₙ`, if the sort is one and it may be empty.
fn unseparated_list(grammar: &Grammar, sort: SortId) -> Option<Constructor> {
    grammar.sort(sort).written_as.as_ref()?;
    grammar.members(sort).find(|&head| {
        let cons = grammar.production(head);
        matches!(cons.role, Role::Cons { may_be_empty: true, .. }) && cons.separator().is_none()
    })
}

impl Builder<'_> {
    fn expand(&mut self, left: u16, nonterminal: Nonterminal) {
        match nonterminal {
            Nonterminal::Program => {}
            Nonterminal::One(sort) => {
                let grammar = self.grammar;
                let bare = grammar.sort(sort).written.bare.ones().map(|at| Constructor(at as u16));
                for own in bare {
                    // A sort reads its narrowed productions, or else the one that they narrow.
                    let mut narrowed = grammar.narrowed(sort, grammar.widened(own)).peekable();
                    if (grammar.widened(own) != own) == narrowed.peek().is_some() {
                        self.production(left, own);
                    }
                }
            }
            Nonterminal::ListBefore(cons, next) => {
                let Role::Cons { nil, .. } = *self.grammar.role(cons) else { return };
                let (item, next) = (self.elements(cons)[0], self.slot(next, false));
                self.rule(left, vec![next], Build::BeforeLast(nil), cons);
                self.rule(
                    left,
                    vec![item, Element::Nonterminal(left)],
                    Build::BeforeLast(cons),
                    cons,
                );
            }
            Nonterminal::Sequence(chain) | Nonterminal::Items(chain) => {
                let mut right = self.elements(chain);
                let rest = right.len() - 1;
                right[rest] = Element::Nonterminal(left);
                if let Role::Cons { nil, .. } = *self.grammar.role(chain) {
                    if let (Element::Terminal(separator), Some(level)) =
                        (right[1], self.grammar.production(chain).item_bound)
                    {
                        self.bnf.list_separators.push((separator, level));
                    }
                    let build = Build::LastItem { cons: chain, nil };
                    self.rule(left, right[..1].to_vec(), build, chain);
                    if self.grammar.production(chain).may_trail {
                        self.rule(left, right[..2].to_vec(), build, chain);
                    }
                } else {
                    for length in 1..=rest {
                        self.rule(left, right[..length].to_vec(), Build::Same, chain);
                    }
                }
                self.rule(left, right, Build::Node { head: chain, slots: 2 }, chain);
            }
        }
    }

    fn production(&mut self, left: u16, head: Constructor) {
        let grammar = self.grammar;
        let production = grammar.production(head);
        let build = match production.role {
            Role::Leaf => return self.leaf(left, head),
            Role::Node if production.operator.is_some() => return self.operators(left, head),
            Role::Node => Build::Node { head, slots: production.slots.len() as u16 },
            Role::Group => Build::Same,
            Role::Spelling(_) => Build::Spelling(head),
            Role::Cons { nil, may_be_empty } => {
                if may_be_empty {
                    self.rule(left, Vec::new(), Build::Node { head: nil, slots: 0 }, head);
                }
                let items = self.nonterminal(Nonterminal::Items(head));
                return self.rule(left, vec![items], Build::Same, head);
            }
            _ => return,
        };
        let right = self.elements(head);
        self.rule(left, right, build, head);
    }

    fn leaf(&mut self, left: u16, head: Constructor) {
        let leaf = Element::Terminal(head.0);
        self.rule(left, vec![leaf], Build::Same, head);
        if let Some(minus) =
            self.grammar.find_token("-").filter(|_| self.signed && head == Constructor::INTEGER)
        {
            let right = vec![self.terminal(minus), leaf];
            self.rule(left, right, Build::Negative, head);
        }
    }

    /// One rule for each operator of `e ⊕ e`, since each has its own precedence.
    fn operators(&mut self, left: u16, head: Constructor) {
        let grammar = self.grammar;
        let production = grammar.production(head);
        let (first, last) =
            (self.slot(production.slots[0], false), self.slot(production.slots[2], false));
        for operator in grammar.members(production.slots[1]) {
            if grammar.is_writable(production.slots[1], operator) {
                let right = vec![first, self.elements(operator)[0], last];
                let index = self.bnf.rules.len();
                self.rule(left, right, Build::Infix { head, operator }, head);
                self.bnf.rules[index].precedence = grammar.production(operator).precedence;
            }
        }
    }

    fn elements(&mut self, head: Constructor) -> Vec<Element> {
        let grammar = self.grammar;
        let mut symbols = grammar.production(head).symbols().enumerate().peekable();
        let mut elements = Vec::new();
        while let Some((index, symbol)) = symbols.next() {
            let list = symbol.slot().and_then(|sort| unseparated_list(grammar, sort));
            let next = symbols.next_if(|(_, next)| list.is_some() && next.slot().is_some());
            elements.push(match (symbol, list.zip(next.and_then(|(_, next)| next.slot()))) {
                (_, Some((list, next))) => self.nonterminal(Nonterminal::ListBefore(list, next)),
                (Symbol::Token(token), _) => self.terminal(token),
                (Symbol::Slot(sort), _) => self.slot(sort, grammar.takes_sequence(head, index)),
            });
        }
        elements
    }

    fn slot(&mut self, sort: SortId, takes_sequence: bool) -> Element {
        let grammar = self.grammar;
        if grammar.sort(sort).written.bare.ones().eq([Constructor::NAME.index()]) {
            return Element::Terminal(NAME);
        }
        let is_sequence = |&head: &Constructor| {
            let production = grammar.production(head);
            production.role == Role::Sequence
                && grammar.is_writable(sort, head)
                && grammar.is_subsort(sort, production.sort)
        };
        match grammar.members(sort).find(is_sequence).filter(|_| takes_sequence) {
            Some(sequence) => self.nonterminal(Nonterminal::Sequence(sequence)),
            None => self.nonterminal(Nonterminal::One(sort)),
        }
    }

    fn nonterminal(&mut self, nonterminal: Nonterminal) -> Element {
        let known = &mut self.bnf.nonterminals;
        let index = known.iter().position(|other| *other == nonterminal).unwrap_or_else(|| {
            known.push(nonterminal);
            known.len() - 1
        });
        Element::Nonterminal(index as u16)
    }

    fn terminal(&mut self, token: TokenId) -> Element {
        let tokens = &mut self.bnf.tokens;
        Element::Terminal(*self.terminals.entry(token).or_insert_with(|| {
            tokens.push(token);
            FIRST_TOKEN + tokens.len() as u16 - 1
        }))
    }

    fn rule(&mut self, left: u16, right: Vec<Element>, mut build: Build, origin: Constructor) {
        match &mut build {
            Build::Node { head, .. } | Build::Infix { head, .. } => {
                *head = self.grammar.widened(*head)
            }
            Build::LastItem { cons, nil } => {
                [*cons, *nil] = [*cons, *nil].map(|own| self.grammar.widened(own));
            }
            _ => {}
        }
        let precedence = self.grammar.production(origin).precedence;
        let has_layout = self.grammar.production(origin).layout.indented.is_some();
        self.bnf.rules.push(Rule { left, right, build, precedence, origin, has_layout });
    }

    /// Lets a token such as the `1` of `t.1` be a numeral too, in a sort that does not list it alone.
    fn add_numeral_tokens(&mut self) {
        let Bnf { rules, tokens, .. } = &mut self.bnf;
        for (&token, terminal) in tokens.iter().zip(FIRST_TOKEN..) {
            let Some(value) = self.grammar.token(token).numeral() else { continue };
            let mut added = Vec::new();
            for rule in
                rules.iter().filter(|rule| rule.right.ends_with(&[Element::Terminal(INTEGER)]))
            {
                let sign = &rule.right[..rule.right.len() - 1];
                let right = [sign, &[Element::Terminal(terminal)]].concat();
                if !rules.iter().any(|other| other.left == rule.left && other.right == right) {
                    let build = Build::Integer(if sign.is_empty() { value } else { -value });
                    added.push(Rule { right, build, ..*rule });
                }
            }
            rules.append(&mut added);
        }
    }

    /// A separator is optional after `}` and before a word such as `else`. Rules for that would not
    /// be LALR(1), so the lexer and the driver see to it.
    fn find_optional_separators(&mut self) {
        let (grammar, bnf) = (self.grammar, &mut self.bnf);
        let sequence = bnf.nonterminals.iter().find_map(|nonterminal| match nonterminal {
            Nonterminal::Sequence(sequence) => Some(grammar.production(*sequence)),
            _ => None,
        });
        let Some(sequence) = sequence else { return };
        let terminal = |token: Option<TokenId>| self.terminals.get(&token?).copied();
        bnf.separator = terminal(sequence.separator());
        bnf.brace = terminal(grammar.find_token("}"));
        let is_word = |terminal| {
            bnf.token(terminal)
                .is_some_and(|token| grammar.token(token).text.starts_with(char::is_alphabetic))
        };
        let pairs = bnf.rules.iter().flat_map(|rule| rule.right.windows(2));
        let joiners = pairs.filter_map(|pair| match *pair {
            [Element::Nonterminal(before), Element::Terminal(word)] if is_word(word) => {
                (bnf.nonterminals[usize::from(before)] == Nonterminal::One(sequence.sort))
                    .then_some(word)
            }
            _ => None,
        });
        bnf.joiners = joiners.collect();
    }
}
