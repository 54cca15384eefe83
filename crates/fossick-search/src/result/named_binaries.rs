//! The binary files that a request named, and that were therefore searched as they are.

use std::path::PathBuf;

use fossick_text::{BINARY_PROBE_BYTES, guess_utf16};

/// How many binary files a report names: enough to see a pattern.
const MAX_KEPT: usize = 5;

/// The binary files that a request named, and that were therefore searched: their count, and the
/// first few.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBinaries {
    /// How many binary files were searched.
    pub count: u64,
    /// The first five binary files that were searched, in the order of the answer.
    pub first: Vec<NamedBinary>,
}

/// A binary file that was searched because the request named it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedBinary {
    /// The file's path as results give it: relative to the root, or absolute outside it.
    pub path: PathBuf,
    /// The encoding in which the file would be text, if it looks like UTF-16 with no BOM.
    pub probable_encoding: Option<&'static str>,
}

impl NamedBinaries {
    /// Records a binary file that was searched. `head`, its first bytes, shows whether it may be
    /// UTF-16.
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
