//! One of the host's globs, and the gitignore lines that stand for it.
//!
//! Hosts build these globs from real paths. A bracket in a folder's name, a doubled slash or a link
//! must not turn one into a rule that silently matches nothing. So a glob gets a line for each way
//! in which it could have been meant.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fossick_text::{from_git_bash, given_path, split_drive, with_slashes, without_prefix};

use super::by_characters::by_characters;
use super::listings::Listings;
use crate::error::{Error, ErrorKind};
use crate::pattern::glob::{after_root, dir_bytes, foreign_syntax};

/// One glob of the host's `deny` or `exclude` list.
#[derive(Debug)]
pub(super) struct HostGlob {
    /// Whether the glob starts with `!`, and so lets through what other globs match.
    pub(super) is_exception: bool,
    /// Whether the glob matches at any depth, as `*.pem` and `**/keys/*` do.
    pub(super) is_floating: bool,
    is_absolute: bool,
    only_dirs: bool,
    parts: Vec<String>,
    /// The directories that the glob could be relative to, each with the index in `parts` of the
    /// first component below that directory.
    starts: Vec<(PathBuf, usize)>,
}

impl HostGlob {
    /// Parses the host's globs. `roots` has the engine's main root first, and then any further ones.
    pub(super) fn parse_all(globs: &[String], roots: &[&Path]) -> Result<Vec<Self>, Error> {
        let mut parsed = Vec::new();
        for glob in globs {
            if let Some(body) = glob.strip_prefix('!') {
                // Further spellings would make an exception let too much through.
                parsed.push(Self::parse(&format!("!{}", given_path(body, roots)), roots)?);
                continue;
            }
            parsed.push(Self::parse(&given_path(glob, roots), roots)?);
            if cfg!(windows) {
                let others = other_spellings_on_windows(glob, roots);
                parsed.extend(others.iter().filter_map(|glob| Self::parse(glob, roots).ok()));
            }
        }
        Ok(parsed)
    }

    fn parse(glob: &str, roots: &[&Path]) -> Result<Self, Error> {
        let body = glob.strip_prefix('!').unwrap_or(glob);
        if let Some((drive, below)) = split_drive(body)
            && !below.starts_with('/')
        {
            return Err(invalid(format_args!("{glob:?} needs a full path, from {drive}/")));
        }
        let parts = split(body);
        if parts.is_empty() || body.contains(['\n', '\r']) {
            return Err(invalid(format_args!("{glob:?} names nothing, or holds a line break")));
        }
        if let Some(syntax) = foreign_syntax(after_root(glob, roots))
            && !roots[0].join(body).exists()
        {
            return Err(invalid(format_args!("{glob:?}: {}", syntax.advice)));
        }
        let is_floating = parts[0] == "**" || !body.trim_end_matches('/').contains('/');
        // On Windows, `/Proj/secret` has a root and no drive.
        let is_absolute = Path::new(body).has_root();

        let mut starts = Vec::new();
        if is_floating {
            let first = if parts[0] == "**" { 1 } else { 0 };
            starts.extend(roots.iter().map(|root| (root.to_path_buf(), first)));
        } else {
            // `/secret` could be absolute, or anchored as in an ignore file. It is taken as both.
            starts.push((roots[0].to_owned(), 0));
        }
        if is_absolute && let Some(top) = Path::new(body).ancestors().last() {
            // With no drive, the glob holds on the drive of each root.
            let tops = roots.iter().filter_map(|root| root.join(top).canonicalize().ok());
            for real in BTreeSet::from_iter(tops) {
                starts.push((real, split(&top.to_string_lossy()).len()));
            }
        }
        if parts[0] == "~"
            && let Some(Ok(home)) = std::env::home_dir().map(|home| home.canonicalize())
        {
            starts.push((home, 1));
        }
        let (is_exception, only_dirs) = (glob.starts_with('!'), body.ends_with('/'));
        Ok(Self { is_exception, is_floating, is_absolute, only_dirs, parts, starts })
    }

    /// The glob as gitignore lines that match paths relative to the root.
    pub(super) fn relative_lines(&self) -> Vec<String> {
        let start = if self.is_floating && self.parts[0] != "**" { "**/" } else { "/" };
        self.readings(&self.parts).iter().map(|reading| self.line(start, reading)).collect()
    }

    /// The glob as gitignore lines that match absolute paths. Symbolic links among its leading
    /// plain names are followed, so that the lines match real paths.
    pub(super) fn absolute_lines(&self, listings: &mut Listings) -> Vec<String> {
        let mut lines = Vec::new();
        // An exception holds against the absolute globs too.
        if self.is_absolute || (self.is_floating && self.is_exception) {
            lines = self.relative_lines();
        }
        // A link that has the name of a floating glob is found by listing the root.
        if self.is_floating && (self.is_exception || self.parts.len() == 1) {
            return lines;
        }
        for (start, first) in &self.starts {
            let (real, rest) = follow_links(start, &self.parts[*first..], listings);
            let real = escaped_path(&real);
            for reading in self.readings(rest) {
                lines.push(self.line("/", format!("{real}{reading}").trim_end_matches('/')));
            }
        }
        lines
    }

