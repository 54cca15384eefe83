//! The few settings of git's that decide what is ignored, from all of its configuration files.
//!
//! The includes are followed here, because gix-config would open them itself, past the policy and
//! with no limit on their size or number.

use std::env;
use std::io;
use std::path::{Path, PathBuf};

use fossick_text::plain_path;
use gix_config::path::interpolate::Context;
use gix_config::{Boolean, File, Source};
use gix_glob::wildmatch::Mode;

use super::{GitDirs, reftable};
use crate::error::is_out_of_descriptors;
use crate::limits::{GIT_CONFIG_FILES, GIT_INCLUDE_DEPTH};
use crate::pattern::glob::{dir_bytes, path_from_bytes};
use crate::policy::{ConfigEntry, Policy};

#[derive(Clone, Debug, Default)]
pub(crate) struct GitSettings {
    pub(crate) excludes_file: Option<ExcludesFile>,
    pub(crate) ignores_case: bool,
    /// Whether git's index holds names in Unicode's composed form, however the file system spells
    /// them (`core.precomposeUnicode`).
    pub(super) composes_names: bool,
    pub(super) uses_sha256: bool,
    pub(super) is_bare: bool,
    /// The main work tree, relative to the git directory (`core.worktree`). Git sets this only if
    /// the git directory is outside the work tree.
    pub(super) work_tree: Option<PathBuf>,
    has_worktree_config: bool,
    /// The configuration files that exist, but could not be read or parsed.
    pub(crate) unusable_files: Vec<PathBuf>,
}

/// The user's global ignore file: `core.excludesFile`, or git's default for it.
#[derive(Clone, Debug)]
pub(crate) struct ExcludesFile {
    /// The ignore file's path, which is absolute or relative to the work tree.
    pub(crate) path: PathBuf,
    /// Whether the repository's own configuration names the ignore file. Whoever can write in the
    /// tree can change such a path.
    pub(crate) is_from_repository: bool,
}

struct Reader<'a> {
    policy: &'a Policy,
    dirs: Option<&'a GitDirs>,
    home: Option<PathBuf>,
    settings: GitSettings,
    is_in_repository: bool,
    files_read: usize,
    remote_urls: Vec<Vec<u8>>,
    /// Whether an `includeIf` has tested the remotes' URLs. A later file may add a remote, so all
    /// the files are then read a second time.
    asked_for_remotes: bool,
}

impl GitSettings {
    /// Reads git's settings for the repository at `dirs`, or with `None`, those that hold outside
    /// any repository.
    pub(crate) fn read(policy: &Policy, dirs: Option<&GitDirs>) -> io::Result<Self> {
        let mut reader = Reader {
            policy,
            dirs,
            home: env::var_os("HOME").map(PathBuf::from).or_else(env::home_dir),
            settings: Self::default(),
            is_in_repository: false,
            files_read: 0,
            remote_urls: Vec::new(),
            asked_for_remotes: false,
        };
        reader.read_all()?;
        if reader.asked_for_remotes {
            reader.read_all()?;
        }
        Ok(reader.settings)
    }
}

