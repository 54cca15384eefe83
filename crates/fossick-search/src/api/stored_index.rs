//! Finding, checking and removing a stored index, with no engine.

use std::io::ErrorKind::{InvalidData, NotFound};
use std::path::Path;
use std::time::SystemTime;

use crate::error::{Error, ErrorKind};
use crate::index::check_store;
use crate::store::Store;

/// The index of one directory tree, in an [`index_dir`](crate::Config::index_dir). An engine makes
/// and uses it.
///
/// ```
/// use fossick_search::{Config, Engine, StoredIndex};
///
/// # let cache = tempfile::tempdir().unwrap();
/// # let (root, index_dir) = (std::path::Path::new("src"), cache.path());
/// let config = Config { index_dir: Some(index_dir.into()), ..Config::new(root) };
/// if let Err(error) = Engine::with_config(config)?.warm(None, None) {
///     println!("{error}");
/// }
/// if let Some(index) = StoredIndex::find(index_dir, root) {
///     println!("{} bytes for {:?}", index.bytes(), index.root());
///     index.remove()?;
/// }
/// # Ok::<(), fossick_search::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct StoredIndex(Store);

impl StoredIndex {
    /// The index in `index_dir` that is for `path`, or for the nearest directory above it.
    pub fn find(index_dir: &Path, path: &Path) -> Option<Self> {
        Store::find(index_dir, &path.canonicalize().ok()?).map(Self)
    }

    /// The directory that it is for, with its links resolved.
    pub fn root(&self) -> &Path {
        &self.0.root
    }

    /// The directory that its files are in.
    pub fn location(&self) -> &Path {
        &self.0.dir
    }

    /// The size of its files.
    pub fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    /// When it was last brought up to date.
    pub fn saved(&self) -> Option<SystemTime> {
        self.0.manifest_path().metadata().and_then(|metadata| metadata.modified()).ok()
    }

    /// Reads all of it, and gives the number of text files that it covers. It fails if the index is
    /// unfinished, damaged or of another version.
    pub fn check(&self) -> Result<u64, Error> {
        check_store(&self.0).map_err(|error| match error.kind() {
            NotFound => Error::new(ErrorKind::Corrupt, "the index is unfinished"),
            InvalidData => Error::new(ErrorKind::Corrupt, error.to_string()),
            _ => Error::io(&self.0.dir, &error),
        })
    }

    /// Deletes it. An engine that is using it goes on in memory.
    pub fn remove(self) -> Result<(), Error> {
        self.0.remove().map_err(|error| Error::io(&self.0.dir, &error))
    }
}
