//! Grams: the keys that the index has for a text.
//!
//! Agents mostly look for names. So a gram is three bytes of a word with the byte that follows, or
//! the joint of two words: the last byte of one, a space, and the first two of the next. Its key has
//! six bits for each byte, without its case, and then one bit that says whether it is in capitals.
//! That tells `PM_RESUME` from the commoner `pm_resume`.
//!
//! The keys that start with the same three bytes are neighbours, so a word of three letters is a
//! range of keys.

use std::ops::RangeInclusive;

use crate::pattern::{OpenLetters, fold_ascii_lookalikes};

/// A gram as a number: six bits for each of its four bytes, and one bit for capitals.
pub(super) type Key = u32;
pub(super) const KEY_BITS: u32 = 25;

/// The flag in [`BYTES`] for a byte that can be part of a word. The flags lie above the code's six
/// bits.
const WORD: u8 = 0x40;
const CAPITAL: u8 = 0x80;
const CODE: u8 = 0x3F;

/// For each byte, its six-bit code in a key, and its flags. Bytes that share a code only make the
/// index less selective.
static BYTES: [u8; 256] = {
    const DIGITS: u8 = 26;
    const UNDERSCORE: u8 = DIGITS + 10;
    const NO_WORD: u8 = UNDERSCORE + 1;
    let mut bytes = [0; 256];
    let mut index = 0;
    while index < 256 {
        let byte = index as u8;
        bytes[index] = match byte {
            b'a'..=b'z' => WORD | (byte - b'a'),
            b'A'..=b'Z' => WORD | CAPITAL | (byte - b'A'),
            b'0'..=b'9' => WORD | (DIGITS + (byte - b'0')),
            b'_' => WORD | UNDERSCORE,
            0x80.. => WORD | (byte & CODE),
            _ => NO_WORD,
        };
        index += 1;
    }
    bytes
};

/// The key of four bytes, and whether they are a gram. There is no branch here, since it would be
/// mispredicted half of the time.
#[inline(always)]
fn key_of(window: [u8; 4]) -> (Key, bool) {
    let [a, b, c, d] = window.map(|byte| BYTES[usize::from(byte)]);
    let is_gram = (a & b & c & WORD != 0) | ((a & c & d & WORD != 0) & (window[1] == b' '));
    // The last byte has no say, so that three bytes alone decide whether their range is in capitals.
    let capitals = [a, b, c].iter().map(|byte| u32::from(byte & CAPITAL != 0)).sum::<u32>();
    let has_small_letter = window[..3].iter().fold(false, |has, it| has | it.is_ascii_lowercase());
    let codes = [a, b, c, d].iter().fold(0, |key, byte| key << 6 | Key::from(byte & CODE));
    (codes << 1 | Key::from((capitals >= 2) & !has_small_letter), is_gram)
}

/// One gram to look up, as a range of keys. A text that holds the gram has at least one of those
/// keys.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    first: Key,
    last: Key,
    /// Whether only keys with the same case bit as `first` count. Within the range, keys in
    /// capitals alternate with the others.
    is_one_case: bool,
}

impl Term {
    /// The terms that every text which holds `literal` has. `open` names the letters that may be in
    /// either case.
    pub(super) fn all_of(literal: &[u8], open: OpenLetters) -> Vec<Self> {
        let windows = literal.array_windows();
        let mut terms: Vec<_> = windows.filter_map(|&window| Self::of(window, open)).collect();
        // A last word of just three bytes is in no window, and any byte may follow it.
        let is_word = |byte: &u8| BYTES[usize::from(*byte)] & WORD != 0;
        if let Some((before, &[a, b, c])) = literal.split_last_chunk()
            && !before.last().is_some_and(is_word)
        {
            terms.extend(Self::of([a, b, c, b' '], open).map(Self::with_any_last_byte));
        }
        terms
    }

