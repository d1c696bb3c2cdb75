//! Names a proof's contexts before any line is printed, where the order of printing would not do.

use super::{Above, Proof};

impl Proof<'_, '_> {
    /// Gives the index 0 to each context that a line of bookkeeping makes from nothing.
    pub(super) fn name_initial_contexts(&mut self) {
        for line in self.lines().filter(|&line| self.lines[line].proof == Above::Nothing) {
            let (step, grammar) = (self.step(line), &self.rules.grammar);
            let sort =
                self.rules.judgment(step.form()).and_then(|own| own.initial_context(grammar));
            if let Some((sort, context)) = sort.zip(step.slots()[0].context()) {
                self.naming.name_initial(sort, context);
            }
        }
    }

    /// Names contexts in the order in which they were made: inputs on the way up, outputs on the
    /// way down. Where no judgment gives one, that is the order in which they are printed.
    pub(super) fn name_contexts(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for line in 0..=self.lines.len() {
            while let Some(done) = open.pop_if(|&mut last| self.lines[last].end as usize <= line) {
                self.name_contexts_of(done, true);
            }
            if line < self.lines.len() && self.name_contexts_of(line, false) {
                open.push(line);
            }
        }
    }

    /// Names the contexts among a line's outputs, or else its inputs. Says whether it has others.
    fn name_contexts_of(&mut self, line: usize, outputs: bool) -> bool {
        let (step, mut others) = (self.step(line), false);
        let terms = self.blanked.get(line).map_or(step.slots(), Vec::as_slice);
        let gives = self.rules.judgment(step.form()).map_or(&[][..], |judgment| &judgment.outputs);
        self.naming.line = line;
        for (slot, context) in
            terms.iter().enumerate().filter_map(|(slot, term)| Some((slot, term.context()?)))
        {
            if gives.contains(&slot) == outputs {
                self.naming.context(context);
            } else {
                others = true;
            }
        }
        others
    }
}
