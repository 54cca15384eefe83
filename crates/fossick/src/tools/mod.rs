//! The tools that a model calls: their definitions, their JSON arguments and their text answers.
//!
//! [`Tools::call_with`] finds a tool by name, and `arguments` parses the model's JSON. The tool's
//! own file, such as `grep`, then makes a typed request to the engine and renders the result on a
//! `page`. `api` has each model API's shapes around all that.

mod api;
mod arguments;
mod definition;
mod fit;
mod glob;
mod globs;
mod grep;
mod help;
mod images;
mod json;
mod line_range;
mod outside;
mod page;
mod paths;
mod pending;
mod read_file;
mod result;
mod schema;
mod settings;
mod tool_search;
mod worktrees;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use fossick_search::{CancelToken, Engine, Error, ErrorKind, form};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::background::Background;
use crate::{Budget, Catalog, CatalogTool};
pub use api::{Format, ToolCall};
use definition::Definition;
pub use pending::PendingCall;
pub use result::{Data, ToolResult};
pub use settings::ToolSettings;

type Handler = dyn Fn(&CatalogTool, Value, &CallOptions) -> ToolResult + Send + Sync;

/// An agent's tools, over one engine. Clones share the engine and the catalog.
#[derive(Clone)]
pub struct Tools {
    engine: Engine,
    catalog: Option<(Catalog, Arc<Handler>)>,
    settings: ToolSettings,
    definitions: &'static [Definition],
    background: Background,
}

/// The options of one call that the host sets. The model sets only the arguments.
///
/// With serde, it has only `allow`, and `timeout` in seconds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallOptions {
    /// Replaces the engine's timeout.
    #[serde(with = "form::optional_seconds")]
    pub timeout: Option<Duration>,
    /// Files and directories outside the roots that this call may read, with their links resolved, as
    /// [`Tools::paths_outside`] gives them. `deny` still holds.
    #[serde(with = "form::paths")]
    pub allow: Vec<PathBuf>,
    /// Lets another thread end the call. It may [carry a deadline](CancelToken::with_timeout).
    #[serde(skip)]
    pub cancel: Option<CancelToken>,
    /// A callback that is told as the answer grows, on the thread that makes the call. It should return quickly.
    #[allow(clippy::type_complexity, reason = "a name would hide the signature")]
    #[serde(skip)]
    pub progress: Option<Arc<dyn Fn(Progress<'_>) + Send + Sync>>,
}

/// One tool call in progress: what each tool needs besides the model's arguments.
struct Call<'a> {
    tools: &'a Tools,
    options: &'a CallOptions,
    /// Carries the call's one deadline to each request that it makes of the engine.
    token: CancelToken,
}

/// How far a running call has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// grep or glob has this many entries so far.
    Found(usize),
    /// The next piece of `read_file`'s text; see [`read_file_streaming`](crate::read_file_streaming).
    Text(&'a str),
}

/// Every tool, with its schema derived once for the whole process.
static DEFINITIONS: LazyLock<[Definition; 5]> = LazyLock::new(|| {
    [
        Definition::of::<grep::Arguments>(),
        Definition::of::<glob::Arguments>(),
        Definition::of::<read_file::Arguments>(),
        Definition::of::<tool_search::Search>(),
        Definition::of::<tool_search::Use>(),
    ]
});

/// How many of [`DEFINITIONS`], from the first, need no catalog.
const FILE_TOOLS: usize = 3;

impl Tools {
    /// The tools `grep`, `glob` and `read_file`. The first `Tools` of an engine looks for git's worktrees, on the
    /// calling thread.
    pub fn new(engine: Engine) -> Self {
        engine.track_worktrees();
        Self {
            engine,
            catalog: None,
            settings: ToolSettings::default(),
            definitions: &DEFINITIONS[..FILE_TOOLS],
            background: Background::default(),
        }
    }

    /// Adds `search_tool` and `use_tool`, over the tools in `catalog`.
    ///
    /// `handler` runs a tool with the model's input, on the thread that makes the call. It must
    /// itself honour the timeout and the token that it is given, with that token's
    /// [`time_left`](CancelToken::time_left). Its result is cut to the budget.
    pub fn with_catalog(
        self,
        catalog: Catalog,
        handler: impl Fn(&CatalogTool, Value, &CallOptions) -> ToolResult + Send + Sync + 'static,
    ) -> Self {
        Self { catalog: Some((catalog, Arc::new(handler))), definitions: &*DEFINITIONS, ..self }
    }

    /// Replaces all the settings, which the other `with_` methods change one at a time.
    pub fn with_settings(self, settings: ToolSettings) -> Self {
        Self { settings, ..self }
    }

    /// Names the host's sub-agent tool. The descriptions then recommend it for open-ended searches.
    pub fn with_subagent(mut self, tool: impl Into<String>) -> Self {
        self.settings.subagent = Some(tool.into());
        self
    }

    /// Changes the most that one answer of any tool holds, and whether it may have images.
    pub fn with_budget(mut self, budget: Budget) -> Self {
        self.settings.budget = Some(budget);
        self
    }

