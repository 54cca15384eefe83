//! The catalog.

use fossick::CatalogTool;
use napi_derive::napi;
use serde_json::{Value, json};

use crate::error::{Result, contain};
use crate::options::parse;

/// What `js/catalog.ts` wraps.
#[napi]
#[derive(Default)]
pub struct Catalog {
    pub(crate) catalog: fossick::Catalog,
}

#[napi]
impl Catalog {
    /// An empty catalog.
    #[napi(constructor)]
    pub fn new() -> Result<Self> {
        contain(|| Ok(Self::default()))
    }

    /// `tools` is a JSON array of entries of MCP's `tools/list`.
    #[napi]
    pub fn set_server(&self, server: String, tools: String) -> Result<()> {
        contain(|| parse("tools", &tools).map(|tools| self.catalog.set_server(&server, tools)))
    }

    /// Drops a server's tools, and records why.
    #[napi]
    pub fn set_unavailable(&self, server: String, reason: String) -> Result<()> {
        contain(|| {
            self.catalog.set_unavailable(&server, reason);
            Ok(())
        })
    }

    /// `limit` and the answer are JSON.
    #[napi]
    pub fn search(&self, query: String, limit: String) -> Result<String> {
        contain(|| {
            let found = self.catalog.search(&query, parse("limit", &limit)?);
            let hits =
                found.hits.iter().map(|it| json!({"tool": tool(&it.tool), "score": it.score}));
            let unavailable = found.unavailable.into_iter().map(|it| (it.server, it.reason));
            let found = json!({
                "hits": hits.collect::<Value>(),
                "totalHiddenTools": found.total_hidden_tools,
                "unavailable": unavailable.collect::<Value>(),
            });
            Ok(found.to_string())
        })
    }
}

pub(crate) fn tool(tool: &CatalogTool) -> Value {
    json!({
        "server": tool.server,
        "name": tool.name,
        "qualifiedName": tool.qualified_name,
        "description": tool.description,
        "inputSchema": tool.input_schema,
    })
}
