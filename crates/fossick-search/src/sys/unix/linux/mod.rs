//! Linux's own calls: one to open a directory at any depth, and those that the cache needs.

mod notifier;
mod writeback;

use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;

use rustix::fs::{self, AtFlags, CWD, FileType, Mode, OFlags, RawDir, ResolveFlags};
use rustix::io::{Errno, retry_on_intr};

pub(super) use super::linux_file_systems::file_system;
use super::{DIRECTORY, DirHandle, stamp_of};
use crate::sys::Stamp;
pub(crate) use notifier::Notifier;
pub(crate) use writeback::write_back_and_stamp;

pub(crate) const CAN_CACHE: bool = true;
pub(crate) const REFUSES_LINKS_ABOVE_ROOT: bool = true;
/// The flag for opening a directory only to reach what is below it. `O_PATH` needs no permission to
/// read, and only with it does gVisor obey `O_NOFOLLOW`.
pub(super) const PASS_THROUGH: OFlags = OFlags::PATH;
/// The flag that opens a file without updating its access time, which spares a write of its inode.
pub(super) const NO_ATIME: OFlags = OFlags::NOATIME;

const PATH_MAX: usize = 4095;

/// Whether `openat2` works, which opens a whole path with no link followed. That call is missing
/// before Linux 5.6 and in most of gVisor's releases, and some sandboxes refuse it.
pub(super) fn can_open_whole_paths() -> bool {
    static HAS_OPENAT2: LazyLock<bool> = LazyLock::new(|| {
        // With no path, a kernel that has the call says "not found", and opens nothing.
        let probe = fs::openat2(CWD, c"", OFlags::PATH, Mode::empty(), ResolveFlags::NO_SYMLINKS);
        !matches!(probe, Err(Errno::NOSYS | Errno::PERM))
    });
    *HAS_OPENAT2
}

/// Opens a directory, and fails if any part of `path` is a link. `None` if `openat2` is missing.
pub(super) fn open_whole_path(path: &Path, to_list: bool) -> Option<io::Result<OwnedFd>> {
    if !can_open_whole_paths() {
        return None;
    }
    match open_with_openat2(path.as_os_str().as_bytes(), to_list) {
        // A sandbox may have been set up since the probe.
        Err(Errno::NOSYS | Errno::PERM) => None,
        opened => Some(opened.map_err(Into::into)),
    }
}

fn open_with_openat2(mut path: &[u8], to_list: bool) -> Result<OwnedFd, Errno> {
    // Without `O_NOFOLLOW`, the last part is refused as every other is.
    let open = |parent: &Option<OwnedFd>, path: &[u8], access: OFlags| {
        let (at, flags) = (parent.as_ref().map_or(CWD, AsFd::as_fd), DIRECTORY | access);
        retry_on_intr(|| fs::openat2(at, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS))
    };
    let mut parent = None;
    // A path that is too long for one call is opened in pieces.
    while path.len() > PATH_MAX {
        let slash = memchr::memrchr(b'/', &path[..PATH_MAX]).ok_or(Errno::NAMETOOLONG)?;
        parent = Some(open(&parent, &path[..=slash], PASS_THROUGH)?);
        path = &path[slash + 1..];
    }
    open(&parent, path, if to_list { OFlags::RDONLY } else { PASS_THROUGH })
}

/// Calls `take` with the name and the type of each entry of `dir`, with no allocation.
/// `is_at_start` says that `dir` was opened for reading, and has not been read.
pub(super) fn read_dir(
    dir: BorrowedFd<'_>,
    is_at_start: bool,
    mut take: impl FnMut(&OsStr, FileType) -> io::Result<()>,
) -> io::Result<()> {
    let mut reopened = None;
    if !is_at_start {
        let open = || fs::openat(dir, c".", DIRECTORY | OFlags::RDONLY, Mode::empty());
        reopened = Some(retry_on_intr(open)?);
    }
    let mut buffer = [MaybeUninit::uninit(); 32 << 10];
    let mut reader = RawDir::new(reopened.as_ref().map_or(dir, AsFd::as_fd), &mut buffer);
    while let Some(entry) = reader.next() {
        let entry = match entry {
            Err(Errno::INTR) => continue,
            entry => entry?,
        };
        take(OsStr::from_bytes(entry.file_name().to_bytes()), entry.file_type())?;
    }
    Ok(())
}

/// Stats `path`, following any link before its last component. So the result is only fit to compare
/// with the stamp of something that was opened without links.
pub(crate) fn stat_path(path: &Path) -> io::Result<Stamp> {
    Ok(stamp_of(&retry_on_intr(|| fs::lstat(path))?))
}

/// Whether the entry `name` of `dir` may be a mount point. Before Linux 5.8 the kernel cannot say,
/// so the answer is always yes.
pub(crate) fn may_be_mounted(dir: &DirHandle, name: &OsStr) -> bool {
    let flags = fs::StatxFlags::empty();
    let Ok(found) = fs::statx(dir.fd(), name, AtFlags::SYMLINK_NOFOLLOW, flags) else {
        return true;
    };
    !found.stx_attributes_mask.contains(fs::StatxAttributes::MOUNT_ROOT)
        || found.stx_attributes.contains(fs::StatxAttributes::MOUNT_ROOT)
}
