//! Writes one page on which proofs can be explored. Its script draws the blocks, which travel as JSON.
//!
//! Invariant: a user's text reaches the page only inside that JSON, which has no `<`.

mod steps;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use steps::{Offsets, Steps};

use super::blocks::{Block, Tree};
use super::formula::{Atom, Font, Formula};
use super::layout::Room;
use super::signs::Sign;
use super::{handout, pieces};
use crate::render::proof::Proof;
use crate::render::proof::sheet::Sheet;
use crate::text::Severity;
use crate::{Language, Report, Source, Verdict};

#[derive(Default)]
pub(super) struct Html {
    parts: Vec<Part>,
}

/// One program with its proof, or one rule sheet.
#[derive(Default)]
struct Part {
    metadata: Metadata,
    /// Each as JSON after a comma, which is far smaller than the block.
    blocks: Vec<u8>,
}

#[derive(Default, Serialize)]
struct Metadata {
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
        let is_exercise = proof.as_ref().is_some_and(Proof::is_exercise);
        let messages = report.diagnostics.iter().filter(|_| !is_exercise).map(|diagnostic| {
            let (file, span) = (&diagnostic.source, diagnostic.span());
            Message {
                text: format!("line {}: {}", file.line_number(span.start), diagnostic.message),
                span: file.is(source).then(|| offsets.of(span)),
                warning: diagnostic.severity == Severity::Warning,
            }
        });
        let metadata = Metadata {
            name: source.name().to_owned(),
            verdict: match report.verdict {
                _ if is_exercise => "",
                Verdict::Accepted => "accepted",
                Verdict::Rejected => "rejected",
                Verdict::Unknown => "no answer",
            },
            source: Some(source.text().to_owned()),
            messages: messages.collect(),
            ..Metadata::default()
        };
        let mut part = Part { metadata, blocks: Vec::new() };
        if let Some(mut proof) = proof {
            pieces::cut(&mut proof, room, false, |block| part.add(&block));
            part.metadata.steps = Steps::new(&mut proof, &offsets);
            let sheet = Sheet::new(language, false);
            let figures = sheet.sections.iter().flat_map(|section| &section.rules);
            let cited = figures.filter(|figure| part.metadata.steps.cites(&figure.name));
            part.metadata.rules = cited
                .map(|figure| (figure.name.clone(), handout::rule(figure, RULE_ROOM)))
                .collect();
        }
        self.parts.push(part);
    }

    /// Starts a part that has blocks and no source.
    pub fn start_sheet(&mut self, name: &str) {
        let metadata = Metadata { name: name.to_owned(), ..Metadata::default() };
        self.parts.push(Part { metadata, blocks: Vec::new() });
    }

    /// Adds a block to the last part.
    pub fn add(&mut self, block: &Block) {
        if let Some(part) = self.parts.last_mut() {
            part.add(block);
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        write!(out, "{}", include_str!("html/page.html"))?;
        writeln!(out, "<style>\n{}</style>", include_str!("html/page.css"))?;
        for Part { metadata, blocks } in &self.parts {
            write!(out, "<script type=\"application/json\">[")?;
            write_json(metadata, io::BufWriter::new(&mut *out))?;
            out.write_all(blocks)?;
            writeln!(out, "]</script>")?;
        }
        let scripts = [include_str!("html/draw.js"), include_str!("html/explore.js")];
        writeln!(out, "<script>\n{}</script>", scripts.join("\n"))
    }
}

impl Part {
    fn add(&mut self, block: &Block) {
        self.blocks.extend(b",\n");
        write_json(block, &mut self.blocks)
            .expect("memory takes any bytes, and every key is a string");
    }
}

fn write_json(value: &impl Serialize, mut out: impl Write) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, ScriptSafeFormatter))?;
    out.flush()
}

/// Writes JSON that cannot end its `<script>`.
struct ScriptSafeFormatter;

impl serde_json::ser::Formatter for ScriptSafeFormatter {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        for (index, part) in text.as_bytes().split(|&byte| byte == b'<').enumerate() {
            if index > 0 {
                out.write_all(b"\\u003c")?;
            }
            out.write_all(part)?;
        }
        Ok(())
    }
}

/// A formula is a list of runs, each a letter for its font and then its text.
impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut runs, mut run) = (serializer.serialize_seq(None)?, String::with_capacity(32));
        let mut push = |font: char, text: &str| {
            if !run.starts_with(font) && !text.is_empty() {
                if !run.is_empty() {
                    runs.serialize_element(&run)?;
                }
                run.clear();
                run.push(font);
            }
            run.push_str(text);
            Ok(())
        };
        for atom in &self.0 {
            match atom {
                Atom::Space => push('r', " ")?,
                Atom::Word(text, font) => push(letter(*font), text)?,
                Atom::Sign(sign) if sign.character == Sign::ASSIGN.character => push('r', ":=")?,
                Atom::Sign(sign) => {
                    let font = if sign.character.is_lowercase() { 'm' } else { 'r' };
                    push(font, sign.character.encode_utf8(&mut [0; 4]))?;
                }
                Atom::Barred(root) => push('m', &format!("{}\u{304}", root.letters()))?,
                Atom::Closure(sign, mark) => {
                    push('r', sign.character.encode_utf8(&mut [0; 4]))?;
                    push('u', if *mark == '*' { "∗" } else { "+" })?;
                }
                Atom::Suffix(digits, primes) => {
                    (0..*primes).try_for_each(|_| push('r', "′"))?;
                    push('s', digits)?;
                }
            }
        }
        if !run.is_empty() {
            runs.serialize_element(&run)?;
        }
        runs.end()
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
