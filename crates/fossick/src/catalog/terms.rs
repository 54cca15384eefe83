//! A term is what the index stores and a query looks up: a word, lower-cased and stemmed.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use super::words::for_each_word;

/// The longest word that is indexed. A longer run of letters is a key or an encoded blob, which
/// nobody will ask for.
const MAX_WORD_BYTES: usize = 64;

/// The English words that are too common to index. Small words that tell tools apart, as in
/// `turn_on`, `scroll_up` and `insert_before`, are not among them.
static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a an the this that these those some any each every such both either another other \
     i me my mine myself we our ours you your yours he him his she her it its itself \
     they them their theirs what which who whom whose when where why how whatever \
     am is are was were be been being do does did doing have has had having \
     can could may might must shall should will would \
     and or but nor if then than so as because while whether also too very just there here \
     of to in into at by for from with about within upon via please s t d m ll re ve"
        .split(' ')
        .collect()
});

/// A word's stem, or a tool's name, as a 64-bit hash, so that the catalog's index holds no strings.
/// Among a million distinct terms, the odds that any two collide are 1 in 37 million.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(u64);

impl Term {
    /// The term for a tool's whole name, whatever its case and punctuation. A word of the same
    /// spelling has a different term.
    pub(super) fn of_name(name: &str) -> Self {
        Self::hashed(("name", letters_and_digits(name)))
    }

    fn of_word(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        if word.len() > MAX_WORD_BYTES || STOP_WORDS.contains(&*word) {
            return None;
        }
        Some(Self::hashed(("word", Stemmer::create(Algorithm::English).stem(&word))))
    }

    fn hashed(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// The letters and digits of `name` in lower case, which `list_tides`, `listTides` and `List tides`
/// have in common.
pub(super) fn letters_and_digits(name: &str) -> String {
    name.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

/// The start of `text`, up to `max_bytes` long.
pub(super) fn clip(text: &str, max_bytes: usize) -> &str {
    &text[..text.floor_char_boundary(max_bytes)]
}

/// Turns text into the terms that the catalog indexes. Each word's term is remembered, because
/// stemming is most of the cost.
#[derive(Default)]
pub(super) struct Analyser {
    cache: HashMap<Box<str>, Option<Term>>,
}

impl Analyser {
    /// Calls `emit` with each term of `text`, repeats included.
    pub(super) fn for_each_term(&mut self, text: &str, mut emit: impl FnMut(Term)) {
        // NFKC joins accents to their letters, and undoes full-width Latin and half-width kana.
        let text: Cow<'_, str> = if text.is_ascii() { text.into() } else { text.nfkc().collect() };
        for_each_word(&text, |word| {
            if let Some(term) = self.term(word) {
                emit(term);
            }
        });
    }

    fn term(&mut self, word: &str) -> Option<Term> {
        if let Some(&term) = self.cache.get(word) {
            return term;
        }
        let term = Term::of_word(word);
        self.cache.insert(word.into(), term);
        term
    }
}
