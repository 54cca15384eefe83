//! The catalog.

use fossick::{Error, ErrorKind};
use pyo3::prelude::*;

use crate::error::without_gil;
use crate::process::InProcess;
use crate::results::to_python;

#[pyclass(frozen, module = "fossick._native")]
pub(crate) struct Catalog(pub(crate) InProcess<fossick::Catalog>);

#[pymethods]
impl Catalog {
    #[new]
    fn new() -> Self {
        Self(InProcess::new(fossick::Catalog::default()))
    }

    /// `tools` is a JSON array of entries of MCP's `tools/list`.
    fn set_server(&self, py: Python<'_>, server: &str, tools: &str) -> PyResult<()> {
        let catalog = self.0.get(py)?;
        without_gil(py, || {
            let tools = serde_json::from_str(tools).map_err(|error| {
                Error::new(ErrorKind::InvalidArgument, format!("tools: {error}"))
            })?;
            catalog.set_server(server, tools);
            Ok(())
        })
    }

    fn set_unavailable(&self, py: Python<'_>, server: &str, reason: &str) -> PyResult<()> {
        let catalog = self.0.get(py)?;
        without_gil(py, || {
            catalog.set_unavailable(server, reason);
            Ok(())
        })
    }

    fn search<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        limit: usize,
    ) -> PyResult<Bound<'py, PyAny>> {
        let catalog = self.0.get(py)?;
        to_python(py, &without_gil(py, || Ok(catalog.search(query, limit)))?)
    }
}
