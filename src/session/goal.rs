//! Reads a goal as a person writes it.

use super::Session;
use crate::core::builtin::{Condition, Test};
use crate::core::grammar::{Pattern, Place, Role, Shape, SortId, Variable};
use crate::core::rules::Metavariable;
use crate::core::term::{Change, Constructor, Context, Phrase, Term};
use crate::engine::solver::Solver;
use crate::language::{Language, Letters, Words};
use crate::limits;
use crate::load::misreading;
use crate::stack::deep;
use crate::syntax::parse::notation::Misreading;
use crate::syntax::parse::out_of_range;
use crate::text::{Diagnostic, Severity, Source, wording};

/// A judgment that has been read, and whose operations are not yet applied.
pub(crate) struct WrittenGoal<'s> {
    source: &'s Source,
    reading: Pattern,
    /// One of a sort of contexts names a general context. Any other is to be found, as `?` is.
    metavariables: Vec<Metavariable>,
}

impl<'s> WrittenGoal<'s> {
    pub fn read(session: &mut Session<'_>, source: &'s Source) -> Result<Self, Diagnostic> {
        let (language, grammar) = (session.language, session.language.grammar());
        // A word is a name, unless the goal can only be read with a metavariable there.
        let mut read = |is_allowed: &dyn Fn(SortId) -> bool| {
            let mut metavariables = Vec::new();
            let variable = &mut |word: &str| {
                let found = grammar.metavariable(word).filter(|(sort, _)| is_allowed(*sort))?;
                let (sort, index) =
                    (found.0, metavariables.iter().position(|known| *known == found));
                let index = index.unwrap_or_else(|| {
                    metavariables.push(found);
                    metavariables.len() - 1
                });
                Some((Variable(index as u32), sort))
            };
            let (variables, letters) = (&mut session.variables, &mut Letters::default());
            let mut words = Words { language, variable, variables, letters, are_rigid: false };
            let readings = language.notation().readings(
                grammar,
                &mut session.names,
                &mut words,
                (source.text(), 0),
                SortId::PREMISE,
            )?;
            let reading = readings.into_iter().min_by_key(|reading| {
                reading.head().and_then(|form| grammar.judgment(form)).is_none()
            });
            let named = |(sort, name)| Metavariable {
                name: session.names.get_or_intern::<String>(name),
                sort,
            };
            Ok(Self {
                source,
                reading: reading.ok_or(Misreading::Malformed(None))?,
                metavariables: metavariables.into_iter().map(named).collect(),
            })
        };
        let goal = read(&|_| false).or_else(|first: Misreading| match first {
            Misreading::TooLong => Err(first),
            _ => read(&|sort| grammar.is_map(sort)).or_else(|second| {
                read(&|sort| !grammar.has(sort, Constructor::NAME)).map_err(|_| second)
            }),
        });
        let goal = goal.map_err(|reason| {
            let place = Place::of(source, source.text());
            let error =
                misreading(grammar, &session.names, &place, SortId::PREMISE, reason, &|_| {
                    Term::ERROR
                });
            let usual = || match grammar.declared_sorts().any(|sort| grammar.is_map(sort)) {
                true => "write a context as `x:int, y:bool`, and `?` for each output".to_owned(),
                false => {
                    "write `?` for what is to be found; `twhile rules` lists the forms".to_owned()
                }
            };
            let helps = vec![wording::lookalike(source.text()).unwrap_or_else(usual)];
            if error.severity == Severity::Limit {
                error
            } else {
                Diagnostic { code: "syntax".to_owned(), helps, ..error }
            }
        })?;
        goal.check(session).map(|()| goal)
    }

