//! Working out whether an engine's cache and watcher are really on.

use super::Engine;
use super::engine::Shared;
use crate::result::{FeatureStatus, Status};
use crate::sys::CAN_CACHE;

impl Engine {
    /// Says whether the cache and the watcher are really on, and if not, why. It never blocks on
    /// the file system.
    ///
    /// ```
    /// use fossick_search::{Config, Engine};
    ///
    /// let status = Engine::with_config(Config { cache_bytes: 0, ..Config::new(".") })?.status();
    /// assert!(!status.cache.is_on);
    /// println!("no cache: {}", status.cache.reason.unwrap());
    /// # Ok::<(), fossick_search::Error>(())
    /// ```
    pub fn status(&self) -> Status {
        let shared = self.shared();
        let (tree, indexer) = (&shared.workspace.tree, &shared.workspace.indexer);
        let indexed_files = indexer.index.snapshot().file_count;
        let cache = cache_status(shared, indexed_files);
        Status {
            watch: watch_status(shared, &cache),
            cache,
            cache_bytes: tree.budget.used(),
            cache_limit: tree.budget.limit(),
            indexed_files,
            is_indexing: indexer.is_busy(),
            watched_dirs: tree.watcher.as_ref().map_or(0, |watcher| watcher.watched_dirs()),
            threads: self.threads(),
            stuck_threads: shared.pools.workers.stuck_count(),
        }
    }
}

fn cache_status(shared: &Shared, indexed_files: usize) -> FeatureStatus {
    let (budget, indexer) = (&shared.workspace.tree.budget, &shared.workspace.indexer);
    let cannot_write_back = "cannot write back mapped pages, as under gVisor or over tmpfs";
    if !CAN_CACHE {
        FeatureStatus::off("only Linux can show that a file has not changed")
    } else if !budget.is_on() {
        FeatureStatus::off("the cache's limit is 0")
    } else if !shared.root_has_reliable_stamps {
        FeatureStatus::off("the root is not on ext4, XFS, Btrfs, F2FS or overlayfs")
    } else if indexer.has_failed_write_back() && indexed_files == 0 {
        FeatureStatus::off(format!("the root's file system {cannot_write_back}"))
    } else if budget.is_full() {
        FeatureStatus::partly_on("the cache is full, so further files are not indexed")
    } else if indexer.has_failed_write_back() {
        FeatureStatus::partly_on(format!(
            "some files are on a file system that {cannot_write_back}"
        ))
    } else {
        FeatureStatus::on()
    }
}

fn watch_status(shared: &Shared, cache: &FeatureStatus) -> FeatureStatus {
    if let Some(error) = &shared.watch_error {
        return FeatureStatus::off(format!("inotify cannot be used: {error}"));
    }
    let Some(watcher) = &shared.workspace.tree.watcher else {
        return FeatureStatus::off("`watch` is not set");
    };
    if !cache.is_on {
        return FeatureStatus::off("it needs the cache, which is off");
    }
    match watcher.refusal() {
        None => FeatureStatus::on(),
        Some(refusal) if watcher.watched_dirs() == 0 => FeatureStatus::off(refusal),
        Some(refusal) => {
            FeatureStatus::partly_on(format!("some directories have no watch: {refusal}"))
        }
    }
}
