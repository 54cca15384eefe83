//! Linux: one system call for each open, and no allocation for each name.

mod notifier;
mod writeback;

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{self, AtFlags, CWD, FileType, Mode, OFlags, RawDir, ResolveFlags};
use rustix::io::{Errno, retry_on_intr};

use super::{FileSystem, Kind, Nanos, Stamp, check_listing};
pub(crate) use notifier::Notifier;
pub(crate) use writeback::write_back_and_stamp;

pub(crate) const CAN_CACHE: bool = true;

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

    pub(crate) fn bytes(&self) -> usize {
        self.names.capacity() + self.entries.capacity() * size_of::<Entry>()
    }
}

#[derive(Debug)]
pub(crate) struct DirHandle {
    fd: OwnedFd,
    /// `O_NOATIME`, which spares a write of each inode, until a file turns out to be another user's.
    no_atime: Cell<OFlags>,
}

impl DirHandle {
    /// Opens the absolute `path`, whose start `_root` the host chose.
    pub(crate) fn open<'a>(
        _root: impl FnOnce() -> &'a Path,
        path: &Path,
        to_list: bool,
    ) -> io::Result<Self> {
        let mut rest = path.as_os_str().as_bytes();
        let mut parent: Option<OwnedFd> = None;
        let mut has_openat2 = true;
        loop {
            let (step, after) = split_step(rest, has_openat2);
            let at = parent.as_ref().map_or(CWD, AsFd::as_fd);
            match open_step(at, step, has_openat2, to_list && after.is_empty()) {
                Ok(fd) if after.is_empty() => {
                    return Ok(Self { fd, no_atime: OFlags::NOATIME.into() });
                }
                Ok(fd) => (parent, rest) = (Some(fd), after),
                // A kernel before 5.6, or a sandbox that filters the call.
                Err(Errno::NOSYS | Errno::PERM) if has_openat2 => has_openat2 = false,
                Err(errno) => return Err(errno.into()),
            }
        }
    }

    /// Lists a handle that was opened `to_list`, once.
    pub(crate) fn list(&self, is_stopped: &dyn Fn() -> bool) -> io::Result<Listing> {
        let mut buffer = [MaybeUninit::uninit(); 32 << 10];
        let mut reader = RawDir::new(&self.fd, &mut buffer);
        let mut listing =
            Listing { names: Vec::with_capacity(256), entries: Vec::with_capacity(16) };
        while let Some(entry) = reader.next() {
            let entry = match entry {
                Err(Errno::INTR) => continue,
                entry => entry?,
            };
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name == "." || name == ".." {
                continue;
            }
            let kind = match entry.file_type() {
                // If the stat fails, so will the open, which reports it.
                FileType::Unknown => self.stat(name).map_or(Kind::File, |stamp| stamp.kind),
                known => kind_of(known),
            };
            listing.push(name, kind);
            check_listing(listing.names.len() + listing.len() * size_of::<Entry>(), is_stopped)?;
        }
        let names = &listing.names;
        listing.entries.sort_unstable_by(|a, b| a.name(names).cmp(b.name(names)));
        // An entry that is replaced during the listing can be reported twice.
        listing.entries.dedup_by(|a, b| a.name(names) == b.name(names));
        Ok(listing)
    }

    /// The type is not checked, to save a call: a read by position fails on a FIFO or a directory.
    #[inline]
    pub(crate) fn open_file(&self, name: &OsStr) -> io::Result<File> {
        let flags =
            OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY;
        let open = || fs::openat(&self.fd, name, flags | self.no_atime.get(), Mode::empty());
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
        Ok(stamp_of(&retry_on_intr(|| fs::statat(&self.fd, name, AtFlags::SYMLINK_NOFOLLOW))?))
    }

    /// Whether another file could be mounted on `name`. A kernel before 5.8 cannot say that none is.
    pub(crate) fn may_be_mounted(&self, name: &OsStr) -> bool {
        let found = fs::statx(&self.fd, name, AtFlags::SYMLINK_NOFOLLOW, fs::StatxFlags::empty());
        !found.is_ok_and(|it| {
            it.stx_attributes_mask
                .difference(it.stx_attributes)
                .contains(fs::StatxAttributes::MOUNT_ROOT)
        })
    }

    pub(crate) fn stamp(&self) -> io::Result<Stamp> {
        fstat(self.fd.as_fd())
    }

    pub(crate) fn file_system(&self) -> FileSystem {
        const EXT: u32 = 0xEF53;
        const XFS: u32 = 0x5846_5342;
        const BTRFS: u32 = 0x9123_683E;
        const F2FS: u32 = 0xF2F5_2010;
        const OVERLAY: u32 = 0x794C_7630;
        const TMPFS: u32 = 0x0102_1994;
        const ZFS: u32 = 0x2FC1_2FC1;
        let magic = fs::fstatfs(&self.fd).map_or(0, |fs| fs.f_type as u32);
        let has_reliable_stamps = matches!(magic, EXT | XFS | BTRFS | F2FS | OVERLAY);
        FileSystem {
            is_local: has_reliable_stamps || matches!(magic, TMPFS | ZFS),
            has_reliable_stamps,
        }
    }
}

/// Opens the directory `step` in `at`, and fails if any part of `step` is a link.
fn open_step(
    at: BorrowedFd<'_>,
    step: &[u8],
    has_openat2: bool,
    to_list: bool,
) -> Result<OwnedFd, Errno> {
    let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
    if has_openat2 {
        // Without `O_NOFOLLOW`, the last part is refused as every other is.
        let flags = flags | if to_list { OFlags::RDONLY } else { OFlags::PATH };
        return retry_on_intr(|| {
            fs::openat2(at, step, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)
        });
    }
    // gVisor follows a link in spite of `O_DIRECTORY | O_NOFOLLOW`, unless `O_PATH` is given too.
    let place = retry_on_intr(|| {
        fs::openat(at, step, flags | OFlags::PATH | OFlags::NOFOLLOW, Mode::empty())
    })?;
    if !to_list {
        return Ok(place);
    }
    retry_on_intr(|| fs::openat(&place, c".", flags | OFlags::RDONLY, Mode::empty()))
}

/// Splits off as much of a path as one call can open without following a link.
fn split_step(path: &[u8], has_openat2: bool) -> (&[u8], &[u8]) {
    const PATH_MAX: usize = 4095;
    let slash = if !has_openat2 {
        memchr::memchr(b'/', path)
    } else if path.len() > PATH_MAX {
        memchr::memrchr(b'/', &path[..PATH_MAX])
    } else {
        None
    };
    match slash {
        Some(at) => (&path[..at.max(1)], &path[at + 1..]),
        None => (path, &[]),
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

#[cfg(test)]
mod tests {
    use super::split_step;

    #[test]
    fn without_openat2_a_path_is_opened_one_name_at_a_time() {
        assert_eq!(split_step(b"/a/b", false), (&b"/"[..], &b"a/b"[..]));
        assert_eq!(split_step(b"a/b", false), (&b"a"[..], &b"b"[..]));
        assert_eq!(split_step(b"b", false), (&b"b"[..], &b""[..]));
        assert_eq!(split_step(b"/", false), (&b"/"[..], &b""[..]));
    }
}
