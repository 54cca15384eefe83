//! Keeps the segments few, and free of files that have changed or gone.
//!
//! Segments of about the same size are merged, so each posting is rewritten only a few times.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::merge::merge;
use super::segment::Segment;
use super::{Indexer, Pause};
use crate::lock::lock;
use crate::store::{Store, Table, TableWriter};
use crate::tree::Priority;

/// How many segments of about the same size are merged into one.
const MERGE_FACTOR: usize = 4;
/// How many segments are merged at once while a stored index is being built. Few merges are needed
/// then, since the build ends with a merge of all.
const BUILD_MERGE_FACTOR: usize = 24;
const SMALLEST_CLASS_BYTES: usize = 16 << 10;
/// A merge in memory may take the index's memory limit divided by this, since it holds its inputs
/// and its output at once.
const MEMORY_MERGE_SHARE: usize = 16;
/// A segment is rewritten when one in this many of its pieces belongs to a file that has changed or
/// gone.
const STALE_SHARE: usize = 4;
/// Stands in for [`STALE_SHARE`] while the cache is full, so that memory is freed sooner.
const STALE_SHARE_WHEN_FULL: usize = 32;

/// How many pieces of `segment` belong to files that have changed or gone.
pub(super) fn stale_pieces(segment: &Segment, retired: &FixedBitSet) -> usize {
    if !segment.id_ranges().any(|ids| retired.contains_any_in_range(ids)) {
        return 0;
    }
    segment.files.iter().filter(|&&id| retired.contains(id as usize)).count()
}

impl Indexer {
    pub(super) fn merge_as_needed(&self, pause: Pause<'_>) {
        let _guard = lock(&self.upkeep_lock);
        let is_full = self.tree.budget.is_full();
        self.merge_while_needed(if is_full { STALE_SHARE_WHEN_FULL } else { STALE_SHARE }, pause);
    }

    /// Frees memory for files of this priority, by dropping stale postings and, for the project's
    /// files, all that is kept of ignored ones.
    pub(super) fn make_room(&self, priority: Priority, pause: Pause<'_>) {
        if priority == Priority::Project {
            self.forget_ignored();
        }
        self.take_retired();
        let _guard = lock(&self.upkeep_lock);
        self.merge_while_needed(STALE_SHARE_WHEN_FULL, pause);
    }

    fn merge_while_needed(&self, stale_share: usize, pause: Pause<'_>) {
        loop {
            self.drop_useless_segments();
            let Some(segments) = self.next_merge(stale_share) else { return };
            if self.merge(&segments, pause).is_err() && !segments.iter().any(|it| it.is_damaged()) {
                return;
            }
        }
    }

    /// Drops the segments that are damaged, or whose files have all changed or gone.
    pub(super) fn drop_useless_segments(&self) {
        let (snapshot, retired) = (self.index.snapshot(), self.index.retired());
        let is_useless = |segment: &Segment| {
            segment.is_damaged() || segment.id_ranges().all(|it| retired.contains_all_in_range(it))
        };
        self.drop_segments(&snapshot.segments, is_useless);
    }

    pub(super) fn forget_ignored(&self) {
        self.tree.forget_ignored();
        let snapshot = self.index.snapshot();
        self.drop_segments(&snapshot.segments, |segment| segment.priority == Priority::Ignored);
    }

    fn drop_segments(&self, segments: &[Arc<Segment>], is_unwanted: impl Fn(&Segment) -> bool) {
        let unwanted: Vec<_> = segments.iter().filter(|it| is_unwanted(it)).cloned().collect();
        if !unwanted.is_empty() {
            self.index.replace(&unwanted, None);
        }
    }

    fn next_merge(&self, stale_share: usize) -> Option<Vec<Arc<Segment>>> {
        let (snapshot, retired) = (self.index.snapshot(), self.index.retired());
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for segment in &snapshot.segments {
            let alone = std::slice::from_ref(segment);
            let can_rewrite = segment.table.is_in_memory()
                || self.store_for(segment.priority).is_some()
                || self.fits_in_memory(alone);
            if can_rewrite && stale_pieces(segment, &retired) * stale_share >= segment.files.len() {
                return Some(alone.to_vec());
            }
            let class = (segment.bytes() / SMALLEST_CLASS_BYTES).max(1).ilog(MERGE_FACTOR);
            classes.entry((class, segment.priority)).or_default().push(segment.clone());
        }
        for ((_, priority), mut segments) in classes {
            let is_stored = self.store_for(priority).is_some();
            let count =
                if is_stored && self.has_waiters() { BUILD_MERGE_FACTOR } else { MERGE_FACTOR };
            if !is_stored {
                segments.sort_by_key(|segment| segment.bytes());
                segments.truncate(count);
            }
            if segments.len() >= count && (is_stored || self.fits_in_memory(&segments)) {
                return Some(segments);
            }
        }
        None
    }

    fn fits_in_memory(&self, segments: &[Arc<Segment>]) -> bool {
        let bytes: usize = segments.iter().map(|segment| segment.bytes()).sum();
        bytes <= self.tree.budget.limit() / MEMORY_MERGE_SHARE
    }

    /// Merges `segments`, which all have the same priority, into one segment that replaces them.
    pub(super) fn merge(&self, segments: &[Arc<Segment>], pause: Pause<'_>) -> io::Result<()> {
        let _span = tracing::debug_span!("merge", segments = segments.len()).entered();
        let inputs: Vec<_> = segments.iter().map(|segment| &**segment).collect();
        let retired = self.index.retired();
        let merged = if let Some(store) = self.store_for(inputs[0].priority) {
            let merged = merge_into_store(store, &inputs, &retired, pause);
            if let Err(error) = &merged
                && !inputs.iter().any(|segment| segment.is_damaged())
            {
                self.persistence.note_failure(error);
            }
            merged?
        } else if inputs.iter().all(|it| it.table.is_in_memory()) || self.fits_in_memory(segments) {
            merge_in_memory(&inputs, &retired, pause)?
        } else {
            return Err(io::ErrorKind::OutOfMemory.into());
        };
        if !self.index.replace(segments, Some(merged.into())) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        Ok(())
    }
}

fn merge_into_store(
    store: &Store,
    segments: &[&Segment],
    retired: &FixedBitSet,
    pause: Pause<'_>,
) -> io::Result<Segment> {
    let mut table = store.new_table()?;
    let files = merge(segments, retired, &mut table, pause)?;
    let table = store.add_table(table, &Segment::header(&files)?)?;
    Ok(Segment::new(table, files, Priority::Project))
}

pub(super) fn merge_in_memory(
    segments: &[&Segment],
    retired: &FixedBitSet,
    pause: Pause<'_>,
) -> io::Result<Segment> {
    let bytes = segments.iter().map(|segment| segment.bytes()).sum();
    let mut table = TableWriter::new(Vec::with_capacity(bytes));
    let files = merge(segments, retired, &mut table, pause)?;
    let (bytes, _) = table.finish(&Segment::header(&files)?)?;
    Ok(Segment::new(Table::from_bytes(bytes)?.0, files, segments[0].priority))
}
