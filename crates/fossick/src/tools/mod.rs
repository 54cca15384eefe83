//! The tools as a model meets them: definitions out, JSON arguments in, text back.

mod arguments;
mod definition;
mod fit;
mod glob;
mod grep;
mod json;
mod pending;
mod read_file;
mod result;
mod split_globs;
mod tool_search;

use std::sync::Arc;
use std::time::Duration;

use fossick_search::{CancelToken, Engine, Error, ErrorKind};
use serde_json::Value;

use crate::{Budget, Catalog, CatalogTool};
pub use definition::Format;
use definition::{Entry, entry};
pub use pending::PendingCall;
pub use result::{Data, ToolResult};

type Handler = dyn Fn(&CatalogTool, Value, &CallOptions) -> ToolResult + Send + Sync;

/// An agent's tools, over one engine. Clones share the engine and the catalog.
#[derive(Clone)]
pub struct Tools {
    engine: Engine,
    catalog: Option<(Catalog, Arc<Handler>)>,
    subagent: Option<String>,
    budget: Option<Budget>,
    text_bytes: Option<usize>,
    line_chars: usize,
    search_secrets: bool,
}

/// What the host, and not the model, says about one call.
#[derive(Clone, Default)]
pub struct CallOptions {
    /// Replaces the engine's timeout.
    pub timeout: Option<Duration>,
    /// Lets another thread end the call.
    pub cancel: Option<CancelToken>,
    /// Told as the answer grows, on the thread that makes the call. It should return quickly.
    #[allow(clippy::type_complexity, reason = "a name would hide the signature")]
    pub progress: Option<Arc<dyn Fn(Progress<'_>) + Send + Sync>>,
}

/// News of a call that is still running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// grep or glob has this many entries so far.
    Found(usize),
    /// The next piece of `read_file`'s text; see [`read_file_streaming`](crate::read_file_streaming).
    Text(&'a str),
}

static FILE_TOOLS: [Entry; 3] =
    [entry::<grep::Arguments>(), entry::<glob::Arguments>(), entry::<read_file::Arguments>()];
static CATALOG_TOOLS: [Entry; 2] = [entry::<tool_search::Search>(), entry::<tool_search::Use>()];

impl Tools {
    /// `grep`, `glob` and `read_file`.
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            catalog: None,
            subagent: None,
            budget: None,
            text_bytes: None,
            line_chars: 500,
            search_secrets: false,
        }
    }

    /// Adds `search_tool` and `use_tool`, over the tools in `catalog`.
    ///
    /// `handler` runs a tool with the model's input, on the thread that makes the call. It is the
    /// host's to honour the timeout and the token that it is given. Its result is cut to the budget.
    pub fn with_catalog(
        self,
        catalog: Catalog,
        handler: impl Fn(&CatalogTool, Value, &CallOptions) -> ToolResult + Send + Sync + 'static,
    ) -> Self {
        Self { catalog: Some((catalog, Arc::new(handler))), ..self }
    }

    /// Names the host's sub-agent tool, to which the descriptions then send open-ended searches.
    pub fn with_subagent(self, tool: impl Into<String>) -> Self {
        Self { subagent: Some(tool.into()), ..self }
    }

    /// Changes the most that one answer of any tool holds, and whether it may have images.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Changes the most bytes in the text of one search, from 40,000. A budget given to
    /// [`with_budget`](Self::with_budget) still holds.
    pub fn with_text_bytes(self, text_bytes: usize) -> Self {
        Self { text_bytes: Some(text_bytes), ..self }
    }

    /// Changes the most characters that grep shows of one line, from 500.
    pub fn with_line_chars(self, line_chars: usize) -> Self {
        Self { line_chars, ..self }
    }

    /// Whether grep's walks search well-known secret files, such as `.env` and `id_rsa`. By default
    /// they name them instead, and such a file is searched only when a call names it.
    pub fn with_search_secrets(self, search_secrets: bool) -> Self {
        Self { search_secrets, ..self }
    }

    /// The engine, for typed calls and for its cache.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Each tool's name, description and schema, as an API takes them.
    pub fn definitions(&self, format: Format) -> Vec<Value> {
        self.entries().map(|entry| entry.definition(self, format)).collect()
    }

    /// Makes a model's tool call. `arguments` is a JSON object, or a string that holds one.
    /// A failure is a result too, worded so that the model can mend its call.
    pub fn call(&self, name: &str, arguments: &Value) -> ToolResult {
        self.call_with(name, arguments, &CallOptions::default())
    }

    /// [`call`](Self::call), with a timeout, a token or a progress callback.
    pub fn call_with(&self, name: &str, arguments: &Value, options: &CallOptions) -> ToolResult {
        let called = match self.entries().find(|entry| entry.name == name) {
            Some(entry) => (entry.call)(self, arguments, options),
            None => {
                let names: Vec<_> = self.entries().map(|entry| entry.name).collect();
                let message =
                    format!("there is no tool {name:?}; the tools are {}", names.join(", "));
                Err(Error::new(ErrorKind::NotFound, message))
            }
        };
        called.unwrap_or_else(|error| self.fit(error.into()))
    }

    /// Starts [`call_with`](Self::call_with) on a thread of its own. The future needs no particular
    /// runtime, and dropping it cancels the call.
    pub fn call_async(&self, name: &str, arguments: Value, options: CallOptions) -> PendingCall {
        PendingCall::start(self.clone(), name.to_owned(), arguments, options)
    }

    fn entries(&self) -> impl Iterator<Item = &'static Entry> {
        FILE_TOOLS.iter().chain(self.catalog.iter().flat_map(|_| &CATALOG_TOOLS))
    }
}

impl CallOptions {
    fn tell(&self, news: Progress<'_>) {
        self.progress.as_ref().inspect(|progress| progress(news));
    }
}

impl std::fmt::Debug for Tools {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tools").field("engine", &self.engine).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for CallOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut debug = f.debug_struct("CallOptions");
        debug.field("timeout", &self.timeout).field("cancel", &self.cancel).finish_non_exhaustive()
    }
}
