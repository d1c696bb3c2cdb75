//! Cuts a rule sheet down to the parts that are asked for, or that some exercises need.

use rustc_hash::FxHashSet;

use super::Sheet;
use crate::core::grammar::{Grammar, SortId};
use crate::core::rules::{Kind, RuleId, RuleSet, Shown};
use crate::language::Language;
use crate::load::removed_by;
use crate::text::{Face, Refusal, wording};

impl Sheet {
    /// Only some parts of a language's sheet. Each is `syntax`, `typing`, `evaluation`, `lint`,
    /// `properties`, the form of a judgment or the name of a rule.
    pub fn only(language: &Language, parts: &[String], ascii: bool) -> Result<Self, Refusal> {
        let (rules, mut sheet) = (language.rules(), Self::new(language, ascii));
        let has = |word: &str| parts.iter().any(|part| part == word);
        let mut kept = FxHashSet::default();
        for part in parts.iter().filter(|part| !matches!(&***part, "syntax" | "properties")) {
            let own = rules_in(rules, part);
            if own.is_empty() {
                return Err(sheet.lacks(rules, part));
            }
            kept.extend(own);
        }
        sheet.sorts.retain(|_| has("syntax"));
        sheet.retain(rules, &kept, has("properties"));
        Ok(sheet)
    }

    /// The rules that were `used`, the functions that they call, and the sorts of their metavariables.
    pub(crate) fn needed(language: &Language, used: &FxHashSet<RuleId>) -> Self {
        let (rules, mut sheet, mut kept) =
            (language.rules(), Self::new(language, false), used.clone());
        // A derivation has no steps for functions, nor for what the loader has made.
        let mut pending = Vec::from_iter(used.iter().copied());
        while let Some(id) = pending.pop() {
            let callees =
                rules.rule(id).premises.iter().filter_map(|claim| rules.judgment(claim.form));
            let unseen = callees.filter(|callee| callee.kind != Kind::Declared);
            pending.extend(unseen.flat_map(|callee| &callee.rules).filter(|&&id| kept.insert(id)));
        }
        let metavariables = kept.iter().flat_map(|&id| rules.rule(id).as_written().0);
        let sorts = with_their_parts(&rules.grammar, metavariables.map(|own| own.sort).collect());
        sheet.sorts.retain(|entry| sorts.contains(&*entry.name));
        sheet.retain(rules, &kept, false);
        for section in &mut sheet.sections {
            let Some(judgment) = section.judgment.map(|index| &rules.judgments[index]) else {
                continue;
            };
            let remark = match judgment.bookkeeping {
                _ if judgment.initial_context(&rules.grammar).is_some() => {
                    "   (needs no proof: give it the index 0)"
                }
                Shown::Nothing => "   (may be left out)",
                Shown::Line => "   (needs no proof)",
                Shown::Premises => "   (its premises may stand for it)",
                Shown::Whole => "",
            };
            section.form.push(remark, Face::Plain);
        }
        Self { title: "Rules".to_owned(), ..sheet }
    }

    fn retain(&mut self, rules: &RuleSet, kept: &FxHashSet<RuleId>, has_properties: bool) {
        self.sections.retain_mut(|section| {
            let Some(index) = section.judgment else { return has_properties };
            let own = &rules.judgments[index].rules;
            let mut is_kept = own.iter().map(|id| kept.contains(id));
            section.rules.retain(|_| is_kept.next() == Some(true));
            own.iter().any(|id| kept.contains(id))
        });
    }

    fn lacks(&self, rules: &RuleSet, part: &str) -> Refusal {
        let words = ["typing", "evaluation", "lint"].into_iter();
        let words = words.filter(|word| !rules_in(rules, word).is_empty());
        let form = self.sections.iter().find(|section| section.judgment.is_some());
        let form =
            form.and_then(|section| section.form.text().split("   ").next()).unwrap_or_default();
        let choices = ["syntax"].into_iter().chain(words).map(wording::quoted);
        let others = [format!("a judgment such as `{form}`"), "a rule's name".to_owned()];
        let (name, part) = (&rules.name, wording::quoted(part));
        format!("{name} has no part {part}; give {}", wording::list(choices.chain(others), "or"))
            .into()
    }
}

/// The names of some sorts, and of all that their alternatives mention.
fn with_their_parts(grammar: &Grammar, mut pending: Vec<SortId>) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    while let Some(sort) = pending.pop().map(|id| grammar.sort(id)) {
        if names.insert(&*sort.name) {
            let own = sort.productions.iter().map(|&head| grammar.production(head));
            pending.extend(own.flat_map(|production| &production.slots).chain(&sort.includes));
        }
    }
    names
}

fn rules_in(rules: &RuleSet, part: &str) -> Vec<RuleId> {
    let roots: Vec<usize> = match part {
        "typing" => rules.check.iter().map(|entry| entry.judgment).collect(),
        "lint" => rules.lints.iter().map(|entry| entry.judgment).collect(),
        "evaluation" => {
            let run = rules.run.as_ref().map(|entry| entry.judgment);
            Vec::from_iter(run.or_else(|| Some(rules.followed()?.judgment)))
        }
        _ => {
            let forms = removed_by(&rules.grammar, &format!("judgment {part}"));
            let own = forms
                .into_iter()
                .filter_map(|form| rules.judgment(form))
                .flat_map(|own| &own.rules);
            let named = rules.written_rules().filter(|(_, rule)| rule.name == part);
            return own.copied().chain(named.map(|(id, _)| id)).collect();
        }
    };
    let judgments = roots.into_iter().flat_map(|root| rules.reachable(root));
    judgments.flat_map(|index| rules.judgments[index].rules.clone()).collect()
}
