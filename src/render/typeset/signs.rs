//! The characters that are set as mathematics, with their LaTeX and their widths in Computer Modern.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A character that TeX's mathematical fonts have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sign {
    pub character: char,
    pub latex: &'static str,
    pub width: u32,
    /// Whether a typesetter puts space around it by default.
    pub is_operator: bool,
}

#[rustfmt::skip]
const OPERATORS: &[(char, &str, u32)] = &[
    ('+', "+", 78), ('-', "-", 78), ('*', "*", 50), ('=', "=", 78), ('<', "<", 78), ('>', ">", 78),
    (':', ":", 28), ('⊢', r"\vdash", 62), ('⊨', r"\vDash", 62), ('⊣', r"\dashv", 62),
    ('⊩', r"\Vdash", 73), ('↦', r"\mapsto", 100), ('⟼', r"\longmapsto", 162),
    ('⇓', r"\Downarrow", 62), ('⇑', r"\Uparrow", 62), ('⇒', r"\Rightarrow", 100),
    ('⇐', r"\Leftarrow", 100), ('⇔', r"\Leftrightarrow", 100), ('⟹', r"\Longrightarrow", 162),
    ('→', r"\to", 100), ('⟶', r"\longrightarrow", 162), ('←', r"\gets", 100),
    ('↔', r"\leftrightarrow", 100), ('↑', r"\uparrow", 50), ('↓', r"\downarrow", 50),
    ('⇝', r"\rightsquigarrow", 100), ('↪', r"\hookrightarrow", 112), ('⇀', r"\rightharpoonup", 100),
    ('⊸', r"\multimap", 112), ('∈', r"\in", 67), ('∉', r"\notin", 67), ('⊂', r"\subset", 78),
    ('⊃', r"\supset", 78), ('⊆', r"\subseteq", 78), ('⊇', r"\supseteq", 78),
    ('⊑', r"\sqsubseteq", 78), ('⊒', r"\sqsupseteq", 78), ('≠', r"\neq", 78), ('≤', r"\leq", 78),
    ('≥', r"\geq", 78), ('≡', r"\equiv", 78), ('≈', r"\approx", 78), ('≃', r"\simeq", 78),
    ('≅', r"\cong", 78), ('∼', r"\sim", 78), ('≺', r"\prec", 78), ('≻', r"\succ", 78),
    ('⪯', r"\preceq", 78), ('∥', r"\parallel", 50), ('∩', r"\cap", 67), ('∪', r"\cup", 67),
    ('⊓', r"\sqcap", 67), ('⊔', r"\sqcup", 67), ('⊎', r"\uplus", 67), ('∧', r"\land", 67),
    ('∨', r"\lor", 67), ('×', r"\times", 78), ('÷', r"\div", 78), ('±', r"\pm", 78),
    ('·', r"\cdot", 28), ('∘', r"\circ", 50), ('•', r"\bullet", 50), ('⋆', r"\star", 50),
    ('⋄', r"\diamond", 50), ('▷', r"\rhd", 78), ('◁', r"\lhd", 78), ('⊕', r"\oplus", 78),
    ('⊖', r"\ominus", 78), ('⊗', r"\otimes", 78), ('⊙', r"\odot", 78), ('⊘', r"\oslash", 78),
    ('⋈', r"\bowtie", 84),
];

#[rustfmt::skip]
const OTHERS: &[(char, &str, u32)] = &[
    ('(', "(", 39), (')', ")", 39), ('[', "[", 29), (']', "]", 28), (',', ",", 28), (';', ";", 28),
    ('.', ".", 28), ('!', "!", 28), ('?', "?", 48), ('/', "/", 50), ('|', "|", 28), ('@', "@", 78),
    ('{', r"\{", 50), ('}', r"\}", 50), ('%', r"\%", 84), ('#', r"\#", 84), ('&', r"\&", 78),
    ('$', r"\$", 50), ('\\', r"\backslash", 50), ('∅', r"\emptyset", 50), ('∀', r"\forall", 56),
    ('∃', r"\exists", 56), ('¬', r"\neg", 67), ('⊤', r"\top", 78), ('⊥', r"\bot", 78),
    ('∞', r"\infty", 100), ('□', r"\square", 78), ('◇', r"\Diamond", 67), ('ℓ', r"\ell", 42),
    ('…', r"\ldots", 117), ('⋮', r"\vdots", 28), ('⟨', r"\langle", 39), ('⟩', r"\rangle", 39),
    ('⟦', r"\llbracket", 41), ('⟧', r"\rrbracket", 41), ('⌊', r"\lfloor", 45),
    ('⌋', r"\rfloor", 45), ('⌈', r"\lceil", 45), ('⌉', r"\rceil", 45), ('✓', r"\checkmark", 84),
    ('𝒟', r"\mathcal{D}", 80), ('ℕ', r"\mathbb{N}", 73), ('ℤ', r"\mathbb{Z}", 67),
    ('ℝ', r"\mathbb{R}", 73), ('✗', r"\mbox{\ding{55}}", 58), ('′', r"\mathord{'}", 29),
    ('α', r"\alpha", 65), ('β', r"\beta", 62), ('γ', r"\gamma", 58), ('δ', r"\delta", 49),
    ('ε', r"\varepsilon", 47), ('ζ', r"\zeta", 52), ('η', r"\eta", 54), ('θ', r"\theta", 50),
    ('ι', r"\iota", 36), ('κ', r"\kappa", 58), ('λ', r"\lambda", 59), ('μ', r"\mu", 61),
    ('ν', r"\nu", 56), ('ξ', r"\xi", 49), ('π', r"\pi", 61), ('ρ', r"\rho", 52),
    ('σ', r"\sigma", 61), ('ς', r"\varsigma", 45), ('τ', r"\tau", 56), ('υ', r"\upsilon", 58),
    ('φ', r"\varphi", 66), ('χ', r"\chi", 63), ('ψ', r"\psi", 69), ('ω', r"\omega", 66),
    ('Γ', r"\Gamma", 63), ('Δ', r"\Delta", 84), ('Θ', r"\Theta", 78), ('Λ', r"\Lambda", 70),
    ('Ξ', r"\Xi", 67), ('Π', r"\Pi", 75), ('Σ', r"\Sigma", 73), ('Φ', r"\Phi", 73),
    ('Ψ', r"\Psi", 78), ('Ω', r"\Omega", 73),
];

static SIGNS: LazyLock<FxHashMap<char, Sign>> = LazyLock::new(|| {
    let signs = |table: &'static [(char, &str, u32)], is_operator| {
        table.iter().map(move |&(character, latex, width)| {
            (character, Sign { character, latex, width, is_operator })
        })
    };
    signs(OPERATORS, true).chain(signs(OTHERS, false)).collect()
});

impl Sign {
    /// The two characters `:=`, which are set as one.
    pub const ASSIGN: Sign = Sign { character: '≔', latex: ":=", width: 106, is_operator: true };

    #[inline]
    pub fn of(character: char) -> Option<&'static Sign> {
        if character == ' ' || character.is_ascii_alphanumeric() {
            None
        } else {
            SIGNS.get(&character)
        }
    }

    pub fn is_punctuation(&self) -> bool {
        matches!(self.character, ',' | ';')
    }
}
