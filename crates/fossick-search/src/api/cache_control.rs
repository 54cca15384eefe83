//! How a host fills, empties and limits the cache.

use std::time::{Duration, Instant};

use super::Engine;
use super::engine::Shared;
use super::list::{Action, ListWork};
use super::page::Pager;
use crate::cache::index_share;
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, Stop, TICK};
use crate::result::End;
use crate::select::{Scope, Workspace};
use crate::sys::CAN_CACHE;

impl Engine {
    /// Fills the cache for the files that a search of the root would read, and waits for that, or
    /// for the timeout. After a timeout, the filling goes on.
    ///
    /// With an [`index_dir`](crate::Config::index_dir), this also stores the index, and fails if it
    /// cannot. Without one, files that changed in the last two seconds are not waited for.
    pub fn warm(
        &self,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
    ) -> Result<End, Error> {
        let _span = tracing::debug_span!("warm").entered();
        let stop = self.new_stop(timeout, cancel.as_ref());
        let Workspace { tree, indexer, .. } = &*self.shared().workspace;
        let cannot_store = indexer.persistence.is_wanted() && !self.status().cache.is_on;
        if !tree.budget.is_on() || tree.is_read_only || cannot_store {
            return self.check_is_stored();
        }
        let _waiter = indexer.add_waiter();
        let mut indexed_before = indexer.index.file_count();
        let mut end = self.index_root(&stop)?;
        // Merges may have freed the room that some files lacked.
        while end == End::Complete
            && indexer.has_lacked_room()
            && indexer.index.file_count() > indexed_before
        {
            indexed_before = indexer.index.file_count();
            end = self.index_root(&stop)?;
        }
        if end != End::Complete || !indexer.persistence.is_wanted() {
            return Ok(end);
        }
        if let Some(retry) = indexer.last_retry() {
            end = self.wait_while(&stop, || Instant::now() < retry);
            if end == End::Complete {
                end = self.index_root(&stop)?;
            }
        }
        if end == End::Complete && self.status().stored_index.is_on {
            indexer.request_full_save();
            end = self.wait_while(&stop, || indexer.is_busy());
        }
        if end == End::Complete { self.check_is_stored() } else { Ok(end) }
    }

    /// Queues each file under the root that needs indexing, and waits for the indexer.
    fn index_root(&self, stop: &Stop) -> Result<End, Error> {
        let indexer = &self.shared().workspace.indexer;
        // A file that is being read cannot be asked for, though that read may be of an old version.
        let end = self.wait_while(stop, || indexer.is_busy());
        if end != End::Complete {
            return Ok(end);
        }
        let end = self.queue_files(Action::Build, stop)?;
        if end != End::Complete {
            return Ok(end);
        }
        indexer.refresh(false);
        Ok(self.wait_while(stop, || indexer.is_busy()))
    }

    /// Walks the root, with an `action` that queues each file that needs indexing.
    pub(super) fn queue_files(&self, action: Action, stop: &Stop) -> Result<End, Error> {
        let workspace = self.shared().workspace.clone();
        let is_stored = workspace.indexer.persistence.is_wanted();
        let scope = if is_stored { Scope::without_secrets() } else { Scope::default() };
        let mut pager = Pager::start(self, stop.for_part(), move |stop, context| {
            ListWork::set_up(&workspace, scope, action, stop, context)
        });
        // There are no items, so this waits for the end of the walk.
        pager.next_item()?;
        Ok(pager.report().end)
    }

    fn wait_while(&self, stop: &Stop, is_unfinished: impl Fn() -> bool) -> End {
        while is_unfinished() {
            if let Some(end) = stop.ending() {
                return end;
            }
            self.shared().pools.keep_running();
            std::thread::sleep(TICK);
        }
        End::Complete
    }

    fn check_is_stored(&self) -> Result<End, Error> {
        let Workspace { tree, indexer, .. } = &*self.shared().workspace;
        if indexer.persistence.is_wanted()
            && !tree.is_read_only
            && let Some(reason) = self.status().stored_index.reason
        {
            let message = format!("the index cannot be stored: {reason}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(End::Complete)
    }

    /// How much memory the cache holds, in bytes. The cache is all that the engine keeps between calls:
    /// listings, the index, ignore files, git's configuration and indexes, documents' text and outlines.
    pub fn cache_bytes(&self) -> usize {
        self.shared().cache.used()
    }

    /// The part of [`cache_bytes`](Self::cache_bytes) that the tree and the index hold.
    #[cfg(all(test, target_os = "linux", not(feature = "portable")))]
    pub(crate) fn index_bytes(&self) -> usize {
        self.shared().cache.index_bytes()
    }

    /// Empties the cache, but for a stored index. The cache fills again from use.
    pub fn clear_cache(&self) {
        self.shared().workspace.indexer.clear();
        self.shared().cache.clear_keyed();
    }

    /// Changes [`Config::cache_bytes`](crate::Config::cache_bytes); `0` turns the cache off. If the
    /// listings and the index no longer fit in their part of the limit, they are dropped.
    pub fn set_cache_limit(&self, bytes: usize) {
        let Shared { workspace, cache, .. } = &**self.shared();
        let Workspace { tree, indexer, .. } = &**workspace;
        let old_share = tree.budget.limit();
        let share = if CAN_CACHE || tree.trusts_stamps { index_share(bytes) } else { 0 };
        tree.budget.set_limit(share);
        // An index that was too small has given up on some files. With more room, it starts again.
        let was_too_small = share > old_share && (old_share == 0 || indexer.has_lacked_room());
        if tree.budget.used() > share || was_too_small {
            indexer.clear();
        }
        cache.set_limit(bytes);
    }
}
