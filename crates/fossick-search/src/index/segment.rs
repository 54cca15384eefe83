//! A segment: the posting lists of some files. It never changes once it is built.
//!
//! A large file is cut into pieces at line ends, so that grams which are far apart in it do not
//! pass for one word.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fixedbitset::FixedBitSet;

use super::grams::Term;
use super::postings::BlockPosition;
use crate::store::{Table, damaged};
use crate::tree::{FileId, Priority};

/// The posting lists of some files: for each gram, the pieces of those files that have it. A piece
/// is a run of whole lines.
#[derive(Debug)]
pub(crate) struct Segment {
    pub(super) table: Table,
    /// The id of the file that each piece belongs to. A file has at least one piece, and its pieces
    /// are neighbours.
    pub(super) files: Box<[FileId]>,
    /// The ids of the segment's files, as ranges.
    pub(super) ids: Box<[Range<FileId>]>,
    pub(super) priority: Priority,
    /// Whether a read of the segment has failed. Its files are then searched, and indexed again.
    is_damaged: AtomicBool,
}

impl Segment {
    /// Encodes `files`, the file id of each piece, as the header of a segment's table.
    pub(super) fn header(files: &[FileId]) -> io::Result<Vec<u8>> {
        postcard::to_stdvec(files).map_err(io::Error::other)
    }

    /// Opens the segment in a stored `table`. Fails if `header` is damaged, or has a file id that
    /// is not below `next_id`.
    pub(super) fn open(table: Table, header: &[u8], next_id: FileId) -> io::Result<Self> {
        let files: Vec<FileId> = postcard::from_bytes(header).map_err(|_| damaged())?;
        if files.iter().any(|&id| id >= next_id) {
            return Err(damaged());
        }
        Ok(Self::new(table, files.into(), Priority::Project))
    }

    pub(super) fn new(table: Table, files: Box<[FileId]>, priority: Priority) -> Self {
        let runs = files.chunk_by(|&a, &b| b == a || b == a + 1);
        let ids = runs.map(|run| run[0]..run[run.len() - 1] + 1).collect();
        Self { table, files, ids, priority, is_damaged: AtomicBool::new(false) }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + self.table.memory_bytes()
            + size_of_val(&*self.files)
            + size_of_val(&*self.ids)
    }

    pub(super) fn bytes(&self) -> usize {
        self.table.file_bytes() as usize
    }

    pub(super) fn id_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.ids.iter().map(|ids| ids.start as usize..ids.end as usize)
    }

    pub(super) fn is_damaged(&self) -> bool {
        self.is_damaged.load(Relaxed)
    }

    /// Marks the segment as damaged if `result`, which comes from reading it, is an error. Returns
    /// `result`.
    pub(super) fn note_damage<T>(&self, result: io::Result<T>) -> io::Result<T> {
        if result.is_err() {
            self.is_damaged.store(true, Relaxed);
        }
        result
    }

    /// The most bytes that a look-up of `term` reads.
    pub(super) fn cost(&self, term: &Term) -> usize {
        self.blocks_of(term).map(|block| self.table.block_len(block)).sum()
    }

    /// The pieces that have one of the keys of `term`.
    pub(super) fn pieces_with(&self, term: &Term) -> io::Result<FixedBitSet> {
        let mut pieces = FixedBitSet::with_capacity(self.files.len());
        for block in self.blocks_of(term) {
            let (block, mut position) = (self.table.block(block)?, BlockPosition::default());
            while let Some((key, list)) = position.next(&block)?
                && key <= *term.range().end()
            {
                if term.has(key) {
                    list.add_to(&mut pieces)?;
                }
            }
        }
        Ok(pieces)
    }

    /// Extends `pieces` to whole files: if it has one piece of a file, it gets them all.
    pub(super) fn widen_to_files(&self, pieces: &mut FixedBitSet) {
        let mut start = 0;
        for file in self.files.chunk_by(|a, b| a == b) {
            let range = start..start + file.len();
            start = range.end;
            if file.len() > 1 && pieces.contains_any_in_range(range.clone()) {
                pieces.insert_range(range);
            }
        }
    }

    fn blocks_of(&self, term: &Term) -> Range<usize> {
        let (first, last) = term.range().into_inner();
        self.table.blocks_between(first.into(), last.into())
    }
}
