//! The native half of the Python package, `fossick._native`. What it shares with Node is in
//! `fossick-bindings`.
//!
//! This crate never runs Python code. An interpreter that is exiting kills its other threads as
//! soon as they run some, which aborts the process if Rust frames are on their stacks. So each call
//! is a `job` on a native thread that knows nothing of Python, and the code in `python/fossick`
//! waits for its events.

mod catalog;
mod engine;
mod error;
mod job;
mod options;
mod process;
mod results;
mod tools;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::{
        catalog::Catalog,
        engine::Engine,
        job::{CancelToken, Job, panic_in},
        tools::Tools,
    };
}
