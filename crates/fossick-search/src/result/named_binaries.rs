//! The binary files that a request named, and that were therefore searched as they are.

use std::path::PathBuf;

use fossick_text::{BINARY_PROBE_BYTES, guess_utf16};

/// Enough names to see a pattern.
const MAX_KEPT: usize = 5;

/// A count of binary files that were searched, with the first few of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBinaries {
    /// How many there are.
    pub count: u64,
    /// The first five, in the order of the answer.
    pub first: Vec<NamedBinary>,
}

/// A binary file that was searched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBinary {
    /// As results spell it.
    pub path: PathBuf,
    /// The encoding in which the file would be text, if it looks like UTF-16 with no BOM.
    pub probable_encoding: Option<&'static str>,
}

impl NamedBinaries {
    /// `head` is the start of the file.
    pub(super) fn add(&mut self, path: PathBuf, head: &[u8]) {
        let encoding = guess_utf16(&head[..head.len().min(BINARY_PROBE_BYTES)]);
        let file = NamedBinary { path, probable_encoding: encoding.map(|it| it.name()) };
        self.append(Self { count: 1, first: vec![file] });
    }

    pub(super) fn append(&mut self, later: Self) {
        self.count += later.count;
        self.first.extend(later.first);
        self.first.truncate(MAX_KEPT);
    }
}
