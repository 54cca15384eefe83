//! Opening entries in the ways that only Windows needs. Some go by verbatim paths, which is safe because a
//! directory cannot be renamed while it, or one below it, is held open.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_REPARSE_POINT, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT,
    FILE_SHARE_READ, FILE_SHARE_WRITE,
};

/// The options for a handle that can only give an entry's attributes.
pub(super) fn to_stat() -> cap_primitives::fs::OpenOptions {
    use cap_primitives::fs::OpenOptionsExt;

    let mut options = cap_primitives::fs::OpenOptions::new();
    options.access_mode(0).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS);
    options._cap_fs_ext_follow(cap_primitives::fs::FollowSymlinks::No);
    options
}

/// Opens the entry at `path` itself, and not what it may link to. `cap-primitives` says that any name
/// like a device's is missing, though `aux.c` is an ordinary file in a verbatim path.
pub(super) fn by_path(path: &Path, is_dir: bool) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS);
    if is_dir {
        options.share_mode(FILE_SHARE_READ | FILE_SHARE_WRITE);
    }
    let entry = options.open(path)?;
    // A link does not count as a directory here.
    if is_dir && !entry.metadata()?.is_dir() {
        return Err(io::ErrorKind::NotADirectory.into());
    }
    Ok(entry)
}

/// `file`, opened so that reads give its content. A file that OneDrive or deduplication keeps elsewhere
/// is a reparse point, as a link is, and a handle that follows no link may get only its stub.
pub(super) fn with_content(
    file: File,
    metadata: &std::fs::Metadata,
    path: impl FnOnce() -> std::path::PathBuf,
) -> io::Result<File> {
    if metadata.file_attributes() & FILE_ATTRIBUTE_REPARSE_POINT == 0 {
        return Ok(file);
    }
    let followed = File::open(path())?;
    let identity = |file| {
        winapi_util::file::information(file).map(|it| (it.volume_serial_number(), it.file_index()))
    };
    // It may have been swapped for a link meanwhile.
    if identity(&followed)? != identity(&file)? {
        return Err(io::ErrorKind::NotFound.into());
    }
    Ok(followed)
}
