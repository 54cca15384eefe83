//! What to search for, and where.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Documents, Emulation, Formatter, Sort, TextRules};
use crate::error::{Error, ErrorKind};
use crate::exec::CancelToken;
use crate::form;

/// A search of file contents. Start from [`Grep::new`], and set what differs:
///
/// ```
/// use fossick_search::{Case, Grep};
///
/// let request = Grep { case: Case::Insensitive, after: 2, limit: Some(50), ..Grep::new("todo") };
/// ```
///
/// With serde, any field may be left out, `timeout` is in seconds, and there is no `replacement`,
/// `documents` or `cancel`.
///
/// Options that contradict each other are refused as an [`InvalidArgument`](ErrorKind::InvalidArgument).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default = "defaults", deny_unknown_fields)]
pub struct Grep {
    /// Regexes in ripgrep's syntax. A line matches if any of them does.
    pub patterns: Vec<String>,
    /// Files and directories, searched in this order and each file once. Default: the root.
    #[serde(with = "form::paths")]
    pub paths: Vec<PathBuf>,
    /// Narrows the search to files that match one of these. One that starts with `!` excludes.
    pub globs: Vec<String>,
    /// Further globs, as in `globs`, but which match in any case.
    pub globs_any_case: Vec<String>,
    /// Narrows the search to ripgrep's file types, such as `rust`, or to extensions, such as `.tsx`.
    pub types: Vec<String>,
    /// File types to leave out.
    pub types_not: Vec<String>,
    /// How many levels below each path to go: 1 is a directory's own files. Default: all.
    pub max_depth: Option<usize>,
    /// Search hidden files. Default: `true`.
    pub hidden: bool,
    /// What to do with binary files. Default: skip them, unless `paths` names them.
    pub binary: BinaryFiles,
    /// Which files to report. Default: those that match.
    pub files: FileChoice,
    /// What to report of each file. Default: its lines.
    pub output: GrepOutput,
    /// Makes `output` apply only if `paths` is not one file. One file has its lines reported.
    pub lines_of_one_file: bool,
    /// Whether upper and lower case differ. Default: they do.
    pub case: Case,
    /// The patterns are plain text.
    pub literal: bool,
    /// A match must be a whole word.
    pub word: bool,
    /// A match must be a whole line. It cannot be set with `word`.
    pub whole_line: bool,
    /// Report the lines that do not match.
    pub invert: bool,
    /// A match may span lines.
    pub multiline: bool,
    /// Makes `.` match a line end too. It needs `multiline`.
    pub dot_all: bool,
    /// Report each match in place of its line, and count matches in place of lines.
    pub only_matching: bool,
    /// Leave a file after this many matching lines, or matches if they can span lines, and the
    /// context that follows them. Default: no limit.
    pub max_count: Option<usize>,
    /// Fill in [`Line::replacements`](crate::Line::replacements) from this text, in which `$1` and
    /// `${name}` stand for a match's groups. No file is changed.
    #[serde(skip)]
    pub replacement: Option<String>,
    /// Lines of context before each match.
    pub before: usize,
    /// Lines of context after each match.
    pub after: usize,
    /// Fill in [`Line::within`](crate::Line::within), for source files of up to 1.8 MiB that are not
    /// minified. A file that there is no time or memory for is counted as
    /// [`unlabelled`](crate::Skipped::unlabelled).
    pub definitions: bool,
    /// With `definitions`, which code to copy into each streamed item's
    /// [`excerpts`](crate::FileMatches::excerpts).
    #[doc(hidden)]
    #[serde(skip)]
    pub excerpts: Option<Excerpts>,
    /// Cut a longer line to a window of this many characters around its first match.
    pub max_line_chars: Option<usize>,
    /// Fill in [`Line::matches`](crate::Line::matches), at the cost of a second look at each
    /// matching line. Default: `true`.
    pub match_ranges: bool,
    /// A WHATWG label such as `gbk`, for files with no BOM. Default: UTF-8.
    pub encoding: Option<String>,
    /// Leave a file once at least this much of it has been searched. Default: search all of it.
    pub max_file_bytes: Option<usize>,
    /// Search ignored files too.
    pub no_ignore: bool,
    /// Pass over well-known secret files, such as `.env` and `id_rsa`, unless `paths` names them.
    pub skip_secrets: bool,
    /// Further files that `skip_secrets` passes over, such as the
    /// [`missed_secrets`](crate::Skipped::missed_secrets) of an earlier search.
    #[doc(hidden)]
    #[serde(skip)]
    pub secret_files: Vec<PathBuf>,
    /// Pass over what `.cursorignore` and its like hide, unless `paths` names it.
    pub skip_agent_ignored: bool,
    /// Pass over the repository's linked git worktrees, unless `paths` names them.
    pub skip_worktrees: bool,
    /// Search the text of documents in place of their bytes. Default: no.
    #[serde(skip)]
    pub documents: Option<Documents>,
    /// The order of the files. Default: by path.
    pub sort: Sort,
    /// Which of a file's times [`Sort::Modified`] goes by. Default: when it was modified.
    pub sort_time: FileTime,
    /// Turn the order around: the last path first, or the oldest file first.
    pub reverse: bool,
    /// How many entries to pass over. An entry is a line, context included, or else a file.
    pub offset: usize,
    /// The most entries to return. The search stops as soon as it has one more. Default: all.
    pub limit: Option<usize>,
    /// Ends the page after this many matching lines in all, and the context that follows the last.
    pub max_matches: Option<usize>,
    /// Replaces the engine's timeout.
    #[serde(with = "form::optional_seconds")]
    pub timeout: Option<Duration>,
    /// Lets another thread end the call.
    #[serde(skip)]
    pub cancel: Option<CancelToken>,
    /// Follow another program's rules in place of the engine's.
    #[doc(hidden)]
    #[serde(skip)]
    pub emulation: Option<Emulation>,
    /// The absolute directory that a shell command runs in. `paths` are then relative to it, and
    /// results spell them as they are written.
    #[doc(hidden)]
    #[serde(skip)]
    pub work_dir: Option<PathBuf>,
    /// Ask the process that watches the stored index, if one runs, which
    /// files to search. The report then leaves out what the walk skipped on purpose.
    #[doc(hidden)]
    #[serde(skip)]
    pub asks_watcher: bool,
    /// The content of a file that is in memory, to search in place of any on disk. The one item of `paths`
    /// is then only its name, and the globs, the types and the order do not apply.
    #[serde(skip)]
    pub bytes: Option<std::sync::Arc<[u8]>>,
    /// Turns results into the caller's output on the workers.
    #[doc(hidden)]
    #[serde(skip)]
    pub formatter: Option<Formatter>,
}

