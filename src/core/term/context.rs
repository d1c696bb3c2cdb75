//! Contexts and stores: persistent maps with nested scopes.
//!
//! Invariant: changing a context never changes its clones. One that has no clone is changed in
//! place.

use std::rc::Rc;

use super::memory::Counted;
use super::table::Table;
use super::{Atom, Constructor, Contents, Name, Term};
use crate::stack::deep;

/// A map from names, or from whole numbers, to terms. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Context<'a>(Rc<Scopes<'a>>);

/// What a context holds for one key.
#[derive(Clone, Debug)]
pub(crate) struct Binding<'a> {
    /// The type or value.
    pub value: Term<'a>,
    /// The extension that made the binding.
    pub declaration: Rc<Declaration<'a>>,
}

/// One extension of a context.
#[derive(Debug)]
pub(crate) struct Declaration<'a> {
    /// The key, with its place if a program wrote it.
    pub key: Term<'a>,
    /// How many scopes were open around it.
    pub level: u32,
    /// The binding of the same key that it hides.
    pub hidden: Option<Binding<'a>>,
    previous: Log<'a>,
    /// How many come before it.
    depth: u32,
    /// Counts its binding too.
    _size: Counted<128>,
}

/// A list of keys, the newest first, that a context shares with those that it came from.
type Log<'a> = Option<Rc<Declaration<'a>>>;

/// How a context came from its parent.
#[derive(Clone, Debug)]
pub(crate) enum Change<'a> {
    /// `Γ[x ↦ τ]`
    Extend(Term<'a>, Term<'a>),
    /// `σ[x := v]`
    Update(Term<'a>, Term<'a>),
    /// `open(Γ)`
    Open,
    /// `close(σ)`
    Close,
    /// `A ∩ B`, with the keys of `A` on which `B` disagrees.
    Intersect(Context<'a>, Rc<[Atom]>),
}

#[derive(Clone, Debug)]
struct Scopes<'a> {
    head: Constructor,
    level: u32,
    size: u32,
    /// No unification variable of a higher level occurs in the bindings.
    variable_level: u32,
    /// How many changes lead here from the empty context.
    changes: u32,
    contents: Contents,
    /// The name of the general context that this one comes from, such as `Γ`.
    general: Option<Name>,
    /// Changing a shared map copies a whole node, so its entries are kept to one word.
    visible: Table<Rc<Binding<'a>>>,
    newest: Log<'a>,
    /// The keys that intersections took out.
    dropped: Log<'a>,
    /// Whether a binding was ever changed in a way that neither log shows.
    edited: bool,
    history: Option<Rc<History<'a>>>,
    /// Counts its history and its table's buffer too.
    _size: Counted<384>,
}

#[derive(Debug)]
struct History<'a>(Option<(Context<'a>, Change<'a>)>);

/// Where a key is in the map. A token such as `_` has no bits of its own, and is no name.
#[inline]
fn index(key: Atom) -> u64 {
    if key.head.index() < Constructor::LEAVES { key.bits } else { !u64::from(key.head.0) }
}

impl<'a> Context<'a> {
    /// The empty context of the sort whose `∅` is `head`.
    pub(crate) fn empty(head: Constructor) -> Self {
        let visible = Table::new();
        Self(Rc::new(Scopes {
            head,
            level: 0,
            size: 0,
            variable_level: 0,
            changes: 0,
            contents: Contents::CONTEXT,
            general: None,
            visible,
            newest: None,
            dropped: None,
            edited: false,
            history: None,
            _size: Counted::default(),
        }))
    }

    /// This context as the general one called `name`, of which its bindings are all that is
    /// assumed.
    pub(crate) fn named(mut self, name: Name) -> Self {
        let scopes = Rc::make_mut(&mut self.0);
        (scopes.general, scopes.history) = (Some(name), None);
        self
    }

    /// The name of the general context that it is, or comes from.
    pub(crate) fn general(&self) -> Option<Name> {
        self.0.general
    }

    /// The constructor of its sort's `∅`.
    #[inline]
    pub(crate) fn head(&self) -> Constructor {
        self.0.head
    }

