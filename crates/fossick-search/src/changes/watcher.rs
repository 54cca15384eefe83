//! Holds the inotify watches, and turns their events into [changes](super::dir_changes).

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io;
use std::ops::Bound;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::dir_changes::{Checkpoint, DirChanges, Generation};
use crate::lock::lock;
use crate::sys::{Change, DirHandle, HookPoint, Notifier, TestHooks};

/// How often other programs' inotify watches are counted again, to learn how many this engine may
/// hold.
const QUOTA_RECOUNT: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub(crate) struct Watcher {
    notifier: Notifier,
    state: Mutex<State>,
    /// How many watches this engine may hold, and when that was worked out. The lock is apart from
    /// `state`, because counting is slow, and must not delay a call that only reads events.
    quota: Mutex<Option<(usize, Instant)>>,
}

#[derive(Debug, Default)]
struct State {
    /// The watched directories, by the kernel's id for the watch. One id has several if its
    /// directory has moved, or is mounted twice.
    by_id: HashMap<i32, Vec<Arc<DirChanges>>>,
    /// The newest watch of each path. The map is sorted, so that all the paths below a directory
    /// are in one range.
    by_path: BTreeMap<OsString, Arc<DirChanges>>,
    generation: Generation,
    /// Why the latest request for a watch was refused, if it was.
    refusal: Option<&'static str>,
}

/// The entries that a batch of inotify events says were added or altered, each as its directory and
/// its name.
#[derive(Default)]
pub(crate) struct EventNames {
    pub(crate) added: HashSet<(Arc<Path>, OsString)>,
    pub(crate) altered: HashSet<(Arc<Path>, OsString)>,
}

/// The inotify watch of one directory, under one path. Dropping this value ends the watch.
#[derive(Debug)]
pub(crate) struct Watch {
    id: i32,
    changes: Arc<DirChanges>,
    watcher: Arc<Watcher>,
}

impl Watch {
    /// Takes a checkpoint of the watched directory as it is now. `None` if the watch has ended.
    pub(crate) fn checkpoint(&self) -> Option<Checkpoint> {
        self.changes.checkpoint()
    }

    /// Records that any entry of the watched directory may have changed.
    pub(crate) fn invalidate(&self) {
        let mut state = lock(&self.watcher.state);
        self.changes.invalidate(state.next_generation());
        state.note_in_ancestors(&self.changes.path);
    }

    /// Records a change to the entry `name` that raised no inotify event here, such as a write
    /// through a hard link.
    pub(crate) fn note_change(&self, name: &OsStr) {
        let mut state = lock(&self.watcher.state);
        let now = state.next_generation();
        self.changes.note_entry(name, false, now);
        state.note_in_ancestors(&self.changes.path);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut state = lock(&self.watcher.state);
        state.end(&self.changes);
        let Some(holders) = state.by_id.get_mut(&self.id) else { return };
        holders.retain(|holder| !Arc::ptr_eq(holder, &self.changes));
        if holders.is_empty() {
            state.by_id.remove(&self.id);
            self.watcher.notifier.unwatch(self.id);
        }
    }
}

impl State {
    fn next_generation(&mut self) -> Generation {
        self.generation += 1;
        self.generation
    }

    /// Records that the subtree of `path` has just changed, and so that of each watched directory
    /// above it.
    fn note_in_ancestors(&self, path: &Path) {
        for dir in path.ancestors().filter_map(|ancestor| self.by_path.get(ancestor.as_os_str())) {
            dir.note_in_subtree(self.generation);
        }
    }

    /// Marks every watched directory at or below `path` as wholly changed.
    fn invalidate_below(&mut self, path: &Path) {
        let now = self.next_generation();
        let start = path.as_os_str();
        let later = self.by_path.range::<OsStr, _>((Bound::Included(start), Bound::Unbounded));
        for (other, dir) in later {
            if !other.as_encoded_bytes().starts_with(start.as_encoded_bytes()) {
                break;
            }
            if dir.path.starts_with(path) {
                dir.invalidate(now);
            }
        }
    }

