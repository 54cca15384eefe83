//! Knowing that a file or a directory has not changed since it was recorded.
//!
//! There are two proofs. One is a stat that shows the same stamp, if that stamp was
//! [stable](crate::sys::Stamp::is_stable) when it was recorded. The other is a [watch](watcher) that
//! has had no event for it.

mod dir_changes;
mod hard_links;
mod watcher;

pub(crate) use dir_changes::{Checkpoint, Generation};
pub(crate) use hard_links::linked_inodes;
pub(crate) use watcher::{Watch, Watcher};
