//! The account of a search: how it ended, and what it left out.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::entries::SAMPLED_ENTRIES;
use super::media::is_media;
use super::{DocumentGaps, Failure, NamedBinaries, NotCheckedOut, PathSample};
use crate::limits::FAILURES;

/// How a call ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    /// The search ran to its end, and no entry is left for another page.
    #[default]
    Complete,
    /// The page is full, and at least one more entry follows, at [`Report::next_offset`].
    Limit,
    /// The deadline passed. The entries are in order, but there may be gaps.
    Timeout,
    /// The call was cancelled. The entries are in order, but there may be gaps.
    Cancelled,
}

impl End {
    /// How the call ended, as a word that no release changes, such as `complete`.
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
    /// A rule in an ignore file, such as `.gitignore`, matches the path. A directory counts once.
    Ignored,
    /// The file has a NUL byte in its first 8 KiB.
    Binary,
    /// The path is a symbolic link, which walks do not follow.
    Symlink,
    /// The path is hidden, and the request did not ask for hidden files.
    Hidden,
    /// One of the host's `exclude` globs matches the path.
    Excluded,
    /// The host's policy forbids the path. Such paths are counted whatever the request's filters
    /// select, and are never named.
    Denied,
    /// The path is a FIFO, a socket or a device.
    Special,
    /// The system would not open or read the path, or the file is a damaged or encrypted document.
    Unreadable,
    /// The path was deleted during the search.
    Vanished,
    /// A line, a file or a directory is past a limit on its size. Matches before that point are
    /// kept.
    TooLarge,
    /// The directory is nested more deeply than a walk goes.
    TooDeep,
    /// The path is an ignore file, or a file of git's, that could not be read or parsed.
    IgnoreFile,
    /// The file has a well-known secret name, such as `.env`, or a link with such a name leads to
    /// it.
    Secret,
    /// The directory is a linked git worktree of the repository around it, or of another in the
    /// root.
    Worktree,
    /// The file is a PDF or an office file, and the request did not ask to search those.
    Document,
    /// An ignore file for agents, such as `.cursorignore`, hides the path from models. Such paths
    /// are counted, and never named.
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

    /// The reason for the skip, as a word that no release changes, such as `too_large`.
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

/// How many skipped paths a report names for each reason: enough to see a pattern, and few enough
/// to keep in every result.
const EXAMPLES_PER_REASON: u64 = 5;
/// How many paths a report keeps of one kind, such as ignored directories: enough for the build and
/// dependency directories of a project with a few packages.
const SAMPLED: usize = 8;
/// How many of the directories that match a glob are kept: enough for the packages of a large
/// monorepo.
const MATCHING_DIRECTORIES: usize = 200;

/// The directories that a glob's patterns match.
pub(crate) type MatchingDirectories = PathSample<MATCHING_DIRECTORIES>;

/// The files and directories that a search skipped, counted by reason, with a few examples of each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    counts: [u64; SkipReason::ALL.len()],
    examples: Vec<(SkipReason, PathBuf)>,
    /// The ignore files and git files that could not be used. This is a set, so that a file counts
    /// once however many directories depend on it.
    unusable_files: BTreeSet<PathBuf>,
    ignored_directories: PathSample<SAMPLED>,
    other_binaries: PathSample<SAMPLED>,
    selected_links: PathSample<SAMPLED>,
    named_binaries: NamedBinaries,
    unlabelled: u64,
    lfs_pointers: PathSample<SAMPLED>,
    unlisted_directories: PathSample<SAMPLED_ENTRIES>,
    missed_secrets: BTreeSet<PathBuf>,
    failures: Vec<Failure>,
    /// The paths that git tracks but has not checked out. Empty unless the walk was asked to look
    /// for them.
    pub(crate) not_checked_out: NotCheckedOut,
}

impl Skipped {
    /// How many files and directories were skipped for `reason`.
    pub fn count(&self, reason: SkipReason) -> u64 {
        self.counts[reason as usize]
    }

