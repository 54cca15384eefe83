//! What the index must know of a file and its volume on Windows.
//!
//! Stamps come from handles. A directory's own entries hold sizes and times too, but NTFS lets those lag
//! while a file is open for writing, or is written through another of its names.

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path, Prefix};
use std::ptr::null_mut;

use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_DIRECTORY, FILE_ATTRIBUTE_REPARSE_POINT, FILE_BASIC_INFO, FileBasicInfo,
    GetFileInformationByHandleEx, GetVolumeInformationByHandleW,
};

use crate::sys::{Kind, Stamp};

/// The start of 1970, in Windows's ticks of 100 ns since 1601.
const UNIX_EPOCH_TICKS: i64 = 116_444_736_000_000_000;

#[expect(unsafe_code, reason = "the standard library has no stable call for the change time")]
pub(super) fn stamp_of(file: &File) -> io::Result<Stamp> {
    let mut basic = FILE_BASIC_INFO::default();
    let (buffer, bytes) = ((&raw mut basic).cast(), size_of::<FILE_BASIC_INFO>() as u32);
    // SAFETY: the handle is open, and the buffer has the type and the size that this class takes.
    if unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, buffer, bytes) }
        == 0
    {
        return Err(io::Error::last_os_error());
    }
    let has = |attribute| basic.FileAttributes & attribute != 0;
    let kind = if has(FILE_ATTRIBUTE_REPARSE_POINT) && file.metadata()?.is_symlink() {
        Kind::Link
    } else if has(FILE_ATTRIBUTE_DIRECTORY) {
        Kind::Dir
    } else {
        Kind::File
    };
    let nanos = |ticks: i64| ticks.saturating_sub(UNIX_EPOCH_TICKS).saturating_mul(100);
    let information = winapi_util::file::information(file)?;
    Ok(Stamp {
        device: information.volume_serial_number(),
        inode: information.file_index(),
        size: information.file_size(),
        modified: nanos(basic.LastWriteTime),
        // Like Unix's ctime, this moves even if a program puts the other time back.
        changed: nanos(basic.ChangeTime),
        kind,
        has_other_names: information.number_of_links() > 1,
    })
}

/// Whether `dir`, whose real path is `path`, is on a disk with NTFS or ReFS. FAT has no change times.
#[expect(unsafe_code, reason = "the standard library has no call for this")]
pub(super) fn is_local(dir: &File, path: &Path) -> bool {
    // A share gives its server's file system. The real path on a mapped drive is the share's.
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    if !matches!(prefix.kind(), Prefix::VerbatimDisk(_)) {
        return false;
    }
    let mut name = [0; 32];
    // SAFETY: the handle is open, the buffer has the given length, and each null stands for an optional result.
    let succeeded = unsafe {
        GetVolumeInformationByHandleW(
            dir.as_raw_handle(),
            null_mut(),
            0,
            null_mut(),
            null_mut(),
            null_mut(),
            name.as_mut_ptr(),
            name.len() as u32,
        )
    };
    succeeded != 0
        && matches!(String::from_utf16_lossy(&name).trim_end_matches('\0'), "NTFS" | "ReFS")
}
