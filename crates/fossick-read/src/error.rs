//! The crate's one error type.

use std::fmt::{self, Display};

use fossick_text::escape;

/// Parsers quote the file in their messages, and the file can be of any size.
const MAX_MESSAGE_BYTES: usize = 500;

/// Why a file could not be read. It displays as one plain line that names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file is truncated or malformed.
    Corrupt,
    /// The file is past a stated limit.
    TooLarge,
    /// The file needs a password.
    Encrypted,
    /// The format is not read at all, or not without a cargo feature.
    Unsupported,
    /// The request is malformed, or does not fit this file.
    InvalidArgument,
    /// The operating system failed to read the file.
    Io,
    /// The caller asked to stop.
    Stopped,
}

impl ErrorKind {
    /// A stable word, such as `too_large`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Corrupt => "corrupt",
            Self::TooLarge => "too_large",
            Self::Encrypted => "encrypted",
            Self::Unsupported => "unsupported",
            Self::InvalidArgument => "invalid_argument",
            Self::Io => "io",
            Self::Stopped => "stopped",
        }
    }

    /// An error of this kind. `cause` is shortened, and put on one line.
    pub fn because(self, cause: impl Display) -> Error {
        let cause = cause.to_string();
        let message =
            escape(cause[..cause.floor_char_boundary(MAX_MESSAGE_BYTES)].trim_end()).into();
        Error { kind: self, message }
    }
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[cfg(any(feature = "image", feature = "pdf", feature = "office", feature = "notebook"))]
    pub(crate) fn corrupt(what: &str, cause: impl Display) -> Self {
        ErrorKind::Corrupt.because(format_args!("the {what} is truncated or corrupt: {cause}"))
    }

    #[cfg(not(all(feature = "image", feature = "pdf", feature = "office", feature = "notebook")))]
    pub(crate) fn missing_feature(what: &str, feature: &str) -> Self {
        ErrorKind::Unsupported.because(format_args!(
            "reading {what} needs the cargo feature `{feature}`, which this build lacks"
        ))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        ErrorKind::Io.because(error)
    }
}
