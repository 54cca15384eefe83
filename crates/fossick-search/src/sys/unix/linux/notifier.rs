//! inotify, read on demand. The kernel queues an event before the change's own call returns.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::DirHandle;
use crate::sys::Change;

#[derive(Debug)]
pub(crate) struct Notifier {
    events: OwnedFd,
    /// `/proc/self/mounts`, which is polled to learn of a mount or an unmount. Those hide a
    /// directory with no inotify event.
    mounts: File,
}

impl Notifier {
    pub(crate) fn new() -> io::Result<Self> {
        let events = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        Ok(Self { events, mounts: File::open("/proc/self/mounts")? })
    }

    /// How many more inotify watches can be added while half of the user's quota stays free.
    pub(crate) fn spare_watches() -> usize {
        let read = |path: &str| std::fs::read_to_string(path).ok()?.trim().parse::<usize>().ok();
        let quotas =
            ["/proc/sys/fs/inotify/max_user_watches", "/proc/sys/user/max_inotify_watches"];
        let quota = quotas.into_iter().filter_map(read).min().unwrap_or(0);
        (quota / 2).saturating_sub(watches_in_use())
    }

    /// Watches the directory that `dir` holds open, wherever its path leads by now. Returns the
    /// kernel's id for the watch.
    pub(crate) fn watch(&self, dir: &DirHandle) -> io::Result<i32> {
        let flags = WatchFlags::MODIFY
            | WatchFlags::ATTRIB
            | WatchFlags::CLOSE_WRITE
            | WatchFlags::CREATE
            | WatchFlags::DELETE
            | WatchFlags::MOVED_FROM
            | WatchFlags::MOVED_TO
            | WatchFlags::MOVE_SELF
            | WatchFlags::ONLYDIR;
        let path = format!("/proc/self/fd/{}", dir.fd().as_raw_fd());
        Ok(inotify::add_watch(&self.events, path, flags)?)
    }

    pub(crate) fn unwatch(&self, id: i32) {
        // It fails only if the watch has ended already.
        let _ = inotify::remove_watch(&self.events, id);
    }

    /// Calls `report` with each queued change and the id of its watch. An error means that some
    /// changes may have been missed.
    pub(crate) fn drain(&self, mut report: impl FnMut(i32, Change<'_>)) -> io::Result<()> {
        let mut mounts = [PollFd::new(&self.mounts, PollFlags::PRI)];
        let mut missed = poll(&mut mounts, Some(&Timespec::default()))? > 0;
        // Only what is queued now, or a busy writer could keep this loop going for ever.
        let mut queued = rustix::io::ioctl_fionread(&self.events)? as usize;
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        while queued > 0 || !reader.is_buffer_empty() {
            let event = match reader.next() {
                Err(Errno::AGAIN) => break,
                event => event?,
            };
            let name = OsStr::from_bytes(event.file_name().map_or(&[], |name| name.to_bytes()));
            // An event is at least its 16-byte header and its name.
            queued = queued.saturating_sub(16 + name.len());
            let flags = event.events().difference(ReadFlags::ISDIR);
            missed |= flags.contains(ReadFlags::QUEUE_OVERFLOW);
            let change = match flags {
                ReadFlags::CREATE | ReadFlags::MOVED_TO => Change::Added(name),
                ReadFlags::DELETE | ReadFlags::MOVED_FROM => Change::Removed(name),
                ReadFlags::MOVE_SELF => Change::DirMoved,
                ReadFlags::IGNORED => Change::Unwatched,
                _ if name.is_empty() => Change::DirAltered,
                _ => Change::Altered(name),
            };
            report(event.wd(), change);
        }
        if missed { Err(io::ErrorKind::QuotaExceeded.into()) } else { Ok(()) }
    }
}

/// Counts the inotify watches of every process that is visible in `/proc`. The kernel keeps no
/// total to read.
fn watches_in_use() -> usize {
    let list = |path| std::fs::read_dir(path).into_iter().flatten().flatten();
    let mut count = 0;
    for process in list("/proc".into()) {
        if !process.file_name().as_bytes().iter().all(u8::is_ascii_digit) {
            continue;
        }
        for fd in list(process.path().join("fd")) {
            if std::fs::read_link(fd.path()).is_ok_and(|to| to.as_os_str() == "anon_inode:inotify")
            {
                let info = std::fs::read(process.path().join("fdinfo").join(fd.file_name()));
                count +=
                    memchr::memmem::find_iter(&info.unwrap_or_default(), "inotify wd:").count();
            }
        }
    }
    count
}
