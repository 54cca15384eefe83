//! System calls: one implementation for Unix, and one for Windows.
//!
//! Neither follows a link below a root, and neither blocks on opening a FIFO. Which paths may be
//! opened is decided in `policy`.

mod hooks;
#[cfg(not(all(target_os = "linux", not(feature = "portable"))))]
mod no_cache;
#[cfg_attr(all(unix, not(feature = "windows-path")), path = "unix/mod.rs")]
#[cfg_attr(not(all(unix, not(feature = "windows-path"))), path = "windows/mod.rs")]
mod system;

use std::ffi::OsStr;
use std::io;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::limits::RACY_WINDOW;
#[cfg(test)]
pub(crate) use hooks::Hooks;
pub(crate) use hooks::{HookPoint, TestHooks};
pub(crate) use system::{
    CAN_CACHE, DirHandle, DirOpener, Listing, Notifier, REFUSES_LINKS_ABOVE_ROOT, descriptor_limit,
    is_private, may_be_mounted, stamp_of_file, stat_path, thread_cpu_time, write_back_and_stamp,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    File,
    Dir,
    Link,
    Special,
}

/// A time in nanoseconds since the Unix epoch. Times over some 292 years before or after it are
/// clamped.
pub(crate) type Nanos = i64;

/// What a stat says of a file or a directory: its identity, size and times. An equal stamp proves
/// equal content, if the first one was [stable](Self::is_stable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) device: u64,
    pub(crate) inode: u64,
    pub(crate) size: u64,
    pub(crate) modified: Nanos,
    pub(crate) changed: Nanos,
    pub(crate) kind: Kind,
    /// Whether the file has more than one hard link.
    pub(crate) has_other_names: bool,
}

/// A file's identity: its device's number, and its inode's number on that device.
pub(crate) type Inode = (u64, u64);

impl Stamp {
    pub(crate) fn inode(self) -> Inode {
        (self.device, self.inode)
    }

    /// Whether the file last changed so long ago that any further change must alter this stamp. A
    /// change within the same tick of the clock might not.
    pub(crate) fn is_stable(&self, hooks: &TestHooks) -> bool {
        self.changed < to_nanos(hooks.now() - RACY_WINDOW)
    }
}

/// All of `file`'s stat that an edit can change, as text, and the time of its latest change. No program
/// sets that time back, as some do the modification time.
pub fn identity_and_times(file: &std::fs::File) -> io::Result<(String, SystemTime)> {
    let Stamp { device, inode, size, modified, changed, .. } = stamp_of_file(file)?;
    let time = SystemTime::UNIX_EPOCH + Duration::from_nanos(changed.max(0) as u64);
    Ok((format!("{:?}", (device, inode, size, modified, changed)), time))
}

/// What can be assumed of a file system.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FileSystem {
    /// Whether a read that returns fewer bytes than were asked for has reached the file's end. That
    /// is not so in `/proc` or over FUSE.
    pub(crate) is_local: bool,
    /// Whether every change to a file alters its [`Stamp`] at once. That is not so over a network,
    /// or on tmpfs.
    pub(crate) has_exact_stamps: bool,
}

/// A change that a [`Notifier`] reports in a watched directory.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(all(target_os = "linux", not(feature = "portable"))), allow(dead_code))]
pub(crate) enum Change<'a> {
    Added(&'a OsStr),
    Removed(&'a OsStr),
    Altered(&'a OsStr),
    /// The watched directory itself has new permissions, or other new attributes.
    DirAltered,
    DirMoved,
    /// The kernel has ended the watch, as when the directory is deleted.
    Unwatched,
}

pub(crate) fn to_nanos(time: SystemTime) -> Nanos {
    let clamp = |span: Duration| Nanos::try_from(span.as_nanos()).unwrap_or(Nanos::MAX);
    time.duration_since(SystemTime::UNIX_EPOCH).map_or_else(|e| -clamp(e.duration()), clamp)
}

pub(crate) fn to_time(nanos: Nanos) -> SystemTime {
    let span = Duration::from_nanos(nanos.unsigned_abs());
    if nanos < 0 { SystemTime::UNIX_EPOCH - span } else { SystemTime::UNIX_EPOCH + span }
}

impl Listing {
    /// The entries whose names start with a dot, each with its index. They sort near the front, so
    /// the rest are not looked at.
    pub(crate) fn dotted(&self) -> impl Iterator<Item = (usize, &OsStr)> {
        let first = |name: &OsStr| name.as_encoded_bytes().first().copied();
        let names = (0..self.len()).map(|index| (index, self.name(index)));
        let names = names.take_while(move |(_, name)| first(name) <= Some(b'.'));
        names.filter(move |(_, name)| first(name) == Some(b'.'))
    }

    /// The index of the entry called `name`, found by binary search: listings are sorted by the
    /// bytes of their names.
    pub(crate) fn find(&self, name: &OsStr) -> Option<usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.name(middle).cmp(name) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// Fails if a directory's listing, now `bytes` large, has grown too large to sort, or its call has
/// stopped.
fn check_listing(bytes: usize, is_stopped: &dyn Fn() -> bool) -> io::Result<()> {
    if bytes > crate::limits::LISTING_BYTES {
        Err(io::ErrorKind::FileTooLarge.into())
    } else if is_stopped() {
        Err(io::ErrorKind::TimedOut.into())
    } else {
        Ok(())
    }
}
