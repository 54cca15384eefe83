//! The files that a job has read, until they enter the index as one segment, and then the tree.

use std::ffi::OsStr;
use std::sync::Arc;
use std::time::Duration;

use super::builder::SegmentBuilder;
use super::segment::Segment;
use super::{Indexer, Pause};
use crate::lock::lock;
use crate::sys::to_nanos;
use crate::tree::{Content, DirNode, FileId, FileRecord, FileUpdate, FileUpdates, Priority};

/// The size at which a batch becomes a segment. Building the segment takes five times this.
const MAX_BYTES: usize = 2 << 20;
/// The most files in one batch, which bounds the memory of their records.
const MAX_FILES: usize = 20_000;
/// How long to wait before indexing a file again that did not fit in the cache.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// The files that one job has read, and has not yet added to the index and the tree.
#[derive(Default)]
pub(super) struct FileBatch {
    /// Collects the grams of the batch's files. Made when the first file is read.
    builder: Option<SegmentBuilder>,
    priority: Priority,
    dirs: Vec<FileUpdates>,
    file_count: usize,
    /// The places in `dirs`, as (directory, file), of the records whose ids still count from 0
    /// within this batch. They get their real ids when the segment enters the index.
    unnumbered: Vec<(usize, usize)>,
}

impl FileBatch {
    pub(super) fn is_empty(&self) -> bool {
        self.dirs.is_empty()
    }

    /// Whether the batch should be published now. Its size is limited so that the batches of two
    /// jobs fit in the budget's margin.
    pub(super) fn is_full(&self, indexer: &Indexer) -> bool {
        let bytes = self.builder.as_ref().map_or(0, SegmentBuilder::estimated_bytes);
        bytes >= MAX_BYTES.min(indexer.tree.budget.margin() / 2) || self.file_count >= MAX_FILES
    }

    /// The priority that all files in the batch share.
    pub(super) fn priority(&self) -> Priority {
        self.priority
    }

    pub(super) fn builder(&mut self) -> &mut SegmentBuilder {
        self.builder.get_or_insert_default()
    }

    pub(super) fn begin_dir(&mut self, indexer: &Indexer, node: &DirNode, priority: Priority) {
        self.priority = priority;
        self.dirs.push(indexer.tree.begin_updates(node));
    }

    /// Starts the update of the file `name`. Unless a record is then set, the update removes the
    /// file's record from the tree.
    pub(super) fn begin_file(&mut self, name: &OsStr) {
        self.file_count += 1;
        let update = FileUpdate { name: name.to_owned(), record: None, raises_events: false };
        self.current_dir().push(update);
    }

    pub(super) fn set_record(&mut self, record: FileRecord, raises_events: bool) {
        let update = self.current_dir().last_mut().expect("a file has begun");
        (update.record, update.raises_events) = (Some(record), raises_events);
    }

    /// Sets the record of a file that has just been read, whose id still counts from 0 within this
    /// batch.
    pub(super) fn set_new_record(&mut self, record: FileRecord, raises_events: bool) {
        self.set_record(record, raises_events);
        let file = self.current_dir().len() - 1;
        self.unnumbered.push((self.dirs.len() - 1, file));
    }

    fn current_dir(&mut self) -> &mut Vec<FileUpdate> {
        &mut self.dirs.last_mut().expect("a directory has begun").files
    }

    /// Builds the batch's segment and adds it to the index, and then adds the files' records to the
    /// tree.
    pub(super) fn publish(&mut self, indexer: &Indexer, pause: Pause<'_>) {
        let Some((segment, first_id)) = self.build_segment(indexer, pause) else {
            return self.update_tree(indexer, None);
        };
        let segment = Arc::new(segment);
        if self.try_add(indexer, &segment, first_id) {
            return;
        }
        indexer.make_room(self.priority, pause);
        if !self.try_add(indexer, &segment, first_id) {
            indexer.note_lack_of_room(self.priority);
            self.update_tree(indexer, None);
        }
    }

    fn try_add(&mut self, indexer: &Indexer, segment: &Arc<Segment>, first_id: FileId) -> bool {
        let _publishing = lock(&indexer.publish_lock);
        let fits = indexer.index.replace(&[], Some(segment.clone()));
        if fits {
            self.update_tree(indexer, Some(first_id));
        }
        fits
    }

    /// Builds the batch's segment, and gives it with the id of its first file. `None` if the batch
    /// has no text file, or the build failed.
    fn build_segment(&mut self, indexer: &Indexer, pause: Pause<'_>) -> Option<(Segment, FileId)> {
        let mut builder = self.builder.take_if(|builder| builder.file_count() > 0)?;
        let first_id = indexer.index.take_ids(builder.file_count())?;
        let segment = builder.finish(first_id, self.priority, pause).ok()?;
        self.builder = Some(builder);
        Some((indexer.moved_to_store(segment), first_id))
    }

    /// Empties the batch, and leaves its files unindexed.
    pub(super) fn discard(&mut self, indexer: &Indexer) {
        self.builder = None;
        self.update_tree(indexer, None);
    }

    /// Moves the batch's records to the tree. `first_id` is the id of the new segment's first file.
    /// With `None` the index has no such segment, and the text files are tried again later.
    fn update_tree(&mut self, indexer: &Indexer, first_id: Option<FileId>) {
        for (dir, file) in self.unnumbered.drain(..) {
            if let Some(FileRecord { content, .. }) = &mut self.dirs[dir].files[file].record
                && let Content::Text { id, .. } = content
            {
                match first_id {
                    Some(first_id) => *id += first_id,
                    None => {
                        let later = indexer.policy.hooks.now() + RETRY_AFTER;
                        *content = Content::Postponed(to_nanos(later));
                    }
                }
            }
        }
        for updates in self.dirs.drain(..).filter(|updates| !updates.files.is_empty()) {
            indexer.tree.update_files(&updates);
        }
        indexer.take_retired();
        if std::mem::take(&mut self.file_count) > 0 {
            if self.priority == Priority::Project {
                indexer.persistence.note_change();
            }
            lock(&indexer.state).needs_upkeep = true;
        }
    }
}
