//! The engine, and its calls: each puts the stages together, and pages what they find.
//!
//! To follow a search from start to end, begin at [`pipeline`].

mod cache_control;
mod directory;
mod engine;
mod file_count;
mod glob_stream;
mod grep_stream;
#[cfg(target_os = "linux")]
mod index_watcher;
mod job;
mod list;
mod open;
mod outside;
mod page;
mod pipeline;
mod sorted_files;
mod sorter;
mod status;
mod stored_index;
mod tasks;
mod unsearched;
mod worktrees;

pub use directory::ListOptions;
pub use engine::Engine;
pub use glob_stream::GlobStream;
pub use grep_stream::GrepStream;
#[cfg(target_os = "linux")]
pub use index_watcher::IndexWatcher;
pub use job::Threads;
pub use open::{OpenedPath, PathOpener};
pub use stored_index::StoredIndex;
pub use unsearched::NotCheckedOutSearch;
