//! The keyboard spelling of each symbol, in both directions.

use std::iter::repeat_n;

use super::indices::Indexed;

/// Symbols of the notation. A judgment that is declared with the spelling prints as the symbol.
pub(crate) const NOTATION: &[(&str, &str)] = &[
    ("⊢", "|-"),
    ("⊨", "|="),
    ("⊣", "-|"),
    ("↦", "|->"),
    ("⇓", "==>"),
    ("⇒", "=>"),
    ("⇐", "<=="),
    ("→", "->"),
    ("⟶", "-->"),
    ("←", "<-"),
    ("↑", "/^"),
    ("↓", "\\v"),
    ("⇝", "~>"),
    ("⟦", "[["),
    ("⟧", "]]"),
    ("∅", "empty"),
    ("∈", "in"),
    ("∉", "notin"),
    ("∩", "cap"),
    ("∪", "cup"),
    ("∖", "setminus"),
    ("⊆", "subseteq"),
    ("⊇", "supseteq"),
    ("∀", "forall"),
    ("∃", "exists"),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
];

/// Symbols whose spelling usually stands for itself, so it is read both ways and never replaced.
pub(crate) const LOOKALIKES: &[(&str, &str)] = &[
    ("⟨", "<"),
    ("⟩", ">"),
    ("¬", "!"),
    ("∧", "&&"),
    ("∨", "||"),
    ("×", "*"),
    ("·", "."),
    ("λ", "\\"),
    ("…", "..."),
    ("ε", "eps"),
    ("⊕", "oplus"),
    ("⊖", "ominus"),
    ("⊗", "otimes"),
    ("⊸", "-o"),
    ("⊙", "odot"),
    ("ℓ", "ell"),
    ("⊤", "top"),
    ("⊥", "bot"),
    ("□", "[]"),
];

/// Greek letters, which are spelt by their names.
#[rustfmt::skip]
pub(crate) const GREEK: &[(&str, &str)] = &[
    ("α", "alpha"), ("β", "beta"), ("γ", "gamma"), ("δ", "delta"), ("ζ", "zeta"), ("η", "eta"),
    ("θ", "theta"), ("ι", "iota"), ("κ", "kappa"), ("λ", "lambda"), ("μ", "mu"), ("ν", "nu"),
    ("ξ", "xi"), ("π", "pi"), ("ρ", "rho"), ("σ", "sigma"), ("ς", "varsigma"), ("τ", "tau"),
    ("υ", "upsilon"), ("φ", "phi"), ("χ", "chi"), ("ψ", "psi"), ("ω", "omega"), ("Γ", "Gamma"),
    ("Δ", "Delta"), ("Θ", "Theta"), ("Λ", "Lambda"), ("Ξ", "Xi"), ("Π", "Pi"), ("Σ", "Sigma"),
    ("Φ", "Phi"), ("Ψ", "Psi"), ("Ω", "Omega"),
];

/// What people write by hand or in LaTeX, and the symbol that they may mean by it.
#[rustfmt::skip]
const STAND_INS: &[(&str, &str)] = &[
    ("->", "↦"), ("→", "↦"), ("⟼", "↦"), ("=>", "↦"), ("->", "⟶"), ("→", "⟶"), ("⟶", "→"),
    ("Ø", "∅"), ("ø", "∅"), ("⌀", "∅"), ("[]", "∅"), ("[ ]", "∅"), ("·", "∅"), ("ϵ", "ε"),
    ("ε", "∅"), ("├", "⊢"), ("≔", ":="), ("·", "*"), ("−", "-"), ("–", "-"), ("∗", "*"),
    ("∶", ":"), ("〈", "⟨"), ("〉", "⟩"), ("(", "⟨"), (")", "⟩"), ("≤", "⩽"), ("≥", "⩾"),
    ("⇝", "↝"), ("⪯", "≼"), ("≽", "⪰"), ("·", "⋅"), ("•", "∙"), ("▷", "⊳"), ("◁", "⊲"), ("◇", "◊"),
    ("=", "↦"), (":=", "↦"), ("⊬", "⊢"), ("=>", "⇓"), ("⇒", "⇓"), ("↓", "⇓"), ("not in ", "∉"),
];

const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// The keyboard spelling of one symbol, if it has one.
pub fn spelling(symbol: &str) -> Option<&'static str> {
    if symbol.is_ascii() {
        return None;
    }
    let mut all = NOTATION.iter().chain(LOOKALIKES).chain(GREEK);
    all.find(|(typeset, _)| *typeset == symbol).map(|(_, ascii)| *ascii)
}

