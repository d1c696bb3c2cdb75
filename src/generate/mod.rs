//! Derives programs from the typing rules of any language.
//!
//! The rules are run as a logic program: the phrase of the `check` judgment starts as a hole, and
//! each rule that is chosen fills in a part. Invariant: that search only proposes. What leaves this
//! module as a [`Sample`] has been printed, parsed back and judged by the real checker.

mod blame;
mod conditions;
pub(crate) mod domains;
pub(crate) mod edit;
mod fill;
mod heap;
pub(crate) mod random;
mod recipe;
mod samples;
mod search;
mod survey;
mod vocabulary;

use domains::{Domain, Domains};
use heap::{Cell, Heap, Id};
use quickcheck::Gen;
use random::Random;
use recipe::Recipe;
pub use samples::{Sample, Samples};
use search::{Cookbook, Frame, Search, Size};
use survey::Survey;
pub(crate) use survey::is_block;
use vocabulary::Vocabulary;

use crate::grammar::{Pattern, Variable};
use crate::language::Language;
use crate::rules::{Claim, Property};
use crate::session::Session;
use crate::term::{Atom, Constructor, Names, Phrase, Term};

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
    cookbook: Cookbook,
    vocabulary: Vocabulary,
    heap: Heap,
    /// What a whole program may be.
    pub programs: Domain,
    /// The productions that join statements which nest.
    pub chains: Vec<Constructor>,
    check: Recipe,
    /// For each property, how to make its assumptions true, and the metavariables that it ranges over.
    properties: Vec<(Recipe, Vec<Variable>)>,
}

impl Generator {
    pub fn new(language: &Language) -> Self {
        let rules = language.rules();
        let (survey, mut domains) = (Survey::new(rules), Domains::new(&rules.grammar));
        let programs = domains.written(&rules.grammar, rules.program_sort());
        let recipes = rules.rules.iter().map(|it| Recipe::for_rule(rules, &survey, &domains, it));
        let contexts = rules.judgments.iter().map(|judgment| {
            let sorts = &rules.grammar.production(judgment.form).slots;
            judgment.inputs.iter().find(|&&it| rules.grammar.is_map(sorts[it])).map(|&it| it as u32)
        });
        let cookbook = Cookbook { recipes: recipes.collect(), contexts: contexts.collect() };
        let recipe = |variables, claims: &[_]| {
            Recipe::for_claims(rules, &survey, &domains, variables, claims)
        };
        let mut check = recipe(&rules.check.metavariables, &[(0, &rules.check.claim)]);
        check.variables[rules.check.program.index()] = programs;
        let properties = rules.properties.iter().map(|property| {
            let (claims, free) = free_variables(property);
            (recipe(&property.metavariables, &claims), free)
        });
        let (properties, vocabulary) = (properties.collect(), Vocabulary::new(language));
        Self {
            cookbook,
            vocabulary,
            heap: Heap::new(domains),
            programs,
            chains: survey.chains(),
            check,
            properties,
        }
    }

    pub fn domains(&self) -> &Domains {
        &self.heap.domains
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
        random: &mut Gen,
        size: u32,
    ) -> Option<&'a Phrase<'a>> {
        let program = session.language().rules().check.program.0;
        self.attempt(session, random, (None, size), |search, recipe| {
            let variables = search.start(recipe, size)?;
            let phrase = search.phrase(variables + program, UNRULED_HEIGHT, &mut Vec::new())?;
            Some(search.session.phrases().alloc(phrase))
        })
    }

    /// One attempt at values for which a property's premises are likely to hold.
    pub fn case<'a>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Gen,
        (property, size): (usize, u32),
    ) -> Option<Vec<Term<'a>>> {
        let free = self.properties[property].1.clone();
        self.attempt(session, random, (Some(property), size), |search, recipe| {
            let variables = search.start(recipe, size)?;
            free.iter().map(|it| search.term(variables + it.0, UNRULED_HEIGHT)).collect()
        })
    }

    /// A small term of a domain, by the grammar alone.
    pub fn any<'a>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Gen,
        domain: Domain,
    ) -> Option<Term<'a>> {
        self.attempt(session, random, (None, 0), |search, _| {
            let hole = search.heap.push(Cell::Hole(domain));
            search.filled(hole)
        })
    }

    fn attempt<'a, T>(
        &mut self,
        session: &mut Session<'a>,
        random: &mut Gen,
        (property, size): (Option<usize>, u32),
        work: impl for<'s> FnOnce(&mut Search<'s, 'a>, &'s Recipe) -> T,
    ) -> T {
        let fuel = 2_000 + 200 * u64::from(size);
        self.heap.clear();
        self.heap.allowance = 50 * fuel;
        let mut search = Search {
            grammar: session.language().grammar(),
            session,
            cookbook: &self.cookbook,
            vocabulary: &self.vocabulary,
            heap: &mut self.heap,
            random: Random(random),
            fuel,
            options: Vec::with_capacity(256),
            renamed: Vec::new(),
            declared: 0,
            forks: 0,
            progress: Vec::new(),
        };
        work(&mut search, property.map_or(&self.check, |it| &self.properties[it].0))
    }
}

impl<'s> Search<'s, '_> {
    /// Follows a recipe that concludes nothing, and gives the first of its variables.
    fn start(&mut self, recipe: &'s Recipe, size: u32) -> Option<Id> {
        let variables = self.heap.extend(recipe.variables.iter().map(|&it| Cell::Hole(it)));
        let frame = Frame { recipe, rule: None, variables, goal: 0 };
        self.follow(frame, 0, Size { left: size, debt: 0, is_last: false }).then_some(variables)
    }
}

/// The premises of a property that bring in a metavariable as an input, and all such metavariables.
fn free_variables(property: &Property) -> (Vec<(usize, &Claim)>, Vec<Variable>) {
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
    claims.extend(property.premises.iter().enumerate().filter(|it| read(it.1, &mut known)));
    for alternative in &property.alternatives {
        let mut known = known.clone();
        alternative.iter().for_each(|claim| _ = read(claim, &mut known));
    }
    (claims, free)
}
