//! Reads the `spellings` sections: other ways to write a token or a phrase.

use super::claims::Reader;
use super::file::RuleFile;
use super::{fault, syntax, words};
use crate::core::grammar::{Grammar, Pattern, Place, Production, Role, Shape, SortId, TokenId};
use crate::core::term::Names;
use crate::syntax::parse::notation::Notation;
use crate::text::Diagnostic;

const CODE: &str = "spelling";

struct Spelling<'s> {
    written: &'s str,
    meaning: Place,
    place: Place,
    /// Whether it is marked `@print`.
    printed: bool,
}

pub(super) fn add(
    grammar: &mut Grammar,
    names: &mut Names,
    files: &[RuleFile<'_>],
) -> Result<(), Diagnostic> {
    let mut spellings: Vec<Spelling> = Vec::new();
    for file in files {
        for removal in file.lines("remove") {
            spellings.retain(|spelling| !is_same(grammar, spelling.written, removal));
            grammar.last_token.take_if(|_| removal == "END");
        }
        for line in file.lines("spellings") {
            let unmarked = line.strip_suffix("@print").map_or(line, str::trim_end);
            let [written, meaning] = words::split(unmarked, "means")[..] else {
                return Err(fault(CODE, &file.place(line), "a spelling has one `means`")
                    .with_help("write it like `while e S  means  while e do S`"));
            };
            let (meaning, place, printed) =
                (file.place(meaning), file.place(written), unmarked.len() < line.len());
            if written.is_empty() {
                return Err(fault(CODE, &file.place(line), "nothing stands before `means`"));
            }
            if let ("END", Some(token)) = (written, meaning.text().strip_suffix(" END")) {
                let token = grammar.find_token(words::unquoted(token.trim_end()));
                let unknown =
                    || fault(CODE, &meaning, "one token of the language stands before `END`");
                grammar.last_token = Some(token.ok_or_else(unknown)?);
                continue;
            }
            let each: Vec<&str> = if aliased_token(grammar, written, &meaning).is_some() {
                written.split_whitespace().collect()
            } else {
                vec![written]
            };
            for written in each {
                spellings.retain(|spelling| !is_same(grammar, spelling.written, written));
                let (meaning, place) = (meaning.clone(), place.clone());
                spellings.push(Spelling { written, meaning, place, printed });
            }
        }
    }
    let (notation, mut productions) = (Notation::new(grammar), Vec::new());
    for spelling in &spellings {
        match aliased_token(grammar, spelling.written, &spelling.meaning) {
            Some(token) => add_alias(grammar, token, spelling)?,
            None => productions.push((production(grammar, names, &notation, spelling)?, spelling)),
        }
    }
    for (production, spelling) in productions {
        let head = production.spells();
        let constructor = grammar.add(production);
        if let Some(head) = head.filter(|_| spelling.printed) {
            grammar.productions[head.index()].printed_as = Some(constructor);
        }
        syntax::within_limits(grammar, &spelling.place)?;
    }
    grammar.close();
    Ok(())
}

/// Whether a `remove` line names a spelling of this file.
pub(super) fn declares(grammar: &Grammar, file: &RuleFile<'_>, removal: &str) -> bool {
    let mut written = file.lines("spellings").map(|line| words::split(line, "means")[0]);
    written.any(|text| {
        is_same(grammar, text, removal)
            || text.split_whitespace().any(|word| word == removal) && is_tokens(grammar, text)
    })
}

/// The token that a spelling means, if it only gives that token other names.
fn aliased_token(grammar: &Grammar, written: &str, meaning: &Place) -> Option<TokenId> {
    grammar.find_token(words::unquoted(meaning.text())).filter(|_| is_tokens(grammar, written))
}

/// Whether a text is single tokens with spaces between.
fn is_tokens(grammar: &Grammar, text: &str) -> bool {
    let words = words::of_production(text);
    words.iter().skip(1).all(|word| word.spaced)
        && words.iter().all(|word| word.quoted || grammar.sort_of(word.text).is_none())
        && !matches!(words[..], [open, _] if "({[".contains(open.text))
}

/// Whether two texts are the same production, whatever their metavariables' indices.
fn is_same<'s>(grammar: &Grammar, left: &'s str, right: &'s str) -> bool {
    let key = |word: words::Word<'s>| grammar.sort_of(word.text).ok_or(word.text);
    words::each(left).map(key).eq(words::each(right).map(key))
}

