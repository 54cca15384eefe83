//! What a git repository adds to the ignore rules: its own rule files, and the files that it tracks.

use std::io;
use std::path::Path;

use super::ignore_files::IgnoreReader;
use super::ignores::{Ignores, RulesOrigin};
use super::{Selection, Workspace};
use crate::error::Error;
use crate::git::{ExcludesFile, GitDirs, GitSettings, Repository, Tracked};
use crate::pattern::glob::dir_bytes;

impl IgnoreReader {
    /// Reads the configuration and the rules of the repository whose work tree is `dir`.
    pub(super) fn enter_repository(
        &self,
        ignores: &mut Ignores,
        dir: &Path,
        has_git: bool,
        selection: &mut Selection,
    ) -> Result<(), Error> {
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
