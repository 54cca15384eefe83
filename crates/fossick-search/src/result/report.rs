//! The account of a search: how it ended, and what it left out.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::entries::SAMPLED_ENTRIES;
use super::media::is_media;
use super::{DocumentGaps, NamedBinaries, NotCheckedOut, PathSample};

/// How a call ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    /// There is nothing more.
    #[default]
    Complete,
    /// There is at least one more entry, at [`Report::next_offset`].
    Limit,
    /// The deadline passed. The entries are in order, but there may be gaps.
    Timeout,
    /// The call was cancelled. The entries are in order, but there may be gaps.
    Cancelled,
}

impl End {
    /// The ending as a stable word, such as `complete`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Limit => "limit",
            Self::Timeout => "timeout",
            Self::Cancelled => "cancelled",
        }
    }
}

/// Why a walk passed over a file or a directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SkipReason {
    /// An ignore file says so. A directory counts once.
    Ignored,
    /// It has a NUL in its first 8 KiB.
    Binary,
    /// Walks do not follow links.
    Symlink,
    /// Hidden files were not asked for.
    Hidden,
    /// The host's `exclude` globs say so.
    Excluded,
    /// The host's policy says so. These are counted whatever the filters select, and never named.
    Denied,
    /// It is a FIFO, a socket or a device.
    Special,
    /// The system would not open or read it, or it is a damaged or encrypted document.
    Unreadable,
    /// It was deleted during the search.
    Vanished,
    /// A line, a file or a directory is past a limit. Matches before that point are kept.
    TooLarge,
    /// It is too far down.
    TooDeep,
    /// It is an ignore file, or a file of git's, that could not be used.
    IgnoreFile,
    /// Its name is that of a well-known secret file, such as `.env`, or such a link leads to it.
    Secret,
    /// It is a linked git worktree of the repository around it, or of another in the root.
    Worktree,
    /// It is a PDF or an office file that the request did not ask to have searched.
    Document,
    /// `.cursorignore` or its like hides it from models. These are counted, and never named.
    AgentIgnored,
}

impl SkipReason {
    const ALL: [Self; 16] = [
        Self::Ignored,
        Self::Binary,
        Self::Symlink,
        Self::Hidden,
        Self::Excluded,
        Self::Denied,
        Self::Special,
        Self::Unreadable,
        Self::Vanished,
        Self::TooLarge,
        Self::TooDeep,
        Self::IgnoreFile,
        Self::Secret,
        Self::Worktree,
        Self::Document,
        Self::AgentIgnored,
    ];

    /// The reason as a stable word, such as `too_large`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ignored => "ignored",
            Self::Binary => "binary",
            Self::Symlink => "symlink",
            Self::Hidden => "hidden",
            Self::Excluded => "excluded",
            Self::Denied => "denied",
            Self::Special => "special",
            Self::Unreadable => "unreadable",
            Self::Vanished => "vanished",
            Self::TooLarge => "too_large",
            Self::TooDeep => "too_deep",
            Self::IgnoreFile => "ignore_file",
            Self::Secret => "secret",
            Self::Worktree => "worktree",
            Self::Document => "document",
            Self::AgentIgnored => "agent_ignored",
        }
    }
}

/// Enough names to see a pattern, and few enough to keep in every result.
const EXAMPLES_PER_REASON: u64 = 5;
/// Enough for the build and dependency directories of a project with a few packages.
const SAMPLED: usize = 8;
/// Enough for the packages of a large monorepo.
const MATCHING_DIRECTORIES: usize = 200;

/// The directories that a glob's patterns match.
pub(crate) type MatchingDirectories = PathSample<MATCHING_DIRECTORIES>;

