//! A directory on a walk: where it is, and opening it.
//!
//! It holds no descriptor. A worker opens it again when it needs to, so a call uses at most two
//! for each worker, however deep or wide the tree is.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ignores::Ignores;
use super::{Visitor, Walk, skip_reason};
use crate::cache::{Generation, Opened, Seen};
use crate::cancel::Halt;
use crate::door::{Door, HostGlobs, SecretNames, Target, View};
use crate::git::is_nested_worktree;
use crate::globs::{Positions, dir_bytes};
use crate::run::{Key, Turn};
use crate::sys::{DirHandle, Kind, Listing};
use crate::{Error, SkipReason};

/// A directory that has not been opened, with what it inherits.
pub(crate) struct Place {
    pub(crate) real: PathBuf,
    /// The absolute path by way of the link that led here, if one did. The policy holds for both.
    alias: Option<PathBuf>,
    pub(super) shown: PathBuf,
    pub(super) key: Key,
    pub(super) depth: usize,
    pub(super) positions: Positions,
    pub(super) ignores: Option<Arc<Ignores>>,
    pub(super) is_ignored: bool,
    /// The host's `exclude` globs, but for those that hide a directory which the caller has named.
    exclude: Arc<HostGlobs>,
    /// The caller has named this directory, in a path or at the start of a glob.
    is_named: bool,
    pub(super) parent_generation: Option<Generation>,
}

pub(crate) struct Dir {
    pub(crate) place: Place,
    pub(super) listing: Arc<Listing>,
    pub(super) cached: Option<Seen>,
    /// The real path, as ignore rules see it.
    pub(super) bytes: Vec<u8>,
    pub(super) deny: View,
    pub(super) exclude: View,
    /// It is on a local file system, where a stat is never stuck and a short read is the last.
    pub(crate) is_local: bool,
    /// This stands for one named file: its key and its shown path are the file's own.
    pub(crate) is_one_file: bool,
}

/// A directory with the rules in force inside it.
#[derive(Clone)]
pub(crate) struct Sifting {
    pub(super) dir: Arc<Dir>,
    pub(super) ignores: Arc<Ignores>,
    pub(super) may_hold_ignored: bool,
    /// `None` if secret files are searched.
    pub(super) secrets: Option<SecretNames>,
}

pub(super) fn key_below(key: &[u8], name: &OsStr) -> Key {
    [key, &[0], name.as_encoded_bytes()].concat()
}

/// `Path::join`, with one allocation.
fn join(dir: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(dir.as_os_str().len() + 1 + name.len());
    path.push(dir);
    path.push(name);
    path
}

impl Place {
    pub(super) fn first(
        door: &Door,
        target: Target,
        key: Key,
        positions: Positions,
        ignores: Arc<Ignores>,
        is_ignored: bool,
    ) -> Result<Self, Error> {
        let Target { real, named, shown, .. } = target;
        let mut place = Self {
            exclude: door.exclude.clone(),
            is_named: false,
            alias: (named != real).then_some(named),
            real,
            shown,
            key,
            depth: 0,
            positions,
            ignores: Some(ignores),
            is_ignored,
            parent_generation: None,
        };
        place.mark_as_named()?;
        Ok(place)
    }

    pub(super) fn mark_as_named(&mut self) -> Result<(), Error> {
        self.is_named = true;
        self.exclude = self.exclude.inside(&self.real)?;
        if let Some(alias) = &self.alias {
            self.exclude = self.exclude.inside(alias)?;
        }
        Ok(())
    }
}

impl Dir {
    pub(super) fn new(
        door: &Door,
        place: Place,
        listing: Arc<Listing>,
        cached: Option<Seen>,
    ) -> Self {
        let paths = || [Some(&*place.real), place.alias.as_deref()].into_iter().flatten();
        Self {
            bytes: dir_bytes(&place.real),
            deny: door.deny().view(paths()),
            exclude: place.exclude.view(paths()),
            is_local: cached.is_some(),
            is_one_file: false,
            place,
            listing,
            cached,
        }
    }

    /// Stands for an input that is no file of the tree.
    pub(super) fn for_input(door: &Door, name: PathBuf) -> Self {
        let place = Place {
            real: PathBuf::new(),
            alias: None,
            shown: name,
            key: Key::new(),
            depth: 0,
            positions: Positions::new(),
            ignores: None,
            is_ignored: false,
            exclude: door.exclude.clone(),
            is_named: true,
            parent_generation: None,
        };
        Self { is_one_file: true, ..Self::new(door, place, Arc::default(), None) }
    }

    /// Whether it could be a linked worktree, which has a file for its `.git`.
    pub(super) fn has_git_file(&self) -> bool {
        self.listing
            .dotted()
            .any(|(at, name)| name == ".git" && self.listing.kind(at) == Kind::File)
    }

