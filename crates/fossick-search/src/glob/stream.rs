//! The caller's end of a glob.

use std::cmp::{Ordering, Reverse};

use super::{Found, Glob, GlobEntry, GlobResult, Ignored, Lister, Sort};
use crate::limits::SORTED_FILES;
use crate::page::Pager;
use crate::run::Flow;
use crate::sys::to_time;
use crate::walk::Plan;
use crate::{End, Engine, Error, ErrorKind, Report};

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

    /// Walks to the end, holding only the files that could still be on the page.
    pub(crate) fn collect_sorted(mut self, request: &Glob) -> Result<GlobResult, Error> {
        let wanted = request.offset.saturating_add(request.limit.unwrap_or(usize::MAX));
        let order = |a: &Found, b: &Found| compare(a, b, request.ignored == Ignored::Last);
        let (mut best, mut total) = (Vec::new(), 0);
        let mut is_pruned = false;
        while let Some(found) = self.flow.next()? {
            total += 1;
            let worst = wanted.checked_sub(1).filter(|_| is_pruned).map(|last| &best[last]);
            if worst.is_some_and(|worst| order(&found, worst).is_ge()) {
                continue;
            } else if best.len() == SORTED_FILES {
                return Err(Error::too_large("the list to sort", SORTED_FILES, "files"));
            }
            best.push(found);
            if best.len() >= wanted.saturating_add(wanted / 2).saturating_add(256) {
                best.sort_by(order);
                best.truncate(wanted);
                is_pruned = true;
            }
        }
        best.sort_by(order);
        let files = best[self.pager.admit(total)].iter().map(entry).collect();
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

/// Ties keep the order of the walk, which is by path but for the directories that it defers.
fn compare(a: &Found, b: &Found, ignored_last: bool) -> Ordering {
    let rank = |found: &Found| (ignored_last && found.is_ignored, Reverse(found.modified));
    rank(a).cmp(&rank(b)).then_with(|| match rank(a).0 {
        true => a.dir.compare(a.index, &b.dir, b.index),
        false => Ordering::Equal,
    })
}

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
