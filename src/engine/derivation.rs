//! A derivation tree, and a cursor for walking it.

use typed_arena::Arena;

use super::Engine;
use crate::core::builtin::{Condition, Test};
use crate::core::grammar::Pattern;
use crate::core::rules::{Claim, Rule, RuleId, RuleSet, Shown};
use crate::core::term::{Constructor, Term};

/// The proof of a judgment. If a premise failed, it is the partial proof with that premise marked.
#[derive(Debug)]
pub struct Derivation<'a> {
    root: &'a Node<'a>,
    /// The slots of every node. They own contexts, so they cannot live in the arena.
    pub(crate) terms: Vec<Term<'a>>,
    /// The contexts whose innermost scope a side condition tests.
    pub(crate) asked_scope: Vec<Term<'a>>,
    /// The side conditions on general contexts that it assumes.
    pub(crate) assumptions: Vec<Term<'a>>,
    /// The goal as a person wrote it, with `?` for what was to be found.
    pub(crate) question: Option<Term<'a>>,
    size: usize,
}

/// A judgment or a side condition in a [`Derivation`], with everything above it.
#[derive(Clone, Copy)]
pub struct Step<'d, 'a> {
    terms: &'d [Term<'a>],
    node: &'a Node<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a> {
    pub(super) form: Constructor,
    pub(super) slots: u8,
    pub(super) status: Status,
    pub(super) first_term: u32,
    /// One more than the rule's number, or 0.
    pub(super) rule: u32,
    /// If it failed: one more than the place of the term that was needed, or 0. If not: its
    /// premise's mark of bookkeeping. The two share a field to keep nodes small.
    pub(super) needed: u32,
    pub(super) premises: &'a [Node<'a>],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Holds,
    /// Something above it failed.
    PremiseFailed,
    Failed,
}

/// The form of a node that is to be replaced by its premises.
const SPLICED: Constructor = Constructor::ERROR;

/// Makes the nodes of a derivation.
pub(crate) struct Builder<'a> {
    arena: &'a Arena<Node<'a>>,
    pub(super) terms: Vec<Term<'a>>,
    pub(super) asked_scope: Vec<Term<'a>>,
    /// The obligations among the premises, shown or not.
    pub(super) obligations: Vec<Term<'a>>,
    /// How many nodes have been made, and how many may be.
    pub(super) count: usize,
    pub(super) most: usize,
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Arena<Node<'a>>, most: usize) -> Self {
        Self {
            arena,
            terms: Vec::new(),
            asked_scope: Vec::new(),
            obligations: Vec::new(),
            count: 0,
            most,
        }
    }

    /// A node that holds, with no rule and no premises.
    #[inline(always)]
    pub fn leaf(&mut self, form: Constructor, slots: impl Iterator<Item = Term<'a>>) -> Node<'a> {
        let first = self.terms.len();
        self.terms.extend(slots);
        self.count += 1;
        let slots = (self.terms.len() - first) as u8;
        Node {
            form,
            slots,
            status: Status::Holds,
            first_term: first as u32,
            rule: 0,
            needed: 0,
            premises: &[],
        }
    }

    /// The node of a side condition, if proofs show it.
    #[inline(always)]
    pub fn condition(
        &mut self,
        condition: Condition,
        premise: &Claim,
        quote: impl Fn(&Pattern) -> Term<'a>,
    ) -> Option<Node<'a>> {
        if let Condition::Test(Test::InScope(_)) = condition {
            self.asked_scope.push(quote(&premise.slots[1]));
        }
        // Once its variable is solved, `fresh τ` would read as `fresh int`.
        (condition != Condition::Fresh)
            .then(|| self.leaf(premise.form, premise.slots.iter().map(quote)))
    }

    /// What a proof shows for the node of a premise. One that has failed is never left out.
    #[inline(always)]
    pub fn shown(
        &mut self,
        node: Node<'a>,
        premise: &Claim,
        quote: impl Fn(&Pattern) -> Term<'a>,
    ) -> Option<Node<'a>> {
        match (premise.origin.shown, node.status) {
            (Shown::Whole, Status::Failed) => Some(node),
            (Shown::Whole, _) => Some(Node { needed: premise.bookkeeping as u32, ..node }),
            (Shown::Nothing, Status::Holds) => None,
            (Shown::Premises, Status::Holds | Status::PremiseFailed) => {
                Some(Node { form: SPLICED, ..node })
            }
            (_, status) => {
                let (form, slots) = premise.written();
                let status = if status == Status::Holds { status } else { Status::Failed };
                Some(Node { status, ..self.leaf(form, slots.iter().map(quote)) })
            }
        }
    }

    /// The premises of a step by `rule`. A written rule takes on those of its auxiliary judgments.
    #[inline(always)]
    pub fn premises(
        &self,
        rule: &Rule,
        premises: impl ExactSizeIterator<Item = Node<'a>> + DoubleEndedIterator,
    ) -> &'a [Node<'a>] {
        if rule.figure.is_none() {
            return self.keep(premises);
        }
        let (mut pending, mut all) = (Vec::from_iter(premises.rev()), Vec::new());
        while let Some(node) = pending.pop() {
            match node.form {
                SPLICED => pending.extend(node.premises.iter().rev()),
                _ => all.push(node),
            }
        }
        self.keep(all.into_iter())
    }

    #[inline(always)]
    fn keep(&self, mut premises: impl ExactSizeIterator<Item = Node<'a>>) -> &'a [Node<'a>] {
        match premises.len() {
            0 | 1 => {
                premises.next().map_or(&[], |only| std::slice::from_ref(self.arena.alloc(only)))
            }
            _ => self.arena.alloc_extend(premises),
        }
    }

    pub fn finish(self, root: Node<'a>) -> Derivation<'a> {
        let Self { arena, terms, asked_scope, count, .. } = self;
        Derivation {
            root: arena.alloc(root),
            terms,
            asked_scope,
            assumptions: Vec::new(),
            question: None,
            size: count,
        }
    }
}

impl<'a> Node<'a> {
    pub(super) fn by(self, rule: RuleId, premises: &'a [Node<'a>]) -> Self {
        Self { rule: rule.0 + 1, premises, ..self }
    }
}

