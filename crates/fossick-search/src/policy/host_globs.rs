//! Matching paths against a list of the host's globs, with `ignore`'s gitignore matcher.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, Glob};
use unicode_normalization::UnicodeNormalization;

use super::host_glob::{HostGlob, invalid, without_prefix};
use crate::error::Error;
use crate::limits::IGNORE_RULES;
use crate::pattern::glob::{dir_bytes, path_from_bytes};

/// Stands for any entry of a directory: only a wildcard matches it.
const ANY_NAME: &[u8] = b"\x01";

/// A path matches if it does in any layer.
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
    /// The lines and the paths are compared without case or Unicode form. No file system is asked
    /// whether it cares, since that can differ from one directory to the next.
    is_folded: bool,
}

/// Which paths a layer sees.
#[derive(Clone, Copy, Debug, Hash)]
enum Scope {
    /// Those under the root, relative to it.
    InRoot,
    /// All others, whole.
    OutsideRoot,
    /// Every path, whole.
    Everywhere,
}

/// Matches the names in one directory.
#[derive(Debug, Default)]
pub(crate) struct DirMatcher {
    /// `None` if no layer sees the directory.
    globs: Option<Arc<HostGlobs>>,
    /// Each layer that sees the directory, with the path that it sees.
    dirs: Vec<(usize, Vec<u8>)>,
}

impl HostGlobs {
    /// With `folds`, a glob also holds whatever the case and the Unicode form.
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

    /// A hash of what it matches.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for layer in &self.layers {
            (layer.scope, &layer.lines, layer.is_folded).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Prepares to match the names in a directory that goes by each of `paths`.
    pub(crate) fn for_dir<'a>(
        self: &Arc<Self>,
        paths: impl IntoIterator<Item = &'a Path>,
    ) -> DirMatcher {
        let mut dirs = Vec::new();
        for path in paths {
            for (index, layer) in self.layers.iter().enumerate() {
                if let Some(dir) = layer.spell(&self.root, path) {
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

    /// Whether the absolute `path`, or a directory above it, matches.
    pub(crate) fn covers(&self, path: &Path, is_dir: bool) -> bool {
        self.layers.iter().any(|layer| {
            layer.spell(&self.root, path).is_some_and(|path| layer.covers(&path, is_dir))
        })
    }

    /// The globs that hold inside a directory that the caller has named. Those that would hide all
    /// that is in it are dropped, and the others stay.
    pub(crate) fn inside(self: &Arc<Self>, dir: &Path) -> Result<Arc<Self>, Error> {
        let mut inside = self.clone();
        for (index, layer) in self.layers.iter().enumerate() {
            let Some(spelled) = layer.spell(&self.root, dir) else { continue };
            let is_covered = layer.covers(&spelled, true);
            // Every call starts at the root, so that is not named in spite of `*`.
            let has_exceptions = layer.lines.iter().any(|line| line.starts_with('!'));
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

    /// `path` as this layer sees it, if it does, with a `/` after each component.
    fn spell(&self, root: &Path, path: &Path) -> Option<Vec<u8>> {
        let seen = match (self.scope, path.strip_prefix(root)) {
            (Scope::InRoot, Ok(below)) => below,
            (Scope::OutsideRoot, Err(_)) | (Scope::Everywhere, _) => path,
            _ => return None,
        };
        Some(self.fold(without_prefix(&dir_bytes(seen))).into_owned())
    }

    /// Whether `path`, as [`spell`](Self::spell) gives it, or a directory above it matches.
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

    /// The line by which `name` in `dir` matches.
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

pub(super) fn fold_text(text: &str) -> String {
    text.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}
