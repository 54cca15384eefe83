//! Uses inotify events in place of a stat of each file.
//!
//! Each watched directory has a generation number, which any event in it replaces. What was checked
//! under the current generation still holds. Anything else is checked with a stat, as if it were
//! not watched. So when in doubt, it is always right to replace every generation.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::num::NonZeroU64;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::new_names::NewNames;
use crate::lock::lock;
use crate::policy::Policy;
use crate::sys::{Change, DirHandle, HookPoint, Notifier};

/// No number is ever used twice, in any directory.
pub(crate) type Generation = NonZeroU64;

/// How often the watches of other programs are counted again.
const QUOTA_RECOUNT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct Watcher {
    notifier: Notifier,
    state: Mutex<State>,
    /// How many watches this engine may hold, and when that was worked out. It has its own lock,
    /// because counting takes long, and must not delay a call that only reads events.
    quota: Mutex<Option<(usize, Instant)>>,
}

#[derive(Debug, Default)]
struct State {
    dirs: HashMap<i32, WatchedDir>,
    latest_generation: u64,
    /// Why the latest directory got no watch.
    refusal: Option<&'static str>,
}

#[derive(Debug)]
struct WatchedDir {
    /// Zero once the watch has ended.
    generation: Arc<AtomicU64>,
    path: Arc<Path>,
    /// A directory that has moved can be in the tree under two paths, with one watch.
    holders: usize,
}

/// Dropping the last one for a directory removes its watch.
#[derive(Debug)]
pub(crate) struct Watch {
    id: i32,
    generation: Arc<AtomicU64>,
    watcher: Arc<Watcher>,
}

impl Watch {
    /// `None` if the watch has ended.
    pub(crate) fn generation(&self) -> Option<Generation> {
        Generation::new(self.generation.load(SeqCst))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut state = lock(&self.watcher.state);
        let Some(dir) = state.dirs.get_mut(&self.id) else { return };
        // The kernel may have given the id to another directory since.
        if !Arc::ptr_eq(&dir.generation, &self.generation) {
            return;
        }
        dir.holders -= 1;
        if dir.holders == 0 {
            self.watcher.notifier.unwatch(self.id);
            state.remove(self.id);
        }
    }
}

impl State {
    fn invalidate(&mut self, id: i32) {
        if let Some(dir) = self.dirs.get(&id) {
            self.latest_generation += 1;
            dir.generation.store(self.latest_generation, SeqCst);
        }
    }

    fn invalidate_all(&mut self) {
        for dir in self.dirs.values() {
            self.latest_generation += 1;
            dir.generation.store(self.latest_generation, SeqCst);
        }
    }

    fn remove(&mut self, id: i32) {
        if let Some(dir) = self.dirs.remove(&id) {
            dir.generation.store(0, SeqCst);
        }
    }

    fn has_one_link(&self, policy: &Policy, id: i32, name: &OsStr) -> bool {
        let Some(dir) = self.dirs.get(&id) else { return false };
        let stamp = policy.open_dir(&dir.path, false).and_then(|handle| handle.stat(name));
        stamp.is_ok_and(|stamp| !stamp.has_other_names)
    }
}

impl Watcher {
    pub(crate) fn new() -> io::Result<Arc<Self>> {
        let notifier = Notifier::new()?;
        Ok(Arc::new(Self { notifier, state: Mutex::default(), quota: Mutex::default() }))
    }

    pub(crate) fn watched_dirs(&self) -> usize {
        lock(&self.state).dirs.len()
    }

    /// Why the latest directory that asked for a watch got none.
    pub(crate) fn refusal(&self) -> Option<&'static str> {
        lock(&self.state).refusal
    }

    /// `None` if the quota is spent, or the system refuses.
    pub(crate) fn watch(self: &Arc<Self>, dir: &DirHandle, path: &Arc<Path>) -> Option<Arc<Watch>> {
        let quota = self.quota();
        let mut state = lock(&self.state);
        if state.dirs.len() >= quota {
            state.refusal = Some("half of the user's inotify watches are in use");
            return None;
        }
        let Ok(id) = self.notifier.watch(dir) else {
            state.refusal = Some("the system refused a watch");
            return None;
        };
        state.refusal = None;
        let watched = state.dirs.entry(id).or_insert_with(|| WatchedDir {
            generation: Arc::default(),
            path: path.clone(),
            holders: 0,
        });
        watched.path = path.clone();
        watched.holders += 1;
        let watch = Watch { id, generation: watched.generation.clone(), watcher: self.clone() };
        state.invalidate(id);
        Some(Arc::new(watch))
    }

    /// Applies the event of every change that has finished. Another call waits for this one.
    pub(crate) fn read_events(&self, policy: &Policy) {
        let mut state = lock(&self.state);
        let mut new_names = NewNames::default();
        let test_loses_events = policy.hooks.at(HookPoint::ReadEvents, Default::default).is_err();
        let drained = self.notifier.drain(|id, change| {
            if test_loses_events {
                return;
            }
            match change {
                Change::Unwatched => state.remove(id),
                _ => state.invalidate(id),
            }
            new_names.note(id, change);
        });
        if drained.is_ok()
            && !test_loses_events
            && let Some(names) = new_names.finish()
            && names.iter().all(|(id, name)| state.has_one_link(policy, *id, name))
        {
            return;
        }
        state.invalidate_all();
    }

    fn quota(&self) -> usize {
        let mut quota = lock(&self.quota);
        if let Some((watches, counted)) = *quota
            && counted.elapsed() < QUOTA_RECOUNT
        {
            return watches;
        }
        let watches = self.watched_dirs() + Notifier::spare_watches();
        *quota = Some((watches, Instant::now()));
        watches
    }
}
