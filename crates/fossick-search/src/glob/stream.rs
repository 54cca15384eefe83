//! The caller's end of a glob.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::time::Duration;

use super::{Found, Glob, GlobEntry, GlobResult, Ignored, Lister, Sort};
use crate::cancel::Overtime;
use crate::limits::SORTED_FILES;
use crate::page::Pager;
use crate::run::Flow;
use crate::sys::to_time;
use crate::walk::Plan;
use crate::{End, Engine, Error, ErrorKind, Report};

/// How long after the deadline the files that were found are still put in order, and still listed.
/// A call must be back within 50 ms.
const COLLECTING_OVERTIME: Duration = Duration::from_millis(10);
const LISTING_OVERTIME: Duration = Duration::from_millis(25);
/// Freeing more would delay the answer by over a millisecond.
const FILES_TO_DROP_HERE: usize = 10_000;

/// Files, while the walk is still going. Dropping the stream stops the walk.
///
/// Nothing can be sorted before the end, so they come by path whatever the request's `sort`, but
/// for [`Ignored::Last`], which puts ignored directories last. After an error, there are no more.
pub struct GlobStream {
    flow: Flow<Lister>,
    pager: Pager,
    has_ended: bool,
}

impl GlobStream {
    pub(crate) fn start(engine: &Engine, request: &Glob) -> Self {
        let (parts, scope) = (engine.parts().clone(), request.scope());
        let lister = Lister { wants_times: request.sort == Sort::Modified };
        let stop = engine.stop(request.timeout, request.cancel.clone());
        let flow = Flow::start(engine, stop, move |stop| match scope.globs.is_empty() {
            true => Err(Error::new(ErrorKind::InvalidArgument, "there is no pattern").into()),
            false => Plan::new(parts, &scope, lister, stop),
        });
        Self { flow, pager: Pager::new(request.offset, request.limit), has_ended: false }
    }

    /// The account of what has been yielded. Its `end` holds once the stream has ended.
    pub fn report(&self) -> Report {
        let mut report = self.flow.report.clone();
        self.pager.settle(&mut report, self.flow.unfinished());
        report
    }

    /// Whether an item is in hand. If not, the next may take a while: a good time to flush.
    pub fn has_ready(&self) -> bool {
        self.flow.has_ready()
    }

    /// Walks to the end. The files that could be on the page are kept in order as they come, so
    /// that no sort is left to do after the deadline.
    pub(crate) fn collect_sorted(mut self, request: &Glob) -> Result<GlobResult, Error> {
        let wanted = request.offset.saturating_add(request.limit.unwrap_or(usize::MAX));
        let mut overtime = Overtime::new(self.flow.stop());
        let (mut best, mut total) = (BTreeSet::new(), 0);
        while !overtime.is_past(COLLECTING_OVERTIME)
            && let Some(found) = self.flow.next()?
        {
            let goes_last = request.ignored == Ignored::Last && found.is_ignored;
            let file = Ranked { goes_last, position: total, found };
            total += 1;
            if best.len() == wanted {
                if best.last().is_none_or(|worst| file > *worst) {
                    continue;
                }
                best.pop_last();
            } else if best.len() == SORTED_FILES {
                return Err(Error::too_large("the list to sort", SORTED_FILES, "files"));
            }
            best.insert(file);
        }
        let mut files = Vec::new();
        for file in best.iter().skip(self.pager.admit(total).start) {
            if overtime.is_past(LISTING_OVERTIME) {
                break;
            }
            files.push(entry(&file.found));
        }
        if best.len() > FILES_TO_DROP_HERE {
            self.flow.drop_on_a_worker(best);
        }
        if let Some(end) = overtime.cut_short_by() {
            self.flow.end_early(end);
        }
        self.check_timeout()?;
        Ok(GlobResult { files, total, report: self.report() })
    }

    fn check_timeout(&self) -> Result<(), Error> {
        let is_empty_handed = self.flow.report.end == End::Timeout && self.pager.is_blank();
        if is_empty_handed { Err(self.flow.timeout_error()) } else { Ok(()) }
    }

    fn advance(&mut self) -> Result<Option<GlobEntry>, Error> {
        while !self.pager.has_more() {
            let Some(found) = self.flow.next()? else { return self.check_timeout().map(|()| None) };
            if !self.pager.admit(1).is_empty() {
                return Ok(Some(entry(&found)));
            }
        }
        self.flow.halt();
        Ok(None)
    }
}

/// A file, with its place in the order of the answer.
struct Ranked {
    goes_last: bool,
    /// In the walk, which is by path but for the ignored directories that it leaves until last.
    position: usize,
    found: Found,
}

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |file: &Self| (file.goes_last, Reverse(file.found.modified));
        rank(self).cmp(&rank(other)).then_with(|| {
            if self.goes_last {
                self.found.dir.compare(self.found.index, &other.found.dir, other.found.index)
            } else {
                self.position.cmp(&other.position)
            }
        })
    }
}

impl PartialOrd for Ranked {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}

impl Eq for Ranked {}

fn entry(found: &Found) -> GlobEntry {
    let path = found.dir.shown(found.index as usize);
    GlobEntry { path, ignored: found.is_ignored, modified: found.modified.map(to_time) }
}

impl Iterator for GlobStream {
    type Item = Result<GlobEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = (!self.has_ended).then(|| self.advance().transpose()).flatten();
        self.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

impl std::fmt::Debug for GlobStream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GlobStream").field("report", &self.report()).finish_non_exhaustive()
    }
}
