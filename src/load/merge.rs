//! Finds the rules that are in force at the end of a chain of files, and reads their bars.

use rustc_hash::FxHashMap;

use super::file::{RuleFile, RuleText};
use super::rules::CODE;
use super::{fault, mistakes, spellings, suggest, syntax};
use crate::core::grammar::Grammar;
use crate::core::rules::{Judgment, RuleId};
use crate::core::term::Names;
use crate::text::{Diagnostic, symbols};

/// A rule's text, with its file and the words on its bar.
pub(super) struct RuleSource<'w, 's> {
    pub file: &'w RuleFile<'s>,
    pub text: &'w RuleText<'s>,
    pub name: &'s str,
    /// Each word after `unless`, `after`, `refines`, `inserts` or its `at`, with that keyword.
    pub options: Vec<(&'s str, &'s str)>,
}

/// The rules in force: a later file's rule takes the place of the one with its name.
pub(super) fn merge<'w, 's>(
    grammar: &Grammar,
    files: &'w [RuleFile<'s>],
) -> Result<Vec<RuleSource<'w, 's>>, Diagnostic> {
    let mut all: Vec<RuleSource> = Vec::new();
    for (index, file) in files.iter().enumerate() {
        for removal in file.lines("remove") {
            let rules: Vec<&str> =
                removal.split([',', ' ']).filter(|name| !name.is_empty()).collect();
            if rules.iter().all(|name| all.iter().any(|rule| rule.name == *name)) {
                all.retain(|rule| !rules.contains(&rule.name));
            } else if !syntax::removed_by(grammar, removal)
                .iter()
                .any(|&head| grammar.production(head).removed)
                && !files[..index].iter().any(|earlier| {
                    spellings::declares(grammar, earlier, removal)
                        || mistakes::declares(earlier, removal)
                })
            {
                let error =
                    fault("remove", &file.place(removal), "no file that this one extends has this")
                        .with_note(
                            "`remove` takes rule names, a production or its `@Label`, a spelling, \
                             a mistake, or `judgment` and a form",
                        );
                return Err(suggest(error, removal, all.iter().map(|rule| rule.name)));
            }
        }
        let mut places: FxHashMap<&str, usize> =
            all.iter().map(|rule| rule.name).zip(0..).collect();
        for text in &file.rules {
            let written = RuleSource::new(file, text)?;
            match *places.entry(written.name).or_insert(all.len()) {
                new if new == all.len() => all.push(written),
                old if std::ptr::eq(all[old].file, file) => {
                    let message = format!("two rules are named {}", written.name);
                    return Err(fault(CODE, &file.place(written.name), message)
                        .with_related(file.source.span_of(all[old].name), "the first")
                        .with_help("rename one"));
                }
                old => all[old] = written,
            }
        }
    }
    Ok(all)
}

impl<'w, 's> RuleSource<'w, 's> {
    fn new(file: &'w RuleFile<'s>, text: &'w RuleText<'s>) -> Result<Self, Diagnostic> {
        let (name, rest) = symbols::first_word(text.label);
        let name = symbols::unbracketed(name);
        let (mut keyword, mut options) = (None, Vec::new());
        for word in rest
            .split(|character: char| character == ',' || character.is_whitespace())
            .filter(|word| !word.is_empty())
        {
            match (word, keyword) {
                ("unless" | "after" | "refines" | "inserts", _) => keyword = Some(word),
                ("unreachable", None) => options.push((word, word)),
                ("at", Some("inserts")) => keyword = Some(word),
                (_, Some(keyword)) => options.push((keyword, word)),
                (_, None) => {
                    let message = format!(
                        "expected `unless`, `after`, `refines` or `inserts`, found `{word}`"
                    );
                    return Err(fault(CODE, &file.place(word), message).with_help(
                        "a rule's name is one word, and each rule has lines of its own",
                    ));
                }
            }
        }
        Ok(Self { file, text, name, options })
    }

    /// The slot that `inserts … at` names, by its metavariable in the judgment's declaration.
    pub fn slot_named(
        &self,
        grammar: &Grammar,
        names: &Names,
        judgment: &Judgment,
    ) -> Result<Option<usize>, Diagnostic> {
        let Some(&(_, word)) = self.options.iter().find(|&&(keyword, _)| keyword == "at") else {
            return Ok(None);
        };
        let name = grammar.metavariable(word).and_then(|(_, name)| names.get(name));
        let slot = judgment.inputs.iter().find(|&&slot| Some(judgment.slots[slot]) == name);
        slot.map(|&slot| Some(slot)).ok_or_else(|| {
            fault(CODE, &self.file.place(word), format!("the judgment has no input `{word}`"))
                .with_help("name a slot as the `judgment` line does")
        })
    }

    /// The rules named after `keyword`. One that an extension has removed no longer matters.
    pub fn rules_named(
        &self,
        keyword: &str,
        ids: &FxHashMap<&str, RuleId>,
        files: &[RuleFile<'_>],
    ) -> Result<Vec<RuleId>, Diagnostic> {
        let mut found = Vec::new();
        for &(_, name) in self.options.iter().filter(|&&(own, _)| own == keyword) {
            let mut rules = files.iter().flat_map(|file| &file.rules);
            match ids.get(name) {
                Some(&id) => found.push(id),
                None if rules.any(|rule| symbols::first_word(rule.label).0 == name) => {}
                None => {
                    let message = format!("no rule is named {name}");
                    let error = fault(CODE, &self.file.place(name), message);
                    return Err(suggest(error, name, ids.keys().copied()));
                }
            }
        }
        Ok(found)
    }
}
