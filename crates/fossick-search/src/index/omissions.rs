//! What is never written to a stored index, though the engine that writes it may read it.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::git::VERSION_CONTROL;
use crate::pattern::glob::{dir_bytes, path_from_bytes};
use crate::policy::{HostGlobs, Policy, SecretNames, deny_matcher};

/// The `deny` globs that an index was built under. Its manifest keeps them, so that a later writer
/// with a wider policy does not put back what they match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct DenyList {
    root: Vec<u8>,
    globs: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct Omissions {
    pub(super) lists: Vec<DenyList>,
    pub(super) matchers: Vec<Arc<HostGlobs>>,
}

/// Whether the directory at `path` belongs in the index of `root`. That of a repository's own
/// files does not, since its configuration can hold tokens.
pub(super) fn is_in_scope(path: &Path, root: &Path) -> bool {
    let Ok(below) = path.strip_prefix(root) else { return false };
    !below.iter().any(|name| VERSION_CONTROL.iter().any(|it| name == *it))
}

impl Omissions {
    pub(super) fn new(lists: Vec<DenyList>) -> Self {
        let matcher =
            |list: &DenyList| deny_matcher(&list.globs, &path_from_bytes(&list.root)).ok();
        Self { matchers: lists.iter().filter_map(matcher).collect(), lists }
    }

    /// With the globs of `policy` in the place of those that were given for its root, or below it.
    pub(super) fn rebuilt_under(&self, policy: &Policy) -> Self {
        let mut lists = self.lists.clone();
        lists.retain(|list| !path_from_bytes(&list.root).starts_with(policy.root()));
        if !policy.deny_globs.is_empty() {
            let root = policy.root().as_os_str().as_encoded_bytes().to_vec();
            lists.push(DenyList { root, globs: policy.deny_globs.clone() });
        }
        Self::new(lists)
    }

    /// Whether the text of a file is left out. Grams give away much of a short text, so that of a
    /// secret file always is.
    pub(super) fn has_file(&self, dir: &Path, name: &Path) -> bool {
        SecretNames::in_dir(&dir_bytes(dir)).contains(name.as_os_str().as_encoded_bytes())
            || self.matchers.iter().any(|deny| deny.covers(&dir.join(name), false))
    }
}
