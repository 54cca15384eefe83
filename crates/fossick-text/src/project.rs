//! Telling a project's directory from one that holds far more.

use std::env;
use std::path::{Path, PathBuf};

/// Whether `dir` is `/`, the home directory or above it, or in Windows's own directory.
///
/// Some hosts start their servers in these. To take one for the project would let a model read all
/// of the user's files.
pub fn is_too_broad_for_project(dir: &Path) -> bool {
    let Ok(dir) = dir.canonicalize() else { return false };
    let resolve = |path: Option<PathBuf>| path?.canonicalize().ok();
    let home = resolve(env::home_dir());
    let windows = resolve(env::var_os("SystemRoot").map(PathBuf::from));
    dir.parent().is_none()
        || home.is_some_and(|home| home.starts_with(&dir))
        || windows.is_some_and(|windows| dir.starts_with(windows))
}
