//! Programs as text, well typed or with exactly one fault, for people and for other checkers.

use rustc_hash::FxHashMap;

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
    generator: Generator,
    random: Random,
    size: u32,
    /// The columns that programs are laid out to, unless each is one line.
    width: Option<usize>,
    /// How many faults each rule has reported.
    faults: FxHashMap<String, u32>,
}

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

impl<'l> Samples<'l> {
    /// Programs of about `size` statements, each on one line. The same seed gives the same programs.
    pub fn new(language: &'l Language, size: u32, seed: u64) -> Self {
        let (generator, random) = (Generator::new(language), Random::new(seed, 0));
        Self { language, generator, random, size, width: None, faults: FxHashMap::default() }
    }

    /// Lays programs out on indented lines of `width` columns.
    pub fn laid_out(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// A program that the checker accepts, or the judgment that could not be satisfied.
    pub fn well_typed(&mut self) -> Result<Sample, Box<Diagnostic>> {
        let mut endless = 0;
        let mut kept = None;
        for _ in 0..attempts(self.size) {
            let arena = Arena::new();
            let mut session = Session::new(self.language, &arena);
            let Some((program, text)) = self.accepted(&mut session) else { continue };
            kept = Some(Sample { text, fault: None });
            endless += 1;
            let ending = trial::run(&mut session, &program, trial::fuel(self.size));
            if endless > ENDLESS || !matches!(ending, Some(Ending::Stopped { .. })) {
                break;
            }
        }
        kept.ok_or_else(|| self.unsatisfied())
    }

    /// A program that parses, and for which the checker reports exactly one error.
    pub fn ill_typed(&mut self) -> Result<Sample, Box<Diagnostic>> {
        let mut has_program = false;
        for _ in 0..attempts(self.size) {
            let arena = Arena::new();
            let mut session = Session::new(self.language, &arena);
            let Some((program, _)) = self.accepted(&mut session) else { continue };
            has_program = true;
            if let Some(sample) = self.plant_fault(&mut session, &program) {
                return Ok(sample);
            }
        }
        let place = &self.language.check_entry()?.claim.place;
        let message = "cannot generate an ill-typed program: no edit gave exactly one error";
        let refusal = Diagnostic::error("generate", &place.source, place.span, message)
            .with_note("these rules may accept every program that parses");
        Err(if has_program { Box::new(refusal) } else { self.unsatisfied() })
    }

    /// An ill-typed or a well-typed program, by the toss of a coin.
    pub fn either(&mut self) -> Result<Sample, Box<Diagnostic>> {
        if self.random.percent(50) { self.ill_typed() } else { self.well_typed() }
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
    fn plant_fault<'a>(&mut self, session: &mut Session<'a>, program: &Term<'a>) -> Option<Sample> {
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
        let faults: Vec<Diagnostic> = edits.take(EDITS.1).collect();
        let fault = faults.into_iter().min_by_key(|fault| self.faults.get(&fault.code).copied())?;
        *self.faults.entry(fault.code.clone()).or_default() += 1;
        Some(Sample { text: fault.source.text().to_owned(), fault: Some(fault) })
    }
}
