//! Declares the sorts of a `syntax` section, and checks each when the grammar is whole.

use super::{CODE, within_limits};
use crate::core::grammar::{Grammar, Place, SortId, SortKind};
use crate::load::file::RuleFile;
use crate::load::{fault, words};
use crate::text::{Diagnostic, symbols};

/// A sort, its first line, and its alternatives.
type Declared<'s> = (SortId, &'s str, Vec<&'s str>);

/// Declares the sorts of a file, so that its productions can mention them in any order.
pub(super) fn declare_sorts<'s>(
    grammar: &mut Grammar,
    file: &RuleFile<'s>,
) -> Result<Vec<Declared<'s>>, Diagnostic> {
    let mut entries: Vec<Declared> = Vec::new();
    for line in file.lines("syntax") {
        let mut alternatives = line;
        if let Some((head, rest)) = line.split_once("::=").filter(|_| !line.starts_with('|')) {
            let sort = declare_sort(grammar, head.trim(), &file.place(line))?;
            entries.push((sort, line, Vec::new()));
            within_limits(grammar, &file.place(line))?;
            alternatives = rest;
        }
        let Some((_, _, listed)) =
            entries.last_mut().filter(|_| alternatives.len() < line.len() || line.starts_with('|'))
        else {
            let message = "this line of `syntax` starts no sort and goes on with none";
            return Err(fault(CODE, &file.place(line), message).with_help(
                "write a sort as `expression e ::= …`, and start each further line with `|`",
            ));
        };
        let is_written = |text: &&str| !matches!(*text, "" | "..." | "…");
        listed.extend(words::split(alternatives, "|").into_iter().filter(is_written));
    }
    Ok(entries)
}

/// The parts of `expression e` or `name x, y`. There is one root at least.
pub(crate) fn name_and_roots(head: &str) -> (Option<&str>, Vec<&str>) {
    let (first, others) = head.split_once(',').unwrap_or((head, ""));
    let (name, root) = first
        .trim()
        .rsplit_once(symbols::is_blank)
        .map_or((None, first.trim()), |(name, root)| (Some(name.trim()), root));
    let others = others.split(',').map(str::trim).filter(|other| !other.is_empty());
    (name, [root].into_iter().chain(others).collect())
}

/// Declares the sort of what stands before `::=`. A sort that is known gains the roots.
pub(crate) fn declare_sort(
    grammar: &mut Grammar,
    head: &str,
    place: &Place,
) -> Result<SortId, Diagnostic> {
    let (name, roots) = name_and_roots(head);
    let root = roots[0];
    let by_name = grammar
        .declared_sorts()
        .find(|&sort| grammar.is_named(sort) && Some(grammar.sort(sort).name.as_str()) == name);
    let known = by_name.or_else(|| {
        grammar.sort_of(root).filter(|_| name.is_none() && grammar.indexed(root).is_none())
    });
    let sort = known
        .unwrap_or_else(|| grammar.add_sort(name.unwrap_or(root), Vec::new(), SortKind::Phrases));
    for written in roots {
        let (root, suffix) = symbols::split_metavariable(written);
        if !suffix.is_empty()
            || words::of_production(root).len() != 1
            || root.starts_with(|first: char| first.is_ascii_punctuation())
        {
            let error =
                fault(CODE, place, format!("`{written}` cannot be the root of metavariables"));
            return Err(error.with_help(
                "use a letter or a word, with no digit or prime at its end, as in `expression e \
                 ::= …`",
            ));
        }
        match grammar.sort_of(root).filter(|_| grammar.indexed(root).is_none()) {
            None => grammar.add_root(sort, root),
            Some(owner) if owner == sort => {}
            Some(owner) => {
                let owner = &grammar.sort(owner).name;
                let error =
                    fault(CODE, place, format!("`{root}` already stands for the sort `{owner}`"));
                return Err(error.with_help(format!(
                    "choose another root, or write `{owner} {root} ::= …` to add to that sort"
                )));
            }
        }
    }
    Ok(sort)
}

pub(super) fn check_sort(grammar: &Grammar, sort: SortId, place: &Place) -> Result<(), Diagnostic> {
    match grammar.sort(sort).kind {
        SortKind::Map { key, .. } if !grammar.is_key(key) => Err(fault(
            CODE,
            place,
            "the keys of a context must be names, numerals or strings, and only one of these",
        )),
        _ if grammar.members(sort).next().is_none() => {
            Err(fault(CODE, place, "this sort has no phrase")
                .with_help("give it a production of its own"))
        }
        _ => Ok(()),
    }
}
