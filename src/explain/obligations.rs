//! Words the obligations that an answer assumes, and the counterexamples to others.

use crate::core::term::Term;
use crate::syntax::print::Printer;
use crate::text::wording;
use crate::text::{Diagnostic, Severity, Source, Span};

/// The longest obligation or value that a message quotes whole.
const WIDTH: usize = 160;

/// The warning that an answer rests on an obligation.
pub(crate) fn assumed<'a>(
    printer: &Printer<'_, 'a>,
    obligation: &Term<'a>,
    (source, span): (&Source, Span),
) -> Diagnostic {
    let message = format!("`{}` is tested, not proved", printer.brief(obligation, WIDTH));
    Diagnostic::error("assumed", source, span, message).with_severity(Severity::Warning)
}

/// The end of a sentence that says that an obligation is false, if `equations` say where.
pub(crate) fn counterexample<'a>(printer: &Printer<'_, 'a>, equations: &[Term<'a>]) -> String {
    let equations =
        equations.iter().map(|own| format!("`{}`", wording::clip(&printer.text(own), WIDTH, "…")));
    match wording::list(equations, "and") {
        none if none.is_empty() => none,
        some => format!(" for {some}"),
    }
}
