//! What the worker that reads a file sends to the thread that waits for it.

use std::ops::Range;

use fossick_read::{Image, Kind, Remark};
use fossick_search::DirectoryEntry;

use super::definitions::Rest;
use super::pages::Pages;
use super::{FileLine, OutlineEntry};
use crate::budget::Room;

pub(super) enum Event {
    Start(Kind),
    Lines(Vec<ShownLine>),
    /// The lines of an outline or of a directory's listing, without their line ends.
    List(Vec<String>),
    Image(Image),
    Remark(Remark),
    /// The answer is full. The worker goes on only to count the file's lines, so the answer is whole
    /// even if the deadline comes first.
    Full(Box<Outcome>),
    Rest(Rest),
    Done(Box<Outcome>),
}

pub(super) struct ShownLine {
    /// As a model sees it, with its line end.
    pub(super) shown: String,
    pub(super) plain: FileLine,
    /// Whether a short mark replaces long base64 data in it.
    pub(super) is_folded: bool,
}

/// What is known once a read has finished.
#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub(super) next: Option<Next>,
    pub(super) total_lines: Option<u64>,
    pub(super) total_pages: Option<usize>,
    /// Whether PDF pages came as images.
    pub(super) is_rendered: bool,
    /// The lines of the selected sections, or of the whole file, if they were read to their end.
    pub(super) selected_lines: Vec<Range<u64>>,
    /// Whether an image was left out, because the budget allows no images or it is too large.
    pub(super) omitted_images: bool,
    /// The part of the budget that was reserved for a long note.
    pub(super) room_for_notes: Option<Room>,
    /// Set by an outline, a symbol or a directory, which each word their own ending.
    pub(super) own_notes: Option<Vec<String>>,
    /// A note that names the definitions after the cut.
    pub(super) short_outline: Option<String>,
    pub(super) outline: Option<Vec<OutlineEntry>>,
    pub(super) entries: Option<Vec<DirectoryEntry>>,
}

/// Where the next read should start.
#[derive(Clone)]
pub(super) enum Next {
    Line {
        offset: u64,
        column: u64,
    },
    Pages {
        pages: Pages,
        /// A character of the first page's text.
        column: u64,
        /// The same place as a line number. It is set only at the start of a page whose first line
        /// number is known.
        offset: Option<u64>,
    },
}
