//! A rule file with all that it extends: their language, and the names that they declare.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{recovery, scanner};
use crate::core::grammar::{Grammar, Lexicon, Place};
use crate::editor::TokenKind;
use crate::editor::contents::Symbol;
use crate::load::file::{DIRECTIVES, RuleFile};
use crate::load::{self, Checks, words};
use crate::render::proof::sheet::Sheet;
use crate::text::indices::Indexed;
use crate::text::wording::quoted;
use crate::text::{Face, Span, symbols};
use crate::{Diagnostic, Language, Resolver, Source};

/// What a rule file shares with the documents that it serves.
#[derive(Default)]
pub(in crate::editor) struct Rules {
    /// The base first.
    pub chain: Vec<Source>,
    /// If there are faults, it lacks the parts that have them.
    pub language: Option<Arc<Language>>,
    pub faults: Vec<Diagnostic>,
    sheet: OnceLock<Sheet>,
    declarations: OnceLock<Declarations>,
}

struct Declarations {
    /// It has sorts and roots, and no productions.
    grammar: Grammar,
    names: BTreeMap<(TokenKind, String), Declaration>,
}

pub(in crate::editor) struct Declaration {
    name: Place,
    /// The rule, the sort or the line that it names.
    whole: Span,
}

/// The columns that a rule is printed in.
const FIGURE_WIDTH: usize = 80;

impl Rules {
    pub fn load(source: Source, resolve: &mut Resolver<'_>) -> Self {
        match Language::chain(source.clone(), resolve) {
            Ok(chain) => {
                let (language, faults) = recovery::load(&chain);
                Self { chain, language: language.map(Arc::new), faults, ..Self::default() }
            }
            Err(error) => Self { chain: vec![source], faults: error.0, ..Self::default() },
        }
    }

    fn declarations(&self) -> &Declarations {
        self.declarations.get_or_init(|| Declarations::new(&self.chain))
    }

    fn grammar(&self) -> &Grammar {
        &self.declarations().grammar
    }

    pub fn declaration(&self, kind: TokenKind, name: &str) -> Option<&Declaration> {
        self.declarations().names.get(&(kind, name.to_owned()))
    }

    /// What a word of some kind stands for.
    pub fn symbol(&self, kind: TokenKind, word: &str) -> Option<Symbol> {
        let name = if kind == TokenKind::Metavariable { self.root(word) } else { word.to_owned() };
        let declaration = Some(self.declaration(kind, &name)?.name.clone());
        Some(Symbol { kind, name, declaration })
    }

    /// A metavariable as it is typeset, if `word` is one.
    pub fn metavariable(&self, word: &str) -> Option<String> {
        self.grammar().metavariable(word).map(|(_, name)| name)
    }

    fn root(&self, word: &str) -> String {
        let plain = || symbols::typeset_metavariable(word).0.to_owned();
        self.grammar().indexed(word).map_or_else(plain, |indexed| indexed.root)
    }

    /// The roots of a sort. Any other symbol has none.
    pub fn roots_of(&self, symbol: &Symbol) -> Vec<Symbol> {
        let sorts = self.grammar().declared_sorts().map(|sort| self.grammar().sort(sort));
        let named = sorts.filter(|sort| symbol.kind == TokenKind::Sort && sort.name == symbol.name);
        let roots = named.flat_map(|sort| &sort.roots);
        roots.filter_map(|root| self.symbol(TokenKind::Metavariable, root)).collect()
    }

    fn sort_name(&self, word: &str) -> Option<&str> {
        Some(&self.grammar().sort(self.grammar().sort_of(word)?).name)
    }

    pub fn have_one_sort(&self, one: &str, other: &str) -> bool {
        self.grammar().sort_of(one) == self.grammar().sort_of(other)
    }