    fn of(window: [u8; 4], open: OpenLetters) -> Option<Self> {
        let (key, is_gram) = key_of(window);
        if !is_gram {
            return None;
        }
        let (last, _) = key_of(window.map(|byte| open.to_capital(byte)));
        Some(Self { first: key, last, is_one_case: key == last })
    }

    fn with_any_last_byte(self) -> Self {
        let last_byte = Key::from(CODE) << 1;
        Self { first: self.first & !last_byte, last: self.last | last_byte, ..self }
    }

    pub(super) fn range(&self) -> RangeInclusive<Key> {
        self.first..=self.last
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.range().contains(&key) && (!self.is_one_case || (key ^ self.first) & 1 == 0)
    }
}

/// Collects the distinct keys of a piece of text. One collector is reused for piece after piece.
pub(super) struct KeyCollector {
    /// A hash table of recently seen four-byte windows, which drops most repeats before their keys
    /// are computed.
    seen_windows: Box<[u32; Self::SLOTS]>,
    new_windows: Box<[u32; Self::CHUNK]>,
    /// A bit for each key, set if the current piece has that key. Most pages are never touched, and
    /// so take no memory.
    seen_keys: Vec<u64>,
    keys: Vec<Key>,
}

impl Default for KeyCollector {
    fn default() -> Self {
        Self {
            seen_windows: Box::new([0; Self::SLOTS]),
            new_windows: Box::new([0; Self::CHUNK]),
            seen_keys: vec![0; (1 << KEY_BITS) / 64],
            keys: Vec::new(),
        }
    }
}

impl KeyCollector {
    /// The size of `seen_windows`: small enough to fit, with `new_windows`, in a core's
    /// second-level cache.
    const SLOTS: usize = 1 << 14;
    const CHUNK: usize = 1 << 12;

    /// Adds whole lines to the current piece.
    pub(super) fn add(&mut self, text: &[u8]) {
        let text = if text.is_ascii() { text.into() } else { fold_ascii_lookalikes(text) };
        for start in (0..text.len()).step_by(Self::CHUNK) {
            self.add_windows(&text[start..text.len().min(start + Self::CHUNK + 3)]);
        }
        if let Some(&[a, b, c]) = text.last_chunk() {
            self.add_windows(&[a, b, c, b'\n']);
        }
    }

    /// Adds the keys of all four-byte windows of `text`. To avoid branches, each loop always writes
    /// a value, and moves past it only if it is new.
    fn add_windows(&mut self, text: &[u8]) {
        let mut count = 0;
        for window in text.array_windows() {
            let window = u32::from_le_bytes(*window);
            let slot = window.wrapping_mul(0x9E37_79B1) >> (32 - Self::SLOTS.ilog2());
            let earlier = std::mem::replace(&mut self.seen_windows[slot as usize], window);
            self.new_windows[count % Self::CHUNK] = window;
            count += usize::from(earlier != window);
        }
        let mut len = self.keys.len();
        self.keys.resize(len + count, 0);
        for window in &self.new_windows[..count] {
            let (key, is_gram) = key_of(window.to_le_bytes());
            self.keys[len] = key;
            len += usize::from(is_gram);
        }
        let start = self.keys.len() - count;
        let (end, mut len) = (len, start);
        for index in start..end {
            let key = self.keys[index];
            self.keys[len] = key;
            let (word, bit) = (&mut self.seen_keys[key as usize / 64], 1 << (key % 64));
            len += usize::from(*word & bit == 0);
            *word |= bit;
        }
        self.keys.truncate(len);
    }

    /// How many keys the current piece has so far.
    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    /// Ends the current piece, and moves its keys to `keys`.
    pub(super) fn finish_piece(&mut self, keys: &mut Vec<Key>) {
        for &key in &self.keys {
            self.seen_keys[key as usize / 64] = 0;
        }
        keys.append(&mut self.keys);
        // Four NULs are no gram, so it is harmless that they seem to have been seen.
        self.seen_windows.fill(0);
    }
}
