//! A file that a walk has selected, and opening it.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_text::FileSource;

use super::dir::{Dir, Location};
use crate::error::{Error, is_out_of_descriptors};
use crate::policy::Policy;
use crate::request::DocumentKind;
use crate::result::SkipReason;
use crate::sys::{DirHandle, DirOpener, Stamp, may_be_mounted};
use crate::tree::ValidatedDir;

/// A regular file that the policy allows. Its path is built only if it is shown.
pub(crate) struct SelectedFile {
    pub(super) origin: FileOrigin,
    pub(crate) is_ignored: bool,
    /// The kind of document that the file's name marks it as, if the request searches documents.
    pub(crate) document: Option<DocumentKind>,
}

pub(super) enum FileOrigin {
    /// An entry of a directory that the walk listed.
    Listed { dir: Arc<Dir>, index: u32 },
    /// A file that is known by its path, since the caller named it, a link leads to it, or the
    /// index's watcher gave its name.
    Path { location: Box<Location>, is_named: bool },
    /// A file whose bytes the caller gave. Its path is only a name.
    Memory(Box<(PathBuf, Arc<[u8]>)>),
}

impl SelectedFile {
    pub(super) fn at(location: Location, is_named: bool) -> Self {
        let origin = FileOrigin::Path { location: Box::new(location), is_named };
        Self { origin, is_ignored: false, document: None }
    }

    pub(crate) fn in_memory(
        name: PathBuf,
        bytes: Arc<[u8]>,
        document: Option<DocumentKind>,
    ) -> Self {
        Self { origin: FileOrigin::Memory(Box::new((name, bytes))), is_ignored: false, document }
    }

    /// Whether the caller named the file, so that it is searched even if it is binary.
    pub(crate) fn is_named(&self) -> bool {
        matches!(self.origin, FileOrigin::Path { is_named: true, .. } | FileOrigin::Memory(_))
    }

    /// Whether the file is on a local file system, where a stat never hangs and a short read is the
    /// last.
    #[inline]
    pub(crate) fn is_local(&self) -> bool {
        matches!(&self.origin, FileOrigin::Listed { dir, .. } if dir.is_local)
    }

    #[inline]
    pub(crate) fn name(&self) -> &OsStr {
        match &self.origin {
            FileOrigin::Listed { dir, index } => dir.listing.name(*index as usize),
            FileOrigin::Path { location, .. } => location.real.file_name().unwrap_or_default(),
            FileOrigin::Memory(file) => file.0.file_name().unwrap_or_default(),
        }
    }

    /// The file's path, as results spell it.
    pub(crate) fn shown(&self) -> PathBuf {
        match &self.origin {
            FileOrigin::Listed { dir, index } => dir.shown(*index as usize),
            FileOrigin::Path { location, .. } => location.shown.clone(),
            FileOrigin::Memory(file) => file.0.clone(),
        }
    }

    /// The path of the file's directory, as results spell it.
    pub(crate) fn shown_dir(&self) -> &Path {
        match &self.origin {
            FileOrigin::Listed { dir, .. } => &dir.location.shown,
            FileOrigin::Path { location, .. } => location.shown.parent().unwrap_or(&location.shown),
            FileOrigin::Memory(file) => file.0.parent().unwrap_or(&file.0),
        }
    }

    /// Compares two files of one call in the order of the answer: by where their walks started, and
    /// then by path.
    pub(crate) fn cmp_path(&self, other: &Self) -> Ordering {
        let ((own_dir, own_name), (other_dir, other_name)) = (self.sort_key(), other.sort_key());
        let shared = own_dir.len().min(other_dir.len());
        own_dir[..shared].cmp(&other_dir[..shared]).then_with(|| {
            let own_rest = own_dir[shared..].iter().chain(own_name);
            own_rest.cmp(other_dir[shared..].iter().chain(other_name))
        })
    }

    /// The file's directory in the tree, and its index there, if the tree holds that directory.
    #[inline]
    fn in_tree(&self) -> Option<(&ValidatedDir, usize)> {
        match &self.origin {
            FileOrigin::Listed { dir, index } => Some((dir.validated.as_ref()?, *index as usize)),
            FileOrigin::Path { .. } | FileOrigin::Memory(_) => None,
        }
    }

    /// The bytes by which the file sorts: its directory's key and its name, to be compared as if
    /// joined.
    fn sort_key(&self) -> (&[u8], &[u8]) {
        match &self.origin {
            FileOrigin::Listed { dir, .. } => {
                (dir.location.sort_key(), self.name().as_encoded_bytes())
            }
            FileOrigin::Path { location, .. } => (location.sort_key(), &[]),
            FileOrigin::Memory(_) => (&[], &[]),
        }
    }
}

