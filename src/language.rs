//! A language that is ready to use, and the ones that ship with the library.

use crate::engine::Code;
use crate::grammar::Grammar;
use crate::load::{self, Extent, LoadError, Resolver};
use crate::parse::Parser;
use crate::parse::notation::Notation;
use crate::rules::RuleSet;
use crate::text::{Diagnostic, Source};

/// A checked rule file, with its parser. It can be shared between threads.
#[derive(Debug)]
pub struct Language {
    rules: RuleSet,
    sources: Vec<Source>,
    notation: Notation,
    pub(crate) parser: Parser,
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
        &[$(Shipped { name: $name, text: include_str!(concat!("../rules/", $name, ".rules")) }),*]
    };
}

impl Shipped {
    /// Every shipped language. The first is the default.
    pub const ALL: &[Shipped] =
        shipped!("twhile", "twhile-classic", "twhile-plus", "minic", "minic-snippet", "ml");

    /// The shipped language with this name, in any letter case.
    pub fn named(name: &str) -> Option<Shipped> {
        Self::ALL.iter().copied().find(|it| it.name.eq_ignore_ascii_case(name))
    }

    /// The first shipped language whose programs have this extension, given without its dot.
    pub fn for_extension(extension: &str) -> Option<Shipped> {
        let claims =
            |it: &Shipped| it.declared().1.is_some_and(|own| own.eq_ignore_ascii_case(extension));
        Self::ALL.iter().copied().find(claims)
    }

    /// The shipped language whose `language` line gives this name, in any letter case.
    pub fn for_language(name: &str) -> Option<Shipped> {
        Self::ALL.iter().copied().find(|it| it.declared().0.eq_ignore_ascii_case(name))
    }

    /// The name and the extension on its `language` line.
    fn declared(self) -> (&'static str, Option<&'static str>) {
        let line = self.text.lines().find_map(|line| line.strip_prefix("language "));
        load::name_and_extension(line.unwrap_or(self.name))
    }

    /// Loads only what [`crate::Session::check`] needs, which starts a small check much sooner.
    pub fn load_for_checking(self) -> Result<Language, LoadError> {
        let mut find = |name: &str, _: &Source| {
            Shipped::named(name).map(Shipped::source).ok_or_else(String::new)
        };
        Language::from_chain(load::chain(self.source(), &mut find)?, Extent::Checking)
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
        Shipped::named(name).map_or_else(unknown, |it| Self::load(it.source()))
    }

    /// Loads a rule file, which may extend a shipped language.
    pub fn load(source: Source) -> Result<Self, LoadError> {
        Self::load_with(source, &mut |name, _| {
            Err(format!("no shipped language is called `{name}`"))
        })
    }

    /// Loads a rule file. `resolve` finds each file that is extended and is not shipped.
    pub fn load_with(source: Source, resolve: &mut Resolver<'_>) -> Result<Self, LoadError> {
        let mut find = |name: &str, from: &Source| {
            Shipped::named(name).map_or_else(|| resolve(name, from), |it| Ok(it.source()))
        };
        Self::from_chain(load::chain(source, &mut find)?, Extent::Whole)
    }

    /// This language changed by a rule file, as if that file extended it.
    pub fn extended(&self, source: Source) -> Result<Self, LoadError> {
        Self::from_chain(self.sources.iter().cloned().chain([source]).collect(), Extent::Whole)
    }

    fn from_chain(sources: Vec<Source>, extent: Extent) -> Result<Self, LoadError> {
        let load::Loaded { rules, notation, parser } =
            load::load(&sources, extent).map_err(|error| error.with_stray_control(&sources))?;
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
    pub fn notation(&self) -> &Notation {
        &self.notation
    }

    /// Its rule file, after those that it extends.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Whether programs cannot use `word` as a name.
    pub fn is_keyword(&self, word: &str) -> bool {
        self.parser.is_keyword(&self.rules.names, word)
    }

    /// A warning for each construct that no rule of `check` covers.
    pub fn unchecked_constructs(&self) -> Vec<Diagnostic> {
        load::gaps(&self.rules, &self.rules.check, "is always rejected")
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
