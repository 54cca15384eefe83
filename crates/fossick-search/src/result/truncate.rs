//! Ending a page early, for a caller that has a limit of its own, such as the size of a text.

use super::{End, FileCount, GlobResult, Report, grouped};

impl Report {
    /// The report for this page once it is cut to its first `entries` entries. The new report ends
    /// with [`End::Limit`], unless the search timed out or was cancelled: such a search may have
    /// gaps, so it has no next page.
    #[doc(hidden)]
    pub fn for_first(&self, entries: usize) -> Self {
        if matches!(self.end, End::Timeout | End::Cancelled) {
            return self.clone();
        }
        Self { end: End::Limit, next_offset: Some(self.passed + entries), ..self.clone() }
    }
}

impl GlobResult {
    /// Keeps at most the first `files` files. The report then gives the offset of the rest.
    #[doc(hidden)]
    pub fn truncate(&mut self, files: usize) {
        if files < self.files.len() {
            let dropped = self.files.split_off(files);
            if let Some(remaining) = &mut self.remaining {
                let directories = dropped.iter().filter_map(|file| file.path.parent());
                remaining
                    .extend(directories.map(|it| FileCount { directory: it.into(), files: 1 }));
                *remaining = grouped(remaining);
            }
            self.report = self.report.for_first(files);
        }
    }
}
