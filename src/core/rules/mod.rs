//! Judgments and inference rules, checked and ready to run.
//!
//! Invariant: in every rule of a `judgment`, reading the premises in order binds each metavariable
//! before it is needed, and at most one rule applies to any goal. A `relation` promises neither.

mod bindings;
mod clause;
mod declarations;
mod message;
mod origin;
pub(crate) mod plan;
mod reduction;

pub(crate) use bindings::Bindings;
pub(crate) use clause::{Action, Clause, Step};
pub(crate) use message::{Consequence, Fragment, Message};
pub(crate) use origin::{Figure, Kind, Origin, Position, Shown};
pub(crate) use reduction::Reduction;

use crate::core::builtin::Condition;
use crate::core::grammar::{Grammar, Pattern, Place, Role, Shape, SortId, Variable};
use crate::core::term::{Atom, Constructor, Name, Names, Term};

/// Everything that a rule file defines.
#[derive(Debug)]
pub struct RuleSet {
    /// The language's name.
    pub name: String,
    /// The extension of its programs' files, without the dot.
    pub extension: Option<String>,
    /// Its sorts and productions.
    pub(crate) grammar: Grammar,
    /// The keywords, and the names and metavariables that rules mention.
    pub(crate) names: Names,
    /// The forms of judgment, as `Role::Judgment` numbers them.
    pub judgments: Vec<Judgment>,
    /// Indexed by [`RuleId`].
    pub rules: Vec<Rule>,
    /// Claims to be tested.
    pub properties: Vec<Property>,
    /// What makes a program well formed.
    pub check: Option<Entry>,
    /// What running a program derives.
    pub run: Option<Entry>,
    /// What linting a program derives.
    pub lints: Vec<Entry>,
    /// Whether any rule has a `write` premise.
    pub(crate) writes: bool,
}

/// A rule's place in [`RuleSet::rules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RuleId(pub u32);

/// One form of judgment, such as `Γ ⊢ e : τ`.
#[derive(Clone, Debug)]
pub struct Judgment {
    /// Its production.
    pub(crate) form: Constructor,
    /// Where it comes from.
    pub(crate) kind: Kind,
    /// The metavariable that its declaration writes in each slot.
    pub(crate) slots: Vec<Name>,
    /// The slots that a goal fills.
    pub(crate) inputs: Vec<usize>,
    /// The slots that it gives.
    pub(crate) outputs: Vec<usize>,
    /// The slot of the phrase that it is about: the first input after `⊢` that is no context, and
    /// if possible not in braces.
    pub(crate) subject: Option<usize>,
    /// The rules that conclude it.
    pub rules: Vec<RuleId>,
    /// Whether it is a table: it has no context and no messages, so a failure is reported at
    /// the premise that asked it.
    pub(crate) is_table: bool,
    /// Whether it is declared as a `relation`, whose rules may overlap, guess and loop.
    pub(crate) is_relation: bool,
    /// Whether only the solver can derive it.
    pub(crate) needs_search: bool,
    /// Whether deriving it can lead to an obligation, which is tested and not proved.
    pub(crate) is_tested: bool,
    /// How proofs show it as a premise, by its mark.
    pub(crate) bookkeeping: Shown,
}

/// An inference rule.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The name on its bar.
    pub name: String,
    /// Its judgment's place in [`RuleSet::judgments`].
    pub(crate) judgment: usize,
    /// What stands above the bar, in order.
    pub(crate) premises: Vec<Claim>,
    /// What stands below the bar.
    pub(crate) conclusion: Claim,
    /// Indexed by [`Variable`].
    pub(crate) metavariables: Vec<Metavariable>,
    /// The rule as it is written, if that has derived forms.
    pub(crate) figure: Option<Box<Figure>>,
    /// It applies only where the conclusions of these do not match.
    pub(crate) unless: Vec<RuleId>,
    /// It applies only where these fail.
    pub(crate) after: Vec<RuleId>,
    /// It is tried before these, which apply all the same.
    pub(crate) refines: Vec<RuleId>,
    /// The rules that refine it.
    pub(crate) refined_by: Vec<RuleId>,
    /// The node, such as a conversion, that it puts around its subject in the typed syntax tree.
    pub(crate) inserts: Option<String>,
    /// In a table: the slot of the conclusion that holds the type of the phrase to put it around.
    pub(crate) inserts_at: Option<usize>,
    /// Whether it is marked `unreachable`, so that testing need not use it.
    pub(crate) is_unreachable: bool,
    /// Where its name stands.
    pub(crate) place: Place,
    /// What it means.
    pub(crate) clause: Clause,
    /// The same for the machine. A relation's rule has none.
    pub(crate) plan: plan::Plan,
    /// A bit for each slot of the conclusion that its recursive premises take apart, if they all
    /// do. With those slots known, applying it leads to smaller goals.
    pub(crate) descent: Option<u64>,
}

