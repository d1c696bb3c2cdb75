//! Finds the rules that are in force at the end of a chain of files, and reads their bars.

use rustc_hash::FxHashMap;

use super::file::{RuleFile, RuleText};
use super::rules::CODE;
use super::{fault, mistakes, spellings, suggest, syntax};
use crate::grammar::Grammar;
use crate::rules::{Judgment, RuleId};
use crate::term::Names;
use crate::text::{Diagnostic, symbols};

/// A rule's text, with its file and the words on its bar.
pub(super) struct Written<'w, 's> {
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
) -> Result<Vec<Written<'w, 's>>, Diagnostic> {
    let mut all: Vec<Written> = Vec::new();
    for (index, file) in files.iter().enumerate() {
        for removal in file.lines("remove") {
            let rules: Vec<&str> = removal.split([',', ' ']).filter(|it| !it.is_empty()).collect();
            if rules.iter().all(|name| all.iter().any(|it| it.name == *name)) {
                all.retain(|it| !rules.contains(&it.name));
            } else if !syntax::removed_by(grammar, removal)
                .iter()
                .any(|&it| grammar.production(it).removed)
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
                return Err(suggest(error, removal, all.iter().map(|it| it.name)));
            }
        }
        let mut places: FxHashMap<&str, usize> = all.iter().map(|it| it.name).zip(0..).collect();
        for text in &file.rules {
            let written = Written::new(file, text)?;
            match *places.entry(written.name).or_insert(all.len()) {
                new if new == all.len() => all.push(written),
                old if std::ptr::eq(all[old].file, file) => {
                    let error = fault(
                        CODE,
                        &file.place(written.name),
                        format!("two rules are named {}", written.name),
                    );
                    return Err(error
                        .with_related(file.source.span_of(all[old].name), "the first")
                        .with_help("rename one"));
                }
                old => all[old] = written,
            }
        }
    }
    Ok(all)
}

impl<'w, 's> Written<'w, 's> {
    fn new(file: &'w RuleFile<'s>, text: &'w RuleText<'s>) -> Result<Self, Diagnostic> {
        let (name, rest) = symbols::first_word(text.label);
        let name = [['(', ')'], ['[', ']']]
            .iter()
            .find_map(|it| name.strip_prefix(it[0])?.strip_suffix(it[1]))
            .unwrap_or(name);
        let (mut keyword, mut options) = (None, Vec::new());
        for word in
            rest.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty())
        {
            match (word, keyword) {
                ("unless" | "after" | "refines" | "inserts", _) => keyword = Some(word),
                ("at", Some("inserts")) => keyword = Some(word),
                (_, Some(keyword)) => options.push((keyword, word)),
                (_, None) => {
                    let error = fault(
                        CODE,
                        &file.place(word),
                        format!(
                            "expected `unless`, `after`, `refines` or `inserts`, found `{word}`"
                        ),
                    );
                    return Err(error.with_help(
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
        let Some(&(_, word)) = self.options.iter().find(|it| it.0 == "at") else { return Ok(None) };
        let name = grammar.metavariable(word).and_then(|it| names.get(it.1));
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
        for &(_, name) in self.options.iter().filter(|it| it.0 == keyword) {
            let existed = || {
                files
                    .iter()
                    .flat_map(|file| &file.rules)
                    .any(|it| symbols::first_word(it.label).0 == name)
            };
            match ids.get(name) {
                Some(&id) => found.push(id),
                None if existed() => {}
                None => {
                    return Err(suggest(
                        fault(CODE, &self.file.place(name), format!("no rule is named {name}")),
                        name,
                        ids.keys().copied(),
                    ));
                }
            }
        }
        Ok(found)
    }
}
