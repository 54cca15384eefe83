//! Reading by definitions: a file's `outline`, one `symbol`, and the short outline of what a cut
//! read has left. Each selects from an [`OutlinedText`], which is the whole text with its definitions.

mod anywhere;
mod bookmarks;
mod closing;
mod gaps;
mod mentions;
mod miss;
mod names;
mod outline;
mod outlined;
mod sections;
mod steps;
mod symbol;

use std::fmt;
use std::path::PathBuf;

use fossick_search::{Error, WorkContext, form};
use serde::Serialize;

pub(super) use anywhere::Lookup;
pub(super) use closing::{Rest, TextCopy};
pub(super) use outlined::{MAX_OUTLINED_BYTES, OutlinedText, threads_to_outline};

use super::event::{Event, SendEvent, Summary};
use super::page::Page;
use super::pipeline::OpenFile;
use super::{ReadFile, convert};
use crate::text::{definition_label, escape, shorten};

/// How much of a name a list of many names shows. Test blocks and sections have long titles.
const SHORT_NAME_BYTES: usize = 50;
/// The depth past which entries are indented no further, so that their lines stay short.
const MAX_INDENTED_DEPTH: usize = 8;

/// Outlines `file`, and puts on the page the outline or the symbol that `request` asks for.
pub(super) fn read(
    file: &OpenFile,
    request: &ReadFile,
    page: Page<'_>,
    work: &WorkContext,
    send: SendEvent<'_>,
) -> Result<Summary, Error> {
    let source = OutlinedText::of_file(file, work).map_err(convert)?;
    send(Event::Start(source.kind));
    for remark in &source.remarks {
        send(Event::Remark(remark.clone()));
    }
    if !source.kind.has_lines() {
        return Ok(Summary::default());
    }
    match &request.symbol {
        Some(symbol) if !request.outline => symbol::show(&source, symbol, request, page),
        _ => outline::show(&source, request, page.full_room, send),
    }
}

/// A definition in code, or a heading, bookmark, page, slide, sheet or cell of a document. It
/// displays as its line in an outline, such as `12-40 fn serve(&self)`, indented by its depth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineEntry {
    /// The file that has the definition, if a directory was read.
    #[serde(skip_serializing_if = "Option::is_none", with = "form::optional_path")]
    pub path: Option<PathBuf>,
    /// The bare name, or the title.
    pub name: String,
    /// What the entry is, such as `function`, `class`, `section` or `sheet`.
    pub kind: &'static str,
    /// The line that holds the name.
    pub line: u64,
    /// The first line, with the comments, attributes and decorators above.
    pub start: u64,
    /// The last line.
    pub end: u64,
    /// How many entries hold this one.
    pub depth: usize,
    /// The name after those of its parents, as in `Conn.serve`. For a page, a slide, a sheet or a
    /// cell, such as `Slide 3`.
    pub qualified: String,
    /// The text before the body, on one line.
    pub signature: String,
}

impl From<&fossick_outline::Definition> for OutlineEntry {
    fn from(definition: &fossick_outline::Definition) -> Self {
        Self {
            path: None,
            name: definition.name.clone(),
            kind: definition.kind.as_str(),
            line: definition.line,
            start: definition.start,
            end: definition.end,
            depth: definition.depth,
            qualified: definition.qualified.clone(),
            signature: definition.signature.clone(),
        }
    }
}

impl fmt::Display for OutlineEntry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.indented(&self.signature))
    }
}

impl OutlineEntry {
    fn label(&self) -> String {
        definition_label(self.start, self.end, &self.qualified)
    }

    /// The entry's lines and bare name, such as `12-40 serve`.
    fn short_label(&self) -> String {
        self.with_lines(&shorten(&self.name, SHORT_NAME_BYTES))
    }

    fn indented(&self, text: &str) -> String {
        "  ".repeat(self.depth.min(MAX_INDENTED_DEPTH)) + &self.with_lines(text)
    }

    fn with_lines(&self, text: &str) -> String {
        format!("{}-{} {}", self.start, self.end, escape(text))
    }
}
