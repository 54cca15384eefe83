//! The skip cache: each directory's listing, and for each file a filter that can rule it out.
//!
//! It holds no text. Nothing in it is used unless a stat made during the call, or a watch, shows
//! that it still holds, and nothing is recorded of what changed too lately for a stamp to be sure.

mod filler;
mod filter;
mod record;
mod watcher;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::Config;
use crate::cancel::Stop;
use crate::door::Door;
use crate::engine::Parts;
use crate::limits::SETTLING_TIME;
use crate::lock::lock;
use crate::seams::Moment;
use crate::sys::{CAN_CACHE, DirHandle, FileSystem, Kind, Listing, Stamp, to_nanos};
pub(crate) use filler::Warmer;
#[cfg(any(all(test, target_os = "linux", not(feature = "portable")), fuzzing))]
pub(crate) use filter::FilterBuilder;
pub(crate) use filter::Probe;
pub(crate) use record::{Content, Known, Seen};
use record::{Record, Slot};
pub(crate) use watcher::Generation;
use watcher::Watcher;

pub(crate) struct Cache {
    records: Mutex<HashMap<OsString, Arc<Record>>>,
    bytes: AtomicUsize,
    limit: AtomicUsize,
    watcher: Option<Arc<Watcher>>,
    wishes: Mutex<filler::Wishes>,
}

/// A directory that is open, with its entries.
pub(crate) struct Opened {
    pub(crate) handle: DirHandle,
    pub(crate) listing: Arc<Listing>,
    pub(crate) seen: Option<Seen>,
    pub(crate) is_local: bool,
}

impl Opened {
    fn cached(
        handle: DirHandle,
        record: Arc<Record>,
        generation: Option<Generation>,
        parent: Option<Generation>,
    ) -> Self {
        generation.zip(parent).inspect(|checked| *lock(&record.checked) = Some(*checked));
        Self {
            handle,
            listing: record.listing.clone(),
            seen: Some(Seen { record, generation }),
            is_local: true,
        }
    }
}

fn is_settled(door: &Door, stamp: &Stamp) -> bool {
    to_nanos(door.seams.now() - SETTLING_TIME) > stamp.changed
}

impl Cache {
    pub(crate) fn new(config: &Config) -> Self {
        let cache = Self {
            records: Mutex::default(),
            bytes: AtomicUsize::new(0),
            limit: AtomicUsize::new(0),
            watcher: config.watch.then(Watcher::new).flatten(),
            wishes: Mutex::default(),
        };
        cache.set_limit(config.cache_bytes);
        cache
    }

