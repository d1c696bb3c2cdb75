//! Derivations and rule sheets as people read them.
//!
//! A `Proof` picks the steps to show and names contexts and long phrases. `cut` splits it into
//! subderivations that fit a page. The formats only draw.
//!
//! Invariant: output is linear in the derivation, and every line is true as it stands.

mod blank;
mod contexts;
mod contour;
pub(crate) mod cut;
mod definitions;
mod naming;
mod outline;
mod select;
pub mod sheet;
mod spans;
pub(super) mod terminal;
mod tree;

use std::cell::OnceCell;
use std::io;

pub(crate) use definitions::Definitions;
pub(crate) use naming::Definition;
pub use select::{Focus, NothingThere};

use crate::core::rules::{Judgment, RuleSet};
use crate::core::term::{Constructor, Context, Term};
use crate::engine::{Derivation, Node, Step};
use crate::session::Session;
use crate::syntax::print::{Printer, Sink};
use crate::text::{Face, Source, Span, Styled};

/// What to show of a derivation, and how.
#[derive(Clone, Debug)]
pub struct Options {
    /// Columns of the page. A tree never passes them.
    pub width: usize,
    /// Print each symbol in its keyboard spelling.
    pub ascii: bool,
    /// Use ANSI colours.
    pub color: bool,
    /// Show only the proof of the phrase here.
    pub at: Option<Focus>,
    /// Show only the paths to what failed.
    pub failures: bool,
    /// Show only so many levels of judgments.
    pub depth: Option<usize>,
    /// Make an exercise: what `depth` leaves out is a hole, `by ?`, for a student to fill.
    pub holes: bool,
    /// Show the steps that the rule file marks as bookkeeping like any others.
    pub all_steps: bool,
}

/// The narrowest page; a smaller [`Options::width`] means this.
pub const LEAST_WIDTH: usize = 20;

const READ_AHEAD: usize = 256;

/// The steps of a derivation that are shown, numbered as lines from 0, each before its premises.
pub struct Proof<'p, 'a> {
    rules: &'a RuleSet,
    source: &'p Source,
    derivation: &'p Derivation<'a>,
    printer: Printer<'p, 'a>,
    options: Options,
    lines: Vec<Line<'a>>,
    naming: naming::Naming<'a>,
    /// The slots of the line that is being printed.
    slots: Vec<Term<'a>>,
    /// In an exercise: the slots of each line, with `?` for what is to be worked out.
    blanked: Vec<Vec<Term<'a>>>,
    spans: OnceCell<Vec<Option<Span>>>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    node: &'a Node<'a>,
    /// The line after the last of those above it.
    end: u32,
    form: Constructor,
    proof: Above,
    /// Whether its last premise is the rest of a sequence or a loop.
    continues: bool,
}

/// What stands above a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Above {
    /// Its rule, if it has one, and any premises.
    Premises,
    /// Its rule, with its premises left out.
    Elided,
    /// Not even a bar: it is bookkeeping.
    Nothing,
}

/// What becomes of a phrase that is too long for its judgment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Long {
    /// Parts of it are replaced by `…`.
    Shortened,
    /// Parts of it are named and defined, so that nothing is lost.
    Named,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            width: 100,
            ascii: false,
            color: false,
            at: None,
            failures: false,
            depth: None,
            holes: false,
            all_steps: false,
        }
    }
}

