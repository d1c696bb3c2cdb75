//! Writes one page on which proofs can be explored. Its script draws them from JSON.
//!
//! Invariant: a user's text reaches the page only inside that JSON, which has no `<`.

mod contexts;
mod cuts;
mod data;
mod json;
mod messages;
mod runs;
mod steps;

use std::io::{self, Write};

pub use data::viewer_data;
use json::Object;

use super::blocks::Block;
use super::layout::Layout;
use crate::render::proof::Proof;
use crate::{Language, Report, Source};

#[derive(Default)]
pub(super) struct Html {
    /// Each is one program with its proof, or a sheet.
    parts: Vec<Object>,
    /// The sheet that blocks are being added to.
    sheet: Option<(String, Vec<Block>)>,
}

/// The page has them as one module, so each comes after those that it imports, and no two may
/// declare the same name.
const MODULES: [&str; 16] = [
    include_str!("html/viewer/dom.js"),
    include_str!("html/viewer/formula.js"),
    include_str!("html/viewer/tree.js"),
    include_str!("html/viewer/steps.js"),
    include_str!("html/viewer/folds.js"),
    include_str!("html/viewer/pieces.js"),
    include_str!("html/viewer/lazy-list.js"),
    include_str!("html/viewer/contexts.js"),
    include_str!("html/viewer/details.js"),
    include_str!("html/viewer/proof-pane.js"),
    include_str!("html/viewer/controls.js"),
    include_str!("html/viewer/viewer.js"),
    include_str!("html/page/sheet.js"),
    include_str!("html/page/listing.js"),
    include_str!("html/page/report.js"),
    include_str!("html/page/page.js"),
];

const STYLES: [&str; 2] =
    [include_str!("html/viewer/viewer.css"), include_str!("html/page/page.css")];

impl Html {
    pub fn add_report(
        &mut self,
        language: &Language,
        report: &Report<'_>,
        source: &Source,
        proof: Option<Proof<'_, '_>>,
        layout: Layout,
    ) {
        self.parts.extend(self.sheet.take().as_ref().map(sheet_data));
        self.parts.push(data::of_report(language, report, source, proof, layout));
    }

    /// Starts a part that has blocks and no source.
    pub fn start_sheet(&mut self, name: &str) {
        let last = self.sheet.replace((name.to_owned(), Vec::new()));
        self.parts.extend(last.as_ref().map(sheet_data));
    }

    /// Adds a block to the last sheet.
    pub fn add(&mut self, block: Block) {
        if let Some((_, blocks)) = &mut self.sheet {
            blocks.push(block);
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let last = self.sheet.as_ref().map(sheet_data);
        if self.parts.is_empty() && last.is_none() {
            return Ok(());
        }
        // The playground has the viewer already, so its engine is built without this copy.
        if cfg!(twhile_playground) {
            return Err(io::ErrorKind::Unsupported.into());
        }
        write!(out, "{}", include_str!("html/page/page.html"))?;
        writeln!(out, "<style>\n{}</style>", STYLES.concat())?;
        for part in self.parts.iter().chain(&last) {
            write!(out, "<script type=\"application/json\">")?;
            part.write(out)?;
            writeln!(out, "</script>")?;
        }
        let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        writeln!(out, "<script type=\"module\">\n{script}</script>")
    }
}

fn sheet_data((name, blocks): &(String, Vec<Block>)) -> Object {
    let mut data = Object::default();
    data.field("name", name);
    data.field("blocks", blocks);
    data
}
