//! Which declaration each name in a program stands for, as the grammar's `binds` marks or else
//! the derivation's contexts show.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binders::bound_names;
use crate::core::term::Term;
use crate::engine::Derivation;
use crate::render::views::TYPE_WIDTH;
use crate::render::views::scopes::{Event, Scopes};
use crate::render::views::types::kind_and_type;
use crate::text::Span;
use crate::{Report, Session};

/// One declaration of a name, and all that refers to it.
#[derive(Clone, Debug)]
pub struct DeclaredName {
    /// The name.
    pub name: String,
    /// What it is bound to, shortened.
    pub r#type: String,
    /// Where the program declares it, unless it is built in.
    pub declaration: Option<Span>,
    /// Where it is used, or declared again in the same scope, in source order.
    pub uses: Vec<Span>,
    /// The text in which it can be used, unless another hides it.
    pub scope: Span,
}

/// The names of one program.
#[derive(Clone, Debug)]
pub(super) struct Resolution {
    /// Each after those that it may hide.
    pub names: Vec<DeclaredName>,
    /// Each declaration and use in source order, with its place in `names`.
    occurrences: Vec<(Span, usize)>,
}

impl Resolution {
    pub fn new<'a>(session: &Session<'a>, report: &Report<'a>) -> Self {
        let mut names = report.derivation.as_ref().map_or(Vec::new(), |own| entered(session, own));
        let mut bound =
            report.program.map_or(Vec::new(), |own| bound_names(session, &Term::Phrase(own)));
        let typed: FxHashMap<_, _> = names.iter().map(|name| (name.declaration, name)).collect();
        for name in &mut bound {
            if let Some(typed) = typed.get(&name.declaration) {
                (name.r#type, name.scope) = (typed.r#type.clone(), typed.scope);
            }
        }
        let taken: FxHashSet<Span> = bound
            .iter()
            .flat_map(|name| name.declaration.iter().chain(&name.uses))
            .copied()
            .collect();
        names.retain(|name| name.declaration.is_none_or(|span| !taken.contains(&span)));
        names.iter_mut().for_each(|name| name.uses.retain(|span| !taken.contains(span)));
        names.extend(bound);
        let mut occurrences = Vec::new();
        for (index, name) in names.iter_mut().enumerate() {
            name.uses.sort();
            name.uses.dedup();
            occurrences
                .extend(name.declaration.iter().chain(&name.uses).map(|&span| (span, index)));
        }
        occurrences.sort();
        Self { names, occurrences }
    }

    pub fn name_at(&self, offset: u32) -> Option<&DeclaredName> {
        let after = self.occurrences.partition_point(|(span, _)| span.start <= offset);
        let &(span, index) = self.occurrences[..after].last()?;
        (offset < span.end).then(|| &self.names[index])
    }
}

/// The names that a derivation enters in its contexts.
fn entered<'a>(session: &Session<'a>, derivation: &Derivation<'a>) -> Vec<DeclaredName> {
    let (scopes, printer) = (Scopes::new(session, derivation), session.printer());
    let whole = scopes.scopes.iter().filter_map(|scope| scope.span).reduce(Span::join);
    let (mut names, mut name_of_entry) = (Vec::<DeclaredName>::new(), Vec::new());
    let (mut by_declaration, mut by_scope) = (FxHashMap::default(), FxHashMap::default());
    for entry in &scopes.entries {
        let (name, declaration) = (printer.text(&entry.name), entry.name.span());
        let key = (entry.scope, name.clone());
        // Rules may enter one declaration in two scopes: its own body's, and that of what follows.
        // And they may let one scope declare a name twice, as a prototype does.
        let known = declaration.and_then(|span| by_declaration.get(&span));
        let known = known.or(by_scope.get(&key).filter(|_| scopes.are_explicit));
        let index = known.copied().unwrap_or(names.len());
        by_scope.insert(key, index);
        by_declaration.extend(declaration.map(|span| (span, index)));
        name_of_entry.push(index);

        let meaning = printer.resolve(&entry.meaning);
        let (_, meaning) = kind_and_type(session.language().grammar(), meaning);
        let r#type = printer.brief(&meaning, TYPE_WIDTH);
        // The outermost scope goes on past the last token, where more may be typed.
        let inner = scopes.scopes[entry.scope].span.filter(|&span| Some(span) != whole);
        let start = declaration.map_or(0, |span| span.end);
        let scope = Span { start, end: inner.map_or(u32::MAX, |span| span.end) };
        match names.get_mut(index) {
            Some(earlier) => {
                (earlier.r#type, earlier.scope) = (r#type, earlier.scope.join(scope));
                earlier.uses.extend(declaration.filter(|&span| Some(span) != earlier.declaration));
            }
            None => names.push(DeclaredName { name, r#type, declaration, uses: Vec::new(), scope }),
        }
    }
    for event in &scopes.events {
        // A declaration that asks whether its name is taken does not use it.
        if let Event::LookUp { name, found: Some(entry), .. } = event
            && let Some(span) = name.span().filter(|span| !by_declaration.contains_key(span))
        {
            names[name_of_entry[*entry]].uses.push(span);
        }
    }
    names
}
