//! Taking in the watcher's events, and finding the changes that raise none.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use super::{DirNode, FileRecord, Tree};
use crate::changes::linked_inodes;
use crate::lock::lock;
use crate::policy::Policy;

impl Tree {
    /// Applies the watcher's events for all changes so far. Returns whether a file may have changed
    /// with no event, through a hard link that has gone again.
    pub(crate) fn refresh(&self, policy: &Policy) -> bool {
        let Some(watcher) = &self.watcher else { return false };
        let _guard = lock(&self.refresh_lock);
        let names = watcher.read_events(&policy.hooks);
        let mut has_doubts = !names.added.is_empty();
        // An event has the name that its file was opened by, which a link may have replaced since.
        for (dir, name) in names.altered.difference(&names.added) {
            if let Some(node) = self.node(dir)
                && node.dir.listing.find(name).is_none()
                && let Some(watch) = &node.watch
            {
                watch.invalidate();
                has_doubts = true;
            }
        }
        let linked = linked_inodes(policy, names.added.into_iter().collect());
        if !linked.is_empty() {
            self.link_searches.fetch_add(1, SeqCst);
            for node in self.nodes() {
                node.note_changes(|_, record| linked.contains(&record.stamp.inode()));
            }
        }
        has_doubts
    }

    pub(crate) fn watched_paths(&self) -> Vec<Arc<Path>> {
        let watched = self.nodes().into_iter().filter(|node| node.watch.is_some());
        watched.map(|node| node.path.clone()).collect()
    }

    /// Checks with a stat the files of a directory that only its watch vouches for, and marks those
    /// that have changed.
    pub(crate) fn recheck(&self, policy: &Policy, path: &Path) {
        let (Some(node), Ok(dir)) = (self.node(path), policy.open_dir(path, false)) else { return };
        node.note_changes(|index, record| {
            node.entries[index].checked_at.load(Relaxed) != 0
                && policy.stat(&dir, node.dir.listing.name(index)).ok() != Some(record.stamp)
        });
    }
}

impl DirNode {
    /// Marks as changed, in the directory's watch, each file for which `has_changed` holds.
    fn note_changes(&self, has_changed: impl Fn(usize, &FileRecord) -> bool) {
        let Some(watch) = &self.watch else { return };
        for (index, entry) in self.entries.iter().enumerate() {
            if entry.record.as_ref().is_some_and(|record| has_changed(index, record)) {
                watch.note_change(self.dir.listing.name(index));
            }
        }
    }
}
