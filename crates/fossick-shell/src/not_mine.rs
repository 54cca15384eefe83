//! The answer to a command that is left to the real program.

use std::fmt;

/// A command cannot be answered exactly as the real program would answer it. Nothing has been read
/// from standard input, or written. Its text says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotMine {
    reason: String,
    fallback: Option<Fallback>,
}

/// What stands in for the real program's answer on a machine that lacks the program.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Fallback {
    /// Text for standard output, such as a version.
    Output(String),
    /// The real program would fail too, in about the words of the reason.
    Error,
}

impl NotMine {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), fallback: None }
    }

    /// For a command that is wrong, and that the real program explains best.
    pub(crate) fn mistake(message: impl Into<String>) -> Self {
        Self { fallback: Some(Fallback::Error), ..Self::new(message) }
    }

    pub(crate) fn with_output(self, text: impl Into<String>) -> Self {
        Self { fallback: Some(Fallback::Output(text.into())), ..self }
    }

    /// What to print, with success, if there is no real program.
    #[doc(hidden)]
    pub fn fallback_output(&self) -> Option<&str> {
        if let Some(Fallback::Output(text)) = &self.fallback { Some(text) } else { None }
    }

    /// Whether the real program would refuse the command too.
    #[doc(hidden)]
    pub fn is_mistake(&self) -> bool {
        self.fallback == Some(Fallback::Error)
    }
}

impl fmt::Display for NotMine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for NotMine {}

/// A command that the engine cannot even start on is left to the real program.
impl From<fossick_search::Error> for NotMine {
    fn from(error: fossick_search::Error) -> Self {
        Self::new(error.to_string())
    }
}
