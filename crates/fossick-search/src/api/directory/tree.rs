//! The entries of a directory and of its subdirectories, in the order of a listing.

use std::path::Path;

use super::ListOptions;
use super::counts::FileCounts;
use crate::api::Engine;
use crate::error::{Error, ErrorKind};
use crate::exec::CancelToken;
use crate::result::{Directory, DirectoryEntry, Placeholder};

/// A listing that is being filled. The names of its entries are relative to `dir`.
pub(super) struct Tree<'a> {
    pub(super) engine: &'a Engine,
    pub(super) dir: &'a Path,
    pub(super) options: ListOptions,
    pub(super) token: &'a CancelToken,
    pub(super) counts: FileCounts,
    pub(super) listed: Directory,
}

impl Tree<'_> {
    /// Adds the `entries` of the subdirectory `parent`, each followed by `levels_below` levels of
    /// what it holds.
    pub(super) fn add(
        &mut self,
        parent: &Path,
        mut entries: Vec<DirectoryEntry>,
        levels_below: usize,
    ) -> Result<(), Error> {
        entries.sort_by_key(|entry| !entry.is_dir);
        for mut entry in entries {
            entry.name = parent.join(&entry.name);
            if !entry.is_dir || entry.ignored {
                self.listed.entries.push(entry);
                continue;
            }
            let is_wanted = self.listed.entries.len() < self.options.wanted_entries;
            if self.options.joins_chains && is_wanted {
                while let Some(only) = self.only_subdir(&entry.name) {
                    entry = DirectoryEntry { name: entry.name.join(&only.name), ..only };
                }
            }
            entry.placeholder = self.placeholder(&entry.name);
            if entry.placeholder.is_none() {
                entry.files = self.counts.files_in(&entry.name);
            }
            let name = entry.name.clone();
            self.listed.entries.push(entry);
            if levels_below > 0 && is_wanted {
                self.add_subdir(&name, levels_below - 1)?;
            } else if levels_below > 0 {
                self.listed.has_more = true;
            }
        }
        Ok(())
    }

    /// Adds what the latest entry holds, which is the subdirectory `name`.
    fn add_subdir(&mut self, name: &Path, levels_below: usize) -> Result<(), Error> {
        match self.engine.entries_of(&self.dir.join(name), self.options, self.token) {
            Ok((entries, skipped)) => {
                self.listed.skipped.append(skipped);
                self.add(name, entries, levels_below)
            }
            Err(error) if matches!(error.kind(), ErrorKind::Unreadable | ErrorKind::NotFound) => {
                if let Some(entry) = self.listed.entries.last_mut() {
                    (entry.placeholder, entry.files) = (Some(Placeholder::Unreadable), None);
                }
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::Timeout => {
                (self.listed.timed_out, self.options.wanted_entries) = (true, 0);
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    /// The one entry of the subdirectory `name`, if that is a directory to go into.
    fn only_subdir(&self, name: &Path) -> Option<DirectoryEntry> {
        // This spares nearly every directory a listing of its own.
        if self.counts.has_more_than_one_subdir(name) {
            return None;
        }
        let (entries, skipped) =
            self.engine.entries_of(&self.dir.join(name), self.options, self.token).ok()?;
        let [only] = <[_; 1]>::try_from(entries).ok()?;
        let is_alone = skipped.iter().next().is_none();
        if is_alone && only.is_dir && !only.ignored { Some(only) } else { None }
    }

    fn placeholder(&self, name: &Path) -> Option<Placeholder> {
        let Directory { not_checked_out, uncounted, .. } = &self.listed;
        let is_it = |(path, _): (&Path, bool)| path.strip_prefix(self.dir) == Ok(name);
        if uncounted.unlisted_directories().iter().any(is_it) {
            Some(Placeholder::Unreadable)
        } else if not_checked_out.submodules.iter().any(is_it) {
            Some(Placeholder::Submodule)
        } else {
            None
        }
    }
}
