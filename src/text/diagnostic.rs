//! The one type that every error and warning is reported through.

use std::fmt;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Position, Source, Span, escape, wording};

/// An error or a warning about a place in a source.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Whether it is a warning, an error or a limit.
    pub severity: Severity,
    /// The rule that failed, or a kind of fault such as `syntax`.
    pub code: String,
    /// What is wrong, in one line.
    pub message: String,
    /// The text that the labels point into.
    pub source: Source,
    /// The place of the fault, then any related places.
    pub labels: Vec<Label>,
    /// Why it is wrong.
    pub notes: Vec<String>,
    /// What to change.
    pub helps: Vec<String>,
    /// Whether it is a syntax error that the rule file's `mistakes` has a message for.
    pub(crate) is_foreseen: bool,
}

/// How severe a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The input is usable, but probably not what was meant.
    Warning,
    /// The input is rejected.
    Error,
    /// A bound in [`crate::limits`] was passed, so there is no verdict.
    Limit,
}

/// A remark on a span of the source.
#[derive(Clone, Debug)]
pub struct Label {
    /// The text that is underlined.
    pub span: Span,
    /// What is written beside it; may be empty.
    pub text: String,
}

/// Labels this near to each other are shown in one excerpt, which is at most about this long.
const EXCERPT_BYTES: u32 = 1_000;

/// How much of a very long line is shown on each side of its labels.
const MARGIN_BYTES: u32 = 200;

impl Diagnostic {
    /// An error at `span`.
    pub fn error(code: &str, source: &Source, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code: code.to_owned(),
            message: message.into(),
            source: source.clone(),
            labels: vec![Label { span, text: String::new() }],
            notes: Vec::new(),
            helps: Vec::new(),
            is_foreseen: false,
        }
    }

    /// A refusal to go on past a limit.
    pub fn limit(source: &Source, span: Span, message: impl Into<String>) -> Self {
        Self::error("limit", source, span, message).with_severity(Severity::Limit)
    }

    /// The error for bytes that could not be decoded.
    pub(crate) fn not_text(code: &str, source: &Source, span: Span) -> Self {
        Self::error(code, source, span, "these bytes are not UTF-8 text")
            .with_help("save the file as UTF-8")
    }

    /// The error for the first control character outside double quotes in `line`, a slice of `source`.
    pub(crate) fn stray_control(code: &str, source: &Source, line: &str) -> Option<Self> {
        let mut unquoted = line.split('"').step_by(2);
        let rest =
            unquoted.find_map(|part| Some(&part[part.find(wording::is_stray_control)?..]))?;
        let (word, control) = (rest.split_whitespace().next()?, u32::from(rest.chars().next()?));
        let message =
            format!("stray control character U+{control:04X} in {}", wording::quoted(word));
        let help =
            "delete it; if it starts a colour code, save the text again with `--color=never`";
        Some(Self::error(code, source, source.span_of(word), message).with_help(help))
    }

    /// Changes its severity.
    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }

    /// Writes `text` beside the place of the fault.
    pub(crate) fn with_label(mut self, text: impl Into<String>) -> Self {
        self.labels[0].text = text.into();
        self
    }

    /// Points at a related place.
    pub(crate) fn with_related(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    /// Adds a reason.
    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds advice.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }

    /// The place of the fault.
    pub fn span(&self) -> Span {
        self.labels[0].span
    }

    /// One line: `FILE:LINE:COLUMN: error[RULE]: message`.
    pub fn short(&self) -> String {
        let position = self.source.position(self.span().start);
        let level = if self.severity == Severity::Warning { "warning" } else { "error" };
        let (name, line, column) = (self.source.name(), position.line, position.column);
        let text = format!("{name}:{line}:{column}: {level}[{}]: {}", self.code, self.message);
        escape::line(&text.replace(['\n', '\t'], " ")).into_owned()
    }

    /// The message with its source lines, notes and advice, in ANSI colours if `color`.
    pub fn render(&self, color: bool) -> String {
        let level = if self.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let title = level.primary_title(escape::lines(&self.message)).id(escape::line(&self.code));
        let mut group = Group::with_title(title);
        let mut miscounted = Vec::new();
        for (index, labels) in self.clusters().iter().enumerate() {
            let (snippet, start) = self.excerpt(labels, index == 0);
            group = group.element(snippet);
            miscounted.push((
                self.source.position(labels[0].span.start),
                self.source.position(start).column - 1,
            ));
        }
        let group = group
            .elements(self.notes.iter().map(|note| Level::NOTE.message(escape::lines(note))))
            .elements(self.helps.iter().map(|help| Level::HELP.message(escape::lines(help))));
        let mut text = if color { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
        // The renderer counts columns from the start of the excerpt, which may be inside its line.
        for (Position { line, column }, skipped) in miscounted
            .into_iter()
            .filter(|(position, skipped)| (1..position.column).contains(skipped))
        {
            let place = |column| format!("{}:{line}:{column}\n", escape::line(self.source.name()));
            text = text.replacen(&place(column - skipped), &place(column), 1);
        }
        text
    }

    /// The labels in groups that share an excerpt, the fault's own group first.
    fn clusters(&self) -> Vec<Vec<&Label>> {
        let mut clusters: Vec<Vec<&Label>> = Vec::new();
        for label in &self.labels {
            let near = |first: &Label| first.span.start.abs_diff(label.span.start) < EXCERPT_BYTES;
            match clusters.iter_mut().find(|cluster| near(cluster[0])) {
                Some(cluster) => cluster.push(label),
                None => clusters.push(vec![label]),
            }
        }
        clusters
    }

    /// The renderer takes time in the length of its text, so it is given only the lines concerned.
    /// Also says where they start.
    fn excerpt<'a>(
        &'a self,
        labels: &[&'a Label],
        first: bool,
    ) -> (Snippet<'a, Annotation<'a>>, u32) {
        let source = &self.source;
        let text = source.text();
        let line_at = |offset| source.line(source.line_number(offset)).unwrap_or_default();
        let clipped = |label: &Label| {
            let end = label.span.end.min(label.span.start + EXCERPT_BYTES);
            Span::new(label.span.start as usize, text.floor_char_boundary(end as usize))
        };
        let covered = labels.iter().map(|label| clipped(label)).reduce(Span::join);
        let covered = covered.unwrap_or_default();
        let lines = line_at(covered.start).join(line_at(covered.end));
        let start = lines.start.max(covered.start.saturating_sub(MARGIN_BYTES));
        let start = text.floor_char_boundary(start as usize);
        let end = text.floor_char_boundary(lines.end.min(covered.end + MARGIN_BYTES) as usize);

        let annotations = labels.iter().enumerate().map(|(index, label)| {
            let primary = first && index == 0;
            let kind = if primary { AnnotationKind::Primary } else { AnnotationKind::Context };
            let span = clipped(label).range();
            let remark = (!label.text.is_empty()).then(|| escape::lines(&label.text));
            kind.span(span.start - start..span.end - start).label(remark)
        });
        let snippet = Snippet::source(escape::in_place(&text[start..end]))
            .line_start(source.line_number(lines.start))
            .annotations(annotations);
        (snippet.path(escape::line(source.name())), start as u32)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}