/// What grep reports of each file that matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GrepOutput {
    /// The matching lines, with their context.
    #[default]
    Lines,
    /// How many lines match; or how many matches there are, if they can span lines.
    Count,
    /// Only the file's path.
    Files,
}

/// Which code grep copies from a file that has hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excerpts {
    /// The definition around each hit, or the nearest part of a long one.
    AroundHits,
    /// Each definition whose name is on a line with a hit. The lines themselves are not labelled.
    Defined,
}

/// Which files grep reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FileChoice {
    /// The files that have a match.
    #[default]
    Matching,
    /// The files that were searched and have none. Only their paths are given.
    NotMatching,
    /// The paths of all the files that would be searched. None is opened, and the patterns are not used.
    All,
}

/// What grep does with a file that has a NUL in its first 8 KiB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BinaryFiles {
    /// Skip a binary file. If `paths` names it, search it as text.
    #[default]
    Skip,
    /// Search a binary file, but give no lines after its first match.
    FirstMatch,
    /// Search a binary file as text.
    Text,
}

/// One of the times that a file system keeps for a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FileTime {
    /// When the file's content last changed.
    #[default]
    Modified,
    /// When the file was last read. A search can change this.
    Accessed,
    /// When the file was made. Where the file system does not say, the call fails.
    Created,
}

/// Whether case matters. Folding is Unicode's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    /// Upper and lower case differ.
    #[default]
    Sensitive,
    /// Upper and lower case are the same.
    Insensitive,
    /// Case matters only if the pattern has a capital letter.
    Smart,
}

/// The value from which serde takes the fields that are not given.
fn defaults() -> Grep {
    Grep { patterns: Vec::new(), ..Grep::new("") }
}

impl Grep {
    /// A search of the root for the lines that match `pattern`.
    pub fn new(pattern: impl Into<String>) -> Self {
        Self {
            patterns: vec![pattern.into()],
            paths: Vec::new(),
            globs: Vec::new(),
            globs_any_case: Vec::new(),
            types: Vec::new(),
            types_not: Vec::new(),
            max_depth: None,
            hidden: true,
            binary: BinaryFiles::Skip,
            files: FileChoice::Matching,
            output: GrepOutput::Lines,
            lines_of_one_file: false,
            case: Case::Sensitive,
            literal: false,
            word: false,
            whole_line: false,
            invert: false,
            multiline: false,
            dot_all: false,
            only_matching: false,
            max_count: None,
            replacement: None,
            before: 0,
            after: 0,
            definitions: false,
            excerpts: None,
            max_line_chars: None,
            match_ranges: true,
            encoding: None,
            max_file_bytes: None,
            no_ignore: false,
            skip_secrets: false,
            secret_files: Vec::new(),
            skip_agent_ignored: false,
            skip_worktrees: false,
            documents: None,
            sort: Sort::Path,
            sort_time: FileTime::Modified,
            reverse: false,
            offset: 0,
            limit: None,
            max_matches: None,
            timeout: None,
            cancel: None,
            emulation: None,
            work_dir: None,
            asks_watcher: false,
            bytes: None,
            formatter: None,
        }
    }

    /// The rules for reading text, if they are another program's.
    #[inline]
    pub(crate) fn text_rules(&self) -> Option<&TextRules> {
        self.emulation.as_ref().map(|emulation| &emulation.text)
    }

    /// Refuses options that contradict each other, since one of them would silently do nothing.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let gives_only_paths = self.files != FileChoice::Matching;
        let problem = if self.word && self.whole_line {
            "`word` and `whole_line` cannot both be set"
        } else if self.bytes.is_some() && self.paths.len() != 1 {
            "`bytes` needs one path, as their name"
        } else if self.dot_all && !self.multiline {
            "`dot_all` needs `multiline`"
        } else if self.sort == Sort::Path && self.sort_time != FileTime::Modified {
            "`sort_time` needs `sort` to be by time"
        } else if gives_only_paths && (self.output == GrepOutput::Count || self.lines_of_one_file) {
            "with this choice of `files`, there are no lines to give or to count"
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::InvalidArgument, problem))
    }
}
