//! Well-typed programs as values that `quickcheck` draws and shrinks.
//!
//! Invariant: the checker has accepted the text of every [`WellTyped`], shrunk or not.

use std::fmt;
use std::marker::PhantomData;

use quickcheck::{Arbitrary, Gen};

use super::shrink::Shrinker;
use super::trial::{self, StatementCounter};
use super::{Generator, MOST_SIZE, Samples, edit};
use crate::core::term::Term;
use crate::language::Language;
use crate::session::{Arena, Session};
use crate::text::Source;

/// A type that stands for a language, since `quickcheck` draws a value by its type alone.
pub trait StaticLanguage: 'static {
    /// The language. This is called often, so keep it in a `LazyLock`.
    fn language() -> &'static Language;
}

/// A program that the checker of `L` accepts, of a size up to that of `quickcheck`'s generator.
///
/// Drawing one panics, with the premise that never held, if the language has no such program.
///
/// ```
/// use std::sync::LazyLock;
///
/// use quickcheck::QuickCheck;
/// use twhile::generate::{StaticLanguage, WellTyped};
/// use twhile::Language;
///
/// struct TWhile;
///
/// impl StaticLanguage for TWhile {
///     fn language() -> &'static Language {
///         static LANGUAGE: LazyLock<Language> =
///             LazyLock::new(|| Language::shipped("twhile").unwrap());
///         &LANGUAGE
///     }
/// }
///
/// fn braces_balance(program: WellTyped<TWhile>) -> bool {
///     program.text().matches('{').count() == program.text().matches('}').count()
/// }
///
/// QuickCheck::new().tests(20).quickcheck(braces_balance as fn(WellTyped<TWhile>) -> bool);
/// ```
pub struct WellTyped<L> {
    text: String,
    language: PhantomData<fn() -> L>,
}

impl<L> WellTyped<L> {
    fn new(text: String) -> Self {
        Self { text, language: PhantomData }
    }

    /// The program, on one line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The program, for a [`Session`].
    pub fn source(&self) -> Source {
        Source::new("<generated>", self.text())
    }
}

impl<L> Clone for WellTyped<L> {
    fn clone(&self) -> Self {
        Self::new(self.text.clone())
    }
}

impl<L> fmt::Debug for WellTyped<L> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl<L: StaticLanguage> Arbitrary for WellTyped<L> {
    fn arbitrary(random: &mut Gen) -> Self {
        // `quickcheck` favours a few integers, such as 0, which would repeat programs.
        let mut draw = || (0..64).fold(0, |bits, _| bits << 1 | u64::from(bool::arbitrary(random)));
        let (seed, size) = (draw(), draw());
        let size = 1 + size % random.size().clamp(1, MOST_SIZE as usize) as u64;
        let sample = Samples::new(L::language(), size as u32, seed).well_typed();
        Self::new(sample.unwrap_or_else(|reason| panic!("{reason}")).text)
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let (language, source) = (L::language(), self.source());
        let generator = Generator::new(language);
        let counter = StatementCounter::new(language.grammar(), &generator.chains);
        let phrases = (Session::new(language, &Arena::new()).parse(&source))
            .map_or(0, |program| program.descendants().count());
        let places = [false, true]
            .into_iter()
            .flat_map(move |invents| (0..phrases).map(move |index| (index, invents)));
        // A term cannot outlive its arena, so the program is parsed again for each place.
        let texts = places.flat_map(move |(index, invents)| {
            let arena = Arena::new();
            let mut session = Session::new(language, &arena);
            let program = Term::Phrase(session.parse(&source).expect("it was accepted"));
            let (grammar, domains) = (language.grammar(), &generator.domains);
            let spots = edit::spots(grammar, domains, &program, generator.programs);
            let mut shrinker = Shrinker::new(&mut session, &generator, &counter);
            let mut programs: Vec<Term<'_>> = (shrinker.candidates(&spots, index, invents))
                .into_iter()
                .filter_map(|new| edit::replace(grammar, domains, &spots, index, new))
                .collect();
            if invents && index + 1 == phrases {
                let renamed = shrinker.with_plain_names(&program, &mut Vec::new());
                programs.extend((renamed != program).then_some(renamed));
            }
            programs.retain(|smaller| {
                trial::accepts(&mut session, smaller, phrases as u64)
                    && trial::reparsed(&mut session, smaller).as_ref() == Some(smaller)
            });
            Vec::from_iter(programs.iter().map(|smaller| trial::text(&session, smaller, None)))
        });
        Box::new(texts.map(Self::new))
    }
}
