//! Says why a derived form fails, in the notation in which it is written.

use super::{Explainer, show};
use crate::core::grammar::{Derived, Role};
use crate::core::rules::{Bindings, Claim, Rule, Shown};
use crate::syntax::print::Printer;
use crate::text::wording::quoted;

impl<'a> Explainer<'_, 'a> {
    /// Why a premise that the loader has made does not hold, if it is one.
    pub(super) fn derived_failure(
        &self,
        printer: &Printer<'_, 'a>,
        (rule, premise): (&'a Rule, &Claim),
        bindings: &Bindings<'a>,
    ) -> Option<String> {
        let written = premise.origin.written.as_ref()?;
        let bindings = self.without_contexts(rule, bindings);
        let text = |part| quoted(&show(printer, &bindings.quote(part)));
        if let [term, form] = written.children()
            && let Some(Derived::Plug(_)) = self.rules.grammar.derived(form)
            && premise.origin.shown == Shown::Nothing
            && written.head() == Some(self.rules.grammar.equation())
        {
            return Some(format!("{} is not of the form {}", text(term), text(form)));
        }
        let whole = text(written);
        Some(match self.rules.grammar.role(written.head()?) {
            Role::Derived(Derived::Call(_)) => format!("{whole} has no value"),
            _ => format!("{whole} does not hold"),
        })
    }
}
