//! The tree in a stored index: a table with a block for each directory, found by a hash of its path.
//!
//! A directory is read only when a walk reaches it, and is then checked like any other node.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::node::{DirRecord, TreeEntry};
use super::{Content, DirNode, FileId, FileRecord, Tree};
use crate::lock::lock;
use crate::pattern::glob::{dir_bytes, path_from_bytes};
use crate::policy::{Policy, SecretNames};
use crate::store::{Table, TableWriter, hash_of_path};
use crate::sys::{Kind, Listing, Stamp};

/// The longest name that a stored directory may hold: longer than any on a local file system.
const MAX_NAME_BYTES: usize = 1024;

/// A callback that says whether to leave an entry out of the stored index. It is given the entry's
/// directory, its name, and whether it is a directory.
type Omits<'a> = &'a mut dyn FnMut(&Path, &OsStr, bool) -> bool;

/// The directories of a stored index, which are read from disk one at a time.
pub(crate) struct StoredTree {
    pub(crate) table: Table,
    /// The root's device number when it was stored, and now. A restart can change it.
    pub(crate) devices: (u64, u64),
    /// A file id that is above every id in the stored index.
    pub(crate) next_id: FileId,
}

#[derive(Serialize, Deserialize)]
struct StoredDir<'a> {
    path: &'a [u8],
    stamp: Stamp,
    /// Whether an unchanged stamp proves that `entries` are all of the directory's entries.
    is_complete: bool,
    is_exact: bool,
    #[serde(borrow)]
    entries: Vec<StoredEntry<'a>>,
}

#[derive(Serialize, Deserialize)]
struct StoredEntry<'a> {
    name: &'a [u8],
    kind: Kind,
    record: Option<FileRecord>,
}

/// Whether `name` is one component, so that opening it cannot lead out of its directory.
fn is_plain_name(name: &[u8]) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && !matches!(name, b"." | b"..")
        && !name.iter().any(|byte| matches!(byte, b'/' | 0))
}

impl StoredTree {
    /// Reads the directory in one block of the table. `None` if the block is damaged, or if its
    /// stamps are not exact and `trusts_stamps` is false.
    pub(crate) fn node(&self, block: usize, trusts_stamps: bool) -> Option<DirNode> {
        let bytes = self.table.block(block).ok()?;
        let dir: StoredDir<'_> = postcard::from_bytes(&bytes).ok()?;
        let are_names_valid = dir.entries.iter().all(|entry| is_plain_name(entry.name))
            && dir.entries.is_sorted_by(|a, b| a.name < b.name);
        if !are_names_valid || !(dir.is_exact || trusts_stamps) {
            return None;
        }
        let mut listing = Listing::default();
        for entry in &dir.entries {
            listing.push(path_from_bytes(entry.name).as_os_str(), entry.kind);
        }
        let entries =
            dir.entries.iter().map(|entry| TreeEntry::new(self.record(entry, trusts_stamps), 0));
        let record = DirRecord {
            listing: Arc::new(listing),
            stamp: self.on_current_device(dir.stamp),
            is_stable: dir.is_complete,
            is_exact: dir.is_exact,
        };
        Some(DirNode::new(path_from_bytes(dir.path).into(), record, entries.collect()))
    }

    fn record(&self, entry: &StoredEntry<'_>, trusts_stamps: bool) -> Option<FileRecord> {
        let record = entry.record?;
        if !(record.is_exact || trusts_stamps) || record.id().is_some_and(|id| id >= self.next_id) {
            return None;
        }
        Some(FileRecord { stamp: self.on_current_device(record.stamp), ..record })
    }

    fn on_current_device(&self, stamp: Stamp) -> Stamp {
        let (stored, current) = self.devices;
        if stamp.device == stored { Stamp { device: current, ..stamp } } else { stamp }
    }
}

impl Tree {
    pub(crate) fn set_stored(&self, stored: StoredTree) {
        *lock(&self.stored) = Some(Arc::new(stored));
    }

    pub(super) fn stored_node(&self, path: &Path) -> Option<DirNode> {
        let stored = lock(&self.stored).clone()?;
        let node = stored.node(stored.table.find(hash_of_path(path))?, self.trusts_stamps)?;
        if node.path.as_os_str() == path.as_os_str() { Some(node) } else { None }
    }

