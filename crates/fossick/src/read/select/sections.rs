//! Which pages, slides or sheets a reader is asked for, and whether their lines can be numbered.
//!
//! A line's number counts all the lines before it in the document. So to number selected pages,
//! the pages before them must be read too, though they are not shown.

use fossick_read::{Error, ErrorKind, SectionKind};

use super::pages::Pages;
use crate::read::ReadFile;
use crate::read::page::WholeSection;

/// The most PDF pages that are extracted only to number later ones: about a tenth of a second.
const MAX_PAGES_COUNTED: usize = 32;
/// The most text of slides or sheets that is read only to number later ones: a few tenths of a second.
const MAX_BYTES_COUNTED: usize = 2 << 20;
/// The most pages of a PDF that is rendered with no `pages`, so that one call cannot flood a context.
const MAX_RENDERED_UNASKED: usize = 10;
/// The most pages that one read renders. A model's request holds only so many images.
const MAX_RENDERED: usize = 20;

/// What to do with a PDF that has too many pages to render.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TooManyPages {
    Refuse,
    GiveText,
}

/// The sections of a document that a read shows, and how it shows them.
pub(super) struct Selection {
    kind: SectionKind,
    shown: Pages,
    /// How many sections the document has.
    pub(super) total: usize,
    /// Whether the sections are PDF pages that come as images.
    pub(super) is_rendered: bool,
    /// Whether lines get numbers. It turns false if a section that was read for that cannot be counted.
    pub(super) is_numbered: bool,
    /// Whether the request asks for whole PDF pages, and not for some of their lines.
    asks_for_pages: bool,
    /// How much text has been read only to number later sections.
    counted_bytes: usize,
}

impl Selection {
    pub(super) fn new(
        request: &ReadFile,
        kind: SectionKind,
        total: usize,
        shown: Pages,
        too_many_pages: TooManyPages,
    ) -> Result<Self, Error> {
        let is_pdf = kind == SectionKind::Page;
        let mut is_rendered = is_pdf && request.renders_pages();
        if is_rendered && let Err(error) = check_rendered(&shown, request.pages.is_some(), total) {
            if too_many_pages == TooManyPages::Refuse {
                return Err(error);
            }
            is_rendered = false;
        }
        let is_cheap_to_number = !is_pdf || shown.last() - shown.len() <= MAX_PAGES_COUNTED;
        Ok(Self {
            kind,
            shown,
            total,
            is_rendered,
            is_numbered: !is_rendered && (request.offset != 1 || is_cheap_to_number),
            asks_for_pages: is_pdf && !request.names_lines(),
            counted_bytes: 0,
        })
    }

    /// The sections that the reader must write.
    pub(super) fn to_read(&self) -> Vec<usize> {
        if self.is_numbered {
            (1..=self.shown.last()).collect()
        } else {
            self.shown.iter().collect()
        }
    }

    /// Whether the lines that are read are all of the document's.
    pub(super) fn reads_all(&self) -> bool {
        self.is_numbered && self.shown.last() == self.total
    }

    pub(super) fn shows(&self, number: usize) -> bool {
        self.shown.contains(number)
    }

    /// What the page must know to keep the section `number` whole. `None` if an answer may end
    /// after any of its lines, and go on by `offset`.
    pub(super) fn as_whole(&self, number: usize) -> Option<WholeSection> {
        if self.is_numbered && !self.asks_for_pages {
            return None;
        }
        let Self { is_numbered, is_rendered, .. } = *self;
        Some(WholeSection { rest: self.shown.starting_at(number), is_numbered, is_rendered })
    }

    /// Takes note of text that is read only to number later sections. Fails once it is too much.
    pub(super) fn count_unshown(&mut self, bytes: usize) -> Result<(), Error> {
        self.counted_bytes += bytes;
        if self.is_numbered
            && self.kind != SectionKind::Page
            && self.counted_bytes > MAX_BYTES_COUNTED
        {
            return Err(ErrorKind::TooLarge.because("too much text to count"));
        }
        Ok(())
    }
}

/// Refuses to render too many pages. `were_named` says whether the request gave `pages`.
fn check_rendered(pages: &Pages, were_named: bool, total: usize) -> Result<(), Error> {
    let problem = if !were_named && total > MAX_RENDERED_UNASKED {
        format!(
            "the PDF has {total} pages, and one of over {MAX_RENDERED_UNASKED} needs `pages`, such \
             as 1-{MAX_RENDERED_UNASKED}, or format=\"text\""
        )
    } else if pages.len() > MAX_RENDERED {
        format!(
            "pages selects {} of {total}, and at most {MAX_RENDERED} are rendered at once, such as {}",
            pages.len(),
            Pages::from_iter(pages.iter().take(MAX_RENDERED))
        )
    } else {
        return Ok(());
    };
    Err(ErrorKind::InvalidArgument.because(problem))
}
