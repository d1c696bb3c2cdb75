//! The rules that a name may mean, as people spell and shorten it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::core::rules::{RuleId, RuleSet};
use crate::text::symbols;

/// Finds the rules of one language by name.
pub(super) struct RuleNames<'a> {
    rules: &'a RuleSet,
    exact: FxHashMap<&'a str, RuleId>,
    folded: OnceCell<Vec<Folded>>,
}

/// A rule's name without its case and its hyphens.
struct Folded {
    rule: RuleId,
    whole: String,
    /// The same without its family, such as the `T-` of `T-Add`.
    stem: String,
}

impl<'a> RuleNames<'a> {
    pub fn new(rules: &'a RuleSet) -> Self {
        let exact = rules.written_rules().map(|(id, rule)| (rule.name.as_str(), id)).collect();
        Self { rules, exact, folded: OnceCell::new() }
    }

    fn folded(&self) -> &[Folded] {
        self.folded.get_or_init(|| {
            let names = self.rules.written_rules().map(|(id, rule)| (id, rule.name.as_str()));
            let folded = names.map(|(rule, name)| {
                let stem = name.split_once(['-', '_']).map_or(name, |(_, stem)| stem);
                Folded { rule, whole: fold(name), stem: fold(stem) }
            });
            folded.collect()
        })
    }

    /// The rule whose whole name this is, as `t_add` is that of T-Add.
    pub fn whole(&self, name: &str) -> Option<RuleId> {
        self.exact.get(name).copied().or_else(|| {
            let name = fold(name);
            self.folded().iter().find(|known| known.whole == name).map(|known| known.rule)
        })
    }

    /// Whether this is a rule's name, with or without its family.
    pub fn has(&self, name: &str) -> bool {
        let name = fold(name);
        !name.is_empty()
            && self.folded().iter().any(|known| known.whole == name || known.stem == name)
    }

    /// The rules that a name shortens: those that it is the stem of, or else the start, or else
    /// some letters, as `Asgn` is of T-Assign. Failing that, it may spell one out: `Assignment`.
    pub fn shortened(&self, name: &str, among: &[RuleId]) -> Vec<RuleId> {
        let name = fold(name);
        let has_letters = |full: &str| {
            let mut rest = full.chars();
            full.chars().next() == name.chars().next()
                && name.chars().all(|letter| rest.any(|own| own == letter))
        };
        // One letter more is a slip, but for `Mult` and `Leq`.
        let spells_out = |short: &str| {
            let ending = name.strip_prefix(short).filter(|_| short.len() > 1);
            ending.is_some_and(|ending| ending.len() > 2 || ["t", "q"].contains(&ending))
        };
        let distance = |Folded { whole, stem, .. }: &Folded| match name.chars().count() {
            1.. if *stem == name => Some(0),
            2.. if stem.starts_with(&name) || whole.starts_with(&name) => Some(1),
            3.. if has_letters(stem) || has_letters(whole) => Some(2),
            _ if spells_out(stem) || spells_out(whole) => Some(3),
            _ => None,
        };
        let known = || self.folded().iter().filter(|known| among.contains(&known.rule));
        let least = known().filter_map(distance).min();
        let nearest = known().filter(|known| least.is_some() && distance(known) == least);
        nearest.map(|known| known.rule).collect()
    }
}

fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    for character in symbols::ascii_metavariable(name).chars().filter(|&own| own != '…') {
        match symbols::spelling(character.encode_utf8(&mut [0; 4])) {
            Some(spelling) => folded.push_str(spelling),
            None => folded.push(symbols::plain_character(character).unwrap_or(character)),
        }
    }
    folded.retain(|character| !matches!(character, '-' | '_' | '.' | ' '));
    folded.to_lowercase()
}
