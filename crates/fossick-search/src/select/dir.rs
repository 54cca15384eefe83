//! A directory on a walk: before it is listed, while its entries are filtered, and afterwards.
//!
//! None of these holds a descriptor. A worker opens a directory again when it needs to, so a call
//! uses only a few for each worker, however deep or wide the tree is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Walker;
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

/// The paths of a directory or of a named file.
pub(super) struct Location {
    /// With every link resolved.
    pub(super) real: PathBuf,
    /// The absolute path by way of the link that led here, if one did. The policy holds for both.
    pub(super) alias: Option<PathBuf>,
    /// As results spell it.
    pub(super) shown: PathBuf,
    /// The place of its root among the call's roots.
    pub(super) root_order: u32,
    sort_key: OnceLock<Vec<u8>>,
}

/// A directory that the walk has yet to list, with what it inherits.
pub(crate) struct PendingDir {
    pub(super) location: Location,
    pub(super) inherited: Inherited,
    /// The watch on the directory above it.
    pub(super) parent_watch: Option<Checkpoint>,
    /// The directory above it is not on a local file system.
    pub(super) is_below_remote_dir: bool,
    /// The caller named it, in a path or at the start of a glob.
    pub(super) is_named: bool,
    pub(super) nested_roots: NestedRoots,
}

/// What passes from a directory to its subdirectories.
pub(super) struct Inherited {
    pub(super) depth: usize,
    pub(super) positions: Positions,
    pub(super) ignores: Arc<Ignores>,
    pub(super) is_ignored: bool,
    /// The host's `exclude` globs, but for those that hide a directory which the caller named.
    pub(super) exclude: Arc<HostGlobs>,
    pub(super) hiding: Hiding,
    /// What the cache should make of the directory.
    pub(super) priority: Priority,
}

/// A listed directory. Each file that is selected from it holds it.
pub(super) struct Dir {
    pub(super) location: Location,
    pub(super) listing: Arc<Listing>,
    pub(super) validated: Option<ValidatedDir>,
    pub(super) is_local: bool,
    /// That of its files.
    pub(super) priority: Priority,
}

/// A listed directory, with the rules that its entries must pass.
pub(crate) struct DirFilter {
    pub(super) dir: Arc<Dir>,
    /// The real path, as ignore rules see it.
    pub(super) path_bytes: Vec<u8>,
    /// Its `ignores` include the directory's own.
    pub(super) rules: Inherited,
    pub(super) may_have_ignored: bool,
    pub(super) deny: DirMatcher,
    pub(super) exclude: DirMatcher,
    pub(super) agent_rules: AgentMatcher,
    /// `None` if secret files are searched.
    pub(super) secrets: Option<SecretNames>,
    /// Links with secret names lead to some of its files.
    pub(super) has_linked_secrets: bool,
    /// `None` if its subdirectories can have no sums.
    pub(super) sums: Option<DirSums>,
    /// The first entry that has not been filtered.
    pub(super) next_entry: usize,
    pub(super) nested_roots: NestedRoots,
}

impl Location {
    pub(super) fn of_root(target: Target, root_order: u32) -> Self {
        let Target { real, named, shown, .. } = target;
        let alias = if named == real { None } else { Some(named) };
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

    /// Each absolute path that it goes by.
    pub(super) fn absolute_paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&*self.real).chain(self.alias.as_deref())
    }

    /// Bytes that sort in the order of a walk that defers nothing. A NUL follows each component.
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

    /// Whether a watch shows that a file is as the tree recorded it.
    #[inline]
    pub(super) fn is_watched(&self, index: usize) -> bool {
        self.validated.as_ref().is_some_and(|dir| dir.record_if_watched(index).is_some())
    }

    pub(super) fn shown(&self, index: usize) -> PathBuf {
        join(&self.location.shown, self.listing.name(index))
    }
}

impl DirFilter {
    /// `ignores` are the rules in force inside the directory.
    pub(super) fn new(
        walker: &Walker,
        pending: PendingDir,
        listed: ListedDir,
        ignores: Arc<Ignores>,
    ) -> Self {
        let PendingDir { location, inherited, nested_roots, .. } = pending;
        let _ = walker.workspace.policy.hooks.at(HookPoint::FilterDir, Default::default);
        let path_bytes = dir_bytes(&location.real);
        let rules = Inherited { ignores, ..inherited };
        let may_have_ignored = rules.ignores.may_ignore_any(&listed, &path_bytes);
        let priority =
            walker.workspace.indexer.persistence.priority_in(&location.real, rules.priority);
        let dir = Arc::new(Dir::new(location, listed, priority));
        Self {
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

/// A link such as `.ssh -> dotfiles/ssh` gives its rules to the directory that it leads to.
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

/// `Path::join`, with one allocation.
fn join(dir: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(dir.as_os_str().len() + 1 + name.len());
    path.push(dir);
    path.push(name);
    path
}
