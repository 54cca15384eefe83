//! `read_file`. To follow a read from start to end, begin at [`pipeline`].

mod content;
mod definitions;
mod directory;
mod event;
mod file_info;
mod host;
mod page;
mod pipeline;
mod render;
mod request;
mod select;
mod stamp;

use fossick_search::{Engine, Error, ErrorKind};

pub use content::{FileContent, FileLine, Image};
pub use definitions::OutlineEntry;
pub use file_info::{FileInfo, LineEnding};
pub(crate) use host::EngineHost;
pub use pipeline::outline_with_gaps;
pub(crate) use pipeline::read;
pub(crate) use request::DEFAULT_LINES;
pub use request::{ReadFile, ReadFormat};
pub(crate) use select::TooManyPages;
pub use stamp::{has_stamp, has_stamp_by};

/// Reads text, an image, a PDF, an office file or a notebook, or lists a directory, under the
/// engine's policy.
///
/// ```
/// use fossick::{Engine, ReadFile, read_file};
///
/// let engine = Engine::new(env!("CARGO_MANIFEST_DIR"))?;
/// let content = read_file(&engine, &ReadFile { limit: 1, ..ReadFile::new("src/lib.rs") })?;
/// assert!(content.text.starts_with("1→//! A coding agent's"));
/// assert_eq!(content.next_offset, Some(2));
/// # Ok::<(), fossick::Error>(())
/// ```
pub fn read_file(engine: &Engine, request: &ReadFile) -> Result<FileContent, Error> {
    read_file_streaming(engine, request, |_| {})
}

/// [`read_file`], which also gives the text to `on_text` as it is read, on this thread.
///
/// The chunks are at most 4 KiB, end on character boundaries and, unless the read fails, add up to
/// the final text.
pub fn read_file_streaming(
    engine: &Engine,
    request: &ReadFile,
    mut on_text: impl FnMut(&str),
) -> Result<FileContent, Error> {
    read(engine, request, TooManyPages::Refuse, &mut on_text)
}

/// All the definitions of a file, or the headings or sections of a document, with no budget. Only
/// the request's `path`, `bytes`, `encoding`, `timeout` and `cancel` apply.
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

/// The reads as methods of an [`Engine`], beside its `grep` and `glob`. They are in a trait because
/// the engine is in a crate that has no readers.
///
/// ```
/// use fossick::{Engine, EngineExt, ReadFile};
///
/// let engine = Engine::new(env!("CARGO_MANIFEST_DIR"))?;
/// assert_eq!(engine.read_file(&ReadFile::new("Cargo.toml"))?.lines[0].text, "[package]");
/// # Ok::<(), fossick::Error>(())
/// ```
pub trait EngineExt {
    /// Calls [`read_file`] with this engine.
    fn read_file(&self, request: &ReadFile) -> Result<FileContent, Error>;

    /// Calls [`outline`] with this engine.
    fn outline(&self, request: &ReadFile) -> Result<Vec<OutlineEntry>, Error>;
}

impl EngineExt for Engine {
    fn read_file(&self, request: &ReadFile) -> Result<FileContent, Error> {
        read_file(self, request)
    }

    fn outline(&self, request: &ReadFile) -> Result<Vec<OutlineEntry>, Error> {
        outline(self, request)
    }
}

/// A reader's error, as the one error type that callers see.
pub(crate) fn convert(error: fossick_read::Error) -> Error {
    use fossick_read::ErrorKind as Read;
    let kind = match error.kind() {
        Read::Corrupt => ErrorKind::Corrupt,
        Read::TooLarge => ErrorKind::TooLarge,
        Read::Encrypted => ErrorKind::Encrypted,
        Read::Unsupported => ErrorKind::Unsupported,
        Read::InvalidArgument => ErrorKind::InvalidArgument,
        Read::Stopped => ErrorKind::Cancelled,
        _ => ErrorKind::Unreadable,
    };
    Error::new(kind, error.to_string())
}
