//! Finding, checking and removing a stored index, with no engine.

use std::io::ErrorKind::{InvalidData, NotFound};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fossick_text::plain_path;

use crate::error::{Error, ErrorKind};
use crate::index::{check_store, root_of_store};
use crate::policy::{glob_for_index_dir, resolved_as_far_as_possible};
use crate::request::Config;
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
pub struct StoredIndex {
    store: Store,
    root: PathBuf,
}

impl StoredIndex {
    /// The index in `index_dir` that is for `path`, or for the nearest directory above it.
    /// `path` need not exist any more.
    pub fn find(index_dir: &Path, path: &Path) -> Option<Self> {
        let store = Store::find(index_dir, &resolved_as_far_as_possible(path)?)?;
        Some(Self { root: plain_path(&store.root).into_owned(), store })
    }

    /// Deletes the indexes in `index_dir` of directories that no longer exist.
    #[doc(hidden)]
    pub fn remove_orphans(index_dir: &Path) {
        for entry in index_dir.read_dir().into_iter().flatten().flatten() {
            if let Ok(root) = root_of_store(&entry.path())
                && root.try_exists().is_ok_and(|exists| !exists)
            {
                // One that cannot be deleted only takes room.
                let _ = Store { dir: entry.path(), root }.remove();
            }
        }
    }

    /// The directory that this index covers, with its links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The directory that holds this index's own files.
    pub fn location(&self) -> &Path {
        &self.store.dir
    }

    /// The size of this index on disk.
    pub fn bytes(&self) -> u64 {
        self.store.bytes()
    }

    /// When this index was last brought up to date.
    pub fn saved(&self) -> Option<SystemTime> {
        self.store.manifest_path().metadata().and_then(|metadata| metadata.modified()).ok()
    }

    /// Reads the whole index, and gives the number of text files that it covers. It fails if the
    /// index is unfinished, damaged or of another version.
    pub fn check(&self) -> Result<u64, Error> {
        check_store(&self.store).map_err(|error| match error.kind() {
            NotFound => Error::new(ErrorKind::Corrupt, "the index is unfinished"),
            InvalidData => Error::new(ErrorKind::Corrupt, error.to_string()),
            _ => Error::io(&self.store.dir, &error),
        })
    }

    /// Deletes this index. An engine that is using it goes on in memory.
    pub fn remove(self) -> Result<(), Error> {
        self.store.remove().map_err(|error| Error::io(&self.store.dir, &error))
    }
}

impl Config {
    /// The same settings with no [`index_dir`](Self::index_dir). That directory stays denied to
    /// calls, since it holds names from other projects.
    #[doc(hidden)]
    pub fn without_stored_index(mut self) -> Self {
        let allowed = self.allow.iter().map(|path| self.root.join(path));
        let roots = allowed.chain([self.root.clone()]);
        let real_roots: Vec<_> = roots.flat_map(|root| root.canonicalize()).collect();
        self.deny.extend(glob_for_index_dir(&self, &real_roots));
        Self { index_dir: None, ..self }
    }

    /// The same settings for the process that watches a stored index. It spells paths as a command
    /// line does, and must not index the index's own files if they lie under the root.
    #[doc(hidden)]
    pub fn for_index_watcher(mut self) -> Self {
        self.exclude.extend(glob_for_index_dir(&self, &[&self.root]));
        Self { watch: true, confined: false, ..self }
    }
}
