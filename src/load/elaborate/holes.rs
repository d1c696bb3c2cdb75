//! `E[t]` is a premise of one of two auxiliary judgments, each with a rule for each frame of `E`.
//!
//! Where it is matched, a relation takes a term and gives each `E` and `t` that make it. Where it is
//! built, a judgment takes `E` and `t` and gives the term. A context is a term of its own sort's
//! productions, with the outermost frame at its root.

use super::Elaborator;
use crate::core::grammar::{Derived, Frame, Pattern, Role, Shape, SortId};
use crate::core::rules::Claim;
use crate::core::term::Constructor;
use crate::load::AS_RELATION;
use crate::text::Diagnostic;

/// The auxiliary judgments for one use of `E[t]`.
struct Family {
    /// Whether they take terms apart.
    splits: bool,
    written: Pattern,
    forms: Vec<(Position, Constructor)>,
}

/// What one judgment of a [`Family`] is about.
#[derive(Clone, PartialEq)]
struct Position {
    context: SortId,
    whole: SortId,
    hole: SortId,
    /// What the hole must hold. Without it, each level of a term would give all the levels below.
    focus: Option<Pattern>,
}

impl Elaborator<'_, '_> {
    /// Adds the premise that a context with a phrase in its hole is `term`.
    pub(super) fn plug(
        &mut self,
        mut slots: Vec<Pattern>,
        term: Pattern,
        written: Pattern,
    ) -> Result<(), Diagnostic> {
        let form = self.plugging(&written)?;
        slots.push(term);
        self.push(self.hidden(form, slots, written));
        Ok(())
    }

    /// Adds the premise that finds each way in which `term` is `written`.
    pub(super) fn split(&mut self, written: Pattern, term: Pattern) -> Result<(), Diagnostic> {
        if !self.is_relation {
            let message = "a term may split into a context and a phrase in several ways, and only a \
                           relation can choose";
            let error = Diagnostic::error("context", &self.place.source, written.span, message);
            return Err(error.with_help(AS_RELATION));
        }
        // A goal or a written derivation may have `E[t]` where no rule builds one.
        self.plugging(&written)?;
        let (mut parts, mut deferred) = (written.children().to_vec(), Vec::new());
        parts.iter_mut().for_each(|part| self.open(part, &mut deferred));
        let focus = Some(self.outline(&parts[1]));
        let position = Position { focus, ..self.position_of(&written) };
        let family = &mut Family { splits: true, written: written.clone(), forms: Vec::new() };
        let form = self.judgment_for(family, position)?;
        parts.insert(0, term.clone());
        let equation = self.node(self.grammar().equation(), vec![term, written]);
        self.push(self.hidden(form, parts, equation));
        self.take_apart(deferred)
    }

    /// The judgment that builds a phrase of this notation, which all rules share.
    fn plugging(&mut self, written: &Pattern) -> Result<Constructor, Diagnostic> {
        if let Some(Derived::Plug(Some(judgment))) = self.grammar().derived(written) {
            return Ok(self.definitions.judgments[judgment].form);
        }
        let family = &mut Family { splits: false, written: written.clone(), forms: Vec::new() };
        let form = self.judgment_for(family, self.position_of(written))?;
        let role = Role::Derived(Derived::Plug(self.grammar().judgment(form)));
        self.definitions.grammar.productions[notation(written).index()].role = role;
        Ok(form)
    }

    fn position_of(&self, written: &Pattern) -> Position {
        let own = self.grammar().production(notation(written));
        Position { context: own.slots[0], whole: own.sort, hole: own.slots[1], focus: None }
    }

    /// A pattern's constructors, over new metavariables.
    fn outline(&mut self, pattern: &Pattern) -> Pattern {
        match &pattern.shape {
            Shape::Node(head, children) if !self.grammar().is_operation(*head) => {
                let children = children.iter().map(|child| self.outline(child)).collect();
                self.node(*head, children)
            }
            _ => self.stand_in(pattern),
        }
    }

    fn judgment_for(
        &mut self,
        family: &mut Family,
        at: Position,
    ) -> Result<Constructor, Diagnostic> {
        if let Some(&(_, form)) = family.forms.iter().find(|(known, _)| *known == at) {
            return Ok(form);
        }
        let slots = family.order([at.whole, at.context, at.hole].map(|sort| self.variable(sort)));
        let (inputs, outputs) = slots.split_at(if family.splits { 1 } else { 2 });
        let form = self.judgment(inputs, outputs, family.splits)?;
        family.forms.push((at.clone(), form));
        for own in self.grammar().forms(at.context).collect::<Vec<_>>() {
            self.frame_rule(family, &at, own)?;
        }
        Ok(form)
    }

    /// Adds the rule for one alternative of a context.
    fn frame_rule(
        &mut self,
        family: &mut Family,
        at: &Position,
        form: Constructor,
    ) -> Result<(), Diagnostic> {
        let own = self.grammar().production(form).clone();
        let Some(frame) = own.frame else { return Ok(()) };
        let mut children = Vec::from_iter(own.slots.iter().map(|&sort| self.variable(sort)));
        let context = self.node(self.grammar().widened(form), children.clone());
        let (sort, is_innermost) = match frame {
            Frame::Hole => (at.whole, true),
            Frame::Composition => (at.whole, false),
            Frame::Around(head, slot) => {
                let slots = &self.grammar().production(head).slots;
                (slots[slot], slots.len() > children.len())
            }
        };
        let (mut inner, mut focus) = (self.variable(sort), self.variable(at.hole));
        let mut premises = Vec::new();
        if is_innermost {
            if !self.grammar().is_subsort(sort, at.hole) {
                return Ok(());
            }
            inner = at.focus.clone().unwrap_or(inner);
            focus = inner.clone();
        } else {
            let slot = if let Frame::Around(_, slot) = frame { slot } else { 1 };
            let position = Position { context: own.slots[slot], whole: sort, ..at.clone() };
            let slots = [inner.clone(), children.remove(slot), focus.clone()];
            premises.push(self.part_claim(family, position, slots)?);
        }
        let whole = match frame {
            Frame::Hole => inner,
            Frame::Around(head, slot) => {
                children.insert(slot, inner);
                self.node(head, children)
            }
            Frame::Composition => {
                let outer =
                    Position { context: own.slots[0], whole: sort, hole: sort, focus: None };
                let whole = self.variable(sort);
                let premise =
                    self.part_claim(family, outer, [whole.clone(), children.remove(0), inner])?;
                premises.insert(usize::from(!family.splits), premise);
                whole
            }
        };
        let conclusion = self.part_claim(family, at.clone(), [whole, context, focus])?;
        self.add_rule(premises, conclusion).map(drop)
    }

    /// The claim that a term is a context with a phrase in its hole.
    fn part_claim(
        &mut self,
        family: &mut Family,
        at: Position,
        slots: [Pattern; 3],
    ) -> Result<Claim, Diagnostic> {
        let form = self.judgment_for(family, at)?;
        let plugged = self.node(notation(&family.written), slots[1..].to_vec());
        let written = self.node(self.grammar().equation(), vec![slots[0].clone(), plugged]);
        Ok(self.hidden(form, family.order(slots), written))
    }
}

impl Family {
    /// A term, its context and what is in the hole, with the inputs first.
    fn order(&self, [whole, context, focus]: [Pattern; 3]) -> Vec<Pattern> {
        if self.splits { vec![whole, context, focus] } else { vec![context, focus, whole] }
    }
}

fn notation(written: &Pattern) -> Constructor {
    written.head().unwrap_or(Constructor::ERROR)
}
