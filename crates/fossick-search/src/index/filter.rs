//! A small Bloom filter of the n-grams in one file. It can prove that a text is absent, and no more.
//!
//! Agents mostly look for names, so the bits go to the grams of words: see [`each_gram`]. All the
//! bits of a gram are in one word of the filter, so a look-up is one cache miss.

use std::io;
use std::sync::Arc;

use crate::pattern::{RequiredLiterals, fold_ascii_lookalikes};

/// The size of a filter, as a multiple of the `bits` that its grams set. A false hit costs a read
/// of the whole file, so a file that is long for its number of grams gets a sparser filter.
fn size_factor(size: u64, bits: u64) -> f64 {
    (1.0 + 0.22 * size as f64 / bits.max(1) as f64).clamp(1.45, 4.5)
}

#[derive(Clone, Debug)]
pub(crate) struct Filter(Arc<[u64]>);

/// The low 32 bits are its bytes. The next 8 are its kind, and the rest say how many bits it sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Gram(u64);

/// The bits that a gram sets, and in which word of a filter of any size.
#[derive(Clone, Copy, Debug)]
struct BitPattern {
    /// As a fraction of the filter's length.
    place: u32,
    bits: u64,
}

impl Gram {
    #[inline]
    fn new(bytes: u32, kind: u64, bits: u64) -> Self {
        Self(bits << 40 | kind << 32 | u64::from(bytes))
    }

    #[inline]
    fn bits(self) -> u64 {
        self.0 >> 40
    }

    #[inline]
    fn pattern(self) -> BitPattern {
        let hash = mix(self.0);
        let hash = mix(hash ^ hash >> 29);
        let bit = |nth: u64| u64::from(nth < self.bits()) << (hash >> (8 + 6 * nth) & 63);
        BitPattern { place: (hash >> 32) as u32, bits: bit(0) | bit(1) | bit(2) | bit(3) }
    }
}

impl BitPattern {
    #[inline]
    fn index(self, words: usize) -> usize {
        ((u64::from(self.place) * words as u64) >> 32) as usize
    }
}

