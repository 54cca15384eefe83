//! The engine's typed calls, each as a job.

use std::ffi::OsString;
use std::path::PathBuf;

use fossick::{FileMatches, read_file_streaming};
use pyo3::prelude::*;

use crate::error::detached;
use crate::job::Job;
use crate::options::{self, Keywords};
use crate::process::InProcess;
use crate::results::{ContentFields, MatchesRow, ReportFields, glob_row};

#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Engine(pub(crate) InProcess<fossick::Engine>);

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python<'_>, root: PathBuf, settings: &Keywords<'_>) -> PyResult<Self> {
        let config = options::config(root, settings)?;
        Ok(Self(InProcess::new(detached(py, || fossick::Engine::with_config(config))?)))
    }

    fn root(&self, py: Python<'_>) -> PyResult<OsString> {
        Ok(self.0.get(py)?.root().into())
    }

    fn threads(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.0.get(py)?.threads())
    }

    fn grep(
        &self,
        pattern: &Bound<'_, PyAny>,
        keywords: &Keywords<'_>,
        streams: bool,
    ) -> PyResult<Job> {
        let py = pattern.py();
        let (engine, mut request) = (self.0.get(py)?.clone(), options::grep(pattern, keywords)?);
        Job::start(py, request.cancel.take(), streams, move |outbox| {
            request.cancel = Some(outbox.cancel.clone());
            let mut batch = outbox.batch();
            let mut push = |file: FileMatches, can_wait| {
                let entries = 1 + file.lines().len();
                batch.push(MatchesRow(file), entries, can_wait);
            };
            if streams {
                let mut stream = engine.grep_stream(&request);
                while let Some(file) = stream.next().transpose()? {
                    push(file, stream.has_ready());
                }
                return Ok(ReportFields::from(stream.report()));
            }
            engine.grep_each(&request, |file| push(file, true)).map(ReportFields::from)
        })
    }

    /// Its outcome is the report, and the total unless it `streams`.
    fn glob(
        &self,
        pattern: &Bound<'_, PyAny>,
        keywords: &Keywords<'_>,
        streams: bool,
    ) -> PyResult<Job> {
        let py = pattern.py();
        let (engine, mut request) = (self.0.get(py)?.clone(), options::glob(pattern, keywords)?);
        Job::start(py, request.cancel.take(), streams, move |outbox| {
            request.cancel = Some(outbox.cancel.clone());
            let mut batch = outbox.batch();
            if streams {
                let mut stream = engine.glob_stream(&request);
                while let Some(entry) = stream.next().transpose()? {
                    batch.push(glob_row(entry), 1, stream.has_ready());
                }
                return Ok((ReportFields::from(stream.report()), None));
            }
            let found = engine.glob(&request)?;
            found.files.into_iter().for_each(|entry| batch.push(glob_row(entry), 1, true));
            Ok((found.report.into(), Some(found.total)))
        })
    }

    fn read_file(&self, path: PathBuf, keywords: &Keywords<'_>, streams: bool) -> PyResult<Job> {
        let py = keywords.py();
        let (engine, (mut request, with_lines)) =
            (self.0.get(py)?.clone(), options::read_file(path, keywords)?);
        Job::start(py, request.cancel.take(), streams, move |outbox| {
            request.cancel = Some(outbox.cancel.clone());
            let on_text = |text: &str| {
                if streams {
                    outbox.send(vec![text.to_owned()]);
                }
            };
            let mut content = read_file_streaming(&engine, &request, on_text)?;
            if !with_lines {
                content.lines.clear();
            }
            Ok(ContentFields::from(content))
        })
    }

    fn warm(&self, py: Python<'_>, keywords: &Keywords<'_>) -> PyResult<Job> {
        let (engine, call) = (self.0.get(py)?.clone(), options::call(keywords)?);
        Job::start(py, call.cancel, false, move |outbox| {
            Ok(engine.warm(call.timeout, Some(outbox.cancel.clone()))?.as_str())
        })
    }

    fn rounded_file_count(&self, py: Python<'_>) -> PyResult<Job> {
        let engine = self.0.get(py)?.clone();
        Job::start(py, None, false, move |_| engine.rounded_file_count())
    }

    fn cache_bytes(&self, py: Python<'_>) -> PyResult<usize> {
        let engine = self.0.get(py)?;
        detached(py, || Ok(engine.cache_bytes()))
    }

    fn clear_cache(&self, py: Python<'_>) -> PyResult<()> {
        let engine = self.0.get(py)?;
        detached(py, || {
            engine.clear_cache();
            Ok(())
        })
    }

    fn set_cache_limit(&self, py: Python<'_>, limit: usize) -> PyResult<()> {
        let engine = self.0.get(py)?;
        detached(py, || {
            engine.set_cache_limit(limit);
            Ok(())
        })
    }
}