    /// Lets go of the inherited rules. A result can hold a directory long after it is sifted.
    pub(super) fn share(mut self, in_force: Arc<Ignores>, skips_secrets: bool) -> Sifting {
        self.place.ignores = None;
        Sifting {
            may_hold_ignored: in_force.bear_on(&self),
            ignores: in_force,
            secrets: skips_secrets.then(|| SecretNames::in_dir(&self.bytes)),
            dir: Arc::new(self),
        }
    }

    /// An ignored directory inherits no rules.
    pub(super) fn child(
        &self,
        index: usize,
        positions: Positions,
        ignores: Option<Arc<Ignores>>,
    ) -> Place {
        let (place, name) = (&self.place, self.listing.name(index));
        Place {
            real: join(&place.real, name),
            alias: place.alias.as_ref().map(|alias| join(alias, name)),
            shown: join(&place.shown, name),
            key: self.key(index),
            depth: place.depth + 1,
            positions,
            is_ignored: ignores.is_none(),
            ignores,
            exclude: place.exclude.clone(),
            is_named: false,
            parent_generation: self.cached.as_ref().and_then(Seen::generation),
        }
    }

    pub(crate) fn key(&self, index: usize) -> Key {
        let key = &self.place.key;
        if self.is_one_file { key.clone() } else { key_below(key, self.listing.name(index)) }
    }

    /// Orders two entries by path, even if the walk deferred one of them.
    pub(crate) fn compare(&self, index: u32, other: &Self, other_index: u32) -> Ordering {
        if std::ptr::eq(self, other) {
            return index.cmp(&other_index);
        }
        let (own, theirs) = (&self.place.key[1..], &other.place.key[1..]);
        let shared = own.len().min(theirs.len());
        // Only if one directory's key starts with the other's do the names matter.
        own[..shared]
            .cmp(&theirs[..shared])
            .then_with(|| self.key(index as usize)[1..].cmp(&other.key(other_index as usize)[1..]))
    }

    pub(crate) fn shown(&self, index: usize) -> PathBuf {
        let shown = &self.place.shown;
        if self.is_one_file { shown.clone() } else { join(shown, self.listing.name(index)) }
    }
}

impl<V: Visitor> Walk<V> {
    pub(super) fn open(&self, place: Place, turn: &mut Turn<'_, V>) -> Result<(), Halt> {
        let (door, cache) = (&self.parts.door, &self.parts.cache);
        turn.held.release();
        let (dir, handle) = match cache.unchanged(&place.real, place.parent_generation) {
            Some(seen) => (Dir::new(door, place, seen.listing(), Some(seen)), None),
            None => match cache.open(door, &place.real, place.parent_generation, turn.stop) {
                Ok(Opened { handle, listing, seen, is_local }) => {
                    (Dir { is_local, ..Dir::new(door, place, listing, seen) }, Some(handle))
                }
                Err(error) => return self.pass_over(&place, &error, turn),
            },
        };
        if self.skips_worktrees && !dir.place.is_named && dir.has_git_file() {
            let Place { real, shown, .. } = &dir.place;
            if is_nested_worktree(door, real).map_err(|error| Error::io(shown, &error))? {
                turn.lane().output.tally().skipped.add(SkipReason::Worktree, || shown.clone());
                return Ok(());
            }
        }
        let ignores = self.ignores_in(&dir, handle.as_ref(), turn)?;
        self.hold_and_sift(dir.share(ignores, self.skips_secrets), handle, turn)
    }

    /// Makes a directory of the one file at `place`.
    pub(super) fn open_one(&self, mut place: Place, turn: &mut Turn<'_, V>) -> Result<(), Halt> {
        let door = &self.parts.door;
        let name = place.real.file_name().unwrap_or_default().to_owned();
        place.real.pop();
        turn.held.release();
        let opened = door.open_dir(&place.real, false);
        let (stamp, handle) = match opened.and_then(|handle| Ok((handle.stat(&name)?, handle))) {
            Ok(opened) => opened,
            Err(error) => return self.pass_over(&place, &error, turn),
        };
        let mut listing = Listing::default();
        listing.push(&name, stamp.kind);
        let dir = Dir { is_one_file: true, ..Dir::new(door, place, Arc::new(listing), None) };
        self.hold_and_sift(dir.share(Arc::default(), false), Some(handle), turn)
    }

    fn hold_and_sift(
        &self,
        sifting: Sifting,
        handle: Option<DirHandle>,
        turn: &mut Turn<'_, V>,
    ) -> Result<(), Halt> {
        if let Some(handle) = handle {
            turn.held.hold(sifting.dir.clone(), handle);
        }
        self.sift(&sifting, None, turn)
    }

    fn pass_over(&self, place: &Place, error: &io::Error, turn: &Turn<'_, V>) -> Result<(), Halt> {
        turn.stop.check()?;
        let reason = skip_reason(error, || place.shown.clone())?;
        let is_root = place.shown.as_os_str().is_empty();
        let shown = || if is_root { ".".into() } else { place.shown.clone() };
        turn.lane().output.tally().skipped.add(reason, shown);
        Ok(())
    }
}
