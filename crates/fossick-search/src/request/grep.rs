//! What to search for, and where.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Documents, Sort};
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
/// With serde, any field may be left out, `timeout` is in seconds, and there is no `documents` or
/// `cancel`.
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
    /// Narrows the search to ripgrep's file types, such as `rust`, or to extensions, such as `.tsx`.
    pub types: Vec<String>,
    /// File types to leave out.
    pub types_not: Vec<String>,
    /// What to report of each file. Default: its lines.
    pub output: GrepOutput,
    /// If `paths` is one file, report its lines, whatever `output` says.
    pub lines_of_one_file: bool,
    /// Whether case matters. Default: it does.
    pub case: Case,
    /// The patterns are plain text.
    pub literal: bool,
    /// A match must be a whole word.
    pub word: bool,
    /// Report the lines that do not match.
    pub invert: bool,
    /// A match may span lines.
    pub multiline: bool,
    /// With `multiline`, `.` also matches a line end.
    pub dot_all: bool,
    /// Report each match in place of its line, and count matches in place of lines.
    pub only_matching: bool,
    /// Lines of context before each match.
    pub before: usize,
    /// Lines of context after each match.
    pub after: usize,
    /// Fill in [`Line::within`](crate::Line::within), for source files of up to 1.8 MiB.
    pub definitions: bool,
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
    /// Pass over the repository's linked git worktrees, unless `paths` names them.
    pub skip_worktrees: bool,
    /// Search the text of documents in place of their bytes. Default: no.
    #[serde(skip)]
    pub documents: Option<Documents>,
    /// Default: by path.
    pub sort: Sort,
    /// How many entries to pass over. An entry is a line, context included, or else a file.
    pub offset: usize,
    /// The most entries to return. The search stops as soon as it has one more. Default: all.
    pub limit: Option<usize>,
    /// Replaces the engine's timeout.
    #[serde(with = "form::optional_seconds")]
    pub timeout: Option<Duration>,
    /// Lets another thread end the call.
    #[serde(skip)]
    pub cancel: Option<CancelToken>,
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
    /// Only the path.
    Files,
}

/// Whether case matters. Folding is Unicode's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    /// It does.
    #[default]
    Sensitive,
    /// It does not.
    Insensitive,
    /// It does only if the pattern has a capital letter.
    Smart,
}

/// Where serde finds the fields that are not given.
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
            types: Vec::new(),
            types_not: Vec::new(),
            output: GrepOutput::Lines,
            lines_of_one_file: false,
            case: Case::Sensitive,
            literal: false,
            word: false,
            invert: false,
            multiline: false,
            dot_all: false,
            only_matching: false,
            before: 0,
            after: 0,
            definitions: false,
            max_line_chars: None,
            match_ranges: true,
            encoding: None,
            max_file_bytes: None,
            no_ignore: false,
            skip_secrets: false,
            skip_worktrees: false,
            documents: None,
            sort: Sort::Path,
            offset: 0,
            limit: None,
            timeout: None,
            cancel: None,
        }
    }
}
