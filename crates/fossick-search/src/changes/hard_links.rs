//! Finds the hard links among the names that have appeared since the last call.
//!
//! A write through a new link raises no event in the directory of the file's older name. So the
//! tree must stop trusting the watch for that file.

use std::cell::Cell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::policy::Policy;
use crate::sys::{DirHandle, DirOpener, Inode, Kind};

/// How many entries of newly made directories are checked for hard links in one call. A build may
/// have filled such a directory, and the call must not pay for that.
const MAX_ENTRIES_IN_NEW_DIRS: usize = 256;

/// The inodes of the files that have several hard links, among `new_names` and in the directories
/// among them. Each new name comes with its directory.
pub(crate) fn linked_inodes(
    policy: &Policy,
    mut new_names: Vec<(Arc<Path>, OsString)>,
) -> HashSet<Inode> {
    let mut search =
        Search { policy, dirs: DirOpener::default(), new_dirs: Vec::new(), found: HashSet::new() };
    new_names.sort_by(|a, b| (a.0.as_os_str(), &a.1).cmp(&(b.0.as_os_str(), &b.1)));
    for names in new_names.chunk_by(|a, b| Arc::ptr_eq(&a.0, &b.0)) {
        let path = &names[0].0;
        if let Some(dir) = search.open(path, false) {
            for (_, name) in names {
                search.look_at(&dir, path, name.as_ref());
            }
        }
    }
    let seen = Cell::new(0);
    let has_seen_enough = || seen.replace(seen.get() + 1) >= MAX_ENTRIES_IN_NEW_DIRS;
    while let Some(path) = search.new_dirs.pop()
        && !has_seen_enough()
    {
        if let Some(dir) = search.open(&path, true)
            && let Ok(listing) = dir.list(&has_seen_enough)
        {
            for index in 0..listing.len() {
                search.look_at(&dir, &path, listing.name(index).as_ref());
            }
        }
    }
    search.found
}

struct Search<'a> {
    policy: &'a Policy,
    dirs: DirOpener,
    new_dirs: Vec<PathBuf>,
    found: HashSet<Inode>,
}

impl Search<'_> {
    fn open(&mut self, path: &Path, to_list: bool) -> Option<DirHandle> {
        if self.policy.deny().covers(path, true) {
            return None;
        }
        self.policy.open_dir_with(&mut self.dirs, path, to_list).ok()
    }

    fn look_at(&mut self, dir: &DirHandle, path: &Path, name: &Path) {
        let Ok(stamp) = dir.stat(name.as_os_str()) else { return };
        if stamp.kind == Kind::Dir {
            self.new_dirs.push(path.join(name));
        } else if stamp.has_other_names {
            self.found.insert(stamp.inode());
        }
    }
}
