//! Keeps parsed indexes between calls: a large one takes longer to read than a warm search does.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::{Settings, Tracked};
use crate::limits::{GIT_INDEX_BYTES, KEPT_GIT_INDEX_BYTES, RACY_WINDOW};
use crate::lock::lock;
use crate::policy::Policy;

#[derive(Default)]
pub(crate) struct GitIndexCache {
    kept: Mutex<HashMap<PathBuf, (Version, Arc<Tracked>)>>,
    /// Past this, only the latest is kept, which the other roots of one call are likely to need.
    limit: AtomicUsize,
}

/// What tells one state of a git index file from another.
#[derive(PartialEq, Eq)]
struct Version {
    len: u64,
    modified: SystemTime,
    /// The file's last bytes, which are a hash of the rest, or zeros under `index.skipHash`.
    hash: [u8; 20],
    /// The values of git's configuration that the index was parsed under.
    settings: [bool; 3],
}

impl GitIndexCache {
    /// The paths that a repository tracks, from the cache if its index has not changed. `git_dir`
    /// is the repository's own directory, such as `.git`.
    pub(super) fn get(
        &self,
        policy: &Policy,
        git_dir: &Path,
        settings: &Settings,
    ) -> io::Result<Arc<Tracked>> {
        let file = match policy.open_setting(&git_dir.join("index")) {
            // Nothing has been added yet.
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Arc::default()),
            file => file?,
        };
        let version = Version::of(&file, settings)?;
        if let Some((kept, tracked)) = lock(&self.kept).get(git_dir)
            && *kept == version
        {
            return Ok(tracked.clone());
        }
        // With no hash, a second write could leave the same time, unless that time is long past.
        let is_certain =
            version.hash != [0; 20] || version.modified < policy.hooks.now() - RACY_WINDOW;
        let open_shared = |name: &str| reader(policy.open_setting(&git_dir.join(name))?);
        let tracked = Arc::new(Tracked::parse(reader(file)?, settings, open_shared)?);
        if is_certain && tracked.bytes() <= KEPT_GIT_INDEX_BYTES {
            let mut kept = lock(&self.kept);
            kept.remove(git_dir);
            let bytes: usize = kept.values().map(|(_, tracked)| tracked.bytes()).sum();
            if bytes + tracked.bytes() > self.limit.load(Relaxed) {
                kept.clear();
            }
            kept.insert(git_dir.to_owned(), (version, tracked.clone()));
        }
        Ok(tracked)
    }

    /// `cache_bytes` is the engine's setting, which can only lower this cache's own cap.
    pub(crate) fn set_limit(&self, cache_bytes: usize) {
        self.limit.store(cache_bytes.min(KEPT_GIT_INDEX_BYTES), Relaxed);
    }

    pub(crate) fn clear(&self) {
        lock(&self.kept).clear();
    }
}

impl Version {
    fn of(mut file: &File, settings: &Settings) -> io::Result<Self> {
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

    #[test]
    fn past_its_limit_only_the_latest_index_is_kept() {
        // One entry, named `a`, and then the file's hash.
        let index = [&b"DIRC\0\0\0\x02\0\0\0\x01"[..], &[0; 60], b"\0\x01a\0", &[1; 20]].concat();
        let root = tempfile::tempdir().unwrap();
        let policy = Policy::new(&Config::new(root.path()), Default::default()).unwrap();
        for (limit, kept) in [(usize::MAX, 2), (0, 1)] {
            let cache = GitIndexCache::default();
            cache.set_limit(limit);
            for git_dir in ["one", "two"].map(|name| policy.root().join(name)) {
                std::fs::create_dir_all(&git_dir).unwrap();
                std::fs::write(git_dir.join("index"), &index).unwrap();
                let tracked = cache.get(&policy, &git_dir, &Settings::default()).unwrap();
                assert!(tracked.contains(b"a".into(), false));
            }
            assert_eq!(lock(&cache.kept).len(), kept);
        }
    }
}
