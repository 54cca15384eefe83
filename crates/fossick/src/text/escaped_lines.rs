//! The note on lines that are shown with escapes. Without it, a real ESC looks just like a file that
//! spells out `\x1b`, and a model would copy the wrong one into an edit.

use std::collections::BTreeSet;

use fossick_text::{escape, needs_escape};

use super::list;

/// How many lines, and how many control characters, the note on escapes names: enough to see a
/// pattern.
const NAMED: usize = 5;

#[derive(Default)]
pub(crate) struct EscapedLines {
    names: Vec<String>,
    chars: BTreeSet<char>,
}

impl EscapedLines {
    /// Records a line that has a control character in its `text`. `name` is what the note will call
    /// the line, such as `line 3`.
    pub(crate) fn add(&mut self, name: String, text: &str) {
        if self.names.last() != Some(&name) {
            self.names.push(name);
        }
        self.chars.extend(text.chars().filter(|&c| needs_escape(c)));
    }

    /// The note that tells the model which lines are shown with escapes, if any are. `raw_call` is
    /// the tool call that would give their exact text, if there is one.
    pub(crate) fn note(&self, raw_call: Option<&str>) -> Option<String> {
        if self.names.is_empty() {
            return None;
        }
        let escapes = self.chars.iter().take(NAMED).map(|c| escape(&c.to_string()).into_owned());
        let mut note = format!(
            "Real control characters are shown as the escapes {} in {}.",
            list(escapes, self.chars.len()),
            list(self.names.iter().take(NAMED).cloned(), self.names.len()),
        );
        if let Some(call) = raw_call {
            note += &format!(" For the exact text, use {call}.");
        }
        Some(note)
    }
}
