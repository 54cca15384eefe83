//! The catalog's results, as the packages give them.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

/// A registered tool.
#[derive(Clone, Serialize)]
pub struct CatalogTool {
    server: String,
    name: String,
    qualified_name: String,
    description: String,
    input_schema: Value,
}

impl From<&fossick::CatalogTool> for CatalogTool {
    fn from(tool: &fossick::CatalogTool) -> Self {
        let fossick::CatalogTool {
            server, name, qualified_name, description, input_schema, ..
        } = tool.clone();
        Self { server, name, qualified_name, description, input_schema }
    }
}

#[derive(Serialize)]
struct ToolHit {
    tool: CatalogTool,
    score: f32,
}

/// The best tools for a query.
#[derive(Serialize)]
pub struct ToolSearch {
    hits: Vec<ToolHit>,
    total_hidden_tools: usize,
    /// Each server's reason, by its name.
    unavailable: BTreeMap<String, String>,
}

impl From<fossick::ToolSearch> for ToolSearch {
    fn from(found: fossick::ToolSearch) -> Self {
        let hits = found.hits.iter();
        let unavailable = found.unavailable.into_iter();
        Self {
            hits: hits.map(|hit| ToolHit { tool: (&*hit.tool).into(), score: hit.score }).collect(),
            total_hidden_tools: found.total_hidden_tools,
            unavailable: unavailable.map(|server| (server.server, server.reason)).collect(),
        }
    }
}
