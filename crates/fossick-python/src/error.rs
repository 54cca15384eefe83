//! Failures and panics, as the exceptions of `fossick._errors`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fossick::{Error, ErrorKind};
use pyo3::prelude::*;

/// The exception whose `code` is `code`, or else the base of them all.
pub(crate) fn exception(py: Python<'_>, code: &str, message: String) -> PyErr {
    let class = || {
        let errors = py.import("fossick._errors")?;
        let class = errors.getattr("BY_CODE")?.get_item(code);
        PyResult::Ok(class.or_else(|_| errors.getattr("FossickError"))?.cast_into()?)
    };
    class().map_or_else(|error| error, |class| PyErr::from_type(class, message))
}

pub(crate) fn raise(py: Python<'_>, error: &Error) -> PyErr {
    exception(py, error.kind().as_str(), error.to_string())
}

pub(crate) fn invalid(py: Python<'_>, message: String) -> PyErr {
    exception(py, ErrorKind::InvalidArgument.as_str(), message)
}

/// PyO3 would raise a panic as a `BaseException`, which ends most programs.
pub(crate) fn contain<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(ErrorKind::Internal, "the call panicked")))
}

/// Runs short work on this thread, with the GIL released.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| contain(work)).map_err(|error| raise(py, &error))
}
