//! Why a glob matched no file.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use fossick_search::{End, Glob, Ignored, Sort};
use fossick_text::with_slashes;

use super::{Help, other_unicode_form};
use crate::text::{self, escape};

/// The most names that one trial glob looks at before it is given up. Most projects have fewer,
/// besides what they ignore, and they take a few milliseconds.
const MAX_ENTRIES: usize = 20_000;
/// How many of the files that a trial glob finds are ranked, to choose the few that a note names.
const RANKED: usize = 200;
const NAMED: usize = 3;
/// How many globs of a list are checked for naming a directory that does not exist.
const CHECKED_GLOBS: usize = 3;
/// The longest word that is taken for a file extension. A longer one is more likely a name.
const MAX_EXTENSION_BYTES: usize = 5;

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

type Respell = fn(&str) -> String;

/// The paths that a trial glob found.
struct Found {
    /// The paths to name. A directory's path ends with a separator.
    paths: Vec<PathBuf>,
    total: usize,
    has_files: bool,
}

impl Help<'_> {
    /// The notes for a `request` that matched nothing.
    pub(super) fn no_files(&self, request: &Glob) -> Vec<String> {
        self.causes(request, " (ignore_case=true)")
    }

    /// The notes for a grep in `dir` whose `globs` selected nothing.
    pub(in crate::tools) fn none_selected(&self, globs: &[String], dir: &Path) -> Vec<String> {
        let request = Glob { patterns: globs.to_vec(), path: dir.to_owned(), ..Glob::new("") };
        match self.find(request.clone()) {
            Some(found) if found.has_files => Vec::new(),
            Some(found) if found.total > 0 => {
                vec![format!("It matches only directories: {}. Add /** to it.", found.names())]
            }
            _ => self.causes(&request, ""),
        }
    }

    /// Whether `glob` is known to match a file in `dir`.
    pub(in crate::tools) fn selects_a_file(&self, glob: &str, dir: &Path) -> bool {
        self.find(Glob { path: dir.to_owned(), ..Glob::new(glob) }).is_some_and(|it| it.has_files)
    }

    /// The notes on why `request` may have matched nothing. `case_argument` is the advice on how to
    /// ignore case, if the tool has an argument for that.
    fn causes(&self, request: &Glob, case_argument: &str) -> Vec<String> {
        let patterns = request.patterns.iter().map(|glob| with_slashes(glob).into()).collect();
        let request = &Glob { patterns, ..request.clone() };
        let respellings: [(_, Respell); 4] = [
            ("each glob as an item of its own", in_braces),
            (r"/ in place of \", |glob| glob.replace('\\', "/")),
            ("the other Unicode form", other_unicode_form),
            ("*. before the extension", as_extension),
        ];
        for (change, respell) in respellings {
            let patterns: Vec<_> = request.patterns.iter().map(|glob| respell(glob)).collect();
            if patterns != request.patterns
                && let Some(found) = self.find_some(Glob { patterns, ..request.clone() })
            {
                return vec![format!("With {change}, it matches {}.", found.names())];
            }
        }

        let globs: Vec<_> = request.patterns.iter().filter(|glob| !glob.starts_with('!')).collect();
        let similar = self.similar_names(&globs, &request.path);
        // That try ignored case too, so it may have shown that the next would find nothing.
        let is_covered = is_root(&request.path)
            && globs.iter().all(|glob| !glob.trim_start_matches("**/").contains('/'))
            && similar.as_ref().is_none_or(|found| found.total == 0);
        if !request.ignore_case
            && !is_covered
            && let Some(found) = self.find_some(Glob { ignore_case: true, ..request.clone() })
        {
            return vec![format!(
                "With case ignored{case_argument}, it matches {}.",
                found.names()
            )];
        }

        let mut notes = Vec::new();
        for dir in globs.iter().take(CHECKED_GLOBS).filter_map(|glob| literal_directory(glob)) {
            let path = if is_root(&request.path) { dir.into() } else { request.path.join(dir) };
            notes.extend(self.missing(&path).map(|error| escape(&error.to_string()).into_owned()));
        }
        notes.dedup();
        match similar {
            Some(found) if found.total > 0 => {
                notes.push(format!("The nearest names: {}.", found.names()));
            }
            None if notes.is_empty() => notes.push(format!(
                "A glob with a / is relative to path, * stops at /, and case matters{case_argument}."
            )),
            _ => {}
        }
        notes
    }

    /// The paths anywhere under the root whose name is the last part of one of `globs`, in any
    /// case. Failing that, a plain name is tried with other extensions.
    fn similar_names(&self, globs: &[&String], dir: &Path) -> Option<Found> {
        let (mut names, mut patterns) = (Vec::new(), Vec::new());
        for glob in globs {
            let mut parts = glob.rsplit('/');
            let Some(name) = parts.find(|it| it.contains(char::is_alphanumeric)) else { continue };
            names.push(name);
            patterns.push(name.to_owned());
            if !name.contains(WILDCARDS)
                && let Some(stem) = Path::new(name).file_stem()
            {
                patterns.push(format!("{}.*", stem.display()));
            }
        }
        let mut found = self.find(Glob { patterns, ignore_case: true, ..Glob::new("") })?;
        let has_same_name = |path: &PathBuf| names.iter().any(|name| path.ends_with(name));
        if found.total == found.paths.len() && found.paths.iter().any(has_same_name) {
            found.paths.retain(has_same_name);
            found.total = found.paths.len();
        }
        let wanted = dir.join(globs.first()?);
        found.paths.sort_by_cached_key(|path| {
            let shared = path.iter().filter(|part| wanted.iter().any(|it| it == *part)).count();
            (!has_same_name(path), Reverse(shared), path.iter().count())
        });
        Some(found)
    }

    fn find_some(&self, request: Glob) -> Option<Found> {
        self.find(request).filter(|found| found.total > 0)
    }

    /// Runs one trial glob. `None` if it fails, or would look at too many names.
    fn find(&self, request: Glob) -> Option<Found> {
        let request = Glob {
            directories: true,
            sort: Sort::Path,
            ignored: Ignored::Skip,
            skip_agent_ignored: true,
            skip_worktrees: true,
            offset: 0,
            limit: Some(RANKED),
            max_entries: Some(MAX_ENTRIES),
            cancel: Some(self.token.clone()),
            ..request
        };
        let found = self.engine.glob(&request).ok()?;
        if !matches!(found.report.end, End::Complete | End::Limit) {
            return None;
        }
        let directories = &found.report.directories;
        let mut paths: Vec<_> = found.files.into_iter().map(|file| file.path).collect();
        paths.extend(directories.iter().map(|(path, _)| text::with_slash(path)));
        let total = found.total + directories.count() as usize;
        Some(Found { paths, total, has_files: found.total > 0 })
    }
}

