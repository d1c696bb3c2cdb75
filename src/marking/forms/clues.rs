//! What the language says of a piece of text: whether it is a judgment, a rule's name or prose.

use std::cell::{OnceCell, RefCell};

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::labels::Labels;
use super::reasons::{is_among, unpunctuated};
use crate::core::grammar::{Pattern, SortId, Symbol, Variable};
use crate::core::term::{Constructor, Names};
use crate::language::Language;
use crate::marking::phrases::sort_of_name;
use crate::marking::rule_names::RuleNames;
use crate::marking::written::Definition;
use crate::syntax::parse::notation::{Vocabulary, is_unknown};
use crate::text::symbols::{self, first_word, is_blank, trim};

/// The words that start a sentence about a judgment, with a capital or without.
const CONNECTIVES: [&str; 10] =
    ["so", "thus", "hence", "therefore", "since", "because", "we", "goal", "note", "show"];

/// The words that announce a result. Without a capital they may be a program's names.
pub(super) const RESULTS: [&str; 2] = ["answer", "result"];

/// Only a program defines more names than this, and its names say their sorts.
const LEARNED: usize = 200;

pub(super) struct Clues<'c> {
    pub language: &'c Language,
    pub rule_names: RuleNames<'c>,
    pub labels: Labels,
    names: RefCell<&'c mut Names>,
    /// Each spelling of the symbols that only judgments have, such as `⊢`.
    signs: OnceCell<Vec<&'c str>>,
    /// The sort of each defined name that does not say its own.
    defined: FxHashMap<CompactString, SortId>,
}

/// Takes a word that looks like the name of a context or a phrase for one, as none is defined yet.
struct Guesses<'g> {
    language: &'g Language,
    defined: &'g FxHashMap<CompactString, SortId>,
    /// Whether that holds of words such as `G` and `e1` too, which may be a program's names.
    is_eager: bool,
    has_guessed: bool,
}

impl<'c> Clues<'c> {
    pub fn new(language: &'c Language, names: &'c mut Names, labels: Labels) -> Self {
        Self {
            language,
            labels,
            rule_names: RuleNames::new(language.rules()),
            names: RefCell::new(names),
            signs: OnceCell::new(),
            defined: FxHashMap::default(),
        }
    }

    /// Notes a definition such as `W = while …`, whose name does not say its sort.
    pub fn learn(&mut self, Definition { name, meaning }: &Definition<'_>) {
        let meaning = unpunctuated(meaning.words);
        let has_sort =
            !name.words.is_ascii() && self.language.grammar().sort_of(name.words).is_some();
        if !has_sort && self.defined.len() < LEARNED {
            let fits = |sort| !self.readings(meaning, sort).is_empty();
            let sort = sort_of_name(self.language.rules(), (name.words, meaning), fits);
            self.defined.extend(sort.map(|sort| (name.words.into(), sort)));
        }
    }

    /// A copy of the names, for another thread.
    pub fn names(&self) -> Names {
        Names::clone(&self.names.borrow())
    }

    /// Whether a text has a symbol that only judgments have.
    pub fn has_sign(&self, text: &str) -> bool {
        let (rules, grammar) = (self.language.rules(), self.language.grammar());
        let signs = self.signs.get_or_init(|| {
            let forms = rules.judgments.iter().map(|judgment| grammar.production(judgment.form));
            let mut tokens: Vec<_> =
                forms.flat_map(|form| form.symbols().filter_map(Symbol::token)).collect();
            tokens.sort_by_key(|token| token.0);
            tokens.dedup();
            let tokens = tokens.into_iter().map(|token| grammar.token(token));
            let is_sign = |text: &&str| text.len() > 1 && !text.contains(symbols::continues_word);
            let own = tokens.filter(|token| {
                !"⟨⟩".contains(&token.text) && !grammar.is_token_of_a_phrase(&token.text)
            });
            let spellings =
                own.flat_map(|token| [Some(token.text.as_str()), token.spelt]).flatten();
            // `⇐` is typed `<=`, which programs may have too.
            let others = spellings.filter(|sign| {
                is_sign(sign) && !["⊢", "|-"].contains(sign) && !grammar.is_token_of_a_phrase(sign)
            });
            ["⊢", "|-"].into_iter().chain(others).chain(["⊬"]).collect()
        });
        let has_sign = |part: &str| signs.iter().any(|sign| part.contains(sign));
        has_sign(text)
            && (!text.contains(['"', '>'])
                || text.split('"').step_by(2).flat_map(|part| part.split("|->")).any(has_sign))
    }

    /// Whether a text has the symbol of a judgment or of a side condition.
    pub fn has_claim(&self, text: &str) -> bool {
        self.has_sign(text)
            || text.contains(['=', '≠', '∈', '∉', '≤', '≥'])
            || [" notin ", " not in "].iter().any(|sign| text.contains(sign))
    }

