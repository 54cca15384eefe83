//! A directory on a walk: before it is listed, while its entries are filtered, and afterwards.
//!
//! None of these holds a descriptor. A worker opens a directory again when it needs to, so a call
//! uses only a few for each worker, however deep or wide the tree is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Walker;
use super::emulated_entry::Ancestor;
use super::hiding::Hiding;
use super::ignores::Ignores;
use super::nested_roots::NestedRoots;
use super::sums::DirSums;
use crate::changes::Checkpoint;
use crate::error::Error;
use crate::pattern::glob::{Positions, dir_bytes};
use crate::policy::{AgentMatcher, DirMatcher, HostGlobs, SecretNames, Target};
use crate::sys::{HookPoint, Kind, Listing};
use crate::tree::{ListedDir, Priority, ValidatedDir};

/// The several paths by which a directory, or a file that the caller named, is known.
pub(super) struct Location {
    /// The absolute path, with every link resolved.
    pub(super) real: PathBuf,
    /// The absolute path by way of the link that led here, if one did. The policy holds for this
    /// path too.
    pub(super) alias: Option<PathBuf>,
    /// The path as results spell it.
    pub(super) shown: PathBuf,
    /// Which of the call's starting points this was reached from, counted in the order of the
    /// answer.
    pub(super) root_order: u32,
    sort_key: OnceLock<Vec<u8>>,
}

/// A directory that the walk has yet to list, with what it inherits.
pub(crate) struct PendingDir {
    pub(super) location: Location,
    pub(super) inherited: Inherited,
    /// The inotify watch on the parent directory, if that has one.
    pub(super) parent_watch: Option<Checkpoint>,
    /// The parent directory is not on a local file system.
    pub(super) is_below_remote_dir: bool,
    /// The caller named the directory, in a path or at the start of a glob.
    pub(super) is_named: bool,
    pub(super) nested_roots: NestedRoots,
}

/// The rules and the state that a walk passes from a directory to its subdirectories.
#[derive(Clone)]
pub(super) struct Inherited {
    pub(super) depth: usize,
    pub(super) positions: Positions,
    pub(super) ignores: Arc<Ignores>,
    pub(super) is_ignored: bool,
    /// The host's `exclude` globs, but for those that hide a directory which the caller named.
    pub(super) exclude: Arc<HostGlobs>,
    pub(super) hiding: Hiding,
    /// How much the directory deserves room in the cache. An ignored one deserves the least.
    pub(super) priority: Priority,
    /// The directories that the walk has come through, if it follows links.
    pub(super) ancestors: Option<Arc<Ancestor>>,
}

/// A directory that the walk has listed. Each file that is selected from it keeps a reference to
/// it.
pub(super) struct Dir {
    pub(super) location: Location,
    pub(super) listing: Arc<Listing>,
    pub(super) validated: Option<ValidatedDir>,
    pub(super) is_local: bool,
    /// How much the directory's files deserve room in the cache.
    pub(super) priority: Priority,
}

/// A listed directory, with the rules that its entries must pass.
pub(crate) struct DirFilter {
    pub(super) dir: Arc<Dir>,
    /// The directory's resolved path, as ignore rules see it.
    pub(super) path_bytes: Vec<u8>,
    /// The directory's path as an emulation's globs see it. Empty in any other walk.
    pub(super) path_as_written: Vec<u8>,
    /// What the directory inherited, with the rules of its own ignore files added.
    pub(super) rules: Inherited,
    pub(super) may_have_ignored: bool,
    pub(super) deny: DirMatcher,
    pub(super) exclude: DirMatcher,
    pub(super) agent_rules: AgentMatcher,
    /// The names that make a file in this directory secret. `None` if secret files are searched.
    pub(super) secrets: Option<SecretNames>,
    /// Links with secret names lead to some of the directory's files.
    pub(super) has_linked_secrets: bool,
    /// The counts that earlier searches left for the subdirectories. `None` if none can be kept
    /// here.
    pub(super) sums: Option<DirSums>,
    /// The index of the first entry that has not been filtered yet.
    pub(super) next_entry: usize,
    pub(super) nested_roots: NestedRoots,
}

impl Location {
    pub(super) fn of_root(target: Target, root_order: u32) -> Self {
        let Target { real, named, shown, .. } = target;
        let alias = if named == real { None } else { Some(named) };
        Self::new(real, alias, shown, root_order)
    }

    pub(super) fn new(
        real: PathBuf,
        alias: Option<PathBuf>,
        shown: PathBuf,
        root_order: u32,
    ) -> Self {
        Self { real, alias, shown, root_order, sort_key: OnceLock::new() }
    }

