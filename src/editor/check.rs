//! Checks a program that is being typed: past its syntax errors, and within tighter bounds.
//!
//! Invariant: an error that may only follow from a syntax error is left out.

use rustc_hash::FxHashSet;

use super::names::Resolution;
use crate::engine::Budget;
use crate::syntax::parse::recovery::Recovered;
use crate::syntax::parse::tokens::Kind;
use crate::text::{Severity, Span, wording};
use crate::{Diagnostic, Keep, Lints, Report, Session, Source, Verdict, limits};

/// The report on a program with its lints, and the text around each syntax error.
pub(super) fn check<'a>(
    session: &mut Session<'a>,
    source: &Source,
    keep: Keep,
) -> (Report<'a>, Vec<Span>) {
    let language = session.language();
    let parser = too_large(source).map_or_else(|| language.parser(), |limit| Err(vec![limit]));
    let arena = session.phrases();
    let Recovered { program, errors, damage } = match parser {
        Ok(parser) => parser.recover(language.grammar(), &mut session.names, arena, source),
        Err(diagnostics) => return (Report::refused(diagnostics), Vec::new()),
    };
    let (Some(program), Ok(entry)) = (program, language.check_entry()) else {
        let verdict = if errors.is_empty() { Verdict::Unknown } else { Verdict::Rejected };
        return (Report { verdict, program, ..Report::refused(errors) }, damage);
    };
    let budget = budget(source);
    let mut report = session.analyze_within(entry, program, source, keep, budget);
    if !errors.is_empty() {
        let is_apart = |error: &Diagnostic| !damage.iter().any(|span| span.touches(error.span()));
        report.diagnostics.retain(is_apart);
        let line = |span: Span| source.line_number(span.start);
        let faulty: FxHashSet<usize> =
            report.diagnostics.iter().map(|own| line(own.span())).collect();
        let mut names =
            if faulty.is_empty() { Vec::new() } else { namesakes(session, source, &damage) };
        names.retain(|&name| faulty.contains(&line(name)));
        if !names.is_empty() {
            let recorded = session.analyze_within(entry, program, source, Keep::Derivation, budget);
            let resolution = Resolution::new(session, &recorded);
            // The declaration of such a name may be in the damaged text.
            let is_doubtful = |span: &Span| {
                let name = resolution.name_at(span.start);
                name.is_none_or(|name| name.declaration.is_some_and(|own| is_damaged(&damage, own)))
            };
            let doubtful: FxHashSet<usize> =
                names.into_iter().filter(is_doubtful).map(line).collect();
            report.diagnostics.retain(|error| !doubtful.contains(&line(error.span())));
        }
        report.diagnostics.extend(errors);
        report.verdict = Verdict::Rejected;
    } else if report.verdict == Verdict::Accepted {
        let entries = language.rules().lints.iter();
        let lint = |entry| session.analyze_within(entry, program, source, Keep::Verdict, budget);
        // Even a gap in the lint rules leaves the program well typed.
        let lints = Lints::new(entries.map(lint)).into_diagnostics().into_iter();
        report.diagnostics.extend(lints.map(|lint| lint.with_severity(Severity::Warning)));
    }
    report.diagnostics.sort_by_key(|diagnostic| diagnostic.span().start);
    (report, damage)
}

/// The refusal of a document that is too large to check at each key.
pub(super) fn too_large(source: &Source) -> Option<Diagnostic> {
    (source.text().len() > limits::EDITED_BYTES).then(|| {
        let most = wording::number(limits::EDITED_BYTES as u64);
        let message = format!("an editor checks a document of {most} bytes at most");
        Diagnostic::limit(source, Span::default(), message)
            .with_help("check it on the command line")
    })
}

/// The bounds of a check, with only a part of the work that does not grow with the text.
pub(super) fn budget(source: &Source) -> Budget {
    let Budget { steps, nodes, search } = Budget::for_checking(source.text().len());
    let spared = |whole: u64| whole - whole / limits::EDITOR_HASTE;
    let (steps, search) =
        (steps - spared(limits::CHECK_STEPS), search - spared(limits::SEARCH_WORK));
    Budget { steps, nodes, search }
}

/// The names outside damaged text that also stand in it.
fn namesakes(session: &Session<'_>, source: &Source, damage: &[Span]) -> Vec<Span> {
    let tokens = session.language().tokens(source).into_iter();
    let names = tokens.filter(|&(kind, _)| kind == Kind::Name).map(|(_, span)| span);
    let (damaged, others): (Vec<Span>, Vec<Span>) =
        names.partition(|&span| is_damaged(damage, span));
    let damaged: FxHashSet<&str> = damaged.into_iter().map(|span| source.slice(span)).collect();
    others.into_iter().filter(|&span| damaged.contains(source.slice(span))).collect()
}

fn is_damaged(damage: &[Span], span: Span) -> bool {
    damage.iter().any(|own| own.contains(span))
}