    fn readings(&self, text: &str, sort: SortId) -> Vec<Pattern> {
        let (language, grammar) = (self.language, self.language.grammar());
        let mut guesses =
            Guesses { language, defined: &self.defined, is_eager: true, has_guessed: false };
        loop {
            let readings = language.notation().any_alternatives(
                grammar,
                &mut self.names.borrow_mut(),
                &mut guesses,
                (text, 0),
                sort,
            );
            let readings = readings.unwrap_or_default();
            if !readings.is_empty() || !std::mem::take(&mut guesses.has_guessed) {
                return readings;
            }
            guesses.is_eager = false;
        }
    }

    /// Whether a text can be read as a judgment or a side condition.
    pub fn is_claim(&self, text: &str) -> bool {
        !self.judgments(text).is_empty()
    }

    /// Whether it can be read as this one.
    pub fn reads_as(&self, text: &str, form: Constructor) -> bool {
        self.readings(text, SortId::PREMISE).iter().any(|reading| reading.head() == Some(form))
    }

    /// The ways to read a text as a judgment or a side condition.
    pub fn judgments(&self, text: &str) -> Vec<Pattern> {
        self.readings(text, SortId::PREMISE)
    }

    /// Whether a name may stand for a text: a context, or a phrase of the name's own sort. A letter
    /// without a sort may stand for any phrase that has a token of the language.
    pub fn may_define(&self, name: &str, text: &str) -> bool {
        let grammar = self.language.grammar();
        let has_token = || {
            text.split(is_blank).any(|word| self.is_token(word))
                && (name.starts_with(char::is_uppercase) || text.split(is_blank).count() > 2)
        };
        match grammar.sort_of(name) {
            _ if self.is_token(name) => false,
            // A program may have a name such as `x` or `e`.
            Some(sort)
                if !grammar.is_map(sort)
                    && !name.starts_with(|own: char| own.is_ascii_lowercase()) =>
            {
                !self.readings(text, sort).is_empty()
                    || name.is_ascii()
                        && (self.may_name_context(name, text)
                            || has_token() && self.is_phrase(text))
            }
            _ if self.may_name_context(name, text) => true,
            _ if self.starts_scheme(text) => self.is_phrase(text),
            own => own.is_none() && has_token() && self.is_phrase(text),
        }
    }

    pub fn may_name_context(&self, name: &str, text: &str) -> bool {
        self.names_context(name) && self.names_context(text)
            || !self.is_token(name)
                && self.is_context(text)
                && text.contains([':', '↦', '>', '→', '{', '[', '(', '∅'])
    }

    /// Whether it can be read as a side condition, and as no judgment.
    pub fn is_condition(&self, text: &str) -> bool {
        let grammar = self.language.grammar();
        let is_judgment =
            |reading: &Pattern| reading.head().and_then(|form| grammar.judgment(form)).is_some();
        !self.has_sign(text) && {
            let readings = self.readings(text, SortId::PREMISE);
            !readings.is_empty() && !readings.iter().any(is_judgment)
        }
    }

    pub fn starts_scheme(&self, text: &str) -> bool {
        (text.starts_with('∀') || text.starts_with("forall "))
            && self.language.grammar().has_schemes()
    }

    pub fn is_phrase(&self, text: &str) -> bool {
        self.language.grammar().declared_sorts().any(|sort| !self.readings(text, sort).is_empty())
    }

    pub fn is_context(&self, text: &str) -> bool {
        let grammar = self.language.grammar();
        let mut maps = grammar.declared_sorts().filter(|&sort| grammar.is_map(sort));
        maps.any(|sort| !self.readings(text, sort).is_empty())
    }

    /// Whether a word looks like the name of a context: `Γ₁`, `sigma'` or `G`.
    pub fn names_context(&self, word: &str) -> bool {
        let grammar = self.language.grammar();
        grammar.context_sort_of(word).is_some() && !self.is_token(word)
    }

    /// Whether a word can only be the name of a context or a phrase, and is no program's.
    pub fn is_abbreviation(&self, word: &str) -> bool {
        self.names_context(word)
            || !word.is_ascii() && self.language.grammar().sort_of(word).is_some()
    }

    pub fn is_token(&self, word: &str) -> bool {
        self.language.grammar().find_token(word).is_some() || self.language.is_keyword(word)
    }

    /// Whether a word that follows a judgment without `by` is meant as a rule's name.
    pub fn names_rule(&self, word: &str) -> bool {
        let has_family = word.split_once('-').is_some_and(|(family, stem)| {
            let is_capitalised = |part: &str| part.starts_with(char::is_uppercase);
            is_capitalised(family) && is_capitalised(stem) && family.len() <= 3
        });
        word == "?" || !self.is_token(word) && (has_family || self.rule_names.has(word))
    }

