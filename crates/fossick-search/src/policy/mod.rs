//! The policy: which paths may be read. Every path is opened here.
//!
//! A named path is resolved first, and the policy is checked on both spellings. What is then
//! opened is the resolved path, with no link followed anywhere in it. So a path that is swapped
//! for a link after the check fails to open, and leads nowhere.

mod agent_ignore;
mod by_characters;
mod deny;
mod git_config;
mod host_glob;
mod host_globs;
mod ignore_and_git_cache;
mod ignore_and_git_files;
mod listings;
mod quoted;
mod resolve;
mod secrets;
mod spellings;
mod suggest;

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::cache::CacheBudget;
use crate::error::{Error, ErrorKind, is_out_of_descriptors};
use crate::request::{AgentIgnore, Config};
use crate::sys::{DirHandle, DirOpener, FileSystem, HookPoint, Kind, Stamp, TestHooks, stat_path};
pub use agent_ignore::AGENT_IGNORE_FILES;
pub(crate) use agent_ignore::{AgentMatcher, AgentRules};
use deny::Deny;
use fossick_text::{plain_path, resolve_existing, shown_path, verbatim_path};
pub(crate) use git_config::ConfigEntry;
use host_glob::HostGlob;
pub(crate) use host_globs::{DirMatcher, HostGlobs};
use ignore_and_git_cache::IgnoreAndGitCache;
pub(crate) use ignore_and_git_files::{REPOSITORY_NAMES, read_rules_text};
use listings::Listings;
pub(crate) use resolve::Target;
pub(crate) use secrets::{SecretNames, is_secret_file, secret_links};
pub use spellings::without_quotes;

/// Decides which paths an engine may read, and opens them.
pub(crate) struct Policy {
    /// The directories that may be read: the engine's root, and then those of `allow`.
    roots: Vec<Root>,
    confined: bool,
    deny: Deny,
    pub(crate) exclude: Arc<HostGlobs>,
    pub(crate) agent_ignore: AgentIgnore,
    pub(crate) root_file_system: FileSystem,
    pub(crate) ignore_and_git_cache: IgnoreAndGitCache,
    pub(crate) hooks: TestHooks,
}

struct Root {
    given: PathBuf,
    real: PathBuf,
    /// `real`, as other programs take it.
    plain: PathBuf,
    /// The root is allowed for one call only. It may be a file, or missing.
    is_for_one_call: bool,
}

impl Root {
    /// No link in `path` is followed. One may have been made while the user was being asked.
    fn for_one_call(path: &Path) -> Self {
        let real = verbatim_path(&resolve::tidy(path)).into_owned();
        let plain = plain_path(&real).into_owned();
        Self { given: plain.clone(), real, plain, is_for_one_call: true }
    }

    fn new(path: &Path) -> Result<Self, Error> {
        let shown = shown_path(path);
        let fail = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => {
                let message = format!("the root directory {shown:?} is gone, or never existed");
                Error::new(ErrorKind::NotFound, message)
            }
            _ => Error::io(path, &error),
        };
        let real = path.canonicalize().map_err(fail)?;
        if !real.is_dir() {
            let message = format!("the root {shown:?} is not a directory");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let given = std::path::absolute(path).map_err(fail)?;
        let plain = plain_path(&real).into_owned();
        let given = if resolve::climbs(&given) { plain.clone() } else { plain_path(&given).into() };
        Ok(Self { given, real, plain, is_for_one_call: false })
    }
}

