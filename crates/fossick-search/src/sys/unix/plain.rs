//! What macOS and the other Unix systems use in place of Linux's own calls.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::{Dir, FileType, OFlags};

use crate::sys::FileSystem;
pub(crate) use crate::sys::no_cache::{
    CAN_CACHE, Notifier, may_be_mounted, stat_path, write_back_and_stamp,
};

/// The flag for opening a directory only to reach what is below it. These systems have no `O_PATH`,
/// so the directory must be readable.
pub(super) const PASS_THROUGH: OFlags = OFlags::RDONLY;
pub(super) const NO_ATIME: OFlags = OFlags::empty();
/// Whether a link among the root's ancestors makes an open fail. Here it does not: an ancestor may
/// be unreadable, so the root is opened by its whole path.
pub(crate) const REFUSES_LINKS_ABOVE_ROOT: bool = false;

pub(super) fn can_open_whole_paths() -> bool {
    false
}

pub(super) fn open_whole_path(_path: &Path, _to_list: bool) -> Option<io::Result<OwnedFd>> {
    None
}

/// Calls `take` with the name and the type of each entry of `dir`.
pub(super) fn read_dir(
    dir: BorrowedFd<'_>,
    _is_at_start: bool,
    mut take: impl FnMut(&OsStr, FileType) -> io::Result<()>,
) -> io::Result<()> {
    for entry in Dir::read_from(dir)? {
        let entry = entry?;
        take(OsStr::from_bytes(entry.file_name().to_bytes()), entry.file_type())?;
    }
    Ok(())
}

pub(super) fn file_system(dir: BorrowedFd<'_>) -> FileSystem {
    FileSystem { is_local: is_local(dir), has_exact_stamps: false }
}

#[cfg(target_vendor = "apple")]
fn is_local(dir: BorrowedFd<'_>) -> bool {
    // The `MNT_LOCAL` flag is no use, since FUSE volumes can set it.
    rustix::fs::fstatfs(dir).is_ok_and(|found| {
        let name = found.f_fstypename.map(|c| c as u8);
        name.starts_with(b"apfs\0") || name.starts_with(b"hfs\0")
    })
}

#[cfg(target_os = "linux")]
fn is_local(dir: BorrowedFd<'_>) -> bool {
    super::linux_file_systems::file_system(dir).is_local
}

#[cfg(not(any(target_vendor = "apple", target_os = "linux")))]
fn is_local(_dir: BorrowedFd<'_>) -> bool {
    false
}
