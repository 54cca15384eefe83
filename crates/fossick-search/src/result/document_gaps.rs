//! What a grep's lines leave out of the documents that it searched.

use std::path::PathBuf;

/// Enough to go through by hand, and few enough to keep in every result.
const MAX_LISTED: usize = 20;

/// Why the lines of a grep may not be all that its documents hold. A list of files has nothing here
/// about a document that it lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DocumentGaps {
    /// How many documents match in text that is in none of their lines, such as their metadata.
    pub unshown_count: u64,
    /// The first such match in each of the first 20 of those.
    pub unshown: Vec<UnshownMatch>,
    /// How many documents have parts that could not be searched.
    pub unsearched_count: u64,
    /// The first 20 of those, each with its [`unsearched`](crate::DocumentText::unsearched) parts.
    pub unsearched: Vec<(PathBuf, String)>,
    /// The pattern was too large to allow for hyphenation, wrapping and typography.
    pub is_pattern_exact: bool,
}

/// A match in a document, but in none of its lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnshownMatch {
    /// The document.
    pub path: PathBuf,
    /// Where in the file it is, such as `docProps/core.xml`.
    pub place: String,
    /// The match, with some of the text around it.
    pub excerpt: String,
}

impl DocumentGaps {
    pub(crate) fn add_unshown(&mut self, found: UnshownMatch) {
        self.append(Self { unshown_count: 1, unshown: vec![found], ..Self::default() });
    }

    pub(crate) fn add_unsearched(&mut self, path: PathBuf, parts: String) {
        let unsearched = vec![(path, parts)];
        self.append(Self { unsearched_count: 1, unsearched, ..Self::default() });
    }

    pub(crate) fn append(&mut self, later: Self) {
        self.unshown_count += later.unshown_count;
        self.unshown.extend(later.unshown);
        self.unshown.truncate(MAX_LISTED);
        self.unsearched_count += later.unsearched_count;
        self.unsearched.extend(later.unsearched);
        self.unsearched.truncate(MAX_LISTED);
        self.is_pattern_exact |= later.is_pattern_exact;
    }
}
