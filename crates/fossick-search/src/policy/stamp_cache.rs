//! Keeps a small value for each of a few paths, for as long as the path's stamp stays the same.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Mutex;

use super::Policy;
use crate::lock::lock;
use crate::sys::Stamp;

/// More than the directories in which an agent starts its searches.
const MAX_PATHS: usize = 256;

#[derive(Default)]
pub(super) struct StampCache<T>(Mutex<HashMap<OsString, (Stamp, T)>>);

impl<T: Clone> StampCache<T> {
    pub(super) fn get(&self, path: &Path, policy: &Policy) -> Option<T> {
        let (stamp, value) = lock(&self.0).get(path.as_os_str())?.clone();
        if policy.has_stamp(path, &stamp) { Some(value) } else { None }
    }

    /// `stamp` was taken before `value` was read, and any change since then must have moved it.
    pub(super) fn insert(&self, path: &Path, stamp: Stamp, value: T) {
        let mut kept = lock(&self.0);
        if kept.len() == MAX_PATHS {
            kept.clear();
        }
        kept.insert(path.into(), (stamp, value));
    }

    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }
}