    /// A metavariable with another root.
    pub fn with_root(&self, word: &str, root: &str) -> String {
        match self.grammar().indexed(word).map(|parts| Indexed { root: root.to_owned(), ..parts }) {
            Some(indexed) if word.is_ascii() => indexed.ascii(),
            Some(indexed) => indexed.to_string(),
            None => format!("{root}{}", &word[word.trim_end_matches(symbols::is_suffix).len()..]),
        }
    }

    /// The root that is meant where the metavariable `old` is to be called `name`.
    pub fn new_root(&self, old: &str, name: &str) -> Result<String, String> {
        let indexed = self.grammar().indexed(old).and(Indexed::of(name)).map(|parts| parts.root);
        let root = indexed.as_deref().unwrap_or(name.trim_end_matches(symbols::is_suffix));
        let suffix = |word| symbols::split_metavariable(word).1;
        if indexed.is_none() && root != name && suffix(name) != suffix(old) {
            let (root, name) = (quoted(root), quoted(name));
            return Err(format!(
                "{name} cannot be the root of metavariables, which keep their subscripts and primes: write {root}"
            ));
        }
        Ok(root.to_owned())
    }

    /// A rule as it is printed, or else as it is written.
    pub fn figure(&self, name: &str) -> Option<String> {
        let sheet =
            self.language.as_ref().map(|own| self.sheet.get_or_init(|| Sheet::new(own, false)));
        let printed = sheet.and_then(|sheet| sheet.rule_text(name, FIGURE_WIDTH));
        printed.or_else(|| Some(self.declaration(TokenKind::Rule, name)?.text()))
    }

    /// A summary and the detail of a symbol that is written as `word`.
    pub fn describe(&self, symbol: &Symbol, word: &str) -> Option<(String, Option<String>)> {
        let Symbol { kind, name, .. } = symbol;
        let declaration = self.declaration(*kind, name)?;
        Some(match kind {
            TokenKind::Rule => (format!("rule {name}"), self.figure(name)),
            TokenKind::Metavariable => {
                let summary = format!("{} : {}", self.metavariable(word)?, self.sort_name(word)?);
                (summary, Some(declaration.text()))
            }
            TokenKind::Sort => (format!("sort {name}"), Some(declaration.text())),
            _ => (format!("production @{name}"), Some(declaration.text())),
        })
    }

    /// The names of these kinds, and then the words of the language and its notation.
    pub fn vocabulary(&self, kinds: &[TokenKind]) -> Vec<(String, TokenKind, String)> {
        let names = self.declarations().names.keys().filter(|(kind, _)| kinds.contains(kind));
        let names = names.map(|(kind, name)| {
            let sort = self.sort_name(name).filter(|_| *kind == TokenKind::Metavariable);
            (name.clone(), *kind, sort.unwrap_or_default().to_owned())
        });
        let tokens = self.language.iter().flat_map(|language| &language.grammar().tokens);
        let keywords = tokens.filter(|token| Face::of_token(&token.text) == Face::Keyword);
        names
            .chain(keywords.map(|token| (token.text.clone(), TokenKind::Keyword, String::new())))
            .collect()
    }

