//! What a git repository adds to the ignore rules: its own rule files, and the files that it tracks.

use std::io;
use std::path::Path;

use super::ignore_files::IgnoreReader;
use super::ignores::{Ignores, RulesOrigin};
use super::{Selection, Workspace};
use crate::error::Error;
use crate::git::{ExcludesFile, GitDirs, GitSettings, Repository, Tracked};
use crate::pattern::glob::dir_bytes;
use crate::request::IgnoreSources;

impl IgnoreReader {
    /// Reads the configuration and the rules of the repository whose work tree is `dir`.
    pub(super) fn enter_repository(
        &self,
        ignores: &mut Ignores,
        dir: &Path,
        has_git: bool,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        if let Some(sources) = self.sources {
            return self.enter_repository_as_rg(ignores, dir, sources, selection);
        }
        let (policy, base_len) = (&self.workspace.policy, dir_bytes(dir).len());
        ignores.start_repository();
        let mut dirs = None;
        if has_git {
            match GitDirs::of(policy, dir) {
                Ok(found) => dirs = Some(found),
                Err(error) => self.report_unusable(&dir.join(".git"), &error, selection)?,
            }
        }
        let settings = GitSettings::read(policy, dirs.as_ref())
            .map_err(|error| Error::io(&policy.shown(dir), &error))?;
        for path in &settings.unusable_files {
            self.report_unusable(path, &io::ErrorKind::InvalidData.into(), selection)?;
        }
        let mut files = Vec::new();
        if let Some(ExcludesFile { path, is_from_repository }) = &settings.excludes_file
            && path != Path::new("/dev/null")
        {
            let path = dir.join(path);
            let text = if *is_from_repository {
                policy.read_undenied(&path)
            } else {
                policy.read_ignore_or_git_file(&path)
            };
            files.push((path, text, RulesOrigin::ExcludesFile));
        }
        if let Some(dirs) = dirs {
            let path = dirs.common.join("info/exclude");
            let text = policy.read_ignore_or_git_file(&path);
            files.push((path, text, RulesOrigin::InfoExclude));
            ignores.set_repository(Repository::new(dirs, settings), base_len);
        }
        for (path, text, source) in files {
            if let Err(error) =
                self.parse_rules(text).and_then(|it| ignores.add(it, source, base_len))
            {
                self.report_unusable(&path, &error, selection)?;
            }
        }
        Ok(())
    }

    /// The same for an emulation. Of git's own files, rg reads only `info/exclude`.
    fn enter_repository_as_rg(
        &self,
        ignores: &mut Ignores,
        dir: &Path,
        sources: IgnoreSources,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        let policy = &self.workspace.policy;
        if !sources.git_anywhere {
            ignores.start_repository();
        }
        if !sources.git_exclude {
            return Ok(());
        }
        let Ok(GitDirs { own, common }) = GitDirs::of(policy, dir) else { return Ok(()) };
        // rg follows a `.git` file only for a linked worktree, and not for a submodule.
        let is_worktree = own != common;
        if own != dir.join(".git") && (!is_worktree || sources.git_anywhere) {
            return Ok(());
        }
        let (path, base_len) = (common.join("info/exclude"), dir_bytes(dir).len());
        let rules = self.parse_rules(policy.read_ignore_or_git_file(&path));
        if let Err(error) = rules.and_then(|it| ignores.add(it, RulesOrigin::InfoExclude, base_len))
        {
            self.report_unusable(&path, &error, selection)?;
        }
        Ok(())
    }

    /// Whether git tracks the file `name` in `dir`, or anything in the directory of that name. If
    /// git's index cannot be used, that is reported, and nothing counts as tracked.
    #[cold]
    pub(super) fn is_tracked(
        &self,
        ignores: &Ignores,
        dir: &[u8],
        name: &[u8],
        is_dir: bool,
        selection: &mut Selection,
    ) -> Result<bool, Error> {
        let Some((repository, base_len)) = &ignores.repository else { return Ok(false) };
        match repository.tracked(&self.workspace.policy, &self.workspace.git_indexes) {
            Ok(tracked) => Ok(tracked.contains([&dir[*base_len..], name].concat(), is_dir)),
            Err(error) => {
                self.report_unusable(&repository.index_path(), error, selection)?;
                Ok(false)
            }
        }
    }
}

/// A hash of the files that the repository of `ignores` tracks.
pub(super) fn tracked_fingerprint(ignores: &Ignores, workspace: &Workspace) -> u64 {
    let Some((repository, _)) = &ignores.repository else { return 0 };
    let tracked = repository.tracked(&workspace.policy, &workspace.git_indexes);
    tracked.map_or(u64::MAX, Tracked::fingerprint)
}
