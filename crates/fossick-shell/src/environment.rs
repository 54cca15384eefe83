//! Where a command runs: as a process of its own, or inside a host.
//!
//! A process may block on the file system, and has a standard input. Inside a host, each look at a
//! path goes through the engine's policy and runs under its deadline.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use fossick_search::{CancelToken, Documents, Engine, Error, Grep, Threads};
use fossick_text::plain_path;

use crate::NotMine;

/// What a command depends on, besides its words and the environment's variables.
pub struct Environment<'a> {
    /// The directory that the command runs in, with its links resolved.
    pub(crate) dir: PathBuf,
    host: Option<(&'a Engine, CancelToken)>,
    pub(crate) own_features: Option<OwnFeatures>,
}

/// What `fossick grep` takes from the crates above this one.
#[derive(Clone, Copy)]
pub struct OwnFeatures {
    /// What `--documents` searches.
    pub documents: Documents,
    /// Adds to an error how it could be corrected.
    pub advise: fn(Error) -> Error,
}

/// What a path on a command line leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathKind {
    File,
    Dir,
    /// Something that only this process can read, and only once: `-`, a FIFO or a device.
    Stream,
}

impl<'a> Environment<'a> {
    /// This process's own directory, input and output.
    pub fn of_process(own_features: Option<OwnFeatures>) -> Result<Self, NotMine> {
        let dir = std::env::current_dir();
        let dir = dir.map_err(|error| {
            NotMine::mistake(format!("the current directory cannot be used: {error}"))
        })?;
        Ok(Self { dir, host: None, own_features })
    }

    pub(crate) fn of_host(
        engine: &'a Engine,
        dir: &Path,
        token: CancelToken,
    ) -> Result<Self, NotMine> {
        let mut environment =
            Self { dir: engine.root().to_owned(), host: Some((engine, token)), own_features: None };
        if !dir.as_os_str().is_empty() {
            let (opener, dir) = (engine.path_opener(), engine.root().join(dir));
            let real = environment
                .run_blocking(move || opener.check(&dir).map(|()| dir.canonicalize()))?;
            let real = real
                .map_err(|error| NotMine::new(format!("the directory cannot be used: {error}")))?;
            environment.dir = plain_path(&real).into_owned();
        }
        Ok(environment)
    }

    pub(crate) fn is_process(&self) -> bool {
        self.host.is_none()
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_process() && io::stdout().is_terminal()
    }

    /// Makes the request of an `rg` or `grep` command run in this directory, and under a host's deadline.
    /// A host's engine is warm already, so only a process asks the watcher.
    pub(crate) fn apply_to(&self, request: &mut Grep, has_dirs: bool) {
        request.work_dir = Some(self.dir.clone());
        request.cancel = self.host.as_ref().map(|(_, token)| token.clone());
        request.asks_watcher = has_dirs && self.is_process();
    }

    /// Refuses, inside a host, what only a process of its own may do.
    pub(crate) fn require_process(&self, what: &str) -> Result<(), NotMine> {
        if self.is_process() {
            Ok(())
        } else {
            Err(NotMine::new(format!("{what} needs a process of its own")))
        }
    }

    /// Runs `work`, whose system calls may never return. Inside a host, a worker does.
    pub(crate) fn run_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> Result<T, NotMine> {
        let result = match &self.host {
            Some((engine, token)) => engine.run(token, Threads::Workers, |_| work()),
            None => work(),
        };
        Ok(result?)
    }

    /// What each of `paths` leads to, or the system's reason why it leads nowhere.
    pub(crate) fn look_at(&self, paths: &[PathBuf]) -> Result<Vec<io::Result<PathKind>>, NotMine> {
        let Some((engine, _)) = self.host.as_ref().filter(|_| !paths.is_empty()) else {
            return Ok(paths.iter().map(|path| kind_of(path)).collect());
        };
        // In the host, these would name its own input and descriptors.
        if paths.iter().any(|path| is_stdin(path) || is_descriptor(&self.dir.join(path))) {
            self.require_process("a search of a stream")?;
        }
        let (opener, dir, paths) = (engine.path_opener(), self.dir.clone(), paths.to_vec());
        let kinds = self.run_blocking(move || {
            let mut kinds = Vec::new();
            for path in paths {
                // Joined, an empty path would name the directory.
                let path = if path.as_os_str().is_empty() { path } else { dir.join(path) };
                opener.check(&path)?;
                kinds.push(kind_of(&path));
            }
            Ok(kinds)
        })?;
        if kinds.iter().any(|kind| matches!(kind, Ok(PathKind::Stream))) {
            self.require_process("a search of a stream")?;
        }
        Ok(kinds)
    }
}

/// Whether a command whose paths are of these `kinds` walks a directory. With no path, it walks its own.
pub(crate) fn has_dirs(kinds: &[io::Result<PathKind>]) -> bool {
    kinds.is_empty() || kinds.iter().any(|kind| matches!(kind, Ok(PathKind::Dir)))
}

/// Whether a command has just one path, and that is no directory. Its lines then need no file name.
pub(crate) fn is_one_file(kinds: &[io::Result<PathKind>]) -> bool {
    kinds.len() == 1 && !has_dirs(kinds)
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `path` may stand for one of the process's open files, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/fd", "/dev/stdin", "/proc"].iter().any(|start| path.starts_with(start))
}

fn kind_of(path: &Path) -> io::Result<PathKind> {
    if is_stdin(path) {
        return Ok(PathKind::Stream);
    }
    let metadata = path.metadata()?;
    if metadata.is_dir() {
        return Ok(PathKind::Dir);
    }
    // A shell's here-document can be a file that has no name left.
    let is_nameless = is_descriptor(path) && path.canonicalize().is_err();
    Ok(if metadata.is_file() && !is_nameless { PathKind::File } else { PathKind::Stream })
}
