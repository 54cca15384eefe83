//! Listing a directory, with its files' sizes and its subdirectories' numbers of files.

mod counts;
mod tree;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fossick_text::{LFS_POINTER_BYTES, is_lfs_pointer_file, shown_path};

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
use counts::FileCounts;
use tree::Tree;

/// What a listing holds.
#[derive(Clone, Copy, Debug)]
pub struct ListOptions {
    /// How many levels of entries, from 1.
    pub depth: usize,
    /// Whether a chain of directories that each hold only the next is one entry, and one level.
    pub joins_chains: bool,
    /// How many entries the caller will look at. Later subdirectories are not gone into.
    pub wanted_entries: usize,
    /// Whether what `.cursorignore` and its like hide is only counted.
    pub skips_agent_ignored: bool,
}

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
            return Err(Error::new(
                ErrorKind::InvalidArgument,
                format!("{:?} is a file", shown_path(path)),
            ));
        }
        let options = ListOptions {
            depth: 1,
            joins_chains: false,
            wanted_entries: usize::MAX,
            skips_agent_ignored: false,
        };
        self.list(&found.path, options, &token)
    }

    /// [`list_directory`](Self::list_directory) for a `dir` that is spelled as results spell it.
    /// Each subdirectory is followed by the entries below it, whose names are relative to `dir`.
    #[doc(hidden)]
    pub fn list(
        &self,
        dir: &Path,
        options: ListOptions,
        token: &CancelToken,
    ) -> Result<Directory, Error> {
        let scope = Scope::of_entries(dir, options.skips_agent_ignored);
        let not_checked_out = self.not_checked_out(scope, self.new_stop(None, Some(token)));
        let (entries, skipped) = self.entries_of(dir, options, token)?;
        let not_checked_out = not_checked_out.wait().unwrap_or_default();
        let (mut counts, mut uncounted) = (FileCounts::default(), Skipped::default());
        if entries.iter().any(|entry| entry.is_dir && !entry.ignored) {
            let mut files = self.survey(dir, options.skips_agent_ignored, token);
            counts = FileCounts::of(dir, &mut files);
            uncounted = files.report().skipped;
        }
        let listed = Directory {
            entries: Vec::new(),
            skipped,
            uncounted,
            not_checked_out,
            has_more: false,
            timed_out: false,
        };
        let mut tree = Tree { engine: self, dir, options, token, counts, listed };
        tree.add(Path::new(""), entries, options.depth.saturating_sub(1))?;
        Ok(tree.listed)
    }

    /// The entries of `dir` itself, in the order of their names, and those that are left out.
    fn entries_of(
        &self,
        dir: &Path,
        options: ListOptions,
        token: &CancelToken,
    ) -> Result<(Vec<DirectoryEntry>, Skipped), Error> {
        let stop = self.new_stop(None, Some(token));
        let scope = Scope::of_entries(dir, options.skips_agent_ignored);
        let (selected, skipped) = self.select_entries(dir, scope, stop.for_part())?;
        let entries = self.on_worker(token, move |policy| describe(policy, &selected, &stop))?;
        Ok((entries, skipped))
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
                return Err(Error::new(kind, format!("cannot list {:?}: {why}", shown_path(dir))));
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
