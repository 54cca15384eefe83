//! What the thread that reads a file gives to the thread that renders the answer.

use fossick_read::{Image, Kind, Remark};
use fossick_search::{DirectoryEntry, End};

use super::definitions::Rest;
use super::select::Pages;
use super::{FileInfo, FileLine, OutlineEntry};
use crate::budget::Room;

/// Sends an event to the caller's thread. What is sent cannot be taken back.
pub(super) type SendEvent<'a> = &'a dyn Fn(Event);

/// A finished part of an answer. It is kept even if the read then times out.
pub(super) enum Event {
    /// The file, once it is open. What its lines show is not filled in yet.
    Opened(Box<FileInfo>),
    /// The kind of file, which comes before any of its content.
    Start(Kind),
    Lines(Vec<ShownLine>),
    /// The lines of an outline or of a directory's listing, without their line ends.
    List(Vec<String>),
    Image(Image),
    Remark(Remark),
    /// The page is full. The read goes on only to count the file's lines, so if the deadline comes
    /// first, this summary stands.
    Full(Box<Summary>),
    /// The text for a closing outline, which a read sends last if it was cut.
    Rest(Box<Rest>),
}

/// A line on the page, in both of its forms.
pub(super) struct ShownLine {
    /// The line as a model sees it, with its number and its line end.
    pub(super) shown: String,
    pub(super) plain: FileLine,
}

/// What is known of a read once it has finished, besides its lines and images.
#[derive(Default)]
pub(super) struct Summary {
    /// Where the next read starts, if this one was cut.
    pub(super) next: Option<Next>,
    /// How the read ended, if `next` does not tell.
    pub(super) end: Option<End>,
    pub(super) total_lines: Option<u64>,
    pub(super) total_pages: Option<usize>,
    /// The last line of the selected pages, if the read got that far.
    pub(super) last_selected_line: Option<u64>,
    /// Whether PDF pages came as images.
    pub(super) is_rendered: bool,
    /// Whether an image was left out, because the budget allows no images or it is too large.
    pub(super) omitted_images: bool,
    /// The part of the page's budget that was set aside for a long note.
    pub(super) room_for_notes: Option<Room>,
    /// The notes on how an outline, a symbol or a listing ends. They replace those on a range of lines.
    pub(super) own_notes: Option<Vec<String>>,
    /// The note that names the definitions in the part of a symbol that did not fit.
    pub(super) closing_outline: Option<String>,
    pub(super) outline: Option<Vec<OutlineEntry>>,
    pub(super) entries: Option<Vec<DirectoryEntry>>,
}

/// Where the next read should start.
#[derive(Clone)]
pub(super) enum Next {
    /// At the character `column` of the line `offset`.
    Line { offset: u64, column: u64 },
    /// With these pages, slides or sheets.
    Pages {
        pages: Pages,
        /// The character of the first page's text to start at.
        column: u64,
        /// The same place as a line number, if it is the start of a page whose lines are numbered.
        offset: Option<u64>,
    },
}
