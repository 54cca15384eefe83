//! The native half of the Python package, `fossick._native`.
//!
//! It takes and gives only plain data, and never runs Python code: an interpreter that is exiting
//! kills its other threads where they stand, which aborts the process if Rust frames are below. So
//! each call runs as a `job` that knows nothing of Python, and `python/fossick` waits for its events
//! and gives them their types.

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
