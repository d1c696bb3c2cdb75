//! Contexts and stores: persistent maps with nested scopes.
//!
//! Invariant: changing a context never changes its clones. One that has no clone is changed in place.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::census::Counted;
use super::table::Table;
use super::{Atom, Constructor, Term};
use crate::stack::deep;

/// A map from names, or from whole numbers, to terms. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Context<'a>(Rc<Scopes<'a>>);

/// What a context holds for one key.
#[derive(Clone, Debug)]
pub struct Binding<'a> {
    /// The type or value.
    pub value: Term<'a>,
    /// The extension that made the binding.
    pub declaration: Rc<Declaration<'a>>,
}

/// One extension of a context.
#[derive(Debug)]
pub struct Declaration<'a> {
    /// The key, with its place if a program wrote it.
    pub key: Term<'a>,
    /// How many scopes were open around it.
    pub level: u32,
    /// The binding of the same key that it hides.
    pub hidden: Option<Binding<'a>>,
    previous: Log<'a>,
    /// How many come before it.
    depth: u32,
    /// With its binding.
    _size: Counted<128>,
}

/// A list of keys, the newest first, that a context shares with those that it came from.
type Log<'a> = Option<Rc<Declaration<'a>>>;

/// How a context came from its parent.
#[derive(Clone, Debug)]
pub enum Change<'a> {
    /// `Γ[x ↦ τ]`
    Extend(Term<'a>, Term<'a>),
    /// `σ[x := v]`
    Update(Term<'a>, Term<'a>),
    /// `open(Γ)`
    Open,
    /// `close(σ)`
    Close,
    /// `A ∩ B`
    Intersect(Context<'a>),
}

#[derive(Clone, Debug)]
struct Scopes<'a> {
    head: Constructor,
    level: u32,
    size: u32,
    /// No unification variable this young or younger occurs in the bindings.
    age: u32,
    /// Changing a shared map copies a whole node, so its entries are kept to one word.
    visible: Table<Rc<Binding<'a>>>,
    newest: Log<'a>,
    /// The keys that intersections took out.
    dropped: Log<'a>,
    /// Whether a binding was ever changed in a way that neither log shows.
    edited: bool,
    history: Option<Rc<History<'a>>>,
    /// With its history and its short list.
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
    pub fn empty(head: Constructor) -> Self {
        let visible = Table::new();
        Self(Rc::new(Scopes {
            head,
            level: 0,
            size: 0,
            age: 0,
            visible,
            newest: None,
            dropped: None,
            edited: false,
            history: None,
            _size: Counted::default(),
        }))
    }

    /// The constructor of its sort's `∅`.
    #[inline]
    pub fn head(&self) -> Constructor {
        self.0.head
    }

    /// The innermost binding of `key`.
    #[inline]
    pub fn get(&self, key: Atom) -> Option<&Binding<'a>> {
        self.0.visible.get(index(key)).map(Rc::as_ref)
    }

    /// Whether the innermost scope declares `key`.
    pub fn in_scope(&self, key: Atom) -> bool {
        self.get(key).is_some_and(|binding| binding.declaration.level == self.0.level)
    }

    /// How many scopes are open.
    pub fn level(&self) -> u32 {
        self.0.level
    }

    /// How many declarations are in force, hidden ones included.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// The visible bindings, the newest declaration first.
    pub fn bindings(&self) -> impl Iterator<Item = &Binding<'a>> {
        let declarations = std::iter::successors(self.0.newest.as_ref(), |d| d.previous.as_ref());
        declarations.filter_map(|declaration| {
            let binding = self.get(declaration.key.atom()?)?;
            Rc::ptr_eq(&binding.declaration, declaration).then_some(binding)
        })
    }

    /// The parent and the change that gave this context, if that was recorded.
    pub fn history(&self) -> Option<&(Context<'a>, Change<'a>)> {
        self.0.history.as_ref()?.0.as_ref()
    }

    /// Applies a change, or says that it is undefined: an update of a key that is not bound, or a
    /// `close` with no scope open.
    #[inline(always)]
    pub fn change(&mut self, change: Change<'a>, record: bool) -> bool {
        let history = record.then(|| Rc::new(History(Some((self.clone(), change.clone())))));
        let scopes = Rc::make_mut(&mut self.0);
        if record || scopes.history.is_some() {
            scopes.history = history;
        }
        match change {
            Change::Extend(key, value) => scopes.extend(key, value),
            Change::Update(key, value) => scopes.update(&key, value),
            Change::Open => {
                scopes.level += 1;
                Some(())
            }
            Change::Close => scopes.close(),
            Change::Intersect(other) => {
                scopes.intersect(&other.0);
                Some(())
            }
        }
        .is_some()
    }

    /// If the newest declaration contradicts another in its scope, binds its key to `?`, since a
    /// later use may mean either.
    pub(crate) fn blur_redeclaration(&mut self, record: bool) {
        let Some(newest) = self.0.newest.clone() else { return };
        let rival = newest.hidden.as_ref().filter(|it| it.declaration.level == newest.level);
        let own = newest.key.atom().and_then(|key| self.get(key));
        if rival
            .zip(own)
            .is_some_and(|(rival, own)| !own.value.is_error() && rival.value != own.value)
        {
            self.change(Change::Update(newest.key.clone(), Term::ERROR), record);
        }
    }

    pub(crate) fn age(&self) -> u32 {
        self.0.age
    }

    pub(crate) fn set_age(&mut self, age: u32) {
        Rc::make_mut(&mut self.0).age = age;
    }

    /// What clones of one context share, while any of them lives.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }
}

