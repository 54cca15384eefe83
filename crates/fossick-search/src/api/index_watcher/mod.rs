//! The process that watches a stored index, and tells fresh processes which files to search.
//!
//! With only a stored index, a search must stat every file to learn that it has not changed. The
//! watcher knows that from inotify. So a search sends it the request over a socket in the index's own
//! directory ([`ask`]), and the watcher runs the walk in its place ([`serve`]).
//!
//! The watcher gives names, never text: the search opens the files itself, and so gains no right to
//! read. It gives no answer at all unless that is just what the search's own walk would select.

mod ask;
mod message;
mod serve;

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use crate::store::WATCHER_SOCKET;
pub(super) use ask::ask;
pub use serve::IndexWatcher;

/// Calls `open` with the path of the socket in `store_dir`. A socket's path can have only 107 bytes,
/// so a longer one is reached through a descriptor of its directory.
fn with_socket_path<T>(
    store_dir: &Path,
    open: impl FnOnce(PathBuf) -> io::Result<T>,
) -> io::Result<T> {
    const LONGEST_PATH: usize = 107;
    let path = store_dir.join(WATCHER_SOCKET);
    if path.as_os_str().len() <= LONGEST_PATH {
        return open(path);
    }
    let dir = File::open(store_dir)?;
    open(format!("/proc/self/fd/{}/{WATCHER_SOCKET}", dir.as_raw_fd()).into())
}
