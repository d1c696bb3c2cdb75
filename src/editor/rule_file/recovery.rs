//! Loads a rule file past its faults, by leaving out each faulty part and loading it again.
//!
//! Invariant: a part is overwritten with blanks, so every other keeps its offsets. A fault that may
//! only follow from such a gap is not reported.

use crate::load::file::{RuleFile, is_bar};
use crate::load::{Checks, words};
use crate::text::{Severity, Span, symbols};
use crate::{Diagnostic, Language, Source, limits};

/// The directives that rules depend on.
const DECLARING: [&str; 8] =
    ["syntax", "precedence", "spellings", "judgment", "relation", "function", "implicit", "remove"];

/// The language of as much of the last file as has no faults, and the faults.
pub(super) fn load(chain: &[Source]) -> (Option<Language>, Vec<Diagnostic>) {
    let (own, mut chain) = (chain[chain.len() - 1].clone(), chain.to_vec());
    let (mut faults, mut lost) = (Vec::<Diagnostic>::new(), Vec::<String>::new());
    for _ in 0..=limits::RELOADS {
        let found = match Language::from_chain(chain.clone(), Checks::Made) {
            Ok(language) => return (Some(language), faults),
            Err(error) => error.0,
        };
        let source = chain.pop().expect("a chain has a file");
        let (file, is_first) = (RuleFile::read_past_faults(&source), faults.is_empty());
        let gaps: Option<Vec<_>> = found.iter().map(|fault| gap(&file, fault)).collect();
        let is_news = |fault: &Diagnostic| {
            let line = own.line(own.line_number(fault.span().start)).unwrap_or_default();
            !own.slice(line).trim().is_empty()
                && fault.span() != Span::default()
                && !words::each(own.slice(line)).any(|word| lost.iter().any(|own| own == word.text))
        };
        faults.extend(
            found
                .into_iter()
                .filter(|fault| is_first || fault.source.is(&source) && is_news(fault)),
        );
        let Some(gaps) = gaps else { break };
        let mut text = source.text().as_bytes().to_vec();
        for (spans, is_declaration) in gaps {
            if is_declaration {
                lost.extend(tokens(&file, source.slice(spans[0])));
            }
            for span in spans {
                text[span.range()]
                    .iter_mut()
                    .filter(|byte| **byte != b'\n')
                    .for_each(|byte| *byte = b' ');
            }
        }
        let blanked = Source::new(source.name(), String::from_utf8_lossy(&text));
        if blanked.text() == source.text() || blanked.text().len() != text.len() {
            break;
        }
        chain.push(blanked);
    }
    (None, faults)
}

/// The text to leave out for a fault, and whether it declares something. There is none if the fault
/// is elsewhere, or if all that follows could depend on it.
fn gap(file: &RuleFile<'_>, fault: &Diagnostic) -> Option<(Vec<Span>, bool)> {
    let (source, span) = (file.source, fault.span());
    if !fault.source.is(source) || fault.severity == Severity::Limit {
        return None;
    }
    if let Some(rule) = file.rules.iter().find(|rule| rule.span.contains(span)) {
        let name = symbols::unbracketed(symbols::first_word(rule.label).0);
        let provisos =
            file.rules.iter().flat_map(|rule| symbols::first_word(rule.label).1.split([',', ' ']));
        let is_only =
            file.rules.iter().filter(|own| symbols::first_word(own.label).0 == name).count() <= 1;
        let mentions =
            provisos.filter(|word| is_only && *word == name).map(|word| source.span_of(word));
        return Some((mentions.chain([rule.span]).collect(), false));
    }
    let number = source.line_number(span.start);
    let line = source.line(number)?;
    let text = symbols::trim(source.slice(line));
    let entry = file.lines.iter().find(|(_, rest)| line.contains(source.span_of(rest)));
    let mut equations = file.functions.iter().flat_map(|function| function.equations());
    match entry {
        // One alternative can be spared, if it has a token by which to know the rules that need it.
        Some(&("syntax", whole)) => {
            let is_alternative = source.slice(span) != whole || whole.starts_with('|');
            (is_alternative && !tokens(file, source.slice(span)).is_empty())
                .then(|| (vec![span], true))
        }
        Some((directive, _)) => Some((vec![line], DECLARING.contains(directive))),
        None if text.contains("::=") || text.starts_with("format") => None,
        None if fault.helps.iter().any(|help| help.starts_with("did you mean"))
            && fault.code == "rule-file" =>
        {
            Some((vec![line], true))
        }
        None => match equations
            .find(|lines| lines.iter().any(|own| line.contains(source.span_of(own))))
        {
            Some(lines) => Some((lines.iter().map(|line| source.span_of(line)).collect(), false)),
            None => Some((vec![broken_rule(file, number)], is_declared_badly(text))),
        },
    }
}

/// Whether a line that is no directive of the file still starts as one does.
fn is_declared_badly(line: &str) -> bool {
    !is_bar(line) && DECLARING.contains(&symbols::first_word(line).0)
}

/// The lines around one that belong to no rule or directive, up to a blank one.
fn broken_rule(file: &RuleFile<'_>, number: usize) -> Span {
    let source = file.source;
    let known = file.lines.iter().map(|(_, rest)| source.span_of(rest));
    let known = Vec::from_iter(known.chain(file.rules.iter().map(|rule| rule.span)));
    let stray = |number| {
        let line = source.line(number).filter(|&line| !source.slice(line).trim().is_empty());
        line.filter(|&line| !known.iter().any(|span| span.touches(line)))
    };
    let around = (1..number).rev().map_while(stray).chain((number + 1..).map_while(stray));
    around.fold(source.line(number).unwrap_or_default(), Span::join)
}

/// The words of a declaration that are not the root of some sort, nor a mark.
fn tokens(file: &RuleFile<'_>, text: &str) -> Vec<String> {
    let heads = file.lines("syntax").filter_map(super::scanner::head);
    let roots = Vec::from_iter(heads.flat_map(|head| crate::load::name_and_roots(head).1));
    let form = text.split(" @").next().unwrap_or(text);
    let words = words::each(form).map(|word| word.text);
    let is_token = |word: &&str| {
        !roots.contains(&word.trim_end_matches(symbols::is_suffix))
            && !word.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    words.filter(is_token).map(str::to_owned).collect()
}
