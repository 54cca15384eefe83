//! A file's stamp, which tells a host whether the file has changed since it was read.
//!
//! A small file is loaded whole, and its stamp is a hash of the very bytes that the read then uses. To
//! hash a large one would slow a read of its first lines, so its stamp is a hash of its stat.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use fossick_search::{
    CancelToken, Engine, Error, ErrorKind, FileSource, OpenedPath, Threads, identity_and_times,
};
use twox_hash::XxHash3_128;

use super::convert;

/// The largest file that is stamped by its bytes. A read goes through as much just to count the lines.
const MAX_HASHED_BYTES: u64 = 1 << 20;
/// The longest tick of the clock that gives files their times: 10 ms on Linux, and 15.6 on Windows.
const CLOCK_TICK: Duration = Duration::from_millis(if cfg!(windows) { 16 } else { 11 });

/// A file's bytes, and the state that it was in before any of them were used.
pub(super) struct Stamped {
    pub(super) source: FileSource,
    pub(super) stamp: String,
    pub(super) size: u64,
    pub(super) modified: Option<SystemTime>,
}

impl Stamped {
    pub(super) fn of_file(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        let modified = metadata.modified().ok();
        if metadata.len() <= MAX_HASHED_BYTES {
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            // A file can be longer than its stat says.
            if (&file).take(MAX_HASHED_BYTES + 1).read_to_end(&mut bytes)? as u64
                <= MAX_HASHED_BYTES
            {
                return Ok(Self { modified, ..Self::of_bytes(bytes.into()) });
            }
        }
        let (stat, changed) = identity_and_times(&file)?;
        // A further change within the same tick would leave the stat as it is. So that tick must be over
        // before the file is read.
        if let Ok(age) = changed.elapsed() {
            std::thread::sleep(CLOCK_TICK.saturating_sub(age));
        }
        let stamp = format!("s{:032x}", XxHash3_128::oneshot(stat.as_bytes()));
        Ok(Self { source: FileSource::Disk(file), stamp, size: metadata.len(), modified })
    }

    pub(super) fn of_bytes(bytes: Arc<[u8]>) -> Self {
        let (stamp, size) = (format!("b{:032x}", XxHash3_128::oneshot(&bytes)), bytes.len() as u64);
        Self { source: FileSource::Memory(bytes), stamp, size, modified: None }
    }
}

/// Whether the file at `path` still has `stamp`, which a read gave as [`FileInfo::stamp`](super::FileInfo::stamp).
/// One that is gone has not. It fails if the engine's policy refuses the path.
///
/// ```
/// use fossick::{Engine, ReadFile, has_stamp, read_file};
///
/// let engine = Engine::new(env!("CARGO_MANIFEST_DIR"))?;
/// let file = read_file(&engine, &ReadFile::new("Cargo.toml"))?.file.unwrap();
/// assert!(has_stamp(&engine, &file.path, &file.stamp)?);
/// # Ok::<(), fossick::Error>(())
/// ```
pub fn has_stamp(engine: &Engine, path: impl AsRef<Path>, stamp: &str) -> Result<bool, Error> {
    has_stamp_by(engine, path.as_ref(), stamp, &engine.start_clock(None, None))
}

/// [`has_stamp`], by the deadline of `token`.
#[doc(hidden)]
pub fn has_stamp_by(
    engine: &Engine,
    path: &Path,
    stamp: &str,
    token: &CancelToken,
) -> Result<bool, Error> {
    let (opener, path, stamp) = (engine.path_opener(), path.to_owned(), stamp.to_owned());
    engine.run(token, Threads::Workers, move |_| match opener.open(&path) {
        Ok(OpenedPath::File(_, file)) => {
            Ok(Stamped::of_file(file).map_err(|error| convert(error.into()))?.stamp == stamp)
        }
        Ok(OpenedPath::Directory(_)) => Ok(false),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Unsupported) => {
            Ok(false)
        }
        Err(error) => Err(error),
    })
}