    /// Writes each directory of the project that `belongs`, and gives the ids of their files.
    ///
    /// Stored directories that are not in memory are carried over, unless they are below `walked`,
    /// all of which has just been walked.
    pub(crate) fn write_to(
        &self,
        policy: &Policy,
        table: &mut TableWriter<impl Write>,
        walked: Option<&Path>,
        belongs: &dyn Fn(&Path) -> bool,
        omits: Omits<'_>,
    ) -> io::Result<FixedBitSet> {
        let mut ids = FixedBitSet::new();
        let mut nodes = self.nodes();
        nodes.retain(|node| node.is_in_project.load(Relaxed) && belongs(&node.path));
        let mut keys: Vec<_> = nodes.iter().map(|node| hash_of_path(&node.path)).collect();
        keys.sort_unstable();
        for node in nodes {
            write_dir(policy, table, &node, omits, &mut ids)?;
        }
        let Some(stored) = lock(&self.stored).clone() else { return Ok(ids) };
        for (block, key) in stored.table.keys().enumerate() {
            if keys.binary_search(&key).is_err()
                && let Some(node) = stored.node(block, true)
                && belongs(&node.path)
                && !walked.is_some_and(|walked| node.path.starts_with(walked))
                && !self.has_departed(&node.path)
            {
                write_dir(policy, table, &node, omits, &mut ids)?;
            }
        }
        Ok(ids)
    }

    /// Whether the nearest directory above `path` that is in memory shows that it has gone.
    fn has_departed(&self, mut path: &Path) -> bool {
        while let Some(parent) = path.parent() {
            if let Some(node) = self.node(parent) {
                return !node.has_subdir(path.file_name().unwrap_or_default());
            }
            path = parent;
        }
        false
    }
}

fn write_dir(
    policy: &Policy,
    table: &mut TableWriter<impl Write>,
    node: &DirNode,
    omits: Omits<'_>,
    ids: &mut FixedBitSet,
) -> io::Result<()> {
    if let (Some(parent), Some(name)) = (node.path.parent(), node.path.file_name())
        && omits(parent, name, true)
    {
        return Ok(());
    }
    let listing = &node.dir.listing;
    // A file that was renamed since the listing may have a secret name by now, so its text must go.
    let dir = policy.open_dir(&node.path, false).ok();
    let has_same_names = node.dir.is_stable
        && dir.as_ref().is_some_and(|dir| policy.stamp_of(dir).ok() == Some(node.dir.stamp));
    let is_still_there = |index, record: &FileRecord| {
        let Some(dir) = &dir else { return false };
        has_same_names || policy.stat(dir, listing.name(index)).ok() == Some(record.stamp)
    };
    // An earlier release may have stored a file whose name has since been added to the secret ones.
    let secrets = SecretNames::in_dir(&dir_bytes(&node.path));
    let mut entries = Vec::with_capacity(listing.len());
    for index in 0..listing.len() {
        let (name, kind) = (listing.name(index).as_encoded_bytes(), listing.kind(index));
        if omits(&node.path, listing.name(index), kind == Kind::Dir) {
            continue;
        }
        let record = node.record(index).copied().filter(|record| {
            is_worth_storing(record.content)
                && !secrets.contains(name)
                && is_still_there(index, record)
        });
        if let Some(id) = record.and_then(|record| record.id()) {
            ids.grow_and_insert(id as usize);
        }
        entries.push(StoredEntry { name, kind, record });
    }
    let dir = StoredDir {
        path: node.path.as_os_str().as_encoded_bytes(),
        stamp: node.dir.stamp,
        is_complete: node.dir.is_stable && entries.len() == listing.len(),
        is_exact: node.dir.is_exact,
        entries,
    };
    table.add(hash_of_path(&node.path), &postcard::to_stdvec(&dir).map_err(io::Error::other)?)
}

/// Whether a file's record belongs in the stored index. A failure to index does not, since another
/// process may well succeed.
fn is_worth_storing(content: Content) -> bool {
    matches!(content, Content::Text { is_ignored: false, .. } | Content::Binary)
}
