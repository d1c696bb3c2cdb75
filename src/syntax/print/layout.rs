//! Lays a term out on several lines, with `pretty`.
//!
//! Only blocks of statements are groups, and everything else fills its line. So a long chain of
//! operators is one flat document, which takes linear time.

use std::convert::Infallible;

use pretty::{Arena, DocAllocator, DocBuilder, Render, RenderAnnotated};

use super::writer::Writer;
use super::{Gap, Printer, Sink};
use crate::core::term::Term;
use crate::text::{Face, Styled};

type Document<'d> = DocBuilder<'d, Arena<'d, Face>, Face>;

/// Blocks deeper than this are not indented further.
const DEEPEST_INDENT: usize = 12;

struct Builder<'d> {
    arena: &'d Arena<'d, Face>,
    /// The whole, then each block that is open.
    open: Vec<Vec<Document<'d>>>,
    /// A block that has ended. The line break before its closing bracket belongs to its group.
    closed: Option<Document<'d>>,
    last: Option<char>,
}

struct Rows {
    rows: Vec<Styled>,
    face: Face,
}

impl<'a> Printer<'_, 'a> {
    /// The term on rows of at most `width` columns. A word that is longer than that is broken.
    pub(crate) fn wrapped(&self, term: &Term<'a>, width: usize) -> Vec<Styled> {
        self.laid_out(term, width).iter().flat_map(|row| row.chop(width)).collect()
    }

    /// The term as a program's text: indented, and broken at spaces to fit `width` where it can be.
    pub fn laid_out(&self, term: &Term<'a>, width: usize) -> Vec<Styled> {
        let arena = Arena::new();
        let mut builder =
            Builder { arena: &arena, open: vec![Vec::new()], closed: None, last: None };
        Writer::new(self, &mut builder).whole(term);
        builder.flush(None);
        let document = arena.concat(builder.open.into_iter().flatten()).group();
        let mut rows = Rows { rows: vec![Styled::default()], face: Face::Plain };
        let Ok(()) = document.render_raw(width, &mut rows);
        rows.rows
    }
}

impl<'d> Builder<'d> {
    fn push(&mut self, document: Document<'d>) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.push(document);
        }
    }

    fn flush(&mut self, gap: Option<Document<'d>>) {
        match (self.closed.take(), gap) {
            (Some(block), gap) => self.push(block.append(gap).group()),
            (None, Some(gap)) => self.push(gap),
            (None, None) => {}
        }
    }
}

impl Sink for Builder<'_> {
    fn word(&mut self, text: &str, face: Face) {
        self.flush(None);
        self.push(self.arena.text(text.to_owned()).annotate(face));
        self.last = text.chars().next_back();
    }

    fn last(&self) -> Option<char> {
        self.last
    }

    fn gap(&mut self, gap: Gap) {
        let line = self.arena.line();
        self.flush(Some(match gap {
            Gap::Fixed => self.arena.space(),
            Gap::Word => line.nest(4).group(),
            Gap::Line => line,
        }));
    }

    fn open(&mut self) {
        self.flush(None);
        self.open.push(Vec::new());
    }

    fn close(&mut self) {
        self.flush(None);
        let indent = if self.open.len() > DEEPEST_INDENT { 0 } else { 2 };
        self.closed = self.open.pop().map(|block| self.arena.concat(block).nest(indent));
    }
}

impl Render for Rows {
    type Error = Infallible;

    fn write_str(&mut self, text: &str) -> Result<usize, Infallible> {
        for (index, piece) in text.split('\n').enumerate() {
            if index > 0 {
                self.rows.push(Styled::default());
            }
            if let Some(row) = self.rows.last_mut() {
                row.push(piece, self.face);
            }
        }
        Ok(text.len())
    }

    fn fail_doc(&self) -> Infallible {
        unreachable!("no document here can fail")
    }
}

impl RenderAnnotated<'_, Face> for Rows {
    fn push_annotation(&mut self, face: &Face) -> Result<(), Infallible> {
        self.face = *face;
        Ok(())
    }

    fn pop_annotation(&mut self) -> Result<(), Infallible> {
        self.face = Face::Plain;
        Ok(())
    }
}
