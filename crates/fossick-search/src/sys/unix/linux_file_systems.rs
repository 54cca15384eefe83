//! What can be assumed of each of Linux's file systems.

use std::os::fd::BorrowedFd;

use crate::sys::FileSystem;

const EXT: u32 = 0xEF53;
const XFS: u32 = 0x5846_5342;
const BTRFS: u32 = 0x9123_683E;
const F2FS: u32 = 0xF2F5_2010;
const OVERLAY: u32 = 0x794C_7630;
const TMPFS: u32 = 0x0102_1994;
const ZFS: u32 = 0x2FC1_2FC1;

pub(super) fn file_system(dir: BorrowedFd<'_>) -> FileSystem {
    let magic = rustix::fs::fstatfs(dir).map_or(0, |found| found.f_type as u32);
    let has_reliable_stamps = matches!(magic, EXT | XFS | BTRFS | F2FS | OVERLAY);
    let is_local = has_reliable_stamps || matches!(magic, TMPFS | ZFS);
    FileSystem { is_local, has_reliable_stamps }
}
