//! Names what is still unknown in a partial derivation after the metavariables that stand for it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::Tree;
use super::values;
use crate::core::grammar::SortId;
use crate::core::rules::Metavariable;
use crate::core::term::{Atom, Constructor, Term};
use crate::core::variables::Rewriter;

/// How a variable that is not yet solved is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unsolved {
    /// As in `?τ₁`.
    Named,
    /// As `?`, which `verify` takes for a hole.
    Hole,
    /// As a type variable where it may be one, and otherwise as `?`.
    General,
}

pub(super) struct Names<'a> {
    unsolved: Unsolved,
    rewriter: Rewriter<'a>,
    /// What each variable is called, unless another has that name.
    stems: FxHashMap<Atom, &'a str>,
    /// The variables that have been written.
    given: FxHashMap<Atom, Atom>,
    taken: FxHashSet<String>,
    /// For each variable, the first step whose rule has a metavariable for it.
    pub owners: Vec<(Atom, usize, &'a Metavariable)>,
}

impl<'a> Names<'a> {
    pub fn new(tree: &mut Tree<'_, 'a>, unsolved: Unsolved) -> Self {
        let (rules, (rewriter, stems, given, taken, owners)) =
            (tree.solver.rules, Default::default());
        let mut names = Self { unsolved, rewriter, stems, given, taken, owners };
        for (letter, variable) in &tree.letters {
            let name = tree.solver.primitives.evaluator.names.get_or_intern(format!("'{letter}"));
            let name = Atom::interned(Constructor::TYPEVAR, name);
            names.given.extend(variable.atom().map(|variable| (variable, name)));
            names.taken.insert(format!("'{letter}"));
        }
        for node in 0..tree.nodes.len() {
            let Some(applied) = tree.nodes[node].applied else { continue };
            let values = tree.solver.values(applied.frame);
            for (metavariable, value) in applied.rule.metavariables.iter().zip(values) {
                let stem = values::name(rules, metavariable);
                if let Some(variable) =
                    names.suggest(tree, &value, stem).filter(|_| tree.is_step(node))
                {
                    names.owners.push((variable, node, metavariable));
                }
            }
        }
        for node in &tree.nodes {
            let slots = rules.judgment(node.derived.head()).map_or(&[][..], |own| &own.slots);
            for (slot, term) in slots.iter().zip(node.derived.children()) {
                names.suggest(tree, &term, rules.names.resolve(slot));
            }
        }
        names
    }

    /// Gives a term its stem, if it is an unsolved variable with none.
    fn suggest(&mut self, tree: &Tree<'_, 'a>, term: &Term<'a>, stem: &'a str) -> Option<Atom> {
        tree.solver.primitives.variables.domain(term)?;
        let variable =
            tree.solver.resolve(term).atom().filter(|own| !self.stems.contains_key(own))?;
        self.stems.insert(variable, stem);
        Some(variable)
    }

    /// What a variable has been written as.
    pub fn of(&self, variable: Atom) -> Option<Term<'a>> {
        self.given.get(&variable).map(|&name| name.into())
    }

    /// The term with a name in place of each variable.
    pub fn write(&mut self, tree: &mut Tree<'_, 'a>, term: &Term<'a>) -> Term<'a> {
        let Self { unsolved, rewriter, stems, given, taken, .. } = self;
        let (rules, primitives) = (tree.solver.rules, &mut tree.solver.primitives);
        let (grammar, variables) = (&rules.grammar, &*primitives.variables);
        rewriter.renamed(variables, term, &mut |variable| {
            let Some(atom) = variable.atom() else { return Term::ERROR };
            let domain = variables.domain(variable);
            let is_type = domain.is_none_or(|domain| {
                domain != SortId::ANY.into()
                    && variables.domains.has(grammar, domain, Constructor::VARIABLE)
            });
            let is_letter = domain.is_none() || is_type && *unsolved == Unsolved::General;
            if !is_letter && *unsolved != Unsolved::Named {
                return Term::ERROR;
            }
            let name = given.entry(atom).or_insert_with(|| {
                let sort = grammar.declared_sorts().find(|&sort| domain == Some(sort.into()));
                let root = sort.and_then(|sort| grammar.sort(sort).roots.first());
                let stem = stems.get(&atom).copied().or(root.map(String::as_str)).unwrap_or("");
                let spell = |count| if is_letter { letter(count) } else { primed(stem, count) };
                let name =
                    (0..).map(spell).find(|name| taken.insert(name.clone())).unwrap_or_default();
                let head = if is_letter { Constructor::TYPEVAR } else { Constructor::METAVARIABLE };
                Atom::interned(head, primitives.evaluator.names.get_or_intern(name))
            });
            (*name).into()
        })
    }
}

fn letter(count: usize) -> String {
    let round = if count < 26 { String::new() } else { (count / 26).to_string() };
    format!("'{}{round}", char::from(b'a' + (count % 26) as u8))
}

fn primed(stem: &str, count: usize) -> String {
    if count < 3 { format!("?{stem}{}", "′".repeat(count)) } else { format!("?{stem}.{count}") }
}
