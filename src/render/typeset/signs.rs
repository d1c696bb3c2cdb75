//! The characters that are set as mathematics, with their LaTeX and their widths in Computer Modern.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A character that TeX's mathematical fonts have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sign {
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
    ('⋈', r"\bowtie", 84), ('∖', r"\setminus", 50), ('−', "-", 78), ('∗', "*", 50),
    ('⋅', r"\cdot", 28), ('∙', r"\bullet", 50), ('∣', r"\mid", 28), ('∋', r"\ni", 67),
    ('⊬', r"\not\vdash", 78), ('⊭', r"\not\vDash", 78), ('⊈', r"\not\subseteq", 78),
    ('⋢', r"\not\sqsubseteq", 78), ('≢', r"\not\equiv", 78), ('≰', r"\not\leq", 78),
    ('↛', r"\not\to", 100), ('⟵', r"\longleftarrow", 162), ('⟸', r"\Longleftarrow", 162),
    ('⟷', r"\longleftrightarrow", 185), ('⟺', r"\Longleftrightarrow", 185),
    ('↝', r"\rightsquigarrow", 100), ('↠', r"\twoheadrightarrow", 100),
    ('↣', r"\rightarrowtail", 112), ('⇉', r"\rightrightarrows", 100), ('⇛', r"\Rrightarrow", 100),
    ('↩', r"\hookleftarrow", 112), ('↗', r"\nearrow", 100), ('↘', r"\searrow", 100),
    ('⊏', r"\sqsubset", 78), ('⊐', r"\sqsupset", 78), ('≜', r"\triangleq", 78),
    ('≐', r"\doteq", 78), ('≲', r"\lesssim", 78), ('≼', r"\preceq", 78), ('≽', r"\succeq", 78),
    ('⪰', r"\succeq", 78), ('⩽', r"\leq", 78), ('⩾', r"\geq", 78), ('≪', r"\ll", 100),
    ('≫', r"\gg", 100), ('⊳', r"\rhd", 78), ('⊲', r"\lhd", 78), ('†', r"\dagger", 45),
    ('⅋', r"\mathbin{\rotatebox{180}{\raisebox{-.7em}{\&}}}", 78),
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
    ('✗', r"\mbox{\ding{55}}", 58), ('′', r"\mathord{'}", 29),
    ('α', r"\alpha", 65), ('β', r"\beta", 62), ('γ', r"\gamma", 58), ('δ', r"\delta", 49),
    ('ε', r"\varepsilon", 47), ('ζ', r"\zeta", 52), ('η', r"\eta", 54), ('θ', r"\theta", 50),
    ('ι', r"\iota", 36), ('κ', r"\kappa", 58), ('λ', r"\lambda", 59), ('μ', r"\mu", 61),
    ('ν', r"\nu", 56), ('ξ', r"\xi", 49), ('π', r"\pi", 61), ('ρ', r"\rho", 52),
    ('σ', r"\sigma", 61), ('ς', r"\varsigma", 45), ('τ', r"\tau", 56), ('υ', r"\upsilon", 58),
    ('φ', r"\varphi", 66), ('χ', r"\chi", 63), ('ψ', r"\psi", 69), ('ω', r"\omega", 66),
    ('Γ', r"\Gamma", 63), ('Δ', r"\Delta", 84), ('Θ', r"\Theta", 78), ('Λ', r"\Lambda", 70),
    ('Ξ', r"\Xi", 67), ('Π', r"\Pi", 75), ('Σ', r"\Sigma", 73), ('Φ', r"\Phi", 73),
    ('Ψ', r"\Psi", 78), ('Ω', r"\Omega", 73), ('Υ', r"\Upsilon", 78), ('ϵ', r"\epsilon", 41),
    ('ϕ', r"\phi", 60), ('ϑ', r"\vartheta", 60), ('ϱ', r"\varrho", 52), ('⋯', r"{\cdots}", 117),
    ('‖', r"\|", 50), ('◊', r"\Diamond", 67), ('■', r"\blacksquare", 78), ('△', r"\triangle", 89),
    ('○', r"{\bigcirc}", 100), ('★', r"{\star}", 50), ('∂', r"\partial", 59), ('∇', r"\nabla", 84),
    ('℘', r"\wp", 64), ('♯', r"\sharp", 39), ('♭', r"\flat", 39), ('∑', r"{\sum}", 106),
    ('∏', r"{\prod}", 95), ('⋃', r"{\bigcup}", 84), ('⋂', r"{\bigcap}", 84),
    ('⋁', r"{\bigvee}", 84), ('⋀', r"{\bigwedge}", 84), ('⨆', r"{\bigsqcup}", 84),
];

/// The capitals from A to Z in other alphabets, each with its command and its usual width.
const ALPHABETS: [(&str, &str, u32); 2] = [
    ("𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵", r"\mathcal", 80),
    ("𝔸𝔹ℂ𝔻𝔼𝔽𝔾ℍ𝕀𝕁𝕂𝕃𝕄ℕ𝕆ℙℚℝ𝕊𝕋𝕌𝕍𝕎𝕏𝕐ℤ", r"\mathbb", 78),
];

static SIGNS: LazyLock<FxHashMap<char, Sign>> = LazyLock::new(|| {
    let signs = |table: &'static [(char, &str, u32)], is_operator| {
        table.iter().map(move |&(character, latex, width)| {
            (character, Sign { character, latex, width, is_operator })
        })
    };
    let letters = ALPHABETS.into_iter().flat_map(|(alphabet, command, width)| {
        alphabet.chars().zip('A'..).map(move |(character, letter)| {
            let latex = format!("{command}{{{letter}}}").leak();
            let width = if "FHJMNRW".contains(letter) { width + 42 } else { width };
            (character, Sign { character, latex, width, is_operator: false })
        })
    });
    signs(OPERATORS, true).chain(signs(OTHERS, false)).chain(letters).collect()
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

    /// Each command without its backslash, and its character. Of two with one command, the usual
    /// one comes first.
    pub fn commands() -> impl DoubleEndedIterator<Item = (&'static str, char)> {
        let signs = OPERATORS.iter().chain(OTHERS);
        signs.filter_map(|sign| Some((sign.1.strip_prefix('\\')?, sign.0)))
    }

    /// The character that a command prints, given without its backslash.
    pub fn named(command: &str) -> Option<char> {
        static NAMED: LazyLock<FxHashMap<&str, char>> =
            LazyLock::new(|| Sign::commands().rev().collect());
        NAMED.get(command).copied()
    }

    pub fn is_punctuation(&self) -> bool {
        matches!(self.character, ',' | ';')
    }
}
