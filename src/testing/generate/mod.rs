//! Derives programs from the typing rules of any language.
//!
//! The solver runs the rules with the phrase of the `check` judgment unknown, and each rule that is
//! chosen solves a part of it. Invariant: that search only proposes. What leaves this module as a
//! [`Sample`] has been printed, parsed back and judged by the real checker.

mod arbitrary;
mod blame;
mod choices;
mod compile;
pub(crate) mod edit;
mod exercises;
mod fill;
mod focus;
mod graph;
mod guesses;
mod joint;
pub(super) mod pool;
pub(crate) mod random;
mod rivals;
mod samples;
pub(super) mod shrink;
mod size;
mod strategy;
mod targets;
pub(super) mod trial;
mod variety;
mod vocabulary;
mod weights;
mod writable;

pub use arbitrary::{StaticLanguage, WellTyped};
use compile::Compiled;
use focus::{Focus, Themes};
use graph::RuleGraph;

pub use exercises::Selection;
use random::Random;
use rustc_hash::FxHashMap;
pub use samples::{Kind, Sample, Samples};
use size::Size;
use strategy::{RandomSearch, State};
use vocabulary::Vocabulary;
use writable::Heights;

use crate::core::grammar::{Grammar, Pattern, SortId, Variable};
use crate::core::rules::{Claim, Property, RuleSet};
use crate::core::term::{Atom, Constructor, Names, Phrase, Term};
use crate::core::variables::{Domain, Domains};
use crate::engine::solver::{Frame, Solver, Strategy};
use crate::language::Language;
use crate::session::{Arena, Session};

/// The size of a program unless another is asked for: about so many statements, or in a language
/// without them, operators.
pub const DEFAULT_SIZE: u32 = 20;

/// The greatest size that can be asked for.
pub const MOST_SIZE: u32 = 100_000;

/// Attempts in a row that may give nothing before the generator gives up. Large ones get fewer.
pub(crate) fn attempts(size: u32) -> u32 {
    (100_000 / size.max(1)).clamp(10, 500)
}

/// How far above the lowest a phrase may be that no rule says anything about.
const UNRULED_HEIGHT: u32 = 2;

/// Proposes programs, and values for the metavariables of properties, in one language.
pub(crate) struct Generator {
    /// Indexed by [`crate::core::rules::RuleId`].
    rules: Vec<Compiled>,
    vocabulary: Vocabulary,
    /// A copy of the vocabulary's names that no session has added to.
    spare_names: Option<Names>,
    pub domains: Domains,
    heights: Heights,
    members: FxHashMap<Domain, Vec<Constructor>>,
    candidates: choices::Candidates,
    /// What a whole program may be.
    pub programs: Domain,
    /// The productions that join statements which nest.
    pub chains: Vec<Constructor>,
    check: Compiled,
    /// Only testing needs them.
    themes: Option<Themes>,
    focus: Focus,
    /// As [`Solver::furthest`], for the steps in the generator's order.
    furthest: Vec<Option<usize>>,
    /// For each property, how to make its assumptions true, and the metavariables that it ranges over.
    properties: Vec<(Compiled, Vec<Variable>)>,
}

impl Generator {
    pub fn new(language: &Language) -> Self {
        let (rules, graph, mut domains) =
            (language.rules(), RuleGraph::new(language.rules()), Domains::default());
        let mut check = rules
            .check
            .iter()
            .map(|check| Compiled::claims(rules, &graph, &check.metavariables, &[&check.claim]));
        let properties = rules.properties.iter().map(|property| {
            let (claims, free) = free_variables(property);
            (Compiled::claims(rules, &graph, &property.metavariables, &claims), free)
        });
        Self {
            rules: rules.rules.iter().map(|rule| Compiled::rule(rules, &graph, rule)).collect(),
            vocabulary: Vocabulary::new(language),
            spare_names: None,
            programs: writable::programs(
                &rules.grammar,
                &mut domains,
                rules.program_sort().unwrap_or(SortId::ANY),
            ),
            domains,
            heights: Heights::new(&rules.grammar),
            members: FxHashMap::default(),
            candidates: Default::default(),
            chains: graph.chains(),
            check: check.next().unwrap_or_default(),
            themes: None,
            focus: Focus::default(),
            furthest: Vec::new(),
            properties: properties.collect(),
        }
    }

