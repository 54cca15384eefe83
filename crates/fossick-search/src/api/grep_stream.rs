//! The caller's end of a grep.

use super::Engine;
use super::page::Pager;
use super::pipeline::{GrepWork, NamedReader};
use crate::error::Error;
use crate::limits::COLLECTED_BYTES;
use crate::request::Grep;
use crate::result::{FileMatches, Report};

/// Matches, in order, while the search is still going. Dropping the stream stops the search.
///
/// The lines of a large file arrive in several items with the same path, one after another. The
/// search pauses when a few megabytes are waiting to be taken, but its deadline keeps running.
/// After an error, there are no more items.
pub struct GrepStream {
    /// The running search. `None` once the stream has ended.
    pager: Option<Pager<GrepWork>>,
    match_limit: Option<MatchLimit>,
    final_report: Report,
}

/// Counts off a request's `max_matches`.
struct MatchLimit {
    matches_left: usize,
    /// How many lines of context follow a match.
    after: usize,
    /// How many of those may still follow the latest match.
    context_left: usize,
}

impl MatchLimit {
    /// The index of the first entry of `found` that is past the limit. The first `skipped` do not count.
    fn end_in(&mut self, found: &FileMatches, skipped: usize) -> Option<usize> {
        if !found.continues_file {
            self.context_left = 0;
        }
        let mut lines = found.lines().skip(skipped);
        for index in skipped..entries_in(found) {
            // A file that comes without lines counts as one match.
            let is_match = lines.next().is_none_or(|line| line.is_match);
            if self.matches_left == 0 && (is_match || self.context_left == 0) {
                return Some(index);
            }
            if is_match {
                self.matches_left -= 1;
                self.context_left = self.after;
            } else {
                self.context_left = self.context_left.saturating_sub(1);
            }
        }
        None
    }
}

impl GrepStream {
    pub(super) fn start(engine: &Engine, request: &Grep, input: Option<NamedReader>) -> Self {
        let _span = tracing::debug_span!("grep").entered();
        let stop = engine.new_stop(request.timeout, request.cancel.as_ref());
        let (shared, own) = (engine.shared().clone(), request.clone());
        let pager = Pager::start(engine, stop, move |stop, context| {
            GrepWork::set_up(&shared, own, input, stop, context)
        });
        let pager = Some(pager.with_page(request.offset, request.limit));
        let match_limit = request.max_matches.map(|matches_left| MatchLimit {
            matches_left,
            after: request.after,
            context_left: 0,
        });
        Self { pager, match_limit, final_report: Report::default() }
    }

    /// What was searched and skipped, up to the last item that was yielded. The report's `end` is
    /// valid once the stream has ended.
    pub fn report(&self) -> Report {
        match &self.pager {
            Some(pager) => pager.report(),
            None => self.final_report.clone(),
        }
    }

    /// Whether the next item can be had without waiting. If not, now is a good time to flush
    /// output.
    pub fn has_ready(&self) -> bool {
        self.pager.as_ref().is_some_and(Pager::has_ready)
    }

    /// Gives each item to `take`, until the search ends or they hold as much memory as a collected
    /// search may.
    pub(super) fn drain(mut self, mut take: impl FnMut(FileMatches)) -> Result<Report, Error> {
        let mut bytes = 0;
        while let Some(pager) = &mut self.pager
            && let Some(found) = next_on_page(pager, &mut self.match_limit)?
        {
            let is_first = bytes == 0;
            bytes += size_of::<FileMatches>() + found.bytes();
            if bytes > COLLECTED_BYTES && !is_first {
                pager.shorten_page(entries_in(&found));
                break;
            }
            take(found);
        }
        Ok(self.report())
    }
}

/// How many entries of a page `found` counts as: one for each line, context included, or
/// one if it has no lines.
fn entries_in(found: &FileMatches) -> usize {
    found.lines().len().max(1)
}

fn next_on_page(
    pager: &mut Pager<GrepWork>,
    match_limit: &mut Option<MatchLimit>,
) -> Result<Option<FileMatches>, Error> {
    while !pager.is_past_page() {
        let Some(found) = pager.next_item()? else {
            pager.check_timeout()?;
            break;
        };
        if let Some(limit) = match_limit
            && let Some(end) = limit.end_in(&found, pager.entries_before_page())
        {
            pager.end_page_after(end);
        }
        let on_page = pager.advance(entries_in(&found));
        if on_page.len() == entries_in(&found) {
            return Ok(Some(found));
        }
        if !on_page.is_empty() {
            return Ok(Some(found.slice(on_page)));
        }
    }
    Ok(None)
}

impl Iterator for GrepStream {
    type Item = Result<FileMatches, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = next_on_page(self.pager.as_mut()?, &mut self.match_limit).transpose();
        if !matches!(next, Some(Ok(_))) {
            self.final_report = self.report();
            self.pager = None;
        }
        next
    }
}

impl std::fmt::Debug for GrepStream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GrepStream").field("report", &self.report()).finish_non_exhaustive()
    }
}
