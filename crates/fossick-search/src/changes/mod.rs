//! Knowing that a file or a directory has not changed since it was recorded.
//!
//! There are two proofs. One is a stat that shows the same stamp, if that stamp was
//! [stable](is_stable) when it was recorded. The other is a [watch](watcher) that has had no event
//! for it.

mod dir_changes;
mod hard_links;
mod watcher;

use crate::limits::RACY_WINDOW;
use crate::sys::{Stamp, TestHooks, to_nanos};
pub(crate) use dir_changes::{Checkpoint, Generation};
pub(crate) use hard_links::linked_inodes;
pub(crate) use watcher::{Watch, Watcher};

/// Whether `stamp` is old enough that any further change must alter it.
pub(crate) fn is_stable(stamp: &Stamp, hooks: &TestHooks) -> bool {
    stamp.changed < to_nanos(hooks.now() - RACY_WINDOW)
}
