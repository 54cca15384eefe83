//! What an emulated search has to say about single files, as rg and grep do.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A path that an [emulation](crate::Emulation) could not use. The text is the system's reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// A file could not be opened, or read to its end.
    File(PathBuf, String),
    /// A directory could not be listed.
    Dir(PathBuf, String),
    /// A link could not be followed.
    Link(PathBuf, String),
    /// A link leads to a directory that holds it.
    Loop {
        /// The link's own path.
        link: PathBuf,
        /// The directory that it leads to.
        ancestor: PathBuf,
    },
    /// An ignore file in a walked directory has a rule that does not parse.
    Rule(PathBuf, String),
    /// The same in a directory above the walk.
    RuleAbove(PathBuf, String),
    /// The same in an ignore file that the request names.
    NamedIgnoreFile(PathBuf, String),
}

/// What an [emulation](crate::Emulation) does when a file has a NUL byte.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnNul {
    /// Nothing: the NUL is text.
    #[default]
    Search,
    /// The search of the file ends before the read that met the NUL.
    Stop,
    /// The NUL is reported, and each one ends a line.
    EndLine,
    /// A NUL is reported if the first read meets it, and is text.
    Report,
}
