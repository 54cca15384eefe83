//! Reading ignore files and git's own files, which may lie outside the roots.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use fossick_text::{Encoding, decode_file};

use super::ignore_and_git_cache::StampCache;
use super::{AGENT_IGNORE_FILES, Policy, resolve, secret_links};
use crate::exec::Stop;
use crate::limits::IGNORE_FILE_BYTES;
use crate::pattern::glob::IGNORE_FILE_NAMES;
use crate::sys::{
    DirHandle, DirOpener, Kind, REFUSES_LINKS_ABOVE_ROOT, Stamp, stat_path, write_back_and_stamp,
};

/// The names that mark the directory which has them as the top of a repository.
pub(crate) const REPOSITORY_NAMES: [&str; 2] = [".git", ".jj"];
/// The largest ignore file or git file whose text is kept between calls. Nearly all are smaller.
const KEPT_FILE_BYTES: u64 = 16 << 10;

/// The entries of one directory that mark a repository, or hold ignore rules.
#[derive(Clone, Default)]
pub(crate) struct FoundNames(Vec<(&'static str, Kind)>);

impl FoundNames {
    pub(crate) fn kind_of(&self, name: &str) -> Option<Kind> {
        self.0.iter().find(|(own, _)| *own == name).map(|&(_, kind)| kind)
    }
}

impl Policy {
    /// Opens an ignore file, or one of git's files. These may be denied or lie outside the roots,
    /// since they only hide files. But a link must not turn a forbidden file into rules, whose
    /// effects would tell what it says.
    pub(crate) fn open_ignore_or_git_file(&self, path: &Path) -> io::Result<File> {
        let is_link = path.symlink_metadata()?.is_symlink();
        // Most paths have no link in them, and opening one proves that.
        if !is_link
            && self.opening_proves_no_links(path)
            && let Ok(file) = self.open_regular(path)
        {
            return Ok(file);
        }
        let (dir, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let entry = dir.canonicalize()?.join(name);
        let target = if is_link { entry.canonicalize()? } else { entry.clone() };
        let leaves_the_roots =
            is_link && self.root_of(&entry).is_some() && !self.allows(&target, false);
        let is_through_a_link = is_link || entry != resolve::tidy(path);
        if leaves_the_roots || (is_through_a_link && self.deny().covers(&target, false)) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        self.open_regular(&target)
    }

    /// The text of an ignore file or one of git's files, from the cache if the file has not changed.
    pub(crate) fn read_ignore_or_git_file(&self, path: &Path) -> io::Result<String> {
        if let Some(text) = self.ignore_and_git_cache.texts.get(path, self) {
            return Ok(text);
        }
        let file = self.open_ignore_or_git_file(path)?;
        let stamp = self.exact_stamp(path, &file);
        let text = read_rules_text(file)?;
        if let Some(stamp) = stamp {
            self.ignore_and_git_cache.texts.insert(path, stamp, text.clone(), text.len());
        }
        Ok(text)
    }

    /// Reads a file that a repository's configuration names. That could be any file, so `deny` holds.
    pub(crate) fn read_undenied(&self, path: &Path) -> io::Result<String> {
        let file = self.open_ignore_or_git_file(path)?;
        if self.deny().covers(&resolve::tidy(path), false) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        read_rules_text(file)
    }

    /// Which of the names that affect ignore rules the resolved directory `dir` has.
    pub(crate) fn ignore_files_in(
        &self,
        dirs: &mut DirOpener,
        dir: &Path,
    ) -> io::Result<FoundNames> {
        let names = REPOSITORY_NAMES.into_iter().chain(IGNORE_FILE_NAMES);
        let open = || self.open_dir_with(dirs, dir, false);
        self.find_in_dir(&self.ignore_and_git_cache.ignore_files, dir, open, |handle| {
            Ok(stat_each(handle, names))
        })
    }

    /// Which of the agents' ignore files the resolved directory `dir` has.
    pub(super) fn agent_files_in(
        &self,
        dirs: &mut DirOpener,
        dir: &Path,
    ) -> io::Result<FoundNames> {
        let open = || self.open_dir_with(dirs, dir, false);
        let find = |handle: &DirHandle| Ok(stat_each(handle, AGENT_IGNORE_FILES));
        self.find_in_dir(&self.ignore_and_git_cache.agent_files, dir, open, find)
    }

    /// The links with secret names in the resolved directory `dir`.
    pub(crate) fn secret_links_in(
        &self,
        dirs: &mut DirOpener,
        dir: &Path,
        stop: &Stop,
    ) -> io::Result<Vec<OsString>> {
        let open = || self.open_dir_with(dirs, dir, true);
        self.find_in_dir(&self.ignore_and_git_cache.secret_links, dir, open, |handle| {
            let listing = handle.list(&|| stop.is_set())?;
            let links: Vec<_> = secret_links(dir, &listing).map(OsString::from).collect();
            let bytes = links.iter().map(|name| size_of_val(name) + name.len()).sum();
            Ok((links, Some(bytes)))
        })
    }

    /// Looks for some entries of `dir` with `find`, unless `cache` has the answer for the unchanged directory.
    /// `find` also gives the memory of its answer, or `None` if that is incomplete and must not be kept.
    fn find_in_dir<T: Clone + Send + 'static>(
        &self,
        cache: &StampCache<T>,
        dir: &Path,
        open: impl FnOnce() -> io::Result<DirHandle>,
        find: impl FnOnce(&DirHandle) -> io::Result<(T, Option<usize>)>,
    ) -> io::Result<T> {
        if let Some(found) = cache.get(dir, self) {
            return Ok(found);
        }
        let handle = open()?;
        let mut stamp = None;
        if cache.is_on() && handle.file_system().has_exact_stamps {
            stamp = self.stamp_of(&handle).ok();
        }
        let (found, bytes) = find(&handle)?;
        if let Some(stamp) = stamp
            && let Some(bytes) = bytes
            && stamp.is_stable(&self.hooks)
        {
            cache.insert(dir, stamp, found.clone(), bytes);
        }
        Ok(found)
    }

    /// A stamp that any later change to `file` will move. `None` if its text is not to be kept.
    fn exact_stamp(&self, path: &Path, file: &File) -> Option<Stamp> {
        if !self.ignore_and_git_cache.texts.is_on() {
            return None;
        }
        let stamp = self.hooks.stamp(stat_path(path).ok()?);
        if stamp.kind != Kind::File || stamp.size > KEPT_FILE_BYTES || !stamp.is_stable(&self.hooks)
        {
            return None;
        }
        // This also fails for a path through a link, which `deny` must check on every call.
        let dir = self.open_dir(path.parent()?, false).ok()?;
        if !dir.file_system().has_exact_stamps {
            return None;
        }
        let written_back = self.hooks.stamp(write_back_and_stamp(file).ok()?);
        if written_back == stamp { Some(stamp) } else { None }
    }

    /// Whether `path` is one that [`open_regular`](Self::open_regular) opens only if it is resolved.
    fn opening_proves_no_links(&self, path: &Path) -> bool {
        path.is_absolute()
            && !resolve::climbs(path)
            && (REFUSES_LINKS_ABOVE_ROOT || self.root_of(path).is_some())
    }
}

/// Which of `names` are in `dir`. Also gives the memory of that answer, unless a stat failed.
fn stat_each(
    dir: &DirHandle,
    names: impl IntoIterator<Item = &'static str>,
) -> (FoundNames, Option<usize>) {
    let (mut found, mut is_whole) = (Vec::new(), true);
    for name in names {
        match dir.stat(name.as_ref()) {
            Ok(entry) => found.push((name, entry.kind)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(_) => is_whole = false,
        }
    }
    let bytes = if is_whole { Some(size_of_val(found.as_slice())) } else { None };
    (FoundNames(found), bytes)
}

/// Reads and decodes an ignore file, or one of git's files. Fails if it is too large.
pub(crate) fn read_rules_text(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(4096);
    file.take(IGNORE_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > IGNORE_FILE_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(decode_file(&bytes, Encoding::UTF_8).into_owned())
}
