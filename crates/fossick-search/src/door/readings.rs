//! From a host's globs to the lines of ignore files, with a line for each way to read a glob.
//!
//! Hosts build these globs from real paths. A bracket in a folder's name, a doubled slash or a link
//! must not turn one into a rule that silently matches nothing.

use std::path::Path;

use crate::globs::dir_bytes;
use crate::{Error, ErrorKind};

#[derive(Default)]
pub(super) struct Lines {
    /// For paths relative to the root.
    pub(super) relative: Vec<String>,
    /// Those of them that match at any depth.
    pub(super) anywhere: Vec<String>,
    pub(super) absolute: Vec<String>,
}

impl Lines {
    pub(super) fn new(globs: &[String], root: &Path, follows_links: bool) -> Result<Self, Error> {
        let mut lines = Self::default();
        for glob in globs {
            let glob = if cfg!(windows) { glob.replace('\\', "/") } else { glob.clone() };
            let (sign, body) = glob.split_at(usize::from(glob.starts_with('!')));
            let parts: Vec<_> = body.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            if parts.is_empty() || body.contains(['\n', '\r']) {
                return Err(invalid(format_args!("{glob:?} names nothing, or holds a line break")));
            }
            let end = if body.ends_with('/') { "/" } else { "" };
            let floats = parts[0] == "**" || !body.trim_end_matches('/').contains('/');
            for reading in readings(&parts) {
                let line = format!("{sign}{}{reading}{end}", if floats { "**/" } else { "/" });
                let line = line.replacen("**/**/", "**/", 1);
                lines.anywhere.extend(floats.then(|| line.clone()));
                // An exception holds against the absolute globs too.
                lines.absolute.extend((floats && !sign.is_empty()).then(|| line.clone()));
                lines.relative.push(line);
            }
            // `/secret` could be absolute, or anchored as in an ignore file. It is taken as both.
            let mut absolute = Vec::new();
            if Path::new(body).is_absolute() {
                absolute.extend(readings(&parts));
                absolute.extend(resolved(
                    Path::new(if body.starts_with('/') { "/" } else { "" }),
                    &parts,
                ));
            }
            if !floats && (follows_links || parts.contains(&"..")) {
                absolute.extend(resolved(root, &parts));
            }
            if let (["~", rest @ ..], Some(home)) = (&*parts, std::env::home_dir()) {
                absolute.extend(resolved(&home, rest));
            }
            lines.absolute.extend(absolute.iter().map(|reading| format!("{sign}/{reading}{end}")));
        }
        Ok(lines)
    }
}

/// `parts` as they are written, and with those that could be plain names, as `[id]` is, as names.
fn readings(parts: &[&str]) -> Vec<String> {
    let as_name =
        |part: &&str| if part.contains(['*', '?', '\\']) { part.to_string() } else { escape(part) };
    let mut readings =
        vec![parts.join("/"), parts.iter().map(as_name).collect::<Vec<_>>().join("/")];
    readings.dedup();
    readings
}

/// The readings of `parts` under `start`, with as many of them as exist resolved to a real path.
fn resolved(start: &Path, parts: &[&str]) -> Vec<String> {
    let real = |count| Some((start.join(parts[..count].join("/")).canonicalize().ok()?, count));
    let Some((real, count)) = (0..=parts.len()).rev().find_map(real) else { return Vec::new() };
    let real = escape(&String::from_utf8_lossy(without_prefix(&dir_bytes(&real))));
    let join = |rest: String| (real.clone() + &rest).trim_end_matches('/').to_owned();
    readings(&parts[count..]).into_iter().map(join).collect()
}

fn escape(name: &str) -> String {
    name.chars()
        .flat_map(|c| "*?[]{}\\".contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

/// Drops the leading `/`, or Windows's `//?/`.
pub(super) fn without_prefix(path: &[u8]) -> &[u8] {
    let prefixes: [&[u8]; 3] = [b"//?/UNC/", b"//?/", b"/"];
    prefixes.iter().find_map(|prefix| path.strip_prefix(*prefix)).unwrap_or(path)
}

pub(super) fn invalid(why: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::InvalidPattern, format!("invalid glob in the policy: {why}"))
}
