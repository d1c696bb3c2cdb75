//! Tells whether exported terms are instances of others.

use super::rewrite::exported_domain;
use super::{Variables, exported_variable};
use crate::core::term::Term;
use crate::stack::deep;

impl<'a> Variables<'a> {
    /// Whether some values for the variables of `general` make it `special`. `values` holds those
    /// that earlier terms have given, by number, and `same` compares terms that need none.
    pub(crate) fn subsumes(
        &self,
        (general, special): (&Term<'a>, &Term<'a>),
        values: &mut Vec<Option<Term<'a>>>,
        same: &mut impl FnMut(&Term<'a>, &Term<'a>) -> bool,
    ) -> bool {
        if general.is_ground() {
            return same(general, special);
        }
        if let Some((number, _)) = exported_variable(general) {
            values.resize(values.len().max(number + 1), None);
            let is_admitted = |domain| match exported_variable(special) {
                Some(_) => exported_domain(special)
                    .is_some_and(|own| self.domains.includes(self.grammar, domain, own)),
                None => self.domains.has(self.grammar, domain, special.head()),
            };
            return match values[number].replace(special.clone()) {
                Some(known) => same(&known, special),
                None => exported_domain(general).is_some_and(is_admitted),
            };
        }
        let mut part = |general: &Term<'a>, special: &Term<'a>| {
            deep(|| self.subsumes((general, special), values, same))
        };
        general.head() == special.head()
            && match general.context().zip(special.context()) {
                Some((general, special)) => {
                    general.general() == special.general()
                        && general.visible().count() == special.visible().count()
                        && general.visible().all(|binding| {
                            let own =
                                binding.declaration.key.atom().and_then(|key| special.get(key));
                            own.is_some_and(|own| part(&binding.value, &own.value))
                        })
                }
                None => (general.children().zip(special.children()))
                    .all(|(general, special)| part(&general, &special)),
            }
    }
}
