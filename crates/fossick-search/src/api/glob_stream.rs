//! The caller's end of a glob.

use super::Engine;
use super::list::{Action, ListWork, ListedFile};
use super::page::Pager;
use super::sorter::Sorter;
use crate::error::Error;
use crate::request::{Glob, Ignored, Sort};
use crate::result::{GlobEntry, GlobResult, Report};
use crate::select::Scope;

/// Files, in the same order as [`Engine::glob`] gives them. Dropping the stream stops the walk.
///
/// With [`Sort::Path`], they come while the walk is still going. The newest file, or the first of
/// those that [`Ignored::Last`] puts last, is known only at its end. After an error, there are no
/// more.
pub struct GlobStream {
    pager: Pager<ListWork>,
    sort: Sort,
    ignored: Ignored,
    /// The entries of the page that are yet to be yielded, once the walk has ended and they are
    /// sorted.
    sorted: Option<std::vec::IntoIter<GlobEntry>>,
    sorter: Sorter,
}

impl GlobStream {
    pub(super) fn start(engine: &Engine, request: &Glob) -> Self {
        let _span = tracing::debug_span!("glob").entered();
        let (workspace, scope) = (engine.shared().workspace.clone(), Scope::of_glob(request));
        let action = match request.sort {
            Sort::Path => Action::List,
            Sort::Modified => Action::ListWithTime,
        };
        let stop = engine.new_stop(request.timeout, request.cancel.as_ref());
        let pager = Pager::start(engine, stop, move |stop, context| {
            ListWork::set_up(&workspace, scope, action, stop, context)
        });
        let pager = pager.with_page(request.offset, request.limit);
        let sorter = Sorter::new(pager.page_end(), request.directories, pager.stop().clone());
        Self { pager, sort: request.sort, ignored: request.ignored, sorted: None, sorter }
    }

    /// What was skipped, up to the last file that was yielded. The report's `end` is valid once the
    /// stream has ended.
    pub fn report(&self) -> Report {
        self.pager.report()
    }

    /// Whether the next file can be had without waiting. If not, now is a good time to flush
    /// output.
    pub fn has_ready(&self) -> bool {
        match &self.sorted {
            Some(sorted) => sorted.len() > 0,
            None => self.sort == Sort::Path && self.pager.has_ready(),
        }
    }

    /// Collects the page. The walk goes on to its end even after the page is full, to count the
    /// total.
    pub(super) fn into_result(mut self) -> Result<GlobResult, Error> {
        while !self.sorter.is_out_of_time()
            && let Some(listed) = self.pager.next_item()?
        {
            let goes_last = self.goes_last(&listed);
            self.sorter.add(listed, goes_last)?;
        }
        let total = self.sorter.total();
        let files = self.sorter.finish(&mut self.pager)?;
        let report = self.report();
        Ok(GlobResult { files, total, remaining: self.sorter.remaining(report.end), report })
    }

    fn goes_last(&self, listed: &ListedFile) -> bool {
        self.ignored == Ignored::Last && listed.file.is_ignored
    }

    fn next_on_page(&mut self) -> Result<Option<GlobEntry>, Error> {
        while self.sorted.is_none() && !self.pager.is_past_page() {
            let Some(listed) = self.pager.next_item()? else {
                self.sorted = Some(self.sorter.finish(&mut self.pager)?.into_iter());
                break;
            };
            let goes_last = self.goes_last(&listed);
            if self.sort == Sort::Path && !goes_last {
                if !self.pager.advance(1).is_empty() {
                    return Ok(Some(listed.entry()));
                }
            } else if self.sorter.is_out_of_time() {
                self.sorted = Some(self.sorter.finish(&mut self.pager)?.into_iter());
            } else {
                self.sorter.add(listed, goes_last)?;
            }
        }
        Ok(self.sorted.as_mut().and_then(Iterator::next))
    }
}

impl Iterator for GlobStream {
    type Item = Result<GlobEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next_on_page().transpose();
        if matches!(next, Some(Err(_))) {
            self.pager.stop().set();
            self.sorted = Some(Vec::new().into_iter());
        }
        next
    }
}

impl std::fmt::Debug for GlobStream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GlobStream").field("report", &self.report()).finish_non_exhaustive()
    }
}
