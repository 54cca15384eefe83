//! Loading the stored index, and keeping it up to date.
//!
//! Its manifest is the [stored tree](StoredTree), with a header that names the segments. A failure
//! here never fails a search: the engine goes on with what it has in memory.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{
    self,
    ErrorKind::{InvalidData, UnexpectedEof, WouldBlock},
};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::manifest::{Header, read_manifest};
use super::omissions::{Omissions, hash_of, is_in_scope};
use super::segment::Segment;
use super::upkeep::stale_pieces;
use super::{Indexer, Pause};
use crate::lock::lock;
use crate::pattern::glob::dir_bytes;
use crate::policy::SecretNames;
use crate::store::{Store, TableId};
use crate::tree::{Priority, StoredTree};

/// The time between two saves is at least this, and this many times what the last one took.
const MIN_SAVE_INTERVAL: Duration = Duration::from_secs(2);
const SAVE_INTERVAL_FACTOR: u32 = 200;
/// When to try again if another process is saving, and how often. One that holds the lock for longer
/// has most likely been suspended.
const RETRY_AFTER: Duration = Duration::from_millis(300);
const MAX_RETRIES: u32 = 10;

pub(crate) struct Persistence {
    index_dir: Option<PathBuf>,
    /// Set by the first walk.
    store: OnceLock<Option<Store>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Those that the manifest names.
    stored_segments: Vec<Arc<Segment>>,
    omissions: Omissions,
    /// A build has begun, and has not been saved.
    is_building: bool,
    has_changed: bool,
    /// The root has just been walked, and a caller waits for a save that leaves one segment.
    wants_full_save: bool,
    earliest_save: Option<Instant>,
    retries: u32,
    /// Why the latest write failed. Until one succeeds, new segments stay in memory.
    failure: Option<String>,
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

    pub(crate) fn failure(&self) -> Option<String> {
        lock(&self.state).failure.clone()
    }

    pub(super) fn stored_segments(&self) -> Vec<Arc<Segment>> {
        lock(&self.state).stored_segments.clone()
    }

    /// Whether the text of a file must not be indexed, since that would store it. Grams give away
    /// much of a short text, so that holds for every secret file.
    pub(super) fn omits_file(&self, dir: &Path, name: &OsStr) -> bool {
        if self.store().is_none() {
            return false;
        }
        SecretNames::in_dir(&dir_bytes(dir)).contains(name.as_encoded_bytes())
            || lock(&self.state).omissions.covers(&dir.join(name))
    }

    /// The priority of the files in `dir`, which a walk has reached with `priority`. Those that do
    /// not belong in the stored index get the one that keeps them in memory.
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

