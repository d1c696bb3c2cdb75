//! Arranges steps that are listed one under the other: by the numbers that they cite, or else by
//! how many premises their rules have.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::rows::Listed;
use crate::core::rules::RuleId;
use crate::marking::written::{Reason, Text};
use crate::text::Diagnostic;

impl Reader<'_, '_> {
    pub fn arrange_by_numbers(&mut self, listed: &[Listed<'_>]) -> Result<(), Diagnostic> {
        let mut numbered: FxHashMap<u32, (Text, usize)> = FxHashMap::default();
        for (label, line) in listed.iter().filter_map(|step| Some((step.number?, step.line))) {
            let number = self.clues.labels.number(label.words);
            let first = number.and_then(|number| numbered.insert(number, (label, line)));
            if let Some((first, _)) = first {
                let message = format!("two steps have the number {}", label.words);
                return Err(self
                    .transcript
                    .malformed(label.span, message)
                    .with_related(first.span, "the first"));
            }
        }
        for step in listed {
            for citation in &step.cited {
                let numbers = self
                    .clues
                    .labels
                    .cited(citation.words)
                    .into_iter()
                    .flatten()
                    .take(listed.len());
                let premises = numbers.filter_map(|number| Some(numbered.get(&number)?.1));
                let own = &mut self.transcript.lines[step.line].premises;
                let before = own.len();
                own.extend(premises);
                // It costs the step that cites it, and not the whole answer.
                if own.len() == before {
                    let message = format!("no step has the number {}", citation.words);
                    let fault = self.transcript.malformed(citation.span, message).with_help(
                        "a sentence that cannot be read is no step: write it as `JUDGMENT by RULE`",
                    );
                    self.transcript.faults.push(fault);
                    self.transcript.within_limit(self.transcript.faults.len(), citation.span)?;
                }
            }
        }
        // Of two roots that are alike, the one that ends the argument comes first.
        let mut pieces: Vec<usize> = listed.iter().map(|step| step.line).collect();
        if listed.first().is_some_and(|first| first.cited.is_empty()) {
            self.cite_nearest(listed);
            pieces.reverse();
        }
        pieces.into_iter().for_each(|line| self.add_piece(line));
        Ok(())
    }

    /// A step that names its rule and cites nothing rests on the last steps that no other cites.
    fn cite_nearest(&mut self, listed: &[Listed<'_>]) {
        let premises = listed.iter().flat_map(|step| &self.transcript.lines[step.line].premises);
        let (is_cited, mut free) = (FxHashSet::from_iter(premises.copied()), Vec::new());
        for step in listed {
            let own = &self.transcript.lines[step.line];
            if let (Reason::Rule(name), []) = (own.reason, &step.cited[..]) {
                let start = free.len().saturating_sub(self.premise_counts(name.words).0);
                self.transcript.lines[step.line].premises.extend(free.drain(start..));
            }
            let claim = self.transcript.lines[step.line].claim.words;
            if !is_cited.contains(&step.line) && self.clues.has_sign(claim) {
                free.push(step.line);
            }
        }
    }

    /// The steps come each after its premises, or each before them.
    pub fn arrange_by_rules(&mut self, listed: &[Listed<'_>]) -> Result<(), Diagnostic> {
        // Each line, with how many judgments and side conditions it takes unless it is a condition.
        let (mut steps, mut unnamed) = (Vec::new(), Vec::new());
        for &Listed { line, .. } in listed {
            let (claim, reason) =
                (self.transcript.lines[line].claim, self.transcript.lines[line].reason);
            match reason {
                _ if self.clues.is_condition(claim.words) => steps.push((line, None)),
                Reason::Rule(name) => steps.push((line, Some(self.premise_counts(name.words)))),
                Reason::Hole(_) => steps.push((line, Some((0, 0)))),
                Reason::None | Reason::Subderivation(_) => unnamed.push(line),
            }
        }
        // In a list where each step follows its premises, one line is left over: the root.
        let judgments = steps.iter().filter_map(|(_, counts)| Some(counts.as_ref()?.0));
        let is_even =
            unnamed.is_empty() && judgments.clone().count() == judgments.sum::<usize>() + 1;
        let mut lines = Vec::from_iter(listed.iter().map(|step| step.line));
        // A list that starts at its root ends with an axiom, or without names with its shorter line.
        let length = |step: Option<&Listed>| {
            step.map(|own| self.transcript.lines[own.line].claim.words.len())
        };
        let mut counts = steps.iter().filter_map(|(_, counts)| Some(counts.as_ref()?.0));
        let is_downward = match (counts.next(), counts.next_back().unwrap_or(0)) {
            (Some(first), last) if unnamed.len() <= steps.len() => first > 0 && last == 0,
            _ => length(listed.first()) > length(listed.last()),
        };
        if is_downward {
            lines.reverse();
        }
        if !is_even && self.arrange_by_subjects(&lines) {
            return Ok(());
        }
        if let [_, _, .., last] | [_, last] = unnamed[..]
            && unnamed.len() > steps.len()
        {
            let span = self.transcript.lines[last].claim.span;
            let error =
                self.transcript.malformed(span, "nothing says which of these steps rests on which");
            return Err(error.with_help(
                "indent each premise under its conclusion, or number the steps and cite them: \
                 `3. JUDGMENT by RULE 1, 2`",
            ));
        }
        if is_downward {
            steps.reverse();
        }
        let mut free: Vec<(usize, bool)> = Vec::new();
        for (line, counts) in steps {
            let (mut judgments, mut conditions) = counts.unwrap_or_default();
            let premises = &mut self.transcript.lines[line].premises;
            while let Some((premise, is_step)) =
                free.pop_if(|(_, is_step)| judgments > 0 || !*is_step && conditions > 0)
            {
                let left = if is_step { &mut judgments } else { &mut conditions };
                *left = left.saturating_sub(1);
                premises.push(premise);
            }
            if !is_downward {
                premises.reverse();
            }
            free.push((line, counts.is_some()));
        }
        free.into_iter()
            .rev()
            .map(|(line, _)| line)
            .chain(unnamed)
            .for_each(|line| self.add_piece(line));
        Ok(())
    }

    /// How many judgments and side conditions the rule of this name has among its premises.
    fn premise_counts(&self, name: &str) -> (usize, usize) {
        let (rules, names) = (self.clues.language.rules(), &self.clues.rule_names);
        let shortened = || {
            let all: Vec<RuleId> = rules.written_rules().map(|(id, _)| id).collect();
            names.shortened(name, &all).first().copied()
        };
        let premises =
            names.whole(name).or_else(shortened).map_or(&[][..], |rule| &rules.rule(rule).premises);
        let judgments = premises.iter().filter(|claim| claim.needs_line(rules)).count();
        (judgments, premises.len() - judgments)
    }
}
