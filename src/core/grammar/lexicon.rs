//! How a language writes names, numerals, strings and comments.

use crate::core::term::Constructor;
use crate::text::symbols;

/// The lexical conventions of a language.
#[derive(Clone, Debug)]
pub(crate) struct Lexicon {
    /// The kinds of comment.
    pub comments: Vec<Comment>,
    /// Whether names are ASCII only.
    pub ascii_names: bool,
    /// Whether a name may contain `'`.
    pub primed_names: bool,
    /// Whether a whole numeral may start with `0x`, `0o` or `0b`.
    pub radix_prefixes: bool,
    /// Whether `_` may stand among a whole numeral's digits.
    pub digit_separators: bool,
    /// The width of whole numbers, in numerals and in arithmetic.
    pub integer_bits: u32,
    /// The width of floating-point numbers: 32 or 64.
    pub float_bits: u32,
}

/// One kind of comment.
#[derive(Clone, Debug)]
pub(crate) struct Comment {
    /// What starts it.
    pub open: String,
    /// What ends it, unless the line's end does.
    pub close: Option<String>,
    /// Whether one can stand inside another.
    pub nests: bool,
    /// Whether a string or a character inside it is passed over whole, whatever marks it holds.
    pub has_strings: bool,
}

impl Comment {
    /// The length of this comment at the start of `text`. If it is not closed, the error is the
    /// offset of what is left open: the comment itself, or a string in it.
    pub(crate) fn length(&self, text: &str) -> Result<usize, usize> {
        let mut rest = &text[self.open.len()..];
        let Some(close) = &self.close else {
            return Ok(rest.find('\n').map_or(text.len(), |end| self.open.len() + end));
        };
        if !self.nests && !self.has_strings {
            return rest.find(close).map(|end| self.open.len() + end + close.len()).ok_or(0);
        }
        let mut depth = 1;
        while depth > 0 {
            let length = match rest.chars().next().ok_or(0_usize)? {
                _ if rest.starts_with(close) => {
                    depth -= 1;
                    close.len()
                }
                _ if self.nests && rest.starts_with(&self.open) => {
                    depth += 1;
                    self.open.len()
                }
                '"' if self.has_strings => {
                    Lexicon::quotation_length(rest).ok_or(text.len() - rest.len())?
                }
                '\'' if self.has_strings => Lexicon::character_length(rest).unwrap_or(1),
                other => other.len_utf8(),
            };
            rest = &rest[length..];
        }
        Ok(text.len() - rest.len())
    }
}

impl Default for Lexicon {
    fn default() -> Self {
        Self {
            comments: Vec::new(),
            ascii_names: false,
            primed_names: false,
            radix_prefixes: false,
            digit_separators: false,
            integer_bits: 64,
            float_bits: 64,
        }
    }
}

impl Lexicon {
    /// The classes of token, as a rule file names them.
    pub const CLASSES: [(&str, Constructor); 5] = [
        ("NAME", Constructor::NAME),
        ("INTEGER", Constructor::INTEGER),
        ("FLOAT", Constructor::FLOAT),
        ("STRING", Constructor::STRING),
        ("TYPEVAR", Constructor::TYPEVAR),
    ];

    /// The least and the greatest whole number.
    #[inline]
    pub fn integer_range(&self) -> std::ops::RangeInclusive<i64> {
        let greatest = i64::MAX >> (64 - self.integer_bits);
        -greatest - 1..=greatest
    }

    /// The nearest floating-point number of the language's width.
    pub fn round(&self, value: f64) -> f64 {
        if self.float_bits == 32 { f64::from(value as f32) } else { value }
    }

    /// The shortest numeral that reads back as `value`.
    pub fn float_text(&self, value: f64) -> String {
        if self.float_bits == 32 { format!("{:?}", value as f32) } else { format!("{value:?}") }
    }

    /// The value of a floating-point numeral.
    pub fn float_value(&self, text: &str) -> Option<f64> {
        if self.float_bits == 32 {
            text.parse::<f32>().ok().map(f64::from)
        } else {
            text.parse().ok()
        }
    }