impl Found {
    fn names(&self) -> String {
        text::list(self.paths.iter().take(NAMED).map(|path| text::short_path(path)), self.total)
    }
}

/// Turns a bare extension, `.ts` or `ts`, into the glob `*.ts`. Any other glob is left as it is.
fn as_extension(glob: &str) -> String {
    let bare = glob.strip_prefix('.').unwrap_or(glob);
    if bare.len() <= MAX_EXTENSION_BYTES && bare.chars().all(|c| c.is_ascii_alphanumeric()) {
        format!("*.{bare}")
    } else {
        glob.to_owned()
    }
}

/// Turns `*.c,*.h` into `{*.c,*.h}`. An item of a list is not split at its commas, so it may have
/// meant that.
fn in_braces(glob: &str) -> String {
    if glob.contains(',') && !glob.contains(['{', '!']) {
        format!("{{{}}}", glob.replace(", ", ","))
    } else {
        glob.to_owned()
    }
}

fn is_root(path: &Path) -> bool {
    path.as_os_str().is_empty() || path == Path::new(".")
}

/// The directories that `glob` spells out before its first wildcard.
fn literal_directory(glob: &str) -> Option<&str> {
    let literal = glob.split(WILDCARDS).next()?;
    Some(literal.rsplit_once('/')?.0)
}
