//! The catalog: other servers' tools, kept out of a model's context until it searches for them.
//!
//! Text is cut into `words`, which become `terms`. A tool's terms are counted once, in its
//! `document`, and documents are inverted into the immutable `segment`s of a `snapshot`. `search`
//! and `resolve` only ever read a snapshot. This file publishes each one.

mod bm25;
mod document;
mod naming;
mod resolve;
mod schema;
mod search;
mod segment;
mod snapshot;
mod terms;
mod tool;
mod words;

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

pub use resolve::ResolveError;
pub use search::{ToolHit, ToolSearch};
pub use tool::{CatalogTool, ToolSpec, UnavailableServer};

use snapshot::Snapshot;

/// A searchable set of tool definitions, registered by server.
///
/// Clones share one catalog. Servers may change while queries run: a query sees each change wholly
/// or not at all, and never waits for indexing.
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
    shared: Arc<Shared>,
}

/// Poisoning is ignored, since a published snapshot is never modified.
#[derive(Default)]
struct Shared {
    /// Locked only to copy or swap the pointer.
    current: RwLock<Arc<Snapshot>>,
    /// Held while the next snapshot is built, so that no change overwrites another.
    changing: Mutex<()>,
}

impl Catalog {
    /// Replaces the tools of `server`, and clears any record that it is unavailable.
    ///
    /// Of several tools with one name, the first is kept. Indexing runs on the calling thread.
    pub fn set_server(&self, server: &str, tools: Vec<ToolSpec>) {
        let documents = document::analyse_server(server, tools);
        self.change(|snapshot| snapshot.with_tools(server, documents).with_outage(server, None));
    }

    /// Forgets `server`, available or not. An unknown name changes nothing.
    pub fn remove_server(&self, server: &str) {
        self.set_server(server, Vec::new());
    }

    /// Drops the tools of `server` and records why. Every search reports it, until the server is
    /// set again or removed.
    pub fn set_unavailable(&self, server: &str, reason: impl Into<String>) {
        let reason = Some(reason.into());
        self.change(|snapshot| snapshot.with_tools(server, Vec::new()).with_outage(server, reason));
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

    fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(&self.shared.current.read().unwrap_or_else(PoisonError::into_inner))
    }

    fn change(&self, edit: impl FnOnce(Snapshot) -> Snapshot) {
        let _turn = self.shared.changing.lock().unwrap_or_else(PoisonError::into_inner);
        // Outlives the swap, so that the old index is not freed while readers are locked out.
        let previous = self.snapshot();
        let next = Arc::new(edit(Snapshot::clone(&previous)));
        *self.shared.current.write().unwrap_or_else(PoisonError::into_inner) = next;
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tools = self.snapshot().tool_count();
        f.debug_struct("Catalog").field("tools", &tools).finish_non_exhaustive()
    }
}