/// A judgment or a side condition in a rule.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    /// Its production.
    pub form: Constructor,
    /// What fills each slot.
    pub slots: Vec<Pattern>,
    /// The slots that are known before it is decided.
    pub inputs: Vec<usize>,
    /// The slots that are matched against what it gives.
    pub outputs: Vec<usize>,
    /// What its `else` says.
    pub message: Option<Message>,
    /// What a lookup's second `else` says: the key is bound, but to something else.
    pub mismatch: Option<Message>,
    /// Where it is written.
    pub place: Place,
    /// What it is elaborated from.
    pub origin: Origin,
    /// How proofs show it, by its own mark or else its judgment's. A derivation still has it whole.
    pub bookkeeping: Shown,
    /// Whether it leads back to its rule's judgment with a goal that need not be smaller.
    pub(crate) may_loop: bool,
}

/// A metavariable of one rule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Metavariable {
    /// Its typeset name.
    pub name: Name,
    /// What it ranges over.
    pub sort: SortId,
}

/// A claim about a language: whenever the premises hold, so does one of the alternatives.
#[derive(Clone, Debug)]
pub struct Property {
    /// The name on its bar.
    pub name: String,
    /// What is assumed. Inputs that no earlier premise gives range over their whole sorts.
    pub(crate) premises: Vec<Claim>,
    /// The parts of the conclusion between `or`s, each a list of claims that must all hold.
    pub(crate) alternatives: Vec<Vec<Claim>>,
    /// Indexed by [`Variable`].
    pub(crate) metavariables: Vec<Metavariable>,
    /// Where its name stands.
    pub(crate) place: Place,
    /// The property as it is written, if that has derived forms.
    pub(crate) figure: Option<Box<Figure>>,
    /// The goal that its premises hold, and the same for each alternative.
    pub(crate) assumption: Clause,
    pub(crate) conclusions: Vec<Clause>,
}

/// The judgment that a command derives for a whole program.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its place in [`RuleSet::judgments`].
    pub judgment: usize,
    /// The judgment as written.
    pub(crate) claim: Claim,
    /// Indexed by [`Variable`].
    pub(crate) metavariables: Vec<Metavariable>,
    /// The metavariable that stands for the program.
    pub(crate) program: Variable,
}

impl RuleSet {
    /// Looks up a rule.
    #[inline]
    pub fn rule(&self, rule: RuleId) -> &Rule {
        &self.rules[rule.0 as usize]
    }

    /// The rules that conclude a judgment, given its place in [`RuleSet::judgments`].
    pub(crate) fn rules_of(&self, judgment: usize) -> impl Iterator<Item = &Rule> {
        self.judgments[judgment].rules.iter().map(|&id| self.rule(id))
    }

    /// The judgment whose production is `form`, if it is one's.
    #[inline]
    pub(crate) fn judgment(&self, form: Constructor) -> Option<&Judgment> {
        self.grammar.judgment(form).map(|index| &self.judgments[index])
    }

    /// Whether the loader made a rule, which then has the name of the one that it serves.
    pub(crate) fn is_auxiliary(&self, rule: &Rule) -> bool {
        self.judgments[rule.judgment].kind == Kind::Auxiliary
    }

    /// Whether the loader made a rule for a `not`: it holds where the one before it does not.
    pub(crate) fn is_negation(&self, rule: &Rule) -> bool {
        self.is_auxiliary(rule) && rule.premises.is_empty() && rule.after.len() == 1
    }

    /// The rules and equations that the files write.
    pub(crate) fn written_rules(&self) -> impl Iterator<Item = (RuleId, &Rule)> {
        (0..).map(RuleId).zip(&self.rules).filter(|(_, rule)| !self.is_auxiliary(rule))
    }

    /// Whether a premise holds only as far as tests show: it is an obligation, or negates what
    /// rests on one.
    pub(crate) fn is_assumed(&self, premise: &Claim) -> bool {
        let negates = |callee: &Judgment| {
            callee.is_tested
                && callee.kind != Kind::Declared
                && callee.rules.iter().any(|&rule| !self.rule(rule).after.is_empty())
        };
        matches!(self.grammar.condition(premise.form), Some(Condition::Tested(_)))
            || self.judgment(premise.form).is_some_and(negates)
    }

    /// The one rule of a judgment that only names an obligation, as entailment does.
    pub(crate) fn rule_of_obligation(&self, form: Constructor) -> Option<RuleId> {
        let &[id] = &self.judgment(form)?.rules[..] else { return None };
        matches!(&self.rule(id).premises[..], [only] if self.is_assumed(only)).then_some(id)
    }