#[inline]
fn mix(value: u64) -> u64 {
    value.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// For each byte, four flags, one in each byte of the value: it is part of a word, it is lower
/// case, it is upper case, it is a space.
static CLASSES: [u32; 256] = {
    let mut classes = [0; 256];
    let mut index = 0;
    while index < 256 {
        let byte = index as u8;
        classes[index] = u32::from_le_bytes([
            (byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()) as u8,
            byte.is_ascii_lowercase() as u8,
            byte.is_ascii_uppercase() as u8,
            (byte == b' ') as u8,
        ]);
        index += 1;
    }
    classes
};

/// Gives `take` the three grams that could start at the first of four bytes, each with whether it
/// does. That flag takes the place of a branch, which would be mispredicted half of the time.
///
/// The grams are four bytes of a word or of two words, three bytes of a word, and four bytes in
/// capitals. Only the last keeps its case, to tell `PM_RESUME` from the commoner `pm_resume`.
#[inline(always)]
fn each_gram(window: u32, mut take: impl FnMut(Gram, bool)) {
    let bytes = window.to_le_bytes();
    let classes = (0..4).fold(0, |all, at| all | CLASSES[usize::from(bytes[at])] << at);
    let [words, lower, upper, spaces] = classes.to_le_bytes();
    let folded = u32::from_le_bytes(bytes.map(|byte| byte.to_ascii_lowercase()));
    let is_word = words == 0b1111;
    let joins_words = matches!(spaces, 0b0010 | 0b0100) & (words | spaces == 0b1111);
    take(Gram::new(folded, 0, if is_word { 3 } else { 1 }), is_word | joins_words);
    take(Gram::new(folded & 0xFF_FFFF, 1, 3), words & 0b111 == 0b111);
    take(Gram::new(window, 2, 1), is_word & (lower == 0) & (upper.count_ones() >= 3));
}

/// Every four bytes in a row, and the last three with a line end after them.
#[inline(always)]
fn each_window(text: &[u8], mut take: impl FnMut(u32)) {
    for window in text.array_windows() {
        take(u32::from_le_bytes(*window));
    }
    if let Some(&[a, b, c]) = text.last_chunk() {
        take(u32::from_le_bytes([a, b, c, b'\n']));
    }
}

/// Gathers a file's grams, so that the filter can be sized by how many there really are.
///
/// Two hash tables each remember only the latest value in every slot, which drops most repeats with
/// no branch. A repeat that gets through only makes the filter a little larger.
#[derive(Default)]
pub(crate) struct FilterBuilder {
    size: u64,
    seen_windows: Vec<u32>,
    seen_grams: Vec<Gram>,
    windows: Vec<u32>,
    grams: Vec<Gram>,
}

impl FilterBuilder {
    /// Text is taken in pieces of this size, to bound the lists.
    const PIECE: usize = 64 << 10;
    /// 16 MB of grams. Only random data has more, and its filter would rule nothing out.
    const GRAMS: usize = 2 << 20;

    /// Starts on a file of about `size` bytes.
    pub(crate) fn begin(&mut self, size: u64) {
        // The number of different grams in a text grows more slowly than the text.
        let slots = 1 << (size.max(1).ilog2() * 2 / 3 + 5).clamp(8, 20);
        self.size = size;
        self.grams.clear();
        self.seen_windows.clear();
        self.seen_grams.clear();
        // Four NULs have no gram, so it is harmless that they seem to have been seen.
        self.seen_windows.resize(slots, 0);
        self.seen_grams.resize(slots, Gram::default());
        self.windows.resize(Self::PIECE + 4, 0);
    }

    /// Adds whole lines. Fails if the file has too many grams.
    pub(crate) fn add(&mut self, text: &[u8]) -> io::Result<()> {
        let text = if text.is_ascii() { text.into() } else { fold_ascii_lookalikes(text) };
        for start in (0..text.len()).step_by(Self::PIECE) {
            self.add_piece(&text[start..text.len().min(start + Self::PIECE + 3)]);
            if self.grams.len() > Self::GRAMS {
                self.grams.sort_unstable();
                self.grams.dedup();
                if self.grams.len() >= Self::GRAMS / 2 {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
            }
        }
        Ok(())
    }

    /// Both loops always write a value, and move past it only if it is new.
    fn add_piece(&mut self, text: &[u8]) {
        let shift = 64 - self.seen_windows.len().ilog2();
        let (seen, windows, mut count) = (&mut *self.seen_windows, &mut *self.windows, 0);
        each_window(text, |window| {
            let slot = &mut seen[(mix(window.into()) >> shift) as usize];
            windows[count] = window;
            count += usize::from(std::mem::replace(slot, window) != window);
        });
        let mut len = self.grams.len();
        self.grams.resize(len + 3 * count, Gram::default());
        let (seen, grams) = (&mut *self.seen_grams, &mut *self.grams);
        for &window in &windows[..count] {
            each_gram(window, |gram, is_there| {
                let gram = Gram(gram.0 * u64::from(is_there));
                let slot = &mut seen[(mix(gram.0) >> shift) as usize];
                grams[len] = gram;
                len += usize::from((std::mem::replace(slot, gram) != gram) & is_there);
            });
        }
        self.grams.truncate(len);
    }

    pub(crate) fn finish(&self) -> Filter {
        let bits: u64 = self.grams.iter().map(|gram| gram.bits()).sum();
        let mut words = vec![0; (bits as f64 * size_factor(self.size, bits) / 64.0) as usize + 1];
        let len = words.len();
        for pattern in self.grams.iter().map(|gram| gram.pattern()) {
            words[pattern.index(len)] |= pattern.bits;
        }
        Filter(words.into())
    }
}

impl Filter {
    #[inline]
    fn has(&self, pattern: BitPattern) -> bool {
        self.0[pattern.index(self.0.len())] & pattern.bits == pattern.bits
    }

    pub(crate) fn bytes(&self) -> usize {
        /// What the allocator and the reference count add.
        const OVERHEAD: usize = 32;
        size_of_val(&*self.0) + OVERHEAD
    }
}

/// A regex's required literals, as grams to look up.
#[derive(Debug)]
pub(crate) struct Probe {
    /// Those most likely to be absent come first.
    patterns: Vec<BitPattern>,
    /// Of each of these, one member must also hold.
    choices: Vec<Vec<Probe>>,
}

impl Probe {
    /// `None` if no file could be ruled out.
    pub(crate) fn new(required: &RequiredLiterals) -> Option<Self> {
        /// More than this proves next to nothing more.
        const GRAMS: usize = 48;
        let (mut grams, mut choices) = (Vec::new(), Vec::new());
        Self::gather(required, &mut grams, &mut choices);
        grams.sort_by_cached_key(|&gram| (std::cmp::Reverse(selectivity(gram)), gram));
        grams.dedup();
        let patterns: Vec<_> = grams.into_iter().take(GRAMS).map(Gram::pattern).collect();
        if patterns.is_empty() && choices.is_empty() {
            return None;
        }
        Some(Self { patterns, choices })
    }

    fn gather(required: &RequiredLiterals, grams: &mut Vec<Gram>, choices: &mut Vec<Vec<Self>>) {
        match required {
            RequiredLiterals::Text(text) => each_window(text.as_bytes(), |window| {
                each_gram(window, |gram, is_there| {
                    if is_there {
                        grams.push(gram);
                    }
                });
            }),
            RequiredLiterals::OneOf(options) if options.len() != 1 => {
                // If one option proves nothing, neither does the choice.
                if let Some(probes) = options.iter().map(Self::new).collect() {
                    choices.push(probes);
                }
            }
            RequiredLiterals::All(all) | RequiredLiterals::OneOf(all) => {
                for member in all {
                    Self::gather(member, grams, choices);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn may_match(&self, filter: &Filter) -> bool {
        self.patterns.iter().all(|&pattern| filter.has(pattern))
            && self.choices.iter().all(|options| options.iter().any(|it| it.may_match(filter)))
    }

    /// Brings the words that will be looked up first into the processor's cache. Nothing waits on
    /// these loads, so the misses of a whole directory overlap.
    #[inline]
    pub(crate) fn prefetch(&self, filter: &Filter) {
        let firsts = self.choices.iter().flatten().take(4).filter_map(|it| it.patterns.first());
        for &pattern in self.patterns.first().into_iter().chain(firsts) {
            std::hint::black_box(filter.0[pattern.index(filter.0.len())]);
        }
    }
}

/// A guess at how well a gram tells files apart. It orders look-ups, and changes no answer.
fn selectivity(gram: Gram) -> u64 {
    const COMMONEST_FIRST: &[u8] = b"\0et_sirnaocdlpufm";
    let rarity = |byte| COMMONEST_FIRST.iter().position(|&it| it == byte).unwrap_or(24) as u64;
    (gram.0 as u32).to_le_bytes().into_iter().map(rarity).sum::<u64>() + 64 * gram.bits()
}
