//! Finding the definitions of some names in a directory's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_outline::Definition;
use fossick_search::{End, Error, ErrorKind, Excerpt, Excerpts, FileMatches, Grep, Report};

use super::{Found, Lookup};
use crate::path_role::PathRole;
use crate::read::ReadFile;
use crate::read::definitions::names;
use crate::read::pipeline::with_outlined_text;
use crate::text::{counted, list, short_path, skipped_source};

/// The most definitions that are kept of one name, which bounds the memory of a call.
const MAX_FOUND: usize = 5000;
/// The most bytes of code that are kept until it is known which is to be shown.
const MAX_KEPT_BYTES: usize = 16 << 20;
/// How many definitions of a name are enough to show that it is in an ignored dependency.
pub(super) const ENOUGH_IGNORED: usize = 3;
/// How many of the files that mention a name are kept, to quote from if it has no definition.
const MAX_MENTIONING: usize = 6;
/// How many of the files that could not be outlined are named.
const MAX_NAMED_FAILURES: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Files {
    Unignored,
    /// Ignored files too, as an extra, and only until each name has a few definitions.
    All,
}

pub(super) struct Results<'n> {
    pub(super) names: Vec<Name<'n>>,
    pub(super) report: Report,
    /// The source files that have a name, but could not be outlined.
    failures: Vec<PathBuf>,
    kept_bytes: usize,
    dir: &'n Path,
    files: Files,
}

/// What was found of one name.
pub(super) struct Name<'n> {
    pub(super) name: &'n str,
    texts: Vec<String>,
    /// The definitions, in the order of their paths.
    pub(super) found: Vec<Found>,
    /// The definitions that have only the bare name. They are kept until one is found.
    pub(super) near: Vec<Found>,
    /// The first files that have the word, source before tests.
    pub(super) mentioning: Vec<(PathRole, PathBuf)>,
}

