//! The tree: what an engine remembers of directories and files from call to call.
//!
//! It holds each directory's listing, and a record of each file that has been indexed. A call
//! believes none of it until a stat or a watch shows that it still holds: see `changes`. Where
//! nothing can be remembered, the tree lists each directory afresh.

mod budget;
mod listing;
mod memo;
mod node;
mod record;
mod refresh;
mod requests;
mod stored;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use crate::cache::CacheBudget;
use crate::changes::{Generation, Watcher};
use crate::lock::lock;
use crate::request::Config;
pub(crate) use budget::{IndexShare, Priority};
pub(crate) use listing::{DirRequest, ListedDir};
pub(crate) use memo::{SubtreeSum, SumTable};
use node::TreeEntry;
pub(crate) use node::{DirNode, ValidatedDir};
pub(crate) use record::{Content, FileId, FileRecord};
pub(crate) use stored::StoredTree;

/// The cached listings of directories, with a record of each file that has been indexed.
pub(crate) struct Tree {
    /// The directories in memory, by their paths with links resolved.
    dirs: Mutex<HashMap<OsString, Arc<DirNode>>>,
    /// The directories of the stored index, where one that `dirs` lacks is looked for.
    stored: Mutex<Option<Arc<StoredTree>>>,
    pub(crate) budget: Arc<IndexShare>,
    pub(crate) watcher: Option<Arc<Watcher>>,
    pub(crate) trusts_stamps: bool,
    /// Whether calls may add nothing to the tree, so that it serves only what the stored index has.
    pub(crate) is_read_only: bool,
    has_ignored_dirs: AtomicBool,
    /// The ids of files that have changed or gone, which the index has not yet been told of.
    retired_ids: Mutex<Vec<FileId>>,
    /// The lock that a call holds while it applies the watcher's events, so that a second call
    /// waits for their effects.
    refresh_lock: Mutex<()>,
    /// How many times the records have been searched for files with new hard links.
    link_searches: AtomicU64,
}

/// What the indexer has found out about some files of one directory.
pub(crate) struct FileUpdates {
    pub(crate) dir: Arc<Path>,
    pub(crate) files: Vec<FileUpdate>,
    /// The generation (latest event's number) of the directory's watch before the files were read, or 0
    /// if it has no watch.
    pub(crate) generation: Generation,
    link_searches: u64,
}

pub(crate) struct FileUpdate {
    pub(crate) name: OsString,
    pub(crate) record: Option<FileRecord>,
    /// Whether every change to the file raises an event on its directory's watch.
    pub(crate) raises_events: bool,
}

impl Tree {
    pub(crate) fn new(
        config: &Config,
        cache: Arc<CacheBudget>,
        watcher: Option<Arc<Watcher>>,
    ) -> Self {
        Self {
            dirs: Mutex::default(),
            stored: Mutex::default(),
            budget: Arc::new(IndexShare::new(cache)),
            watcher,
            trusts_stamps: config.trust_stamps,
            is_read_only: !config.update_cache,
            has_ignored_dirs: AtomicBool::new(false),
            retired_ids: Mutex::default(),
            refresh_lock: Mutex::default(),
            link_searches: AtomicU64::new(0),
        }
    }

    /// The cached node of the directory at `path`, which may be out of date.
    pub(crate) fn node(&self, path: &Path) -> Option<Arc<DirNode>> {
        lock(&self.dirs).get(path.as_os_str()).cloned()
    }

    pub(crate) fn dir_count(&self) -> usize {
        lock(&self.dirs).len()
    }

    fn nodes(&self) -> Vec<Arc<DirNode>> {
        lock(&self.dirs).values().cloned().collect()
    }

    pub(crate) fn take_retired_ids(&self) -> Vec<FileId> {
        std::mem::take(&mut lock(&self.retired_ids))
    }

    /// Starts a list of updates for the files of `node`. Call it before they are read, so that a
    /// change during the read is noticed.
    pub(crate) fn begin_updates(&self, node: &DirNode) -> FileUpdates {
        FileUpdates {
            dir: node.path.clone(),
            files: Vec::new(),
            generation: node.checkpoint().map_or(0, |checkpoint| checkpoint.generation),
            link_searches: self.link_searches.load(SeqCst),
        }
    }