    /// Whether a text starts or ends as a sentence does, with a word that is none of the language's.
    pub fn is_sentence(&self, text: &str) -> bool {
        let (first, rest) = first_word(text.trim_start_matches(['*', '_', '>', ' ']));
        let first = first.trim_end_matches([',', ':', '.', '*', '_']);
        let is_foreign = |word: &str| {
            word.chars().all(char::is_alphabetic)
                && !self.is_token(word)
                && self.language.grammar().sort_of(word).is_none()
        };
        let is_wordy = first.chars().count() > 1
            && !first.starts_with(|own: char| own.is_ascii_lowercase())
            || CONNECTIVES.contains(&first);
        let last = text.strip_suffix('.').and_then(|text| text.rsplit(is_blank).next());
        // As in `T-And needs …`.
        let verb = first_word(rest).0;
        let is_about_rule =
            first.contains('-') && verb.len() > 3 && is_foreign(verb) && self.names_rule(first);
        text.starts_with(['∴', '\\', '%'])
            || is_about_rule
            || is_wordy && is_foreign(first) && !rest.starts_with([':', '↦', '['])
            || last.is_some_and(|last| last.len() > 3 && is_foreign(last))
    }

    /// Whether a text that stands by itself is meant as a step, though it may be a faulty one.
    pub fn is_step(&self, text: &str) -> bool {
        // A judgment that has lost its `⊢` still ends in a type.
        let is_typed = text.rsplit_once(':').is_some_and(|(subject, last)| {
            !subject.is_empty() && self.language.is_keyword(trim(last))
        });
        // Where programs apply names, `So t = int` can be read as an equation.
        let first = first_word(text).0.trim_end_matches([':', ',']);
        let is_worded = first.starts_with(char::is_uppercase)
            && (is_among(&CONNECTIVES, first) || is_among(&RESULTS, first));
        (self.has_sign(text) || is_typed) && !self.is_sentence(text)
            || !is_worded && self.is_claim(text)
    }
}

impl Vocabulary for Guesses<'_> {
    fn variable(&mut self, word: &str) -> Option<(Variable, SortId)> {
        let grammar = self.language.grammar();
        if let Some(&sort) = self.defined.get(word) {
            return Some((Variable(0), sort));
        }
        let own =
            grammar.sort_of(word).filter(|&own| grammar.is_map(own) || !is_unknown(grammar, word));
        if let Some(sort) = own.filter(|&sort| grammar.is_map(sort) || !word.is_ascii()) {
            return Some((Variable(0), sort));
        }
        let numbered = own.filter(|_| word.ends_with(symbols::is_suffix));
        let guess = grammar.context_sort_of(word).or(numbered).filter(|_| self.is_eager)?;
        self.has_guessed = true;
        Some((Variable(0), guess))
    }

    fn is_name(&self, _: &Names, word: &str) -> bool {
        !self.language.is_keyword(word)
    }

    fn unknown(&mut self, _: &str) -> Option<u32> {
        Some(0)
    }
}

/// Whether `text` is one word, with any subscripts and primes.
pub(super) fn is_name(text: &str) -> bool {
    let is_letter =
        |first: char| !first.is_ascii() && !is_blank(first) || first.is_ascii_alphabetic();
    let continues = |next| symbols::continues_word(next) || symbols::is_suffix(next);
    text.starts_with(is_letter) && text.chars().skip(1).all(continues)
}

/// Whether a text looks like the name of a subderivation: `𝒟₁`, `D2`, `(1)` or `(*)`.
pub(super) fn is_reference(text: &str) -> bool {
    let inside = symbols::unbracketed(text);
    let mut root = inside.trim_end_matches(symbols::is_suffix).chars();
    let is_short = inside.len() < text.len() && (1..=3).contains(&inside.chars().count());
    is_short
        || root.next().is_some_and(|first| first.is_uppercase() || first == 'π')
            && root.next().is_none()
}

/// Whether a text stands for premises that are left out.
pub(super) fn is_dots(text: &str) -> bool {
    matches!(text, "⋮" | "…" | "..." | "⋯" | "?")
}

/// Whether a text cannot end where it does: it ends in an operator, or a bracket is open.
pub(super) fn is_unfinished(text: &str) -> bool {
    let last = text.chars().next_back();
    let ends_phrase = |last: char| {
        symbols::continues_word(last)
            || symbols::is_suffix(last)
            || ")]}⟩⟧>;\"`?….∅*⊤⊥".contains(last)
    };
    !last.is_some_and(ends_phrase)
        || text.ends_with("->")
        || text.ends_with("=>")
        || outside_strings(text).map(|(_, character)| nesting(character)).sum::<i32>() > 0
}

/// The characters that are not between double quotes, with their offsets.
pub(super) fn outside_strings(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut is_quoted = false;
    text.char_indices().filter(move |&(_, character)| {
        is_quoted ^= character == '"';
        !is_quoted
    })
}

/// How a character changes the depth of brackets.
pub(super) fn nesting(character: char) -> i32 {
    match character {
        '(' | '[' | '{' | '⟨' | '⟦' => 1,
        ')' | ']' | '}' | '⟩' | '⟧' => -1,
        _ => 0,
    }
}
