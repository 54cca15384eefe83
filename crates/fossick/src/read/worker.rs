//! The part of a read that runs on a worker thread.
//!
//! It is usually one pass over the file. A second is needed to count back from the end of a
//! document, or when sections that were read only for their line numbers could not be read.

use std::fs::File;
use std::ops::Range;

use fossick_read::{Error, ErrorKind, PdfFormat, Remark, Request};
use fossick_search::{FileContext, WorkContext};
use fossick_text::is_lfs_pointer_file;

use super::definitions::{Rest, Source, outline, symbol};
use super::event::{Event, Outcome};
use super::window::{Pass, Window};
use super::{EngineHost, ReadFile, convert};
use crate::budget::Room;
use crate::text::LFS_POINTER;

/// A Git LFS pointer has a version, a hash and a size. Other files are spared the look at their start.
const LFS_POINTER_LINES: u64 = 3;

/// What to do with a PDF that has too many pages to render.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TooManyPages {
    Refuse,
    GiveText,
}

#[derive(Clone)]
pub(super) struct Worker {
    pub(super) request: ReadFile,
    /// For lines and images.
    pub(super) room: Room,
    pub(super) threads: usize,
    pub(super) too_many_pages: TooManyPages,
}

impl Worker {
    pub(super) fn run(
        &self,
        file: &File,
        context: &FileContext<Event>,
    ) -> Result<(), fossick_search::Error> {
        let outcome = self.read(file, context)?;
        if outcome.total_lines == Some(LFS_POINTER_LINES) && is_lfs_pointer_file(file) {
            context.send(Event::Remark(Remark::Note(LFS_POINTER.to_owned())));
        }
        context.send(Event::Done(Box::new(outcome)));
        Ok(())
    }

    fn read(
        &self,
        file: &File,
        context: &FileContext<Event>,
    ) -> Result<Outcome, fossick_search::Error> {
        let (request, room) = (&self.request, self.room);
        let mut source = None;
        if request.asks_for_definitions() {
            source =
                Source::load(file, context.path(), request, context.work()).map_err(convert)?;
        }
        let Some(source) = source else { return self.read_lines(file, context).map_err(convert) };
        let send = &|event| context.send(event);
        send(Event::Start(source.kind));
        source.remarks.iter().for_each(|remark| send(Event::Remark(remark.clone())));
        match &request.symbol {
            Some(name) if !request.outline => {
                let pass = Pass { request, first_line: 1, may_count: true, room, send };
                symbol::show(&source, name, request, Window::new(pass))
            }
            _ => outline::show(&source, request, room, send),
        }
    }

    fn read_lines(&self, file: &File, context: &FileContext<Event>) -> Result<Outcome, Error> {
        let request = &self.request;
        let options = self.options(context.work());
        let host = EngineHost(context.work().clone());
        let send = &|event| context.send(event);
        // A negative offset is not known until the lines are counted.
        let mut first_line = u64::try_from(request.offset).unwrap_or(u64::MAX);
        let mut may_count = true;
        loop {
            let room = self.room;
            let mut window = Window::new(Pass { request, first_line, may_count, room, send });
            let read = fossick_read::read(file, context.path(), &options, &host, &mut window);
            let has_failed = read.as_ref().is_err_and(|error| error.kind() != ErrorKind::Stopped);
            if has_failed && window.can_retry_unnumbered() {
                may_count = false;
                continue;
            }
            if window.refused_to_render && self.too_many_pages == TooManyPages::GiveText {
                let mut as_text = self.clone();
                as_text.request.format = super::PdfFormat::Text;
                return as_text.read_lines(file, context);
            }
            let outcome = match window.finish(read) {
                Err(error) if error.kind() == ErrorKind::TooLarge && window.is_rendered() => {
                    return Err(error.kind().because(format_args!("{error}. Try format=\"text\"")));
                }
                outcome => outcome?,
            };
            if !window.only_counted() {
                if request.outline_rest
                    && !window.has_all_that_was_asked()
                    && let Some(kind) = window.kind
                    && let Some(rest) = Rest::of(file, context.path(), kind, &outcome, request)
                {
                    send(Event::Rest(rest));
                }
                return Ok(outcome);
            }
            first_line = line_from_end(&outcome.selected_lines, request.offset.unsigned_abs());
        }
    }

    fn options(&self, context: &WorkContext) -> Request {
        let request = &self.request;
        let mut options = Request::default();
        options.first_line = request.offset;
        options.format = if request.renders_pages() { PdfFormat::Image } else { PdfFormat::Text };
        options.raw = request.raw;
        options.region = request.region;
        options.max_image_bytes = options.max_image_bytes.min(self.room.max_image_bytes());
        options.encoding.clone_from(&request.encoding);
        options.threads = self.threads.min(context.threads());
        options
    }
}

/// The line that is `back` from the end of `ranges`, or 1 if they have fewer.
fn line_from_end(ranges: &[Range<u64>], mut back: u64) -> u64 {
    for range in ranges.iter().rev() {
        if back <= range.end - range.start {
            return range.end - back;
        }
        back -= range.end - range.start;
    }
    1
}
