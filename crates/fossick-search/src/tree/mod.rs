//! The tree: what an engine remembers of directories and files from call to call.
//!
//! It holds each directory's listing, and an id and a stamp for each file that has been indexed. A
//! call believes none of it until a stat or a watch shows that it still holds: see `changes`. Where
//! nothing can be remembered, the tree lists each directory afresh.

mod budget;
mod listing;
mod node;

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::changes::{Generation, Watcher};
use crate::lock::lock;
pub(crate) use budget::CacheBudget;
pub(crate) use listing::{DirRequest, ListedDir};
use node::Entry;
pub(crate) use node::{DirNode, FileId, FileRecord, ValidatedDir};

pub(crate) struct Tree {
    /// By real path.
    dirs: Mutex<HashMap<OsString, Arc<DirNode>>>,
    pub(crate) budget: Arc<CacheBudget>,
    pub(crate) watcher: Option<Arc<Watcher>>,
    next_id: AtomicUsize,
    /// The ids of files that have changed or gone, until the index drops them.
    retired_ids: Mutex<Vec<FileId>>,
}

impl Tree {
    pub(crate) fn new(budget: Arc<CacheBudget>, watcher: Option<Arc<Watcher>>) -> Self {
        Self {
            dirs: Mutex::default(),
            budget,
            watcher,
            next_id: AtomicUsize::new(0),
            retired_ids: Mutex::default(),
        }
    }

    /// What is remembered of a directory. It may be out of date.
    pub(crate) fn node(&self, path: &Path) -> Option<Arc<DirNode>> {
        lock(&self.dirs).get(path.as_os_str()).cloned()
    }

    pub(crate) fn new_file_id(&self) -> FileId {
        FileId(self.next_id.fetch_add(1, Relaxed))
    }

    pub(crate) fn take_retired_ids(&self) -> Vec<FileId> {
        std::mem::take(&mut lock(&self.retired_ids))
    }

    /// Stores records of files in the directory `path`. `generation` is that of its watch from
    /// before they were read. A record that finds no place has its id retired.
    pub(crate) fn record_files(
        &self,
        path: &Path,
        generation: Option<Generation>,
        records: &[(&OsStr, FileRecord)],
    ) {
        let mut unplaced: HashSet<_> = records.iter().map(|(_, record)| record.id).collect();
        // A call may replace the node at any time, and then this starts again.
        while let Some(old) = self.node(path) {
            let mut entries = old.entries.to_vec();
            for (name, record) in records {
                if let Some(index) = old.listing.find(name) {
                    entries[index] = Entry {
                        record: Some(record.clone()),
                        valid_at: generation.map_or(0, Generation::get).into(),
                        needs_indexing: false.into(),
                    };
                }
            }
            let new = Arc::new(old.with_entries(entries.into()));
            if self.replace(Some(&old), &new) {
                for id in new.file_ids() {
                    unplaced.remove(&id);
                }
                break;
            }
            if !self.budget.has_room(new.bytes().saturating_sub(old.bytes())) {
                break;
            }
        }
        lock(&self.retired_ids).extend(unplaced);
    }

    pub(crate) fn clear(&self) {
        let dirs = std::mem::take(&mut *lock(&self.dirs));
        for node in dirs.into_values() {
            self.release(&node);
        }
    }

    /// Puts `new` in the place of `old`, if that is still there and the budget allows.
    fn replace(&self, old: Option<&Arc<DirNode>>, new: &Arc<DirNode>) -> bool {
        let (old_bytes, new_bytes) = (old.map_or(0, |old| old.bytes()), new.bytes());
        let mut dirs = lock(&self.dirs);
        let key = new.path.as_os_str();
        let is_current = dirs.get(key).map(Arc::as_ptr) == old.map(Arc::as_ptr);
        if !is_current || !self.budget.try_reserve(new_bytes.saturating_sub(old_bytes)) {
            return false;
        }
        dirs.insert(key.to_owned(), new.clone());
        drop(dirs);
        self.budget.release(old_bytes.saturating_sub(new_bytes));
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
                paths.extend(node.subdirs().map(|name| path.join(name)));
            }
        }
    }

    fn release(&self, removed: &DirNode) {
        self.budget.release(removed.bytes());
        lock(&self.retired_ids).extend(removed.file_ids());
    }
}