fn add_alias(
    grammar: &mut Grammar,
    token: TokenId,
    spelling: &Spelling<'_>,
) -> Result<(), Diagnostic> {
    let alias = words::unquoted(spelling.written);
    let symbols = syntax::parts(grammar, &words::of_production(spelling.written), &spelling.place)?;
    let in_use = |production: &Production| {
        production.is_object()
            && !production.removed
            && production.symbols().any(|symbol| symbol == symbols[0].symbol)
    };
    if grammar.productions.iter().any(in_use)
        || grammar.tokens.iter().any(|token| token.aliases.iter().any(|other| other == alias))
    {
        // An extension may give an inherited spelling a meaning of its own.
        let mut users = grammar.productions.iter().filter(|production| in_use(production));
        if users.any(|user| {
            user.place.as_ref().is_some_and(|place| !place.source.is(&spelling.place.source))
        }) && !spelling.printed
        {
            return Ok(());
        }
        let message = format!("`{alias}` is already a token of the language");
        return Err(fault(CODE, &spelling.place, message)
            .with_help("remove the production that has it, or this spelling"));
    }
    let token = &mut grammar.tokens[token.index()];
    token.aliases.push(alias.to_owned());
    if spelling.printed {
        token.printed[0] = alias.to_owned();
    }
    if alias.is_ascii()
        && (spelling.printed
            || !token.text.is_ascii()
                && token.aliases.iter().filter(|alias| alias.is_ascii()).count() == 1)
    {
        token.printed[1] = alias.to_owned();
    }
    Ok(())
}

fn production(
    grammar: &mut Grammar,
    names: &mut Names,
    notation: &Notation,
    spelling: &Spelling<'_>,
) -> Result<Production, Diagnostic> {
    let words = words::of_production(spelling.written);
    let parts = syntax::parts(grammar, &words, &spelling.place)?;
    let mut reader = Reader::new(grammar, notation, names);
    let slots = words.iter().zip(&parts).filter(|(_, part)| part.symbol.slot().is_some());
    let count = slots.map(|(word, _)| reader.declare(word.text)).count();
    let refuse =
        |place, message: &str, help: &str| Err(fault(CODE, place, message).with_help(help));
    if reader.metavariables.len() < count {
        return refuse(
            &spelling.place,
            "a metavariable stands twice in this spelling",
            "tell them apart, as in `S₁` and `S₂`",
        );
    }
    let meaning = reader.phrase(&spelling.meaning, SortId::ANY)?;
    let is_plain = |head| grammar.production(head).builds_terms() && !grammar.is_operation(head);
    let heads = || meaning.descendants().filter_map(Pattern::head);
    if reader.metavariables.len() > count || !heads().all(is_plain) {
        return refuse(
            &spelling.meaning,
            "this is not made of the spelling's own parts",
            "use only productions, and the metavariables before `means`",
        );
    }
    let mut children: Vec<_> = meaning.children().iter().map(Pattern::variable).collect();
    children.sort_unstable();
    children.dedup();
    if spelling.printed
        && (children.contains(&None)
            || children.len() != meaning.children().len()
            || children.len() != count
            || meaning.variable().is_some())
    {
        return refuse(
            &spelling.meaning,
            "a spelling marked `@print` must mean a whole production",
            "give each slot a metavariable of its own",
        );
    }
    let sort = match meaning.shape {
        Shape::Variable(variable) => reader.metavariables[variable.index()].sort,
        _ => meaning.head().map_or(SortId::ANY, |head| grammar.production(head).sort),
    };
    let removed = heads().any(|head| grammar.production(head).removed);
    Ok(Production {
        place: Some(spelling.place.clone()),
        removed,
        ..Production::new(sort, parts, Role::Spelling(meaning))
    })
}