/// What a walk passed over, by reason.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    counts: [u64; SkipReason::ALL.len()],
    examples: Vec<(SkipReason, PathBuf)>,
    /// Many directories can depend on one of these, and it counts once.
    unusable_files: BTreeSet<PathBuf>,
    ignored_directories: PathSample<SAMPLED>,
    other_binaries: PathSample<SAMPLED>,
    selected_links: PathSample<SAMPLED>,
    named_binaries: NamedBinaries,
    unlabelled: u64,
    lfs_pointers: PathSample<SAMPLED>,
    unlisted_directories: PathSample<SAMPLED_ENTRIES>,
    missed_secrets: BTreeSet<PathBuf>,
    /// Only a walk that looks for these finds any.
    pub(crate) not_checked_out: NotCheckedOut,
}

impl Skipped {
    /// How many entries were passed over for `reason`.
    pub fn count(&self, reason: SkipReason) -> u64 {
        self.counts[reason as usize]
    }

    /// Each reason that occurred, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (SkipReason, u64)> {
        SkipReason::ALL.into_iter().zip(self.counts).filter(|&(_, count)| count > 0)
    }

    /// The first five paths passed over for `reason`. Denied and agent-ignored paths are never named.
    pub fn examples(&self, reason: SkipReason) -> impl Iterator<Item = &std::path::Path> {
        let unusable = self.unusable_files.iter().map(|path| (SkipReason::IgnoreFile, path));
        let all = self.examples.iter().map(|(reason, path)| (*reason, path)).chain(unusable);
        let wanted = all.filter(move |(other, _)| *other == reason);
        wanted.take(EXAMPLES_PER_REASON as usize).map(|(_, path)| path.as_path())
    }

    /// Those of the [`Ignored`](SkipReason::Ignored) paths that are directories.
    pub fn ignored_directories(&self) -> &PathSample<SAMPLED> {
        &self.ignored_directories
    }

    /// Those of the [`Binary`](SkipReason::Binary) files that may hold text: all but pictures, sound,
    /// video, fonts and compiled code, by their extensions.
    pub fn other_binaries(&self) -> &PathSample<SAMPLED> {
        &self.other_binaries
    }

    /// Those of the [`Symlink`](SkipReason::Symlink)s that would have been selected if they were files.
    pub fn selected_links(&self) -> &PathSample<SAMPLED> {
        &self.selected_links
    }

    /// The binary files that the request named. Their bytes were searched, but not any text that is
    /// compressed or encoded in them.
    pub fn named_binaries(&self) -> &NamedBinaries {
        &self.named_binaries
    }

    /// How many files' lines lack the [definitions](crate::Grep::definitions) that were asked for,
    /// because the call had no time or the engine no memory for them.
    pub fn unlabelled(&self) -> u64 {
        self.unlabelled
    }

    pub(crate) fn add_named_binary(&mut self, path: PathBuf, head: &[u8]) {
        self.named_binaries.add(path, head);
    }

    pub(crate) fn add_unlabelled(&mut self) {
        self.unlabelled += 1;
    }

    /// The Git LFS pointers that were searched in place of their files, but for those of pictures
    /// and the like, which would have been skipped.
    pub fn lfs_pointers(&self) -> &PathSample<SAMPLED> {
        &self.lfs_pointers
    }

    /// Those of the [`Unreadable`](SkipReason::Unreadable) and [`TooLarge`](SkipReason::TooLarge)
    /// paths that are directories.
    pub fn unlisted_directories(&self) -> &PathSample<SAMPLED_ENTRIES> {
        &self.unlisted_directories
    }

    /// The files that links with secret names lead to from other directories, as in
    /// `web/.env -> ../config/prod`, as results spell them. A walk learns of these too late to pass
    /// over them. To do so, search again with them as
    /// [`Grep::secret_files`](crate::Grep::secret_files).
    pub fn missed_secrets(&self) -> impl ExactSizeIterator<Item = &std::path::Path> {
        self.missed_secrets.iter().map(PathBuf::as_path)
    }

    /// Whether nothing was passed over that the caller's filters had selected.
    pub(crate) fn only_denied(&self) -> bool {
        self.iter().all(|(reason, _)| reason == SkipReason::Denied)
    }

    pub(crate) fn add(&mut self, reason: SkipReason, path: impl FnOnce() -> PathBuf) {
        if reason != SkipReason::Binary {
            return self.add_to_count(reason, path);
        }
        let path = path();
        self.add_to_count(reason, || path.clone());
        if !is_media(&path) {
            self.other_binaries.add(path, false);
        }
    }

    fn add_to_count(&mut self, reason: SkipReason, path: impl FnOnce() -> PathBuf) {
        let may_be_named = !matches!(reason, SkipReason::Denied | SkipReason::AgentIgnored);
        if may_be_named && self.count(reason) < EXAMPLES_PER_REASON {
            self.examples.push((reason, path()));
        }
        self.counts[reason as usize] += 1;
    }

    pub(crate) fn add_ignored_directory(&mut self, path: PathBuf) {
        self.add(SkipReason::Ignored, || path.clone());
        self.ignored_directories.add(path, true);
    }

    pub(crate) fn add_selected_link(&mut self, path: PathBuf, is_ignored: bool) {
        self.add(SkipReason::Symlink, || path.clone());
        self.selected_links.add(path, is_ignored);
    }

    pub(crate) fn add_unlisted_directory(&mut self, reason: SkipReason, path: PathBuf) {
        self.add(reason, || path.clone());
        if reason != SkipReason::Vanished {
            self.unlisted_directories.add(path, false);
        }
    }

    pub(crate) fn add_lfs_pointer(&mut self, path: PathBuf, is_named: bool) {
        if is_named || !is_media(&path) {
            self.lfs_pointers.add(path, false);
        }
    }

    pub(crate) fn add_missed_secret(&mut self, path: PathBuf) {
        self.missed_secrets.insert(path);
    }

    pub(crate) fn add_unusable_file(&mut self, path: PathBuf) {
        self.unusable_files.insert(path);
        self.counts[SkipReason::IgnoreFile as usize] = self.unusable_files.len() as u64;
    }

    pub(crate) fn append(&mut self, later: Self) {
        let mut named = self.counts;
        for (reason, path) in later.examples {
            if named[reason as usize] < EXAMPLES_PER_REASON {
                named[reason as usize] += 1;
                self.examples.push((reason, path));
            }
        }
        for (count, more) in self.counts.iter_mut().zip(later.counts) {
            *count += more;
        }
        self.ignored_directories.append(later.ignored_directories);
        self.other_binaries.append(later.other_binaries);
        self.selected_links.append(later.selected_links);
        self.named_binaries.append(later.named_binaries);
        self.unlabelled += later.unlabelled;
        self.lfs_pointers.append(later.lfs_pointers);
        self.unlisted_directories.append(later.unlisted_directories);
        self.missed_secrets.extend(later.missed_secrets);
        self.not_checked_out.submodules.append(later.not_checked_out.submodules);
        self.not_checked_out.sparse.append(later.not_checked_out.sparse);
        for path in later.unusable_files {
            self.add_unusable_file(path);
        }
    }
}

/// The account of a search. It covers the part of the tree that the answer covers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How the search ended.
    pub end: End,
    /// The `offset` of the next page, when it ended with [`End::Limit`].
    pub next_offset: Option<usize>,
    /// How many entries `offset` passed over.
    pub passed: usize,
    /// How many files grep searched.
    pub searched: u64,
    /// How many of those are not valid UTF-8. Counted only if the pattern has non-ASCII text.
    pub not_utf8: u64,
    /// How many of those are documents that hold more than their text, such as scanned pages.
    pub partial_documents: u64,
    /// What the lines leave out of the documents that were searched.
    pub document_gaps: DocumentGaps,
    /// What was passed over.
    pub skipped: Skipped,
    /// The directories that match, if a glob asked for its [`directories`](crate::Glob::directories).
    pub directories: MatchingDirectories,
}