    /// The innermost binding of `key`.
    #[inline]
    pub(crate) fn get(&self, key: Atom) -> Option<&Binding<'a>> {
        self.0.visible.get(index(key)).map(Rc::as_ref)
    }

    /// Whether the innermost scope declares `key`.
    pub(crate) fn in_scope(&self, key: Atom) -> bool {
        self.get(key).is_some_and(|binding| binding.declaration.level == self.0.level)
    }

    /// How many scopes are open.
    pub(crate) fn level(&self) -> u32 {
        self.0.level
    }

    /// How many declarations are in force, hidden ones included.
    pub(crate) fn size(&self) -> u32 {
        self.0.size
    }

    /// The visible bindings, the newest declaration first.
    pub(crate) fn bindings(&self) -> impl Iterator<Item = &Binding<'a>> {
        // A loop that extends a store with the same keys hides nearly all of its declarations.
        let is_sparse = self.size() as usize > 4 * self.0.visible.capacity();
        let mut sorted: Vec<_> = if is_sparse { self.visible().collect() } else { Vec::new() };
        sorted.sort_unstable_by_key(|binding| !binding.declaration.depth);
        let newest = self.0.newest.as_ref().filter(|_| !is_sparse);
        let declarations = std::iter::successors(newest, |newer| newer.previous.as_ref());
        sorted.into_iter().chain(declarations.filter_map(|declaration| {
            let binding = self.get(declaration.key.atom()?)?;
            Rc::ptr_eq(&binding.declaration, declaration).then_some(binding)
        }))
    }

    /// The visible bindings in no order, in time that does not grow with the hidden ones.
    pub(crate) fn visible(&self) -> impl Iterator<Item = &Binding<'a>> {
        self.0.visible.values().map(Rc::as_ref)
    }

    /// The keys that it binds and that `other` may not bind alike. Contexts with a recent common
    /// ancestor have few.
    pub(crate) fn keys_that_may_differ(&self, other: &Self) -> Vec<Atom> {
        let (own, other) = (&*self.0, &*other.0);
        let keys = own
            .changed_since_fork(other)
            .unwrap_or_else(|| own.visible.differing_keys(&other.visible, Rc::ptr_eq).collect());
        keys.into_iter().filter_map(|key| own.visible.get(key)?.declaration.key.atom()).collect()
    }

    /// The same scopes and keys, with `replace`'s answer for each value.
    pub(crate) fn map(&self, replace: &mut dyn FnMut(&Term<'a>) -> Term<'a>) -> Self {
        let mut values = Vec::new();
        for visible in self.visible() {
            for binding in
                std::iter::successors(Some(visible), |binding| binding.declaration.hidden.as_ref())
            {
                values.push((&binding.declaration, &binding.value));
            }
        }
        values.sort_unstable_by_key(|(declaration, _)| declaration.depth);
        let mut mapped = Context::empty(self.head());
        let scopes = Rc::make_mut(&mut mapped.0);
        for (declaration, value) in values {
            scopes.level = declaration.level;
            scopes.extend(declaration.key.clone(), replace(value));
        }
        (scopes.level, scopes.size, scopes.general) = (self.0.level, self.0.size, self.0.general);
        scopes.variable_level = self.0.variable_level;
        mapped
    }

    /// How many changes lead to it from a context that has no parent.
    pub(crate) fn changes(&self) -> u32 {
        self.0.changes
    }

    /// The parent, and the keys at which this context differs from it, if that was recorded.
    pub(crate) fn changed_keys(&self) -> Option<(&Self, Vec<Atom>)> {
        let (parent, change) = self.history()?;
        let keys = match change {
            Change::Extend(key, _) | Change::Update(key, _) => Vec::from_iter(key.atom()),
            Change::Open => Vec::new(),
            Change::Close => {
                let declarations = std::iter::successors(parent.0.newest.as_ref(), |newer| {
                    newer.previous.as_ref()
                });
                let closed =
                    declarations.take_while(|declaration| declaration.level > self.level());
                closed.filter_map(|declaration| declaration.key.atom()).collect()
            }
            Change::Intersect(_, dropped) => dropped.to_vec(),
        };
        Some((parent, keys))
    }

    /// The parent and the change that gave this context, if that was recorded.
    pub(crate) fn history(&self) -> Option<&(Context<'a>, Change<'a>)> {
        self.0.history.as_ref()?.0.as_ref()
    }

    /// Applies a change, or says that it is undefined: an update of a key that is not bound, or a
    /// `close` with no scope open.
    #[inline(always)]
    pub(crate) fn change(&mut self, change: Change<'a>, record: bool) -> bool {
        let history = record.then(|| Rc::new(History(Some((self.clone(), change.clone())))));
        let scopes = Rc::make_mut(&mut self.0);
        if record || scopes.history.is_some() {
            scopes.history = history;
        }
        scopes.changes = scopes.changes.wrapping_add(1);
        match change {
            Change::Extend(key, value) => scopes.extend(key, value),
            Change::Update(key, value) => scopes.update(&key, value),
            Change::Open => {
                scopes.level += 1;
                Some(())
            }
            Change::Close => scopes.close(),
            Change::Intersect(_, dropped) => {
                dropped.iter().for_each(|&key| scopes.drop_key(key));
                Some(())
            }
        }
        .is_some()
    }

    /// The binding that the newest declaration made, if it is visible.
    pub(crate) fn newest(&self) -> Option<&Binding<'a>> {
        self.get(self.0.newest.as_ref()?.key.atom()?)
    }

    #[inline]
    pub(super) fn contents(&self) -> Contents {
        self.0.contents
    }

    pub(crate) fn variable_level(&self) -> u32 {
        self.0.variable_level
    }

    pub(crate) fn raise_variable_level(&mut self, level: u32) {
        let scopes = Rc::make_mut(&mut self.0);
        scopes.variable_level = scopes.variable_level.max(level);
    }

    /// What clones of one context share, while any of them lives.
    pub(crate) fn address(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }
}

