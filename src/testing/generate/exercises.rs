//! Chooses, among many random programs, a few that are worth solving by hand.
//!
//! Every criterion comes from the grammar or from the program's derivation.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::random::Random;
use super::{Kind, Samples, trial};
use crate::core::builtin::{Condition, Test};
use crate::core::equality::Equality;
use crate::core::grammar::Pattern;
use crate::core::rules::{Claim, RuleId, RuleSet};
use crate::core::term::{Atom, Change, Constructor, Term};
use crate::engine::{Ending, Step};
use crate::render::exercises::{count_steps, evaluate};
use crate::{Arena, Diagnostic, Keep, Language, Session, Source};

/// Which programs to set.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// The same seed gives the same programs.
    pub seed: u64,
    /// How many.
    pub count: usize,
    /// About how many steps the longest derivation has.
    pub steps: usize,
    /// With [`Kind::Either`], about half of them are ill typed.
    pub kind: Kind,
    /// Whether they are to be evaluated, and not typed.
    pub evaluation: bool,
}

struct Candidate {
    text: String,
    is_ill_typed: bool,
    steps: usize,
    /// How many of its parts are idle, repeated or distracting.
    flaws: usize,
    /// It is higher where variables, and not constants, decide the answer.
    interest: isize,
    rules: FxHashSet<RuleId>,
}

/// The steps of the first exercise, unless the last has few more.
const FEWEST_STEPS: usize = 5;

/// The sizes that programs are drawn in, until most of them are too long.
const SIZES: [u32; 10] = [1, 2, 3, 4, 5, 7, 10, 15, 22, 33];

/// How many programs are drawn in each size, and how many more for each exercise.
const DRAWS: (usize, usize) = (500, 20);

/// About how many times as long a program takes to draw if its derivation is a search.
const SEARCH_COST: usize = 10;

/// A larger numeral only makes work.
const LARGEST_NUMERAL: u64 = 1_000;

const WIDTH: usize = 60;

impl Selection {
    /// The programs, from the shortest derivation to the longest. There are fewer than `count` only
    /// if no more were found.
    pub fn programs(&self, language: &Language) -> Result<Vec<String>, Box<Diagnostic>> {
        let (mut pool, mut random) = (self.candidates(language)?, Random::new(self.seed, 1, 0));
        let (mut chosen, mut covered) = (Vec::<Candidate>::new(), FxHashSet::default());
        let (fewest, mut is_ill_typed) = (FEWEST_STEPS.min(self.steps), false);
        for number in 0..self.count {
            let last = self.count - 1;
            let share = ((self.steps - fewest) * number).checked_div(last);
            let target = share.map_or(self.steps, |share| fewest + share);
            is_ill_typed = match self.kind {
                Kind::Either if number % 2 == 0 => random.percent(50),
                Kind::Either => !is_ill_typed,
                kind => kind == Kind::IllTyped,
            };
            let cost = |own: &Candidate| {
                let falls = chosen.last().is_some_and(|last| {
                    own.steps <= last.steps || length(&own.text) <= length(&last.text)
                });
                let distance = own.steps.abs_diff(target) / (1 + target / 8);
                let variety = own.rules.len() + own.rules.difference(&covered).count();
                (
                    own.is_ill_typed != is_ill_typed,
                    own.flaws,
                    falls && last < self.steps / 2,
                    distance,
                    Reverse(own.interest + 2 * variety as isize),
                )
            };
            let Some(best) = (0..pool.len()).min_by_key(|&index| cost(&pool[index])) else { break };
            covered.extend(&pool[best].rules);
            chosen.push(pool.swap_remove(best));
        }
        chosen.sort_by_key(|own| (own.steps, length(&own.text)));
        Ok(chosen.into_iter().map(|own| own.text).collect())
    }

    fn candidates(&self, language: &Language) -> Result<Vec<Candidate>, Box<Diagnostic>> {
        let (mut seen, mut pool) = (FxHashSet::default(), Vec::new());
        let run = language.rules().run.iter().filter(|_| self.evaluation);
        let mut entries = run.chain([language.check_entry()?]);
        let is_searched =
            entries.any(|entry| language.rules().judgments[entry.judgment].needs_search);
        let each = (DRAWS.0 + DRAWS.1 * self.count) / if is_searched { SEARCH_COST } else { 1 };
        for size in SIZES {
            let (seed, first) = (self.seed.wrapping_mul(100).wrapping_add(size.into()), pool.len());
            for sample in
                Samples::new(language, size, seed).laid_out(WIDTH).many(self.kind, each as u64)
            {
                let sample = sample?;
                if seen.insert(sample.text.clone()) {
                    pool.extend(self.candidate(language, sample.text, sample.fault.is_some()));
                }
            }
            let long = pool[first..].iter().filter(|own| own.steps > self.steps).count();
            if (long > each / 2 || size as usize >= self.steps) && pool.len() >= self.count {
                break;
            }
        }
        Ok(pool)
    }

