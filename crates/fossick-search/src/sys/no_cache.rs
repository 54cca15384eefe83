//! What systems other than Linux have in place of the calls that the cache needs.

use std::fs::File;
use std::io;

use super::{Change, DirHandle, Stamp};

/// Whether the cache can be proved fresh on this system. It cannot, since a write through a memory
/// mapping might leave a file's times unchanged.
pub(crate) const CAN_CACHE: bool = false;

pub(crate) fn write_back_and_stamp(_file: &File) -> io::Result<Stamp> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn stat_path(_path: &std::path::Path) -> io::Result<Stamp> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn may_be_mounted(_dir: &DirHandle, _name: &std::ffi::OsStr) -> bool {
    true
}

/// Stands in for Linux's inotify, and can never be made. No other system queues a change's event
/// before the write returns.
#[derive(Debug)]
pub(crate) enum Notifier {}

impl Notifier {
    pub(crate) fn new() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn spare_watches() -> usize {
        0
    }

    pub(crate) fn watch(&self, _dir: &DirHandle) -> io::Result<i32> {
        match *self {}
    }

    pub(crate) fn unwatch(&self, _id: i32) {
        match *self {}
    }

    pub(crate) fn drain(&self, _report: impl FnMut(i32, Change<'_>)) -> io::Result<()> {
        match *self {}
    }
}
