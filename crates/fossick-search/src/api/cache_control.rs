//! How a host fills, empties and limits the cache.

use std::time::Duration;

use super::Engine;
use super::engine::Shared;
use super::list::{Action, ListWork};
use super::page::Pager;
use crate::error::Error;
use crate::exec::{CancelToken, TICK};
use crate::result::End;
use crate::select::Scope;
use crate::sys::CAN_CACHE;

impl Engine {
    /// Fills the cache for the files that a search of the root would read, and waits for that, or
    /// for the timeout. After a timeout, the filling goes on. Files that changed in the last two
    /// seconds are not waited for.
    pub fn warm(
        &self,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
    ) -> Result<End, Error> {
        let _span = tracing::debug_span!("warm").entered();
        let (shared, stop) = (self.shared(), self.new_stop(timeout, cancel));
        if shared.workspace.tree.budget.is_on() {
            let workspace = shared.workspace.clone();
            let mut pager = Pager::start(self, stop.clone(), move |stop, context| {
                ListWork::set_up(&workspace, Scope::default(), Action::Index, stop, context)
            });
            // There are no items, so this waits for the end of the walk.
            pager.next_item()?;
            if pager.report().end != End::Complete {
                return Ok(pager.report().end);
            }
        }
        shared.workspace.indexer.drop_retired();
        while shared.workspace.indexer.is_busy() {
            if let Some(end) = stop.ending() {
                return Ok(end);
            }
            shared.pools.keep_running();
            std::thread::sleep(TICK);
        }
        Ok(End::Complete)
    }

    /// How much memory the cache holds.
    pub fn cache_bytes(&self) -> usize {
        self.shared().workspace.tree.budget.used()
    }

    /// Empties the cache. It fills again from use.
    pub fn clear_cache(&self) {
        let Shared { workspace, search, .. } = &**self.shared();
        workspace.indexer.clear();
        workspace.git_indexes.clear();
        workspace.rules.clear();
        search.documents.clear();
        search.outlines.clear();
    }

    /// Changes [`Config::cache_bytes`](crate::Config::cache_bytes); `0` turns the cache off. A cache over the limit is emptied.
    pub fn set_cache_limit(&self, bytes: usize) {
        let Shared { workspace, search, .. } = &**self.shared();
        let budget = &workspace.tree.budget;
        // A cache that was full has given up on some files. With more room, it starts again.
        let was_too_small = budget.is_full() && bytes > budget.limit();
        budget.set_limit(if CAN_CACHE { bytes } else { 0 });
        if budget.used() > bytes || was_too_small {
            workspace.indexer.clear();
        }
        search.documents.set_limit(bytes);
        search.outlines.set_limit(bytes);
    }
}