    pub(crate) fn is_on(&self) -> bool {
        self.limit.load(Relaxed) > 0
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// A cache that was full has given up on some files, so it starts again.
    pub(crate) fn set_limit(&self, bytes: usize) {
        let was_full = self.is_full();
        let before = self.limit.swap(if CAN_CACHE { bytes } else { 0 }, Relaxed);
        if self.bytes() > bytes || (was_full && bytes > before) {
            self.clear();
        }
    }

    /// Makes the cache take nothing more. Its memory goes with the last worker.
    pub(crate) fn close(&self) {
        self.limit.store(0, Relaxed);
    }

    pub(crate) fn clear(&self) {
        lock(&self.wishes).clear();
        let mut records = lock(&self.records);
        let _freed_after_unlocking = std::mem::take(&mut *records);
        self.bytes.store(0, Relaxed);
        drop(records);
    }

    /// Call before each walk.
    pub(crate) fn catch_up(&self, door: &Door) {
        self.watcher.as_ref().inspect(|watcher| watcher.catch_up(door));
    }

    /// The record of a directory that watches show to be as it was, and where it was.
    #[inline]
    pub(crate) fn unchanged(&self, path: &Path, parent: Option<Generation>) -> Option<Seen> {
        let parent = parent?;
        let record = self.get(path)?;
        let generation = record.watch.as_ref()?.generation()?;
        let is_unchanged = *lock(&record.checked) == Some((generation, parent));
        is_unchanged.then_some(Seen { record, generation: Some(generation) })
    }

    /// Opens and lists a directory, from its record if its stamp allows.
    ///
    /// The watch comes first, then its generation, then the stamp, then the listing: a change at
    /// any point spoils what came before it, and shows in what comes after.
    pub(crate) fn open(
        &self,
        door: &Door,
        path: &Path,
        parent: Option<Generation>,
        stop: &Stop,
    ) -> io::Result<Opened> {
        let stamp_of = |dir: &DirHandle| dir.stamp().map(|stamp| door.seams.stamp(stamp));
        let old = self.is_on().then(|| self.get(path)).flatten();
        let mut watch = old.as_ref().and_then(|old| old.watch.clone());
        let mut generation = watch.as_ref().and_then(|watch| watch.generation());
        if let Some(old) = old.as_ref().filter(|old| old.is_settled) {
            let handle = door.open_dir(path, false)?;
            if stamp_of(&handle)? == old.stamp {
                return Ok(Opened::cached(handle, old.clone(), generation, parent));
            }
        }
        let handle = door.open_dir(path, true)?;
        let list = || {
            door.seams.at(Moment::ListDir, || path.to_owned())?;
            handle.list(&|| stop.is_set()).map(Arc::new)
        };
        let FileSystem { is_local, has_true_stamps } = handle.file_system();
        if !self.is_on() || !has_true_stamps || (old.is_none() && self.is_full()) {
            return Ok(Opened { listing: list()?, handle, seen: None, is_local });
        }
        let path: Arc<Path> = path.into();
        if let Some(watcher) = &self.watcher {
            let stamp = stamp_of(&handle)?;
            if generation.is_none()
                || old.as_ref().is_none_or(|old| !old.stamp.is_same_inode(stamp))
            {
                watch = watcher.watch(&handle, &path);
                generation = watch.as_ref().and_then(|watch| watch.generation());
            }
        }
        let stamp = stamp_of(&handle)?;
        let (stamp, listing) = ((stamp, is_settled(door, &stamp)), list()?);
        if old.is_some() || self.has_room(Record::bare_bytes(&path, &listing)) {
            let slots = match &old {
                Some(old) => old.slots_for(&listing),
                None => (0..listing.len()).map(|_| Slot::default()).collect(),
            };
            old.as_ref().inspect(|old| self.forget_departed(old, &listing));
            let record = Arc::new(Record::new(path, stamp, listing.clone(), slots, watch));
            // If the filler has replaced the old one meanwhile, the next call will try again.
            if self.replace(old.as_ref(), &record) {
                return Ok(Opened::cached(handle, record, generation, parent));
            }
        }
        Ok(Opened { handle, listing, seen: None, is_local })
    }

    /// Asks the filler to learn a file.
    #[inline]
    pub(crate) fn wish(&self, parts: &Arc<Parts>, seen: &Seen, index: usize) {
        let record = &seen.record;
        if record.listing.kind(index) == Kind::File && !self.is_full() {
            record.slots[index].is_wanted.store(true, Relaxed);
            if !record.is_queued.load(Relaxed) && !record.is_queued.swap(true, Relaxed) {
                filler::enqueue(parts, record.path.clone());
            }
        }
    }

    fn get(&self, path: &Path) -> Option<Arc<Record>> {
        lock(&self.records).get(path.as_os_str()).cloned()
    }

    fn has_room(&self, bytes: usize) -> bool {
        self.bytes().saturating_add(bytes) <= self.limit.load(Relaxed)
    }

    /// Nearly at the limit. The rest is for what is already there to change in.
    fn is_full(&self) -> bool {
        !self.has_room(1 + self.limit.load(Relaxed) / 64)
    }

    /// Puts `new` in the place of `old`, if that is still there and the limit allows.
    fn replace(&self, old: Option<&Arc<Record>>, new: &Arc<Record>) -> bool {
        let mut records = lock(&self.records);
        let key = new.path.as_os_str();
        let freed = old.map_or(0, |old| old.bytes);
        let is_current = records.get(key).map(Arc::as_ptr) == old.map(Arc::as_ptr);
        let fits = is_current && self.has_room(new.bytes.saturating_sub(freed));
        if fits {
            self.bytes.store(self.bytes() + new.bytes - freed, Relaxed);
            records.insert(key.to_owned(), new.clone());
        }
        fits
    }

    /// Drops the records of the directories that were in `old` and are not in `listing`.
    fn forget_departed(&self, old: &Record, listing: &Listing) {
        let subdirs = |record: &Record| {
            let indices =
                (0..record.listing.len()).filter(|&at| record.listing.kind(at) == Kind::Dir);
            indices.map(|at| record.path.join(record.listing.name(at))).collect::<Vec<_>>()
        };
        let mut departed = subdirs(old);
        departed.retain(|path| {
            let index = path.file_name().and_then(|name| listing.find(name));
            index.is_none_or(|index| listing.kind(index) != Kind::Dir)
        });
        while let Some(path) = departed.pop() {
            let mut records = lock(&self.records);
            let Some(record) = records.remove(path.as_os_str()) else { continue };
            self.bytes.fetch_sub(record.bytes, Relaxed);
            drop(records);
            departed.extend(subdirs(&record));
        }
    }
}
