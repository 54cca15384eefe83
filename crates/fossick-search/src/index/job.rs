//! The background job that reads files, and adds them to the tree and the index.
//!
//! It runs on the compute pool. It rests while calls are running, gives way to the pool's other
//! jobs, and ends when its queue is empty.

use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use fossick_text::{Encoding, is_binary};

use super::filter::FilterBuilder;
use super::queue::{DirQueue, QueuedDir};
use super::{Indexer, Summary};
use crate::changes::is_stable;
use crate::exec::Stop;
use crate::limits::{IGNORE_RULES, TEXT_BYTES};
use crate::lock::lock;
use crate::pattern::glob::{IGNORE_FILE_NAMES, Rules};
use crate::policy::read_rules_text;
use crate::sys::{DirHandle, HookPoint, Stamp, may_be_mounted, write_back_and_stamp};
use crate::text::{Advance, Text};
use crate::tree::{DirNode, FileRecord};

/// While calls are running, the indexer rests this long after each `BURST` of work.
const REST: Duration = Duration::from_millis(10);
const BURST: Duration = Duration::from_micros(300);

/// The running job, with the buffers that it reuses from file to file.
pub(super) struct IndexJob {
    indexer: Arc<Indexer>,
    builder: FilterBuilder,
    buffer: Vec<u8>,
    last_rest: Instant,
}

impl IndexJob {
    pub(super) fn new(indexer: Arc<Indexer>) -> Self {
        let builder = FilterBuilder::default();
        Self { indexer, builder, buffer: Vec::new(), last_rest: Instant::now() }
    }

    pub(super) fn spawn(self) {
        self.indexer.pools.compute.clone().spawn(move || self.run());
    }

    fn run(mut self) {
        let indexer = self.indexer.clone();
        loop {
            let mut state = lock(&indexer.state);
            if !indexer.tree.budget.is_on() {
                state.queue = DirQueue::default();
            }
            let next = state.queue.pop();
            state.is_in_dir = next.is_some();
            if next.is_none() && !state.queue.has_delayed() {
                state.has_job = false;
                return;
            }
            drop(state);
            match next {
                // After a failure or a panic, the files stay unindexed, and are simply searched.
                Some(dir) => drop(catch_unwind(AssertUnwindSafe(|| self.index_dir(&dir)))),
                None => std::thread::sleep(REST),
            }
            if indexer.pools.compute.has_waiting_jobs() {
                return self.spawn();
            }
        }
    }

    fn index_dir(&mut self, queued: &QueuedDir) -> io::Result<()> {
        let indexer = self.indexer.clone();
        let Some(node) = indexer.tree.node(&queued.path) else { return Ok(()) };
        node.is_queued.store(false, Relaxed);
        if indexer.tree.budget.is_full() {
            return Ok(());
        }
        let _span = tracing::debug_span!("index").entered();
        let generation = node.generation();
        let dir = indexer.policy.open_dir(&node.path, false)?;
        if !dir.stamp()?.is_same_inode(node.stamp) {
            return Ok(());
        }
        let mut records = Vec::new();
        for index in (0..node.listing.len()).filter(|&index| node.needs_indexing(index)) {
            if !indexer.tree.budget.is_on() {
                break;
            }
            if !records.is_empty() && indexer.pools.compute.has_waiting_jobs() {
                lock(&indexer.state).queue.push(node.path.clone());
                break;
            }
            self.rest_if_calls_are_running();
            if let Some(record) = self.index_file(&dir, &node, index) {
                records.push((node.listing.name(index), record));
            } else if !queued.is_retry {
                lock(&indexer.state).queue.push_delayed(node.path.clone());
            }
        }
        if !records.is_empty() {
            indexer.tree.record_files(&node.path, generation, &records);
            indexer.drop_retired();
        }
        Ok(())
    }

