//! Where a walk starts: at the paths that the caller named, and at the bases of absolute globs.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use fossick_text::shown_path;

use super::Scope;
use super::nested_roots::{NestedRoots, outermost};
use crate::error::{Error, ErrorKind, Hint};
use crate::exec::Stop;
use crate::limits::PATHS;
use crate::pattern::glob::{GlobPattern, Globs, Positions};
use crate::policy::{Policy, Target};

/// A file or a directory where a walk starts.
pub(crate) struct WalkRoot {
    pub(super) target: Target,
    pub(super) kind: RootKind,
    /// The root's place among the call's roots, in the order of the answer.
    pub(super) order: u32,
    /// How far the globs have matched here. `None` if they can match nothing here.
    pub(super) positions: Option<Positions>,
    /// The root is reached through a link that is ignored.
    pub(super) is_ignored: bool,
    pub(super) nested: NestedRoots,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RootKind {
    /// The caller gave the root as a path, so it is searched even if it is ignored.
    Path,
    /// A glob leads to the root. A glob never brings an ignored file back.
    Glob,
}

/// Resolves the paths and the `globs` of `scope`. Gives the roots in the order of the answer.
pub(super) fn find_roots(
    policy: &Policy,
    scope: &Scope,
    mut globs: Vec<GlobPattern>,
    stop: &Stop,
) -> Result<(Vec<WalkRoot>, Globs), Error> {
    if scope.paths.len() > PATHS {
        return Err(Error::too_large("the list of paths", PATHS, "paths"));
    }
    let mut targets = Vec::new();
    for path in &scope.paths {
        stop.check()?;
        targets.push((scope.resolve(policy, path)?, RootKind::Path));
    }
    // Globs that start with `..` are relative to this.
    let first = match targets.first() {
        Some((target, _)) => target.clone(),
        None => scope.resolve(policy, Path::new(""))?,
    };
    for glob in &mut globs {
        stop.check()?;
        let dirs = targets.iter().map(|(target, _)| target).chain([&first]);
        if is_anchored(policy, glob, dirs)? {
            glob.anchor();
        }
    }
    if scope.globs_set_roots || scope.paths.is_empty() {
        targets = roots_of_globs(policy, &first, &mut globs)?;
    }
    for base in globs.iter_mut().filter_map(|glob| glob.base.as_mut()) {
        *base = policy.glob_base(&first.named.join(&base));
    }
    let globs = Globs::new(globs);

    let named: HashSet<_> = targets.iter().map(|(target, _)| target.named.clone()).collect();
    let mut roots = Vec::new();
    for ((target, kind), order) in targets.into_iter().zip(0..) {
        let dir = if target.is_dir() { Some(&*target.named) } else { target.named.parent() };
        let positions = dir
            .and_then(|dir| globs.start(dir, kind == RootKind::Path, |path| named.contains(path)));
        let nested = NestedRoots::default();
        roots.push(WalkRoot { target, kind, order, positions, is_ignored: false, nested });
    }
    if scope.emulation.is_some() {
        return Ok((roots, globs));
    }
    Ok((outermost(roots), globs))
}

/// Whether the `/` that `glob` starts with stands for the searched directory, as it does in rg. It
/// does if the glob is not an absolute path inside the roots, and one of `dirs` has its literal start.
fn is_anchored<'a>(
    policy: &Policy,
    glob: &GlobPattern,
    dirs: impl Iterator<Item = &'a Target>,
) -> Result<bool, Error> {
    let Some(below) = base_if_anchored(policy, glob) else { return Ok(false) };
    if below.as_os_str().is_empty() {
        return Ok(true);
    }
    for dir in dirs.filter(|dir| dir.is_dir()) {
        match policy.resolve(&dir.shown.join(below)) {
            Ok(_) => return Ok(true),
            Err(error) if error.kind() == ErrorKind::Denied && !glob.excludes => return Err(error),
            Err(_) => {}
        }
    }
    Ok(false)
}

/// The literal directory of an absolute glob, taken as relative: `src` for `/src/*.c`. `None` if
/// `/src` is inside the engine's roots.
fn base_if_anchored<'a>(policy: &Policy, glob: &'a GlobPattern) -> Option<&'a Path> {
    let base = glob.base.as_ref()?;
    let mut components = base.components();
    if components.next() != Some(Component::RootDir)
        || policy.root_of(&policy.absolute(base)).is_some()
        || components.clone().any(|it| it == Component::ParentDir)
    {
        return None;
    }
    Some(components.as_path())
}

/// Adds `glob` to the message of the `error` that its literal directory `base` gave, since the
/// caller wrote no such path.
fn naming_glob(error: Error, glob: &GlobPattern, base: &Path, policy: &Policy) -> Error {
    // A denied name appears in no error.
    if error.kind() == ErrorKind::Denied && !policy.is_outside(&policy.absolute(base)) {
        return error;
    }
    let mut message = format!("the glob {:?} selects nothing: ", glob.written);
    if let Some(below) = base_if_anchored(policy, glob) {
        message += &format!("the searched path has no directory {:?}, and ", shown_path(below));
    }
    let named = Error::new(error.kind(), format!("{message}{error}"));
    match error.hint() {
        Some(hint @ Hint::Outside(_)) => named.with_hint(hint.clone()),
        _ => named,
    }
}

/// The directories that hold all that `globs` can match. This also sets the base of each glob.
fn roots_of_globs(
    policy: &Policy,
    dir: &Target,
    globs: &mut [GlobPattern],
) -> Result<Vec<(Target, RootKind)>, Error> {
    if !dir.is_dir() {
        let message =
            format!("{:?} is a file; a glob's path must be a directory", shown_path(&dir.shown));
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    if globs.iter().all(|glob| glob.excludes || glob.base.is_none()) {
        return Ok(vec![(dir.clone(), RootKind::Path)]);
    }
    let mut roots = Vec::new();
    let mut first_missing = None;
    // With several roots, a relative glob must stay relative to `dir`, and not to each root.
    for glob in globs.iter_mut().filter(|glob| !glob.excludes_anywhere()) {
        if glob.excludes {
            glob.base.get_or_insert_with(PathBuf::new);
            continue;
        }
        let (target, kind) = match glob.base.as_ref().map(|base| dir.shown.join(base)) {
            None => (dir.clone(), RootKind::Path),
            Some(base) => match policy.resolve(&base) {
                Ok(target) => (target, RootKind::Glob),
                // The other globs may still have files.
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    first_missing.get_or_insert(naming_glob(error, glob, &base, policy));
                    continue;
                }
                Err(error) => return Err(naming_glob(error, glob, &base, policy)),
            },
        };
        glob.base = Some(target.named.clone());
        roots.push((target, kind));
    }
    if let Some(error) = first_missing
        && roots.is_empty()
    {
        return Err(error);
    }
    roots.sort_by(|(a, _), (b, _)| a.named.cmp(&b.named));
    // The walk of an outer directory follows the other globs down.
    roots.dedup_by(|(inner, _), (outer, _)| inner.named.starts_with(&outer.named));
    Ok(roots)
}
