//! Replays a derivation's contexts as a stack of scopes.
//!
//! Every context remembers the change that made it: `open(Γ)` opens a scope, `Γ[x ↦ τ]` enters a
//! name, and `Γ(x)` looks one up. A scope closes after the last judgment that has it.

mod conventions;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::conventions::{Conventions, ends_with, last_phrase};
use crate::core::builtin::{Condition, Test};
use crate::core::rules::RuleSet;
use crate::core::term::{Binding, ByAddress, Change, Constructor, Context, Declaration, Term};
use crate::engine::{Derivation, Step};
use crate::session::Session;
use crate::stack::deep;
use crate::syntax::print::Printer;
use crate::text::Span;

/// The scopes and names of one derivation. Each is known by its place in its list.
#[derive(Default)]
pub(crate) struct Scopes<'a> {
    /// Each after the one around it.
    pub scopes: Vec<Scope>,
    pub entries: Vec<SymbolEntry<'a>>,
    /// What happened, in order.
    pub events: Vec<Event<'a>>,
    /// The entry that a name in the program declares, by the name's address.
    pub declared: ByAddress<usize>,
    /// The entry that a name in the program stands for, or none if it is not declared.
    pub used: ByAddress<Option<usize>>,
    /// Whether the rules open scopes themselves. If not, one scope may hold two things of one name.
    pub are_explicit: bool,
}

pub(crate) struct Scope {
    pub outer: Option<usize>,
    pub level: usize,
    /// The phrases that are checked in it.
    pub span: Option<Span>,
    /// The number of events at its last use by a judgment, which is where it closes.
    last: usize,
}

pub(crate) struct SymbolEntry<'a> {
    pub scope: usize,
    pub name: Term<'a>,
    pub meaning: Term<'a>,
    pub hides: Option<usize>,
}

pub(crate) enum Event<'a> {
    Open(usize),
    Enter(usize),
    LookUp { scope: usize, name: Term<'a>, found: Option<usize> },
    Close(usize),
}

struct Replay<'r, 'a> {
    rules: &'a RuleSet,
    session: &'r Session<'a>,
    printer: Printer<'r, 'a>,
    conventions: Conventions,
    found: Scopes<'a>,
    /// The innermost scope of each context, by its address.
    scope_of: ByAddress<usize>,
    entry_of: FxHashMap<*const Declaration<'a>, usize>,
}

/// The inherited attributes: what a step passes to its premises.
#[derive(Clone, Copy)]
struct Inherited<'d, 'a> {
    scope: Option<usize>,
    subject: Option<&'d Term<'a>>,
    /// Whether nothing of the scope comes after the subject.
    is_last: bool,
    /// The scope of a braced branch, which the block's own `open` means too.
    branch: Option<usize>,
}

impl<'a> Scopes<'a> {
    pub fn new(session: &Session<'a>, derivation: &Derivation<'a>) -> Self {
        let rules = session.language().rules();
        let mut replay = Replay {
            rules,
            session,
            printer: session.printer(),
            conventions: Conventions::new(rules),
            found: Self::default(),
            scope_of: ByAddress::default(),
            entry_of: FxHashMap::default(),
        };
        let inherited = Inherited { scope: None, subject: None, is_last: true, branch: None };
        replay.walk(derivation.root(), inherited);
        Self { are_explicit: replay.conventions.opens, ..replay.found.finish() }
    }

    /// Widens each scope around those inside it, and puts in the events that close them.
    fn finish(mut self) -> Self {
        for inner in (0..self.scopes.len()).rev() {
            let Scope { outer: Some(outer), span, last, .. } = self.scopes[inner] else { continue };
            self.scopes[outer].cover(span);
            self.scopes[outer].last = self.scopes[outer].last.max(last);
        }
        let mut closing: Vec<usize> = (0..self.scopes.len()).collect();
        closing.sort_by_key(|&scope| std::cmp::Reverse(self.scopes[scope].last));
        for (time, event) in (1..).zip(std::mem::take(&mut self.events)) {
            self.events.push(event);
            while let Some(scope) = closing.pop_if(|scope| self.scopes[*scope].last <= time) {
                self.events.push(Event::Close(scope));
            }
        }
        self
    }

