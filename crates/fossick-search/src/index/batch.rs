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

/// The size of a segment that is built from files. Building it takes five times this.
const MAX_BYTES: usize = 2 << 20;
/// It bounds the memory of a batch's records.
const MAX_FILES: usize = 20_000;
/// When to try a file again that did not fit.
const RETRY_AFTER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct FileBatch {
    /// Made when the first file is read.
    builder: Option<SegmentBuilder>,
    priority: Priority,
    dirs: Vec<FileUpdates>,
    file_count: usize,
    /// Where in `dirs` the records are whose ids are still the builder's numbers.
    unnumbered: Vec<(usize, usize)>,
}

impl FileBatch {
    pub(super) fn is_empty(&self) -> bool {
        self.dirs.is_empty()
    }

    /// The cache's margin holds the batches of two jobs.
    pub(super) fn is_full(&self, indexer: &Indexer) -> bool {
        let bytes = self.builder.as_ref().map_or(0, SegmentBuilder::estimated_bytes);
        bytes >= MAX_BYTES.min(indexer.tree.budget.margin() / 2) || self.file_count >= MAX_FILES
    }

    /// That of all its files.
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

    /// Unless it is given a record, the file loses the one that it has.
    pub(super) fn begin_file(&mut self, name: &OsStr) {
        self.file_count += 1;
        let update = FileUpdate { name: name.to_owned(), record: None, raises_events: false };
        self.current_dir().push(update);
    }

    pub(super) fn set_record(&mut self, record: FileRecord, raises_events: bool) {
        let update = self.current_dir().last_mut().expect("a file has begun");
        (update.record, update.raises_events) = (Some(record), raises_events);
    }

    /// For a record that has come from the builder.
    pub(super) fn set_new_record(&mut self, record: FileRecord, raises_events: bool) {
        self.set_record(record, raises_events);
        let file = self.current_dir().len() - 1;
        self.unnumbered.push((self.dirs.len() - 1, file));
    }

    fn current_dir(&mut self) -> &mut Vec<FileUpdate> {
        &mut self.dirs.last_mut().expect("a directory has begun").files
    }

    /// Adds the segment to the index, and then the records to the tree.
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

    /// The segment and its first id, unless there are no text files.
    fn build_segment(&mut self, indexer: &Indexer, pause: Pause<'_>) -> Option<(Segment, FileId)> {
        let mut builder = self.builder.take_if(|builder| builder.file_count() > 0)?;
        let first_id = indexer.index.take_ids(builder.file_count())?;
        let segment = builder.finish(first_id, self.priority, pause).ok()?;
        self.builder = Some(builder);
        Some((indexer.moved_to_store(segment), first_id))
    }

    /// Leaves its files unindexed.
    pub(super) fn discard(&mut self, indexer: &Indexer) {
        self.builder = None;
        self.update_tree(indexer, None);
    }

    /// `first_id` is that of the new segment's first file, if the index has taken it.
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