impl<'a> Scopes<'a> {
    fn extend(&mut self, key: Term<'a>, value: Term<'a>) -> Option<()> {
        let bits = index(key.atom()?);
        self.contents |= value.contents();
        let hidden = self.visible.get(bits).map(|binding| Binding::clone(binding));
        let declaration = Declaration::after(self.newest.take(), key, self.level, hidden);
        self.newest = Some(declaration.clone());
        self.visible.insert(bits, Rc::new(Binding { value, declaration }));
        self.size += 1;
        Some(())
    }

    fn update(&mut self, key: &Term<'a>, value: Term<'a>) -> Option<()> {
        self.edited = true;
        self.contents |= value.contents();
        Rc::make_mut(self.visible.get_mut(index(key.atom()?))?).value = value;
        Some(())
    }

    fn close(&mut self) -> Option<()> {
        let outer = self.level.checked_sub(1)?;
        while let Some(declaration) = self.newest.take_if(|newest| newest.level > outer) {
            let bits = index(declaration.key.atom()?);
            match &declaration.hidden {
                Some(hidden) => self.visible.insert(bits, Rc::new(hidden.clone())),
                None => self.visible.remove(bits),
            }
            self.newest.clone_from(&declaration.previous);
            self.size -= 1;
        }
        (self.level, self.edited) = (outer, true);
        Some(())
    }

    fn drop_key(&mut self, key: Atom) {
        self.dropped = Some(Declaration::after(self.dropped.take(), key.into(), 0, None));
        self.visible.remove(index(key));
    }

    /// The only keys on which two contexts can differ, unless it is as quick to look at them all.
    /// Two branches of a program share most of a context, so joining them costs what they changed.
    fn changed_since_fork(&self, other: &Scopes<'a>) -> Option<Vec<u64>> {
        let mut keys = (!self.edited && !other.edited).then(Vec::new)?;
        let most = self.visible.capacity().min(self.size as usize);
        for (mut one, mut two) in [(&self.newest, &other.newest), (&self.dropped, &other.dropped)] {
            while one.as_ref().map(Rc::as_ptr) != two.as_ref().map(Rc::as_ptr) {
                if one.as_ref().map(|newest| newest.depth) < two.as_ref().map(|newest| newest.depth)
                {
                    std::mem::swap(&mut one, &mut two);
                }
                let entry = one.as_ref().filter(|_| keys.len() < most)?;
                keys.push(index(entry.key.atom()?));
                one = &entry.previous;
            }
        }
        Some(keys)
    }
}

impl<'a> Declaration<'a> {
    fn after(
        previous: Log<'a>,
        key: Term<'a>,
        level: u32,
        hidden: Option<Binding<'a>>,
    ) -> Rc<Self> {
        let depth = previous.as_ref().map_or(0, |previous| previous.depth + 1);
        Rc::new(Self { key, level, hidden, previous, depth, _size: Counted::default() })
    }
}

impl Drop for Declaration<'_> {
    fn drop(&mut self) {
        deep(|| drop(self.hidden.take()));
        // A store may have a million declarations, which would take as many stack frames.
        while let Some(mut previous) = self.previous.take().and_then(Rc::into_inner) {
            self.previous = previous.previous.take();
        }
    }
}

impl Drop for Binding<'_> {
    fn drop(&mut self) {
        if let Term::Context(_) = self.value {
            deep(|| self.value = Term::ERROR);
        }
    }
}

impl Drop for History<'_> {
    fn drop(&mut self) {
        // A recorded run has a change for each assignment, and a browser's stack cannot grow.
        while let Some((Context(parent), change)) = self.0.take() {
            deep(|| drop(change));
            let earlier = Rc::into_inner(parent).and_then(|scopes| Rc::into_inner(scopes.history?));
            self.0 = earlier.and_then(|mut earlier| earlier.0.take());
        }
    }
}
