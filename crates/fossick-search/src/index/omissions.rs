//! What is never written to a stored index, though the engine that writes it may read it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::git::VERSION_CONTROL;
use crate::pattern::glob::path_from_bytes;
use crate::store::hash_of_path;

/// The files and directories that were denied when the index was built. Its manifest keeps them, so
/// that a later writer with a wider policy does not put them back.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Omissions(Vec<Build>);

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Build {
    root: Vec<u8>,
    /// Hashes of paths, since even their names must not be stored.
    denied: BTreeSet<u64>,
}

/// Whether the directory at `path` belongs in the index of `root`. That of a repository's own
/// files does not, since its configuration can hold tokens.
pub(super) fn is_in_scope(path: &Path, root: &Path) -> bool {
    let Ok(below) = path.strip_prefix(root) else { return false };
    !below.iter().any(|name| VERSION_CONTROL.iter().any(|it| name == *it))
}

impl Omissions {
    /// With what a build of `root` has `denied`, in the place of what earlier ones did at or below it.
    pub(super) fn after_build(&self, root: &Path, denied: BTreeSet<u64>) -> Self {
        let mut builds = self.0.clone();
        builds.retain(|build| !path_from_bytes(&build.root).starts_with(root));
        if !denied.is_empty() {
            builds.push(Build { root: root.as_os_str().as_encoded_bytes().to_vec(), denied });
        }
        Self(builds)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has `path`, or a directory above it.
    pub(super) fn covers(&self, path: &Path) -> bool {
        self.0
            .iter()
            .any(|build| path.ancestors().any(|it| build.denied.contains(&hash_of_path(it))))
    }
}