impl<'a> Derivation<'a> {
    /// Some claims as the lines of a proof, for a caller that knows how they rest on each other.
    /// Each says whether it is a step, and not a side condition or bookkeeping.
    pub(crate) fn of_claims<'t>(
        engine: &Engine<'_, 'a>,
        claims: impl Iterator<Item = (&'t Term<'a>, bool)>,
    ) -> Option<Self>
    where
        'a: 't,
    {
        let (mut builder, mut nodes) = (Builder::new(engine.nodes, usize::MAX), Vec::new());
        for (claim, is_step) in claims {
            if let Some(Condition::Test(Test::InScope(_))) =
                engine.rules.grammar.condition(claim.head())
            {
                builder.asked_scope.push(claim.child(1));
            }
            let needed = if is_step { Shown::Whole } else { Shown::Line } as u32;
            nodes.push(Node { needed, ..builder.leaf(claim.head(), claim.children()) });
        }
        let (&root, rest) = nodes.split_first()?;
        let premises = builder.keep(rest.iter().copied());
        Some(builder.finish(Node { premises, ..root }))
    }

    /// What it assumes of a general context, such as `Γ(x) = int`.
    pub fn assumptions(&self) -> &[Term<'a>] {
        &self.assumptions
    }

    /// The judgment that was to be derived.
    pub fn root(&self) -> Step<'_, 'a> {
        self.step(self.root)
    }

    /// How many steps were recorded, those that were taken back included.
    pub fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn step(&self, node: &'a Node<'a>) -> Step<'_, 'a> {
        Step { terms: &self.terms, node }
    }
}

impl<'d, 'a> Step<'d, 'a> {
    /// The production of its judgment or side condition.
    pub(crate) fn form(self) -> Constructor {
        self.node.form
    }

    /// The terms in its slots. In a side condition, operations such as `⟦1 + 2⟧` are not applied.
    pub fn slots(self) -> &'d [Term<'a>] {
        &self.terms[self.node.first_term as usize..][..usize::from(self.node.slots)]
    }

    /// The whole judgment or side condition, ready to print.
    pub fn term(self) -> Term<'a> {
        Term::build(self.form(), self.slots().iter().cloned())
    }

    /// The subject of its judgment. A side condition has none.
    pub fn subject(self, rules: &RuleSet) -> Option<&'d Term<'a>> {
        self.slots().get(rules.judgment(self.form())?.subject?)
    }

    /// The rule that concludes it. A side condition has none, nor has a goal that no rule fits.
    pub fn rule(self) -> Option<RuleId> {
        self.node.rule.checked_sub(1).map(RuleId)
    }

    /// Its rule's premises in order, side conditions included, but for `fresh`.
    pub fn premises(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.node.premises.iter().map(move |node| Step { node, ..self })
    }

    /// This step and all above it, each before its premises.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let step = pending.pop()?;
            pending.extend(step.premises().rev());
            Some(step)
        })
    }

    /// Whether it is not what the rule below it needed.
    pub fn failed(self) -> bool {
        self.node.status == Status::Failed
    }

    /// Whether it, or anything above it, failed.
    pub fn has_failure(self) -> bool {
        self.node.status != Status::Holds
    }

    /// What the rule below needed in place of the output that this judgment gave.
    pub(crate) fn needed(self) -> Option<&'d Term<'a>> {
        let index = self.node.needed.checked_sub(1).filter(|_| self.failed())?;
        Some(&self.terms[index as usize])
    }

    /// How the rule file would have it shown.
    pub(crate) fn bookkeeping(self) -> Shown {
        const ALL: [Shown; 4] = [Shown::Whole, Shown::Line, Shown::Premises, Shown::Nothing];
        if self.failed() { Shown::Whole } else { ALL[self.node.needed as usize] }
    }

    pub(crate) fn node(self) -> &'a Node<'a> {
        self.node
    }
}
