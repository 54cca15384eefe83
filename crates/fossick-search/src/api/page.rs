//! The page stage, on the caller's thread: takes the items in order, counts off the request's
//! offset and limit, and keeps the report.

use std::ops::Range;
use std::sync::Arc;

use super::Engine;
use super::tasks::ItemWork;
use crate::error::Error;
use crate::exec::{ResultReceiver, Stop, TaskContext, WorkerPool};
use crate::result::{End, Findings, Report};

/// Takes a running call's items in order, and counts off its offset and limit. Dropping it stops
/// the workers.
pub(super) struct Pager<W: ItemWork> {
    receiver: ResultReceiver<W>,
    /// The results that have been received from the workers, and not yet taken.
    ready: Findings<W::Item>,
    /// How the call ends once `ready` is used up.
    end: Option<End>,
    has_taken_item: bool,
    /// The counts up to the last item that was taken.
    report: Report,
    /// The positions in the whole answer of the entries, such as lines or files, that are on the
    /// page.
    page: Range<usize>,
    entries_seen: usize,
    /// The engine, held so that its workers outlive the call.
    engine: Engine,
    span: tracing::Span,
}

impl<W: ItemWork> Pager<W> {
    /// Starts a call with no offset and no limit. `set_up` is its first job.
    pub(super) fn start(
        engine: &Engine,
        stop: Arc<Stop>,
        set_up: impl FnOnce(&Arc<Stop>, &mut TaskContext<'_, W>) -> Result<W, Error> + Send + 'static,
    ) -> Self {
        let pools = &engine.shared().pools;
        Self {
            receiver: ResultReceiver::start(pools, stop.clone(), move |cx| set_up(&stop, cx)),
            ready: Findings::default(),
            end: None,
            has_taken_item: false,
            report: Report::default(),
            page: 0..usize::MAX,
            entries_seen: 0,
            engine: engine.clone(),
            span: tracing::Span::current(),
        }
    }

    pub(super) fn with_page(mut self, offset: usize, limit: Option<usize>) -> Self {
        self.page = offset..offset.saturating_add(limit.unwrap_or(usize::MAX));
        self
    }

    /// The next item, whether it is on the page or not. `None` once the call has ended.
    pub(super) fn next_item(&mut self) -> Result<Option<W::Item>, Error> {
        loop {
            if let Some(item) = self.ready.pop(&mut self.report) {
                self.has_taken_item = true;
                return Ok(Some(item));
            }
            if self.end.is_some() {
                self.check_globs_selected_something()?;
                return Ok(None);
            }
            let _span = tracing::trace_span!(parent: &self.span, "page").entered();
            self.end = self.receiver.receive(&mut self.ready)?;
        }
    }

    /// Counts off the answer's next `entries`, and returns which of them are on the page. Once past
    /// the page, it stops the workers.
    pub(super) fn advance(&mut self, entries: usize) -> Range<usize> {
        let position = |number: usize| number.saturating_sub(self.entries_seen).min(entries);
        let on_page = position(self.page.start)..position(self.page.end);
        self.entries_seen += entries;
        if self.is_past_page() {
            self.stop().set();
        }
        on_page
    }

    /// Whether an entry after the page has been seen, so that "there is more" is a fact.
    pub(super) fn is_past_page(&self) -> bool {
        self.entries_seen > self.page.end
    }

    pub(super) fn page_end(&self) -> usize {
        self.page.end
    }

    /// How many of the coming entries are before the page.
    pub(super) fn entries_before_page(&self) -> usize {
        self.page.start.saturating_sub(self.entries_seen)
    }

    /// Ends the page after the coming `entries`, unless it ends sooner.
    pub(super) fn end_page_after(&mut self, entries: usize) {
        self.page.end = self.page.end.min(self.entries_seen + entries);
    }

    /// Takes the last `entries` off the page.
    pub(super) fn shorten_page(&mut self, entries: usize) {
        self.page.end = self.entries_seen.min(self.page.end) - entries;
    }

    /// Marks the answer as unfinished, because the caller had no time left for its results.
    pub(super) fn end_early(&mut self, end: End) {
        self.end = Some(end);
    }

    /// Fails if the call timed out with nothing on its page, since an empty page would look like
    /// "no matches".
    pub(super) fn check_timeout(&self) -> Result<(), Error> {
        if self.end == Some(End::Timeout) && self.entries_seen <= self.page.start {
            return Err(self.stop().timeout_error());
        }
        Ok(())
    }

    pub(super) fn report(&self) -> Report {
        let mut report = self.report.clone();
        report.passed = self.entries_seen.min(self.page.start);
        if let Some(end @ (End::Timeout | End::Cancelled)) = self.end {
            // An unfinished search has gaps, and so no next page.
            report.end = end;
        } else if self.is_past_page() {
            report.end = End::Limit;
            report.next_offset = Some(self.page.end);
        }
        report
    }

    pub(super) fn has_ready(&self) -> bool {
        self.ready.has_items()
    }

    pub(super) fn stop(&self) -> &Arc<Stop> {
        self.receiver.stop()
    }

    pub(super) fn workers(&self) -> &Arc<WorkerPool> {
        &self.engine.shared().pools.workers
    }

    fn check_globs_selected_something(&self) -> Result<(), Error> {
        let Report { searched, skipped, .. } = &self.report;
        let selected_nothing = !self.has_taken_item && *searched == 0 && skipped.only_denied();
        if selected_nothing
            && self.end == Some(End::Complete)
            && let Some(walker) = self.receiver.work().and_then(W::walker)
            && let Some(error) = &walker.error_if_nothing_selected
        {
            return Err(error.clone());
        }
        Ok(())
    }
}
