//! Matching paths against a list of the host's globs, with `ignore`'s gitignore matcher.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_text::without_prefix;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};
use unicode_normalization::UnicodeNormalization;

use super::host_glob::{HostGlob, invalid};
use crate::error::Error;
use crate::limits::IGNORE_RULES;
use crate::pattern::glob::{dir_bytes, path_from_bytes};

/// A file name that only a wildcard matches, to test whether a rule matches every entry of a
/// directory.
const ANY_NAME: &[u8] = b"\x01";

/// The host's `deny` or `exclude` globs, compiled into several gitignore matchers, called layers. A
/// path matches if any layer matches it.
#[derive(Clone, Debug)]
pub(crate) struct HostGlobs {
    root: PathBuf,
    layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
struct Layer {
    scope: Scope,
    lines: Vec<String>,
    matcher: Gitignore,
    /// Whether this matcher disregards case and Unicode form. No file system is asked whether it
    /// cares about those, since that can differ from one directory to the next.
    is_folded: bool,
}

/// Which paths one gitignore matcher of the host's globs is given, and in what form.
#[derive(Clone, Copy, Debug, Hash)]
enum Scope {
    /// The paths under the root, given relative to it.
    InRoot,
    /// The paths outside the root, given as absolute paths.
    OutsideRoot,
    /// Every path, given as an absolute path.
    Everywhere,
}

/// Matches the entries of one directory against the host's globs, by their names.
#[derive(Debug, Default)]
pub(crate) struct DirMatcher {
    /// The host's globs, or `None` if none of them applies to the directory.
    globs: Option<Arc<HostGlobs>>,
    /// For each matcher that applies to the directory: its index in the globs' `layers`, and the
    /// directory's path in the form that it takes.
    dirs: Vec<(usize, Vec<u8>)>,
}

impl HostGlobs {
    /// Compiles `globs`, whose gitignore lines for absolute paths are `absolute_lines`. With
    /// `folds`, a glob also matches in any case and Unicode form.
    pub(super) fn new(
        root: &Path,
        globs: &[HostGlob],
        absolute_lines: &[String],
        folds: bool,
    ) -> Result<Self, Error> {
        let relative: Vec<_> = globs.iter().flat_map(HostGlob::relative_lines).collect();
        let floating = globs.iter().filter(|glob| glob.is_floating);
        let floating: Vec<_> = floating.flat_map(HostGlob::relative_lines).collect();
        let mut layers = Vec::new();
        for (scope, lines) in [
            (Scope::InRoot, &relative[..]),
            (Scope::OutsideRoot, &floating),
            (Scope::Everywhere, absolute_lines),
        ] {
            if lines.iter().all(|line| line.starts_with('!')) {
                continue;
            }
            layers.push(Layer::new(scope, lines.to_vec(), false)?);
            if folds {
                let lines = lines.iter().map(|line| fold_text(line)).collect();
                layers.push(Layer::new(scope, lines, true)?);
            }
        }
        Ok(Self { root: root.to_owned(), layers })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// A hash of the globs, to tell whether they have changed.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for layer in &self.layers {
            (layer.scope, &layer.lines, layer.is_folded).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Makes a matcher for the entries of one directory. `paths` are all the ways to spell that
    /// directory, such as through a link and by its real path.
    pub(crate) fn for_dir<'a>(
        self: &Arc<Self>,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> DirMatcher {
        let mut dirs = Vec::new();
        for path in paths.into_iter().flat_map(with_firmlink) {
            for (index, layer) in self.layers.iter().enumerate() {
                if let Some(dir) = layer.spell(&self.root, &path) {
                    dirs.push((index, dir));
                }
            }
        }
        if dirs.is_empty() {
            DirMatcher::default()
        } else {
            DirMatcher { globs: Some(self.clone()), dirs }
        }
    }

    /// Whether the globs match the absolute `path`, or a directory above it.
    pub(crate) fn covers(&self, path: &Path, is_dir: bool) -> bool {
        for path in with_firmlink(path) {
            for layer in &self.layers {
                if layer.spell(&self.root, &path).is_some_and(|path| layer.covers(&path, is_dir)) {
                    return true;
                }
            }
        }
        false
    }

    /// The globs that still apply inside `dir`, a directory that the caller has named. Globs that
    /// would hide all its entries, such as `dir/**`, are dropped.
    pub(crate) fn inside(self: &Arc<Self>, dir: &Path) -> Result<Arc<Self>, Error> {
        let mut inside = self.clone();
        for (index, layer) in self.layers.iter().enumerate() {
            let Some(spelled) = layer.spell(&self.root, dir) else { continue };
            let is_covered = layer.covers(&spelled, true);
            let has_exceptions = layer.lines.iter().any(|line| line.starts_with('!'));
            // A call starts at the root by default, so the root does not count as named, and a
            // glob such as `*` still holds there.
            if dir == self.root && !is_covered && (spelled.is_empty() || has_exceptions) {
                continue;
            }
            while let Some(rule) = inside.layers[index].rule_for(&spelled, ANY_NAME, true) {
                let last_part = rule.original().trim_end_matches('/').rsplit('/').next();
                let is_any_name =
                    last_part.is_some_and(|part| part.bytes().all(|byte| byte == b'*'));
                if !is_any_name || (rule.is_only_dir() && !is_covered) {
                    break;
                }
                let rule = rule.original().to_owned();
                let mut lines = inside.layers[index].lines.clone();
                let count = lines.len();
                lines.retain(|line| line.trim_end() != rule.trim_end());
                if lines.len() == count {
                    break;
                }
                Arc::make_mut(&mut inside).layers[index] =
                    Layer::new(layer.scope, lines, layer.is_folded)?;
            }
        }
        Ok(inside)
    }
}

impl DirMatcher {
    pub(crate) fn is_empty(&self) -> bool {
        self.globs.is_none()
    }

