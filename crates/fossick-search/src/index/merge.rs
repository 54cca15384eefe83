//! Merges segments into one, without the files that have changed or gone.

use std::borrow::Cow;
use std::io::{self, Write};

use fixedbitset::FixedBitSet;

use super::Pause;
use super::grams::Key;
use super::postings::{BlockPosition, MAX_PIECES, Piece, PostingsWriter};
use super::segment::Segment;
use crate::store::{TableWriter, damaged};
use crate::tree::FileId;

/// Reads one segment's keys in order.
struct SegmentCursor<'a> {
    segment: &'a Segment,
    /// The number that the segment's first piece gets in the merged segment.
    first_piece: Piece,
    /// The number that each piece gets in the merged segment, where `None` drops the piece. Made
    /// only if some piece is dropped.
    new_pieces: Option<Vec<Option<Piece>>>,
    next_block: usize,
    block: Cow<'a, [u8]>,
    /// Where the entry of `key` starts in `block`.
    position: BlockPosition,
    /// The key that is to be read next. `None` at the end of the segment.
    key: Option<Key>,
}

/// Writes the postings of `segments` to `table`, without those of the `retired` files. Gives the
/// file id of each piece of the merged segment.
pub(super) fn merge(
    segments: &[&Segment],
    retired: &FixedBitSet,
    table: &mut TableWriter<impl Write>,
    pause: Pause<'_>,
) -> io::Result<Box<[FileId]>> {
    const KEYS_PER_PAUSE: usize = 64;
    let (mut files, mut cursors) = (Vec::new(), Vec::new());
    for segment in segments {
        let first_piece = files.len() as Piece;
        let mut new_pieces = vec![None; segment.files.len()];
        for (new_piece, &id) in new_pieces.iter_mut().zip(&segment.files) {
            if !retired.contains(id as usize) {
                *new_piece = Some(files.len() as Piece);
                files.push(id);
            }
        }
        let mut cursor = SegmentCursor {
            segment,
            first_piece,
            new_pieces: if new_pieces.contains(&None) { Some(new_pieces) } else { None },
            next_block: 0,
            block: Cow::default(),
            position: BlockPosition::default(),
            key: None,
        };
        segment.note_damage(cursor.find_key())?;
        cursors.push(cursor);
    }
    if files.len() > MAX_PIECES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }

    let (mut postings, mut pieces, mut key_count) = (PostingsWriter::new(table), Vec::new(), 0);
    while let Some(key) = cursors.iter().filter_map(|cursor| cursor.key).min() {
        pieces.clear();
        for cursor in cursors.iter_mut().filter(|cursor| cursor.key == Some(key)) {
            cursor.segment.note_damage(cursor.take_pieces(&mut pieces))?;
        }
        postings.add(key, &pieces)?;
        key_count += 1;
        if key_count % KEYS_PER_PAUSE == 0 {
            pause()?;
        }
    }
    postings.finish_block()?;
    Ok(files.into())
}

impl SegmentCursor<'_> {
    /// Appends the new numbers of the current key's pieces, and moves to the next key.
    fn take_pieces(&mut self, pieces: &mut Vec<Piece>) -> io::Result<()> {
        let (_, list) = self.position.next(&self.block)?.ok_or_else(damaged)?;
        let start = pieces.len();
        list.decode(self.segment.files.len(), pieces)?;
        if let Some(new_pieces) = &self.new_pieces {
            let old_pieces = pieces.split_off(start);
            pieces.extend(old_pieces.into_iter().filter_map(|piece| new_pieces[piece as usize]));
        } else {
            for piece in &mut pieces[start..] {
                *piece += self.first_piece;
            }
        }
        self.find_key()
    }

    fn find_key(&mut self) -> io::Result<()> {
        loop {
            let mut ahead = self.position;
            if let Some((key, _)) = ahead.next(&self.block)? {
                if Some(key) <= self.key {
                    return Err(damaged());
                }
                self.key = Some(key);
                return Ok(());
            }
            if self.next_block == self.segment.table.keys().len() {
                self.key = None;
                return Ok(());
            }
            self.block = self.segment.table.block(self.next_block)?;
            self.position = BlockPosition::default();
            self.next_block += 1;
        }
    }
}
