//! The files of a stored index, in a directory of their own. Nothing here knows what they hold.
//!
//! No file changes once it has its name. The *manifest* is replaced by a rename, and names the
//! other files, whose names are hashes of their contents. So a reader needs no lock, and whatever
//! ends a writer leaves the old index or the new one. Nothing is synced: after a crash, a file's
//! checksums show whether it is whole.

mod table;

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use fossick_text::shown_path;
use tempfile::NamedTempFile;
use twox_hash::XxHash3_64;

use crate::sys::is_private;
pub(crate) use table::{Table, TableId, TableWriter, damaged};

const MANIFEST: &str = "manifest";
const LOCK: &str = "lock";
/// The socket of the process that watches the index, if one does.
pub(crate) const WATCHER_SOCKET: &str = "watcher";
const TEMPORARY_PREFIX: &str = "tmp-";
/// The size of the buffer for writing a table: large enough to take few system calls.
const WRITE_BUFFER_BYTES: usize = 256 << 10;

/// The stored index of one directory tree.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    /// The directory that holds the stored index's files.
    pub(crate) dir: PathBuf,
    /// The real path of the directory that was indexed.
    pub(crate) root: PathBuf,
}

/// A table that is being written to a temporary file. Its name will come from its contents, once it
/// is finished.
pub(crate) type NewTable = TableWriter<BufWriter<NamedTempFile>>;

/// A hash of `path` that is the same in every run, so that it can be stored.
pub(crate) fn hash_of_path(path: &Path) -> u64 {
    XxHash3_64::oneshot(path.as_os_str().as_encoded_bytes())
}

impl Store {
    /// Finds the stored index in `index_dir` for the real path `path`, or else for the nearest
    /// directory above it.
    pub(crate) fn find(index_dir: &Path, path: &Path) -> Option<Self> {
        if !index_dir.is_dir() {
            return None;
        }
        let mut stores = path.ancestors().map(|root| Self::of(index_dir, root));
        // Whoever can write the files could hide matches with them.
        stores.find(|store| is_private(&store.dir))
    }

