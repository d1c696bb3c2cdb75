//! Programs as text, well typed or with exactly one fault, for people and for other checkers.
//!
//! Invariant: the random choices of a program depend on the seed and its number alone.

use std::iter;
use std::num::NonZero;

use rustc_hash::FxHashMap;

use super::pool::Pool;
use super::random::Random;
use super::trial;
use super::{Generator, attempts, edit};
use crate::core::term::Term;
use crate::engine::Ending;
use crate::language::Language;
use crate::session::{Arena, Keep, Session, Verdict};
use crate::text::{Diagnostic, Severity, Source};

/// An endless, seeded supply of a language's programs.
pub struct Samples<'l> {
    language: &'l Language,
    pool: Pool,
    seed: u64,
    size: u32,
    /// The columns that programs are laid out to, unless each is one line.
    width: Option<usize>,
    /// How many programs have been given.
    given: u64,
    /// How many faults each rule has reported.
    faults: FxHashMap<String, u32>,
}

/// Which programs to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// As [`Samples::well_typed`].
    WellTyped,
    /// As [`Samples::ill_typed`].
    IllTyped,
    /// As [`Samples::either`].
    Either,
}

/// The making of one program.
struct Draw<'d> {
    language: &'d Language,
    generator: &'d mut Generator,
    random: Random,
    size: u32,
    width: Option<usize>,
}

/// A well-typed program, or several with a fault to choose from.
type Candidates = Result<Vec<Sample>, Box<Diagnostic>>;

/// A program, and what the checker says of it.
#[derive(Clone, Debug)]
pub struct Sample {
    /// Its text.
    pub text: String,
    /// Its one error, if it is ill typed.
    pub fault: Option<Diagnostic>,
}

/// How many programs that run out of fuel are passed over for one that ends.
const ENDLESS: u32 = 3;

/// Edits that are tried on one program, and how many faulty ones the rarest fault is chosen from.
const EDITS: (u32, usize) = (40, 4);

impl Kind {
    /// The kind, given whether all programs or some are to be ill typed.
    pub fn of(all: bool, some: bool) -> Self {
        match (all, some) {
            (true, _) => Kind::IllTyped,
            (_, true) => Kind::Either,
            _ => Kind::WellTyped,
        }
    }
}

impl<'l> Samples<'l> {
    /// Programs of about `size` statements, each on one line. The same seed gives the same programs.
    pub fn new(language: &'l Language, size: u32, seed: u64) -> Self {
        let (pool, faults) = (Pool::new(size), FxHashMap::default());
        Self { language, pool, seed, size, width: None, given: 0, faults }
    }

    /// Lays programs out on indented lines of `width` columns.
    pub fn laid_out(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Has [`Samples::many`] use so many threads at most, and not one for each core.
    pub fn on_threads(mut self, threads: NonZero<usize>) -> Self {
        self.pool.threads = Some(threads);
        self
    }

    /// A program that the checker accepts, or the judgment that could not be satisfied.
    pub fn well_typed(&mut self) -> Result<Sample, Box<Diagnostic>> {
        self.one(Kind::WellTyped)
    }

    /// A program that parses, and for which the checker reports exactly one error.
    pub fn ill_typed(&mut self) -> Result<Sample, Box<Diagnostic>> {
        self.one(Kind::IllTyped)
    }

    /// An ill-typed or a well-typed program, by the toss of a coin.
    pub fn either(&mut self) -> Result<Sample, Box<Diagnostic>> {
        self.one(Kind::Either)
    }

    /// What `count` calls for one program would give, made on every core.
    pub fn many(
        &mut self,
        kind: Kind,
        count: u64,
    ) -> impl Iterator<Item = Result<Sample, Box<Diagnostic>>> {
        let Self { language, seed, size, width, .. } = *self;
        let draw = move |generator: &mut Generator, number| {
            let random = Random::new(seed, 0, number);
            Draw { language, generator, random, size, width }.candidates(kind)
        };
        let (end, mut made) = (self.given.saturating_add(count), Vec::new().into_iter());
        iter::from_fn(move || {
            if made.len() == 0 {
                made = self.pool.round(language, self.given..end, draw, Result::is_err).into_iter();
            }
            let candidates = made.next()?;
            self.given += 1;
            Some(candidates.map(|candidates| self.rarest(candidates)))
        })
    }

    fn one(&mut self, kind: Kind) -> Result<Sample, Box<Diagnostic>> {
        self.many(kind, 1).next().expect("one was asked for")
    }

    /// The candidate whose rule has reported the fewest faults so far.
    fn rarest(&mut self, candidates: Vec<Sample>) -> Sample {
        let count = |sample: &Sample| self.faults.get(&sample.fault.as_ref()?.code).copied();
        let sample = candidates.into_iter().min_by_key(count).expect("there is a candidate");
        if let Some(fault) = &sample.fault {
            *self.faults.entry(fault.code.clone()).or_default() += 1;
        }
        sample
    }
}

impl Draw<'_> {
    fn candidates(&mut self, kind: Kind) -> Candidates {
        match kind {
            Kind::IllTyped => self.ill_typed(),
            Kind::Either if self.random.percent(50) => self.ill_typed(),
            Kind::Either | Kind::WellTyped => self.well_typed(),
        }
    }

