//! The catalog. Schemas cross as JSON text.

use fossick::{CatalogTool, Error, ErrorKind};
use pyo3::prelude::*;

use crate::error::detached;
use crate::process::InProcess;

#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Catalog(pub(crate) InProcess<fossick::Catalog>);

#[derive(Clone, IntoPyObject)]
pub(crate) struct ToolFields {
    server: String,
    name: String,
    qualified_name: String,
    description: String,
    input_schema: String,
}

impl From<&CatalogTool> for ToolFields {
    fn from(tool: &CatalogTool) -> Self {
        Self {
            server: tool.server.clone(),
            name: tool.name.clone(),
            qualified_name: tool.qualified_name.clone(),
            description: tool.description.clone(),
            input_schema: tool.input_schema.to_string(),
        }
    }
}

#[derive(IntoPyObject)]
struct SearchFields {
    hits: Vec<(ToolFields, f32)>,
    total_hidden_tools: usize,
    unavailable: Vec<(String, String)>,
}

#[pymethods]
impl Catalog {
    #[new]
    fn new() -> Self {
        Self(InProcess::new(fossick::Catalog::default()))
    }

    fn set_server(&self, py: Python<'_>, server: &str, tools: &str) -> PyResult<()> {
        let catalog = self.0.get(py)?;
        detached(py, || {
            let tools = serde_json::from_str(tools).map_err(|error| {
                Error::new(ErrorKind::InvalidArgument, format!("tools: {error}"))
            })?;
            catalog.set_server(server, tools);
            Ok(())
        })
    }

    fn set_unavailable(&self, py: Python<'_>, server: &str, reason: &str) -> PyResult<()> {
        let catalog = self.0.get(py)?;
        detached(py, || {
            catalog.set_unavailable(server, reason);
            Ok(())
        })
    }

    fn search(&self, py: Python<'_>, query: &str, limit: usize) -> PyResult<SearchFields> {
        let catalog = self.0.get(py)?;
        detached(py, || {
            let found = catalog.search(query, limit);
            Ok(SearchFields {
                hits: found.hits.iter().map(|hit| (hit.tool.as_ref().into(), hit.score)).collect(),
                total_hidden_tools: found.total_hidden_tools,
                unavailable: found
                    .unavailable
                    .into_iter()
                    .map(|it| (it.server, it.reason))
                    .collect(),
            })
        })
    }
}
