//! Finding and reading the files that ignore rules come from.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::ignores::{IGNORE_FILE_NAMES, Ignores, Ignoring, Source};
use super::{Dir, OnIgnored, Visitor, Walk, skip_reason};
use crate::SkipReason;
use crate::cancel::Halt;
use crate::door::{Target, read_rules_text};
use crate::git::{ExcludesFile, GitDirs, Repository, Settings};
use crate::globs::{Rules, dir_bytes};
use crate::limits::IGNORE_RULES;
use crate::result::Skipped;
use crate::run::Turn;
use crate::sys::{DirHandle, Kind};

/// What becomes of an entry once git's index has been asked too.
pub(super) enum Tracking {
    Tracked,
    Untracked,
    /// The index cannot be used, so the rules stand. This holds the report of that.
    Unknown(Box<Skipped>),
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
            }
            if let Some((_, source)) = IGNORE_FILE_NAMES.iter().find(|(it, _)| *it == name) {
                let rules = dir.cached.as_ref()?.unchanged(index)?.rules()?.clone();
                Arc::make_mut(&mut ignores).add(rules, *source, dir.bytes.len()).ok()?;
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
        let kind = |name: &str| dir.listing.find(name.as_ref()).map(|at| dir.listing.kind(at));
        let load = |name: &str| {
            let name = OsStr::new(name);
            let index = dir.listing.find(name).ok_or(io::ErrorKind::NotFound)?;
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
    ///
    /// Rules stop applying below what they ignore, so that naming `out` searches all of `out`.
    /// Without `lifts_all`, a directory that holds tracked files keeps them apart from the others.
    pub(super) fn ignores_above(
        &self,
        target: &Target,
        lifts_all: bool,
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

            let (dir, name) = (dir_bytes(dir), name.as_encoded_bytes());
            let is_dir = at > 0 || target.is_dir;
            match ignores.judge(&dir, name, is_dir) {
                Ignoring::Kept => continue,
                Ignoring::UnlessTracked if is_in_root && !lifts_all => {
                    match self.tracking(&ignores, &dir, name, is_dir)? {
                        Tracking::Tracked => {
                            ignores = ignores.for_tracked_only();
                            continue;
                        }
                        Tracking::Unknown(report) => {
                            turn.lane().output.tally().skipped.append(*report)
                        }
                        Tracking::Untracked => {}
                    }
                }
                _ => {}
            }
            Arc::make_mut(&mut ignores).lift();
            is_ignored |= is_in_root;
        }
        Ok((ignores, is_ignored))
    }

    /// Whether git tracks the file `name` in `dir`, or anything in the directory of that name.
    #[cold]
    pub(super) fn tracking(
        &self,
        ignores: &Ignores,
        dir: &[u8],
        name: &[u8],
        is_dir: bool,
    ) -> Result<Tracking, Halt> {
        let Some((repository, base_len)) = &ignores.repository else {
            return Ok(Tracking::Untracked);
        };
        match repository.tracked(&self.parts.door, &self.parts.git_indexes) {
            Ok(tracked) if tracked.contains([&dir[*base_len..], name].concat(), is_dir) => {
                Ok(Tracking::Tracked)
            }
            Ok(_) => Ok(Tracking::Untracked),
            Err(error) => {
                let mut report = Box::default();
                self.report_unusable(&repository.index_path(), error, &mut report)?;
                Ok(Tracking::Unknown(report))
            }
        }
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
        let (mut ignores, mut report) = (above.clone(), Skipped::default());
        let has_git = kind(".git").is_some();
        if has_git || kind(".jj").is_some() {
            self.enter_repository(Arc::make_mut(&mut ignores), dir, has_git, &mut report)?;
        }
        for (name, source) in IGNORE_FILE_NAMES {
            let applies = source != Source::GitIgnore || is_in_root || ignores.in_repository;
            if applies && kind(name).is_some_and(|kind| kind != Kind::Dir) {
                let ignores = Arc::make_mut(&mut ignores);
                let added = load(name).and_then(|it| ignores.add(it, source, dir_bytes(dir).len()));
                if let Err(error) = added {
                    self.report_unusable(&dir.join(name), &error, &mut report)?;
                }
            }
        }
        if report != Skipped::default() {
            turn.lane().output.tally().skipped.append(report);
        }
        Ok(ignores)
    }

    /// Reads the configuration and the rules of the repository whose work tree is `dir`.
    fn enter_repository(
        &self,
        ignores: &mut Ignores,
        dir: &Path,
        has_git: bool,
        report: &mut Skipped,
    ) -> Result<(), Halt> {
        let (door, base_len) = (&self.parts.door, dir_bytes(dir).len());
        ignores.start_repository();
        let mut dirs = None;
        if has_git {
            match GitDirs::of(door, dir) {
                Ok(found) => dirs = Some(found),
                Err(error) => self.report_unusable(&dir.join(".git"), &error, report)?,
            }
        }
        let settings = Settings::read(door, dirs.as_ref())
            .map_err(|error| crate::Error::io(&door.shown(dir), &error))?;
        for path in &settings.unusable_files {
            self.report_unusable(path, &io::ErrorKind::InvalidData.into(), report)?;
        }
        let mut files = Vec::new();
        if let Some(ExcludesFile { path, is_from_repository }) = &settings.excludes_file
            && path != Path::new("/dev/null")
        {
            let path = dir.join(path);
            let text = if *is_from_repository {
                door.read_undenied(&path)
            } else {
                door.read_setting(&path)
            };
            files.push((path, text, Source::ExcludesFile));
        }
        if let Some(dirs) = dirs {
            let path = dirs.common.join("info/exclude");
            let text = door.read_setting(&path);
            files.push((path, text, Source::InfoExclude));
            ignores.repository = Some((Arc::new(Repository::new(dirs, settings)), base_len));
        }
        for (path, text, source) in files {
            if let Err(error) = parse(text).and_then(|it| ignores.add(it, source, base_len)) {
                self.report_unusable(&path, &error, report)?;
            }
        }
        Ok(())
    }

    /// Notes that the file at `path` could not be used, unless it is absent or must not be named.
    fn report_unusable(
        &self,
        path: &Path,
        error: &io::Error,
        report: &mut Skipped,
    ) -> Result<(), Halt> {
        let door = &self.parts.door;
        let reason = skip_reason(error, Default::default)?;
        let named = door.absolute(path);
        if reason != SkipReason::Vanished && !door.deny().covers(&named, false) {
            report.add_unusable_file(door.shown(&named));
        }
        Ok(())
    }
}
