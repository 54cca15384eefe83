//! The native half of the Node package.
//!
//! Data crosses as JSON text, since V8 parses that faster than Node-API can build objects. Each call
//! runs as a `job` on a thread of its own, never in libuv's pool, and `js/` gives its events their
//! types.

mod catalog;
mod engine;
mod error;
mod job;
mod options;
mod results;
mod tools;

pub use catalog::Catalog;
pub use engine::Engine;
pub use job::{Job, panic_in};
pub use tools::Tools;