    /// The length in bytes of the name that starts `text`; 0 if none does.
    pub(crate) fn name_length(&self, text: &str) -> usize {
        let allowed = |character: char| character.is_ascii() || !self.ascii_names;
        if !text.starts_with(|first| symbols::starts_word(first) && allowed(first)) {
            return 0;
        }
        let continues =
            |c| symbols::continues_word(c) && allowed(c) || c == '\'' && self.primed_names;
        text.find(|character| !continues(character)).unwrap_or(text.len())
    }

    /// The length in bytes of the type variable that starts `text`, if one does.
    pub(crate) fn type_variable_length(&self, text: &str) -> Option<usize> {
        let length = self.name_length(text.strip_prefix('\'')?);
        (length > 0).then_some(length + 1)
    }

    /// The length of the unsigned numeral that starts `text`, and its value if it is a whole one.
    /// A value that is too large is [`u64::MAX`].
    pub(crate) fn numeral(&self, text: &str, floats: bool) -> (usize, Option<u64>) {
        let (start, radix) = match *text.as_bytes() {
            [b'0', b'x' | b'X', next, ..] if self.radix_prefixes && next.is_ascii_hexdigit() => {
                (2, 16)
            }
            [b'0', b'o' | b'O', b'0'..=b'7', ..] if self.radix_prefixes => (2, 8),
            [b'0', b'b' | b'B', b'0' | b'1', ..] if self.radix_prefixes => (2, 2),
            _ => match Self::numeral_length(text.as_bytes(), floats) {
                (length @ 0, _) | (length, true) => return (length, None),
                _ => (0, 10),
            },
        };
        let belongs = |next: char| next.is_digit(radix) || next == '_' && self.digit_separators;
        let length = text.len() - text[start..].trim_start_matches(belongs).len();
        let digits = text[start..length].chars().filter_map(|digit| digit.to_digit(radix));
        let append = |value: u64, digit: u32| {
            value.saturating_mul(u64::from(radix)).saturating_add(u64::from(digit))
        };
        (length, Some(digits.fold(0, append)))
    }

    /// The length of the text in double quotes that starts `text`, with any escapes, if it is closed.
    pub(crate) fn quotation_length(text: &str) -> Option<usize> {
        let mut is_escaped = false;
        let end = text[1..].find(|character| {
            let closes = character == '"' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            closes
        });
        end.map(|end| end + 2)
    }

    /// The length of the character in single quotes that starts `text`, such as `'a'` or `'\n'`.
    pub(crate) fn character_length(text: &str) -> Option<usize> {
        let mut inside = text.strip_prefix('\'')?.chars();
        inside.next().filter(|&first| first != '\\').or_else(|| inside.next())?;
        inside.as_str().strip_prefix('\'').map(|rest| text.len() - rest.len())
    }

    /// The length of the decimal numeral that starts `text`, and whether it is a float's.
    pub(crate) fn numeral_length(text: &[u8], floats: bool) -> (usize, bool) {
        let digits =
            |from: usize| from + text[from..].iter().take_while(|b| b.is_ascii_digit()).count();
        let whole = digits(0);
        let mut end = whole;
        if floats && text.get(end) == Some(&b'.') && (whole > 0 || digits(1) > 1) {
            end = digits(end + 1);
        }
        if floats && end > 0 && matches!(text.get(end), Some(b'e' | b'E')) {
            let exponent = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
            if digits(exponent) > exponent {
                end = digits(exponent);
            }
        }
        (end, end > whole)
    }

    /// The contents of the string that starts `text`, and its length with both quotes.
    /// An error gives the offset of a bad escape, or nothing if the string is not closed.
    pub(crate) fn string(text: &str) -> Result<(String, usize), Option<usize>> {
        let end = 1 + text[1..].find(['"', '\n']).ok_or(None)?;
        let inside = &text[1..end];
        let bad = inside.match_indices('\\').find(|(at, _)| !inside[at + 1..].starts_with('n'));
        match bad {
            Some((at, _)) => Err(Some(at + 1)),
            None if text[end..].starts_with('\n') => Err(None),
            None => Ok((inside.replace("\\n", "\n"), end + 1)),
        }
    }
}
