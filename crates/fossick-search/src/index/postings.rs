//! Posting lists: for each key, the numbers of the pieces that have it, as blocks of a table.
//!
//! A block holds the lists of neighbouring keys, and the table knows it by the first of them:
//!
//! ```text
//! for each key:  its distance from the last key | the list's length in bytes × 2 + is_bitmap | list
//! a sparse list: how many pieces are left out before each, in octal
//! a bitmap:      the number of its first 64-bit word | the words
//! ```
//!
//! An octal digit takes half a byte, whose fourth bit marks a number's last digit. Other numbers are
//! LEB128. Nothing here trusts a block: one that makes no sense is an error.

use std::io::{self, Write};

use fixedbitset::FixedBitSet;

use super::grams::Key;
use crate::store::{TableWriter, damaged};

/// The size of a block of posting lists. A look-up reads one block, and steps through it. A longer
/// list has a block to itself, so the table shows which keys are common before any is read.
pub(super) const BLOCK_BYTES: usize = 2 << 10;
/// The most keys in one block. In a small project most lists take a few bytes, and stepping through
/// them is what costs time.
const KEYS_PER_BLOCK: usize = 64;

/// The number of a piece within its segment.
pub(super) type Piece = u32;
/// The most pieces in one segment: what eight octal digits can number, which is a terabyte of text.
pub(super) const MAX_PIECES: usize = 1 << 24;

/// The encoded numbers of the pieces that have one key.
#[derive(Clone, Copy)]
pub(super) struct PostingList<'a> {
    bytes: &'a [u8],
    is_bitmap: bool,
}

/// A place in a block of posting lists, from which the next key is read.
#[derive(Clone, Copy, Default)]
pub(super) struct BlockPosition {
    offset: usize,
    key: Key,
}

pub(super) struct PostingsWriter<'a, W> {
    table: &'a mut TableWriter<W>,
    block: Vec<u8>,
    first_key: Key,
    last_key: Key,
    key_count: usize,
    list: Vec<u8>,
}

#[inline]
fn write_number(output: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        output.push(number as u8 | 0x80);
        number >>= 7;
    }
    output.push(number as u8);
}

#[inline]
fn read_number(input: &mut &[u8]) -> io::Result<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let Some(&byte) = input.split_off_first() else { break };
        number |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(damaged())
}

fn write_sparse(output: &mut Vec<u8>, pieces: &[Piece]) {
    let (mut pending, mut pending_bits, mut next) = (0_u64, 0, 0);
    for &piece in pieces {
        let gap = piece - next;
        next = piece + 1;
        // Spreads the gap's groups of three bits four bits apart.
        let digits = (gap & 0xFFF) | (gap & 0xFF_F000) << 4;
        let digits = (digits & 0x003F_003F) | (digits & 0x0FC0_0FC0) << 2;
        let digits = (digits & 0x0707_0707) | (digits & 0x3838_3838) << 1 | 8;
        let bits = (digits.ilog2() | 3) + 1;
        pending = pending << bits | u64::from(digits);
        pending_bits += bits;
        if pending_bits >= 32 {
            pending_bits -= 32;
            output.extend(((pending >> pending_bits) as u32).to_be_bytes());
        }
    }
    let rest = ((pending << (32 - pending_bits)) as u32).to_be_bytes();
    output.extend(&rest[..pending_bits.div_ceil(8) as usize]);
}

impl BlockPosition {
    /// The next key in `block` and its list, or `None` at the block's end.
    #[inline]
    pub(super) fn next<'a>(
        &mut self,
        block: &'a [u8],
    ) -> io::Result<Option<(Key, PostingList<'a>)>> {
        let mut rest = &block[self.offset..];
        if rest.is_empty() {
            return Ok(None);
        }
        self.key = self.key.checked_add(read_number(&mut rest)?).ok_or_else(damaged)?;
        let length = read_number(&mut rest)?;
        let bytes = rest.split_off(..(length >> 1) as usize).ok_or_else(damaged)?;
        self.offset = block.len() - rest.len();
        Ok(Some((self.key, PostingList { bytes, is_bitmap: length & 1 == 1 })))
    }
}

