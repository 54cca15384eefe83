//! The ignore files that bear on a directory, in ripgrep's order of precedence.

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Dir, OnIgnored, Visitor, Walk, skip_reason};
use crate::SkipReason;
use crate::cancel::Halt;
use crate::door::{Target, read_rules_text};
use crate::globs::{Name, Rules, Verdict, dir_bytes};
use crate::limits::{IGNORE_FILES, IGNORE_RULES};
use crate::run::Turn;
use crate::sys::{DirHandle, Kind};

/// Strongest first. After them come `info/exclude` and the user's global file.
pub(crate) const IGNORE_FILE_NAMES: [&str; 3] = [".rgignore", ".ignore", ".gitignore"];
const GITIGNORE: usize = 2;
const INFO_EXCLUDE: usize = 3;
const GLOBAL: usize = 4;

/// A larger directory would hold a worker for too long, if all its names were judged at once.
const REMEMBERED_ENTRIES: usize = 8192;

pub(super) type Global = OnceLock<Option<Arc<Rules>>>;

#[derive(Clone, Default)]
pub(crate) struct Ignores {
    /// By rank, and nearest first within a rank.
    layers: Vec<Layer>,
    in_repository: bool,
}

#[derive(Clone)]
struct Layer {
    rules: Arc<Rules>,
    rank: usize,
    /// How much of a directory's path is the path of these rules' own.
    base_len: usize,
}

impl Ignores {
    /// `dir` is absolute, as [`dir_bytes`] spells it.
    #[inline]
    pub(super) fn ignore(&self, dir: &[u8], name: &[u8], is_dir: bool) -> bool {
        if self.layers.is_empty() {
            return false;
        }
        let name = Name::new(name);
        let judge = |layer: &Layer| layer.rules.judge(&dir[layer.base_len..], name, is_dir);
        self.layers.iter().find_map(judge) == Some(Verdict::Ignore)
    }

    /// Whether any entry of `dir` could be ignored. Most directories have none, and a cached one
    /// remembers that for as long as the rules stay the same.
    pub(super) fn bear_on(&self, dir: &Dir) -> bool {
        let Some(seen) = dir.cached.as_ref().filter(|_| dir.listing.len() <= REMEMBERED_ENTRIES)
        else {
            return true;
        };
        let mut rules = DefaultHasher::new();
        self.layers.iter().for_each(|it| (it.rules.fingerprint, it.base_len).hash(&mut rules));
        seen.has_ignored(rules.finish(), || {
            let (listing, is_dir) = (&dir.listing, |at| dir.listing.kind(at) == Kind::Dir);
            (0..listing.len())
                .any(|at| self.ignore(&dir.bytes, listing.name(at).as_encoded_bytes(), is_dir(at)))
        })
    }

    fn add(&mut self, rules: Arc<Rules>, rank: usize, base_len: usize) -> io::Result<()> {
        let in_force: usize = self.layers.iter().map(|layer| layer.rules.weight).sum();
        if in_force + rules.weight > IGNORE_RULES || self.layers.len() >= IGNORE_FILES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if rules.weight > 0 {
            let at = self.layers.partition_point(|layer| layer.rank < rank);
            self.layers.insert(at, Layer { rules, rank, base_len });
        }
        Ok(())
    }
}

fn parse(text: io::Result<String>) -> io::Result<Arc<Rules>> {
    Ok(Arc::new(Rules::parse(&text?, IGNORE_RULES).ok_or(io::ErrorKind::FileTooLarge)?))
}

impl<V: Visitor> Walk<V> {
    /// The rules in force inside `dir`, if the cache can give them with no system call.
    pub(super) fn ignores_at_hand(&self, dir: &Dir) -> Option<Arc<Ignores>> {
        let mut ignores = dir.place.ignores.clone().unwrap_or_default();
        if self.on_ignored == OnIgnored::Disregard || dir.place.is_ignored {
            return Some(ignores);
        }
        for (index, name) in dir.listing.dotted() {
            if name == ".git" || name == ".jj" {
                return None;
            } else if let Some(rank) = IGNORE_FILE_NAMES.iter().position(|it| *it == name) {
                let rules = dir.cached.as_ref()?.unchanged(index)?.rules()?.clone();
                Arc::make_mut(&mut ignores).add(rules, rank, dir.bytes.len()).ok()?;
            }
        }
        Some(ignores)
    }

    /// The rules in force inside `dir`.
    pub(super) fn ignores_in(
        &self,
        dir: &Dir,
        handle: Option<&DirHandle>,
        turn: &Turn<'_, V>,
    ) -> Result<Arc<Ignores>, Halt> {
        let (door, place) = (&self.parts.door, &dir.place);
        if let Some(ignores) = self.ignores_at_hand(dir) {
            return Ok(ignores);
        }
        let find =
            |name: &OsStr| dir.listing.dotted().find(|(_, it)| *it == name).map(|(at, _)| at);
        let kind = |name: &str| find(name.as_ref()).map(|index| dir.listing.kind(index));
        let load = |name: &str| {
            let name = OsStr::new(name);
            let index = find(name).ok_or(io::ErrorKind::NotFound)?;
            if let Some(seen) = &dir.cached {
                let stat = || door.stat(handle?, name).ok();
                let known = seen.unchanged(index).or_else(|| seen.confirm(index, stat()?));
                match known.and_then(|known| known.rules()) {
                    Some(rules) => return Ok(rules.clone()),
                    None => self.parts.cache.wish(&self.parts, seen, index),
                }
            }
            parse(match handle.filter(|_| dir.listing.kind(index) == Kind::File) {
                Some(handle) => door.open_file(handle, &place.real, name).and_then(read_rules_text),
                None => door.read_setting(&place.real.join(name)),
            })
        };
        self.enter(&place.ignores.clone().unwrap_or_default(), &place.real, true, kind, load, turn)
    }

