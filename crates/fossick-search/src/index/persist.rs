//! Opening the stored index, and deciding what goes into it. [`save`](super::save) writes it.
//!
//! Its manifest is the [stored tree](StoredTree), with a header that names the segments. A failure
//! here never fails a search: the engine goes on with what it has in memory.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use super::Indexer;
use super::manifest::{ManifestHeader, read_manifest, read_omissions};
use super::omissions::{Omissions, is_in_scope};
use super::segment::Segment;
use crate::lock::lock;
use crate::policy::is_secret_file;
use crate::store::{Store, TableId};
use crate::tree::{Priority, StoredTree};

/// The engine's link to its stored index: where that is, and what is still to be saved.
pub(crate) struct Persistence {
    index_dir: Option<PathBuf>,
    /// The stored index, which the first walk opens. Holds `None` if there is none to use.
    store: OnceLock<Option<Store>>,
    pub(super) state: Mutex<PersistenceState>,
}

#[derive(Default)]
pub(super) struct PersistenceState {
    /// The segments that the stored index's manifest names.
    pub(super) stored_segments: Vec<Arc<Segment>>,
    pub(super) omissions: Omissions,
    /// Whether a build of the whole root has begun, and has not been saved yet.
    pub(super) is_building: bool,
    pub(super) has_changed: bool,
    /// Whether a caller has just walked the whole root, and waits for a save that merges all
    /// segments into one.
    pub(super) wants_full_save: bool,
    pub(super) earliest_save: Option<Instant>,
    pub(super) retries: u32,
    /// Why the latest write to the stored index failed. Until one succeeds, new segments stay in
    /// memory.
    pub(super) failure: Option<String>,
}

impl Persistence {
    pub(super) fn new(index_dir: Option<PathBuf>) -> Self {
        Self { index_dir, store: OnceLock::new(), state: Mutex::default() }
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.index_dir.is_some()
    }

    pub(crate) fn store(&self) -> Option<&Store> {
        self.store.get()?.as_ref()
    }

    /// The stored index that covers the real path `path`, which this does not open.
    pub(crate) fn find_store(&self, path: &Path) -> Option<Store> {
        Store::find(self.index_dir.as_ref()?, path)
    }

    pub(crate) fn failure(&self) -> Option<String> {
        lock(&self.state).failure.clone()
    }

    pub(super) fn stored_segments(&self) -> Vec<Arc<Segment>> {
        lock(&self.state).stored_segments.clone()
    }

    /// Whether a file must not be indexed, because its grams would be stored on disk: it is secret,
    /// or was denied when the index was built. Grams give away much of a short text.
    pub(super) fn omits_file(&self, dir: &Path, name: &OsStr) -> bool {
        if self.store().is_none() {
            return false;
        }
        let path = dir.join(name);
        is_secret_file(&path) || lock(&self.state).omissions.covers(&path)
    }

    /// The priority for indexing the files in `dir`, which a walk has reached with `priority`.
    /// Files that do not belong in the stored index get [`Priority::Ignored`], which is never
    /// stored.
    #[inline]
    pub(crate) fn priority_in(&self, dir: &Path, priority: Priority) -> Priority {
        match self.store() {
            Some(store) if !is_in_scope(dir, &store.root) => Priority::Ignored,
            _ => priority,
        }
    }

    pub(super) fn note_change(&self) {
        lock(&self.state).has_changed = self.store().is_some();
    }

    pub(super) fn note_failure(&self, error: &io::Error) {
        lock(&self.state).failure = Some(error.to_string());
    }

    pub(super) fn wants_full_save(&self) -> bool {
        lock(&self.state).wants_full_save
    }

    /// When the stored index should next be saved. `None` if there is nothing to save.
    pub(super) fn next_save(&self) -> Option<Instant> {
        let state = lock(&self.state);
        if !state.has_changed && !state.wants_full_save {
            return None;
        }
        Some(state.earliest_save.unwrap_or_else(Instant::now))
    }
}

impl Indexer {
    /// Opens the stored index, if that has not been tried. `dir` is where a walk is about to start.
    pub(crate) fn open_store(&self, dir: &Path) {
        if !self.tree.budget.is_on() {
            return;
        }
        let store = self.persistence.store.get_or_init(|| {
            let store = self.choose_store(dir)?;
            let _span = tracing::debug_span!("load_index").entered();
            // An index that cannot be read is built again in its place.
            match self.load(&store) {
                Err(_) if self.tree.is_read_only => None,
                Err(_) => {
                    let omissions = read_omissions(&store.dir).unwrap_or_default();
                    lock(&self.persistence.state).omissions = omissions;
                    Some(store)
                }
                Ok(()) => Some(store),
            }
        });
        if store.is_none() && self.tree.is_read_only {
            self.tree.budget.set_limit(0);
        }
    }

    fn choose_store(&self, dir: &Path) -> Option<Store> {
        let (persistence, root) = (&self.persistence, self.policy.root());
        if self.tree.is_read_only {
            return persistence.find_store(dir).or_else(|| persistence.find_store(root));
        }
        if let Some(store) = persistence.find_store(root) {
            return Some(store);
        }
        let created = Store::create(persistence.index_dir.as_ref()?, root);
        created.inspect_err(|error| persistence.note_failure(error)).ok()
    }

    fn load(&self, store: &Store) -> io::Result<()> {
        let (table, ManifestHeader { root_device, next_id, segments, omissions, .. }) =
            read_manifest(store)?;
        let devices = (root_device, self.root_device(store)?);
        let open = |&id: &TableId| {
            let (table, header) = store.open_table(id).ok()?;
            Some(Arc::new(Segment::open(table, &header, next_id).ok()?))
        };
        // The files of a segment that cannot be read are searched, and indexed again.
        let segments: Vec<_> = segments.iter().filter_map(open).collect();
        self.index.take_ids(next_id);
        self.index.reset(segments.clone());
        let mut state = lock(&self.persistence.state);
        (state.stored_segments, state.omissions) = (segments, omissions);
        self.tree.set_stored(StoredTree { table, devices, next_id });
        Ok(())
    }

    pub(super) fn root_device(&self, store: &Store) -> io::Result<u64> {
        Ok(self.policy.open_dir(&store.root, false)?.stamp()?.device)
    }

    /// Prepares to build the stored index afresh. Call it before a walk that indexes all of the
    /// root, under this engine's policy.
    pub(crate) fn begin_build(&self) {
        self.has_lacked_room.store(false, Relaxed);
        let mut state = lock(&self.persistence.state);
        state.omissions = state.omissions.after_build(self.policy.root(), BTreeSet::new());
        state.is_building = true;
        drop(state);
        self.verify();
    }

    /// Reads all of each stored segment, and drops those that are damaged.
    pub(super) fn verify(&self) {
        for segment in self.index.snapshot().segments.iter().filter(|it| !it.table.is_in_memory()) {
            let _ = segment.note_damage(segment.table.verify());
        }
        self.drop_useless_segments();
    }

    /// Where segments of this priority are written, or `None` if they stay in memory.
    pub(super) fn store_for(&self, priority: Priority) -> Option<&Store> {
        if priority == Priority::Ignored || lock(&self.persistence.state).failure.is_some() {
            return None;
        }
        self.persistence.store()
    }

    pub(super) fn moved_to_store(&self, segment: Segment) -> Segment {
        let Some(store) = self.store_for(segment.priority) else { return segment };
        match store.copy_table(&segment.table) {
            Ok(table) => Segment::new(table, segment.files, segment.priority),
            Err(error) => {
                self.persistence.note_failure(&error);
                segment
            }
        }
    }
}