impl PostingList<'_> {
    /// Appends the list's piece numbers to `pieces`, in order. Fails unless all are less than
    /// `piece_count`.
    #[inline]
    pub(super) fn decode(self, piece_count: usize, pieces: &mut Vec<Piece>) -> io::Result<()> {
        if self.is_bitmap {
            return self.for_each_word(piece_count, |start, mut word| {
                while word != 0 {
                    pieces.push(start as Piece + word.trailing_zeros());
                    word &= word - 1;
                }
            });
        }
        let start = pieces.len();
        pieces.resize(start + 2 * self.bytes.len(), 0);
        let (output, mut count) = (&mut pieces[start..], 0);
        let (mut next, mut gap) = (0_u64, 0_u32);
        // A piece is written for every digit, and kept only after a last one. A branch on that
        // would often be mispredicted.
        for byte in self.bytes {
            for digit in [byte >> 4, byte & 0xF] {
                gap = gap << 3 | u32::from(digit & 7);
                let is_last = u32::from(digit >> 3);
                output[count] = (next as Piece).wrapping_add(gap);
                count += is_last as usize;
                next += (u64::from(gap) + 1) * u64::from(is_last);
                gap *= 1 - is_last;
            }
        }
        pieces.truncate(start + count);
        if next > piece_count as u64 { Err(damaged()) } else { Ok(()) }
    }

    /// Sets the bits of the list's pieces in `pieces`, which has a bit for each piece of the
    /// segment.
    pub(super) fn add_to(self, pieces: &mut FixedBitSet) -> io::Result<()> {
        let piece_count = pieces.len();
        if self.is_bitmap && usize::BITS == u64::BITS {
            let words = pieces.as_mut_slice();
            return self
                .for_each_word(piece_count, |start, word| words[start / 64] |= word as usize);
        }
        let mut decoded = Vec::new();
        self.decode(piece_count, &mut decoded)?;
        for piece in decoded {
            pieces.insert(piece as usize);
        }
        Ok(())
    }

    /// Gives `take` each word of a bitmap that is not zero, with the piece that its lowest bit is for.
    #[inline]
    fn for_each_word(self, piece_count: usize, mut take: impl FnMut(usize, u64)) -> io::Result<()> {
        let mut rest = self.bytes;
        let first = u64::from(read_number(&mut rest)?);
        for (word, index) in rest.as_chunks().0.iter().zip(first..) {
            let word = u64::from_le_bytes(*word);
            if word == 0 {
                continue;
            }
            if index * 64 + u64::from(word.ilog2()) >= piece_count as u64 {
                return Err(damaged());
            }
            take(index as usize * 64, word);
        }
        Ok(())
    }
}

impl<'a, W: Write> PostingsWriter<'a, W> {
    pub(super) fn new(table: &'a mut TableWriter<W>) -> Self {
        Self { table, block: Vec::new(), first_key: 0, last_key: 0, key_count: 0, list: Vec::new() }
    }

    /// Writes the posting list of `key`. Keys must rise from call to call, and `pieces` must be in
    /// rising order.
    pub(super) fn add(&mut self, key: Key, pieces: &[Piece]) -> io::Result<()> {
        let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else { return Ok(()) };
        let (first_word, word_count) = (first / 64, (last / 64 - first / 64 + 1) as usize);
        // At this density the two are about as large, and a bitmap is read faster.
        let is_bitmap = pieces.len() > word_count * 64 / 5;
        self.list.clear();
        if is_bitmap {
            write_number(&mut self.list, first_word);
            let start = self.list.len();
            self.list.resize(start + word_count * 8, 0);
            for piece in pieces {
                self.list[start + (piece / 8 - first_word * 8) as usize] |= 1 << (piece % 8);
            }
        } else {
            write_sparse(&mut self.list, pieces);
        }

        if self.block.len() + self.list.len() > BLOCK_BYTES || self.key_count == KEYS_PER_BLOCK {
            self.finish_block()?;
        }
        if self.block.is_empty() {
            (self.first_key, self.last_key) = (key, 0);
        }
        write_number(&mut self.block, key - self.last_key);
        write_number(&mut self.block, (self.list.len() as u32) << 1 | u32::from(is_bitmap));
        self.block.extend_from_slice(&self.list);
        self.last_key = key;
        self.key_count += 1;
        Ok(())
    }

    /// Writes the current block to the table. This must also be called after the last key.
    pub(super) fn finish_block(&mut self) -> io::Result<()> {
        if !self.block.is_empty() {
            self.table.add(self.first_key.into(), &self.block)?;
            self.block.clear();
            self.key_count = 0;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::store::Table;

    proptest! {
        #![proptest_config(crate::tests::seeded(200))]

        #[test]
        fn a_list_is_read_as_it_was_written(
            gaps in prop::collection::vec(any::<u32>(), 1..100),
            widest in 0..24_u32,
        ) {
            let mut pieces = Vec::new();
            for gap in gaps {
                let piece = pieces.last().map_or(0, |last| last + 1) + gap % (2 << (gap % (widest + 1)));
                pieces.extend(Some(piece).filter(|&piece| (piece as usize) < MAX_PIECES));
            }
            let mut table = TableWriter::new(Vec::new());
            let mut postings = PostingsWriter::new(&mut table);
            postings.add(7, &pieces).unwrap();
            postings.finish_block().unwrap();
            let (table, _) = Table::from_bytes(table.finish(&[]).unwrap().0).unwrap();
            let block = table.block(0).unwrap();
            let (key, list) = BlockPosition::default().next(&block).unwrap().unwrap();
            let mut decoded = Vec::new();
            list.decode(MAX_PIECES, &mut decoded).unwrap();
            prop_assert_eq!((key, &decoded), (7, &pieces));
            prop_assert!(list.decode(pieces[pieces.len() - 1] as usize, &mut decoded).is_err());
        }
    }
}
