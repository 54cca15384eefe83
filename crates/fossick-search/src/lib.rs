//! grep and glob in process, on ripgrep's crates.
//!
//! Results come in one order whatever the threads do, every call has a deadline, and each answer
//! says what it left out. This crate is synchronous and has no C in it. The `fossick` crate adds
//! `read_file`, JSON tool calls and text for models.
//!
//! ```
//! use fossick_search::{Engine, Grep};
//!
//! let engine = Engine::new(env!("CARGO_MANIFEST_DIR"))?;
//! let found = engine.grep(&Grep { types: vec!["rust".into()], ..Grep::new(r"pub struct Engine\b") })?;
//! for file in &found.files {
//!     for line in file.lines() {
//!         println!("{}:{}:{}", file.path.display(), line.number, line.text());
//!     }
//! }
//! # assert!(!found.files.is_empty());
//! # Ok::<(), fossick_search::Error>(())
//! ```

// In layers: each of these imports only those above it. `tests/layers.rs` checks that.

mod lock;

mod limits;

mod cache;

mod error;

#[doc(hidden)]
pub mod form;

mod result;

mod sys;

mod exec;

mod request;

mod text;

mod pattern;

mod policy;

mod git;

mod store;

mod changes;

mod tree;

mod index;

mod select;

mod search;

mod api;

#[cfg(any(all(test, target_os = "linux", not(feature = "portable")), fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

#[cfg(test)]
mod tests;

#[doc(hidden)]
#[cfg(target_os = "linux")]
pub use api::IndexWatcher;
pub use api::{Engine, GlobStream, GrepStream, StoredIndex};
#[doc(hidden)]
pub use api::{ListOptions, NotCheckedOutSearch, OpenedPath, PathOpener, Threads};
pub use error::{Error, ErrorKind, Hint};
pub use exec::{CancelToken, WorkContext};
pub use fossick_outline::Definition;
pub use fossick_text::{FileSource, SourceReader};
#[doc(hidden)]
pub use limits::FILE_TYPES_PER_CALL;
#[doc(hidden)]
pub use pattern::{file_type_globs, file_type_named};
pub use policy::AGENT_IGNORE_FILES;
#[doc(hidden)]
pub use policy::without_quotes;
pub use request::*;
pub use result::*;
#[doc(hidden)]
pub use sys::identity_and_times;