    fn candidate(
        &self,
        language: &Language,
        text: String,
        is_ill_typed: bool,
    ) -> Option<Candidate> {
        let (arena, source) = (Arena::new(), Source::new("", &*text));
        let mut session = Session::new(language, &arena);
        let mut report = session.check(&source, Keep::Derivation);
        let program = Term::Phrase(report.program?);
        let (rules, phrases) = (language.rules(), phrases(&program));
        let (idle, lookups) =
            report.derivation.as_ref().map_or((0, 0), |own| uses(rules, own.root()));
        let ending = (!is_ill_typed).then(|| trial::run(&mut session, &program, trial::fuel(1)));
        let goes_wrong = ending.flatten().is_some_and(|ending| ending != Ending::Derived);
        let flaws = idle
            + distractions(rules, &phrases)
            + usize::from(lookups == 0)
            + usize::from(goes_wrong);
        let flaws = flaws + report.steps().filter(|&step| discards(rules, step)).count();
        let constants =
            phrases.iter().filter(|own| own.arity() == 0 && own.head() != Constructor::NAME);
        let interest = 2 * lookups as isize - constants.count() as isize;
        if self.evaluation {
            report = evaluate(&mut session, &source).ok()?;
        }
        let rules = report.steps().filter_map(Step::rule).collect();
        // A search that fails leaves no derivation to count.
        let steps = count_steps(&session, &report, &source).unwrap_or(length(&text) / 4);
        Some(Candidate { text, is_ill_typed, steps, flaws, interest, rules })
    }
}

fn length(text: &str) -> usize {
    text.chars().filter(|character| !character.is_whitespace()).count()
}

/// How many declarations are never looked up, or hide a name that the rules declare; and how many
/// lookups find a declaration.
fn uses(rules: &RuleSet, root: Step<'_, '_>) -> (usize, usize) {
    let (mut declared, mut hiding, mut used) =
        (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for step in root.descendants() {
        let contexts = step.slots().iter().filter_map(Term::context);
        let histories = contexts
            .flat_map(|own| std::iter::successors(own.history(), |(parent, _)| parent.history()));
        for (parent, change) in histories {
            let Change::Extend(key, _) = change else { continue };
            let Some((atom, span)) = key.atom().zip(key.span()) else { continue };
            declared.insert(span.start);
            hiding.extend(
                (is_builtin(rules, atom) && parent.get(atom).is_some()).then_some(span.start),
            );
        }
        let condition = rules.grammar.condition(step.form());
        // A declaration that nothing follows extends no context.
        if let Some(Condition::Test(Test::InScope(_))) = condition {
            declared.extend(step.slots()[0].span().map(|span| span.start));
        }
        if condition == Some(Condition::Lookup)
            && let [context, key, ..] = step.slots()
            && key.head() == Constructor::NAME
            && let Some(binding) =
                context.context().zip(key.atom()).and_then(|(own, key)| own.get(key))
        {
            used.extend(binding.declaration.key.span().map(|span| span.start));
        }
    }
    (declared.iter().filter(|own| !used.contains(own)).count() + hiding.len(), used.len())
}

/// Whether a step's rule has a premise whose every output is thrown away untested, as in `e;; P`.
fn discards(rules: &RuleSet, step: Step<'_, '_>) -> bool {
    let Some(rule) = step.rule().map(|rule| rules.rule(rule)) else { return false };
    let is_idle = |claim: &Claim, slot: usize| {
        claim.slots[slot].variable().is_some_and(|variable| {
            let uses = rule.patterns().flat_map(Pattern::variables).filter(|&own| own == variable);
            let sort = rules.grammar.production(claim.form).slots[slot];
            uses.count() == 1 && rule.metavariables[variable.index()].sort == sort
        })
    };
    let mut judgments = rule.premises.iter().filter(|claim| rules.judgment(claim.form).is_some());
    judgments.any(|claim| {
        !claim.outputs.is_empty() && claim.outputs.iter().all(|&slot| is_idle(claim, slot))
    })
}

fn is_builtin(rules: &RuleSet, name: Atom) -> bool {
    name.as_name().is_some_and(|name| rules.names.contains_key(&name))
}

fn is_written(phrase: &Term<'_>) -> bool {
    phrase.span().is_some_and(|span| span.start < span.end)
}

/// A program and all its parts.
fn phrases<'a>(program: &Term<'a>) -> Vec<Term<'a>> {
    let (mut phrases, mut next) = (vec![program.clone()], 0);
    while let Some(phrase) = phrases.get(next).cloned() {
        phrases.extend(phrase.children().filter(is_written));
        next += 1;
    }
    phrases
}

/// How many phrases are huge numerals, or names that stand only once, or have the same part twice as
/// `x := x` has, or repeat another, or are a sequence with a bare word such as `skip` in it.
fn distractions<'a>(rules: &'a RuleSet, phrases: &[Term<'a>]) -> usize {
    let mut equality = Equality::new(&rules.grammar);
    let is_distraction = |phrase: &&Term<'a>| {
        let copies = phrases.iter().filter(|other| equality.equal(phrase, other)).count();
        let parts: Vec<Term<'a>> = phrase.children().filter(is_written).collect();
        // As in `!!e`, all but one part are those of the phrase inside.
        let mut stutters = |inner: &Term<'a>| {
            let same =
                |(own, other): (Term<'a>, Term<'a>)| own.is(inner) || equality.equal(&own, &other);
            inner.head() == phrase.head() && phrase.children().zip(inner.children()).all(same)
        };
        let is_idle = rules.grammar.production(phrase.head()).joins_statements()
            && parts
                .iter()
                .any(|own| own.arity() == 0 && own.head().index() >= Constructor::LEAVES);
        if is_idle || parts.iter().any(&mut stutters) {
            return true;
        }
        let has_twin =
            |at: usize| parts[..at].iter().any(|other| equality.equal(&parts[at], other));
        match phrase.atom() {
            Some(name) if name.head == Constructor::NAME => copies == 1 && !is_builtin(rules, name),
            Some(atom) => {
                atom.as_integer().is_some_and(|value| value.unsigned_abs() > LARGEST_NUMERAL)
            }
            // `λx. x` uses its variable.
            None if !rules.grammar.binders(phrase.head()).is_empty() => copies > 1,
            None => copies > 1 && parts.len() > 1 || (0..parts.len()).any(has_twin),
        }
    };
    phrases.iter().filter(is_distraction).count()
}
