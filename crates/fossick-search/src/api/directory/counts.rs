//! How many files each directory below a listed one holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::api::GlobStream;
use crate::result::End;

/// What a walk found below one directory. All paths are relative to that.
#[derive(Default)]
pub(super) struct FileCounts {
    by_dir: HashMap<PathBuf, Count>,
    reach: Reach,
}

#[derive(Clone, Copy, Default)]
struct Count {
    /// The files at any depth.
    files: u64,
    /// The directory's own files.
    own_files: u64,
    /// The subdirectories that have files.
    subdirs: u64,
}

/// Which directories the walk finished.
#[derive(Default)]
enum Reach {
    /// A walk that was stopped has gaps.
    #[default]
    None,
    /// Those that end before this file.
    Before(PathBuf),
    All,
}

impl FileCounts {
    /// Counts `files`, which are below `dir`, in the order of their paths.
    pub(super) fn of(dir: &Path, files: &mut GlobStream) -> Self {
        let mut counts = Self::default();
        let (mut last, mut neighbours) = (PathBuf::new(), 0);
        for file in files.by_ref() {
            let Ok(file) = file else { return counts };
            // The files of one directory come in runs, and a run is added at once.
            if file.path.parent().map(Path::as_os_str) != last.parent().map(Path::as_os_str) {
                counts.add(dir, &last, std::mem::take(&mut neighbours));
            }
            (last, neighbours) = (file.path, neighbours + 1);
        }
        counts.add(dir, &last, neighbours);
        counts.reach = match (files.report().end, last.strip_prefix(dir)) {
            (End::Complete, _) => Reach::All,
            (End::Limit, Ok(last)) => Reach::Before(last.to_owned()),
            _ => Reach::None,
        };
        counts
    }

    /// Adds `files` to the directory that holds `file`, and to those above it.
    fn add(&mut self, dir: &Path, file: &Path, files: u64) {
        let Ok(file) = file.strip_prefix(dir) else { return };
        let (mut own_files, mut is_child_new) = (files, false);
        for holder in file.ancestors().skip(1) {
            let count = self.by_dir.entry(holder.to_owned()).or_default();
            count.subdirs += u64::from(is_child_new);
            is_child_new = count.files == 0;
            count.files += files;
            count.own_files += std::mem::take(&mut own_files);
        }
    }

    /// How many files `dir` holds at any depth, if the walk finished it.
    pub(super) fn files_in(&self, dir: &Path) -> Option<u64> {
        let is_finished = match &self.reach {
            Reach::None => false,
            Reach::Before(last) => dir < last && !last.starts_with(dir),
            Reach::All => true,
        };
        if is_finished { Some(self.count(dir).files) } else { None }
    }

    /// Whether the walk met more than one subdirectory of `dir`, or a file of its own.
    pub(super) fn has_more_than_one_subdir(&self, dir: &Path) -> bool {
        let count = self.count(dir);
        count.own_files > 0 || count.subdirs > 1
    }

    fn count(&self, dir: &Path) -> Count {
        self.by_dir.get(dir).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Glob, Sort};

    #[test]
    fn a_count_that_stops_early_gives_no_number_for_what_it_did_not_finish() {
        let root = tempfile::tempdir().unwrap();
        for dir in ["a", "b", "c"].map(|name| root.path().join(name)) {
            std::fs::create_dir(&dir).unwrap();
            std::fs::write(dir.join("1"), "").unwrap();
            std::fs::write(dir.join("2"), "").unwrap();
        }
        let engine = Engine::new(root.path()).unwrap();
        let three = Glob { sort: Sort::Path, limit: Some(3), ..Glob::new("**") };
        let counts = FileCounts::of(Path::new(""), &mut engine.glob_stream(&three));
        assert_eq!(["a", "b", "c"].map(|dir| counts.files_in(dir.as_ref())), [Some(2), None, None]);
    }
}
