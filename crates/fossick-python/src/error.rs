//! Failures and panics, as the exceptions of `fossick._errors`.

use fossick::Error;
use fossick::background::catch_panic;
use fossick_bindings::OptionError;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// The exception whose `code` is `code`, or a plain `FossickError` if there is none.
pub(crate) fn exception(py: Python<'_>, code: &str, message: String) -> PyErr {
    let find_class = || {
        let errors = py.import("fossick._errors")?;
        let class = errors.getattr("BY_CODE")?.get_item(code);
        PyResult::Ok(class.or_else(|_| errors.getattr("FossickError"))?.cast_into()?)
    };
    match find_class() {
        Ok(class) => PyErr::from_type(class, message),
        Err(error) => error,
    }
}

pub(crate) fn raise(py: Python<'_>, error: &Error) -> PyErr {
    exception(py, error.kind().as_str(), error.to_string())
}

/// The exception for an option that was refused.
pub(crate) fn refuse(py: Python<'_>, error: OptionError) -> PyErr {
    if error.is_type_error { PyTypeError::new_err(error.message) } else { raise(py, &error.into()) }
}

/// Runs short work on this thread, with the GIL released. A panic becomes an `InternalError`, where
/// PyO3 would raise a `BaseException`, which ends most programs.
pub(crate) fn without_gil<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| catch_panic(work)).map_err(|error| raise(py, &error))
}
