//! `read_file`: the engine opens the file, and `fossick-read` reads it on a worker. Here its text
//! form is numbered, escaped, cut to the budget and given its notes.

mod chunks;
mod content;
mod definitions;
mod directory;
mod draft;
mod event;
mod host;
mod line;
mod list;
mod notes;
mod pages;
mod request;
mod selection;
mod unused;
mod window;
mod worker;

use fossick_search::{End, Engine, Error, ErrorKind, FileContext};

pub use content::{FileContent, FileLine, Image};
use definitions::is_slow_to_outline;
pub use definitions::{OutlineEntry, outline, outline_with_gaps};
use draft::Draft;
use event::Event;
pub(crate) use host::EngineHost;
pub use request::{PdfFormat, ReadFile, ReadFormat};
use worker::Worker;
pub(crate) use worker::TooManyPages;

use crate::budget::Room;

/// Reads text, an image, a PDF, an office file or a notebook, or lists a directory, under the engine's policy.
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
    on_text: impl FnMut(&str),
) -> Result<FileContent, Error> {
    read(engine, request, TooManyPages::Refuse, on_text)
}

pub(crate) fn read(
    engine: &Engine,
    request: &ReadFile,
    too_many_pages: TooManyPages,
    mut on_text: impl FnMut(&str),
) -> Result<FileContent, Error> {
    let token = engine.start_clock(request.timeout, request.cancel.as_ref());
    request.check()?;
    let mut room = Room::new(request.budget);
    let room_for_notes = room.split_off_notes();
    let threads = engine.threads();
    let worker = Worker { request: request.clone(), room, threads, too_many_pages };
    let work = move |file, context: &FileContext<Event>| worker.run(&file, context);
    let mut draft = Draft::default();
    let receive = |event| draft.add(event, &mut on_text);
    let path = &request.path;
    let is_slow = if request.asks_for_definitions() {
        is_slow_to_outline
    } else {
        fossick_read::needs_decoding
    };
    let read = engine.with_slow_file(path, &token, is_slow, work, receive);
    let end = match read {
        Ok(end) => end,
        Err(error) if draft.kind.is_some() => return Err(error),
        Err(error)
            if error.kind() == ErrorKind::InvalidArgument
                && engine.look_up(path, &token)?.is_dir =>
        {
            let listed = engine.list(path, request.skip_agent_ignored, &token)?;
            directory::show(listed, request, room, |event| draft.add(event, &mut on_text));
            End::Complete
        }
        Err(error) => return Err(engine.explain_missing(path, error, &token)),
    };
    if let (Some(rest), Some(outcome)) = (draft.rest.take(), &mut draft.outcome) {
        outcome.short_outline = rest.outline(engine, request, &token);
    }
    draft.finish(request, end, room_for_notes, &mut on_text)
}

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
