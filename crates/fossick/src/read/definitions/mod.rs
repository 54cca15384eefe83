//! Reading by definitions: a file's `outline`, one `symbol`, and the short outline of what a cut
//! read has left. Each starts from a `source`, which is the whole text with its definitions.

mod closing;
mod gaps;
mod miss;
mod names;
pub(super) mod outline;
mod sections;
mod source;
mod steps;
pub(super) mod symbol;

use std::fmt;

use fossick_search::{Engine, Error, FileContext};
use serde::Serialize;

pub(super) use closing::Rest;
pub(super) use source::{MAX_SOURCE_BYTES, Source, is_slow_to_outline};

use super::{ReadFile, convert, notes};
use crate::text::{definition_label, escape, shorten};

/// For lists of many names. Test blocks and sections have long titles.
const SHORT_NAME_BYTES: usize = 50;
/// Deeper entries are indented no further, so that their lines stay short.
const MAX_INDENTED_DEPTH: usize = 8;

/// All the definitions of a file, or the headings or sections of a document, with no budget. Only
/// the request's `path`, `encoding`, `timeout` and `cancel` apply.
///
/// ```
/// use fossick::{Engine, ReadFile, outline};
///
/// let engine = Engine::new(env!("CARGO_MANIFEST_DIR"))?;
/// for entry in outline(&engine, &ReadFile::new("src/tools/mod.rs"))? {
///     println!("{} is a {} at line {}", entry.qualified, entry.kind, entry.line);
/// }
/// # Ok::<(), fossick::Error>(())
/// ```
pub fn outline(engine: &Engine, request: &ReadFile) -> Result<Vec<OutlineEntry>, Error> {
    Ok(outline_with_gaps(engine, request)?.0)
}

/// [`outline`], and a remark if definitions may be missing from it.
#[doc(hidden)]
pub fn outline_with_gaps(
    engine: &Engine,
    request: &ReadFile,
) -> Result<(Vec<OutlineEntry>, Option<String>), Error> {
    let options = ReadFile { encoding: request.encoding.clone(), ..ReadFile::new("") };
    let work = move |file, context: &FileContext<_>| {
        let source = Source::load(&file, context.path(), &options, context.work());
        let source = source.map_err(convert)?;
        let remark = source.as_ref().and_then(|source| gaps::explain(source, 1..=u64::MAX));
        context.send((source.map(|source| source.entries).unwrap_or_default(), remark));
        Ok(())
    };
    let mut entries = None;
    let end = engine.with_slow_file(
        &request.path,
        &engine.start_clock(request.timeout, request.cancel.as_ref()),
        is_slow_to_outline,
        work,
        |sent| entries = Some(sent),
    )?;
    entries.ok_or_else(|| notes::unfinished(None, end, request))
}

/// A definition in code, or a heading, page, slide, sheet or cell of a document. It displays as
/// its line in an outline, such as `12-40 fn serve(&self)`, indented by its depth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OutlineEntry {
    /// The bare name, or the title.
    pub name: String,
    /// Such as `function`, `class`, `section` or `sheet`.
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

    /// Such as `12-40 serve`.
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
