//! What the Node and Python packages share. It names no field of a request or a result: those come
//! from the library's serde forms.
//!
//! A call takes three steps:
//!
//! 1. The package wraps what its caller passed in [`Options`], and a method of [`Engine`] or
//!    [`Tools`] turns them into a [`Call`].
//! 2. [`Call::start`] runs it on another thread, and gives the package a series of [`Event`]s.
//! 3. The package converts each event's data with [`write()`] and a [`Writer`] of its own.

mod call;
mod engine;
mod handle;
#[rustfmt::skip]
mod option_names;
mod options;
mod remote;
mod tools;
mod writer;

pub use call::{Call, Event, Item, Outcome, Running};
pub use engine::Engine;
pub use options::{Language, OptionError, Options, parse, push_node_name};
pub use remote::Answer;
pub use tools::{Progress, Settings, ToolResult, Tools};
pub use writer::{Container, Scalar, Writer, write};
