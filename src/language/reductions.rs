//! Picks the relation that a trace follows.

use crate::core::rules::{Reduction, RuleSet};
use crate::language::Language;
use crate::text::wording::{self, quoted};
use crate::text::{Diagnostic, symbols};

impl Language {
    /// The reduction that has this arrow or a rule of this name, or else the one that takes single
    /// steps of whole programs.
    pub(crate) fn reduction(&self, name: Option<&str>) -> Result<Reduction, Diagnostic> {
        let rules = self.rules();
        let all = (0..rules.judgments.len()).filter_map(|index| Reduction::of(rules, index));
        let all: Vec<Reduction> = all.collect();
        let mut found = match name {
            Some(name) => all.iter().filter(|own| is_named(rules, own, name)).cloned().collect(),
            None => outermost(rules),
        };
        if found.len() == 1 {
            return Ok(found.remove(0));
        }
        let lacks = match name {
            _ if all.is_empty() => "relation from a term to a term".to_owned(),
            Some(name) if found.is_empty() => format!("relation {} to follow", quoted(name)),
            _ if found.is_empty() => "relation that takes one step at a time".to_owned(),
            _ => "single relation to follow".to_owned(),
        };
        let choices = if found.is_empty() { &all } else { &found };
        let forms = choices.iter().map(|own| quoted(&rules.grammar.shape(own.form)));
        Err(self.lacks(&lacks).with_help(match choices.is_empty() {
            true => "declare one, as in `relation t ⟶ t′   gives t′`".to_owned(),
            false => format!(
                "give `--relation` the arrow of {}, or the name of one of its rules",
                wording::list(forms, "or")
            ),
        }))
    }
}

impl RuleSet {
    /// The reduction that runs programs, if there is no `run` line and the file makes one plain.
    pub(crate) fn followed(&self) -> Option<Reduction> {
        let mut found = self.run.is_none().then(|| outermost(self))?;
        found.pop().filter(|_| found.is_empty())
    }

    /// Which output of `check` is the program as a reduction takes it, as the `M` of
    /// `∅ ⊢ e ⇝ M : A`. A type may be of that sort too, and is never it.
    pub(crate) fn elaboration(&self, reduction: &Reduction) -> Option<usize> {
        let (grammar, check) = (&self.grammar, self.check.as_ref()?);
        if self
            .run
            .as_ref()
            .is_some_and(|run| !self.reachable(run.judgment).contains(&check.judgment))
        {
            return None;
        }
        let (form, target) = (grammar.production(check.claim.form), reduction.sort(grammar));
        let outputs = &self.judgments[check.judgment].outputs;
        let follows = |output: usize, signs: &[&str]| {
            let mut places =
                (0..form.parts.len()).filter(|&at| form.parts[at].symbol.slot().is_some());
            let before = places.nth(outputs[output]).and_then(|place| place.checked_sub(1));
            let token = before.and_then(|place| form.parts[place].symbol.token());
            token.is_some_and(|token| signs.contains(&&*grammar.token(token).text))
        };
        let mut found = Vec::from_iter(0..outputs.len());
        found.retain(|&output| {
            let sort = form.slots[outputs[output]];
            match follows(output, &["⇝", "↝", "⤳", "~>"]) {
                true => grammar.is_subsort(sort, target),
                false => sort == target && check.sort() != target && !follows(output, &[":"]),
            }
        });
        found.pop().filter(|_| found.is_empty())
    }

    /// What `soundness` follows. It holds a file that states properties to those alone.
    pub(crate) fn followed_in_tests(&self) -> Option<Reduction> {
        self.properties.is_empty().then(|| self.followed())?
    }

    /// The judgment that `soundness` runs programs by.
    pub(crate) fn tested_run(&self) -> Option<usize> {
        let run = self.run.as_ref().map(|run| run.judgment);
        run.or_else(|| Some(self.followed_in_tests()?.judgment))
    }
}

fn is_named(rules: &RuleSet, reduction: &Reduction, name: &str) -> bool {
    let grammar = &rules.grammar;
    let parts = &grammar.production(reduction.form).parts[reduction.arrow.clone()];
    let arrow: String =
        parts.iter().filter_map(|part| Some(&*grammar.token(part.symbol.token()?).text)).collect();
    let keyed = |text: &str| -> String {
        let spelt = |letter: char| {
            symbols::spelling(letter.encode_utf8(&mut [0; 4])).map_or(letter.into(), str::to_owned)
        };
        text.chars().filter(|letter| !letter.is_whitespace()).map(spelt).collect()
    };
    [arrow, grammar.shape(reduction.form)].iter().any(|own| keyed(own) == keyed(name))
        || rules.rules_of(reduction.judgment).any(|rule| rule.name == name)
}

/// The one-step reductions that serve no other, as `⇝` serves `E[t] ⟶ E[t′]`.
fn outermost(rules: &RuleSet) -> Vec<Reduction> {
    let checks = |own: &Reduction| {
        rules.check.iter().chain(&rules.lints).any(|entry| entry.judgment == own.judgment)
    };
    let mut found = Vec::from_iter(Reduction::one_step(rules).into_iter().flatten());
    found.retain(|own| !checks(own));
    if let Some(program) = rules.program_sort() {
        let takes = |own: &Reduction| own.takes(&rules.grammar, program);
        found.retain(|own| takes(own) || rules.elaboration(own).is_some());
        prefer(&mut found, takes);
        // Steps of a whole program would repeat its class table on every line.
        prefer(&mut found, |own| own.parts_of(&rules.grammar, program).is_some());
    }
    let uses = |outer: usize, inner: usize| rules.reachable(outer).contains(&inner);
    if let Some(run) = &rules.run {
        prefer(&mut found, |own| uses(run.judgment, own.judgment));
    }
    let serves = |own: &Reduction, other: &Reduction| {
        uses(other.judgment, own.judgment) && !uses(own.judgment, other.judgment)
    };
    found.iter().filter(|own| !found.iter().any(|other| serves(own, other))).cloned().collect()
}

/// Keeps only those that pass a test, if any does.
fn prefer(found: &mut Vec<Reduction>, test: impl Fn(&Reduction) -> bool) {
    if found.iter().any(&test) {
        found.retain(test);
    }
}