    /// What `check`, `run` and each `lint` derive.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.check.iter().chain(&self.run).chain(&self.lints)
    }

    /// The sort of a whole program, if any command takes one.
    pub(crate) fn program_sort(&self) -> Option<SortId> {
        self.entries().next().map(Entry::sort)
    }

    /// Whether some sort's terms may be unification variables.
    pub(crate) fn infers(&self) -> bool {
        self.grammar.production(Constructor::VARIABLE).sort != SortId::ANY
    }

    /// The judgments that `check` can lead to.
    pub(crate) fn checked(&self) -> Vec<usize> {
        self.check.iter().flat_map(|check| self.reachable(check.judgment)).collect()
    }

    /// The judgments that deriving `root` can lead to, `root` first.
    pub fn reachable(&self, root: usize) -> Vec<usize> {
        let (mut found, mut is_found) = (vec![root], vec![false; self.judgments.len()]);
        is_found[root] = true;
        let mut next = 0;
        while let Some(&judgment) = found.get(next) {
            let premises = self.rules_of(judgment).flat_map(|rule| &rule.premises);
            for used in premises.filter_map(|premise| self.grammar.judgment_asked(premise)) {
                if !std::mem::replace(&mut is_found[used], true) {
                    found.push(used);
                }
            }
            next += 1;
        }
        found
    }
}

impl Grammar {
    /// The number of the judgment whose production is `form`, if it is one's.
    #[inline]
    pub(crate) fn judgment(&self, form: Constructor) -> Option<usize> {
        match self.role(form) {
            Role::Judgment(index) => Some(*index),
            _ => None,
        }
    }

    /// The number of the judgment that a premise asks, or by which it is tested.
    pub(crate) fn judgment_asked(&self, premise: &Claim) -> Option<usize> {
        match self.condition(premise.form) {
            Some(Condition::Tested(refuted)) => self.judgment(refuted),
            _ => self.judgment(premise.form),
        }
    }

    /// Whether `head` is the production of an operation.
    pub(crate) fn is_operation(&self, head: Constructor) -> bool {
        matches!(self.role(head), Role::Operation(_))
    }

    /// The side condition whose production is `form`, if it is one's.
    #[inline]
    pub(crate) fn condition(&self, form: Constructor) -> Option<Condition> {
        match self.role(form) {
            Role::Condition(condition) => Some(*condition),
            _ => None,
        }
    }
}

impl Judgment {
    /// Whether it has one more input than its form shows, for the metavariable after `implicit`.
    pub(crate) fn takes_implicit(&self) -> bool {
        self.inputs.last() == Some(&self.slots.len())
    }
}

impl Metavariable {
    /// The term that prints as its name.
    pub fn term<'a>(self) -> Term<'a> {
        Atom::interned(Constructor::METAVARIABLE, self.name).into()
    }
}

impl Entry {
    /// The sort of the program that it takes.
    pub(crate) fn sort(&self) -> SortId {
        self.metavariables[self.program.index()].sort
    }
}

impl Rule {
    /// A rule that gives way to none, and has no clause or plan yet.
    pub(crate) fn new(
        (name, place): (String, Place),
        judgment: usize,
        metavariables: Vec<Metavariable>,
        premises: Vec<Claim>,
        conclusion: Claim,
    ) -> Self {
        Self {
            name,
            judgment,
            premises,
            conclusion,
            metavariables,
            figure: None,
            unless: Vec::new(),
            after: Vec::new(),
            refines: Vec::new(),
            refined_by: Vec::new(),
            inserts: None,
            inserts_at: None,
            is_unreachable: false,
            place,
            clause: Clause::default(),
            plan: plan::Plan::default(),
            descent: None,
        }
    }

    /// The rules that the machine tries before it.
    pub(crate) fn tried_after(&self) -> impl Iterator<Item = RuleId> {
        self.unless.iter().chain(&self.after).chain(&self.refined_by).copied()
    }

    /// Every pattern in its conclusion and then its premises, parts included.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let claims = [&self.conclusion].into_iter().chain(&self.premises);
        claims.flat_map(|claim| &claim.slots).flat_map(Pattern::descendants)
    }
}

impl Claim {
    /// A claim with no message, whose inputs and outputs are not yet told apart.
    pub fn new(form: Constructor, slots: Vec<Pattern>, place: Place) -> Self {
        Self {
            form,
            slots,
            inputs: Vec::new(),
            outputs: Vec::new(),
            message: None,
            mismatch: None,
            place,
            origin: Origin::default(),
            may_loop: false,
            bookkeeping: Shown::Whole,
        }
    }

    /// The whole claim as one pattern.
    pub fn pattern(&self) -> Pattern {
        Pattern { shape: Shape::Node(self.form, self.slots.clone()), span: self.place.span }
    }

    /// The form and the slots that a reader is shown for it.
    pub fn written(&self) -> (Constructor, &[Pattern]) {
        match &self.origin.written {
            Some(Pattern { shape: Shape::Node(form, slots), .. }) => (*form, slots),
            _ => (self.form, &self.slots),
        }
    }

    /// Whether it stands for a connective, whose own goals and outputs mean nothing to a reader.
    pub fn is_connective(&self, grammar: &Grammar) -> bool {
        grammar.connective_of(self.written().0).is_some()
    }

    /// The patterns in its input slots.
    pub fn input_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.inputs.iter().map(|&slot| &self.slots[slot])
    }

    /// The patterns in its output slots.
    pub fn output_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.outputs.iter().map(|&slot| &self.slots[slot])
    }

    /// What it means that this premise fails.
    pub fn consequence(&self) -> Consequence {
        self.message.as_ref().map_or(Consequence::Reject, |message| message.consequence)
    }
}
