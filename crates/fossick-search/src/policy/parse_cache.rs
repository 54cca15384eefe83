//! Keeps parsed settings by their text. Every call needs git's configuration and the ignore files
//! above its roots, and parsing each kind would be a tenth of a small call.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::lock::lock;

/// Room for the files of several projects.
const MAX_BYTES: usize = 2 << 20;

pub(crate) struct ParseCache<T>(Mutex<State<T>>);

struct State<T> {
    by_text: HashMap<String, Arc<T>>,
    bytes: usize,
}

impl<T> Default for ParseCache<T> {
    fn default() -> Self {
        Self(Mutex::new(State { by_text: HashMap::new(), bytes: 0 }))
    }
}

impl<T> ParseCache<T> {
    /// `parse` gives the value and the memory that it holds, or `None` if the text is unusable.
    pub(crate) fn get(
        &self,
        text: String,
        parse: impl FnOnce(&str) -> Option<(T, usize)>,
    ) -> Option<Arc<T>> {
        if let Some(value) = lock(&self.0).by_text.get(&text) {
            return Some(value.clone());
        }
        let (value, bytes) = parse(&text)?;
        let (value, bytes) = (Arc::new(value), bytes + text.len());
        if bytes <= MAX_BYTES {
            let mut state = lock(&self.0);
            if state.bytes + bytes > MAX_BYTES {
                state.clear();
            }
            state.bytes += bytes;
            state.by_text.insert(text, value.clone());
        }
        Some(value)
    }

    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }
}

impl<T> State<T> {
    fn clear(&mut self) {
        self.by_text.clear();
        self.bytes = 0;
    }
}
