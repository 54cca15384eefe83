//! Windows, through `cap-primitives`, which opens names relative to a directory handle. That crate
//! also runs on Unix, so the feature `windows-path` tests this code there.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use cap_primitives::fs::{self, FollowSymlinks, Metadata, OpenOptions};

use super::{FileSystem, Kind, Stamp, check_listing, to_nanos};

pub(crate) use super::no_cache::{
    CAN_CACHE, Notifier, may_be_mounted, stat_path, write_back_and_stamp,
};

pub(crate) const REFUSES_LINKS_ABOVE_ROOT: bool = false;

/// The CPU time that this thread has used: always `None`, since Windows counts it in ticks of 16
/// ms, which is too coarse.
pub(crate) fn thread_cpu_time() -> Option<Duration> {
    None
}

pub(crate) fn descriptor_limit() -> usize {
    usize::MAX
}

/// Whether a directory is private enough to store an index in: never, since no index is kept on
/// Windows.
pub(crate) fn is_private(_metadata: &std::fs::Metadata) -> bool {
    false
}

/// A directory's entries, sorted by name.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Listing {
    entries: Vec<(OsString, Kind)>,
    bytes: usize,
}

impl Listing {
    /// Appends an entry to the listing. Names must come in order, unless the caller sorts them
    /// afterwards.
    pub(crate) fn push(&mut self, name: &OsStr, kind: Kind) {
        self.bytes += name.len() + size_of::<(OsString, Kind)>();
        self.entries.push((name.to_owned(), kind));
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn name(&self, index: usize) -> &OsStr {
        &self.entries[index].0
    }

    pub(crate) fn kind(&self, index: usize) -> Kind {
        self.entries[index].1
    }

    /// The same listing without its spare capacity, to be kept in the cache.
    pub(crate) fn shrunk(mut self) -> Self {
        self.entries.shrink_to_fit();
        self
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }
}

#[derive(Debug)]
pub(crate) struct DirHandle(File, #[cfg(windows)] std::path::PathBuf);

#[derive(Default)]
pub(crate) struct DirOpener(());

impl DirOpener {
    pub(crate) fn max_descriptors() -> usize {
        2
    }

    /// Opens the directory at the absolute `path`, and follows no link below `root`, the engine's
    /// root that holds it.
    pub(crate) fn open<'a>(
        &mut self,
        root: impl FnOnce() -> &'a Path,
        path: &Path,
        _to_list: bool,
    ) -> io::Result<DirHandle> {
        let root = root();
        let mut dir = fs::open_ambient_dir(root, cap_primitives::ambient_authority())?;
        for name in path.strip_prefix(root).map_err(io::Error::other)? {
            dir = fs::open_dir_nofollow(&dir, name.as_ref())?;
        }
        Ok(DirHandle(
            dir,
            #[cfg(windows)]
            path.to_owned(),
        ))
    }
}

impl DirHandle {
    pub(crate) fn list(&self, is_stopped: &dyn Fn() -> bool) -> io::Result<Listing> {
        let mut listing = Listing::default();
        // On Windows, cap-primitives lists by path too, but spoils the path of a network share. A
        // directory cannot be renamed there while it, or one below it, is held open.
        #[cfg(windows)]
        let entries = self.1.read_dir()?;
        #[cfg(not(windows))]
        let entries = fs::read_base_dir(&self.0)?;
        for entry in entries {
            let entry = entry?;
            let name = entry.file_name();
            let kind = match entry
                .file_type()
                .map(|it| kind_of(it.is_symlink(), it.is_dir(), it.is_file()))
            {
                // An unknown type reads as special. If the stat fails, the open will report it.
                Ok(Kind::Special) | Err(_) => self.stat(&name).map_or(Kind::File, |it| it.kind),
                Ok(kind) => kind,
            };
            listing.push(&name, kind);
            check_listing(listing.bytes, is_stopped)?;
        }
        listing.entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        listing.entries.dedup_by(|a, b| a.0 == b.0);
        Ok(listing)
    }

    pub(crate) fn open_file(&self, name: &OsStr) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.read(true)._cap_fs_ext_follow(FollowSymlinks::No)._cap_fs_ext_nonblock(true);
        let file = fs::open(&self.0, name.as_ref(), &options)?;
        if file.metadata()?.is_file() { Ok(file) } else { Err(io::ErrorKind::NotSeekable.into()) }
    }

    pub(crate) fn stat(&self, name: &OsStr) -> io::Result<Stamp> {
        Ok(stamp_of(&fs::stat(&self.0, name.as_ref(), FollowSymlinks::No)?))
    }

    pub(crate) fn stamp(&self) -> io::Result<Stamp> {
        Ok(stamp_of(&Metadata::from_file(&self.0)?))
    }

    pub(crate) fn file_system(&self) -> FileSystem {
        FileSystem::default()
    }
}

fn kind_of(is_link: bool, is_dir: bool, is_file: bool) -> Kind {
    if is_link {
        Kind::Link
    } else if is_dir {
        Kind::Dir
    } else if is_file {
        Kind::File
    } else {
        Kind::Special
    }
}

/// Makes a stamp with only the file's kind, size and modification time. The other fields serve the
/// cache, which Windows does not have.
fn stamp_of(metadata: &Metadata) -> Stamp {
    Stamp {
        device: 0,
        inode: 0,
        size: metadata.len(),
        modified: metadata.modified().map_or(0, |time| to_nanos(time.into_std())),
        changed: 0,
        kind: kind_of(metadata.is_symlink(), metadata.is_dir(), metadata.is_file()),
        has_other_names: false,
    }
}
