//! Listing one directory, with its files' sizes and its subdirectories' numbers of files.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fossick_text::{LFS_POINTER_BYTES, is_lfs_pointer_file};

use super::list::{Action, ListWork};
use super::page::Pager;
use super::{Engine, GlobStream};
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, Stop};
use crate::limits::SURVEYED_FILES;
use crate::policy::Policy;
use crate::request::{Glob, Ignored, Sort};
use crate::result::{Directory, DirectoryEntry, End, Placeholder, SkipReason, Skipped};
use crate::select::{FileOpener, Scope, SelectedFile};
use crate::sys::Kind;

impl Engine {
    /// Lists what a walk would meet in the directory `path`, ignored entries included. Denied and
    /// excluded entries are only counted, and `.git` and its like are left out.
    ///
    /// ```
    /// # let engine = fossick_search::Engine::new(env!("CARGO_MANIFEST_DIR"))?;
    /// let listed = engine.list_directory("src".as_ref(), None, None)?;
    /// assert!(listed.entries[0].is_dir && listed.entries[0].files > Some(0));
    /// # Ok::<(), fossick_search::Error>(())
    /// ```
    pub fn list_directory(
        &self,
        path: &Path,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
    ) -> Result<Directory, Error> {
        let token = self.start_clock(timeout, cancel.as_ref());
        let found = self.look_up(path, &token)?;
        if !found.is_dir {
            return Err(Error::new(ErrorKind::InvalidArgument, format!("{path:?} is a file")));
        }
        self.list(&found.path, false, &token)
    }

    /// [`list_directory`](Self::list_directory) for a `dir` that is spelled as results spell it. With
    /// `skips_agent_ignored`, what `.cursorignore` and its like hide is only counted.
    #[doc(hidden)]
    pub fn list(
        &self,
        dir: &Path,
        skips_agent_ignored: bool,
        token: &CancelToken,
    ) -> Result<Directory, Error> {
        let stop = self.new_stop(None, Some(token));
        let scope = Scope::of_entries(dir, skips_agent_ignored);
        let not_checked_out = self.not_checked_out(scope.clone(), stop.for_part());
        let (selected, skipped) = self.select_entries(dir, scope, stop.for_part())?;
        let mut entries =
            self.on_worker(token, move |policy| describe(policy, &selected, &stop))?;
        let not_checked_out = not_checked_out.wait().unwrap_or_default();
        let mut uncounted = Skipped::default();
        if entries.iter().any(|entry| entry.is_dir && !entry.ignored) {
            let mut files = self.survey(dir, skips_agent_ignored, token);
            count_files(&mut entries, dir, &mut files);
            uncounted = files.report().skipped;
        }
        for (paths, placeholder) in [
            (&not_checked_out.submodules, Placeholder::Submodule),
            (uncounted.unlisted_directories(), Placeholder::Unreadable),
        ] {
            for (path, _) in paths.iter() {
                if let Ok(name) = path.strip_prefix(dir)
                    && let Ok(at) = entries.binary_search_by(|entry| entry.name.as_path().cmp(name))
                {
                    (entries[at].placeholder, entries[at].files) = (Some(placeholder), None);
                }
            }
        }
        entries.sort_by_key(|entry| !entry.is_dir);
        Ok(Directory { entries, skipped, uncounted, not_checked_out })
    }

    /// The first 200,000 files under `dir` that are not ignored, in the order of their paths.
    #[doc(hidden)]
    pub fn survey(&self, dir: &Path, skip_agent_ignored: bool, token: &CancelToken) -> GlobStream {
        self.glob_stream(&Glob {
            path: dir.to_owned(),
            sort: Sort::Path,
            ignored: Ignored::Skip,
            skip_agent_ignored,
            limit: Some(SURVEYED_FILES),
            cancel: Some(token.clone()),
            ..Glob::new("**")
        })
    }

