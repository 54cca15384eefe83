//! The caller's end of a search.

use std::io::Read;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::scan::Grepper;
use super::{FileMatches, Grep};
use crate::cancel::Stop;
use crate::glob::{Found, Lister};
use crate::limits::{COLLECTED_BYTES, SORTED_FILES};
use crate::page::Pager;
use crate::run::Flow;
use crate::walk::Plan;
use crate::{End, Engine, Error, Report, Sort};

/// Matches, in order, while the search is still going. Dropping the stream stops the search.
///
/// The lines of a large file arrive in several items with the same path, one after another. The
/// search pauses when a few megabytes are waiting to be taken, but its deadline keeps running.
/// After an error, there are no more items.
pub struct GrepStream {
    stage: Stage,
    pager: Pager,
    report: Report,
}

enum Stage {
    /// To sort by time, all the files must be found first.
    Listing {
        flow: Flow<Lister>,
        engine: Engine,
        stop: Arc<Stop>,
        request: Box<Grep>,
    },
    Searching(Flow<Grepper>),
    Ended,
}

impl GrepStream {
    pub(crate) fn start(engine: &Engine, request: &Grep) -> Self {
        let stop = engine.stop(request.timeout, request.cancel.clone());
        let (parts, own) = (engine.parts().clone(), request.clone());
        let stage = match request.sort {
            Sort::Path => Stage::Searching(Flow::start(engine, stop, move |stop| {
                Plan::new(parts.clone(), &own.scope(), Grepper::new(own, parts, stop)?, stop)
            })),
            Sort::Modified => {
                let flow = Flow::start(engine, stop.clone(), move |stop| {
                    // A bad pattern is refused before the walk, not after it.
                    let scope = Grepper::new(own, parts.clone(), stop)?.request.scope();
                    Plan::new(parts, &scope, Lister { wants_times: true }, stop)
                });
                Stage::Listing {
                    flow,
                    engine: engine.clone(),
                    stop,
                    request: request.clone().into(),
                }
            }
        };
        Self { stage, pager: Pager::new(request.offset, request.limit), report: Report::default() }
    }

    pub(crate) fn start_on_reader(
        engine: &Engine,
        request: &Grep,
        name: PathBuf,
        reader: Box<dyn Read + Send>,
    ) -> Self {
        let stop = engine.stop(request.timeout, request.cancel.clone());
        let (parts, own) = (engine.parts().clone(), request.clone());
        let stage = Stage::Searching(Flow::start(engine, stop, move |stop| {
            let mut grepper = Grepper::new(own, parts.clone(), stop)?;
            grepper.reader = Some(Mutex::new(Some(reader)));
            Ok(Plan::for_input(parts, name, grepper))
        }));
        Self { stage, pager: Pager::new(request.offset, request.limit), report: Report::default() }
    }

    /// The account of what has been yielded. Its `end` holds once the stream has ended.
    pub fn report(&self) -> Report {
        let Stage::Searching(flow) = &self.stage else { return self.report.clone() };
        let mut report = flow.report.clone();
        self.pager.settle(&mut report, flow.unfinished());
        report
    }

    /// Whether an item is in hand. If not, the next may take a while: a good time to flush.
    pub fn has_ready(&self) -> bool {
        matches!(&self.stage, Stage::Searching(flow) if flow.has_ready())
    }

    /// Runs to the end, or until `take` has been given as much as a collected search may hold.
    pub(crate) fn drain(mut self, mut take: impl FnMut(FileMatches)) -> Result<Report, Error> {
        let mut bytes = 0;
        while let Some(found) = self.next().transpose()? {
            let is_first = bytes == 0;
            bytes += size_of::<FileMatches>() + found.bytes();
            if bytes > COLLECTED_BYTES && !is_first {
                self.pager.end_before(found.lines().len().max(1));
                break;
            }
            take(found);
        }
        Ok(self.report())
    }

    fn advance(&mut self) -> Result<Option<FileMatches>, Error> {
        self.finish_listing()?;
        let Stage::Searching(flow) = &mut self.stage else { return Ok(None) };
        while !self.pager.has_more() {
            let Some(found) = flow.next()? else {
                let is_empty_handed = flow.report.end == End::Timeout && self.pager.is_blank();
                return if is_empty_handed { Err(flow.timeout_error()) } else { Ok(None) };
            };
            let entries = found.lines().len().max(1);
            let kept = self.pager.admit(entries);
            if self.pager.has_more() {
                flow.halt();
            }
            if !kept.is_empty() {
                return Ok(Some(if kept.len() == entries { found } else { found.slice(kept) }));
            }
        }
        Ok(None)
    }

    fn finish_listing(&mut self) -> Result<(), Error> {
        let Stage::Listing { flow, engine, stop, request } = &mut self.stage else { return Ok(()) };
        let mut files = Vec::new();
        while let Some(found) = flow.next()? {
            if files.len() == SORTED_FILES {
                return Err(Error::too_large("the list to sort by time", SORTED_FILES, "files"));
            }
            files.push(found);
        }
        let (parts, request) = (engine.parts().clone(), (**request).clone());
        let mut search = Flow::start(engine, stop.clone(), move |stop| {
            files.sort_by_key(|found: &Found| std::cmp::Reverse(found.modified));
            let files = files.into_iter().map(|found| (found.dir, found.index)).collect();
            Ok(Plan::over(parts.clone(), files, Grepper::new(request, parts, stop)?))
        });
        search.report.skipped = std::mem::take(&mut flow.report.skipped);
        self.stage = Stage::Searching(search);
        Ok(())
    }
}

impl Iterator for GrepStream {
    type Item = Result<FileMatches, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose();
        if !matches!(next, Some(Ok(_))) {
            (self.report, self.stage) = (self.report(), Stage::Ended);
        }
        next
    }
}

impl std::fmt::Debug for GrepStream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GrepStream").field("report", &self.report()).finish_non_exhaustive()
    }
}
