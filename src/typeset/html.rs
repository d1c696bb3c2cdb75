//! Writes one page on which proofs can be explored. Its script draws the blocks, which travel as JSON.
//!
//! Invariant: a user's text reaches the page only inside that JSON, which has no `<`.

mod steps;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::blocks::{Block, Tree};
use super::formula::{Atom, Font, Formula};
use super::layout::Room;
use super::signs::Sign;
use super::{handout, pieces};
use crate::proof::Proof;
use crate::proof::sheet::Sheet;
use crate::text::Severity;
use crate::{Language, Report, Source, Verdict};
use steps::{Offsets, Steps};

#[derive(Default)]
pub(super) struct Html {
    parts: Vec<Part>,
}

/// One program with its proof, or one rule sheet.
#[derive(Default)]
struct Part {
    about: About,
    /// Each as JSON, which is far smaller than the block.
    blocks: Vec<String>,
}

#[derive(Default, Serialize)]
struct About {
    name: String,
    verdict: &'static str,
    source: Option<String>,
    messages: Vec<Message>,
    rules: BTreeMap<String, Tree>,
    #[serde(flatten)]
    steps: Steps,
}

#[derive(Serialize)]
struct Message {
    text: String,
    span: Option<[u32; 2]>,
    warning: bool,
}

/// The room for a rule below the source.
const RULE_ROOM: Room = Room { width: 2800, height: 0 };

impl Html {
    pub fn add_report(
        &mut self,
        language: &Language,
        report: &Report<'_>,
        source: &Source,
        proof: Option<Proof<'_, '_>>,
        room: Room,
    ) {
        let offsets = Offsets::new(source.text());
        let messages = report.diagnostics.iter().map(|it| Message {
            text: format!("line {}: {}", it.source.line_number(it.span().start), it.message),
            span: it.source.is(source).then(|| offsets.of(it.span())),
            warning: it.severity == Severity::Warning,
        });
        let about = About {
            name: source.name().to_owned(),
            verdict: match report.verdict {
                Verdict::Accepted => "accepted",
                Verdict::Rejected => "rejected",
                Verdict::Unknown => "no answer",
            },
            source: Some(source.text().to_owned()),
            messages: messages.collect(),
            ..About::default()
        };
        let mut part = Part { about, blocks: Vec::new() };
        if let Some(mut proof) = proof {
            pieces::cut(&mut proof, room, |block| part.blocks.push(json(&block)));
            part.about.steps = Steps::new(&mut proof, &offsets);
            let sheet = Sheet::new(language, false);
            let figures = sheet.sections.iter().flat_map(|section| &section.rules);
            let cited = figures.filter(|figure| part.about.steps.cites(&figure.name));
            part.about.rules =
                cited.map(|it| (it.name.clone(), handout::rule(it, RULE_ROOM))).collect();
        }
        self.parts.push(part);
    }

    /// Starts a part that has blocks and no source.
    pub fn start_sheet(&mut self, name: &str) {
        let about = About { name: name.to_owned(), ..About::default() };
        self.parts.push(Part { about, blocks: Vec::new() });
    }

    /// Adds a block to the last part.
    pub fn add(&mut self, block: &Block) {
        if let Some(part) = self.parts.last_mut() {
            part.blocks.push(json(block));
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        write!(out, "{}", include_str!("html/page.html"))?;
        writeln!(out, "<style>\n{}</style>", include_str!("html/page.css"))?;
        for Part { about, blocks } in &self.parts {
            write!(out, "<script type=\"application/json\">[{}", json(about))?;
            blocks.iter().try_for_each(|block| write!(out, ",\n{block}"))?;
            writeln!(out, "]</script>")?;
        }
        let scripts = [include_str!("html/draw.js"), include_str!("html/explore.js")];
        writeln!(out, "<script>\n{}</script>", scripts.join("\n"))
    }
}

fn json(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("every key is a string");
    text.replace('<', "\\u003c")
}

/// A formula is a list of runs, each a letter for its font and then its text.
impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<String> = Vec::new();
        let mut push = |font: char, text: &str| match runs.last_mut() {
            Some(run) if run.starts_with(font) => run.push_str(text),
            _ if text.is_empty() => {}
            _ => runs.push(format!("{font}{text}")),
        };
        for atom in &self.0 {
            match atom {
                Atom::Space => push('r', " "),
                Atom::Word(text, font) => push(letter(*font), text),
                Atom::Sign(sign) if **sign == Sign::ASSIGN => push('r', ":="),
                Atom::Sign(sign) => {
                    let font = if sign.character.is_lowercase() { 'm' } else { 'r' };
                    push(font, sign.character.encode_utf8(&mut [0; 4]));
                }
                Atom::Suffix(digits, primes) => {
                    push('r', &"′".repeat(*primes));
                    push('s', digits);
                }
            }
        }
        runs.serialize(serializer)
    }
}

fn letter(font: Font) -> char {
    match font {
        Font::Roman => 'r',
        Font::Keyword => 'k',
        Font::Code => 'c',
        Font::Metavariable => 'm',
        Font::Rule => 'n',
        Font::Failure => 'f',
    }
}