    fn select_entries(
        &self,
        dir: &Path,
        scope: Scope,
        stop: Arc<Stop>,
    ) -> Result<(Vec<SelectedFile>, Skipped), Error> {
        let workspace = self.shared().workspace.clone();
        let mut pager = Pager::start(self, stop, move |stop, context| {
            ListWork::set_up(&workspace, scope, Action::List, stop, context)
        });
        let mut selected = Vec::new();
        while let Some(listed) = pager.next_item()? {
            selected.push(listed.file);
        }
        let report = pager.report();
        if report.end != End::Complete {
            return Err(super::job::unfinished(report.end));
        }
        for (reason, kind, why) in [
            (SkipReason::Unreadable, ErrorKind::Unreadable, "the system refuses to open it"),
            (SkipReason::Vanished, ErrorKind::NotFound, "it is gone"),
            (SkipReason::TooLarge, ErrorKind::TooLarge, "it has too many entries"),
        ] {
            if report.skipped.count(reason) > 0 {
                return Err(Error::new(kind, format!("cannot list {dir:?}: {why}")));
            }
        }
        Ok((selected, report.skipped))
    }
}

fn describe(
    policy: &Policy,
    selected: &[SelectedFile],
    stop: &Stop,
) -> Result<Vec<DirectoryEntry>, Error> {
    let mut opener = FileOpener::new(policy);
    let mut entries = Vec::with_capacity(selected.len());
    for entry in selected {
        stop.check_deadline()?;
        let stamp = match opener.stamp(entry) {
            Ok(stamp) => stamp,
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            Err(error) => return Err(Error::io(&entry.shown(), &error)),
        };
        let is_lfs_pointer = stamp.kind == Kind::File
            && LFS_POINTER_BYTES.contains(&stamp.size)
            && opener.open(entry).is_ok_and(|file| is_lfs_pointer_file(&file));
        entries.push(DirectoryEntry {
            name: entry.name().into(),
            is_dir: stamp.kind == Kind::Dir,
            is_link: stamp.kind == Kind::Link,
            ignored: entry.is_ignored,
            size: if stamp.kind == Kind::File { Some(stamp.size) } else { None },
            modified: Some(crate::sys::to_time(stamp.modified)),
            files: None,
            placeholder: if is_lfs_pointer { Some(Placeholder::LfsPointer) } else { None },
        });
    }
    Ok(entries)
}

/// Gives each subdirectory in `entries` its number of `files`. Both lists are of what is under `dir`,
/// in the order of their paths.
fn count_files(entries: &mut [DirectoryEntry], dir: &Path, files: &mut GlobStream) {
    let mut counts = vec![0; entries.len()];
    let mut reached = 0;
    for file in files.by_ref() {
        let Ok(file) = file else { return };
        let Some(name) = file.path.strip_prefix(dir).ok().and_then(|it| it.iter().next()) else {
            continue;
        };
        while entries.get(reached).is_some_and(|entry| entry.name.as_os_str() < name) {
            reached += 1;
        }
        if entries.get(reached).is_some_and(|entry| entry.name == name) {
            counts[reached] += 1;
        }
    }
    let counted = match files.report().end {
        End::Complete => entries.len(),
        End::Limit => reached,
        // An unfinished walk has gaps.
        End::Timeout | End::Cancelled => 0,
    };
    for (entry, count) in entries[..counted].iter_mut().zip(counts) {
        if entry.is_dir && !entry.ignored {
            entry.files = Some(count);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_stops_early_gives_no_number_for_what_it_did_not_finish() {
        let root = tempfile::tempdir().unwrap();
        for dir in ["a", "b", "c"].map(|name| root.path().join(name)) {
            std::fs::create_dir(&dir).unwrap();
            std::fs::write(dir.join("1"), "").unwrap();
            std::fs::write(dir.join("2"), "").unwrap();
        }
        let (engine, dir) = (Engine::new(root.path()).unwrap(), Path::new(""));
        let mut entries = engine.list_directory(dir, None, None).unwrap().entries;
        entries.iter_mut().for_each(|entry| entry.files = None);
        let three = Glob { sort: Sort::Path, limit: Some(3), ..Glob::new("**") };
        count_files(&mut entries, dir, &mut engine.glob_stream(&three));
        assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.files)), [Some(2), None, None]);
    }
}