    /// A word of a relation's goal that is spelt as a metavariable, but has been read as a name.
    pub fn name_like_a_metavariable(&self, language: &Language) -> Option<&'s str> {
        let grammar = language.grammar();
        language.rules().judgment(self.reading.head()?).filter(|judgment| judgment.is_relation)?;
        let names =
            self.reading.descendants().filter(|part| part.head() == Some(Constructor::NAME));
        names.map(|name| &self.source.text()[name.span.range()]).find(|word| {
            grammar.metavariable(word).is_some_and(|(sort, _)| {
                grammar.sort(sort).members.ones().any(|head| {
                    head >= Constructor::LEAVES && grammar.is_concrete(Constructor(head as u16))
                })
            })
        })
    }

    /// The goal as it is written, to be printed.
    pub fn question<'a>(&self) -> Term<'a> {
        self.reading.quote(&|variable| self.metavariables[variable.index()].term())
    }

    /// Its type variables.
    pub fn letters<'a>(&self) -> Letters<'a> {
        let letters = self.reading.descendants().filter_map(|part| {
            let variable = part.atom().filter(|atom| atom.head == Constructor::VARIABLE)?;
            Some((self.source.slice(part.span).trim_start_matches('\'').into(), variable.into()))
        });
        letters.collect()
    }

    fn refuse(&self, part: &Pattern, message: &str) -> Diagnostic {
        Diagnostic::error("syntax", self.source, part.span, message)
    }

    fn check(&self, session: &mut Session<'_>) -> Result<(), Diagnostic> {
        let (language, slots) = (session.language, self.reading.children());
        let grammar = language.grammar();
        let Some(judgment) = self.reading.head().and_then(|form| language.rules().judgment(form))
        else {
            return Err(self.refuse(
                &self.reading,
                "this is a side condition, and only a judgment has a derivation",
            ));
        };
        let is_unknown = |part: &&Pattern| match part.variable() {
            Some(variable) => !grammar.is_map(self.metavariables[variable.index()].sort),
            None => part.head() == Some(Constructor::ERROR),
        };
        let inputs = judgment.inputs.iter().filter(|_| !judgment.is_relation);
        if let Some(unknown) = inputs
            .filter_map(|&slot| slots.get(slot))
            .flat_map(Pattern::descendants)
            .find(is_unknown)
        {
            let error = self.refuse(
                unknown,
                &format!(
                    "this slot is an input, so it cannot be `{}`",
                    self.source.slice(unknown.span)
                ),
            );
            return Err(error.with_help("only a `relation` can find any of its slots"));
        }
        let subject = judgment.subject.map(|slot| slots[slot].span).zip(language.parser.as_ref());
        if let Some(error) = subject.and_then(|(span, parser)| {
            parser.refusal(grammar, &mut session.names, self.source, span)
        }) {
            return Err(error);
        }
        let range = grammar.lexicon.integer_range();
        let is_too_large = |part: &&Pattern| matches!(part.shape, Shape::Atom(atom) if atom.as_integer().is_some_and(|value| !range.contains(&value)));
        self.reading
            .descendants()
            .find(is_too_large)
            .map_or(Ok(()), |numeral| Err(out_of_range(grammar, self.source, numeral.span)))
    }

    /// The metavariables that name general contexts: those in the inputs.
    fn general(&self, language: &Language) -> Vec<Variable> {
        let judgment = self.reading.head().and_then(|form| language.rules().judgment(form));
        let inputs = judgment
            .into_iter()
            .flat_map(|judgment| &judgment.inputs)
            .filter_map(|&slot| self.reading.children().get(slot))
            .flat_map(Pattern::variables);
        inputs
            .filter(|variable| language.grammar().is_map(self.metavariables[variable.index()].sort))
            .collect()
    }

    pub fn is_general(&self, language: &Language) -> bool {
        !self.general(language).is_empty()
    }

    /// The goal, in which each general context has the bindings that `assumptions` give it.
    pub fn term<'a>(
        &self,
        session: &mut Session<'a>,
        assumptions: &[Term<'a>],
    ) -> Result<Term<'a>, Diagnostic> {
        let general = self.general(session.language);
        let values: Vec<Term<'a>> = (self.metavariables.iter().zip((0..).map(Variable)))
            .map(|(&metavariable, variable)| match general.contains(&variable) {
                true => Term::Context(assumed(session, metavariable, assumptions)),
                false => session.variables.written(metavariable.sort, false),
            })
            .collect();
        let form = self.reading.head().unwrap_or(Constructor::ERROR);
        let implicit = session.language.notation().implicit(session.language.grammar(), form);
        let slots = self.reading.children().iter().map(|slot| {
            let (quoted, mut engine) = (quote(session, slot, &values), session.engine());
            let solver =
                &mut Solver::new(engine.rules, engine.primitives(true), None, limits::SEARCH_WORK);
            evaluate(solver, &quoted).ok_or_else(|| self.refuse(slot, "this is undefined"))
        });
        Term::try_build(form, slots.chain(implicit.map(Ok)))
    }
}

/// The least context that meets what is assumed of a general one.
fn assumed<'a>(
    session: &Session<'a>,
    general: Metavariable,
    assumptions: &[Term<'a>],
) -> Context<'a> {
    let grammar = session.language.grammar();
    let mut context =
        Context::empty(grammar.members(general.sort).next().unwrap_or(Constructor::ERROR));
    let own = assumptions.iter().filter_map(|assumption| {
        let condition = grammar.condition(assumption.head())?;
        let (context, key) = condition.context_and_key()?;
        (assumption.child(context).context()?.general() == Some(general.name))
            .then(|| (condition, assumption.child(key), assumption.child(2)))
    });
    let is_local = |key: &Term<'a>| {
        own.clone().any(|(condition, own, _)| {
            condition == Condition::Test(Test::InScope(true)) && own == *key
        })
    };
    for in_scope in [false, true] {
        // What the rules declare is new in the innermost scope, unless they ask otherwise.
        if in_scope && !assumptions.is_empty() {
            context.change(Change::Open, false);
        }
        for (_, key, value) in own.clone().filter(|(condition, key, _)| {
            *condition == Condition::Lookup && is_local(key) == in_scope
        }) {
            context.change(Change::Extend(key, value), false);
        }
    }
    context.named(general.name)
}

/// Applies the operations and calls in a quoted term, innermost first.
pub(crate) fn evaluate<'a>(solver: &mut Solver<'_, 'a>, term: &Term<'a>) -> Option<Term<'a>> {
    if matches!(term, Term::Phrase(_) | Term::Context(_))
        || term.head().index() < Constructor::LEAVES
    {
        return Some(term.clone());
    }
    let children = term.children().map(|child| deep(|| evaluate(solver, &child)).ok_or(()));
    let node = Term::try_build(term.head(), children).ok()?;
    solver.value_of(node)
}

/// The term for a pattern. Its plain phrases keep their places.
fn quote<'a>(session: &Session<'a>, pattern: &Pattern, values: &[Term<'a>]) -> Term<'a> {
    let is_plain = |part: &Pattern| {
        part.head().is_some_and(|head| {
            !matches!(
                session.language.grammar().role(head),
                Role::Operation(_) | Role::Derived(_) | Role::Forall
            ) && ![Constructor::ERROR, Constructor::VARIABLE].contains(&head)
        })
    };
    match &pattern.shape {
        _ if pattern.descendants().all(is_plain) => {
            Term::Phrase(session.arena.phrases.alloc(phrase(session, pattern)))
        }
        Shape::Node(head, children) => {
            Term::build(*head, children.iter().map(|child| quote(session, child, values)))
        }
        _ => pattern.quote(&|variable| values[variable.index()].clone()),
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