    fn end(&mut self, dir: &Arc<DirChanges>) {
        dir.end(self.next_generation());
        if self.by_path.get(dir.path.as_os_str()).is_some_and(|newest| Arc::ptr_eq(newest, dir)) {
            self.by_path.remove(dir.path.as_os_str());
            self.note_in_ancestors(&dir.path);
        }
    }

    fn apply(&mut self, dir: &Arc<DirChanges>, change: Change<'_>) {
        let now = self.next_generation();
        match change {
            Change::Added(name) | Change::Removed(name) => dir.note_entry(name, true, now),
            Change::Altered(name) => dir.note_entry(name, false, now),
            Change::DirAltered => dir.invalidate(now),
            // All that is below a moved directory moves too, with no event of its own.
            Change::DirMoved => self.invalidate_below(&dir.path),
            Change::Unwatched => self.end(dir),
        }
    }
}

impl Watcher {
    pub(crate) fn new() -> io::Result<Arc<Self>> {
        let notifier = Notifier::new()?;
        Ok(Arc::new(Self { notifier, state: Mutex::default(), quota: Mutex::default() }))
    }

    pub(crate) fn watched_dirs(&self) -> usize {
        lock(&self.state).by_id.len()
    }

    /// Why the latest request for a watch was refused, if it was.
    pub(crate) fn refusal(&self) -> Option<&'static str> {
        lock(&self.state).refusal
    }

    /// The generation of the latest change in any watched directory.
    pub(crate) fn generation(&self) -> Generation {
        lock(&self.state).generation
    }

    /// Starts to watch `dir`, and ends any earlier watch of its `path`. `None` if this engine holds
    /// all the watches that it may, or the system refuses.
    pub(crate) fn watch(self: &Arc<Self>, dir: &DirHandle, path: &Arc<Path>) -> Option<Arc<Watch>> {
        let quota = self.quota();
        let mut state = lock(&self.state);
        if state.by_id.len() >= quota {
            state.refusal = Some("half of the user's inotify watches are in use");
            return None;
        }
        let Ok(id) = self.notifier.watch(dir) else {
            state.refusal = Some("the system refused a watch");
            return None;
        };
        state.refusal = None;
        let (changes, now) = (Arc::new(DirChanges::new(path.clone())), state.next_generation());
        changes.invalidate(now);
        state.by_id.entry(id).or_default().push(changes.clone());
        if let Some(earlier) = state.by_path.insert(path.as_os_str().into(), changes.clone()) {
            earlier.end(now);
        }
        state.note_in_ancestors(path);
        Some(Arc::new(Watch { id, changes, watcher: self.clone() }))
    }

    /// Reads the queued inotify events, marks what they name as changed, and returns those names.
    /// If events were lost, everything is marked.
    pub(crate) fn read_events(&self, hooks: &TestHooks) -> EventNames {
        let mut state = lock(&self.state);
        let (mut names, mut changed_dirs) = (EventNames::default(), HashMap::new());
        let test_loses_events = hooks.at(HookPoint::ReadEvents, Default::default).is_err();
        let drained = self.notifier.drain(|id, change| {
            if test_loses_events {
                return;
            }
            for dir in state.by_id.get(&id).cloned().unwrap_or_default() {
                state.apply(&dir, change);
                match change {
                    Change::Added(name) => names.added.insert((dir.path.clone(), name.into())),
                    Change::Altered(name) => names.altered.insert((dir.path.clone(), name.into())),
                    _ => false,
                };
                changed_dirs.insert(Arc::as_ptr(&dir), dir.path.clone());
            }
        });
        if drained.is_err() || test_loses_events {
            state.invalidate_below(Path::new(""));
            return EventNames::default();
        }
        for path in changed_dirs.values() {
            state.note_in_ancestors(path);
        }
        names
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