    /// The rules that `target` inherits, and whether they ignore it or a directory above it.
    /// Rules stop applying below what they ignore, so that naming `out` searches all of `out`.
    pub(super) fn ignores_above(
        &self,
        target: &Target,
        turn: &Turn<'_, V>,
    ) -> Result<(Arc<Ignores>, bool), Halt> {
        let door = &self.parts.door;
        let root = door.root_of(&target.real).unwrap_or(&target.real);
        let (mut ignores, mut is_ignored) = (Arc::<Ignores>::default(), false);
        let chain: Vec<_> = target.real.ancestors().collect();
        for (at, pair) in chain.windows(2).enumerate().rev() {
            turn.stop.check()?;
            let (name, dir) = (pair[0].file_name().unwrap_or_default(), pair[1]);
            let handle = match door.open_dir(dir, false) {
                Ok(handle) => Some(handle),
                Err(error) => skip_reason(&error, || target.shown.clone()).map(|_| None)?,
            };
            let kind = |name: &str| Some(handle.as_ref()?.stat(name.as_ref()).ok()?.kind);
            let load = |name: &str| parse(door.read_setting(&dir.join(name)));
            let is_in_root = dir.starts_with(root);
            ignores = self.enter(&ignores, dir, is_in_root, kind, load, turn)?;
            if ignores.ignore(&dir_bytes(dir), name.as_encoded_bytes(), at > 0 || target.is_dir) {
                Arc::make_mut(&mut ignores).layers.clear();
                is_ignored |= is_in_root;
            }
        }
        Ok((ignores, is_ignored))
    }

    /// Adds the ignore files of `dir` to those above it.
    fn enter(
        &self,
        above: &Arc<Ignores>,
        dir: &Path,
        is_in_root: bool,
        kind: impl Fn(&str) -> Option<Kind>,
        load: impl Fn(&str) -> io::Result<Arc<Rules>>,
        turn: &Turn<'_, V>,
    ) -> Result<Arc<Ignores>, Halt> {
        let door = &self.parts.door;
        let (mut ignores, mut found) = (above.clone(), Vec::new());
        let git = kind(".git");
        if git.is_some() || kind(".jj").is_some() {
            let ignores = Arc::make_mut(&mut ignores);
            ignores.in_repository = true;
            ignores.layers.retain(|layer| layer.rank < GITIGNORE);
            found.extend(git.map(|_| (INFO_EXCLUDE, ".git/info/exclude", self.info_exclude(dir))));
            found.extend(self.global_rules()?.map(|rules| (GLOBAL, ".git", Ok(rules))));
        }
        for (rank, name) in IGNORE_FILE_NAMES.into_iter().enumerate() {
            let applies = rank != GITIGNORE || is_in_root || ignores.in_repository;
            if applies && kind(name).is_some_and(|kind| kind != Kind::Dir) {
                found.push((rank, name, load(name)));
            }
        }
        for (rank, name, rules) in found {
            let add = |rules| Arc::make_mut(&mut ignores).add(rules, rank, dir_bytes(dir).len());
            let Err(error) = rules.and_then(add) else { continue };
            let path = dir.join(name);
            let reason = skip_reason(&error, || door.shown(dir))?;
            if reason != SkipReason::Vanished && !door.deny.covers(&path, false) {
                turn.lane()
                    .output
                    .tally()
                    .skipped
                    .add(SkipReason::IgnoreFile, || door.shown(&path));
            }
        }
        Ok(ignores)
    }

    /// In a worktree or a submodule, `.git` is a file that names the real directory.
    fn info_exclude(&self, dir: &Path) -> io::Result<Arc<Rules>> {
        let read = |path: &Path| self.parts.door.read_setting(path);
        let mut git = dir.join(".git");
        if !git.is_dir() {
            let pointer = read(&git)?;
            let own = pointer.lines().next().and_then(|line| line.strip_prefix("gitdir: "));
            git = dir.join(own.ok_or(io::ErrorKind::NotFound)?);
            match read(&git.join("commondir")) {
                Ok(common) => git.push(common.trim_end()),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        parse(read(&git.join("info/exclude")))
    }

    fn global_rules(&self) -> Result<Option<Arc<Rules>>, Halt> {
        if let Some(rules) = self.global_rules.get() {
            return Ok(rules.clone());
        }
        let path = ignore::gitignore::gitconfig_excludes_path().unwrap_or_default();
        let rules = match parse(self.parts.door.read_setting(&path)) {
            Ok(rules) => Some(rules),
            Err(error) => skip_reason(&error, || path).map(|_| None)?,
        };
        Ok(self.global_rules.get_or_init(|| rules).clone())
    }
}
