//! Failures and panics, as JavaScript errors with a `code`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fossick::{Error, ErrorKind};

/// `#[napi]` knows a fallible function by this name.
pub(crate) type Result<T> = napi::Result<T, &'static str>;

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// The library is only ever called within this, because a panic that reached Node would abort it.
pub(crate) fn contain<T>(work: impl FnOnce() -> std::result::Result<T, Error>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(ErrorKind::Internal, "the call panicked")))
        .map_err(|error| napi::Error::new(error.kind().as_str(), error))
}
