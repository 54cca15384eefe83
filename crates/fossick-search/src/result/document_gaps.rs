//! What a grep's lines leave out of the documents that it searched.

use std::path::PathBuf;

/// How many documents each list of [`DocumentGaps`] names: enough to go through by hand, and few
/// enough to keep in every result.
const MAX_LISTED: usize = 20;

/// What a grep's lines leave out of the PDFs and office files that it searched. If only paths were
/// asked for, nothing is said here of a document that is listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DocumentGaps {
    /// How many documents match in text that is in none of their lines, such as their metadata.
    pub unshown_count: u64,
    /// The first match outside the lines, for each of the first 20 documents that have one.
    pub unshown: Vec<UnshownMatch>,
    /// How many documents have parts that could not be searched.
    pub unsearched_count: u64,
    /// The first 20 documents that have parts that could not be searched, each with a
    /// [description](crate::DocumentText::unsearched) of those parts.
    pub unsearched: Vec<(PathBuf, String)>,
    /// Whether documents were searched with the pattern exactly as it is written, because it was
    /// too large to allow for hyphenation, wrapping and typography.
    pub is_pattern_exact: bool,
}

/// A match in a document's text that is in none of its lines, such as in its metadata.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnshownMatch {
    /// The path of the document that has the match.
    pub path: PathBuf,
    /// The part of the document that has the match, such as `docProps/core.xml`.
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