/// The tokens that the start of `text` may stand in for, each with the length that it takes. A symbol
/// stands in for its own spelling, as `≤` does for `<=`.
pub(crate) fn stand_ins(text: &str) -> impl Iterator<Item = (&'static str, usize)> {
    let fitting = STAND_INS.iter().chain(NOTATION).chain(LOOKALIKES);
    let fitting = fitting.filter(move |(written, _)| text.starts_with(written));
    fitting.map(|&(written, meant)| (meant, written.len()))
}

/// The symbol that `text` spells in `table`, or else `text` itself.
pub fn typeset<'t>(table: &[(&'static str, &str)], text: &'t str) -> &'t str {
    table.iter().find(|(_, ascii)| *ascii == text).map_or(text, |(symbol, _)| symbol)
}

/// Whether `character` may follow a metavariable's root: a digit, a subscript or a prime.
pub(crate) fn is_suffix(character: char) -> bool {
    matches!(character, '0'..='9' | '₀'..='₉' | '\'' | '′' | '’' | '″' | '_')
}

/// A metavariable's root and suffix in typeset form: `tau1'` is `τ` and `₁′`.
pub(crate) fn split_metavariable(word: &str) -> (&str, String) {
    let (root, suffix) = typeset_metavariable(word);
    (root, suffix.collect())
}

/// The same, with the suffix as its characters.
pub(crate) fn typeset_metavariable(word: &str) -> (&str, impl Iterator<Item = char> + Clone) {
    let root = word.trim_end_matches(is_suffix);
    let suffix = word[root.len()..].chars().flat_map(|character| match character {
        '0'..='9' => repeat_n(SUBSCRIPTS[character as usize - '0' as usize], 1),
        '\'' | '’' => repeat_n('′', 1),
        '″' => repeat_n('′', 2),
        _ => repeat_n(character, usize::from(character != '_')),
    });
    let letters = match root {
        "oplus" | "ominus" | "otimes" | "odot" | "ell" => LOOKALIKES,
        _ if root.len() > 1 && root.is_ascii() => GREEK,
        _ => &[],
    };
    (typeset(letters, root), suffix)
}

/// A metavariable as it is typed: `τ₁′` is `tau1'`.
pub(crate) fn ascii_metavariable(word: &str) -> String {
    if let Some(indexed) = Indexed::of(word) {
        return indexed.ascii();
    }
    let root = word.trim_end_matches(is_suffix);
    let greek = GREEK.iter().find(|(letter, _)| *letter == root).map(|(_, name)| *name);
    let mut ascii = greek.or_else(|| spelling(root)).unwrap_or(root).to_owned();
    ascii.extend(word[root.len()..].chars().map(|character| {
        match SUBSCRIPTS.iter().position(|&digit| digit == character) {
            Some(digit) => char::from(b'0' + digit as u8),
            None if character == '′' => '\'',
            None => character,
        }
    }));
    ascii
}

/// Appends `number` to `text`, as a subscript unless `ascii`.
pub(crate) fn push_index(text: &mut String, number: u32, ascii: bool) {
    for digit in itoa::Buffer::new().format(number).bytes() {
        text.push(if ascii { char::from(digit) } else { SUBSCRIPTS[usize::from(digit - b'0')] });
    }
}

/// The ASCII character that a word processor or a slide replaced with `character`.
pub(crate) fn plain_character(character: char) -> Option<char> {
    match character {
        '−' | '–' | '—' | '‐' | '‑' => Some('-'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '×' | '∗' => Some('*'),
        '\u{37E}' => Some(';'),
        '！'..='～' => char::from_u32(character as u32 - 0xFEE0),
        _ => None,
    }
}

/// Whether `character` only separates words.
#[inline]
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

/// The text without the blanks around it.
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// The first word of a line, and the rest.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find(is_blank).unwrap_or(line.len()));
    (word, trim(rest))
}

/// A rule's name without the parentheses or square brackets that may be around it.
pub(crate) fn unbracketed(name: &str) -> &str {
    let inside = |open, close| name.strip_prefix(open)?.strip_suffix(close);
    inside('(', ')').or(inside('[', ']')).unwrap_or(name)
}

/// Whether a name can start with `character`.
pub(crate) fn starts_word(character: char) -> bool {
    character == '_' || unicode_ident::is_xid_start(character)
}

/// Whether a name can go on with `character`.
#[inline]
pub(crate) fn continues_word(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

/// Whether a text has a symbol that judgments have and programs lack, such as `⊢`.
pub(crate) fn has_notation(text: &str) -> bool {
    NOTATION
        .iter()
        .map(|(symbol, _)| symbol)
        .chain(&["|-", "==>"])
        .any(|symbol| text.contains(symbol))
}
