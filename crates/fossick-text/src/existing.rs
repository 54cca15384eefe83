//! Resolves a path that may not exist.

use std::path::{Path, PathBuf};

/// The real path of as much of `path` as can be resolved, and the rest of `path`. The rest can start
/// with a broken link, and can hold `..`. `None` if no part can be resolved.
pub fn resolve_existing(path: &Path) -> Option<(PathBuf, &Path)> {
    for ancestor in path.ancestors() {
        if let Ok(real) = ancestor.canonicalize() {
            return Some((real, path.strip_prefix(ancestor).ok()?));
        }
    }
    None
}
