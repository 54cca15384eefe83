//! Which sections a reader is asked for, and whether their lines can be numbered.
//!
//! A line's number counts all the lines before it in the document. So to number selected pages,
//! the pages before them must be read too, though they are not shown.

use fossick_read::{Error, SectionKind};

use super::ReadFile;
use super::pages::{self, Pages, check_rendered};

/// The most PDF pages that are extracted only to number later ones: about a tenth of a second.
const MAX_PAGES_COUNTED: usize = 32;

pub(super) struct Selection {
    /// The sections to show, in order.
    shown: Vec<usize>,
    pub(super) total: usize,
    pub(super) is_rendered: bool,
    pub(super) is_numbered: bool,
    /// Whether the answer ends between sections and goes on by `pages`, rather than by `offset`.
    pub(super) ends_by_section: bool,
    /// The last section that is read only to number later ones, where the numbers are not needed.
    pub(super) last_optional: Option<usize>,
}

impl Selection {
    /// `may_count` allows reading other sections for numbers that the request does not depend on.
    pub(super) fn new(
        request: &ReadFile,
        kind: SectionKind,
        total: usize,
        sheet_names: &[String],
        may_count: bool,
    ) -> Result<Self, Error> {
        let shown = match &request.pages {
            Some(written) => pages::resolve(written, kind, total, sheet_names)?,
            None => (1..=total).collect(),
        };
        let is_pdf = kind == SectionKind::Page;
        let is_rendered = is_pdf && request.renders_pages();
        let last = shown.last().copied().unwrap_or(0);
        let unasked = last - shown.len();
        let needs_numbers = request.offset != 1;
        let is_cheap = unasked == 0 || (may_count && (!is_pdf || unasked <= MAX_PAGES_COUNTED));
        let is_numbered = !is_rendered && (needs_numbers || is_cheap);
        let ends_by_section = !is_numbered || (is_pdf && !request.names_lines());
        let mut last_optional = None;
        if is_numbered && !needs_numbers {
            last_optional = (1..last).rfind(|number| shown.binary_search(number).is_err());
        }
        Ok(Self { shown, total, is_rendered, is_numbered, ends_by_section, last_optional })
    }

    /// Refuses to render too many pages. `were_named` says whether the request gave `pages`.
    pub(super) fn check(&self, were_named: bool) -> Result<(), Error> {
        if self.is_rendered { check_rendered(&self.shown, were_named, self.total) } else { Ok(()) }
    }

    /// The sections that the reader must write.
    pub(super) fn to_read(&self) -> Vec<usize> {
        match self.shown.last() {
            Some(&last) if self.is_numbered => (1..=last).collect(),
            _ => self.shown.clone(),
        }
    }

    /// Whether the lines that are read are all of the document's.
    pub(super) fn reads_all(&self) -> bool {
        self.is_numbered && self.shown.last().copied().unwrap_or(0) == self.total
    }

    pub(super) fn shows(&self, number: usize) -> bool {
        self.shown.binary_search(&number).is_ok()
    }

    pub(super) fn is_first(&self, number: usize) -> bool {
        self.shown.first() == Some(&number)
    }

    /// The sections to show, from `number` on.
    pub(super) fn rest(&self, number: usize) -> Pages {
        Pages::of(&self.shown[self.shown.partition_point(|&it| it < number)..])
    }
}
