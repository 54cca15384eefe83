//! Keeps parsed ignore rules by their text. Every call needs the ignore files above its roots,
//! and parsing them would be a tenth of a small call.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use crate::limits::IGNORE_RULES;
use crate::lock::lock;
use crate::pattern::glob::Rules;

/// Room for the ignore files of several projects.
const MAX_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct RulesCache(Mutex<State>);

#[derive(Default)]
struct State {
    by_text: HashMap<String, Arc<Rules>>,
    bytes: usize,
}

impl RulesCache {
    pub(crate) fn parse(&self, text: String) -> io::Result<Arc<Rules>> {
        if let Some(rules) = lock(&self.0).by_text.get(&text) {
            return Ok(rules.clone());
        }
        let rules = Arc::new(Rules::parse(&text, IGNORE_RULES).ok_or(io::ErrorKind::FileTooLarge)?);
        let bytes = rules.bytes() + text.len();
        if bytes <= MAX_BYTES {
            let mut state = lock(&self.0);
            if state.bytes + bytes > MAX_BYTES {
                *state = State::default();
            }
            state.bytes += bytes;
            state.by_text.insert(text, rules.clone());
        }
        Ok(rules)
    }

    pub(super) fn clear(&self) {
        *lock(&self.0) = State::default();
    }
}
