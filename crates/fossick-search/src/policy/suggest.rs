//! Near names for a path that does not exist.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::Policy;
use crate::sys::Kind;

const SUGGESTIONS: usize = 3;
/// A hint is not worth comparing more names than this.
const NAMES_COMPARED: usize = 50_000;

impl Policy {
    /// Paths like `named`, which would resolve to `place`, of which `existing` is the part that does.
    pub(super) fn near_paths(&self, named: &Path, place: &Path, existing: &Path) -> Vec<PathBuf> {
        let Ok(missing) = place.strip_prefix(existing) else { return Vec::new() };
        // Suggestions keep the caller's spelling, so that the policy is asked about both.
        if !named.ends_with(missing) {
            return Vec::new();
        }
        let Some(start) = named.ancestors().nth(missing.components().count()) else {
            return Vec::new();
        };
        let mut found = vec![(0, PathBuf::new())];
        for wanted in missing {
            let mut next = Vec::new();
            for (distance, path) in &found {
                let near = self.near_names(&existing.join(path), &start.join(path), wanted);
                next.extend(
                    near.into_iter().map(|(more, name)| (distance + more, path.join(name))),
                );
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
    let most = if wanted.len() < 6 { 1 } else { 2 };
    if wanted.len().abs_diff(name.len()) <= char::MAX_LEN_UTF8 * most {
        let edits = strsim::osa_distance(wanted, name);
        if edits <= most {
            return Some(edits);
        }
    }
    if stem(wanted) == stem(name) { Some(most + 1) } else { None }
}