    #[inline]
    pub(crate) fn matches(&self, name: &[u8], is_dir: bool) -> bool {
        let Some(globs) = &self.globs else { return false };
        self.dirs
            .iter()
            .any(|(layer, dir)| globs.layers[*layer].rule_for(dir, name, is_dir).is_some())
    }
}

impl Layer {
    fn new(scope: Scope, lines: Vec<String>, is_folded: bool) -> Result<Self, Error> {
        if lines.len() > IGNORE_RULES {
            return Err(Error::too_large("the policy", IGNORE_RULES, "globs"));
        }
        let mut builder = GitignoreBuilder::new(".");
        for line in &lines {
            builder.add_line(None, line).map_err(invalid)?;
        }
        Ok(Self { scope, matcher: builder.build().map_err(invalid)?, lines, is_folded })
    }

    /// `path` in the form that this matcher takes, with a `/` after each component. `None` if the
    /// path is outside the matcher's scope.
    fn spell(&self, root: &Path, path: &Path) -> Option<Vec<u8>> {
        let seen = match (self.scope, path.strip_prefix(root)) {
            (Scope::InRoot, Ok(below)) => below,
            (Scope::OutsideRoot, Err(_)) | (Scope::Everywhere, _) => path,
            _ => return None,
        };
        Some(self.fold(without_prefix(&dir_bytes(seen))).into_owned())
    }

    /// Whether this matcher matches `path`, or a directory above it. `path` comes from
    /// [`spell`](Self::spell).
    fn covers(&self, path: &[u8], is_dir: bool) -> bool {
        let mut start = 0;
        for end in memchr::memchr_iter(b'/', path) {
            let is_last = end + 1 == path.len();
            if self.rule_for(&path[..start], &path[start..end], is_dir || !is_last).is_some() {
                return true;
            }
            start = end + 1;
        }
        false
    }

    /// The gitignore rule that matches the entry `name` of `dir`. `None` if there is none, or an
    /// exception lets the entry through.
    fn rule_for(&self, dir: &[u8], name: &[u8], is_dir: bool) -> Option<&Glob> {
        let path = [dir, &self.fold(name)].concat();
        match self.matcher.matched(path_from_bytes(&path), is_dir) {
            Match::Ignore(rule) => Some(rule),
            Match::Whitelist(_) | Match::None => None,
        }
    }

    fn fold<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let is_plain = |byte: &u8| byte.is_ascii() && !byte.is_ascii_uppercase();
        if !self.is_folded || bytes.iter().all(is_plain) {
            return bytes.into();
        }
        fold_text(&String::from_utf8_lossy(bytes)).into_bytes().into()
    }
}

/// `path`, and its usual spelling if it goes through macOS's data volume. `/System/Volumes/Data/Users` is
/// `/Users`, though neither is a symbolic link, so resolving a path keeps them apart.
fn with_firmlink(path: &Path) -> impl Iterator<Item = Cow<'_, Path>> {
    let mut usual = None;
    if cfg!(any(target_vendor = "apple", feature = "portable"))
        && let Ok(below) = path.strip_prefix("/System/Volumes/Data")
    {
        usual = Some(Path::new("/").join(below).into());
    }
    [path.into()].into_iter().chain(usual)
}

pub(super) fn fold_text(text: &str) -> String {
    text.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}