/// Opens files for one worker. It keeps the latest directory open, since the next file is likely
/// to be in it.
pub(crate) struct FileOpener<'a> {
    policy: &'a Policy,
    pub(super) dirs: DirOpener,
    open_dir: Option<(Arc<Dir>, DirHandle)>,
    /// How many stats of listed files this opener has made.
    pub(super) stat_count: usize,
}

impl<'a> FileOpener<'a> {
    pub(crate) fn new(policy: &'a Policy) -> Self {
        Self { policy, dirs: DirOpener::default(), open_dir: None, stat_count: 0 }
    }

    /// Opens `file` for reading. One that is known by its path fails with `NotSeekable` if it is no
    /// regular file.
    #[inline]
    pub(crate) fn open(&mut self, file: &SelectedFile) -> io::Result<File> {
        let policy = self.policy;
        match &file.origin {
            FileOrigin::Listed { dir, .. } => {
                policy.open_file(self.handle_of(dir)?, &dir.location.real, file.name())
            }
            FileOrigin::Path { location, .. } => {
                self.close_dir();
                policy.open_regular(&location.real)
            }
            FileOrigin::Memory(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    /// The bytes of `file`, which may be in memory.
    #[inline]
    pub(crate) fn open_source(&mut self, file: &SelectedFile) -> io::Result<FileSource> {
        match &file.origin {
            FileOrigin::Memory(file) => Ok(FileSource::Memory(file.1.clone())),
            _ => Ok(FileSource::Disk(self.open(file)?)),
        }
    }

    /// The file's inode, size and times. Makes no system call if a watch shows that the file is as
    /// the tree recorded it.
    #[inline]
    pub(crate) fn stamp(&mut self, file: &SelectedFile) -> io::Result<Stamp> {
        if let Some((dir, index)) = file.in_tree()
            && let Some(record) = dir.record_if_watched(index)
        {
            return Ok(record.stamp);
        }
        let policy = self.policy;
        match &file.origin {
            FileOrigin::Listed { dir, index } => self.stat(dir, *index as usize),
            FileOrigin::Path { location, .. } => {
                self.close_dir();
                let dir =
                    policy.open_dir(location.real.parent().unwrap_or(&location.real), false)?;
                policy.stat(&dir, file.name())
            }
            FileOrigin::Memory(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    /// Whether a watch, or else a stat, shows that a file is as the tree recorded it.
    #[inline]
    pub(super) fn is_as_recorded(&mut self, dir: &Arc<Dir>, index: usize) -> bool {
        let Some(validated) = &dir.validated else { return false };
        if validated.record_if_watched(index).is_some() {
            return true;
        }
        let Some(record) = validated.node.record(index) else { return false };
        if self.stat(dir, index).ok() != Some(record.stamp) {
            return false;
        }
        let name = dir.listing.name(index);
        validated.note_checked(index, || {
            self.handle_of(dir).map_or(true, |it| may_be_mounted(it, name))
        });
        true
    }

    #[inline]
    fn stat(&mut self, dir: &Arc<Dir>, index: usize) -> io::Result<Stamp> {
        let policy = self.policy;
        self.stat_count += 1;
        policy.stat(self.handle_of(dir)?, dir.listing.name(index))
    }

    pub(super) fn keep_dir(&mut self, dir: Arc<Dir>, handle: DirHandle) {
        self.open_dir = Some((dir, handle));
    }

    pub(super) fn close_dir(&mut self) {
        self.open_dir = None;
    }

    #[inline]
    fn handle_of(&mut self, dir: &Arc<Dir>) -> io::Result<&DirHandle> {
        if self.open_dir.as_ref().is_none_or(|(open, _)| !Arc::ptr_eq(open, dir)) {
            self.close_dir();
            let handle = self.policy.open_dir_with(&mut self.dirs, &dir.location.real, false)?;
            self.keep_dir(dir.clone(), handle);
        }
        Ok(&self.open_dir.as_ref().expect("it was just opened").1)
    }
}

/// Why to skip a file or a directory that gave `error`. Running out of descriptors is no fault of
/// one file's, and could hide any number of them, so that fails the call.
pub(crate) fn skip_reason(
    error: &io::Error,
    path: impl FnOnce() -> PathBuf,
) -> Result<SkipReason, Error> {
    use io::ErrorKind::*;
    if is_out_of_descriptors(error) {
        return Err(Error::io(&path(), error));
    }
    Ok(match error.kind() {
        NotFound | NotADirectory | IsADirectory => SkipReason::Vanished,
        NotSeekable => SkipReason::Special,
        FileTooLarge => SkipReason::TooLarge,
        _ => SkipReason::Unreadable,
    })
}
