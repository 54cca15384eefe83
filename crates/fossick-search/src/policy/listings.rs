//! The few directories that the policy must list before a call, each listed once.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::host_globs::fold_text;
use crate::error::is_out_of_descriptors;

#[derive(Default)]
pub(super) struct Listings {
    /// The directories listed so far, each with its entries' names and whether they are symbolic
    /// links.
    dirs: HashMap<PathBuf, Vec<(OsString, bool)>>,
    /// Whether a name is also looked for in another case or Unicode form, and not only as it is
    /// written.
    folds_case: bool,
    /// The error, if a directory could not be listed because no file descriptor was free. Symbolic
    /// links may then have been missed.
    pub(super) shortage: Option<io::Error>,
}

impl Listings {
    pub(super) fn folding_case() -> Self {
        Self { folds_case: true, ..Self::default() }
    }

    pub(super) fn links_in(&mut self, dir: &Path) -> Vec<PathBuf> {
        let links = self.list(dir).iter().filter(|(_, is_link)| *is_link);
        links.map(|(name, _)| dir.join(name)).collect()
    }

    /// The entry of `dir` whose name differs from `name` at most in case or Unicode form.
    pub(super) fn find_in_another_case(&mut self, dir: &Path, name: &str) -> Option<OsString> {
        if !self.folds_case || name.contains(['*', '?']) {
            return None;
        }
        let folded = fold_text(name);
        let is_same = |other: &OsString| {
            if other.is_ascii() {
                other.eq_ignore_ascii_case(&folded)
            } else {
                fold_text(&other.to_string_lossy()) == folded
            }
        };
        self.list(dir).iter().map(|(other, _)| other).filter(|other| is_same(other)).min().cloned()
    }

    fn list(&mut self, dir: &Path) -> &[(OsString, bool)] {
        self.dirs.entry(dir.to_owned()).or_insert_with(|| {
            match super::retry_on_emfile(|| dir.read_dir()) {
                Ok(entries) => {
                    let is_link = |entry: &std::fs::DirEntry| {
                        entry.file_type().is_ok_and(|it| it.is_symlink())
                    };
                    entries.flatten().map(|entry| (entry.file_name(), is_link(&entry))).collect()
                }
                Err(error) => {
                    if is_out_of_descriptors(&error) {
                        self.shortage = Some(error);
                    }
                    Vec::new()
                }
            }
        })
    }
}
