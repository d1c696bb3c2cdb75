//! Starts the walk: checks that the root is what was asked for, or could have been.

use super::Target;
use super::faults::Fault;
use super::marker::Marker;
use super::pairing::Content;

impl<'m, 'a> Marker<'m, '_, 'a> {
    pub fn root(&mut self, target: Option<&'m Target<'a>>) {
        let claim = &self.written.lines[0].claim;
        let general = self.phrases.allow_general_contexts(&mut self.solver, claim);
        self.name_initial_contexts();
        let root = self.read(0);
        let mut stated = match &root.content {
            Content::Judgment(readings) => target
                .and_then(|target| root.stated(target.judgment.head()))
                .unwrap_or(&readings[0])
                .clone(),
            Content::Condition(_) => return self.blame(0, Fault::RootIsCondition),
            Content::Unreadable => return self.alone(root),
        };
        if let Some(target) = target {
            let judgment = match &target.general {
                Some(own) => self.phrases.instance(&mut self.solver, own, &general),
                None => Some(target.judgment.clone()),
            };
            if !judgment.is_some_and(|judgment| self.restates(&mut stated, &judgment)) {
                self.blame(0, Fault::OffTarget(target));
            }
        } else if let Some(flaw) = self.phrases.flaw_of_line(&mut self.solver, claim, stated.form) {
            self.blame(0, Fault::Root(flaw));
        }
        self.step(stated);
    }
}
