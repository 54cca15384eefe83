//! What `fossick grep` searches: paths for the engine to walk, and pipes that only it can read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fossick::{Engine, Grep, GrepStream};

const STDIN: &str = "-";

pub(super) enum Input {
    /// Files and directories. An empty list means the current directory.
    Paths(Vec<PathBuf>),
    Stdin,
    /// A FIFO or a device, such as the `/dev/fd/63` that `<(command)` gives.
    Pipe(PathBuf),
}

/// As rg does, this takes standard input if there is no path, and it is a pipe, a socket or a file.
pub(super) fn paths_or_stdin(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    if paths.is_empty() && grep_cli::is_readable_stdin() { vec![STDIN.into()] } else { paths }
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == STDIN
}

impl Input {
    /// Keeps the order of `paths`. Adjacent paths that the engine can walk become one input.
    pub(super) fn group(paths: Vec<PathBuf>) -> Vec<Self> {
        let mut inputs = Vec::new();
        for path in paths {
            if is_stdin(&path) {
                inputs.push(Self::Stdin);
            } else if is_pipe(&path) {
                inputs.push(Self::Pipe(path));
            } else if let Some(Self::Paths(adjacent)) = inputs.last_mut() {
                adjacent.push(path);
            } else {
                inputs.push(Self::Paths(vec![path]));
            }
        }
        if inputs.is_empty() {
            inputs.push(Self::Paths(Vec::new()));
        }
        inputs
    }

    pub(super) fn search(self, engine: &Engine, request: &Grep) -> GrepStream {
        match self {
            Self::Paths(paths) => engine.grep_stream(&Grep { paths, ..request.clone() }),
            Self::Stdin => engine.grep_reader(request, "<stdin>", io::stdin()),
            Self::Pipe(path) => {
                engine.grep_reader(request, path.clone(), LazyFile { path, file: None })
            }
        }
    }
}

fn is_pipe(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    // A shell's here-document can be a file that has no name left.
    let is_nameless = || path.starts_with("/dev") && path.canonicalize().is_err();
    !metadata.is_dir() && (!metadata.is_file() || is_nameless())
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