impl Reader<'_> {
    /// Reads the system's, the user's and the repository's configuration, and then the
    /// environment's. That is git's order, in which a later value replaces an earlier one.
    fn read_all(&mut self) -> io::Result<()> {
        let user_config = Source::Git.storage_location(&mut |name| env::var_os(name));
        let default_excludes = xdg_dir(self.home.as_deref()).map(|dir| dir.join("git/ignore"));
        self.settings = GitSettings {
            excludes_file: default_excludes
                .map(|path| ExcludesFile { path, is_from_repository: false }),
            ..GitSettings::default()
        };
        (self.is_in_repository, self.files_read) = (false, 0);

        let home_config = Source::User.storage_location(&mut |name| env::var_os(name));
        let mut files = Vec::from_iter([system_config(), user_config, home_config]);
        files.dedup();
        for path in files.iter().flatten() {
            self.read_file(path, 0)?;
        }
        if let Some(dirs) = self.dirs {
            self.is_in_repository = true;
            self.read_file(&dirs.common.join("config"), 0)?;
            if self.settings.has_worktree_config {
                self.read_file(&dirs.own.join("config.worktree"), 0)?;
            }
            self.is_in_repository = false;
        }
        if let Ok(Some(from_environment)) = File::from_env(Default::default()) {
            self.apply(&ConfigEntry::all_in(&from_environment), Path::new(""), 0)?;
        }
        Ok(())
    }

    fn read_file(&mut self, path: &Path, depth: usize) -> io::Result<()> {
        self.files_read += 1;
        if self.files_read > GIT_CONFIG_FILES {
            return Ok(());
        }
        let is_too_much = depth > GIT_INCLUDE_DEPTH || self.files_read == GIT_CONFIG_FILES;
        let text = if self.is_in_repository && depth > 0 {
            self.policy.read_undenied(path)
        } else {
            self.policy.read_ignore_or_git_file(path)
        };
        let entries = match text {
            Ok(text) if !is_too_much => {
                self.policy.ignore_and_git_cache.git_configs.get(text, ConfigEntry::parse_all)
            }
            Err(error) if is_out_of_descriptors(&error) => return Err(error),
            // `GIT_CONFIG_GLOBAL=/dev/null` is the usual way to have no such file.
            Err(error) if is_absent(&error) || path == Path::new("/dev/null") => return Ok(()),
            _ => None,
        };
        match entries {
            Some(entries) => self.apply(&entries, path, depth)?,
            None => self.settings.unusable_files.push(path.to_owned()),
        }
        Ok(())
    }

    fn apply(&mut self, entries: &[ConfigEntry], path: &Path, depth: usize) -> io::Result<()> {
        let (dir, is_from_repository) = (path.parent().unwrap_or(path), self.is_in_repository);
        for entry in entries {
            let settings = &mut self.settings;
            match entry {
                ConfigEntry::IgnoreCase(flag) => settings.ignores_case = *flag,
                ConfigEntry::PrecomposeUnicode(flag) => settings.composes_names = *flag,
                ConfigEntry::Bare(flag) => settings.is_bare = *flag,
                ConfigEntry::Worktree(value) => {
                    settings.work_tree = Some(path_from_bytes(value).into_owned());
                }
                ConfigEntry::ExcludesFile(value) => {
                    self.settings.excludes_file = (self.expand(value, path))
                        .map(|path| ExcludesFile { path, is_from_repository });
                }
                // Git takes extensions only from the repository's own configuration.
                ConfigEntry::WorktreeConfig(_) | ConfigEntry::ObjectFormat(_)
                    if !is_from_repository => {}
                ConfigEntry::WorktreeConfig(flag) => settings.has_worktree_config = *flag,
                ConfigEntry::ObjectFormat(format) => settings.uses_sha256 = format == b"sha256",
                ConfigEntry::RemoteUrl(url) => self.remote_urls.push(url.clone()),
                ConfigEntry::Include { condition, paths } => {
                    if condition.as_ref().is_some_and(|condition| !self.holds(condition, dir)) {
                        continue;
                    }
                    for include in paths {
                        if let Some(include) = self.expand(include, path) {
                            self.read_file(&dir.join(include), depth + 1)?;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether the condition of an `includeIf` holds. `dir` is where the including file is.
    fn holds(&mut self, condition: &[u8], dir: &Path) -> bool {
        if let Some(pattern) = condition.strip_prefix(b"gitdir:") {
            self.git_dir_matches(pattern, dir, Mode::empty())
        } else if let Some(pattern) = condition.strip_prefix(b"gitdir/i:") {
            self.git_dir_matches(pattern, dir, Mode::IGNORE_CASE)
        } else if let Some(pattern) = condition.strip_prefix(b"onbranch:") {
            self.branch().is_some_and(|branch| matches(pattern, &branch, Mode::empty()))
        } else if let Some(pattern) = condition.strip_prefix(b"hasconfig:remote.*.url:") {
            self.asked_for_remotes = true;
            self.remote_urls.iter().any(|url| matches(pattern, url, Mode::empty()))
        } else {
            false
        }
    }

    fn git_dir_matches(&self, pattern: &[u8], dir: &Path, mode: Mode) -> bool {
        let Some(dirs) = self.dirs else { return false };
        let real = |dir: &Path| portable(&dir.canonicalize().unwrap_or_else(|_| dir.to_owned()));
        let pattern = match (pattern, &self.home) {
            ([b'~', b'/', rest @ ..], Some(home)) => [&real(home), rest].concat(),
            ([b'.', b'/', rest @ ..], _) => [&real(dir), rest].concat(),
            ([b'/', ..] | [_, b':', b'/', ..], _) => pattern.to_owned(),
            _ => [b"**/", pattern].concat(),
        };
        // Git also tries the path by which the repository was entered.
        let git_dir = dirs.own.canonicalize().unwrap_or_else(|_| dirs.own.clone());
        let shell_dir = env::var_os("PWD").map(PathBuf::from);
        let mut spellings = vec![git_dir.clone()];
        for start in self.policy.root_spellings().into_iter().chain(shell_dir.as_deref()) {
            if let Ok(real) = start.canonicalize()
                && let Ok(rest) = git_dir.strip_prefix(real)
            {
                spellings.push(start.join(rest));
            }
        }
        spellings
            .iter()
            .map(|it| portable(it))
            .any(|it| matches(&pattern, &it[..it.len() - 1], mode))
    }

    fn branch(&mut self) -> Option<Vec<u8>> {
        let git_dir = &self.dirs?.own;
        let head = self.policy.read_ignore_or_git_file(&git_dir.join("HEAD")).ok()?;
        let branch = head.trim_end().strip_prefix("ref: refs/heads/")?;
        // With reftables, the file is only there for older programs, and holds this impossible name.
        if branch != ".invalid" {
            return Some(branch.into());
        }
        match reftable::head_target(self.policy, git_dir) {
            Ok(target) => Some(target?.strip_prefix(b"refs/heads/")?.to_owned()),
            Err(_) => {
                self.settings.unusable_files.push(git_dir.join("reftable"));
                None
            }
        }
    }

    /// Turns a configuration value into a path, with `~` as the home directory. `None` if the value
    /// is empty or cannot be expanded; the latter marks its file, `source`, as unusable.
    fn expand(&mut self, value: &[u8], source: &Path) -> Option<PathBuf> {
        // Looking up another user's home is not safe in a process with threads.
        let context =
            Context { home_dir: self.home.as_deref(), home_for_user: None, git_install_dir: None };
        let path = gix_config::Path::from(gix_config::AsBStr::as_bstr(value).to_owned());
        let expanded = path.interpolate(context).ok();
        if expanded.is_none() && !value.is_empty() {
            self.settings.unusable_files.push(source.to_owned());
        }
        expanded
    }
}

/// Whether `text` matches the glob of an `includeIf` condition. As in git, a pattern that ends with
/// a `/` stands for all that is below it.
fn matches(pattern: &[u8], text: &[u8], mode: Mode) -> bool {
    let pattern = if pattern.ends_with(b"/") { &[pattern, b"**"].concat() } else { pattern };
    gix_glob::wildmatch(pattern.into(), text.into(), mode | Mode::NO_MATCH_SLASH_LITERAL)
}

/// The real path `dir` as git spells it: with `/` as the separator and at the end, and no Windows
/// `\\?\` prefix.
fn portable(dir: &Path) -> Vec<u8> {
    dir_bytes(&plain_path(dir))
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn xdg_dir(home: Option<&Path>) -> Option<PathBuf> {
    match env::var_os("XDG_CONFIG_HOME") {
        Some(dir) if !dir.is_empty() => Some(dir.into()),
        _ => Some(home?.join(".config")),
    }
}

/// The path of git's system-wide configuration file, unless that is turned off. gix-config is not
/// asked, because it runs git to find the file on Windows.
fn system_config() -> Option<PathBuf> {
    let is_off = env::var_os("GIT_CONFIG_NOSYSTEM")
        .is_some_and(|value| Boolean::try_from(value).is_ok_and(|it| it.0));
    if is_off {
        None
    } else if let Some(path) = env::var_os("GIT_CONFIG_SYSTEM") {
        Some(path.into())
    } else if cfg!(windows) {
        Some(Path::new(&env::var_os("ProgramFiles")?).join("Git/etc/gitconfig"))
    } else {
        Some("/etc/gitconfig".into())
    }
}
