//! Working out whether an engine's cache and watcher are really on.

use super::Engine;
use super::engine::Shared;
use crate::result::{FeatureStatus, Status};
use crate::select::Workspace;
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
        let indexed_files = indexer.index.file_count();
        let cache = cache_status(shared, indexed_files);
        Status {
            watch: watch_status(shared, &cache),
            stored_index: stored_index_status(shared, &cache),
            cache,
            cache_bytes: shared.cache.used(),
            cache_limit: shared.cache.limit(),
            indexed_files,
            is_indexing: indexer.is_busy(),
            watched_dirs: tree.watcher.as_ref().map_or(0, |watcher| watcher.watched_dirs()),
            threads: self.threads(),
            stuck_threads: shared.pools.workers.stuck_count(),
        }
    }
}

fn cache_status(shared: &Shared, indexed_files: usize) -> FeatureStatus {
    let Workspace { policy, tree, indexer, .. } = &*shared.workspace;
    let (budget, file_system) = (&tree.budget, policy.root_file_system);
    let cannot_write_back = "cannot write back mapped pages, as under gVisor or over tmpfs, and `trust_stamps` is not set";
    if !file_system.is_local {
        FeatureStatus::off("the root is not on a local file system whose stamps can be used")
    } else if !CAN_CACHE && !tree.trusts_stamps {
        FeatureStatus::off("only Linux has exact stamps, and `trust_stamps` is not set")
    } else if !file_system.has_exact_stamps && !tree.trusts_stamps {
        FeatureStatus::off(
            "the root is not on ext4, XFS, Btrfs, F2FS or overlayfs, and `trust_stamps` is not set",
        )
    } else if tree.is_read_only && indexer.persistence.store().is_none() {
        FeatureStatus::off("`update_cache` is off, and no stored index is in use")
    } else if !budget.is_on() {
        FeatureStatus::off("the cache's limit is 0")
    } else if indexer.has_failed_write_back() && indexed_files == 0 {
        FeatureStatus::off(format!("the root's file system {cannot_write_back}"))
    } else if budget.is_full() || indexer.has_lacked_room() {
        FeatureStatus::partly_on("the cache is full or has been, so some files are not indexed")
    } else if indexer.has_failed_write_back() {
        FeatureStatus::partly_on(format!(
            "some files are on a file system that {cannot_write_back}"
        ))
    } else {
        FeatureStatus::on()
    }
}

fn stored_index_status(shared: &Shared, cache: &FeatureStatus) -> FeatureStatus {
    let persistence = &shared.workspace.indexer.persistence;
    if !persistence.is_wanted() {
        return FeatureStatus::off("`index_dir` is not set");
    }
    if !cache.is_on {
        return cache.clone();
    }
    match (persistence.store(), persistence.failure()) {
        (Some(_), None) => FeatureStatus::on(),
        (Some(_), Some(failure)) => FeatureStatus::partly_on(failure),
        (None, Some(failure)) => FeatureStatus::off(failure),
        (None, None) => FeatureStatus::off("no call has needed it yet"),
    }
}

fn watch_status(shared: &Shared, cache: &FeatureStatus) -> FeatureStatus {
    if let Some(error) = &shared.watch_error {
        return FeatureStatus::off(format!("inotify cannot be used: {error}"));
    }
    let Some(watcher) = &shared.workspace.tree.watcher else {
        return FeatureStatus::off("`watch` is not set, or `update_cache` is off");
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
