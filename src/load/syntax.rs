//! Reads `comments`, `syntax`, `judgment`, `relation` and `function` lines into a grammar.

mod judgments;
mod marks;
mod nesting;
pub(super) mod sequences;
pub(super) mod sorts;

pub(super) use self::judgments::function_form;
use self::marks::Marks;
use self::sorts::{check_sort, declare_sorts};
use super::fault;
use super::file::RuleFile;
use super::narrowing::{self, Narrowed};
use super::words::{self, Word};
use crate::core::builtin::Dialect;
use crate::core::grammar::{
    Comment, Grammar, Lexicon, Part, Place, Production, Role, SortId, SortKind, Symbol,
};
use crate::core::rules::Judgment;
use crate::core::term::{Constructor, Names};
use crate::limits;
use crate::text::{Diagnostic, symbols};

const CODE: &str = "grammar";

pub(super) fn read(
    files: &[RuleFile<'_>],
    names: &mut Names,
    narrowed: &[Narrowed],
    dialect: Dialect,
) -> Result<(Grammar, Vec<Judgment>), Diagnostic> {
    let (mut grammar, mut judgments) = (Grammar::new(Lexicon::default()), Vec::new());
    let mut declared = Vec::new();
    grammar.has_sequences = files.iter().any(RuleFile::may_have_sequences);
    for file in files {
        if file.lines("comments").next().is_some() {
            grammar.lexicon.comments = comments(file)?;
        }
        for removal in file.lines("remove") {
            remove(&mut grammar, removal);
        }
        for (sort, line, alternatives) in declare_sorts(&mut grammar, file)? {
            declared.push((sort, file.place(line)));
            for alternative in &alternatives {
                let place = file.place(alternative);
                let (text, marks) = Marks::split(&place)?;
                let head =
                    add_alternative(&mut grammar, sort, (text, &marks), &place, &alternatives)?;
                marks.set_truth(&mut grammar, head)?;
                within_limits(&grammar, &place)?;
            }
        }
        for (word, line) in file.forms() {
            judgments::declare(&mut grammar, names, &mut judgments, word, &file.place(line))?;
            within_limits(&grammar, &file.place(line))?;
        }
    }
    if dialect >= Dialect::Textbook {
        super::holes::respell(&mut grammar, files);
        nesting::name_phrases(&mut grammar)?;
    }
    narrowing::share(&mut grammar, narrowed)?;
    grammar.add_builtins(dialect);
    sequences::add_notation(&mut grammar);
    grammar.close();
    declared.iter().try_for_each(|(sort, place)| check_sort(&grammar, *sort, place))?;
    Ok((grammar, judgments))
}

pub(super) fn within_limits(grammar: &Grammar, place: &Place) -> Result<(), Diagnostic> {
    // Each sort of contexts brings some twenty productions of its own.
    if grammar.productions.len().max(grammar.tokens.len()).max(grammar.sorts.len() * 10)
        > limits::PRODUCTIONS
    {
        let message = format!(
            "a language may have {0} productions, {0} tokens and a tenth as many sorts",
            limits::PRODUCTIONS
        );
        return Err(Diagnostic::limit(&place.source, place.span, message));
    }
    Ok(())
}

fn comments(file: &RuleFile<'_>) -> Result<Vec<Comment>, Diagnostic> {
    let mut comments = Vec::new();
    for column in file.lines("comments").flat_map(words::columns) {
        let mut marks: Vec<&str> = column
            .split_whitespace()
            .map(words::unquoted)
            .filter(|mark| !mark.is_empty())
            .collect();
        let has_strings = marks.pop_if(|last| *last == "strings").is_some();
        let nests = marks.pop_if(|last| *last == "nested").is_some();
        if marks.len() % 2 == 1 {
            let open = marks.remove(0).to_owned();
            comments.push(Comment { open, close: None, nests: false, has_strings: false });
        }
        comments.extend(marks.chunks(2).map(|pair| Comment {
            open: pair[0].to_owned(),
            close: Some(pair[1].to_owned()),
            nests,
            has_strings,
        }));
        if comments.iter().any(|comment| {
            comment.open.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
        }) {
            return Err(fault(
                CODE,
                &file.place(column),
                "a comment must start with a symbol, such as `//`",
            ));
        }
    }
    Ok(comments)
}

/// Marks the productions and judgments that a `remove` line names.
fn remove(grammar: &mut Grammar, removal: &str) {
    for index in removed_by(grammar, removal) {
        grammar.productions[index.index()].removed = true;
    }
}

/// The productions and judgments that a `remove` line names.
pub(crate) fn removed_by(grammar: &Grammar, removal: &str) -> Vec<Constructor> {
    let (is_judgment, text) = match symbols::first_word(removal) {
        ("judgment" | "relation", form) => (true, words::split(form, "gives")[0]),
        _ => (false, removal),
    };
    let words = if is_judgment { judgments::typeset(text) } else { words::of_production(text) };
    let symbols = known_symbols(grammar, &words);
    let named = |production: &Production| match text.strip_prefix('@') {
        Some(label) => production.label.as_deref() == Some(label),
        None => {
            production.place.is_some()
                && symbols
                    .as_ref()
                    .is_some_and(|symbols| production.symbols().eq(symbols.iter().copied()))
        }
    };
    let of_kind =
        |production: &Production| is_judgment == matches!(production.role, Role::Judgment(_));
    grammar
        .constructors()
        .filter(|&head| named(grammar.production(head)) && of_kind(grammar.production(head)))
        .collect()
}

pub(super) fn slot(grammar: &Grammar, word: &Word<'_>) -> Option<Symbol> {
    word.sequence.or_else(|| grammar.sort_of(word.text).filter(|_| !word.quoted)).map(Symbol::Slot)
}

/// The symbols that words stand for, if the grammar has all their tokens.
pub(super) fn known_symbols(grammar: &Grammar, words: &[Word<'_>]) -> Option<Vec<Symbol>> {
    words
        .iter()
        .map(|word| {
            slot(grammar, word).or_else(|| grammar.find_token(word.text).map(Symbol::Token))
        })
        .collect()
}

/// The parts that words stand for, each new token added.
pub(super) fn parts(
    grammar: &mut Grammar,
    words: &[Word<'_>],
    place: &Place,
) -> Result<Vec<Part>, Diagnostic> {
    if words.len() > 64 {
        return Err(Diagnostic::limit(
            &place.source,
            place.span,
            "a production may have 64 tokens and slots at most",
        ));
    }
    let mut part = |word: &Word<'_>| {
        let symbol = slot(grammar, word);
        let is_mixed = word.text.starts_with(|first: char| first.is_ascii_alphanumeric())
            && grammar.lexicon.name_length(word.text) < word.text.len()
            && !word.text.bytes().all(|byte| byte.is_ascii_digit());
        if symbol.is_none() && (is_mixed || word.text.contains(symbols::is_blank)) {
            let error = fault(
                CODE,
                place,
                format!("`{}` is neither a metavariable nor a token", word.text),
            );
            return Err(error.with_help(
                "a token is a whole numeral, a word that could be a name, or starts with a symbol",
            ));
        }
        Ok(Part {
            symbol: symbol.unwrap_or_else(|| Symbol::Token(grammar.add_token(word.text))),
            spaced: word.spaced,
        })
    };
    words.iter().map(&mut part).collect()
}

/// Gives the alternative's constructor, if it is a production of tokens and slots.
fn add_alternative(
    grammar: &mut Grammar,
    sort: SortId,
    (text, marks): (&str, &Marks<'_>),
    place: &Place,
    siblings: &[&str],
) -> Result<Option<Constructor>, Diagnostic> {
    let words = sequences::declare(
        grammar,
        &marks.split_binders(words::of_production(text)),
        place,
        false,
    )?;
    let texts: Vec<&str> =
        words.iter().map(|word| if word.quoted { "" } else { word.text }).collect();
    let sort_at = |index: usize| slot(grammar, &words[index]).and_then(Symbol::slot);
    let has_mark = |text: &str, mark| text.split_whitespace().any(|word| word == mark);
    let kind = match texts[..] {
        [] => {
            return Err(fault(CODE, place, "this production is empty")
                .with_help("write `ε` for a phrase that is nothing"));
        }
        ["ε" | "eps"] if siblings.iter().any(|other| has_mark(other, "@list")) => return Ok(None),
        ["ε" | "eps"] => {
            grammar.add(Production {
                label: marks.label(),
                internal: marks.is_internal(),
                place: Some(place.clone()),
                ..Production::new(sort, Vec::new(), Role::Node)
            });
            return Ok(None);
        }
        [only] => match (Lexicon::CLASSES.iter().find(|(class, _)| *class == only), sort_at(0)) {
            (Some(&(_, leaf)), _) => return marks.add_leaf(grammar, sort, leaf).map(|()| None),
            (None, Some(included)) => {
                grammar.include(sort, included, marks.is_internal());
                return Ok(None);
            }
            (None, None) => None,
        },
        [_, "↦" | "|->", _] => {
            sort_at(0).zip(sort_at(2)).map(|(key, value)| SortKind::Map { key, value })
        }
        ["∀" | "forall", _] => sort_at(1).map(|body| SortKind::Scheme { body }),
        _ => None,
    };
    match kind {
        Some(_) if siblings.len() > 1 => Err(fault(
            CODE,
            place,
            "a sort of contexts or of schemes has this one alternative and no other",
        )),
        Some(kind) => {
            if let SortKind::Scheme { body } = kind {
                grammar.include(sort, body, marks.is_internal());
            }
            grammar.sorts[sort.index()].kind = kind;
            Ok(None)
        }
        None => {
            let production = Production {
                place: Some(place.clone()),
                ..Production::new(sort, parts(grammar, &words, place)?, Role::Node)
            };
            let may_be_empty = || {
                let mut written = siblings.iter().filter(|other| !has_mark(other, "@internal"));
                written.any(|other| matches!(symbols::first_word(other).0, "ε" | "eps"))
            };
            let production = marks.apply(grammar, production, &words, may_be_empty)?;
            add_production(grammar, production, place).map(Some)
        }
    }
}

/// Two sorts that list the same production share its terms.
fn add_production(
    grammar: &mut Grammar,
    production: Production,
    place: &Place,
) -> Result<Constructor, Diagnostic> {
    let same = |known: &Production| {
        known.is_object()
            && !known.removed
            && known.symbols().eq(production.symbols())
            && known.role == production.role
    };
    let Some(known) =
        grammar.productions.iter().position(same).map(|index| Constructor(index as u16))
    else {
        return Ok(grammar.add(production));
    };
    let is_listed = grammar.sort(production.sort).productions.contains(&known);
    let earlier = &mut grammar.productions[known.index()];
    if is_listed
        && let Some(first) = earlier.place.as_ref().filter(|first| first.source.is(&place.source))
    {
        return Err(fault(CODE, place, "this production is listed twice")
            .with_related(first.span, "first here")
            .with_help("remove one"));
    }
    earlier.internal &= production.internal;
    earlier.adopt_marks(&production);
    grammar.list(production.sort, known, production.internal);
    Ok(known)
}
