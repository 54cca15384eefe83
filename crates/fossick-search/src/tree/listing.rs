//! Getting a directory's current listing, as cheaply as the tree allows.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::node::Entry;
use super::{DirNode, Tree, ValidatedDir};
use crate::changes::{Generation, is_stable};
use crate::exec::Stop;
use crate::lock::lock;
use crate::policy::Policy;
use crate::sys::{DirHandle, DirOpener, FileSystem, HookPoint, Kind, Listing, Stamp};

/// A directory to list.
pub(crate) struct DirRequest<'a> {
    pub(crate) path: &'a Path,
    /// The generation of the watch on the directory above it.
    pub(crate) parent: Option<Generation>,
    /// Assume that its file system is not local. To ask a remote one takes a round trip.
    pub(crate) is_remote: bool,
}

/// A directory's entries, as they are now.
pub(crate) struct ListedDir {
    pub(crate) listing: Arc<Listing>,
    /// `None` if the tree does not hold this directory.
    pub(crate) validated: Option<ValidatedDir>,
    /// It is on a local file system, where a stat never hangs and a short read is the last.
    pub(crate) is_local: bool,
}

impl ListedDir {
    fn from_node(node: Arc<DirNode>, generation: Option<Generation>) -> Self {
        let listing = node.listing.clone();
        Self { listing, validated: Some(ValidatedDir { node, generation }), is_local: true }
    }

    /// Also notes on the node that it is right under these generations.
    fn from_checked_node(
        node: Arc<DirNode>,
        generation: Option<Generation>,
        parent: Option<Generation>,
    ) -> Self {
        if let (Some(generation), Some(parent)) = (generation, parent) {
            *lock(&node.valid_at) = Some((generation, parent));
        }
        Self::from_node(node, generation)
    }
}

impl Tree {
    /// The listing with no system call, if the watches show that the directory has neither changed
    /// nor moved. `parent` is the generation of the directory above it.
    #[inline]
    pub(crate) fn list_if_watched(
        &self,
        path: &Path,
        parent: Option<Generation>,
    ) -> Option<ListedDir> {
        let parent = parent?;
        let node = self.node(path)?;
        let generation = node.generation()?;
        if *lock(&node.valid_at) != Some((generation, parent)) {
            return None;
        }
        Some(ListedDir::from_node(node, Some(generation)))
    }

    /// Opens a directory. Its entries are read only if its stamp differs from the remembered one.
    ///
    /// The order matters: first the watch, then its generation, then the stamp, then the entries.
    /// A change at any point then voids the earlier steps, or shows in the later ones.
    pub(crate) fn list(
        &self,
        policy: &Policy,
        dirs: &mut DirOpener,
        DirRequest { path, parent, is_remote }: DirRequest<'_>,
        stop: &Stop,
    ) -> io::Result<(ListedDir, DirHandle)> {
        let old = if self.budget.is_on() { self.node(path) } else { None };
        let mut generation = old.as_ref().and_then(|old| old.generation());
        if let Some(old) = &old
            && old.is_stable
        {
            let handle = policy.open_dir_with(dirs, path, false)?;
            if stamp_of(policy, &handle)? == old.stamp {
                return Ok((ListedDir::from_checked_node(old.clone(), generation, parent), handle));
            }
        }

        let handle = policy.open_dir_with(dirs, path, true)?;
        let file_system = if is_remote { FileSystem::default() } else { handle.file_system() };
        let uncached =
            |listing| ListedDir { listing, validated: None, is_local: file_system.is_local };
        if !file_system.has_reliable_stamps || (old.is_none() && self.budget.is_full()) {
            return Ok((uncached(read_entries(policy, &handle, path, stop)?), handle));
        }

        let shared_path: Arc<Path> = path.into();
        let mut watch = old.as_ref().and_then(|old| old.watch.clone());
        if let Some(watcher) = &self.watcher {
            let stamp = stamp_of(policy, &handle)?;
            let is_same_dir = old.as_ref().is_some_and(|old| old.stamp.is_same_inode(stamp));
            if generation.is_none() || !is_same_dir {
                watch = watcher.watch(&handle, &shared_path);
                generation = watch.as_ref().and_then(|watch| watch.generation());
            }
        }
        let stamp = stamp_of(policy, &handle)?;
        let is_stable = is_stable(&stamp, &policy.hooks);
        let listing = read_entries(policy, &handle, path, stop)?;
        let entries = match &old {
            Some(old) => {
                self.remove_departed_subdirs(old, &listing);
                old.entries_for(&listing)
            }
            None if self.budget.has_room(DirNode::bytes_without_rules(path, &listing)) => {
                (0..listing.len()).map(|_| Entry::default()).collect()
            }
            None => return Ok((uncached(listing), handle)),
        };
        let node = Arc::new(DirNode {
            path: shared_path,
            stamp,
            is_stable,
            listing: listing.clone(),
            entries,
            watch,
            valid_at: Default::default(),
            ignore_memo: Default::default(),
            is_queued: Default::default(),
        });
        // If the indexer has replaced the old node meanwhile, the next call tries again.
        if !self.replace(old.as_ref(), &node) {
            return Ok((uncached(listing), handle));
        }
        Ok((ListedDir::from_checked_node(node, generation, parent), handle))
    }

    fn remove_departed_subdirs(&self, old: &DirNode, listing: &Listing) {
        let mut departed = Vec::new();
        for name in old.subdirs() {
            if listing.find(name).is_none_or(|index| listing.kind(index) != Kind::Dir) {
                departed.push(old.path.join(name));
            }
        }
        self.remove_subtrees(departed);
    }
}

fn stamp_of(policy: &Policy, dir: &DirHandle) -> io::Result<Stamp> {
    Ok(policy.hooks.stamp(dir.stamp()?))
}

fn read_entries(
    policy: &Policy,
    dir: &DirHandle,
    path: &Path,
    stop: &Stop,
) -> io::Result<Arc<Listing>> {
    policy.hooks.at(HookPoint::ListDir, || path.to_owned())?;
    Ok(Arc::new(dir.list(&|| stop.is_set())?))
}
