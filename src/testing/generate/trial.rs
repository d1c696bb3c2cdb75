//! Puts one program through the real checker and the real evaluation rules, with nothing worded.

use super::graph::is_block;
use crate::core::grammar::{Grammar, Role, SortId};
use crate::core::rules::Kind;
use crate::core::term::{Constructor, Phrase, Term};
use crate::engine::{Budget, Console, Ending, Mode, Silent};
use crate::limits;
use crate::session::{Keep, Relation, Session, Verdict};
use crate::stack::deep;
use crate::text::Source;

/// The input that tested programs read: always a word of the sort that they ask for.
pub struct Script<'g> {
    grammar: &'g Grammar,
    /// The words that have been read.
    pub words: Vec<String>,
}

impl<'g> Script<'g> {
    /// A script from its start. It gives the same words to the same reads.
    pub fn new(grammar: &'g Grammar) -> Self {
        Self { grammar, words: Vec::new() }
    }
}

impl Console for Script<'_> {
    fn read(&mut self) -> Option<String> {
        None
    }

    fn read_as(&mut self, sort: SortId) -> Option<String> {
        let turn = self.words.len();
        let word = |head| match head {
            Constructor::INTEGER => Some(["3", "0", "-2", "1"][turn % 4].to_owned()),
            Constructor::FLOAT => Some(["1.5", "0.0"][turn % 2].to_owned()),
            Constructor::STRING => Some("word".to_owned()),
            _ => {
                let production = self.grammar.production(head);
                (production.is_object() && production.slots.is_empty())
                    .then(|| self.grammar.shape(head))
            }
        };
        let words: Vec<String> = self.grammar.members(sort).filter_map(word).collect();
        self.words.push(words.get(turn.checked_rem(words.len())?)?.clone());
        self.words.last().cloned()
    }

    fn write(&mut self, _: &str) -> bool {
        true
    }
}

/// The steps that a program generated at `size` may run for. Few that take more ever end.
pub fn fuel(size: u32) -> u64 {
    400 + 30 * u64::from(size)
}

/// Whether the checker accepts a program of so many phrases.
pub(crate) fn accepts<'a>(session: &mut Session<'a>, program: &Term<'a>, phrases: u64) -> bool {
    check(session, program, phrases) == Some(Ending::Derived)
}

/// Whether the checker answers soon for a program of so many phrases. Only a relation's may not.
pub(crate) fn is_decided<'a>(session: &mut Session<'a>, program: &Term<'a>, phrases: u64) -> bool {
    !session.language().rules().judgments.iter().any(|judgment| judgment.is_relation)
        || !matches!(check(session, program, phrases), Some(Ending::Stopped { .. }))
}

fn check<'a>(session: &mut Session<'a>, program: &Term<'a>, phrases: u64) -> Option<Ending> {
    session.variables.clear();
    // A search that does not end must not hold up the other tests.
    let budget =
        Budget { search: 20_000 + 2_000 * phrases, ..Budget::for_checking(phrases as usize) };
    let check = session.language().rules().check.as_ref()?;
    Some(session.solve(check, program.clone(), Mode::default(), budget, &mut Silent).ending)
}

/// How a run ends, if the language has a `run` line or a relation to follow.
pub(crate) fn run<'a>(session: &mut Session<'a>, program: &Term<'a>, fuel: u64) -> Option<Ending> {
    let language = session.language();
    let (budget, mut script) = (Budget::for_running(Some(fuel)), Script::new(language.grammar()));
    if let Some(reduction) = language.rules().followed_in_tests() {
        let start = session.start(&reduction, program.clone(), limits::SOURCE_BYTES)?;
        let relation = Relation::new(language, reduction);
        return Some(session.evaluate(&relation, start, fuel, &mut script).1.ending);
    }
    let run = language.rules().run.as_ref()?;
    let mode = Mode { is_run: true, ..Mode::default() };
    Some(session.solve(run, program.clone(), mode, budget, &mut script).ending)
}

/// What a phrase becomes by the first judgment that takes it alone and gives another, if any does.
pub(crate) fn reduct<'a>(session: &mut Session<'a>, phrase: &Term<'a>) -> Option<Term<'a>> {
    let rules = session.language().rules();
    rules.judgments.iter().filter(|judgment| judgment.kind == Kind::Declared).find_map(|judgment| {
        let (&[0], &[1], &[from, to]) = (
            &judgment.inputs[..],
            &judgment.outputs[..],
            &rules.grammar.production(judgment.form).slots[..],
        ) else {
            return None;
        };
        (rules.grammar.has(from, phrase.head()) && rules.grammar.is_subsort(to, from))
            .then_some(())?;
        session.variables.clear();
        let goal = Term::build(judgment.form, [phrase.clone(), Term::ERROR]);
        let budget = Budget::for_running(Some(fuel(0)));
        let mut outcome = session.engine().derive(&goal, Mode::default(), budget, &mut Silent);
        outcome.outputs.pop().filter(|own| outcome.ending == Ending::Derived && own.is_ground())
    })
}

/// A program's text: on one line, or laid out to a width.
pub(crate) fn text<'a>(session: &Session<'a>, program: &Term<'a>, width: Option<usize>) -> String {
    let printer = session.printer();
    let text = match width {
        None => printer.text(program),
        Some(width) => {
            let rows = printer.laid_out(program, width);
            rows.iter().map(|row| row.text().trim_end()).collect::<Vec<_>>().join("\n")
        }
    };
    // The printer makes an empty program visible, which the parser would not read.
    if program.arity() == 0 && text == "ε" { String::new() } else { text }
}

/// The program that a user gets by typing this one's text, if the checker accepts it.
pub(crate) fn reparsed<'a>(session: &mut Session<'a>, program: &Term<'a>) -> Option<Term<'a>> {
    let source = Source::new("", text(session, program, None));
    let report = session.check(&source, Keep::Verdict);
    report.program.filter(|_| report.verdict == Verdict::Accepted).map(Term::Phrase)
}

/// Counts the statements of programs.
pub(crate) struct StatementCounter {
    /// Indexed by constructor.
    is_statement: Vec<bool>,
}

impl StatementCounter {
    /// A statement is an item of a sequence. A block only brackets others, and is not counted.
    pub fn new(grammar: &Grammar, nesting: &[Constructor]) -> Self {
        let sequences =
            grammar.constructors().filter(|&head| *grammar.role(head) == Role::Sequence);
        let chains: Vec<Constructor> =
            if nesting.is_empty() { sequences.collect() } else { nesting.to_vec() };

        let is_statement = |head: Constructor| {
            let production = grammar.production(head);
            let is_item =
                |chain: &Constructor| grammar.has(grammar.production(*chain).slots[0], head);

            production.is_object()
                && !production.is_chain()
                && !is_block(grammar, head)
                && chains.iter().any(is_item)
        };
        Self { is_statement: grammar.constructors().map(is_statement).collect() }
    }

    pub fn statements(&self, head: Constructor) -> u64 {
        self.is_statement[head.index()].into()
    }

    /// How many statements, and how many phrases, a program has.
    pub fn measure(&self, program: &Phrase<'_>) -> (u64, u64) {
        let own = (self.statements(program.head()), 1);
        if program.children().is_empty() {
            return own;
        }
        let add = |sum: (u64, u64), (statements, phrases)| (sum.0 + statements, sum.1 + phrases);
        deep(|| program.children().iter().map(|child| self.measure(child)).fold(own, add))
    }
}
