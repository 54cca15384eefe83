//! The catalog: other servers' tools, kept out of a model's context until it searches for them.
//!
//! When a server is set, each of its tools becomes a `document`: its text is cut into `words`, the
//! words become `terms`, and the terms are counted. A `snapshot` holds every server's documents at
//! one moment, and the first `search` of a snapshot builds their `index`. `resolve` finds a tool by
//! its name, and needs no index.

mod bm25;
mod document;
mod index;
mod name_match;
mod resolve;
mod schema;
mod search;
mod snapshot;
mod terms;
mod tool;
mod words;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use resolve::ResolveError;
pub use search::{ToolHit, ToolSearch};
pub use tool::{CatalogTool, ToolSpec, UnavailableServer};

use snapshot::{Server, Snapshot};

/// A searchable set of tool definitions, registered by server.
///
/// Clones share one catalog. Servers may change while queries run: a query sees each change wholly
/// or not at all. The first search after a change rebuilds the index, so setting many servers in a
/// row costs one rebuild.
///
/// ```
/// use fossick::Catalog;
/// use serde_json::json;
///
/// let listed = json!([
///     {"name": "listTides", "description": "High and low water at a port"},
///     {"name": "book_berth", "description": "Reserves a mooring"},
/// ]);
/// let catalog = Catalog::default();
/// catalog.set_server("harbour", serde_json::from_value(listed)?);
///
/// let found = catalog.search("when is the next tide?", 5);
/// assert_eq!(found.hits[0].tool.qualified_name, "harbour__listTides");
/// assert_eq!(found.total_hidden_tools, 1);
///
/// let tool = catalog.resolve("harbour__book_berth")?;
/// assert_eq!((&*tool.server, &*tool.name), ("harbour", "book_berth"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Catalog {
    /// The catalog's current contents. A query clones the inner `Arc` and unlocks, so that it holds
    /// up no change.
    current: Arc<Mutex<Arc<Snapshot>>>,
}

impl Catalog {
    /// Replaces the tools of `server`, and clears any record that it is unavailable.
    ///
    /// Of several tools with one name, the first is kept. Their text is analysed on this thread.
    pub fn set_server(&self, server: &str, tools: Vec<ToolSpec>) {
        let documents = document::analyse_server(server, tools);
        self.set(server, Some(Server::Available(documents.into())));
    }

    /// Removes `server` and its tools, or the record that it is unavailable. An unknown name
    /// changes nothing.
    pub fn remove_server(&self, server: &str) {
        self.set(server, None);
    }

    /// Drops the tools of `server`, and records why it is unavailable. Every search reports that,
    /// until the server is set again or removed.
    pub fn set_unavailable(&self, server: &str, reason: impl Into<String>) {
        self.set(server, Some(Server::Unavailable(reason.into())));
    }

    /// Finds the `limit` tools that best fit `query`.
    ///
    /// Tools that the query names come first, and the rest follow by BM25 over name, server,
    /// description and parameters. A tool that shares nothing with the query is never returned.
    /// Ties go by qualified name, and the order of registration has no effect. Only the first
    /// 4 KiB of the query are read.
    pub fn search(&self, query: &str, limit: usize) -> ToolSearch {
        search::search(&self.snapshot(), query, limit)
    }

    /// Finds the tool with this qualified name or, if none has it, with this bare name.
    ///
    /// Case matters here, because the answer decides which tool runs.
    ///
    /// # Errors
    ///
    /// When no tool has the name, when several do, or when its server is unavailable.
    pub fn resolve(&self, name: &str) -> Result<Arc<CatalogTool>, ResolveError> {
        resolve::resolve(&self.snapshot(), name)
    }

    /// Looks tools up by name, for a `select:` query. Returns them in the order of `names`, and an
    /// error for each name that no tool has. A bare name that several servers have gives all their
    /// tools.
    pub(crate) fn select<'n>(
        &self,
        names: &[&'n str],
    ) -> (ToolSearch, Vec<(&'n str, ResolveError)>) {
        search::select(&self.snapshot(), names)
    }

    fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.lock())
    }

    fn set(&self, name: &str, server: Option<Server>) {
        // If a query is reading the snapshot, this changes a copy.
        Arc::make_mut(&mut self.lock()).set(name, server);
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Snapshot>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tools = self.snapshot().documents().count();
        f.debug_struct("Catalog").field("tools", &tools).finish_non_exhaustive()
    }
}
