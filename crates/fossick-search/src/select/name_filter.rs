//! The caller's globs and file types, which a file must both match.

use std::ffi::OsStr;

use ignore::types::Types;

use crate::pattern::glob::Globs;

/// A call's globs and file types, which choose files by name. Each method takes the `positions`
/// that the globs have reached in the file's directory.
pub(super) struct NameFilter {
    pub(super) globs: Globs,
    pub(super) types: Option<Types>,
}

impl NameFilter {
    /// Whether both the globs and the types select the file `name`.
    #[inline]
    pub(super) fn selects(&self, positions: &[u32], name: &OsStr) -> bool {
        self.globs.selects(positions, name.as_encoded_bytes())
            && self.types.as_ref().is_none_or(|types| !types.matched(name, false).is_ignore())
    }

    /// Whether a glob or a type asks for the extension of `name`, as `*.pdf` does and `*` does not.
    pub(super) fn selects_by_extension(&self, positions: &[u32], name: &OsStr) -> bool {
        self.globs.selects_by_extension(positions, name.as_encoded_bytes())
            || self.types.as_ref().is_some_and(|types| types.matched(name, false).is_whitelist())
    }
}
