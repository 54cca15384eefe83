//! A small Bloom filter of the n-grams in one file. It can prove that a text is absent, and no more.
//!
//! The grams are every four bytes within a line, and every three that could be part of a word, so
//! that short names gain too. They are taken from folded text; see `needs`.

use std::sync::Arc;

use crate::needs::{Needs, without_twins};

/// Each gram of an absent word then has about one chance in three of seeming present.
const BITS_PER_GRAM: f64 = 2.25;
/// Holds the grams of a gigabyte of logs in two megabytes.
const MAX_PRECISION: u32 = 24;

#[derive(Clone, Debug)]
pub(crate) struct Filter {
    words: Arc<[u64]>,
    /// How many bits of each hash were kept while it was built.
    precision: u32,
}

/// For each byte: its folded form, whether it is not a word's, and whether it ends a line.
static CLASSES: [(u8, bool, bool); 256] = {
    let mut classes = [(0, false, false); 256];
    let mut index = 0;
    while index < 256 {
        let byte = index as u8;
        let is_word = byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        classes[index] = (byte.to_ascii_lowercase(), !is_word, byte == b'\n' || byte == b'\r');
        index += 1;
    }
    classes
};

/// Gives the hashes of the two grams that end at each byte. Where there is no gram, it gives 0.
#[inline(always)]
fn each_gram(text: &[u8], mut take: impl FnMut(u32)) {
    let hash = |gram: u32| (u64::from(gram).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
    let (mut gram, mut non_words, mut line_ends) = (0_u32, u32::MAX, u32::MAX);
    for &byte in text {
        let (folded, is_non_word, is_line_end) = CLASSES[usize::from(byte)];
        gram = gram << 8 | u32::from(folded);
        non_words = non_words << 1 | u32::from(is_non_word);
        line_ends = line_ends << 1 | u32::from(is_line_end);
        take(hash(if line_ends & 0b1111 == 0 { gram } else { 0 }));
        take(hash(if non_words & 0b111 == 0 { gram << 8 | u32::from(b'\n') } else { 0 }));
    }
}

/// Gathers grams in a roomy table, so that the filter can be sized by how many there really are.
#[derive(Default)]
pub(crate) struct FilterBuilder {
    table: Vec<u8>,
    precision: u32,
}

impl FilterBuilder {
    /// Starts on a file of about `size` bytes.
    pub(crate) fn begin(&mut self, size: u64) {
        // The number of different grams in a text grows more slowly than the text.
        self.precision = (size.max(1).ilog2() * 3 / 4 + 6).clamp(10, MAX_PRECISION);
        self.table.clear();
        self.table.resize(1 << self.precision, 0);
    }

    /// Adds whole lines.
    pub(crate) fn add(&mut self, text: &[u8]) {
        let text = if text.is_ascii() { text.into() } else { without_twins(text) };
        let (table, shift) = (self.table.as_mut_slice(), 32 - self.precision);
        each_gram(&text, |hash| table[(hash >> shift) as usize] = 1);
    }

    pub(crate) fn finish(&self) -> Filter {
        let eights = || self.table.as_chunks::<8>().0.iter().map(|it| u64::from_le_bytes(*it));
        let grams: u64 = eights().map(|it| it.wrapping_mul(0x0101_0101_0101_0101) >> 56).sum();
        let len = (grams as f64 * BITS_PER_GRAM / 64.0) as usize + 1;
        let mut words = vec![0_u64; len];
        for (index, sixty_four) in self.table.as_chunks::<64>().0.iter().enumerate() {
            let pack = |eight: &[u8; 8]| {
                u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56
            };
            let mut set =
                sixty_four.as_chunks().0.iter().rev().fold(0, |set, it| set << 8 | pack(it));
            while set != 0 {
                let slot = index as u64 * 64 + u64::from(set.trailing_zeros());
                let bit = bit_of(slot, self.precision, len);
                words[bit / 64] |= 1 << (bit % 64);
                set &= set - 1;
            }
        }
        Filter { words: words.into(), precision: self.precision }
    }
}

/// Scales a slot of the table to a bit of a filter that has `words` words.
#[inline]
fn bit_of(slot: u64, precision: u32, words: usize) -> usize {
    ((slot * words as u64 * 64) >> precision) as usize
}

impl Filter {
    #[inline]
    fn has(&self, hash: u32) -> bool {
        let bit =
            bit_of(u64::from(hash >> (32 - self.precision)), self.precision, self.words.len());
        self.words[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }
}

/// What a regex needs, as grams to look up.
#[derive(Debug)]
pub(crate) struct Probe {
    grams: Vec<u32>,
    /// Of each of these, one member must also hold.
    choices: Vec<Vec<Probe>>,
}

impl Probe {
    /// `None` if no file could be ruled out.
    pub(crate) fn new(needs: &Needs) -> Option<Self> {
        /// More than this proves next to nothing more.
        const GRAMS: usize = 64;
        let mut probe = Self { grams: Vec::new(), choices: Vec::new() };
        match needs {
            Needs::Text(text) => {
                each_gram(text.as_bytes(), |hash| probe.grams.extend((hash != 0).then_some(hash)))
            }
            Needs::All(all) => all.iter().filter_map(Self::new).for_each(|part| {
                probe.grams.extend(part.grams);
                probe.choices.extend(part.choices);
            }),
            Needs::OneOf(options) if options.len() == 1 => return Self::new(&options[0]),
            Needs::OneOf(options) => {
                probe.choices.push(options.iter().map(Self::new).collect::<Option<_>>()?)
            }
        }
        probe.grams.sort_unstable();
        probe.grams.dedup();
        probe.grams.truncate(GRAMS);
        (!probe.grams.is_empty() || !probe.choices.is_empty()).then_some(probe)
    }

    #[inline]
    pub(crate) fn may_match(&self, filter: &Filter) -> bool {
        // Four at a time with no branch, so that their cache misses overlap.
        let has_all = |grams: &[u32]| grams.iter().fold(true, |all, &gram| all & filter.has(gram));
        self.grams.chunks(4).all(has_all)
            && self.choices.iter().all(|options| options.iter().any(|it| it.may_match(filter)))
    }
}