    /// Does some work in a new session. Its names are copied only if the last one added to them.
    pub fn in_session<T>(
        &mut self,
        language: &Language,
        work: impl FnOnce(&mut Self, &mut Session<'_>) -> T,
    ) -> T {
        let names = self.spare_names.take().unwrap_or_else(|| self.vocabulary.names.clone());
        let arena = Arena::new();
        let mut session = Session::with_names(language, &arena, names);
        let result = work(self, &mut session);
        self.spare_names =
            Some(session.names).filter(|own| own.len() == self.vocabulary.names.len());
        result
    }

    /// Draws the leanings of the attempts that follow.
    pub fn refocus(&mut self, rules: &RuleSet, random: &mut Random) {
        let themes = self.themes.get_or_insert_with(|| {
            let assumed = self.properties.iter().flat_map(|(own, _)| &own.clause.steps);
            let roots = assumed.filter_map(|step| rules.grammar.judgment(step.head));
            let mut judgments = rules.checked();
            judgments.extend(roots.flat_map(|root| rules.reachable(root)));
            judgments.sort_unstable();
            judgments.dedup();
            Themes::new(rules, &judgments, &self.rules)
        });
        self.focus = themes.focus(random);
    }

    /// The members of a domain that have a finite term, the lowest first.
    pub fn members(&self, grammar: &Grammar, domain: Domain) -> Vec<Constructor> {
        self.heights.members(grammar, &self.domains, domain)
    }

    /// The plain name with this number.
    pub fn name(&self, names: &mut Names, number: usize) -> Atom {
        self.vocabulary.name(names, number)
    }

    /// Whether a rule mentions this name, so that it is not as good as any other.
    pub fn is_mentioned(&self, name: Atom) -> bool {
        self.vocabulary.mentioned.contains(&name)
    }

    /// The metavariables that a property ranges over, in the order of [`Generator::case`].
    pub fn free(&self, property: usize) -> &[Variable] {
        &self.properties[property].1
    }

    /// One attempt at a program that is likely to be well typed.
    pub fn program<'a>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Random,
        size: u32,
    ) -> Option<&'a Phrase<'a>> {
        let (phrases, program) = (
            session.phrases(),
            (session.language().rules().check.as_ref()?.program, self.programs),
        );
        self.attempt(session, random, (None, size), |search, check| {
            let frame = search.start(check, Some(program), size)?;
            let program = search.solver.build(frame, &program.0.into());
            Some(phrases.alloc(search.phrase(
                phrases,
                (&program, UNRULED_HEIGHT),
                &mut Vec::new(),
            )?))
        })
    }

    /// One attempt at values for which a property's premises are likely to hold.
    pub fn case<'a>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Random,
        (property, size): (usize, u32),
    ) -> Option<Vec<Term<'a>>> {
        let free = self.properties[property].1.clone();
        self.attempt(session, random, (Some(property), size), |search, assumption| {
            let frame = search.start(assumption, None, size)?;
            let value = |&variable: &Variable| {
                let value = search.solver.build(frame, &variable.into());
                search.term(&value, UNRULED_HEIGHT).filter(Term::is_ground)
            };
            free.iter().map(value).collect()
        })
    }

    /// A small term of a domain, by the grammar alone.
    pub fn any<'a>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Random,
        domain: Domain,
    ) -> Option<Term<'a>> {
        self.attempt(session, random, (None, 0), |search, _| {
            let unknown = search.solver.variables().fresh(domain);
            search.term(&unknown, 1)
        })
    }

    /// It forgets the session's unification variables.
    fn attempt<'a, T>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Random,
        (property, size): (Option<usize>, u32),
        work: impl for<'s> FnOnce(&mut RandomSearch<'s, 'a>, &'s Compiled) -> T,
    ) -> T {
        let (fuel, mut engine) = (2_000 + 200 * u64::from(size), session.engine());
        engine.variables.clear();
        engine.variables.reserve(256);
        std::mem::swap(&mut engine.variables.domains, &mut self.domains);
        let mut search = RandomSearch {
            solver: Solver::new(engine.rules, engine.primitives(false), None, 50 * fuel),
            rules: &self.rules,
            vocabulary: &self.vocabulary,
            heights: &self.heights,
            members: &mut self.members,
            candidates: &mut self.candidates,
            random,
            fuel,
            slots: Vec::with_capacity(64),
            options: Vec::with_capacity(256),
            renamed: Vec::new(),
            declared: 0,
            forks: 0,
            focus: &self.focus,
            mentions: Vec::with_capacity(64),
            used: None,
            target: None,
            definition: None,
            nesting: vec![0; self.rules.len()],
            failures: Vec::new(),
        };
        std::mem::swap(&mut search.solver.furthest, &mut self.furthest);
        let result =
            work(&mut search, property.map_or(&self.check, |index| &self.properties[index].0));
        std::mem::swap(&mut search.solver.furthest, &mut self.furthest);
        drop(search);
        engine.variables.clear();
        std::mem::swap(&mut engine.variables.domains, &mut self.domains);
        result
    }
}

impl<'s, 'a: 's> RandomSearch<'s, 'a> {
    /// Makes some claims true. `program` is the metavariable that must keep to a domain, if one must.
    fn start(
        &mut self,
        compiled: &'s Compiled,
        program: Option<(Variable, Domain)>,
        size: u32,
    ) -> Option<Frame<'s>> {
        let frame = self.solver.enter(&compiled.clause);
        if let Some((variable, domain)) = program {
            let unknown = self.solver.variables().fresh(domain);
            self.solver.set(frame, variable, unknown);
        }
        let size = Size { left: size, ..Size::default() };
        self.proceed(frame, State { compiled, concludes: None, size }).then_some(frame)
    }
}

/// The premises of a property that bring in a metavariable as an input, and all such metavariables.
fn free_variables(property: &Property) -> (Vec<&Claim>, Vec<Variable>) {
    let (mut claims, mut free, mut known) = (Vec::new(), Vec::new(), Vec::new());
    let mut read = |claim: &Claim, known: &mut Vec<Variable>| {
        let before = free.len();
        for variable in claim.input_patterns().flat_map(Pattern::variables) {
            if !known.contains(&variable) && !free.contains(&variable) {
                free.push(variable);
            }
        }
        known.extend(claim.output_patterns().flat_map(Pattern::variables));
        free.len() > before
    };
    claims.extend(property.premises.iter().filter(|premise| read(premise, &mut known)));
    for alternative in &property.alternatives {
        let mut known = known.clone();
        alternative.iter().for_each(|claim| _ = read(claim, &mut known));
    }
    (claims, free)
}
