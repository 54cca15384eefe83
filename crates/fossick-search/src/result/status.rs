//! What an engine is doing, for a host's diagnostics.

use serde::Serialize;

/// An engine's state at one moment. See [`Engine::status`](crate::Engine::status).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Whether searches of the root can use the cached listings and the index.
    pub cache: FeatureStatus,
    /// Whether searches learn of changes from inotify.
    pub watch: FeatureStatus,
    /// Whether the index is kept between runs.
    pub stored_index: FeatureStatus,
    /// The memory that the cache holds, in bytes: all that the engine keeps between calls.
    pub cache_bytes: usize,
    /// The most memory that the cache may hold, in bytes.
    pub cache_limit: usize,
    /// How many files have their current text in the index.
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
    /// Whether the feature is in use, wholly or in part.
    pub is_on: bool,
    /// Why the feature is off, or why it covers only some files. The text is for a person, and may
    /// change between releases.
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
