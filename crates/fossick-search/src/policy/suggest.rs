//! Why a path does not exist, and near names for it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use fossick_text::shown_path;
use unicode_normalization::UnicodeNormalization;

use super::Policy;
use crate::limits::SUGGESTIONS;
use crate::sys::Kind;

/// The most names in one directory that are compared with a missing one. A hint is not worth more.
const NAMES_COMPARED: usize = 50_000;

impl Policy {
    /// Why the path `named` is missing, as the end of a message, and the paths that are spelled much
    /// like it. It would resolve to `place`, of which `existing` is the part that exists.
    pub(super) fn likely_cause(
        &self,
        named: &Path,
        place: &Path,
        existing: &Path,
    ) -> (String, Vec<PathBuf>) {
        let Ok(missing) = place.strip_prefix(existing) else { return Default::default() };
        // Suggestions keep the caller's spelling, so that the policy is asked about both.
        if !named.ends_with(missing) {
            return Default::default();
        }
        let parts = missing.components().count();
        let (Some(start), Some(first)) = (named.ancestors().nth(parts), missing.iter().next())
        else {
            return Default::default();
        };
        if existing.is_file() {
            return (format!(": {:?} is a file", shown_path(&self.shown(start))), Vec::new());
        }
        let mut cause = String::new();
        if parts > 1 {
            cause = format!(
                ": there is no directory {:?}",
                shown_path(&self.shown(&start.join(first)))
            );
        }
        (cause, self.near_paths(start, existing, missing))
    }

    /// The existing paths below `start` that are spelled much like `missing`; failing that, the
    /// directories that are like its first components. `real` is `start` with its links resolved.
    fn near_paths(&self, start: &Path, real: &Path, missing: &Path) -> Vec<PathBuf> {
        let mut found = vec![(0, PathBuf::new())];
        let mut parts = missing.iter().peekable();
        while let Some(wanted) = parts.next() {
            let mut next = Vec::new();
            for (distance, path) in &found {
                let dir = real.join(path);
                for (more, name) in self.near_names(&dir, &start.join(path), wanted) {
                    if parts.peek().is_none() || dir.join(&name).is_dir() {
                        next.push((distance + more, path.join(name)));
                    }
                }
            }
            if next.is_empty() {
                found.retain(|(_, path)| !path.as_os_str().is_empty());
                // Joining "" adds the slash that marks a directory.
                return found.iter().map(|(_, it)| self.shown(&start.join(it)).join("")).collect();
            }
            next.sort();
            next.truncate(SUGGESTIONS);
            found = next;
        }
        found.into_iter().map(|(_, path)| self.shown(&start.join(path))).collect()
    }

    fn near_names(&self, real: &Path, named: &Path, wanted: &OsStr) -> Vec<(usize, PathBuf)> {
        if !self.allows(real, true) {
            return Vec::new();
        }
        let listing = self.open_dir(real, true).and_then(|dir| dir.list(&|| false));
        let (listing, wanted) = (listing.unwrap_or_default(), plain(wanted));
        let near = (0..listing.len().min(NAMES_COMPARED)).filter_map(|index| {
            let (name, kind) = (listing.name(index), listing.kind(index));
            let distance = distance(&wanted, &plain(name))?;
            let is_allowed = |dir: &Path| self.allows(&dir.join(name), kind == Kind::Dir);
            let leads_inside =
                || real.join(name).canonicalize().is_ok_and(|to| self.allows(&to, to.is_dir()));
            if !is_allowed(real) || !is_allowed(named) || (kind == Kind::Link && !leads_inside()) {
                return None;
            }
            if self.is_agent_ignored(&real.join(name), kind == Kind::Dir) != Ok(false) {
                return None;
            }
            Some((distance, name.into()))
        });
        near.collect()
    }
}

/// A name without its case, its Unicode form or its kind of space.
fn plain(name: &OsStr) -> String {
    let space = |c: char| if c.is_whitespace() { ' ' } else { c };
    name.to_string_lossy().nfkc().map(space).flat_map(char::to_lowercase).collect()
}

/// How far `name` is from `wanted`, if it is a typo away or has another extension.
fn distance(wanted: &str, name: &str) -> Option<usize> {
    let stem = |name| Path::new(name).file_stem();
    let most = match wanted.chars().count() {
        // Any name of one letter is one edit from any other.
        0..=1 => 0,
        2..=5 => 1,
        _ => 2,
    };
    if wanted.len().abs_diff(name.len()) <= char::MAX_LEN_UTF8 * most {
        let edits = strsim::osa_distance(wanted, name);
        if edits <= most {
            return Some(edits);
        }
    }
    if stem(wanted) == stem(name) { Some(most + 1) } else { None }
}
