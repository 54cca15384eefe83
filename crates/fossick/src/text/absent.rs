//! What the tools say of content that git tracks, but has not put on disk.

use fossick_search::{NotCheckedOut, PathSample};

use super::{counted, list, quoted_path, short_path};

/// How many paths a note names: enough to see a pattern.
const NAMED: usize = 3;

pub(crate) const LFS_POINTER: &str =
    "This is only a Git LFS pointer, not the file's content. `git lfs pull` gets that.";

pub(crate) fn not_checked_out(absent: &NotCheckedOut) -> Vec<String> {
    let mut notes = Vec::new();
    if absent.submodules.count() > 0 {
        notes.push(format!(
            "Not checked out: {}, {}. `git submodule update --init` gets the files.",
            counted(absent.submodules.count(), "submodule"),
            names(&absent.submodules),
        ));
    }
    if absent.sparse.count() > 0 {
        notes.push(format!(
            "Outside git's sparse checkout, and so not on disk: {}. \
             `git sparse-checkout add` gets a directory.",
            names(&absent.sparse),
        ));
    }
    notes
}

/// Why a named path is missing, if `absent`, which is what git has not checked out of it, has anything.
pub(crate) fn why_not_on_disk(absent: &NotCheckedOut) -> Option<String> {
    if let Some((submodule, _)) = absent.submodules.iter().next() {
        let submodule = quoted_path(submodule);
        return Some(format!(
            "the submodule {submodule} is not checked out. `git submodule update --init` gets it"
        ));
    }
    let outside = quoted_path(absent.sparse.iter().next()?.0);
    Some(format!(
        "{outside} is outside git's sparse checkout. `git sparse-checkout add` gets a directory"
    ))
}

pub(super) fn lfs_pointers<const MAX: usize>(pointers: &PathSample<MAX>) -> Option<String> {
    if pointers.count() == 0 {
        return None;
    }
    Some(format!(
        "Only a Git LFS pointer was there to search for {}. `git lfs pull` gets the content.",
        names(pointers),
    ))
}

fn names<const MAX: usize>(paths: &PathSample<MAX>) -> String {
    list(paths.iter().take(NAMED).map(|(path, _)| short_path(path)), paths.count() as usize)
}
