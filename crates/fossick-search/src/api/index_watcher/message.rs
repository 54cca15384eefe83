//! What a search and the watcher say to each other.
//!
//! Each side writes one message and then closes its end. A checksum follows the message, so that one
//! which was cut short, or is not ours, is never taken for a shorter list of files.

use std::env;
use std::ffi::OsString;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::net::Shutdown;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{SendFlags, send};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use crate::request::{Emulation, Grep};
use crate::select::FileName;

/// Raised with each change to the messages, or to what a walk selects, within one release.
const PROTOCOL: u32 = 1;
/// The largest message: room for the most names that an answer has.
const MESSAGE_BYTES: u64 = 4 << 20;

/// A request whose files the watcher is asked for. It has, apart, the fields that serde would skip or
/// could write only as JSON.
#[derive(Serialize, Deserialize)]
pub(super) struct Question {
    surroundings: u64,
    request: Grep,
    paths: Vec<OsString>,
    work_dir: OsString,
    emulation: Option<Emulation>,
}

/// What the walk of a request selects.
#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    /// The files that may match, in the order of the walk.
    pub(super) files: Vec<FileName>,
    /// How many other files count as searched, since the index has ruled them out.
    pub(super) ruled_out: u64,
}

impl Question {
    pub(super) fn new(request: &Grep, work_dir: &Path) -> Self {
        Self {
            surroundings: surroundings(request, work_dir),
            request: Grep { paths: Vec::new(), emulation: None, ..request.clone() },
            paths: request.paths.iter().map(OsString::from).collect(),
            work_dir: work_dir.into(),
            emulation: request.emulation.clone(),
        }
    }

    /// The request, unless it comes from a process that sees other files than this one does.
    pub(super) fn into_request(self) -> Option<Grep> {
        let request = Grep {
            paths: self.paths.into_iter().map(PathBuf::from).collect(),
            work_dir: Some(self.work_dir.clone().into()),
            emulation: self.emulation,
            ..self.request
        };
        if self.surroundings != surroundings(&request, self.work_dir.as_ref()) {
            return None;
        }
        Some(request)
    }
}

/// A hash of all besides the request that decides what a walk selects: this code, the mounts, what
/// the request's paths lead to, and where git's configuration is. An emulation reads none of that
/// configuration.
fn surroundings(request: &Grep, work_dir: &Path) -> u64 {
    let mut hasher = XxHash3_64::new();
    (env!("CARGO_PKG_VERSION"), PROTOCOL).hash(&mut hasher);
    // A path such as `/proc/self/cwd` or `/dev/fd/3` leads somewhere else in each process.
    let mut paths = vec![PathBuf::from("/proc/self/ns/mnt"), PathBuf::from("/")];
    paths.extend_from_slice(&request.paths);
    if let Some(Emulation { files, .. }) = &request.emulation {
        paths.extend(files.ignore_files.iter().chain(&files.global_ignore_file).cloned());
    }
    for path in paths {
        work_dir.join(path).metadata().ok().map(|it| (it.dev(), it.ino())).hash(&mut hasher);
    }
    if request.emulation.is_none() {
        let is_for_git = |name: &OsString| {
            name == "HOME"
                || name == "XDG_CONFIG_HOME"
                || name.as_encoded_bytes().starts_with(b"GIT_CONFIG")
        };
        let mut variables: Vec<_> = env::vars_os().filter(|(name, _)| is_for_git(name)).collect();
        variables.sort();
        variables.hash(&mut hasher);
        // Git's conditional includes also go by the shell's path, if that has a link in it.
        let shell_dir = env::var_os("PWD").map(PathBuf::from);
        shell_dir.filter(|dir| dir.canonicalize().is_ok_and(|real| real != *dir)).hash(&mut hasher);
    }
    hasher.finish()
}

/// Sends `message` on a socket that does not block, and closes that direction.
pub(super) fn write(
    socket: &UnixStream,
    message: &impl Serialize,
    deadline: Instant,
) -> io::Result<()> {
    let mut bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    let mut rest = &bytes[..];
    while !rest.is_empty() {
        // Without the flag, a peer that has gone would raise SIGPIPE in the host.
        match send(socket, rest, SendFlags::NOSIGNAL).map_err(io::Error::from) {
            Ok(count) => rest = &rest[count..],
            Err(error) => wait_to_retry(error, socket, PollFlags::OUT, deadline)?,
        }
    }
    socket.shutdown(Shutdown::Write)
}

/// Receives the peer's message on a socket that does not block.
pub(super) fn read<T: DeserializeOwned>(socket: &UnixStream, deadline: Instant) -> io::Result<T> {
    let (mut bytes, mut limited) = (Vec::with_capacity(16 << 10), socket.take(MESSAGE_BYTES));
    while let Err(error) = limited.read_to_end(&mut bytes) {
        wait_to_retry(error, socket, PollFlags::IN, deadline)?;
    }
    match bytes.split_last_chunk() {
        Some((message, checksum)) if XxHash3_64::oneshot(message).to_le_bytes() == *checksum => {
            postcard::from_bytes(message).map_err(io::Error::other)
        }
        _ => Err(io::ErrorKind::InvalidData.into()),
    }
}

/// If `error` only means that `socket` is not ready, waits for `event`. Fails after the deadline.
fn wait_to_retry(
    error: io::Error,
    socket: &UnixStream,
    event: PollFlags,
    deadline: Instant,
) -> io::Result<()> {
    if error.kind() != io::ErrorKind::WouldBlock {
        return Err(error);
    }
    let left = deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
    let left = Timespec::try_from(left).map_err(io::Error::other)?;
    poll(&mut [PollFd::new(socket, event)], Some(&left))?;
    Ok(())
}