    /// Each reason for which something was skipped, with its count.
    pub fn iter(&self) -> impl Iterator<Item = (SkipReason, u64)> {
        SkipReason::ALL.into_iter().zip(self.counts).filter(|&(_, count)| count > 0)
    }

    /// The first five paths that were skipped for `reason`. Denied and agent-ignored paths are
    /// never named.
    pub fn examples(&self, reason: SkipReason) -> impl Iterator<Item = &std::path::Path> {
        let unusable = self.unusable_files.iter().map(|path| (SkipReason::IgnoreFile, path));
        let all = self.examples.iter().map(|(reason, path)| (*reason, path)).chain(unusable);
        let wanted = all.filter(move |(other, _)| *other == reason);
        wanted.take(EXAMPLES_PER_REASON as usize).map(|(_, path)| path.as_path())
    }

    /// The directories among the paths that were skipped as [`Ignored`](SkipReason::Ignored).
    pub fn ignored_directories(&self) -> &PathSample<SAMPLED> {
        &self.ignored_directories
    }

    /// The files skipped as [`Binary`](SkipReason::Binary) that may hold text: all but pictures,
    /// sound, video, fonts and compiled code, by their extensions.
    #[doc(hidden)]
    pub fn other_binaries(&self) -> &PathSample<SAMPLED> {
        &self.other_binaries
    }

    /// The skipped [symbolic links](SkipReason::Symlink) that the request would have selected if
    /// they were files.
    #[doc(hidden)]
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

    /// The Git LFS pointers that were searched in place of their real files. Pointers to pictures
    /// and the like are left out, since those files would have been skipped.
    pub fn lfs_pointers(&self) -> &PathSample<SAMPLED> {
        &self.lfs_pointers
    }

    /// The directories that could not be listed, and were skipped as
    /// [`Unreadable`](SkipReason::Unreadable) or [`TooLarge`](SkipReason::TooLarge).
    pub fn unlisted_directories(&self) -> &PathSample<SAMPLED_ENTRIES> {
        &self.unlisted_directories
    }

    /// The files that turned out to be secret too late to be skipped, because a link with a secret
    /// name in another directory leads to them, as in `web/.env -> ../config/prod`.
    ///
    /// To skip them, search again with these paths as
    /// [`Grep::secret_files`](crate::Grep::secret_files).
    #[doc(hidden)]
    pub fn missed_secrets(&self) -> impl ExactSizeIterator<Item = &std::path::Path> {
        self.missed_secrets.iter().map(PathBuf::as_path)
    }

    /// The first ten thousand paths that an [emulation](crate::Emulation) could not use.
    #[doc(hidden)]
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    pub(crate) fn add_failure(&mut self, failure: Failure) {
        if self.failures.len() < FAILURES {
            self.failures.push(failure);
        }
    }

    /// Whether every skipped path, if any, was denied by the policy. Only denied paths are counted
    /// even if the request's filters did not select them.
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
        for failure in later.failures {
            self.add_failure(failure);
        }
        for path in later.unusable_files {
            self.add_unusable_file(path);
        }
    }
}

/// How a search ended, and what it searched and skipped. The counts cover only the part of the tree
/// that the answer covers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// How the search ended.
    pub end: End,
    /// The `offset` of the next page, if the search ended with [`End::Limit`].
    pub next_offset: Option<usize>,
    /// How many entries come before this page, and were left out because of the request's `offset`.
    pub passed: usize,
    /// How many files grep searched.
    pub searched: u64,
    /// How many of the searched files are not valid UTF-8. Counted only if the pattern has
    /// non-ASCII text.
    pub not_utf8: u64,
    /// How many of the searched files are documents that hold more than their text, such as scanned
    /// pages.
    pub partial_documents: u64,
    /// The matches in documents that no line shows, and the parts of documents that could not be
    /// searched.
    pub document_gaps: DocumentGaps,
    /// The files and directories that were skipped, by reason.
    pub skipped: Skipped,
    /// The directories that match, if a glob asked for its [`directories`](crate::Glob::directories).
    pub directories: MatchingDirectories,
}
