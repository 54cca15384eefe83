//! Looks up a word's role. Every word of a text comes here, so it is a small hash table.

use crate::syntax::{Role, Syntax};

/// Several times as many as any language has keywords, so that most words meet an empty slot.
const SLOTS: usize = 512;

pub(super) struct Keywords {
    /// An index into `words`, or 0 if the slot is empty.
    slots: [u8; SLOTS],
    words: Vec<(&'static [u8], Role)>,
}

impl Keywords {
    pub(super) fn new(syntax: &Syntax) -> Self {
        let mut table = Self { slots: [0; SLOTS], words: vec![(b"", Role::Name)] };
        for &(role, words) in syntax.keywords {
            for word in words.split_ascii_whitespace().map(str::as_bytes) {
                table.slots[table.slot(word)] = table.words.len() as u8;
                table.words.push((word, role));
            }
        }
        table
    }

    pub(super) fn role(&self, word: &[u8]) -> Role {
        self.words[usize::from(self.slots[self.slot(word)])].1
    }

    /// The slot that holds `word`, or else the empty one where it belongs.
    fn slot(&self, word: &[u8]) -> usize {
        let (first, last) = (usize::from(word[0]), usize::from(word[word.len() - 1]));
        let mut slot = (first * 31 + last * 131 + word.len() * 7) % SLOTS;
        while self.slots[slot] != 0 && self.words[usize::from(self.slots[slot])].0 != word {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }
}
