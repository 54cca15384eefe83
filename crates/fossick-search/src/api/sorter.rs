//! Sorts a glob's files as they arrive, so that no sorting is left to do after the deadline.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::list::{ListWork, ListedFile};
use super::page::Pager;
use crate::error::Error;
use crate::exec::Stop;
use crate::limits::SORTED_FILES;
use crate::result::{End, FileCount, GlobEntry, grouped};

/// How long after the deadline the files that were found are still sorted. A call must be back
/// within 50 ms.
const SORTING_GRACE: Duration = Duration::from_millis(10);
/// How long after the deadline the sorted files are still turned into entries.
const LISTING_GRACE: Duration = Duration::from_millis(25);
const FILES_BETWEEN_CLOCK_READS: u32 = 256;
/// The most runs of files from one directory that are counted, to say where the files after the
/// page are: ten times what the Linux kernel has.
const REMAINING_RUNS: usize = 100_000;

/// Keeps the first files of a glob's answer in order, as they arrive from the walk.
pub(super) struct Sorter {
    /// The files so far that come first in the answer.
    best: BTreeSet<Ranked>,
    /// The most files to keep: those on the page, and those before it.
    capacity: usize,
    total: usize,
    /// The counts of the files after the page, as runs from one directory. `None` if they are not
    /// wanted.
    remaining: Option<Vec<FileCount>>,
    grace: GracePeriod,
}

/// A limit on the time that is spent on results after a call's deadline or cancellation.
struct GracePeriod {
    stop: Arc<Stop>,
    files: u32,
    /// Why the call must end, and when that was noticed.
    began: Option<(End, Instant)>,
    has_run_out: bool,
}

/// A listed file, which compares by its place in the answer.
struct Ranked {
    /// The file is ignored, and the request puts ignored files last.
    goes_last: bool,
    /// The file's number in the walk, whose order is by path except that ignored directories come
    /// last.
    position: usize,
    listed: ListedFile,
}

impl Sorter {
    pub(super) fn new(capacity: usize, counts_remaining: bool, stop: Arc<Stop>) -> Self {
        let grace = GracePeriod { stop, files: 0, began: None, has_run_out: false };
        let remaining = if counts_remaining { Some(Vec::new()) } else { None };
        Self { best: BTreeSet::new(), capacity, total: 0, remaining, grace }
    }

    pub(super) fn total(&self) -> usize {
        self.total
    }

    /// Whether the call has been over for too long to sort another file. Ask before adding each
    /// one.
    pub(super) fn is_out_of_time(&mut self) -> bool {
        self.grace.is_past(SORTING_GRACE)
    }

    pub(super) fn add(&mut self, listed: ListedFile, goes_last: bool) -> Result<(), Error> {
        let file = Ranked { goes_last, position: self.total, listed };
        self.total += 1;
        if self.best.len() == self.capacity {
            if self.best.last().is_none_or(|worst| file > *worst) {
                self.count_remaining(&file.listed);
                return Ok(());
            }
            if let Some(worst) = self.best.pop_last() {
                self.count_remaining(&worst.listed);
            }
        } else if self.best.len() == SORTED_FILES {
            return Err(Error::too_large("the list to sort", SORTED_FILES, "files"));
        }
        self.best.insert(file);
        Ok(())
    }

    fn count_remaining(&mut self, listed: &ListedFile) {
        let Some(runs) = &mut self.remaining else { return };
        let directory = listed.file.shown_dir();
        if let Some(run) = runs.last_mut()
            && run.directory.as_os_str() == directory.as_os_str()
        {
            run.files += 1;
        } else if runs.len() < REMAINING_RUNS {
            runs.push(FileCount { directory: directory.to_owned(), files: 1 });
        }
    }

    /// How many of the files after the page each directory has, if that was asked for. It is empty
    /// unless the call ended at its limit.
    pub(super) fn remaining(&self, end: End) -> Option<Vec<FileCount>> {
        let runs = self.remaining.as_ref()?;
        Some(if end == End::Limit { grouped(runs) } else { Vec::new() })
    }

    /// Counts off the sorted files as the last entries of `pager`, and returns those that are on
    /// the page.
    pub(super) fn finish(&mut self, pager: &mut Pager<ListWork>) -> Result<Vec<GlobEntry>, Error> {
        let (best, on_page) = (std::mem::take(&mut self.best), pager.advance(self.total));
        let mut files = Vec::new();
        for file in best.iter().take(on_page.end).skip(on_page.start) {
            if self.grace.is_past(LISTING_GRACE) {
                break;
            }
            files.push(file.listed.entry());
        }
        let len = best.len();
        pager.workers().drop_list(best, len);
        if let Some((end, _)) = self.grace.began
            && self.grace.has_run_out
        {
            pager.end_early(end);
        }
        pager.check_timeout()?;
        Ok(files)
    }
}

impl GracePeriod {
    /// Whether the call has been over for longer than `allowed`. Ask before each file; the clock is
    /// read only now and then.
    fn is_past(&mut self, allowed: Duration) -> bool {
        self.files = self.files.wrapping_add(1);
        if !self.files.is_multiple_of(FILES_BETWEEN_CLOCK_READS) {
            return false;
        }
        if self.began.is_none() {
            self.began = self.stop.ending().map(|end| (end, Instant::now()));
        }
        let is_past = self.began.is_some_and(|(_, since)| since.elapsed() > allowed);
        self.has_run_out |= is_past;
        is_past
    }
}

impl Ord for Ranked {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |file: &Self| (file.goes_last, Reverse(file.listed.modified));
        rank(self).cmp(&rank(other)).then_with(|| {
            if self.goes_last {
                self.listed.file.cmp_path(&other.listed.file)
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