impl Policy {
    /// The policy of `config`, which also allows the paths `for_one_call`.
    pub(crate) fn new(
        config: &Config,
        for_one_call: &[PathBuf],
        budget: &Arc<CacheBudget>,
        hooks: TestHooks,
    ) -> Result<Self, Error> {
        let mut roots = vec![Root::new(&config.root)?];
        for path in &config.allow {
            roots.push(Root::new(&roots[0].given.join(path))?);
        }
        let lasting_roots = roots.len();
        for path in for_one_call {
            roots.push(Root::for_one_call(&roots[0].real.join(path)));
        }
        let real: Vec<_> = roots.iter().map(|root| root.real.as_path()).collect();
        let mut deny = config.deny.clone();
        deny.extend(glob_for_index_dir(config, &real));
        let deny = Deny::new(&deny, &real, lasting_roots)?;
        let exclude = HostGlob::parse_all(&config.exclude, &real)?;
        let lines: Vec<_> =
            exclude.iter().flat_map(|glob| glob.absolute_lines(&mut Listings::default())).collect();
        let exclude = Arc::new(HostGlobs::new(real[0], &exclude, &lines, false)?);
        let root = retry_on_emfile(|| DirOpener::default().open(|| real[0], real[0], false));
        let root_file_system = root.map(|root| root.file_system()).unwrap_or_default();
        let uses_stamps = config.update_cache && root_file_system.has_exact_stamps;
        let ignore_and_git_cache = IgnoreAndGitCache::new(budget, uses_stamps);
        let (confined, agent_ignore) = (config.confined, config.agent_ignore);
        Ok(Self {
            roots,
            confined,
            deny,
            exclude,
            agent_ignore,
            root_file_system,
            ignore_and_git_cache,
            hooks,
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.roots[0].real
    }

    /// The root, as other programs take it.
    pub(crate) fn plain_root(&self) -> &Path {
        &self.roots[0].plain
    }

    /// Brings the policy up to date with the links that `deny` names. Each call starts with this.
    pub(crate) fn refresh(&self) -> Result<(), Error> {
        self.deny.refresh()
    }

    pub(crate) fn deny(&self) -> Arc<HostGlobs> {
        self.deny.current()
    }

    /// The path of each root, both as the host gave it and with its links resolved.
    pub(crate) fn root_spellings(&self) -> Vec<&Path> {
        self.roots.iter().flat_map(|root| [&*root.given, &*root.plain, &*root.real]).collect()
    }

    /// The root that holds the resolved `path`.
    pub(crate) fn root_of(&self, path: &Path) -> Option<&Path> {
        self.roots.iter().map(|root| root.real.as_path()).find(|root| path.starts_with(root))
    }

    /// Opens a resolved directory that the policy allows, or one above a root for its ignore files.
    pub(crate) fn open_dir(&self, real: &Path, to_list: bool) -> io::Result<DirHandle> {
        self.open_dir_with(&mut DirOpener::default(), real, to_list)
    }

    /// Opens a directory as [`open_dir`](Self::open_dir) does. `dirs` makes that cheaper for many
    /// directories that are near each other.
    pub(crate) fn open_dir_with(
        &self,
        dirs: &mut DirOpener,
        real: &Path,
        to_list: bool,
    ) -> io::Result<DirHandle> {
        retry_on_emfile(|| {
            self.hooks.at(HookPoint::OpenDir, || real.to_owned())?;
            dirs.open(|| self.root_of(real).unwrap_or(real), real, to_list)
        })
    }

    /// Opens `name` in `dir`, whose path is `real`. The caller has checked the name against `deny`.
    #[inline]
    pub(crate) fn open_file(&self, dir: &DirHandle, real: &Path, name: &OsStr) -> io::Result<File> {
        retry_on_emfile(|| {
            self.hooks.at(HookPoint::OpenFile, || real.join(name))?;
            dir.open_file(name)
        })
    }

    #[inline]
    pub(crate) fn stat(&self, dir: &DirHandle, name: &OsStr) -> io::Result<Stamp> {
        dir.stat(name).map(|stamp| self.hooks.stamp(stamp))
    }

    /// Opens a resolved path, if it is a regular file.
    pub(crate) fn open_regular(&self, real: &Path) -> io::Result<File> {
        let (parent, name) =
            real.parent().zip(real.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let dir = self.open_dir(parent, false)?;
        // Merely opening a device can have effects, so look first. Then check what was opened.
        if dir.stat(name)?.kind == Kind::File {
            let file = self.open_file(&dir, parent, name)?;
            if file.metadata()?.is_file() {
                return Ok(file);
            }
        }
        Err(io::ErrorKind::NotSeekable.into())
    }

    pub(crate) fn stamp_of(&self, dir: &DirHandle) -> io::Result<Stamp> {
        dir.stamp().map(|stamp| self.hooks.stamp(stamp))
    }

    /// Whether a stat shows that `path` still leads to what had `stamp`, and that it is unchanged.
    pub(crate) fn has_stamp(&self, path: &Path, stamp: &Stamp) -> bool {
        stat_path(path).is_ok_and(|now| self.hooks.stamp(now) == *stamp)
    }

    /// Whether the resolved `path` is refused for being in no root.
    pub(crate) fn is_outside(&self, path: &Path) -> bool {
        self.confined && self.root_of(path).is_none()
    }

    /// Whether the roots and the `deny` globs allow `path`. It makes no system call.
    pub(crate) fn allows(&self, path: &Path, is_dir: bool) -> bool {
        !self.is_outside(path) && !self.deny().covers(path, is_dir)
    }
}

/// A `deny` glob for the directory of stored indexes, if a call could reach that. A stored index
/// can hold names that another policy allows and this one does not.
pub(crate) fn glob_for_index_dir(
    config: &Config,
    real_roots: &[impl AsRef<Path>],
) -> Option<String> {
    let index_dir = config.index_dir.as_ref().filter(|_| config.confined)?;
    let real = resolved_as_far_as_possible(index_dir)?;
    let is_in_reach = real_roots.iter().any(|root| real.starts_with(root));
    if is_in_reach { Some(host_glob::glob_for(&real)) } else { None }
}

/// Makes `path` absolute, and resolves the links in as much of it as exists.
pub(crate) fn resolved_as_far_as_possible(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let (real, missing) = resolve_existing(&path)?;
    Some(resolve::tidy(&real.join(missing)))
}

/// Calls `open`, and tries again for a moment if file descriptors have run out, since other workers
/// will soon close theirs.
#[inline]
fn retry_on_emfile<T>(mut open: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const TRIES: u32 = 25;
    for _ in 1..TRIES {
        match open() {
            Err(error) if is_out_of_descriptors(&error) => {
                std::thread::sleep(Duration::from_millis(1));
            }
            result => return result,
        }
    }
    open()
}