    fn well_typed(&mut self) -> Candidates {
        let mut endless = 0;
        let mut kept = None;
        for _ in 0..attempts(self.size) {
            let arena = Arena::new();
            let mut session = Session::new(self.language, &arena);
            let Some((program, text)) = self.accepted(&mut session) else { continue };
            kept = Some(vec![Sample { text, fault: None }]);
            endless += 1;
            let ending = trial::run(&mut session, &program, trial::fuel(self.size));
            if endless > ENDLESS || !matches!(ending, Some(Ending::Stopped { .. })) {
                break;
            }
        }
        kept.ok_or_else(|| self.unsatisfied())
    }

    fn ill_typed(&mut self) -> Candidates {
        let mut has_program = false;
        for _ in 0..attempts(self.size) {
            let arena = Arena::new();
            let mut session = Session::new(self.language, &arena);
            let Some((program, _)) = self.accepted(&mut session) else { continue };
            has_program = true;
            let faulty = self.plant_faults(&mut session, &program);
            if !faulty.is_empty() {
                return Ok(faulty);
            }
        }
        let place = &self.language.check_entry()?.claim.place;
        let message = "cannot generate an ill-typed program: no edit gave exactly one error";
        let refusal = Diagnostic::error("generate", &place.source, place.span, message)
            .with_note("these rules may accept every program that parses");
        Err(if has_program { Box::new(refusal) } else { self.unsatisfied() })
    }

    fn unsatisfied(&mut self) -> Box<Diagnostic> {
        let arena = Arena::new();
        let mut session = Session::new(self.language, &arena);
        Box::new(self.generator.unsatisfied(&mut session, &mut self.random, self.size))
    }

    fn accepted<'a>(&mut self, session: &mut Session<'a>) -> Option<(Term<'a>, String)> {
        let proposal = self.generator.program(session, &mut self.random, self.size)?;
        let source = self.source(session, &Term::Phrase(proposal));
        let report = session.check(&source, Keep::Verdict);
        let program = report.program.filter(|_| report.verdict == Verdict::Accepted)?;
        Some((Term::Phrase(program), source.text().to_owned()))
    }

    fn source<'a>(&self, session: &Session<'a>, program: &Term<'a>) -> Source {
        Source::new("<generated>", trial::text(session, program, self.width))
    }

    /// Replaces one small phrase, by another from the program or by any that the grammar allows.
    fn plant_faults<'a>(&mut self, session: &mut Session<'a>, program: &Term<'a>) -> Vec<Sample> {
        let grammar = self.language.grammar();
        let spots = edit::spots(grammar, &self.generator.domains, program, self.generator.programs);
        let small: Vec<usize> =
            (0..spots.len()).filter(|&index| spots[index].extent <= 6).collect();
        let edits = (0..EDITS.0).filter_map(|_| {
            let random = &mut self.random;
            let (&index, &other) = (random.pick(&small)?, random.pick(&small)?);
            let (spot, other) = (&spots[index], &spots[other].term);
            let new = match self.generator.domains.has(grammar, spot.domain, other.head()) {
                true if random.percent(50) => other.clone(),
                _ => self.generator.any(session, &mut self.random, spot.domain)?,
            };
            let edited = edit::replace(grammar, &self.generator.domains, &spots, index, new)?;
            trial::is_decided(session, &edited, spots.len() as u64).then_some(())?;
            let source = self.source(session, &edited);
            let report = session.check(&source, Keep::Verdict);
            let errors = report
                .diagnostics
                .into_iter()
                .filter(|diagnostic| diagnostic.severity > Severity::Warning);
            let [fault] = <[Diagnostic; 1]>::try_from(errors.collect::<Vec<_>>()).ok()?;
            (report.verdict == Verdict::Rejected && report.program.is_some()).then_some(fault)
        });
        let sample =
            |fault: Diagnostic| Sample { text: fault.source.text().to_owned(), fault: Some(fault) };
        edits.take(EDITS.1).map(sample).collect()
    }
}
