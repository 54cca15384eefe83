//! A file's definitions, and the ways to look one up.

use crate::{Definition, Language};

/// The definitions of one text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    definitions: Vec<Definition>,
}

impl Outline {
    /// Finds the definitions in `text`, which is UTF-8. It may be invalid, and may have a byte
    /// order mark or CRLF line ends.
    pub fn new(language: Language, text: &[u8]) -> Self {
        Self::through_line(language, text, u64::MAX)
    }

    /// Gives those definitions of [`Outline::new`] that start at or before `line`. `text` is
    /// still the whole file, since they may end anywhere.
    pub fn through_line(language: Language, text: &[u8], line: u64) -> Self {
        let mut definitions = crate::scan::definitions(language, text);
        definitions.retain(|definition| definition.start <= line);
        Self { definitions }
    }

    /// All the definitions, in the order in which they start. Each comes after its parent.
    pub fn definitions(&self) -> &[Definition] {
        &self.definitions
    }

    /// The innermost definition that holds `line`, from its `start` to its `end`.
    pub fn innermost(&self, line: u64) -> Option<&Definition> {
        let started = self.definitions.partition_point(|definition| definition.start <= line);
        let mut definition = &self.definitions[started.checked_sub(1)?];
        while definition.end < line {
            definition = &self.definitions[definition.parent?];
        }
        Some(definition)
    }

    /// The definitions with this name, in order. It is bare, or is any ending of the qualified
    /// name, with `.` or `::` between the parts. Case matters.
    pub fn find(&self, name: &str) -> Vec<&Definition> {
        let ending = format!(".{}", name.replace("::", "."));
        let fits = |it: &&Definition| format!(".{}", it.qualified).ends_with(&ending);
        self.definitions.iter().filter(fits).collect()
    }
}