    /// The directories in which this glob's last component could match a symbolic link. The caller
    /// lists them, to deny the links' targets too.
    pub(super) fn dirs_to_list(&self, listings: &mut Listings) -> Vec<PathBuf> {
        let mut dirs = Vec::new();
        for (start, first) in &self.starts {
            let Some((name, above)) = self.parts[*first..].split_last() else { continue };
            // What is linked from `node_modules/**` is not thereby part of it.
            let is_everything = name.bytes().all(|byte| byte == b'*');
            let is_literal_path = !self.is_floating && !name.contains(['*', '?', '[', '{']);
            if self.is_exception || is_everything || is_literal_path {
                continue;
            }
            if let (real, []) = follow_links(start, above, listings) {
                dirs.push(real);
            }
        }
        dirs
    }

    /// The ways to read `parts` of this glob, each joined by `/`: as written; with those that could be
    /// plain names, such as `[id]`, escaped; and with wildcards that match characters, not bytes.
    fn readings(&self, parts: &[String]) -> Vec<String> {
        let join =
            |read: fn(&str) -> String| Vec::from_iter(parts.iter().map(|it| read(it))).join("/");
        let as_name =
            |part: &str| if part.contains(['*', '?', '\\']) { part.into() } else { escaped(part) };
        let mut readings = vec![parts.join("/"), join(as_name)];
        // The last reading may match too much, which would make an exception let too much through.
        if !self.is_exception && join(by_characters) != readings[0] {
            readings.push(join(by_characters));
        }
        readings.dedup();
        readings
    }

    fn line(&self, start: &str, body: &str) -> String {
        let sign = if self.is_exception { "!" } else { "" };
        let end = if self.only_dirs { "/" } else { "" };
        format!("{sign}{start}{body}{end}")
    }
}

/// The gitignore line that matches the absolute `path`, and nothing else.
pub(super) fn line_for(path: &Path) -> String {
    format!("/{}", escaped_path(path).trim_end_matches('/'))
}

/// The host's glob that matches the absolute `path`.
pub(super) fn glob_for(path: &Path) -> String {
    // On Windows, the `\` of a line's escapes would be read as a separator.
    if cfg!(windows) {
        globset::escape(&given_path(&path.to_string_lossy(), &[]))
    } else {
        line_for(path)
    }
}

/// What else `glob` could mean on Windows, beside its [`given_path`].
fn other_spellings_on_windows(glob: &str, roots: &[&Path]) -> BTreeSet<String> {
    let mut spellings = BTreeSet::new();
    for text in [glob, &with_escapes_as_classes(glob)] {
        let slashed = with_slashes(text);
        spellings.extend(from_git_bash(&slashed));
        spellings.extend([given_path(text, roots).into(), given_path(text, &[]).into()]);
    }
    spellings.extend(Vec::from_iter(spellings.iter().map(|it| without_trailing_dots(it))));
    spellings.remove(&*given_path(glob, roots));
    spellings.retain(|it| globset::Glob::new(it).is_ok());
    spellings
}

/// `glob` as it would be read on Unix, where `\[` is a bracket, but written without such escapes.
fn with_escapes_as_classes(glob: &str) -> String {
    let mut unescaped = String::with_capacity(glob.len());
    let mut chars = glob.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|&next| c == '\\' && "[]{} !#(),.@+$&'".contains(next)) {
            Some('!') => unescaped.push_str("{!}"),
            Some(special @ ('[' | ']' | '{' | '}' | ',')) => unescaped.extend(['[', special, ']']),
            escaped => unescaped.push(escaped.unwrap_or(c)),
        }
    }
    unescaped
}

/// `glob` without the dots and spaces that Windows drops from the end of a name.
fn without_trailing_dots(glob: &str) -> String {
    let names = glob.split('/').map(|part| {
        let name = part.trim_end_matches(['.', ' ']);
        // `..` is no name, and `*.` does not mean everything.
        if name.is_empty() || name.ends_with('*') { part } else { name }
    });
    Vec::from_iter(names).join("/")
}

fn split(glob: &str) -> Vec<String> {
    glob.split('/').filter(|part| !matches!(*part, "" | ".")).map(str::to_owned).collect()
}

/// Descends from `start` through as many of `parts` as exist, following symbolic links. Returns the
/// real path that it reached, and the remaining parts.
fn follow_links<'a>(
    start: &Path,
    mut parts: &'a [String],
    listings: &mut Listings,
) -> (PathBuf, &'a [String]) {
    let mut real = start.to_owned();
    while let [part, rest @ ..] = parts {
        let mut next = real.join(part);
        if next.symlink_metadata().is_err() {
            let Some(name) = listings.find_in_another_case(&real, part) else { break };
            next = real.join(name);
        }
        // Windows also has short names.
        if next.is_symlink() || part == ".." || cfg!(windows) {
            let Ok(resolved) = next.canonicalize() else { break };
            real = resolved;
        } else {
            real = next;
        }
        parts = rest;
    }
    (real, parts)
}

/// `path` with its glob characters escaped for a gitignore line. The result has no leading `/`, and
/// one after each component.
fn escaped_path(path: &Path) -> String {
    escaped(&String::from_utf8_lossy(without_prefix(&dir_bytes(path))))
}

fn escaped(name: &str) -> String {
    let mut escaped = String::with_capacity(name.len());
    let mut chars = name.chars().peekable();
    while let Some(c) = chars.next() {
        // A space at the end of a line would be dropped.
        let ends_name = matches!(chars.peek(), None | Some('/'));
        if "*?[]{}\\".contains(c) || (c == ' ' && ends_name) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub(super) fn invalid(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidPattern, format!("invalid glob in the policy: {why}"))
}
