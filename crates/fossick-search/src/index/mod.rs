//! The index: for each file id, a summary that can prove that a pattern has no match there.
//!
//! It holds no text, and can only rule files out. Whether a file still is the version that its id
//! stands for is the tree's question.

mod filter;
mod indexer;
mod job;
mod query;
mod queue;

use std::sync::{Arc, Mutex};

use crate::lock::lock;
use crate::tree::{CacheBudget, FileId};
use filter::Filter;
#[cfg(any(all(test, target_os = "linux", not(feature = "portable")), fuzzing))]
pub(crate) use filter::{FilterBuilder, Probe};
pub(crate) use indexer::Indexer;
pub(crate) use query::{Outcome, Query};

/// Summaries are kept in chunks of this many, so that a change copies only one chunk.
const CHUNK_LEN: usize = 32;

type Chunk = [Option<Summary>; CHUNK_LEN];

/// What was learnt by reading a file.
#[derive(Clone, Debug)]
pub(crate) enum Summary {
    Text {
        filter: Filter,
        not_utf8: bool,
        /// It is too large for a multiline search.
        is_huge: bool,
    },
    Binary,
}

/// The index at one moment. A call takes one, and reads it with no lock.
#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    /// By file id.
    chunks: Vec<Option<Arc<Chunk>>>,
    pub(crate) file_count: usize,
}

pub(crate) struct Index {
    current: Mutex<Arc<Snapshot>>,
    budget: Arc<CacheBudget>,
}

impl Summary {
    fn heap_bytes(&self) -> usize {
        match self {
            Self::Text { filter, .. } => filter.bytes(),
            Self::Binary => 0,
        }
    }
}

impl Snapshot {
    #[inline]
    pub(crate) fn get(&self, FileId(id): FileId) -> Option<&Summary> {
        self.chunks.get(id / CHUNK_LEN)?.as_ref()?[id % CHUNK_LEN].as_ref()
    }
}

impl Index {
    pub(crate) fn new(budget: Arc<CacheBudget>) -> Self {
        Self { current: Mutex::default(), budget }
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        lock(&self.current).clone()
    }

    /// Does nothing if the summary does not fit in the budget. That file is then always searched.
    fn insert(&self, FileId(id): FileId, summary: Summary) {
        let mut current = lock(&self.current);
        let snapshot = Arc::make_mut(&mut current);
        if snapshot.chunks.len() <= id / CHUNK_LEN {
            snapshot.chunks.resize(id / CHUNK_LEN + 1, None);
        }
        let chunk = &mut snapshot.chunks[id / CHUNK_LEN];
        let chunk_bytes = if chunk.is_none() { size_of::<Chunk>() } else { 0 };
        if self.budget.try_reserve(chunk_bytes + summary.heap_bytes()) {
            Arc::make_mut(chunk.get_or_insert_default())[id % CHUNK_LEN] = Some(summary);
            snapshot.file_count += 1;
        }
    }

    pub(crate) fn remove(&self, ids: &[FileId]) {
        if ids.is_empty() {
            return;
        }
        let mut current = lock(&self.current);
        let snapshot = Arc::make_mut(&mut current);
        for &FileId(id) in ids {
            let Some(Some(chunk)) = snapshot.chunks.get_mut(id / CHUNK_LEN) else { continue };
            let Some(summary) = Arc::make_mut(chunk)[id % CHUNK_LEN].take() else { continue };
            self.budget.release(summary.heap_bytes());
            snapshot.file_count -= 1;
            if chunk.iter().all(Option::is_none) {
                snapshot.chunks[id / CHUNK_LEN] = None;
                self.budget.release(size_of::<Chunk>());
            }
        }
    }
}
