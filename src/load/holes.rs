//! Finds the sorts of evaluation contexts, and which production of the language each of their
//! alternatives is a frame of.
//!
//! `□` and `[]` are ordinary tokens too, so a sort is one of contexts only if a rule writes `E[t]`.

use super::fault;
use super::file::{RuleFile, uncommented_lines};
use crate::core::grammar::{
    Derived, Frame, Grammar, Part, Production, Role, Shape, SortId, Symbol, Variable,
};
use crate::core::term::Constructor;
use crate::text::{Diagnostic, symbols};

const CODE: &str = "context";

const HOLE: &str = "□";

/// The sorts whose metavariables the files write right before a `[` that has no other meaning.
fn plugged(grammar: &Grammar, files: &[RuleFile<'_>]) -> Vec<SortId> {
    let mut sorts = Vec::new();
    for text in files.iter().flat_map(|file| uncommented_lines(file.source)) {
        for (at, _) in text.match_indices('[') {
            let in_word = |letter| symbols::continues_word(letter) || symbols::is_suffix(letter);
            let start = text[..at].trim_end_matches(in_word).len();
            // A context that lacks its hole is found too, unless this is a substitution or an update.
            let is_update = || ["↦", "|->", ":=", "/"].iter().any(|sign| text[at..].contains(sign));
            let is_context = |&sort: &SortId| match is_named_so(grammar, sort) {
                true => has_hole(grammar, sort) || !grammar.is_map(sort) && !is_update(),
                false => has_hole(grammar, sort) && !has_leaf(grammar, sort),
            };
            let sort = grammar.sort_of(&text[start..at]).filter(|sort| !sorts.contains(sort));
            sorts.extend(sort.filter(is_context));
        }
    }
    sorts.sort_unstable();
    let open = grammar.find_token("[").map(Symbol::Token);
    let is_indexed = |sort| {
        let written = grammar.productions.iter().filter(|own| own.place.is_some());
        let written = written.filter(|own| !is_composition(grammar, own));
        written.flat_map(|own| own.parts.windows(2)).any(|pair| {
            Some(pair[1].symbol) == open
                && pair[0].symbol.slot().is_some_and(|slot| grammar.is_subsort(sort, slot))
        })
    };
    sorts.retain(|&sort| !is_indexed(sort));
    sorts
}

/// Whether a sort's name says that it is one of contexts, as `evaluation context` does.
fn is_named_so(grammar: &Grammar, sort: SortId) -> bool {
    ["context", "frame"].iter().any(|word| grammar.sort(sort).name.ends_with(word))
}

/// Where some parts have a `[]`.
fn empty_brackets(grammar: &Grammar, parts: &[Part]) -> Option<usize> {
    let text = |part: &Part| part.symbol.token().map(|token| grammar.token(token).text.as_str());
    parts.windows(2).position(|pair| pair.iter().map(text).eq([Some("["), Some("]")]))
}

fn is_hole(grammar: &Grammar, symbol: Symbol) -> bool {
    symbol.token().is_some_and(|token| grammar.token(token).text == HOLE)
}

/// Whether some alternative of a sort leads to a hole.
fn has_hole(grammar: &Grammar, sort: SortId) -> bool {
    let (mut found, mut next) = (vec![sort], 0);
    while let Some(&sort) = found.get(next) {
        for own in grammar.forms(sort).map(|form| grammar.production(form)) {
            if writes_hole(grammar, own) {
                return true;
            }
            // A context has no leaves, so its hole is not to be found in the phrases beside it.
            for &slot in &own.slots {
                found.extend((!found.contains(&slot) && !has_leaf(grammar, slot)).then_some(slot));
            }
        }
        next += 1;
    }
    false
}

/// Once the holes are respelt, any `[]` that is left is a phrase of the language.
fn writes_hole(grammar: &Grammar, own: &Production) -> bool {
    own.symbols().any(|symbol| is_hole(grammar, symbol))
        || grammar.find_token(HOLE).is_none() && empty_brackets(grammar, &own.parts).is_some()
}

/// Whether a sort has a production with neither slots nor a hole.
fn has_leaf(grammar: &Grammar, sort: SortId) -> bool {
    let mut productions = grammar.members(sort).map(|head| grammar.production(head));
    productions.any(|own| own.slots.is_empty() && !writes_hole(grammar, own))
}

/// Whether a production is one context inside another, as `F[E]` is.
fn is_composition(grammar: &Grammar, own: &Production) -> bool {
    let [open, close] = ["[", "]"].map(|text| grammar.find_token(text).map(Symbol::Token));
    let is_bracketed =
        |one: Part, other: Part| [open, close] == [Some(one.symbol), Some(other.symbol)];
    matches!(own.parts[..], [_, one, _, other] if is_bracketed(one, other))
        && own.role == Role::Node
        && own.slots.len() == 2
        && own.slots.iter().all(|&sort| !has_leaf(grammar, sort) && has_hole(grammar, sort))
}

/// Reads `[]` as `□` in the sorts of contexts, which a sort's name may also say that it is.
pub(super) fn respell(grammar: &mut Grammar, files: &[RuleFile<'_>]) {
    if grammar.productions.iter().all(|own| empty_brackets(grammar, &own.parts).is_none()) {
        return;
    }
    grammar.close();
    let plugged = plugged(grammar, files);
    for sort in grammar.declared_sorts().filter(|_| !plugged.is_empty()) {
        if !plugged.contains(&sort) && !is_named_so(grammar, sort) {
            continue;
        }
        for (index, head) in grammar.sort(sort).productions.clone().into_iter().enumerate() {
            let mut own = Production { sort, ..grammar.production(head).clone() };
            let Some(at) = empty_brackets(grammar, &own.parts) else { continue };
            own.parts[at].symbol = Symbol::Token(grammar.add_token(HOLE));
            own.parts.remove(at + 1);
            let known = grammar
                .constructors()
                .find(|&other| grammar.production(other).symbols().eq(own.symbols()));
            // The old production may be the language's empty list too.
            let new = known.unwrap_or(Constructor(grammar.productions.len() as u16));
            grammar.productions.extend(known.is_none().then_some(own));
            let sort = &mut grammar.sorts[sort.index()];
            sort.productions[index] = new;
            sort.written
                .productions
                .iter_mut()
                .filter(|own| **own == head)
                .for_each(|own| *own = new);
        }
    }
}

/// Marks the frames of each sort of contexts, and adds its notation `E[t]`.
pub(super) fn declare(grammar: &mut Grammar, files: &[RuleFile<'_>]) -> Result<(), Diagnostic> {
    let plugged = plugged(grammar, files);
    for &context in &plugged {
        if !has_hole(grammar, context) {
            let message = format!("no {} has a hole", grammar.sort(context).name);
            return Err(refusal(grammar, files, (None, context), message));
        }
        let (whole, mut holes) = (whole(grammar, context), Vec::new());
        mark_frames(grammar, (context, whole), &mut Vec::new(), &mut holes).map_err(
            |(form, context, message)| refusal(grammar, files, (Some(form), context), message),
        )?;
        // A hole that stands for an expression here and a statement there has a notation for each.
        holes.sort_by_key(|&hole| std::cmp::Reverse(grammar.members(hole).count()));
        for (index, &hole) in holes.iter().enumerate() {
            if !holes[..index].iter().any(|&wider| grammar.is_subsort(hole, wider)) {
                grammar.add_builtin(
                    whole,
                    "$[$]",
                    &[context, hole],
                    Role::Derived(Derived::Plug(None)),
                );
            }
        }
    }
    if !plugged.is_empty() {
        grammar.close();
    }
    Ok(())
}

/// The sort that a context's phrases belong to once they are filled: the one that has most of them.
fn whole(grammar: &Grammar, context: SortId) -> SortId {
    let mut forms: Vec<Constructor> = grammar.forms(context).collect();
    for form in forms.clone().into_iter().map(|form| grammar.production(form)) {
        if is_composition(grammar, form) {
            forms.extend(form.slots.iter().flat_map(|&inner| grammar.forms(inner)));
        }
    }
    let score = |sort: SortId| {
        let framed = forms.iter().filter_map(|&form| framed(grammar, form, sort));
        let owners: Vec<SortId> = framed.map(|(head, _)| grammar.production(head).sort).collect();
        (owners.len(), owners.contains(&sort), grammar.members(sort).count())
    };
    let is_phrase = |&sort: &SortId| has_leaf(grammar, sort) || !has_hole(grammar, sort);
    grammar.declared_sorts().filter(is_phrase).max_by_key(|&sort| score(sort)).unwrap_or(context)
}

/// The production of `whole` that a form is written like, with the slots where the form has a hole
/// or a phrase of another sort. Of several it is the one with the fewest such slots.
fn framed(
    grammar: &Grammar,
    form: Constructor,
    whole: SortId,
) -> Option<(Constructor, Vec<(usize, Symbol)>)> {
    let own = grammar.production(form);
    let differences = |head: Constructor| {
        let other = grammar.production(head);
        let pairs = || own.symbols().zip(other.symbols());
        let is_like = |(own, other): (Symbol, Symbol)| match other {
            Symbol::Slot(_) => own.slot().is_some() || is_hole(grammar, own),
            token => own == token,
        };
        let slots = pairs().filter_map(|(own, other)| Some((own, other.slot()?))).enumerate();
        let differs =
            |own: Symbol, sort| own.slot().is_none_or(|own| !grammar.is_subsort(own, sort));
        let slots =
            slots.filter_map(|(slot, (own, sort))| differs(own, sort).then_some((slot, own)));
        (own.parts.len() == other.parts.len() && pairs().all(is_like))
            .then(|| (head, slots.collect::<Vec<_>>()))
    };
    let heads = grammar.members(whole).filter(|&head| grammar.production(head).is_object());
    heads.filter_map(differences).min_by_key(|(_, slots)| slots.len())
}

/// Marks the alternatives of a context that stands for a `whole`, and adds the sorts of its holes.
fn mark_frames(
    grammar: &mut Grammar,
    (context, whole): (SortId, SortId),
    seen: &mut Vec<(SortId, SortId)>,
    holes: &mut Vec<SortId>,
) -> Result<(), (Constructor, SortId, String)> {
    if seen.contains(&(context, whole)) {
        return Ok(());
    }
    seen.push((context, whole));
    for form in grammar.forms(context).collect::<Vec<_>>() {
        let own = grammar.production(form).clone();
        let frame = match own.parts[..] {
            _ if own.removed => continue,
            [only] if is_hole(grammar, only.symbol) => {
                holes.push(whole);
                Frame::Hole
            }
            _ if is_composition(grammar, &own) => {
                mark_frames(grammar, (own.slots[0], whole), &mut seen.clone(), &mut Vec::new())?;
                mark_frames(grammar, (own.slots[1], whole), seen, holes)?;
                Frame::Composition
            }
            _ => {
                let (head, slot, inner) = frame(grammar, form, (context, whole))
                    .map_err(|message| (form, context, message))?;
                let sort = grammar.production(head).slots[slot];
                match inner {
                    Symbol::Slot(inner) => mark_frames(grammar, (inner, sort), seen, holes)?,
                    Symbol::Token(_) => holes.push(sort),
                }
                if own.frame.is_none() {
                    inherit(grammar, form, (head, slot));
                }
                Frame::Around(head, slot)
            }
        };
        grammar.productions[form.index()].frame = Some(frame);
    }
    Ok(())
}

/// The production that a form is a frame of, the slot of its hole, and what the form has there.
fn frame(
    grammar: &Grammar,
    form: Constructor,
    (context, whole): (SortId, SortId),
) -> Result<(Constructor, usize, Symbol), String> {
    let (shape, sort) = (grammar.shape(form), &grammar.sort(whole).name);
    let is_context = |own| own == context || !has_leaf(grammar, own) && has_hole(grammar, own);
    let leads_to_hole = |symbol: Symbol| symbol.slot().is_none_or(is_context);
    Err(match framed(grammar, form, whole) {
        None => format!("no {sort} is written like `{shape}`"),
        Some((head, slots)) => match (&slots[..], slots.iter().find(|own| !leads_to_hole(own.1))) {
            ([], _) => format!("`{shape}` has no hole"),
            (_, Some(&(slot, Symbol::Slot(own)))) => {
                let wanted = &grammar.sort(grammar.production(head).slots[slot]).name;
                let (own, head) = (&grammar.sort(own).name, grammar.shape(head));
                format!("not every {own} is a {wanted}, as `{head}` needs there")
            }
            (&[(slot, inner)], _) => return Ok((head, slot, inner)),
            _ => format!("`{shape}` has more than one hole"),
        },
    })
}

fn refusal(
    grammar: &Grammar,
    files: &[RuleFile<'_>],
    (form, context): (Option<Constructor>, SortId),
    message: String,
) -> Diagnostic {
    // A class of tokens, such as `NAME`, has no place of its own.
    let mut forms = form.into_iter().chain(grammar.forms(context));
    let place = forms.find_map(|form| grammar.production(form).place.clone());
    let place = place.unwrap_or_else(|| files[0].place(&files[0].source.text()[..0]));
    let root = &grammar.sort(context).roots[0];
    fault(CODE, &place, message).with_help(format!(
        "an alternative of `{root}` is `□`, or a production with `□` or `{root}` in just one slot"
    ))
}

/// Gives a frame the label of its production, and so its precedence, and the binders beside its hole.
/// In a list, the hole may be the last item.
fn inherit(grammar: &mut Grammar, form: Constructor, (head, hole): (Constructor, usize)) {
    let framed = grammar.production(head).clone();
    let own = &mut grammar.productions[form.index()];
    let has_slot = own.slots.len() == framed.slots.len();
    let place = |slot: usize| slot - usize::from(!has_slot && slot > hole);
    let binders = framed.binders.iter().filter(|&&(name, scope)| name != hole && scope != hole);
    let binders = binders.map(|&(name, scope)| (place(name), place(scope))).collect();
    own.adopt_marks(&Production { binders, ..framed.clone() });
    if let (Role::Cons { nil, .. }, 0) = (framed.role, hole) {
        let item = has_slot.then(|| Variable(0).into());
        let children = item.into_iter().chain([Shape::Node(nil, Vec::new()).into()]);
        let role = Role::Spelling(Shape::Node(form, children.collect()).into());
        let last = Production::new(own.sort, own.parts[..1].to_vec(), role);
        grammar.add(Production { internal: true, ..last });
    }
}
