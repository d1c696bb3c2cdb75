//! Reads a goal as a person writes it.

use rustc_hash::FxHashMap;

use super::{Keep, Session};
use crate::engine::Goal;
use crate::grammar::{Pattern, Place, Role, Shape, SortId, Variable};
use crate::language::Language;
use crate::load::misreading;
use crate::parse::notation::{Misreading, Vocabulary};
use crate::parse::out_of_range;
use crate::term::{Constructor, Names, Phrase, Term, Unknowns};
use crate::text::{Diagnostic, Severity, Source, wording};

/// In a goal every word that is no keyword is a name.
struct Words<'w, 'a> {
    language: &'w Language,
    unknowns: &'w mut Unknowns<'a>,
    letters: FxHashMap<String, u32>,
}

impl Vocabulary for Words<'_, '_> {
    fn variable(&mut self, _: &str) -> Option<(Variable, SortId)> {
        None
    }

    fn is_name(&self, _: &Names, word: &str) -> bool {
        !self.language.is_keyword(word)
    }

    fn unknown(&mut self, word: &str) -> Option<u32> {
        Some(*self.letters.entry(word.to_owned()).or_insert_with(|| {
            self.unknowns.fresh();
            self.unknowns.count() - 1
        }))
    }
}

pub(super) fn goal<'a>(
    session: &mut Session<'a>,
    source: &Source,
    keep: Keep,
) -> Result<Goal<'a>, Diagnostic> {
    let (language, place) = (session.language, Place::of(source, source.text()));
    let grammar = language.grammar();
    let mut words =
        Words { language, unknowns: &mut session.unknowns, letters: FxHashMap::default() };
    let readings = language.notation().readings(
        grammar,
        &mut session.names,
        &mut words,
        (source.text(), 0),
        SortId::PREMISE,
    );
    let judgment = |reading: Pattern| Some((grammar.judgment(reading.head()?)?, reading));
    let found = readings
        .and_then(|all| all.into_iter().find_map(judgment).ok_or(Misreading::Malformed(None)));
    let (index, reading) = found.map_err(|it| {
        let error =
            misreading(grammar, &session.names, &place, SortId::PREMISE, it, &|_| Term::ERROR);
        if error.severity == Severity::Limit {
            return error;
        }
        let usual = || "write a context as `x:int, y:bool`, and `?` for each output".to_owned();
        let helps = vec![wording::lookalike(source.text()).unwrap_or_else(usual)];
        Diagnostic { code: "syntax".to_owned(), helps, ..error }
    })?;

    let (judgment, slots) = (&language.rules().judgments[index], reading.children());
    let refuse =
        |pattern: &Pattern, message| Diagnostic::error("syntax", source, pattern.span, message);
    let mut inputs = judgment.inputs.iter().flat_map(|&slot| slots[slot].descendants());
    if let Some(hole) = inputs.find(|it| it.head() == Some(Constructor::ERROR)) {
        return Err(refuse(hole, "this slot is an input, so it cannot be `?`"));
    }
    let subject = judgment.subject.map(|slot| slots[slot].span);
    let refusal = |span| language.parser.refusal(grammar, &mut session.names, source, span);
    if let Some(error) = subject.and_then(refusal) {
        return Err(error);
    }
    let range = grammar.lexicon.integer_range();
    let is_too_large = |it: &&Pattern| match it.shape {
        Shape::Atom(atom) => atom.as_integer().is_some_and(|value| !range.contains(&value)),
        _ => false,
    };
    if let Some(numeral) = reading.descendants().find(is_too_large) {
        return Err(out_of_range(grammar, source, numeral.span));
    }
    let mut value = |&slot: &usize| {
        let quoted = term(session, &slots[slot]);
        session
            .primitives(keep)
            .evaluate(&quoted)
            .map_err(|_| refuse(&slots[slot], "this is undefined"))
    };
    let inputs = judgment.inputs.iter().map(&mut value).collect::<Result<_, _>>()?;
    let expected =
        judgment.outputs.iter().map(|slot| value(slot).map(|it| (!it.is_error()).then_some(it)));
    Ok(Goal { judgment: index, inputs, expected: expected.collect::<Result<_, _>>()? })
}

/// The term for a pattern without metavariables. Its plain phrases keep their places.
fn term<'a>(session: &Session<'a>, pattern: &Pattern) -> Term<'a> {
    let grammar = session.language.grammar();
    let is_plain = |head| {
        !matches!(grammar.role(head), Role::Operation(_) | Role::Forall)
            && ![Constructor::ERROR, Constructor::UNKNOWN].contains(&head)
    };
    match &pattern.shape {
        _ if pattern.descendants().filter_map(Pattern::head).all(is_plain) => {
            Term::Phrase(session.arena.phrases.alloc(phrase(session, pattern)))
        }
        Shape::Node(head, children) => {
            Term::build(*head, children.iter().map(|child| term(session, child)))
        }
        _ => pattern.quote(&|_| Term::ERROR),
    }
}

fn phrase<'a>(session: &Session<'a>, pattern: &Pattern) -> Phrase<'a> {
    let children: Vec<Phrase> =
        pattern.children().iter().map(|child| phrase(session, child)).collect();
    match pattern.shape {
        Shape::Atom(atom) => Phrase::leaf(atom, pattern.span),
        _ => session.arena.phrases.node(
            pattern.head().unwrap_or(Constructor::ERROR),
            &children,
            pattern.span,
        ),
    }
}
