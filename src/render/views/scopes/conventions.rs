//! How a language's typing rules declare names, as far as their text shows.

use rustc_hash::FxHashMap;

use crate::core::builtin::Operation;
use crate::core::grammar::{Pattern, Role, SortId, SortKind};
use crate::core::rules::RuleSet;
use crate::core::term::{Constructor, Context, Term};

pub(super) struct Conventions {
    /// The `∅` of the first sort of contexts whose keys are names.
    empty: Option<Constructor>,
    /// Whether any rule opens a scope.
    pub opens: bool,
    /// For a production such as `τ x`, the slots that some rule binds to each other.
    declarations: FxHashMap<Constructor, (usize, usize)>,
}

impl Conventions {
    pub fn new(rules: &RuleSet) -> Self {
        let (grammar, reachable) = (&rules.grammar, rules.checked());
        let judgments = || reachable.iter().map(|&index| &rules.judgments[index]);
        let has_names = |sort: &&SortId| match grammar.sort(**sort).kind {
            SortKind::Map { key, .. } => grammar.has(key, Constructor::NAME),
            _ => false,
        };
        let sort = judgments()
            .flat_map(|judgment| &grammar.production(judgment.form).slots)
            .find(has_names);
        let operation = |operation| grammar.find(*sort?, &Role::Operation(operation));
        let (open, extend) = (operation(Operation::Open), operation(Operation::Extend));

        let typing = judgments().flat_map(|judgment| &judgment.rules);
        let mut heads = typing.flat_map(|&id| rules.rule(id).patterns()).filter_map(Pattern::head);
        let opens = heads.any(|head| Some(head) == open);
        let declarations = (rules.declarators().into_iter())
            .filter(|declarator| Some(declarator.extension) == extend)
            .filter_map(|declarator| {
                Some((declarator.head, (declarator.name, declarator.meaning?)))
            })
            .collect();
        Self { empty: operation(Operation::Empty), opens, declarations }
    }

    /// Whether a context is a symbol table, and not some other map.
    pub fn holds_names(&self, context: &Context<'_>) -> bool {
        self.empty == Some(context.head())
    }

    /// The name that a phrase declares, and what as.
    pub fn declared_by<'a>(&self, phrase: &Term<'a>) -> Option<(Term<'a>, Term<'a>)> {
        let &(name, meaning) = self.declarations.get(&phrase.head())?;
        Some((phrase.child(name), phrase.child(meaning)))
    }
}

/// A subject itself, or if a rule built it, the phrase of the program that it ends in.
pub(super) fn last_phrase<'a>(subject: &Term<'a>) -> Option<Term<'a>> {
    let mut end = subject.clone();
    while end.span().is_none() {
        end = end.child(end.arity().checked_sub(1)?);
    }
    Some(end)
}

/// Whether a premise speaks of the end of its rule's subject.
pub(super) fn ends_with<'a>(whole: Option<&Term<'a>>, part: Option<&Term<'a>>) -> bool {
    let (Some(whole), Some(part)) = (whole.and_then(last_phrase), part.and_then(last_phrase))
    else {
        return true;
    };
    let last = whole.children().next_back();
    [Some(&whole), last.as_ref()].into_iter().flatten().any(|end| end.address() == part.address())
}
