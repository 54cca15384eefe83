//! The one thread that builds filters. It starts when a call wishes for one, keeps out of the way
//! of calls, and ends when there is nothing left to learn.

use std::collections::{HashSet, VecDeque};
use std::convert::Infallible;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use fossick_text::{Encoding, is_binary};

use super::filter::FilterBuilder;
use super::record::{Content, Known, Record, Slot};
use super::{Cache, is_settled};
use crate::cancel::{Halt, Stop};
use crate::door::read_rules_text;
use crate::engine::Parts;
use crate::globs::Rules;
use crate::limits::{IGNORE_RULES, SETTLING_TIME, TEXT_BYTES};
use crate::lock::lock;
use crate::run::{TICK, Turn};
use crate::seams::Moment;
use crate::sys::{DirHandle, settle};
use crate::text::{Advance, Text};
use crate::walk::{File, IGNORE_FILE_NAMES, Pause, Visitor};

/// While calls are being served, the filler rests this long after each `BURST` of work.
const REST: Duration = Duration::from_millis(10);
const BURST: Duration = Duration::from_micros(300);

/// The directories that have wanted files.
#[derive(Default)]
pub(super) struct Wishes {
    now: VecDeque<Arc<Path>>,
    /// Directories with files that had only just changed, and when to try those once more.
    later: VecDeque<(Instant, Arc<Path>)>,
    /// What is in each queue. A directory that keeps changing is wished for by every call.
    in_now: HashSet<Arc<Path>>,
    in_later: HashSet<Arc<Path>>,
    has_thread: bool,
    is_working: bool,
}

impl Wishes {
    pub(super) fn clear(&mut self) {
        (self.now, self.later, self.in_now, self.in_later) = Default::default();
    }

    fn add(&mut self, dir: Arc<Path>) {
        if self.in_now.insert(dir.clone()) {
            self.now.push_back(dir);
        }
    }

    fn add_retry(&mut self, dir: Arc<Path>) {
        if self.in_later.insert(dir.clone()) {
            self.later.push_back((Instant::now() + SETTLING_TIME + TICK, dir));
        }
    }

    /// The next directory, and whether this is its second try.
    fn take(&mut self) -> Option<(Arc<Path>, bool)> {
        match self.later.pop_front_if(|(when, _)| *when <= Instant::now()) {
            Some((_, dir)) => Some((self.in_later.take(&dir)?, true)),
            None => Some((self.in_now.take(&self.now.pop_front()?)?, false)),
        }
    }
}

/// A visitor that does nothing, but whose walk wishes for every file.
pub(crate) struct Warmer;

impl Visitor for Warmer {
    type Item = Infallible;
    type Scratch = ();
    type Paused = Infallible;

    const READS: bool = true;

    fn foresee(&self, _: &Known) -> Option<crate::walk::Foreseen> {
        // Any outcome will do: it makes the walk check the stamp, and wish again if it has moved.
        Some(crate::walk::Foreseen::NoMatch { not_utf8: false })
    }

    fn visit(
        &self,
        _: File<'_>,
        _: Option<Infallible>,
        _: &mut Turn<'_, Self>,
    ) -> Result<Option<Pause<Infallible>>, Halt> {
        Ok(None)
    }
}

impl Cache {
    /// Whether wishes are waiting, other than for files to settle.
    pub(crate) fn is_filling(&self) -> bool {
        let wishes = lock(&self.wishes);
        wishes.has_thread && (wishes.is_working || !wishes.now.is_empty())
    }
}

pub(super) fn enqueue(parts: &Arc<Parts>, dir: Arc<Path>) {
    let mut wishes = lock(&parts.cache.wishes);
    wishes.add(dir);
    if !wishes.has_thread {
        let own = parts.clone();
        let thread = std::thread::Builder::new().name("fossick-cache".into());
        let spawn = |()| thread.spawn(move || Filler::new(&own).run());
        wishes.has_thread =
            parts.door.seams.at(Moment::Spawn, Default::default).and_then(spawn).is_ok();
    }
}

struct Filler<'a> {
    parts: &'a Parts,
    builder: FilterBuilder,
    buffer: Vec<u8>,
    rested: Instant,
}

impl<'a> Filler<'a> {
    fn new(parts: &'a Parts) -> Self {
        Self {
            parts,
            builder: FilterBuilder::default(),
            buffer: Vec::new(),
            rested: Instant::now(),
        }
    }

    fn run(mut self) {
        let cache = &self.parts.cache;
        loop {
            let mut wishes = lock(&cache.wishes);
            if !cache.is_on() {
                wishes.clear();
            }
            let next = wishes.take();
            wishes.is_working = next.is_some();
            wishes.has_thread = next.is_some() || !wishes.later.is_empty();
            let has_thread = wishes.has_thread;
            drop(wishes);
            match next {
                Some((dir, is_retry)) => {
                    // After a failure or a panic, the files are simply searched.
                    let filled = catch_unwind(AssertUnwindSafe(|| self.fill(&dir)));
                    if matches!(filled, Ok(Some(false))) && !is_retry {
                        lock(&cache.wishes).add_retry(dir);
                    }
                }
                None if has_thread => std::thread::sleep(REST),
                None => return,
            }
        }
    }

