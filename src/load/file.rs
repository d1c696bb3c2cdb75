//! Cuts a rule file into its sections and rules. No phrase is parsed here.

use super::{fault, suggest, words};
use crate::core::grammar::{Associativity, Place};
use crate::limits;
use crate::text::wording::is_binary;
use crate::text::{Diagnostic, Source, Span, indices, symbols};

/// The version of the format that this release reads.
const FORMAT: &str = "1";

const CODE: &str = "rule-file";

pub(crate) const DIRECTIVES: [&str; 17] = [
    "format",
    "language",
    "extends",
    "comments",
    "syntax",
    "precedence",
    "spellings",
    "mistakes",
    "remove",
    "check",
    "run",
    "lint",
    "judgment",
    "relation",
    "function",
    "implicit",
    "property",
];

/// The directives whose entries follow on lines of their own.
const SECTIONS: [&str; 4] = ["syntax", "precedence", "spellings", "mistakes"];

/// The parts of one file, as slices of its text.
pub(crate) struct RuleFile<'s> {
    pub source: &'s Source,
    /// Each directive's word with the rest of its line, or with a line of its section.
    pub lines: Vec<(&'s str, &'s str)>,
    pub rules: Vec<RuleText<'s>>,
    pub functions: Vec<FunctionText<'s>>,
}

/// What follows `function`, and the lines of its equations.
pub(crate) struct FunctionText<'s> {
    pub form: &'s str,
    pub lines: Vec<&'s str>,
}

pub(crate) struct RuleText<'s> {
    /// The lines of its premises.
    above: Vec<&'s str>,
    /// What follows the bar.
    pub label: &'s str,
    pub conclusion: &'s str,
    /// From its first line to its last.
    pub span: Span,
    pub is_property: bool,
}

/// The lines of a file, trimmed and without their comments.
pub(super) fn uncommented_lines(source: &Source) -> impl Iterator<Item = &str> {
    let lines = source.text().split('\n').map(symbols::trim);
    lines.filter(|line| !line.starts_with('#')).map(words::without_comment)
}

/// The name after `extends`, if the file has that line.
pub(crate) fn parent(source: &Source) -> Option<&str> {
    let text = Some(source.text()).filter(|text| text.contains("extends"))?;
    let lines = text.lines().map(symbols::trim).filter(|line| line.starts_with("extends"));
    let mut directives = lines.map(|line| symbols::first_word(words::without_comment(line)));
    directives.find(|(word, _)| *word == "extends").map(|(_, name)| words::unquoted(name))
}

/// The two parts of what follows `language`.
pub(crate) fn name_and_extension(line: &str) -> (&str, Option<&str>) {
    let (name, extension) = line.rsplit_once(" .").unzip();
    (name.unwrap_or(line).trim(), extension)
}

pub(crate) const STROKES: [char; 6] = ['─', '-', '—', '━', '–', '―'];

pub(crate) fn is_bar(line: &str) -> bool {
    line.chars().take(3).filter(|character| STROKES.contains(character)).count() == 3
}

fn is_directive(line: &str, has_bar: bool) -> bool {
    line.starts_with(|first: char| first.is_ascii_lowercase())
        && match symbols::first_word(line) {
            // This heading stands alone, so a judgment may start with the word.
            ("mistakes", rest) => rest.is_empty(),
            // A language may have these words too, so they are no directives beside a bar.
            ("function" | "implicit", _) => !has_bar && words::split(line, "means").len() == 1,
            (word, _) => DIRECTIVES.contains(&word),
        }
}

/// Whether a line goes on with its section, though a rule follows with no blank line between.
fn is_entry_of(section: &str, line: &str) -> bool {
    let (word, _) = symbols::first_word(line);
    match section {
        "syntax" => word == "|" || line.contains("::="),
        "precedence" => Associativity::WORDS.iter().any(|&(name, _)| name == word),
        "spellings" => words::split(line, "means").len() > 1,
        "mistakes" => matches!(word, "|" | "help") || words::split(line, "says").len() > 1,
        _ => false,
    }
}

impl<'s> RuleFile<'s> {
    pub fn read(source: &'s Source) -> Result<Self, Diagnostic> {
        let lines: Vec<&str> = uncommented_lines(source).collect();
        if is_binary(source.text())
            && let Some(line) = lines.iter().find(|line| is_binary(line))
        {
            return Err(Diagnostic::not_text(CODE, source, source.span_of(line)));
        }
        if lines.iter().all(|line| line.is_empty()) {
            return Err(Diagnostic::error(CODE, source, Span::default(), "the rule file is empty")
                .with_help(
                    "start from a copy of `twhile rules --source`, or with `extends twhile`",
                ));
        }
        let (file, fault) = Self::of_lines(source, &lines);
        fault.map_or(Ok(file), Err)
    }

