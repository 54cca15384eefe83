//! A read, from the request to its answer.
//!
//! ```text
//! open  →  recognise  →  decode  →  select  →  page  →  render
//! ```
//!
//! 1. **Open** resolves the path under the engine's policy. It gives a directory, or a file with its stamp.
//! 2. **Recognise** tells the file's format from its first bytes.
//! 3. **Decode** turns the file into lines with section marks, or into images: see `fossick-read`.
//! 4. **Select** keeps the lines that were asked for: a range or some pages (`select`), or some
//!    definitions (`definitions`).
//! 5. **Page** numbers and escapes those lines, until the limit or the budget is reached (`page`).
//! 6. **Render** joins them into the answer, and words its notes (`render`).
//!
//! The first five run on one of the engine's threads, and the file streams through them. They send
//! each finished line to the caller's thread, which renders. So a timeout keeps what was finished.
//!
//! A directory is listed (`directory`), or searched for the definitions that `symbol` names.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

use fossick_read::{Input, Request};
use fossick_search::{
    CancelToken, Engine, Error, ErrorKind, FileSource, OpenedPath, Threads, WorkContext,
};

use super::definitions::{self, Lookup, OutlinedText, threads_to_outline};
use super::event::{Event, SendEvent, Summary};
use super::page::Page;
use super::render::{Draft, notes};
use super::select::{Selector, TooManyPages};
use super::stamp::Stamped;
use super::{EngineHost, FileContent, FileInfo, OutlineEntry, ReadFile, convert, directory};
use crate::advice::explain_path_error;
use crate::budget::Room;
use crate::text;

/// Makes a read, and gives its text to `on_text` as it grows.
pub(crate) fn read(
    engine: &Engine,
    request: &ReadFile,
    too_many_pages: TooManyPages,
    on_text: &mut dyn FnMut(&str),
) -> Result<FileContent, Error> {
    let _span = tracing::debug_span!("read").entered();
    let token = engine.start_clock(request.timeout, request.cancel.as_ref());
    request.check()?;
    let mut room = Room::new(request.budget);
    let mut draft = Draft::new(request, room.split_off_notes(), on_text);

    // Open and recognise, and then for a file: decode, select and page.
    let own_request = request.clone();
    let fill = move |file: &OpenFile, work: &WorkContext, send: SendEvent<'_>| {
        fill_page(file, &own_request, too_many_pages, room, work, send)
    };
    let done = open_and_run(engine, request, room, &token, fill, |event| draft.add(event));
    let summary = match done {
        Ok(Done::File(summary)) => Ok(summary),
        Ok(Done::Directory(dir)) => match &request.symbol {
            Some(symbol) => {
                let (lookup, draft) = (
                    Lookup { engine, dir: &dir, request, token: &token },
                    RefCell::new(&mut draft),
                );
                Ok(lookup.read(symbol, room, &|event| draft.borrow_mut().add(event))?)
            }
            None => {
                let listed = engine.list(&dir, directory::options(request), &token)?;
                Ok(directory::show(listed, request, room, |event| draft.add(event)))
            }
        },
        Err(error) => Err(error),
    };

    // The closing outline is an extra, so it is made only once the lines have reached the caller.
    if let Some(rest) = draft.take_rest() {
        draft.closing_outline = rest.outline(engine, &token);
    }

    // Render.
    draft.finish(summary)
}

/// Decodes `file`, selects what `request` asks for, and sends as much of that as fits in `room`.
fn fill_page(
    file: &OpenFile,
    request: &ReadFile,
    too_many_pages: TooManyPages,
    room: Room,
    work: &WorkContext,
    send: SendEvent<'_>,
) -> Result<Summary, Error> {
    send(Event::Opened(Box::new(file.info.clone())));
    let page = Page::new(request, room, send);
    if request.asks_for_definitions() && !file.input.is_image() {
        return definitions::read(file, request, page, work, send);
    }
    let mut selector = Selector::new(request, file, too_many_pages, page, send);
    let decoded = file.input.read(&EngineHost(work.clone()), &mut selector);
    selector.finish(decoded).map_err(convert)
}

/// [`outline`](super::outline), and a remark if definitions may be missing from it.
#[doc(hidden)]
pub fn outline_with_gaps(
    engine: &Engine,
    request: &ReadFile,
) -> Result<(Vec<OutlineEntry>, Option<String>), Error> {
    let _span = tracing::debug_span!("read").entered();
    let token = engine.start_clock(request.timeout, request.cancel.as_ref());
    let (bytes, encoding) = (request.bytes.clone(), request.encoding.clone());
    let request = ReadFile { outline: true, bytes, encoding, ..ReadFile::new(&request.path) };
    with_outlined_text(engine, &request, &token, OutlinedText::listed_entries_and_gaps)
        .map_err(|error| notes::unfinished(error, None, &request))
}