    /// Changes the most bytes in the text of one search, from 40,000. A budget given to
    /// [`with_budget`](Self::with_budget) still holds.
    pub fn with_text_bytes(mut self, text_bytes: usize) -> Self {
        self.settings.text_bytes = Some(text_bytes);
        self
    }

    /// Changes the most characters that grep shows of one line, from 500.
    pub fn with_line_chars(mut self, line_chars: usize) -> Self {
        self.settings.line_chars = line_chars;
        self
    }

    /// Whether grep searches well-known secret files, such as `.env` and `id_rsa`, in directories.
    /// By default it lists them as skipped, and searches one only when a call names it.
    pub fn with_search_secrets(mut self, search_secrets: bool) -> Self {
        self.settings.search_secrets = search_secrets;
        self
    }

    /// Whether grep says which definition each hit is in. By default it does.
    pub fn with_label_definitions(mut self, label_definitions: bool) -> Self {
        self.settings.label_definitions = label_definitions;
        self
    }

    /// Whether grep shows the code around its likeliest hits, when the
    /// call asks for no context. By default it does.
    pub fn with_expand_definitions(mut self, expand_definitions: bool) -> Self {
        self.settings.expand_definitions = expand_definitions;
        self
    }

    /// Whether grep shows lines when a call gives no `output_mode`. By default it lists files.
    pub fn with_content_by_default(mut self, content_by_default: bool) -> Self {
        self.settings.content_by_default = content_by_default;
        self
    }

    /// The engine, for typed calls and for its cache.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The settings, as the `with_` methods have left them.
    pub fn settings(&self) -> &ToolSettings {
        &self.settings
    }

    /// Each tool's name, description and schema, as an API takes them in `tools`.
    pub fn definitions(&self, format: Format) -> Vec<Value> {
        format.definitions(self.definitions.iter().map(|tool| tool.declare(self)).collect())
    }

    /// Makes a model's tool call. `arguments` is a JSON object, or a string that holds one.
    /// A failure is a result too, worded so that the model can correct its call.
    pub fn call(&self, name: &str, arguments: &Value) -> ToolResult {
        self.call_with(name, arguments, &CallOptions::default())
    }

    /// [`call`](Self::call), with a timeout, a token or a progress callback.
    pub fn call_with(&self, name: &str, arguments: &Value, options: &CallOptions) -> ToolResult {
        let Some(tool) = self.definition(name) else {
            let names: Vec<_> = self.definitions.iter().map(|tool| tool.name).collect();
            let message = format!("there is no tool {name:?}; the tools are {}", names.join(", "));
            return self.fit(Error::new(ErrorKind::NotFound, message).into());
        };
        let _span = tracing::debug_span!("tool", name = tool.name).entered();
        let token = self.engine.start_clock(options.timeout, options.cancel.as_ref());
        let call = Call { tools: self, options, token };
        let mut result = tool.run(arguments, &call);
        // The wider engine has no index, so a call that stays inside the roots goes without it.
        if !options.allow.is_empty()
            && result.as_ref().is_err_and(|it| it.kind() == ErrorKind::Denied)
        {
            result = self.allowing(&options.allow, &call.token).and_then(|wider| {
                tool.run(arguments, &Call { tools: &wider, options, token: call.token.clone() })
            });
        }
        let mut result = match result {
            Ok(result) => result,
            Err(error) => self.fit(self.without_real_root(error).into()),
        };
        if self.definitions[..FILE_TOOLS].iter().any(|tool| tool.name == name) {
            worktrees::add_note(&mut result, arguments, &call);
        }
        result
    }

    /// Starts [`call_with`](Self::call_with) on another thread. The future needs no particular
    /// runtime, and dropping it cancels the call.
    pub fn call_async(&self, name: &str, arguments: Value, options: CallOptions) -> PendingCall {
        let name = name.to_owned();
        let call =
            move |tools: &Self, options: &CallOptions| tools.call_with(&name, &arguments, options);
        PendingCall::start(self, options, call, ToolResult::from)
    }

    /// [`has_stamp`](crate::has_stamp), with a timeout or a token. A path outside the roots needs `allow` here too.
    pub fn has_stamp(
        &self,
        path: &Path,
        stamp: &str,
        options: &CallOptions,
    ) -> Result<bool, Error> {
        let token = self.engine.start_clock(options.timeout, options.cancel.as_ref());
        let path =
            path.to_str().map_or(path, |text| self.below_virtual_root(text, options).as_ref());
        crate::read::has_stamp_by(
            &self.allowing(&options.allow, &token)?.engine,
            path,
            stamp,
            &token,
        )
    }

    fn definition(&self, name: &str) -> Option<&'static Definition> {
        self.definitions.iter().find(|tool| tool.name == name)
    }

    fn budget(&self) -> Budget {
        self.settings.budget.unwrap_or_default()
    }
}

impl Call<'_> {
    fn report_progress(&self, progress: Progress<'_>) {
        if let Some(callback) = &self.options.progress {
            callback(progress);
        }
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
        debug
            .field("timeout", &self.timeout)
            .field("allow", &self.allow)
            .field("cancel", &self.cancel)
            .finish_non_exhaustive()
    }
}
