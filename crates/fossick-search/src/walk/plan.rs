//! Where a walk starts: the paths that the caller named, and the bases of absolute globs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::types::{Types, TypesBuilder};

use super::dir::{Dir, Place, key_below};
use super::{OnIgnored, Task, Visitor, Walk};
use crate::cancel::{Halt, Stop};
use crate::door::{Door, Target};
use crate::engine::Parts;
use crate::globs::{Pattern, Positions, Selector};
use crate::limits::PATHS;
use crate::run::{Key, Piece, Pieces, Turn};
use crate::{Documents, Error, ErrorKind, Ignored, SkipReason};

/// Which files a call covers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) globs: Vec<String>,
    /// The globs say where to look, as in glob, even though there are `paths`.
    pub(crate) globs_lead: bool,
    pub(crate) types: Vec<String>,
    pub(crate) types_not: Vec<String>,
    pub(crate) on_ignored: OnIgnored,
    pub(crate) skips_hidden: bool,
    pub(crate) skips_secrets: bool,
    pub(crate) skips_worktrees: bool,
    pub(crate) documents: Option<Documents>,
}

pub(crate) struct Plan<V: Visitor> {
    pub(super) walk: Walk<V>,
    pub(super) tasks: Pieces<V>,
}

pub(crate) struct Start {
    pub(super) key: Key,
    pub(super) origin: Origin,
    pub(super) positions: Positions,
    pub(super) is_ignored: bool,
}

pub(super) enum Origin {
    /// The caller's `path`: it is searched even if it is ignored.
    Path(Target),
    /// Where a glob begins. A glob never brings an ignored file back.
    Glob(Target),
    /// A link in a glob's literal prefix, as it is shown.
    Link(PathBuf),
}

impl<V: Visitor> Plan<V> {
    pub(crate) fn new(
        parts: Arc<Parts>,
        scope: &Scope,
        visitor: V,
        stop: &Stop,
    ) -> Result<Self, Halt> {
        let door = &parts.door;
        if scope.paths.len() > PATHS {
            return Err(Error::too_large("the list of paths", PATHS, "paths").into());
        }
        door.refresh()?;
        let types = file_types(scope)?;
        let mut patterns = Pattern::parse_all(&scope.globs, &door.root_spellings())?;
        let doubt = patterns.iter().find_map(|pattern| pattern.doubt.clone());
        let root = [PathBuf::new()];
        let mut targets = Vec::new();
        for path in if scope.paths.is_empty() { &root[..] } else { &scope.paths } {
            stop.check()?;
            targets.push((door.resolve(path)?, true));
        }
        let home = targets[0].0.clone();
        if scope.globs_lead || scope.paths.is_empty() {
            targets = glob_starts(door, home.clone(), &mut patterns)?;
        }
        for base in patterns.iter_mut().filter_map(|pattern| pattern.base.as_mut()) {
            *base = door.absolute(&home.named.join(&base));
        }
        let selector = Selector::new(patterns);
        let (keys, grafts) = order(&targets);
        let named: HashSet<_> = targets.iter().map(|(target, _)| target.named.clone()).collect();
        let first_positions = |target: &Target, is_path| {
            let dir = if target.is_dir { &target.named } else { target.named.parent()? };
            selector.start(dir, is_path, |above| named.contains(above))
        };
        let mut tasks = Vec::new();
        for ((target, is_path), key) in targets.into_iter().zip(keys) {
            let Some((key, positions)) = key.zip(first_positions(&target, is_path)) else {
                continue;
            };
            let origin = if is_path { Origin::Path(target) } else { Origin::Glob(target) };
            let start = Start { key: key.clone(), origin, positions, is_ignored: false };
            tasks.push((key, Piece::Task(Task::Start(Box::new(start)))));
        }
        parts.cache.catch_up(door);
        let walk = Walk {
            selector,
            types,
            on_ignored: scope.on_ignored,
            skips_hidden: scope.skips_hidden,
            skips_secrets: scope.skips_secrets,
            skips_worktrees: scope.skips_worktrees,
            documents: scope.documents,
            grafts,
            doubt,
            ..Walk::bare(parts, visitor)
        };
        Ok(Self { walk, tasks })
    }

