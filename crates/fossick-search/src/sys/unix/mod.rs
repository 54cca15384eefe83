//! Unix: the code that Linux and macOS share. What only Linux has is in `linux`, and what takes its
//! place elsewhere is in `plain`. The feature `portable` selects `plain` on Linux too, for tests.

mod dir_opener;
#[cfg(target_os = "linux")]
mod linux_file_systems;
#[cfg_attr(all(target_os = "linux", not(feature = "portable")), path = "linux/mod.rs")]
#[cfg_attr(not(all(target_os = "linux", not(feature = "portable"))), path = "plain.rs")]
mod os;

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Resource, geteuid, getrlimit};
use rustix::time::{ClockId, clock_gettime};

use super::{FileSystem, Kind, Nanos, Stamp, check_listing};
pub(crate) use dir_opener::DirOpener;
pub(crate) use os::{
    CAN_CACHE, Notifier, REFUSES_LINKS_ABOVE_ROOT, may_be_mounted, stat_path, write_back_and_stamp,
};

const DIRECTORY: OFlags = OFlags::DIRECTORY.union(OFlags::CLOEXEC);

/// The CPU time that this thread has used.
pub(crate) fn thread_cpu_time() -> Option<Duration> {
    clock_gettime(ClockId::ThreadCPUTime).try_into().ok()
}

/// How many file descriptors the process may have open.
pub(crate) fn descriptor_limit() -> usize {
    let limit = getrlimit(Resource::Nofile).current;
    limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
}

/// Whether `dir` is a directory that only this user can open.
pub(crate) fn is_private(dir: &Path) -> bool {
    let Ok(metadata) = dir.symlink_metadata() else { return false };
    metadata.is_dir() && metadata.uid() == geteuid().as_raw() && metadata.mode() & 0o077 == 0
}

/// A directory's entries, sorted by name, in one buffer.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Listing {
    names: Vec<u8>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    start: u32,
    len: u16,
    kind: Kind,
}

impl Entry {
    fn name<'a>(&self, names: &'a [u8]) -> &'a [u8] {
        &names[self.start as usize..][..self.len as usize]
    }
}

impl Listing {
    /// Appends an entry to the listing. Names must come in order, unless the caller sorts them
    /// afterwards.
    pub(crate) fn push(&mut self, name: &OsStr, kind: Kind) {
        self.entries.push(Entry { start: self.names.len() as u32, len: name.len() as u16, kind });
        self.names.extend_from_slice(name.as_bytes());
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn name(&self, index: usize) -> &OsStr {
        OsStr::from_bytes(self.entries[index].name(&self.names))
    }

    #[inline]
    pub(crate) fn kind(&self, index: usize) -> Kind {
        self.entries[index].kind
    }

    /// The same listing without its spare capacity, to be kept in the cache.
    pub(crate) fn shrunk(self) -> Self {
        Self { names: self.names.to_vec(), entries: self.entries.to_vec() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.names.capacity() + self.entries.capacity() * size_of::<Entry>()
    }
}

#[derive(Debug)]
pub(crate) struct DirHandle {
    fd: Fd,
    /// Whether the directory was opened for reading, so that listing it takes no second descriptor.
    is_for_listing: bool,
    /// The extra flag for opening files here: `O_NOATIME`, until the system refuses it for another
    /// user's file, and then none.
    no_atime: Cell<OFlags>,
}

#[derive(Debug)]
enum Fd {
    Own(OwnedFd),
    /// A descriptor that a [`DirOpener`] also keeps, to open other directories from.
    Shared(Arc<OwnedFd>),
}

impl DirHandle {
    fn new(fd: Fd, is_for_listing: bool) -> Self {
        Self { fd, is_for_listing, no_atime: os::NO_ATIME.into() }
    }

    #[inline]
    fn fd(&self) -> BorrowedFd<'_> {
        match &self.fd {
            Fd::Own(fd) => fd.as_fd(),
            Fd::Shared(fd) => fd.as_fd(),
        }
    }

    /// Lists the directory, sorted by name. Call this at most once for each handle, since the read
    /// position is not reset.
    pub(crate) fn list(&self, is_stopped: &dyn Fn() -> bool) -> io::Result<Listing> {
        let mut listing =
            Listing { names: Vec::with_capacity(256), entries: Vec::with_capacity(16) };
        os::read_dir(self.fd(), self.is_for_listing, |name, file_type| {
            if name == "." || name == ".." {
                return Ok(());
            }
            let kind = match file_type {
                // If the stat fails, so will the open, which reports it.
                FileType::Unknown => self.stat(name).map_or(Kind::File, |stamp| stamp.kind),
                known => kind_of(known),
            };
            listing.push(name, kind);
            check_listing(listing.names.len() + listing.len() * size_of::<Entry>(), is_stopped)
        })?;
        let names = &listing.names;
        listing.entries.sort_unstable_by(|a, b| a.name(names).cmp(b.name(names)));
        // An entry that is replaced during the listing can be reported twice.
        listing.entries.dedup_by(|a, b| a.name(names) == b.name(names));
        Ok(listing)
    }

    /// Opens the entry `name` for reading, without following a link. Its type is not checked, to
    /// save a system call: a read by position fails on a FIFO or a directory.
    #[inline]
    pub(crate) fn open_file(&self, name: &OsStr) -> io::Result<File> {
        let flags =
            OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY;
        let open = || fs::openat(self.fd(), name, flags | self.no_atime.get(), Mode::empty());
        let opened = match retry_on_intr(open) {
            Err(Errno::PERM) if !self.no_atime.replace(OFlags::empty()).is_empty() => {
                retry_on_intr(open)
            }
            opened => opened,
        };
        Ok(opened?.into())
    }

    #[inline]
    pub(crate) fn stat(&self, name: &OsStr) -> io::Result<Stamp> {
        Ok(stamp_of(&retry_on_intr(|| fs::statat(self.fd(), name, AtFlags::SYMLINK_NOFOLLOW))?))
    }

    pub(crate) fn stamp(&self) -> io::Result<Stamp> {
        fstat(self.fd())
    }

    pub(crate) fn file_system(&self) -> FileSystem {
        os::file_system(self.fd())
    }
}

fn fstat(fd: BorrowedFd<'_>) -> io::Result<Stamp> {
    Ok(stamp_of(&retry_on_intr(|| fs::fstat(fd))?))
}

fn kind_of(file_type: FileType) -> Kind {
    match file_type {
        FileType::RegularFile => Kind::File,
        FileType::Directory => Kind::Dir,
        FileType::Symlink => Kind::Link,
        _ => Kind::Special,
    }
}

pub(crate) fn stamp_of_file(file: &std::fs::File) -> io::Result<Stamp> {
    Ok(stamp_of(&fs::fstat(file)?))
}

#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between architectures")]
fn stamp_of(stat: &fs::Stat) -> Stamp {
    let nanos = |seconds: Nanos, part| seconds.saturating_mul(1_000_000_000).saturating_add(part);
    Stamp {
        device: stat.st_dev as u64,
        inode: stat.st_ino as u64,
        size: stat.st_size as u64,
        modified: nanos(stat.st_mtime as Nanos, stat.st_mtime_nsec as Nanos),
        changed: nanos(stat.st_ctime as Nanos, stat.st_ctime_nsec as Nanos),
        kind: kind_of(FileType::from_raw_mode(stat.st_mode)),
        has_other_names: stat.st_nlink > 1,
    }
}