impl<'p, 'a> Proof<'p, 'a> {
    /// Prepares a derivation whose phrases were read from `source`.
    pub fn new(
        session: &'p Session<'a>,
        derivation: &'p Derivation<'a>,
        source: &'p Source,
        options: &Options,
    ) -> Result<Self, NothingThere> {
        let rules = session.language().rules();
        let root = options
            .at
            .map_or(Ok(derivation.root()), |focus| focus.find(rules, derivation.root(), source))?;
        let options =
            Options { width: options.width.clamp(LEAST_WIDTH, 100_000), ..options.clone() };
        let printer = session.printer().ascii(options.ascii);
        let lines = select::lines(rules, root, &options, derivation.size());
        let assumptions = if options.holes { &[] } else { derivation.assumptions() };
        let naming = naming::Naming::new(session, derivation, assumptions, options.width);
        let (slots, blanked, spans) = Default::default();
        let mut proof = Self {
            rules,
            source,
            derivation,
            printer,
            options,
            lines,
            naming,
            slots,
            blanked,
            spans,
        };
        if proof.options.holes {
            proof.blank();
        }
        let gives_context = |judgment: &Judgment| {
            let sorts = &rules.grammar.production(judgment.form).slots;
            judgment.outputs.iter().any(|&slot| rules.grammar.is_map(sorts[slot]))
        };
        let judgment = rules.grammar.judgment(root.form());
        let reachable = judgment.map(|index| rules.reachable(index)).unwrap_or_default();
        let initial = |judgment: &Judgment| judgment.initial_context(&rules.grammar);
        if reachable.iter().any(|&index| initial(&rules.judgments[index]).is_some()) {
            proof.name_initial_contexts();
        }
        if reachable.iter().any(|&index| gives_context(&rules.judgments[index])) {
            proof.name_contexts();
        }
        Ok(proof)
    }

