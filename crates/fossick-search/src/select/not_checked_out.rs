//! A walk that selects no file, but finds what git tracks and has not checked out: submodules, and
//! paths outside a sparse checkout.
//!
//! It goes only where git's index says that something may be absent, so in most repositories it
//! lists one directory.

use super::dir::DirFilter;
use super::entries::EntryFilter;
use super::entry::ListedEntry;
use super::nested_roots::NestedRoots;
use crate::error::Error;
use crate::git::OptionalPath;
use crate::pattern::glob::path_from_bytes;
use crate::sys::Kind;

/// How far below a directory that is in no repository to look for one, as in `owner/project`.
const LEVELS_TO_A_REPOSITORY: usize = 2;
/// The most paths of an absent directory that the globs are tried on. A directory with more counts
/// as selected.
const TRIED_PATHS: usize = 10_000;

impl EntryFilter<'_, '_> {
    pub(super) fn find_not_checked_out(&mut self, filter: &DirFilter) -> Result<(), Error> {
        let (walker, listing) = (self.walker, &filter.dir.listing);
        let Some((repository, base_len)) = &filter.rules.ignores.repository else {
            return self.find_repositories(filter);
        };
        let workspace = &walker.workspace;
        let Ok(tracked) = repository.tracked(&workspace.policy, &workspace.git_indexes) else {
            return Ok(());
        };
        let dir = &filter.path_bytes[*base_len..];
        let same_entry = |a: &OptionalPath, b: &OptionalPath| entry_of(a, dir) == entry_of(b, dir);
        for paths in tracked.optional_paths_in(dir).chunk_by(same_entry) {
            walker.stop.check()?;
            let entry = entry_of(&paths[0], dir);
            let (name, is_dir) = (entry.strip_suffix(b"/").unwrap_or(entry), entry.ends_with(b"/"));
            let os_name = path_from_bytes(name);
            let is_absent = match listing.find(os_name.as_os_str()) {
                // Git leaves an empty directory in the place of a submodule.
                _ if name.is_empty() => listing.len() == 0,
                Some(index) if listing.kind(index) == Kind::Dir => {
                    self.filter_entry(
                        &ListedEntry::new(filter, index),
                        &mut NestedRoots::default(),
                    )?;
                    false
                }
                Some(_) => false,
                None => {
                    self.would_reach(filter, name, is_dir) && self.selects_any(filter, paths, dir)
                }
            };
            if is_absent {
                let shown = filter.dir.location.shown.join(os_name);
                let shown = if is_dir { shown.join("") } else { shown };
                let found = &mut self.selection.counts().skipped().not_checked_out;
                if paths.iter().all(|path| path.is_submodule) {
                    found.submodules.add(shown, false);
                } else {
                    found.sparse.add(shown, false);
                }
            }
        }
        Ok(())
    }

    fn find_repositories(&mut self, filter: &DirFilter) -> Result<(), Error> {
        let listing = &filter.dir.listing;
        if filter.rules.depth >= LEVELS_TO_A_REPOSITORY {
            return Ok(());
        }
        self.walker.count_entries(listing.len())?;
        for index in (0..listing.len()).filter(|&index| listing.kind(index) == Kind::Dir) {
            self.walker.stop.check()?;
            self.filter_entry(&ListedEntry::new(filter, index), &mut NestedRoots::default())?;
        }
        Ok(())
    }

    /// Whether the policy would let a walk meet `name`, if it were there.
    fn would_reach(&self, filter: &DirFilter, name: &[u8], is_dir: bool) -> bool {
        let is_passed_over = filter.deny.matches(name, is_dir)
            || filter.exclude.matches(name, is_dir)
            || filter.agent_rules.hides(name, is_dir)
            || (self.walker.scope.skips_hidden && name.starts_with(b"."));
        !is_passed_over
    }

    fn selects_any(&self, filter: &DirFilter, paths: &[OptionalPath], dir: &[u8]) -> bool {
        paths.len() > TRIED_PATHS
            || paths.iter().any(|optional| self.selects_path(filter, &optional.path[dir.len()..]))
    }

    /// Whether the globs and types select `path`, which is relative to the directory. One that ends
    /// with a `/` is a directory of unknown contents, and is selected if it could hold a match.
    fn selects_path(&self, filter: &DirFilter, path: &[u8]) -> bool {
        let mut positions = filter.rules.positions.clone();
        for part in path.split_inclusive(|&byte| byte == b'/') {
            let Some(dir) = part.strip_suffix(b"/") else {
                return self.walker.names.selects(&positions, path_from_bytes(part).as_os_str());
            };
            let Some(inside) = self.walker.names.globs.enter(&positions, dir) else { return false };
            positions = inside;
        }
        true
    }
}

/// The name of the entry of `dir` that holds the path `optional`, with a `/` if it is a directory.
/// Empty for `dir` itself.
fn entry_of<'a>(optional: &'a OptionalPath, dir: &[u8]) -> &'a [u8] {
    optional.path[dir.len()..].split_inclusive(|&byte| byte == b'/').next().unwrap_or_default()
}
