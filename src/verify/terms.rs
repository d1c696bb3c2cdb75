//! Compares terms and applies operations to them, in time that does not grow with their size.
//!
//! Every line of a derivation mentions a context and often the rest of the program, so comparing
//! them in full would be quadratic. Each stored term gets a digest once, and a context's is worked
//! out from its parent's. The hash has a secret random key, so whoever wrote the derivation, two
//! different terms pass for equal with a chance of about 2⁻⁶⁴.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{Arithmetic, Condition, Grammar, Operation, Role};
use crate::rules::Truth;
use crate::stack::deep;
use crate::term::{Atom, ByAddress, Change, Constructor, Context, Names, Term, bytes_in_use};
use crate::{Keep, Session, limits};

/// Terms up to this size are compared by how they print, if all else fails.
const PRINTABLE: u64 = 200;

pub(super) struct Terms<'t, 'a> {
    pub session: &'t mut Session<'a>,
    pub grammar: &'a Grammar,
    /// The type variables, such as `'a`. Each stands for one unknown type, and is never solved.
    pub letters: Names,
    /// What [`super::schemes`] knows of each context, by its address.
    pub tallies: ByAddress<Context<'a>>,
    keys: RandomState,
    /// By address. The term is kept, so that its address is not used again.
    summaries: ByAddress<(Term<'a>, Summary)>,
    /// Slow comparisons, by the two digests and whether printing counted.
    compared: FxHashMap<(u64, u64, bool), bool>,
    /// The contexts of wrong steps and holes, whose bindings are known but whose scopes are not.
    loose: FxHashSet<usize>,
    /// What is left of the work allowed.
    work: u64,
    /// What [`bytes_in_use`] may reach.
    most_bytes: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    /// Equal for terms that read the same. For a context, only the visible bindings count.
    pub digest: u64,
    size: u64,
    /// How many of its parts hold a `?`.
    holes: u32,
    /// Whether it holds a numeral that no program can.
    pub is_out_of_range: bool,
    /// Whether it is a context that came by an intersection, which hides declarations.
    is_intersected: bool,
}

/// Why a pattern has no value, or not the one that was written.
pub(super) enum Stuck<'a> {
    /// An operation is undefined.
    Undefined,
    /// Nothing that is written says which type or input was chosen.
    Unchosen,
    /// A side condition is false.
    False,
    /// It has this value instead.
    Differs(Term<'a>),
    /// The second is no instance of the first.
    NoInstance(Term<'a>, Term<'a>),
    /// The second is no generalisation of the first.
    NoScheme(Term<'a>, Term<'a>),
    /// This type variable is free in the context, so it cannot be generalised.
    Monomorphic(Term<'a>),
}

impl<'t, 'a> Terms<'t, 'a> {
    /// Starts work on a text of so many bytes.
    pub fn new(session: &'t mut Session<'a>, bytes: usize) -> Self {
        Self {
            grammar: session.language().grammar(),
            session,
            letters: Names::with_hasher(Default::default()),
            tallies: ByAddress::default(),
            keys: RandomState::new(),
            summaries: ByAddress::default(),
            compared: FxHashMap::default(),
            loose: FxHashSet::default(),
            most_bytes: bytes_in_use() + limits::VALUE_BYTES,
            work: limits::VERIFY_WORK + limits::STEPS_PER_BYTE * bytes as u64,
        }
    }

    /// Says whether there was work left. Once there is none, no answer here means anything.
    pub fn spend(&mut self, work: u64) -> bool {
        self.work =
            if bytes_in_use() > self.most_bytes { 0 } else { self.work.saturating_sub(work) };
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.work == 0
    }

    pub fn summary(&mut self, term: &Term<'a>) -> Summary {
        let Some(address) = term.address().filter(|_| term.atom().is_none()) else {
            let range = self.grammar.lexicon.integer_range();
            let integer = term.atom().and_then(Atom::as_integer);
            return Summary {
                digest: self.keys.hash_one(term.atom()),
                size: 1,
                holes: term.is_error().into(),
                is_out_of_range: integer.is_some_and(|it| !range.contains(&it)),
                is_intersected: false,
            };
        };
        if let Some((_, summary)) = self.summaries.get(address) {
            return *summary;
        }
        let summary = deep(|| match term.context() {
            Some(context) => self.summarize_context(context),
            None => self.summarize_node(term),
        });
        self.summaries.insert(address, (term.clone(), summary));
        summary
    }

    fn summarize_node(&mut self, term: &Term<'a>) -> Summary {
        let (mut hasher, mut whole) = (self.keys.build_hasher(), Summary::default());
        term.head().hash(&mut hasher);
        for child in term.children() {
            let part = self.summary(&child);
            hasher.write_u64(part.digest);
            whole.size += part.size;
            whole.holes += part.holes.min(1);
            whole.is_out_of_range |= part.is_out_of_range;
        }
        Summary { digest: hasher.finish(), size: (whole.size + 1).min(u32::MAX.into()), ..whole }
    }

    /// A context's digest is the sum of its bindings', so their order does not count.
    fn summarize_context(&mut self, context: &Context<'a>) -> Summary {
        let (base, keys) = self.changes(context);
        let mut whole = match &base {
            Some(base) => self.summary(&Term::Context(base.clone())),
            None => Summary { is_intersected: context.history().is_some(), ..Summary::default() },
        };
        for key in keys {
            if let Some(old) = base.as_ref().and_then(|base| self.summarize_binding(base, key)) {
                whole.digest = whole.digest.wrapping_sub(old.digest);
                (whole.size, whole.holes) = (whole.size - old.size, whole.holes - old.holes);
            }
            if let Some(new) = self.summarize_binding(context, key) {
                whole.digest = whole.digest.wrapping_add(new.digest);
                (whole.size, whole.holes) = (whole.size + new.size, whole.holes + new.holes);
            }
        }
        whole
    }

    fn summarize_binding(&mut self, context: &Context<'a>, key: Atom) -> Option<Summary> {
        let value = self.summary(&context.get(key)?.value);
        let (size, holes) = (value.size.min(u32::MAX.into()), value.holes.min(1));
        Some(Summary { digest: self.keys.hash_one((key, value.digest)), size, holes, ..value })
    }

    /// A context to start from, or else the empty one, and the keys at which this differs from it.
    pub fn changes(&mut self, context: &Context<'a>) -> (Option<Context<'a>>, Vec<Atom>) {
        match context.history() {
            Some((parent, Change::Extend(key, _) | Change::Update(key, _))) => {
                (Some(parent.clone()), key.atom().into_iter().collect())
            }
            Some((parent, Change::Open)) => (Some(parent.clone()), Vec::new()),
            Some((parent, Change::Close))
                if !self.summary(&Term::Context(parent.clone())).is_intersected =>
            {
                let dropped =
                    parent.bindings().take_while(|it| it.declaration.level > context.level());
                (Some(parent.clone()), dropped.filter_map(|it| it.declaration.key.atom()).collect())
            }
            _ => (None, self.keys(context)),
        }
    }

    /// The keys that a context binds, the newest first.
    pub fn keys(&mut self, context: &Context<'a>) -> Vec<Atom> {
        let bindings = self.spend(context.size().into()).then(|| context.bindings());
        bindings.into_iter().flatten().filter_map(|it| it.declaration.key.atom()).collect()
    }

    /// Whether a term holds a `?`, which only a hole or a wrong step gives.
    pub fn is_unsure(&mut self, term: &Term<'a>) -> bool {
        self.summary(term).holes > 0
    }

    /// Whether two terms are equal. A `?` equals anything.
    pub fn equal(&mut self, left: &Term<'a>, right: &Term<'a>) -> bool {
        self.compare(left, right, false)
    }

    /// Whether `written` is a way to write `worked`. Terms that print alike, such as the numeral
    /// `-1` and minus applied to `1`, count: so go on with `worked`, never with `written`.
    pub fn reads_as(&mut self, written: &Term<'a>, worked: &Term<'a>) -> bool {
        self.compare(written, worked, true)
    }

    fn compare(&mut self, left: &Term<'a>, right: &Term<'a>, by_print: bool) -> bool {
        let (one, other) = (self.summary(left), self.summary(right));
        if one.digest == other.digest || left.is_error() || right.is_error() {
            return true;
        }
        if !by_print && one.holes + other.holes == 0 || !self.spend(1) {
            return false;
        }
        let key = (one.digest, other.digest, by_print);
        if let Some(&known) = self.compared.get(&key) {
            return known;
        }
        let agrees = deep(|| match (left.context(), right.context()) {
            (Some(left), Some(right)) => self.difference(left, right, by_print).is_none(),
            _ if left.head() == right.head() && left.arity() > 0 => {
                left.children().zip(right.children()).all(|(a, b)| self.compare(&a, &b, by_print))
            }
            _ => {
                let printer = self.session.printer().ascii(true);
                by_print
                    && one.size.max(other.size) <= PRINTABLE
                    && printer.text(left) == printer.text(right)
            }
        });
        self.compared.insert(key, agrees);
        agrees
    }

    /// A key that two contexts do not bind alike.
    pub fn difference(
        &mut self,
        left: &Context<'a>,
        right: &Context<'a>,
        by_print: bool,
    ) -> Option<Atom> {
        let keys = [self.keys(right), self.keys(left)].concat();
        keys.into_iter().find(|&key| {
            let both = left.get(key).zip(right.get(key));
            both.is_none_or(|(left, right)| !self.compare(&left.value, &right.value, by_print))
        })
    }

    /// Takes a term on trust from a hole or a wrong step. Nothing will be asked of its scopes.
    pub fn loosen(&mut self, term: &Term<'a>) {
        if let Some(context) = term.context() {
            self.summary(term);
            self.loose.insert(context.address());
        }
    }

    fn is_loose(&self, term: &Term<'a>) -> bool {
        term.context().is_some_and(|it| self.loose.contains(&it.address()))
    }

    /// Applies a constructor or an operation. Where that has a choice, `written` makes it.
    pub fn apply(
        &mut self,
        head: Constructor,
        children: Vec<Term<'a>>,
        written: Option<&Term<'a>>,
    ) -> Result<Term<'a>, Stuck<'a>> {
        let Role::Operation(operation) = *self.grammar.role(head) else {
            return Ok(Term::build(head, children));
        };
        let mut children = children.into_iter();
        let arguments = std::array::from_fn(|_| children.next().unwrap_or(Term::ERROR));
        let [first, second, third] = &arguments;
        let is_loose = self.is_loose(first);
        match operation {
            Operation::Instantiate => return self.instantiate(first, written),
            Operation::Generalize => return self.generalize(head, first, second, written),
            Operation::Close | Operation::Arithmetic(Arithmetic::Size) if is_loose => {
                return Ok(Term::ERROR);
            }
            Operation::Substitute => {
                let size = self.summary(second).size + self.summary(third).size;
                if !self.spend(size) {
                    return Err(Stuck::Undefined);
                }
            }
            _ => {}
        }
        let result = self.session.primitives(Keep::Derivation).apply(head, operation, arguments);
        result.map_err(|_| Stuck::Undefined).inspect(|result| {
            if is_loose {
                self.loosen(result);
            }
        })
    }

    /// Whether a membership or a comparison can hold.
    pub fn holds(&mut self, condition: Condition, left: &Term<'a>, right: &Term<'a>) -> bool {
        match condition {
            Condition::InScope(_) if self.is_loose(right) => true,
            Condition::Compare(comparison) if left.atom().zip(right.atom()).is_none() => {
                let is_unsure = self.is_unsure(left) || self.is_unsure(right);
                let is_unequal = !self.equal(left, right);
                is_unsure || is_unequal && comparison.holds(None)
            }
            _ => {
                self.session.primitives(Keep::Derivation).decide(condition, left, right)
                    != Truth::No
            }
        }
    }
}