    /// The text that its phrases were read from.
    pub(crate) fn source(&self) -> &'p Source {
        self.source
    }

    /// The rules that it is a proof by.
    pub(crate) fn rules(&self) -> &'a RuleSet {
        self.rules
    }

    /// The printer for its terms.
    pub(crate) fn printer(&self) -> &Printer<'p, 'a> {
        &self.printer
    }

    /// Every line's number. Line 0 is the root.
    pub(crate) fn lines(&self) -> std::ops::Range<usize> {
        0..self.lines.len()
    }

    /// The step on a line.
    pub(crate) fn step(&self, line: usize) -> Step<'p, 'a> {
        self.derivation.step(self.lines[line].node)
    }

    /// The lines of a line's premises, as far as they are shown.
    pub(crate) fn premises(&self, line: usize) -> impl Iterator<Item = usize> + Clone {
        let (lines, end) = (&self.lines, self.end(line));
        let within = move |premise: usize| (premise < end).then_some(premise);
        std::iter::successors(within(line + 1), move |&premise| within(lines[premise].end as usize))
    }

    /// The line after the last of those above `line`.
    pub(crate) fn end(&self, line: usize) -> usize {
        self.lines[line].end as usize
    }

    /// Whether any premise of a line is shown.
    pub(crate) fn has_premises(&self, line: usize) -> bool {
        self.end(line) > line + 1
    }

    /// Whether a line has premises that are not shown.
    pub(crate) fn is_elided(&self, line: usize) -> bool {
        self.lines[line].proof == Above::Elided && !self.options.holes
    }

    /// Whether it is an exercise, which must not tell the verdict.
    pub(crate) fn is_exercise(&self) -> bool {
        self.options.holes
    }

    /// Whether a line is marked as what failed.
    pub(crate) fn failed(&self, line: usize) -> bool {
        self.step(line).failed() && !self.options.holes
    }

    /// Whether a line is, or something above it.
    pub(crate) fn has_failure(&self, line: usize) -> bool {
        self.step(line).has_failure() && !self.options.holes
    }

    /// The terms that a line shows.
    pub(crate) fn terms(&self, line: usize) -> &[Term<'a>] {
        self.blanked.get(line).map_or(self.step(line).slots(), Vec::as_slice)
    }

    /// The name of the rule that concludes a line, or `?` for a hole.
    pub(crate) fn rule_name(&self, line: usize) -> Option<&'a str> {
        match self.lines[line].proof {
            Above::Nothing => None,
            Above::Elided if self.options.holes => Some("?"),
            _ => self.step(line).rule().map(|rule| self.rules.rule(rule).name.as_str()),
        }
    }

    /// The line of the source on which a line's phrase starts, if the source has more than one.
    pub(crate) fn source_line(&self, line: usize) -> Option<usize> {
        let second = self.source.line(2)?.range();
        let span = self.span(line).filter(|_| second.start < self.source.text().len())?;
        Some(self.source.line_number(span.start))
    }

    /// The premise that goes on with a sequence or a loop, which should not drift to the right.
    pub(crate) fn continuation(&self, line: usize) -> Option<usize> {
        self.lines[line].continues.then(|| self.premises(line).last())?
    }

    /// A line's judgment or side condition, with its contexts and long terms by their names.
    pub(crate) fn judgment(&mut self, line: usize, long: Long) -> Term<'a> {
        let form = self.name_slots(line, long);
        Term::build(form, self.slots.drain(..))
    }

    /// Appends [`Proof::judgment`] to a row.
    pub(crate) fn append_judgment(&mut self, line: usize, long: Long, row: &mut impl Sink) {
        let form = self.name_slots(line, long);
        self.printer.append_claim(form, &self.slots, row);
    }

    /// Makes `text` a line's shortened judgment, with any mark after `gap`.
    pub(crate) fn marked_judgment(&mut self, line: usize, gap: &str, text: &mut Styled) {
        text.clear();
        self.append_judgment(line, Long::Shortened, text);
        if let Some(mark) = self.mark(line) {
            text.push(gap, Face::Plain);
            text.append(&mark);
        }
    }

    /// Fills `slots` for a line, and gives its form.
    fn name_slots(&mut self, line: usize, long: Long) -> Constructor {
        if line.is_multiple_of(READ_AHEAD) {
            self.read_ahead(line);
        }
        let step = self.step(line);
        let subject = self.rules.judgment(step.form()).and_then(|judgment| judgment.subject);
        let sorts = &self.rules.grammar.production(step.form()).slots;
        self.naming.line = line;
        self.slots.clear();
        let terms = self.blanked.get(line).map_or(step.slots(), Vec::as_slice);
        for (slot, term) in terms.iter().enumerate() {
            self.slots.push(match long {
                _ if Some(slot) != subject => self.naming.value(&self.printer, term, sorts[slot]),
                Long::Shortened if self.options.holes => self.naming.whole(&self.printer, term),
                Long::Shortened => self.naming.shortened(&self.printer, term),
                Long::Named => self.naming.unfolded(&self.printer, term),
            });
        }
        if long == Long::Shortened {
            self.slots.iter().for_each(|slot| self.naming.note_uses(slot));
        }
        step.form()
    }

    /// Prefetches the slots of the next lines, so that their cache misses overlap.
    fn read_ahead(&self, first: usize) {
        let lines = first..self.lines.len().min(first + READ_AHEAD);
        let heads = lines.flat_map(|line| self.step(line).slots()).map(|slot| slot.head().0);
        std::hint::black_box(heads.fold(0, u16::wrapping_add));
    }

    /// What follows a failed premise: `✗`, and what was needed in its place.
    pub(crate) fn mark(&mut self, line: usize) -> Option<Styled> {
        let step = self.failed(line).then(|| self.step(line))?;
        let mut mark = Styled::new(if self.options.ascii { "FAILS" } else { "✗" }, Face::Failure);
        if let Some(needed) = step.needed() {
            mark.push(" needs ", Face::Failure);
            let needed = self.naming.shortened(&self.printer, needed);
            self.naming.note_uses(&needed);
            self.printer.append(&needed, &mut mark);
        }
        Some(mark)
    }

    /// The definition of the name that was given `index`th. Names are given as lines and
    /// definitions are asked for, so ask for all the lines first and then count up from 0.
    pub(crate) fn definition(&mut self, index: usize) -> Option<Definition<'a>> {
        self.naming.definition(&self.printer, index)
    }

    /// What the lines that were printed call a context.
    pub(crate) fn context_name(&mut self, context: &Context<'a>) -> Term<'a> {
        self.naming.context(context)
    }

    /// The name of a subderivation, such as `𝒟₃`.
    pub(crate) fn reference(&self, number: usize) -> String {
        let mut name = if self.options.ascii { "D" } else { "𝒟" }.to_owned();
        crate::text::symbols::push_index(&mut name, number as u32, self.options.ascii);
        name
    }

    /// What `write` writes, as a string.
    fn written(&mut self, write: fn(&mut Self, &mut dyn io::Write) -> io::Result<()>) -> String {
        let mut bytes = Vec::new();
        write(self, &mut bytes)
            .ok()
            .and_then(|()| String::from_utf8(bytes).ok())
            .unwrap_or_default()
    }
}
