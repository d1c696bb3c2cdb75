//! Starts the walk: picks the root, and checks that it is what was asked for or could have been.
//! Any other root is checked too, though it earns nothing.

use super::faults::Fault;
use super::marker::Marker;
use super::pairing::{Content, Premise};
use super::{Grade, Target, inferences};
use crate::core::term::Term;
use crate::text::{Diagnostic, Severity};

/// What the walk from the root has come to.
pub(super) struct Root<'a> {
    pub line: usize,
    /// What was asked for, or else what the root says.
    pub question: Option<Term<'a>>,
    /// The best grade that the kernel's theorem of it allows.
    pub earned: Grade,
}

impl<'m, 'a> Marker<'m, '_, 'a> {
    /// Checks every root. The error is that two of them answer the question.
    /// Without a target, `whole` is what a root with `…` has been found to say.
    pub fn roots(
        &mut self,
        target: Option<&'m Target<'a>>,
        whole: Option<Term<'a>>,
    ) -> Result<Root<'a>, Diagnostic> {
        self.name_initial_contexts();
        let (written, mut roots) = (self.written, Vec::new());
        for &line in &written.roots {
            let claim = &written.lines[line].claim;
            let general = self.phrases.allow_general_contexts(&mut self.solver, claim);
            let asked = target.and_then(|target| match &target.general {
                Some(own) => self.phrases.instance(&mut self.solver, own, &general),
                None => Some(target.judgment.clone()),
            });
            let root = self.read(line);
            let answers = written.roots.len() > 1
                && asked.as_ref().is_some_and(|asked| self.answers(&root, asked));
            roots.push((root, asked, answers));
        }
        // An answer may start by copying the question.
        let is_copy = |(root, _, answers): &(Premise, _, bool)| {
            *answers && written.lines[root.line].is_bare()
        };
        if !roots.iter().all(is_copy) {
            roots.retain(|root| !is_copy(root));
        }
        let mut proofs = roots
            .iter()
            .filter(|(_, _, answers)| *answers)
            .map(|(root, ..)| &written.lines[root.line])
            .filter(|line| !line.premises.is_empty());
        if let Some((first, second)) = proofs.next().zip(proofs.next()) {
            let error = written.malformed(
                second.claim.span,
                "this starts a second derivation of the same judgment",
            );
            return Err(error
                .with_related(first.claim.span, "the first")
                .with_help("hand in one of them"));
        }
        let is_step = |(root, ..): &(Premise, _, _)| !matches!(root.content, Content::Condition(_));
        let main = roots
            .iter()
            .position(|(_, _, answers)| *answers)
            .or_else(|| roots.iter().position(is_step));
        let (root, asked, _) = roots.remove(main.unwrap_or(0));
        let line = root.line;
        let question = std::thread::scope(|scope| {
            let names = &*self.solver.primitives.evaluator.names;
            self.phrases.start_ahead(scope, (written, line), names);
            let question = self.root(root, target, asked.or(whole));
            self.phrases.stop_ahead();
            question
        });
        if let Some(question) = question.as_ref().filter(|_| self.is_sketch) {
            // The kernel is about to be given any term for what is still unknown.
            self.is_vague = self.solver.variables().first_unknown(question) != Ok(None);
        }
        let earned = inferences::check_all(self);
        for (stray, ..) in roots {
            let warning =
                written.malformed(written.lines[stray.line].claim.span, "no step rests on this");
            self.diagnostics.push(warning.with_severity(Severity::Warning));
            self.strays.push(stray.line);
            self.alone(stray);
        }
        inferences::check_all(self);
        Ok(Root {
            line,
            question: question.map(|question| {
                if target.is_some() { question } else { self.solver.solved(&question) }
            }),
            earned,
        })
    }

    fn answers(&mut self, root: &Premise<'a>, asked: &Term<'a>) -> bool {
        let (mark, stated) = (self.solver.mark(), root.stated(asked.head()));
        let answers = stated.is_some_and(|stated| {
            let mut pairs = stated.slots.iter().zip(asked.children());
            pairs.all(|(written, asked)| self.trial.holds(&mut self.solver, written, &asked))
        });
        self.solver.undo(&mark);
        answers
    }

    /// Checks the root and all above it, and gives the question that it is an answer to.
    fn root(
        &mut self,
        root: Premise<'a>,
        target: Option<&'m Target<'a>>,
        asked: Option<Term<'a>>,
    ) -> Option<Term<'a>> {
        let line = root.line;
        let mut stated = match &root.content {
            Content::Judgment(readings) => target
                .and_then(|target| root.stated(target.judgment.head()))
                .unwrap_or(&readings[0])
                .clone(),
            Content::Condition(_) => {
                self.blame(line, Fault::RootIsCondition);
                return asked;
            }
            Content::Unreadable => {
                self.alone(root);
                return asked;
            }
        };
        let Some(target) = target else {
            let claim = &self.written.lines[line].claim;
            if let Some(flaw) = self.phrases.flaw_of_line(&mut self.solver, claim, stated.form) {
                self.blame(line, Fault::Root(flaw));
            }
            if let Some(whole) = asked {
                let inputs = self.rules.judgment(whole.head()).map_or(&[][..], |own| &own.inputs);
                let known = |(index, slot): (usize, Term<'a>)| {
                    if inputs.contains(&index) && slot.is_ground() && slot.context().is_none() {
                        slot
                    } else {
                        Term::ERROR
                    }
                };
                self.restates(
                    &mut stated,
                    &Term::build(whole.head(), whole.children().enumerate().map(known)),
                );
            }
            self.step(&mut stated);
            return Some(stated.judgment());
        };
        if !asked.as_ref().is_some_and(|asked| self.restates(&mut stated, asked)) {
            self.blame(line, Fault::OffTarget(target));
        }
        self.step(&mut stated);
        asked
    }
}