    /// A plan to visit one input that is no file of the tree, and that results call `name`.
    pub(crate) fn for_input(parts: Arc<Parts>, name: PathBuf, visitor: V) -> Self {
        let input = Arc::new(Dir::for_input(&parts.door, name));
        Self::over(parts, vec![(input, 0)], visitor)
    }

    /// A plan to visit `files`, which an earlier walk found, in their order.
    pub(crate) fn over(parts: Arc<Parts>, files: Vec<(Arc<Dir>, u32)>, visitor: V) -> Self {
        let task = Task::Deal { files: Arc::new(files), from: 0 };
        Self { walk: Walk::bare(parts, visitor), tasks: vec![(Key::new(), Piece::Task(task))] }
    }
}

impl<V: Visitor> Walk<V> {
    fn bare(parts: Arc<Parts>, visitor: V) -> Self {
        Self {
            parts,
            visitor,
            selector: Selector::default(),
            types: None,
            on_ignored: OnIgnored::Disregard,
            skips_hidden: false,
            skips_secrets: false,
            skips_worktrees: false,
            documents: None,
            grafts: Vec::new(),
            doubt: None,
        }
    }

    pub(super) fn start(&self, start: Start, turn: &mut Turn<'_, V>) -> Result<(), Halt> {
        let Start { key, origin, mut positions, mut is_ignored } = start;
        let skip = |reason, path| {
            turn.lane().output.tally().skipped.add(reason, || path);
            Ok(())
        };
        let is_path = matches!(origin, Origin::Path(_));
        let target = match origin {
            Origin::Path(target) | Origin::Glob(target) => target,
            Origin::Link(path) => match self.parts.door.resolve(&path) {
                Ok(target) => match self.past_link(&positions, &target) {
                    Some(inside) => {
                        positions = inside;
                        target
                    }
                    None => return Ok(()),
                },
                Err(error) if error.kind() == ErrorKind::Denied => {
                    return skip(SkipReason::Denied, path);
                }
                Err(_) => return skip(SkipReason::Symlink, path),
            },
        };
        let name = target.named.file_name().unwrap_or_default();
        if !target.is_dir && !self.selects(&positions, name) {
            return Ok(());
        }
        let mut ignores = Arc::default();
        if self.on_ignored != OnIgnored::Disregard && (target.is_dir || !is_path) {
            let lifts_all = is_path && self.on_ignored == OnIgnored::Skip;
            let is_below_ignored;
            (ignores, is_below_ignored) = self.ignores_above(&target, lifts_all, turn)?;
            is_ignored |= is_below_ignored && !lifts_all;
        }
        if is_ignored && self.on_ignored == OnIgnored::Skip {
            return skip(SkipReason::Ignored, target.shown);
        }
        let is_dir = target.is_dir;
        let place = Place::first(&self.parts.door, target, key, positions, ignores, is_ignored)?;
        if is_dir { self.open(place, turn) } else { self.open_one(place, turn) }
    }

    /// The positions inside a linked directory, or beside a linked file.
    fn past_link(&self, positions: &Positions, target: &Target) -> Option<Positions> {
        match target.is_dir {
            true => self.selector.enter(positions, target.named.file_name()?.as_encoded_bytes()),
            false => Some(positions.clone()),
        }
    }
}

