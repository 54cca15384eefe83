//! `--include`, `--exclude` and `--exclude-dir`.
//!
//! In a walk they match a name, and the last that matches decides. A file that none matches is searched
//! unless the first is an `--include`. On the command line they match a path, or any end of it that
//! follows a slash.

use std::cell::OnceCell;
use std::path::Path;

use globset::{Candidate, Glob, GlobBuilder, GlobSet};

use super::flags::FileGlob;
use super::locale::Locale;
use crate::NotMine;

pub(super) struct NameFilter {
    files: Globs,
    /// For each of the `files` globs, whether it is an `--include`.
    includes: Vec<bool>,
    dirs: Globs,
}

/// Globs in globset's syntax. Most commands never match them here, so they are compiled on first use.
struct Globs {
    parsed: Vec<Glob>,
    compiled: OnceCell<GlobSet>,
}

impl NameFilter {
    pub(super) fn new(
        file_globs: &[FileGlob],
        excluded_dirs: &[String],
        locale: Locale,
    ) -> Result<Self, NotMine> {
        Ok(Self {
            files: Globs::new(file_globs.iter().map(|file| file.glob.as_str()), locale)?,
            includes: file_globs.iter().map(|file| file.is_included).collect(),
            dirs: Globs::new(excluded_dirs.iter().map(|glob| glob.trim_end_matches('/')), locale)?,
        })
    }

    /// The same filter as rg's `-g` would be given it.
    pub(super) fn engine_globs(&self) -> Vec<String> {
        let mut globs = Vec::new();
        match self.includes.first() {
            // No file has this name, and with it only those that another glob selects are searched.
            Some(true) => globs.push("/.".to_owned()),
            Some(false) => globs.push("*".to_owned()),
            None => {}
        }
        let is_for_names = |glob: &Glob| !glob.glob().contains('/');
        for (glob, is_included) in
            self.files.parsed.iter().zip(&self.includes).filter(|(glob, _)| is_for_names(glob))
        {
            globs.push(format!("{}**/{}", if *is_included { "" } else { "!" }, glob.glob()));
        }
        // Those globs must not leave out a directory.
        if self.includes.contains(&false) {
            globs.push("*/".to_owned());
        }
        globs.extend(
            self.dirs
                .parsed
                .iter()
                .filter(|glob| is_for_names(glob))
                .map(|glob| format!("!**/{}/", glob.glob())),
        );
        globs
    }

    /// Whether a path on the command line is passed over.
    pub(super) fn skips_named(&self, path: &Path, is_dir: bool) -> bool {
        let path = path.as_os_str().as_encoded_bytes();
        let starts =
            (1..=path.len()).filter(|&at| path[at - 1] == b'/' && path.get(at) != Some(&b'/'));
        let ends: Vec<_> = [0].into_iter().chain(starts).map(|start| &path[start..]).collect();
        self.skips(&ends, is_dir)
    }

    /// Whether a path that a walk has found is passed over.
    pub(super) fn skips_walked(&self, path: &Path, is_dir: bool) -> bool {
        self.skips(&[path.file_name().unwrap_or_default().as_encoded_bytes()], is_dir)
    }

    fn skips(&self, spellings: &[&[u8]], is_dir: bool) -> bool {
        if is_dir {
            return self.dirs.last_match(spellings).is_some();
        }
        match self.files.last_match(spellings) {
            Some(index) => !self.includes[index],
            None => self.includes.first() == Some(&true),
        }
    }
}

impl Globs {
    fn new<'a>(globs: impl Iterator<Item = &'a str>, locale: Locale) -> Result<Self, NotMine> {
        let parse = |glob| {
            parse(glob, locale)
                .ok_or_else(|| NotMine::new(format!("the glob {glob:?} is not supported")))
        };
        Ok(Self { parsed: globs.map(parse).collect::<Result<_, _>>()?, compiled: OnceCell::new() })
    }

    /// The index of the last glob that matches any of `spellings`.
    fn last_match(&self, spellings: &[&[u8]]) -> Option<usize> {
        let compiled = self.compiled.get_or_init(|| GlobSet::new(&self.parsed).unwrap_or_default());
        spellings
            .iter()
            .flat_map(|path| compiled.matches_candidate(&Candidate::from_bytes(path)))
            .max()
    }
}

/// `glob` in globset's syntax. `None` if the two might not agree on it.
fn parse(glob: &str, locale: Locale) -> Option<Glob> {
    const LONGEST_GLOB: usize = 255;
    if glob.is_empty() || glob.len() > LONGEST_GLOB || glob.ends_with(char::is_whitespace) {
        return None;
    }
    let (mut translated, mut rest) = (String::new(), glob.chars());
    while let Some(next) = rest.next() {
        match next {
            '\\' | '\n' | '\r' => return None,
            // To globset, `?` is one byte.
            '?' if locale.is_utf8 => return None,
            '*' if translated.ends_with('*') => {}
            '{' | '}' => translated.extend(['\\', next]),
            '[' => {
                let (class, after) = rest.as_str().split_once(']')?;
                let is_member = |it: char| {
                    it.is_ascii_alphanumeric()
                        || "._".contains(it)
                        || (it == '-' && locale.orders_by_number)
                };
                if class.is_empty() || !class.chars().all(is_member) {
                    return None;
                }
                translated += &format!("[{class}]");
                rest = after.chars();
            }
            _ => translated.push(next),
        }
    }
    GlobBuilder::new(&translated).backslash_escape(true).build().ok()
}
