//! Keeps parsed git indexes between calls: a large one takes longer to read than a warm search does.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::{GitSettings, Tracked};
use crate::cache::{CacheBudget, KeyedCache};
use crate::limits::{GIT_INDEX_BYTES, KEPT_GIT_INDEX_BYTES, RACY_WINDOW};
use crate::lock::lock;
use crate::policy::Policy;

pub(crate) struct GitIndexCache {
    /// The parsed index of each repository, by the repository's own directory.
    kept: KeyedCache<PathBuf, ParsedIndex>,
    /// Whether only the latest index is kept, so that one call over many repositories takes little
    /// memory.
    keeps_only_latest: bool,
    /// The latest index that the cache had no room for. It is held until a walk ends, since each of
    /// the walk's paths would otherwise parse it again.
    held_for_walk: Mutex<Option<(PathBuf, ParsedIndex)>>,
}

#[derive(Clone)]
struct ParsedIndex {
    version: IndexVersion,
    tracked: Arc<Tracked>,
}

/// What tells one state of a git index file from another.
#[derive(Clone, PartialEq, Eq)]
struct IndexVersion {
    len: u64,
    modified: SystemTime,
    /// The file's last bytes, which are a hash of the rest, or zeros under `index.skipHash`.
    hash: [u8; 20],
    /// The values of git's configuration that the index was parsed under.
    settings: [bool; 3],
}

impl GitIndexCache {
    pub(crate) fn new(budget: &Arc<CacheBudget>, keeps_only_latest: bool) -> Self {
        let kept = KeyedCache::new(budget, KEPT_GIT_INDEX_BYTES);
        Self { kept, keeps_only_latest, held_for_walk: Mutex::default() }
    }

    /// The paths that a repository tracks, from the cache if its index has not changed. `git_dir`
    /// is the repository's own directory, such as `.git`.
    pub(super) fn get(
        &self,
        policy: &Policy,
        git_dir: &Path,
        settings: &GitSettings,
    ) -> io::Result<Arc<Tracked>> {
        let file = match policy.open_ignore_or_git_file(&git_dir.join("index")) {
            // Nothing has been added yet.
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Arc::default()),
            file => file?,
        };
        let version = IndexVersion::of(&file, settings)?;
        if let Some(tracked) = self.find(git_dir, &version) {
            return Ok(tracked);
        }
        // With no hash, a second write could leave the same time, unless that time is long past.
        let is_certain =
            version.hash != [0; 20] || version.modified < policy.hooks.now() - RACY_WINDOW;
        let open_shared = |name: &str| reader(policy.open_ignore_or_git_file(&git_dir.join(name))?);
        let tracked = Arc::new(Tracked::parse(reader(file)?, settings, open_shared)?);
        if is_certain {
            self.keep(git_dir, ParsedIndex { version, tracked: tracked.clone() });
        }
        Ok(tracked)
    }

    /// Drops the index that the cache had no room for. Call this at the end of each walk.
    pub(crate) fn end_walk(&self) {
        *lock(&self.held_for_walk) = None;
    }

    fn find(&self, git_dir: &Path, version: &IndexVersion) -> Option<Arc<Tracked>> {
        if let Some(kept) = self.kept.get(git_dir)
            && kept.version == *version
        {
            return Some(kept.tracked);
        }
        match &*lock(&self.held_for_walk) {
            Some((dir, held)) if dir == git_dir && held.version == *version => {
                Some(held.tracked.clone())
            }
            _ => None,
        }
    }

    fn keep(&self, git_dir: &Path, parsed: ParsedIndex) {
        if self.keeps_only_latest {
            self.kept.clear();
        }
        let bytes = git_dir.as_os_str().len() + parsed.tracked.bytes();
        if !self.kept.insert(git_dir.to_owned(), parsed.clone(), bytes) {
            *lock(&self.held_for_walk) = Some((git_dir.to_owned(), parsed));
        }
    }
}

impl IndexVersion {
    fn of(mut file: &File, settings: &GitSettings) -> io::Result<Self> {
        let (metadata, mut hash) = (file.metadata()?, [0; 20]);
        file.seek(SeekFrom::End(-(hash.len() as i64)))?;
        file.read_exact(&mut hash)?;
        let settings = [settings.ignores_case, settings.composes_names, settings.uses_sha256];
        Ok(Self { len: metadata.len(), modified: metadata.modified()?, hash, settings })
    }
}

fn reader(mut file: File) -> io::Result<impl BufRead> {
    let len = file.metadata()?.len();
    if len > GIT_INDEX_BYTES as u64 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    file.rewind()?;
    Ok(BufReader::with_capacity(64 << 10, file.take(len)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::Config;

    /// Parses the indexes of two repositories, and says of each whether it is still held: during the
    /// walk, and after it.
    fn still_held(limit: usize, keeps_only_latest: bool) -> [[bool; 2]; 2] {
        // One entry, named `a`, and then the file's hash.
        let index = [&b"DIRC\0\0\0\x02\0\0\0\x01"[..], &[0; 60], b"\0\x01a\0", &[1; 20]].concat();
        let (root, budget) = (tempfile::tempdir().unwrap(), Arc::<CacheBudget>::default());
        budget.set_limit(limit);
        let policy =
            Policy::new(&Config::new(root.path()), &[], &budget, Default::default()).unwrap();
        let cache = GitIndexCache::new(&budget, keeps_only_latest);
        let parsed = ["one", "two"].map(|name| {
            let git_dir = policy.root().join(name);
            std::fs::create_dir_all(&git_dir).unwrap();
            std::fs::write(git_dir.join("index"), &index).unwrap();
            let tracked = cache.get(&policy, &git_dir, &GitSettings::default()).unwrap();
            assert!(tracked.contains(b"a".into(), false));
            Arc::downgrade(&tracked)
        });
        let are_alive = || parsed.each_ref().map(|tracked| tracked.strong_count() > 0);
        let again =
            cache.get(&policy, &policy.root().join("two"), &GitSettings::default()).unwrap();
        assert_eq!(Arc::as_ptr(&again), parsed[1].as_ptr());
        drop(again);
        let during_walk = are_alive();
        cache.end_walk();
        [during_walk, are_alive()]
    }

    #[test]
    fn the_latest_index_lasts_for_the_walk_and_longer_only_within_the_limit() {
        assert_eq!(still_held(usize::MAX, false), [[true, true], [true, true]]);
        assert_eq!(still_held(usize::MAX, true), [[false, true], [false, true]]);
        assert_eq!(still_held(0, false), [[false, true], [false, false]]);
    }
}
