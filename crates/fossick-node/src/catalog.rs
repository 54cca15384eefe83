//! The catalog.

use napi_derive::napi;

use crate::error::{Result, catch};
use crate::json;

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
        catch(|| Ok(Self::default()))
    }

    /// `tools` is a JSON array of entries of MCP's `tools/list`.
    #[napi]
    pub fn set_server(&self, server: String, tools: String) -> Result<()> {
        catch(|| {
            self.catalog.set_server(&server, json::parse("tools", &tools)?);
            Ok(())
        })
    }

    /// Drops a server's tools, and records why.
    #[napi]
    pub fn set_unavailable(&self, server: String, reason: String) -> Result<()> {
        catch(|| {
            self.catalog.set_unavailable(&server, reason);
            Ok(())
        })
    }

    /// `limit` and the answer are JSON.
    #[napi]
    pub fn search(&self, query: String, limit: String) -> Result<String> {
        catch(|| {
            let found = self.catalog.search(&query, json::parse("limit", &limit)?);
            Ok(json::to_string(&found))
        })
    }
}
