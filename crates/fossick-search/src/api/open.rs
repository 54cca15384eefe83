//! Finding out what a named path is, and opening it, under the engine's policy.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_text::shown_path;

use super::Engine;
use crate::error::{Error, ErrorKind};
use crate::exec::CancelToken;
use crate::result::FoundPath;
use crate::select::Workspace;

/// Opens paths as an engine's policy allows. Its system calls may never return, so it is for use
/// inside [`Engine::run`].
#[doc(hidden)]
pub struct PathOpener(Arc<Workspace>);

/// What a path turned out to be. Each variant has the path as results spell it.
#[doc(hidden)]
#[derive(Debug)]
pub enum OpenedPath {
    /// A regular file, open for reading.
    File(PathBuf, File),
    /// A directory, which [`Engine::list`] lists.
    Directory(PathBuf),
}

impl PathOpener {
    /// Fails if the policy refuses `path` as it is written, whether or not it exists.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        let policy = &self.0.policy;
        policy.refresh()?;
        match policy.resolve_exactly(path) {
            Err(error) if matches!(error.kind(), ErrorKind::Denied | ErrorKind::TooLarge) => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    /// Resolves `path`, and opens it if it is a regular file.
    pub fn open(&self, path: &Path) -> Result<OpenedPath, Error> {
        let Workspace { policy, new_worktrees, .. } = &*self.0;
        new_worktrees.refresh(policy);
        policy.refresh()?;
        let target = policy.resolve(path)?;
        if target.is_dir() {
            return Ok(OpenedPath::Directory(target.shown));
        }
        match policy.open_regular(&target.real) {
            Ok(file) => Ok(OpenedPath::File(target.shown, file)),
            Err(error) if error.kind() == io::ErrorKind::NotSeekable => {
                let message = format!(
                    "{:?} is not a regular file, but a FIFO, a socket or a device",
                    shown_path(path)
                );
                Err(Error::new(ErrorKind::Unsupported, message))
            }
            Err(error) => Err(Error::io(path, &error)),
        }
    }
}

impl Engine {
    /// An opener that a job can take to its thread.
    #[doc(hidden)]
    pub fn path_opener(&self) -> PathOpener {
        PathOpener(self.shared().workspace.clone())
    }

    /// Says what `path` is without opening it. It fails as any call that names the path would.
    #[doc(hidden)]
    pub fn look_up(&self, path: &Path, token: &CancelToken) -> Result<FoundPath, Error> {
        let path = path.to_owned();
        self.on_worker(token, move |policy| {
            policy.refresh()?;
            let target = policy.resolve(&path)?;
            Ok(FoundPath { is_dir: target.is_dir(), path: target.shown })
        })
    }

    /// Whether `path` is written as a path in one of the roots. This makes no system call.
    #[doc(hidden)]
    pub fn is_in_a_root(&self, path: &Path) -> bool {
        let roots = self.shared().workspace.policy.root_spellings();
        !path.has_root() || roots.iter().any(|root| path.starts_with(root))
    }
}
