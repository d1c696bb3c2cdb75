//! Says why a derived form fails, in the notation in which it is written.

use super::{Explainer, show};
use crate::core::builtin::Condition;
use crate::core::grammar::{Derived, OnSequences, Pattern, Role, Shape};
use crate::core::rules::{Bindings, Claim, Rule, Shown};
use crate::core::term::Term;
use crate::syntax::print::Printer;
use crate::text::wording::{self, quoted};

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
        let text = |pattern: &Pattern| quoted(&show(printer, &bindings.quote(pattern)));
        let lists = || {
            let mut inputs: Vec<&Pattern> = Vec::new();
            premise
                .input_patterns()
                .for_each(|own| inputs.extend((!inputs.contains(&own)).then_some(own)));
            let values =
                inputs.into_iter().map(|input| printer.resolve(&bindings.quote(input)).clone());
            values.filter(|list| {
                matches!(self.rules.grammar.role(list.head()), Role::Cons { .. } | Role::Nil)
            })
        };
        let items = || wording::list(lists().map(|list| quoted(&show(printer, &list))), "and");
        if let (Some(call), [arguments @ .., result]) =
            (self.rules.grammar.production(written.head()?).call, written.children())
            && result.variable().is_some_and(|own| bindings.get(own).is_none())
        {
            return Some(format!(
                "{} has no value",
                text(&Shape::Node(call, arguments.to_vec()).into())
            ));
        }
        Some(match (self.rules.grammar.role(written.head()?), written.children()) {
            (Role::Derived(Derived::Call(_)), _) => format!("{} has no value", text(written)),
            (Role::Derived(Derived::OnSequences(OnSequences::Member)), [item, list]) => {
                format!("no item of {} matches {}", text(list), text(item))
            }
            (Role::Derived(Derived::OnSequences(OnSequences::Distinct)), [name, ..]) => {
                let sort = rule
                    .as_written()
                    .0
                    .iter()
                    .find(|own| Some(own.term()) == name.atom().map(Into::into));
                let noun = sort.map_or("name", |own| &self.rules.grammar.sort(own.sort).name);
                format!("{} stands twice in {}", wording::a(noun), items())
            }
            (Role::Derived(Derived::OnSequences(OnSequences::SameLength)), [one, other]) => {
                let length = |slot: usize| {
                    let rest = |list: &Term<'a>| {
                        (list.arity() == 2).then(|| printer.resolve(&list.child(1)).clone())
                    };
                    let list = printer.resolve(&bindings.quote(&premise.slots[slot])).clone();
                    std::iter::successors(Some(list), rest).count() as u64 - 1
                };
                let count = wording::counted(length(0), "item");
                format!("{} has {count}, but {} has {}", text(one), text(other), length(1))
            }
            (Role::Condition(Condition::Equal), [term, form])
                if matches!(self.rules.grammar.derived(form), Some(Derived::Plug(_)))
                    && premise.origin.shown == Shown::Nothing =>
            {
                format!("{} is not of the form {}", text(term), text(form))
            }
            (Role::Condition(Condition::Equal), [_, pattern])
                if self.rules.judgment(premise.form).is_some() =>
            {
                match lists().count() {
                    0 | 1 => format!("{} does not match {}", items(), text(pattern)),
                    _ => format!("{} do not agree item by item", items()),
                }
            }
            _ => format!("{} does not hold", text(written)),
        })
    }
}
