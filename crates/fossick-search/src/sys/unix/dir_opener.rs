//! Opens directories with no link followed in any part of their paths.
//!
//! Where no single call can do that, a path is opened one name at a time. A walk's next directory is
//! nearly always close to its last one, so the last few steps are kept open to start from.

use std::collections::VecDeque;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{self, Mode, OFlags};
use rustix::io::retry_on_intr;

use super::{DIRECTORY, DirHandle, Fd, os};

/// How many directories along the last path stay open: enough for a walk to come back up from most
/// subtrees without starting again at the top.
const KEPT_DIRS: usize = 4;

#[derive(Default)]
pub(crate) struct DirOpener {
    /// The path of the deepest directory that is kept open.
    path: PathBuf,
    /// The open directories at the end of `path`. Each is the parent of the next.
    kept: VecDeque<Arc<OwnedFd>>,
}

impl DirOpener {
    /// The most file descriptors that a `DirOpener` holds, counting the directory that it last
    /// opened.
    pub(crate) fn max_descriptors() -> usize {
        if os::can_open_whole_paths() { 1 } else { KEPT_DIRS }
    }

    /// Opens the directory at the absolute `path`, and follows no link below `root`, the engine's
    /// root that holds it. `to_list` says that it will be listed.
    pub(crate) fn open<'a>(
        &mut self,
        root: impl FnOnce() -> &'a Path,
        path: &Path,
        to_list: bool,
    ) -> io::Result<DirHandle> {
        if let Some(opened) = os::open_whole_path(path, to_list) {
            return Ok(DirHandle::new(Fd::Own(opened?), to_list));
        }
        let opened = self.open_by_steps(root, path);
        // The cause may be a shortage of descriptors.
        if opened.is_err() {
            self.kept.clear();
        }
        Ok(DirHandle::new(Fd::Shared(opened?), false))
    }

    fn open_by_steps<'a>(
        &mut self,
        root: impl FnOnce() -> &'a Path,
        path: &Path,
    ) -> io::Result<Arc<OwnedFd>> {
        while !self.kept.is_empty() && !path.starts_with(&self.path) {
            self.kept.pop_back();
            self.path.pop();
        }
        let flags = DIRECTORY | os::PASS_THROUGH;
        if self.kept.is_empty() {
            let start = if os::REFUSES_LINKS_ABOVE_ROOT { Path::new("/") } else { root() };
            self.kept.push_back(retry_on_intr(|| fs::open(start, flags, Mode::empty()))?.into());
            self.path = start.to_owned();
        }
        for name in path.strip_prefix(&self.path).map_err(io::Error::other)? {
            if self.kept.len() == KEPT_DIRS {
                self.kept.pop_front();
            }
            let parent = self.last();
            let open = || fs::openat(parent, name, flags | OFlags::NOFOLLOW, Mode::empty());
            self.kept.push_back(retry_on_intr(open)?.into());
            self.path.push(name);
        }
        Ok(self.last().clone())
    }

    fn last(&self) -> &Arc<OwnedFd> {
        self.kept.back().expect("the start has been opened")
    }
}