    /// Why the files would not mean the same once `edited`, which renames a symbol.
    pub fn check_renaming(
        &self,
        symbol: &Symbol,
        name: &str,
        edited: &dyn Fn(&Source) -> Source,
    ) -> Result<(), String> {
        let (kind, new) = (symbol.kind, quoted(name));
        let is_word = |text: &str| {
            words::each(text).next().is_some_and(|word| word.text == text)
                && !text.starts_with(|first: char| first.is_ascii() && !first.is_alphabetic())
        };
        let is_well_formed = match kind {
            TokenKind::Rule => {
                !name.is_empty()
                    && !name.contains(|own| symbols::is_blank(own) || ",\"#".contains(own))
                    && !name.starts_with(load::file::STROKES)
                    && symbols::unbracketed(name) == name
            }
            TokenKind::Sort => name.split(' ').all(is_word),
            TokenKind::Label => is_word(name) && name.starts_with(char::is_uppercase),
            _ => is_word(name),
        };
        let has_token = |file: &Source| {
            let words = scanner::scan(&RuleFile::read_past_faults(file), self);
            words.iter().any(|word| !word.kind.is_name() && file.slice(word.span) == name)
        };
        let is_keyword = match kind {
            TokenKind::Rule => scanner::PROVISOS.contains(&name),
            TokenKind::Metavariable => {
                DIRECTIVES.iter().chain(&scanner::CLAUSES).any(|word| *word == name)
                    || self.language.iter().any(|own| own.grammar().find_token(name).is_some())
                    || self.chain.iter().any(has_token)
            }
            _ => false,
        };
        match self.symbol(kind, name) {
            _ if !is_well_formed => Err(format!("{new} cannot be such a name")),
            Some(Symbol { name: known, declaration: Some(place), .. }) if known != symbol.name => {
                Err(format!("{new} is taken, at {place}"))
            }
            _ if is_keyword => Err(format!("{new} is a keyword")),
            _ if !self.faults.is_empty() => Ok(()),
            _ => {
                match Language::from_chain(self.chain.iter().map(edited).collect(), Checks::Made) {
                    Ok(_) => Ok(()),
                    Err(error) => Err(format!("{new} would give an error: {}", error.0[0].message)),
                }
            }
        }
    }
}

impl Declaration {
    /// The lines of what it declares, without their common indentation.
    fn text(&self) -> String {
        let source = &self.name.source;
        let margin = source.position(self.whole.start).column - 1;
        let lines = source.slice(self.whole).lines().enumerate().map(|(index, line)| {
            let blanks = line.len() - line.trim_start_matches(' ').len();
            &line[if index == 0 { 0 } else { blanks.min(margin) }..]
        });
        Vec::from_iter(lines).join("\n")
    }
}

impl Declarations {
    fn new(chain: &[Source]) -> Self {
        let files = Vec::from_iter(chain.iter().map(RuleFile::read_past_faults));
        let (mut grammar, mut names) = (Grammar::new(Lexicon::default()), BTreeMap::new());
        grammar.has_sequences = files.iter().any(RuleFile::may_have_sequences);
        for file in &files {
            let span = |text: &str| file.source.span_of(text);
            let mut declare = |kind, name: &str, written: &str, whole| {
                let (key, name) = ((kind, name.to_owned()), file.place(written));
                // A later rule replaces the one of its name, and a later sort only adds to it.
                if kind == TokenKind::Rule || !names.contains_key(&key) {
                    names.insert(key, Declaration { name, whole });
                }
            };
            let lines = Vec::from_iter(file.lines("syntax"));
            for sort in lines.chunk_by(|_, next| next.starts_with('|')) {
                let whole = span(sort[0]).join(span(sort[sort.len() - 1]));
                if let Some(head) = scanner::head(sort[0])
                    .filter(|_| grammar.sorts.len() < crate::limits::PRODUCTIONS)
                {
                    // The loader reports any fault, and the roots before it are declared all the same.
                    _ = load::declare_sort(&mut grammar, head, &file.place(head));
                    let (name, roots) = load::name_and_roots(head);
                    name.inspect(|name| declare(TokenKind::Sort, name, name, whole));
                    for root in roots {
                        declare(
                            TokenKind::Metavariable,
                            symbols::typeset_metavariable(root).0,
                            root,
                            whole,
                        );
                    }
                }
                for line in sort {
                    for word in
                        words::each(line).filter(|word| scanner::is_label(file.source, word.text))
                    {
                        declare(TokenKind::Label, word.text, word.text, span(line));
                    }
                }
            }
            for rule in &file.rules {
                let name = symbols::unbracketed(symbols::first_word(rule.label).0);
                declare(TokenKind::Rule, name, name, rule.span);
            }
        }
        Self { grammar, names }
    }
}
