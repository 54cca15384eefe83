//! The likely cause of an empty answer, found by trying other questions.
//!
//! Each try is limited by a count of files or bytes, so the help is cheap and the same every time.
//! It goes through the engine, so it names only what the policy allows.

mod no_files;
mod no_matches;
mod unsearched;

use std::path::{Path, PathBuf};

use fossick_search::{CancelToken, Engine, Error, ErrorKind};
use unicode_normalization::UnicodeNormalization;

use super::Call;
use crate::advice::{explain_path_error, with_advice};

/// Explains an empty answer or an error by making further, slightly different searches, called
/// tries. They share the call's deadline.
pub(super) struct Help<'a> {
    engine: &'a Engine,
    token: &'a CancelToken,
}

impl<'a> Help<'a> {
    pub(super) fn new(call: &'a Call<'_>) -> Self {
        Self { engine: &call.tools.engine, token: &call.token }
    }

    /// If `error` is that one of `paths` is missing, adds where else that name is.
    pub(super) fn with_places(&self, error: Error, paths: &[PathBuf]) -> Error {
        if error.kind() != ErrorKind::NotFound {
            return error;
        }
        match paths.iter().find(|path| self.missing(path).is_some()) {
            Some(path) => explain_path_error(self.engine, path, error, self.token),
            None => error,
        }
    }

    /// The `NotFound` error for `path`, with near names, if it does not exist.
    pub(super) fn missing(&self, path: &Path) -> Option<Error> {
        let error = self.engine.look_up(path, self.token).err()?;
        if error.kind() == ErrorKind::NotFound { Some(with_advice(error)) } else { None }
    }
}

/// `text` with its accents decomposed if they are composed, and the other way round.
fn other_unicode_form(text: &str) -> String {
    let composed: String = text.nfc().collect();
    if composed == text { text.nfd().collect() } else { composed }
}
