//! Getting a directory's current listing, as cheaply as the tree allows.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::node::{DirRecord, TreeEntry};
use super::{DirNode, Priority, Tree, ValidatedDir};
use crate::changes::{Checkpoint, Watch};
use crate::exec::Stop;
use crate::policy::Policy;
use crate::sys::{DirHandle, DirOpener, FileSystem, HookPoint, Listing, Stamp};

/// A directory to list.
#[derive(Clone, Copy)]
pub(crate) struct DirRequest<'a> {
    pub(crate) path: &'a Path,
    /// The state of the watch on the parent directory, if that has one.
    pub(crate) parent: Option<&'a Checkpoint>,
    pub(crate) priority: Priority,
    /// Whether to assume that the directory's file system is not local. Asking a remote one would
    /// take a round trip.
    pub(crate) is_remote: bool,
}

/// A directory's entries, as they are now.
pub(crate) struct ListedDir {
    pub(crate) listing: Arc<Listing>,
    /// The directory's node in the tree, which this call has checked. `None` if the tree holds
    /// nothing of the directory.
    pub(crate) validated: Option<ValidatedDir>,
    /// Whether the directory is on a local file system, where a stat never hangs and a short read
    /// is the last.
    pub(crate) is_local: bool,
}

/// An open directory, and what has been found out about it.
struct OpenDir {
    handle: DirHandle,
    watch: Option<Arc<Watch>>,
    /// The state of the watch, taken before `stamp` so that no change falls between the two.
    checkpoint: Option<Checkpoint>,
    stamp: Stamp,
}

impl From<ValidatedDir> for ListedDir {
    fn from(validated: ValidatedDir) -> Self {
        let listing = validated.node.dir.listing.clone();
        Self { listing, validated: Some(validated), is_local: true }
    }
}

impl Tree {
    /// Gives a directory's cached listing with no system call, if the watches show that it has
    /// neither changed nor moved.
    #[inline]
    pub(crate) fn list_if_watched(
        &self,
        path: &Path,
        parent: Option<&Checkpoint>,
    ) -> Option<ListedDir> {
        let parent = parent?;
        let node = self.node(path)?;
        let checkpoint = node.checkpoint()?;
        let located_at = node.located_at.load(Relaxed);
        if located_at < parent.generation {
            if !parent.is_entry_unchanged(path.file_name()?, located_at) {
                return None;
            }
            node.located_at.store(parent.generation, Relaxed);
        }
        if !checkpoint.is_listing_unchanged(node.listed_at.load(Relaxed)) {
            return None;
        }
        Some(ValidatedDir { node, checkpoint: Some(checkpoint) }.into())
    }

    /// Gives a directory's cached listing if one stat shows no change, which spares opening it.
    /// With a watcher this gives `None`, since [`list`](Self::list) must renew the watch.
    pub(crate) fn list_if_unchanged(
        &self,
        policy: &Policy,
        request: DirRequest<'_>,
    ) -> Option<ListedDir> {
        if self.watcher.is_some() || !self.budget.is_on() {
            return None;
        }
        let node = self.node(request.path)?;
        if !node.dir.is_stable || !policy.has_stamp(request.path, &node.dir.stamp) {
            return None;
        }
        self.note_validated(&node, None, request);
        Some(ValidatedDir { node, checkpoint: None }.into())
    }

