//! What the tests need to run on every system. Windows lets only some users make symbolic links. Wine
//! makes none, and has no git. A test skips what needs those, and says so.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

/// Whether symbolic links can be made. If not, this notes that the test skips something.
pub fn has_links() -> bool {
    static HAS_LINKS: LazyLock<bool> = LazyLock::new(|| {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("link");
        // Wine reports success.
        make_link(dir.path(), &path).is_ok() && path.is_symlink()
    });
    available_or_noted(must_not_skip() || *HAS_LINKS, "symbolic links")
}

/// Whether git can be run. If not, this notes that the test skips something.
pub fn has_git() -> bool {
    static HAS_GIT: LazyLock<bool> =
        LazyLock::new(|| Command::new("git").arg("--version").output().is_ok());
    available_or_noted(must_not_skip() || *HAS_GIT, "git")
}

/// Whether a test must run, and so fail, even if what it needs is missing: on Unix, and on GitHub's
/// Windows runners. Under Wine, the runner is Linux.
pub fn must_not_skip() -> bool {
    cfg!(unix) || std::env::var_os("RUNNER_OS").is_some_and(|os| os == "Windows")
}

/// Gives `is_available` back. If it is false, this prints, past the harness's capture and once for
/// each test, that what needs `thing` is skipped.
pub fn available_or_noted(is_available: bool, thing: &'static str) -> bool {
    thread_local!(static NOTED: RefCell<BTreeSet<&'static str>> = RefCell::default());
    if !is_available && NOTED.with_borrow_mut(|noted| noted.insert(thing)) {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let note = format!("{test}: SKIPPED what needs {thing}\n");
        io::stderr().write_all(note.as_bytes()).unwrap();
    }
    is_available
}

/// Makes `path` a symbolic link to `target`, if [`has_links`].
pub fn link(target: impl AsRef<Path>, path: impl AsRef<Path>) {
    if has_links() {
        make_link(target.as_ref(), path.as_ref()).unwrap();
    }
}

#[cfg(unix)]
fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    // Windows does not follow a target that has a `/`.
    let target: std::path::PathBuf = target.components().collect();
    if path.with_file_name(&target).is_dir() {
        std::os::windows::fs::symlink_dir(target, path)
    } else {
        std::os::windows::fs::symlink_file(target, path)
    }
}
