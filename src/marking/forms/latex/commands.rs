//! What the commands of LaTeX that draw no tree stand for in plain text.

use crate::render::typeset::Sign;

/// What a command does to the text.
pub(super) enum Effect<'s> {
    /// It prints as this.
    Words(&'s str),
    Character(char),
    /// A space no wider than that between words.
    Space,
    /// One that sets premises apart.
    Gap,
    /// It prints nothing, and nor do so many of its arguments.
    Skip(usize),
}

/// The spellings that twhile does not print itself.
#[rustfmt::skip]
pub(crate) const SYNONYMS: &[(&str, &str)] = &[
    ("varnothing", "∅"), ("empty", "∅"), ("le", "≤"), ("ge", "≥"), ("leqslant", "≤"), ("ne", "≠"),
    ("rightarrow", "→"), ("leftarrow", "←"), ("implies", "⟹"), ("leadsto", "⇝"), ("lnot", "¬"),
    ("wedge", "∧"), ("vee", "∨"), ("dots", "…"), ("cdots", "…"), ("dotsc", "…"), ("ast", "*"),
    ("prime", "'"), ("colon", ":"), ("coloneqq", ":="), ("coloneq", ":="), ("mid", "|"),
    ("vert", "|"), ("lbrace", "{"), ("rbrace", "}"), ("lbrack", "["), ("rbrack", "]"), ("lt", "<"),
    ("gt", ">"), ("epsilon", "ε"), ("phi", "φ"), ("models", "⊨"), ("therefore", "∴"),
    ("xmark", "✗"), ("lightning", "✗"), ("triangleq", "="), ("ss", "ß"), ("_", "_"),
    ("textbackslash", "\\"), ("textasciicircum", "^"), ("textasciitilde", "~"),
    ("textasciigrave", "`"), ("textquotesingle", "'"), ("textquotedbl", "\""), ("textless", "<"),
    ("textgreater", ">"), ("textbar", "|"), ("textunderscore", "_"), ("nvdash", "⊬"),
];

/// The commands that only choose a face, a size or a place.
const STYLES: &str = "displaystyle textstyle scriptstyle tiny scriptsize footnotesize small normalsize \
    large Large left right big Big bigl bigr Bigl Bigr bigg middle tt bf rm sf it sc em ttfamily \
    bfseries itshape scshape normalfont centering noindent nonumber notag limits strut mathstrut relax \
    par medskip bigskip smallskip hfill noLine singleLine doubleLine dashedLine alwaysNoLine fCenter \
    twStyle twSlide mathtt mathit mathrm mathsf mathbf mathrel mathbin allowbreak checkmark ! / - ( ) [ ]";

/// The effect of a command. One that is not known prints as its name, unless braces follow it.
pub(super) fn effect(name: &str, has_argument: bool) -> Effect<'_> {
    if let Some(&(_, words)) = SYNONYMS.iter().find(|(own, _)| *own == name) {
        return Effect::Words(words);
    }
    match name {
        " " | "," | ";" | ":" | ">" | "\n" | "thinspace" | "enspace" => Effect::Space,
        "quad" | "qquad" | "and" | "tag" => Effect::Gap,
        "label" | "color" | "textcolor" | "vspace" | "phantom" | "vphantom" | "hphantom"
        | "scalebox" | "raisebox" | "colorbox" | "usepackage" | "documentclass" | "twFrom"
        | "twRoom" => Effect::Skip(1),
        "resizebox" | "setlength" | "twLine" => Effect::Skip(2),
        _ => match Sign::named(name) {
            Some(sign) if name != "checkmark" => Effect::Character(sign),
            _ if has_argument || STYLES.split(' ').any(|style| style == name) => Effect::Skip(0),
            _ => Effect::Words(name),
        },
    }
}

/// Whether a command is a sign of mathematics.
pub(super) fn is_sign(name: &str) -> bool {
    Sign::named(name).is_some() || SYNONYMS.iter().any(|(own, _)| *own == name)
}
