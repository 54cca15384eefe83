//! The tools. [`fossick_bindings::Tools`] says what each method gives.

use fossick::Error;
use pyo3::prelude::*;
use serde::Serialize;

use crate::catalog::Catalog;
use crate::engine::Engine;
use crate::error::{raise, refuse};
use crate::job::Job;
use crate::options::{self, Keywords};
use crate::process::InProcess;
use crate::results::to_python;

#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Tools(InProcess<fossick_bindings::Tools>);

#[pymethods]
impl Tools {
    #[new]
    fn new(engine: &Engine, catalog: Option<&Catalog>, settings: &Keywords<'_>) -> PyResult<Self> {
        let py = settings.py();
        let catalog = match catalog {
            Some(catalog) => Some(catalog.0.get(py)?.clone()),
            None => None,
        };
        let settings = fossick_bindings::Tools::settings(options::settings(settings)?)
            .map_err(|error| refuse(py, error))?;
        // The first of these derives the schemas under a lock. The GIL is held, so no other thread
        // can fork while that lock is.
        let tools = fossick_bindings::Tools::new(engine.0.get(py)?, catalog, settings);
        Ok(Self(InProcess::new(tools.map_err(|error| raise(py, &error))?)))
    }

    fn definitions<'py>(&self, py: Python<'py>, format: &str) -> PyResult<Bound<'py, PyAny>> {
        convert(py, self.0.get(py)?.definitions(format))
    }

    fn tool_calls<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        reply: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        convert(py, self.0.get(py)?.tool_calls(format, reply))
    }

    fn messages<'py>(
        &self,
        py: Python<'py>,
        format: &str,
        results: &str,
        are_ours: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let tools = self.0.get(py)?;
        convert(py, py.detach(|| tools.messages(format, results, are_ours)))
    }

    fn call(
        &self,
        name: String,
        arguments: String,
        keywords: &Keywords<'_>,
        wants_progress: bool,
    ) -> PyResult<Job> {
        let tools = self.0.get(keywords.py())?;
        Job::with_options(keywords, |options| tools.call(name, arguments, options, wants_progress))
    }

    fn ask(&self, question: String, keywords: &Keywords<'_>) -> PyResult<Job> {
        let tools = self.0.get(keywords.py())?;
        Job::with_options(keywords, |options| tools.ask(question, options))
    }

    fn remote_request<'py>(
        &self,
        questions: &str,
        keywords: &Keywords<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, (options, _)) = (keywords.py(), options::call(keywords)?);
        let request = self.0.get(py)?.remote_request(questions, options);
        to_python(py, &request.map_err(|error| refuse(py, error))?)
    }

    fn remote_answers<'py>(
        &self,
        py: Python<'py>,
        questions: &str,
        output: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        let tools = self.0.get(py)?;
        convert(py, py.detach(|| tools.remote_answers(questions, output)))
    }

    fn remote_failed<'py>(
        &self,
        py: Python<'py>,
        questions: &str,
        code: &str,
        detail: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        convert(py, self.0.get(py)?.remote_failed(questions, code, detail))
    }

    fn handler_returned(
        &self,
        text: String,
        images: Vec<(String, String)>,
        is_error: bool,
        keywords: &Keywords<'_>,
    ) -> PyResult<Job> {
        let tools = self.0.get(keywords.py())?;
        Job::with_options(keywords, |options| {
            tools.handler_returned(text, images, is_error, options)
        })
    }

    fn handler_failed<'py>(&self, py: Python<'py>, message: String) -> PyResult<Bound<'py, PyAny>> {
        convert(py, self.0.get(py)?.handler_failed(message))
    }
}

fn convert(py: Python<'_>, result: Result<impl Serialize, Error>) -> PyResult<Bound<'_, PyAny>> {
    to_python(py, &result.map_err(|error| raise(py, &error))?)
}
