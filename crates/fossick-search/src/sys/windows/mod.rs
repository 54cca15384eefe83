//! Windows, through `cap-primitives`, which opens names relative to a directory handle. That crate
//! also runs on Unix, so the feature `windows-path` tests this code there.

#[cfg(windows)]
mod open;
#[cfg(windows)]
mod stamps;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use cap_primitives::fs::{self, FollowSymlinks, OpenOptions};

use super::{FileSystem, Kind, Stamp, check_listing};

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

/// Whether `dir` is a directory in this user's profile, which Windows closes to other users.
pub(crate) fn is_private(dir: &Path) -> bool {
    let Some(Ok(profile)) = std::env::home_dir().map(|home| home.canonicalize()) else {
        return false;
    };
    dir.canonicalize().is_ok_and(|real| real.is_dir() && real.starts_with(profile))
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
        let mut reached = root.to_owned();
        for name in path.strip_prefix(root).map_err(io::Error::other)? {
            reached.push(name);
            dir = match fs::open_dir_nofollow(&dir, name.as_ref()) {
                #[cfg(windows)]
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    open::by_path(&reached, true)?
                }
                opened => opened?,
            };
        }
        Ok(DirHandle(
            dir,
            #[cfg(windows)]
            reached,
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
        let file = self.open_entry(name, &options)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::ErrorKind::NotSeekable.into());
        }
        #[cfg(windows)]
        let file = open::with_content(file, &metadata, || self.1.join(name))?;
        Ok(file)
    }

    fn open_entry(&self, name: &OsStr, options: &OpenOptions) -> io::Result<File> {
        match fs::open(&self.0, name.as_ref(), options) {
            #[cfg(windows)]
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                open::by_path(&self.1.join(name), false)
            }
            opened => opened,
        }
    }
}

#[cfg(windows)]
impl DirHandle {
    pub(crate) fn stat(&self, name: &OsStr) -> io::Result<Stamp> {
        stamps::stamp_of(&self.open_entry(name, &open::to_stat())?)
    }

    pub(crate) fn stamp(&self) -> io::Result<Stamp> {
        stamps::stamp_of(&self.0)
    }

    pub(crate) fn file_system(&self) -> FileSystem {
        FileSystem { is_local: stamps::is_local(&self.0, &self.1), has_exact_stamps: false }
    }
}

#[cfg(not(windows))]
impl DirHandle {
    pub(crate) fn stat(&self, name: &OsStr) -> io::Result<Stamp> {
        partial_stamp(&fs::stat(&self.0, name.as_ref(), FollowSymlinks::No)?)
    }

    pub(crate) fn stamp(&self) -> io::Result<Stamp> {
        stamp_of_file(&self.0)
    }

    pub(crate) fn file_system(&self) -> FileSystem {
        FileSystem::default()
    }
}

pub(crate) fn stamp_of_file(file: &File) -> io::Result<Stamp> {
    #[cfg(windows)]
    return stamps::stamp_of(file);
    #[cfg(not(windows))]
    partial_stamp(&fs::Metadata::from_file(file)?)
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

/// A stamp without the fields that serve only the cache.
#[cfg(not(windows))]
fn partial_stamp(found: &fs::Metadata) -> io::Result<Stamp> {
    Ok(Stamp {
        device: 0,
        inode: 0,
        size: found.len(),
        modified: super::to_nanos(found.modified()?.into_std()),
        changed: 0,
        kind: kind_of(found.is_symlink(), found.is_dir(), found.is_file()),
        has_other_names: false,
    })
}
