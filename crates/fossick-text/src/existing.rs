//! Resolves a path that may not exist.

use std::path::{Path, PathBuf};

/// The real path of as much of `path` as exists, and the rest of `path`. `None` if none of it exists.
pub fn resolve_existing(path: &Path) -> Option<(PathBuf, &Path)> {
    for ancestor in path.ancestors() {
        if let Ok(real) = ancestor.canonicalize() {
            return Some((real, path.strip_prefix(ancestor).ok()?));
        }
    }
    None
}
