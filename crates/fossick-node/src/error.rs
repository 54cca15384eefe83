//! Failures and panics, as JavaScript errors with a `code`.

use fossick::Error;
use fossick::background::catch_panic;

/// `#[napi]` recognises a function that can fail by this name.
pub(crate) type Result<T> = napi::Result<T, &'static str>;

/// Runs `work`, and converts its error or its panic. Every call into the library goes through this,
/// because a panic that reached Node would abort the process.
pub(crate) fn catch<T>(work: impl FnOnce() -> std::result::Result<T, Error>) -> Result<T> {
    catch_panic(work).map_err(|error| napi::Error::new(error.kind().as_str(), error))
}
