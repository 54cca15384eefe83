//! Globs as models write them: `*.toml,*.ini` or `*.toml *.ini` for two, and `~/src/*.c`.

use std::path::Path;

use fossick_text::{shown_path, split_globs, with_slashes};

use super::arguments::Strings;
use super::help::Help;

/// The longest string that is split into globs. A longer one goes to the engine whole, which
/// refuses it.
const MAX_SPLIT_BYTES: usize = 16 << 10;

/// Which commas outside braces and classes separate globs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Commas {
    All,
    /// Only commas between parts that each have a `*`. In `a,b.txt`, the comma is probably part of
    /// a name.
    BetweenWildcards,
}

/// The engine's globs for an argument, which are relative to `dir`. One string may hold several. A
/// list's items are never split.
pub(super) fn separate(given: Strings, commas: Commas, dir: &Path, help: &Help<'_>) -> Vec<String> {
    let globs = match given {
        Strings::One(glob) => split(glob, commas, dir, help),
        Strings::List(globs) => globs,
    };
    from_home(globs, help)
}

/// Puts the home directory in place of each glob's leading `~`, unless a directory has that name.
fn from_home(mut globs: Vec<String>, help: &Help<'_>) -> Vec<String> {
    let is_from_home = |glob: &str| with_slashes(glob).starts_with("~/");
    if globs.iter().any(|glob| is_from_home(glob))
        && help.missing("./~".as_ref()).is_some()
        && let Some(home) = std::env::home_dir()
    {
        for glob in globs.iter_mut().filter(|glob| is_from_home(glob)) {
            glob.replace_range(..1, shown_path(&home).to_string_lossy().trim_end_matches('/'));
        }
    }
    globs
}

/// Splits `glob` at its commas, or failing that at its spaces.
fn split(glob: String, commas: Commas, dir: &Path, help: &Help<'_>) -> Vec<String> {
    if glob.len() > MAX_SPLIT_BYTES {
        return vec![glob];
    }
    let mut parts = split_globs(b',', &glob);
    if parts.len() == 1 {
        parts = split_at_spaces(glob.trim());
    } else if commas == Commas::BetweenWildcards && !parts.iter().all(|part| part.contains('*')) {
        parts.clear();
    } else if parts.windows(2).any(|pair| !is_boundary(pair[0], pair[1]))
        && help.selects_a_file(glob.trim_start_matches('!'), dir)
    {
        // Only the tree tells `!Smith, John/**` from `!vendor, src/**`.
        parts.clear();
    }
    if parts.len() < 2 {
        return vec![glob];
    }
    let has_exclusion = parts.iter().any(|part| part.starts_with('!'));
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    let mut globs: Vec<_> = parts.map(str::to_owned).collect();
    // A name can look like two globs, so the whole is kept too, unless a `!` in it could undo its parts.
    if !has_exclusion {
        globs.push(glob);
    }
    globs
}

/// Splits `glob` at the spaces that plainly lie between two globs. Most spaces are in names, as in
/// `test data/**`.
fn split_at_spaces(glob: &str) -> Vec<&str> {
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    for word in split_globs(b' ', glob) {
        let word_start = glob.len() - glob[end..].trim_start_matches(' ').len();
        if end > 0 && is_boundary(&glob[start..end], word) {
            parts.push(&glob[start..end]);
            start = word_start;
        }
        end = word_start + word.len();
    }
    parts.push(&glob[start..]);
    parts
}

/// Whether the text `before` a separator ends as a glob does, and the text `after` it starts as one.
fn is_boundary(before: &str, after: &str) -> bool {
    let (before, after) = (&*with_slashes(before), &*with_slashes(after));
    let last_name = before.trim_end_matches('/').rsplit('/').next().unwrap_or(before);
    if after.starts_with("**/") {
        true
    } else if last_name.contains("*.") || last_name.ends_with("**") {
        after.contains(['*', '/']) || after.starts_with('!')
    } else if before.starts_with('!') {
        after.starts_with(['!', '*'])
    } else {
        before.contains('*') && after.starts_with('!')
    }
}
