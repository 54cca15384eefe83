//! Gathers the keys of some files, and sorts them into a segment.

use std::io;

use super::Pause;
use super::grams::{KEY_BITS, Key, KeyCollector};
use super::postings::{Piece, PostingsWriter};
use super::segment::Segment;
use crate::store::{Table, TableWriter};
use crate::tree::{FileId, Priority};

/// The most pieces that one file is cut into. A piece is usually one block of
/// [`Text`](crate::text::Text), but a huge file gets larger ones, since its words would otherwise
/// be listed over and over.
const MAX_PIECES_PER_FILE: u64 = 128;
/// The most keys that one indexed file may have, which bounds the memory for building. The largest
/// real source files have a fifth of this.
const MAX_KEYS_PER_FILE: usize = 2 << 20;
/// How many keys a file of any size may have. Beyond that, a file with more than a key for every
/// four bytes is random data, whose postings would be nearly as large as itself.
const FREE_KEYS_PER_FILE: usize = 64 << 10;

/// How many low bits of a key are sorted within a bucket. Keys are first put into buckets by their
/// other bits.
const LOW_BITS: u32 = 12;
/// How many bits a piece's number has: those that the low bits of a key leave free in a `u32`.
const PIECE_BITS: u32 = 32 - LOW_BITS;

#[derive(Default)]
pub(super) struct SegmentBuilder {
    collector: KeyCollector,
    /// The keys of all pieces so far, one piece after another.
    keys: Vec<Key>,
    /// For each piece, the number of its file within this segment, and where the piece's keys end
    /// in `keys`.
    pieces: Vec<(FileId, usize)>,
    file_count: FileId,
    current: CurrentFile,
    /// Working space for sorting the keys. It is reused, since freeing it after each segment would
    /// fragment the heap.
    buckets: Vec<u32>,
}

#[derive(Default)]
struct CurrentFile {
    max_keys: usize,
    piece_bytes: usize,
    bytes_in_piece: usize,
    /// Where this file's keys start in the builder's `keys`.
    first_key: usize,
    first_piece: usize,
}

impl SegmentBuilder {
    /// Starts on a file of about `size` bytes. End it with [`keep_file`](Self::keep_file) or
    /// [`drop_file`](Self::drop_file).
    pub(super) fn begin_file(&mut self, size: u64) {
        self.current = CurrentFile {
            max_keys: (FREE_KEYS_PER_FILE as u64 + size / 4).min(MAX_KEYS_PER_FILE as u64) as usize,
            piece_bytes: (size / MAX_PIECES_PER_FILE).try_into().unwrap_or(usize::MAX),
            bytes_in_piece: 0,
            first_key: self.keys.len(),
            first_piece: self.pieces.len(),
        };
    }

    /// Adds whole lines of the current file. Fails if the file has too many keys.
    pub(super) fn add(&mut self, lines: &[u8]) -> io::Result<()> {
        if self.current.bytes_in_piece > self.current.piece_bytes {
            self.finish_piece();
        }
        self.collector.add(lines);
        self.current.bytes_in_piece += lines.len();
        let file_keys = self.keys.len() - self.current.first_key + self.collector.len();
        // A file that grows while it is read could have any number of pieces.
        if file_keys > self.current.max_keys || self.pieces.len() + 1 >= 1 << PIECE_BITS {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(())
    }

    /// Ends the current file and keeps its keys. Gives the file's number within this segment.
    pub(super) fn keep_file(&mut self) -> FileId {
        self.finish_piece();
        self.file_count += 1;
        self.file_count - 1
    }

    pub(super) fn drop_file(&mut self) {
        self.finish_piece();
        self.keys.truncate(self.current.first_key);
        self.pieces.truncate(self.current.first_piece);
    }

    fn finish_piece(&mut self) {
        self.collector.finish_piece(&mut self.keys);
        self.pieces.push((self.file_count, self.keys.len()));
        self.current.bytes_in_piece = 0;
    }

    pub(super) fn file_count(&self) -> FileId {
        self.file_count
    }

    /// About how large the segment would be if it were finished now.
    pub(super) fn estimated_bytes(&self) -> usize {
        self.keys.len() * 3 / 2 + 64 * self.pieces.len()
    }

    /// Makes a segment in memory, whose files have the ids from `first_id` on, and starts afresh.
    /// After an error, the builder must not be used.
    pub(super) fn finish(
        &mut self,
        first_id: FileId,
        priority: Priority,
        pause: Pause<'_>,
    ) -> io::Result<Segment> {
        let files: Box<[_]> = self.pieces.iter().map(|(file, _)| first_id + file).collect();
        let mut table = TableWriter::new(Vec::with_capacity(self.estimated_bytes()));
        let bucket_ends = self.fill_buckets(pause)?;
        self.keys.clear();
        self.pieces.clear();
        (self.file_count, self.current) = (0, CurrentFile::default());

        let mut postings = PostingsWriter::new(&mut table);
        let (mut start, mut sorted, mut pieces) = (0, Vec::new(), Vec::new());
        for (end, high_bits) in bucket_ends.into_iter().zip(0..) {
            sort_bucket(&self.buckets[start..end], &mut sorted);
            start = end;
            for same_key in sorted.chunk_by(|a, b| a >> PIECE_BITS == b >> PIECE_BITS) {
                pieces.clear();
                pieces.extend(same_key.iter().map(|posting| posting % (1 << PIECE_BITS)));
                postings.add(high_bits << LOW_BITS | same_key[0] >> PIECE_BITS, &pieces)?;
            }
            if !sorted.is_empty() {
                pause()?;
            }
        }
        postings.finish_block()?;
        let (bytes, _) = table.finish(&Segment::header(&files)?)?;
        Ok(Segment::new(Table::from_bytes(bytes)?.0, files, priority))
    }

    /// Puts the low bits of each key, with its piece, in the bucket of its high bits. Gives where
    /// each bucket ends.
    fn fill_buckets(&mut self, pause: Pause<'_>) -> io::Result<Vec<usize>> {
        let mut places = vec![0; 1 << (KEY_BITS - LOW_BITS)];
        for key in &self.keys {
            places[(key >> LOW_BITS) as usize] += 1;
        }
        counts_to_starts(&mut places);
        self.buckets.resize(self.keys.len(), 0);
        let mut start = 0;
        for (piece, &(_, end)) in self.pieces.iter().enumerate() {
            for key in &self.keys[start..end] {
                let place = &mut places[(key >> LOW_BITS) as usize];
                self.buckets[*place] = key << PIECE_BITS | piece as Piece;
                *place += 1;
            }
            start = end;
            pause()?;
        }
        Ok(places)
    }
}

fn counts_to_starts(counts: &mut [usize]) {
    let mut start = 0;
    for count in counts {
        start += std::mem::replace(count, start);
    }
}

/// Sorts the postings of `bucket` into `sorted`. They are already in the order of their pieces, so
/// a large bucket needs only a counting sort by key.
fn sort_bucket(bucket: &[u32], sorted: &mut Vec<u32>) {
    const LARGE: usize = 512;
    sorted.clear();
    sorted.extend_from_slice(bucket);
    if bucket.len() < LARGE {
        return sorted.sort_unstable();
    }
    let mut places = [0; 1 << LOW_BITS];
    for posting in bucket {
        places[(posting >> PIECE_BITS) as usize] += 1;
    }
    counts_to_starts(&mut places);
    for &posting in bucket {
        let place = &mut places[(posting >> PIECE_BITS) as usize];
        sorted[*place] = posting;
        *place += 1;
    }
}
