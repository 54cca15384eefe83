//! The native half of the Node package. What it shares with Python is in `fossick-bindings`.
//!
//! Options and results cross as JSON text, because V8 parses that faster than Node-API can build
//! objects. Each call is a `job` on a native thread, outside libuv's pool. The code in `js/` reads
//! the job's events and declares their types.

mod catalog;
mod engine;
mod error;
mod event;
mod job;
mod json;
mod tools;

pub use catalog::Catalog;
pub use engine::Engine;
pub use job::{Job, panic_in};
pub use tools::Tools;
