//! What an engine is doing, for a host's diagnostics.

use serde::Serialize;

/// An engine's state at one moment. See [`Engine::status`](crate::Engine::status).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Whether searches of the root can use the cache.
    pub cache: FeatureStatus,
    /// Whether they learn of changes from inotify.
    pub watch: FeatureStatus,
    /// Whether the index is kept between runs.
    pub stored_index: FeatureStatus,
    /// The memory that the cache holds.
    pub cache_bytes: usize,
    /// The most that it may hold.
    pub cache_limit: usize,
    /// How many files it knows the contents of.
    pub indexed_files: usize,
    /// Whether more files are being indexed in the background.
    pub is_indexing: bool,
    /// How many directories are watched.
    pub watched_dirs: usize,
    /// How many workers search at once.
    pub threads: usize,
    /// How many workers have been replaced because a read or a regex has not returned.
    pub stuck_threads: usize,
}

/// Whether a feature is really in use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FeatureStatus {
    /// Whether it is.
    pub is_on: bool,
    /// Why it is off, or why it covers only a part of the tree. It is for a person, and not stable.
    pub reason: Option<String>,
}

impl FeatureStatus {
    pub(crate) fn on() -> Self {
        Self { is_on: true, reason: None }
    }

    pub(crate) fn partly_on(reason: impl Into<String>) -> Self {
        Self { is_on: true, reason: Some(reason.into()) }
    }

    pub(crate) fn off(reason: impl Into<String>) -> Self {
        Self { is_on: false, reason: Some(reason.into()) }
    }
}
