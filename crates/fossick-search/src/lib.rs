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

mod cache;
mod cancel;
mod documents;
mod door;
mod engine;
mod errand;
mod error;
#[cfg(any(all(test, target_os = "linux", not(feature = "portable")), fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod git;
mod glob;
mod globs;
mod grep;
mod limits;
mod lock;
mod memory;
mod needs;
mod page;
mod permits;
mod request;
mod result;
mod run;
mod seams;
mod sys;
#[cfg(test)]
mod tests;
mod text;
mod walk;

// `ignore` matches with it. It is a dependency of ours to set its lowest version.
use globset as _;

pub use cancel::CancelToken;
pub use engine::Engine;
pub use errand::FileContext;
pub use error::{Error, ErrorKind};
pub use glob::GlobStream;
pub use grep::GrepStream;
pub use memory::WorkContext;
pub use request::*;
pub use result::*;
