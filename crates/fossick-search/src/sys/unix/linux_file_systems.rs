//! What can be assumed of each of Linux's file systems.

use std::os::fd::BorrowedFd;

use crate::sys::FileSystem;

const EXT: u32 = 0xEF53;
const XFS: u32 = 0x5846_5342;
const BTRFS: u32 = 0x9123_683E;
const F2FS: u32 = 0xF2F5_2010;
const OVERLAY: u32 = 0x794C_7630;
/// The `statfs` magic numbers of further local file systems. Only this kernel changes their files,
/// and their inodes keep their numbers, but a change might not show in their timestamps.
const OTHER_LOCAL: [u32; 10] = [
    0x0102_1994, // tmpfs
    0x8584_58F6, // ramfs
    0x2FC1_2FC1, // ZFS
    0xCA45_1A4E, // bcachefs
    0x3153_464A, // JFS
    0x5265_4973, // ReiserFS
    0x3434,      // NILFS
    0x2405_1905, // UBIFS
    0x7371_7368, // SquashFS
    0xE0F5_E1E2, // EROFS
];

pub(super) fn file_system(dir: BorrowedFd<'_>) -> FileSystem {
    let magic = rustix::fs::fstatfs(dir).map_or(0, |found| found.f_type as u32);
    let has_exact_stamps = matches!(magic, EXT | XFS | BTRFS | F2FS | OVERLAY);
    let is_local = has_exact_stamps || OTHER_LOCAL.contains(&magic);
    FileSystem { is_local, has_exact_stamps }
}
