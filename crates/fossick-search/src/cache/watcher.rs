//! Trading stats for inotify events.
//!
//! Each watched directory has a generation, which any event in it replaces. What was checked under
//! the current generation still holds; anything else is checked with a stat, as if unwatched. So
//! when in doubt, it is always right to renew every generation.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::door::Door;
use crate::lock::lock;
use crate::seams::Moment;
use crate::sys::{Change, DirHandle, Notifier};

/// No two are equal, in any directory.
pub(crate) type Generation = NonZeroU64;

/// How long the count of other programs' watches is believed.
const QUOTA_SHELF_LIFE: Duration = Duration::from_secs(30);
/// Past this many new names, one sweep of the tree is cheaper than a look at each.
const NEW_NAMES: usize = 256;

#[derive(Debug)]
pub(super) struct Watcher {
    notifier: Notifier,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    dirs: HashMap<i32, Watched>,
    latest: u64,
    /// How many watches may still be added, and when that was worked out.
    spare: Option<(usize, Instant)>,
}

#[derive(Debug)]
struct Watched {
    /// Zero once the watch has ended.
    generation: Arc<AtomicU64>,
    path: Arc<Path>,
    /// A directory that has moved can be in the cache under two paths, with one watch.
    holders: usize,
}

#[derive(Debug)]
pub(super) struct Watch {
    id: i32,
    generation: Arc<AtomicU64>,
    watcher: Arc<Watcher>,
}

impl Watch {
    pub(super) fn generation(&self) -> Option<Generation> {
        Generation::new(self.generation.load(SeqCst))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut state = lock(&self.watcher.state);
        let Some(watched) = state.dirs.get_mut(&self.id) else { return };
        watched.holders -= usize::from(Arc::ptr_eq(&watched.generation, &self.generation));
        if watched.holders == 0 {
            self.watcher.notifier.unwatch(self.id);
            state.forget(self.id);
        }
    }
}

impl State {
    fn renew(&mut self, id: i32) {
        self.latest += 1;
        self.dirs.get(&id).inspect(|watched| watched.generation.store(self.latest, SeqCst));
    }

    fn forget(&mut self, id: i32) {
        if let Some(watched) = self.dirs.remove(&id) {
            watched.generation.store(0, SeqCst);
            self.spare.iter_mut().for_each(|(spare, _)| *spare += 1);
        }
    }
}

impl Watcher {
    pub(super) fn new() -> Option<Arc<Self>> {
        Some(Arc::new(Self { notifier: Notifier::new().ok()?, state: Mutex::default() }))
    }

    /// `None` if the quota is spent.
    pub(super) fn watch(self: &Arc<Self>, dir: &DirHandle, path: &Arc<Path>) -> Option<Arc<Watch>> {
        let state = &mut *lock(&self.state);
        state.spare.take_if(|(_, counted)| counted.elapsed() > QUOTA_SHELF_LIFE);
        let (spare, _) =
            state.spare.get_or_insert_with(|| (Notifier::spare_watches(), Instant::now()));
        let id = spare.checked_sub(1).and_then(|_| self.notifier.watch(dir).ok())?;
        let watched = state.dirs.entry(id).or_insert_with(|| {
            *spare -= 1;
            Watched { generation: Arc::default(), path: path.clone(), holders: 0 }
        });
        (watched.path, watched.holders) = (path.clone(), watched.holders + 1);
        let watch = Watch { id, generation: watched.generation.clone(), watcher: self.clone() };
        state.renew(id);
        Some(Arc::new(watch))
    }

    /// Takes in every change that has finished. A call that comes meanwhile waits for this one.
    pub(super) fn catch_up(&self, door: &Door) {
        let mut state = lock(&self.state);
        let mut names = NewNames::default();
        let overflows = door.seams.at(Moment::Drain, Default::default).is_err();
        let drained = self.notifier.drain(|id, change| {
            if overflows {
                return;
            }
            match change {
                Change::Unwatched => state.forget(id),
                _ => state.renew(id),
            }
            names.note(id, change);
        });
        let is_complete = drained.is_ok() && !overflows;
        let is_only_name = |(id, name): &(i32, OsString)| {
            let dir = state.dirs.get(id).and_then(|it| door.open_dir(&it.path, false).ok());
            dir.and_then(|dir| dir.stat(name).ok()).is_some_and(|stamp| !stamp.has_other_names)
        };
        if !is_complete
            || names.is_doubtful
            || !names.moving.is_empty()
            || !names.present.iter().all(is_only_name)
        {
            let ids: Vec<_> = state.dirs.keys().copied().collect();
            ids.into_iter().for_each(|id| state.renew(id));
        }
    }
}

/// The names that have appeared since the last call. Any could be a hard link to a watched file,
/// whose own directory hears nothing of the link, or of a write through it.
#[derive(Default)]
struct NewNames {
    present: HashSet<(i32, OsString)>,
    /// The cookies of new names that have left one directory, and not yet arrived in another.
    moving: HashSet<u32>,
    /// The same for old names.
    moving_old: HashSet<u32>,
    /// A new name can no longer be checked.
    is_doubtful: bool,
}

impl NewNames {
    fn note(&mut self, id: i32, change: Change<'_>) {
        self.is_doubtful |= self.present.len() > NEW_NAMES;
        if self.is_doubtful {
            return;
        }
        self.is_doubtful = match change {
            Change::Created { is_dir: true, .. } | Change::MovedIn { is_dir: true, .. } => true,
            Change::Created { name, .. } => !self.present.insert((id, name.into())),
            Change::Removed { name } => self.present.contains(&(id, name.into())),
            Change::MovedOut { name, cookie } => {
                let is_new = self.present.remove(&(id, name.into()));
                !if is_new { &mut self.moving } else { &mut self.moving_old }.insert(cookie)
            }
            Change::MovedIn { name, cookie, .. } if self.moving_old.remove(&cookie) => {
                self.present.contains(&(id, name.into()))
            }
            Change::MovedIn { name, cookie, .. } => {
                self.moving.remove(&cookie);
                !self.present.insert((id, name.into()))
            }
            Change::Altered | Change::Unwatched => false,
        };
    }
}
