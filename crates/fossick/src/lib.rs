//! A coding agent's search and read tools, in process: `grep`, `glob`, `read_file` and
//! `search_tool`.
//!
//! [`Tools`] is for a model: it gives out definitions, takes JSON arguments and answers in text.
//! [`Engine`] and [`read_file`] are the same tools, typed, for your own code.
//!
//! ```
//! use fossick::{Engine, Format, Tools};
//! use serde_json::json;
//!
//! let tools = Tools::new(Engine::new(env!("CARGO_MANIFEST_DIR"))?);
//! let for_the_model = tools.definitions(Format::Anthropic);
//! let call = json!({"type": "tool_use", "id": "1", "name": "glob", "input": {"pattern": "lib.rs"}});
//! let messages = tools.respond(Format::Anthropic, &json!({"content": [call]}))?;
//! assert_eq!(messages[0]["content"][0]["content"][0]["text"], "src/lib.rs");
//! # Ok::<(), fossick::Error>(())
//! ```

mod advice;
#[doc(hidden)]
pub mod background;
mod budget;
mod catalog;
mod documents;
mod path_role;
mod read;
#[doc(hidden)]
pub mod remote;
mod text;
mod tools;

pub use advice::with_advice;
pub use budget::Budget;
pub use catalog::{
    Catalog, CatalogTool, ResolveError, ToolHit, ToolSearch, ToolSpec, UnavailableServer,
};
pub use documents::{ALL_DOCUMENTS, SELECTED_DOCUMENTS};
pub use fossick_read::{Kind as FileKind, Region, Section, SectionKind};
pub use fossick_search::*;
pub use read::{
    EngineExt, FileContent, FileInfo, FileLine, Image, LineEnding, OutlineEntry, ReadFile,
    ReadFormat, has_stamp, has_stamp_by, outline, outline_with_gaps, read_file,
    read_file_streaming,
};
pub use text::escape;
pub use tools::{
    CallOptions, Data, Format, PendingCall, Progress, ToolCall, ToolResult, ToolSettings, Tools,
};

/// The examples in the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
