//! From a path as it was given to one that may be opened.
//!
//! A refusal must not tell whether the path exists, so the policy is asked before the file system,
//! and asked again of wherever a missing path would have led.

use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

use fossick_text::{given_path, plain_path, resolve_existing, shown_path, verbatim_path};

use super::Policy;
use super::spellings::other_spellings;
use crate::error::{Error, ErrorKind, Hint};
use crate::limits::PATH_BYTES;
use crate::sys::Kind;

/// A path that exists, and that the policy allows.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    /// The path with every link resolved.
    pub(crate) real: PathBuf,
    /// The path made absolute, with its links left in, apart from those in a root's own path.
    pub(crate) named: PathBuf,
    /// The path as results spell it.
    pub(crate) shown: PathBuf,
    /// What the path leads to, which is never a link.
    pub(crate) kind: Kind,
}

impl Target {
    pub(crate) fn is_dir(&self) -> bool {
        self.kind == Kind::Dir
    }
}

/// The message of a refusal. It leaves the path out, since a denied name appears in no error.
const DENIED: &str = "the host's policy denies that path";
/// The most links in a row that are followed: as many as Linux follows.
const LINK_HOPS: usize = 40;
/// Whether resolving a path can change it with no link in it. On Windows and macOS, `SRC` leads to `src`.
const HAS_OTHER_SPELLINGS: bool = !cfg!(target_os = "linux");

impl Policy {
    /// Resolves a path that a call names, if the policy allows it. If nothing has the name `given`, it
    /// is also tried as a path that an answer showed with escapes, or that a shell or an editor wrote.
    pub(crate) fn resolve(&self, given: &Path) -> Result<Target, Error> {
        let mut error = match self.resolve_exactly(given) {
            Err(error) if !matches!(error.kind(), ErrorKind::Denied | ErrorKind::TooLarge) => error,
            resolved => return resolved,
        };
        for (index, meant) in other_spellings(given).iter().enumerate() {
            match self.resolve_exactly(meant) {
                Err(other) if other.kind() != ErrorKind::Denied => {
                    // Names that start with `@` are common, so that one was likely meant as it is.
                    if index == 0 && !given.as_os_str().as_encoded_bytes().starts_with(b"@") {
                        error = other;
                    }
                }
                resolved => return resolved,
            }
        }
        Err(self.offer_slashes(given).unwrap_or(error))
    }

    /// The error for a path that would exist with `/` for each `\`.
    fn offer_slashes(&self, given: &Path) -> Option<Error> {
        let slashed = given.to_str().filter(|it| it.contains('\\'))?.replace('\\', "/");
        let meant = self.resolve_exactly(slashed.as_ref()).ok()?.shown;
        let message = format!("{given:?} does not exist: the separator is /");
        Some(Error::new(ErrorKind::NotFound, message).with_hint(Hint::NearPaths(vec![meant])))
    }

    /// Resolves a path just as it is written, if the policy allows it.
    pub(crate) fn resolve_exactly(&self, given: &Path) -> Result<Target, Error> {
        if given.as_os_str().len() > PATH_BYTES {
            return Err(Error::too_large("a path", PATH_BYTES, "bytes"));
        }
        let joined = self.joined(given);
        let named = self.absolute(given);
        self.check_globs(given, &named, false)?;
        self.check_detours(given, &joined)?;
        let real = match joined.canonicalize() {
            Ok(real) => real,
            Err(error) => return Err(self.explain(given, &joined, &error)),
        };
        let kind = match real.metadata() {
            Ok(metadata) if metadata.is_dir() => Kind::Dir,
            Ok(metadata) if !metadata.is_file() => Kind::Special,
            // If the stat fails, so will the open, which reports it.
            _ => Kind::File,
        };
        let is_dir = kind == Kind::Dir;
        self.check(given, &named, is_dir)?;
        self.check(given, &real, is_dir)?;
        // After a link, `..` leads somewhere other than it seems to.
        let named =
            if climbs(given) || is_other_spelling(&named, &real) { real.clone() } else { named };
        let shown = if self.confined { self.shown(&named) } else { given.to_owned() };
        Ok(Target { real, named, shown, kind })
    }

