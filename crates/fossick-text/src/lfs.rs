//! Telling the pointer that Git LFS leaves in the place of a file that it has not fetched.

use std::fs::File;

const FIRST_LINE: &[u8] = b"version https://git-lfs.github.com/spec/v1";

/// Whether a text that starts with `head` is a Git LFS pointer.
#[inline]
pub fn is_lfs_pointer(head: &[u8]) -> bool {
    matches!(head.strip_prefix(FIRST_LINE), Some([b'\n' | b'\r', ..]))
}

/// [`is_lfs_pointer`], at the cost of one read.
pub fn is_lfs_pointer_file(file: &File) -> bool {
    let mut head = [0; FIRST_LINE.len() + 1];
    crate::read_at(file, &mut head, 0).is_ok() && is_lfs_pointer(&head)
}