    /// The parts of any text. A fault costs only the rest of its paragraph.
    pub fn read_past_faults(source: &'s Source) -> Self {
        Self::of_lines(source, &Vec::from_iter(uncommented_lines(source))).0
    }

    /// The parts, and the first fault.
    fn of_lines(source: &'s Source, lines: &[&'s str]) -> (Self, Option<Diagnostic>) {
        let mut file = Self { source, lines: Vec::new(), rules: Vec::new(), functions: Vec::new() };
        let (mut section, mut first) = ("", None);
        for paragraph in lines.split(|line| line.is_empty()) {
            first = first.or(file.paragraph(paragraph, &mut section).err());
        }
        (file, first)
    }

    pub fn place(&self, part: &str) -> Place {
        Place::of(self.source, part)
    }

    /// The lines of one directive or section.
    pub fn lines(&self, directive: &str) -> impl DoubleEndedIterator<Item = &'s str> {
        self.lines.iter().filter(move |(word, _)| *word == directive).map(|(_, line)| *line)
    }

    /// Each `judgment`, `relation` and `function` line, after that word.
    pub fn forms(&self) -> impl Iterator<Item = (&'s str, &'s str)> {
        let is_form = |word: &str| matches!(word, "judgment" | "relation" | "function");
        self.lines.iter().copied().filter(move |(word, _)| is_form(word))
    }

    pub fn may_have_sequences(&self) -> bool {
        // An extension's `e ::= … | x` and the forms of `mistakes` have dots of their own.
        let rules = self.rules.iter().flat_map(|rule| rule.above.iter().chain([&rule.conclusion]));
        let phrases = rules.flat_map(|line| words::premises(line)).map(|(premise, _)| premise);
        let productions = self.lines("syntax").flat_map(|line| words::split(line, "|"));
        let productions = productions.filter(|own| !own.ends_with(['…', '.']));
        let equations = self.functions.iter().flat_map(|own| own.lines.iter().copied());
        phrases.chain(productions).chain(equations).any(indices::may_have_sequences)
    }

    /// The programs' names that its rules and its goals write in backticks.
    pub fn quoted_names(&self) -> impl Iterator<Item = &'s str> {
        let goals = ["check", "run", "lint"].into_iter().flat_map(|goal| self.lines(goal));
        let rules = self.rules.iter().flat_map(|rule| rule.above.iter().chain([&rule.conclusion]));
        let equations = self.functions.iter().flat_map(|function| &function.lines);
        let lines = goals.chain(rules.chain(equations).copied()).filter(|line| line.contains('`'));
        let premises = lines.flat_map(words::premises);
        premises.flat_map(|(premise, _)| premise.split('`').skip(1).step_by(2))
    }

    fn paragraph(
        &mut self,
        mut lines: &[&'s str],
        section: &mut &'s str,
    ) -> Result<(), Diagnostic> {
        let has_bar = lines.iter().any(|line| is_bar(line));
        while let Some((&line, following)) = lines.split_first() {
            let next_bar = (has_bar
                .then(|| lines.iter().take_while(|line| !is_directive(line, has_bar))))
            .and_then(|mut lines| lines.position(|line| is_bar(line)));
            // An operator of the language may be spelt like a directive, or a sort named like one.
            let is_entry = || match *section {
                "syntax" => line.contains("::="),
                "mistakes" => is_entry_of(section, line),
                _ => false,
            };
            lines = match next_bar {
                _ if is_directive(line, has_bar) && !is_entry() => {
                    let (word, rest) = symbols::first_word(line);
                    self.directive(word, rest)?;
                    *section = word;
                    following
                }
                Some(at) if at == 0 || !is_entry_of(section, line) => {
                    self.rule(
                        &lines[..at],
                        lines[at],
                        lines.get(at + 1).copied(),
                        *section == "property",
                    )?;
                    *section = if *section == "property" { section } else { "" };
                    &lines[at + 2..]
                }
                _ if *section == "function" => {
                    self.functions.last_mut().into_iter().for_each(|own| own.lines.push(line));
                    following
                }
                _ if SECTIONS.contains(section) => {
                    self.lines.push((section, line));
                    following
                }
                _ => {
                    let error = fault(
                        CODE,
                        &self.place(line),
                        "this line is neither a directive nor part of a rule",
                    )
                    .with_note(
                        "a rule is its premises, a bar such as `------ T-Name`, and its \
                         conclusion, with no blank line between",
                    );
                    return Err(suggest(error, symbols::first_word(line).0, DIRECTIVES));
                }
            };
        }
        Ok(())
    }

    fn directive(&mut self, word: &'s str, rest: &'s str) -> Result<(), Diagnostic> {
        let is_heading = SECTIONS.contains(&word) || word == "property";
        if word == "format" && rest != FORMAT {
            let message =
                format!("this release reads format {FORMAT}, but the file has format `{rest}`");
            return Err(fault(CODE, &self.place(rest), message).with_help("upgrade twhile"));
        }
        if rest.is_empty() && !is_heading {
            return Err(fault(
                CODE,
                &self.place(word),
                format!("`{word}` needs something after it on its line"),
            ));
        }
        if matches!(word, "language" | "extends" | "check" | "run" | "implicit")
            && self.lines(word).next().is_some()
        {
            return Err(fault(
                CODE,
                &self.place(word),
                format!("a file has one `{word}` line at most"),
            ));
        }
        if word == "property" && !rest.is_empty() {
            return Err(fault(CODE, &self.place(rest), "`property` stands alone")
                .with_help("write the name after the bar, as for a rule"));
        }
        if word == "function" {
            self.functions.push(FunctionText { form: rest, lines: Vec::new() });
        }
        if !rest.is_empty() {
            self.lines.push((word, rest));
        }
        Ok(())
    }

    fn rule(
        &mut self,
        above: &[&'s str],
        bar_line: &'s str,
        below: Option<&'s str>,
        is_property: bool,
    ) -> Result<(), Diagnostic> {
        let refuse =
            |message, help| Err(fault(CODE, &self.place(bar_line), message).with_help(help));
        let label = bar_line.trim_start_matches(STROKES[0]).trim_start_matches(STROKES).trim();
        if label.is_empty() {
            return refuse("this rule has no name", "write one after the bar, such as `T-Name`");
        }
        let Some(conclusion) = below.filter(|line| !is_bar(line)) else {
            return refuse(
                "this rule has no conclusion",
                "write it on the line right below the bar",
            );
        };
        let first = self.source.span_of(above.first().unwrap_or(&bar_line));
        let span = first.join(self.source.span_of(conclusion));
        self.rules.push(RuleText { above: above.to_vec(), label, conclusion, span, is_property });
        Ok(())
    }
}

impl<'s> FunctionText<'s> {
    /// The lines of each equation.
    pub fn equations(&self) -> impl Iterator<Item = &[&'s str]> {
        self.lines.chunk_by(|_, next| symbols::first_word(next).0 == "if" && !is_equation(next))
    }
}

/// Whether a line that starts with `if` is the left side of an equation, as with an infix function.
fn is_equation(line: &str) -> bool {
    words::split(line, "then").len() > 1 && words::split(line, "=").len() > 1
}

impl<'s> RuleText<'s> {
    /// Each premise, with what follows each of its `else`s.
    pub fn premises(&self, file: &RuleFile<'s>) -> Result<Premises<'s>, Diagnostic> {
        premises(file, &self.above)
    }
}

/// Premises, each with what follows each of its `else`s.
pub(crate) type Premises<'s> = Vec<(&'s str, Vec<&'s str>)>;

pub(super) fn premises<'s>(
    file: &RuleFile<'s>,
    lines: &[&'s str],
) -> Result<Premises<'s>, Diagnostic> {
    let mut premises: Premises = Vec::new();
    for (premise, message) in lines.iter().flat_map(|line| words::premises(line)) {
        match premises.last_mut() {
            Some((_, messages)) if premise.is_empty() => messages.extend(message),
            _ if premise.is_empty() => {
                let error = fault(CODE, &file.place(lines[0]), "this `else` follows no premise");
                return Err(error.with_help("write it after the premise that it speaks for"));
            }
            _ => premises.push((premise, Vec::from_iter(message))),
        }
    }
    if let Some((extra, _)) = premises.get(limits::PREMISES) {
        let message = format!("a rule may have {} premises at most", limits::PREMISES);
        return Err(Diagnostic::limit(file.source, file.source.span_of(extra), message));
    }
    Ok(premises)
}