    /// `None` if the file should be tried again later. One that cannot be read gets a record but no
    /// summary, so that it is left alone until it changes.
    fn index_file(&mut self, dir: &DirHandle, node: &DirNode, index: usize) -> Option<FileRecord> {
        let (policy, name) = (self.indexer.policy.clone(), node.listing.name(index));
        // Looked at first, so that a file that is being written is not forced to disk.
        let stamp = policy.stat(dir, name).ok()?;
        if !is_stable(&stamp, &policy.hooks) {
            return None;
        }
        let read = policy
            .open_file(dir, &node.path, name)
            .and_then(|file| self.read(file, stamp, &node.path.join(name)));
        let lacked_a_buffer = read.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::WouldBlock);
        if lacked_a_buffer || policy.stat(dir, name).ok()? != stamp {
            return None;
        }
        let mut record = FileRecord {
            id: self.indexer.tree.new_file_id(),
            stamp,
            raises_events: node.generation().is_some()
                && !stamp.has_other_names
                && !may_be_mounted(dir, name),
            rules: None,
        };
        if let Ok((summary, rules)) = read {
            self.indexer.index.insert(record.id, summary);
            if let Some(rules) = rules
                && self.indexer.tree.budget.has_room(rules.bytes())
            {
                record.rules = Some(Arc::new(rules));
            }
        }
        Some(record)
    }

    /// The file's summary, and its rules if it is an ignore file.
    fn read(
        &mut self,
        file: File,
        stamp: Stamp,
        path: &Path,
    ) -> io::Result<(Summary, Option<Rules>)> {
        let hooks = self.indexer.policy.hooks.clone();
        match write_back_and_stamp(&file) {
            Ok(opened) if hooks.stamp(opened) == stamp => {}
            Ok(_) => return Err(io::Error::other("the file has changed")),
            Err(error) => {
                self.indexer.has_failed_write_back.store(true, Relaxed);
                return Err(error);
            }
        }
        let mut rules = None;
        if IGNORE_FILE_NAMES.iter().any(|name| path.ends_with(name))
            && let Ok(text) = read_rules_text(&file)
        {
            rules = Rules::parse(&text, IGNORE_RULES);
        }
        let mut text = Text::open(file, true, Encoding::UTF_8, std::mem::take(&mut self.buffer))?;
        let summary = self.summarize(&mut text, stamp.size)?;
        self.buffer = text.take_buffer();
        hooks.at(HookPoint::FileIndexed, || path.to_owned())?;
        Ok((summary, rules))
    }

    fn summarize(&mut self, text: &mut Text, size: u64) -> io::Result<Summary> {
        if is_binary(text.head()) {
            return Ok(Summary::Binary);
        }
        let (mut len, mut not_utf8, never) = (0, false, Stop::never());
        self.builder.begin(size);
        while self.indexer.tree.budget.is_on() {
            match text.advance(false, &never)? {
                Advance::Block => {
                    len += text.block().len();
                    not_utf8 |= str::from_utf8(text.block()).is_err();
                    self.builder.add(text.block())?;
                    self.rest_if_calls_are_running();
                }
                // To wait for a buffer could hold a compute thread for as long as a stream lives.
                Advance::NeedsRoom => match self.indexer.large_buffers.try_acquire() {
                    Some(permit) => text.enlarge(permit),
                    None => return Err(io::ErrorKind::WouldBlock.into()),
                },
                Advance::Finished => {
                    let filter = self.builder.finish();
                    return Ok(Summary::Text { filter, not_utf8, is_huge: len >= TEXT_BYTES });
                }
            }
        }
        Err(io::Error::other("the cache has been turned off"))
    }

    fn rest_if_calls_are_running(&mut self) {
        let pools = &self.indexer.pools;
        // A job that waits for this thread gets it sooner if the file is finished without a rest.
        if self.last_rest.elapsed() > BURST
            && pools.workers.was_busy(REST)
            && !pools.compute.has_waiting_jobs()
        {
            std::thread::sleep(REST);
            self.last_rest = Instant::now();
        }
    }
}
