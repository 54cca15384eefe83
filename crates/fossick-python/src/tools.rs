//! The definitions, and the one entry point for tool calls.

use std::sync::{Arc, OnceLock};

use fossick::{Error, ErrorKind, Format, Image, Progress, ToolResult};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::catalog::{Catalog, ToolFields};
use crate::engine::Engine;
use crate::job::Job;
use crate::options::{self, Keywords};
use crate::process::InProcess;
use crate::results::image_rows;

const FORMATS: &[(&str, Format)] = &[
    ("mcp", Format::Mcp),
    ("anthropic", Format::Anthropic),
    ("openai", Format::OpenAi),
    ("openai_responses", Format::OpenAiResponses),
];

#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Tools(InProcess<(fossick::Tools, Option<fossick::Catalog>)>);

#[derive(IntoPyObject)]
pub(crate) struct ResultFields {
    is_error: bool,
    text: String,
    title: &'static str,
    summary: String,
    verbose_summary: String,
    images: Vec<(String, String)>,
    data: String,
}

impl From<ToolResult> for ResultFields {
    fn from(result: ToolResult) -> Self {
        Self {
            title: result.title(),
            verbose_summary: result.verbose_summary(),
            data: json!(result.data).to_string(),
            is_error: result.is_error,
            text: result.text,
            summary: result.summary,
            images: image_rows(result.images),
        }
    }
}

#[derive(IntoPyObject)]
enum Outcome {
    Answered(ResultFields),
    /// `use_tool` has found this tool and checked this input. Python runs the handler.
    Delegated(ToolFields, String),
}

#[derive(IntoPyObject)]
enum News {
    Found(usize),
    Text(String),
}

/// The library's handler only notes what was asked, so that no thread waits on Python.
type Delegation = Arc<OnceLock<(ToolFields, String)>>;

impl Tools {
    fn for_one_call(&self, py: Python<'_>) -> PyResult<(fossick::Tools, Delegation)> {
        let ((tools, catalog), asked) = (self.0.get(py)?.clone(), Delegation::default());
        let Some(catalog) = catalog else { return Ok((tools, asked)) };
        let noted = asked.clone();
        let tools = tools.with_catalog(catalog, move |tool, input, _| {
            noted.get_or_init(|| (tool.into(), input.to_string()));
            ToolResult::text("")
        });
        Ok((tools, asked))
    }
}

#[pymethods]
impl Tools {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "one for each keyword of the Python class")]
    fn new(
        py: Python<'_>,
        engine: &Engine,
        catalog: Option<&Catalog>,
        subagent: Option<String>,
        text_bytes: Option<usize>,
        line_chars: Option<usize>,
        budget: Option<&Keywords<'_>>,
        search_secrets: bool,
    ) -> PyResult<Self> {
        let tools =
            fossick::Tools::new(engine.0.get(py)?.clone()).with_search_secrets(search_secrets);
        let tools = subagent.into_iter().fold(tools, fossick::Tools::with_subagent);
        let tools = text_bytes.into_iter().fold(tools, fossick::Tools::with_text_bytes);
        let tools = line_chars.into_iter().fold(tools, fossick::Tools::with_line_chars);
        let budget = budget.map(options::budget).transpose()?;
        let tools = budget.into_iter().fold(tools, fossick::Tools::with_budget);
        let catalog = catalog.map(|catalog| catalog.0.get(py).cloned()).transpose()?;
        Ok(Self(InProcess::new((tools, catalog))))
    }

    fn definitions(&self, format: &Bound<'_, PyAny>) -> PyResult<String> {
        let (tools, _) = self.for_one_call(format.py())?;
        Ok(Value::from(tools.definitions(options::choice(format, FORMATS)?)).to_string())
    }

    fn call(
        &self,
        name: String,
        arguments: String,
        keywords: &Keywords<'_>,
        reports: bool,
    ) -> PyResult<Job> {
        let py = keywords.py();
        let ((tools, asked), mut options) = (self.for_one_call(py)?, options::call(keywords)?);
        Job::start(py, options.cancel.take(), false, move |outbox| {
            options.cancel = Some(outbox.cancel.clone());
            if reports {
                let outbox = outbox.clone();
                options.progress = Some(Arc::new(move |progress| {
                    outbox.send(match progress {
                        Progress::Found(entries) => vec![News::Found(entries)],
                        Progress::Text(text) => vec![News::Text(text.into())],
                        _ => return,
                    });
                }));
            }
            let result = tools.call_with(&name, &arguments.into(), &options);
            Ok(match asked.get().cloned() {
                Some((tool, input)) => Outcome::Delegated(tool, input),
                None => Outcome::Answered(result.into()),
            })
        })
    }

    /// The result of a `use_tool` whose handler answered. Each image is its media type and its data.
    fn finished_use(
        &self,
        py: Python<'_>,
        text: String,
        images: Vec<(String, String)>,
    ) -> PyResult<ResultFields> {
        let (tools, _) = self.0.get(py)?;
        let images = images.into_iter().map(|(media_type, data)| Image { media_type, data });
        Ok(tools.fit(ToolResult { images: images.collect(), ..ToolResult::text(text) }).into())
    }

    /// The result of a `use_tool` whose handler raised.
    fn failed_use(&self, py: Python<'_>, message: String) -> PyResult<ResultFields> {
        let (tools, _) = self.0.get(py)?;
        Ok(tools.fit(Error::new(ErrorKind::Unavailable, message).into()).into())
    }
}
