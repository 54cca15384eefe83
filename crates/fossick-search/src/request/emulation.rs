//! The rules by which a search stands in for another program: rg, or GNU grep.
//!
//! Scripts rely on those programs' own rules, so the engine's better defaults must not apply there.
//! `fossick-shell` fills these in from a command line.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::result::OnNul;

/// How another program chooses files and reads them.
///
/// It replaces a request's globs, types and `no_ignore`. A path is taken exactly as it is written, a
/// file that is named passes every filter, paths that overlap are each searched, and a CR is text
/// like any other. The engine's policy still holds.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Emulation {
    /// Which files are searched.
    pub files: FileRules,
    /// How each is read and matched.
    pub text: TextRules,
}

/// Which files an [`Emulation`] searches. These are rg's rules, strongest first.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct FileRules {
    /// Globs as rg's `--iglob` takes them.
    pub globs_any_case: Vec<String>,
    /// Globs as rg's `-g` takes them: the last one that matches a path decides, even for an ignored
    /// or a hidden one.
    pub globs: Vec<String>,
    /// Which ignore files of the directories are read.
    pub ignores: IgnoreSources,
    /// The user's ignore file for all repositories.
    pub global_ignore_file: Option<PathBuf>,
    /// Further ignore files. A later one wins over an earlier one.
    pub ignore_files: Vec<PathBuf>,
    /// The globs of file types, which match a file's name. Those of an unwanted type start with `!`.
    pub type_globs: Vec<String>,
    /// The size in bytes past which a file is left out.
    pub max_file_size: Option<u64>,
    /// Whether a walk follows symbolic links.
    pub follows_links: bool,
    /// Any directory that a walk is already inside is a loop. To rg, only a link to one is.
    pub checks_dirs_for_loops: bool,
}

/// The kinds of ignore file that an [`Emulation`] reads. The default is none.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub struct IgnoreSources {
    /// `.ignore` and `.rgignore`.
    pub dot: bool,
    /// `.gitignore`.
    pub git: bool,
    /// `.git/info/exclude`.
    pub git_exclude: bool,
    /// Those of the directories above a searched path.
    pub parents: bool,
    /// Git's rules apply even outside a repository, and go on into one that is nested.
    pub git_anywhere: bool,
    /// The rules match in any case.
    pub any_case: bool,
}

/// How an [`Emulation`] reads and matches a file.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub struct TextRules {
    /// What a NUL does in a file that a walk finds.
    pub on_nul: OnNul,
    /// What a NUL does in a file that is named, or in a stream.
    pub on_nul_if_named: OnNul,
    /// How many bytes the program reads at once, up to 128 KiB, and so how far ahead it sees a NUL.
    pub read_bytes: usize,
    /// A BOM is text like any other, and nothing is decoded.
    pub keeps_bom: bool,
    /// A CR ends a line too, as with rg's `--crlf`.
    pub is_crlf: bool,
    /// Of the matches that start at one place, the longest is taken, as POSIX asks.
    pub takes_longest: bool,
    /// A file with no match is reported too, with a count of 0.
    pub reports_every_file: bool,
}