/// The directories that hold all that `patterns` can match, and whether each is `home` itself.
fn glob_starts(
    door: &Door,
    home: Target,
    patterns: &mut [Pattern],
) -> Result<Vec<(Target, bool)>, Error> {
    if !home.is_dir {
        let message = format!("{:?} is a file; a glob's path must be a directory", home.shown);
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    if patterns.iter().all(|pattern| pattern.excludes || pattern.base.is_none()) {
        return Ok(vec![(home, true)]);
    }
    let (mut starts, mut missing) = (Vec::new(), None);
    for pattern in patterns.iter_mut().filter(|pattern| !pattern.excludes_anywhere()) {
        let target = match &pattern.base {
            _ if pattern.excludes => None,
            Some(base) => match door.resolve(&home.shown.join(base)) {
                Ok(target) => Some(target),
                // The other globs may still have files.
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    missing.get_or_insert(error);
                    None
                }
                Err(error) => return Err(error),
            },
            None => Some(home.clone()),
        };
        starts.extend(target.clone().map(|target| (target, pattern.base.is_none())));
        pattern.base = target.map(|it| it.named).or(pattern.base.take()).or(Some(PathBuf::new()));
    }
    if let Some(error) = missing
        && starts.is_empty()
    {
        return Err(error);
    }
    starts.sort_by(|(a, _), (b, _)| a.named.cmp(&b.named));
    // The walk of an outer directory follows the other globs down.
    starts.dedup_by(|(inner, _), (outer, _)| inner.named.starts_with(&outer.named));
    Ok(starts)
}

/// A key for each target that is no repeat, and the keys of those that lie inside another.
/// Targets keep the caller's order, but one inside another takes its place in that walk.
fn order(targets: &[(Target, bool)]) -> (Vec<Option<Key>>, Vec<Key>) {
    let mut sorted: Vec<(&Path, usize)> =
        targets.iter().map(|(it, _)| &*it.named).zip(0..).collect();
    sorted.sort();
    sorted.dedup_by_key(|(path, _)| *path);
    let (mut keys, mut grafts) = (vec![None; targets.len()], Vec::new());
    let mut outer: Option<(&Path, Key)> = None;
    for (path, index) in sorted {
        let inside = outer.as_ref().and_then(|(it, key)| Some((path.strip_prefix(it).ok()?, key)));
        keys[index] = Some(match inside {
            Some((rest, key)) => {
                let key = rest.iter().fold(key.clone(), |key, name| key_below(&key, name));
                grafts.push(key.clone());
                key
            }
            // The first byte is raised for what is deferred.
            None => outer.insert((path, (index as u32).to_be_bytes().into())).1.clone(),
        });
    }
    grafts.sort();
    (keys, grafts)
}

fn file_types(scope: &Scope) -> Result<Option<Types>, Error> {
    if scope.types.is_empty() && scope.types_not.is_empty() {
        return Ok(None);
    }
    let mut builder = TypesBuilder::new();
    builder.add_defaults();
    scope.types.iter().fold(&mut builder, |builder, name| builder.select(name));
    scope.types_not.iter().fold(&mut builder, |builder, name| builder.negate(name));
    builder.build().map(Some).map_err(|error| {
        let mut message = error.to_string();
        if let ignore::Error::UnrecognizedFileType(name) = &error {
            let glob = format!("*.{}", name.trim_start_matches(['*', '.']).to_lowercase());
            let known = builder.definitions();
            let near = known
                .iter()
                .filter(|it| it.globs().contains(&glob) || it.name().eq_ignore_ascii_case(name));
            let near: String = near.map(|it| format!("the type {:?}, or ", it.name())).collect();
            message = format!("unknown file type {name:?}; use {near}a glob such as {glob:?}");
        }
        Error::new(ErrorKind::InvalidArgument, message)
    })
}

impl crate::Glob {
    pub(crate) fn scope(&self) -> Scope {
        Scope {
            paths: vec![self.path.clone()],
            globs: self.patterns.clone(),
            globs_lead: true,
            on_ignored: match self.ignored {
                Ignored::Last => OnIgnored::MarkAndDefer,
                Ignored::Mixed => OnIgnored::Mark,
                Ignored::Skip => OnIgnored::Skip,
            },
            skips_hidden: !self.hidden,
            skips_worktrees: self.skip_worktrees,
            ..Scope::default()
        }
    }
}

impl crate::Grep {
    pub(crate) fn scope(&self) -> Scope {
        Scope {
            paths: self.paths.clone(),
            globs: self.globs.clone(),
            types: self.types.clone(),
            types_not: self.types_not.clone(),
            on_ignored: if self.no_ignore { OnIgnored::Disregard } else { OnIgnored::Skip },
            skips_secrets: self.skip_secrets,
            skips_worktrees: self.skip_worktrees,
            documents: self.documents,
            ..Scope::default()
        }
    }
}
