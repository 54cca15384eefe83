//! What a command searches: paths for the engine to walk, and streams that only this process can read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_search::{Engine, Grep, GrepStream};
use same_file::Handle;

use crate::environment::{PathKind, is_stdin};

pub(crate) enum Input {
    /// Files and directories. An empty list means the current directory.
    Paths(Vec<PathBuf>),
    Stdin,
    /// A FIFO or a device, such as the `/dev/fd/63` that `<(command)` gives.
    Pipe(PathBuf),
}

impl Input {
    /// Keeps the order of `paths`. Adjacent paths that the engine can walk become one input.
    pub(crate) fn group(paths: Vec<(PathBuf, PathKind)>) -> Vec<Self> {
        let mut inputs = Vec::new();
        for (path, kind) in paths {
            if is_stdin(&path) {
                inputs.push(Self::Stdin);
            } else if kind == PathKind::Stream {
                inputs.push(Self::Pipe(path));
            } else if let Some(Self::Paths(adjacent)) = inputs.last_mut() {
                adjacent.push(path);
            } else {
                inputs.push(Self::Paths(vec![path]));
            }
        }
        inputs
    }

    pub(crate) fn search(self, engine: &Engine, request: &Grep) -> GrepStream {
        match self {
            Self::Paths(paths) => engine.grep_stream(&Grep { paths, ..request.clone() }),
            Self::Stdin => engine.grep_reader(request, "<stdin>", io::stdin()),
            Self::Pipe(path) => {
                engine.grep_reader(request, path.clone(), LazyFile { path, file: None })
            }
        }
    }
}

/// A file that is opened by its first read. Opening a FIFO waits for its writer, and only reads are
/// under the deadline.
struct LazyFile {
    path: PathBuf,
    file: Option<File>,
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.read(buffer),
            None => self.file.insert(File::open(&self.path)?).read(buffer),
        }
    }
}

/// The regular file that this process's output is redirected to. To print the matches in it would make
/// more of them, without end.
pub(crate) struct OutputFile {
    handle: Handle,
    /// The file's path, where the system tells it.
    pub(crate) path: Option<PathBuf>,
}

impl OutputFile {
    pub(crate) fn find() -> Option<Arc<Self>> {
        let handle = Handle::stdout().ok()?;
        if !handle.as_file().metadata().ok()?.is_file() {
            return None;
        }
        Some(Arc::new(Self { handle, path: Path::new("/proc/self/fd/1").read_link().ok() }))
    }

    /// Whether the file has hard links.
    pub(crate) fn has_other_names(&self) -> bool {
        #[cfg(unix)]
        return self
            .handle
            .as_file()
            .metadata()
            .is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 1);
        #[cfg(not(unix))]
        return false;
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        #[cfg(unix)]
        return path.metadata().is_ok_and(|metadata| {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino()) == (self.handle.dev(), self.handle.ino())
        });
        #[cfg(not(unix))]
        return path.is_file() && Handle::from_path(path).is_ok_and(|other| other == self.handle);
    }
}