    /// Makes an empty store in `index_dir` for the real path `root`.
    pub(crate) fn create(index_dir: &Path, root: &Path) -> io::Result<Self> {
        let store = Self::of(index_dir, root);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&store.dir)?;
        if !is_private(&store.dir) {
            let private = if cfg!(windows) {
                "in this user's profile"
            } else {
                "that only this user can open"
            };
            let message = format!("{:?} is not a directory {private}", shown_path(&store.dir));
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, message));
        }
        Ok(store)
    }

    fn of(index_dir: &Path, root: &Path) -> Self {
        let hash = hash_of_path(root);
        Self { dir: index_dir.join(format!("{hash:016x}")), root: root.to_owned() }
    }

    pub(crate) fn manifest_path(&self) -> PathBuf {
        self.dir.join(MANIFEST)
    }

    /// Opens the stored table with this `id`, and also returns its header.
    pub(crate) fn open_table(&self, id: TableId) -> io::Result<(Table, Vec<u8>)> {
        let (table, header) = Table::from_file(File::open(self.dir.join(table_name(id)))?)?;
        table.check_version()?;
        if table.id() != id {
            return Err(damaged());
        }
        Ok((table, header))
    }

    /// Starts a new table in a temporary file. Fails once the store has been removed, so that no
    /// engine brings the store back.
    pub(crate) fn new_table(&self) -> io::Result<NewTable> {
        let file = NamedTempFile::with_prefix_in(TEMPORARY_PREFIX, &self.dir)?;
        // The lock tells other writers that the file has not been abandoned.
        file.as_file().lock()?;
        Ok(TableWriter::new(BufWriter::with_capacity(WRITE_BUFFER_BYTES, file)))
    }

    /// Finishes writing `table`, renames its file after its checksum, and opens it for reading.
    pub(crate) fn add_table(&self, table: NewTable, header: &[u8]) -> io::Result<Table> {
        let (file, id) = table.finish(header)?;
        let file = self.put_in_place(file.into_inner()?, &table_name(id))?;
        Ok(Table::from_file(file)?.0)
    }

    /// Renames the finished `file` to `name`, in place of any file that has that name.
    fn put_in_place(&self, file: NamedTempFile, name: &str) -> io::Result<File> {
        let path = self.dir.join(name);
        // Windows will not replace a file that a reader has open, but will rename it. The next commit
        // deletes it.
        let file = match file.persist(&path) {
            Err(refused) if cfg!(windows) && path.exists() => {
                fs::rename(&path, refused.file.path().with_extension("old"))?;
                refused.file.persist(path)?
            }
            placed => placed?,
        };
        // On Windows, the lock would keep readers out. If this fails, they search without the index.
        let _ = file.unlock();
        Ok(file)
    }

    /// Writes a copy of `table` into the store. The original may be in memory.
    pub(crate) fn copy_table(&self, table: &Table) -> io::Result<Table> {
        let mut copy = self.new_table()?;
        for (index, key) in table.keys().enumerate() {
            copy.add(key, &table.block(index)?)?;
        }
        self.add_table(copy, &table.header()?)
    }

    /// Makes `manifest` the store's current list of tables. `tables` are those that it names, and
    /// the rest are deleted.
    ///
    /// Each process writes its own view whole, and the last one wins. A process keeps its tables
    /// open, so it can write one again that another has deleted.
    pub(crate) fn commit(
        &self,
        manifest: NewTable,
        header: &[u8],
        tables: &[&Table],
    ) -> io::Result<Table> {
        let manifest = manifest.finish(header)?.0.into_inner()?;
        let _lock = self.lock()?;
        let mut kept = vec![MANIFEST.to_owned(), LOCK.to_owned(), WATCHER_SOCKET.to_owned()];
        for table in tables {
            let name = table_name(table.id());
            if !self.dir.join(&name).metadata().is_ok_and(|it| it.len() == table.file_bytes()) {
                self.copy_table(table)?;
            }
            kept.push(name);
        }
        let manifest = self.put_in_place(manifest, MANIFEST)?;
        for entry in self.dir.read_dir()? {
            let entry = entry?;
            if !kept.iter().any(|name| entry.file_name() == **name) && !is_being_written(&entry) {
                // One that cannot be deleted only takes room.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(Table::from_file(manifest)?.0)
    }

    /// The total size of the store's files on disk.
    pub(crate) fn bytes(&self) -> u64 {
        let entries = self.dir.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
    }

    pub(crate) fn remove(&self) -> io::Result<()> {
        // Windows will not rename a directory in which an engine has a file open.
        if cfg!(windows) {
            return fs::remove_dir_all(&self.dir);
        }
        // Renamed first, so that no writer can add a file meanwhile.
        let removed = self.dir.with_extension("removed");
        let _ = fs::remove_dir_all(&removed);
        fs::rename(&self.dir, &removed)?;
        fs::remove_dir_all(removed)
    }

    /// Locks the store for a commit, until the returned file is dropped. Fails with `WouldBlock` if
    /// another process has the lock: waiting for a suspended one would hold a thread for ever.
    fn lock(&self) -> io::Result<File> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.create(true).write(true).open(self.dir.join(LOCK))?;
        file.try_lock()?;
        Ok(file)
    }
}

/// Opens the manifest, the table that lists the others, of the store in `dir`. Also returns its
/// header.
pub(crate) fn open_manifest(dir: &Path) -> io::Result<(Table, Vec<u8>)> {
    Table::from_file(File::open(dir.join(MANIFEST))?)
}

fn table_name(id: TableId) -> String {
    format!("{id:016x}.table")
}

fn is_being_written(entry: &fs::DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes())
        && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_err())
}
