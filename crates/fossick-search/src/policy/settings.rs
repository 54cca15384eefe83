//! Reading ignore files and git's own files, which may lie outside the roots.
//!
//! Every call needs those above the place where it starts. To find and read them takes over a hundred
//! system calls, so what was found is kept, and checked with one stat for each file or directory.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fossick_text::{Encoding, decode_file};

use super::parse_cache::ParseCache;
use super::stamp_cache::StampCache;
use super::{AGENT_IGNORE_FILES, ConfigEntry, Policy, resolve, secret_links};
use crate::exec::Stop;
use crate::limits::{IGNORE_FILE_BYTES, IGNORE_RULES};
use crate::pattern::glob::{IGNORE_FILE_NAMES, Rules};
use crate::sys::{
    DirHandle, DirOpener, Kind, REFUSES_LINKS_ABOVE_ROOT, Stamp, stat_path, write_back_and_stamp,
};

/// A directory that has one of these is the top of a repository.
pub(crate) const REPOSITORY_NAMES: [&str; 2] = [".git", ".jj"];
/// Nearly all such files are smaller.
const KEPT_FILE_BYTES: u64 = 16 << 10;

#[derive(Default)]
pub(crate) struct SettingsCache {
    is_on: AtomicBool,
    texts: StampCache<String>,
    names: StampCache<SettingNames>,
    agent_files: StampCache<SettingNames>,
    secret_links: StampCache<Vec<OsString>>,
    rules: ParseCache<Rules>,
    pub(crate) git_configs: ParseCache<Vec<ConfigEntry>>,
}

/// The entries of one directory that mark a repository, or hold ignore rules.
#[derive(Clone, Default)]
pub(crate) struct SettingNames(Vec<(&'static str, Kind)>);

impl SettingNames {
    pub(crate) fn kind_of(&self, name: &str) -> Option<Kind> {
        self.0.iter().find(|(own, _)| *own == name).map(|&(_, kind)| kind)
    }
}

impl SettingsCache {
    fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub(crate) fn set_on(&self, is_on: bool) {
        self.is_on.store(is_on, Relaxed);
        self.clear();
    }

    pub(crate) fn clear(&self) {
        self.texts.clear();
        self.names.clear();
        self.agent_files.clear();
        self.secret_links.clear();
        self.rules.clear();
        self.git_configs.clear();
    }

    pub(crate) fn parse_rules(&self, text: String) -> io::Result<Arc<Rules>> {
        let parse = |text: &str| {
            let rules = Rules::parse(text, IGNORE_RULES)?;
            let bytes = rules.bytes();
            Some((rules, bytes))
        };
        self.rules.get(text, parse).ok_or(io::ErrorKind::FileTooLarge.into())
    }
}

impl Policy {
    /// Opens an ignore file, or one of git's files. These may be denied or lie outside the roots,
    /// since they only hide files. But a link must not turn a forbidden file into rules, whose
    /// effects would tell what it says.
    pub(crate) fn open_setting(&self, path: &Path) -> io::Result<File> {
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

    pub(crate) fn read_setting(&self, path: &Path) -> io::Result<String> {
        if let Some(text) = self.settings.texts.get(path, self) {
            return Ok(text);
        }
        let file = self.open_setting(path)?;
        let stamp = self.exact_stamp(path, &file);
        let text = read_rules_text(file)?;
        if let Some(stamp) = stamp {
            self.settings.texts.insert(path, stamp, text.clone());
        }
        Ok(text)
    }

    /// Reads a file that a repository's configuration names. That could be any file, so `deny` holds.
    pub(crate) fn read_undenied(&self, path: &Path) -> io::Result<String> {
        let file = self.open_setting(path)?;
        if self.deny().covers(&resolve::tidy(path), false) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        read_rules_text(file)
    }

    /// Which of the names that affect ignore rules the resolved directory `dir` has.
    pub(crate) fn settings_in(&self, dirs: &mut DirOpener, dir: &Path) -> io::Result<SettingNames> {
        let names = REPOSITORY_NAMES.into_iter().chain(IGNORE_FILE_NAMES);
        let open = || self.open_dir_with(dirs, dir, false);
        self.find_in_dir(&self.settings.names, dir, open, |handle| Ok(stat_each(handle, names)))
    }

    /// Which of the agents' ignore files the resolved directory `dir` has.
    pub(super) fn agent_files_in(
        &self,
        dirs: &mut DirOpener,
        dir: &Path,
    ) -> io::Result<SettingNames> {
        let open = || self.open_dir_with(dirs, dir, false);
        let find = |handle: &DirHandle| Ok(stat_each(handle, AGENT_IGNORE_FILES));
        self.find_in_dir(&self.settings.agent_files, dir, open, find)
    }

    /// The links with secret names in the resolved directory `dir`.
    pub(crate) fn secret_links_in(
        &self,
        dirs: &mut DirOpener,
        dir: &Path,
        stop: &Stop,
    ) -> io::Result<Vec<OsString>> {
        let open = || self.open_dir_with(dirs, dir, true);
        self.find_in_dir(&self.settings.secret_links, dir, open, |handle| {
            let listing = handle.list(&|| stop.is_set())?;
            Ok((secret_links(dir, &listing).map(OsString::from).collect(), true))
        })
    }

    /// What `find` says of the entries of `dir`, from `cache` if the directory has not changed.
    /// `find` also says whether its answer is whole, and so may be kept.
    fn find_in_dir<T: Clone>(
        &self,
        cache: &StampCache<T>,
        dir: &Path,
        open: impl FnOnce() -> io::Result<DirHandle>,
        find: impl FnOnce(&DirHandle) -> io::Result<(T, bool)>,
    ) -> io::Result<T> {
        if let Some(found) = cache.get(dir, self) {
            return Ok(found);
        }
        let handle = open()?;
        let mut stamp = None;
        if self.settings.is_on() && handle.file_system().has_exact_stamps {
            stamp = self.stamp_of(&handle).ok();
        }
        let (found, is_whole) = find(&handle)?;
        if let Some(stamp) = stamp
            && is_whole
            && stamp.is_stable(&self.hooks)
        {
            cache.insert(dir, stamp, found.clone());
        }
        Ok(found)
    }

    /// A stamp that any later change to `file` will move. `None` if its text is not to be kept.
    fn exact_stamp(&self, path: &Path, file: &File) -> Option<Stamp> {
        if !self.settings.is_on() {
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

/// Which of `names` are in `dir`, and whether every stat gave an answer.
fn stat_each(
    dir: &DirHandle,
    names: impl IntoIterator<Item = &'static str>,
) -> (SettingNames, bool) {
    let (mut found, mut is_whole) = (Vec::new(), true);
    for name in names {
        match dir.stat(name.as_ref()) {
            Ok(entry) => found.push((name, entry.kind)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(_) => is_whole = false,
        }
    }
    (SettingNames(found), is_whole)
}

/// The text of an ignore file, up to its limit.
pub(crate) fn read_rules_text(file: impl Read) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(4096);
    file.take(IGNORE_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > IGNORE_FILE_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(decode_file(&bytes, Encoding::UTF_8).into_owned())
}
