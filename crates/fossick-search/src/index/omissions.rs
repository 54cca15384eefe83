//! What is never written to a stored index, though the engine that writes it may read it.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::git::VERSION_CONTROL;
use crate::pattern::glob::path_from_bytes;
use crate::store::hash_of_path;

/// The files and directories that were denied when the stored index was built. The manifest keeps
/// them, so that a later writer with a wider policy does not add them.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Omissions(Vec<Build>);

/// What one build of the stored index left out, below its `root`.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Build {
    root: Vec<u8>,
    /// Hashes of the denied paths, since even their names must not be stored.
    denied: BTreeSet<u64>,
}

/// Whether the directory at `path` belongs in the stored index of `root`. A directory such as
/// `.git` does not, since its configuration can hold tokens.
pub(super) fn is_in_scope(path: &Path, root: &Path) -> bool {
    let Ok(below) = path.strip_prefix(root) else { return false };
    !below.iter().any(|name| VERSION_CONTROL.iter().any(|it| name == *it))
}

impl Omissions {
    /// The omissions after a new build of `root`: its `denied` paths replace those of earlier
    /// builds at or below `root`.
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

    /// Whether `path`, or a directory above it, must be left out of the stored index.
    pub(super) fn covers(&self, path: &Path) -> bool {
        self.0
            .iter()
            .any(|build| path.ancestors().any(|it| build.denied.contains(&hash_of_path(it))))
    }
}