    fn open(&mut self, outer: Option<usize>) -> usize {
        let level = outer.map_or(1, |outer| self.scopes[outer].level + 1);
        self.events.push(Event::Open(self.scopes.len()));
        self.scopes.push(Scope { outer, level, span: None, last: self.events.len() });
        self.scopes.len() - 1
    }
}

impl Scope {
    fn cover(&mut self, span: Option<Span>) {
        self.span = self.span.into_iter().chain(span).reduce(Span::join);
    }
}

impl<'a> Replay<'_, 'a> {
    fn walk<'d>(&mut self, root: Step<'d, 'a>, inherited: Inherited<'d, 'a>) {
        let (mut open, mut next) = (Vec::new(), Some((root, inherited)));
        loop {
            if let Some((step, inherited)) = next {
                open.extend(self.begin(step, inherited).map(|own| (step, own, step.premises())));
            }
            let Some((step, own, premises)) = open.last_mut() else { return };
            next = premises.next().zip(Some(*own));
            if next.is_none() {
                self.end(*step, *own);
                open.pop();
            }
        }
    }

    /// Replays what comes before a step's premises. For a judgment, gives what they inherit.
    fn begin<'d>(
        &mut self,
        step: Step<'d, 'a>,
        inherited: Inherited<'d, 'a>,
    ) -> Option<Inherited<'d, 'a>> {
        let Some(judgment) = self.rules.judgment(step.form()) else {
            self.condition(step, inherited);
            return None;
        };
        let subject = step.subject(self.rules);
        let is_last = inherited.is_last && ends_with(inherited.subject, subject);
        let inherited = Inherited { is_last, ..inherited };
        let (known, mut scope) = (self.found.scopes.len(), inherited.scope);
        // A step does not record an implicit input.
        for input in judgment.inputs.iter().filter_map(|&slot| step.slots().get(slot)) {
            scope = self.scope_in(input, inherited).or(scope);
        }
        if let Some(scope) = scope.filter(|_| !judgment.is_table) {
            self.found.scopes[scope]
                .cover(subject.and_then(last_phrase).and_then(|phrase| phrase.span()));
        }

        let is_new = self.found.scopes.len() > known;
        let is_block = |subject: Option<&Term<'a>>| {
            subject.is_some_and(|phrase| self.printer.is_block(phrase))
        };
        let is_branch =
            is_block(subject) && inherited.subject.is_some() && !is_block(inherited.subject);
        let branch = scope.filter(|_| is_new && is_branch);
        if let Some(scope) = scope.filter(|_| is_new && is_block(inherited.subject)) {
            self.found.scopes[scope].cover(inherited.subject.and_then(Term::span));
        }
        Some(Inherited { scope, subject, is_last: is_last || is_new, branch })
    }

    fn end(&mut self, step: Step<'_, 'a>, own: Inherited<'_, 'a>) {
        for term in step.slots() {
            let inherited = Inherited { is_last: true, branch: None, ..own };
            if let Some(scope) = self.scope_in(term, inherited) {
                self.found.scopes[scope].last = self.found.events.len();
            }
        }
        self.unused_declaration(step, own.scope);
    }

    fn condition(&mut self, step: Step<'_, 'a>, inherited: Inherited<'_, 'a>) {
        let slots = step.slots();
        // A lookup keeps no scope open: a struct's fields are asked for long after its braces.
        let scopes: [_; 3] = std::array::from_fn(|slot| self.scope_in(slots.get(slot)?, inherited));
        let (context, name) = match self.rules.grammar.condition(step.form()) {
            Some(Condition::Lookup) => (0, &slots[1]),
            Some(Condition::Test(Test::InDomain(_))) => (1, &slots[0]),
            _ => return,
        };
        let (Some(scope), Some(address), Some(key)) =
            (scopes[context], name.address(), name.atom().filter(|_| self.is_name(name)))
        else {
            return;
        };
        let found = self.entry(slots[context].context().and_then(|context| context.get(key)));
        // Rules may ask about one name twice.
        if self.found.used.insert(address, found).is_none() {
            self.found.events.push(Event::LookUp { scope, name: name.clone(), found });
        }
    }

    /// The innermost scope of a slot that holds names.
    fn scope_in(&mut self, term: &Term<'a>, inherited: Inherited<'_, 'a>) -> Option<usize> {
        let context = term.context().filter(|context| self.conventions.holds_names(context))?;
        Some(self.scope(context, inherited))
    }

    /// Replays the changes that made a context, as far as they are new.
    fn scope(&mut self, context: &Context<'a>, inherited: Inherited<'_, 'a>) -> usize {
        if let Some(&scope) = self.scope_of.get(context.address()) {
            return scope;
        }
        let scope = match context.history() {
            None => self.found.open(inherited.scope),
            Some((parent, change)) => {
                let scope = deep(|| self.scope(parent, inherited));
                match change {
                    Change::Open if inherited.branch == Some(scope) => scope,
                    Change::Open => self.found.open(Some(scope)),
                    Change::Close => self.found.scopes[scope].outer.unwrap_or(scope),
                    Change::Extend(name, _) => self.extend(context, name, scope, inherited),
                    Change::Update(..) | Change::Intersect(_, _) => scope,
                }
            }
        };
        self.scope_of.insert(context.address(), scope);
        scope
    }

    fn extend(
        &mut self,
        context: &Context<'a>,
        name: &Term<'a>,
        mut scope: usize,
        inherited: Inherited<'_, 'a>,
    ) -> usize {
        let binding = name.atom().and_then(|key| context.get(key)).filter(|_| self.is_name(name));
        let Some(binding) = binding else { return scope };
        // Without `open`, the names that go out of view together are a scope.
        if !self.conventions.opens && !inherited.is_last && inherited.scope == Some(scope) {
            scope = self.found.open(Some(scope));
        }
        let entry = self.enter(scope, name, &binding.value, binding.declaration.hidden.as_ref());
        self.entry_of.insert(Rc::as_ptr(&binding.declaration), entry);
        scope
    }

    /// A declaration that nothing follows may be checked without extending any context.
    fn unused_declaration(&mut self, step: Step<'_, 'a>, scope: Option<usize>) {
        let parts =
            step.subject(self.rules).and_then(|subject| self.conventions.declared_by(subject));
        let (Some((name, meaning)), Some(scope)) = (parts, scope) else { return };
        let is_new =
            name.address().is_some_and(|address| self.found.declared.get(address).is_none());
        if is_new && self.is_name(&name) {
            let context = step.slots().iter().find_map(Term::context);
            let hidden = context.zip(name.atom()).and_then(|(context, key)| context.get(key));
            self.enter(scope, &name, &meaning, hidden);
        }
    }

    fn enter(
        &mut self,
        scope: usize,
        name: &Term<'a>,
        meaning: &Term<'a>,
        hidden: Option<&Binding<'a>>,
    ) -> usize {
        let (hides, found) = (self.entry(hidden), &mut self.found);
        // Rules may enter one declaration twice: for a function's body, and for what follows it.
        let again = name.address().and_then(|address| found.declared.get(address).copied());
        if let Some(entry) = again.filter(|&entry| found.entries[entry].scope == scope) {
            found.entries[entry].meaning = meaning.clone();
            return entry;
        }
        let entry = found.entries.len();
        let hides =
            hides.filter(|&hidden| !self.conventions.opens || found.entries[hidden].scope != scope);
        let meaning = meaning.clone();
        found.entries.push(SymbolEntry { scope, name: name.clone(), meaning, hides });
        found.declared.extend(name.address().map(|address| (address, entry)));
        found.events.push(Event::Enter(entry));
        found.scopes[scope].cover(name.span());
        found.scopes[scope].last = found.events.len();
        entry
    }

    fn entry(&self, binding: Option<&Binding<'a>>) -> Option<usize> {
        self.entry_of.get(&Rc::as_ptr(&binding?.declaration)).copied()
    }

    /// Rules may keep notes of their own in a context, under keywords.
    fn is_name(&self, key: &Term<'a>) -> bool {
        let text = key.atom().and_then(|atom| self.session.names.try_resolve(&atom.as_name()?));
        key.head() == Constructor::NAME
            && (key.span().is_some()
                || text.is_some_and(|name| !self.session.language().is_keyword(name)))
    }
}