/// Outlines the file of `request`, and runs `look` on that, on one of the engine's threads.
pub(super) fn with_outlined_text<T: Send + 'static>(
    engine: &Engine,
    request: &ReadFile,
    token: &CancelToken,
    look: impl Fn(&OutlinedText) -> T + Send + Sync + 'static,
) -> Result<T, Error> {
    let request = ReadFile { outline: true, ..request.clone() };
    let outline = move |file: &OpenFile, work: &WorkContext, _: SendEvent<'_>| {
        Ok(look(&OutlinedText::of_file(file, work).map_err(convert)?))
    };
    match open_and_run(engine, &request, Room::new(request.budget), token, outline, drop)? {
        Done::File(result) => Ok(result),
        Done::Directory(_) => {
            let message =
                format!("{} is a directory, not a file", text::quoted_path(&request.path));
            Err(Error::new(ErrorKind::InvalidArgument, message))
        }
    }
}

/// A file that has been opened and recognised.
pub(super) struct OpenFile {
    pub(super) input: Input<FileSource>,
    pub(super) info: FileInfo,
}

/// What a path was, with the result of the work on it if it was a file.
enum Done<T> {
    File(T),
    Directory(PathBuf),
}

/// How far a job has got with a path.
enum Attempt<T> {
    Done(Done<T>),
    /// The path could not be opened.
    Refused(Error),
    /// The file would hold up searches on a worker, so it belongs on the compute pool.
    Slow,
}

/// Opens and recognises the request's path on a worker. If it is a file, runs `work` on it: on the
/// same worker if that is quick, and otherwise on the compute pool.
fn open_and_run<T: Send + 'static>(
    engine: &Engine,
    request: &ReadFile,
    room: Room,
    token: &CancelToken,
    work: impl Fn(&OpenFile, &WorkContext, SendEvent<'_>) -> Result<T, Error> + Send + Sync + 'static,
    mut receive: impl FnMut(Event),
) -> Result<Done<T>, Error> {
    let (work, mut threads) = (Arc::new(work), Threads::Workers);
    loop {
        let (opener, given, work) = (engine.path_opener(), request.path.clone(), work.clone());
        let (mut options, is_outlined) = (options(request, room), request.asks_for_definitions());
        let (max_threads, bytes) = (engine.threads(), request.bytes.clone());
        let job = move |context: &WorkContext, send: SendEvent<'_>| {
            options.threads = max_threads.min(context.threads());
            let (path, stamped) = match bytes {
                Some(bytes) => (given, Ok(Stamped::of_bytes(bytes))),
                None => match opener.open(&given) {
                    Ok(OpenedPath::File(path, file)) => (path, Stamped::of_file(file)),
                    Ok(OpenedPath::Directory(path)) => {
                        return Ok(Attempt::Done(Done::Directory(path)));
                    }
                    Err(error) => return Ok(Attempt::Refused(error)),
                },
            };
            let stamped = stamped.map_err(|error| convert(error.into()))?;
            let file = recognise(path, stamped, options).map_err(convert)?;
            if threads == Threads::Workers && is_slow(&file, is_outlined) {
                return Ok(Attempt::Slow);
            }
            Ok(Attempt::Done(Done::File(work(&file, context, send)?)))
        };
        match engine.run_with_events(token, threads, job, &mut receive)? {
            Attempt::Done(done) => return Ok(done),
            Attempt::Refused(error) => {
                return Err(explain_path_error(engine, &request.path, error, token));
            }
            // The file is opened again there, so that a long queue holds no descriptors.
            Attempt::Slow => threads = Threads::Compute,
        }
    }
}

fn is_slow(file: &OpenFile, is_outlined: bool) -> bool {
    file.input.needs_decoding()
        || (is_outlined && threads_to_outline(file.info.size) == Threads::Compute)
}

fn recognise(
    path: PathBuf,
    file: Stamped,
    options: Request,
) -> Result<OpenFile, fossick_read::Error> {
    let Stamped { source, stamp, size, modified } = file;
    let input = Input::recognise(source, &path, options)?;
    let (encoding, has_bom) = input.encoding();
    let info = FileInfo {
        path,
        size,
        modified,
        stamp,
        encoding: Some(encoding.name()),
        bom: Some(has_bom),
        line_ending: None,
        ends_with_newline: None,
        lossy: false,
    };
    Ok(OpenFile { input, info })
}

/// The parts of `request` that bear on decoding.
fn options(request: &ReadFile, room: Room) -> Request {
    let mut options = Request::default();
    options.raw = request.is_raw();
    options.region = request.region;
    options.max_image_bytes = options.max_image_bytes.min(room.max_image_bytes());
    options.encoding.clone_from(&request.encoding);
    options
}
