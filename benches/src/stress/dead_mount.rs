//! A FUSE file system that has stopped answering: `a` and `z` can be read, but a read of `file`
//! and a listing of `dir` do not return until they are released.

use std::ffi::OsStr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use fuser::{
    Errno, FileAttr, FileHandle, Filesystem, FopenFlags, Generation, INodeNo, LockOwner, OpenFlags,
    ReplyAttr, ReplyData, ReplyDirectory, ReplyEntry, ReplyOpen, Request,
};

const NAMES: [&str; 5] = ["", "a", "dir", "file", "z"];
const TEXT: &[u8] = b"kiwi\n";
const FOR_EVER: Duration = Duration::from_secs(3600);

/// The replies that are being withheld. Dropping one fails its request.
#[derive(Clone, Default)]
pub(super) struct DeadMount(Arc<Mutex<Vec<Box<dyn Send>>>>);

impl DeadMount {
    pub(super) fn release(&self) {
        self.0.lock().unwrap().clear();
    }
}

fn name(inode: INodeNo) -> &'static str {
    NAMES[inode.0 as usize - 1]
}

fn attributes(ino: INodeNo) -> FileAttr {
    crate::fuse::attributes(ino, matches!(name(ino), "" | "dir"), TEXT.len() as u64, UNIX_EPOCH)
}

impl Filesystem for DeadMount {
    fn lookup(&self, _: &Request, parent: INodeNo, name: &OsStr, reply: ReplyEntry) {
        match (1..).zip(NAMES).find(|(_, it)| parent == INodeNo::ROOT && name == *it) {
            Some((inode, _)) => reply.entry(&FOR_EVER, &attributes(INodeNo(inode)), Generation(0)),
            None => reply.error(Errno::ENOENT),
        }
    }

    fn getattr(&self, _: &Request, inode: INodeNo, _: Option<FileHandle>, reply: ReplyAttr) {
        reply.attr(&FOR_EVER, &attributes(inode));
    }

    fn open(&self, _: &Request, _: INodeNo, _: OpenFlags, _: bool, reply: ReplyOpen) {
        reply.opened(FileHandle(0), FopenFlags::FOPEN_DIRECT_IO);
    }

    fn read(
        &self,
        _: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        _: u32,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyData,
    ) {
        match name(inode) {
            "file" => self.0.lock().unwrap().push(Box::new(reply)),
            // Two bytes at a time, as a short read need not be the last here.
            _ => reply.data(
                TEXT.get(offset as usize..).and_then(|it| it.chunks(2).next()).unwrap_or_default(),
            ),
        }
    }

    fn readdir(
        &self,
        _: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        mut reply: ReplyDirectory,
    ) {
        if name(inode) == "dir" {
            return self.0.lock().unwrap().push(Box::new(reply));
        }
        for inode in (offset.max(1) + 1..=NAMES.len() as u64).map(INodeNo) {
            let _ = reply.add(inode, inode.0, attributes(inode).kind, name(inode));
        }
        reply.ok();
    }
}