impl<'a> Scopes<'a> {
    fn extend(&mut self, key: Term<'a>, value: Term<'a>) -> Option<()> {
        let bits = index(key.atom()?);
        let hidden = self.visible.get(bits).map(|it| Binding::clone(it));
        let declaration = Declaration::after(self.newest.take(), key, self.level, hidden);
        self.newest = Some(declaration.clone());
        self.visible.insert(bits, Rc::new(Binding { value, declaration }));
        self.size += 1;
        Some(())
    }

    fn update(&mut self, key: &Term<'a>, value: Term<'a>) -> Option<()> {
        self.edited = true;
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

    fn intersect(&mut self, other: &Scopes<'a>) {
        let suspects = self.changed_since_fork(other);
        for key in
            suspects.unwrap_or_else(|| self.visible.unlike(&other.visible, |_, _| false).collect())
        {
            let Some(own) = self.visible.get(key) else { continue };
            if other.visible.get(key).is_none_or(|it| it.value != own.value) {
                let name = own.declaration.key.clone();
                self.dropped = Some(Declaration::after(self.dropped.take(), name, 0, None));
                self.visible.remove(key);
            }
        }
    }

    /// The only keys on which two contexts can differ, unless it is as quick to look at them all.
    /// Two branches of a program share most of a context, so joining them costs what they changed.
    fn changed_since_fork(&self, other: &Scopes<'a>) -> Option<Vec<u64>> {
        let mut keys = (!self.edited && !other.edited).then(Vec::new)?;
        for (mut one, mut two) in [(&self.newest, &other.newest), (&self.dropped, &other.dropped)] {
            while one.as_ref().map(Rc::as_ptr) != two.as_ref().map(Rc::as_ptr) {
                if one.as_ref().map(|it| it.depth) < two.as_ref().map(|it| it.depth) {
                    std::mem::swap(&mut one, &mut two);
                }
                let entry = one.as_ref().filter(|_| keys.len() < self.size as usize)?;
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
        let depth = previous.as_ref().map_or(0, |it| it.depth + 1);
        Rc::new(Self { key, level, hidden, previous, depth, _size: Counted::default() })
    }
}

thread_local! {
    /// The pairs of contexts met in the comparison under way. Contexts that hold contexts share
    /// them, so comparing each pair every time would take exponential time.
    static COMPARED: RefCell<FxHashSet<(usize, usize)>> = RefCell::default();
}

/// Contexts are equal when their visible bindings are.
impl<'a> PartialEq for Context<'a> {
    fn eq(&self, other: &Self) -> bool {
        let pair = (self.address(), other.address());
        let is_outermost = COMPARED.with_borrow(FxHashSet::is_empty);
        // A pair that differs ends the whole comparison, so one that is met again is equal.
        if !COMPARED.with_borrow_mut(|compared| compared.insert(pair)) {
            return true;
        }
        let (left, right) = (&self.0.visible, &other.0.visible);
        let mut unlike = left.unlike(right, |own, it| deep(|| own.value == it.value));
        let equal = unlike.next().is_none() && right.unlike(left, |_, _| true).next().is_none();
        if is_outermost {
            COMPARED.take();
        }
        equal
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
        deep(|| drop(self.0.take()));
    }
}