    /// `given` made absolute. On Windows it is verbatim, so that `aux.c` and `CON` name no device.
    fn joined(&self, given: &Path) -> PathBuf {
        let root = &self.roots[0].real;
        // A verbatim path is exact as it is.
        if cfg!(windows)
            && let Some(text) = given.to_str().filter(|it| !it.starts_with(r"\\?\"))
        {
            let path = root.join(&*given_path(text, &self.root_spellings()));
            return verbatim_path(&path).into_owned();
        }
        verbatim_path(&root.join(given)).into_owned()
    }

    /// `given` made absolute and tidy. If it reaches a root by another spelling, such as through
    /// macOS's link `/tmp`, it gets the root's own. Links below a root are left as they are.
    pub(crate) fn absolute(&self, given: &Path) -> PathBuf {
        let path = tidy(&self.joined(given));
        if self.root_of(&path).is_some() {
            return path;
        }
        for root in &self.roots {
            if let Ok(rest) = path.strip_prefix(verbatim_path(&root.given)) {
                return tidy(&root.real.join(rest));
            }
        }
        self.respelled(&path).unwrap_or(path)
    }

    /// The literal directory that a glob starts with, spelled as a [`Target`]'s `named` would be.
    pub(crate) fn glob_base(&self, given: &Path) -> PathBuf {
        let path = self.absolute(given);
        if HAS_OTHER_SPELLINGS
            && self.allows(&path, true)
            && self.is_safe_to_look_at(&path)
            && let Ok(real) = path.canonicalize()
            && is_other_spelling(&path, &real)
        {
            return real;
        }
        path
    }

    /// `path`, with its start resolved as far as it takes to arrive in a root.
    fn respelled(&self, path: &Path) -> Option<PathBuf> {
        if !self.confined || !self.is_safe_to_look_at(path) {
            return None;
        }
        let starts: Vec<_> = path.ancestors().collect();
        for start in starts.into_iter().rev() {
            let real = start.canonicalize().ok()?;
            if self.root_of(&real).is_some() {
                return Some(tidy(&real.join(path.strip_prefix(start).ok()?)));
            }
        }
        None
    }

    /// Whether a stat of `path` is harmless. On Windows, a mere look at a share signs in to its
    /// server, and one at a device can act.
    pub(crate) fn is_safe_to_look_at(&self, path: &Path) -> bool {
        let prefix = |path| match Path::components(path).next() {
            Some(Component::Prefix(prefix)) => Some(prefix.kind()),
            _ => None,
        };
        match prefix(path) {
            None | Some(Prefix::Disk(_) | Prefix::VerbatimDisk(_)) => true,
            Some(Prefix::UNC(server, _) | Prefix::VerbatimUNC(server, _)) => {
                self.roots.iter().any(|root| {
                    matches!(prefix(&root.real), Some(Prefix::VerbatimUNC(own, _)) if own.eq_ignore_ascii_case(server))
                })
            }
            Some(_) => false,
        }
    }

    /// `path` as results spell it: relative under the root, and absolute elsewhere.
    pub(crate) fn shown(&self, path: &Path) -> PathBuf {
        if let Ok(rest) = path.strip_prefix(self.root()) {
            return rest.to_owned();
        }
        for root in &self.roots[1..] {
            if let Ok(rest) = path.strip_prefix(&root.real) {
                return tidy(&root.given.join(rest));
            }
        }
        plain_path(path).into_owned()
    }

    fn check(&self, given: &Path, path: &Path, is_dir: bool) -> Result<(), Error> {
        self.check_globs(given, path, is_dir)?;
        if self.is_agent_denied(path, is_dir)? {
            return Err(Error::new(ErrorKind::Denied, DENIED));
        }
        Ok(())
    }

    /// The part of [`check`](Self::check) that needs no look at the file system.
    fn check_globs(&self, given: &Path, path: &Path, is_dir: bool) -> Result<(), Error> {
        if self.allows(path, is_dir) {
            return Ok(());
        }
        if !self.is_outside(path) {
            return Err(Error::new(ErrorKind::Denied, DENIED));
        }
        let roots: Vec<_> =
            self.roots.iter().map(|root| format!("{:?}", shown_path(&root.given))).collect();
        let message = format!(
            "{:?} leads outside the directories that may be read: {}",
            shown_path(given),
            roots.join(", ")
        );
        let error = Error::new(ErrorKind::Denied, message);
        if self.deny().covers(path, is_dir) {
            return Err(error);
        }
        Err(error.with_hint(Hint::Outside(plain_path(path).into())))
    }

    /// Refuses `forbidden/../allowed`, which opens only if `forbidden` exists.
    fn check_detours(&self, given: &Path, joined: &Path) -> Result<(), Error> {
        let mut prefix = PathBuf::new();
        for component in joined.components() {
            if component == Component::ParentDir {
                for place in [self.absolute(&prefix), destination(&prefix, LINK_HOPS).0] {
                    if !self.root_spellings().iter().any(|root| root.starts_with(&place)) {
                        self.check(given, &place, true)?;
                    }
                }
            }
            prefix.push(component);
        }
        Ok(())
    }

    /// The error for a path that does not resolve.
    fn explain(&self, given: &Path, joined: &Path, cause: &io::Error) -> Error {
        let (place, existing) = destination(joined, LINK_HOPS);
        for path in [&place, &self.absolute(given)] {
            for is_dir in [false, true] {
                if let Err(refusal) = self.check(given, path, is_dir) {
                    return refusal;
                }
            }
        }
        if let Some(root) = self.roots.iter().find(|root| place.starts_with(&root.real))
            && !root.is_for_one_call
            && matches!(root.real.try_exists(), Ok(false))
        {
            let message = format!(
                "the root directory {:?} is gone: it was deleted or moved",
                shown_path(&root.given)
            );
            return Error::new(ErrorKind::NotFound, message);
        }
        let error = Error::io(given, cause);
        if error.kind() != ErrorKind::NotFound {
            return error;
        }
        let missing = |cause: &str| {
            Error::new(
                ErrorKind::NotFound,
                format!("{:?} does not exist{cause}", shown_path(given)),
            )
        };
        if given.as_os_str().as_encoded_bytes().contains(&b'*') {
            return missing("").with_hint(Hint::Wildcard);
        }
        if !cfg!(windows) && is_from_windows(given) {
            let hint = Hint::WindowsPath(self.roots[0].given.clone());
            return missing(": it is a Windows path, and this is not Windows").with_hint(hint);
        }
        let (cause, near) = self.likely_cause(&self.absolute(given), &place, &existing);
        let error = missing(&cause);
        if near.is_empty() { error } else { error.with_hint(Hint::NearPaths(near)) }
    }
}

/// Whether `path` starts with a drive or a share, as `C:\a`, `C:/a` and `\\host\a` do.
fn is_from_windows(path: &Path) -> bool {
    match path.as_os_str().as_encoded_bytes() {
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_alphabetic(),
        bytes => bytes.starts_with(br"\\"),
    }
}

/// Whether `named` differs from `real` only in spelling. It then takes that spelling, so that two paths
/// do not give each file twice.
fn is_other_spelling(named: &Path, real: &Path) -> bool {
    HAS_OTHER_SPELLINGS && named != real && !named.ancestors().any(Path::is_symlink)
}

/// Where `path` would lead if it existed, and the part of that which does exist.
fn destination(path: &Path, hops: usize) -> (PathBuf, PathBuf) {
    let Some((existing, missing)) = resolve_existing(path) else {
        return (tidy(path), PathBuf::new());
    };
    let mut rest = missing.components();
    let place = tidy(&existing.join(&rest));
    match rest.next().map(|name| existing.join(name).read_link()) {
        Some(Ok(link)) if hops > 0 => destination(&existing.join(link).join(rest), hops - 1),
        _ => (place, existing),
    }
}

pub(super) fn climbs(path: &Path) -> bool {
    path.components().any(|component| component == Component::ParentDir)
}

/// Removes `.` and `..`, with no look at the file system.
pub(super) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::ParentDir => drop(tidy.pop()),
            // Windows would take the name `C:` alone as a drive, and start again there.
            Component::Normal(name) if cfg!(windows) && tidy.has_root() => {
                tidy.push("");
                tidy.as_mut_os_string().push(name);
            }
            component => tidy.push(component),
        }
    }
    tidy
}
