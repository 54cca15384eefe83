//! Telling the pointer that Git LFS leaves in the place of a file that it has not fetched.

use std::fs::File;
use std::ops::RangeInclusive;

/// A pointer's first line.
pub const LFS_POINTER_START: &str = "version https://git-lfs.github.com/spec/v1";
/// The sizes that a pointer can have. Its usual three lines take about 130 bytes, and each of the rare
/// extensions 85 more.
pub const LFS_POINTER_BYTES: RangeInclusive<u64> = LFS_POINTER_START.len() as u64..=320;

/// Whether all of a file's `bytes` are a Git LFS pointer.
#[inline]
pub fn is_lfs_pointer(bytes: &[u8]) -> bool {
    LFS_POINTER_BYTES.contains(&(bytes.len() as u64))
        && matches!(bytes.strip_prefix(LFS_POINTER_START.as_bytes()), Some([b'\n' | b'\r', ..]))
}

/// [`is_lfs_pointer`], at the cost of one read.
pub fn is_lfs_pointer_file(file: &File) -> bool {
    let mut head = [0; *LFS_POINTER_BYTES.end() as usize + 1];
    crate::read_at(file, &mut head, 0).is_ok_and(|count| is_lfs_pointer(&head[..count]))
}
