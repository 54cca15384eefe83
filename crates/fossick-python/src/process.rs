//! Values that must not be touched after a `fork`.

use pyo3::prelude::*;

use crate::error::exception;

/// A value that only the process that made it may use.
///
/// The child of a fork has none of its parent's threads, so a lock that one of them held stays
/// locked there. In a child, using the value raises an exception, and dropping it does nothing.
pub(crate) struct InProcess<T> {
    value: Option<T>,
    process: u32,
}

impl<T> InProcess<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { value: Some(value), process: std::process::id() }
    }

    pub(crate) fn get(&self, py: Python<'_>) -> PyResult<&T> {
        match &self.value {
            Some(value) if self.process == std::process::id() => Ok(value),
            _ => Err(exception(py, "forked", "this was made before a fork; make another".into())),
        }
    }
}

impl<T> Drop for InProcess<T> {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.value.take());
        }
    }
}
