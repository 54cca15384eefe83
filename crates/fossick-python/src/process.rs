//! Values that must not be touched after a `fork`.

use pyo3::prelude::*;

use crate::error::exception;

/// A child has none of its parent's threads, but may have the locks that they held. So in a child,
/// using the value raises, and dropping it does nothing.
pub(crate) struct InProcess<T> {
    value: Option<T>,
    process: u32,
}

impl<T> InProcess<T> {
    pub(crate) fn new(value: T) -> Self {
        Self { value: Some(value), process: std::process::id() }
    }

    pub(crate) fn get(&self, py: Python<'_>) -> PyResult<&T> {
        self.value.as_ref().filter(|_| self.process == std::process::id()).ok_or_else(|| {
            exception(py, "forked", "this was made before a fork; make another".into())
        })
    }
}

impl<T> Drop for InProcess<T> {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.value.take());
        }
    }
}