    /// Stores the records of `updates` in the tree. If a file is no longer listed, its id is marked
    /// as stale.
    pub(crate) fn update_files(&self, updates: &FileUpdates) {
        // A call may replace the node at any time, and then this starts again.
        while let Some(old) = self.node(&updates.dir) {
            let mut entries = old.entries.to_vec();
            let mut unplaced = Vec::new();
            for FileUpdate { name, record, raises_events } in &updates.files {
                let checked_at = if *raises_events { updates.generation } else { 0 };
                match old.dir.listing.find(name) {
                    Some(index) => entries[index] = TreeEntry::new(*record, checked_at),
                    None => unplaced.extend(record.and_then(|record| record.id())),
                }
            }
            let new = Arc::new(old.with_entries(entries.into()));
            if !self.replace(Some(&old), &new) {
                continue;
            }
            lock(&self.retired_ids).extend(unplaced);
            for index in updates.files.iter().filter_map(|file| new.dir.listing.find(&file.name)) {
                new.requests.finish(index);
            }
            // A search for hard links has missed these records, so a stat must check them.
            if self.link_searches.load(SeqCst) != updates.link_searches
                && let Some(watch) = &new.watch
            {
                for file in &updates.files {
                    watch.note_change(&file.name);
                }
            }
            return;
        }
        let ids = updates.files.iter().filter_map(|file| file.record?.id());
        lock(&self.retired_ids).extend(ids);
    }

    /// Forgets a directory that was part of the project and is now ignored, which frees its
    /// watches.
    pub(crate) fn forget_if_in_project(&self, path: PathBuf) {
        if self.node(&path).is_some_and(|node| node.is_in_project.load(Relaxed)) {
            self.remove_subtrees(vec![path]);
        }
    }

    /// Forgets the directories whose priority is [`Priority::Ignored`].
    pub(crate) fn forget_ignored(&self) {
        if self.has_ignored_dirs.swap(false, Relaxed) {
            let is_ignored =
                |_: &OsString, node: &mut Arc<DirNode>| !node.is_in_project.load(Relaxed);
            let removed: Vec<_> = lock(&self.dirs).extract_if(is_ignored).collect();
            for (_, node) in removed {
                self.release(&node);
                lock(&self.retired_ids).extend(node.file_ids());
            }
        }
    }

    /// Forgets all directories in memory. No file id is marked as stale, since the stored index may
    /// still use it.
    pub(crate) fn clear(&self) {
        let dirs = std::mem::take(&mut *lock(&self.dirs));
        for node in dirs.into_values() {
            self.release(&node);
        }
    }

    /// Replaces the node `old` with `new`. Returns false, and changes nothing, if `old` has already
    /// been replaced or `new` does not fit in the budget.
    fn replace(&self, old: Option<&Arc<DirNode>>, new: &Arc<DirNode>) -> bool {
        let new_bytes = new.bytes();
        let mut dirs = lock(&self.dirs);
        let key = new.path.as_os_str();
        if dirs.get(key).map(Arc::as_ptr) != old.map(Arc::as_ptr) {
            return false;
        }
        let mut old_memo = old.map(|old| lock(&old.memo));
        let old_bytes = old_memo.as_ref().map_or(0, |memo| memo.counted_bytes);
        if !self.budget.try_resize(old_bytes, new_bytes) {
            return false;
        }
        if let Some(memo) = &mut old_memo {
            memo.counted_bytes = 0;
        }
        lock(&new.memo).counted_bytes = new_bytes;
        dirs.insert(key.to_owned(), new.clone());
        drop((old_memo, dirs));
        if let Some(old) = old
            && !Arc::ptr_eq(&old.entries, &new.entries)
        {
            let kept: HashSet<_> = new.file_ids().collect();
            lock(&self.retired_ids).extend(old.file_ids().filter(|id| !kept.contains(id)));
        }
        true
    }

    /// Forgets the directories at `paths`, and all below them.
    fn remove_subtrees(&self, mut paths: Vec<PathBuf>) {
        while let Some(path) = paths.pop() {
            let removed = lock(&self.dirs).remove(path.as_os_str());
            if let Some(node) = removed {
                self.release(&node);
                lock(&self.retired_ids).extend(node.file_ids());
                paths.extend(node.subdirs().map(|name| path.join(name)));
            }
        }
    }

    fn release(&self, removed: &DirNode) {
        self.budget.release(std::mem::take(&mut lock(&removed.memo).counted_bytes));
    }
}
