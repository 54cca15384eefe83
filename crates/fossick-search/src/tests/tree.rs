//! Building a tree, and reading an answer, in a line each.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::modes::Modes;
use crate::sys::{CAN_CACHE, HookPoint, Hooks, TestHooks};
use crate::{
    CancelToken, Config, Engine, Error, Glob, Grep, GrepResult, Ignored, OpenedPath, Sort, Threads,
};

/// A directory `root` in a temporary one, so that there is also an outside.
pub(super) struct Tree(tempfile::TempDir);

impl Tree {
    /// A git repository with these files.
    pub(super) fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self::bare();
        std::fs::create_dir(tree.path(".git")).unwrap();
        files.iter().for_each(|(path, text)| tree.write(path, text));
        tree
    }

    pub(super) fn bare() -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(tree.path("")).unwrap();
        tree
    }

    pub(super) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join("root").join(path).components().collect()
    }

    pub(super) fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(&path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    pub(super) fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fossick_testing::link(target, self.path(path));
    }

    pub(super) fn config(&self) -> Config {
        Config {
            threads: 3,
            cache_bytes: 0,
            trust_stamps: !CAN_CACHE,
            ..Config::new(self.path(""))
        }
    }

    pub(super) fn engine(&self) -> Engine {
        Engine::with_config(self.config()).unwrap()
    }

    pub(super) fn modes(&self) -> Modes {
        Modes::new(self.config())
    }

    /// Runs a search, and checks that its answer is the same cold, warm and watched.
    #[track_caller]
    pub(super) fn grep(&self, request: Grep) -> GrepResult {
        self.modes().grep(&request).unwrap()
    }
}

/// Hooks that call one closure at every point.
struct HookFn<F>(F);

impl<F: Fn(HookPoint, &Path) -> io::Result<()> + Send + Sync> Hooks for HookFn<F> {
    fn at(&self, point: HookPoint, path: &Path) -> io::Result<()> {
        (self.0)(point, path)
    }
}

pub(super) fn engine_with_hook(
    config: &Config,
    hook: impl Fn(HookPoint, &Path) -> io::Result<()> + Send + Sync + 'static,
) -> Engine {
    Engine::with_hooks(config, TestHooks(Some(Arc::new(HookFn(hook))))).unwrap()
}

pub(super) fn spell(path: &Path) -> String {
    fossick_text::shown_path(path).to_string_lossy().into()
}

pub(super) fn paths(found: &GrepResult) -> Vec<String> {
    found.files.iter().map(|file| spell(&file.path)).collect()
}

/// Each line as rg would print it.
pub(super) fn lines(found: &GrepResult) -> Vec<String> {
    let lines = found.files.iter().flat_map(|file| file.lines().map(move |line| (file, line)));
    let show = |(file, line): (&crate::FileMatches, crate::Line<'_>)| {
        let mark = if line.is_match { ':' } else { '-' };
        format!("{}{mark}{}{mark}{}", spell(&file.path), line.number, line.text())
    };
    lines.map(show).collect()
}

/// A glob whose order is by path alone.
pub(super) fn by_path(patterns: &[&str]) -> Glob {
    let patterns = patterns.iter().map(|it| it.to_string()).collect();
    Glob { patterns, sort: Sort::Path, ignored: Ignored::Mixed, ..Glob::new("") }
}

pub(super) fn listed(modes: &Modes, request: &Glob) -> Vec<String> {
    modes.glob(request).unwrap().files.iter().map(|file| spell(&file.path)).collect()
}

pub(super) fn within(paths: &[&str], pattern: &str) -> Grep {
    Grep { paths: paths.iter().map(Into::into).collect(), ..Grep::new(pattern) }
}

/// The text of the file at `path`, opened on a worker as a read opens it.
pub(super) fn read(engine: &Engine, path: &str) -> Result<String, Error> {
    let (opener, path) = (engine.path_opener(), PathBuf::from(path));
    engine.run(&CancelToken::new(), Threads::Workers, move |_| match opener.open(&path)? {
        OpenedPath::File(_, file) => Ok(io::read_to_string(file).unwrap()),
        OpenedPath::Directory(path) => Ok(format!("the directory {path:?}")),
    })
}
