//! Matching paths against globs: the caller's, the host's and those in ignore files.
//!
//! Paths are matched as bytes with `/` between their components, on every system.

mod braces;
mod budget;
mod foreign;
mod name_glob;
mod parse;
mod rules;
mod set;
mod tokens;
mod translate;
mod wildcard;

use std::borrow::Cow;
use std::path::Path;

pub(crate) use foreign::foreign_syntax;
pub(crate) use parse::{CallerGlob, GlobPattern, after_root};
pub(crate) use rules::{IGNORE_FILE_NAMES, Rules, Verdict};
pub(crate) use set::{Globs, Positions};
pub(crate) use wildcard::Name;

/// A directory's path as globs see it: bytes, with a `/` after each component.
pub(crate) fn dir_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(path.as_os_str().len() + 1);
    bytes.extend_from_slice(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) {
        for byte in bytes.iter_mut().filter(|byte| **byte == b'\\') {
            *byte = b'/';
        }
    }
    if bytes.last() != Some(&b'/') {
        bytes.push(b'/');
    }
    bytes
}

/// The path that `bytes` spell. Only on Unix can they be other than UTF-8.
pub(crate) fn path_from_bytes(bytes: &[u8]) -> Cow<'_, Path> {
    #[cfg(unix)]
    return Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes)).into();
    #[cfg(not(unix))]
    std::path::PathBuf::from(String::from_utf8_lossy(bytes).into_owned()).into()
}
