//! The promises under real strain. A wrong answer is an error; a figure is printed by its target.

mod dead_mount;
pub(crate) mod deadlines;
pub(crate) mod flood;
pub(crate) mod freshness;
pub(crate) mod gvisor;
pub(crate) mod index_watcher;
pub(crate) mod memory;
pub(crate) mod odd_trees;
pub(crate) mod reads;
pub(crate) mod scarcity;
pub(crate) mod sharing;
pub(crate) mod stored_index;
pub(crate) mod worst_cases;
mod worst_inputs;

use fossick_search::Grep;

fn within(path: impl Into<std::path::PathBuf>, pattern: &str) -> Grep {
    Grep { paths: vec![path.into()], ..Grep::new(pattern) }
}
