//! The one error type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use fossick_text::shown_path;

/// Why a call failed. Match on [`Error::kind`]; the message states the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: Option<Box<Hint>>,
}

/// What the engine knows of how a failed call could be corrected. The tools word it for a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// A named path is missing, but these paths exist and are spelled much like it.
    NearPaths(Vec<PathBuf>),
    /// A missing path has a `*` in it, so it was probably meant as a glob.
    Wildcard,
    /// A missing path is written for Windows. Paths here are relative to this root.
    WindowsPath(PathBuf),
    /// A search timed out before its first result. A narrower one may finish.
    SlowSearch,
    /// This path was refused only because it is outside the roots.
    Outside(PathBuf),
}

/// The stable part of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A named path, or a named tool, does not exist.
    NotFound,
    /// The policy refuses a named path.
    Denied,
    /// A regex or a glob does not parse.
    InvalidPattern,
    /// Another argument or a setting makes no sense.
    InvalidArgument,
    /// The deadline passed with nothing found.
    Timeout,
    /// The call was cancelled before it had an answer. A search ends with
    /// [`End::Cancelled`](crate::End::Cancelled) instead.
    Cancelled,
    /// An input is past a stated limit.
    TooLarge,
    /// A file is damaged.
    Corrupt,
    /// A file is protected by a password.
    Encrypted,
    /// A file is of a kind that cannot be read.
    Unsupported,
    /// The system would not open or read a named path.
    Unreadable,
    /// The process has run out of file descriptors.
    Exhausted,
    /// A tool or a server that the host provides failed.
    Unavailable,
    /// The engine has been closed. Only the Node and Python packages can close one.
    Closed,
    /// A bug: a worker panicked. The engine can still be used.
    Internal,
}

impl ErrorKind {
    /// The kind as a stable word, such as `not_found`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NotFound => "not_found",
            Self::Denied => "denied",
            Self::InvalidPattern => "invalid_pattern",
            Self::InvalidArgument => "invalid_argument",
            Self::Timeout => "timeout",
            Self::Cancelled => "cancelled",
            Self::TooLarge => "too_large",
            Self::Corrupt => "corrupt",
            Self::Encrypted => "encrypted",
            Self::Unsupported => "unsupported",
            Self::Unreadable => "unreadable",
            Self::Exhausted => "exhausted",
            Self::Unavailable => "unavailable",
            Self::Closed => "closed",
            Self::Internal => "internal",
        }
    }
}

impl Error {
    /// Makes an error, for code that builds on the engine.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: None }
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// How the call could be corrected, if the engine knows.
    pub fn hint(&self) -> Option<&Hint> {
        self.hint.as_deref()
    }

    /// The same error in other words. Its kind and its hint stay.
    #[doc(hidden)]
    pub fn reworded(self, message: String) -> Self {
        Self { message, ..self }
    }

    pub(crate) fn with_hint(self, hint: Hint) -> Self {
        Self { hint: Some(Box::new(hint)), ..self }
    }

    pub(crate) fn io(path: &Path, error: &io::Error) -> Self {
        let kind = match error.kind() {
            _ if is_out_of_descriptors(error) => ErrorKind::Exhausted,
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ErrorKind::NotFound,
            // ERROR_INVALID_NAME: no file on Windows can have a name with `*`, `|` or `:`.
            _ if cfg!(windows) && error.raw_os_error() == Some(123) => ErrorKind::NotFound,
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidFilename => {
                ErrorKind::InvalidArgument
            }
            _ => ErrorKind::Unreadable,
        };
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        Self::new(kind, format!("cannot open {:?}: {error}", shown_path(path)))
    }

    pub(crate) fn too_large(what: &str, limit: usize, unit: &str) -> Self {
        Self::new(ErrorKind::TooLarge, format!("{what} is over the limit of {limit} {unit}"))
    }

    pub(crate) fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        Self::new(ErrorKind::Internal, format!("a worker panicked: {}", text.unwrap_or("?")))
    }
}

pub(crate) fn is_out_of_descriptors(error: &io::Error) -> bool {
    // ERROR_TOO_MANY_OPEN_FILES; ENFILE and EMFILE, which every Unix numbers alike.
    let codes: &[i32] = if cfg!(windows) { &[4] } else { &[23, 24] };
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