    /// `None` if there is nothing to save.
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
            let store = self.find_store(dir)?;
            let _span = tracing::debug_span!("load_index").entered();
            // An index that cannot be read is built again in its place.
            match self.load(&store) {
                Err(_) if self.tree.is_read_only => None,
                _ => Some(store),
            }
        });
        if store.is_none() && self.tree.is_read_only {
            self.tree.budget.set_limit(0);
        }
    }

    fn find_store(&self, dir: &Path) -> Option<Store> {
        let (index_dir, root) = (self.persistence.index_dir.as_ref()?, self.policy.root());
        if self.tree.is_read_only {
            return Store::find(index_dir, dir).or_else(|| Store::find(index_dir, root));
        }
        if let Some(store) = Store::find(index_dir, root) {
            return Some(store);
        }
        Store::create(index_dir, root).inspect_err(|it| self.persistence.note_failure(it)).ok()
    }

    fn load(&self, store: &Store) -> io::Result<()> {
        let (table, Header { root_device, next_id, segments, omissions, .. }) =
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

    fn root_device(&self, store: &Store) -> io::Result<u64> {
        Ok(self.policy.open_dir(&store.root, false)?.stamp()?.device)
    }

    /// Call before a walk that is to index all of the root, under this engine's policy.
    pub(crate) fn begin_build(&self) {
        self.has_lacked_room.store(false, Relaxed);
        let mut state = lock(&self.persistence.state);
        state.omissions = state.omissions.after_build(self.policy.root(), BTreeSet::new());
        state.is_building = true;
        drop(state);
        self.verify();
    }

    /// Reads all of each stored segment, and drops those that are damaged.
    fn verify(&self) {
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

    /// Asks for a save that keeps of the root only what the walk just now has met.
    pub(crate) fn request_full_save(self: &Arc<Self>) {
        let mut persistence = lock(&self.persistence.state);
        (persistence.wants_full_save, persistence.earliest_save) = (true, None);
        drop(persistence);
        self.start_jobs(&mut lock(&self.state));
    }

    pub(super) fn save(&self, pause: Pause<'_>) {
        let (start, mut state) = (Instant::now(), lock(&self.persistence.state));
        let is_full = std::mem::take(&mut state.wants_full_save);
        (state.has_changed, state.failure) = (false, None);
        drop(state);
        let Some(store) = self.persistence.store() else { return };
        let saved = self.check_is_on().and_then(|()| self.write_store(store, is_full, pause));

        if saved.as_ref().is_err_and(|error| matches!(error.kind(), InvalidData | UnexpectedEof)) {
            self.verify();
        }

        let mut state = lock(&self.persistence.state);
        if saved.as_ref().is_err_and(|error| error.kind() == WouldBlock)
            && state.retries < MAX_RETRIES
        {
            state.retries += 1;
            (state.has_changed, state.earliest_save) = (true, Some(Instant::now() + RETRY_AFTER));
            state.wants_full_save |= is_full;
            return;
        }
        state.retries = 0;
        state.failure = match saved {
            Ok(()) => None,
            Err(error) if error.kind() == WouldBlock => Some("another process is saving it".into()),
            Err(error) => Some(error.to_string()),
        };
        // A full save is rare and slow, and a caller that has asked meanwhile is not kept waiting.
        let took = if is_full { Duration::ZERO } else { start.elapsed() };
        if !state.wants_full_save {
            let delay = MIN_SAVE_INTERVAL.max(took * SAVE_INTERVAL_FACTOR);
            state.earliest_save = Some(Instant::now() + delay);
        }
    }

    /// What a save must leave out, and whether another process has just changed that.
    fn current_omissions(&self, store: &Store) -> (Omissions, bool) {
        let stored = read_manifest(store).map(|(_, header)| header.omissions);
        let mut state = lock(&self.persistence.state);
        match stored {
            Ok(stored) if !state.is_building && stored != state.omissions => {
                state.omissions = stored.clone();
                (stored, true)
            }
            _ => (state.omissions.clone(), false),
        }
    }

    fn write_store(&self, store: &Store, is_full: bool, pause: Pause<'_>) -> io::Result<()> {
        let _span = tracing::debug_span!("save_index").entered();
        let _upkeep = lock(&self.upkeep_lock);
        let published = {
            let _publishing = lock(&self.publish_lock);
            self.project_segments()
        };
        // A full tree has left directories out.
        let walked =
            if is_full && !self.has_lacked_room() { Some(self.policy.root()) } else { None };
        let mut manifest = store.new_table()?;
        let (mut omissions, has_new_omissions) = self.current_omissions(store);
        let (deny, mut denied) = (self.policy.deny(), BTreeSet::new());
        let mut omits = |dir: &Path, name: &OsStr, is_dir| {
            if deny.is_empty() && omissions.is_empty() {
                return false;
            }
            let path = dir.join(name);
            if deny.covers(&path, is_dir) {
                denied.insert(hash_of(&path));
                return true;
            }
            omissions.covers(&path)
        };
        let belongs = |dir: &Path| is_in_scope(dir, &store.root);
        let in_use = self.tree.write_to(&mut manifest, walked, &belongs, &mut omits)?;
        if is_full {
            omissions = omissions.after_build(self.policy.root(), denied);
        }
        let ids = published.iter().flat_map(|segment| segment.ids.iter().cloned().flatten());
        self.index.retire(ids.filter(|&id| !in_use.contains(id as usize)));
        self.drop_useless_segments();

        let (segments, retired) = (self.project_segments(), self.index.retired());
        let has_stale = segments.iter().any(|segment| stale_pieces(segment, &retired) > 0);
        if (is_full || has_new_omissions) && (segments.len() > 1 || has_stale) {
            self.merge(&segments, pause)?;
        }
        for segment in self.project_segments().iter().filter(|it| it.table.is_in_memory()) {
            let table = store.copy_table(&segment.table)?;
            let moved = Segment::new(table, segment.files.clone(), Priority::Project);
            self.index.replace(std::slice::from_ref(segment), Some(moved.into()));
        }

        let segments = self.project_segments();
        let header = Header {
            root: store.root.as_os_str().as_encoded_bytes().to_vec(),
            root_device: self.root_device(store)?,
            next_id: self.index.next_id(),
            file_count: in_use.count_ones(..) as u64,
            segments: segments.iter().map(|segment| segment.table.id()).collect(),
            omissions: omissions.clone(),
        };
        let tables: Vec<_> = segments.iter().map(|segment| &segment.table).collect();
        // Turning the cache off empties it, and that must not be stored.
        self.check_is_on()?;
        let table = store.commit(
            manifest,
            &postcard::to_stdvec(&header).map_err(io::Error::other)?,
            &tables,
        )?;
        let Header { root_device, next_id, .. } = header;
        self.tree.set_stored(StoredTree { table, devices: (root_device, root_device), next_id });
        let mut state = lock(&self.persistence.state);
        (state.stored_segments, state.omissions) = (segments, omissions);
        state.is_building &= !is_full;
        Ok(())
    }

    fn project_segments(&self) -> Vec<Arc<Segment>> {
        let mut segments = self.index.snapshot().segments.clone();
        segments.retain(|segment| segment.priority == Priority::Project);
        segments
    }
}