impl<'n> Lookup<'n> {
    pub(super) fn search(&self, names: &[&'n str], files: Files) -> Result<Results<'n>, Error> {
        let token = if files == Files::All { self.token.for_extra() } else { self.token.clone() };
        let names = Vec::from_iter(names.iter().map(|&name| Name::new(name)));
        let patterns = Vec::from_iter(names.iter().flat_map(|name| name.texts.clone()));
        let is_word = |text: &String| text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let mut stream = self.engine.grep_stream(&Grep {
            word: patterns.iter().all(is_word),
            patterns,
            paths: vec![self.dir.to_owned()],
            literal: true,
            definitions: true,
            excerpts: Some(Excerpts::Defined),
            encoding: self.request.encoding.clone(),
            no_ignore: files == Files::All,
            skip_secrets: true,
            skip_agent_ignored: self.request.skip_agent_ignored,
            skip_worktrees: true,
            cancel: Some(token.clone()),
            ..Grep::new("")
        });
        let mut results = Results {
            names,
            report: Report::default(),
            failures: Vec::new(),
            kept_bytes: 0,
            dir: self.dir,
            files,
        };
        let mut not_outlined: Vec<PathBuf> = Vec::new();
        for file in stream.by_ref() {
            let file = match file {
                Err(error) if error.kind() == ErrorKind::Timeout => break,
                file => file?,
            };
            results.names.iter_mut().for_each(|name| name.add_mention(self.dir, &file));
            if let Some(excerpts) = file.excerpts() {
                results.add(&file.path, excerpts);
            } else if not_outlined.last() != Some(&file.path) {
                not_outlined.push(file.path);
            }
            if files == Files::All
                && results.names.iter().all(|it| it.found.len() >= ENOUGH_IGNORED)
            {
                break;
            }
        }
        results.report = stream.report();
        drop(stream);

        // A search does not outline a file that is very large or minified, but a read does.
        for path in not_outlined {
            let request =
                ReadFile { encoding: self.request.encoding.clone(), ..ReadFile::new(&path) };
            let texts = Vec::from_iter(results.names.iter().flat_map(|name| name.texts.clone()));
            let read = with_outlined_text(self.engine, &request, &token, move |source| {
                source.excerpts_with(&texts)
            });
            match read {
                Ok(excerpts) => results.add(&path, &excerpts),
                Err(error) if error.kind() == ErrorKind::Timeout => {
                    results.report.end = End::Timeout
                }
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(_) => results.failures.push(path),
            }
        }
        results.finish();
        Ok(results)
    }
}

impl Results<'_> {
    /// Adds those of one file's `excerpts` that define a name.
    fn add(&mut self, path: &Path, excerpts: &[Excerpt]) {
        if excerpts.is_empty() {
            return;
        }
        let role = role_below(self.dir, path);
        // A dependency's own keys and headings say nothing of where a name is defined.
        if self.files == Files::All && role == PathRole::Document {
            return;
        }
        let path = Arc::<Path>::from(path);
        let mut excerpts = Vec::from_iter(excerpts);
        // The names are compared with each on the caller's thread, so their number is bounded.
        if excerpts.len() > MAX_FOUND {
            let texts = Vec::from_iter(self.names.iter().flat_map(|name| &name.texts));
            let is_likely = |it: &Definition| texts.iter().any(|text| it.name.ends_with(*text));
            excerpts.retain(|it| it.definition.as_deref().is_some_and(is_likely));
            excerpts.truncate(MAX_FOUND);
        }
        let definitions: Vec<Definition> =
            excerpts.iter().filter_map(|it| it.definition.as_deref().cloned()).collect();
        for name in &mut self.names {
            let mut fitting = names::find(&definitions, name.name);
            let mut list = &mut name.found;
            if fitting.is_empty() && list.is_empty() {
                fitting.extend(definitions.iter().filter(|it| name.texts.contains(&it.name)));
                list = &mut name.near;
            }
            fitting.truncate(MAX_FOUND - list.len());
            for index in fitting.into_iter().filter_map(|it| definitions.element_offset(it)) {
                let (definition, bytes) = (definitions[index].clone(), &excerpts[index].text);
                let mut text = None;
                if !bytes.is_empty() && self.kept_bytes < MAX_KEPT_BYTES {
                    self.kept_bytes += bytes.len();
                    text = Some(bytes.as_slice().into());
                }
                list.push(Found { path: path.clone(), role, definition, text });
            }
        }
    }

    fn finish(&mut self) {
        // The walk may learn too late that a file is secret, from a link to it.
        let secrets = Vec::from_iter(self.report.skipped.missed_secrets());
        self.failures.retain(|path| !secrets.contains(&path.as_path()));
        for name in &mut self.names {
            name.found.retain(|it| !secrets.contains(&&*it.path));
            name.near.retain(|it| !secrets.contains(&&*it.path));
            name.mentioning.retain(|(_, path)| !secrets.contains(&path.as_path()));
            name.keep_closest();
            name.found.sort_by(|a, b| a.path.cmp(&b.path));
        }
    }

    /// The notes on what the search left out.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.report.end == End::Timeout {
            notes.push("The search timed out, so there may be further definitions.".to_owned());
        }
        for name in self.names.iter().filter(|name| name.found.len() == MAX_FOUND) {
            notes.push(format!("Only the first {MAX_FOUND} of {:?} are counted.", name.name));
        }
        let is_missing = self.names.iter().any(|name| name.found.is_empty());
        notes.extend(skipped_source(&self.report.skipped, is_missing));
        if !self.failures.is_empty() {
            let paths = self.failures.iter().take(MAX_NAMED_FAILURES).map(|path| short_path(path));
            notes.push(format!(
                "Could not outline {} with the word: {}. Use grep there.",
                counted(self.failures.len(), "file"),
                list(paths, self.failures.len()),
            ));
        }
        notes
    }
}

impl<'n> Name<'n> {
    fn new(name: &'n str) -> Self {
        let texts = names::texts_to_search(name);
        Self { name, texts, found: Vec::new(), near: Vec::new(), mentioning: Vec::new() }
    }

    fn add_mention(&mut self, dir: &Path, file: &FileMatches) {
        let is_full = self.mentioning.len() == MAX_MENTIONING;
        let worst = self.mentioning.last().map(|(role, _)| *role);
        if !self.found.is_empty() || (is_full && worst == Some(PathRole::Source)) {
            return;
        }
        let has_word = |line: &str| self.texts.iter().any(|text| line.contains(text));
        let entry = (role_below(dir, &file.path), file.path.clone());
        if file.lines().any(|line| has_word(&line.text()))
            && let Err(at) = self.mentioning.binary_search(&entry)
        {
            self.mentioning.insert(at, entry);
            self.mentioning.truncate(MAX_MENTIONING);
        }
    }

    /// Keeps the definitions that fit best. Each file gave its own best, such as the nearest overload.
    fn keep_closest(&mut self) {
        if self.found.is_empty() {
            let fits = |it: &mut Found| names::fits_with_path(self.name, &it.definition, &it.path);
            self.found = self.near.extract_if(.., fits).collect();
        } else if self.texts != [self.name] {
            let definitions = Vec::from_iter(self.found.iter().map(|it| it.definition.clone()));
            let closest = names::find(&definitions, self.name);
            let indexes = closest.into_iter().filter_map(|it| definitions.element_offset(it));
            self.found = indexes.map(|index| self.found[index].clone()).collect();
        }
    }
}

/// The role of `path`, whatever the directories down to `dir` are called.
fn role_below(dir: &Path, path: &Path) -> PathRole {
    PathRole::of(path.strip_prefix(dir).unwrap_or(path))
}
