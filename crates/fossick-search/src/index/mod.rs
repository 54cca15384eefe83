//! The index: from grams to the files that have them.
//!
//! It holds no text, and can only rule files out. Whether a file still is the version that its id
//! stands for is the tree's question.
//!
//! It is a list of [segments](segment). The [indexer] reads the files that calls have met, and adds
//! a segment for each batch. [Upkeep](upkeep) merges them, and [`save`] stores them.

mod batch;
mod builder;
mod grams;
mod indexer;
mod job;
mod manifest;
mod merge;
mod omissions;
mod pacer;
mod persist;
mod postings;
mod query;
mod queue;
mod reader;
mod save;
mod segment;
mod upkeep;

#[cfg(any(all(test, target_os = "linux", not(feature = "portable")), fuzzing))]
pub(crate) mod checks;

use std::sync::{Arc, Mutex, OnceLock};

use fixedbitset::FixedBitSet;

use crate::lock::lock;
use crate::tree::{FileId, IndexShare};
pub(crate) use indexer::Indexer;
pub(crate) use manifest::{check_store, root_of_store};
pub(crate) use query::Query;
use segment::Segment;

/// A callback that long background work calls often. The callback may sleep to let calls run, and
/// an error from it ends the work.
type Pause<'a> = &'a mut dyn FnMut() -> std::io::Result<()>;

/// The index at one moment. A call takes one, and reads it with no lock.
#[derive(Default)]
pub(crate) struct Snapshot {
    segments: Vec<Arc<Segment>>,
    /// The ids of the files that the segments have postings for.
    covered: FixedBitSet,
    /// The ids of the files that cannot be Git LFS pointers. Looked up when a call first asks.
    not_lfs_pointers: OnceLock<FixedBitSet>,
}

/// An engine's posting lists, which say which files cannot match a regex.
pub(crate) struct Index {
    state: Mutex<IndexState>,
    budget: Arc<IndexShare>,
}

#[derive(Default)]
struct IndexState {
    current: Arc<Snapshot>,
    /// The ids of the files that have changed or gone. A merge drops their postings.
    retired: FixedBitSet,
    next_id: FileId,
}

impl Snapshot {
    fn new(segments: Vec<Arc<Segment>>) -> Self {
        let mut covered = FixedBitSet::new();
        for ids in segments.iter().flat_map(|segment| segment.id_ranges()) {
            covered.grow(ids.end);
            covered.insert_range(ids);
        }
        Self { segments, covered, not_lfs_pointers: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn covers(&self, id: FileId) -> bool {
        self.covered.contains(id as usize)
    }

    /// The ids of the files that cannot hold a match.
    pub(crate) fn rule_out(&self, query: &Query) -> FixedBitSet {
        let _span = tracing::debug_span!("look_up", segments = self.segments.len()).entered();
        let mut ruled_out = self.covered.clone();
        for segment in &self.segments {
            if let Ok(pieces) = segment.note_damage(query.candidates(segment)) {
                for piece in pieces.ones() {
                    ruled_out.remove(segment.files[piece] as usize);
                }
            } else {
                for ids in segment.id_ranges() {
                    ruled_out.remove_range(ids);
                }
            }
        }
        ruled_out
    }

    pub(crate) fn may_be_lfs_pointer(&self, id: FileId) -> bool {
        let look_up = || self.rule_out(&Query::of_text(fossick_text::LFS_POINTER_START));
        !self.not_lfs_pointers.get_or_init(look_up).contains(id as usize)
    }

    fn memory_bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.memory_bytes()).sum()
    }
}

impl Index {
    fn new(budget: Arc<IndexShare>) -> Self {
        Self { state: Mutex::default(), budget }
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        lock(&self.state).current.clone()
    }

    /// How many files have their current text in the index.
    pub(crate) fn file_count(&self) -> usize {
        let state = lock(&self.state);
        state.current.covered.difference_count(&state.retired)
    }

    /// Reserves `count` new file ids, and gives the first. `None` if the ids have run out.
    fn take_ids(&self, count: FileId) -> Option<FileId> {
        let mut state = lock(&self.state);
        let next_id = state.next_id.checked_add(count)?;
        Some(std::mem::replace(&mut state.next_id, next_id))
    }

    fn next_id(&self) -> FileId {
        lock(&self.state).next_id
    }

    /// Marks `ids` as belonging to files that have changed or gone.
    fn retire(&self, ids: impl IntoIterator<Item = FileId>) {
        let mut state = lock(&self.state);
        for id in ids {
            state.retired.grow_and_insert(id as usize);
        }
    }

    fn retired(&self) -> FixedBitSet {
        let state = lock(&self.state);
        let mut retired = state.retired.clone();
        retired.grow(state.next_id as usize);
        retired
    }

    /// Replaces the segments `old` with `new`. Returns false, and changes nothing, if one of `old`
    /// has already gone or `new` does not fit in the budget.
    fn replace(&self, old: &[Arc<Segment>], new: Option<Arc<Segment>>) -> bool {
        let mut state = lock(&self.state);
        let mut segments = state.current.segments.clone();
        segments.retain(|segment| !old.iter().any(|old| Arc::ptr_eq(old, segment)));
        if segments.len() + old.len() != state.current.segments.len() {
            return false;
        }
        segments.extend(new);
        self.set_segments(&mut state, segments)
    }

    /// Replaces all segments with `segments`, or with none if those do not fit in the budget.
    fn reset(&self, segments: Vec<Arc<Segment>>) {
        let mut state = lock(&self.state);
        state.retired = FixedBitSet::new();
        if !self.set_segments(&mut state, segments) {
            self.set_segments(&mut state, Vec::new());
        }
    }

    fn set_segments(&self, state: &mut IndexState, segments: Vec<Arc<Segment>>) -> bool {
        let new = Snapshot::new(segments);
        if !self.budget.try_resize(state.current.memory_bytes(), new.memory_bytes()) {
            return false;
        }
        state.current = Arc::new(new);
        true
    }
}
