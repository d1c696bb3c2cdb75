//! Follows a program's small steps.

use serde::{Deserialize, Serialize};
use twhile::proof::Options;
use twhile::typeset::Layout;
use twhile::{Arena, Format, Refusal, Renderer, Session};

use crate::files::Task;
use crate::message::{Message, written};
use crate::run::Streams;

/// Each step is a line of the page.
const MOST_STEPS: u64 = 1_000;

/// Of the terms that all orders reach, only the last ones are shown.
const MOST_TERMS: u64 = 20_000;

#[derive(Deserialize)]
pub struct Tracing {
    task: Task,
    input: String,
    columns: usize,
    /// Takes every step, and lists the terms that have none.
    all: bool,
}

#[derive(Serialize)]
pub struct Lines {
    /// With ANSI styles.
    text: String,
    messages: Vec<Message>,
}

pub fn trace(Tracing { task, input, columns, all }: Tracing) -> Result<Lines, Refusal> {
    let (language, source, arena) = (task.rules.language()?, task.program.source(), Arena::new());
    let relation = language.relation(None)?;
    let mut session = Session::new(&language, &arena);
    let options = Options { width: columns, color: true, ..Options::default() };
    let mut renderer = Renderer::new(Format::Tree, options, Layout::default())?;
    let (text, report) = if all {
        let graph = session.explore(&relation, &source, MOST_TERMS)?;
        (written(|out| renderer.add_graph(&session, &graph, &source, out))?, graph.report)
    } else {
        let trace = session.trace(&relation, &source, MOST_STEPS, &mut Streams::silent(&input))?;
        let text = written(|out| renderer.add_trace(&mut session, (&trace, false), &source, out));
        (text?, trace.report)
    };
    Ok(Lines { text, messages: Message::all(&report.diagnostics) })
}
