//! Bringing the stored index up to date with the tree and the segments.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::io::ErrorKind::{InvalidData, UnexpectedEof, WouldBlock};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::manifest::{ManifestHeader, read_omissions};
use super::omissions::{Omissions, is_in_scope};
use super::segment::Segment;
use super::upkeep::stale_pieces;
use super::{Indexer, Pause};
use crate::lock::lock;
use crate::policy::AgentMatcher;
use crate::request::AgentIgnore;
use crate::store::{Store, hash_of_path};
use crate::tree::{Priority, StoredTree};

/// The least time between two saves of the stored index.
const MIN_SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// The time between two saves is also at least this many times what the last save took.
const SAVE_INTERVAL_FACTOR: u32 = 200;
/// How long to wait before saving again, if another process is saving.
const RETRY_AFTER: Duration = Duration::from_millis(300);
/// How often a save is tried again. A process that holds the lock for longer has most likely been
/// suspended.
const MAX_RETRIES: u32 = 10;

impl Indexer {
    /// Asks for a save after a walk of the whole root. That save drops what the walk did not meet,
    /// and merges all segments into one.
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

    /// The denied paths that a save must leave out. They are read from the manifest again, since
    /// another process may have changed them.
    fn current_omissions(&self, store: &Store) -> Omissions {
        let stored = read_omissions(&store.dir);
        let mut state = lock(&self.persistence.state);
        if let Ok(stored) = stored
            && !state.is_building
        {
            state.omissions = stored;
        }
        state.omissions.clone()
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
        let mut omissions = self.current_omissions(store);
        let (deny, mut denied) = (self.policy.deny(), BTreeSet::new());
        let denies_agent_ignored = self.policy.agent_ignore == AgentIgnore::Deny;
        // The entries of one directory come together, so only its matcher is kept.
        let mut agent_denials: (PathBuf, Option<AgentMatcher>) = Default::default();
        let mut omits = |dir: &Path, name: &OsStr, is_dir| {
            if deny.is_empty() && omissions.is_empty() && !denies_agent_ignored {
                return false;
            }
            if agent_denials.0 != dir {
                agent_denials = (dir.to_owned(), self.policy.agent_denials_in(dir).ok().flatten());
            }
            let (path, matcher) = (dir.join(name), agent_denials.1.as_ref());
            if deny.covers(&path, is_dir)
                || matcher.is_none_or(|matcher| matcher.hides(name.as_encoded_bytes(), is_dir))
            {
                denied.insert(hash_of_path(&path));
                return true;
            }
            omissions.covers(&path)
        };
        let belongs = |dir: &Path| is_in_scope(dir, &store.root);
        let in_use =
            self.tree.write_to(&self.policy, &mut manifest, walked, &belongs, &mut omits)?;
        if is_full {
            omissions = omissions.after_build(self.policy.root(), denied);
        }
        let ids = published.iter().flat_map(|segment| segment.ids.iter().cloned().flatten());
        self.index.retire(ids.filter(|&id| !in_use.contains(id as usize)));
        self.drop_useless_segments();

        let (segments, retired) = (self.project_segments(), self.index.retired());
        if is_full && segments.len() > 1 {
            self.merge(&segments, pause)?;
        } else {
            // The text of a file that has gone may now be under a secret or a denied name.
            for segment in segments.iter().filter(|segment| stale_pieces(segment, &retired) > 0) {
                self.merge(std::slice::from_ref(segment), pause)?;
            }
        }
        for segment in self.project_segments().iter().filter(|it| it.table.is_in_memory()) {
            let table = store.copy_table(&segment.table)?;
            let moved = Segment::new(table, segment.files.clone(), Priority::Project);
            self.index.replace(std::slice::from_ref(segment), Some(moved.into()));
        }

        let segments = self.project_segments();
        let header = ManifestHeader {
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
        let ManifestHeader { root_device, next_id, .. } = header;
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
