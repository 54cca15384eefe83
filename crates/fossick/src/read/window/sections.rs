//! The section (page, slide, sheet or cell) that the reader is in, and what is selected.

use std::sync::Arc;

use fossick_read::Section;

use crate::read::selection::Selection;

#[derive(Default)]
pub(super) struct Sections {
    /// `None` for a file that has no pages, slides or sheets to select from.
    pub(super) selection: Option<Selection>,
    /// Empty for any file but a workbook.
    pub(super) sheet_names: Vec<String>,
    pub(super) current: Option<Arc<Section>>,
    /// The line of the current section's heading.
    pub(super) heading_line: u64,
    /// The current section is not selected, and its lines are only counted.
    pub(super) is_hidden: bool,
}

impl Sections {
    pub(super) fn enter(&mut self, section: &Section, line: u64) {
        self.is_hidden = self.selection.as_ref().is_some_and(|it| !it.shows(section.number));
        self.current = Some(Arc::new(section.clone()));
        self.heading_line = line;
    }

    /// Whether sections remain, the current one included, that are read only for line numbers that
    /// the request can do without.
    pub(super) fn has_optional_left(&self) -> bool {
        let number = self.current.as_ref().map_or(0, |section| section.number);
        let last_optional = self.selection.as_ref().and_then(|it| it.last_optional);
        last_optional.is_some_and(|last| number <= last)
    }

    pub(super) fn is_in_first_selected(&self) -> bool {
        match (&self.selection, &self.current) {
            (Some(selection), Some(section)) => selection.is_first(section.number),
            _ => false,
        }
    }

    /// See [`Selection::ends_by_section`].
    pub(super) fn ends_by_section(&self) -> bool {
        self.selection.as_ref().is_some_and(|it| it.ends_by_section)
    }

    pub(super) fn is_rendered(&self) -> bool {
        self.selection.as_ref().is_some_and(|it| it.is_rendered)
    }

    /// The number to show for `line`, if the lines are numbered.
    pub(super) fn line_number(&self, line: u64) -> Option<u64> {
        if self.selection.as_ref().is_none_or(|it| it.is_numbered) { Some(line) } else { None }
    }
}
