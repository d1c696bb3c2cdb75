//! Reads the configuration that a trace starts from.

use crate::core::grammar::{Role, SortId, Symbol};
use crate::core::rules::Reduction;
use crate::core::term::{Constructor, Context, Term};
use crate::core::variables::Rewriter;
use crate::engine::{Budget, Ending, Mode, Silent};
use crate::session::goal::WrittenGoal;
use crate::session::{Keep, Session};
use crate::syntax::parse::Parser;
use crate::text::{Diagnostic, Source, Span, symbols, wording};

impl<'a> Session<'a> {
    /// Reads a program, or else a whole configuration as the relation writes it.
    pub(in crate::session) fn read_start(
        &mut self,
        reduction: &Reduction,
        source: &Source,
    ) -> Result<Term<'a>, Vec<Diagnostic>> {
        let program = self.read_program(reduction, source);
        let parsed = program.as_ref().and_then(|parsed| parsed.as_ref().ok());
        let size = source.text().len();
        if let Some(start) = parsed.and_then(|program| self.start(reduction, program.clone(), size))
        {
            return Ok(start);
        }
        let form = self.language.grammar().shape(reduction.form);
        self.read_configuration(reduction, source).map_err(|error| match program {
            Some(Err(errors)) if !self.looks_whole(reduction, source) => errors,
            Some(Ok(_)) if self.language.rules().elaboration(reduction).is_some() => {
                let errors = self.check(source, Keep::Verdict).diagnostics;
                if errors.is_empty() { vec![error] } else { errors }
            }
            _ if error.span() != source.span_of(source.text().trim()) || error.code != "syntax" => {
                vec![error]
            }
            _ => {
                let (message, help) = (
                    format!("this is not what stands before the arrow of `{form}`"),
                    wording::lookalike(source.text()),
                );
                vec![Diagnostic { message, helps: Vec::from_iter(help), ..error }]
            }
        })
    }

    /// The phrase, unless its sort has no grammar of programs.
    fn read_program(
        &mut self,
        reduction: &Reduction,
        source: &Source,
    ) -> Option<Result<Term<'a>, Vec<Diagnostic>>> {
        let (rules, grammar) = (self.language.rules(), self.language.grammar());
        let (sort, place) = (reduction.sort(grammar), &grammar.production(reduction.form).place);
        let parsed = match rules.program_sort() {
            Some(own)
                if reduction.takes(grammar, own) || rules.elaboration(reduction).is_some() =>
            {
                self.parse(source)
            }
            _ => {
                let parser = Parser::new(grammar, &mut self.names, sort, place.as_ref()?).ok()?;
                parser.parse(grammar, &mut self.names, &self.arena.phrases, source)
            }
        };
        Some(parsed.map(Term::Phrase))
    }

    /// What `check` makes of a program of so many bytes for a reduction, or else the program
    /// itself, if the reduction takes that.
    fn elaborate(
        &mut self,
        reduction: &Reduction,
        program: Term<'a>,
        size: usize,
    ) -> Option<Term<'a>> {
        let rules = self.language.rules();
        let Some((check, output)) = rules.check.as_ref().zip(rules.elaboration(reduction)) else {
            return Some(program);
        };
        let budget = Budget::for_checking(size);
        let outcome = self.solve(check, program.clone(), Mode::default(), budget, &mut Silent);
        match outcome.outputs.get(output).filter(|_| outcome.ending == Ending::Derived) {
            Some(term) => Some(Rewriter::default().shown(&self.variables, term)),
            None => reduction.takes(&rules.grammar, check.sort()).then_some(program),
        }
    }

    /// The configuration of a program: as the `run` line has it, or with all else empty.
    pub(crate) fn start(
        &mut self,
        reduction: &Reduction,
        program: Term<'a>,
        size: usize,
    ) -> Option<Term<'a>> {
        let (rules, grammar) = (self.language.rules(), self.language.grammar());
        let program = self.elaborate(reduction, program, size)?;
        let sorts = |form: Constructor, slots: &[usize]| {
            Vec::from_iter(slots.iter().map(|&slot| grammar.production(form).slots[slot]))
        };
        if let Some(slots) = rules.program_sort().and_then(|sort| reduction.parts_of(grammar, sort))
        {
            return Some(reduction.configuration(slots.iter().map(|&slot| program.child(slot))));
        }
        if let Some(run) = &rules.run
            && sorts(run.claim.form, &run.claim.inputs) == sorts(reduction.form, &reduction.given)
        {
            let goal = self.goal(run, program, false);
            return Some(
                reduction.configuration(run.claim.inputs.iter().map(|&at| goal.child(at))),
            );
        }
        let empty = |sort: SortId| match grammar.is_map(sort) {
            true => grammar.members(sort).next().map(|head| Term::Context(Context::empty(head))),
            false => grammar.find(sort, &Role::Nil).map(Term::constant),
        };
        let fill = |form: Constructor, slots: &[usize], (place, term): (usize, Term<'a>)| {
            let own = slots.iter().zip(sorts(form, slots));
            own.map(|(&slot, sort)| if slot == place { Some(term.clone()) } else { empty(sort) })
                .collect::<Option<Vec<_>>>()
        };
        let subject = match reduction.wrapper {
            Some((head, slot)) => {
                let slots = Vec::from_iter(0..grammar.production(head).slots.len());
                Term::build(head, fill(head, &slots, (slot, program))?)
            }
            None => program,
        };
        let given = fill(reduction.form, &reduction.given, (reduction.subject, subject))?;
        Some(reduction.configuration(given))
    }

    /// Whether a text has the tokens that a configuration puts around its phrase.
    fn looks_whole(&self, reduction: &Reduction, source: &Source) -> bool {
        let grammar = self.language.grammar();
        let parts = match reduction.wrapper {
            Some((head, _)) => &grammar.production(head).parts,
            None => &grammar.production(reduction.form).parts[..reduction.arrow.start],
        };
        let mut tokens = parts.iter().filter_map(|part| Some(grammar.token(part.symbol.token()?)));
        parts.len() > 1
            && tokens.all(|token| {
                let has = |text: &str| source.text().contains(text);
                has(&token.text) || token.spelt.is_some_and(has)
            })
    }

    /// Reads the text as a goal, with `?` for all from the arrow on.
    fn read_configuration(
        &mut self,
        reduction: &Reduction,
        source: &Source,
    ) -> Result<Term<'a>, Diagnostic> {
        let grammar = self.language.grammar();
        let mut text = source.text().trim_end_matches(symbols::is_blank).to_owned();
        let end = text.len() as u32;
        for part in &grammar.production(reduction.form).parts[reduction.arrow.start..] {
            text += if part.spaced || text.len() as u32 == end { " " } else { "" };
            text += match part.symbol {
                Symbol::Token(token) => &grammar.token(token).text,
                Symbol::Slot(_) => "?",
            };
        }
        let whole = Source::new(source.name(), text);
        let goal = WrittenGoal::read(self, &whole).and_then(|goal| goal.term(self, &[]));
        let goal = goal.map_err(|mut error| {
            for label in &mut error.labels {
                label.span =
                    Span { start: label.span.start.min(end), end: label.span.end.min(end) };
            }
            Diagnostic { source: source.clone(), ..error }
        })?;
        let is_known = |&slot: &usize| {
            let term = goal.child(slot);
            term.is_ground()
                && !term.has_error()
                && term.context().is_none_or(|context| context.general().is_none())
        };
        if goal.head() != reduction.form || !reduction.given.iter().all(is_known) {
            let message = "a trace starts from a term that has no unknown part";
            return Err(Diagnostic::error("unknown", source, Span { start: 0, end }, message));
        }
        Ok(reduction.source(&goal))
    }
}
