//! A search's side: asking the watcher which files to search.

use std::io;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType, connect, socket_with};

use super::message::{self, Answer, Question};
use super::with_socket_path;
use crate::request::Grep;
use crate::result::Counts;
use crate::select::{Selected, SelectedFile, Selection, Workspace};

/// How long a search waits for the watcher before it walks the tree itself.
const PATIENCE: Duration = Duration::from_millis(15);

/// What the walk of `request` would select, if a watcher gives that in time.
pub(in crate::api) fn ask(workspace: &Workspace, request: &Grep) -> Option<Selection> {
    let Workspace { policy, indexer, .. } = workspace;
    let deadline = Instant::now() + PATIENCE;
    let work_dir = request.work_dir.as_deref().unwrap_or(policy.root());
    let first_path = work_dir.join(request.paths.first().map_or("".as_ref(), PathBuf::as_path));
    let store = indexer.persistence.find_store(&policy.absolute(&first_path))?;

    let _span = tracing::debug_span!("ask_watcher").entered();
    let socket = with_socket_path(&store.dir, connect_at_once).ok()?;
    message::write(&socket, &Question::new(request, work_dir), deadline).ok()?;
    let Answer { files, ruled_out } = message::read(&socket, deadline).ok()?;

    let mut counts = Counts::default();
    counts.searched = ruled_out;
    let mut selection = Selection(vec![Selected::Counts(counts)]);
    for name in files {
        selection.0.push(Selected::File(SelectedFile::from_name(name, policy)?));
    }
    Some(selection)
}

/// Connects to `path`, or fails. The usual way would wait for as long as the queue of a stopped
/// watcher is full.
fn connect_at_once(path: PathBuf) -> io::Result<UnixStream> {
    let flags = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
    let socket = socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)?;
    connect(&socket, &SocketAddrUnix::new(path)?)?;
    Ok(socket.into())
}
