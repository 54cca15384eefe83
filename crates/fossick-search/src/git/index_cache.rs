//! Keeps parsed indexes between calls: a large one takes longer to read than a warm search does.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::{Settings, Tracked};
use crate::limits::{GIT_INDEX_BYTES, KEPT_GIT_INDEX_BYTES, RACY_WINDOW};
use crate::lock::lock;
use crate::policy::Policy;

#[derive(Default)]
pub(crate) struct GitIndexCache(Mutex<HashMap<PathBuf, (Version, Arc<Tracked>)>>);

/// Tells one state of an index from another.
#[derive(PartialEq, Eq)]
struct Version {
    len: u64,
    modified: SystemTime,
    /// The last bytes of the file are a hash of the rest, or zeros under `index.skipHash`.
    hash: [u8; 20],
    /// The settings that it was parsed under.
    settings: [bool; 3],
}

impl GitIndexCache {
    /// What the repository whose own directory is `git_dir` tracks.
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
        if let Some((kept, tracked)) = lock(&self.0).get(git_dir)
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
            let mut kept = lock(&self.0);
            kept.remove(git_dir);
            let bytes: usize = kept.values().map(|(_, tracked)| tracked.bytes()).sum();
            if bytes + tracked.bytes() > KEPT_GIT_INDEX_BYTES {
                kept.clear();
            }
            kept.insert(git_dir.to_owned(), (version, tracked.clone()));
        }
        Ok(tracked)
    }

    pub(crate) fn clear(&self) {
        lock(&self.0).clear();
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