    /// Opens a directory. Its entries are read only if the remembered ones may be out of date.
    ///
    /// The order matters: first the watch, then its checkpoint, then the stamp, then the entries.
    /// A change at any point then voids the earlier steps, or shows in the later ones.
    pub(crate) fn list(
        &self,
        policy: &Policy,
        dirs: &mut DirOpener,
        request: DirRequest<'_>,
        stop: &Stop,
    ) -> io::Result<(ListedDir, DirHandle)> {
        let DirRequest { path, priority, .. } = request;
        let (mut kept, mut known) = (None, None);
        if self.budget.is_on() {
            kept = self.node(path);
            known = kept.clone().or_else(|| self.stored_node(path).map(Arc::new));
        }
        let may_keep = !self.is_read_only && (kept.is_some() || self.budget.admits(priority));
        let checkpoint = known.as_ref().and_then(|node| node.checkpoint());
        let will_list = known.as_ref().is_none_or(|node| !node.dir.is_stable);
        let mut handle = policy.open_dir_with(dirs, path, will_list)?;

        let mut stamp = None;
        if let Some(node) = &known {
            stamp = Some(policy.stamp_of(&handle)?);
            if !will_list && stamp != Some(node.dir.stamp) {
                // To list it through this handle would take the permission to enter it, which a
                // search with no cache does not need.
                handle = policy.open_dir_with(dirs, path, true)?;
                stamp = Some(policy.stamp_of(&handle)?);
            }
        }
        let file_system = match &known {
            Some(node) if stamp == Some(node.dir.stamp) => {
                FileSystem { is_local: true, has_exact_stamps: node.dir.is_exact }
            }
            _ if request.is_remote => FileSystem::default(),
            _ => handle.file_system(),
        };
        if !self.believes_stamps_of(file_system) || (known.is_none() && !may_keep) {
            let listing = read_entries(policy, &handle, path, stop)?.into();
            let listed = ListedDir { listing, validated: None, is_local: file_system.is_local };
            return Ok((listed, handle));
        }

        let stamp = match stamp {
            Some(stamp) => stamp,
            None => policy.stamp_of(&handle)?,
        };
        let mut dir = OpenDir { handle, watch: None, checkpoint: None, stamp };
        if let Some(node) = &known
            && checkpoint.is_some()
            && node.dir.stamp.inode() == stamp.inode()
        {
            (dir.watch, dir.checkpoint) = (node.watch.clone(), checkpoint);
        } else if let Some(watcher) = &self.watcher
            && may_keep
            && priority == Priority::Project
        {
            dir.watch = watcher.watch(&dir.handle, &path.into());
            dir.checkpoint = dir.watch.as_ref().and_then(|watch| watch.checkpoint());
            dir.stamp = policy.stamp_of(&dir.handle)?;
        }

        let node = match &known {
            Some(node) if dir.has_listing_of(node) && dir.has_watch_of(node) => node.clone(),
            Some(node) if dir.has_listing_of(node) => {
                let copy = node.with_entries(node.entries.clone());
                Arc::new(DirNode { watch: dir.watch.clone(), ..copy })
            }
            _ => {
                let record = DirRecord {
                    stamp: dir.stamp,
                    is_stable: dir.stamp.is_stable(&policy.hooks),
                    is_exact: file_system.has_exact_stamps,
                    listing: read_entries(policy, &dir.handle, path, stop)?.shrunk().into(),
                };
                let node = self.node_after(known.as_deref(), path, record);
                Arc::new(DirNode { watch: dir.watch.clone(), ..node })
            }
        };
        self.note_validated(&node, dir.checkpoint.as_ref(), request);
        // If another call has replaced the old node meanwhile, this one still serves this call.
        if may_keep && kept.as_ref().is_none_or(|kept| !Arc::ptr_eq(kept, &node)) {
            self.replace(kept.as_ref(), &node);
        }
        Ok((ValidatedDir { node, checkpoint: dir.checkpoint }.into(), dir.handle))
    }

    fn believes_stamps_of(&self, file_system: FileSystem) -> bool {
        file_system.has_exact_stamps || (self.trusts_stamps && file_system.is_local)
    }

    /// Makes the node for a directory's new listing, and forgets the subdirectories that have gone
    /// from it.
    fn node_after(&self, old: Option<&DirNode>, path: &Path, record: DirRecord) -> DirNode {
        let Some(old) = old else {
            let entries = (0..record.listing.len()).map(|_| TreeEntry::default()).collect();
            return DirNode::new(path.into(), record, entries);
        };
        let new = old.with_listing(record);
        let departed = old.subdirs().filter(|name| !new.has_subdir(name));
        self.remove_subtrees(departed.map(|name| path.join(name)).collect());
        new
    }

    fn note_validated(&self, node: &DirNode, own: Option<&Checkpoint>, request: DirRequest<'_>) {
        if let Some(own) = own {
            node.listed_at.store(own.generation, Relaxed);
        }
        if let Some(parent) = request.parent {
            node.located_at.store(parent.generation, Relaxed);
        }
        if request.priority == Priority::Project {
            node.is_in_project.store(true, Relaxed);
        } else if !node.is_in_project.load(Relaxed) {
            self.has_ignored_dirs.store(true, Relaxed);
        }
    }
}

impl OpenDir {
    fn has_listing_of(&self, node: &DirNode) -> bool {
        if node.dir.is_stable && node.dir.stamp == self.stamp {
            return true;
        }
        let listed_at = node.listed_at.load(Relaxed);
        self.checkpoint.as_ref().is_some_and(|watch| watch.is_listing_unchanged(listed_at))
    }

    fn has_watch_of(&self, node: &DirNode) -> bool {
        self.watch.as_ref().map(Arc::as_ptr) == node.watch.as_ref().map(Arc::as_ptr)
    }
}

fn read_entries(policy: &Policy, dir: &DirHandle, path: &Path, stop: &Stop) -> io::Result<Listing> {
    policy.hooks.at(HookPoint::ListDir, || path.to_owned())?;
    dir.list(&|| stop.is_set())
}
