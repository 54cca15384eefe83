//! The engine. [`fossick_bindings::Engine`] says what each of its jobs sends.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::error::{raise, refuse, without_gil};
use crate::job::Job;
use crate::options::{self, Keywords};
use crate::process::InProcess;
use crate::results::to_python;

#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Engine(pub(crate) InProcess<fossick_bindings::Engine>);

impl Engine {
    fn inner(&self, py: Python<'_>) -> PyResult<fossick::Engine> {
        self.0.get(py)?.inner().map_err(|error| raise(py, &error))
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        root: PathBuf,
        settings: &Keywords<'_>,
        is_remote: bool,
    ) -> PyResult<Self> {
        let config =
            fossick_bindings::Engine::config(root, options::settings(settings)?, is_remote)
                .map_err(|error| refuse(py, error))?;
        let engine = without_gil(py, || fossick_bindings::Engine::new(config, is_remote))?;
        Ok(Self(InProcess::new(engine)))
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        let engine = self.0.get(py)?;
        without_gil(py, || {
            engine.close();
            Ok(())
        })
    }

    fn root(&self, py: Python<'_>) -> PyResult<OsString> {
        Ok(self.inner(py)?.root().into())
    }

    fn threads(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.inner(py)?.threads())
    }

    fn grep(
        &self,
        pattern: &Bound<'_, PyAny>,
        bytes: Option<&[u8]>,
        keywords: &Keywords<'_>,
        is_stream: bool,
    ) -> PyResult<Job> {
        let engine = self.0.get(keywords.py())?;
        let patterns = options::patterns(pattern)?;
        Job::with_options(keywords, |options| {
            engine.grep(patterns, bytes.map(Into::into), options, is_stream)
        })
    }

    fn glob(
        &self,
        pattern: &Bound<'_, PyAny>,
        keywords: &Keywords<'_>,
        is_stream: bool,
    ) -> PyResult<Job> {
        let engine = self.0.get(keywords.py())?;
        let patterns = options::patterns(pattern)?;
        Job::with_options(keywords, |options| engine.glob(patterns, options, is_stream))
    }

    fn read_file(
        &self,
        path: PathBuf,
        bytes: Option<&[u8]>,
        keywords: &Keywords<'_>,
        is_stream: bool,
    ) -> PyResult<Job> {
        let engine = self.0.get(keywords.py())?;
        Job::with_options(keywords, |options| {
            engine.read_file(path, bytes.map(Into::into), options, is_stream)
        })
    }

    fn has_stamp(&self, path: PathBuf, stamp: String, keywords: &Keywords<'_>) -> PyResult<Job> {
        let engine = self.0.get(keywords.py())?;
        Job::with_options(keywords, |options| engine.has_stamp(path, stamp, options))
    }

    fn warm(&self, keywords: &Keywords<'_>) -> PyResult<Job> {
        let engine = self.0.get(keywords.py())?;
        Job::with_options(keywords, |options| engine.warm(options))
    }

    fn rounded_file_count(&self, py: Python<'_>) -> PyResult<Job> {
        Job::start(py, self.0.get(py)?.rounded_file_count(), None)
    }

    fn status<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let engine = self.inner(py)?;
        to_python(py, &without_gil(py, || Ok(engine.status()))?)
    }

    fn cache_bytes(&self, py: Python<'_>) -> PyResult<usize> {
        let engine = self.inner(py)?;
        without_gil(py, || Ok(engine.cache_bytes()))
    }

    fn clear_cache(&self, py: Python<'_>) -> PyResult<()> {
        let engine = self.inner(py)?;
        without_gil(py, || {
            engine.clear_cache();
            Ok(())
        })
    }

    fn set_cache_limit(&self, py: Python<'_>, limit: usize) -> PyResult<()> {
        let engine = self.inner(py)?;
        without_gil(py, || {
            engine.set_cache_limit(limit);
            Ok(())
        })
    }
}
