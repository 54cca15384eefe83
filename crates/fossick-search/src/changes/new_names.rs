//! Follows the names that have appeared since the last call.
//!
//! A new name could be a hard link to a watched file. That file's own directory gets no event for
//! the link, nor for a write through it. So each new name must be checked for other links. If one
//! can no longer be checked, no watch can be trusted for this call.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};

use crate::sys::Change;

/// Past this many new names, one stat of every file is cheaper than a look at each name.
const MAX_NAMES: usize = 256;

#[derive(Default)]
pub(super) struct NewNames {
    /// Each with the watch of its directory.
    names: HashSet<(i32, OsString)>,
    /// The cookies of renames whose first event has been seen, and not yet the second.
    new_names_in_transit: HashSet<u32>,
    old_names_in_transit: HashSet<u32>,
    has_lost_track: bool,
}

impl NewNames {
    pub(super) fn note(&mut self, watch: i32, change: Change<'_>) {
        if self.has_lost_track {
            return;
        }
        match change {
            // No event tells what is in it.
            Change::Created { is_dir: true, .. } | Change::MovedIn { is_dir: true, .. } => {
                self.has_lost_track = true;
            }
            Change::Created { name, .. } => self.add(watch, name),
            Change::Removed { name } => self.note_removal(watch, name),
            Change::MovedOut { name, cookie } => {
                if self.names.remove(&(watch, name.into())) {
                    self.new_names_in_transit.insert(cookie);
                } else {
                    self.old_names_in_transit.insert(cookie);
                }
            }
            Change::MovedIn { name, cookie, .. } => {
                // A rename replaces whatever had the name.
                self.note_removal(watch, name);
                if !self.old_names_in_transit.remove(&cookie) {
                    self.new_names_in_transit.remove(&cookie);
                    self.add(watch, name);
                }
            }
            Change::Altered | Change::Unwatched => {}
        }
    }

    /// The names to check, or `None` if some can no longer be checked.
    pub(super) fn finish(self) -> Option<HashSet<(i32, OsString)>> {
        if self.has_lost_track || !self.new_names_in_transit.is_empty() {
            return None;
        }
        Some(self.names)
    }

    fn add(&mut self, watch: i32, name: &OsStr) {
        let is_new = self.names.insert((watch, name.into()));
        if !is_new || self.names.len() > MAX_NAMES {
            self.has_lost_track = true;
        }
    }

    fn note_removal(&mut self, watch: i32, name: &OsStr) {
        if self.names.contains(&(watch, name.into())) {
            self.has_lost_track = true;
        }
    }
}