    pub(super) fn child(&self, name: &OsStr) -> Self {
        Self {
            real: join(&self.real, name),
            alias: self.alias.as_ref().map(|alias| join(alias, name)),
            shown: join(&self.shown, name),
            root_order: self.root_order,
            sort_key: OnceLock::new(),
        }
    }

    /// The resolved path, and then the path by way of a link, if there is one.
    pub(super) fn absolute_paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&*self.real).chain(self.alias.as_deref())
    }

    /// The path as bytes that sort in the order of the answer, ignored directories aside. A NUL
    /// follows each component.
    pub(super) fn sort_key(&self) -> &[u8] {
        self.sort_key.get_or_init(|| {
            let mut key = self.root_order.to_be_bytes().to_vec();
            for name in self.alias.as_deref().unwrap_or(&self.real) {
                key.extend_from_slice(name.as_encoded_bytes());
                key.push(0);
            }
            key
        })
    }
}

impl PendingDir {
    pub(super) fn mark_as_named(&mut self) -> Result<(), Error> {
        self.is_named = true;
        for path in self.location.absolute_paths() {
            self.inherited.exclude = self.inherited.exclude.inside(path)?;
        }
        Ok(())
    }
}

impl Dir {
    pub(super) fn new(location: Location, listed: ListedDir, priority: Priority) -> Self {
        let ListedDir { listing, validated, is_local } = listed;
        Self { location, listing, validated, is_local, priority }
    }

    #[inline]
    pub(super) fn priority_of_entry(&self, is_ignored: bool) -> Priority {
        if is_ignored { Priority::Ignored } else { self.priority }
    }

    /// Whether an inotify watch shows that the entry `index` is still as the tree recorded it.
    #[inline]
    pub(super) fn is_watched(&self, index: usize) -> bool {
        self.validated.as_ref().is_some_and(|dir| dir.record_if_watched(index).is_some())
    }

    pub(super) fn shown(&self, index: usize) -> PathBuf {
        join(&self.location.shown, self.listing.name(index))
    }
}

impl DirFilter {
    /// Gathers the rules for the entries of a directory that has just been listed. `ignores` are the
    /// ignore rules in force inside it.
    pub(super) fn new(
        walker: &Walker,
        pending: PendingDir,
        listed: ListedDir,
        ignores: Arc<Ignores>,
    ) -> Self {
        let PendingDir { location, inherited, nested_roots, .. } = pending;
        let _ = walker.workspace.policy.hooks.at(HookPoint::FilterDir, Default::default);
        let path_bytes = dir_bytes(&location.real);
        let mut rules = Inherited { ignores, ..inherited };
        let may_have_ignored = rules.ignores.may_ignore_any(&listed, &path_bytes);
        let priority =
            walker.workspace.indexer.persistence.priority_in(&location.real, rules.priority);
        let dir = Arc::new(Dir::new(location, listed, priority));
        let mut path_as_written = Vec::new();
        if let Some(emulated) = &walker.emulated {
            path_as_written = emulated.dir_as_written(&dir.location.shown);
            if emulated.follows_links {
                let parent = rules.ancestors.take();
                rules.ancestors = Some(Arc::new(Ancestor { dir: dir.clone(), parent }));
            }
        }
        Self {
            path_as_written,
            may_have_ignored,
            deny: walker.deny.for_dir(dir.location.absolute_paths()),
            exclude: rules.exclude.for_dir(dir.location.absolute_paths()),
            agent_rules: rules.hiding.agent_rules.for_dir(&path_bytes),
            secrets: walker.scope.skips_secrets.then(|| secret_names(&dir.location, &path_bytes)),
            has_linked_secrets: rules.hiding.secret_files.in_dir(&dir.location.real).is_some(),
            sums: walker.summing.as_ref().and_then(|summing| summing.sums_in(&dir, &rules)),
            dir,
            rules,
            path_bytes,
            next_entry: 0,
            nested_roots,
        }
    }
}

/// The names that make a file in this directory secret. A link such as `.ssh -> dotfiles/ssh` gives
/// its names to the directory that it leads to.
fn secret_names(location: &Location, real_bytes: &[u8]) -> SecretNames {
    match (SecretNames::in_dir(real_bytes), &location.alias) {
        (SecretNames::Usual, Some(alias)) => SecretNames::in_dir(&dir_bytes(alias)),
        (names, _) => names,
    }
}

/// Whether the directory could be a linked worktree, whose `.git` is a file.
pub(super) fn has_git_file(listing: &Listing) -> bool {
    listing.dotted().any(|(index, name)| name == ".git" && listing.kind(index) == Kind::File)
}

/// Does what `Path::join` does, with one allocation in place of two.
fn join(dir: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(dir.as_os_str().len() + 1 + name.len());
    path.push(dir);
    path.push(name);
    path
}
