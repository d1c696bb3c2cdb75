//! A language that is ready to use, and the ones that ship with the library.

mod entries;
mod reductions;
mod words;

pub(crate) use entries::MISSING;
pub(crate) use words::{Letters, Words};

use crate::core::grammar::Grammar;
use crate::core::rules::RuleSet;
use crate::engine::machine::Code;
use crate::load::{self, Checks, LoadError, Resolver};
use crate::syntax::parse::Parser;
use crate::syntax::parse::notation::Notation;
use crate::syntax::parse::tokens::{self, Kind};
use crate::text::{Diagnostic, Source, Span};

/// A checked rule file, with its parser. It can be shared between threads.
#[derive(Debug)]
pub struct Language {
    rules: RuleSet,
    sources: Vec<Source>,
    notation: Notation,
    /// There is none if no command takes a program.
    pub(crate) parser: Option<Parser>,
    pub(crate) code: Code,
}

/// A rule file that is embedded in the library.
#[derive(Clone, Copy, Debug)]
pub struct Shipped {
    /// What `--rules` and `extends` call it.
    pub name: &'static str,
    /// The file.
    pub text: &'static str,
}

macro_rules! shipped {
    ($($name:literal),*) => {
        &[$(Shipped { name: $name, text: include_str!(concat!("../../rules/", $name, ".rules")) }),*]
    };
}

impl Shipped {
    /// Every shipped language. The first is the default.
    pub const ALL: &[Shipped] =
        shipped!("twhile", "twhile-classic", "twhile-plus", "minic", "minic-snippet", "ml");

    /// The shipped language with this name, in any letter case.
    pub fn named(name: &str) -> Option<Shipped> {
        Self::ALL.iter().copied().find(|shipped| shipped.name.eq_ignore_ascii_case(name))
    }

    /// The first shipped language whose programs have this extension, given without its dot.
    pub(crate) fn for_extension(extension: &str) -> Option<Shipped> {
        let claims = |shipped: &Shipped| {
            shipped.declared().1.is_some_and(|own| own.eq_ignore_ascii_case(extension))
        };
        Self::ALL.iter().copied().find(claims)
    }

    /// The shipped language whose `language` line gives this name, in any letter case.
    pub(crate) fn for_language(name: &str) -> Option<Shipped> {
        Self::ALL.iter().copied().find(|shipped| shipped.declared().0.eq_ignore_ascii_case(name))
    }

    /// The name and the extension on its `language` line.
    fn declared(self) -> (&'static str, Option<&'static str>) {
        let line = self.text.lines().find_map(|line| line.strip_prefix("language "));
        load::name_and_extension(line.unwrap_or(self.name))
    }

    /// Loads the whole language sooner, without the checks of its rules that every shipped one
    /// passes.
    pub fn load_for_checking(self) -> Result<Language, LoadError> {
        let mut find = |name: &str, _: &Source| {
            Shipped::named(name).map(Shipped::source).ok_or_else(String::new)
        };
        Language::from_chain(load::chain(self.source(), &mut find)?, Checks::Skipped)
    }

    /// Its rule file.
    pub fn source(self) -> Source {
        Source::new(format!("{}.rules", self.name), self.text)
    }
}

impl Language {
    /// Loads a shipped language, such as `"twhile"`.
    pub fn shipped(name: &str) -> Result<Self, LoadError> {
        let unknown = || Self::load(Source::new("<language>", format!("extends {name}")));
        Shipped::named(name).map_or_else(unknown, |shipped| Self::load(shipped.source()))
    }

    /// Loads a rule file, which may extend a shipped language.
    pub fn load(source: Source) -> Result<Self, LoadError> {
        Self::load_with(source, &mut |name, _| {
            Err(format!("no shipped language is called `{name}`"))
        })
    }

    /// Loads a rule file. `resolve` finds each file that is extended and is not shipped.
    pub fn load_with(source: Source, resolve: &mut Resolver<'_>) -> Result<Self, LoadError> {
        Self::from_chain(Self::chain(source, resolve)?, Checks::Made)
    }

    /// A rule file and all that it extends, the base first.
    pub(crate) fn chain(
        source: Source,
        resolve: &mut Resolver<'_>,
    ) -> Result<Vec<Source>, LoadError> {
        let mut find = |name: &str, from: &Source| {
            Shipped::named(name).map_or_else(|| resolve(name, from), |shipped| Ok(shipped.source()))
        };
        load::chain(source, &mut find)
    }

    /// This language changed by a rule file, as if that file extended it.
    pub fn extended(&self, source: Source) -> Result<Self, LoadError> {
        Self::from_chain(self.sources.iter().cloned().chain([source]).collect(), Checks::Made)
    }

    pub(crate) fn from_chain(sources: Vec<Source>, checks: Checks) -> Result<Self, LoadError> {
        let load::Loaded { rules, notation, parser } =
            load::load(&sources, checks).map_err(|error| error.with_stray_control(&sources))?;
        Ok(Self { code: Code::new(&rules), rules, sources, notation, parser })
    }

    /// Its name, such as `TWhile`.
    pub fn name(&self) -> &str {
        &self.rules.name
    }

    /// Its judgments and rules.
    pub fn rules(&self) -> &RuleSet {
        &self.rules
    }

    /// Its sorts and productions.
    pub fn grammar(&self) -> &Grammar {
        &self.rules.grammar
    }

    /// The reader of its judgments as people write them.
    pub(crate) fn notation(&self) -> &Notation {
        &self.notation
    }

    /// Its rule file, after those that it extends.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Whether programs cannot use `word` as a name.
    pub fn is_keyword(&self, word: &str) -> bool {
        match &self.parser {
            Some(parser) => parser.is_keyword(&self.rules.names, word),
            None => self.grammar().is_token_of_a_phrase(word),
        }
    }

    /// Every token of a program, in order. Comments and blanks are not tokens.
    pub(crate) fn tokens(&self, source: &Source) -> Vec<(Kind, Span)> {
        self.parser
            .as_ref()
            .map(|parser| tokens::read(parser, self.rules.names.clone(), source))
            .unwrap_or_default()
    }

    /// The parser of its programs, or the error that no line says what a program is.
    pub(crate) fn parser(&self) -> Result<&Parser, Vec<Diagnostic>> {
        self.parser
            .as_ref()
            .ok_or_else(|| vec![self.lacks("`check` or `run` line, so it has no programs")])
    }

    /// A warning for each rule that can never apply, and each construct that no rule of `check`
    /// covers.
    pub fn unchecked_constructs(&self) -> Vec<Diagnostic> {
        let gaps = self
            .rules
            .check
            .iter()
            .flat_map(|check| load::gaps(&self.rules, check, "is always rejected"));
        load::dead_rules(&self.rules).into_iter().chain(gaps).collect()
    }

    /// A warning for each construct that no rule of `run` covers.
    pub fn unevaluated_constructs(&self) -> Vec<Diagnostic> {
        self.rules
            .run
            .iter()
            .flat_map(|run| load::gaps(&self.rules, run, "gets stuck there"))
            .collect()
    }
}