    /// Learns the wanted files of one directory, and says whether all of them had settled.
    fn fill(&mut self, path: &Path) -> Option<bool> {
        let Parts { cache, door, .. } = self.parts;
        let record = cache.get(path)?;
        record.is_queued.store(false, Relaxed);
        (!cache.is_full()).then_some(())?;
        let generation = record.watch.as_ref().and_then(|watch| watch.generation());
        let dir = door.open_dir(path, false).ok()?;
        dir.stamp().ok().filter(|it| it.is_same_inode(record.stamp))?;
        let (mut learnt, mut bytes, mut all_settled) = (Vec::new(), 0, true);
        for (index, slot) in record.slots.iter().enumerate() {
            if !slot.is_wanted.load(Relaxed) {
                continue;
            }
            self.give_way()?;
            let Some(mut known) = self.learn(&dir, &record, index) else {
                all_settled = false;
                continue;
            };
            if !cache.has_room(bytes + known.bytes()) {
                (known.content, known.rules) = (Content::Opaque, None);
            }
            bytes += known.bytes();
            let checked = generation.map_or(0, |generation| generation.get()).into();
            learnt.push((index, Slot { known: Some(known), checked, is_wanted: false.into() }));
        }
        // A call may have listed the directory again meanwhile.
        while let Some(current) = cache.get(path).filter(|_| !learnt.is_empty()) {
            let mut slots = current.slots.to_vec();
            for (index, slot) in &learnt {
                current
                    .listing
                    .find(record.listing.name(*index))
                    .inspect(|&at| slots[at] = slot.clone());
            }
            let Record { path, stamp, is_settled, listing, watch, .. } = &*current;
            let new = Record::new(
                path.clone(),
                (*stamp, *is_settled),
                listing.clone(),
                slots.into(),
                watch.clone(),
            );
            *lock(&new.checked) = *lock(&current.checked);
            new.ignored.store(current.ignored.load(Relaxed), Relaxed);
            let growth = new.bytes.saturating_sub(current.bytes);
            if cache.replace(Some(&current), &Arc::new(new)) || !cache.has_room(growth) {
                break;
            }
        }
        Some(all_settled)
    }

    /// `None` if the file has gone, or changed too lately.
    fn learn(&mut self, dir: &DirHandle, record: &Record, index: usize) -> Option<Known> {
        let (door, name) = (&self.parts.door, record.listing.name(index));
        let is_old = |stamp: &_| is_settled(door, stamp);
        // Looked at first, so that a file that is being written is not flushed.
        let stamp = door.stat(dir, name).ok().filter(is_old)?;
        let mut read = || {
            let file = door.open_file(dir, &record.path, name)?;
            if door.seams.stamp(settle(&file)?) != stamp {
                return Err(io::ErrorKind::Other.into());
            }
            let text = IGNORE_FILE_NAMES
                .iter()
                .any(|(it, _)| *it == name)
                .then(|| read_rules_text(&file).ok());
            let rules =
                text.flatten().and_then(|text| Rules::parse(&text, IGNORE_RULES)).map(Arc::new);
            let content = self.describe(file, stamp.size)?;
            door.seams.at(Moment::FilterBuilt, || record.path.join(name))?;
            io::Result::Ok((content, rules))
        };
        let (content, rules) = read().unwrap_or((Content::Opaque, None));
        door.stat(dir, name).ok().filter(|after| *after == stamp)?;
        let raises_events =
            record.watch.is_some() && !stamp.has_other_names && !dir.may_be_mounted(name);
        Some(Known { stamp, content, raises_events, rules })
    }

    fn describe(&mut self, file: std::fs::File, size: u64) -> io::Result<Content> {
        let mut text = Text::open(file, true, Encoding::UTF_8, std::mem::take(&mut self.buffer))?;
        let (mut len, mut not_utf8, never) = (0, false, Stop::new(Duration::MAX, None));
        let mut content = is_binary(text.head()).then_some(Content::Binary);
        self.builder.begin(size);
        while content.is_none() {
            match text.advance(false, &never)? {
                Advance::Block => {
                    let block = &*text.block();
                    len += block.len();
                    not_utf8 |= str::from_utf8(block).is_err();
                    self.builder.add(block).ok_or(io::ErrorKind::FileTooLarge)?;
                    self.give_way().ok_or(io::ErrorKind::Interrupted)?;
                }
                Advance::NeedsRoom => text.enlarge(
                    self.parts.large_buffers.take(&never).map_err(|_| io::ErrorKind::Other)?,
                ),
                Advance::Finished => {
                    let filter = self.builder.finish();
                    content = Some(Content::Text { filter, not_utf8, is_huge: len >= TEXT_BYTES });
                }
            }
        }
        self.buffer = text.into_buffer();
        Ok(content.unwrap_or(Content::Opaque))
    }

    /// Rests if calls are being served. `None` if the cache has been turned off.
    fn give_way(&mut self) -> Option<()> {
        if self.rested.elapsed() > BURST && self.parts.pool.was_busy(REST) {
            std::thread::sleep(REST);
            self.rested = Instant::now();
        }
        self.parts.cache.is_on().then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directory_waits_once_however_often_it_is_wished_for() {
        let (mut wishes, dir) = (Wishes::default(), Arc::<Path>::from(Path::new("d")));
        (0..3).for_each(|_| wishes.add(dir.clone()));
        assert_eq!([wishes.take(), wishes.take()], [Some((dir.clone(), false)), None]);
        wishes.add(dir.clone());
        (0..3).for_each(|_| wishes.add_retry(dir.clone()));
        assert_eq!((wishes.now.len(), wishes.later.len()), (1, 1));
    }
}
