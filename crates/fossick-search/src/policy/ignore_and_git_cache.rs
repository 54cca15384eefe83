//! Keeps what calls have read of ignore files and git's configuration.
//!
//! Every call needs those above the place where it starts. To find and read them takes over a hundred
//! system calls, so what was found is kept by its path, and checked with one stat. That needs exact
//! stamps. Parsed files are kept by their text, which is right on every file system.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::ignore_and_git_files::FoundNames;
use super::{ConfigEntry, Policy};
use crate::cache::{CacheBudget, KeyedCache};
use crate::limits::{IGNORE_CACHE_BYTES, IGNORE_RULES};
use crate::pattern::glob::Rules;
use crate::sys::Stamp;

/// What an engine keeps of ignore files and git's configuration.
pub(crate) struct IgnoreAndGitCache {
    /// The text of each file.
    pub(super) texts: StampCache<String>,
    /// The ignore files and repository marks, such as `.git`, in each directory.
    pub(super) ignore_files: StampCache<FoundNames>,
    /// The agents' ignore files in each directory.
    pub(super) agent_files: StampCache<FoundNames>,
    /// The links with secret names in each directory.
    pub(super) secret_links: StampCache<Vec<OsString>>,
    rules: ParseCache<Rules>,
    pub(crate) git_configs: ParseCache<Vec<ConfigEntry>>,
}

/// Keeps a value for each path, for as long as the path's stamp stays the same.
pub(super) struct StampCache<T>(KeyedCache<OsString, (Stamp, T)>);

/// Keeps parsed files by their text.
pub(crate) struct ParseCache<T>(KeyedCache<String, Arc<T>>);

impl IgnoreAndGitCache {
    /// Without `uses_stamps`, only parsed files are kept.
    pub(super) fn new(budget: &Arc<CacheBudget>, uses_stamps: bool) -> Self {
        let by_stamp_bytes = if uses_stamps { IGNORE_CACHE_BYTES } else { 0 };
        Self {
            texts: StampCache(KeyedCache::new(budget, by_stamp_bytes)),
            ignore_files: StampCache(KeyedCache::new(budget, by_stamp_bytes)),
            agent_files: StampCache(KeyedCache::new(budget, by_stamp_bytes)),
            secret_links: StampCache(KeyedCache::new(budget, by_stamp_bytes)),
            rules: ParseCache(KeyedCache::new(budget, IGNORE_CACHE_BYTES)),
            git_configs: ParseCache(KeyedCache::new(budget, IGNORE_CACHE_BYTES)),
        }
    }

    /// The rules in the `text` of an ignore file. Fails if there are too many.
    pub(crate) fn parse_rules(&self, text: String) -> io::Result<Arc<Rules>> {
        let parse = |text: &str| {
            let rules = Rules::parse(text, IGNORE_RULES)?;
            let bytes = rules.bytes();
            Some((rules, bytes))
        };
        self.rules.get(text, parse).ok_or(io::ErrorKind::FileTooLarge.into())
    }
}

impl<T: Clone + Send + 'static> StampCache<T> {
    pub(super) fn is_on(&self) -> bool {
        self.0.is_on()
    }

    /// The value for `path`, if a stat shows that the path has not changed since it was kept.
    pub(super) fn get(&self, path: &Path, policy: &Policy) -> Option<T> {
        let (stamp, value) = self.0.get(path.as_os_str())?;
        if policy.has_stamp(path, &stamp) { Some(value) } else { None }
    }

    /// Keeps `value`, which points to `bytes` of memory. `stamp` must have been taken before the value
    /// was read, and be one that any later change moves.
    pub(super) fn insert(&self, path: &Path, stamp: Stamp, value: T, bytes: usize) {
        self.0.insert(path.into(), (stamp, value), path.as_os_str().len() + bytes);
    }
}

impl<T: Send + Sync + 'static> ParseCache<T> {
    /// The parsed form of `text`. Unless that is kept, `parse` gives it with the memory that it holds,
    /// or `None` if the text is unusable.
    pub(crate) fn get(
        &self,
        text: String,
        parse: impl FnOnce(&str) -> Option<(T, usize)>,
    ) -> Option<Arc<T>> {
        if let Some(value) = self.0.get(&text) {
            return Some(value);
        }
        let (value, bytes) = parse(&text)?;
        let (value, bytes) = (Arc::new(value), bytes + text.capacity());
        self.0.insert(text, value.clone(), bytes);
        Some(value)
    }
}
