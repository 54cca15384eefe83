//! A read-only FUSE copy of some directories, which answers each request after a millisecond, as a
//! virtual machine's shared folder does.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use fuser::{
    AccessFlags, BackgroundSession, Errno, FileAttr, FileHandle, FileType, Filesystem, FopenFlags,
    Generation, INodeNo, InitFlags, KernelConfig, LockOwner, MountOption, OpenFlags, ReplyAttr,
    ReplyData, ReplyDirectory, ReplyEmpty, ReplyEntry, ReplyOpen, ReplyStatfs, Request,
};

use crate::fuse::attributes;

const LATENCY: Duration = Duration::from_millis(1);
/// How many requests are served at once.
const THREADS: u16 = 256;
/// The kernel may keep names and attributes for a whole run. Otherwise rg, which opens each file by
/// its path, would pay for every component. Each run gets a new mount.
const TTL: Duration = Duration::from_secs(3600);

struct Node {
    path: PathBuf,
    attributes: FileAttr,
    /// In the order of their names.
    children: Vec<INodeNo>,
}

/// Inode `n` is at index `n - 1`.
#[derive(Clone)]
pub(super) struct Mirror(Arc<Vec<Node>>);

impl Mirror {
    /// A mirror of the directories in `root` that have these names, which must be sorted.
    pub(super) fn new(root: &Path, names: &[&str]) -> io::Result<Self> {
        let mut nodes = Vec::new();
        add(&mut nodes, root, names.iter().map(|name| root.join(name)).collect())?;
        Ok(Self(Arc::new(nodes)))
    }

    pub(super) fn files(&self) -> usize {
        self.0.iter().filter(|node| node.attributes.kind == FileType::RegularFile).count()
    }

    pub(super) fn mount(&self, at: &Path) -> io::Result<BackgroundSession> {
        let mut config = fuser::Config::default();
        config.mount_options.push(MountOption::RO);
        config.n_threads = Some(THREADS.into());
        fuser::spawn_mount(self.clone(), at, &config)
    }

    fn node(&self, inode: INodeNo) -> &Node {
        &self.0[inode.0 as usize - 1]
    }

    fn name(&self, inode: INodeNo) -> &OsStr {
        self.node(inode).path.file_name().unwrap_or_default()
    }
}

fn add(nodes: &mut Vec<Node>, path: &Path, children: Vec<PathBuf>) -> io::Result<INodeNo> {
    let (index, metadata) = (nodes.len(), path.metadata()?);
    let inode = INodeNo(index as u64 + 1);
    let attributes = attributes(inode, metadata.is_dir(), metadata.len(), metadata.modified()?);
    nodes.push(Node { path: path.to_owned(), attributes, children: Vec::new() });
    for child in children {
        let mut inside = Vec::new();
        if child.is_dir() {
            for entry in fs::read_dir(&child)? {
                inside.push(entry?.path());
            }
        }
        inside.sort();
        let child = add(nodes, &child, inside)?;
        nodes[index].children.push(child);
    }
    Ok(inode)
}

impl Filesystem for Mirror {
    fn init(&mut self, _: &Request, config: &mut KernelConfig) -> io::Result<()> {
        // By default the kernel sends one lookup at a time for each directory, and few reads.
        let refused = || io::Error::other("the kernel will not send requests concurrently");
        config.add_capabilities(InitFlags::FUSE_PARALLEL_DIROPS).map_err(|_| refused())?;
        config.set_max_background(THREADS).map_err(|_| refused())?;
        Ok(())
    }

    fn lookup(&self, _: &Request, parent: INodeNo, name: &OsStr, reply: ReplyEntry) {
        sleep(LATENCY);
        let children = &self.node(parent).children;
        match children.binary_search_by_key(&name, |&child| self.name(child)) {
            Ok(at) => reply.entry(&TTL, &self.node(children[at]).attributes, Generation(0)),
            Err(_) => reply.error(Errno::ENOENT),
        }
    }

    fn getattr(&self, _: &Request, inode: INodeNo, _: Option<FileHandle>, reply: ReplyAttr) {
        sleep(LATENCY);
        reply.attr(&TTL, &self.node(inode).attributes);
    }

    fn access(&self, _: &Request, _: INodeNo, _: AccessFlags, reply: ReplyEmpty) {
        sleep(LATENCY);
        reply.ok();
    }

    fn statfs(&self, _: &Request, _: INodeNo, reply: ReplyStatfs) {
        sleep(LATENCY);
        reply.statfs(0, 0, 0, 0, 0, 4096, 255, 4096);
    }

    fn open(&self, _: &Request, _: INodeNo, _: OpenFlags, _: bool, reply: ReplyOpen) {
        sleep(LATENCY);
        reply.opened(FileHandle(0), FopenFlags::empty());
    }

    fn read(
        &self,
        _: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        size: u32,
        _: OpenFlags,
        _: Option<LockOwner>,
        reply: ReplyData,
    ) {
        sleep(LATENCY);
        let mut bytes = vec![0; size as usize];
        match File::open(&self.node(inode).path).and_then(|file| file.read_at(&mut bytes, offset)) {
            Ok(length) => reply.data(&bytes[..length]),
            Err(error) => reply.error(error.into()),
        }
    }

    fn flush(&self, _: &Request, _: INodeNo, _: FileHandle, _: LockOwner, reply: ReplyEmpty) {
        sleep(LATENCY);
        reply.ok();
    }

    fn opendir(&self, _: &Request, _: INodeNo, _: OpenFlags, reply: ReplyOpen) {
        sleep(LATENCY);
        reply.opened(FileHandle(0), FopenFlags::empty());
    }

    fn readdir(
        &self,
        _: &Request,
        inode: INodeNo,
        _: FileHandle,
        offset: u64,
        mut reply: ReplyDirectory,
    ) {
        sleep(LATENCY);
        for (next, &child) in (1..).zip(&self.node(inode).children).skip(offset as usize) {
            let is_full =
                reply.add(child, next, self.node(child).attributes.kind, self.name(child));
            if is_full {
                break;
            }
        }
        reply.ok();
    }

    // `release` and `releasedir` are answered at once, since no caller waits for them.
}
